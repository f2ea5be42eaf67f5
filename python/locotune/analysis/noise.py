"""Part what a fit leaves over into the log's noise, and a misfit that noise cannot explain.

Noise changes from row to row and averages out. A misfit is smooth, and does not.
"""

import math
from typing import NamedTuple

import numpy as np

from locotune.core.parameters import Floats

EXACT = 1e-5  # of a trace's size, or of a metre: a real engine's rounding leaves this much
_ROUNDING = 1e-6  # the same for our own float32, which no length of log averages out
_NORMAL_MEDIAN = 0.6745  # of the size of a standard normal number
_MOST_RATIO, _MOST_PERSISTENCE = 3, 8  # of variances


class Leftover(NamedTuple):
    """Of one trace, for each component."""

    rms: float
    noise: float  # its standard deviation, with the log's rounding
    variance: float  # with which the sum of squares becomes a chi-squared
    explained: bool
    exact: bool


def leftover(residual: Floats, logged: Floats, exact: float = EXACT) -> Leftover:
    """Both have a row for each step that the log holds."""
    size = max(1.0, float(np.sqrt((logged**2).mean())))
    moving = max(int((residual != 0).any(axis=0).sum()), 1) / residual.shape[1]
    mean_square = float((residual**2).mean())
    floor = (exact * size) ** 2 + _last_digit(logged) ** 2 / 4
    # A run that chatters leaves a rough residual too, but then the log itself is smooth.
    white = min(_roughness(residual, 2), 2 * _roughness(logged, 4))
    persistent = _persistent_variance(residual)
    explained = (
        mean_square <= _MOST_RATIO * white + floor
        and persistent <= _MOST_PERSISTENCE * white + floor * len(residual)
    )
    variance = persistent / moving + (_ROUNDING * size) ** 2 * len(residual)
    noise = math.sqrt(white + floor)
    return Leftover(math.sqrt(mean_square), noise, variance, explained, mean_square <= floor)


def _roughness(values: Floats, order: int) -> float:
    """The variance of white noise, from the median of differences, which smooth motion and a few
    jolts leave alone. With too few rows to tell, anything may be noise."""
    if len(values) < 4 * order:
        return float((values**2).mean())
    typical = np.median(np.abs(np.diff(values, order, axis=0)), axis=0) / _NORMAL_MEDIAN
    return float((typical**2).mean() / math.comb(2 * order, order))


def _persistent_variance(residual: Floats) -> float:
    """The variance that white noise would need for its means over many rows to be this large."""
    from scipy.stats import chi2

    variance = white = float((residual**2).mean())
    for length in 2 ** np.arange(1, len(residual).bit_length()):
        blocks = residual[len(residual) % length :].reshape(-1, length, residual.shape[1])
        means = blocks.mean(axis=1)
        if (own := length * float((means**2).mean())) > white * chi2.isf(1e-3, len(means)) / len(
            means
        ):
            variance = max(variance, own)
    return variance


def _last_digit(logged: Floats) -> float:
    """The step to which a file has rounded these numbers; 0 if none shows."""
    distinct = np.unique(logged)
    for digits in range(1, 6) if len(distinct) > 8 else ():
        scaled = distinct * 10**digits
        if np.abs(scaled - np.round(scaled)).max() < 0.02:
            return 10.0**-digits
    return 0.0
