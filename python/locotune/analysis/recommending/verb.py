"""`recommend`: the gentlest gains that keep up with a motion."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.analysis import provenance, remarks
from locotune.analysis.recommending import fields, halves, remedies, words
from locotune.analysis.recommending.answer import FACTOR, FACTORS, Recommended
from locotune.analysis.recommending.aside import in_full, set_aside
from locotune.analysis.recommending.fields import Part
from locotune.analysis.recommending.gentlest import Best, Limits, Problem, Seeker, parted
from locotune.analysis.space import Space, check_count, progress_of
from locotune.analysis.tune import InfeasibleWarning
from locotune.core.demands import MOST_OVERSHOOT, RINGING, Demand
from locotune.core.display import listed
from locotune.core.errors import suggestion
from locotune.core.model import Model, example_call, require_model
from locotune.core.parameters import Parameter, Parameterized
from locotune.core.ranges import Range
from locotune.motion.example import example_motion

_WIDER = 4  # than the usual ranges, to begin with


def recommend(
    model: Model,
    input: Any = None,
    *,
    rate: ArrayLike = 50,
    within: float | None = None,
    within_angle: float | None = None,
    overshoot: float | None = None,
    frame_rate: ArrayLike | None = None,
    each: bool = True,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
    **tolerances: float | None,
) -> Recommended:
    """Find the gentlest gains that keep up with a motion within a tolerance, and do not ring.

    Gentlest is by behaviour: the least peak acceleration when the target jumps, which is what makes
    a hand shake, and shove what it touches. For a filter it is the least shake within a `lag`.

    Parameters
    ----------
    model
        Any hand or filter. Its usual gains are searched, unless they are given. A `Range` is
        searched too, and an array is a condition, in each of which the tolerance must hold.
        A load counts. A scene counts only in the traps, as no hand can follow a target into it.
    input
        A motion; or a list or dict of them, such as one for each participant. The gains are chosen
        on the busier half of each, and checked on the other. By default, the example motion.
    rate, frame_rate
        As for `sweep`.
    within, within_angle
        The most `position_rms`, in metres, and `angle_rms`, in degrees. By default 0.01 and 3.
    overshoot
        The most that it may pass a step, as a share of it. By default 0.01; or 0.2 for a law that
        cannot help overshooting.
    each
        With several motions, also find each one's own gains, and bootstrap the pooled ones.
    seed, threads, progress
        As for `tune`.
    **tolerances
        Those of other models, such as a filter's `lag`, in ms.

    Returns
    -------
    Recommended
        A `Tuned`. If the tolerance cannot be met, it holds the nearest gains and the `rate_needed`,
        and an `InfeasibleWarning` says so.
    """
    require_model(model, "recommend")
    asked = _tolerances(model, {"within": within, "within_angle": within_angle} | tolerances)
    if overshoot is not None:
        overshoot = Parameter("overshoot", "1", 0, 1e-4, 1, "").check_scalar(overshoot, "recommend")
    timing = {"rate": rate, "phase": 0, "frame_rate": frame_rate}
    model, aside, reasons = set_aside(model)
    ranged, open_ended = _with_ranges(model)
    space = Space(
        "recommend", ranged, example_motion() if input is None else input, timing, threads
    )
    _require_own_ranges(space)
    used = remarks.used(space)
    # The whole take has passed the check on a side that nobody named, and a half need not.
    named = ranged.replace(**{k: str(v) for k, v in ranged.options().items() if isinstance(v, str)})
    poses = {demand.pose for demand in model.demands()}
    split = {k: halves.split(halves.one_set(named), one, poses) for k, one in space.inputs.items()}
    seen = {pose: {label: own[pose].seen for label, own in split.items()} for pose in poses}

    with progress_of("recommend", model, 0, progress) as bar:
        settings = space.timing, threads, check_count(seed, "seed", 0), bar.advance
        whole = Problem(named, space.ranges, open_ended, model.demands(), seen, *settings)
        problems, stable = parted(whole)
        if moot := not any(problem.ranges for problem in problems):
            problems = [whole]  # all sets tie, and the defaults come first
        parts = [_solve(problem, asked, overshoot) for problem in problems if problem.ranges]
        chosen = {factor: _chosen(parts, factor) for factor in FACTORS}
        idle = {name: value for name, value in stable.items() if name not in chosen[1]}
        ranges = {k: v for part in parts for k, v in part.seeker.space.ranges.items()}
        base = named.with_values(idle | ranges)
        given = space.inputs if space.several else space.inputs[0]
        space = Space("recommend", base, given, timing, threads)
        tradeoff = fields.tradeoff(space, parts, chosen, asked)
        fixed = [d for problem in problems if not problem.ranges for d in problem.demands]
        missed, rate_needed = _missed(space, parts, fixed, tradeoff, asked)
        pooled = fields.each(space, parts) if each and len(space.inputs) > 1 else {}

    best = {name: chosen[1][name] for name in space.ranges}
    metrics, held = space.run_at(best), fields.held_out(space, split, best)
    bounds, first = space.on_bounds(best), model.demands()[0].error
    eased = (
        part for part in parts if overshoot is None and part.best[1].limits.overshoot == RINGING
    )
    notes = [
        *missed,
        *words.held_out(model, split, held, asked),
        *(words.must_overshoot(part.demands) for part in eased),
        *filter(None, (words.slack(model, p.demands, p.best[1], bounds) for p in parts)),
    ]
    notes += [*reasons, *in_full(space, best, aside)]
    if preset := [f"{k}={v}" for k, v in _also(model).items() if not isinstance(v, Range)]:
        notes.append(f"It sets {listed(preset)}, without which this law overshoots at any gains.")
    if unmoved := list(best if moot else idle):
        used.append(f"Left as they were, since they change nothing here: {listed(unmoved)}.")
    if missed:
        warnings.warn(" ".join(missed), InfeasibleWarning, stacklevel=2)
    answer, usual = ranged.with_values(idle | best).replace(**aside), space.defaults()
    return Recommended(
        model=answer,
        input=space.input_at(best),
        parameters=best,
        objective=first,
        value=float(abs(metrics[first]).max()),
        metrics=metrics,
        before=space.run_at(usual),
        feasible=not missed,
        on_bounds=bounds,
        held_out=held,
        held_out_value=None if held is None else float(abs(held[first]).max()),
        trials=fields.trials(space, parts, best),
        notes=notes,
        headline=words.headline(model, asked, space.timing["rate"], not missed),
        used=used,
        failure=None if all(part.best[1].calm for part in parts) else "rings",
        tolerances=asked,
        response=fields.response(space, best),
        response_before=fields.response(space, usual),
        tradeoff=tradeoff,
        rate_needed=rate_needed,
        traps=fields.traps(space, best, aside),
        **pooled,
        **provenance.of(space, seed),
    )


def _tolerances(model: Model, given: Mapping[str, Any]) -> dict[str, float]:
    """By the metric that each limits."""
    demands, name = model.demands(), type(model).__name__
    if not demands:
        raise TypeError(
            f"recommend takes a hand or a filter, such as {example_call()}, and {name} is neither. "
            "Use tune, and say what to tune it for."
        )
    known = [demand.argument for demand in demands]
    for key in (key for key, value in given.items() if value is not None and key not in known):
        raise TypeError(f"recommend has no {key}= for {name}. {suggestion(key, known)}")
    return {
        d.error: Parameter(d.argument, model.metrics[d.error].unit, 0, 1e-9, 1e6, "").check_scalar(
            d.default if given.get(d.argument) is None else given[d.argument], "recommend"
        )
        for d in demands
    }


def _with_ranges(model: Model) -> tuple[Model, frozenset[str]]:
    """The model with a range for each usual gain that was not given, and those that may widen."""
    ranges = {k: span for k, span in model.usual_ranges().items() if k not in model.given}
    open_ended = frozenset(
        k for k, v in ranges.items() if v.log and model.parameters[k].kind == "real"
    )
    for name in open_ended:
        span, limits = ranges[name], model.parameters[name]
        low, high = max(span.low / _WIDER, limits.low), min(span.high * _WIDER, limits.high)
        ranges[name] = Range(low, high, log=True)
    return model.with_values(_also(model) | ranges), open_ended


def _also(model: Model) -> dict[str, Any]:
    return {k: v for own in model.demands() for k, v in own.also.items() if k not in model.given}


def _require_own_ranges(space: Space) -> None:
    for one in space.inputs.values():
        if isinstance(one, Parameterized):
            one.require_fixed("recommend needs")
    for name in space.ranges.keys() & space.timing.keys():
        raise ValueError(f"{name} is a range, and recommend needs a number or a list of them.")
    if not space.ranges:
        raise ValueError(
            "recommend has nothing to choose, since every gain was given. Leave out those that it "
            "may change, or give a Range for each."
        )


def _solve(problem: Problem, asked: Mapping[str, float], overshoot: float | None) -> Part:
    seeker = Seeker(problem)
    limits = Limits(tuple(asked[d.error] for d in problem.demands), overshoot or MOST_OVERSHOOT)
    best = seeker.solve(limits)
    if overshoot is None and not best.calm:
        best = seeker.solve(limits := limits._replace(overshoot=RINGING))
    return Part(seeker, {f: best if f == 1 else seeker.solve(limits.times(f)) for f in FACTORS})


def _chosen(parts: list[Part], factor: float) -> dict[str, float]:
    return {name: v for part in parts for name, v in part.best[factor].parameters.items()}


def _missed(
    space: Space,
    parts: list[Part],
    fixed: list[Demand],
    tradeoff: xr.Dataset,
    asked: Mapping[str, float],
) -> tuple[list[str], float | None]:
    """What is not met and what would meet it, in words; and the rate that would."""
    model, notes, rate = space.model, [], None
    if failed := [part for part in parts if not part.best[1].met]:
        shortfalls = [text for p in failed for text in words.misses(model, p.demands, p.best[1])]
        ordered = [*failed, *(part for part in parts if part.best[1].met)]
        wishes = [(part.seeker.problem, part.best[1].limits) for part in ordered]
        rate, ways = remedies.rate_needed(wishes), remedies.other_ways(wishes[: len(failed)])
        notes.append(
            f"The tolerance cannot be met: at the nearest, {listed(shortfalls)}. "
            + words.remedies(rate, ways, searched=True)
        )
    for demand in fixed:
        error = abs(tradeoff[demand.error].sel({FACTOR: 1}).values[None])
        if not error <= asked[demand.error]:
            best = Best({}, np.nan_to_num(error, nan=np.inf), 0, Limits((asked[demand.error],), 0))
            shortfall = next(words.misses(model, [demand], best))
            notes.append(f"{shortfall}. {words.remedies(None, [], searched=False)}")
    return notes, rate
