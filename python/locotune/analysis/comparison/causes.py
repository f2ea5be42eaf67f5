"""Why a replay parts from a log. Each likely cause is tried, to see whether it closes the gap."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.comparison.replay import errors, misfit, replay
from locotune.core.model import Model
from locotune.core.parameters import Floats, Parameter
from locotune.core.replay import Parting, Replayer

_BEFORE, _AFTER = 1500, 250  # steps around the parting on which causes are tried
_EXPLAINED = 0.1  # the share of the error that a cause may leave


def _trial_values(parameter: Parameter, value: float) -> Floats:
    if parameter.kind != "real":
        return np.arange(parameter.low, min(parameter.high, value + 5) + 1)
    size = next((abs(v) for v in (value, parameter.default) if 0 < abs(v) < np.inf), 5)
    values = np.r_[0, parameter.default, parameter.high, size * np.geomspace(1 / 100, 100, 49)]
    return np.unique(values[(values >= parameter.low) & (values <= parameter.high)])


def _best_value(parameter: Parameter, value: float, cost: Callable[[Floats], Floats]) -> Any:
    values = _trial_values(parameter, value)
    for _ in range(3 if parameter.kind == "real" else 0):
        best = int(np.argmin(cost(values)))
        low, high = values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)]
        if not np.isfinite(high):
            break
        values = np.unique(np.r_[values[best], np.linspace(low, high, 17)])
    costs = cost(values)
    return float(costs.min()), parameter.typed(float(f"{values[np.argmin(costs)]:.3g}"))


def _trials(
    model: Model, log: xr.Dataset, name: str, resume: bool
) -> Iterator[tuple[float, str, str]]:
    """What is left of the error under each cause, the cause, and where to look."""

    def cost(model: Model, log: xr.Dataset) -> Floats:
        return misfit(errors(replay(model, log, resume), log, name))

    replayer = model.replayer()
    inputs = [column.name for column in replayer.inputs if column.name in log]
    shifts = ((1, "a step late"), (2, "two steps late"), (-1, "a step early"))
    for shift, when in shifts if inputs else ():
        rows = np.clip(np.arange(log.sizes["time"]) - shift, 0, log.sizes["time"] - 1)
        moved = log.assign({key: log[key].variable.isel(time=rows) for key in inputs})
        with suppress(ValueError):
            yield (
                float(cost(model, moved)),
                f"the game acts on its input {when}",
                "Look at the order of the scripts, and at when the input is updated.",
            )
    for key, parameter in model.parameters.items():
        value = getattr(model, key)
        with suppress(ValueError):  # such as a size with which the body starts inside a wall
            left, best = _best_value(
                parameter,
                value,
                lambda v, key=key: cost(model.replace(**{key: v}), log),  # type: ignore[misc]
            )
            unit = "" if parameter.unit == "1" else f" {parameter.unit}"
            shown = f"{best}" if parameter.kind != "real" else f"{best:g}{unit}"
            ours = f"{value}" if parameter.kind != "real" else f"{value:g}"
            yield left, f"the game's {key} is {shown}, not {ours}", replayer.where.get(key, "")


def _unexplained(replayer: Replayer, started_late: bool) -> str:
    others = "".join(f", or {suspect}" for suspect in replayer.suspects)
    text = (
        f"no one setting explains it: several differ, or the game has another law{others}. "
        "fit recovers several parameters at once."
    )
    if started_late and replayer.remembers:
        text += (
            " The log also starts in motion, without what the script remembers: log from the start."
        )
    return text


def likely_cause(
    model: Model, log: xr.Dataset, run: xr.Dataset, name: str, step: int, tolerance: float
) -> str:
    """`name` is the variable that first differs by more than `tolerance`, at `step`."""
    error, resume = errors(run, log, name), run.sizes["time"] < log.sizes["time"]
    replayer = model.replayer()
    if not np.isfinite(log[name].isel(time=step)).all() and name in ("position", "rotation"):
        return "the game's body has blown up: its state is no longer a number."
    resumes = replayer.start(log, 0, log.attrs["rate"]) is not None
    start = step - _AFTER if step > _BEFORE and resumes else 0
    window, resume = log.isel(time=slice(start, step + _AFTER)), resume or start > 0
    allowed = _EXPLAINED * float(misfit(error[start : step + _AFTER]))
    trials = sorted(trial for trial in _trials(model, window, name, resume) if trial[0] < allowed)
    if trials:
        (least, cause, where), *others = trials
        rivals = [other for left, other, _ in others[:2] if left < 2 * least + tolerance / 100]
        return f"{', or '.join([cause, *rivals])}. {where}".strip()
    if run["diverged"]:
        return (
            f"the model is unstable at {log.attrs['rate']:g} Hz, so its values are not the game's."
        )
    quiet = np.nan_to_num(error[: max(step - 2, 0)])
    sudden = len(quiet) > 5 and quiet.max() < error[step] / 10
    events = replayer.causes(Parting(log, error, step, tolerance, sudden))
    return next(events, None) or _unexplained(replayer, resume and step < 50)
