"""Directions from rotations, and rotations from the angles that people aim by."""

import numpy as np
from numpy.typing import ArrayLike

from locotune.core.parameters import Floats
from locotune.motion import quaternions

UP, FORWARD = (0.0, 1.0, 0.0), (0.0, 0.0, -1.0)


def pointing(pitch: ArrayLike, yaw: ArrayLike) -> Floats:
    """Degrees up and to the right, as a rotation."""
    _, turn, _, turn_w = quaternions.components(quaternions.about(1, -np.radians(yaw)))
    tilt, _, _, tilt_w = quaternions.components(quaternions.about(0, np.radians(pitch)))
    return quaternions.vectors(
        turn_w * tilt + 0.0, tilt_w * turn + 0.0, 0 - turn * tilt, turn_w * tilt_w
    )


def forward_and_up(q: Floats) -> tuple[Floats, Floats]:
    """FORWARD and UP as `rotate` turns them, without its products with zero."""
    x, y, z, w = quaternions.components(q)
    x2, y2, z2 = 2 * x, 2 * y, 2 * z
    wx, xx, yz = w * x2, x * x2, y * z2
    forward = quaternions.vectors(0 - w * y2 - z * x2, 0 + wx - yz, xx + y * y2 - 1)
    return forward, quaternions.vectors(0 - w * z2 + y * x2, 1 - (z * z2 + xx), 0 + wx + yz)


def heading(q: Floats) -> Floats:
    """How many degrees to the right of -z a rotation faces."""
    x, _, z = quaternions.components(quaternions.rotate(q, FORWARD))
    return np.asarray(np.degrees(np.arctan2(x, -z)))
