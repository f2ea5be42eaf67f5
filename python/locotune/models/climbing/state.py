"""What a climber takes as `initial=`."""

import dataclasses

from numpy.typing import ArrayLike

from locotune.core.state import State, as_state, freeze
from locotune.models.hands.state import HandState


@dataclasses.dataclass(frozen=True, kw_only=True)
class ClimbState(State):
    """How a climber starts. Give it to one as ``initial=``.

    Parameters
    ----------
    position
        The rig's origin in the world, in metres. With None, the head is over the world's origin,
        as low as the body and hands can be above y = 0.
    velocity
        The body's, in m/s.
    left, right
        A `HandState` for each hand.
    touching
        Whether the left hand and the right hand are touching something.
    """

    position: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)
    left: HandState = dataclasses.field(default_factory=HandState)
    right: HandState = dataclasses.field(default_factory=HandState)
    touching: ArrayLike = (False, False)

    def __post_init__(self) -> None:
        for name, size in (("position", 3), ("velocity", 3), ("touching", 2)):
            freeze(self, name, size)
        for side in ("left", "right"):
            object.__setattr__(self, side, as_state(getattr(self, side), HandState) or HandState())
