# Written by docs/generate.py, so that editors complete every parameter.
from typing import Any

from locotune.core.model import register
from locotune.core.parameters import Sweepable
from locotune.models.hands.filters import Filter

def share_at(cutoff: float, dt: float) -> float:
    """How far one frame of a first-order low-pass filter moves toward its input."""

@register
class OneEuro(Filter):
    """The 1 Euro filter (Casiez, Roussel and Vogel, 2012): a low-pass filter whose cutoff rises
    with speed, so that a still hand is steady and a fast one does not lag.

    Parameters
    ----------
    min_cutoff : 0 to 1e+06 Hz, default 1
        The cutoff at rest. Lower is steadier.
    beta : 0 to 1e+06 1/m, default 10
        The cutoff added for each m/s. Higher lags less.
    derivative_cutoff : 0 to 1e+06 Hz, default 1
        The cutoff for the estimate of speed.
    rotation_min_cutoff : 0 to 1e+06 Hz, default 1
        As min_cutoff, for rotation.
    rotation_beta : 0 to 1e+06 1/rad, default 2
        The cutoff added for each rad/s.
    side : "left" or "right", default "right"
        The hand of the motion to follow, when the filter runs alone.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip."""

    def __init__(
        self,
        *,
        min_cutoff: Sweepable = 1.0,
        beta: Sweepable = 10.0,
        derivative_cutoff: Sweepable = 1.0,
        rotation_min_cutoff: Sweepable = 1.0,
        rotation_beta: Sweepable = 2.0,
        side: str = ...,
        joint: str | None = ...,
    ) -> None: ...
    def step(self, pose: Any) -> None: ...

def share_within(dt: float, half_life: float) -> float:
    """How much of a gap has closed after dt."""

@register
class Smoothing(Filter):
    """Exponential smoothing, which is the same at any frame rate.

    Parameters
    ----------
    half_life : 0 to 1000 s, default 0.02
        The time in which half of a gap closes; 0 is no smoothing.
    rotation_half_life : 0 to 1000 s, default 0.02
        As half_life, for rotation.
    side : "left" or "right", default "right"
        The hand of the motion to follow, when the filter runs alone.
    joint : the name of a hand joint, such as "index_tip", optional
        Follow that joint, and not the grip."""

    def __init__(
        self,
        *,
        half_life: Sweepable = 0.02,
        rotation_half_life: Sweepable = 0.02,
        side: str = ...,
        joint: str | None = ...,
    ) -> None: ...
    def step(self, pose: Any) -> None: ...

FILTERS: dict[str, Any]
