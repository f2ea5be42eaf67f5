"""A take in two halves: one to choose the gains on, and one to check them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from locotune.core.batch import simulate
from locotune.core.model import Model
from locotune.core.parameters import Floats, is_swept
from locotune.motion import quaternions, schema

SHORTEST = 4.0  # s of tracked motion
_RATE = 60.0


class Halves(NamedTuple):
    seen: Any
    unseen: xr.Dataset | None = None
    unseen_name: str = ""  # "first" or "second"


def speeds(run: xr.Dataset, pose: str) -> Floats:
    """The target's, in m/s or rad/s, into each row of a run; NaN where it is lost."""
    values = run[f"target_{pose}"].values
    if pose == "rotation":
        moves = quaternions.angle_between(values[1:], values[:-1])
    else:
        moves = np.linalg.norm(np.diff(values, axis=0), axis=1)
    return np.asarray(np.r_[np.nan, moves / np.diff(run["time"].values)])


def split(model: Model, input: Any, poses: set[str]) -> Mapping[str, Halves]:
    """For each pose, the half in which it moves faster is the one to choose on: gains from a calm
    half would say nothing about a busy one. The halves hold as many tracked poses each."""
    whole = dict.fromkeys(poses, Halves(input))
    if not isinstance(input, xr.Dataset):
        return whole
    run = simulate(model, input, rate=_RATE, progress=False)
    tracked = np.flatnonzero(run["tracked"].values)
    if len(tracked) < SHORTEST * _RATE:
        return whole
    middle = tracked[len(tracked) // 2]
    cut = int(np.searchsorted(schema.check_time(input["time"].values), middle / _RATE))
    if not 2 <= cut <= input.sizes["time"] - 2:
        return whole
    first, second = input.isel(time=slice(cut)), input.isel(time=slice(cut, None))

    def of(pose: str) -> Halves:
        before, after = map(np.nansum, np.split(speeds(run, pose) ** 2, [middle]))
        return (
            Halves(first, second, "second") if before >= after else Halves(second, first, "first")
        )

    return {pose: of(pose) for pose in poses}


def one_set(model: Model) -> Model:
    """With the first value of whatever is swept."""
    swept = {name: value for name, value in model.all_values().items() if is_swept(value)}
    return model.with_values({name: np.ravel(value)[0] for name, value in swept.items()})
