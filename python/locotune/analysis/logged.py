"""What `fit` and `compare` read from a log: its rate, its steps and the traces to match."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.core.errors import suggestion
from locotune.core.inputs import MOTION, labelled
from locotune.core.model import Model, model_named
from locotune.core.parameters import Floats
from locotune.core.replay import rows_of
from locotune.io.logs import load_log
from locotune.motion import schema


def as_log(log: object, model: Model) -> xr.Dataset:
    if isinstance(log, str | os.PathLike):
        log = load_log(log, columns=model.replayer().columns())
    if not isinstance(log, xr.Dataset):
        raise TypeError(
            "a log is a file's path, or an xarray.Dataset laid out as simulate's result for one "
            f"set, not {type(log).__name__}."
        )
    return log


def seconds_of(log: xr.Dataset) -> Floats:
    """The time of each row since the first."""
    return np.zeros(1) if log.sizes["time"] == 1 else schema.check_time(log["time"].values)


def several(logs: object, model: Model) -> dict[Any, xr.Dataset] | None:
    """Each of a list or dict of logs, or of a run along `motion`, by its label; None for one."""
    if isinstance(logs, xr.Dataset) and logs.sizes.get(MOTION, 1) > 1 and "time" in logs.dims:
        return {
            key: _own_rows(logs.sel({MOTION: key}, drop=True))
            for key in logs[MOTION].values.tolist()
        }
    found = labelled(logs)
    return found and {label: as_log(log, model) for label, log in found.items()}


def _own_rows(log: xr.Dataset) -> xr.Dataset:
    """Without the rows that only a longer run beside it had."""
    traces = [str(k) for k, own in log.items() if "time" in own.dims and own.dtype.kind == "f"]
    filled = np.any([np.isfinite(rows_of(log, name)).any(axis=1) for name in traces], axis=0)
    return log.isel(time=slice(len(filled) - int(filled[::-1].argmax())))


def input_of(log: xr.Dataset, model: Model, time: Floats, advice: str) -> Any:
    """The input that the log holds."""
    replayer = model.replayer()
    if lacking := replayer.lacking(log):
        raise ValueError(
            f"the log holds no input for {type(model).__name__}: it has no "
            f"{' or '.join(lacking)}. {advice}"
        )
    return replayer.input(log, time)


def check_log(log: xr.Dataset) -> xr.Dataset:
    if "time" not in log.dims or "time" not in log.coords:
        raise ValueError("the log has no time coordinate. Lay it out as simulate's result.")
    if log.sizes["time"] < 2 and not (log.sizes["time"] and _is_whole_run(log)):
        raise ValueError("the log has fewer than two rows, which is too little to fit.")
    if "device" in log.dims:
        raise ValueError(
            "that is a motion, not a log. Pass the log first, and the motion after it."
        )
    traced = {dim for array in log.values() if "time" in array.dims for dim in array.dims}
    others = sorted(map(str, traced - {"time", *schema.COMPONENTS}))
    if many := [dim for dim in others if log.sizes[dim] > 1]:
        raise ValueError(f"the log has several runs along {many}. Choose one with .isel.")
    for dim, labels in schema.COMPONENTS.items():
        if dim in log.coords and sorted(log[dim].values) == sorted(labels[: log.sizes[dim]]):
            log = log.sel({dim: labels[: log.sizes[dim]]})
    seconds_of(log)
    log = log.squeeze(others)
    if "rate" in log.coords and not setting(log, "frame_rate"):  # one of several simulated rates
        ticks = (log["time"] * log["rate"]).values
        log = log.isel(time=np.abs(ticks - np.round(ticks)) < 1e-6)
    return log.compute()


def _is_whole_run(log: xr.Dataset) -> bool:
    """Whether one row is all there is to it, as for a still aim, which reads nothing."""
    kind = model_named(log.attrs.get("model", ""))
    return kind is not None and "position" not in log and "rate" in log.attrs


def setting(log: xr.Dataset, name: str) -> float | None:
    value = log.coords[name].values if name in log.coords else log.attrs.get(name)
    return None if value is None or np.ndim(value) else float(value)


def rate_of(log: xr.Dataset) -> float:
    """The rate that the log states, or else that of its rows."""
    if stated := setting(log, "rate"):
        return stated
    time = schema.check_time(log["time"].values)
    gaps = np.diff(time)
    rate = np.round(gaps / np.median(gaps)).sum() / time[-1]
    # Times are rounded in a file, and most rates are whole.
    return float(round(rate) if abs(rate - round(rate)) * time[-1] < 0.1 else rate)


def steps_of(log: xr.Dataset, rate: float, from_first_row: bool) -> Any:
    """The step of each row. Rows may be missing."""
    time = seconds_of(log)
    if not from_first_row and log["time"].dtype.kind in "iuf":
        time = log["time"].values
    steps = np.round(time * rate).astype(np.intp)
    wrong = (np.abs(time * rate - steps) > 0.3) | (np.diff(steps, prepend=-1) <= 0)
    if wrong.any():
        row = int(np.argmax(wrong))
        raise ValueError(
            f"row {row} of the log, at {time[row]:g} s, is not on a step at {rate:g} Hz. "
            "Log once in each fixed step, with time in seconds, and check rate=."
        )
    memory.require(400 * steps[-1], f"a log of {steps[-1]:,} steps", "Check its time's unit.")
    return steps


def variables_of(
    log: xr.Dataset, model: Model, named: str | Iterable[str] | None, own_input: bool
) -> list[str]:
    """The traces to match."""
    widths = {trace.name: trace.width for trace in model.stepper.traces}
    if named is None:
        names = [name for name in model.replayer().poses() if name in log]
        if own_input:  # a rotation says nothing without the one that it followed
            aims = {n: ("target_rotation", n.replace("rotation", "target_rotation")) for n in names}
            names = [n for n in names if widths[n] != 4 or any(aim in log for aim in aims[n])]
    else:
        names = [named] if isinstance(named, str) else list(named)
    if not names:
        raise ValueError(
            f"the log has nothing to fit {type(model).__name__} to. "
            f"It needs {' or '.join(model.replayer().poses())}."
        )
    for name in names:
        if name not in widths:
            raise ValueError(f"the model has no trace {name!r}. {suggestion(name, widths)}")
        if name not in log or "time" not in log[name].dims:
            raise ValueError(f"the log has no {name!r} over time.")
        if (found := len(rows_of(log, name).T)) != widths[name]:
            raise ValueError(
                f"the log's {name} has {found} components, and that of "
                f"{type(model).__name__} has {widths[name]}."
            )
    return names


def expected_of(log: xr.Dataset, names: list[str], steps: Any) -> dict[str, Floats]:
    expected = {}
    for name in names:
        values = rows_of(log, name)
        if values.shape[1] == 4:  # a file rounds its quaternions
            with np.errstate(invalid="ignore"):
                values = values / np.linalg.norm(values, axis=1, keepdims=True)
        expected[name] = np.full((steps[-1] + 1, values.shape[1]), np.nan)
        expected[name][steps] = values
    return expected
