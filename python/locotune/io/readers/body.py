"""Check a motion against the human body, whatever its format and whatever the user said of it."""

from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from locotune.core.parameters import Flags, Floats
from locotune.io.readers.conventions import uprightness
from locotune.io.readers.reading import Reading, argument
from locotune.io.readers.streams import Rows, is_rounded, spread, usual_step
from locotune.motion import schema
from locotune.motion.quaternions import row_dots

_REACH = 1.5  # m from the head
_NEAREST = 0.09  # m, of hands to each other or to the head; eyes are 0.06 apart
_FASTEST = 20  # m/s, kept up for a tenth of the time; a Beat Saber expert keeps up 8
_LONGEST_HOLD = 0.25  # s for which a logger may repeat a stale pose


class _Jump(NamedTuple):
    """A step is a jump if it is longer, faster and more sudden than all of these."""

    size: float  # m or degrees
    speed: float  # a second
    suddenness: float  # times the steps around it


_HEAD = (_Jump(0.15, 5, 4),)
_TURN = _Jump(20, 1000, 4)
# In a fast swing real trackers snap a hand by up to 0.63 m, and a game's hand has to chase that.
_HAND = (_Jump(0.25, 12, 20), _Jump(0.8, 12, 4))


def check(motion: xr.Dataset, reading: Reading) -> xr.Dataset:
    time = motion["time"].values
    devices = {n: schema.device_arrays(motion, i) for i, n in enumerate(motion["device"].values)}
    if reading.given.get("jumps") != "keep":
        motion = _with_breaks(motion, time, devices, reading)
    rows = spread(len(time) - 1)
    moving = {
        name: np.where(_moves(position, tracked, rows)[:, None], position[rows], np.nan)
        for name, (position, _, tracked) in devices.items()
    }
    is_guessed = {"device", "up"} <= reading.doubts.keys()  # which says all there is to say
    for problem, arguments in (
        ("" if is_guessed else _tilt(devices, rows), ("up", "rotation")),
        (_distances(moving), ("length_unit", "device")),
        (_speed(time, devices), ("length_unit", "time_unit")),
    ):
        if problem:
            remedy = f" Check {' and '.join(map(argument, arguments))}." * reading.can_convert
            sensor = " If it is a sensor's, give rotation='none'." * ("up" in arguments)
            reading.doubt(f"{problem}.{remedy}{sensor * reading.can_convert}")
    for step, size in ((0.1, "0.1 m"), (0.01, "1 cm")):
        if any(is_rounded(own, step) for own in moving.values()):
            reading.doubt(
                f"the positions are rounded to {size}, so they move in jumps, which spoils "
                "`jitter`, `shake` and `effort`. Log them again with more digits "
                '(in Unity, ToString("F5")).'
            )
            break
    return motion


def _moves(position: Floats, tracked: Flags, rows: Rows) -> Flags:
    changed = (position[rows] != position[rows + 1]).any(axis=1)
    return np.asarray(tracked[rows] & tracked[rows + 1] & changed)


def _tilt(devices: dict[str, Any], rows: Rows) -> str:
    _, rotation, tracked = devices.get("head", (None, None, np.zeros(rows[-1] + 1, np.bool_)))
    if not len(rows := rows[tracked[rows]]) or (upright := uprightness(rotation[rows], 1)) > 0.35:
        return ""
    degrees = np.degrees(np.arccos(max(upright, -1)))
    return f"the rotation is not that of an upright head: it is tilted by {degrees:.0f} degrees"


def _distances(moving: dict[str, Floats]) -> str:
    for a, b in (("head", "left"), ("head", "right"), ("left", "right")):
        if a in moving and b in moving:
            apart = np.linalg.norm(moving[a] - moving[b], axis=1)
            if len(apart := apart[apart > 0]) < 10:
                continue
            if (usual := np.median(apart)) > _REACH * (1 if a == "head" else 2):
                return f"the {b} hand is {usual:.3g} m from the {a}, which is out of reach"
            if np.quantile(apart, 0.9) < _NEAREST:
                return f"the {b} hand stays within {usual:.2g} m of the {a}, as an eye would"
    return ""


