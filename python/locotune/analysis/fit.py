"""`fit`: the parameters behind a logged trajectory."""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import identify, logged, pooling, provenance, recovering
from locotune.analysis.answers import Searched
from locotune.analysis.matching import Course, Matcher, needless
from locotune.analysis.recovering import Recovered
from locotune.analysis.space import Space, check_count, generator, progress_of
from locotune.core import clock
from locotune.core.batch import simulate
from locotune.core.display import Block, amount, listed
from locotune.core.files import PathLike
from locotune.core.inputs import join, labelled
from locotune.core.model import Model, require_model
from locotune.core.parameters import Floats, Parameterized
from locotune.core.ranges import Range

Log = PathLike | xr.Dataset

_WIDER = 4  # a game's gains need not be the usual ones


@dataclass(frozen=True, repr=False, eq=False)
class Fitted(Searched):
    """What `fit` found.

    Attributes
    ----------
    model
        The model with the fitted value in place of each range.
    parameters, errors
        Those values and their standard errors, which are infinite where the log sets no limit,
        and where the fit leaves more than noise.
    unidentified
        For each parameter that the log does not pin down within 10%, the reason.
    residuals
        The rms distance from the log for each trace, in its unit, or degrees for a rotation.
    run
        What `simulate` gives for the fitted model.
    each, intervals
        With several logs: each one's own fit along `motion`, with errors such as `damping_error`,
        and a 95% bootstrap interval for each of the pooled `parameters`.
    seed, ranges, version, digest
        What it was made from. The digest is the SHA-256 of the log's numbers.
    notes
        What to know before trusting the answer, in words.
    """

    model: Model
    parameters: dict[str, float]
    errors: dict[str, float]
    unidentified: dict[str, str]
    residuals: dict[str, float]
    run: xr.Dataset
    notes: list[str]
    units: dict[str, str] = field(kw_only=True)

    def _blocks(self) -> list[Block]:
        rows = [["", "fitted", "standard error", ""]]
        for name, value in self.parameters.items():
            error, doubt = self.errors[name], self.unidentified.get(name)
            verdict = f"not pinned down: {doubt}" if doubt else ""
            shown = f"{error:.2g}" if np.isfinite(error) else ""
            rows.append([name, amount(value, self.units[name]), shown, verdict])
        left = [f"{amount(v, self.units[k])} in {k}" for k, v in self.residuals.items()]
        rate = f" at {self.run.attrs['rate']:g} Hz" if "rate" in self.run.attrs else ""
        logs = "log" if self.each is None else "logs"
        return [
            f"{type(self.model).__name__}{rate} is off the {logs} by {listed(left)}, rms.",
            rows,
            *pooling.blocks(self.each, self.parameters, self.intervals),
            *self.notes,
        ]


