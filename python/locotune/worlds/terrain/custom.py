"""Terrain from the user's own polylines, boxes or tiles."""

import textwrap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Flags, Floats, Parameter, Sweepable, as_floats
from locotune.worlds.terrain.level import FRICTION, MOST_EDGES, Cells, Edges, Level

_SHORTEST = 1e-3
_MOST_TILES = 16_000_000
_MOST_PAIRS = 1e8
_SOLID, _EMPTY, _START, _ONE_WAY = "#X1", ". 0-_", "S", "="


class _Frozen:
    """An array as an argument that compares by value."""

    def __init__(self, array: Any) -> None:
        self.array = array.copy()
        self.array.flags.writeable = False

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return self.array

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Frozen) and np.array_equal(self.array, other.array)

    def __repr__(self) -> str:
        return f"<{' x '.join(map(str, self.array.shape))} array>"


def _table(value: ArrayLike, name: str, columns: str) -> Floats:
    rows, width = as_floats(value, name), columns.count(",") + 1
    if rows.size == 0:
        raise ValueError(f"the terrain's {name} is empty. Give rows of {columns}.")
    if rows.ndim != 2 or rows.shape[1] != width:
        raise ValueError(f"{name} has shape {rows.shape}, but it must be rows of {columns}.")
    _require_few(len(rows) * (4 if width == 4 else 1))
    if not (finite := np.isfinite(rows).all(axis=1)).all():
        raise ValueError(
            f"{name}[{np.argmin(finite)}] is {rows[np.argmin(finite)]}, and not finite."
        )
    return rows


def _require_few(edges: int) -> None:
    if edges > MOST_EDGES:
        raise ValueError(
            f"the terrain has {edges:,} edges, and the limit is {MOST_EDGES:,}. Use a part of it."
        )


def _polyline(points: Floats) -> Edges:
    kept = np.flatnonzero(np.r_[True, (np.diff(points, axis=0) != 0).any(axis=1)])
    if len(kept) < 2:
        raise ValueError("the terrain's polyline needs at least two different points.")
    line = points[kept]
    if (short := np.hypot(*np.diff(line, axis=0).T) < _SHORTEST).any():
        raise ValueError(
            f"polyline[{kept[np.argmax(short) + 1]}] is under a millimetre from the point "
            "before. Drop it."
        )
    if (crossing := _first_crossing(Edges.of_polyline(line))) is not None:
        first, second = kept[crossing[0] + 1] - 1, kept[crossing[1] + 1] - 1
        raise ValueError(
            f"the polyline crosses itself: its segments {first} and {second} meet. "
            "Put its points in order."
        )
    closed = (line[0] == line[-1]).all()
    backward = _cross(line[:-1], line[1:]).sum() > 0 if closed else line[-1, 0] < line[0, 0]
    return Edges.of_polyline(line[::-1] if backward else line)


def _cross(a: Floats, b: Floats) -> Floats:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _first_crossing(edges: Edges) -> tuple[int, int] | None:
    along = edges.end - edges.start
    if (along[:, 0] > 0).all() or (along[:, 0] < 0).all():
        return None
    cells = Cells.of(edges, float(np.median(np.hypot(*along.T))))
    crowds = np.unique(cells.cell, return_counts=True)[1]
    places = np.arange(len(cells.cell))
    for apart in range(1, crowds.max()):
        places = places[places + apart < len(cells.cell)]
        places = places[cells.cell[places] == cells.cell[places + apart]]
        if apart * len(places) > _MOST_PAIRS:
            raise ValueError("the polyline is too tangled to check for crossings. Simplify it.")
        i, j = cells.edge[places], cells.edge[places + apart]
        a, b, c, d = edges.start[i], edges.end[i], edges.start[j], edges.end[j]
        overlap = (
            (np.minimum(a, b) <= np.maximum(c, d)) & (np.minimum(c, d) <= np.maximum(a, b))
        ).all(axis=1)
        meet = (_cross(b - a, c - a) * _cross(b - a, d - a) <= 0) & (
            _cross(d - c, a - c) * _cross(d - c, b - c) <= 0
        )
        folded = (_cross(b - a, d - c) == 0) & (((b - a) * (d - c)).sum(axis=1) < 0)
        wrong = np.where((edges.before[j] == i) | (edges.before[i] == j), folded, meet & overlap)
        if wrong.any():
            return int(i[wrong][0]), int(j[wrong][0])
    return None


