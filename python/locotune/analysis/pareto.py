"""`pareto`: the sets that no other beats on every objective."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.analysis import goals, search
from locotune.analysis.space import SET, Space, check_count, generator, progress_of, sobol
from locotune.analysis.tune import InfeasibleWarning
from locotune.core.display import listed
from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.core.progress import Progress


def pareto(
    model: Model,
    input: Any = None,
    *,
    minimize: goals.Measures | None = None,
    maximize: goals.Measures | None = None,
    subject_to: goals.Limits | None = None,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    over: str = "worst",
    metrics: str | Iterable[str] | None = None,
    population: int = 128,
    evaluations: int = 6000,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> xr.Dataset:
    """Trade objectives against each other over the parameters that are given as `Range`.

    Parameters
    ----------
    minimize, maximize
        Two or more objectives in all. Each takes a name or a function as for `tune`, a list of
        them, or a dict that names them.
    population
        The sets in each generation of pymoo's NSGA-II, and so the most on the front.

    The other arguments are those of `tune`.

    Returns
    -------
    xarray.Dataset
        The front along `set`, in rising order of the first objective. Each objective is a
        variable, as its worst or mean over the conditions, and each parameter a coordinate.
        ``model.at(front.isel(set=3))`` is the model at one point. If no set meets the
        constraints, it holds the nearest miss with `feasible` false, and a warning says so.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space = Space("pareto", model, input, timing, threads)
    space.require_ranges()
    judge = goals.Judge(space, subject_to, over)
    senses = {"minimize": (1, minimize), "maximize": (-1, maximize)}
    objectives = [
        (quantity, sign, sense)
        for sense, (sign, measures) in senses.items()
        for quantity in goals.quantities(measures, space)
    ]
    if len(objectives) < 2:
        raise ValueError(
            "pareto needs two objectives or more, such as minimize=['lag', 'jitter']. "
            "For one, use tune."
        )
    wanted = [quantity for quantity, _, _ in objectives]
    goals.require_distinct(wanted)
    needed = goals.metrics_for([*wanted, *judge.read], space, metrics)
    population = check_count(population, "population", 8)
    evaluations = check_count(evaluations, "evaluations", population)

    def judged(points: Floats) -> tuple[Floats, Floats, xr.Dataset]:
        result = space.run(points, metrics=needed)
        costs = np.column_stack([judge.cost(q, sign, result) for q, sign, _ in objectives])
        unusable = np.isnan(costs).any(axis=1)
        return costs, np.where(unusable, search.UNUSABLE, judge.violation(result)), result

    with progress_of("pareto", model, evaluations, progress) as bar:
        points, tried = _evolve(judged, space, len(wanted), population, evaluations, seed, bar)

    costs, violation, result = judged(points)
    if (violation == search.UNUSABLE).all():
        raise goals.nothing_scored(space, tried, not goals.diverged(result).all())
    if violation.any():
        message = f"Nothing is feasible. The nearest miss has {listed(judge.misses(result))}."
        warnings.warn(message, InfeasibleWarning, stacklevel=2)
    kept = np.unique(costs, axis=0, return_index=True)[1][:: objectives[0][1]]
    coords = space.coordinates(points[kept])
    variables: dict[str, xr.Variable] = {}
    for (quantity, sign, sense), column in zip(objectives, costs[kept].T, strict=True):
        attrs = {"units": quantity.unit, "long_name": quantity.doc, "sense": sense}
        holder = coords if quantity.name in coords else variables
        holder[quantity.name] = xr.Variable(SET, sign * column, attrs)
    variables["feasible"] = xr.Variable(SET, violation[kept] == 0)
    about = {"objectives": [quantity.name for quantity in wanted], "evaluations": tried}
    return xr.Dataset(variables, coords, result.attrs | about)


def _evolve(
    judged: Any,
    space: Space,
    objectives: int,
    population: int,
    evaluations: int,
    seed: int,
    bar: Progress,
) -> tuple[Floats, int]:
    """The points of the last front, or else the nearest miss; and how many were tried."""
    from pymoo.config import Config

    Config.warnings["not_compiled"] = False  # it would print to standard output
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem

    dimensions = len(space.ranges)
    problem = Problem(dimensions, objectives, 1, xl=-search.MARGIN, xu=1 + search.MARGIN)
    scouts = sobol(min(4 * population, evaluations), dimensions, generator(seed))
    algorithm = NSGA2(population, search.widened(scouts), return_least_infeasible=True)
    algorithm.setup(problem, termination=("n_gen", evaluations), seed=seed)

    def evaluate(points: Floats, out: dict[str, Any], *_: Any, **__: Any) -> None:
        costs, violation, _ = judged(np.clip(points, 0, 1))
        out["F"], out["G"] = search.ranked(costs), np.minimum(violation, search.UNUSABLE)
        bar.advance(len(points))

    problem._evaluate = evaluate
    while algorithm.has_next() and (
        not algorithm.is_initialized or algorithm.evaluator.n_eval + population <= evaluations
    ):
        algorithm.next()
    return np.clip(algorithm.opt.get("X"), 0, 1), int(algorithm.evaluator.n_eval)
