"""What a 2D body takes as `initial=`."""

import dataclasses

from numpy.typing import ArrayLike

from locotune.core.state import State, freeze


@dataclasses.dataclass(frozen=True, kw_only=True)
class BodyState(State):
    """A 2D body's start. `position` is its centre; with None, it stands on the terrain's start."""

    position: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0)
    facing: int = 1  # to the right, or -1 to the left

    def __post_init__(self) -> None:
        freeze(self, "position", 2)
        freeze(self, "velocity", 2)
        if self.facing not in (1, -1):
            raise ValueError(f"initial facing is {self.facing!r}, but it must be 1 or -1.")
