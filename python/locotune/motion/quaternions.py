"""The few operations on x, y, z, w quaternions that are not worth importing SciPy for."""

import numpy as np
from numpy.typing import ArrayLike

from locotune.parameters import Floats

IDENTITY = (0.0, 0.0, 0.0, 1.0)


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
    twist = 2 * np.cross(q[:3], np.eye(3))
    return np.asarray(np.eye(3) + q[3] * twist + np.cross(q[:3], twist))
