"""What `recommend` says of its answer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.recommending.gentlest import Best
from locotune.analysis.recommending.halves import SHORTEST, Halves
from locotune.analysis.recommending.remedies import RATES
from locotune.core.demands import RINGING, Demand
from locotune.core.display import amount, listed
from locotune.core.inputs import MOTION
from locotune.core.model import Model


def _of(model: Model, demand: Demand, value: float) -> str:
    return amount(value, model.metrics[demand.error].unit)


def _hertz(rate: Any) -> str:
    return f"{listed([f'{one:g}' for one in np.unique(rate)])} Hz"


def headline(model: Model, tolerances: Mapping[str, float], rate: Any, feasible: bool) -> str:
    demands = model.demands()
    wishes = listed([f"{d.error} within {_of(model, d, tolerances[d.error])}" for d in demands])
    subject = f"{type(model).__name__} at {_hertz(rate)}"
    calm = ", and do not ring" * any(demand.ringing for demand in demands)
    if not feasible:
        return f"{subject}: no gains keep {wishes}{calm}. These come nearest."
    if calm:
        return f"{subject}: the gentlest gains that keep {wishes}{calm}."
    return f"{subject}: the least {listed([demand.cost for demand in demands])} with {wishes}."


def misses(model: Model, demands: Sequence[Demand], best: Best) -> Iterator[str]:
    for demand, error, most in zip(demands, best.errors, best.limits.tolerances, strict=True):
        if error > most:
            yield (
                f"{demand.error} is {_of(model, demand, error)} where {_of(model, demand, most)} "
                "is allowed"
            )
    if not best.calm:
        poses = listed([demand.pose for demand in demands])
        yield f"its {poses} overshoots a step by {best.ringing:.1%}"


def remedies(rate: float | None, ways: list[str], searched: bool) -> str:
    if not searched:
        return "The gains that decide that were given. Leave them out, and they are searched."
    text = (
        f"A physics rate of {rate:g} Hz would meet it."
        if rate
        else f"No physics rate up to {RATES[-1]} Hz would meet it."
    )
    if ways:
        text += f" {'So would' if rate else 'It can be met with'} {', or '.join(ways)}."
    return text


def must_overshoot(demands: Sequence[Demand]) -> str:
    return (
        f"This law's {listed([demand.pose for demand in demands])} overshoots a step at any gains, "
        f"so up to {RINGING:.0%} was allowed."
    )


def held_out(
    model: Model,
    halves: Mapping[Any, Mapping[str, Halves]],
    held: xr.Dataset | None,
    tolerances: Mapping[str, float],
) -> list[str]:
    whole = [label for label, own in halves.items() if next(iter(own.values())).unseen is None]
    why = f"only a recording with {SHORTEST:g} s or more of tracked motion is split in halves"
    if held is None:
        return [f"Nothing was held out to check the answer on: {why}."]
    notes = []
    for demand in model.demands():
        errors, most = abs(held[demand.error]).fillna(np.inf), tolerances[demand.error]
        worst = float(errors.max())
        if MOTION in errors.dims:
            label = errors.max([d for d in errors.dims if d != MOTION]).idxmax().item()
            where = f"On the halves that the search did not see, the worst {demand.error} ({label})"
        else:
            split = next(iter(halves.values()))
            name = split[demand.pose].unseen_name
            alike = all(split[other.pose].unseen_name == name for other in model.demands())
            search = "the search" if alike else f"the search for {demand.pose}"
            where = f"On the {name} half of the take, which {search} did not see, {demand.error}"
        over = f"{_of(model, demand, worst - most)} ({worst / most - 1:.0%})"
        verdict = "meets the tolerance" if worst <= most else f"misses the tolerance by {over}"
        notes.append(f"{where} is {_of(model, demand, worst)}: it {verdict}.")
    if whole:
        notes.append(f"Nothing of {listed([*map(str, whole)])} was held out: {why}.")
    return [" ".join(notes)]


def slack(model: Model, demands: Sequence[Demand], best: Best, bounds: Mapping[str, str]) -> str:
    """Empty, unless a range decided the answer, and the motion did not."""
    own = [f"{name} ({end})" for name, end in bounds.items() if name in best.parameters]
    if not own or not best.met or (best.errors > 0.8 * np.array(best.limits.tolerances)).any():
        return ""
    errors = listed([demand.error for demand in demands])
    return (
        f"This motion asks too little to decide the gains: {errors} is well within its tolerance "
        f"even at the end of the range of {listed(own)}. Record the fastest moves of your game."
    )
