# Written by docs/generate.py, so that editors complete every parameter.
from typing import Any

import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.parameters import Floats, Parameter, Sweepable
from locotune.motion.controls import Events
from locotune.motion.keyed import Keyed, Pairs
from locotune.motion.scripted import Script

__all__ = ["Aim", "tremor_of"]
RELATIVE: Any

def _angle(name: str, default: float, doc: str) -> Parameter: ...

class Aim(Keyed, Script):
    """A synthetic player who points with both hands, flicks the sticks and presses select.

    ``Aim(pitch=-20, select=[(0.5, 0.3)], right_stick=[(1, 1), (1.2, 0)])``. Each number can be
    swept, as `input_pitch`, `input_select_0_hold`, `input_right_stick_1_time` and so on.

    Parameters
    ----------
    pitch : -360 to 360 degree, default -15
        The aim, above level.
    yaw : -360 to 360 degree, default 0
        The aim, to the right of forward.
    height : -1000 to 1000 m, default 1.2
        The hands' height.
    pitch_sway : -360 to 360 degree, default 0
        The aim swings this far up and down.
    yaw_sway : -360 to 360 degree, default 0
        The same, from side to side.
    sway_frequency : 0 to 1000 Hz, default 0.5
        Swings per second.
    tremor : -360 to 360 degree, default 0
        Synthetic tremor at 8 to 12 Hz: its rms about each axis.
    kick : -360 to 360 degree, default 0
        The aim dips this far as the button goes down or up.
    head_x : -1000 to 1000 m, default 0
        Where the head is. The hands go with it.
    head_z : -1000 to 1000 m, default 0
        Where the head is. The hands go with it.
    head_y : -1000 to 1000 m, default 1.65
        The head's height.
    head_yaw : -360 to 360 degree, default 0
        Where it looks, to the right of forward.
    duration : 0.001 to 1e+06 s, default 3
        Length of the whole motion.
    select : (time, how long it is held) pairs
        Presses of the select button. In its `motion`, they are of the trigger and the grip.
    left_stick, right_stick : one value, or (time, value) pairs
        From -1, full left, to 1."""

    pitch: Any
    yaw: Any
    height: Any
    pitch_sway: Any
    yaw_sway: Any
    sway_frequency: Any
    tremor: Any
    kick: Any
    head_x: Any
    head_z: Any
    head_y: Any
    head_yaw: Any
    duration: Any

    def __init__(
        self,
        *,
        pitch: Sweepable = -15.0,
        yaw: Sweepable = 0.0,
        height: Sweepable = 1.2,
        pitch_sway: Sweepable = 0.0,
        yaw_sway: Sweepable = 0.0,
        sway_frequency: Sweepable = 0.5,
        tremor: Sweepable = 0.0,
        kick: Sweepable = 0.0,
        head_x: Sweepable = 0.0,
        head_z: Sweepable = 0.0,
        head_y: Sweepable = 1.65,
        head_yaw: Sweepable = 0.0,
        duration: Sweepable = 3.0,
        select: Pairs = ...,
        left_stick: ArrayLike | Pairs = ...,
        right_stick: ArrayLike | Pairs = ...,
    ) -> None: ...
    def events(self, side: str) -> Events: ...
    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]: ...
    def pose(self, device: str, time: Floats) -> tuple[Floats, Floats]: ...
    def motion(self, rate: float = ...) -> xr.Dataset:
        """Sample the script as an ordinary motion, with its sticks and buttons."""

def tremor_of(
    motion: xr.Dataset, *, side: str = ..., cutoff: float = ..., calm_speed: float = ...
) -> xr.Dataset:
    """The shake of a recorded hand, without its deliberate motion.

    As a ray's input, it is laid over the ray's own `pitch` and `height`, so one recording shows the
    scatter at every pitch.

    Parameters
    ----------
    side
        The hand. Its aim pose is used, if the motion has one.
    cutoff
        Motion slower than this many hertz is deliberate, and is taken out.
    calm_speed
        Where the deliberate motion turns faster than this many degrees a second, nobody is aiming.
        Those stretches count as lost tracking.
    """