def fit(
    model: Model,
    log: Log | Sequence[Log] | Mapping[Any, Log],
    input: Any = None,
    *,
    rate: float | None = None,
    variables: str | Iterable[str] | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Fitted:
    """Recover parameters from a logged trajectory, and say which the log cannot pin down.

    Parameters
    ----------
    model
        With a `Range` for each parameter to recover, and the game's value for the rest. With no
        range at all, the gains that were not given are recovered.
    log
        A file from the component that `export.logger` writes; or a Dataset laid out as `simulate`'s
        result for one set, with the state after each fixed step. Its rows may be missing or NaN.
        A list or dict of logs is fitted one by one, and pooled.
    input
        What drove the game. By default, the targets or the controls in the log. For several logs,
        one input for all, or a list or dict with one for each.
    rate
        By default, the log's.
    variables
        The traces to match. By default, every position and rotation that the log has.
    evaluations
        The most sets for one search of the whole space. By default it depends on the log's length,
        and the search is repeated, up to eight times, while more than noise is left.
    seed, threads, progress
        As for `tune`.
    """
    require_model(model, "fit")
    if evaluations is not None:
        check_count(evaluations, "evaluations", 10)
    logs = logged.several(log, model)
    inputs = _inputs(input, logs)
    model = _with_ranges(model, list(inputs.values()))
    variables = variables if isinstance(variables, str | None) else list(variables)
    with progress_of("fit", model, 0, progress) as bar:
        fitter = _Fitter(rate, variables, evaluations, seed, threads, bar.advance)
        if logs is None:
            return fitter.alone(model, logged.as_log(log, model), input)[0]
        fits = {label: fitter.alone(model, own, inputs[label]) for label, own in logs.items()}
        return fitter.pooled(model, fits, log if isinstance(log, xr.Dataset) else logs)


@dataclass(frozen=True)
class _Fitter:
    rate: float | None
    variables: str | list[str] | None
    evaluations: int | None
    seed: int
    threads: int | None
    advance: Callable[[int], None]

    def alone(self, model: Model, given: xr.Dataset, input: Any) -> tuple[Fitted, Course]:
        log = logged.check_log(given)
        rate = logged.rate_of(log) if self.rate is None else self.rate
        rate = clock.PARAMETERS["rate"].check_scalar(rate, "fit")
        model = model.replayer().adapted(log)
        starts = [self._matcher(model, log, input, rate)]
        if input is None and model.options().get("initial") is None and log.sizes["time"] >= 8:
            # A game's log may begin anywhere, and in mid-flight. The model may refuse that start.
            with contextlib.suppress(ValueError):
                stepwise = "position" in log and not logged.setting(log, "frame_rate")
                if resumed := stepwise and model.replayer().resumed(log, 1, rate):
                    starts.append(self._matcher(resumed[0], resumed[1], None, rate))

        matcher, found, notes = starts[0], self._survey(starts[0]), model.replayer().remarks(log)
        if len(starts) > 1 and not found.explained:
            with contextlib.suppress(ValueError):
                other = self._survey(starts[1])
                if other.cost < 0.9 * found.cost and _begins_in_flight(
                    matcher, starts[1], other.point
                ):
                    matcher, found = starts[1], other
                    notes.append("It starts from the log's second row, which fits better.")
        if not found.explained and self.evaluations is None:
            found = recovering.persist(matcher, found, matcher.budget(), generator(self.seed + 1))
        fields = self._judged(matcher, found.point, found.rivals, notes)
        values, space = fields["parameters"], matcher.space
        run, origin = space.run_at(values, simulate), provenance.of(space, self.seed, given)
        return Fitted(model.with_values(values), run=run, **fields, **origin), matcher.courses[0]

    def pooled(self, model: Model, fits: dict[Any, tuple[Fitted, Course]], logs: Any) -> Fitted:
        courses = [course for _, course in fits.values()]
        matcher, space = Matcher(courses, self.advance), courses[0].space
        for course in courses:
            course.weigh_plainly()
        answers = np.array([space.point(own.parameters) for own, _ in fits.values()])
        ends = np.array([matcher.polish(start) for start in (*answers[:8], answers.mean(axis=0))])
        point = ends[np.argmin([matcher.cost(end) for end in ends])]
        notes = [
            f"In {label} alone, the log does not pin down {listed(list(own.unidentified))}."
            for label, (own, _) in fits.items()
            if own.unidentified
        ]
        fields = self._judged(matcher, point, np.r_[answers, ends], notes, pooled=True)
        values = fields["parameters"]

        def score(points: Floats) -> tuple[Floats, Floats]:
            costs = matcher.by_course(space.values(points))
            return costs, np.zeros(costs.shape)

        points = np.r_[[space.point(values)], answers]
        rows = {
            label: own.parameters | {f"{name}_error": e for name, e in own.errors.items()}
            for label, (own, _) in fits.items()
        }
        units = {f"{name}_error": p.unit for name, p in space.parameters.items()}
        return Fitted(
            model.with_values(values),
            run=join([course.space.run_at(values, simulate) for course in courses], list(fits)),
            each=pooling.each(space, rows, **units),
            intervals=pooling.intervals(space, score, points, "mean", generator(self.seed)),
            **fields,
            **provenance.of(space, self.seed, logs),
        )

    def _matcher(self, model: Model, log: xr.Dataset, input: Any, rate: float) -> Matcher:
        names = logged.variables_of(log, model, self.variables, own_input=input is None)
        timing = {"rate": rate, "frame_rate": logged.setting(log, "frame_rate")}
        timing["phase"] = 0 if input is None else logged.setting(log, "phase") or 0
        row_rate = (model.replayer().rows_are_frames and timing["frame_rate"]) or rate
        steps = logged.steps_of(log, row_rate, from_first_row=input is None)
        if input is None:
            input = logged.input_of(log, model, steps / row_rate, "Pass the input after the log.")
        space = Space("fit", model, input, timing, self.threads)
        space.require_ranges()
        return Matcher([Course(space, logged.expected_of(log, names, steps))], self.advance)

    def _survey(self, matcher: Matcher) -> Recovered:
        start, budget = matcher.space.point(matcher.space.defaults()), matcher.budget()
        return recovering.survey(matcher, start, self.evaluations or budget, generator(self.seed))

    def _judged(
        self,
        matcher: Matcher,
        point: Floats,
        rivals: Floats,
        notes: list[str],
        pooled: bool = False,
    ) -> dict[str, Any]:
        """The fields of a `Fitted` that say what was found, and how sure it is."""
        space = matcher.space
        if not pooled or all(left.explained for *_, left in identify.leftovers(matcher, point)):
            identify.weigh_by_noise(matcher, point)
            point = matcher.polish(point)
            usual = space.point(space.defaults())
            idle = needless(matcher.cost, point, usual, matcher.cost(point) + 1e-4)
            point, profiles = identify.profiles(matcher, np.where(idle, usual, point), rivals)
            misfits = _misfits(matcher, point)
        else:
            doubt = identify.Profile(np.inf, "no one set explains all of the logs")
            profiles, misfits = dict.fromkeys(space.ranges, doubt), []
        values = space.one(point)
        unidentified = {name: p.doubt for name, p in profiles.items() if p.doubt}
        bounds = space.bound_notes(values, "The truth may lie beyond it, so widen the range.")
        residuals = matcher.rms(space.values(point[None]))
        return {
            "parameters": values,
            "errors": {name: profile.error for name, profile in profiles.items()},
            "unidentified": unidentified,
            "residuals": {name: float(own[0]) for name, own in residuals.items()},
            "notes": [
                *notes,
                *(v for k, v in bounds.items() if k not in unidentified or misfits),
                *misfits,
            ],
            "units": matcher.units() | {name: p.unit for name, p in space.parameters.items()},
        }


def _inputs(input: Any, logs: Mapping[Any, xr.Dataset] | None) -> dict[Any, Any]:
    """The input of each log."""
    inputs = labelled(input)
    if inputs is None:
        return dict.fromkeys(logs or [0], input)
    if logs is None:
        raise TypeError("fit takes the one input that drove the log, not a list.")
    if not isinstance(input, dict) and len(inputs) == len(logs):
        return dict(zip(logs, inputs.values(), strict=True))
    if inputs.keys() != logs.keys():
        raise ValueError(
            f"the logs are {list(logs)} and the inputs are {list(inputs)}. Give one for each log."
        )
    return inputs


def _with_ranges(model: Model, inputs: list[Any]) -> Model:
    parts = [part for part in (*model.parts().values(), *inputs) if isinstance(part, Parameterized)]
    swept = [(name, getattr(part, name)) for part in parts for name in part.swept_names()]
    for name, value in swept:
        if not isinstance(value, Range):
            raise ValueError(f"{name} is an array, and fit needs one value or a Range.")
    return model if swept else model.with_values(wide_ranges(model))


def wide_ranges(model: Model) -> dict[str, Range]:
    """For each of the usual gains that was not given."""
    ranges = {}
    for name, span in model.usual_ranges().items():
        limits = model.parameters[name]
        if name not in model.given:
            low, high = max(span.low / _WIDER, limits.low), min(span.high * _WIDER, limits.high)
            wider = limits.kind == "real" and span.low > 0
            ranges[name] = Range(low, high, log=True) if wider else span
    return ranges


def _begins_in_flight(own: Matcher, resumed: Matcher, point: Floats) -> bool:
    """Whether the model's own start is off at once. A search that was merely luckier is no sign."""

    def opening(matcher: Matcher, rows: slice) -> float:
        gaps = next(matcher.courses[0].weighted(matcher.space.values(point[None])))
        return float(np.nan_to_num(sum((gap[0, rows] ** 2).sum() for gap in gaps), nan=np.inf))

    return opening(resumed, slice(6)) < opening(own, slice(2, 8)) / 2


def _misfits(matcher: Matcher, point: Floats) -> list[str]:
    unexplained = {
        name: left.rms / left.noise
        for _, name, left in identify.leftovers(matcher, point)
        if not left.explained
    }
    if not unexplained:
        return []
    times = max(unexplained.values())
    size = f"up to {times:,.0f} times the log's noise" if times >= 2 else "too smooth to be noise"
    return [
        f"The model does not explain the log's {listed(list(unexplained))}: what is left is "
        f"{size}. Check the kind of model, the rate, the start, the ranges and the values that "
        "are held fixed. If those are right, the search has missed the truth: try a shorter "
        "log, narrower ranges or another seed."
    ]
