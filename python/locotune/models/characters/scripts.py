"""A character's script for Godot: its law, printed, inside godot/Character.gd."""

from pathlib import Path
from typing import Any

from locotune.core.component import Component
from locotune.laws.gdscript import Script
from locotune.laws.written import summary_of
from locotune.models.characters.feed import BODY

_TEMPLATE = Path(__file__).with_name("godot") / "Character.gd"
_COPIED = (  # to the node's properties of the same names
    "floor_constant_speed",
    "floor_stop_on_slope",
    "floor_block_on_wall",
    "slide_on_ceiling",
    "safe_margin",
)
_LOCALS = ("delta", "stick", "held", "pressed", "capsule", "collider", "child", "ticks")


def godot_component(character: Any) -> Component:
    script = Script(_TEMPLATE.read_text("utf-8"), _LOCALS)
    printer = script.add(character.law)
    names = {name: printer.field(name) for name in (*BODY, *character.parameters)}
    parts = {
        "n": names,
        "copied": _COPIED,
        "doc": printer.comment(summary_of(type(character))),
        "step": printer.method(character.law.step),
        "laws": script.members(),
    }
    return Component(_TEMPLATE, parts, ("goal_",), names)
