"""Write a model for Unity, for Godot or as JSON, or write the logger for `locotune compare`.

For example:
  locotune export PDHand frequency=62 damping=1.1 --rate 90 -o PhysicsHand.cs
  locotune export tuned.json -o PhysicsHand.cs
  locotune export tuned.json -o hand.gd
  locotune export logger --engine godot
"""

import argparse
from pathlib import Path
from typing import Any

import locotune as lt
from locotune.cli import output, settings
from locotune.core.model import MODELS
from locotune.export import scripts
from locotune.export.model_json import read_json
from locotune.export.scripts import SUFFIXES


def add_model(parser: argparse.ArgumentParser, others: str = "") -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help=f"{others}a model's .json, FILE.py:CLASS, or {', '.join(MODELS)}",
    )


def read_model(name: str, texts: list[str]) -> lt.Model:
    """A model by its name, or from JSON. FILE.py:MODEL.json first defines that file's classes."""
    if not name.lower().endswith(".json"):
        kind = settings.choose_model(name)
        return settings.build_model(kind, settings.parse(texts, model=kind))
    model = lt.export.from_json(_json_file(name))
    if not isinstance(model, lt.Model):
        raise ValueError(f"{name} holds a {type(model).__name__}, which is not a model.")
    return settings.build_model(model, settings.parse(texts, model=type(model)))


def _json_file(name: str) -> Path:
    source, colon, file = name.rpartition(".py:")
    if colon:
        settings.define(Path(f"{source}.py"))
    return Path(file)


def _answer(name: str) -> dict[str, Any]:
    """What else a file of `tune` or `recommend` holds. `read_model` has found it sound."""
    if not name.lower().endswith(".json"):
        return {}
    return dict(read_json(_json_file(name)))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser, "'logger', ")
    parser.add_argument("settings", metavar="NAME=VALUE", nargs="*", default=[], help="its values")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a script (.cs or .gd), inspector values (.txt) or .json (default: MODEL.cs or .gd)",
    )
    parser.add_argument(
        "--engine", choices=SUFFIXES, help="whose script to write (default: by -o, or the model's)"
    )
    parser.add_argument(
        "--rate", metavar="HZ,...", help="what it was tuned for (default: tune's, or the engine's)"
    )
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    texts, path = arguments.settings, arguments.output
    if path is None and texts and "=" not in texts[-1] and Path(texts[-1]).suffix:
        path = Path(texts.pop())
    engine = arguments.engine
    if path and engine and path.suffix.lower() in {*SUFFIXES.values()} - {SUFFIXES[engine]}:
        raise ValueError(
            f"a script for {engine.title()} ends in {SUFFIXES[engine]}, unlike {path}."
        )
    if arguments.model.lower() == "logger":
        if texts or arguments.rate:
            raise ValueError("the logger takes no settings. Fill it in in the inspector.")
        path = path or Path("locotune_logger.gd" if engine == "godot" else "LocotuneLogger.cs")
        lt.export.logger(path, overwrite=arguments.force)
        print(f"Wrote {path}. Add it to your scene and play; then run: locotune compare MODEL LOG")
        return 0
    texts += [f"rate={arguments.rate}"] if arguments.rate else []
    rates = [text for text in texts if text.startswith("rate=")]
    model = read_model(arguments.model, [text for text in texts if text not in rates])
    path = path or Path(type(model).__name__ + SUFFIXES[engine or scripts.engine_of(model)])
    if path.suffix.lower() == ".json":
        if rates:
            raise ValueError("a model's JSON holds no rate. Give it when you write the script.")
        lt.export.to_json(model, path, overwrite=arguments.force)
    elif text_of := lt.export.SCRIPTS.get(path.suffix.lower()):
        answer = _answer(arguments.model)
        scripts.refuse_failure(answer.get("failure"), arguments.force)
        rate = settings.parse(rates).get("rate", answer.get("rates"))
        scripts.write(path, text_of(model, path, rate), arguments.force)
    else:
        raise ValueError(
            f"cannot tell what to write to {path}. End its name in "
            f"{', '.join(lt.export.SCRIPTS)} or .json."
        )
    print(f"Wrote {path}")
    return 0
