"""Write Unity components from the C# in templates/."""

import re
import textwrap
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from locotune._version import __version__
from locotune.core.clock import PARAMETERS
from locotune.core.files import PathLike, as_path, replacing
from locotune.core.model import Model
from locotune.export import values
from locotune.io import logs
from locotune.models.climbing.climbers import SpringClimb
from locotune.models.hands.tracker import Tracker
from locotune.models.platformers.players import Platformer

# These describe the trial or the metrics, and not the controller.
_NOT_IN_A_GAME = (
    *(f"rig_velocity_{axis}" for axis in "xyz"),
    *("hand_rolling", "still_speed", "max_translation_speed", "cube_", "goal_"),
)
_COMPONENTS = (
    *("PDHand", "PIDHand", "StablePDHand", "VelocityHand", "JointHand"),
    *("SpringClimb", "SlopeWalker", "WallJumper"),
)
_RESTARTS = {"PIDHand": "moving = turning = new Memory();", "JointHand": "AttachToWorld();"}
_DRAG = {
    "InverseDrag": "return Mathf.Clamp(dragScale / speed + dragOffset, dragMinimum, dragMaximum);",
    "ConstantDrag": "return dragValue;",
    "ExponentialDrag": "return Mathf.Lerp(dragMinimum, dragMaximum, "
    "Mathf.Exp(-speed / dragScale));",
}
_KEYWORDS = (
    "abstract as base bool break byte case catch char checked class const continue decimal default "
    "delegate do double else enum event explicit extern false finally fixed float for foreach goto "
    "if implicit in int interface internal is lock long namespace new null object operator out "
    "override params private protected public readonly ref return sbyte sealed short sizeof "
    "stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe "
    "ushort using virtual void volatile while"
)


def unity(
    model: Any, path: PathLike, *, rate: ArrayLike | None = None, overwrite: bool = False
) -> None:
    """Write a model for Unity, with its values.

    A hand tracker, `SpringClimb`, `SlopeWalker` or `WallJumper` becomes a complete C# component,
    named after the file. For another model, or a name that ends in .txt, the file lists the values
    to type into the inspector.

    Parameters
    ----------
    model
        With one value for each parameter; or what `tune` returned, which knows its rate.
    rate
        The physics rate or rates that it was tuned for; by default 50, as in `sweep`. The file
        states it, and a component warns in a game that runs at another.
    """
    file = as_path(path)
    _write(file, unity_text(model, file, rate), overwrite)


def unity_text(model: Any, file: Path, rate: ArrayLike | None = None) -> str:
    """What `unity` writes to a file of this name."""
    if not isinstance(model, Model) and isinstance(getattr(model, "model", None), Model):
        rate = getattr(getattr(model, "metrics", None), "rate", None) if rate is None else rate
        model = model.model
    if not isinstance(model, Model):
        raise TypeError(f"unity takes a model first, such as PDHand(), not {model!r:.60}.")
    if file.suffix.lower() not in (".cs", ".txt"):
        raise ValueError(f"{file} must end in .cs, or in .txt for a list of the values.")
    rates = np.unique(np.asarray(PARAMETERS["rate"].check(50 if rate is None else rate, "unity")))
    said = " and ".join(f"{one:g}" for one in rates) + " Hz"
    kind = type(model).__name__
    opening = [
        f"{kind}, written by locotune {__version__}.",
        f"Tuned for {said}" + (", which is assumed as no rate was given." if rate is None else "."),
    ]
    if file.suffix.lower() == ".txt" or kind not in _COMPONENTS:
        lines = [*opening, "", "Inspector values:", *values.inspector_table(model)]
        text = _comment(lines) if file.suffix.lower() == ".cs" else "\n".join(lines)
        return text + "\n"

    steps = " or ".join(f"{1 / one:.7g}" for one in rates)
    opening.append(f"Set Project Settings > Time > Fixed Timestep to {steps}.")
    fields = values.fields(values.settings_of(model, _NOT_IN_A_GAME))
    parts = {
        "rates": said,
        "lowest_rate": values.literal(float(rates[0])),
        "highest_rate": values.literal(float(rates[-1])),
        "law": f"${kind}",
        "restart": _indented([_RESTARTS[kind]] if kind in _RESTARTS else [], 2),
    }
    if isinstance(model, SpringClimb):
        parts["drag"] = _indented(_drag(model), 2)
        for name in ("hand", "body"):
            mode = getattr(model, f"{name}_combine").title()
            fields.append(f"public Combine {name}Combine = Combine.{mode};")
    parts |= {"header": _comment([*opening, "", *_needs(model)]), "fields": _indented(fields, 1)}
    return _fill("Hand" if isinstance(model, Tracker) else kind, file, parts)


