"""Synthetic motions of a hand that presses or throws. Their parameters sweep as `input_<name>`.

`Press` and `Strike` suit `scenes.Table()`, and `Slide` suits `scenes.Wall()`. Their `depth` is
that of the grip past the surface, so a hand or its load touches somewhat sooner.
"""

from typing import Any

import numpy as np
import xarray as xr

from locotune.core.parameters import Floats, Parameter
from locotune.motion import quaternions
from locotune.motion.scripted import RIGHT_HAND, Script, duration, minimum_jerk, through, unturned

__all__ = ["Press", "Slide", "Strike", "Throw"]

_TABLE = Parameter("height", "m", 0.8, -1e3, 1e3, "The height of the table.")
_WAIT = 0.3  # s, in which the load finds its droop


def _length(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "m", default, -100, 100, doc)


def _seconds(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "s", default, 1e-3, 1e6, doc)


class Press(
    Script,
    parameters=(
        _TABLE,
        _length("depth", 0.05, "How far below the table's top the grip goes."),
        _seconds("press_time", 0.6, "Time to come down."),
        _seconds("hold_time", 1.5, "Time held still."),
        _seconds("lift_time", 0.25, "Time to go up again."),
        duration(4),
    ),
):
    """Press down on a table, hold still, and lift off."""

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        x, _, z = RIGHT_HAND
        above, deep = (x, self.height + 0.25, z), (x, self.height - self.depth, z)
        legs = ((self.press_time, deep), (self.hold_time, deep), (self.lift_time, above))
        return through(time, above, (_WAIT, above), *legs), unturned(time)


class Slide(
    Script,
    parameters=(
        _length("distance", 0.5, "From the start to the wall ahead."),
        _length(
            "reach",
            0,
            "How far the load sticks out ahead. The hand keeps that far back.",
        ),
        _length("depth", 0.03, "How far into the wall it goes."),
        _length("length", 0.5, "How far it slides, outward."),
        _seconds("slide_time", 1.5, "How long that takes."),
        duration(4),
    ),
):
    """Push against a wall, slide along it, and draw back."""

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        (x, y, _), wall = RIGHT_HAND, self.reach - self.distance
        clear, deep, end = wall + 0.2, wall - self.depth, x + self.length
        legs = ((0.5, (x, y, deep)), (self.slide_time, (end, y, deep)), (0.3, (end, y, clear)))
        return through(time, (x, y, clear), (_WAIT, (x, y, clear)), *legs), unturned(time)


class Strike(
    Script,
    parameters=(
        _TABLE,
        _length("depth", 0.05, "How far below the table's top the grip goes."),
        _length("rise", 0.5, "How far above it the blow starts."),
        Parameter("angle", "degree", 70, -180, 180, "How far the hand is then pitched up."),
        _seconds("strike_time", 0.2, "How long the blow takes."),
        duration(2.5),
    ),
):
    """Bring the hand down hard on a table, leave it there a moment, and raise it."""

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        since = time - _WAIT
        raised = 1 - minimum_jerk(since / self.strike_time)
        raised = raised + minimum_jerk((since - self.strike_time - 0.5) / 0.5)
        y = self.height - self.depth + raised * (self.rise + self.depth)
        position = quaternions.vectors(RIGHT_HAND[0], y, RIGHT_HAND[2])
        return position, quaternions.about(0, raised * np.radians(self.angle))


class Throw(
    Script,
    parameters=(
        Parameter("speed", "m/s", 8, 0.1, 100, "Of the hand, at its fastest."),
        Parameter("elevation", "degree", 20, -90, 90, "Of its path just then, above the level."),
        Parameter("radius", "m", 0.6, 0.01, 100, "From the shoulder to the hand."),
        Parameter("arc", "degree", 120, 1, 360, "Through which the arm swings."),
        Parameter("release_at", "1", 0.5, 0, 1, "Share of the swing's time. It is fastest at 0.5."),
        duration(8),
    ),
):
    """Throw forward, overarm, again and again. The grip opens once in each swing."""

    _SHOULDER, _BACK = (0.2, 1.4, 0), 0.9  # m, and the seconds to wind up again

    def _swing_time(self) -> Any:
        return 15 / 8 * np.radians(self.arc) * self.radius / self.speed

    def _since_swing(self, time: Floats) -> Floats:
        return np.asarray(time % (_WAIT + self._swing_time() + self._BACK) - _WAIT)

    def releases(self) -> Floats:
        """The times at which the grip opens."""
        self.require_fixed("releases needs")
        swing = self._swing_time()
        return np.arange(_WAIT + self.release_at * swing, self.duration, _WAIT + swing + self._BACK)

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        since, swing = self._since_swing(time), self._swing_time()
        done = minimum_jerk(since / swing) - minimum_jerk((since - swing) / self._BACK)
        pitch = np.radians(self.elevation + self.arc * (0.5 - done))
        arm = quaternions.vectors(0, self.radius * np.cos(pitch), self.radius * np.sin(pitch))
        return arm + self._SHOULDER, quaternions.about(0, pitch)

    def motion(self, rate: float = 90) -> xr.Dataset:
        """Sample the script as an ordinary motion, with its grip as `squeeze`."""
        motion = super().motion(rate)
        held = self._since_swing(motion["time"].values) < self.release_at * self._swing_time()
        squeeze = np.outer(held, motion["device"].values != "head").astype(np.float64)
        return motion.assign(squeeze=(("time", "device"), squeeze))
