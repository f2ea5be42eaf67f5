"""One device of a recorded or scripted motion, to be read at any times."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune import _core
from locotune.core.errors import suggestion
from locotune.core.parameters import Flags, Floats, Parameter, Value
from locotune.motion import schema
from locotune.motion.scripted import Script

Track = tuple[Floats, Floats, Floats, Flags]

_HARDLY = 0.1  # of a take
_BETTER = 3  # times as much


class _Unnamed(str):
    """A side that nobody chose."""


USUAL_SIDE: str = _Unnamed("right")


class Source(ABC):
    device: str
    origin: str
    duration: float
    parameters: Mapping[str, Parameter]
    values: dict[str, Value]

    def fix(self, values: Mapping[str, float]) -> "Source":
        """The source with one value for each of its own parameters; or a stack, whose poses and
        changes have a leading axis, if some that are `stackable` have an array of values."""
        return self

    def stackable(self) -> dict[str, int | None]:
        return {}

    @property
    def unfiltered(self) -> "Source":
        return self

    @abstractmethod
    def _track(self, *times: Floats) -> Track:
        """Samples from which these times can be read."""

    def poses(self, times: Floats) -> tuple[Floats, Flags]:
        """Position and rotation in seven columns, NaN where lost; and the tracked flags."""
        return _core.track_poses(self._track(times), times)

    def changes(self, before: Floats, after: Floats) -> tuple[NDArray[np.float32], Flags]:
        """The move and the turn between pairs of times; and the tracked flags at `after`."""
        return _core.track_changes(self._track(before, after), before, after)


def _lacking(device: str, origin: str, devices: list[str]) -> str:
    found = f"but {origin} holds only {' and '.join(devices)}"
    if device == "head":
        return (
            f"this needs the head, {found}. "
            "Add one, if only a still one, with make_motion(..., head=((0, 1.65, 0), None))."
        )
    return (
        f"side is {device!r}, {found}. Choose a hand that it has with side=, or another recording."
    )


class Recorded(Source):
    def __init__(self, motion: xr.Dataset, device: str, joint: str | None = None) -> None:
        if joint is not None:
            motion = joint_poses(motion, joint)
        devices = schema.check_layout(motion)
        time = schema.check_time(motion.variables["time"].values)
        self.origin = schema.origin_of(motion)
        if device not in devices:
            raise ValueError(_lacking(device, self.origin, devices))
        self.device, self.joint, self.duration = device, joint, float(time[-1])
        self.parameters, self.values = {}, {}
        self.samples = (time, *schema.device_arrays(motion, devices.index(device)))
        self._breaks = schema.breaks(*self.samples)

    @property
    def share(self) -> float:
        """Of the take's frames, those in which it is tracked."""
        return float(np.count_nonzero(self.samples[3]) / len(self.samples[3]))

    def _track(self, *times: Floats) -> Track:
        return self.samples

    # A break is one lost sample, which a long step can pass over. The read after it is lost too.

    def poses(self, times: Floats) -> tuple[Floats, Flags]:
        poses, tracked = super().poses(times)
        if self._breaks.size:
            over = np.isin(times, times[1:][self._has_break(times[:-1], times[1:])])
            poses[over], tracked[over] = np.nan, False
        return poses, tracked

    def changes(self, before: Floats, after: Floats) -> tuple[NDArray[np.float32], Flags]:
        changes, tracked = super().changes(before, after)
        if self._breaks.size:
            lost = after[self._has_break(before, after)]
            tracked[np.isin(after, lost)] = False
            changes[np.isin(after, lost) | np.isin(before, lost)] = 0, 0, 0, 0, 0, 0, 1
        return changes, tracked

    def _has_break(self, before: Floats, after: Floats) -> Flags:
        counts = np.searchsorted(self._breaks, (before, after))
        return np.asarray(counts[0] != counts[1])


class Scripted(Source):
    def __init__(self, script: Script, device: str) -> None:
        self._script, self.device, self.duration = script, device, script.duration
        self.origin = f"{type(script).__name__} (scripted)"
        self.parameters, self.values = script.under_prefix("input_")

    def fix(self, values: Mapping[str, float]) -> Source:
        script = self._script.fixed_from("input_", values)
        return self if script is self._script else Scripted(script, self.device)

    def _track(self, *times: Floats) -> Track:
        # A script is sampled at the very times wanted, so nothing is interpolated.
        exact = np.unique(np.concatenate(times))
        pose = self._script.pose(self.device, exact)
        if versions := max(np.shape(part)[:-2] for part in pose):
            position, rotation = (np.broadcast_to(p, versions + p.shape[-2:]) for p in pose)
            pose = position, rotation
        return exact, *pose, np.ones(len(exact), np.bool_)

    def stackable(self) -> dict[str, int | None]:
        return self._script.stackable("input_")


