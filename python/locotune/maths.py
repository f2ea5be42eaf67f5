"""What a law can call. All of it also runs as plain float64 Python.

Angles are in radians. `min`, `max` and `abs` are Python's own.
"""

from locotune.laws.library import (
    acos,
    angle_between,
    asin,
    axis_angle,
    degrees,
    distance,
    euler_angles,
    inverse_lerp,
    move_towards,
    radians,
    sign,
    slerp,
    smoothstep,
    tan,
)
from locotune.laws.primitives import (
    atan2,
    clamp,
    clamp_length,
    cos,
    dot,
    exp,
    floor,
    from_rotation_vector,
    inf,
    inverse,
    length,
    lerp,
    log,
    normalized,
    pi,
    rotation_vector,
    sin,
    sqrt,
)
from locotune.laws.values import cross, quat, vec2, vec3

__all__ = [
    "acos", "angle_between", "asin", "atan2", "axis_angle", "clamp", "clamp_length", "cos", "cross",
    "degrees", "distance", "dot", "euler_angles", "exp", "floor", "from_rotation_vector", "inf",
    "inverse", "inverse_lerp", "length", "lerp", "log", "move_towards", "normalized", "pi", "quat",
    "radians", "rotation_vector", "sign", "sin", "slerp", "smoothstep", "sqrt", "tan", "vec2",
    "vec3",
]  # fmt: skip
