"""Put samples in their place in a take: count what is missing, and mark gaps, jumps and presses."""

import math

import numpy as np

from locotune.motion.schema import SIDES
from locotune.recorder.samples import TRUST_FLAGS, button_names
from locotune.recorder.web.batch import Event, Frames
from locotune.recorder.web.poses import Samples, as_samples

GAP_SECONDS = 0.25  # a sweep may draw a line across a shorter break
_JUMP_SECONDS = 0.1  # lost for this long, so that a sweep at any rate from 10 Hz starts afresh


class Timeline:
    """What the next frames need to know of those before them."""

    def __init__(self, marker_button: int | None) -> None:
        self.time = -math.inf
        """Of the newest sample."""
        self.recorded = 0.0
        """Seconds, without the gaps."""
        self._tick = -1
        self._jumped = -math.inf
        self._seen = np.full((len(SIDES), 2), -math.inf)  # each hand as a controller and as a palm
        self._button = marker_button
        self._down = np.zeros(len(SIDES), bool)

    def extend(self, frames: Frames, after_loss: bool) -> tuple[Samples, list[Event]]:
        """Take one or more later frames. `after_loss` says that those before them were lost."""
        samples = as_samples(frames)
        time = samples["time"]
        follows = np.append(self.time, time[:-1])
        intervals = np.where(np.isfinite(follows), time - follows, 0)
        ticks = np.maximum(1, np.rint(intervals * frames["rate"])).astype(np.int64)
        samples["tick"] = self._tick + ticks.cumsum()

        gaps = intervals > GAP_SECONDS
        gaps[0] |= after_loss and intervals[0] > 0
        events = [Event(follows[i], "gap", f"{intervals[i]:.3f} s") for i in np.flatnonzero(gaps)]
        self._mark_switches(samples, follows)
        self._mark_jumps(samples, gaps | ((frames["jumped"] == 1) & (intervals > 0)))
        self.recorded += float(intervals[~gaps].sum())
        self.time, self._tick = float(time[-1]), int(samples["tick"][-1])
        return samples, events + self._presses(samples)

    def _mark_jumps(self, samples: Samples, jumps: np.ndarray) -> None:
        time = samples["time"]
        latest = np.maximum.accumulate(np.where(jumps, time, self._jumped))
        for name in TRUST_FLAGS:
            samples[name][time - latest < _JUMP_SECONDS] = False
        self._jumped = latest[-1]

    def _mark_switches(self, samples: Samples, follows: np.ndarray) -> None:
        """A hand jumps when its pose changes between the controller's and the palm's."""
        time, tracked = samples["time"][:, None], samples["tracked"][:, 1:]
        from_palm = samples["from_palm"][:, 1:]
        present = np.dstack([tracked & ~from_palm, tracked & from_palm])
        seen = np.maximum.accumulate(np.where(present, time[..., None], self._seen))
        other = np.where(from_palm, seen[..., 0], seen[..., 1])
        just_now = (time - other < _JUMP_SECONDS) | (other == follows[:, None])
        tracked[just_now & np.isfinite(other)] = False
        self._seen = seen[-1]

    def _presses(self, samples: Samples) -> list[Event]:
        if self._button is None:
            return []
        down = np.vstack([self._down, samples["buttons"][:, 1:, self._button]])
        self._down = down[-1]
        return [
            Event(samples["time"][i], "marker", f"{SIDES[hand]} {button_names()[self._button]}")
            for i, hand in np.argwhere(down[1:] & ~down[:-1])
        ]
