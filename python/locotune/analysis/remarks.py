"""What `tune` tells of its answer: what it used, and what decided it."""

import contextlib

import numpy as np
import xarray as xr

from locotune.analysis import robust
from locotune.analysis.goals import Miss
from locotune.analysis.scoring import Scorer
from locotune.analysis.solving import Solution
from locotune.analysis.space import Space
from locotune.core.display import amount, listed

_ON_LIMIT = 0.05  # of a constraint's limit
_BEST, _AS_GOOD = 0.002, 0.01  # of a score


def used(space: Space) -> list[str]:
    """What was read of each input, and which of the usual parameters were not searched."""
    model, words = space.model, []
    read = {label: model.used(one) for label, one in space.inputs.items()}
    if not space.several and read[0]:
        words.append(f"It used {read[0]}.")
    elif any(read.values()):
        alike: dict[str, list[str]] = {}
        for label, what in read.items():
            alike.setdefault(what or "", []).append(str(label))
        words += [f"Of {listed(own)} it used {what}." for what, own in alike.items() if what]
    left = [
        f"{name} = {amount(value, model.parameters[name].unit)}"
        for name, value in model.values.items()
        if name in model.usual_ranges() and name not in model.swept_names()
    ]
    return [*words, f"Left untuned: {listed(left)}."] if left else words


def doubts(scorer: Scorer, found: Solution, value: float) -> list[str]:
    space, quantity = scorer.space, scorer.objectives[0].quantity
    costs = found.trials.costs[~np.isnan(found.trials.costs)]
    if len(costs) > 1 and costs.min() == costs.max():
        return [f"{quantity.name} is the same for every set, so these ranges do not decide it."]
    if isinstance(quantity, Miss):
        reached = value <= 0.01 * quantity.scale
        advice = "" if reached else "The target may lie beyond it."
        notes = list(space.bound_notes(found.parameters, advice).values())
        missed = "The target is not reached within 1%. This is the closest that was found."
        return notes if reached else [*notes, missed]

    bounds = space.bound_notes(found.parameters)
    notes = [" ".join(bounds.values())] if bounds else []
    if reason := found.feasible and _why_the_input_is_idle(scorer, found):
        notes.append(f"The input made no difference: {reason}.")
    if found.feasible and any("no further" not in note for note in bounds.values()):
        notes.append(
            f"Nothing that you asked for holds {listed(list(bounds))} back, so a wider range may "
            "only move the answer to its new end. To let the input decide, limit what that costs"
            + (", or use recommend." if space.model.demands() else ".")
        )
    if not found.converged:
        notes.append("The search had not settled. More evaluations may do better.")
    return notes


def _why_the_input_is_idle(scorer: Scorer, found: Solution) -> str | None:
    space, objective = scorer.space, scorer.objectives[0].quantity
    if any(name.startswith("input_") for name in space.ranges):
        return None
    if not all(constraint.quantity.input_free for constraint in scorer.constraints):
        return None
    if objective.input_free or objective.name in space.ranges:
        return "nothing that you asked for depends on it"
    bounds = list(space.on_bounds(found.parameters))
    binding = [str(constraint) for constraint in scorer.binding(found.values, _ON_LIMIT)]
    # Without such a limit, another input might well prefer the other end of a range.
    if len(bounds) + len(binding) >= len(space.ranges) and (binding or space.model.demands()):
        causes = [f"the range of {name}" for name in bounds] + [f"the limit {c}" for c in binding]
        return f"{listed(causes)} fix{'es' * (len(causes) == 1)} the answer"
    if all(isinstance(one, xr.Dataset) for one in space.inputs.values()):
        with contextlib.suppress(ValueError, KeyError):  # the example need not suit this model
            if _example_does_as_well(scorer, found):
                return "tuning on the model's own example gives a set that scores as well on yours"
    return None


def _example_does_as_well(scorer: Scorer, found: Solution) -> bool:
    trials = found.trials
    kept = np.flatnonzero(trials.feasible & np.isfinite(trials.costs))
    if len(kept) < scorer.space.population:
        return False
    kept = np.r_[trials.ranks.argmin(), kept[:: max(len(kept) // (2 * scorer.space.population), 1)]]
    ours = trials.costs[kept]
    theirs = scorer.on(scorer.space.on(None))(scorer.space.values(trials.points[kept])).costs[:, 0]
    if np.allclose(ours, theirs, 1e-4, 0, equal_nan=True) or np.isnan(theirs).all():
        return False  # it is the example
    winners = theirs <= np.nanmin(theirs) + _BEST * abs(np.nanmin(theirs))
    return bool(ours[winners].max() <= ours[0] + _AS_GOOD * abs(ours[0]))


def of_spread(scorer: Scorer, found: Solution) -> tuple[dict[str, robust.Spread], list[str]]:
    (objective,) = scorer.objectives
    if found.failure:
        return {}, []
    spread = robust.spreads(found.nearby, objective.sign)
    quantity = objective.quantity
    name = f"the size of {quantity.name}" if objective.toward_zero else quantity.name
    return spread, robust.doubts(found.nearby, spread, name, quantity.unit)
