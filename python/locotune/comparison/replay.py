"""Run a model on the input that a log holds, and measure how far it is from the log."""

from typing import Any

import numpy as np
import xarray as xr

from locotune import controls
from locotune.batch import simulate
from locotune.models.climbers import Climber, SpringClimb
from locotune.models.model import Model
from locotune.models.platformers import Platformer
from locotune.models.tracker import Tracker
from locotune.motion import quaternions, schema
from locotune.parameters import Floats

_STATE = ("position", "rotation", "velocity", "angular_velocity")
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


def _rows(log: xr.Dataset, name: str) -> Any:
    return log[name].transpose("time", ...).values if name in log else None


def _input(model: Model, log: xr.Dataset) -> Any:
    time = np.arange(log.sizes["time"]) / log.attrs["rate"]
    if isinstance(model, Platformer):
        return controls.from_samples(time, log["move"].values, log["jump"].values, source="a log")
    tracked = log["tracked"].values if "tracked" in log else True
    poses: dict[str, Any]
    if isinstance(model, Tracker):
        poses = {
            model.side: (_rows(log, "target_position"), _rows(log, "target_rotation"), tracked)
        }
    else:
        poses = {
            side: (_rows(log, f"{side}_target"), _rows(log, f"{side}_target_rotation"), tracked)
            for side in ("left", "right")
        }
        if "head_position" in log:
            head = _rows(log, "head_position") - _rows(log, "position")
            poses["head"] = (head, None)
    return schema.make_motion(time, attrs={"source": "a log"}, **poses)


def _first_state(model: Model, log: xr.Dataset) -> dict[str, Any]:
    def state(prefix: str) -> dict[str, Any]:
        return {name: _rows(log, prefix + name)[0] for name in _STATE if prefix + name in log}

    first = state("")
    if isinstance(model, SpringClimb):
        for side in ("left", "right"):
            own = state(f"{side}_")
            first[side] = own | {k: own[k] - first.get(k, 0) for k in own.keys() & _STATE[::2]}
    return first


def replay(model: Model, log: xr.Dataset, resume: bool) -> xr.Dataset:
    """From the model's own start; or, to `resume`, from the state in the log's first row."""
    if resume:
        model, log = model.replace(initial=_first_state(model, log)), log.isel(time=slice(1, None))
    run = simulate(model, _input(model, log), rate=log.attrs["rate"], progress=False)
    return run.assign_coords(time=log["time"])


def errors(run: xr.Dataset, log: xr.Dataset, name: str) -> Floats:
    """In metres or degrees, for each row of the log along the last axis. It is NaN where there is
    nothing to compare, and infinite where only one of the two has blown up."""
    skipped = log.sizes["time"] - run.sizes["time"]
    ours, theirs = run[name].values, _rows(log, name)[skipped:]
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
