# Written by docs/generate.py, so that editors complete every parameter.
import functools
from abc import ABC, ABCMeta, abstractmethod
from typing import Any, NamedTuple

from locotune.core.parameters import Floats, Parameter, Parameterized, Sweepable

__all__ = ["Anchor", "Area", "Box", "Plane", "Pole", "Sphere"]
COMBINE_MODES: Any
PLANE: Any
BOX: Any
CAPSULE: Any
MATERIAL: Any

def size(name: str, default: float, doc: str) -> Parameter: ...

class Geometry(NamedTuple):
    """A box of these half sizes, widened by `radius`; or a plane whose normal is `axes[1]`.
    Where a shape's parameters are paired arrays, what they change has a leading axis."""

    kind: int
    centre: Floats
    axes: Floats
    half: Floats
    radius: float

class Material(Parameterized):
    """Anything with a surface."""

    combine: str

    def __init__(self, *, combine: str = ..., **values: Sweepable) -> None: ...
    def options(self) -> dict[str, Any]: ...

class Shape(Material, ABC, metaclass=ABCMeta):
    @abstractmethod
    def geometry(self) -> Geometry: ...
    @functools.cached_property
    def _placed(self) -> Geometry: ...
    def row(self) -> dict[str, Any]:
        """The columns of a shape_row (csrc/geometry/scene.h)."""

    def destination(self) -> dict[str, Any]:
        """As a teleport target: columns of a target_row (csrc/steppers/teleport/targets.h)."""

    def _centre(self) -> Floats: ...
    def _axes(self) -> Floats: ...

class Plane(Shape):
    """An endless plane, solid behind. By default, the floor.

    Parameters
    ----------
    x : -100000 to 100000 m, default 0
        A point on it.
    y : -100000 to 100000 m, default 0
        A point on it.
    z : -100000 to 100000 m, default 0
        A point on it.
    normal_x : -1e+06 to 1e+06, default 0
        The side that is open.
    normal_y : -1e+06 to 1e+06, default 1
        The side that is open.
    normal_z : -1e+06 to 1e+06, default 0
        The side that is open.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    x: Any
    y: Any
    z: Any
    normal_x: Any
    normal_y: Any
    normal_z: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        x: Sweepable = 0.0,
        y: Sweepable = 0.0,
        z: Sweepable = 0.0,
        normal_x: Sweepable = 0.0,
        normal_y: Sweepable = 1.0,
        normal_z: Sweepable = 0.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def _validate(self) -> None: ...
    def _normal(self) -> Floats: ...
    def is_floor(self) -> bool:
        """Whether it is within 45 degrees of level, and open above."""

    def geometry(self) -> Geometry: ...

class Box(Shape):
    """A box, at any angle.

    Parameters
    ----------
    x : -100000 to 100000 m, default 0
        Where its centre is.
    y : -100000 to 100000 m, default 0
        Where its centre is.
    z : -100000 to 100000 m, default 0
        Where its centre is.
    width : 0.001 to 10000 m, default 1
        Its whole size along x, before it is turned.
    height : 0.001 to 10000 m, default 1
        Along y.
    depth : 0.001 to 10000 m, default 1
        Along z.
    yaw : -360 to 360 degree, default 0
        Right-handed turn about y, applied last.
    pitch : -360 to 360 degree, default 0
        Right-handed turn about x, applied second.
    roll : -360 to 360 degree, default 0
        Right-handed turn about z, applied first.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    x: Any
    y: Any
    z: Any
    width: Any
    height: Any
    depth: Any
    yaw: Any
    pitch: Any
    roll: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        x: Sweepable = 0.0,
        y: Sweepable = 0.0,
        z: Sweepable = 0.0,
        width: Sweepable = 1.0,
        height: Sweepable = 1.0,
        depth: Sweepable = 1.0,
        yaw: Sweepable = 0.0,
        pitch: Sweepable = 0.0,
        roll: Sweepable = 0.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def geometry(self) -> Geometry: ...

