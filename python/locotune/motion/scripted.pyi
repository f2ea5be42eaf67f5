# Written by docs/generate.py, so that editors complete every parameter.
from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

import xarray as xr

from locotune.core.parameters import Floats, Parameter, Parameterized, Sweepable

Point = tuple[float, float, float]
HEAD: Any
RIGHT_HAND: Any

def minimum_jerk(progress: Floats) -> Floats:
    """The share of a human reach that is done at each share of its time."""

def _sine_and_cosine(radians: Floats) -> tuple[Floats, Floats]: ...
def through(time: Floats, start: Point, *legs: tuple[float, Point]) -> Floats:
    """Minimum-jerk moves, each taking its time to its point."""

def unturned(time: Floats) -> Floats: ...
def duration(default: float) -> Parameter: ...
def _length(name: str, default: float, doc: str) -> Parameter: ...
def _angle(name: str, default: float, doc: str) -> Parameter: ...

class Script(Parameterized, ABC, metaclass=ABCMeta):
    """A motion given by a formula. The left hand mirrors the right, and the head is still."""

    def _stack(self, changes: Mapping[str, Any]) -> Self: ...
    @abstractmethod
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...
    def pose(self, device: str, time: Floats) -> tuple[Floats, Floats]: ...
    def motion(self, rate: float = ...) -> xr.Dataset:
        """Sample the script as an ordinary motion, to save or plot."""

class _Test(Script, metaclass=ABCMeta):
    """A plain motion about the hand's place of rest, to test a tracker with."""

    def _along(self, share: Floats, level: Floats, length: float) -> tuple[Floats, Floats]: ...

class Step(_Test):
    """The target jumps once, and stays.

    Parameters
    ----------
    distance : -1000 to 1000 m, default 0.1
        Size of the jump, outward.
    angle : -3600 to 3600 degree, default 0
        Size of the turn about the vertical.
    elevation : -3600 to 3600 degree, default 0
        Tilt of the path: 0 is level and 90 straight up.
    start : 1e-06 to 1e+06 s, default 0.1
        When the hand begins to move.
    duration : 0.001 to 1e+06 s, default 1
        Length of the whole motion."""

    distance: Any
    angle: Any
    elevation: Any
    start: Any
    duration: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.1,
        angle: Sweepable = 0.0,
        elevation: Sweepable = 0.0,
        start: Sweepable = 0.1,
        duration: Sweepable = 1.0,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Sine(_Test):
    """The target sways.

    Parameters
    ----------
    amplitude : -1000 to 1000 m, default 0.1
        Greatest distance from rest, sideways.
    frequency : 0 to 10000 Hz, default 1
        Cycles per second.
    angle : -3600 to 3600 degree, default 0
        Greatest turn about the vertical.
    elevation : -3600 to 3600 degree, default 0
        Tilt of the path: 0 is level and 90 straight up.
    duration : 0.001 to 1e+06 s, default 10
        Length of the whole motion."""

    amplitude: Any
    frequency: Any
    angle: Any
    elevation: Any
    duration: Any

    def __init__(
        self,
        *,
        amplitude: Sweepable = 0.1,
        frequency: Sweepable = 1.0,
        angle: Sweepable = 0.0,
        elevation: Sweepable = 0.0,
        duration: Sweepable = 10.0,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Reach(_Test):
    """One minimum-jerk reach, as people make to a point.

    Parameters
    ----------
    distance : -1000 to 1000 m, default 0.4
        Length of the reach, forward.
    reach_time : 0.001 to 1e+06 s, default 0.5
        How long the reach takes.
    angle : -3600 to 3600 degree, default 0
        Turn about the vertical on the way.
    elevation : -3600 to 3600 degree, default 0
        Tilt of the path: 0 is level and 90 straight up.
    start : 1e-06 to 1e+06 s, default 0.1
        When the hand begins to move.
    duration : 0.001 to 1e+06 s, default 1.5
        Length of the whole motion."""

    distance: Any
    reach_time: Any
    angle: Any
    elevation: Any
    start: Any
    duration: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.4,
        reach_time: Sweepable = 0.5,
        angle: Sweepable = 0.0,
        elevation: Sweepable = 0.0,
        start: Sweepable = 0.1,
        duration: Sweepable = 1.5,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Swing(_Test):
    """A straight arm swings from side to side, and the hand turns with it.

    Parameters
    ----------
    radius : 0 to 1000 m, default 0.6
        Distance from the pivot to the hand.
    arc : -3600 to 3600 degree, default 120
        Angle from one end of the swing to the other.
    swing_time : 0.001 to 1e+06 s, default 0.4
        Time from one end to the other.
    duration : 0.001 to 1e+06 s, default 4
        Length of the whole motion."""

    radius: Any
    arc: Any
    swing_time: Any
    duration: Any

    def __init__(
        self,
        *,
        radius: Sweepable = 0.6,
        arc: Sweepable = 120.0,
        swing_time: Sweepable = 0.4,
        duration: Sweepable = 4.0,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...
