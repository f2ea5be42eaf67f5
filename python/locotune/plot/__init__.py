"""Pictures of results. Each function takes `ax=`, and none simulates or shows."""

from locotune.models.climbing.drag_plot import drag_curve
from locotune.models.teleport.events_plot import events
from locotune.plot.answers import before_after, pareto, sensitivity
from locotune.plot.comparisons import comparison
from locotune.plot.linear import bode, poles, stability, step
from locotune.plot.motions import motion
from locotune.plot.recommended import participants, tradeoff
from locotune.plot.sweeps import curve, heatmap
from locotune.plot.traces import trajectory
from locotune.plot.worlds import animation, fan, scene

__all__ = [
    "animation",
    "before_after",
    "bode",
    "comparison",
    "curve",
    "drag_curve",
    "events",
    "fan",
    "heatmap",
    "motion",
    "pareto",
    "participants",
    "poles",
    "scene",
    "sensitivity",
    "stability",
    "step",
    "tradeoff",
    "trajectory",
]
