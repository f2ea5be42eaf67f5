"""The Unity script of a hand or a filter: its laws, printed, inside a template of unity/."""

from pathlib import Path
from typing import Any

import numpy as np

from locotune.core.component import Component
from locotune.core.model import Model
from locotune.laws import tree
from locotune.laws.csharp import CSharp, Script, literal
from locotune.laws.printing import nodes_of
from locotune.laws.tree import Law
from locotune.models.hands.loads import Held

# These describe the trial, and not the controller.
RIG_VELOCITY = tuple(f"rig_velocity_{axis}" for axis in "xyz")
# These act only on a load or in a scene. The last is the engine's, which no script can set.
_CONTACT = ("solver_iterations", "contact_offset", "continuous_collision", "physx_version")

_FOLDER = Path(__file__).with_name("unity")
_OWN_FIELDS = ("target", "rig", "body", "hand", "pose", "thrown", "joint", "filterEachFrame")
# The template reads these, so they are the first to be named.
_BODY = (
    *("gravity", "linear_damping", "angular_damping", "max_angular_velocity"),
    *("feed_forward", "interpolation", "mass", "inertia"),
)
_WEIGHT = {"mass", "inertia"}
_DRIVES = {"drive", "drive_angular"}
_FORCES = {"add_force", "add_torque"}


def _script() -> Script:
    around = "".join(file.read_text("utf-8") for file in _FOLDER.glob("*.cs"))
    return Script(around, _OWN_FIELDS)


def _fields(printer: CSharp, model: Model) -> dict[str, str]:
    names = sorted(model.parameters, key=lambda name: name not in _BODY)
    return {printer.prefix + name: printer.field(name) for name in names}


def _parts(script: Script, printers: list[CSharp], *models: Model) -> dict[str, Any]:
    written = ((type(model).__doc__ or "").rpartition("Parameters\n---")[0] for model in models)
    docs = "\n\n".join(filter(None, map(str.strip, written)))
    return {
        "doc": printers[0].comment(docs),
        "step": printers[0].method(printers[0].law.step),
        "laws": script.members(),
        "restart": [line for printer in printers for line in printer.restart()],
    }


def filter_component(filter: Any) -> Component:
    script = _script()
    printer = script.add(filter.law)
    fields = _fields(printer, filter)
    return Component(_FOLDER / "Filter.cs", _parts(script, [printer], filter), (), fields)


def hand_component(hand: Any) -> Component:
    script, law = _script(), hand.law
    printers = [script.add(law)]
    fields = _fields(printers[0], hand)
    parts = _needs(law) | _body(hand) | {"filter_step": None, "throws_step": None}
    parts["weighs"] |= hand.is_rigid
    models = [hand]
    for prefix, own in hand.parts().items():
        if own is hand.filter or own is hand.throws:
            printers.append(printer := script.add(own.law, prefix))
            models.append(own)
            fields |= _fields(printer, own)
            parts[f"{prefix.rstrip('_')}_step"] = printer.method(printer.law.step)
    parts["rotation_vector"] = script.support("rotation_vector", tree.Type.QUAT)
    # A script that has no use for the body's mass leaves it as the game has it.
    without = {*RIG_VELOCITY, *(_CONTACT[-1:] if hand.is_rigid else _CONTACT)}
    without |= set() if parts["weighs"] else _WEIGHT
    without -= law.parameters.keys()
    without |= _WEIGHT if hand.holds else set()
    parts |= _parts(script, printers, *models)
    return Component(_FOLDER / "Hand.cs", parts, without, fields)


def _body(hand: Any) -> dict[str, Any]:
    """What the script must know of a load, or of an empty hand's cube."""
    load = hand.holds or Held()
    return {
        "rigid": hand.is_rigid,
        "holds": hand.holds is not None,
        "cube": {name: literal(Held.parameters[name].default) for name in ("width", "friction")},
        "combine": load.combine.title(),
        # An empty hand's acceleration drive is a force drive, scaled by its one mass and inertia.
        "accelerates": bool(
            hand.holds and hand.twin and np.any(hand.values.get("acceleration_drive"))
        ),
    }


def _needs(law: Law) -> dict[str, Any]:
    """What the script must do for this law."""
    nodes = list(nodes_of(law))
    uses = {node.name for node in nodes if isinstance(node, tree.MemberOf | tree.Act)}
    targets = (node.target for node in nodes if isinstance(node, tree.Assign))
    return {
        "uses": uses,
        "sets": {target.name for target in targets if isinstance(target, tree.MemberOf)},
        "pushes": bool(uses & {"accelerate", "accelerate_angular", *_FORCES}),
        "drives": bool(uses & _DRIVES),
        "weighs": bool(uses & (_WEIGHT | _DRIVES | _FORCES) or law.parameters.keys() & _WEIGHT),
    }
