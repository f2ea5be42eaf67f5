"""The five hands' laws as polynomials."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from locotune.core.loops import Law, Loop, W, Z, plus, times

Gain = Callable[[str], Any]
LinearLaw = Callable[[Gain, Any, Any], Law]

_WHEN_TURNING = {"mass": "inertia", "linear_damping": "angular_damping"}


def pd(gain: Gain, h: Any, keep: Any) -> Law:
    kp, kd = 9 * (gain("frequency") * h) ** 2, 4.5 * gain("frequency") * gain("damping") * h
    return Law([keep * kp / (1 + kd + kp)], [keep * (kd + kp) / (1 + kd + kp)], [1])


def stable_pd(gain: Gain, h: Any, keep: Any) -> Law:
    kp, kd = gain("kp") * h * h, gain("kd") * h
    return Law([keep * kp / (1 + kd)], [keep * (kd + kp) / (1 + kd)], [1])


def velocity(gain: Gain, h: Any, keep: Any) -> Law:
    return Law([keep * gain("scale")], [keep * gain("damping")], [1])


def joint(gain: Gain, h: Any, keep: Any) -> Law:
    """The drive acts after the engine's damping, which so weakens only the stride that it sees."""
    mass = np.where(gain("acceleration_drive"), 1, gain("mass"))
    k, c = gain("stiffness") * h * h / mass, gain("damping") * h / mass
    return Law([k / (1 + c + k)], [keep * (c + k) / (1 + c + k)], [1])


def pid(gain: Gain, h: Any, keep: Any) -> Law:
    kp, ki, kd = gain("kp") * h**2, gain("ki") * h**3, gain("kd") * h
    smoothing, measured = h / (gain("filter_time") + h), gain("derivative_on_measurement") * 1.0
    # Without an integral its pole at z = 1 is not there. Beside sets with one, it moves to z = 0.
    summed = [(ki == 0) * 1.0, 1] if np.any(ki) else [1]
    filtered = [smoothing, 1]
    on_error = plus(
        times([kp], summed, filtered),
        times([ki], Z, filtered) if np.any(ki) else [0],
        times([kd * smoothing * (1 - measured)], W, summed),
    )
    on_stride = times([kd * smoothing * measured], Z, summed)
    return Law(times([keep], on_error), times([keep], on_stride), times(summed, filtered))


def name_in(known: Collection[str], name: str, part: str) -> str:
    """The parameter that plays a position parameter's role in a part."""
    turned = _WHEN_TURNING.get(name, f"rotation_{name}")
    return turned if part == "rotation" and turned in known else name


def loop_of(linear: LinearLaw, values: Mapping[str, Any], rate: Any, part: str) -> Loop:
    def gain(name: str) -> Any:
        return np.asarray(values[name_in(values, name, part)], np.float64)

    keep = np.maximum(1 - gain("linear_damping") / rate, 0)
    law = linear(gain, 1 / rate, keep)
    return Loop(
        forward=times(Z, Z, law.on_error),
        feedback=plus(times(Z, law.on_error), times(W, law.on_stride)),
        around=times(W, [1 - keep, 1], law.over),
    )
