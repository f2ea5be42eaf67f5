"""The Unity script of a spring climber. Its hands' spring and a user's drag curve are printed.

A gorilla climber has no script, as games use Another Axiom's own Player.cs, but it has its labels.
"""

from collections.abc import Collection
from pathlib import Path
from types import FunctionType
from typing import Any, cast

from locotune.core.component import Component
from locotune.laws.check import check_function
from locotune.laws.csharp import Script
from locotune.laws.signatures import V3, N, Q
from locotune.models.hands.twins import spring

_TEMPLATE = Path(__file__).with_name("unity") / "SpringClimb.cs"
_OWN_FIELDS = ("head", "left", "right", "body", "capsule", "hands", "speed")
_GORILLA_LABELS = {
    "launch_threshold": "Velocity Limit",
    "velocity_history": "Velocity History Size",
    "unstick_distance": "Un Stick Distance",
    "slide_factor": "Default Slide Factor",
    "precision": "Default Precision",
    "hand_radius": "Minimum Raycast Distance",
    "head_radius": "Head Collider > Radius",
    "body_radius": "Body Collider > Radius",
    "body_height": "Body Collider > Height",
    "body_offset": "Body Collider > Center Y",
    "body_friction": "Body Collider > Material > Dynamic Friction",
    "body_static_friction": "Body Collider > Material > Static Friction",
    "body_combine": "Body Collider > Material > Friction Combine",
    "body_damping": "Rigidbody > Linear Damping (Drag)",
    "contact_offset": "Project Settings > Physics > Default Contact Offset",
}


def gorilla_entries(name: str, value: Any) -> dict[str, Any] | None:
    """Where a value goes in a game with Player.cs. None if its field has our name."""
    if name.startswith("hand_offset_"):
        axis = name[-1].upper()
        left = 0 - value if axis == "X" else value
        return {f"Right Hand Offset {axis}": value, f"Left Hand Offset {axis}": left}
    if name == "gravity":
        return {"Project Settings > Physics > Gravity Y": 0 - value}
    if name == "continuous_collision":
        return {"Rigidbody > Collision Detection": "Continuous Dynamic" if value else "Discrete"}
    if name == "still_speed":  # only a metric reads it
        return {}
    return {_GORILLA_LABELS[name]: value} if name in _GORILLA_LABELS else None


def climber_component(climber: Any, without: Collection[str]) -> Component:
    script = Script(_TEMPLATE.read_text("utf-8"), _OWN_FIELDS)
    arguments = {"error": V3, "velocity": V3, "frequency": N, "damping": N, "h": N}
    hands = script.add(check_function(cast(FunctionType, spring), arguments, V3))
    parts = {
        "spring": hands.method(hands.law.step),
        "rotation_vector": script.support("rotation_vector", Q),
    }
    fields = {name: hands.field(name) for name in climber.parameters}
    if (law := getattr(climber.drag, "law", None)) is None:
        parts["drag"] = climber.drag.csharp()
    else:
        curve = script.add(law, "drag_")
        own = {f"drag_{name}": curve.field(name) for name in list(law.step.arguments)[1:]}
        parts["drag"] = f"return {curve.method(law.step)}({', '.join(['speed', *own.values()])});"
        fields |= own
    return Component(_TEMPLATE, parts | {"laws": script.members()}, without, fields)
