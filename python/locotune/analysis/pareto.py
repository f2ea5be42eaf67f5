"""`pareto`: the sets that no other beats on every objective."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.analysis import goals, provenance, search
from locotune.analysis.goals import Objective
from locotune.analysis.pooling import labels
from locotune.analysis.population import Values
from locotune.analysis.robust import NUDGE, PHASES, Nearby, Prober, floor_of
from locotune.analysis.scoring import Scorer
from locotune.analysis.space import SET, Space, check_count, generator, progress_of, sobol
from locotune.analysis.tune import InfeasibleWarning
from locotune.core.display import listed
from locotune.core.grid import coordinates
from locotune.core.inputs import MOTION
from locotune.core.model import Model
from locotune.core.parameters import Flags, Floats

_MANY = 0.1  # of a front
_LOSSES = {
    "nudge_loss": "Share of an objective lost to the worst nudge",
    "phase_loss": "Share of an objective lost at the median phase",
}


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
    robust: bool = True,
    each: bool = False,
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
    robust
        Leave out sets that lose their scores when nudged by 0.3%, or at another phase. If many do,
        search again for a front of sets that keep them.
    each
        With several inputs, give each its own front along `motion`, and not the pooled one. The
        shorter fronts are padded with NaN.

    The other arguments are those of `tune`.

    Returns
    -------
    xarray.Dataset
        The front along `set`, in rising order of the first objective. Each objective is a
        variable, as its worst or mean over the conditions, and each parameter a coordinate.
        ``model.at(front.isel(set=3))`` is the model at one point. If no set meets the
        constraints, it holds the nearest miss with `feasible` false, and a warning says so.
        `nudge_loss` and `phase_loss` are the share of an objective that a set loses to its worst
        nudge and at its median phase, and the attribute `notes` says when they are wide.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space = Space("pareto", model, input, timing, threads)
    space.require_ranges()
    constraints = goals.constraints(subject_to, space)
    objectives = [
        Objective(quantity, sign)
        for sign, measures in ((1, minimize), (-1, maximize))
        for quantity in goals.quantities(measures, space)
    ]
    if len(objectives) < 2:
        raise ValueError(
            "pareto needs two objectives or more, such as minimize=['lag', 'jitter']. "
            "For one, use tune."
        )
    goals.require_distinct([objective.quantity for objective in objectives])
    constraints += goals.sane_limits(space, constraints)
    scorer = Scorer(space, objectives, constraints, over, metrics)
    population = check_count(population, "population", 8)
    evaluations = check_count(evaluations, "evaluations", population)

    apart = {label: space.on({label: one}) for label, one in space.inputs.items()}
    scorers = [*map(scorer.on, apart.values())] if each and space.several else [scorer]
    with progress_of("pareto", model, evaluations * len(scorers), progress) as bar:
        searcher = _Searcher(population, evaluations, seed, robust, bar.advance)
        fronts = [searcher.front(one) for one in scorers]
    for front in fronts:
        if not front["feasible"].all():
            warnings.warn(front.attrs["notes"], InfeasibleWarning, stacklevel=2)
    found = _stacked(dict(zip(apart, fronts, strict=True))) if each and space.several else fronts[0]
    return found.assign_attrs(provenance.attributes(space, seed))


@dataclass(frozen=True)
class _Searcher:
    population: int
    evaluations: int
    seed: int
    robust: bool
    advance: Callable[[int], None]

    def front(self, scorer: Scorer) -> xr.Dataset:
        space, random, first = scorer.space, generator(self.seed), []

        def judged(points: Floats) -> tuple[Floats, Floats]:
            (costs, violation, _), replayed = scorer.screened(space.values(points))
            first.append(costs[replayed])
            return costs, violation

        scouts = sobol(min(4 * self.population, self.evaluations), len(space.ranges), random)
        points, tried = self._evolve(judged, len(scorer.objectives), scouts, self.evaluations)
        values: Values = space.values(points)
        costs, violation, diverged = scorer(values)
        if np.isnan(costs).any(axis=1).all():
            raise goals.nothing_scored(space, tried, not diverged.all())

        prober = Prober(space, scorer, floor_of(first[0], np.nanmin(costs, axis=0)), random)
        nearby, notes = prober.near(values, 16, PHASES), []
        if violation.any():
            notes = [f"Nothing is feasible. The nearest miss has {listed(scorer.misses(values))}."]
        elif self.robust and nearby.fragile.mean() > _MANY:
            seeds = np.r_[points, scouts[: self.population]]
            steady = self._steady(prober, len(scorer.objectives), seeds)
            values = {name: np.r_[values[name], steady[name]] for name in values}
            nearby = prober.near(values, 48, PHASES)
        kept = nearby.violation == nearby.violation.min()
        if self.robust and (kept & ~nearby.fragile).any():
            if lucky := int((_unbeaten(nearby.own[:, 0]) & nearby.fragile).sum()):
                notes.append(
                    f"{lucky} sets that scored better were left out, as they lose their scores "
                    f"when nudged by {NUDGE:.1%}, or at another phase. robust=False keeps them."
                )
            kept &= ~nearby.fragile
        kept[kept] = _unbeaten(nearby.own[kept, 0])
        if fragile := int(nearby.fragile[kept].sum()):
            notes.append(
                f"The spread is wide: {fragile} of the {kept.sum()} sets lose their scores when "
                f"nudged by {NUDGE:.1%}, or at another phase. See nudge_loss and phase_loss."
            )
        about = {"evaluations": tried, "notes": " ".join(notes)}
        return _labelled(scorer, values, nearby, kept).assign_attrs(about)

    def _steady(self, prober: Prober, objectives: int, seeds: Floats) -> Values:
        def judged(points: Floats) -> tuple[Floats, Floats]:
            nearby = prober.rough_check(points)
            return nearby.sure_costs, nearby.sure_violation + nearby.fragile

        space = prober.space
        budget = self.evaluations // (16 if space.splits else 2)
        return space.rounded(space.values(self._evolve(judged, objectives, seeds, budget)[0]))

    def _evolve(
        self,
        judged: Callable[[Floats], tuple[Floats, Floats]],
        objectives: int,
        scouts: Floats,
        evaluations: int,
    ) -> tuple[Floats, int]:
        """The points of the last front, or else the nearest miss; and how many were tried."""
        from pymoo.config import Config

        Config.warnings["not_compiled"] = False  # it would print to standard output
        from pymoo.algorithms.moo.nsga2 import NSGA2
        from pymoo.core.problem import Problem

        advance = self.advance

        class Sets(Problem):  # type: ignore[misc]
            def _evaluate(self, points: Floats, out: dict[str, Any], *_: Any, **__: Any) -> None:
                costs, violation = judged(np.clip(points, 0, 1))
                violation = np.where(np.isnan(costs).any(axis=1), search.UNUSABLE, violation)
                out["F"], out["G"] = search.ranked(costs), np.minimum(violation, search.UNUSABLE)
                advance(len(points))

        problem = Sets(scouts.shape[1], objectives, 1, xl=-search.MARGIN, xu=1 + search.MARGIN)
        algorithm = NSGA2(self.population, search.widened(scouts), return_least_infeasible=True)
        algorithm.setup(problem, termination=("n_gen", max(evaluations, 1)), seed=self.seed)
        while algorithm.has_next() and (
            not algorithm.is_initialized
            or algorithm.evaluator.n_eval + self.population <= evaluations
        ):
            algorithm.next()
        return np.clip(algorithm.opt.get("X"), 0, 1), int(algorithm.evaluator.n_eval)


def _unbeaten(costs: Floats) -> Flags:
    ours, theirs = costs[:, None], costs[None]
    beaten = np.asarray((theirs <= ours).all(axis=2) & (theirs < ours).any(axis=2))
    return np.asarray(~beaten.any(axis=1))


def _labelled(scorer: Scorer, values: Values, nearby: Nearby, kept: Flags) -> xr.Dataset:
    space, costs = scorer.space, nearby.own[:, 0]
    order = np.unique(costs[kept], axis=0, return_index=True)[1][:: scorer.objectives[0].sign]
    rows = np.flatnonzero(kept)[order]
    columns = {name: xr.DataArray(column[rows], dims=SET) for name, column in values.items()}
    coords = coordinates(columns, space.parameters)
    variables: dict[str, xr.Variable] = {}
    reported = scorer.reported({name: column[rows] for name, column in values.items()})
    for objective, column in zip(scorer.objectives, reported.T, strict=True):
        quantity, sense = objective.quantity, "minimize" if objective.sign > 0 else "maximize"
        attrs = {"units": quantity.unit, "long_name": quantity.doc, "sense": sense}
        holder = coords if quantity.name in coords else variables
        holder[quantity.name] = xr.Variable(SET, column, attrs)
    variables["feasible"] = xr.Variable(SET, nearby.violation[rows] == 0)
    for name, doc in _LOSSES.items():
        loss = getattr(nearby, name)[rows].max(axis=1)
        variables[name] = xr.Variable(SET, loss, {"units": "1", "long_name": doc})
    attrs = space.run_at({name: own[:1] for name, own in columns.items()}, metrics=[]).attrs
    names = [objective.quantity.name for objective in scorer.objectives]
    return xr.Dataset(variables, coords, attrs | {"objectives": names})


def _stacked(fronts: dict[Any, xr.Dataset]) -> xr.Dataset:
    numbered = [front.assign_coords({SET: range(front.sizes[SET])}) for front in fronts.values()]
    stacked = xr.concat(
        numbered,
        MOTION,
        data_vars="all",
        coords="all",
        join="outer",
        fill_value={"feasible": True},
        combine_attrs="drop_conflicts",
    )
    notes = [f"{label}: {own.notes}" for label, own in fronts.items() if own.notes]
    about = {
        "input": ", ".join(dict.fromkeys(front.attrs["input"] for front in numbered)),
        "evaluations": sum(front.attrs["evaluations"] for front in numbered),
        "notes": " ".join(notes),
    }
    return stacked.drop_vars(SET).assign_coords({MOTION: labels(fronts)}).assign_attrs(about)
