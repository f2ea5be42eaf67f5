"""Synthetic test motions. Their parameters can be swept, as `input_<name>`."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import xarray as xr

from locotune.core import clock, memory
from locotune.core.parameters import Floats, Parameter, Parameterized
from locotune.motion import quaternions
from locotune.motion.quaternions import vectors
from locotune.motion.schema import make_motion

Point = tuple[float, float, float]

HEAD = (0.0, 1.65, 0.0)
RIGHT_HAND = (0.2, 1.2, -0.3)

_RIGHT, _UP, _FORWARD = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, -1]])


def minimum_jerk(progress: Floats) -> Floats:
    """The share of a human reach that is done at each share of its time."""
    s = np.clip(progress, 0, 1)
    square = s * s
    return square * s * (10 - 15 * s + 6 * square)


def _sine_and_cosine(radians: Floats) -> tuple[Floats, Floats]:
    """From one tangent, for which NumPy has vector code. Most of a swept sway's time goes here."""
    tangent = np.tan(radians / 2)
    scale = 2 / (1 + tangent * tangent)
    return tangent * scale, scale - 1


def through(time: Floats, start: Point, *legs: tuple[float, Point]) -> Floats:
    """Minimum-jerk moves, each taking its time to its point."""
    path = [coordinate + np.zeros_like(time) for coordinate in start]
    begun = 0.0
    for (_, before), (seconds, after) in itertools.pairwise([(0, start), *legs]):
        moves = {i: after[i] - before[i] for i in range(3) if after[i] is not before[i]}
        if moves:
            share = minimum_jerk((time - begun) / seconds)
            for i, move in moves.items():
                path[i] = path[i] + share * move
        begun = begun + seconds
    return vectors(*path)


def unturned(time: Floats) -> Floats:
    return np.tile(quaternions.IDENTITY, (time.shape[-1], 1))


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

    def _stack(self, changes: Mapping[str, Any]) -> Self:
        """As columns, its arrays broadcast against the time, so that one formula serves both."""
        return super()._stack({k: v[:, None] if np.ndim(v) else v for k, v in changes.items()})

    @abstractmethod
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        """The position and rotation of that side's hand, before the left is mirrored."""

    def pose(self, device: str, time: Floats) -> tuple[Floats, Floats]:
        if device == "head":
            return np.tile(self._head, (len(time), 1)), unturned(time)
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

    def _along(self, share: Floats, level: Floats, length: float) -> tuple[Floats, Floats]:
        """A straight path tilted by `elevation`, with a turn of `angle` about the vertical."""
        tilt, way = np.radians(self.elevation), share * length
        direction = (np.cos(tilt) * level[i] + np.sin(tilt) * _UP[i] for i in range(3))
        position = vectors(
            *(
                rest + way * part if np.any(part) else np.full(share.shape[-1], rest)
                for rest, part in zip(RIGHT_HAND, direction, strict=True)
            )
        )
        if not np.any(self.angle):
            return position, unturned(share)
        return position, quaternions.about(1, share * np.radians(self.angle))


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

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        return self._along(1.0 * (time - self.start + 1e-9 >= 0), _RIGHT, self.distance)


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

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        sine, _ = _sine_and_cosine(2 * np.pi * self.frequency * time)
        return self._along(sine, _RIGHT, self.amplitude)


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

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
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

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        swings = time / self.swing_time
        there_and_back = 1 - np.abs(swings - 2 * np.floor(swings / 2) - 1)
        half = np.radians(self.arc) / 2 * (minimum_jerk(there_and_back) - 0.5) + 0.0
        (x, y, z), (sine, cosine) = RIGHT_HAND, _sine_and_cosine(half)
        chord = 2 * self.radius * sine
        return vectors(x - chord * cosine, y, z + chord * sine), vectors(0, sine, 0, cosine)
