"""Rotations from the angles that people aim by."""

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Floats
from locotune.motion import quaternions

UP = (0.0, 1.0, 0.0)


def pointing(pitch: ArrayLike, yaw: ArrayLike) -> Floats:
    """Degrees up and to the right, as a rotation."""
    _, turn, _, turn_w = quaternions.components(quaternions.about(1, -np.radians(yaw)))
    tilt, _, _, tilt_w = quaternions.components(quaternions.about(0, np.radians(pitch)))
    return quaternions.vectors(
        turn_w * tilt + 0.0, tilt_w * turn + 0.0, 0 - turn * tilt, turn_w * tilt_w
    )
