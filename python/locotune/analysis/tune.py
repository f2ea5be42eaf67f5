"""`tune`: the best parameters within their ranges."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.analysis import goals, search
from locotune.analysis.goals import Judge, Limits, Measure, Quantity
from locotune.analysis.space import SET, Space, check_count, generator, progress_of
from locotune.core.display import Block, Shown, amount, listed
from locotune.core.model import Model
from locotune.core.parameters import Floats

_EXPLOSIVE = 50  # m/s


class InfeasibleWarning(UserWarning):
    """No set met the constraints, so the answer is only the nearest miss."""


@dataclass(frozen=True, repr=False, eq=False)
class Tuned(Shown):
    """What `tune` found.

    Attributes
    ----------
    model, input
        As they were given, with the best value in place of each range.
    parameters
        Those values, named as in a sweep.
    objective, value
        The objective's name, and its worst or mean over the conditions. For a target, the miss.
    metrics
        Every metric of the best set, in each condition.
    before
        The same with each searched parameter at its default; None if the model refuses that.
    feasible
        False if no set met the constraints. The answer is then the nearest miss.
    on_bounds
        "low" or "high", for each parameter that sits at an end of its range.
    held_out, held_out_value
        The metrics and the objective on the motions held out, or None.
    trials
        Every set that was tried, in order: its parameters, `value`, `feasible` and `diverged`.
    notes
        What to know before trusting the answer, in words.
    """

    model: Model
    input: Any
    parameters: dict[str, float]
    objective: str
    value: float
    metrics: xr.Dataset
    before: xr.Dataset | None
    feasible: bool
    on_bounds: dict[str, str]
    held_out: xr.Dataset | None
    held_out_value: float | None
    trials: xr.Dataset
    notes: list[str]
    _headline: str = field(kw_only=True)

    @property
    def evaluations(self) -> int:
        """How many parameter sets were tried, each in every condition."""
        return self.trials.sizes[SET]

    def _blocks(self) -> list[Block]:
        columns = {"default": self.before, "tuned": self.metrics, "held out": self.held_out}
        units = {name: self.trials[name].attrs["units"] for name in self.parameters}
        return [self._headline, side_by_side(columns, units), *self.notes]


def side_by_side(
    columns: Mapping[str, xr.Dataset | None], units: Mapping[str, str]
) -> list[list[str]]:
    """A table of some parameters, then the metrics, with their span over any conditions."""

    def cell(result: xr.Dataset, name: str) -> str:
        if name in units:
            return amount(result.attrs[name], units[name]) if name in result.attrs else ""
        if result["diverged"].any():
            return "diverged"
        low, high = amount(result[name].min()), amount(result[name].max())
        unit = result[name].attrs["units"]
        return (low if low == high else f"{low} to {high}") + ("" if unit == "1" else f" {unit}")

    results = {title: result for title, result in columns.items() if result is not None}
    metrics = [str(name) for name in next(iter(results.values())) if name != "diverged"]
    rows = [[name, *(cell(r, name) for r in results.values())] for name in (*units, *metrics)]
    return [["", *results], *rows]


def tune(
    model: Model,
    input: Any = None,
    *,
    minimize: Measure | None = None,
    maximize: Measure | None = None,
    target: Mapping[Any, float] | None = None,
    subject_to: Limits | None = None,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    over: str = "worst",
    held_out: Any = None,
    metrics: str | Iterable[str] | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Tuned:
    """Search the parameters that are given as `Range`, and return the best set.

    Parameters
    ----------
    model
        Such as ``PDHand(frequency=Range(5, 200, log=True))``. Its scene, its drag curve and a
        scripted input may hold ranges too.
    input
        As for `sweep`; or a list or dict of inputs.
    minimize, maximize
        A metric, a searched parameter, or a function that takes the sweep of a whole population
        and returns a value for each set, such as ``lambda r: r.position_rms + 5 * r.jitter``.
    target
        Instead of those, values to aim at, such as ``{"apex": 1.5}``.
    subject_to
        (low, high) for each metric or function, with None for no limit, such as
        ``{"jitter": (None, 0.002)}``. They must hold in every condition.
    rate, phase, frame_rate
        As for `sweep`. Arrays here or in the model, and a list of inputs, are the conditions.
    over
        Whether to tune the "worst" of the conditions or their "mean".
    held_out
        An input, or several, on which the answer is scored but not tuned.
    metrics
        The metrics that your functions read. Naming them saves computing all.
    evaluations
        The most sets to try. By default, 3,000 for each range, and at least 10,000.
    seed
        The same seed gives the same answer, whatever the threads.
    threads, progress
        As for `sweep`.

    Returns
    -------
    Tuned
        With `model`, `value` and `metrics`. A set that diverges in any condition never wins. If no
        set meets the constraints, it holds the nearest miss, and an `InfeasibleWarning` says so.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space = Space("tune", model, input, timing, threads)
    space.require_ranges()
    judge = Judge(space, subject_to, over)
    objective, read = _objective(space, minimize, maximize, target)
    sign = 1 if maximize is None else -1
    needed = goals.metrics_for([*read, *judge.read], space, metrics)
    unseen = None if held_out is None else _unseen(space, held_out)
    if evaluations is None:
        evaluations = max(10_000, 3000 * len(space.ranges))
    evaluations = check_count(evaluations, "evaluations", 10)

    tried: list[tuple[Any, ...]] = []
    with progress_of("tune", model, evaluations, progress) as bar:

        def cost(points: Floats) -> Floats:
            result = space.run(points, metrics=needed)
            costs, violation = judge.cost(objective, sign, result), judge.violation(result)
            tried.append((points, sign * costs, violation == 0, goals.diverged(result)))
            bar.advance(len(points))
            return search.ranked(costs, violation)

        found = search.evolve(
            cost,
            space.point(space.defaults()),
            evaluations,
            space.population,
            generator(seed),
            enough=-np.inf if target is None else 1e-6 * _scale(target),
        )
    trials = _trials(space, objective, tried)
    if found.cost == search.UNUSABLE:
        raise goals.nothing_scored(space, found.evaluations, not trials["diverged"].all())

    def score(where: Space) -> tuple[xr.Dataset, float, list[str]]:
        result = where.run_at({name: best[name] for name in where.ranges})
        # A function sees the same layout as in the search, a population.
        columns = {name: (SET, [value]) for name, value in best.items()}
        as_set = result.expand_dims(SET).assign_coords(columns)
        return result, sign * float(judge.cost(objective, sign, as_set)[0]), judge.misses(as_set)

    best = space.one(found.point)
    result, value, misses = score(space)
    notes = _doubts(trials, objective, value, found, target, space.bound_notes(best))
    if misses:
        notes.insert(0, f"Nothing is feasible. The nearest miss has {listed(misses)}.")
        warnings.warn(notes[0], InfeasibleWarning, stacklevel=2)
    if "peak_speed" in result and (speed := result["peak_speed"].max()) > _EXPLOSIVE:
        notes.append(
            f"It reaches {amount(speed, 'm/s')}, which looks like an explosion that stops short of "
            "counting as diverged. Limit peak_speed, and see what check says of it."
        )
    held, held_value, held_misses = score(unseen) if unseen else (None, None, [])
    if held is not None and held["diverged"].any():
        notes.append("It diverges on a motion held out.")
    elif held_misses and not misses:
        notes.append(f"On the motions held out it has {listed(held_misses)}.")

    conditions = result["diverged"].size
    headline = (
        f"{type(model).__name__}: {'highest' if sign < 0 else 'lowest'} {objective.name} is "
        + amount(value, objective.unit)
        + f", the {over} of {conditions} conditions" * (conditions > 1)
        + (f", with {listed([*map(str, judge.constraints)])}" if subject_to and not misses else "")
        + f". {found.evaluations:,} sets were tried."
        + ("" if held is None else f" Held out, it is {amount(held_value, objective.unit)}.")
    )
    return Tuned(
        model=model.with_values(best),
        input=space.input_at(best),
        parameters=best,
        objective=objective.name,
        value=value,
        metrics=result,
        before=_before(space),
        feasible=not misses,
        on_bounds=space.on_bounds(best),
        held_out=held,
        held_out_value=held_value,
        trials=trials,
        notes=notes,
        _headline=headline,
    )


