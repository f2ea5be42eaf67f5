"""The parameters that people tune on each model, and ranges that suit them."""

import math

from locotune.core.model import Model
from locotune.core.parameters import Parameter
from locotune.core.ranges import Range


def _log(low: float, high: float) -> Range:
    return Range(low, high, log=True)


def _and_rotation(**gains: Range) -> dict[str, Range]:
    return gains | {f"rotation_{name}": span for name, span in gains.items()}


_USUAL = {
    "PDHand": _and_rotation(frequency=_log(5, 100), damping=Range(0.2, 3)),
    "PIDHand": _and_rotation(kp=_log(50, 5000), ki=_log(1, 20_000), kd=_log(5, 150)),
    "StablePDHand": _and_rotation(kp=_log(200, 50_000), kd=_log(20, 2000)),
    "VelocityHand": _and_rotation(scale=Range(0.05, 1.5), damping=Range(0.05, 1.5)),
    "JointHand": {
        "stiffness": _log(1000, 1e6),
        "damping": _log(100, 20_000),
        "rotation_stiffness": _log(2, 2000),
        "rotation_damping": _log(0.2, 40),
    },
    "SpringClimb": {
        "climb_force": _log(100, 5000),
        "climb_drag": _log(50, 2000),
        "frequency": _log(10, 200),
        "damping": Range(0.2, 3),
    },
    "GorillaClimb": {
        "jump_multiplier": Range(0.5, 2),
        "max_jump_speed": Range(2, 12),
        "launch_threshold": Range(0.1, 2),
        "velocity_history": Range(1, 32),
    },
    "SlopeWalker": {
        "speed": Range(2, 20),
        "jump_impulse": Range(5, 50),
        "gravity_scale": Range(1, 15),
    },
    "WallJumper": {
        "max_speed": Range(1, 12),
        "air_acceleration": Range(2, 60),
        "jump_height": Range(0.5, 8),
        "rising_gravity": Range(0.5, 5),
        "falling_gravity": Range(0.5, 6),
        "leap_x": Range(2, 24),
        "leap_y": Range(2, 20),
    },
    "StraightRay": {"max_distance": Range(2, 60), "tilt": Range(-45, 45)},
    "ProjectileRay": {
        "velocity": Range(2, 30),
        "acceleration": Range(2, 30),
        "additional_flight_time": Range(0, 2),
    },
    "BezierRay": {
        "end_point_distance": Range(2, 60),
        "end_point_height": Range(-30, 0),
        "control_point_distance": Range(1, 30),
        "control_point_height": Range(0, 15),
    },
    "Rig": {"dead_zone": Range(0.2, 1), "activation_timeout": Range(0.05, 1.5)},
    "Planet": {
        "speed": Range(1, 20),
        "jump_speed": Range(1, 15),
        "recentre_period": _log(0.5, 30),
        "recentre_speed": _log(0.1, 20),
    },
}
# What also changes with the rate, though few would tune it by hand.
_ALSO_TIMED = {
    "SpringClimb": ("rotation_frequency", "rotation_damping"),
    "WallJumper": ("wall_slide_speed", "climb_x", "climb_y", "bounce_x", "bounce_y"),
}
# A ray's curve and a stick's dead zone are the same at any rate.
_ONLY_TIMED = {
    "StraightRay": ("line_follow_tightness",),
    "ProjectileRay": ("line_follow_tightness",),
    "BezierRay": ("line_follow_tightness",),
    "Rig": ("activation_timeout", "line_follow_tightness"),
}
_MOST_GUESSED = 6

# The error alone would choose the least damping, and a hand that rings.
MOST_OVERSHOOT = 0.01


def around(parameter: Parameter, value: float, factor: float) -> Range | None:
    """From a value over `factor` to it times `factor`, within the parameter's limits."""
    if parameter.kind == "switch" or value == 0 or not math.isfinite(value):
        return None
    low, high = sorted(float(f"{end:.3g}") for end in (value / factor, value * factor))
    if parameter.kind == "whole":
        low, high = math.ceil(low), math.ceil(high)
    low, high = max(low, parameter.low), min(high, parameter.high)
    return Range(low, high, log=low > 0) if low < high else None


def usual_ranges(model: type[Model]) -> dict[str, Range]:
    """For a model that is not listed, its first few parameters around their defaults."""
    for cls in model.__mro__:
        if cls.__name__ in _USUAL:
            return dict(_USUAL[cls.__name__])
    spans = ((p.name, around(p, p.default, 3)) for p in model.parameters.values())
    return dict([(name, span) for name, span in spans if span][:_MOST_GUESSED])


def timed_names(model: type[Model]) -> list[str]:
    for cls in model.__mro__:
        if cls.__name__ in _ONLY_TIMED:
            return list(_ONLY_TIMED[cls.__name__])
    return [*usual_ranges(model), *_ALSO_TIMED.get(model.__name__, ())]