class Terrain(Level, parameters=(FRICTION,)):
    """Your own polyline, boxes, or both. A body starts on the highest ground at x = 0."""

    _shapes: dict[str, _Frozen | None]
    _parts: list[Edges]

    def __init__(
        self,
        *,
        polyline: ArrayLike | None = None,
        boxes: ArrayLike | None = None,
        one_way: ArrayLike | None = None,
        **values: Sweepable,
    ) -> None:
        """
        polyline : rows of (x, y), optional
            The ground, which is solid below; or, if it ends where it began, an island.
        boxes : rows of (left, bottom, right, top), optional
            Each is a collider of its own, and they may overlap.
        one_way : rows of (left, right, top), optional
            Platforms that a character jumps up through, and lands on.
        """
        super().__init__(**values)
        shapes: dict[str, _Frozen | None] = {"polyline": None, "boxes": None, "one_way": None}
        parts = []
        if polyline is not None:
            points = _table(polyline, "polyline", "(x, y)")
            shapes["polyline"] = _Frozen(points)
            parts.append(_polyline(points))
        if boxes is not None:
            rows = _table(boxes, "boxes", "(left, bottom, right, top)")
            if (thin := (rows[:, 2:] - rows[:, :2] < _SHORTEST).any(axis=1)).any():
                raise ValueError(
                    f"boxes[{np.argmax(thin)}] is {rows[thin][0]}: as (left, bottom, right, "
                    "top) it has no inside."
                )
            shapes["boxes"] = _Frozen(rows)
            parts.append(Edges.of_boxes(rows))
        if one_way is not None:
            rows = _table(one_way, "one_way", "(left, right, top)")
            if (thin := rows[:, 1] - rows[:, 0] < _SHORTEST).any():
                raise ValueError(
                    f"one_way[{np.argmax(thin)}] is {rows[thin][0]}: as (left, right, top) it "
                    "has no length."
                )
            shapes["one_way"] = _Frozen(rows)
        if not parts:
            raise ValueError("the terrain is empty. Give polyline= or boxes=.")
        _require_few(sum(len(part.start) for part in parts))
        self.__dict__.update(_shapes=shapes, _parts=parts)

    def options(self) -> dict[str, Any]:
        return dict(self._shapes)

    def _outline(self) -> Edges:
        return Edges.join(self._parts)

    @property
    def platforms(self) -> Floats:
        given = self._shapes["one_way"]
        return super().platforms if given is None else np.asarray(given.array)

    def start_point(self) -> tuple[float, float] | None:
        heights, _ = self.edges.crossings(0)
        return (0.0, float(heights.max())) if heights.size else None


def _read_text(text: str) -> Floats:
    lines = (
        textwrap.dedent(text.removeprefix("\ufeff").replace("\r\n", "\n")).strip("\n").splitlines()
    )
    width = max(map(len, lines), default=0)
    if width * len(lines) > _MOST_TILES:
        raise ValueError(f"the tile map has over {_MOST_TILES:,} tiles. Use a part of it.")
    codes = dict.fromkeys(_SOLID, "\1") | dict.fromkeys(_EMPTY, "\0") | {_START: "\2"}
    codes[_ONE_WAY] = "\3"
    for number, line in enumerate(lines, 1):
        for wrong in set(line) - set(codes):
            raise ValueError(
                f"the tile map has {wrong!r} at line {number}, column {line.index(wrong) + 1}. "
                "Write '#' for a solid tile, '.' or a space for an empty one, "
                "'=' for a one-way platform and 'S' for the start."
            )
    data = "".join(line.ljust(width) for line in lines).translate(str.maketrans(codes)).encode()
    tiles = np.frombuffer(data, np.uint8).reshape(len(lines), width).astype(float)
    return np.where(tiles > 1, 1 - tiles, tiles)


def _runs(flags: Flags) -> tuple[Any, Any, Any]:
    """The row, start and stop of each run of true values."""
    row, place = np.nonzero(np.diff(flags, axis=1, prepend=False, append=False))
    return row[::2], place[::2], place[1::2]


