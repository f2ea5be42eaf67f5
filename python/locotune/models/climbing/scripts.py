"""The Unity script of a spring climber. Its hands' spring and a user's drag curve are printed."""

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
        parts["drag"] = climber.drag.printed("unity")
    else:
        curve = script.add(law, "drag_")
        own = {f"drag_{name}": curve.field(name) for name in list(law.step.arguments)[1:]}
        parts["drag"] = f"return {curve.method(law.step)}({', '.join(['speed', *own.values()])});"
        fields |= own
    return Component(_TEMPLATE, parts | {"laws": script.members()}, without, fields)
