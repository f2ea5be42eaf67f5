"""Pictures of results. Each function takes `ax=` and returns it, and none simulates or shows."""

from locotune.plot.sweeps import curve, heatmap
from locotune.plot.traces import trajectory

__all__ = ["curve", "heatmap", "trajectory"]
