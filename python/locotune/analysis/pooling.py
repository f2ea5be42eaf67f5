"""Answers for several recordings: each one's own, and how sure the pooled one is."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import search
from locotune.analysis.space import Space
from locotune.core.display import Block, amount
from locotune.core.inputs import MOTION
from locotune.core.parameters import Floats

LEVEL = 0.95
_RESAMPLES, _ROUNDS = 400, 12
_FEW = 5  # recordings, below which a bootstrap has too few ways to differ

Intervals = dict[str, tuple[float, float]]


def intervals(
    space: Space,
    score: Callable[[Floats], tuple[Floats, Floats]],
    answers: Floats,
    over: str,
    random: np.random.Generator,
) -> Intervals:
    """Bootstrap the pooled answer: draw the recordings with replacement, and find the best again.

    `answers` are the pooled point and then each recording's own. `score` gives the cost and the
    violation of some points on each recording, so all the draws share one search.
    """
    motions = len(answers) - 1
    draws = random.multinomial(motions, np.full(motions, 1 / motions), _RESAMPLES)
    weights, which = np.unique(draws, axis=0, return_inverse=True)
    winners, best = np.tile(answers[0], (len(weights), 1)), np.full(len(weights), np.inf)
    points = answers
    for _ in range(_ROUNDS):
        cost, violation = score(points)
        for index, weight in enumerate(weights):
            drawn = cost[:, weight > 0]
            with np.errstate(invalid="ignore"):
                pooled = drawn.max(axis=1) if over == "worst" else drawn @ weight[weight > 0]
            ranks = search.ranked(pooled, violation[:, weight > 0].max(axis=1))
            if ranks.min() < best[index]:
                winners[index], best[index] = points[ranks.argmin()], ranks.min()
        points = _offspring(winners, answers, space.population, random)

    found = {}
    pooled_values = space.values(answers[0])
    for name, column in space.values(winners[which.ravel()]).items():
        low, high = np.quantile(column, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], method="nearest")
        found[name] = (float(min(low, pooled_values[name])), float(max(high, pooled_values[name])))
    return found


def _offspring(winners: Floats, answers: Floats, count: int, random: np.random.Generator) -> Floats:
    """Steps of every length from the winners, along and across the ways in which they differ."""
    known = np.r_[winners, answers]
    base, toward = random.choice(winners, count), random.choice(known, count)
    along = random.uniform(-0.3, 1, (count, 1)) * (toward - base)
    across = random.normal(0, 1, base.shape) * np.ptp(answers, axis=0)
    across *= 10 ** random.uniform(-3, -0.5, (count, 1))
    return np.asarray(np.clip(base + along + across, 0, 1))


def each(space: Space, rows: Mapping[Any, Mapping[str, float]], **units: str) -> xr.Dataset:
    """Each recording's parameters, and whatever else its row holds, along `motion`."""
    units |= {name: parameter.unit for name, parameter in space.parameters.items()}
    variables = {
        name: (MOTION, [row[name] for row in rows.values()], {"units": units.get(name, "1")})
        for name in next(iter(rows.values()))
    }
    return xr.Dataset(variables, {MOTION: labels(rows)})


def labels(keys: Iterable[Any]) -> list[Any]:
    """As a sweep of several inputs has them along `motion`."""
    return [str(key) if isinstance(key, tuple) else key for key in keys]


def blocks(own: xr.Dataset | None, pooled: Mapping[str, float], spans: Intervals) -> list[Block]:
    """A table with a row for each recording, and then the pooled answer and its interval."""
    if own is None:
        return []
    names = [name for name in pooled if name in own]
    names += ["feasible"] if "feasible" in own and not own["feasible"].all() else []
    rows = [["", *names]]
    for index, label in enumerate(own[MOTION].values):
        cells = (amount(own[k].values[index].item(), own[k].attrs["units"]) for k in names)
        rows.append([str(label), *cells])
    shown = {k: amount(v, own[k].attrs["units"]) for k, v in pooled.items() if k in own}
    rows.append(["pooled", *(shown.get(name, "") for name in names)])
    ends = {name: f"{amount(low)} to {amount(high)}" for name, (low, high) in spans.items()}
    rows.append([f"{LEVEL:.0%} interval", *(ends.get(name, "") for name in names)])
    if (count := own.sizes[MOTION]) >= _FEW:
        return [rows]
    return [rows, f"With only {count} recordings the interval is rough, and likely too narrow."]
