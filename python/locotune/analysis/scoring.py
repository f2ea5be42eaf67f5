"""Score populations on the objectives and constraints of a search."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.analysis import goals
from locotune.analysis.goals import Constraint, Objective
from locotune.analysis.population import Runs, Sweeper, Values, count_of
from locotune.analysis.space import Space
from locotune.core.errors import check_choice
from locotune.core.parameters import Flags, Floats

_LONG_INPUT = 4000  # samples; a shorter one is replayed sooner than a second call is made
_SCREENED = 1e6  # a violation that puts a set behind all that were replayed


class Scores(NamedTuple):
    """For each set."""

    costs: Floats  # a column for each objective; less is better, and NaN cannot win
    violation: Floats  # of the constraints, as a share of their limits
    diverged: Flags


class Scorer:
    """A constraint must hold in every condition. An objective counts as its worst or its mean."""

    def __init__(
        self,
        space: Space,
        objectives: Sequence[Objective],
        constraints: Sequence[Constraint],
        over: str,
        metrics: str | Iterable[str] | None,
    ) -> None:
        self.space, self.objectives, self.constraints = space, objectives, constraints
        self.over = check_choice(over, ("worst", "mean"), "over")
        self._named = metrics if metrics is None or isinstance(metrics, str) else list(metrics)
        self._whole = self._sweeper(space, objectives, constraints)
        self._last: tuple[dict[str, bytes], Runs] | None = None

        samples = sum(i.sizes.get("time", 0) for i in space.inputs.values() if _is_recorded(i))
        self._early = [c for c in constraints if c.quantity.input_free and samples > _LONG_INPUT]
        if self._early:
            self._late = [c for c in constraints if c not in self._early]
            self._brief = self._sweeper(space.on(space.model.brief_input()), [], self._early)
            self._rest = self._sweeper(space, objectives, self._late)

    def _sweeper(
        self, space: Space, objectives: Sequence[Objective], constraints: Sequence[Constraint]
    ) -> Sweeper:
        read = [*(o.quantity for o in objectives), *(c.quantity for c in constraints)]
        return Sweeper(space, goals.metrics_for(read, space, self._named))

    def _runs(self, values: Values) -> Runs:
        """An answer is asked several questions in turn, and is run once for all of them."""
        key = {name: column.tobytes() for name, column in values.items()}
        if self._last is None or self._last[0] != key:
            self._last = key, self._whole(values)
        return self._last[1]

    def on(self, space: Space, *more: Constraint) -> "Scorer":
        """The same wishes for other inputs, or with more constraints."""
        return Scorer(space, self.objectives, [*self.constraints, *more], self.over, self._named)

    def __call__(self, values: Values) -> Scores:
        return self._scores(self._whole(values), self.constraints)

    def screened(self, values: Values) -> tuple[Scores, Flags]:
        """The same, except that a long input is not replayed for a set that breaks a constraint
        which needs no input. Such a set has a cost of 0. The flags mark those replayed."""
        if not self._early:
            return self(values), np.ones(count_of(values), np.bool_)
        brief = self._brief(values)
        violation, diverged = _violation(brief, self._early), np.asarray(brief.diverged.any(axis=1))
        passed = violation == 0
        costs = np.outer(np.where(diverged, np.nan, 0), np.ones(len(self.objectives)))
        violation += _SCREENED * bool(self._late)
        if passed.any():
            runs = self._rest({name: column[passed] for name, column in values.items()})
            costs[passed], violation[passed], diverged[passed] = self._scores(runs, self._late)
        return Scores(costs, violation, diverged), passed

    def reported(self, values: Values) -> Floats:
        """Each set's objectives as a user reads them. One that goes toward zero keeps the sign
        that it has in its worst condition."""
        runs = self._runs(values)
        found = self._scores(runs, []).costs
        for column, objective in zip(found.T, self.objectives, strict=True):
            column *= objective.sign
            if objective.toward_zero:
                own = objective.quantity.values(runs).reshape(len(column), -1)
                column[-own.min(axis=1) > own.max(axis=1)] *= -1
        return found

    def by_motion(self, values: Values) -> tuple[Floats, Floats]:
        """The first objective's cost, and the violation, for each set and motion."""
        runs = self._whole(values)
        cost = np.where(runs.diverged, np.nan, self._reduced(self.objectives[0].costs(runs), 2))
        excesses = (c.excess(c.quantity.values(runs)).max(axis=2) for c in self.constraints)
        return cost, sum(excesses, np.zeros(cost.shape))

    def splits_by_motion(self, values: Values) -> bool:
        """False if a user's function weighs the motions together, so none has its own score."""
        runs = self._runs(values)
        wishes: list[Objective | Constraint] = [*self.objectives, *self.constraints]
        return all(
            wish.quantity.input_free
            or wish.quantity.values(runs).shape[1] == len(self.space.inputs)
            for wish in wishes
        )

    def misses(self, values: Values) -> list[str]:
        """The constraints that the first set breaks, in words."""
        if not self.constraints:
            return []
        runs = self._runs(values)
        missed = (c.miss(c.quantity.values(runs)[0]) for c in self.constraints)
        return [words for words in missed if words]

    def binding(self, values: Values, within: float) -> list[Constraint]:
        """The constraints to whose limit the first set comes within this share."""
        runs = self._runs(values)
        return [
            constraint
            for constraint in self.constraints
            if np.isclose(
                constraint.quantity.values(runs)[0, ..., None],
                (constraint.low, constraint.high),
                within,
                0,
            ).any()
        ]

    def _scores(self, runs: Runs, constraints: Sequence[Constraint]) -> Scores:
        diverged = _worst(runs.arrays["diverged"])
        costs = np.empty((len(diverged), len(self.objectives)))
        for column, objective in enumerate(self.objectives):
            own = objective.costs(runs)
            costs[:, column] = _worst(own) if self.over == "worst" else self._reduced(own, (1, 2))
        costs[diverged] = np.nan
        return Scores(costs, _violation(runs, constraints), diverged)

    def _reduced(self, costs: Floats, axes: int | tuple[int, int]) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.asarray(costs.max(axes) if self.over == "worst" else costs.mean(axes))


def _violation(runs: Runs, constraints: Sequence[Constraint]) -> Floats:
    violation = np.zeros(count_of(runs.values))
    for constraint in constraints:
        violation += _worst(constraint.excess(constraint.quantity.values(runs)))
    return violation


def _worst(values: NDArray[Any]) -> NDArray[Any]:
    """Of each set, over its motions and conditions."""
    return values.reshape(-1) if values.size == len(values) else values.max(axis=(1, 2))


def _is_recorded(input: object) -> bool:
    return isinstance(input, xr.Dataset)
