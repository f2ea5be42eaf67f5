"""The functions that every target supplies, in float64. As in a game, none of them raises."""

import math
from typing import TypeVar

from locotune.laws.values import quat, vec2, vec3

Direction = TypeVar("Direction", vec2, vec3, quat)
Amount = TypeVar("Amount", float, vec2, vec3)
Blended = TypeVar("Blended", float, vec2, vec3, quat)

pi, inf = math.pi, math.inf


def sqrt(x: float) -> float:
    """The square root; NaN below 0."""
    return math.sqrt(x) if x >= 0 else math.nan


def exp(x: float) -> float:
    """e to the power x."""
    return inf if x > 709 else math.exp(x)


def log(x: float) -> float:
    """The natural logarithm."""
    return math.log(x) if x > 0 else -inf if x == 0 else math.nan


def sin(angle: float) -> float:
    """The sine."""
    return math.sin(angle) if math.isfinite(angle) else math.nan


def cos(angle: float) -> float:
    """The cosine."""
    return math.cos(angle) if math.isfinite(angle) else math.nan


def atan2(y: float, x: float) -> float:
    """The angle of the point (x, y), from -pi to pi."""
    return math.atan2(y, x)


def floor(x: float) -> float:
    """The greatest whole number that is no more than x."""
    return float(math.floor(x)) if math.isfinite(x) else x


def dot(a: Direction, b: Direction) -> float:
    """The dot product."""
    return sum(p * q for p, q in zip(a, b, strict=True))


def length(a: vec2 | vec3 | quat) -> float:
    """The length."""
    return math.hypot(*a)


def normalized(a: Direction) -> Direction:
    """The same direction at length 1. Zero stays zero."""
    return a / (length(a) or 1)


def clamp(value: Amount, low: float, high: float) -> Amount:
    """A number, or each axis of a vector, kept from low to high."""
    if isinstance(value, vec2 | vec3):
        return type(value)(*(clamp(number, low, high) for number in value))
    return min(max(value, low), high)


def clamp_length(value: Amount, longest: float) -> Amount:
    """A vector, shortened if it is longer than `longest`; or a number kept within that of 0."""
    if not isinstance(value, vec2 | vec3):
        return clamp(value, -longest, longest)
    size = length(value)
    return value * (longest / size) if size > abs(longest) else value


def lerp(a: Blended, b: Blended, t: float) -> Blended:
    """a at t = 0 and b at t = 1. Unlike Unity's, it goes on beyond them."""
    return a + (b - a) * t


def inverse(rotation: quat) -> quat:
    """The opposite rotation."""
    return quat(-rotation.x, -rotation.y, -rotation.z, rotation.w)


def rotation_vector(rotation: quat) -> vec3:
    """The axis times the angle, the shorter way round."""
    axis = vec3(rotation.x, rotation.y, rotation.z)
    angle = 2 * math.atan2(length(axis), abs(rotation.w))
    return normalized(axis) * math.copysign(angle, rotation.w)


def from_rotation_vector(turn: vec3) -> quat:
    """The rotation about a vector by its length. Its w is never negative."""
    half = length(turn) / 2
    x, y, z = normalized(turn) * sin(half)
    return quat(x, y, z, cos(half)) * math.copysign(1, cos(half))
