"""Directions from rotations, and rotations from the angles that people aim by."""

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Floats
from locotune.motion import quaternions

UP, FORWARD = (0.0, 1.0, 0.0), (0.0, 0.0, -1.0)


def pointing(pitch: ArrayLike, yaw: ArrayLike) -> Floats:
    """Degrees up and to the right, as a rotation."""
    turn, tilt = quaternions.about(1, -np.radians(yaw)), quaternions.about(0, np.radians(pitch))
    return quaternions.multiply(turn, tilt)


def heading(q: Floats) -> Floats:
    """How many degrees to the right of -z a rotation faces."""
    x, _, z = quaternions.components(quaternions.rotate(q, FORWARD))
    return np.asarray(np.degrees(np.arctan2(x, -z)))
