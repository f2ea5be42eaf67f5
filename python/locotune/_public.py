"""The public names. The package imports this when the first of them is used."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

from locotune import export, maths, toolkits
from locotune._version import __version__
from locotune.analysis.answers import load_answer, save_answer
from locotune.analysis.check import Findings, check
from locotune.analysis.comparison import Comparison, Comparisons, compare
from locotune.analysis.explore import explore
from locotune.analysis.fit import Fitted, fit
from locotune.analysis.linear import linearize, stability
from locotune.analysis.pareto import pareto
from locotune.analysis.recommending.answer import Recommended
from locotune.analysis.recommending.verb import recommend
from locotune.analysis.retime import Retimed, retime
from locotune.analysis.sampling import sample, sensitivity
from locotune.analysis.tune import InfeasibleWarning, tune
from locotune.analysis.tuned import Tuned
from locotune.core.batch import simulate, sweep
from locotune.core.errors import CaptureError, FormatError, TooLargeError
from locotune.core.linear import LinearHand
from locotune.core.model import Model
from locotune.core.ranges import Range
from locotune.io.logs import load_log
from locotune.io.readers import load
from locotune.io.storage import save, save_csv
from locotune.laws.declarations import History, Param, State
from locotune.laws.source import LawError
from locotune.models.characters.builtin import GodotPlatformer, GodotWalker
from locotune.models.characters.law import CharacterLaw
from locotune.models.climbing.climbers import Cube, GorillaClimb, SpringClimb
from locotune.models.climbing.drag import ConstantDrag, ExponentialDrag, InverseDrag, PiecewiseDrag
from locotune.models.climbing.drag_law import drag_curve
from locotune.models.climbing.state import ClimbState
from locotune.models.hands import loads, throws
from locotune.models.hands.builtin import JointHand, PDHand, PIDHand, StablePDHand, VelocityHand
from locotune.models.hands.filters import Filter
from locotune.models.hands.law import HandLaw
from locotune.models.hands.loads import Held
from locotune.models.hands.ringing import rotation_overshoot
from locotune.models.hands.smoothers import OneEuro, Smoothing
from locotune.models.hands.state import HandState
from locotune.models.planet.planet import Planet
from locotune.models.planet.state import PlanetState
from locotune.models.platformers.players import Goal, SlopeWalker, WallJumper
from locotune.models.platformers.reach.verb import Reachable, reachable
from locotune.models.platformers.state import BodyState
from locotune.models.teleport.line import LineVisual
from locotune.models.teleport.providers import Locomotion, Provider, Request
from locotune.models.teleport.rays import BezierRay, ProjectileRay, StraightRay
from locotune.models.teleport.rig import Rig
from locotune.models.teleport.state import RigState
from locotune.motion import aims, controls, gestures, handling
from locotune.motion.example import example_motion
from locotune.motion.resampling import resample
from locotune.motion.schema import make_motion
from locotune.motion.scripted import Reach, Sine, Step, Swing
from locotune.recorder.finish import recover
from locotune.recorder.summary import TakeSummary
from locotune.recorder.take import Take, capture
from locotune.worlds import scenes, shapes, terrain

if TYPE_CHECKING:  # Matplotlib takes longer to import than everything else together
    from locotune import plot

__all__ = [
    "BezierRay",
    "BodyState",
    "CaptureError",
    "CharacterLaw",
    "ClimbState",
    "Comparison",
    "Comparisons",
    "ConstantDrag",
    "Cube",
    "ExponentialDrag",
    "Filter",
    "Findings",
    "Fitted",
    "FormatError",
    "Goal",
    "GodotPlatformer",
    "GodotWalker",
    "GorillaClimb",
    "HandLaw",
    "HandState",
    "Held",
    "History",
    "InfeasibleWarning",
    "InverseDrag",
    "JointHand",
    "LawError",
    "LineVisual",
    "LinearHand",
    "Locomotion",
    "Model",
    "OneEuro",
    "PDHand",
    "PIDHand",
    "Param",
    "PiecewiseDrag",
    "Planet",
    "PlanetState",
    "ProjectileRay",
    "Provider",
    "Range",
    "Reach",
    "Reachable",
    "Recommended",
    "Request",
    "Retimed",
    "Rig",
    "RigState",
    "Sine",
    "SlopeWalker",
    "Smoothing",
    "SpringClimb",
    "StablePDHand",
    "State",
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
    "drag_curve",
    "example_motion",
    "explore",
    "export",
    "fit",
    "gestures",
    "handling",
    "linearize",
    "load",
    "load_answer",
    "load_log",
    "loads",
    "make_motion",
    "maths",
    "pareto",
    "plot",
    "reachable",
    "recommend",
    "recover",
    "resample",
    "retime",
    "rotation_overshoot",
    "sample",
    "save",
    "save_answer",
    "save_csv",
    "scenes",
    "sensitivity",
    "shapes",
    "simulate",
    "stability",
    "sweep",
    "terrain",
    "throws",
    "toolkits",
    "tune",
]

# A file in models/ is all that a model needs, even before it is listed above.
for _module in pkgutil.iter_modules(importlib.import_module("locotune.models").__path__):
    importlib.import_module(f"locotune.models.{_module.name}")
