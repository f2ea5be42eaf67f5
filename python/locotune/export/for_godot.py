"""Write Godot scripts from a model's GDScript templates, and the shared ones in godot/."""

from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from locotune.core.component import Component
from locotune.core.files import PathLike, as_path
from locotune.export import scripts, values
from locotune.laws import gdscript

_ENGINE = "godot"


def godot(
    model: Any,
    path: PathLike,
    *,
    rate: ArrayLike | None = None,
    overwrite: bool = False,
    force: bool = False,
) -> None:
    """Write a model as one GDScript file for Godot 4, with its values.

    The script makes its body behave as `simulate` says, whatever the project's gravity, damping
    and physics engine are. docs/godot.md has an example.

    Parameters
    ----------
    model
        With one value for each parameter; or an answer, such as `tune`'s, which knows its rate.
    rate
        The physics rate or rates that it was tuned for; by default Godot's 60. The script states
        it, and warns in a game that runs at another.
    force
        Write an answer that failed, such as one that explodes.
    """
    file = as_path(path)
    scripts.write(file, godot_text(model, file, rate, force), overwrite)


def godot_text(given: Any, file: Path, rate: ArrayLike | None = None, force: bool = False) -> str:
    """What `godot` writes to a file of this name."""
    model, rates, opening = scripts.subject_of(given, rate, force, _ENGINE)
    if file.suffix.lower() != ".gd":
        raise ValueError(f"a script for Godot is GDScript, so {file} must end in .gd.")
    if (component := model.component(_ENGINE)) is None:
        raise ValueError(
            f"{type(model).__name__} has no script for Godot. Write its values to a .txt or a "
            ".json file."
        )
    ticks = " or ".join(f"{one:g}" for one in rates)
    where = f"Set Project Settings > Physics > Common > Physics Ticks per Second to {ticks}."
    settings = values.settings_of(model, component.without, mirrored=False)
    variables = scripts.usual_variables(given, model, rates, gdscript.literal) | {
        "opening": scripts.comment("#", [*opening, ""]),
        "header": scripts.comment("#", [*opening, where, ""]),
        "fields": "\n".join(_fields(settings, component)),
    }
    return scripts.render(_ENGINE, component.template, variables | dict(component.parts))


def _fields(settings: list[values.Setting], component: Component) -> list[str]:
    lines = []
    for parameter, value in settings:
        doc = component.meanings.get(parameter.name, parameter.doc)
        meaning = values.Setting(parameter._replace(doc=doc), value).meaning
        kind = {"real": "float", "whole": "int", "switch": "bool"}[parameter.kind]
        text = gdscript.literal(value) if kind == "float" else str(value).lower()
        name = component.names.get(parameter.name) or gdscript.field_name(parameter.name)
        if meaning:  # Godot reads what is in square brackets as markup
            lines.append(f"## {meaning.replace('[', '(').replace(']', ')')}")
        lines.append(f"@export var {name}: {kind} = {text}")
    return lines
