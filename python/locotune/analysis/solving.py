"""The search behind `tune`: for the best set, for one that holds, and for one that is sane."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from locotune.analysis import goals, robust, search
from locotune.analysis.goals import Constraint, Miss
from locotune.analysis.population import Values, as_population
from locotune.analysis.scoring import Scorer
from locotune.analysis.space import generator
from locotune.core.display import amount
from locotune.core.parameters import Flags, Floats

# On a short input a generation costs more than its sets do, so each is given more of them. A
# search with a small budget has too few generations for that.
_BROOD, _AMPLE = 3, 8000


class Trials(NamedTuple):
    """The sets of a search, in order."""

    points: Floats
    costs: Floats  # NaN for a set that diverged, or was not replayed
    ranks: Floats
    feasible: Flags
    diverged: Flags


@dataclass(frozen=True)
class Solution:
    parameters: dict[str, float]
    trials: Trials
    converged: bool
    nearby: robust.Nearby
    notes: list[str]
    failure: str | None = None

    @property
    def values(self) -> Values:
        return as_population(self.parameters)

    @property
    def feasible(self) -> bool:
        return bool(self.nearby.violation[0] == 0)


@dataclass(frozen=True)
class Solver:
    evaluations: int
    seed: int
    robust: bool
    advance: Callable[[int], None]

    def solve(self, scorer: Scorer) -> Solution:
        """If the best set explodes or misses its goal, the best of those that do not is sought."""
        sane = goals.sane_limits(scorer.space, scorer.constraints)
        found = self._steady(scorer, sane)
        broken = [limit for limit in sane if _breaks(scorer, found.values, limit)]
        if not broken:
            if found.nearby.own[0, 0, 0] < np.inf or not found.feasible:
                return found
            failure = f"has no finite {scorer.objectives[0].quantity.name}"
            note = f"This is no answer: the run {failure}, nor has any other that was tried."
            return dataclasses.replace(found, failure=failure, notes=[note])
        # A set just short of the limit is the same explosion, only a smaller one.
        clear = [dataclasses.replace(limit, high=limit.high / 2) for limit in sane]
        other = self._steady(scorer.on(scorer.space, *sane), ())
        if other.feasible and not any(_breaks(scorer, other.values, limit) for limit in clear):
            note = f"A set that scores as well or better was passed over, as it {sane[broken[0]]}."
            return dataclasses.replace(other, notes=[note, *other.notes])
        (miss,) = _alone(scorer, broken[0]).misses(found.values)
        advice = (
            f"The search is drawn to an explosion, so limit {broken[0].quantity.name} to what you "
            "would accept, and see what check says of the result."
            if broken[0].high < np.inf
            else "No set that was tried does better. Look at the ranges and the input."
        )
        note = f"This is no answer: the run {sane[broken[0]]}, with {miss}. {advice}"
        return dataclasses.replace(found, failure=sane[broken[0]], notes=[note])

    def _steady(self, scorer: Scorer, sane: Iterable[Constraint]) -> Solution:
        """A best set that is not `sane` is not worth steadying."""
        space, (objective,) = scorer.space, scorer.objectives
        scale = objective.quantity.scale if isinstance(objective.quantity, Miss) else None
        random = generator(self.seed)
        found, trials = self._search(scorer, -np.inf if scale is None else 1e-6 * scale, random)

        first, least = trials.costs[: 4 * space.population], trials.costs[[trials.ranks.argmin()]]
        floor = robust.floor_of(first[:, None], least) if scale is None else np.array([scale])
        prober = robust.Prober(space, scorer, floor, random)
        values: Values = as_population(space.one(found.point))
        nearby, converged, notes = prober.check(values), found.converged, []
        fragile = self.robust and nearby.violation[0] == 0 and nearby.fragile[0]
        if fragile and not any(_breaks(scorer, values, limit) for limit in sane):
            seeds = found.distinct(space.population // 2, robust.APART)
            budget = self.evaluations // (16 if space.splits else 3)
            if steadier := prober.steadier(values, seeds, budget, self.advance):
                luck, values, nearby = nearby.own[0, 0, 0], steadier, prober.check(steadier)
                converged = True
                if nearby.own[0, 0, 0] - luck > 0.01 * nearby.size[0, 0]:
                    quantity = objective.quantity
                    notes.append(
                        f"The best single run had {quantity.name} = "
                        f"{amount(objective.sign * luck, quantity.unit)}, but that did not hold "
                        "under nudges or over phase. This set was chosen as the steadier."
                    )
        return Solution(space.first(values), trials, converged, nearby, notes)

    def _search(
        self, scorer: Scorer, enough: float, random: np.random.Generator
    ) -> tuple[search.Found, Trials]:
        space, tried = scorer.space, []

        def cost(points: Floats) -> Floats:
            (costs, violation, diverged), replayed = scorer.screened(space.values(points))
            ranks = search.ranked(costs[:, 0], violation)
            known = np.where(replayed, costs[:, 0], np.nan)
            tried.append(Trials(points, known, ranks, (violation == 0) & ~diverged, diverged))
            self.advance(len(points))
            return ranks

        start = space.point(space.defaults())
        brood = 1 if space.splits or self.evaluations < _AMPLE else _BROOD
        found = search.evolve(
            cost, start, self.evaluations, space.population, random, enough, brood=brood
        )
        trials = Trials(*map(np.concatenate, zip(*tried, strict=True)))
        if found.cost == search.UNUSABLE:
            raise goals.nothing_scored(space, found.evaluations, not trials.diverged.all())
        return found, trials


def _alone(scorer: Scorer, limit: Constraint) -> Scorer:
    return Scorer(scorer.space, [], [limit], scorer.over, [])


def _breaks(scorer: Scorer, values: Values, limit: Constraint) -> bool:
    return bool(_alone(scorer, limit).misses(values))
