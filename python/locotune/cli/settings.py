"""Turn NAME=VALUE settings into a model, an input and the timing."""

import argparse
import ast
import dataclasses
import importlib.util
import re
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import locotune as lt
from locotune.cli import reading
from locotune.core import memory
from locotune.core.errors import suggestion
from locotune.core.model import MODELS, model_named
from locotune.core.parameters import Parameterized


def _classes(module: Any, *without: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in module.__all__ if name not in without}


SCRIPTS: dict[str, Any] = {
    **{script.__name__: script for script in (lt.Step, lt.Sine, lt.Reach, lt.Swing)},
    **_classes(lt.gestures),
    **_classes(lt.handling),
    "Aim": lt.aims.Aim,
    "Null": lt.controls.Null,
    "Reactive": lt.controls.Reactive,
    "Run": lambda **own: lt.controls.Timeline(move=1).replace(**own),
}
_SWITCH_WORDS = {"true": 1.0, "on": 1.0, "false": 0.0, "off": 0.0}
_FLAGS = {
    "rate": "physics steps per second (default: 50)",
    "phase": "read the input later by this fraction of a step",
    "frame_rate": "score the hand as drawn on a display of this rate",
    "side": "left or right (default: right)",
}


def add_arguments(parser: argparse.ArgumentParser, setting: str) -> None:
    """What the commands that run a model have in common."""
    parser.add_argument("model", metavar="MODEL", help=f"{', '.join(MODELS)}, or FILE.py:CLASS")
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a recording, 'example', or a script such as Stride"
    )
    parser.add_argument("settings", metavar=setting, nargs="*", default=[], help="see above")
    add_flags(parser)


def add_flags(parser: argparse.ArgumentParser, without: Collection[str] = ()) -> None:
    for name, meaning in _FLAGS.items():
        if name not in without:
            parser.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    parser.add_argument("--threads", type=int, help="default: one for each processor")


def add_also(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--also",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="another recording; more files may simply follow the first, too",
    )


def names_an_input(word: str) -> bool:
    """Whether a word is meant as a recording or a script. A file need not exist."""
    if re.search(r"(?i)\.py(:|$)", word) or ("=" in word and not Path(word).exists()):
        return False
    scripted = word.lower() in ("example", *map(str.lower, SCRIPTS))
    return scripted or Path(word).exists() or bool(Path(word).suffix[1:2].isalpha())


def names_a_model(word: str) -> bool:
    return not names_an_input(word) and (".py" in word or word.lower() in map(str.lower, MODELS))


def read(
    arguments: argparse.Namespace, ranges: bool = False
) -> tuple[type[lt.Model], dict[str, Any]]:
    """The model's class, and every setting."""
    model = choose_model(arguments.model)
    if "=" in arguments.file.name and not arguments.file.exists():
        raise ValueError(
            f"name a recording before {arguments.file}, or 'example' for the built-in motion."
        )
    flags = [f"{k}={v}" for k in _FLAGS if (v := getattr(arguments, k, None)) is not None]
    more = [word for word in arguments.settings if names_an_input(word)]
    arguments.also = [*map(Path, more), *arguments.also]
    words = [word for word in arguments.settings if word not in more]
    return model, parse(words + flags, ranges, model)


def read_inputs(arguments: argparse.Namespace, own: dict[str, Any]) -> Any:
    """FILE; or, if there are more, all of them by name."""
    files, given = [arguments.file, *arguments.also], reading.given(arguments)
    inputs = {str(file): read_input(file, own, given) for file in files}
    return inputs if len(inputs) > 1 else next(iter(inputs.values()))


def read_input(file: Path, own: dict[str, Any], how: dict[str, Any] | None = None) -> Any:
    """A recording, read with those arguments of `load`; or else the built-in example, or a script
    with its own settings."""
    name = str(file)
    if how and not file.exists() and name.lower() in ("example", *map(str.lower, SCRIPTS)):
        flag = next(iter(how)).replace("_", "-").replace("rate", "file-rate")
        raise ValueError(f"--{flag} says how to read a recording, and {file} is not one.")
    if not file.is_file() and name.lower() in map(str.lower, SCRIPTS):
        return choose(name, SCRIPTS, "script")(**own)
    if own:
        raise ValueError(
            f"input_{next(iter(own))} belongs to a script, such as Stride, and {file} is not one."
        )
    return None if name == "example" and not file.is_file() else lt.load(file, **how or {})


