"""Write Unity components from a model's C# templates, and the shared ones in unity/."""

import re
import warnings
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from locotune._version import __version__
from locotune.core.files import PathLike, as_path
from locotune.export import scripts, values
from locotune.io import logs
from locotune.laws import csharp

_ENGINE = "unity"


def unity(
    model: Any,
    path: PathLike,
    *,
    rate: ArrayLike | None = None,
    overwrite: bool = False,
    force: bool = False,
) -> None:
    """Write a model for Unity, with its values.

    It becomes a complete C# component, named after the file. For a name that ends in .txt, the file
    lists the values to type into the inspector. A model that has no script gets that list too, and
    a `NoScriptWarning`.

    Parameters
    ----------
    model
        With one value for each parameter; or an answer, such as `tune`'s, which knows its rate.
    rate
        The physics rate or rates that it was tuned for; by default 50, as in `sweep`. The file
        states it, and a component warns in a game that runs at another.
    force
        Write an answer that failed, such as one that explodes.
    """
    file = as_path(path)
    scripts.write(file, unity_text(model, file, rate, force), overwrite)


def unity_text(given: Any, file: Path, rate: ArrayLike | None = None, force: bool = False) -> str:
    """What `unity` writes to a file of this name."""
    model, rates, opening = scripts.subject_of(given, rate, force, _ENGINE)
    if file.suffix.lower() not in (".cs", ".txt"):
        raise ValueError(f"{file} must end in .cs, or in .txt for a list of the values.")
    table = values.inspector_table(model, mirrored=scripts.engine_of(model) == _ENGINE)
    listing = ["", "Inspector values:", *table]
    if file.suffix.lower() == ".txt":
        return "\n".join([*opening, *listing]) + "\n"
    if (component := model.component(_ENGINE)) is None:
        lack = (
            f"{type(model).__name__} has no script for Unity, so {file.name} only lists its values"
        )
        warnings.warn(
            f"{lack}, to type into the inspector. Name a .txt file to ask for just that.",
            scripts.NoScriptWarning,
            stacklevel=3,
        )
        return scripts.comment("//", [*opening, f"{lack}.", *listing]) + "\n"

    steps = " or ".join(f"{1 / one:.7g}" for one in rates)
    timestep = f"Set Project Settings > Time > Fixed Timestep to {steps}."
    settings = values.settings_of(model, component.without)
    variables = scripts.usual_variables(given, model, rates, csharp.literal) | {
        "opening": scripts.comment("//", [*opening, ""]),
        "header": scripts.comment("//", [*opening, timestep, ""]),
        "fields": "\n".join(values.fields(settings, component.names)),
    }
    return _named_after(file, component.template, variables | dict(component.parts))


def logger(path: PathLike = "LocotuneLogger.cs", *, overwrite: bool = False) -> None:
    """Write the script whose logs `compare`, `fit` and `load_log` read.

    It is for Unity if the name ends in .cs, and for Godot if it ends in .gd.
    """
    file = as_path(path)
    if file.suffix.lower() not in (".cs", ".gd"):
        raise ValueError(f"the logger is a script, so {file} must end in .cs, or in .gd for Godot.")
    parts = {"version": __version__, "version_key": logs.VERSION_KEY, "log_version": logs.VERSION}
    if file.suffix.lower() == ".gd":
        text = scripts.render("godot", Path(__file__).with_name("godot") / "Logger.gd", parts)
    else:
        text = _named_after(file, Path(__file__).with_name(_ENGINE) / "Logger.cs", parts)
    scripts.write(file, text, overwrite)


def _named_after(file: Path, template: Path, variables: dict[str, Any]) -> str:
    name = file.stem
    if not (name.isidentifier() and re.fullmatch(r"\w+", name)) or name in csharp.KEYWORDS:
        raise ValueError(
            f"Unity names a component after its file, and {name!r} is no name in C#. "
            "Use letters and digits, as in PhysicsHand.cs."
        )
    nameless = scripts.render(_ENGINE, template, variables | {"name": ""})
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"', "", nameless)
    if re.search(rf"(?<![.\w]){name}\b", code):
        raise ValueError(f"the script has another use for the name {name!r}. Try My{name}.cs.")
    return scripts.render(_ENGINE, template, variables | {"name": name})
