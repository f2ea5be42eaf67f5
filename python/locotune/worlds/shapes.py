"""The static shapes that a 3D scene is made of."""

import functools
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from locotune.core.errors import check_choice
from locotune.core.parameters import Floats, Parameter, Parameterized, Sweepable, is_swept
from locotune.motion import quaternions
from locotune.motion.quaternions import length, vectors

__all__ = ["Anchor", "Area", "Box", "Plane", "Pole", "Sphere"]

# In the order of csrc/geometry/scene.h: of two materials' modes, the later decides.
COMBINE_MODES = ("average", "minimum", "multiply", "maximum")
PLANE, BOX, CAPSULE = range(3)

MATERIAL = (
    Parameter("friction", "1", 0.6, 0, 1e4, "The surface's friction."),
    Parameter("static_friction", "1", 0, 0, 1e4, "Its friction at rest, if that is more."),
    Parameter(
        "slip",
        "1",
        0,
        0,
        1,
        "For kinematic climbing: how far hands slide on it; 0 leaves it to the model.",
    ),
)


def size(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "m", default, 1e-3, 1e4, doc)


_PLACE = tuple(Parameter(axis, "m", 0, -1e5, 1e5, "Where its centre is.") for axis in "xyz")
_TURN = tuple(
    Parameter(name, "degree", 0, -360, 360, f"Right-handed turn about {axis}, applied {order}.")
    for name, axis, order in (
        ("yaw", "y", "last"),
        ("pitch", "x", "second"),
        ("roll", "z", "first"),
    )
)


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

    def __init__(self, *, combine: str = "average", **values: Sweepable) -> None:
        """
        combine : "average", "minimum", "multiply" or "maximum", default "average"
            How its friction combines with another's. Of two modes, the later in this list decides.
        """
        super().__init__(**values)
        self.__dict__["combine"] = check_choice(
            combine, COMBINE_MODES, f"{type(self).__name__}: combine"
        )

    def options(self) -> dict[str, Any]:
        return {"combine": self.combine}


class Shape(Material, ABC):
    @abstractmethod
    def geometry(self) -> Geometry: ...

    @functools.cached_property
    def _placed(self) -> Geometry:
        return self.geometry()

    def row(self) -> dict[str, Any]:
        """The columns of a shape_row (csrc/geometry/scene.h)."""
        kind, centre, axes, half, radius = self._placed
        return {
            "kind": kind,
            "centre": centre,
            "axis": axes.reshape(*axes.shape[:-2], 9),
            "half": half,
            "radius": radius,
            "friction": self.friction,
            "static_friction": self.static_friction,
            "combine": COMBINE_MODES.index(self.combine),
            "slip": self.slip,
        }

    def destination(self) -> dict[str, Any]:
        """As a teleport target: columns of a target_row (csrc/steppers/teleport/targets.h)."""
        axes = self._placed.axes
        up, back = axes[..., 1, :], axes[..., 2, :]
        if not back.any():  # a plane faces -z as nearly as it can
            x, y, z = up
            back = np.array([0, 0 - z, y] if abs(x) < 0.999 else [0 - z * x, 0 - z * y, 1 - z * z])
        return {"up": up, "forward": -back / length(back)[..., None]}

    def _centre(self) -> Floats:
        return vectors(self.x, self.y, self.z)

    def _axes(self) -> Floats:
        angles = self.pitch, self.yaw, self.roll
        if all(np.ndim(angle) == 0 and angle == 0 for angle in angles):
            return np.eye(3)
        pitch, yaw, roll = (quaternions.about(i, np.radians(a)) for i, a in enumerate(angles))
        return quaternions.axes(quaternions.multiply(yaw, quaternions.multiply(pitch, roll)))


class Plane(
    Shape,
    parameters=(
        *(p._replace(doc="A point on it.") for p in _PLACE),
        *(
            Parameter(f"normal_{a}", "1", a == "y", -1e6, 1e6, "The side that is open.")
            for a in "xyz"
        ),
        *MATERIAL,
    ),
):
    """An endless plane, solid behind. By default, the floor."""

    def _validate(self) -> None:
        given = [self.given[f"normal_{a}"] for a in "xyz" if f"normal_{a}" in self.given]
        if given and not any(map(is_swept, given)):
            self._normal()

    def _normal(self) -> Floats:
        normal = vectors(self.normal_x, self.normal_y, self.normal_z)
        if ((size := length(normal)) < 1e-9).any():
            raise ValueError("Plane: the normal is zero. Point it to the open side.")
        return normal / size[..., None]

    def is_floor(self) -> bool:
        """Whether it is within 45 degrees of level, and open above."""
        return bool(self._placed.axes[..., 1, 1] > np.sqrt(0.5))

    def geometry(self) -> Geometry:
        normal = self._normal()
        axes = np.zeros((*normal.shape, 3))
        axes[..., 1, :] = normal
        return Geometry(PLANE, self._centre(), axes, np.zeros(3), 0)


class Box(
    Shape,
    parameters=(
        *_PLACE,
        size("width", 1, "Its whole size along x, before it is turned."),
        size("height", 1, "Along y."),
        size("depth", 1, "Along z."),
        *_TURN,
        *MATERIAL,
    ),
):
    """A box, at any angle."""

    def geometry(self) -> Geometry:
        half = vectors(self.width, self.height, self.depth) / 2
        return Geometry(BOX, self._centre(), self._axes(), half, 0)


_PAD = (
    *(p._replace(default=0.02) if p.name == "height" else p for p in Box.parameters.values()),
    Parameter("match_orientation", "1", 0, 0, 1, "Turn the camera to its forward.", "switch"),
    Parameter("on_select_enter", "1", 0, 0, 1, "Teleport as selection begins.", "switch"),
)


class Area(Box, parameters=_PAD):
    """A teleport area: a slab that takes the player to where the ray meets it."""

    def destination(self) -> dict[str, Any]:
        return super().destination() | {
            "match_orientation": self.match_orientation,
            "on_select_enter": self.on_select_enter,
        }


class Anchor(
    Area,
    parameters=(
        *_PAD,
        *(
            Parameter(f"anchor_{a}", "m", 0, -1e5, 1e5, f"From its top's middle, along its {a}.")
            for a in "xyz"
        ),
    ),
):
    """A teleport anchor: a slab that takes the player to one point, wherever the ray meets it."""

    def destination(self) -> dict[str, Any]:
        offset = vectors(self.anchor_x, self.anchor_y + self.height / 2, self.anchor_z)
        position = self._centre() + (offset[..., None] * self._axes()).sum(axis=-2)
        return super().destination() | {"is_anchor": True, "position": position}


class Sphere(Shape, parameters=(*_PLACE, size("radius", 0.5, "Its radius."), *MATERIAL)):
    """A ball."""

    def geometry(self) -> Geometry:
        return Geometry(CAPSULE, self._centre(), np.eye(3), np.zeros(3), self.radius)


class Pole(
    Shape,
    parameters=(
        *_PLACE,
        size("radius", 0.1, "Its radius."),
        size("length", 2, "Its length between the round ends."),
        *_TURN,
        *MATERIAL,
    ),
):
    """A round pole with round ends, upright until it is turned."""

    def geometry(self) -> Geometry:
        return Geometry(
            CAPSULE, self._centre(), self._axes(), vectors(0, self.length / 2, 0), self.radius
        )
