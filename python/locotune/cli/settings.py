"""Turn NAME=VALUE settings into a model, an input and the timing."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

import locotune as lt
from locotune.core import memory
from locotune.core.errors import suggestion
from locotune.core.model import MODELS
from locotune.models.platformers.players import Platformer


def _classes(module: Any, *without: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in module.__all__ if name not in without}


SCRIPTS: dict[str, Any] = {
    **{script.__name__: script for script in (lt.Step, lt.Sine, lt.Reach, lt.Swing)},
    **_classes(lt.gestures),
    "Aim": lt.aims.Aim,
    "Null": lt.controls.Null,
    "Reactive": lt.controls.Reactive,
    "Run": lambda **own: lt.controls.Timeline(move=1).replace(**own),
}
_WORDS = ("side", "select", "targets")
# A model's arguments that are objects: the classes to choose from, with the default first.
_OBJECTS: dict[str, dict[str, Any]] = {
    "scene": {},  # by the kind of model
    "drag": {
        cls.__name__.removesuffix("Drag"): cls
        for cls in (lt.InverseDrag, lt.ConstantDrag, lt.ExponentialDrag, lt.PiecewiseDrag)
    },
    "ray": {
        c.__name__.removesuffix("Ray"): c for c in (lt.ProjectileRay, lt.StraightRay, lt.BezierRay)
    },
    "line": {"on": lt.LineVisual},
    "cube": {"on": lt.Cube},
    "goal": {"on": lt.Goal},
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
    parser.add_argument("model", metavar="MODEL", help=", ".join(MODELS))
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a recording, 'example', or a script such as Stride"
    )
    parser.add_argument("settings", metavar=setting, nargs="*", default=[], help="see above")
    for name, meaning in _FLAGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    parser.add_argument("--threads", type=int, help="default: one for each processor")


def read(
    arguments: argparse.Namespace, ranges: bool = False
) -> tuple[type[lt.Model], dict[str, Any]]:
    """The model's class, and every setting."""
    model = choose(arguments.model, MODELS, "model")
    if "=" in arguments.file.name and not arguments.file.exists():
        raise ValueError(
            f"name a recording before {arguments.file}, or 'example' for the built-in motion."
        )
    flags = [
        f"{name}={value}" for name in _FLAGS if (value := getattr(arguments, name)) is not None
    ]
    return model, parse(arguments.settings + flags, ranges)


def read_input(file: Path, own: dict[str, Any]) -> Any:
    """A recording; or else the built-in example, or a script with its own settings."""
    name = str(file)
    if not file.is_file() and name.lower() in map(str.lower, SCRIPTS):
        return choose(name, SCRIPTS, "script")(**own)
    if own:
        raise ValueError(
            f"input_{next(iter(own))} belongs to a script, such as Stride, and {file} is not one."
        )
    return None if name == "example" and not file.is_file() else lt.load(file)


def choose(name: str, known: Mapping[str, Any], what: str) -> Any:
    for key, value in known.items():
        if key.lower() == name.lower():
            return value
    raise ValueError(f"there is no {what} {name!r}. {suggestion(name, known)}")


def parse(texts: list[str], ranges: bool = False) -> dict[str, Any]:
    """With `ranges`, LOW:HIGH is a `Range`, and not a mistake."""
    settings: dict[str, Any] = {}
    for setting in texts:
        name, equals, text = setting.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            span = "LOW:HIGH" if ranges else "LOW:HIGH:COUNT"
            raise ValueError(f"{setting!r} is not a setting. Write NAME=VALUE or NAME={span}.")
        if name in settings:
            raise ValueError(f"{name} is set twice. Keep one.")
        is_word = name in (*_WORDS, *_OBJECTS) or name.endswith(("combine", "_device"))
        settings[name] = text if is_word else (_range if ranges else _values)(text, setting)
    return settings


def take(settings: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Remove and return the settings of one owner, under the names that it knows."""
    return {
        name.removeprefix(prefix): settings.pop(name)
        for name in list(settings)
        if name.startswith(prefix)
    }


def build_model(model: type[lt.Model], settings: dict[str, Any]) -> lt.Model:
    flat = issubclass(model, Platformer)
    worlds = _classes(lt.terrain, "Terrain", "TileMap") if flat else _classes(lt.scenes, "Scene")
    usual = type(vars(model()).get("scene"))
    for name, classes in (_OBJECTS | {"scene": {usual.__name__: usual} | worlds}).items():
        if name in model.__signature__.parameters:
            own = take(settings, f"{name}_")
            if own or name in settings:
                chosen = choose(settings.get(name, next(iter(classes))), classes, name)
                settings[name] = chosen(**own)
    return model(**settings)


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
