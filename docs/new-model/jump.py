"""A platformer's jump."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from locotune.core.clock import Clock
from locotune.core.model import Feed, Model, Tables


class Jump(Model, stepper="jump"):
    """A jump that falls faster than it rises."""

    def feed(self, input: Any) -> Feed:
        if input is not None:
            raise TypeError("Jump takes no input.")
        return ThreeSeconds()


class ThreeSeconds(Feed):
    origin = "a jump from rest"

    def clock(self, values: Mapping[str, float]) -> Clock:
        return Clock.of_run(3, values, bytes_per_step=8)

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        return {"steps": np.array([[self.clock(values).steps]], np.int64)}
