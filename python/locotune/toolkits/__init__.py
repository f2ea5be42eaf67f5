"""The hands and filters of public VR toolkits, written as laws.

Each has its toolkit's own defaults and inspector names, and says which version it follows. They
are also examples to start a law from. docs/laws.md lists them.
"""

from locotune.core.model import register
from locotune.models.hands.filters import Filter
from locotune.models.hands.smoothers import FILTERS
from locotune.toolkits.filters import (
    GodotXRKitOneEuro,
    MRTKSolver,
    VRExpansionOneEuro,
    XRISmoothing,
)
from locotune.toolkits.godot_hands import GodotXRKitHand, GodotXRToolsHand
from locotune.toolkits.unity_hands import NewtonVRItem, SteamVRHand, UltraleapPalm, XRIHand

__all__ = [
    "GodotXRKitHand",
    "GodotXRKitOneEuro",
    "GodotXRToolsHand",
    "MRTKSolver",
    "NewtonVRItem",
    "SteamVRHand",
    "UltraleapPalm",
    "VRExpansionOneEuro",
    "XRIHand",
    "XRISmoothing",
]

# So that the command line knows them by name, as models and after filter=.
_KINDS = [register(globals()[name]) for name in __all__]
FILTERS.update({kind.__name__: kind for kind in _KINDS if issubclass(kind, Filter)})
