"""How a hand answers a sudden move and a sudden turn of its target: how hard, and how far past."""

import math
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.batch import simulate, sweep
from locotune.core.demands import Demand
from locotune.core.model import Model, model_named
from locotune.core.parameters import Floats
from locotune.core.ranges import Range
from locotune.models.hands.linear import name_in
from locotune.models.hands.loads import Held
from locotune.motion.scripted import Step

_MOVE, _TURN = 0.1, 10.0  # m, as for the metric `overshoot`, and degrees
_WATCHED = 1.5  # s
_MANY_PASSES = 48
_SET_ASIDE = {
    "scene": "The errors are taken without the scene, since no hand can follow a target into it.",
    "throws": "Its throws do not bear on the gains: tune them for landing_error.",
}
_UNITS = {
    "shove": ("m/s^2", "Peak acceleration after a 0.1 m step"),
    "step_overshoot": ("1", "Overshoot of a 0.1 m step"),
    "twist": ("rad/s^2", "Peak angular acceleration after a 10 degree turn"),
    "turn_overshoot": ("1", "Overshoot of a 10 degree turn"),
}


def hand_demands(hand: Model) -> tuple[Demand, Demand]:
    def unlimited(*names: str | None) -> dict[str, float]:
        return dict.fromkeys(filter(None, names), math.inf)

    def of_a_pid(filter_time: str) -> dict[str, Any]:
        """A derivative of the error kicks at a step, and always carries the hand past it."""
        also = {"derivative_on_measurement": True, filter_time: Range(0, 0.02)}
        return also if also.keys() <= hand.parameters.keys() else {}

    moving = Demand("position", "within", 0.01, "position_rms", "shove", "step_overshoot")
    turning = Demand("rotation", "within_angle", 3, "angle_rms", "twist", "turn_overshoot")
    without = {name: why for name, why in _SET_ASIDE.items() if getattr(hand, name) is not None}
    loaded = hand.holds is not None
    for_a_load = {"gravity": 0, "solver_iterations": _MANY_PASSES} if loaded else {}
    return (
        moving._replace(
            without=without,
            shown=("position_max", "lag", "shake"),
            eased_by={"gravity": 0} | for_a_load | unlimited(hand.position_limit),
            also=of_a_pid("filter_time"),
        ),
        turning._replace(
            shown=("angle_max", "angle_shake", *("droop", "tip_rms", "tip_max") * loaded),
            without=without,
            eased_by=for_a_load | unlimited("max_angular_velocity", hand.rotation_limit),
            also=of_a_pid("rotation_filter_time"),
        ),
    )


def _answer(way: Floats, size: float, rate: float) -> tuple[Floats, Floats]:
    """The peak acceleration and the overshoot of paths that should go from 0 to `size`."""
    peak = np.abs(np.diff(way, 2, prepend=0)).max(axis=-1) * rate**2
    return peak, np.maximum(way.max(axis=-1) / size - 1, 0)


def _after_a_step(
    hand: Model, distance: float, angle: float, rate: float, **options: Any
) -> xr.Dataset:
    slower = min(rate, options.get("frame_rate", rate))
    jump = Step(distance=distance, angle=angle, start=1.99 / slower, duration=_WATCHED + 2 / slower)
    return simulate(hand.undisturbed(), jump, rate=rate, progress=False, **options)


def _yaw(run: xr.Dataset) -> Floats:
    rotation = run["rotation"].values
    return np.asarray(2 * np.arctan2(rotation[..., 1], rotation[..., 3]))


def step_trial(hand: Model, rate: Any, threads: int | None) -> xr.Dataset:
    """Measured on the hand's path alone, so that it means the same for any law. NaN if unstable."""
    if np.ndim(rate):
        rates = xr.DataArray(rate, dims=getattr(rate, "dims", "rate"))
        each = [step_trial(hand, float(one), threads) for one in rates.values.ravel()]
        return xr.concat(each, rates.dims[0] if rates.ndim == 1 else "rate")

    def answer_to(distance: float, angle: float, *metrics: str) -> xr.Dataset:
        return _after_a_step(hand, distance, angle, rate, metrics=metrics, threads=threads)

    # A sudden move swings a load round, which is no overshoot of the turn.
    apart = hand.holds is not None
    run = answer_to(_MOVE, 0 if apart else _TURN, "overshoot")
    turn = answer_to(0, _TURN) if apart else run
    position = run["position"].values
    lost = run["diverged"].values | turn["diverged"].values
    with np.errstate(all="ignore"):
        mirror = -1 if hand.side == "left" else 1
        shove, past = _answer(mirror * (position[..., 0] - position[..., :1, 0]), _MOVE, rate)
        moved = shove, np.maximum(past, run["overshoot"].values)  # which watches for longer
        turned = _answer(mirror * _yaw(turn), np.radians(_TURN), rate)
    sets = run["diverged"].dims
    return xr.Dataset(
        {
            name: (sets, np.where(lost, np.nan, values), {"units": unit, "long_name": doc})
            for (name, (unit, doc)), values in zip(_UNITS.items(), (*moved, *turned), strict=True)
        }
    )


