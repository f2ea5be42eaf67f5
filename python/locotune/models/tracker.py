"""What the hand trackers share: a side, a start and a target to follow."""

import dataclasses
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from locotune.errors import suggestion
from locotune.models.hand_feed import HandFeed
from locotune.models.model import Model
from locotune.motion.example import example_motion
from locotune.motion.source import as_source
from locotune.parameters import as_floats

SIDES = ("left", "right")
_POSITION, _ROTATION = 1, 2  # the parts in csrc/steppers/hand/tables.h


@dataclasses.dataclass(frozen=True, kw_only=True)
class HandState:
    """A hand's start, relative to the rig. A position or rotation of None is the first target's."""

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    angular_velocity: ArrayLike = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is None and name in ("position", "rotation"):
                continue
            numbers, size = as_floats(value, f"initial {name}"), 4 if name == "rotation" else 3
            if numbers.shape != (size,) or not (np.abs(numbers) <= 1e9).all():
                raise ValueError(
                    f"initial {name} is {value!r:.80}, but it must be {size} numbers within 1e9."
                )
            if name == "rotation" and np.linalg.norm(numbers) == 0:
                raise ValueError("initial rotation is zero. No rotation is (0, 0, 0, 1).")
            object.__setattr__(self, name, tuple(numbers.tolist()))


def _as_state(initial: HandState | Mapping[str, ArrayLike] | None) -> HandState | None:
    if initial is None or isinstance(initial, HandState):
        return initial
    if not isinstance(initial, Mapping):
        raise TypeError(
            f"initial must be a HandState or a dict of its fields, not {type(initial).__name__}."
        )
    fields = [field.name for field in dataclasses.fields(HandState)]
    for name in initial:
        if name not in fields:
            raise ValueError(f"initial has no field {name!r}. {suggestion(name, fields)}")
    return HandState(**initial)


class Tracker(Model):
    """A rigid hand in free flight that follows a target pose."""

    side: str
    initial: HandState | None

    _position_limit: ClassVar[str | None] = None
    _rotation_limit: ClassVar[str | None] = None

    def __init__(
        self,
        *,
        side: str = "right",
        initial: HandState | Mapping[str, ArrayLike] | None = None,
        **values: ArrayLike,
    ) -> None:
        """
        side : "left" or "right", default "right"
            The hand of the motion to follow.
        initial : HandState or a dict of its fields, optional
            By default the hand starts at rest on the first target pose.
        """
        super().__init__(**values)
        if not isinstance(side, str):
            raise TypeError(f"{type(self).__name__}: side must be 'left' or 'right', not {side!r}.")
        if side not in SIDES:
            raise ValueError(f"{type(self).__name__}: side is {side!r}. {suggestion(side, SIDES)}")
        self.__dict__.update(side=side, initial=_as_state(initial))

    def _options(self) -> dict[str, Any]:
        return {"side": self.side, "initial": self.initial}

    def _feed(self, input: Any) -> HandFeed:
        source = as_source(example_motion() if input is None else input, self.side)
        return HandFeed(source, None if self.initial is None else vars(self.initial))

    def _parts_for(self, metric: str) -> int:
        # A step counts once if either part is limited, which ties them only if both can be.
        if metric != "capped":
            return super()._parts_for(metric)
        position = self._is_limited(self._position_limit)
        rotation = self._is_limited(self._rotation_limit) or self._is_limited(
            "max_angular_velocity"
        )
        return (_POSITION if position else 0) | (_ROTATION if rotation or not position else 0)

    def _is_limited(self, name: str | None) -> bool:
        return name is not None and bool(np.isfinite(getattr(self, name)).any())