class TileMap(
    Level, parameters=(Parameter("tile_size", "m", 1, 0.01, 1e3, "The edge of a tile."), FRICTION)
):
    """Square tiles, joined into outlines without seams, as Unity's CompositeCollider2D joins them.

    Give text, with '#' for a solid tile, '.' or a space for an empty one, '=' for one whose top is
    a one-way platform and 'S' for the start; or a 2-D array, positive where solid, -1 for the start
    and -2 for a platform. The first row is the top, and the lower left corner is at the origin.
    With no start, a body stands on the first floor of the leftmost column that has one.
    """

    _tiles: _Frozen

    def __init__(self, tiles: str | ArrayLike, **values: Sweepable) -> None:
        super().__init__(**values)
        if isinstance(tiles, list | tuple) and tiles and all(isinstance(row, str) for row in tiles):
            tiles = "\n".join(map(str, tiles))
        grid = _read_text(tiles) if isinstance(tiles, str) else as_floats(tiles, "tiles")
        if not (grid > 0).any():
            raise ValueError("the tile map is empty: it has no solid tile.")
        if (
            grid.ndim != 2
            or grid.size > _MOST_TILES
            or not ((grid >= 0) | (grid == -1) | (grid == -2)).all()
        ):
            raise ValueError(
                f"tiles must be 2-D, with at most {_MOST_TILES:,} values, each 0, positive or -1 "
                "(the start), or -2 (a one-way platform)."
            )
        if (starts := np.count_nonzero(grid == -1)) > 1:
            raise ValueError(f"the tile map has {starts} starts. Keep one.")
        self.__dict__["_tiles"] = _Frozen(np.minimum(np.ceil(grid), 1).astype(np.int8))

    def options(self) -> dict[str, Any]:
        return {"tiles": self._tiles}

    @property
    def platforms(self) -> Floats:
        row, left, right = _runs(self._tiles.array[::-1] == -2)
        return np.asarray(
            np.multiply.outer(self.tile_size, np.c_[left, right, row + 1]), np.float64
        )

    @property
    def has_platforms(self) -> bool:
        return bool((self._tiles.array == -2).any())

    def _outline(self) -> Edges:
        solid = np.pad(self._tiles.array[::-1] > 0, 1)
        below, above, left, right = (
            solid[:-1, 1:-1],
            solid[1:, 1:-1],
            solid[1:-1, :-1].T,
            solid[1:-1, 1:].T,
        )
        # Tops, right sides, undersides and left sides: each follows the last, clockwise.
        sides = []
        for side, border in enumerate(
            (below & ~above, left & ~right, above & ~below, right & ~left)
        ):
            line, low, high = _runs(border)
            ends = [np.c_[line, end] if side % 2 else np.c_[end, line] for end in (low, high)]
            sides.append(
                np.c_[np.hstack(ends[::-1] if side in (1, 2) else ends), np.full(len(line), side)]
            )
        rows = np.vstack(sides)
        _require_few(len(rows))
        start, end, turn = rows[:, :2], rows[:, 2:4], rows[:, 4]

        # Where two tiles meet only at a corner, an edge follows on from that of its own tile.
        def key(point: Any, heading: Any) -> Any:
            return (point[:, 0] * len(solid) + point[:, 1]) * 4 + heading % 4

        order = np.argsort(arrivals := key(end, turn))
        before = np.full(len(rows), -1)
        for wanted in (key(start, turn + 1), key(start, turn - 1)):
            found = order[np.minimum(np.searchsorted(arrivals[order], wanted), len(rows) - 1)]
            before = np.where(arrivals[found] == wanted, found, before)
        start, end = (np.multiply.outer(self.tile_size, points) for points in (start, end))
        return Edges(start, end, before, np.arange(len(rows)))

    def start_point(self) -> tuple[float, float] | None:
        tiles = self._tiles.array[::-1].T
        floors = (tiles[:, :-1] > 0) & (tiles[:, 1:] <= 0)
        floors = floors if floors.any() else np.c_[floors, tiles[:, -1] > 0]
        marked = np.argwhere(tiles == -1)
        column, row = marked[0] if len(marked) else np.argwhere(floors)[0] + (0, 1)
        return (column + 0.5) * self.tile_size, row * self.tile_size