def rotation_overshoot(result: xr.Dataset) -> xr.DataArray:
    """The overshoot of a 10 degree turn, for each set of a hand's sweep; NaN where it is unstable.

    The hand has its filter, its load and its limits on rotation.
    Use it as a constraint, as in ``subject_to={rotation_overshoot: (None, 0.05)}``.
    """
    kind = model_named(result.attrs.get("model", ""))
    if kind is None or not hasattr(kind, "turns_as_it_moves"):
        raise TypeError("rotation_overshoot takes the sweep of a hand tracker.")

    def values(*names: str) -> dict[str, Any]:
        return {
            name: xr.DataArray(result[name].variable) if name in result.coords else attrs[name]
            for name in names
        }

    attrs, like = result.attrs, result["diverged"]
    hand = kind().replace(engine=attrs.get("engine", "unity"))
    given = values(*kind.parameters, "rate")
    if "filter" in attrs:
        hand = hand.replace(filter=_filter_of(attrs["filter"]))
        ((prefix, filter),) = hand.owned_parts().items()
        given |= values(*(prefix + name for name in filter.parameters))
        given |= values(*{"frame_rate"} & {*attrs, *result.coords})  # at which a filter runs
    if "holds" in attrs:
        hand = hand.replace(holds=Held())
        load = values(*(f"holds_{name}" for name in Held.parameters))
        given |= {name: own for name, own in load.items() if np.any(own)}  # an inertia of 0 is none
    if hand.filter or hand.holds or not hand.turns_as_it_moves:
        found = _by_trial(hand, given)
    else:
        found = _by_twin(hand, given)
        is_capped = np.isfinite(xr.DataArray(given["max_angular_velocity"]).variable)
        if is_capped.any():  # a move has no such cap
            found = xr.DataArray(_by_trial(hand, given)).where(is_capped, found).variable
    spread = xr.DataArray(found).broadcast_like(xr.DataArray(like.variable)).values
    return xr.DataArray(spread, like.coords, like.dims, "rotation_overshoot")


rotation_overshoot.input_free = True  # type: ignore[attr-defined]


def _filter_of(described: str) -> Model:
    name = described.partition("(")[0]
    if (kind := model_named(name)) is None:
        raise TypeError(f"rotation_overshoot needs this sweep's filter. Define or import {name}.")
    return kind()


def _by_twin(hand: Model, values: dict[str, Any]) -> xr.Variable:
    """The `overshoot` of a hand that moves as this one turns. That is quicker than a trial."""
    turned = {name: values[name_in(hand.parameters, name, "rotation")] for name in hand.parameters}
    if hand.position_limit:
        turned[hand.position_limit] = values[hand.rotation_limit] * _MOVE / math.radians(_TURN)
    run = sweep(
        hand.replace(**turned), hand.brief_input(), rate=values["rate"], metrics="overshoot"
    )
    return run["overshoot"].variable


def _by_trial(hand: Model, values: dict[str, Any]) -> xr.Variable:
    """One trial for each timing, since a rate may be paired with the gains."""
    columns = dict(zip(values, xr.broadcast(*map(xr.DataArray, values.values())), strict=True))
    like = columns["rate"]
    names = [name for name in ("rate", "frame_rate") if name in columns]
    timings = np.stack([columns.pop(name).values.ravel() for name in names], axis=1)
    found = np.empty(like.size)
    for timing in np.unique(timings, axis=0):
        own = (timings == timing).all(axis=1)
        sets = {k: xr.DataArray(v.values.ravel()[own], dims="set") for k, v in columns.items()}
        tried = hand.with_values(sets).replace(interpolation=False)
        run = _after_a_step(tried, 0, _TURN, **dict(zip(names, timing, strict=True)))
        with np.errstate(all="ignore"):
            past = _answer(_yaw(run), math.radians(_TURN), timing[0])[1]
        found[own] = np.where(run["diverged"].values, np.nan, past).ravel()
    return xr.Variable(like.dims, found.reshape(like.shape))
