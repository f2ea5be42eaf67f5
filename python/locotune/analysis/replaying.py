"""What `fit` and `compare` both take from a log: its input, and a state to start from."""

import os
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.io.logs import load_log
from locotune.models.climbing.climbers import Climber, SpringClimb
from locotune.models.hands.tracker import Tracker
from locotune.motion import controls, schema


def as_log(log: object) -> xr.Dataset:
    log = load_log(log) if isinstance(log, str | os.PathLike) else log
    if not isinstance(log, xr.Dataset):
        raise TypeError(
            "a log is a file's path, or an xarray.Dataset laid out as simulate's result for one "
            f"set, not {type(log).__name__}."
        )
    return log


def rows_of(run: xr.Dataset, name: str) -> Floats:
    """A trace of one run, with a row for each time."""
    values = run.variables[name].transpose("time", ...).values
    return np.asarray(values, np.float64).reshape(len(values), -1)


def on_logged_rig(model: Model, log: xr.Dataset) -> Model:
    """A hand takes the usual velocity of the rig that it rode on, unless it was given one."""
    if not isinstance(model, Tracker) or "rig_velocity" not in log:
        return model
    usual = np.nan_to_num(log["rig_velocity"].median("time").values)
    velocity = {f"rig_velocity_{axis}": v for axis, v in zip("xyz", usual, strict=True)}
    return model.replace(**velocity | model.given)


def input_of(log: xr.Dataset, model: Model, time: Floats) -> Any:
    """The input that the log holds, in the form that `simulate` returns it."""
    tracked = log["tracked"].values if "tracked" in log else True

    def pose(position: str, rotation: str) -> tuple[Any, ...]:
        return rows_of(log, position), rows_of(log, rotation) if rotation in log else None, tracked

    devices: dict[str, Any] = {}
    if "target_position" in log:
        devices[vars(model).get("side", "right")] = pose("target_position", "target_rotation")
    elif "left_target" in log and "right_target" in log:
        devices = {s: pose(f"{s}_target", f"{s}_target_rotation") for s in schema.SIDES}
        if "head_position" in log and "position" in log:
            devices["head"] = (rows_of(log, "head_position") - rows_of(log, "position"), None)
    elif "move" in log and "jump" in log:
        return controls.from_samples(time, log["move"].values, log["jump"].values, source="a log")
    else:
        raise ValueError(
            "the log holds no input: no target_position, no left_target and right_target, and no "
            "move and jump. Pass the input after the log."
        )
    return schema.make_motion(time, attrs={"source": "a log"}, **devices)


def resumed(model: Model, log: xr.Dataset, row: int, rate: float) -> tuple[Model, xr.Dataset]:
    """The model started from the state in a row of the log, and the rows after it."""
    initial = _state(log, "", row, rate, turns=isinstance(model, Tracker))
    for side in schema.SIDES if isinstance(model, SpringClimb) else ():
        hand = _state(log, f"{side}_", row, rate, turns=True)
        initial[side] = hand | {k: hand[k] - initial[k] for k in hand.keys() & initial.keys()}
    if isinstance(model, Climber) and "left_touching" in log and "right_touching" in log:
        initial["touching"] = [log[f"{side}_touching"].values[row] for side in schema.SIDES]
    return model.replace(initial=initial), log.isel(time=slice(row + 1, None))


def _state(log: xr.Dataset, prefix: str, row: int, rate: float, turns: bool) -> dict[str, Any]:
    """A velocity that was not logged is that since the row before, if there is one."""
    state = {}
    for pose, speed in [("position", "velocity"), ("rotation", "angular_velocity")][: 1 + turns]:
        if prefix + pose not in log:
            continue
        before, state[pose] = rows_of(log, prefix + pose)[[row - 1, row]]
        if prefix + speed in log:
            state[speed] = rows_of(log, prefix + speed)[row]
        elif row:
            state[speed] = _change(before, state[pose]) * rate
    return state


def _change(before: Floats, after: Floats) -> Floats:
    from scipy.spatial.transform import Rotation

    if len(after) < 4:
        return after - before
    return np.asarray((Rotation.from_quat(after) * Rotation.from_quat(before).inv()).as_rotvec())
