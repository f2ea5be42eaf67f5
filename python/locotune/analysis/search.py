"""SciPy's differential evolution over the unit cube, a whole population to a call."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from locotune.analysis.space import sobol
from locotune.core.parameters import Floats
from locotune.core.ranges import clipped

# Evolution only compares costs, so these tiers order every set without a penalty to choose.
_LARGEST, _INFEASIBLE, UNUSABLE = 1e30, 1e40, 1e80

# The search reaches this far past the cube and is clipped, so that a bound is met exactly.
MARGIN = 0.05
_MUTATION, _RECOMBINATION = (0.4, 1.0), 0.9
_TIGHT = 1e-6  # a population within so small a cube has nowhere left to go


def ranked(cost: Floats, violation: Floats | float = 0.0) -> Floats:
    """One number that puts feasible sets first, then near misses, and NaN last."""
    missed = _INFEASIBLE * (1 + np.minimum(violation, _LARGEST))
    rank = np.where(np.greater(violation, 0), missed, clipped(cost, -_LARGEST, _LARGEST))
    return np.where(np.isnan(cost), UNUSABLE, rank)


def widened(points: Floats) -> Floats:
    return points * (1 + 2 * MARGIN) - MARGIN


@dataclass
class Found:
    point: Floats
    cost: float = np.inf
    evaluations: int = 0
    converged: bool = False
    tried: list[tuple[Floats, Floats]] = field(default_factory=list)

    @property
    def points(self) -> Floats:
        """All that were tried, in order."""
        return np.concatenate([points for points, _ in self.tried])

    @property
    def costs(self) -> Floats:
        return np.concatenate([costs for _, costs in self.tried])

    def distinct(self, count: int, apart: float) -> Floats:
        """The best points, without any that lies within `apart` of a better one."""
        left = self.points[np.argsort(self.costs, kind="stable")]
        chosen: list[Floats] = []
        while len(left) and len(chosen) < count:
            chosen.append(left[0])
            left = left[np.abs(left - left[0]).max(axis=1) > apart]
        return np.array(chosen)


def _offspring(parents: Floats, brood: int, rng: np.random.Generator) -> Floats:
    """SciPy's "best1bin" over (brood, parent, dimension), drawn at once. Its own shuffles the
    population for each member, which was measured at a third of a short tuning's time."""
    count, dimensions = parents.shape
    first = rng.integers(count, size=(brood, count))
    second = (first + rng.integers(1, count, size=first.shape)) % count
    apart = parents.take(first, 0) - parents.take(second, 0)
    mutants = parents[0] + rng.uniform(*_MUTATION, (brood, 1, 1)) * apart
    crossed = rng.random((first.size, dimensions)) < _RECOMBINATION
    crossed[np.arange(first.size), rng.integers(dimensions, size=first.size)] = True
    return np.where(crossed.reshape(mutants.shape), mutants, parents)


def _strategy(breed: Callable[[Floats], Floats]) -> Callable[..., Floats]:
    """Hand SciPy, which asks for a member at a time, trials that are bred for all at once."""
    parents: Any = None
    trials: list[Floats] = []

    def trial(member: int, population: Floats, rng: np.random.Generator) -> Floats:
        nonlocal parents, trials
        if population is not parents:
            parents, trials = population, list(breed(population))
        return trials[member]

    return trial


def evolve(
    cost: Callable[[Floats], Floats],
    start: Floats,
    evaluations: int,
    population: int,
    random: np.random.Generator,
    enough: float = -np.inf,
    tolerance: float = 1e-4,
    brood: int = 1,
) -> Found:
    """Minimise a `ranked` cost, from a Sobol sample and one or more points to `start` with.

    It stops early once half the population is within `tolerance` of the best, or at `enough`.
    With a `brood`, each member has that many offspring, and the best is its trial. A smaller
    population then does as well from as many sets, in far fewer generations.
    """
    from scipy.optimize import differential_evolution

    start = np.atleast_2d(start)
    found, dimensions = Found(start[0]), start.shape[1]

    def evaluate(points: Floats) -> Floats:
        points = clipped(points, 0.0, 1.0)
        costs = cost(points)
        found.evaluations += len(points)
        found.tried.append((points, costs))
        if costs[best := costs.argmin()] < found.cost:
            found.point, found.cost = points[best], float(costs[best])
        return costs

    def settled(intermediate_result: Any) -> bool:
        median = statistics.median(intermediate_result["population_energies"].tolist())
        level = median - found.cost <= tolerance * abs(found.cost)
        is_tight = np.ptp(clipped(intermediate_result["population"], 0, 1), axis=0).max() < _TIGHT
        found.converged = bool(level or is_tight or found.cost <= enough)
        return found.converged

    population = max(min(population, evaluations // 8), 5)
    points, costs = np.empty((0, dimensions)), np.empty(0)
    # Evolution has nothing to climb until the best differ, so a plateau is scouted further.
    while not found.evaluations or costs[0] == costs[population // 2]:
        count = min(max(4 * population, found.evaluations), evaluations - found.evaluations)
        if count == 0 or found.cost <= enough:
            found.converged = True
            return found
        scouts = widened(sobol(count, dimensions, random))
        if not found.evaluations:
            given = start[: max(count // 2, 1)]
            scouts[: len(given)] = given
        points, costs = np.vstack([points, scouts]), np.append(costs, evaluate(scouts))
        best = np.argsort(costs, kind="stable")[:population]
        points, costs = points[best], costs[best]

    if brood > 1:
        population = 3 * population // 4
    known = [costs[:population]]  # what SciPy will ask for next, if it has been run already

    def breed(parents: Floats) -> Floats:
        offspring = _offspring(parents, brood, random).reshape(-1, dimensions)
        if brood == 1:
            return offspring
        outside = np.abs(offspring - 0.5) > 0.5 + MARGIN  # redrawn, as SciPy would
        offspring[outside] = widened(random.random(np.count_nonzero(outside)))
        own = evaluate(offspring)
        fittest = own.reshape(brood, -1).argmin(axis=0) * population + np.arange(population)
        known.append(own[fittest])
        return np.asarray(offspring[fittest])

    try:
        differential_evolution(
            lambda columns: known.pop() if known else evaluate(columns.T),
            [(-MARGIN, 1 + MARGIN)] * dimensions,
            strategy=_strategy(breed),
            maxiter=(evaluations - found.evaluations) // (brood * population),
            init=points[:population],
            tol=0,
            rng=random,
            callback=settled,
            polish=False,
            updating="deferred",
            vectorized=True,
        )
    except RuntimeError as error:  # SciPy's wrapping of an error in the cost
        raise error.__cause__ or error from None
    return found