def _speed(time: Floats, devices: dict[str, Any]) -> str:
    lag = int(np.clip(0.03 / usual_step(time), 1, max(len(time) // 10, 1)))
    rows = spread(len(time) - lag)
    for name, (position, _, tracked) in devices.items():
        if len(own := rows[tracked[rows] & tracked[rows + lag]]) >= 20:
            moved = np.linalg.norm(position[own + lag] - position[own], axis=1)
            speed = np.quantile(moved / (time[own + lag] - time[own]), 0.85)
            if speed > (_FASTEST / 2 if name == "head" else _FASTEST):
                return f"the {name} moves at {speed:.3g} m/s, which nobody can"
    return ""


def _jumps(time: Floats, steps: Floats, limits: tuple[_Jump, ...]) -> Rows:
    """The rows that a jump ends at. `steps` are NaN where a pose is lost."""
    rows = np.flatnonzero(steps > min(limit.size for limit in limits))
    if not len(rows):
        return rows
    changed = np.maximum.accumulate(np.where(steps != 0, np.arange(1, len(time)), 0))
    held = np.minimum(time[rows] - time[np.r_[0, changed][rows]], _LONGEST_HOLD)
    speed = steps[rows] / (held + np.maximum(time[rows + 1] - time[rows], usual_step(time)))
    # The third longest of the steps around, so that a pose that leaps and returns is caught.
    around = np.pad(np.nan_to_num(steps), 4)[rows[:, None] + (0, 1, 2, 3, 5, 6, 7, 8)]
    usual = np.sort(around, axis=1)[:, -3]
    found = [(steps[rows] > np.maximum(a, c * usual)) & (speed > b) for a, b, c in limits]
    return rows[np.any(found, axis=0)] + 1


def _with_breaks(
    motion: xr.Dataset, time: Floats, devices: dict[str, Any], reading: Reading
) -> xr.Dataset:
    """The pose after a jump is marked as lost, so that a sweep starts afresh there."""
    broken = np.zeros((len(time), len(devices)), np.bool_)
    for i, (name, (position, rotation, tracked)) in enumerate(devices.items()):
        known = np.where(tracked[1:] & tracked[:-1], 1, np.nan)
        steps = known * np.sqrt(sum(np.diff(axis) ** 2 for axis in position.T))
        if name != "head":
            broken[_jumps(time, steps, _HAND), i] = True
            continue
        broken[_jumps(time, steps, _HEAD)] = True  # the hands go where the head goes
        cosines = np.abs(row_dots(rotation[1:], rotation[:-1]))
        if cosines.min() < np.cos(np.radians(_TURN.size) / 2):
            turns = known * np.degrees(2 * np.arccos(cosines.round(14).clip(max=1)))
            broken[_jumps(time, turns, (_TURN,))] = True
    if not len(moments := time[broken.any(axis=1)]):
        return motion
    count = "one jump" if len(moments) == 1 else f"{len(moments):,} jumps"
    reading.doubt(
        f"found {count} that no hand can make (a teleport or a recentring), "
        f"{'' if len(moments) == 1 else 'the first '}at {moments[0]:.2f} s. The pose after a jump "
        "is marked as lost, so a sweep does not chase it. To chase it, give jumps='keep'."
    )
    whole = xr.DataArray(~broken, {"device": motion["device"]}, ("time", "device"))
    marked = motion.copy().assign_attrs(breaks=len(moments))
    if "lost_poses" in marked.attrs:
        marked.attrs["lost_poses"] += int((motion["tracked"] & ~whole).sum())
    for name in {"tracked", "aim_tracked", "joint_tracked"} & set(map(str, motion)):
        own = whole.sel(device=motion["hand"], drop=True) if "hand" in motion[name].dims else whole
        marked[name] = motion[name].copy(data=motion[name].where(own, False).values)
    return marked
