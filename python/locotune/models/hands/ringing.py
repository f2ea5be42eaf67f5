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


def step_trial(hand: Model, rate: Any, threads: int | None) -> xr.Dataset:
    """Measured on the hand's path alone, so that it means the same for any law. NaN if unstable."""
    if np.ndim(rate):
        rates = xr.DataArray(rate, dims=getattr(rate, "dims", "rate"))
        each = [step_trial(hand, float(one), threads) for one in rates.values.ravel()]
        return xr.concat(each, rates.dims[0] if rates.ndim == 1 else "rate")

    def answer_to(distance: float, angle: float, *metrics: str) -> xr.Dataset:
        jump = Step(distance=distance, angle=angle, start=1.5 / rate, duration=_WATCHED + 2 / rate)
        still = hand.undisturbed()
        return simulate(still, jump, rate=rate, metrics=metrics, threads=threads, progress=False)

    # A sudden move swings a load round, which is no overshoot of the turn.
    apart = hand.holds is not None
    run = answer_to(_MOVE, 0 if apart else _TURN, "overshoot")
    turn = answer_to(0, _TURN) if apart else run
    position, rotation = run["position"].values, turn["rotation"].values
    lost = run["diverged"].values | turn["diverged"].values
    with np.errstate(all="ignore"):
        yaw = 2 * np.arctan2(rotation[..., 1], rotation[..., 3])
        mirror = -1 if hand.side == "left" else 1
        shove, past = _answer(mirror * (position[..., 0] - position[..., :1, 0]), _MOVE, rate)
        moved = shove, np.maximum(past, run["overshoot"].values)  # which watches for longer
        turned = _answer(mirror * yaw, np.radians(_TURN), rate)
    sets = run["diverged"].dims
    return xr.Dataset(
        {
            name: (sets, np.where(lost, np.nan, values), {"units": unit, "long_name": doc})
            for (name, (unit, doc)), values in zip(_UNITS.items(), (*moved, *turned), strict=True)
        }
    )


def rotation_overshoot(result: xr.Dataset) -> xr.DataArray:
    """The overshoot of a small turn, for each set of a hand's sweep; NaN where it is unstable.

    Use it as a constraint, as in ``subject_to={rotation_overshoot: (None, 0.05)}``.
    """
    kind = model_named(result.attrs.get("model", ""))
    if kind is None or not hasattr(kind, "turns_as_it_moves"):
        raise TypeError("rotation_overshoot takes the sweep of a hand tracker.")

    def value(name: str) -> Any:
        return xr.DataArray(result[name].variable) if name in result.coords else result.attrs[name]

    hand, like = kind(), result["diverged"]
    if result.attrs.get("engine") == "godot":
        hand = hand.replace(engine="godot")
    if "holds" in result.attrs:
        load = {f"holds_{name}": value(f"holds_{name}") for name in Held.parameters}
        given = {name: own for name, own in load.items() if np.any(own)}  # an inertia of 0 is none
        given |= {name: value(name) for name in (*kind.parameters, "rate")}
        found = _by_trial(hand.replace(holds=Held()), given)
    elif hand.turns_as_it_moves:  # so it is the `overshoot` of a hand that moves by those gains
        names = {name: name_in(kind.parameters, name, "rotation") for name in kind.parameters}
        twin = hand.replace(**{name: value(turned) for name, turned in names.items()})
        run = sweep(twin, hand.brief_input(), rate=value("rate"), metrics="overshoot")
        found = run["overshoot"].variable
    else:
        found = _by_trial(hand, {name: value(name) for name in (*kind.parameters, "rate")})
    spread = xr.DataArray(found).broadcast_like(xr.DataArray(like.variable)).values
    return xr.DataArray(spread, like.coords, like.dims, "rotation_overshoot")


rotation_overshoot.input_free = True  # type: ignore[attr-defined]


def _by_trial(hand: Model, values: dict[str, Any]) -> xr.Variable:
    """One trial for each rate, since a rate may be paired with the gains."""
    columns = dict(zip(values, xr.broadcast(*map(xr.DataArray, values.values())), strict=True))
    rates = columns.pop("rate")
    found = np.empty(rates.shape)
    for rate in np.unique(rates):
        own = rates.values == rate
        sets = {name: xr.DataArray(v.values[own], dims="set") for name, v in columns.items()}
        found[own] = step_trial(hand.with_values(sets), rate, None)[
            "turn_overshoot"
        ].values.squeeze()
    return xr.Variable(rates.dims, found)
