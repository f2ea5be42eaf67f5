"""Input for the rays and the rig: a scripted aim, and the tremor of a recorded one."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.clock import Clock
from locotune.core.errors import check_choice
from locotune.core.parameters import Floats, Parameter, Sweepable
from locotune.motion import quaternions, schema
from locotune.motion.controls import Events
from locotune.motion.keyed import Keyed, Pairs, presses, values_by_time
from locotune.motion.pointing import pointing
from locotune.motion.quaternions import inverse, rotate
from locotune.motion.schema import BUTTONS, SIDES
from locotune.motion.scripted import HEAD, RIGHT_HAND, Script, duration, through
from locotune.motion.source import as_aim

__all__ = ["Aim", "tremor_of"]

RELATIVE = "relative_aim"  # an attribute of a motion whose poses are about a ray's pitch and height

_STICK = Parameter("stick", "1", 0, -1, 1, "The stick, from full left to full right.")
_KICK_TIME = 0.05  # s


def _angle(name: str, default: float, doc: str) -> Parameter:
    return Parameter(name, "degree", default, -360, 360, doc)


_AIM = (
    _angle("pitch", -15, "The aim, above level."),
    _angle("yaw", 0, "The aim, to the right of forward."),
    Parameter("height", "m", RIGHT_HAND[1], -1e3, 1e3, "The hands' height."),
    _angle("pitch_sway", 0, "The aim swings this far up and down."),
    _angle("yaw_sway", 0, "The same, from side to side."),
    Parameter("sway_frequency", "Hz", 0.5, 0, 1e3, "Swings per second."),
    _angle("tremor", 0, "Synthetic tremor at 8 to 12 Hz: its rms about each axis."),
    _angle("kick", 0, "The aim dips this far as the button goes down or up."),
    *(
        Parameter(f"head_{axis}", "m", value, -1e3, 1e3, "Where the head is. The hands go with it.")
        for axis, value in zip("xz", HEAD[::2], strict=True)
    ),
    Parameter("head_y", "m", HEAD[1], -1e3, 1e3, "The head's height."),
    _angle("head_yaw", 0, "Where it looks, to the right of forward."),
    duration(3),
)


class Aim(Keyed, Script, parameters=_AIM):
    """A synthetic player who points with both hands, flicks the sticks and presses select.

    ``Aim(pitch=-20, select=[(0.5, 0.3)], right_stick=[(1, 1), (1.2, 0)])``. Each number can be
    swept, as `input_pitch`, `input_select_0_hold`, `input_right_stick_1_time` and so on.
    """

    _lists = (presses("select"), *(values_by_time(f"{side}_stick", _STICK) for side in SIDES))
    _numbers = _AIM

    def __init__(
        self,
        *,
        select: Pairs = (),
        left_stick: ArrayLike | Pairs = (),
        right_stick: ArrayLike | Pairs = (),
        **values: Sweepable,
    ) -> None:
        """
        select : (time, how long it is held) pairs
            Presses of the select button. In its `motion`, they are of the trigger and the grip.
        left_stick, right_stick : one value, or (time, value) pairs
            From -1, full left, to 1.
        """
        super().__init__(select=select, left_stick=left_stick, right_stick=right_stick, **values)

    def events(self, side: str) -> Events:
        return Events.of(self._pairs(f"{side}_stick"), self._pairs("select"))

    def _right_hand(self, time: Floats, side: str) -> tuple[Floats, Floats]:
        swing = np.sin(2 * np.pi * self.sway_frequency * time)
        angles = [self.pitch + self.pitch_sway * swing, self.yaw + self.yaw_sway * swing]
        if np.any(self.tremor):
            hertz = np.linspace(8, 12, 14)  # at these phases the waves never peak together
            for index, cycles in enumerate(hertz):
                wave = np.sin(2 * np.pi * cycles * time + index**2) * np.sqrt(4 / len(hertz))
                angles[index % 2] = angles[index % 2] + self.tremor * wave
        if np.any(self.kick):
            events = self.events(side)
            for edge in (*events.presses.T, *events.releases.T):
                dip = np.maximum(1 - np.abs(time - edge[..., None]) / _KICK_TIME, 0)
                angles[0] = angles[0] - self.kick * dip
        across = RIGHT_HAND[0] if side == "right" else -RIGHT_HAND[0]
        position = self.head_x + across, self.height, self.head_z + RIGHT_HAND[2]
        return through(time, position), pointing(*angles)

    def pose(self, device: str, time: Floats) -> tuple[Floats, Floats]:
        if device != "head":
            return self._right_hand(np.minimum(time, self.duration), device)
        head = self.head_x, self.head_y, self.head_z
        return through(time, head), pointing(0, self.head_yaw) * np.ones((len(time), 1))

    def motion(self, rate: float = 90) -> xr.Dataset:
        """Sample the script as an ordinary motion, with its sticks and buttons."""
        motion = super().motion(rate)
        time = motion["time"].values
        sticks, down = np.zeros((len(time), 3, 2)), np.zeros((len(time), 3, len(BUTTONS)), np.bool_)
        for device, side in enumerate(SIDES, start=1):
            pad = self.events(side).read(time)
            sticks[:, device, 0], down[:, device, -2:] = pad[:, 0], pad[:, 1:].any(1, keepdims=True)
        return motion.assign(
            thumbstick=(("time", "device", "stick"), sticks),
            buttons=(("time", "device", "button"), down),
        ).assign_coords(stick=["x", "y"], button=list(BUTTONS))


def tremor_of(
    motion: xr.Dataset, *, side: str = "right", cutoff: float = 5, calm_speed: float = 45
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
    from scipy import ndimage, signal

    schema.check_layout(motion)
    source = as_aim(motion, check_choice(side, SIDES, "side"))
    rate = 1 / float(np.median(np.diff(schema.check_time(motion["time"].values))))
    cutoff = Parameter("cutoff", "Hz", 5, 0.01, 0.45 * rate, "").check_scalar(cutoff, "tremor_of")
    calm = Parameter("calm_speed", "degree/s", 45, 0, np.inf, "")
    calm_speed = calm.check_scalar(calm_speed, "tremor_of")
    time = Clock.of_run(source.duration, {"rate": rate, "phase": 0}, 512).step_times()
    poses, usable = source.poses(time)
    poses = np.nan_to_num(poses[schema.latest_usable(usable)])

    # A jump or a fast move rings in the filter for about one of its periods.
    ringing = round(rate / cutoff)
    sections: Any = signal.butter(4, cutoff, fs=rate, output="sos")
    slow = signal.sosfiltfilt(sections, poses, axis=0, padlen=min(3 * ringing, len(time) - 1))
    turn = slow[:, 3:] / np.maximum(np.linalg.norm(slow[:, 3:], axis=1, keepdims=True), 1e-9)
    speed = 2 * np.degrees(np.linalg.norm(np.diff(turn, axis=0, prepend=turn[:1]), axis=1)) * rate
    usable = ndimage.minimum_filter1d(
        usable & (speed <= calm_speed), 2 * ringing + 1, mode="constant"
    )
    if not usable.any():
        raise ValueError(
            f"the {side} hand of {source.origin} is never tracked and turning slower than "
            f"{calm_speed:g} degrees a second for {2 / cutoff:.2g} s. Raise calm_speed or cutoff."
        )
    back = inverse(turn)
    offset = rotate(back, poses[:, :3] - slow[:, :3])
    shake = offset, quaternions.multiply(back, poses[:, 3:]), usable
    attrs = {"source": f"the {side} hand's tremor in {source.origin}", RELATIVE: 1}
    return schema.make_motion(time, left=shake, right=shake, attrs=attrs)
