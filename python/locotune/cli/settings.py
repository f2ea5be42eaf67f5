"""Turn NAME=VALUE settings into a model, an input and the timing."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import locotune as lt
from locotune import memory
from locotune.errors import suggestion
from locotune.models.platformers import Platformer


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


def choose(name: str, known: Mapping[str, Any], what: str) -> Any:
    for key, value in known.items():
        if key.lower() == name.lower():
            return value
    raise ValueError(f"there is no {what} {name!r}. {suggestion(name, known)}")


def parse(texts: list[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for setting in texts:
        name, equals, text = setting.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise ValueError(
                f"{setting!r} is not a setting. Write NAME=VALUE or NAME=LOW:HIGH:COUNT."
            )
        if name in settings:
            raise ValueError(f"{name} is set twice. Keep one.")
        is_word = name in ("side", "select", "targets", *_OBJECTS) or name.endswith(
            ("combine", "_device")
        )
        settings[name] = text if is_word else _values(text, setting)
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


def _number(text: str, setting: str) -> float:
    try:
        return float(_SWITCH_WORDS.get(text.strip().lower(), text))
    except ValueError:
        raise ValueError(
            f"{setting}: {text!r} is not a number. Write decimals with a point."
        ) from None


def _values(text: str, setting: str) -> Any:
    if ":" not in text:
        numbers = [_number(part, setting) for part in text.split(",")]
        return numbers if len(numbers) > 1 else numbers[0]
    parts = text.split(":")
    if len(parts) < 3 or parts[3:] not in ([], ["log"]):
        raise ValueError(f"{setting}: write a range as LOW:HIGH:COUNT or LOW:HIGH:COUNT:log.")
    low, high, count = (_number(part, setting) for part in parts[:3])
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
