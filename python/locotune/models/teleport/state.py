"""What a ray or a rig takes as `initial=`."""

import dataclasses

from numpy.typing import ArrayLike

from locotune.core.state import State, freeze


@dataclasses.dataclass(frozen=True, kw_only=True)
class RigState(State):
    """Where a rig, and so the tracked space of a ray, stands in its scene."""

    position: ArrayLike | None = None
    rotation: ArrayLike | None = None

    def __post_init__(self) -> None:
        freeze(self, "position", 3)
        freeze(self, "rotation", 4)
