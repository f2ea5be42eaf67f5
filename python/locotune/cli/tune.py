"""Find a model's best parameters on a recording.

Each setting is one of:
  NAME=LOW:HIGH      a range to search
  NAME=LOW:HIGH:log  the same, in proportion, which suits a gain
  NAME=VALUE         one value, such as gravity=0 or side=left
  NAME=A,B,C         conditions, of which the worst is tuned, such as rate=50,72,90
NAME is as for sweep. With no range, the model's usual gains are searched.

A hand's default is the least position_rms with an overshoot of at most 0.01, since the error alone
would choose a hand that rings. --subject-to 'overshoot<=X' sets another limit. For example:
  locotune tune PDHand take.h5 --rate 50,90 --held-out other.h5 -o PhysicsHand.cs
  locotune tune PIDHand take.h5 kp=50:5000:log kd=5:100 ki=0 --subject-to 'effort<=30' --json
  locotune tune WallJumper Reactive scene=Flat jump_height=1:8 --target jump_apex=3
"""

import argparse
import json
import math
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

import locotune as lt
from locotune.analysis import usual
from locotune.analysis.ringing import rotation_overshoot
from locotune.cli import output, settings
from locotune.core import clock
from locotune.core.files import replacing
from locotune.export.components import unity_text
from locotune.models.hands.tracker import Tracker

TUNING_VERSION = 1

_SUFFIXES = {".txt": "text", ".json": "json", ".cs": "unity"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_arguments(parser, "NAME=LOW:HIGH")
    wish = parser.add_mutually_exclusive_group()
    wish.add_argument("--minimize", metavar="METRIC", help="for a hand, position_rms by default")
    wish.add_argument("--maximize", metavar="METRIC")
    several: dict[str, Any] = {"action": "append", "default": []}
    wish.add_argument("--target", metavar="METRIC=VALUE", help="a value to aim at", **several)
    parser.add_argument(
        "--subject-to",
        metavar="LIMIT",
        help="'METRIC<=X', 'METRIC>=X' or METRIC=LOW:HIGH",
        **several,
    )
    parser.add_argument("--also", metavar="FILE", type=Path, help="tune on this too", **several)
    parser.add_argument("--held-out", metavar="FILE", type=Path, help="score on this", **several)
    parser.add_argument(
        "--over",
        choices=("worst", "mean"),
        default="worst",
        help="of the conditions (default: worst)",
    )
    parser.add_argument("--evaluations", type=int, help="the most sets to try")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--format", choices=_SUFFIXES.values(), default="text", help="what to print"
    )
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="--format json"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="also write .txt, .json or a Unity .cs"
    )
    output.add_force(parser)


def _limits(texts: list[str]) -> dict[Any, tuple[float | None, float | None]]:
    limits: dict[Any, tuple[float | None, float | None]] = {}
    for text in texts:
        found = re.fullmatch(r"\s*(\w+)\s*(?:([<>])=?(.+)|=(.*):(.*))", text)
        if not found:
            raise ValueError(
                f"{text!r} is not a limit. Write 'jitter<=0.002', in quotes, or jitter=:0.002."
            )
        name, sign, bound, *ends = found.groups()
        ends = {"<": ["", bound], ">": [bound, ""], None: ends}[sign]
        low, high = (settings.number(end, text) if end.strip() else None for end in ends)
        earlier = limits.get(name, (None, None))
        if None not in (low, earlier[0]) or None not in (high, earlier[1]):
            raise ValueError(f"{name} is limited twice on one side. Keep one.")
        limits[name] = (earlier[0] if low is None else low, earlier[1] if high is None else high)
    return limits


def _wish(arguments: argparse.Namespace, model: type[lt.Model]) -> dict[str, Any]:
    if arguments.target:
        targets = settings.parse(arguments.target)
        for name in (name for name, value in targets.items() if not isinstance(value, float)):
            raise ValueError(f"the target of {name} must be one number.")
        return {"target": targets}
    if arguments.maximize:
        return {"maximize": arguments.maximize}
    if not arguments.minimize and not issubclass(model, Tracker):
        raise ValueError(
            f"say what to tune {model.__name__} for, with --minimize, --maximize or --target. "
            f"Its metrics are {', '.join(model.metrics)}."
        )
    return {"minimize": arguments.minimize or "position_rms"}


