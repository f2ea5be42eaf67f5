"""The operations on x, y, z, w quaternions for which a user would wait on SciPy's Rotation.

Importing that adds 0.3 s to a first sweep. On an hour of poses it takes 15 times as long to
multiply, and 16 times to convert angles: 0.7 s for each device. It also refuses NaN, which lost
poses hold.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from locotune.core import memory
from locotune.core.parameters import Floats

IDENTITY = (0.0, 0.0, 0.0, 1.0)

_ROWS_AT_ONCE = 4096  # which stay in the cache


def vectors(*components: ArrayLike) -> Floats:
    """Components that broadcast together, along a new last axis."""
    shape = np.broadcast(*components).shape
    if len(shape) < 2:
        joined = np.empty((*shape, len(components)))
    else:  # NumPy is far quicker along a long axis than across the components
        joined = np.empty((len(components), *shape)).transpose(*range(1, len(shape) + 1), 0)
    for i, component in enumerate(components):
        joined[..., i] = component
    return joined


def components(array: ArrayLike) -> list[Any]:
    numbers = np.asarray(array, np.float64)
    return [numbers[..., i] for i in range(numbers.shape[-1])]


def _cross(a: list[Any], b: list[Any]) -> list[Any]:
    return [a[j] * b[k] - a[k] * b[j] for j, k in ((1, 2), (2, 0), (0, 1))]


def length(vector: ArrayLike) -> Floats:
    x, y, z = components(vector)
    return np.asarray(np.sqrt(x * x + y * y + z * z))


def multiply(a: Floats, b: Floats) -> Floats:
    (*av, aw), (*bv, bw) = components(a), components(b)
    vector = (aw * q + bw * p + r for p, q, r in zip(av, bv, _cross(av, bv), strict=True))
    return vectors(*vector, aw * bw - (av[0] * bv[0] + av[1] * bv[1] + av[2] * bv[2]))


def from_rotation_vector(vector: ArrayLike) -> Floats:
    half = np.asarray(vector, np.float64) / 2
    angle = length(half)
    scale = np.sinc(angle / np.pi)
    return vectors(*(part * scale for part in components(half)), np.cos(angle))


def about(axis: int, radians: ArrayLike) -> Floats:
    """A turn about x, y or z."""
    half = np.asarray(radians, np.float64) / 2
    angle = np.abs(half)
    parts: list[Any] = [0.0, 0.0, 0.0, np.cos(angle)]
    parts[axis] = half * np.sinc(angle / np.pi) + 0.0  # no -0, so that no turn has one form
    return vectors(*parts)


def axes(q: Floats) -> Floats:
    """Where a rotation takes the x, y and z axes, as rows."""
    return rotate(np.asarray(q)[..., None, :], np.eye(3))


def row_dots(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", a, b))


def inverse(q: ArrayLike) -> Floats:
    """Of a unit quaternion."""
    return np.asarray(q, np.float64) * (-1, -1, -1, 1)


def rotate(q: Floats, vector: ArrayLike) -> Floats:
    (*axis, w), point = components(q), components(vector)
    twist = [2 * part for part in _cross(axis, point)]
    return vectors(
        *(p + w * t + c for p, t, c in zip(point, twist, _cross(axis, twist), strict=True))
    )


def angle_between(a: Floats, b: Floats) -> Floats:
    """In radians, along the shorter arc."""
    turn = multiply(a, inverse(b))
    return np.asarray(2 * np.arctan2(np.linalg.norm(turn[..., :3], axis=-1), np.abs(turn[..., 3])))


def from_euler(angles: Floats, order: str, unit: float = 1) -> Floats:
    """Rows of angles about x, y and z, in a unit of so many radians.

    The order "yxz" is the product qY qX qZ, as in Unity.
    """
    i, j, k = map("xyz".index, order)
    sign = 1 if (j - i) % 3 == 1 else -1
    result = memory.zeros((4, len(angles)))
    for start in range(0, len(angles), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        # The tangent of a quarter gives both the sine and the cosine of the half.
        tangent = np.tan(angles[rows].T[[i, j, k]] * (unit / 4))
        scale = 2 / (1 + tangent**2)
        (si, sj, sk), (ci, cj, ck), q = tangent * scale, scale - 1, result[:, rows]
        a, b, c, d = si * cj, ci * sj, ci * cj, si * sj
        signed_sk, signed_d = sign * sk, sign * d
        q[i], q[j] = a * ck + b * signed_sk, b * ck - a * signed_sk
        q[k], q[3] = c * sk + signed_d * ck, c * ck - signed_d * sk
    return result.T
