"""The part of `maths` that is written in the language itself, so no target has to supply it."""

from locotune.laws.primitives import (
    Amount,
    atan2,
    clamp,
    clamp_length,
    cos,
    from_rotation_vector,
    inverse,
    length,
    normalized,
    pi,
    rotation_vector,
    sin,
    sqrt,
)
from locotune.laws.values import quat, vec3


def sign(x: float) -> float:
    """1, -1 or 0."""
    return 1 if x > 0 else -1 if x < 0 else 0


def radians(angle: float) -> float:
    """From degrees."""
    return angle * (pi / 180)


def degrees(angle: float) -> float:
    """From radians."""
    return angle * (180 / pi)


def tan(angle: float) -> float:
    """The tangent."""
    return sin(angle) / cos(angle)


def asin(x: float) -> float:
    """The angle with this sine, which is first clamped to -1 to 1."""
    return atan2(x, sqrt(max((1 - x) * (1 + x), 0)))


def acos(x: float) -> float:
    """The angle with this cosine, which is first clamped to -1 to 1."""
    return atan2(sqrt(max((1 - x) * (1 + x), 0)), x)


def inverse_lerp(a: float, b: float, value: float) -> float:
    """How far a value is from a to b, from 0 to 1 and no further."""
    return 0 if a == b else clamp((value - a) / (b - a), 0, 1)


def smoothstep(a: float, b: float, value: float) -> float:
    """As inverse_lerp, but level at both ends."""
    t = inverse_lerp(a, b, value)
    return t * t * (3 - 2 * t)


def move_towards(current: Amount, goal: Amount, most: float) -> Amount:
    """A step toward a goal, of at most this length."""
    return current + clamp_length(goal - current, most)


def distance(a: vec3, b: vec3) -> float:
    """The distance between two points."""
    return length(a - b)


def slerp(a: quat, b: quat, t: float) -> quat:
    """a at t = 0 and b at t = 1, the shorter way round. Unlike Unity's, it goes on beyond them."""
    return normalized(from_rotation_vector(t * rotation_vector(b * inverse(a))) * a)


def axis_angle(axis: vec3, angle: float) -> quat:
    """The rotation about an axis."""
    return from_rotation_vector(angle * normalized(axis))


def angle_between(a: quat, b: quat) -> float:
    """The angle of the shortest turn between two rotations."""
    return length(rotation_vector(b * inverse(a)))


def euler_angles(q: quat) -> vec3:
    """The turns about x, y and z, where z is made first and y last, as in Unity and Godot."""
    return vec3(
        asin(2 * (q.w * q.x - q.y * q.z)),
        atan2(2 * (q.w * q.y + q.x * q.z), 1 - 2 * (q.x * q.x + q.y * q.y)),
        atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.x * q.x + q.z * q.z)),
    )
