"""What a script for any engine needs: the model and its rates, and templates filled in."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from locotune._version import __version__
from locotune.core.clock import PARAMETERS
from locotune.core.files import replacing
from locotune.core.model import Model, example_call
from locotune.core.parameters import Floats
from locotune.export import values
from locotune.laws.printing import plain_lines


class NoScriptWarning(UserWarning):
    """The model has no script for that engine, so the file only lists its values."""


SUFFIXES = {"unity": ".cs", "godot": ".gd"}
_USUAL_RATES = {"unity": 50, "godot": 60}


def engine_of(model: Model) -> str:
    """The engine whose script it gets, if nobody names one."""
    if model.options().get("engine") == "godot":
        return "godot"
    return "godot" if model.component("unity") is None and model.component("godot") else "unity"


def refuse_failure(failure: str | None, force: bool) -> None:
    if failure and not force:
        raise ValueError(
            f"that is no answer: it {failure}. So no script is written, unless you pass "
            "force=True (--force on the command line)."
        )


def subject_of(
    given: Any, rate: ArrayLike | None, force: bool, verb: str
) -> tuple[Model, Floats, list[str]]:
    """A model or an answer's model; the rates that it is for; and a script's first lines."""
    model = given
    if not isinstance(given, Model) and isinstance(getattr(given, "model", None), Model):
        refuse_failure(getattr(given, "failure", None), force)
        result = getattr(given, "metrics", getattr(given, "run", None))
        model, rate = given.model, getattr(result, "rate", None) if rate is None else rate
    if not isinstance(model, Model):
        raise TypeError(f"{verb} takes a model first, such as {example_call()}, not {model!r:.60}.")
    usual_rate = _USUAL_RATES["godot" if verb == "godot" else engine_of(model)]
    checked = PARAMETERS["rate"].check(usual_rate if rate is None else rate, verb)
    rates = np.unique(np.asarray(checked))
    opening = [
        f"{type(model).__name__}, written by locotune {__version__}.",
        f"Tuned for {_in_hertz(rates)}"
        + (", which is assumed as no rate was given." if rate is None else "."),
    ]
    return model, rates, opening


def _in_hertz(rates: Floats) -> str:
    return " and ".join(f"{one:g}" for one in rates) + " Hz"


def comment(mark: str, lines: Iterable[str]) -> str:
    return "\n".join(f"{mark} {' '.join(plain_lines(line))}".rstrip() for line in lines)


def usual_variables(
    given: Any, model: Model, rates: Floats, literal: Callable[[float], str]
) -> dict[str, Any]:
    """What the templates of every engine may read. `literal` prints a number in their language."""
    return {
        "model": model,
        "v": {name: values.shown(value) for name, value in model.values.items()},
        "has_frame_rate": hasattr(getattr(given, "metrics", None), "frame_rate"),
        "rates": _in_hertz(rates),
        "lowest_rate": literal(float(rates[0])),
        "highest_rate": literal(float(rates[-1])),
    }


def render(engine: str, template: Path, variables: dict[str, Any]) -> str:
    """A template may include those beside it, and those in the engine's folder here."""
    return str(_environment(engine, template.parent).get_template(template.name).render(variables))


@functools.cache
def _environment(engine: str, folder: Path) -> Any:
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, Path(__file__).with_name(engine)]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def write(file: Path, text: str, overwrite: bool) -> None:
    with replacing(file, overwrite) as temporary:
        temporary.write_text(text, "utf-8")
