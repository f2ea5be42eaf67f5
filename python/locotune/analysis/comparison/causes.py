"""Why a replay parts from a log. A cause is tried, and named only if it closes the gap."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import xarray as xr

from locotune.analysis import noise
from locotune.analysis.comparison.replay import errors, frame_rate_of, misfit, replay
from locotune.analysis.fit import fit
from locotune.core.display import amount, listed
from locotune.core.model import Model
from locotune.core.parameters import Floats, Parameter
from locotune.core.replay import Parting, rows_of

_BEFORE, _AFTER = 1500, 250  # steps around the parting on which causes are tried
_EXPLAINED = 0.1  # the share of the error that a cause may leave
_UNLIMITED = 1000  # times the model's value
_ROUNDING = 1e-6
_RESTARTS = (10, 40, 160)  # steps after the parting


class Cause(NamedTuple):
    words: str
    singled_out: bool


def _trial_values(parameter: Parameter, value: float) -> Floats:
    if parameter.kind != "real":
        return np.arange(parameter.low, min(parameter.high, value + 5) + 1)
    size = next((abs(v) for v in (value, parameter.default) if 0 < abs(v) < np.inf), 5)
    values = np.r_[0, parameter.default, parameter.high, size * np.geomspace(1 / 100, 100, 49)]
    return np.unique(values[(values >= parameter.low) & (values <= parameter.high)])


def _best_value(
    parameter: Parameter, value: float, cost: Callable[[Floats], Floats]
) -> tuple[float, float, Floats]:
    """The least cost, the value that gives it, and all that were tried and do about as well."""
    values = _trial_values(parameter, value)
    costs = cost(values)
    for _ in range(3 if parameter.kind == "real" else 0):
        best = int(np.argmin(costs))
        low, high = values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)]
        if not np.isfinite(high):
            break
        # A game's values are mostly round, and a chaotic run forgives no other.
        finer = np.linspace(low, high, 17)
        finer = np.r_[finer, [float(f"{v:.3g}") for v in finer]].clip(low, high)
        values, first = np.unique(np.r_[values, finer], return_index=True)
        costs = np.r_[costs, cost(finer)][first]
    least = float(costs.min())
    alike = values[costs <= 1.5 * least + _ROUNDING]
    return least, 0.0 if 0 in alike else float(values[costs.argmin()]), alike


def _in_words(parameter: Parameter, ours: float, best: float, alike: Floats) -> str:
    """The log may only show that a threshold lies between two of its events."""

    def shown(value: float) -> str:
        return (
            f"{float(f'{value:.3g}'):g}"
            if parameter.kind == "real"
            else str(parameter.typed(value))
        )

    unit = "" if parameter.unit == "1" else f" {parameter.unit}"
    close = 0.1 * abs(best) + (0.01 * abs(ours) if np.isfinite(ours) else 0)
    if alike[0] < alike[-1] and not alike[-1] - alike[0] <= close < np.inf:
        return f"anywhere from {shown(alike[0])} to {shown(alike[-1])}{unit}"
    return shown(best) + unit


def _trials(
    model: Model, log: xr.Dataset, name: str, resume: bool
) -> Iterator[tuple[float, str, str]]:
    """What is left of the error under each cause, the cause, and where to look."""

    def cost(model: Model, log: xr.Dataset) -> Floats:
        return misfit(errors(replay(model, log, resume), log, name))

    replayer = model.replayer()
    inputs = [column.name for column in replayer.inputs if column.name in log]
    for shift, when in ((1, "a step late"), (2, "two steps late"), (-1, "a step early")):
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
            left, best, alike = _best_value(
                parameter,
                value,
                lambda v, key=key: cost(model.replace(**{key: v}), log),  # type: ignore[misc]
            )
            shown = _in_words(parameter, value, best, alike)
            ours = f"{value}" if parameter.kind != "real" else f"{value:g}"
            if _UNLIMITED * (abs(value) or 1) < abs(best) < np.inf:
                continue  # so far off, a gain only mimics another law
            yield left, f"the game's {key} is {shown}, not {ours}", replayer.where_to_look(key, log)


def likely_cause(
    model: Model, log: xr.Dataset, run: xr.Dataset, name: str, step: int, tolerance: float
) -> Cause:
    """`name` is the variable that first differs by more than `tolerance`, at `step`."""
    error, resume = errors(run, log, name), run.sizes["time"] < log.sizes["time"]
    if not np.isfinite(rows_of(log, name)[step]).all() and name == "position":
        return Cause("the game's body has blown up: its state is no longer a number.", True)
    start = step - _AFTER if step > _BEFORE and _can_resume(model, log) else 0
    window, resume = log.isel(time=slice(start, step + _AFTER)), resume or start > 0
    gap, scatter = float(misfit(error[start : step + _AFTER])), _scatter(run, log, name)
    if gap < scatter:
        words = f"the log is noisy, and they differ by no more than that, {gap:.2g} rms."
        return Cause(f"{words} Raise the tolerance.", True)

    replayer, enough = model.replayer(), max(min(_EXPLAINED * gap, tolerance / 2), scatter)
    for other, words, advice in replayer.variants(log):
        if misfit(errors(replay(other, window, resume), window, name)) < enough:
            return Cause(f"{words}. {advice}", True)
    trials = sorted(_trials(model, window, name, resume))
    if closing := [trial for trial in trials if trial[0] < enough]:
        (least, cause, where), *others = closing
        rivals = [other for left, other, _ in others[:2] if left < 2 * least + tolerance / 100]
        return Cause(f"{', or '.join([cause, *rivals])}. {where}".strip(), not rivals)
    if run["diverged"]:
        words = f"the model is unstable at {log.attrs['rate']:g} Hz"
        return Cause(f"{words}, so its values are not the game's.", True)
    for cause in replayer.causes(Parting(log, error, step, tolerance)):
        return Cause(cause, True)
    changes = _several_settings(model, window, name, resume, enough)
    if changes and len(changes) > 1:
        words = f"no one setting explains it, but several do: {listed(changes)}."
        return Cause(" ".join([words, *replayer.remarks(log)]), True)
    if changes is None and _from_outside(model, log, run, name, step, tolerance):
        for cause in replayer.causes(Parting(log, error, step, tolerance, sudden=True)):
            return Cause(cause, True)

    suspects = ["several differ", "the game has another law", *replayer.suspects]
    words = (
        "no one setting explains it, and the log singles out no other cause. It may be that "
        f"{', or '.join(suspects)}, or something else acts on the body."
    )
    if trials and trials[0][0] < gap / 2:
        left, nearest, _ = trials[0]
        share = min(1 - left / gap, 0.99)
        words += f" The nearest guess closes only {share:.0%} of the gap: that {nearest}."
    if lacks := replayer.unseen_at_start(log):
        unseen = listed(lacks)
        if resume and step < 50:
            words += f" The log also starts in motion, without {unseen}: log from the start."
        elif step == 0:
            words += f" If the log starts in motion, it lacks {unseen}: log from the start."
    return Cause(" ".join([words, *replayer.remarks(log)]), False)


def _can_resume(model: Model, log: xr.Dataset) -> bool:
    start = model.replayer().start(log, 0, log.attrs["rate"])
    return start is not None and not frame_rate_of(model, log)


def _scatter(run: xr.Dataset, log: xr.Dataset, name: str) -> float:
    """The rms error that the log's own noise can account for."""
    ours, theirs = rows_of(run, name), rows_of(log, name)[-run.sizes["time"] :]
    known = np.isfinite(ours + theirs).all(axis=1)
    if known.sum() < 32:
        return 0.0
    ours, theirs, turns = ours[known], theirs[known], ours.shape[1] == 4
    if turns:
        ours, theirs = (q * np.sign((q * ours).sum(axis=1))[:, None] for q in (ours, theirs))
    size = noise.leftover(ours - theirs, theirs, exact=0).noise * ours.shape[1] ** 0.5
    return float(1.2 * size * (2 * np.degrees(1) if turns else 1))


