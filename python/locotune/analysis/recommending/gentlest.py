"""The search behind `recommend`: the least cost at which some demands are met."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from locotune.analysis import search
from locotune.analysis.population import Sweeper, Values, count_of
from locotune.analysis.space import SET, Space, generator, sobol
from locotune.core.demands import Demand
from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.core.ranges import Range

_DIGITS = 3  # of a gain. Sets are tried as rounded, so the answer is exactly what is printed.
_AIM, _RING_AIM = 0.98, 0.9  # of a limit, so that a nudged set still meets it
_RINGS = 1e6  # a violation behind that of every set that is only off target
_NEAR = 1.05  # times the least error, for which the nearest answer need not be the hardest
_WIDER, _MOST_WIDENINGS = 10, 4
_POPULATION = 64


class Measures(NamedTuple):
    """For each set: the worst over the conditions, and NaN where it is unstable."""

    errors: Floats  # over (set, demand, motion)
    costs: Floats  # over (set, demand, motion)
    ringing: Floats  # over (set, demand)


class Limits(NamedTuple):
    tolerances: tuple[float, ...]
    overshoot: float

    def times(self, factor: float) -> "Limits":
        return Limits(tuple(factor * one for one in self.tolerances), self.overshoot)

    def scores(self, found: Measures) -> tuple[Floats, Floats]:
        """The cost and the violation, for each set and motion. Not to ring comes first."""
        aims = _AIM * np.array(self.tolerances)[:, None]
        off = np.maximum(found.errors / aims - 1, 0).sum(axis=1)
        rings = found.ringing.max(axis=1, keepdims=True) / (_RING_AIM * self.overshoot)
        violation = np.where(rings > 1, _RINGS * rings, np.minimum(off, _RINGS))
        return np.where(np.isnan(off + rings), np.nan, found.costs.prod(axis=1)), violation

    def ranks(self, found: Measures) -> Floats:
        cost, violation = self.scores(found)
        return search.ranked(cost.max(axis=1), violation.max(axis=1))


class Best(NamedTuple):
    parameters: dict[str, float]
    errors: Floats  # for each demand
    ringing: float
    limits: Limits

    @property
    def calm(self) -> bool:
        return self.ringing <= self.limits.overshoot

    @property
    def met(self) -> bool:
        return self.calm and bool((self.errors <= self.limits.tolerances).all())


@dataclass(frozen=True)
class Problem:
    """Some demands, and the parameters that bear on them. The model has one value for the rest."""

    model: Model
    ranges: Mapping[str, Range]
    open_ended: frozenset[str]  # the ranges that nobody asked for, which may be widened
    demands: Sequence[Demand]
    inputs: Mapping[str, Mapping[Any, Any]]  # by pose, and then by label
    timing: Mapping[str, Any]
    threads: int | None
    seed: int
    advance: Callable[[int], None]

    def on(self, label: Any) -> "Problem":
        return replace(
            self, inputs={pose: {label: own[label]} for pose, own in self.inputs.items()}
        )


class Seeker:
    """Solves a problem for one set of limits after another, and keeps all that it has tried."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.tried = problem, list[tuple[Values, Measures]]()
        self._widenings = 0
        self._lay_out(problem.ranges)

    def _lay_out(self, ranges: Mapping[str, Range]) -> None:
        problem, self._sweepers = self.problem, []
        model = problem.model.with_values(ranges)
        for demand in problem.demands:
            inputs = dict(problem.inputs[demand.pose])
            self.space = Space("recommend", model, inputs, problem.timing, problem.threads)
            metrics = [name for name in (demand.error, demand.cost) if name in model.metrics]
            self._sweepers.append(Sweeper(self.space, metrics))

    def rounded(self, points: Floats) -> dict[str, Floats]:
        return self.space.rounded(self.space.values(points), _DIGITS)

    def measure(self, values: Values) -> Measures:
        problem, count = self.problem, count_of(values)
        columns = {name: xr.DataArray(column, dims=SET) for name, column in values.items()}
        trial = problem.model.with_values(columns).trial(problem.timing["rate"], problem.threads)

        def tried(name: str) -> Floats:
            own = trial.variables[name].transpose(SET, ...).values
            return np.asarray(own.reshape(count, -1).max(axis=1))

        errors, costs, ringing = [], [], []
        for demand, sweeper in zip(problem.demands, self._sweepers, strict=True):
            worst = {k: np.abs(v).max(axis=2) for k, v in sweeper(values).arrays.items()}
            errors.append(error := worst[demand.error])
            cost = worst[demand.cost] if demand.cost in worst else tried(demand.cost)[:, None]
            costs.append(np.broadcast_to(cost, error.shape))
            ringing.append(tried(demand.ringing) if demand.ringing else np.zeros(count))
        found = Measures(*(np.stack(own, axis=1) for own in (errors, costs, ringing)))
        self.tried.append((values, found))
        problem.advance(count)
        return found

    def scores(self, limits: Limits, points: Floats) -> tuple[Floats, Floats]:
        return limits.scores(self.measure(self.rounded(points)))

    def history(self) -> tuple[dict[str, Floats], Measures]:
        values = {k: np.concatenate([own[k] for own, _ in self.tried]) for k in self.space.ranges}
        columns = zip(*(found for _, found in self.tried), strict=True)
        return values, Measures(*map(np.concatenate, columns))

    def _leaders(self, limits: Limits, count: int) -> tuple[dict[str, Floats], Measures]:
        values, found = self.history()
        order = np.argsort(limits.ranks(found), kind="stable")[:count]
        return {k: v[order] for k, v in values.items()}, Measures(*(own[order] for own in found))

    def _evolve(self, limits: Limits, any_will_do: bool) -> Best:
        if not self.tried:
            self.measure(self.rounded(self.space.point(self.space.defaults())[None]))
        search.evolve(
            lambda points: limits.ranks(self.measure(self.rounded(points))),
            self.space.point(self._leaders(limits, 4)[0]).T,
            _POPULATION * (16 + 10 * len(self.space.ranges)),
            _POPULATION,
            generator(self.problem.seed),
            enough=1e30 if any_will_do else -np.inf,
            tolerance=5e-4,
        )
        values, found = self._leaders(limits, 1)
        errors, ringing = found.errors[0].max(axis=1), float(found.ringing.max())
        return Best(self.space.first(values), errors, ringing, limits)

    def _widen(self) -> bool:
        """Let the gains whose ranges nobody gave go higher. False if none can."""
        ranges = dict(self.space.ranges)
        for name in self.problem.open_ended & ranges.keys():
            span, limit = ranges[name], self.space.parameters[name].high
            ranges[name] = replace(span, high=min(span.high * _WIDER, limit))
        if ranges == self.space.ranges or self._widenings == _MOST_WIDENINGS:
            return False
        self._widenings += 1
        self._lay_out(ranges)
        return True

    def _is_cramped(self, best: Best) -> bool:
        high = (k for k, span in self.space.ranges.items() if span.share(best.parameters[k]) > 0.97)
        return not self.problem.open_ended.isdisjoint(high)

    def solve(self, limits: Limits, any_will_do: bool = False) -> Best:
        """The gentlest set within the limits; or else the gentlest of those that come nearest."""
        best = self._evolve(limits, any_will_do)
        while not (best.met and any_will_do) and self._is_cramped(best) and self._widen():
            was, best = best, self._evolve(limits, any_will_do)
            if not best.met and (best.errors * 1.01 > was.errors).all():
                break
        most = np.array(limits.tolerances)
        short = best.errors > _AIM * most
        if not short.any() or not best.calm or any_will_do:
            return best
        # The search has made the error least at any cost. Give up a little of it, but never a
        # tolerance that was only just met.
        eased = np.where(best.errors > most, _NEAR * best.errors, (best.errors + most) / 2)
        near = np.where(short, eased / _AIM, most)
        return self._evolve(Limits(tuple(near), limits.overshoot), False)._replace(limits=limits)


