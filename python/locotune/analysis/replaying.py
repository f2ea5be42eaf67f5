"""What `fit` and `compare` both take from a log: its rows' times, and its input."""

import os
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.core.replay import rows_of as rows_of
from locotune.io.logs import load_log
from locotune.motion import schema


def as_log(log: object, model: Model | None = None) -> xr.Dataset:
    log = load_log(log) if isinstance(log, str | os.PathLike) else log
    if not isinstance(log, xr.Dataset):
        raise TypeError(
            "a log is a file's path, or an xarray.Dataset laid out as simulate's result for one "
            f"set, not {type(log).__name__}."
        )
    return log


def seconds_of(log: xr.Dataset) -> Floats:
    """From the first row. The run of a still aim has no other."""
    return np.zeros(1) if log.sizes["time"] == 1 else schema.check_time(log["time"].values)


def on_logged_rig(model: Model, log: xr.Dataset) -> Model:
    adapted: Model = model.replayer().adapted(log)
    return adapted


def input_of(log: xr.Dataset, model: Model, time: Floats) -> Any:
    """The input that the log holds, in the form that `simulate` returns it."""
    replayer = model.replayer()
    if lacking := replayer.lacking(log):
        raise ValueError(
            f"the log holds no input for {type(model).__name__}: no {' or '.join(lacking)}. "
            "Pass the input after the log."
        )
    return replayer.input(log, time)