def _several_settings(
    model: Model, log: xr.Dataset, name: str, resume: bool, enough: float
) -> list[str] | None:
    """The usual gains that surely differ; None unless fitting them all closes the gap."""
    given = {key: own for key, own in model.arguments().items() if key not in model.usual_ranges()}
    with suppress(ValueError):
        found = fit(type(model)(**given), log, evaluations=1000, progress=False)
        if misfit(errors(replay(found.model, log, resume), log, name)) < enough:
            return [
                f"{key} is {amount(value, found.units[key])}"
                for key, value in found.parameters.items()
                if abs(value - getattr(model, key)) > 3 * found.errors[key] + 1e-3 * abs(value)
                and key not in found.unidentified
            ]
    return None


def _from_outside(
    model: Model, log: xr.Dataset, run: xr.Dataset, name: str, step: int, tolerance: float
) -> bool:
    """Whether the parting is sudden, and the two agree elsewhere though the model works as hard.

    Another law also agrees while the body rests, and a limit until it is reached. Neither agrees
    at one time and fails at another under the same demand.
    """
    error = errors(run, log, name)
    quiet = np.nan_to_num(error[: max(step - 2, 0)])
    if len(quiet) <= 5 or quiet.max() >= error[step] / 10:
        return False
    demand = _demand(run, name, len(error))
    met = demand[: step - 2].max(axis=0)
    for delay in _RESTARTS if _can_resume(model, log) else ():
        later = log.isel(time=slice(step + delay, step + delay + _BEFORE))
        if later.sizes["time"] > 8:
            with suppress(ValueError):
                again = replay(model, later, True)
                apart = np.nan_to_num(errors(again, later, name)) > tolerance / 10
                agreed = np.cumsum(apart) == 0
                met = np.maximum(met, _demand(again, name, len(apart))[agreed].max(axis=0))
    return bool((demand[step - 2 : step + 1].max(axis=0) <= met + 1e-6).all())


def _demand(run: xr.Dataset, name: str, rows: int) -> Floats:
    """The size of the model's move in each step, and of its change from the step before."""
    values = rows_of(run, name)
    sizes = [np.linalg.norm(np.diff(values, n, axis=0), axis=1) for n in (1, 2)]
    return np.column_stack([np.pad(np.nan_to_num(own), (rows - len(own), 0)) for own in sizes])