def logger(path: PathLike = "LocotuneLogger.cs", *, overwrite: bool = False) -> None:
    """Write the Unity component whose logs `compare` and `load_log` read."""
    file = as_path(path)
    if file.suffix.lower() != ".cs":
        raise ValueError(f"the logger is a C# script, so {file} must end in .cs.")
    parts = {"version": __version__, "version_key": logs.VERSION_KEY, "log_version": logs.VERSION}
    _write(file, _fill("Logger", file, parts), overwrite)


def _needs(model: Model) -> list[str]:
    """Where the component goes, and the settings that it depends on."""
    v = {name: values.shown(value) for name, value in model.values.items()}
    awake = "It sets them when it starts:"
    if isinstance(model, Platformer):
        return [
            "Add it to the player, at a scale of 1. The collider's offset must be 0.",
            f"It needs these settings of the Rigidbody2D. {awake}",
            "  Body Type Dynamic, Freeze Rotation on, Linear Drag 0",
            "  Collision Detection Continuous, Sleeping Mode Never Sleep",
            f"  a Gravity Scale that makes up for a project's gravity other than {v['gravity']}",
            f"In Project Settings > Physics 2D, set Max Translation Speed to "
            f"{v['max_translation_speed']}.",
        ]
    spin = f"Angular Drag {v['angular_damping']}, Max Angular Velocity {v['max_angular_velocity']}"
    shared = [
        "  Is Kinematic off, Sleep Threshold 0",
        f"  Use Gravity off: the script itself applies {v['gravity']} m/s^2",
    ]
    if isinstance(model, SpringClimb):
        return [
            "Add it to the rig's origin, at a scale of 1, and fill in the head and the hands.",
            f"It needs these settings of the three Rigidbodies, and sizes their colliders. {awake}",
            *shared,
            "  Collision Detection "
            + ("Continuous Dynamic" if model.continuous_collision else "Discrete"),
            f"  the rig: Mass {v['body_mass']}, Drag {v['body_damping']}, Freeze Rotation on",
            f"  each hand: Mass {v['hand_mass']}, Drag {v['linear_damping']}, {spin}",
        ]
    mass = (
        [f"  Mass {v['mass']}, Inertia Tensor {v['inertia']}; it adds its own ConfigurableJoint"]
        if "mass" in v
        else []
    )
    return [
        "Add it to a physics hand that is not a child of the rig, and fill in Target.",
        f"It needs these settings of the Rigidbody. {awake}",
        *shared,
        f"  Drag {v['linear_damping']}, {spin}",
        f"  Interpolate {v['interpolation']}",
        *mass,
    ]


def _drag(model: SpringClimb) -> list[str]:
    if formula := _DRAG.get(type(model.drag).__name__):
        return [formula]
    rises = [
        f"factor += (dragValue{i} - dragValue{i - 1}) * "
        f"Mathf.InverseLerp(dragSpeed{i - 1}, dragSpeed{i}, speed);"
        for i in range(1, len(model.drag.values) // 2)
    ]
    return ["float factor = dragValue0;", *rises, "return factor;"]


def _fill(template: str, file: Path, parts: dict[str, Any]) -> str:
    """A $word stands for a part, or for another template. The class is named after the file."""

    def expand(text: str) -> str:
        text = re.sub(r"(?m)^\$(\w+)\n", lambda m: m[0] * (parts.get(m[1]) != ""), text)
        return re.sub(r"\$(?!name\b)(\w+)", lambda m: expand(part(m[1])), text)

    def part(word: str) -> str:
        source = resources.files("locotune.export") / "templates" / f"{word}.cs"
        return str(parts[word]) if word in parts else source.read_text("utf-8").rstrip("\n")

    text, name = expand(f"${template}"), file.stem
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"|\$name', "", text)
    if not (name.isidentifier() and re.fullmatch(r"\w+", name)) or name in _KEYWORDS.split():
        raise ValueError(
            f"Unity names a component after its file, and {name!r} is no name in C#. "
            "Use letters and digits, as in PhysicsHand.cs."
        )
    if re.search(rf"(?<![.\w]){name}\b", code):
        raise ValueError(f"the script has another use for the name {name!r}. Try My{name}.cs.")
    return text.replace("$name", name) + "\n"


def _comment(lines: Iterable[str]) -> str:
    return "\n".join(f"// {line}".rstrip() for line in lines)


def _indented(lines: Iterable[str], depth: int) -> str:
    return textwrap.indent("\n".join(lines), "    " * depth)


def _write(file: Path, text: str, overwrite: bool) -> None:
    with replacing(file, overwrite) as temporary:
        temporary.write_text(text, "utf-8")
