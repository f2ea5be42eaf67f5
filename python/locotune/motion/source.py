"""One device of a recorded or scripted motion, to be read at any times."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune import _core
from locotune.core.parameters import Flags, Floats, Parameter, Value
from locotune.motion import schema
from locotune.motion.scripted import Script

Track = tuple[Floats, Floats, Floats, Flags]


class Source(ABC):
    device: str
    origin: str
    duration: float
    parameters: Mapping[str, Parameter]
    values: dict[str, Value]

    def fix(self, values: Mapping[str, float]) -> "Source":
        """The source with one value for each of its own parameters."""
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


class Recorded(Source):
    def __init__(self, motion: xr.Dataset, device: str) -> None:
        devices = schema.check_layout(motion)
        time = schema.check_time(motion.variables["time"].values)
        self.origin = schema.origin_of(motion)
        if device not in devices:
            raise ValueError(
                f"side is {device!r}, but {self.origin} holds only {' and '.join(devices)}. "
                "Choose a hand that it has with side=, or another recording."
            )
        self.device, self.duration = device, float(time[-1])
        self.parameters, self.values = {}, {}
        self._samples = (time, *schema.device_arrays(motion, devices.index(device)))

    def _track(self, *times: Floats) -> Track:
        return self._samples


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
        return exact, *self._script._pose(self.device, exact), np.ones(len(exact), np.bool_)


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


def as_aim(input: object, device: str) -> Source:
    """A hand's aim pose where the input has one, and else its grip pose."""
    source = as_source(input, device)
    if isinstance(input, xr.Dataset) and (aims := aim_poses(input)) is not None:
        aimed = Recorded(aims, device)
        if "aim_tracked" not in input or aimed._samples[3].any():
            return aimed
    return source


def as_source(input: object, device: str) -> Source:
    if isinstance(input, Script):
        return Scripted(input, device)
    if isinstance(input, xr.Dataset):
        return Recorded(input, device)
    hint = " Read a file with load(path) first." if isinstance(input, str | os.PathLike) else ""
    raise TypeError(
        f"input must be a motion or a scripted motion, not {type(input).__name__}.{hint}"
    )
