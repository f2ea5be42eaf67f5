"""Find a model's best parameters on one or more recordings.

Each setting is one of:
  NAME=LOW:HIGH      a range to search
  NAME=LOW:HIGH:log  the same, in proportion, which suits a gain
  NAME=VALUE         one value, such as gravity=0 or side=left
  NAME=A,B,C         conditions, of which the worst is tuned, such as rate=50,72,90
NAME is as for sweep. With no range, the model's usual gains are searched. Name several files to get
gains for each, and pooled gains with an interval.

A hand's default is the least position_rms with an overshoot of at most 0.01, since the error alone
would choose a hand that rings. --subject-to 'overshoot<=X' sets another limit. A switch that bears
on it, such as a PID's derivative_on_measurement, is searched too unless you set it.

If nothing meets the limits, or the run explodes or never reaches its goal, the status is 1 and no
script is written without --force. For example:
  locotune tune PDHand take.h5 --rate 50,90 --held-out other.h5 -o PhysicsHand.cs
  locotune tune PDHand ann.h5 bob.h5 cho.h5 --over mean -o gains.json
  locotune tune PDHand take.h5 --minimize frequency --subject-to 'position_rms<=0.02' --json
  locotune tune PDHand take.h5 frequency=5:50:log damping=0.2:3 --target lag=20
"""

import argparse
import json
import re
import warnings
from pathlib import Path
from typing import Any

import locotune as lt
from locotune.cli import output, reading, settings
from locotune.core import clock
from locotune.export import scripts

_SUFFIXES = {".txt": "text", ".json": "json", ".cs": "unity", ".gd": "godot"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_arguments(parser, "FILE | NAME=LOW:HIGH")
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
    settings.add_also(parser)
    parser.add_argument("--held-out", metavar="FILE", type=Path, help="score on this", **several)
    parser.add_argument(
        "--over",
        choices=("worst", "mean"),
        default="worst",
        help="of the conditions (default: worst)",
    )
    parser.add_argument("--evaluations", type=int, help="the most sets to try")
    parser.add_argument(
        "--no-robust",
        dest="robust",
        action="store_false",
        help="keep the best single run, even if a nudge loses its score",
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--format", choices=_SUFFIXES.values(), default="text", help="what to print"
    )
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="--format json"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="also write .txt, .json or a script (.cs, .gd)",
    )
    parser.add_argument(
        "-f",
        "--force",
        action="store_true",
        help="replace the output if it exists, and write a script even for what is no answer",
    )
    reading.add_flags(parser)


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
    if not arguments.minimize and not model.usual_objective:
        raise ValueError(
            f"say what to tune {model.__name__} for, with --minimize, --maximize or --target. "
            f"Its metrics are {', '.join(model.metrics)}."
        )
    return {"minimize": arguments.minimize or model.usual_objective}


def _add_defaults(
    model: type[lt.Model], given: dict[str, Any], wish: dict[str, Any], limits: dict[Any, Any]
) -> None:
    """The usual ranges if none is given, and the usual limits, such as one on a hand's ringing."""
    (named,) = wish.values()
    asked = [*([named] if isinstance(named, str) else named), *limits]
    if not any(isinstance(value, lt.Range) for value in given.values()):
        for name, span in model.ranges_for(asked).items():
            given.setdefault(name, span)
    if "overshoot" not in (named if "target" in wish else [wish.get("maximize")]):
        searched = [name for name, value in given.items() if isinstance(value, lt.Range)]
        limits |= model.usual_limits(searched, limits.get("overshoot"))


def _with_switches(space: lt.Model) -> lt.Model:
    """A law may need a switch to keep from ringing. One that the user has not set is searched."""
    needed = {k for own in space.demands() for k, v in own.also.items() if isinstance(v, bool)}
    return space.with_values(dict.fromkeys(sorted(needed - space.given.keys()), lt.Range(0, 1)))


def _read(files: list[Path], own: dict[str, Any], arguments: argparse.Namespace) -> dict[str, Any]:
    """The reading flags are for the files among them, and the `input_` settings for the scripts."""
    flags, real = reading.given(arguments), [file.exists() for file in files]
    mixed = any(real) and not all(real)
    return {
        str(file): settings.read_input(
            file, {} if mixed and exists else own, {} if mixed and not exists else flags
        )
        for file, exists in zip(files, real, strict=True)
    }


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
    if limits.keys() & model.usual_limits(given).keys():
        space = _with_switches(space)
    forms = {arguments.format, path and _SUFFIXES[path.suffix.lower()]}
    script = path if path and path.suffix.lower() in scripts.SUFFIXES.values() else None
    script = script or Path(f"Tuned{model.__name__}.cs")
    for form in forms & scripts.SUFFIXES.keys():
        _check_exportable(space, script.with_suffix(scripts.SUFFIXES[form]))
    read = _read([*files, *arguments.held_out], own, arguments)
    inputs = {str(file): read[str(file)] for file in files}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", lt.InfeasibleWarning)  # it becomes the error below
        best = lt.tune(
            space,
            inputs if len(inputs) > 1 else inputs[str(arguments.file)],
            subject_to=limits,
            over=arguments.over,
            held_out={str(file): read[str(file)] for file in arguments.held_out} or None,
            metrics=[],
            evaluations=arguments.evaluations,
            robust=arguments.robust,
            seed=arguments.seed,
            threads=arguments.threads,
            **wish,
            **timing,
        )
    return _report(best, arguments, script)


def _report(best: lt.Tuned, arguments: argparse.Namespace, script: Path) -> int:
    path, printed = arguments.output, arguments.format
    written = path and _SUFFIXES[path.suffix.lower()]
    answered = best.feasible and not best.failure
    withheld = (
        bool({printed, written} & scripts.SUFFIXES.keys()) and not answered and not arguments.force
    )
    if withheld:
        printed = "text" if printed in scripts.SUFFIXES else printed
        written = None if written in scripts.SUFFIXES else written
    if written:
        scripts.write(path, _text(best, written, script, whole=True) + "\n", arguments.force)
    print(_text(best, printed, script, whole=False))
    if written and printed == "text":
        print(f"\nWrote {path}")
    if answered:
        return 0
    advice = "" if best.feasible else " Widen the ranges, or set looser limits with --subject-to."
    named = any("overshoot" in limit for limit in arguments.subject_to)
    if not best.feasible and "overshoot" in best.notes[0] and not named:
        advice += " That limit on overshoot is only the default: 'overshoot<=X' replaces it."
    unwritten = " No script was written; --force writes it anyway." * withheld
    raise ValueError(f"{best.notes[0]}{advice}{unwritten}")


def _text(best: lt.Tuned, form: str, script: Path, whole: bool) -> str:
    if suffix := scripts.SUFFIXES.get(form):
        return lt.export.SCRIPTS[suffix](best, script.with_suffix(suffix), force=True).rstrip("\n")
    if form == "json":
        return json.dumps(best.document() if whole else best.summary(), indent=2, allow_nan=False)
    return str(best)


def _check_exportable(space: lt.Model, script: Path) -> None:
    """Fail before the search, and not after it."""
    for prefix, part in ({"": space} | space.owned_parts()).items():
        for name in (n for n in part.swept_names() if not isinstance(getattr(part, n), lt.Range)):
            raise ValueError(f"{prefix}{name} has several values, and a script needs one.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", lt.export.NoScriptWarning)  # it is given once, afterwards
        words = {k: v for k, v in space.options().items() if isinstance(v, str)}
        lt.export.SCRIPTS[script.suffix](type(space)(**words), script)
