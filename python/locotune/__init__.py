"""Tune game and VR movement by replaying real motion for millions of parameter sets."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

from locotune import aims, controls, export, models, scenes, shapes, terrain
from locotune._version import __version__
from locotune.batch import simulate, sweep
from locotune.comparison import Comparison, compare
from locotune.errors import CaptureError, FormatError, TooLargeError
from locotune.logs import load_log
from locotune.models.climbers import Cube, GorillaClimb, SpringClimb
from locotune.models.drag import ConstantDrag, ExponentialDrag, InverseDrag, PiecewiseDrag
from locotune.models.hands import JointHand, PDHand, PIDHand, StablePDHand, VelocityHand
from locotune.models.line import LineVisual
from locotune.models.model import Model
from locotune.models.planet import Planet
from locotune.models.platformers import Goal, SlopeWalker, WallJumper
from locotune.models.providers import Locomotion, Provider, Request
from locotune.models.rays import BezierRay, ProjectileRay, StraightRay
from locotune.models.rig import Rig
from locotune.models.state import BodyState, ClimbState, HandState, PlanetState, RigState
from locotune.motion import gestures
from locotune.motion.example import example_motion
from locotune.motion.readers import load
from locotune.motion.resampling import resample
from locotune.motion.schema import make_motion
from locotune.motion.scripted import Reach, Sine, Step, Swing
from locotune.motion.storage import save, save_csv
from locotune.ranges import Range
from locotune.recorder.finish import TakeSummary, recover
from locotune.recorder.take import Take, capture
from locotune.sliders import explore
from locotune.tuning.check import Findings, check
from locotune.tuning.fit import Fitted, fit
from locotune.tuning.linear import LinearHand, linearize, stability
from locotune.tuning.pareto import pareto
from locotune.tuning.retime import Retimed, retime
from locotune.tuning.ringing import rotation_overshoot
from locotune.tuning.sampling import sample, sensitivity
from locotune.tuning.tune import InfeasibleWarning, Tuned, tune

__all__ = [
    "BezierRay",
    "BodyState",
    "CaptureError",
    "ClimbState",
    "Comparison",
    "ConstantDrag",
    "Cube",
    "ExponentialDrag",
    "Findings",
    "Fitted",
    "FormatError",
    "Goal",
    "GorillaClimb",
    "HandState",
    "InfeasibleWarning",
    "InverseDrag",
    "JointHand",
    "LineVisual",
    "LinearHand",
    "Locomotion",
    "Model",
    "PDHand",
    "PIDHand",
    "PiecewiseDrag",
    "Planet",
    "PlanetState",
    "ProjectileRay",
    "Provider",
    "Range",
    "Reach",
    "Request",
    "Retimed",
    "Rig",
    "RigState",
    "Sine",
    "SlopeWalker",
    "SpringClimb",
    "StablePDHand",
    "Step",
    "StraightRay",
    "Swing",
    "Take",
    "TakeSummary",
    "TooLargeError",
    "Tuned",
    "VelocityHand",
    "WallJumper",
    "__version__",
    "aims",
    "capture",
    "check",
    "compare",
    "controls",
    "example_motion",
    "explore",
    "export",
    "fit",
    "gestures",
    "linearize",
    "load",
    "load_log",
    "make_motion",
    "pareto",
    "plot",
    "recover",
    "resample",
    "retime",
    "rotation_overshoot",
    "sample",
    "save",
    "save_csv",
    "scenes",
    "sensitivity",
    "shapes",
    "simulate",
    "stability",
    "sweep",
    "terrain",
    "tune",
]

# A file in models/ is all that a model needs, even before it is listed above.
for _module in pkgutil.iter_modules(models.__path__):
    importlib.import_module(f"locotune.models.{_module.name}")

if TYPE_CHECKING:
    from locotune import plot
else:

    def __getattr__(name: str) -> object:
        # Matplotlib takes longer to import than everything else together.
        if name == "plot":
            return importlib.import_module("locotune.plot")
        if name in models.model.MODELS:
            return models.model.MODELS[name]
        raise AttributeError(f"module 'locotune' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
