"""A motion as the physics steps read it."""

import numpy as np
import xarray as xr

from locotune import memory
from locotune.motion import schema
from locotune.motion.clock import PARAMETERS, Clock
from locotune.motion.source import Recorded


def resample(
    motion: xr.Dataset, rate: float, *, phase: float = 0, frame_rate: float | None = None
) -> xr.Dataset:
    """Return the motion with one sample for each step, just as `sweep` reads it.

    Poses are interpolated, or with a `frame_rate` held from one display frame to the next. A step
    is tracked if the samples on both sides of it are. Other variables hold their latest value.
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
    poses, tracked = zip(
        *(Recorded(motion, device).poses(reads) for device in devices), strict=True
    )
    stacked = np.stack(poses, axis=1)
    arrays = {
        "position": stacked[..., :3],
        "rotation": stacked[..., 3:],
        "tracked": np.stack(tracked, axis=1),
    }
    held = held.assign_coords(time=clock.step_times())
    return schema.conform(
        held.assign(
            {name: (schema.DIMS[name], a, motion[name].attrs) for name, a in arrays.items()}
        )
    )
