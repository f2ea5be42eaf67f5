"""3D scenes: ready ones, and your own. The player starts over the origin and faces -z."""

import functools
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from locotune.core.errors import suggestion
from locotune.core.parameters import Parameter, Parameterized, Value, is_built_in
from locotune.worlds import shapes
from locotune.worlds.shapes import MATERIAL, Box, Material, Plane, Shape, Sphere, size

__all__ = ["Arena", "Chimney", "Corner", "Floor", "Ledge", "Pad", "Pole", "Scene", "Table", "Wall"]

MOST_SHAPES = 64  # LT_MAX_SHAPES in csrc/geometry/scene.h
_WIDE = 20.0


class Scenery(Parameterized, ABC):
    """What a model takes as `scene=`. Its parameters sweep as `scene_<name>`."""

    @abstractmethod
    def shapes(self) -> dict[str, Shape]:
        """The shapes by name."""

    def stackable(self, prefix: str, rows: int | None = MOST_SHAPES) -> dict[str, int | None]:
        return super().stackable(prefix, rows)

    def explain_start(self, reason: str) -> str:
        """A stepper's reason for refusing a start, with the shape's name for its number."""
        names = list(self.shapes())
        reason = re.sub(
            r"shape #(\d+)", lambda match: f"the scene's {names[int(match[1])]!r}", reason
        )
        return f"{reason}. Move it, or set the start with initial={{'position': (x, y, z)}}"


class Scene(Scenery):
    """Your own shapes, by name: ``Scene(floor=Plane(), rock=Sphere(z=-2, radius=[0.5, 1]))``.

    A shape's parameters become the scene's, such as `rock_radius`. There can be up to 64 shapes.
    """

    _shapes: dict[str, Shape]

    def __init__(self, /, *unnamed: Shape, **named: Shape) -> None:
        if (count := len(unnamed) + len(named)) > MOST_SHAPES:
            raise ValueError(
                f"the scene has {count:,} shapes, and the limit is {MOST_SHAPES}. "
                "Keep those within reach."
            )
        items = [(f"{type(shape).__name__.lower()}{i}", shape) for i, shape in enumerate(unnamed)]
        parameters: dict[str, Parameter] = {}
        given: dict[str, Value] = {}
        for name, shape in (*items, *named.items()):
            if not isinstance(shape, Shape):
                raise TypeError(
                    f"a scene is made of locotune.shapes, such as Box(), not {shape!r:.60}."
                )
            own, values = shape.under_prefix(f"{name}_")
            if parameters.keys() & own.keys():
                raise ValueError(
                    f"the parameters of shape {name!r} clash with another's. Rename it."
                )
            parameters |= {key: parameter._replace(name=key) for key, parameter in own.items()}
            given |= values
        self.__dict__.update(_shapes=dict(items) | named, given=given, parameters=parameters)

    def shapes(self) -> dict[str, Shape]:
        return dict(self._shapes)

    def arguments(self) -> dict[str, Any]:
        return self.shapes()

    options = arguments

    def stackable(self, prefix: str, rows: int | None = MOST_SHAPES) -> dict[str, int | None]:
        is_ours = all(is_built_in(type(shape)) for shape in self._shapes.values())
        return super().stackable(prefix, rows) if is_ours else {}

    def _stack(self, changes: Mapping[str, Any]) -> Self:
        return self.replace(**changes)

    def replace(self, /, **changes: Any) -> Self:
        """A copy with shapes added or exchanged, or parameters such as `rock_radius` changed."""
        result = self.shapes()
        owners = {
            f"{name}_{key}": (name, key)
            for name, shape in result.items()
            for key in shape.parameters
        }
        for key, value in changes.items():
            if isinstance(value, Shape):
                result[key] = value
            elif key in owners:
                name, own = owners[key]
                result[name] = result[name].replace(**{own: value})
            else:
                raise TypeError(f"the scene has no parameter {key!r}. {suggestion(key, owners)}")
        return type(self)(**result)

    def __repr__(self) -> str:
        return f"Scene({', '.join(f'{name}={shape!r}' for name, shape in self._shapes.items())})"


class _Ready(Scenery, Material):
    """A floor at y = 0 and some solids, all of one material."""

    def _solids(self) -> dict[str, Shape]:
        return {}

    def shapes(self) -> dict[str, Shape]:
        return dict(self._built)

    @functools.cached_property
    def _built(self) -> dict[str, Shape]:
        self.require_fixed("its shapes need")
        surface = {p.name: getattr(self, p.name) for p in MATERIAL} | self.options()
        return {
            name: s.replace(**surface) for name, s in ({"floor": Plane()} | self._solids()).items()
        }


def _wall(
    distance: float, height: float, thickness: float, yaw: float = 0, length: float = _WIDE
) -> Box:
    """A wall whose face is `distance` ahead, then turned to the left about the origin by `yaw`."""
    x, z = (-(distance + thickness / 2) * turn(np.radians(yaw)) for turn in (np.sin, np.cos))
    return Box(x=x, y=height / 2, z=z, width=length, height=height, depth=thickness, yaw=yaw)


