"""`fit`: the parameters behind a logged trajectory."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import identify, logged, matching, replaying, usual
from locotune.analysis.space import Space, check_count, generator, progress_of
from locotune.core import clock
from locotune.core.batch import simulate
from locotune.core.display import Block, Shown, amount, listed
from locotune.core.files import PathLike
from locotune.core.model import Model, require_model
from locotune.core.parameters import Floats, Parameterized
from locotune.core.ranges import Range

_EXACT = 1e-5  # m, or the turn that matches it
_WIDER = 4  # a game's gains need not be the usual ones


@dataclass(frozen=True, repr=False, eq=False)
class Fitted(Shown):
    """What `fit` found.

    Attributes
    ----------
    model
        The model with the fitted value in place of each range.
    parameters, errors
        Those values and their standard errors, which are infinite where the log sets no limit.
    unidentified
        For each parameter that the log does not pin down within 10%, the reason.
    residuals
        The rms distance from the log for each trace, in its unit, or degrees for a rotation.
    run
        What `simulate` gives for the fitted model.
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
    _units: dict[str, str] = field(kw_only=True)

    def _blocks(self) -> list[Block]:
        rows = [["", "fitted", "standard error", ""]]
        for name, value in self.parameters.items():
            error, doubt = self.errors[name], self.unidentified.get(name)
            verdict = f"not pinned down: {doubt}" if doubt else ""
            shown = f"{error:.2g}" if np.isfinite(error) else ""
            rows.append([name, amount(value, self._units[name]), shown, verdict])
        left = [f"{amount(v, self._units[k])} in {k}" for k, v in self.residuals.items()]
        name, rate = type(self.model).__name__, self.run.attrs["rate"]
        return [f"{name} at {rate:g} Hz is off the log by {listed(left)}, rms.", rows, *self.notes]


def fit(
    model: Model,
    log: PathLike | xr.Dataset,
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
    input
        What drove the game. By default, the targets or the controls in the log.
    rate
        By default, the log's.
    variables
        The traces to match. By default, every position and rotation that the log has.
    evaluations
        The most sets for the global search. By default it depends on the log's length.
    seed, threads, progress
        As for `tune`.
    """
    require_model(model, "fit")
    log = logged.check_log(log)
    rate = logged.rate_of(log) if rate is None else rate
    rate = clock.PARAMETERS["rate"].check_scalar(rate, "fit")
    if evaluations is not None:
        check_count(evaluations, "evaluations", 10)
    model = replaying.on_logged_rig(_with_ranges(model, input), log)
    names = logged.variables_of(log, model, variables, own_input=input is None)
    timing = {"rate": rate, "frame_rate": logged.setting(log, "frame_rate")}
    timing["phase"] = 0 if input is None else logged.setting(log, "phase") or 0
    row_rate = timing["frame_rate"] or rate

    def attempt(model: Model, log: xr.Dataset) -> tuple[matching.Matcher, Floats]:
        steps = logged.steps_of(log, row_rate, from_first_row=input is None)
        driver = replaying.input_of(log, model, steps / row_rate) if input is None else input
        space = Space("fit", model, driver, timing, threads)
        space.require_ranges()
        if space.several:
            raise TypeError("fit takes the one input that drove the log, not a list.")
        matcher = matching.Matcher(space, logged.expected_of(log, names, steps), bar)
        start, budget = space.point(space.defaults()), evaluations or matcher.budget()
        return matcher, matcher.solve(start, budget, generator(seed))

    notes = []
    with progress_of("fit", model, 0, progress) as bar:
        matcher, point = attempt(model, log)
        cost = matcher.cost(point)
        if input is None and row_rate == rate and cost > _EXACT**2 * matcher.steps:
            # A game's log may begin anywhere, and in mid-flight. The model may refuse that start.
            with contextlib.suppress(ValueError):
                resumed = logged.resumed(model, log, rate)
                other = resumed and attempt(*resumed)
                if other and other[0].cost(other[1]) < 0.9 * cost:
                    matcher, point = other
                    notes.append("It starts from the log's second row, which fits better.")

        space = matcher.space
        identify.weigh_by_noise(matcher, point)
        point = matcher.polish(point)
        usual_point = space.point(space.defaults())
        idle = matching.needless(matcher.cost, point, usual_point, matcher.cost(point) + 1e-4)
        point = np.where(idle, usual_point, point)
        point, profiles = identify.profiles(matcher, point)

    values = space.one(point)
    run = space.run_at(values, simulate)
    unidentified = {name: p.doubt for name, p in profiles.items() if p.doubt}
    notes += [n for n in space.bound_notes(values) if n.split()[0] not in unidentified]
    notes += _misfits(matcher, point, run)
    residuals = matcher.rms(run)
    units = {name: matcher.unit_of(name) for name in residuals}
    return Fitted(
        model.with_values(values),
        values,
        {name: p.error for name, p in profiles.items()},
        unidentified,
        residuals,
        run,
        notes,
        _units=units | {name: p.unit for name, p in space.parameters.items()},
    )


def _with_ranges(model: Model, input: Any) -> Model:
    parts = [part for part in (*model.parts().values(), input) if isinstance(part, Parameterized)]
    swept = [(name, getattr(part, name)) for part in parts for name in part.swept_names()]
    for name, value in swept:
        if not isinstance(value, Range):
            raise ValueError(f"{name} is an array, and fit needs one value or a Range.")
    if swept:
        return model
    ranges = {}
    for name, span in usual.usual_ranges(type(model)).items():
        limits = model.parameters[name]
        if name not in model.given:
            low, high = max(span.low / _WIDER, limits.low), min(span.high * _WIDER, limits.high)
            wider = limits.kind == "real" and span.low > 0
            ranges[name] = Range(low, high, log=True) if wider else span
    return model.with_values(ranges)


def _misfits(matcher: matching.Matcher, point: Floats, run: xr.Dataset) -> list[str]:
    """Noise changes from row to row. A residual that does not is the model's fault."""
    notes = []
    for name, (residual, *_) in next(matcher.differences(point[None])).items():
        values = matcher.expected[name]
        motion = values - values.mean(axis=0)
        if f"target_{name}" in run:
            target = replaying.rows_of(run, f"target_{name}")[matcher.rows[name]]
            motion = (
                values - target
                if len(values.T) < 4
                else 2 * (matching.facing(values, target) - target)
            )
        left, whole = (residual**2).sum(), (motion**2).sum()
        smooth = (np.diff(residual, axis=0) ** 2).sum() < left
        if smooth and left > 0.05**2 * whole + _EXACT**2 * len(values):
            notes.append(
                f"The model does not explain the log's {name}: what is left is not noise. Check "
                "the kind of model, the rate, the start, and the parameters that were held fixed."
            )
    return notes
