"""`tune`: the best parameters within their ranges."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.analysis import goals, pooling, provenance, remarks
from locotune.analysis.goals import Limits, Measure, Miss, Objective, Quantity
from locotune.analysis.population import as_population
from locotune.analysis.scoring import Scorer
from locotune.analysis.solving import Solution, Solver, Trials
from locotune.analysis.space import SET, Space, check_count, generator, progress_of
from locotune.analysis.tuned import Tuned
from locotune.core.display import amount, listed
from locotune.core.model import Model


class InfeasibleWarning(UserWarning):
    """No set met the constraints, so the answer is only the nearest miss."""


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
    robust: bool = True,
    each: bool = True,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Tuned:
    """Search the parameters that are given as `Range`, and return the best set.

    Parameters
    ----------
    model
        With a `Range` for each parameter to search. Its scene, its drag curve and a scripted
        input may hold ranges too.
    input
        As for `sweep`; or a list or dict of inputs.
    minimize, maximize
        A metric, a searched parameter, or a function that takes the sweep of a whole population
        and returns a value for each set, such as ``lambda r: r.position_rms + 5 * r.jitter``.
        A metric with a sign, such as `lag`, is minimised toward zero.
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
        The most sets for the search. By default, 3,000 for each range, and at least 10,000.
    robust
        If the best set loses its score when nudged by 0.3%, or at another phase, search again for
        one that keeps it. False keeps the best single run. The spread is reported either way.
    each
        With several inputs, also tune on each alone, and bootstrap the pooled answer.
    seed
        The same seed gives the same answer, whatever the threads.
    threads, progress
        As for `sweep`.

    Returns
    -------
    Tuned
        With `model`, `value` and `metrics`. A set that diverges in any condition never wins. If no
        set meets the constraints, it holds the nearest miss, and an `InfeasibleWarning` says so.
        If the run explodes or never reaches its goal, `failure` says so.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space = Space("tune", model, input, timing, threads)
    space.require_ranges()
    constraints = goals.constraints(subject_to, space)
    objective = _objective(space, minimize, maximize, target)
    scorer = Scorer(space, [objective], constraints, over, metrics)
    unseen = None if held_out is None else _unseen(scorer, held_out)
    if evaluations is None:
        evaluations = max(10_000, 3000 * len(space.ranges))
    evaluations = check_count(evaluations, "evaluations", 10)
    used = remarks.used(space)

    apart = each and len(space.inputs) > 1
    with progress_of("tune", model, 0, progress) as bar:
        solver = Solver(evaluations, seed, robust, bar.advance)
        found = solver.solve(scorer)
        pooled = _each(solver, scorer, found) if apart else {}

    best, value = found.parameters, _value(scorer, found.parameters)
    spread, wide = remarks.of_spread(scorer, found)
    notes = found.notes + wide + ([] if found.failure else remarks.doubts(scorer, found, value))
    if misses := scorer.misses(found.values):
        notes.insert(0, f"Nothing is feasible. The nearest miss has {listed(misses)}.")
        warnings.warn(notes[0], InfeasibleWarning, stacklevel=2)
    if apart and not pooled:
        notes.append("Your function weighs the inputs together, so none is tuned alone.")
    held = held_value = None
    if unseen:
        held, held_value = unseen.space.run_at(best), _value(unseen, best)
        if held["diverged"].any():
            notes.append("It diverges on a motion held out.")
        elif not misses and (held_misses := unseen.misses(found.values)):
            notes.append(f"On the motions held out it has {listed(held_misses)}.")

    result = space.run_at(best)
    return Tuned(
        model=model.with_values(best),
        input=space.input_at(best),
        parameters=best,
        objective=objective.quantity.name,
        value=value,
        metrics=result,
        before=_before(space),
        feasible=not misses,
        on_bounds=space.on_bounds(best),
        held_out=held,
        held_out_value=held_value,
        trials=_trials(space, objective, found.trials),
        notes=notes,
        headline=_headline(scorer, found, value, result["diverged"].size, held_value),
        spread=spread,
        used=used,
        failure=found.failure,
        **pooled,
        **provenance.of(space, seed),
    )


def _objective(
    space: Space, minimize: Measure | None, maximize: Measure | None, target: Any
) -> Objective:
    if sum(wish is not None for wish in (minimize, maximize, target)) != 1:
        raise ValueError(
            f"tune takes one of minimize=, maximize= and target=, such as minimize="
            f"{next(iter(space.model.metrics))!r}. Put other wishes in subject_to=, or use pareto."
        )
    if target is not None:
        return Objective(Miss.of(target, space))
    if minimize is not None:
        return Objective(Quantity.of(minimize, space))
    return Objective(Quantity.of(maximize, space), -1)


def _unseen(scorer: Scorer, held_out: Any) -> Scorer:
    unseen = scorer.space.on(held_out)
    for name in unseen.ranges.keys() - scorer.space.ranges.keys():
        raise ValueError(f"held_out has a range for {name}, which is not tuned. Give a number.")
    return scorer.on(unseen)


def _value(scorer: Scorer, parameters: dict[str, float]) -> float:
    return float(scorer.reported(as_population(parameters))[0, 0])


def _each(solver: Solver, scorer: Scorer, pooled: Solution) -> dict[str, Any]:
    """The fields `each` and `intervals`; or none, if the inputs have no scores of their own."""
    space, rows = scorer.space, {}
    if not scorer.splits_by_motion(pooled.values):
        return {}
    for label, one in space.inputs.items():
        alone = scorer.on(space.on({label: one}))
        try:
            found = solver.solve(alone) if alone.space.ranges else pooled
        except KeyError:  # a function that picks another motion by name
            return {}
        own = pooled.parameters | found.parameters
        feasible = found.feasible and not found.failure
        rows[label] = own | {"value": _value(alone, own), "feasible": feasible}
    answers = np.array([space.point(own) for own in (pooled.parameters, *rows.values())])
    intervals = pooling.intervals(
        space,
        lambda points: scorer.by_motion(space.values(points)),
        answers,
        scorer.over,
        generator(solver.seed),
    )
    unit = scorer.objectives[0].quantity.unit
    return {"each": pooling.each(space, rows, value=unit), "intervals": intervals}


def _headline(
    scorer: Scorer, found: Solution, value: float, conditions: int, held_value: float | None
) -> str:
    (objective,), limits = scorer.objectives, [*map(str, scorer.constraints)]
    name, unit = objective.quantity.name, objective.quantity.unit
    best = "highest" if objective.sign < 0 else "smallest" if objective.toward_zero else "lowest"
    return (
        f"{type(scorer.space.model).__name__}: "
        + f"no answer, as the run {found.failure}. Its " * bool(found.failure)
        + f"{best} {name} is {amount(value, unit)}"
        + f", the {scorer.over} of {conditions} conditions" * (conditions > 1)
        + (f", with {listed(limits)}" if limits and found.feasible else "")
        + f". {len(found.trials.points):,} sets were tried."
        + ("" if held_value is None else f" Held out, it is {amount(held_value, unit)}.")
    )


def _trials(space: Space, objective: Objective, trials: Trials) -> xr.Dataset:
    attrs = {"units": objective.quantity.unit, "long_name": objective.quantity.doc}
    return xr.Dataset(
        {
            "value": (SET, objective.sign * trials.costs, attrs),
            "feasible": (SET, trials.feasible),
            "diverged": (SET, trials.diverged),
        },
        space.coordinates(trials.points),
    )


def _before(space: Space) -> xr.Dataset | None:
    try:
        return space.run_at(space.defaults())
    except ValueError:  # defaults need not go with the values that were given beside them
        return None
