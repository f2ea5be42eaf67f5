"""Synthetic test motions. Their parameters can be swept, as `input_<name>`."""

import itertools
from abc import ABC, abstractmethod

import numpy as np
import xarray as xr

from locotune.core import clock, memory
from locotune.core.parameters import Floats, Parameter, Parameterized
from locotune.motion import quaternions
from locotune.motion.schema import make_motion

Point = tuple[float, float, float]

HEAD = (0.0, 1.65, 0.0)
RIGHT_HAND = (0.2, 1.2, -0.3)

_RIGHT, _UP, _FORWARD = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, -1]])


def minimum_jerk(progress: Floats) -> Floats:
    """The share of a human reach that is done at each share of its time."""
    s = np.clip(progress, 0, 1)
    return s**3 * (10 - 15 * s + 6 * s**2)


def through(time: Floats, start: Point, *legs: tuple[float, Point]) -> Floats:
    """Minimum-jerk moves, each taking its time to its point."""
    path = np.tile(np.array(start, float), (len(time), 1))
    begun = 0.0
    for (_, before), (seconds, after) in itertools.pairwise([(0, start), *legs]):
        path += np.outer(minimum_jerk((time - begun) / seconds), np.subtract(after, before))
        begun += seconds
    return path


def duration(default: float) -> Parameter:
    return Parameter("duration", "s", default, 1e-3, 1e6, "Length of the whole motion.")


def _length(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "m", default, -1e3, 1e3, doc)


def _angle(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "degree", default, -3600, 3600, doc)


_START = Parameter("start", "s", 0.1, 1e-6, 1e6, "When the hand begins to move.")
_ELEVATION = _angle("elevation", 0, "Tilt of the path: 0 is level and 90 straight up.")


class Script(Parameterized, ABC):
    """A motion given by a formula. The left hand mirrors the right, and the head is still."""

    _head = HEAD

    @abstractmethod
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        """The position and rotation of that side's hand, before the left is mirrored."""

    def pose(self, device: str, time: Floats) -> tuple[Floats, Floats]:
        if device == "head":
            return np.tile(self._head, (len(time), 1)), np.tile(
                quaternions.IDENTITY, (len(time), 1)
            )
        position, rotation = self._right_hand(np.minimum(time, self.duration), device)
        if device == "left":
            return position * (-1, 1, 1), rotation * (1, -1, -1, 1)
        return position, rotation

    def motion(self, rate: float = 90) -> xr.Dataset:
        """Sample the script as an ordinary motion, to save or plot."""
        name = type(self).__name__
        self.require_fixed("a motion needs")
        ticks = clock.Clock(
            self.duration, clock.PARAMETERS["rate"].check_scalar(rate, name), 0, None
        )
        memory.require(600 * ticks.steps, f"a motion of {ticks.steps:,} samples", "Shorten it.")
        time = ticks.row_times()
        return make_motion(
            time,
            head=self.pose("head", time),
            left=self.pose("left", time),
            right=self.pose("right", time),
            attrs={"source": f"{self!r} (scripted)"},
        )


class _Test(Script):
    """A plain motion about the hand's place of rest, to test a tracker with."""

    @abstractmethod
    def _path(self, time: Floats) -> tuple[Floats, Floats]:
        """The right hand's offset from rest, and its rotation vector."""

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        offset, turn = self._path(time)
        return offset + RIGHT_HAND, quaternions.from_rotation_vector(turn)

    def _along(self, share: Floats, level: Floats, length: float) -> tuple[Floats, Floats]:
        """A straight path tilted by `elevation`, with a turn of `angle` about the vertical."""
        tilt = np.radians(self.elevation)
        direction = np.cos(tilt) * level + np.sin(tilt) * _UP
        return np.outer(share * length, direction), np.outer(share * np.radians(self.angle), _UP)


class Step(
    _Test,
    parameters=(
        _length("distance", 0.1, "Size of the jump, outward."),
        _angle("angle", 0, "Size of the turn about the vertical."),
        _ELEVATION,
        _START,
        duration(1),
    ),
):
    """The target jumps once, and stays."""

    def _path(self, time: Floats) -> tuple[Floats, Floats]:
        return self._along(np.heaviside(time - self.start + 1e-9, 1), _RIGHT, self.distance)


class Sine(
    _Test,
    parameters=(
        _length("amplitude", 0.1, "Greatest distance from rest, sideways."),
        Parameter("frequency", "Hz", 1, 0, 1e4, "Cycles per second."),
        _angle("angle", 0, "Greatest turn about the vertical."),
        _ELEVATION,
        duration(10),
    ),
):
    """The target sways."""

    def _path(self, time: Floats) -> tuple[Floats, Floats]:
        return self._along(np.sin(2 * np.pi * self.frequency * time), _RIGHT, self.amplitude)


class Reach(
    _Test,
    parameters=(
        _length("distance", 0.4, "Length of the reach, forward."),
        Parameter("reach_time", "s", 0.5, 1e-3, 1e6, "How long the reach takes."),
        _angle("angle", 0, "Turn about the vertical on the way."),
        _ELEVATION,
        _START,
        duration(1.5),
    ),
):
    """One minimum-jerk reach, as people make to a point."""

    def _path(self, time: Floats) -> tuple[Floats, Floats]:
        return self._along(
            minimum_jerk((time - self.start) / self.reach_time), _FORWARD, self.distance
        )


class Swing(
    _Test,
    parameters=(
        Parameter("radius", "m", 0.6, 0, 1e3, "Distance from the pivot to the hand."),
        _angle("arc", 120, "Angle from one end of the swing to the other."),
        Parameter("swing_time", "s", 0.4, 1e-3, 1e6, "Time from one end to the other."),
        duration(4),
    ),
):
    """A straight arm swings from side to side, and the hand turns with it."""

    def _path(self, time: Floats) -> tuple[Floats, Floats]:
        there_and_back = 1 - np.abs(time / self.swing_time % 2 - 1)
        yaw = np.radians(self.arc) * (minimum_jerk(there_and_back) - 0.5)
        offset = np.outer(np.cos(yaw) - 1, _FORWARD) - np.outer(np.sin(yaw), _RIGHT)
        return self.radius * offset, np.outer(yaw, _UP)