def aim_poses(motion: xr.Dataset) -> xr.Dataset | None:
    """A motion whose poses are this one's aim poses, if it has any."""
    names = {f"aim_{name}": name for name in schema.DIMS if f"aim_{name}" in motion}
    if not {"aim_position", "aim_rotation"} <= names.keys():
        return None
    for name, plain in names.items():
        if set(motion[name].dims) != set(schema.DIMS[plain]):
            raise ValueError(
                f"the motion's {name} has dimensions {motion[name].dims}, "
                f"but it needs {schema.DIMS[plain]}."
            )
    return motion.assign({plain: motion[name] for name, plain in names.items()})


def joint_poses(motion: xr.Dataset, joint: str) -> xr.Dataset:
    """A motion whose hands are at this joint. What it lacks for joints is the whole hand's."""
    schema.check_layout(motion)
    origin = schema.origin_of(motion)
    if "joint_position" not in motion:
        raise ValueError(
            f"joint is {joint!r}, but {origin} has no hand joints. Use a recording of hand "
            "tracking, or leave joint out to follow the grip."
        )
    names = {f"joint_{name}": name for name in schema.DIMS if f"joint_{name}" in motion}
    for name in names:
        if set(motion[name].dims) != set(schema.EXTRAS[name]):
            raise ValueError(
                f"the motion's {name} has dimensions {motion[name].dims}, "
                f"but it needs {schema.EXTRAS[name]}."
            )
    if joint not in (known := motion["joint"].values.tolist()):
        raise ValueError(f"{origin} has no joint {joint!r}. {suggestion(joint, known)}")
    poses = motion[list(names)].sel(joint=joint, drop=True).rename(names | {"hand": "device"})
    rest = motion[[name for name in schema.DIMS if name not in poses]]
    return poses.merge(rest, join="inner", compat="override").assign_attrs(source=origin)


def as_aim(input: object, device: str, joint: str | None = None) -> Source:
    """A joint's pose if one is named; else a hand's aim pose, or else its grip pose."""
    source = as_source(input, device, joint)
    if joint is None and isinstance(input, xr.Dataset) and (aims := aim_poses(input)) is not None:
        aimed = Recorded(aims, device)
        if "aim_tracked" not in input or aimed.samples[3].any():
            return aimed
    return source


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def in_words(source: Source | None) -> str | None:
    """Which hand of a recording this is, and how much of it there is."""
    if not isinstance(source, Recorded):
        return None
    joint = f"'s {source.joint}" if source.joint else ""
    return f"the {source.device} hand{joint}, tracked for {_percent(source.share)} of the take"


def _refuse_hardly_tracked(hand: Recorded, motion: xr.Dataset) -> None:
    other = schema.SIDES[1 - schema.SIDES.index(hand.device)]
    if hand.share >= _HARDLY or other not in motion["device"].values:
        return
    if hand.joint and other not in motion["hand"].values:
        return
    if (share := Recorded(motion, other, hand.joint).share) > _BETTER * hand.share:
        found = (
            f"tracked for only {_percent(hand.share)}" if hand.share else "not tracked at any step"
        )
        raise ValueError(
            f"the {hand.device} hand is {found} of {hand.origin}, and the {other} for "
            f"{_percent(share)}. Follow that one with side={other!r}, or insist on this one with "
            f"side={hand.device!r}."
        )


def as_source(input: object, device: str, joint: str | None = None) -> Source:
    """A scripted motion or a log has one pose for a hand, which stands for any of its joints."""
    if isinstance(input, Script):
        return Scripted(input, device)
    if isinstance(input, xr.Dataset):
        source = Recorded(input, device, None if input.attrs.get("source") == "a log" else joint)
        if isinstance(device, _Unnamed):
            _refuse_hardly_tracked(source, input)
        return source
    hint = " Read a file with load(path) first." if isinstance(input, str | os.PathLike) else ""
    raise TypeError(
        f"input must be a motion or a scripted motion, not {type(input).__name__}.{hint}"
    )
