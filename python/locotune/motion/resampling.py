"""A motion as the physics steps read it."""

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.core.clock import PARAMETERS, Clock
from locotune.motion import schema
from locotune.motion.source import Recorded, aim_poses


def resample(
    motion: xr.Dataset, rate: float, *, phase: float = 0, frame_rate: float | None = None
) -> xr.Dataset:
    """Return the motion with one sample for each step, just as `sweep` reads it.

    Poses and aim poses are interpolated, or with a `frame_rate` held from one display frame to the
    next. A step is tracked if the samples on both sides of it are. Other variables hold their
    latest value.
    """
    devices = schema.check_layout(motion)
    time = schema.check_time(motion["time"].values)
    clock = Clock(
        time[-1],
        PARAMETERS["rate"].check_scalar(rate, "resample"),
        PARAMETERS["phase"].check_scalar(phase, "resample"),
        None
        if frame_rate is None
        else PARAMETERS["frame_rate"].check_scalar(frame_rate, "resample"),
    )
    if clock.steps < 2:
        raise ValueError(
            f"the motion lasts {time[-1]:g} s, less than a step at {rate:g} Hz. Raise the rate."
        )
    size = 4 * motion.nbytes / len(time) * clock.steps
    memory.require(
        size, f"a motion of {clock.steps:,} samples", "Use a lower rate, or a part of it."
    )

    reads = clock.step_reads(np.arange(clock.steps))
    held = motion.isel(time=np.searchsorted(time, reads + 1e-9, side="right") - 1)
    arrays = {}
    for prefix, source in (("", motion), ("aim_", aim_poses(motion))):
        if source is not None:
            poses, tracked = zip(*(Recorded(source, d).poses(reads) for d in devices), strict=True)
            stacked = np.stack(poses, axis=1)
            columns = stacked[..., :3], stacked[..., 3:], np.stack(tracked, axis=1)
            for (name, dims), column in zip(schema.DIMS.items(), columns, strict=True):
                if prefix + name in motion:
                    if (
                        prefix and name != "tracked"
                    ):  # a lost aim keeps its value, as a lost pose does
                        kept = held[prefix + name].transpose(*dims).values
                        column = np.where(np.isnan(column), kept, column)
                    arrays[prefix + name] = (dims, column, motion[prefix + name].attrs)
    held = schema.with_events_from(held, motion["time"].values[0])
    held = held.assign_coords(time=clock.step_times())
    return schema.conform(held.assign(arrays))