def _add_defaults(
    model: type[lt.Model], given: dict[str, Any], wish: dict[str, Any], limits: dict[Any, Any]
) -> None:
    """The usual ranges if none is given, and for a hand a limit on ringing."""
    hand = issubclass(model, Tracker)
    (named,) = wish.values()
    asked = [*([named] if isinstance(named, str) else named), *limits]
    if not any(isinstance(value, lt.Range) for value in given.values()):
        turning = {name.startswith("angle") for name in asked}
        for name, span in usual.usual_ranges(model).items():
            if not hand or name.startswith("rotation_") in turning:
                given.setdefault(name, span)
    if hand and "overshoot" not in (named if "target" in wish else [wish.get("maximize")]):
        searched = [k for k in usual.usual_ranges(model) if isinstance(given.get(k), lt.Range)]
        turning = {name.startswith("rotation_") for name in searched}
        limit = limits.get("overshoot", (None, usual.MOST_OVERSHOOT))
        if False in turning:
            limits["overshoot"] = limit
        if True in turning:
            limits[rotation_overshoot] = (None, limit[1])


def _inputs(files: list[Path], own: dict[str, Any]) -> Any:
    read = {str(file): settings.read_input(file, own) for file in files}
    return read if len(read) > 1 else next(iter(read.values()))


def run(arguments: argparse.Namespace) -> int:
    model, given = settings.read(arguments, ranges=True)
    files, path = [arguments.file, *arguments.also], arguments.output
    if path:
        if path.suffix.lower() not in _SUFFIXES:
            raise ValueError(
                f"cannot tell what to write to {path}. End its name in {', '.join(_SUFFIXES)}."
            )
        for file in (*files, *arguments.held_out):
            output.check_output(path, file, arguments.force)

    wish, limits = _wish(arguments, model), _limits(arguments.subject_to)
    _add_defaults(model, given, wish, limits)
    timing = {name: given.pop(name) for name in clock.PARAMETERS if name in given}
    own = settings.take(given, "input_")
    space = settings.build_model(model, given)
    forms = {arguments.format, path and _SUFFIXES[path.suffix.lower()]}
    script = path if path and path.suffix.lower() == ".cs" else Path(f"Tuned{model.__name__}.cs")
    if "unity" in forms:
        _check_exportable(space, script)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", lt.InfeasibleWarning)  # it becomes the error below
        best = lt.tune(
            space,
            _inputs(files, own),
            subject_to=limits,
            over=arguments.over,
            held_out={str(f): settings.read_input(f, own) for f in arguments.held_out} or None,
            metrics=[],
            evaluations=arguments.evaluations,
            seed=arguments.seed,
            threads=arguments.threads,
            **wish,
            **timing,
        )
    if path:
        with replacing(path, arguments.force) as temporary:
            temporary.write_text(
                _written(best, _SUFFIXES[path.suffix.lower()], script) + "\n", "utf-8"
            )
    print(_written(best, arguments.format, script))
    if path and arguments.format == "text":
        print(f"\nWrote {path}")
    if not best.feasible:
        raise ValueError(
            f"{best.notes[0]} Widen the ranges, or set looser limits with --subject-to."
        )
    return 0


def _plain(value: Any) -> Any:
    """Numbers as JSON allows them: null for one that is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _table(result: xr.Dataset | None) -> dict[str, Any] | None:
    if result is None:
        return None
    return {
        "conditions": {dim: result[dim].values for dim in result["diverged"].dims},
        "metrics": {name: array.values for name, array in result.items()},
    }


def as_json(best: lt.Tuned) -> str:
    described = {
        "tuning_version": TUNING_VERSION,
        "locotune_version": lt.__version__,
        "model": type(best.model).__name__,
        "parameters": best.parameters,
        "objective": best.objective,
        "value": best.value,
        "feasible": best.feasible,
        "on_bounds": best.on_bounds,
        "evaluations": best.evaluations,
        **(_table(best.metrics) or {}),
        "units": {k: v.attrs["units"] for k, v in best.metrics.items() if "units" in v.attrs},
        "held_out": _table(best.held_out),
        "held_out_value": best.held_out_value,
        "settings": best.metrics.attrs,
        "notes": best.notes,
        "rates": np.ravel(best.metrics.rate),
        "tuned_model": json.loads(lt.export.to_json(best.model)),
    }
    return json.dumps(_plain(described), indent=2, allow_nan=False)


def _written(best: lt.Tuned, form: str, script: Path) -> str:
    if form == "unity":
        return unity_text(best, script).rstrip("\n")
    return as_json(best) if form == "json" else str(best)


def _check_exportable(space: lt.Model, script: Path) -> None:
    """Fail before the search, and not after it."""
    for prefix, part in ({"": space} | space.owned_parts()).items():
        for name in (n for n in part.swept_names() if not isinstance(getattr(part, n), lt.Range)):
            raise ValueError(f"{prefix}{name} has several values, and a Unity script needs one.")
    unity_text(type(space)(), script)
