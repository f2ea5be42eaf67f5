"""A synthetic but lifelike motion, so that everything can be tried without a recording."""

import functools

import numpy as np
import xarray as xr

from locotune.core.parameters import Floats
from locotune.motion import quaternions
from locotune.motion.schema import make_motion
from locotune.motion.scripted import HEAD, RIGHT_HAND, minimum_jerk

_SECONDS, _RATE = 30, 90


def example_motion() -> xr.Dataset:
    """Return 30 s of synthetic head and hand motion at 90 Hz, the same every time.

    The hands make minimum-jerk reaches, pauses and a few fast swings. On top lie a slow sway and
    physiological tremor of about 0.3 mm at 8 to 12 Hz. Nobody was recorded for it.
    """
    return _build().copy(deep=True)


@functools.cache
def _build() -> xr.Dataset:
    # NumPy promises that this generator's stream never changes.
    random = np.random.RandomState(7)
    time = np.arange(_SECONDS * _RATE + 1) / _RATE
    sway = _noise(random, time, 0.1, 0.4, 0.012)
    glances = _noise(random, time, 0.1, 0.6, 0.2) * (0.5, 1, 0.15)
    return make_motion(
        time,
        head=(sway + HEAD, quaternions.from_rotation_vector(glances)),
        left=_hand(random, time, sway + np.multiply(RIGHT_HAND, (-1, 1, 1))),
        right=_hand(random, time, sway + RIGHT_HAND),
        attrs={"source": "example motion (synthetic)"},
    )


def _noise(
    random: np.random.RandomState, time: Floats, low: float, high: float, rms: float
) -> Floats:
    """Three channels, each with this rms between two frequencies."""
    waves = 12
    cycles = random.uniform(low, high, (3, waves)) * time[:, None, None] + random.rand(3, waves)
    return np.asarray(np.sin(2 * np.pi * cycles).sum(axis=2) * rms * np.sqrt(2 / waves))


def _hand(random: np.random.RandomState, time: Floats, rest: Floats) -> tuple[Floats, Floats]:
    reach = np.array([0.25, 0.3, 0.18, 0.7, 0.7, 0.9])  # metres, then radians
    path, here, start = np.zeros((len(time), 6)), np.zeros(6), 0.5
    while start < time[-1]:
        swing = random.rand() < 0.25
        goal = reach * (
            -1.2 * np.sign(here) * random.uniform(0.6, 1, 6) if swing else random.uniform(-1, 1, 6)
        )
        distance = float(np.linalg.norm((goal - here)[:3]))
        seconds = 0.2 + 0.15 * distance if swing else 0.35 + 0.7 * distance
        path += np.outer(minimum_jerk((time - start) / seconds), goal - here)
        # The next move may begin before this one ends, which curves the path as real ones curve.
        here, start = goal, start + seconds * 0.75 + random.exponential(0.3)
    position = rest + path[:, :3] + _noise(random, time, 8, 12, 3e-4 / np.sqrt(3))
    turn = path[:, 3:] + _noise(random, time, 8, 12, np.radians(0.1))
    return position, quaternions.from_rotation_vector(turn)
