# Written by docs/generate.py, so that editors complete every parameter.
import functools
from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

from locotune.core.parameters import (
    Parameterized,
    Sweepable,
)
from locotune.worlds.shapes import Box, Material, Shape

__all__ = ["Arena", "Chimney", "Corner", "Floor", "Ledge", "Pad", "Pole", "Scene", "Table", "Wall"]
MOST_SHAPES: Any

class Scenery(Parameterized, ABC, metaclass=ABCMeta):
    """What a model takes as `scene=`. Its parameters sweep as `scene_<name>`."""

    @abstractmethod
    def shapes(self) -> dict[str, Shape]:
        """The shapes by name."""

    def stackable(self, prefix: str, rows: int | None = ...) -> dict[str, int | None]: ...
    def explain_start(self, reason: str) -> str:
        """A stepper's reason for refusing a start, with the shape's name for its number."""

class Scene(Scenery):
    """Your own shapes, by name: ``Scene(floor=Plane(), rock=Sphere(z=-2, radius=[0.5, 1]))``.

    A shape's parameters become the scene's, such as `rock_radius`. There can be up to 64 shapes.
    """

    _shapes: dict[str, Shape]

    def __init__(self, /, *unnamed: Shape, **named: Shape) -> None: ...
    def shapes(self) -> dict[str, Shape]: ...
    def arguments(self) -> dict[str, Any]: ...
    def stackable(self, prefix: str, rows: int | None = ...) -> dict[str, int | None]: ...
    def _stack(self, changes: Mapping[str, Any]) -> Self: ...
    def replace(self, /, **changes: Any) -> Self:
        """A copy with shapes added or exchanged, or parameters such as `rock_radius` changed."""

    def __repr__(self) -> str: ...

class _Ready(Scenery, Material):
    """A floor at y = 0 and some solids, all of one material."""

    def _solids(self) -> dict[str, Shape]: ...
    def shapes(self) -> dict[str, Shape]: ...
    @functools.cached_property
    def _built(self) -> dict[str, Shape]: ...

def _wall(
    distance: float, height: float, thickness: float, yaw: float = ..., length: float = ...
) -> Box: ...

class Floor(_Ready):
    """A level floor, and nothing else.

    Parameters
    ----------
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...

class Wall(_Ready):
    """A wall ahead.

    Parameters
    ----------
    distance : 0.001 to 10000 m, default 0.5
        From the start to its near face.
    height : 0.001 to 10000 m, default 4
        Its height.
    thickness : 0.001 to 10000 m, default 1
        Its thickness.
    lean : -80 to 80 degree, default 0
        Tilt about its foot: positive leans away, negative overhangs.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    distance: Any
    height: Any
    thickness: Any
    lean: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.5,
        height: Sweepable = 4.0,
        thickness: Sweepable = 1.0,
        lean: Sweepable = 0.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Table(_Ready):
    """A table top ahead, with no legs.

    Parameters
    ----------
    height : 0.001 to 10000 m, default 0.8
        The height of its top.
    distance : 0.001 to 10000 m, default 0.1
        From the start to its near edge.
    width : 0.001 to 10000 m, default 2
        From side to side.
    depth : 0.001 to 10000 m, default 1.5
        From its near edge to its far one.
    thickness : 0.001 to 10000 m, default 0.05
        That of its top.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    height: Any
    distance: Any
    width: Any
    depth: Any
    thickness: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        height: Sweepable = 0.8,
        distance: Sweepable = 0.1,
        width: Sweepable = 2.0,
        depth: Sweepable = 1.5,
        thickness: Sweepable = 0.05,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Corner(_Ready):
    """A wall ahead and another to the right.

    Parameters
    ----------
    distance : 0.001 to 10000 m, default 0.5
        From the start to its near face.
    height : 0.001 to 10000 m, default 4
        Its height.
    thickness : 0.001 to 10000 m, default 1
        Its thickness.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    distance: Any
    height: Any
    thickness: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.5,
        height: Sweepable = 4.0,
        thickness: Sweepable = 1.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Chimney(_Ready):
    """A wall on each side.

    Parameters
    ----------
    width : 0.001 to 10000 m, default 1
        The gap between the walls.
    height : 0.001 to 10000 m, default 4
        Its height.
    thickness : 0.001 to 10000 m, default 1
        Its thickness.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    width: Any
    height: Any
    thickness: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        width: Sweepable = 1.0,
        height: Sweepable = 4.0,
        thickness: Sweepable = 1.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Ledge(_Ready):
    """A step up, ahead.

    Parameters
    ----------
    distance : 0.001 to 10000 m, default 0.5
        From the start to its near face.
    height : 0.001 to 10000 m, default 0.6
        Its height.
    depth : 0.001 to 10000 m, default 3
        How far it runs.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    distance: Any
    height: Any
    depth: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.5,
        height: Sweepable = 0.6,
        depth: Sweepable = 3.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Pole(_Ready):
    """An upright pole ahead, to pinch.

    Parameters
    ----------
    distance : 0.001 to 10000 m, default 0.45
        From the start to its axis.
    radius : 0.001 to 10000 m, default 0.15
        Its radius.
    height : 0.001 to 10000 m, default 4
        Its height.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    distance: Any
    radius: Any
    height: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.45,
        radius: Sweepable = 0.15,
        height: Sweepable = 4.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Pad(_Ready):
    """A square teleport target, ahead.

    Parameters
    ----------
    distance : 0.001 to 10000 m, default 5
        From the start to its middle.
    width : 0.001 to 10000 m, default 1
        The length of each side.
    height : 0.001 to 10000 m, default 0.02
        Its top, above the floor.
    anchor : True or False, default False
        It is an anchor, not an area.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    distance: Any
    width: Any
    height: Any
    anchor: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 5.0,
        width: Sweepable = 1.0,
        height: Sweepable = 0.02,
        anchor: Sweepable = False,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

class Arena(_Ready):
    """Four walls around a ramp, a block, a boulder and two poles.

    Parameters
    ----------
    width : 6 to 1000 m, default 12
        From wall to wall.
    height : 0.001 to 10000 m, default 4
        Its height.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    width: Any
    height: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        width: Sweepable = 12.0,
        height: Sweepable = 4.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _solids(self) -> dict[str, Shape]: ...

READY: dict[str, Any]
