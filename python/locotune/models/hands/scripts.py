"""The script of a hand or a filter: its laws, printed, inside a template of unity/ or godot/."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from locotune.core.component import Component
from locotune.core.model import Model
from locotune.laws import csharp, gdscript, tree
from locotune.laws.printing import Printer, nodes_of
from locotune.laws.tree import Law
from locotune.laws.written import summary_of
from locotune.models.hands.loads import Held

# These describe the trial, and not the controller.
RIG_VELOCITY = tuple(f"rig_velocity_{axis}" for axis in "xyz")
# These act only on a load or in a scene.
_CONTACT = ("solver_iterations", "contact_offset", "continuous_collision", "physx_version")

_OWN_FIELDS = ("target", "rig", "body", "hand", "pose", "thrown", "joint", "filterEachFrame")
# The template reads these, so they are the first to be named.
_BODY = (
    *("gravity", "linear_damping", "angular_damping", "max_angular_velocity"),
    *("feed_forward", "interpolation", "mass", "inertia"),
)
_WEIGHT = {"mass", "inertia"}
_DRIVES = {"drive", "drive_angular"}
_FORCES = {"add_force", "add_torque"}
_MEANINGS_IN_GODOT = {
    "linear_damping": "Drag against the velocity in the world, in place of Linear Damp.",
    "angular_damping": "Drag against the spin, in place of Angular Damp.",
    "max_angular_velocity": "The cap on spin, in place of Jolt's.",
    "interpolation": "Draw the hand between ticks. The project needs Physics Interpolation on.",
    "solver_iterations": "The passes in which this script solves the joint.",
    "continuous_collision": "Continuous CD, which stops a fast hand at a thin wall.",
}


class _Engine(NamedTuple):
    folder: Path
    suffix: str
    language: Any  # the module of its printer
    unset: tuple[str, ...]  # what its script cannot set of a body with a load or a scene

    def template(self, name: str) -> Path:
        return self.folder / f"{name}{self.suffix}"

    def script(self) -> Any:
        around = "".join(file.read_text("utf-8") for file in self.folder.glob(f"*{self.suffix}"))
        return self.language.Script(around, _OWN_FIELDS)


_ENGINES = {
    "unity": _Engine(Path(__file__).with_name("unity"), ".cs", csharp, ("physx_version",)),
    "godot": _Engine(
        Path(__file__).with_name("godot"),
        ".gd",
        gdscript,
        ("physx_version", "contact_offset", "holds_static_friction"),
    ),
}


def _fields(printer: Printer, model: Model) -> dict[str, str]:
    names = sorted(model.parameters, key=lambda name: name not in _BODY)
    return {printer.prefix + name: printer.field(name) for name in names}


def _parts(script: Any, printers: list[Any], *models: Model) -> dict[str, Any]:
    docs = "\n\n".join(filter(None, (summary_of(type(model)) for model in models)))
    return {
        "doc": printers[0].comment(docs),
        "step": printers[0].method(printers[0].law.step),
        "laws": script.members(),
        "restart": [line for printer in printers for line in printer.restart()],
    }


def filter_component(filter: Any, name: str) -> Component | None:
    if (engine := _ENGINES.get(name)) is None:
        return None
    script = engine.script()
    printer = script.add(filter.law)
    fields = _fields(printer, filter)
    return Component(engine.template("Filter"), _parts(script, [printer], filter), (), fields)


def hand_component(hand: Any, name: str) -> Component | None:
    if (engine := _ENGINES.get(name)) is None:
        return None
    if (name, hand.engine) == ("unity", "godot"):
        raise ValueError(
            f'this {type(hand).__name__} has engine="godot", and Unity\'s step would make it '
            "behave in another way. Write it to a .gd file, or tune it again without that."
        )
    script, law = engine.script(), hand.law
    printers = [script.add(law)]
    fields = _fields(printers[0], hand)
    parts = _needs(law) | _body(hand, engine) | {"filter_step": None, "throws_step": None}
    parts["weighs"] |= hand.is_rigid
    models = [hand]
    for prefix, own in hand.parts().items():
        if own is hand.filter or own is hand.throws:
            printers.append(printer := script.add(own.law, prefix))
            models.append(own)
            fields |= _fields(printer, own)
            parts[f"{prefix.rstrip('_')}_step"] = printer.method(printer.law.step)
    if name == "unity":
        parts["rotation_vector"] = script.support("rotation_vector", tree.Type.QUAT)
    # A script that has no use for the body's mass leaves it as the game has it.
    without = {*RIG_VELOCITY, *(engine.unset if hand.is_rigid else _CONTACT)}
    without |= set() if parts["weighs"] else _WEIGHT
    without |= {"solver_iterations"} if name == "godot" and not parts["drives"] else set()
    without -= law.parameters.keys()
    without |= _WEIGHT if hand.holds else set()
    parts |= _parts(script, printers, *models)
    return Component(engine.template("Hand"), parts, without, fields, _MEANINGS_IN_GODOT)


def _body(hand: Any, engine: _Engine) -> dict[str, Any]:
    """What the script must know of a load, or of an empty hand's cube."""
    load, literal = hand.holds or Held(), engine.language.literal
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