_DISTANCE = size("distance", 0.5, "From the start to its near face.")
_HEIGHT = size("height", 4, "Its height.")
_THICKNESS = size("thickness", 1, "Its thickness.")


class Floor(_Ready, parameters=MATERIAL):
    """A level floor, and nothing else."""


class Wall(
    _Ready,
    parameters=(
        _DISTANCE,
        _HEIGHT,
        _THICKNESS,
        Parameter(
            "lean",
            "degree",
            0,
            -80,
            80,
            "Tilt about its foot: positive leans away, negative overhangs.",
        ),
        *MATERIAL,
    ),
):
    """A wall ahead."""

    def _solids(self) -> dict[str, Shape]:
        sine, cosine = np.sin(np.radians(self.lean)), np.cos(np.radians(self.lean))
        y = (self.height * cosine - self.thickness * sine) / 2
        z = -self.distance - (self.height * sine + self.thickness * cosine) / 2
        return {
            "wall": _wall(self.distance, self.height, self.thickness).replace(
                y=y, z=z, pitch=-self.lean
            )
        }


class Table(
    _Ready,
    parameters=(
        size("height", 0.8, "The height of its top."),
        size("distance", 0.1, "From the start to its near edge."),
        size("width", 2, "From side to side."),
        size("depth", 1.5, "From its near edge to its far one."),
        size("thickness", 0.05, "That of its top."),
        *MATERIAL,
    ),
):
    """A table top ahead, with no legs."""

    def _solids(self) -> dict[str, Shape]:
        y, z = self.height - self.thickness / 2, -self.distance - self.depth / 2
        return {"table": Box(y=y, z=z, width=self.width, height=self.thickness, depth=self.depth)}


class Corner(_Ready, parameters=(_DISTANCE, _HEIGHT, _THICKNESS, *MATERIAL)):
    """A wall ahead and another to the right."""

    def _solids(self) -> dict[str, Shape]:
        sides = {"front_wall": 0, "right_wall": -90}
        return {
            name: _wall(self.distance, self.height, self.thickness, yaw)
            for name, yaw in sides.items()
        }


class Chimney(
    _Ready,
    parameters=(size("width", 1, "The gap between the walls."), _HEIGHT, _THICKNESS, *MATERIAL),
):
    """A wall on each side."""

    def _solids(self) -> dict[str, Shape]:
        sides = {"left_wall": 90, "right_wall": -90}
        return {
            name: _wall(self.width / 2, self.height, self.thickness, yaw, 4)
            for name, yaw in sides.items()
        }


class Ledge(
    _Ready,
    parameters=(
        _DISTANCE,
        size("height", 0.6, "Its height."),
        size("depth", 3, "How far it runs."),
        *MATERIAL,
    ),
):
    """A step up, ahead."""

    def _solids(self) -> dict[str, Shape]:
        return {"ledge": _wall(self.distance, self.height, self.depth)}


class Pole(
    _Ready,
    parameters=(
        size("distance", 0.45, "From the start to its axis."),
        size("radius", 0.15, "Its radius."),
        _HEIGHT,
        *MATERIAL,
    ),
):
    """An upright pole ahead, to pinch."""

    def _solids(self) -> dict[str, Shape]:
        return {
            "pole": shapes.Pole(
                y=self.height / 2, z=-self.distance, radius=self.radius, length=self.height
            )
        }


class Pad(
    _Ready,
    parameters=(
        size("distance", 5, "From the start to its middle."),
        size("width", 1, "The length of each side."),
        size("height", 0.02, "Its top, above the floor."),
        Parameter("anchor", "1", 0, 0, 1, "It is an anchor, not an area.", "switch"),
        *MATERIAL,
    ),
):
    """A square teleport target, ahead."""

    def _solids(self) -> dict[str, Shape]:
        kind = shapes.Anchor if self.anchor else shapes.Area
        sides = {"width": self.width, "height": self.height, "depth": self.width}
        return {"pad": kind(y=self.height / 2, z=-self.distance, **sides)}


class Arena(
    _Ready,
    parameters=(Parameter("width", "m", 12, 6, 1e3, "From wall to wall."), _HEIGHT, *MATERIAL),
):
    """Four walls around a ramp, a block, a boulder and two poles."""

    def _solids(self) -> dict[str, Shape]:
        r = self.width / 4
        sides = {"front_wall": 0, "left_wall": 90, "back_wall": 180, "right_wall": -90}
        pole = shapes.Pole(y=self.height / 2, radius=0.15, length=self.height)
        return {
            **{
                name: _wall(2 * r, self.height, 0.5, yaw, self.width + 1)
                for name, yaw in sides.items()
            },
            "ramp": Box(z=-1.4 * r, width=2, height=0.6, depth=2.4, pitch=15),
            "block": Box(x=r, y=0.4, z=-r, height=0.8, yaw=30),
            "boulder": Sphere(x=-r, y=0.2, z=-r, radius=0.7),
            "left_pole": pole.replace(x=-r, z=r / 2),
            "right_pole": pole.replace(x=r, z=r / 2),
        }


# The ready scenes by name, the plainest first.
READY: dict[str, Any] = {"Floor": Floor} | {n: globals()[n] for n in __all__ if n != "Scene"}