def parted(problem: Problem) -> tuple[list[Problem], dict[str, float]]:
    """The problem in parts that share no parameter, and a stable value for every parameter.

    Each parameter is moved to see what it changes, so this holds for a law with any names.
    """
    seeker = Seeker(problem)
    space, names = seeker.space, list(seeker.space.ranges)
    scouts = sobol(4 * _POPULATION, len(names), generator(problem.seed))
    scouts[0] = space.point(space.defaults())
    found = seeker.measure(seeker.rounded(scouts))
    bases = scouts[np.isfinite(found.errors + found.costs).all(axis=(1, 2))][:8]
    if not len(bases):
        raise ValueError(
            f"all {len(scouts)} sets of {type(problem.model).__name__} that were tried diverged. "
            "Give ranges of gentler values, or raise the rate. check says why a set is unstable."
        )
    moves = np.tile(bases, (len(names), 4, 1, 1))  # over (parameter, move, base, coordinate)
    for index, own in enumerate(moves):
        at = bases[:, index]
        own[1:, :, index] = 0 * at, 0 * at + 1, at + np.copysign(0.05, 0.5 - at)
    found = seeker.measure(seeker.rounded(moves.reshape(-1, len(names))))
    seen = np.concatenate([found.errors, found.costs, found.ringing[..., None]], axis=2)
    seen = seen.reshape(*moves.shape[:3], *seen.shape[1:])
    changed = np.abs(seen[:, 1:] - seen[:, :1]) > 0
    acts = np.asarray(changed.any(axis=(1, 2, 4)))  # over (parameter, demand)

    stable = space.first(seeker.rounded(bases[:1]))
    every = list(range(len(problem.demands)))
    groups = [every] if (acts.sum(axis=1) > 1).any() else [[index] for index in every]
    parts = [
        replace(
            problem,
            model=problem.model.with_values(stable),
            ranges={k: space.ranges[k] for k, on in zip(names, acts, strict=True) if on[own].any()},
            demands=[problem.demands[index] for index in own],
        )
        for own in groups
    ]
    return parts, stable
