"""What a hand takes as `initial=`."""

import dataclasses

from numpy.typing import ArrayLike

from locotune.core.state import State, freeze


@dataclasses.dataclass(frozen=True, kw_only=True)
class HandState(State):
    """A hand's start, relative to the rig. A position or rotation of None is the first target's."""

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    angular_velocity: ArrayLike = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        for name in vars(self):
            freeze(self, name, 4 if name == "rotation" else 3)
