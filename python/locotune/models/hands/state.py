"""What a hand takes as `initial=`."""

import dataclasses

from numpy.typing import ArrayLike

from locotune.core.state import State, freeze


@dataclasses.dataclass(frozen=True, kw_only=True)
class HandState(State):
    """How a hand starts, relative to the rig. Give it to a hand as ``initial=``.

    Parameters
    ----------
    position, rotation
        In metres, and as a quaternion x, y, z, w. None is the first target's.
    velocity, angular_velocity
        In m/s and rad/s.
    """

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    angular_velocity: ArrayLike = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        for name in vars(self):
            freeze(self, name, 4 if name == "rotation" else 3)
