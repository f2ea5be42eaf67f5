"""Recommend the gentlest gains that keep up with a recording, and do not ring.

FILE is a recording, 'example', or a script such as Swing. After it come, in any order:
  MODEL          a hand or a filter, or FILE.py:CLASS for your own (default: PDHand)
  more files     such as one for each participant; the gains hold for all of them
  NAME=VALUE     a value to keep, such as gravity=0
  NAME=LOW:HIGH  a range to search, or LOW:HIGH:log
For example:
  locotune recommend take.h5 --rate 90 -o report.html -o PhysicsHand.cs
  locotune recommend p1.csv p2.csv p3.csv gravity=0 --within 0.02 --rate 72,90

The status is 1 if the tolerance cannot be met.
"""

import argparse
import json
import warnings
from pathlib import Path

import locotune as lt
from locotune.cli import output, reading, settings
from locotune.export import scripts

DEFAULT_MODEL = "PDHand"

_TOLERANCES = {
    "within": ("M", "the most rms position error, in metres (default: 0.01)"),
    "within_angle": ("DEGREES", "the most rms angle error (default: 3)"),
    "overshoot": ("SHARE", "the most that it may pass a step (default: 0.01)"),
    "lag": ("MS", "for a filter, the most lag (default: 20)"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="see above")
    parser.add_argument(
        "settings", metavar="MODEL|NAME=VALUE", nargs="*", default=[], help="see above"
    )
    for name, (metavar, meaning) in _TOLERANCES.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", metavar=metavar, type=float, help=meaning
        )
    settings.add_flags(parser, without=("phase",))
    settings.add_also(parser)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        action="append",
        default=[],
        help="a report (.html), a script (.cs or .gd), .json or .txt; give it again for several",
    )
    output.add_force(parser)
    reading.add_flags(parser)


def _take_model(arguments: argparse.Namespace) -> str:
    """The one word that is neither a setting nor a recording. It may also come before the file."""
    first = str(arguments.file)
    if settings.names_a_model(first) and arguments.settings:
        arguments.file, arguments.settings[0] = Path(arguments.settings[0]), first
    words = [w for w in arguments.settings if "=" not in w and not settings.names_an_input(w)]
    if len(words) > 1:
        raise ValueError(f"{words[0]} and {words[1]} are not files, and only one can be the model.")
    for word in words:
        arguments.settings.remove(word)
    return words[0] if words else DEFAULT_MODEL


def _text(best: lt.Recommended, path: Path, force: bool) -> str:
    match path.suffix.lower():
        case ".html":
            return best.html()
        case ".json":
            return lt.export.to_json(best) + "\n"
        case ".txt":
            return f"{best}\n"
    return lt.export.SCRIPTS[path.suffix.lower()](best, path, force=force)


def _check_outputs(arguments: argparse.Namespace, model: lt.Model) -> None:
    """Fail before the search, and not after it."""
    kinds = dict.fromkeys([".html", *lt.export.SCRIPTS, ".json", ".txt"])
    for path in arguments.output:
        if path.suffix.lower() not in kinds:
            raise ValueError(
                f"cannot tell what to write to {path}. End its name in {', '.join(kinds)}."
            )
        for file in (arguments.file, *arguments.also):
            output.check_output(path, file, arguments.force)
        if path.suffix.lower() not in (".html", ".json", ".txt"):
            ranges = {k: v.low for k, v in model.all_values().items() if isinstance(v, lt.Range)}
            with warnings.catch_warnings(action="ignore"):
                lt.export.SCRIPTS[path.suffix.lower()](model.with_values(ranges), path)


def run(arguments: argparse.Namespace) -> int:
    arguments.model = _take_model(arguments)
    kind, given = settings.read(arguments, ranges=True)
    timing = {name: given.pop(name) for name in ("rate", "frame_rate") if name in given}
    own = settings.take(given, "input_")
    model = settings.build_model(kind, given)
    _check_outputs(arguments, model)
    inputs = settings.read_inputs(arguments, own)
    with warnings.catch_warnings(action="ignore", category=lt.InfeasibleWarning):
        best = lt.recommend(
            model,
            inputs,
            seed=arguments.seed,
            threads=arguments.threads,
            **{name: getattr(arguments, name) for name in _TOLERANCES},
            **timing,
        )
    # Scripts come last, since a failed answer has none.
    paths = sorted(dict.fromkeys(arguments.output), key=lambda path: path.suffix in (".cs", ".gd"))
    written = []
    try:
        for path in paths:
            scripts.write(path, _text(best, path, arguments.force), arguments.force)
            written.append(path)
    finally:
        if arguments.json:
            print(json.dumps(best.summary(), indent=2, allow_nan=False))
        else:
            output.print_text(str(best) + "\n" * bool(written))
            for path in written:
                print(f"Wrote {path}")
    if not best.feasible:
        raise ValueError(best.notes[0])
    return 0
