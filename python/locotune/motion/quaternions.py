"""The operations on x, y, z, w quaternions for which a user would wait on SciPy's Rotation.

Importing that adds 0.3 s to a first sweep. On an hour of poses it takes 15 times as long to
multiply, and 16 times to convert angles: 0.7 s for each device. It also refuses NaN, which lost
poses hold.
"""

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Floats

IDENTITY = (0.0, 0.0, 0.0, 1.0)

_ROWS_AT_ONCE = 4096  # which stay in the cache


def multiply(a: Floats, b: Floats) -> Floats:
    av, aw, bv, bw = a[..., :3], a[..., 3:], b[..., :3], b[..., 3:]
    scalar = aw * bw - (av * bv).sum(-1, keepdims=True)
    return np.concatenate([aw * bv + bw * av + np.cross(av, bv), scalar], axis=-1)


def from_rotation_vector(vector: ArrayLike) -> Floats:
    half = np.asarray(vector, np.float64) / 2
    angle = np.linalg.norm(half, axis=-1, keepdims=True)
    return np.concatenate([half * np.sinc(angle / np.pi), np.cos(angle)], axis=-1)


def axes(q: Floats) -> Floats:
    """Where one rotation takes the x, y and z axes, as rows."""
    return rotate(q, np.eye(3))


def row_dots(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", a, b))


def inverse(q: ArrayLike) -> Floats:
    """Of a unit quaternion."""
    return np.asarray(q, np.float64) * (-1, -1, -1, 1)


def rotate(q: Floats, vector: ArrayLike) -> Floats:
    point = np.asarray(vector, np.float64)
    twist = 2 * np.cross(q[..., :3], point)
    return np.asarray(point + q[..., 3:] * twist + np.cross(q[..., :3], twist))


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
    result = np.empty((4, len(angles)))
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
