"""What a body on a planet takes as `initial=`."""

import dataclasses

from numpy.typing import ArrayLike

from locotune.core.state import State, freeze


@dataclasses.dataclass(frozen=True, kw_only=True)
class PlanetState(State):
    """A start on a planet, in the world and in metres. With no `position`, `start_distance` and
    `start_height` give it. A body that stands takes its velocity from the stick."""

    position: ArrayLike | None = None
    velocity: ArrayLike = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        freeze(self, "position", 3)
        freeze(self, "velocity", 3)
