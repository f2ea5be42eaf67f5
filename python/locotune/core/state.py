"""What models take as `initial=`."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.errors import suggestion
from locotune.core.parameters import as_floats

_State = TypeVar("_State", "HandState", "ClimbState", "BodyState", "RigState", "PlanetState")


def _freeze(state: object, name: str, size: int) -> None:
    """Check a vector field, and store it as a tuple so that the state compares by value."""
    value = getattr(state, name)
    if value is None and name in ("position", "rotation"):
        return
    numbers = as_floats(value, f"initial {name}")
    if numbers.shape != (size,) or not (np.abs(numbers) <= 1e9).all():
        raise ValueError(
            f"initial {name} is {value!r:.80}, but it must be {size} numbers within 1e9."
        )
    if name == "rotation" and np.linalg.norm(numbers) == 0:
        raise ValueError("initial rotation is zero. No rotation is (0, 0, 0, 1).")
    object.__setattr__(state, name, tuple(numbers.tolist()))


@dataclasses.dataclass(frozen=True, kw_only=True)
class HandState:
    """A hand's start, relative to the rig. A position or rotation of None is the first target's."""

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    angular_velocity: ArrayLike = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        for name in vars(self):
            _freeze(self, name, 4 if name == "rotation" else 3)


@dataclasses.dataclass(frozen=True, kw_only=True)
class ClimbState:
    """A climber's start. `position` is the rig's origin in the world; with None, the head is over
    the world's origin, as low as the body and hands can be above y = 0."""

    position: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    left: HandState = dataclasses.field(default_factory=HandState)
    right: HandState = dataclasses.field(default_factory=HandState)
    touching: ArrayLike = (False, False)  # left, right

    def __post_init__(self) -> None:
        for name, size in (("position", 3), ("velocity", 3), ("touching", 2)):
            _freeze(self, name, size)
        for side in ("left", "right"):
            object.__setattr__(self, side, as_state(getattr(self, side), HandState) or HandState())


@dataclasses.dataclass(frozen=True, kw_only=True)
class BodyState:
    """A 2D body's start. `position` is its centre; with None, it stands on the terrain's start."""

    position: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0)
    facing: int = 1  # to the right, or -1 to the left

    def __post_init__(self) -> None:
        _freeze(self, "position", 2)
        _freeze(self, "velocity", 2)
        if self.facing not in (1, -1):
            raise ValueError(f"initial facing is {self.facing!r}, but it must be 1 or -1.")


@dataclasses.dataclass(frozen=True, kw_only=True)
class RigState:
    """Where a rig, and so the tracked space of a ray, stands in its scene."""

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None

    def __post_init__(self) -> None:
        _freeze(self, "position", 3)
        _freeze(self, "rotation", 4)


@dataclasses.dataclass(frozen=True, kw_only=True)
class PlanetState:
    """A start on a planet, in the world and in metres. With no `position`, `start_distance` and
    `start_height` give it. A body that stands takes its velocity from the stick."""

    position: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        _freeze(self, "position", 3)
        _freeze(self, "velocity", 3)


def as_state(initial: _State | Mapping[str, Any] | None, kind: type[_State]) -> _State | None:
    if initial is None or isinstance(initial, kind):
        return initial
    if not isinstance(initial, Mapping):
        raise TypeError(
            f"initial must be a {kind.__name__} or a dict of its fields, "
            f"not {type(initial).__name__}."
        )
    fields = [field.name for field in dataclasses.fields(kind)]
    for name in initial:
        if name not in fields:
            raise ValueError(f"initial has no field {name!r}. {suggestion(name, fields)}")
    return kind(**initial)
