"""`retime`: the parameters that behave most alike at another physics rate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import goals, matching, search
from locotune.analysis.space import SET, Space, check_count, generator, progress_of
from locotune.analysis.tune import side_by_side
from locotune.core import clock
from locotune.core.batch import simulate, sweep
from locotune.core.display import Block, Shown, amount, listed
from locotune.core.errors import suggestion
from locotune.core.model import Model, require_model
from locotune.core.parameters import Floats, Parameterized
from locotune.core.progress import Progress
from locotune.core.ranges import Range
from locotune.core.replay import rows_of

_NOT_WORTH_A_CHANGE = 1.01  # times the cost
_PULL = 0.1  # toward the original: doubling a parameter has to save 5% of the cost
_UNFELT = 1e-3  # m
_MORE_OVERSHOOT = 0.01


@dataclass(frozen=True, repr=False, eq=False)
class Retimed(Shown):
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
    _units: dict[str, str] = field(kw_only=True)

    def _blocks(self) -> list[Block]:
        old, new = (f"{result.attrs['rate']:g} Hz" for result in (self.original, self.metrics))
        gaps = [["difference from " + old, "unchanged", "retimed"]]
        for name, left in self.difference.items():
            was, unit = self.unchanged_difference[name], self._units[name]
            gaps.append(
                [name, "diverged" if np.isnan(was) else amount(was, unit), amount(left, unit)]
            )
        columns = {old: self.original, f"{new}, unchanged": self.unchanged}
        columns[f"{new}, retimed"] = self.metrics
        table = side_by_side(columns, {name: self._units[name] for name in self.parameters})
        return [f"{type(self.model).__name__} from {old} to {new}.", gaps, table, *self.notes]


def retime(
    model: Model,
    input: Any = None,
    *,
    rate: float = 50,
    to: float = 90,
    vary: str | Iterable[str] | Mapping[str, Range] | None = None,
    match: str | Iterable[str] | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Retimed:
    """Find the parameters that behave at the rate `to` as the model does at `rate`.

    Parameters
    ----------
    model, input
        As for `simulate`, with one value for each parameter. The input should do what matters to
        you: a parameter that it does not exercise is left as it is.
    vary
        The parameters that may change, named as in a sweep; or a dict with a `Range` for each. By
        default, the model's gains.
    match
        Metrics to keep, such as ``["apex", "air_time"]``. By default the path itself is kept.
    evaluations
        The most sets for the global search. By default it depends on the input's length.
    seed, threads, progress
        As for `tune`.
    """
    require_model(model, "retime")
    rate = clock.PARAMETERS["rate"].check_scalar(rate, "retime")
    to = clock.PARAMETERS["rate"]._replace(name="to").check_scalar(to, "retime")
    for part in (*model.parts().values(), input):
        if isinstance(part, Parameterized):
            part.require_fixed("retime needs")
    options: dict[str, Any] = {"threads": threads, "progress": False}
    original = sweep(model, input, rate=rate, **options)
    if original["diverged"]:
        raise ValueError(
            f"the model diverges at {rate:g} Hz, so there is no behaviour to keep. "
            f"check(model, rate={rate:g}) says why."
        )
    ranges = _ranges(model, vary, model.retime_factor(rate, to))
    space = Space("retime", model.with_values(ranges), input, {"rate": to}, threads)
    given = {name: original.attrs[name] for name in space.ranges}
    start, random = space.point(given), generator(seed)
    if evaluations is not None:
        check_count(evaluations, "evaluations", 10)

    unchanged = sweep(model, input, rate=to, **options)
    runs = {"original": simulate(model, input, rate=rate, **options)}
    runs["unchanged"] = simulate(model, input, rate=to, **options)
    with progress_of("retime", model, 0, progress) as bar:
        if match is None:
            expected = _expected(model, runs["original"], runs["unchanged"])
            matcher = matching.Matcher(space, expected, bar)
            matcher.missing_counts = False  # another rate catches a brief miss, or skips it
            matcher.weigh_alike(runs["unchanged"], _UNFELT)
            _restrain(matcher, given, original, unchanged)
            cost, best = matcher.cost, matcher.solve(start, evaluations or matcher.budget(), random)
        else:
            names = [match] if isinstance(match, str) else list(match)
            cost, best = _match_metrics(space, names, original, start, evaluations, random, bar)
        stays = matching.needless(cost, best, start, _NOT_WORTH_A_CHANGE * cost(best) + 1e-12)
    changes = {
        name: value
        for (name, value), back in zip(space.one(best).items(), stays, strict=True)
        if value != given[name] and not (back and _holds(ranges[name], given[name]))
    }

    retimed = model.with_values(changes)
    runs["retimed"] = simulate(retimed, input, rate=to, **options)
    metrics = sweep(retimed, input, rate=to, **options)
    if match is None:
        before, after = (matcher.rms(runs[name]) for name in ("unchanged", "retimed"))
        units = {name: matcher.unit_of(name) for name in after}
    else:
        before, after = (
            {name: float(abs(result[name] - original[name])) for name in names}
            for result in (unchanged, metrics)
        )
        units = {name: model.metrics[name].unit for name in names}

    notes = [n for n in space.bound_notes(given | changes) if n.split()[0] in changes]
    if match is None and "target_position" in runs["original"]:
        notes += _sag(matcher, runs["retimed"])
    if same := [name for name in given if name not in changes]:
        notes.append(f"On this input nothing is gained by changing {listed(same)}.")
    units |= {name: parameter.unit for name, parameter in space.parameters.items()}
    return Retimed(
        retimed, changes, after, before, original, unchanged, metrics, runs, notes, _units=units
    )


def _sag(matcher: matching.Matcher, run: xr.Dataset) -> list[str]:
    """Gains cannot set a hand's sag apart from its lag, so the sag is often what is left."""
    (gap,) = matcher.compare(run)["position"]
    rise = gap[:, 1].mean()
    if not (rise**2 > 0.5 * (gap**2).sum(axis=1).mean() and abs(rise) > 1e-4):
        return []
    return [
        f"Most of what is left is steady: the hand hangs {1000 * abs(rise):.2g} mm "
        f"{'higher' if rise > 0 else 'lower'} under gravity. With gravity=0 it does not sag at all."
    ]


