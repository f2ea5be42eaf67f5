# Written by docs/generate.py, so that editors complete every parameter.
from typing import Any

from numpy.typing import ArrayLike

from locotune.core.parameters import Flags, Floats, Sweepable
from locotune.worlds.terrain.level import Edges, Level

class _Frozen:
    """An array as an argument that compares by value."""

    def __init__(self, array: Any) -> None: ...
    def __array__(self, dtype: Any = ..., copy: Any = ...) -> Any: ...
    def __eq__(self, other: object) -> bool: ...
    def __repr__(self) -> str: ...

def _table(value: ArrayLike, name: str, columns: str) -> Floats: ...
def _require_few(edges: int) -> None: ...
def _polyline(points: Floats) -> Edges: ...
def _cross(a: Floats, b: Floats) -> Floats: ...
def _first_crossing(edges: Edges) -> tuple[int, int] | None: ...

class Terrain(Level):
    """Your own polyline, boxes, or both. A body starts on the highest ground at x = 0.

    Parameters
    ----------
    friction : 0 to 10000, default 0.4
        The terrain's friction.
    polyline : rows of (x, y), optional
        The ground, which is solid below; or, if it ends where it began, an island.
    boxes : rows of (left, bottom, right, top), optional
        Each is a collider of its own, and they may overlap.
    one_way : rows of (left, right, top), optional
        Platforms that a character jumps up through, and lands on."""

    friction: Any

    def __init__(
        self,
        *,
        friction: Sweepable = 0.4,
        polyline: ArrayLike | None = ...,
        boxes: ArrayLike | None = ...,
        one_way: ArrayLike | None = ...,
    ) -> None: ...
    _shapes: dict[str, _Frozen | None]
    _parts: list[Edges]

    def options(self) -> dict[str, Any]: ...
    def _outline(self) -> Edges: ...
    @property
    def platforms(self) -> Floats: ...
    def start_point(self) -> tuple[float, float] | None: ...

def _read_text(text: str) -> Floats: ...
def _runs(flags: Flags) -> tuple[Any, Any, Any]: ...

class TileMap(Level):
    """Square tiles, joined into outlines without seams, as Unity's CompositeCollider2D joins them.

    Give text, with '#' for a solid tile, '.' or a space for an empty one, '=' for one whose top is
    a one-way platform and 'S' for the start; or a 2-D array, positive where solid, -1 for the start
    and -2 for a platform. The first row is the top, and the lower left corner is at the origin.
    With no start, a body stands on the first floor of the leftmost column that has one.

    Parameters
    ----------
    tile_size : 0.01 to 1000 m, default 1
        The edge of a tile.
    friction : 0 to 10000, default 0.4
        The terrain's friction."""

    tile_size: Any
    friction: Any

    def __init__(
        self, tiles: str | ArrayLike, *, tile_size: Sweepable = 1.0, friction: Sweepable = 0.4
    ) -> None: ...
    _tiles: _Frozen

    def options(self) -> dict[str, Any]: ...
    @property
    def platforms(self) -> Floats: ...
    @property
    def has_platforms(self) -> bool: ...
    def _outline(self) -> Edges: ...
    def start_point(self) -> tuple[float, float] | None: ...
