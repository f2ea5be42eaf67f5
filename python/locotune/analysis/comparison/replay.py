"""Run a model on the input that a log holds, and measure how far it is from the log."""

import numpy as np
import xarray as xr

from locotune.analysis.logged import input_of
from locotune.core.batch import simulate
from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.core.replay import rows_of
from locotune.motion import quaternions, schema

_ADVICE = "Compare it with the kind of model that was logged."


def check(model: Model, log: xr.Dataset) -> None:
    replayer = model.replayer()
    first = replayer.compared(log)[0]
    absent = [name for name in ("time", first) if name not in log]
    if absent := absent + ([] if "time" in absent else replayer.lacking(log)):
        raise ValueError(
            f"the log has no {' or '.join(absent)}, which a replay of {type(model).__name__} "
            f"needs. {_ADVICE}"
        )
    if "time" not in log[first].dims or set(log[first].dims) - {"time", *schema.COMPONENTS}:
        raise ValueError(
            f"the log's {first} has dimensions {log[first].dims}, and one run has time and "
            "axis. Choose one with .isel."
        )


def frame_rate_of(model: Model, log: xr.Dataset) -> float | None:
    """That of a simulated run whose rows are frames and not steps."""
    return log.attrs.get("frame_rate") if model.replayer().rows_are_frames else None


def _first_full_row(model: Model, log: xr.Dataset) -> int:
    """A velocity that was not logged takes two rows."""
    traces = (trace.name for trace in model.replayer().traces())
    speeds = [name for name in traces if name.endswith("velocity") and name not in log]
    poses = (
        name.replace("angular_velocity", "rotation").replace("velocity", "position")
        for name in speeds
    )
    return int(any(pose in log for pose in poses))


def replay(model: Model, log: xr.Dataset, resume: bool) -> xr.Dataset:
    """From the model's own start; or, to `resume`, from the first state that the log holds."""
    rate, frame_rate = log.attrs["rate"], frame_rate_of(model, log)
    if resume:
        row = _first_full_row(model, log)
        if frame_rate or not (resumed := model.replayer().resumed(log, row, rate)):
            raise ValueError(f"{type(model).__name__} cannot start from a row of a log.")
        model, log = resumed
    rows = log.sizes["time"]
    driver = input_of(log, model, np.arange(rows) / (frame_rate or rate), _ADVICE)
    run = simulate(model, driver, rate=rate, frame_rate=frame_rate, progress=False)
    if run.sizes["time"] < rows:
        raise ValueError(
            f"the log has {rows:,} steps, and a run of {type(model).__name__} has only "
            f"{run.sizes['time']:,}. Cut the log with .isel."
        )
    return run.isel(time=slice(rows)).assign_coords(time=log["time"])


def errors(run: xr.Dataset, log: xr.Dataset, name: str) -> Floats:
    """In metres or degrees, for each row of the log along the last axis. It is NaN where there is
    nothing to compare, and infinite where only one of the two has blown up."""
    skipped = log.sizes["time"] - run.sizes["time"]
    ours, theirs = run[name].values, rows_of(log, name)[skipped:]
    if run[name].dims[-1] == "time":
        ours = ours[..., None]
    if ours.shape[-1] != theirs.shape[-1]:
        raise ValueError(
            f"the log's {name} has {theirs.shape[-1]} components, and the model's has "
            f"{ours.shape[-1]}. {_ADVICE}"
        )
    with np.errstate(all="ignore"):
        if theirs.shape[-1] == 4:
            error = np.degrees(quaternions.angle_between(ours, theirs))
        else:
            error = np.linalg.norm(ours - theirs, axis=-1)
    error[np.isfinite(ours).all(axis=-1) != np.isfinite(theirs).all(axis=-1)] = np.inf
    if "tracked" in run:
        error[..., ~run["tracked"].values] = np.nan
    return np.concatenate([np.full((*error.shape[:-1], skipped), np.nan), error], axis=-1)


def misfit(error: Floats) -> Floats:
    """The rms along the last axis, kept finite so that runs can be ranked."""
    return np.asarray(np.sqrt(np.mean(np.minimum(np.nan_to_num(error), 1e6) ** 2, axis=-1)))
