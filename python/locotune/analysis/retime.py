"""`retime`: the parameters that behave most alike at another physics rate."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import goals, pooling, provenance
from locotune.analysis.answers import Searched
from locotune.analysis.likeness import Likeness, SameMetrics, SamePath
from locotune.analysis.matching import needless
from locotune.analysis.population import Values, as_population
from locotune.analysis.robust import Prober, Spread, doubts, spreads
from locotune.analysis.scoring import Scorer, Scores
from locotune.analysis.space import Space, check_count, generator, progress_of, require_one_set
from locotune.analysis.tuned import side_by_side, spread_in_words
from locotune.core import clock
from locotune.core.batch import simulate
from locotune.core.display import Block, amount, listed
from locotune.core.errors import suggestion
from locotune.core.model import Model, require_model
from locotune.core.parameters import Floats
from locotune.core.ranges import Range

_NOT_WORTH_A_CHANGE = 1.01  # times the cost


@dataclass(frozen=True, repr=False, eq=False)
class Retimed(Searched):
    """What `retime` found.

    Attributes
    ----------
    model
        The model for the new rate.
    parameters
        The values in it that changed.
    difference, unchanged_difference
        How far from the original it stays, and how far the unchanged model would be. For each
        pose this is the rms distance, in metres or degrees; for each metric to `match`, the gap.
    original, unchanged, metrics
        The metrics at the old rate, at the new with nothing changed, and at the new once retimed.
    runs
        What `simulate` gives for those three, as "original", "unchanged" and "retimed".
    spread
        The least, median and greatest of the first `difference` over "nudges" of up to 0.3%, and
        over "phase".
    each, intervals
        With several inputs: the values that suit each alone, along `motion`, and a 95% bootstrap
        interval for each of the pooled values.
    failure, seed, ranges, version, digest
        As for `Tuned`.
    notes
        What to know before trusting the answer, in words.
    """

    model: Model
    parameters: dict[str, float]
    difference: dict[str, float]
    unchanged_difference: dict[str, float]
    original: xr.Dataset
    unchanged: xr.Dataset
    metrics: xr.Dataset
    runs: dict[str, xr.Dataset]
    notes: list[str]
    units: dict[str, str] = field(kw_only=True)
    spread: dict[str, Spread] = field(kw_only=True)

    def _blocks(self) -> list[Block]:
        old, new = (f"{result.attrs['rate']:g} Hz" for result in (self.original, self.metrics))
        gaps = [["difference from " + old, "unchanged", "retimed"]]
        for name, left in self.difference.items():
            was, unit = self.unchanged_difference[name], self.units[name]
            gaps.append(
                [name, "diverged" if np.isnan(was) else amount(was, unit), amount(left, unit)]
            )
        columns = {old: self.original, f"{new}, unchanged": self.unchanged}
        columns[f"{new}, retimed"] = self.metrics
        table = side_by_side(columns, {name: self.units[name] for name in self.parameters})
        first = next(iter(self.difference))
        values = {k: self.metrics.attrs[k] for k in self.ranges if k in self.metrics.attrs}
        return [
            f"{type(self.model).__name__} from {old} to {new}.",
            gaps,
            table,
            *pooling.blocks(self.each, values, self.intervals),
            *spread_in_words(self.spread, f"the difference in {first}", self.units[first]),
            *self.notes,
        ]


def retime(
    model: Model,
    input: Any = None,
    *,
    rate: float = 50,
    to: float = 90,
    vary: str | Iterable[str] | Mapping[str, Range] | None = None,
    match: str | Iterable[str] | None = None,
    evaluations: int | None = None,
    robust: bool = True,
    each: bool = True,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Retimed:
    """Find the parameters that behave at the rate `to` as the model does at `rate`.

    Parameters
    ----------
    model, input
        As for `simulate`, with one value for each parameter. The input should do what matters to
        you: a parameter that it does not exercise is left as it is. A list or dict of inputs is
        matched together, and one by one.
    vary
        The parameters that may change, named as in a sweep; or a dict with a `Range` for each. By
        default, the model's gains.
    match
        Metrics to keep, such as ``["apex", "air_time"]``. By default the path itself is kept.
    evaluations
        The most sets for the global search. By default it depends on the input's length.
    robust, each, seed, threads, progress
        As for `tune`.
    """
    require_model(model, "retime")
    rate = clock.PARAMETERS["rate"].check_scalar(rate, "retime")
    to = clock.PARAMETERS["rate"]._replace(name="to").check_scalar(to, "retime")
    require_one_set(model, input, "retime")
    if evaluations is not None:
        check_count(evaluations, "evaluations", 10)
    old = Space("retime", model, input, {"rate": rate}, threads)
    original = old.run_at({})
    if original["diverged"].any():
        raise ValueError(
            f"the model diverges at {rate:g} Hz, so there is no behaviour to keep. "
            f"check(model, rate={rate:g}) says why."
        )
    ranged = model.with_values(_ranges(model, vary, model.retime_factor(rate, to)))
    space = Space("retime", ranged, input, {"rate": to, "phase": 0}, threads)
    given = {name: original.attrs[name] for name in space.ranges}
    names = None if match is None else [match] if isinstance(match, str) else list(match)

    with progress_of("retime", model, 0, progress) as bar:

        def likeness(input: Any, phase: float = 0) -> Likeness:
            """Both rates read the input later by the same time, a share of the shorter step."""
            shift = phase / max(rate, to)
            was = Space("retime", model, input, {"rate": rate, "phase": shift * rate}, threads)
            now = Space("retime", ranged, input, {"rate": to, "phase": shift * to}, threads)
            if names is None:
                return SamePath(was, now, given, bar.advance)
            return SameMetrics(was, now, given, bar.advance, names)

        def best(alike: Likeness) -> dict[str, float]:
            return _best(alike, evaluations, robust, generator(seed), bar.advance)

        alike = likeness(input)
        values, pooled = best(alike), {}
        if each and len(space.inputs) > 1:
            rows = {label: best(likeness(one)) for label, one in space.inputs.items()}
            pooled = _pooled(alike, values, rows, generator(seed))
        spread, wide = _spread(alike, lambda phase: likeness(input, phase), values, seed)

    changes = {name: value for name, value in values.items() if value != given[name]}
    failure = _failure(space, original, values)
    bounds = space.bound_notes(values, "A wider range may match better.")
    notes = [f"This is no answer: the run {failure}, unlike the original."] if failure else wide
    notes += [note for name, note in bounds.items() if name in changes]
    notes += alike.remarks(as_population(values))
    if same := [name for name in given if name not in changes]:
        notes.append(f"On this input nothing is gained by changing {listed(same)}.")
    runs = {"original": old.run_at({}, simulate)}
    runs |= {
        k: space.run_at(v, simulate) for k, v in {"unchanged": given, "retimed": values}.items()
    }
    before, after = (
        {name: float(gap[0]) for name, gap in alike.gaps(as_population(own)).items()}
        for own in (given, values)
    )
    return Retimed(
        model.with_values(changes),
        changes,
        after,
        before,
        original,
        space.run_at(given),
        space.run_at(values),
        runs,
        notes,
        units=alike.units | {name: p.unit for name, p in space.parameters.items()},
        spread=spread,
        failure=failure,
        **pooled,
        **provenance.of(space, seed),
    )


def _best(
    alike: Likeness,
    evaluations: int | None,
    robust: bool,
    random: np.random.Generator,
    advance: Callable[[int], None],
) -> dict[str, float]:
    space, start = alike.space, alike.space.point(alike.given)
    budget = evaluations or alike.budget
    point, seeds = alike.search(budget, random)
    best = space.one(point)
    prober = Prober(space, lambda v: _scores(alike.distance(v)), alike.floor, random, shifts=False)
    values = as_population(best)
    if robust and prober.check(values).fragile[0]:
        steadier = prober.steadier(values, np.r_[[start], seeds], budget // 6, advance)
        best = space.first(steadier or values)

    def cost(point: Floats) -> float:
        return float(np.nan_to_num(alike.by_input(space.values(point[None])).sum(), nan=np.inf))

    point = space.point(best)
    stays = needless(cost, point, start, _NOT_WORTH_A_CHANGE * cost(point) + 1e-12)
    return {
        name: was
        if back and space.ranges[name].low <= was <= space.ranges[name].high
        else best[name]
        for (name, was), back in zip(alike.given.items(), stays, strict=True)
    }


def _scores(costs: Floats) -> Scores:
    return Scores(costs[:, None], np.zeros(len(costs)), np.isnan(costs))


def _spread(
    alike: Likeness, shifted: Callable[[float], Likeness], values: dict[str, float], seed: int
) -> tuple[dict[str, Spread], list[str]]:
    name = next(iter(alike.units))

    def score(values: Values) -> Scores:
        if "phase" not in values:
            return _scores(alike.gaps(values)[name])
        one = {key: column[:1] for key, column in values.items() if key != "phase"}
        return _scores(np.concatenate([shifted(p).gaps(one)[name] for p in values["phase"]]))

    floor = np.array([alike.size(name)])
    nearby = Prober(alike.space, score, floor, generator(seed)).check(as_population(values))
    spread = spreads(nearby, 1)
    return spread, doubts(nearby, spread, f"the difference in {name}", alike.units[name])


def _pooled(
    alike: Likeness,
    values: dict[str, float],
    rows: dict[Any, dict[str, float]],
    random: np.random.Generator,
) -> dict[str, Any]:
    space = alike.space

    def score(points: Floats) -> tuple[Floats, Floats]:
        costs = alike.by_input(space.values(points))
        return costs, np.zeros(costs.shape)

    answers = np.array([space.point(own) for own in (values, *rows.values())])
    intervals = pooling.intervals(space, score, answers, "mean", random)
    return {"each": pooling.each(space, rows), "intervals": intervals}


def _failure(space: Space, original: xr.Dataset, values: dict[str, float]) -> str | None:
    """What the retimed run does that makes it no answer, unless the original did so too."""
    for limit, words in goals.sane_limits(space, []).items():
        sane_before = not limit.miss(np.ravel(original[limit.quantity.name]))
        if sane_before and Scorer(space, [], [limit], "worst", []).misses(as_population(values)):
            return words
    return None


def _ranges(model: Model, vary: Any, factor: float) -> dict[str, Range]:
    known: dict[str, Any] = {
        prefix + name: (part.parameters[name], value)
        for prefix, part in model.parts().items()
        for name, value in part.values.items()
    }
    names = model.timed_names() if vary is None else vary
    if not isinstance(names, Iterable):
        raise TypeError(f"vary must be names, or a dict of ranges, not {vary!r:.60}.")
    ranges = {}
    for name in [names] if isinstance(names, str) else names:
        if name not in known:
            raise ValueError(f"the model has no parameter {name!r}. {suggestion(name, known)}")
        parameter, value = known[name]
        span = vary[name] if isinstance(vary, Mapping) else parameter.around(value, factor)
        if isinstance(span, Range):
            ranges[name] = span
        elif vary is not None:
            raise ValueError(
                f"retime needs a range for {name}, which is {value}. "
                f"Pass vary={{{name!r}: Range(low, high)}}."
            )
    if not ranges:
        raise ValueError("retime has no parameter to change. Name some with vary=.")
    return ranges
