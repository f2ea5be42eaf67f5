"""Tune game and VR movement by replaying real motion for millions of parameter sets."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from locotune._version import __version__
from locotune.batch import simulate, sweep
from locotune.errors import FormatError, TooLargeError
from locotune.models.hands import JointHand, PDHand, PIDHand, StablePDHand, VelocityHand
from locotune.models.model import Model
from locotune.models.tracker import HandState
from locotune.motion.example import example_motion
from locotune.motion.readers import load
from locotune.motion.resampling import resample
from locotune.motion.schema import make_motion
from locotune.motion.scripted import Reach, Sine, Step, Swing
from locotune.motion.storage import save

__all__ = [
    "FormatError",
    "HandState",
    "JointHand",
    "Model",
    "PDHand",
    "PIDHand",
    "Reach",
    "Sine",
    "StablePDHand",
    "Step",
    "Swing",
    "TooLargeError",
    "VelocityHand",
    "__version__",
    "example_motion",
    "load",
    "make_motion",
    "plot",
    "resample",
    "save",
    "simulate",
    "sweep",
]

if TYPE_CHECKING:
    from locotune import plot
else:

    def __getattr__(name: str) -> ModuleType:
        # Matplotlib takes longer to import than everything else together.
        if name == "plot":
            return importlib.import_module("locotune.plot")
        raise AttributeError(f"module 'locotune' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
