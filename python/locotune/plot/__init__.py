"""Pictures of results. Each function takes `ax=`, and none simulates or shows."""

from locotune.plot.drag import drag_curve
from locotune.plot.scenes import animation, scene
from locotune.plot.sweeps import curve, heatmap
from locotune.plot.traces import trajectory

__all__ = ["animation", "curve", "drag_curve", "heatmap", "scene", "trajectory"]