def define(file: Path) -> Any:
    """Run a Python file of the user's, once, and return it as a module."""
    name = f"locotune_user_{file.stem}"
    if (module := sys.modules.get(name)) and module.__file__ == str(file.resolve()):
        return module
    spec = importlib.util.spec_from_file_location(name, file.resolve())
    if spec is None or spec.loader is None or not file.is_file():
        raise ValueError(f"there is no Python file {file}.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(file.resolve().parent))  # for what it imports from beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        del sys.modules[name]
        raise ValueError(f"{file} fails with {type(error).__name__}: {error}") from error
    return module


def _own_class(name: str, base: type, what: str) -> Any:
    """The class that FILE.py:CLASS names; None for any other name."""
    if not (found := re.fullmatch(r"(.+\.py)(?::(\w*))?", name, re.IGNORECASE)):
        return None
    members = vars(module := define(Path(found[1])))
    kinds = {n: c for n, c in members.items() if isinstance(c, type) and issubclass(c, base)}
    if not found[2] or found[2] not in kinds:
        own = [n for n, kind in kinds.items() if kind.__module__ == module.__name__]
        hint = suggestion(found[2] or "", own) if own else f"It defines no {what}."
        raise ValueError(f"name a {what} of {found[1]} after a colon. {hint}")
    return kinds[found[2]]


def choose_model(name: str) -> type[lt.Model]:
    kind: type[lt.Model] = (
        _own_class(name, lt.Model, "model")
        or (name.isidentifier() and hasattr(own := model_named(name), "stepper") and own)
        or choose(name, MODELS, "model")
    )
    return kind


def choose(name: str, known: Mapping[str, Any], what: str) -> Any:
    for key, value in known.items():
        if key.lower() == name.lower():
            return value
    raise ValueError(f"there is no {what} {name!r}. {suggestion(name, known)}")


def parse(
    texts: list[str], ranges: bool = False, model: type[lt.Model] | None = None
) -> dict[str, Any]:
    """With `ranges`, LOW:HIGH is a `Range`, and not a mistake. A model's options are words."""
    settings: dict[str, Any] = {}
    options = model.__signature__.parameters.keys() - model.parameters.keys() if model else ()
    for setting in texts:
        name, equals, text = setting.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            span = "LOW:HIGH" if ranges else "LOW:HIGH:COUNT"
            raise ValueError(f"{setting!r} is not a setting. Write NAME=VALUE or NAME={span}.")
        if name in settings:
            raise ValueError(f"{name} is set twice. Keep one.")
        is_word = name in options or name == "side" or name.endswith(("combine", "_color"))
        is_word |= name == "throws_release" and not re.fullmatch(r"[-+.,:\d\se]*\d[.\s]*", text)
        settings[name] = text if is_word else (_range if ranges else _values)(text, setting)
    return settings


def take(settings: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Remove and return the settings of one owner, under the names that it knows."""
    return {
        name.removeprefix(prefix): settings.pop(name)
        for name in list(settings)
        if name.startswith(prefix)
    }


def build_model(model: type[lt.Model] | lt.Model, settings: dict[str, Any]) -> lt.Model:
    """A new model; or, of one that was read from a file, a copy with these settings."""
    held = {} if isinstance(model, type) else model.options()
    for name, kinds in model.option_kinds().items():
        keys = [k for k in settings if k.startswith(f"{name}_") and k not in model.parameters]
        own = {key.removeprefix(name).lstrip("_"): settings.pop(key) for key in keys}
        if own and name not in settings and held.get(name) is not None:
            settings[name] = held[name].replace(**own)
        elif own or name in settings:
            word = settings.get(name, next(iter(kinds)))
            kind = _own_class(word, Parameterized, name) or choose(word, kinds, name)
            settings[name] = kind(**own)
    if model.state_kind and (initial := _initial(settings, model.state_kind)):
        settings["initial"] = initial
    return model(**settings) if isinstance(model, type) else model.replace(**settings)


def _initial(settings: dict[str, Any], kind: Any) -> dict[str, Any]:
    """From initial_position=0,1,0 and the like, or from a dict written as in Python."""
    try:
        initial = dict(ast.literal_eval(settings.pop("initial", "{}")))
    except (ValueError, TypeError, SyntaxError):
        raise ValueError("write the start field by field, as in initial_position=0,1,0.") from None
    own = take(settings, "initial_")
    for field in dataclasses.fields(kind):
        if dataclasses.is_dataclass(field.type) and (inner := take(own, f"{field.name}_")):
            own[field.name] = inner
    return initial | own


def number(text: str, setting: str) -> float:
    try:
        return float(_SWITCH_WORDS.get(text.strip().lower(), text))
    except ValueError:
        raise ValueError(
            f"{setting}: {text!r} is not a number. Write decimals with a point."
        ) from None


def _range(text: str, setting: str) -> Any:
    if ":" not in text:
        return _values(text, setting)
    low, high, *rest = text.split(":")
    if rest not in ([], ["log"]):
        raise ValueError(
            f"{setting}: write a range to search as LOW:HIGH or LOW:HIGH:log, with no count."
        )
    ends = number(low, setting), number(high, setting)
    try:
        return lt.Range(*ends, log=bool(rest))
    except ValueError as error:
        raise ValueError(f"{setting}: {error}") from None


def _values(text: str, setting: str) -> Any:
    if ":" not in text:
        numbers = [number(part, setting) for part in text.split(",")]
        return numbers if len(numbers) > 1 else numbers[0]
    parts = text.split(":")
    if len(parts) < 3 or parts[3:] not in ([], ["log"]):
        raise ValueError(f"{setting}: write a range as LOW:HIGH:COUNT or LOW:HIGH:COUNT:log.")
    low, high, count = (number(part, setting) for part in parts[:3])
    if not count.is_integer() or count < 1:
        raise ValueError(
            f"{setting}: COUNT is {parts[2]}, but it must be a whole number of values, "
            "not a spacing."
        )
    if not np.isfinite(high - low) or (parts[3:] and min(low, high) <= 0):
        raise ValueError(
            f"{setting}: LOW and HIGH must be finite{', and positive for log' * len(parts[3:])}."
        )
    memory.require(40 * count, setting, "Use fewer values.")
    return (np.geomspace if parts[3:] else np.linspace)(low, high, int(count))
