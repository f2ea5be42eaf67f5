# Written by docs/generate.py, so that editors complete every parameter.
from typing import Any

import xarray as xr

from locotune.core.parameters import Floats, Parameter, Sweepable
from locotune.motion.scripted import Script

__all__ = ["Press", "Slide", "Strike", "Throw"]

def _length(name: str, default: float, doc: str) -> Parameter: ...
def _seconds(name: str, default: float, doc: str) -> Parameter: ...

class Press(Script):
    """Press down on a table, hold still, and lift off.

    Parameters
    ----------
    height : -1000 to 1000 m, default 0.8
        The height of the table.
    depth : -100 to 100 m, default 0.05
        How far below the table's top the grip goes.
    press_time : 0.001 to 1e+06 s, default 0.6
        Time to come down.
    hold_time : 0.001 to 1e+06 s, default 1.5
        Time held still.
    lift_time : 0.001 to 1e+06 s, default 0.25
        Time to go up again.
    duration : 0.001 to 1e+06 s, default 4
        Length of the whole motion."""

    height: Any
    depth: Any
    press_time: Any
    hold_time: Any
    lift_time: Any
    duration: Any

    def __init__(
        self,
        *,
        height: Sweepable = 0.8,
        depth: Sweepable = 0.05,
        press_time: Sweepable = 0.6,
        hold_time: Sweepable = 1.5,
        lift_time: Sweepable = 0.25,
        duration: Sweepable = 4.0,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Slide(Script):
    """Push against a wall, slide along it, and draw back.

    Parameters
    ----------
    distance : -100 to 100 m, default 0.5
        From the start to the wall ahead.
    reach : -100 to 100 m, default 0
        How far the load sticks out ahead. The hand keeps that far back.
    depth : -100 to 100 m, default 0.03
        How far into the wall it goes.
    length : -100 to 100 m, default 0.5
        How far it slides, outward.
    slide_time : 0.001 to 1e+06 s, default 1.5
        How long that takes.
    duration : 0.001 to 1e+06 s, default 4
        Length of the whole motion."""

    distance: Any
    reach: Any
    depth: Any
    length: Any
    slide_time: Any
    duration: Any

    def __init__(
        self,
        *,
        distance: Sweepable = 0.5,
        reach: Sweepable = 0.0,
        depth: Sweepable = 0.03,
        length: Sweepable = 0.5,
        slide_time: Sweepable = 1.5,
        duration: Sweepable = 4.0,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Strike(Script):
    """Bring the hand down hard on a table, leave it there a moment, and raise it.

    Parameters
    ----------
    height : -1000 to 1000 m, default 0.8
        The height of the table.
    depth : -100 to 100 m, default 0.05
        How far below the table's top the grip goes.
    rise : -100 to 100 m, default 0.5
        How far above it the blow starts.
    angle : -180 to 180 degree, default 70
        How far the hand is then pitched up.
    strike_time : 0.001 to 1e+06 s, default 0.2
        How long the blow takes.
    duration : 0.001 to 1e+06 s, default 2.5
        Length of the whole motion."""

    height: Any
    depth: Any
    rise: Any
    angle: Any
    strike_time: Any
    duration: Any

    def __init__(
        self,
        *,
        height: Sweepable = 0.8,
        depth: Sweepable = 0.05,
        rise: Sweepable = 0.5,
        angle: Sweepable = 70.0,
        strike_time: Sweepable = 0.2,
        duration: Sweepable = 2.5,
    ) -> None: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...

class Throw(Script):
    """Throw forward, overarm, again and again. The grip opens once in each swing.

    Parameters
    ----------
    speed : 0.1 to 100 m/s, default 8
        Of the hand, at its fastest.
    elevation : -90 to 90 degree, default 20
        Of its path just then, above the level.
    radius : 0.01 to 100 m, default 0.6
        From the shoulder to the hand.
    arc : 1 to 360 degree, default 120
        Through which the arm swings.
    release_at : 0 to 1, default 0.5
        Share of the swing's time. It is fastest at 0.5.
    duration : 0.001 to 1e+06 s, default 8
        Length of the whole motion."""

    speed: Any
    elevation: Any
    radius: Any
    arc: Any
    release_at: Any
    duration: Any

    def __init__(
        self,
        *,
        speed: Sweepable = 8.0,
        elevation: Sweepable = 20.0,
        radius: Sweepable = 0.6,
        arc: Sweepable = 120.0,
        release_at: Sweepable = 0.5,
        duration: Sweepable = 8.0,
    ) -> None: ...
    def _swing_time(self) -> Any: ...
    def _since_swing(self, time: Floats) -> Floats: ...
    def releases(self) -> Floats:
        """The times at which the grip opens."""

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...
    def motion(self, rate: float = ...) -> xr.Dataset:
        """Sample the script as an ordinary motion, with its grip as `squeeze`."""