def _holds(span: Range, value: float) -> bool:
    return span.low <= value <= span.high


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


def _restrain(
    matcher: matching.Matcher, given: dict[str, float], original: xr.Dataset, unchanged: xr.Dataset
) -> None:
    """One input can be matched in ways that would feel wrong on the next. So a large change has
    to earn its keep, and a hand may not buy a closer path by ringing."""
    rings = "overshoot" in original
    allowed = float(np.fmax(original["overshoot"], unchanged["overshoot"])) if rings else 0
    matcher.metrics = ["overshoot"] if rings else None

    def penalty(run: xr.Dataset) -> Floats:
        factor = np.ones(run.sizes[SET])
        for name, span in matcher.space.ranges.items():
            values, was = run[name].values, given[name]
            linear = (values - was) / (span.high - span.low)
            factor += _PULL * (np.log(values / was) if span.low > 0 and was > 0 else linear) ** 2
        if rings:
            factor += (np.maximum(run["overshoot"].values - allowed, 0) / _MORE_OVERSHOOT) ** 2
        return factor

    matcher.penalty = penalty


def _expected(model: Model, old: xr.Dataset, new: xr.Dataset) -> dict[str, Floats]:
    """The old run's poses at the new run's steps."""
    # A row holds the state after its step. A free body has then moved on by that step, whereas
    # whatever follows a target is judged against the one that the step read.
    free = "velocity" in old and "target_position" not in old
    was, now = (run["time"].values + free / run.attrs["rate"] for run in (old, new))
    expected = {}
    for name in model.replayer().poses():
        values, target, offset = rows_of(old, name), f"target_{name}", np.zeros((1, 1))
        if target in old:  # an error interpolates well where the pose itself would not
            followed = rows_of(old, target)
            values = (
                matching.facing(values, followed) if len(values.T) == 4 else values
            ) - followed
            offset = rows_of(new, target)
        columns = [np.interp(now, was, column, np.nan, np.nan) for column in values.T]
        expected[name] = np.column_stack(columns) + offset
    return expected


def _match_metrics(
    space: Space,
    names: list[str],
    original: xr.Dataset,
    start: Floats,
    evaluations: int | None,
    random: np.random.Generator,
    bar: Progress,
) -> tuple[Any, Floats]:
    """The cost of a point, and the best point."""
    if not names:
        raise ValueError("match is empty. Name a metric, or leave it out to match the path.")
    for name in names:
        if name not in original or name == "diverged":
            known = [str(key) for key in original if key != "diverged"]
            raise ValueError(f"there is no metric {name!r} to match. {suggestion(name, known)}")
        if not np.isfinite(original[name]):
            what = "NaN" if np.isnan(original[name]) else "infinite"
            raise ValueError(f"{name} is {what} at the old rate, so it cannot be matched.")
    miss, _ = goals.aim({name: float(original[name]) for name in names}, space)
    judge = goals.Judge(space, None, "worst")
    scale = (abs(float(original[names[0]])) or 1) if len(names) == 1 else 1

    # A few metrics leave many answers, so a slight pull picks the one nearest to the original.
    def costs(points: Floats) -> Floats:
        bar.advance(len(points))
        missed = judge.cost(miss, 1, space.run(points, metrics=names)) / scale
        moved = np.abs(points - start).sum(axis=1)
        return search.ranked(missed * (1 + _PULL * moved) + 1e-3 * moved)

    found = search.evolve(costs, start, evaluations or 12_000, space.population, random)
    if found.cost == search.UNUSABLE:
        raise goals.nothing_scored(space, found.evaluations, any_stable=False)
    return lambda point: float(costs(point[None])[0]), found.point