class Area(Box):
    """A teleport area: a slab that takes the player to where the ray meets it.

    Parameters
    ----------
    x : -100000 to 100000 m, default 0
        Where its centre is.
    y : -100000 to 100000 m, default 0
        Where its centre is.
    z : -100000 to 100000 m, default 0
        Where its centre is.
    width : 0.001 to 10000 m, default 1
        Its whole size along x, before it is turned.
    height : 0.001 to 10000 m, default 0.02
        Along y.
    depth : 0.001 to 10000 m, default 1
        Along z.
    yaw : -360 to 360 degree, default 0
        Right-handed turn about y, applied last.
    pitch : -360 to 360 degree, default 0
        Right-handed turn about x, applied second.
    roll : -360 to 360 degree, default 0
        Right-handed turn about z, applied first.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    match_orientation : True or False, default False
        Turn the camera to its forward.
    on_select_enter : True or False, default False
        Teleport as selection begins.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    x: Any
    y: Any
    z: Any
    width: Any
    height: Any
    depth: Any
    yaw: Any
    pitch: Any
    roll: Any
    friction: Any
    static_friction: Any
    slip: Any
    match_orientation: Any
    on_select_enter: Any

    def __init__(
        self,
        *,
        x: Sweepable = 0.0,
        y: Sweepable = 0.0,
        z: Sweepable = 0.0,
        width: Sweepable = 1.0,
        height: Sweepable = 0.02,
        depth: Sweepable = 1.0,
        yaw: Sweepable = 0.0,
        pitch: Sweepable = 0.0,
        roll: Sweepable = 0.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        match_orientation: Sweepable = False,
        on_select_enter: Sweepable = False,
        combine: str = ...,
    ) -> None: ...
    def destination(self) -> dict[str, Any]: ...

class Anchor(Area):
    """A teleport anchor: a slab that takes the player to one point, wherever the ray meets it.

    Parameters
    ----------
    x : -100000 to 100000 m, default 0
        Where its centre is.
    y : -100000 to 100000 m, default 0
        Where its centre is.
    z : -100000 to 100000 m, default 0
        Where its centre is.
    width : 0.001 to 10000 m, default 1
        Its whole size along x, before it is turned.
    height : 0.001 to 10000 m, default 0.02
        Along y.
    depth : 0.001 to 10000 m, default 1
        Along z.
    yaw : -360 to 360 degree, default 0
        Right-handed turn about y, applied last.
    pitch : -360 to 360 degree, default 0
        Right-handed turn about x, applied second.
    roll : -360 to 360 degree, default 0
        Right-handed turn about z, applied first.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    match_orientation : True or False, default False
        Turn the camera to its forward.
    on_select_enter : True or False, default False
        Teleport as selection begins.
    anchor_x : -100000 to 100000 m, default 0
        From its top's middle, along its x.
    anchor_y : -100000 to 100000 m, default 0
        From its top's middle, along its y.
    anchor_z : -100000 to 100000 m, default 0
        From its top's middle, along its z.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    x: Any
    y: Any
    z: Any
    width: Any
    height: Any
    depth: Any
    yaw: Any
    pitch: Any
    roll: Any
    friction: Any
    static_friction: Any
    slip: Any
    match_orientation: Any
    on_select_enter: Any
    anchor_x: Any
    anchor_y: Any
    anchor_z: Any

    def __init__(
        self,
        *,
        x: Sweepable = 0.0,
        y: Sweepable = 0.0,
        z: Sweepable = 0.0,
        width: Sweepable = 1.0,
        height: Sweepable = 0.02,
        depth: Sweepable = 1.0,
        yaw: Sweepable = 0.0,
        pitch: Sweepable = 0.0,
        roll: Sweepable = 0.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        match_orientation: Sweepable = False,
        on_select_enter: Sweepable = False,
        anchor_x: Sweepable = 0.0,
        anchor_y: Sweepable = 0.0,
        anchor_z: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def destination(self) -> dict[str, Any]: ...

class Sphere(Shape):
    """A ball.

    Parameters
    ----------
    x : -100000 to 100000 m, default 0
        Where its centre is.
    y : -100000 to 100000 m, default 0
        Where its centre is.
    z : -100000 to 100000 m, default 0
        Where its centre is.
    radius : 0.001 to 10000 m, default 0.5
        Its radius.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    x: Any
    y: Any
    z: Any
    radius: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        x: Sweepable = 0.0,
        y: Sweepable = 0.0,
        z: Sweepable = 0.0,
        radius: Sweepable = 0.5,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def geometry(self) -> Geometry: ...

class Pole(Shape):
    """A round pole with round ends, upright until it is turned.

    Parameters
    ----------
    x : -100000 to 100000 m, default 0
        Where its centre is.
    y : -100000 to 100000 m, default 0
        Where its centre is.
    z : -100000 to 100000 m, default 0
        Where its centre is.
    radius : 0.001 to 10000 m, default 0.1
        Its radius.
    length : 0.001 to 10000 m, default 2
        Its length between the round ends.
    yaw : -360 to 360 degree, default 0
        Right-handed turn about y, applied last.
    pitch : -360 to 360 degree, default 0
        Right-handed turn about x, applied second.
    roll : -360 to 360 degree, default 0
        Right-handed turn about z, applied first.
    friction : 0 to 10000, default 0.6
        The surface's friction.
    static_friction : 0 to 10000, default 0
        Its friction at rest, if that is more.
    slip : 0 to 1, default 0
        For kinematic climbing: how far hands slide on it; 0 leaves it to the model.
    combine : "average", "minimum", "multiply" or "maximum", default "average"
        How its friction combines with another's. Of two modes, the later in this list decides."""

    x: Any
    y: Any
    z: Any
    radius: Any
    length: Any
    yaw: Any
    pitch: Any
    roll: Any
    friction: Any
    static_friction: Any
    slip: Any

    def __init__(
        self,
        *,
        x: Sweepable = 0.0,
        y: Sweepable = 0.0,
        z: Sweepable = 0.0,
        radius: Sweepable = 0.1,
        length: Sweepable = 2.0,
        yaw: Sweepable = 0.0,
        pitch: Sweepable = 0.0,
        roll: Sweepable = 0.0,
        friction: Sweepable = 0.6,
        static_friction: Sweepable = 0.0,
        slip: Sweepable = 0.0,
        combine: str = ...,
    ) -> None: ...
    def geometry(self) -> Geometry: ...
