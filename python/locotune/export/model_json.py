"""Models as JSON, with their scenes, curves and initial states."""

import dataclasses
import inspect
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.core.errors import FormatError, TooLargeError, suggestion
from locotune.core.files import PathLike, as_path
from locotune.core.model import Model, all_models, example_call
from locotune.core.parameters import DEFINED, Parameterized, is_built_in
from locotune.core.ranges import Range
from locotune.core.state import State
from locotune.export import scripts
from locotune.motion import aims, controls, gestures
from locotune.worlds import scenes, shapes, terrain

VERSION = 1
VERSION_KEY = "locotune_model_version"

_GROWTH = 30  # the memory that parsed JSON may take, in sizes of its text
_INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}  # JSON has no number for them


# Their classes go by a module's name too, as users write them.
_MODULES = (aims, controls, gestures, scenes, shapes, terrain)
_OWN = "own."  # before the name of a user's class, if one of the package's has the same


def _descendants(cls: type[Any]) -> Iterator[type]:
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)


def _classes(supplied: Iterable[type] = ()) -> dict[str, Any]:
    """All that a file may name: the package's values, and the subclasses that are defined now.
    Of several with one name, the latest counts, or the one that is supplied."""
    all_models()  # which defines the package's classes
    named = {
        f"{module.__name__.rpartition('.')[2]}.{name}": cls
        for module in _MODULES
        for name in module.__all__
        if isinstance(cls := getattr(module, name), type)
    }
    others = [Range, *_descendants(State), *_descendants(Parameterized)]
    ours = (cls for cls in others if is_built_in(cls) and cls not in named.values())
    named |= {c.__name__: c for c in ours if c.__name__[0] != "_" and not inspect.isabstract(c)}
    own = {cls.__name__: cls for cls in (*DEFINED.values(), *supplied) if not is_built_in(cls)}
    return named | {_OWN * (name in named) + name: cls for name, cls in own.items()}


def _encode(value: Any, names: dict[type, str]) -> Any:
    def tagged(kind: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {"type": kind, "parameters": {k: _encode(v, names) for k, v in arguments.items()}}

    if isinstance(value, Parameterized) and not is_built_in(type(value)):
        name = type(value).__name__
        taken = any(is_built_in(cls) and own == name for cls, own in names.items())
        names = names | {type(value): _OWN * taken + name}
    if isinstance(value, Parameterized) and type(value) in names:
        # A model's defaults are written too, so that the file means the same if one changes.
        numbers = value.values if isinstance(value, Model) else {}
        return tagged(names[type(value)], numbers | value.arguments())
    if type(value) in names:
        fields = [field.name for field in dataclasses.fields(value) if field.init]
        return tagged(names[type(value)], {name: getattr(value, name) for name in fields})
    if isinstance(value, xr.DataArray):
        coords = {str(name): (own.dims, own.values) for name, own in value.coords.items()}
        return tagged("DataArray", {"data": value.values, "dims": value.dims, "coords": coords})
    if isinstance(value, Mapping):
        return tagged("dict", value)
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple):
        return [_encode(item, names) for item in value]
    if isinstance(value, float) and math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"{value!r:.60} cannot be written as JSON: it is not one of locotune's values.")


def _decode(value: Any, classes: dict[str, Any]) -> Any:
    if isinstance(value, list):
        return [_decode(item, classes) for item in value]
    if not isinstance(value, dict):
        return _INFINITIES.get(value, value)
    kind, written = value.get("type"), value.get("parameters", {})
    if not isinstance(kind, str) or not isinstance(written, dict):
        raise ValueError("each object needs a 'type', and a dictionary of 'parameters'.")
    for key in value.keys() - {"type", "parameters", VERSION_KEY}:
        raise ValueError(f"{key!r} is out of place. Values belong under 'parameters'.")
    arguments = {name: _decode(own, classes) for name, own in written.items()}
    if kind == "dict":
        return arguments
    if kind == "DataArray":
        coords = {name: tuple(own) for name, own in dict(arguments.get("coords", {})).items()}
        return xr.DataArray(arguments.get("data"), coords, arguments.get("dims"))
    if kind not in classes:
        raise ValueError(
            f"there is no type {kind!r}. {suggestion(kind, classes)} If it is a class of your own, "
            "define or import it first, or pass it in classes=."
        )
    if not issubclass(cls := classes[kind], Model):
        return cls(**arguments)
    # A default counts as not given, unless a subclass has another default of its own.
    usual = {
        name: arguments.pop(name)
        for name, parameter in cls.parameters.items()
        if isinstance(own := arguments.get(name), int | float) and own == parameter.default
    }
    model = cls(**arguments)
    lost = {name: own for name, own in usual.items() if np.any(getattr(model, name) != own)}
    return model.replace(**lost) if lost else model


def to_json(model: Any, path: PathLike | None = None, *, overwrite: bool = False) -> str:
    """Return a model as JSON, and write it to `path` if there is one. `from_json` reads it back.

    Swept values and ranges are kept. A scene, a drag curve or a script can be written alone too.
    Of an answer, such as `tune`'s, all is written, and `from_json` gives back its model.
    """
    if isinstance(model, Parameterized):
        names = {cls: name for name, cls in _classes().items()}
        document = {VERSION_KEY: VERSION} | _encode(model, names)
    elif hasattr(model, "document"):
        document = model.document()
    elif isinstance(getattr(model, "model", None), Model):
        return to_json(model.model, path, overwrite=overwrite)
    else:
        raise TypeError(f"to_json takes a model, such as {example_call()}, not {model!r:.60}.")
    text = json.dumps(document, indent=2, allow_nan=False)
    if path is not None:
        scripts.write(as_path(path), text + "\n", overwrite)
    return text


def read_json(file: Path) -> Any:
    """In UTF-8, 16 or 32, with or without a mark."""
    if file.exists() and not (file.is_file() or file.is_dir()):
        raise ValueError("this is not a plain file.")
    memory.require(_GROWTH * file.stat().st_size, f"reading {file}", "Check that it is a model.")
    return json.loads(file.read_bytes())


def from_json(source: PathLike, *, classes: Iterable[type] | type = ()) -> Any:
    """Read what `to_json` wrote, from a file or from the text itself.

    It never imports or runs code. A class of your own is found by its name among those that are
    already defined, or among `classes`.
    """
    supplied = [classes] if isinstance(classes, type) else list(classes)
    for cls in supplied:
        if not (isinstance(cls, type) and issubclass(cls, Parameterized)):
            raise TypeError(f"classes must hold classes of models, not {cls!r:.60}.")
    is_text = isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("{")
    file = None if is_text else as_path(source)
    try:
        document = json.loads(str(source).lstrip("\ufeff")) if file is None else read_json(file)
        if isinstance(document, dict):  # the report of `locotune tune` holds its answer
            document = document.get("tuned_model", document)
        if not isinstance(document, dict) or VERSION_KEY not in document:
            raise ValueError(f"this is not a locotune model: it has no {VERSION_KEY!r}.")
        if (version := document[VERSION_KEY]) != VERSION:
            raise ValueError(
                f"its format version is {version!r:.20}, and this locotune reads {VERSION}. "
                "Upgrade locotune."
            )
        return _decode(document, _classes(supplied))
    except TooLargeError:
        raise
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise FormatError(f"{file or 'the text'}: {error}") from error
