"""What the hand trackers share: a side, a start and a target to follow."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.errors import check_choice
from locotune.core.model import Model
from locotune.core.parameters import Sweepable
from locotune.core.state import HandState, as_state
from locotune.models.hands.feed import HandFeed
from locotune.motion.example import example_motion
from locotune.motion.schema import SIDES
from locotune.motion.source import as_source

_POSITION, _ROTATION = 1, 2  # the parts in csrc/steppers/hands/tables.h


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
        **values: Sweepable,
    ) -> None:
        """
        side : "left" or "right", default "right"
            The hand of the motion to follow.
        initial : HandState or a dict of its fields, optional
            By default the hand starts at rest on the first target pose.
        """
        super().__init__(**values)
        side = check_choice(side, SIDES, f"{type(self).__name__}: side")
        self.__dict__.update(side=side, initial=as_state(initial, HandState))

    def feed(self, input: Any) -> HandFeed:
        source = as_source(example_motion() if input is None else input, self.side)
        return HandFeed(source, None if self.initial is None else vars(self.initial))

    def parts_for(self, metric: str) -> int:
        # A step counts once if either part is limited, which ties them only if both can be.
        if metric != "capped":
            return super().parts_for(metric)
        position = self._is_limited(self._position_limit)
        rotation = self._is_limited(self._rotation_limit) or self._is_limited(
            "max_angular_velocity"
        )
        return (_POSITION if position else 0) | (_ROTATION if rotation or not position else 0)

    def _is_limited(self, name: str | None) -> bool:
        return name is not None and bool(np.isfinite(getattr(self, name)).any())
