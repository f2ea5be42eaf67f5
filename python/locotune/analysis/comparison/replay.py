"""Run a model on the input that a log holds, and measure how far it is from the log."""

import numpy as np
import xarray as xr

from locotune.analysis.replaying import input_of, resumed, rows_of
from locotune.core.batch import simulate
from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.models.climbing.climbers import Climber
from locotune.models.hands.tracker import Tracker
from locotune.models.platformers.players import Platformer
from locotune.motion import quaternions

_INPUTS: dict[type, tuple[str, ...]] = {
    Tracker: ("target_position",),
    Climber: ("left_target", "right_target"),
    Platformer: ("move", "jump"),
}


def check(model: Model, log: xr.Dataset) -> None:
    name = type(model).__name__
    needs = next((names for kind, names in _INPUTS.items() if isinstance(model, kind)), None)
    if needs is None:
        raise TypeError(f"compare replays hands, climbers and 2D bodies, and {name} is none.")
    if absent := [variable for variable in ("time", "position", *needs) if variable not in log]:
        raise ValueError(
            f"the log has no {' or '.join(absent)}, which a replay of {name} needs. "
            "Compare it with the kind of model that was logged."
        )
    if set(log["position"].dims) != {"time", "axis"}:
        raise ValueError(
            f"the log's position has dimensions {log['position'].dims}, and one run has time and "
            "axis. Choose one with .isel."
        )


def replay(model: Model, log: xr.Dataset, resume: bool) -> xr.Dataset:
    """From the model's own start; or, to `resume`, from the state in the log's first row."""
    rate = log.attrs["rate"]
    if resume:
        model, log = resumed(model, log, 0, rate)
    driver = input_of(log, model, np.arange(log.sizes["time"]) / rate)
    run = simulate(model, driver, rate=rate, progress=False)
    return run.assign_coords(time=log["time"])


def errors(run: xr.Dataset, log: xr.Dataset, name: str) -> Floats:
    """In metres or degrees, for each row of the log along the last axis. It is NaN where there is
    nothing to compare, and infinite where only one of the two has blown up."""
    skipped = log.sizes["time"] - run.sizes["time"]
    ours, theirs = run[name].values, rows_of(log, name)[skipped:]
    with np.errstate(all="ignore"):
        if name.endswith("rotation"):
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
