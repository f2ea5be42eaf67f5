"""Sweep a model's parameters on a recording.

Each setting is one of:
  NAME=VALUE               one value, such as gravity=0, feed_forward=false or side=left
  NAME=A,B,C               these values
  NAME=LOW:HIGH:COUNT      evenly spaced values
  NAME=LOW:HIGH:COUNT:log  geometrically spaced values
NAME is a parameter of the model, or rate, phase or frame_rate. For example:
  locotune sweep PDHand take.bsor frequency=5:200:256:log damping=0.2:3:192 -o gains.png
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import locotune as lt
from locotune import memory
from locotune.cli import output
from locotune.errors import suggestion
from locotune.models.model import MODELS
from locotune.motion import clock

_WRITERS = {".nc": output.write_netcdf, ".csv": output.write_csv}
_FLAGS = {
    "rate": "physics steps per second (default: 50)",
    "phase": "read the input later by this fraction of a step",
    "frame_rate": "score the hand as drawn on a display of this rate",
    "side": "left or right (default: right)",
}
_SWITCH_WORDS = {"true": 1.0, "on": 1.0, "false": 0.0, "off": 0.0}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=", ".join(MODELS))
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a recording, or 'example' for the built-in motion"
    )
    parser.add_argument(
        "settings", metavar="NAME=LOW:HIGH:COUNT", nargs="*", default=[], help="see above"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="netCDF (.nc), .csv, or a picture (.png, .svg, .pdf)",
    )
    parser.add_argument(
        "-m",
        "--metrics",
        action="append",
        metavar="NAME,...",
        help="compute only these; the first is drawn and ranked (default: all, position_rms first)",
    )
    for name, meaning in _FLAGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    parser.add_argument("--threads", type=int, help="default: one for each processor")
    output.add_force(parser)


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


def _settings(arguments: argparse.Namespace, model: type[lt.Model]) -> dict[str, Any]:
    known = [*model.parameters, *_FLAGS]
    flags = [
        f"{name}={value}" for name in _FLAGS if (value := getattr(arguments, name)) is not None
    ]
    settings: dict[str, Any] = {}
    for setting in arguments.settings + flags:
        name, equals, text = setting.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise ValueError(
                f"{setting!r} is not a setting. Write NAME=VALUE or NAME=LOW:HIGH:COUNT."
            )
        if name not in known:
            raise ValueError(
                f"{model.__name__} has no parameter {name!r}. {suggestion(name, known)}"
            )
        if name in settings:
            raise ValueError(f"{name} is set twice. Keep one.")
        settings[name] = text if name == "side" else _values(text, setting)
    return settings


def _check_kind(path: Path, settings: dict[str, Any]) -> None:
    kinds = (*_WRITERS, *output.PICTURES)
    if path.suffix.lower() not in kinds:
        raise ValueError(
            f"cannot tell what to write to {path}. End its name in {', '.join(kinds)}."
        )
    swept = sum(np.size(value) > 1 for value in settings.values())
    if path.suffix.lower() in output.PICTURES and swept not in (1, 2):
        raise ValueError(
            f"a picture shows one or two swept parameters, not {swept}. Write .nc or .csv instead."
        )


def run(arguments: argparse.Namespace) -> int:
    model = {name.lower(): cls for name, cls in MODELS.items()}.get(arguments.model.lower())
    if model is None:
        raise ValueError(
            f"there is no model {arguments.model!r}. {suggestion(arguments.model, MODELS)}"
        )
    if "=" in arguments.file.name and not arguments.file.exists():
        raise ValueError(
            f"name a recording before {arguments.file}, or 'example' for the built-in motion."
        )
    settings, path = _settings(arguments, model), arguments.output
    if path:
        _check_kind(path, settings)
        output.check_output(path, arguments.file, arguments.force)

    timing = {name: settings.pop(name) for name in clock.PARAMETERS if name in settings}
    metrics = [name.strip() for names in arguments.metrics or () for name in names.split(",")]
    built_in = str(arguments.file) == "example" and not arguments.file.is_file()
    result = lt.sweep(
        model(**settings),
        None if built_in else lt.load(arguments.file),
        metrics=metrics or None,
        threads=arguments.threads,
        **timing,
    )
    first = str(next(iter(result.data_vars)))
    output.print_best(result, first)
    if path and path.suffix.lower() in output.PICTURES:
        output.write_picture(result, first, path, arguments.force)
    elif path:
        _WRITERS[path.suffix.lower()](result, path, arguments.force)
    if path:
        print(f"Wrote {path}")
    return 0
