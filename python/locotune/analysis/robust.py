"""Whether an answer holds when it is rounded, nudged or shifted in phase; and a search for one
that does. Contacts make a score jump, and the best single run is then mostly luck."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from locotune.analysis import search
from locotune.analysis.population import Values, count_of
from locotune.analysis.scoring import Scores
from locotune.analysis.space import Space
from locotune.core.display import amount
from locotune.core.parameters import Flags, Floats

NUDGE = 0.003  # of each value
PHASES = 8
APART = 0.01  # of a range: points that are closer count as one candidate

# Shares of a score's size that may be lost: to the worst nudge, and at the median phase.
NUDGE_LOSS, PHASE_LOSS = 0.05, 0.15
_WIDE_PHASE = 0.2  # from the least to the greatest
_EXCESS = 0.05  # of a constraint's limit. An answer that sits on the limit passes it when nudged.
_FINE = 0.1  # of a nudge: a smooth score changes in proportion, and one at a cliff does not
_CLEAR_GAIN = 0.02
_FINALISTS = 24
_LEAST_SETS = 40  # fewer would only replace one lucky set with another


class Spread(NamedTuple):
    """The least, the median and the greatest value of an objective over small changes."""

    low: float
    median: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> "Spread":
        return cls(float(values.min()), float(_median(values, 0)), float(values.max()))

    def shown(self, unit: str) -> str:
        if not np.isfinite([self.low, self.high]).all():
            ends = [amount(end, unit) for end in (self.low, self.high) if np.isfinite(end)]
            return f"{ends[0]} at best, and at worst no score" if ends else "no score"
        low, high = amount(self.low), amount(self.high, unit)
        return high if low == amount(self.high) else f"{low} to {high}"


class Nearby(NamedTuple):
    """The costs of some sets, each over (set, change, objective). One that diverged is infinite."""

    own: Floats
    nudged: Floats
    shifted: Floats  # its own phase among them
    violation: Floats  # over (set,)
    nudged_violation: Floats  # over (set, change)
    size: Floats  # against which a loss is measured, over (set, objective)

    @property
    def nudge_loss(self) -> Floats:
        return self._loss(self.nudged.max(axis=1))

    @property
    def phase_loss(self) -> Floats:
        return self._loss(_median(self.shifted, 1))

    def _loss(self, costs: Floats) -> Floats:
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.fmax((costs - self.own[:, 0]) / self.size, 0)

    @property
    def breaks_limits(self) -> Flags:
        """Whether a nudge breaks a constraint by a leap, rather than by a hair."""
        excess = self.nudged_violation
        worst, fine = excess.max(axis=1), excess[:, 1::4].max(axis=1)
        leaps = (worst > 1) | ((worst > _EXCESS) & (fine > worst / 3))
        return np.asarray((self.violation == 0) & leaps)

    @property
    def fragile(self) -> Flags:
        lost = (self.nudge_loss > NUDGE_LOSS) | (self.phase_loss > PHASE_LOSS)
        return np.asarray(lost.any(axis=1) | self.breaks_limits)

    @property
    def sure_costs(self) -> Floats:
        """What a set can be counted on for, made worse if its own score promises much more."""
        nudge, phase = self.nudge_loss, self.phase_loss
        beyond = 2 * np.fmax(nudge - NUDGE_LOSS / 2, 0) + np.fmax(phase - PHASE_LOSS / 2, 0)
        with np.errstate(invalid="ignore"):
            costs = self.own[:, 0] + self.size * (np.fmax(nudge, phase) + beyond)
        return np.where(np.isfinite(costs), costs, np.nan)

    @property
    def sure_violation(self) -> Floats:
        nudged = np.clip(self.nudged_violation.max(axis=1) - _EXCESS, 0, 1)
        return np.where(self.violation > 0, 1 + self.violation, nudged)


class Prober:
    """Runs sets along with their neighbours. `floor` is the least size of each objective, since a
    loss cannot be measured against a score that is meant to be zero."""

    def __init__(
        self,
        space: Space,
        score: Callable[[Values], Scores],
        floor: Floats,
        random: np.random.Generator,
        shifts: bool = True,
    ) -> None:
        self.space, self._score, self._floor, self._random = space, score, floor, random
        self._shifts = shifts and isinstance(space.timing.get("phase"), float)

    def near(self, values: Values, nudges: int, phases: int, reach: float = NUDGE) -> Nearby:
        """Of each four nudges, one is fine, and two go all the way in opposite directions. The
        first of all is the rounding that printing does."""
        count, offsets = count_of(values), self._random.uniform(-1, 1, (len(values), nudges))
        offsets[:, 1::4] *= _FINE
        offsets[:, 2::4] = np.sign(offsets[:, 2::4])
        offsets[:, 3::4] = -offsets[:, 2::4]
        try:
            costs, violation, _ = self._score(self._nudged(values, reach * offsets, False))
        except ValueError:  # past a bound, the model may refuse a set
            costs, violation, _ = self._score(self._nudged(values, reach * offsets, True))
        costs, violation = _usable(costs, count), violation.reshape(count, -1)
        own = shifted = costs[:, :1]
        if self._shifts and phases > 1:
            others = (self.space.timing["phase"] + np.arange(1, phases) / phases) % 1
            moved = {name: column.repeat(phases - 1) for name, column in values.items()}
            with contextlib.suppress(ValueError):  # a shifted start may lie inside a wall
                found = self._score(moved | {"phase": np.tile(others, count)})
                shifted = np.concatenate([own, _usable(found.costs, count)], axis=1)
        size = np.maximum(np.abs(own[:, 0]), self._floor)
        return Nearby(own, costs[:, 1:], shifted, violation[:, 0], violation[:, 1:], size)

    def _nudged(self, values: Values, offsets: Floats, within_ranges: bool) -> Values:
        printed, moved = self.space.rounded(values), {}
        for (name, column), offset in zip(values.items(), offsets, strict=True):
            parameter = self.space.parameters[name]
            limits = self.space.ranges[name] if within_ranges else parameter
            nudged = np.outer(column, 1 + (parameter.kind == "real") * offset[1:])
            moved[name] = np.c_[column, printed[name], nudged.clip(limits.low, limits.high)].ravel()
        return moved

    def check(self, values: Values) -> Nearby:
        return self.near(values, self.space.population - 4, PHASES)

    def rough_check(self, points: Floats) -> Nearby:
        """For a search, which would find the gaps between so few nudges if they reached no further.
        The sets are rounded as printed, so that what is printed is what was run."""
        return self.near(self.space.rounded(self.space.values(points)), 12, 4, 2 * NUDGE)

    def steadier(
        self, values: Values, seeds: Floats, evaluations: int, advance: Callable[[int], None]
    ) -> Values | None:
        """A set that can be counted on for clearly more than the one given, if one is found."""
        if evaluations < _LEAST_SETS:
            return None

        def cost(points: Floats) -> Floats:
            nearby = self.rough_check(points)
            advance(len(points))
            return search.ranked(nearby.sure_costs[:, 0], nearby.sure_violation)

        population = self.space.population // 2
        tried = search.evolve(cost, seeds, evaluations, population, self._random, tolerance=1e-3)
        count = int(np.clip(evaluations // 30, 4, _FINALISTS))
        points = np.r_[tried.distinct(count, APART), tried.distinct(count // 2, APART / 20)[1:]]
        found = self.space.rounded(self.space.values(points))

        # The search's winners were lucky in their nudges too, so they run again on many new ones.
        field = {name: np.r_[values[name], found[name]] for name in values}
        final = self.near(field, 80, 2 * PHASES, 1.5 * NUDGE)
        costs, violation = final.sure_costs[:, 0], final.sure_violation
        violation[0] *= final.breaks_limits[0]
        costs[0] -= _CLEAR_GAIN * final.size[0, 0]
        best = int(np.argmin(search.ranked(costs, violation)))
        return {name: column[[best]] for name, column in field.items()} if best else None


def floor_of(costs: Floats, best: Floats) -> Floats:
    """For each objective, half of the way from its best to a good score among the first sets tried,
    if that way leads toward zero."""
    floors = []
    for column, least in zip(costs.T, best, strict=True):
        finite = np.sort(column[np.isfinite(column)])
        good = finite[len(finite) // 4] if len(finite) else 0
        floors.append(np.fmax(abs(good) - abs(least), 0) / 2)
    return np.array(floors)


def spreads(nearby: Nearby, sign: int) -> dict[str, Spread]:
    """Of the first set and objective."""
    found = {"nudges": nearby.nudged[0, :, 0], "phase": nearby.shifted[0, :, 0]}
    return {name: Spread.of(sign * costs) for name, costs in found.items() if len(costs) > 1}


def doubts(nearby: Nearby, spread: dict[str, Spread], name: str, unit: str) -> list[str]:
    """In words, where the first set does not hold."""
    notes = []
    if np.isinf(nearby.nudged[0]).any():
        notes.append(f"It is fragile: some sets within {NUDGE:.1%} of it diverge or fail.")
    elif nearby.nudge_loss[0, 0] > NUDGE_LOSS:
        notes.append(
            f"It is fragile: sets within {NUDGE:.1%} of it have a wide spread in {name}, "
            f"{spread['nudges'].shown(unit)}. Count on no more than the worse end."
        )
    if nearby.breaks_limits[0]:
        notes.append(f"It is fragile: sets within {NUDGE:.1%} of it break a constraint by far.")
    over = spread.get("phase")
    if over and not over.high - over.low <= _WIDE_PHASE * nearby.size[0, 0]:
        notes.append(
            f"The spread over phase is wide: with the input shifted by less than a step, {name} is "
            f"{over.shown(unit)}. Expect about the median, {amount(over.median, unit)}."
        )
    return notes


def _usable(costs: Floats, count: int) -> Floats:
    return np.where(np.isnan(costs), np.inf, costs).reshape(count, -1, costs.shape[1])


def _median(values: Floats, axis: int) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.median(values, axis))