def _objective(
    space: Space, minimize: Measure | None, maximize: Measure | None, target: Any
) -> tuple[Quantity, list[Quantity]]:
    """The objective, and the quantities that it reads."""
    if sum(wish is not None for wish in (minimize, maximize, target)) != 1:
        raise ValueError(
            f"tune takes one of minimize=, maximize= and target=, such as minimize="
            f"{next(iter(space.model.metrics))!r}. Put other wishes in subject_to=, or use pareto."
        )
    if target is not None:
        return goals.aim(target, space)
    objective = Quantity.of(maximize if minimize is None else minimize, space)
    return objective, [objective]


def _scale(target: Mapping[Any, float]) -> float:
    """The size against which a miss is measured. That of several targets is relative already."""
    return (abs(float(next(iter(target.values())))) or 1.0) if len(target) == 1 else 1.0


def _unseen(space: Space, held_out: Any) -> Space:
    unseen = Space("tune", space.model, held_out, space.timing, space.threads)
    for name in unseen.ranges.keys() - space.ranges.keys():
        raise ValueError(f"held_out has a range for {name}, which is not tuned. Give a number.")
    for one in unseen.inputs.values():
        space.model.feed(one)  # so that a wrong one is refused before the search
    return unseen


def _trials(space: Space, objective: Quantity, tried: list[tuple[Any, ...]]) -> xr.Dataset:
    points, value, feasible, diverged = map(np.concatenate, zip(*tried, strict=True))
    return xr.Dataset(
        {
            "value": (SET, value, {"units": objective.unit, "long_name": objective.doc}),
            "feasible": (SET, feasible & ~diverged),
            "diverged": (SET, diverged),
        },
        space.coordinates(points),
    )


def _doubts(
    trials: xr.Dataset,
    objective: Quantity,
    value: float,
    found: search.Found,
    target: Any,
    bounds: list[str],
) -> list[str]:
    values = trials["value"].values
    if np.nanmin(values) == np.nanmax(values):
        return [f"{objective.name} is the same for every set, so these ranges do not decide it."]
    notes = list(bounds)
    if target is not None and value > 0.01 * _scale(target):
        notes.append("The target is not reached within 1%. This is the closest that was found.")
    elif target is None and not found.converged:
        notes.append("The search had not settled. More evaluations may do better.")
    return notes


def _before(space: Space) -> xr.Dataset | None:
    try:
        return space.run_at(space.defaults())
    except ValueError:  # defaults need not go with the values that were given beside them
        return None
