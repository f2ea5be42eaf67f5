"""Directions from rotations, and rotations from the angles that people aim by."""

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Floats
from locotune.motion import quaternions

UP, FORWARD = (0.0, 1.0, 0.0), (0.0, 0.0, -1.0)


def pointing(pitch: ArrayLike, yaw: ArrayLike) -> Floats:
    """Degrees up and to the right, as a rotation."""
    return quaternions.multiply(
        quaternions.from_rotation_vector(np.multiply.outer(-np.radians(yaw), UP)),
        quaternions.from_rotation_vector(np.multiply.outer(np.radians(pitch), (1, 0, 0))),
    )


def heading(q: Floats) -> float:
    """How many degrees to the right of -z one rotation faces."""
    x, _, z = quaternions.rotate(q, FORWARD)
    return float(np.degrees(np.arctan2(x, -z)))
