"""Each tracker's law and the engine's step as polynomials, for sets side by side.

The variable is w = z - 1. At a high rate the poles crowd around z = 1, where coefficients in z
would lose them to rounding. Units are per step, as in csrc/steppers/hands/law.h.
"""

import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from locotune.core.model import Model, require_model
from locotune.models.hands.builtin import JointHand, PDHand, PIDHand, StablePDHand, VelocityHand

Polynomial = list[Any]  # coefficients, lowest power first; each a number or an array of sets
Gain = Callable[[str], Any]

_W, _Z = [0, 1], [1, 1]
_WHEN_TURNING = {"mass": "inertia", "linear_damping": "angular_damping"}


def plus(*terms: Polynomial) -> Polynomial:
    return [sum(column) for column in itertools.zip_longest(*terms, fillvalue=0)]


def times(first: Polynomial, *others: Polynomial) -> Polynomial:
    for other in others:
        first = plus(*([0] * i + [a * b for b in other] for i, a in enumerate(first)))
    return first


class Law(NamedTuple):
    """What a step adds to the stride: (on_error x error - on_stride x stride) / over."""

    on_error: Polynomial
    on_stride: Polynomial
    over: Polynomial


class Loop(NamedTuple):
    """Broken at the command, the loop is feedback / around. The hand after a step is the target
    that the step read times forward / (around + feedback)."""

    forward: Polynomial
    feedback: Polynomial
    around: Polynomial

    @property
    def closed(self) -> Polynomial:
        return plus(self.around, self.feedback)


def _pd(gain: Gain, h: Any, keep: Any) -> Law:
    kp, kd = 9 * (gain("frequency") * h) ** 2, 4.5 * gain("frequency") * gain("damping") * h
    return Law([keep * kp / (1 + kd + kp)], [keep * (kd + kp) / (1 + kd + kp)], [1])


def _stable_pd(gain: Gain, h: Any, keep: Any) -> Law:
    kp, kd = gain("kp") * h * h, gain("kd") * h
    return Law([keep * kp / (1 + kd)], [keep * (kd + kp) / (1 + kd)], [1])


def _velocity(gain: Gain, h: Any, keep: Any) -> Law:
    return Law([keep * gain("scale")], [keep * gain("damping")], [1])


def _joint(gain: Gain, h: Any, keep: Any) -> Law:
    """The drive acts after the engine's damping, which so weakens only the stride that it sees."""
    mass = np.where(gain("acceleration_drive"), 1, gain("mass"))
    k, c = gain("stiffness") * h * h / mass, gain("damping") * h / mass
    return Law([k / (1 + c + k)], [keep * (c + k) / (1 + c + k)], [1])


def _pid(gain: Gain, h: Any, keep: Any) -> Law:
    kp, ki, kd = gain("kp") * h**2, gain("ki") * h**3, gain("kd") * h
    smoothing, measured = h / (gain("filter_time") + h), gain("derivative_on_measurement") * 1.0
    # Without an integral its pole at z = 1 is not there. Beside sets with one, it moves to z = 0.
    summed = [(ki == 0) * 1.0, 1] if np.any(ki) else [1]
    filtered = [smoothing, 1]
    on_error = plus(
        times([kp], summed, filtered),
        times([ki], _Z, filtered) if np.any(ki) else [0],
        times([kd * smoothing * (1 - measured)], _W, summed),
    )
    on_stride = times([kd * smoothing * measured], _Z, summed)
    return Law(times([keep], on_error), times([keep], on_stride), times(summed, filtered))


_LAWS = {
    PDHand: _pd,
    StablePDHand: _stable_pd,
    VelocityHand: _velocity,
    JointHand: _joint,
    PIDHand: _pid,
}


def name_in(hand: Model, name: str, part: str) -> str:
    """The parameter that plays a position parameter's role in a part."""
    turned = _WHEN_TURNING.get(name, f"rotation_{name}")
    return turned if part == "rotation" and turned in hand.parameters else name


def law_of(hand: Model, verb: str) -> Callable[[Gain, Any, Any], Law]:
    require_model(hand, verb)
    for kind, law in _LAWS.items():
        if isinstance(hand, kind):
            return law
    raise TypeError(
        f"{verb} takes one of the hand trackers, such as PDHand(), and {type(hand).__name__} "
        "is not linear."
    )


def gains(hand: Model, values: Mapping[str, Any], part: str) -> Gain:
    return lambda name: np.asarray(values[name_in(hand, name, part)], np.float64)


def loop_of(hand: Model, values: Mapping[str, Any], rate: Any, part: str) -> Loop:
    gain = gains(hand, values, part)
    keep = np.maximum(1 - gain("linear_damping") / rate, 0)
    law = law_of(hand, "linearize")(gain, 1 / rate, keep)
    return Loop(
        forward=times(_Z, _Z, law.on_error),
        feedback=plus(times(_Z, law.on_error), times(_W, law.on_stride)),
        around=times(_W, [1 - keep, 1], law.over),
    )


def roots(polynomial: Polynomial) -> Any:
    """The roots in w of each set, along a last axis."""
    *lower, leading = np.broadcast_arrays(*polynomial)
    degree = len(lower)
    companion = np.zeros((*leading.shape, degree, degree))
    companion[..., 1:, :-1] = np.eye(degree - 1)
    companion[..., 0, :] = -np.stack(lower[::-1], axis=-1) / leading[..., None]
    return np.linalg.eigvals(companion).astype(complex)


def decays(w: Any) -> Any:
    """Whether all of 1 + w lie inside the unit circle, by more than rounding."""
    return (2 * w.real + np.abs(w) ** 2 < -1e-9 * np.abs(w)).all(axis=-1)
