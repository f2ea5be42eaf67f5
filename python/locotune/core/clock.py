"""When each physics step and each display frame reads the input."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from locotune.core import memory
from locotune.core.parameters import Floats, Parameter

Counts = NDArray[np.intp]

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter("rate", "Hz", 50, 1, 1e5, "Physics steps per second."),
        Parameter("phase", "1", 0, 0, 1, "Read the input later by this fraction of a step."),
        Parameter("frame_rate", "Hz", 90, 1, 1e5, "Display frames per second."),
    )
}

_ROUNDING = 1e-6  # of a tick: instants that coincide must not be parted by rounding


class Clock:
    """Steps and frames both start at time 0. A step reads the pose of the latest frame at or before
    it, and a frame draws the latest step at or before it."""

    def __init__(
        self, duration: float, rate: float, phase: float, frame_rate: float | None
    ) -> None:
        self.rate, self.frame_rate, self.shift = rate, frame_rate or 0.0, phase / rate
        self.steps = math.floor(duration * rate + _ROUNDING) + 1
        self.frames = math.floor(duration * frame_rate + _ROUNDING) + 1 if frame_rate else 0

    @classmethod
    def of_run(
        cls,
        duration: float,
        values: Mapping[str, float],
        bytes_per_step: int,
        bytes_per_frame: int = 0,
    ) -> "Clock":
        """The clock for a run's timing, if tables of these sizes would fit in memory."""
        clock = cls(duration, values["rate"], values["phase"], values.get("frame_rate"))
        memory.require(
            bytes_per_step * clock.steps + bytes_per_frame * clock.frames,
            f"{duration:g} s of input as {clock.steps:,} steps",
            "Check that the input's time is in seconds, or use a lower rate or a part of it.",
        )
        return clock

    def step_times(self) -> Floats:
        return np.arange(self.steps) / self.rate

    def row_times(self) -> Floats:
        """The times at which a run is scored: its frames if it has any, else its steps."""
        return np.arange(self.frames) / self.frame_rate if self.frames else self.step_times()

    def step_reads(self, steps: Counts) -> Floats:
        if not self.frames:
            return steps / self.rate + self.shift
        return self.frame_reads(np.floor(steps * self.frame_rate / self.rate + _ROUNDING))

    def frame_reads(self, frames: Counts | Floats) -> Floats:
        return frames / self.frame_rate + self.shift

    def step_shown(self, frames: Counts) -> Counts:
        latest = np.floor(frames * self.rate / self.frame_rate + _ROUNDING).astype(np.intp)
        return np.minimum(latest, self.steps - 1)

    def rewind(self, frames: Counts) -> Floats:
        """How much of the step shown an interpolated body has yet to make, from 1 down to 0."""
        return np.clip(1 + self.step_shown(frames) - frames * self.rate / self.frame_rate, 0, 1)
