"""Write a model for Unity or as JSON, or write the logger for `locotune compare`.

For example:
  locotune export PDHand frequency=62 damping=1.1 --rate 90 -o PhysicsHand.cs
  locotune export tuned.json -o PhysicsHand.cs
  locotune export logger
"""

import argparse
from pathlib import Path
from typing import Any

import locotune as lt
from locotune.cli import output, settings
from locotune.core.model import MODELS


def add_model(parser: argparse.ArgumentParser, others: str = "") -> None:
    parser.add_argument(
        "model", metavar="MODEL", help=f"{others}a model's .json, or {', '.join(MODELS)}"
    )


def read_model(name: str, texts: list[str]) -> lt.Model:
    given = settings.parse(texts)
    if not name.lower().endswith(".json"):
        return settings.build_model(settings.choose(name, MODELS, "model"), given)
    model = lt.export.from_json(Path(name))
    if not isinstance(model, lt.Model):
        raise ValueError(f"{name} holds a {type(model).__name__}, which is not a model.")
    return model.replace(**given)


def _tuned_rates(name: str) -> Any:
    """Those in a report of `locotune tune`, which `read_model` has found sound."""
    from locotune.io.readers import text

    if not name.lower().endswith(".json"):
        return None
    return text.parse_json(text.as_utf8(Path(name).read_bytes())).get("rates")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser, "'logger', ")
    parser.add_argument("settings", metavar="NAME=VALUE", nargs="*", default=[], help="its values")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="a Unity script (.cs), inspector values (.txt) or .json (default: MODEL.cs)",
    )
    parser.add_argument(
        "--rate", metavar="HZ,...", help="what it was tuned for (default: tune's, or 50)"
    )
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    texts, path = arguments.settings, arguments.output
    if path is None and texts and "=" not in texts[-1] and Path(texts[-1]).suffix:
        path = Path(texts.pop())
    if arguments.model.lower() == "logger":
        if texts or arguments.rate:
            raise ValueError("the logger takes no settings. Fill it in in Unity's inspector.")
        lt.export.logger(path := path or Path("LocotuneLogger.cs"), overwrite=arguments.force)
        print(f"Wrote {path}. Add it to your scene and play; then run: locotune compare MODEL LOG")
        return 0
    texts += [f"rate={arguments.rate}"] if arguments.rate else []
    rates = [text for text in texts if text.startswith("rate=")]
    model = read_model(arguments.model, [text for text in texts if text not in rates])
    path = path or Path(f"{type(model).__name__}.cs")
    if path.suffix.lower() == ".json":
        if rates:
            raise ValueError("a model's JSON holds no rate. Give it when you write the script.")
        lt.export.to_json(model, path, overwrite=arguments.force)
    elif path.suffix.lower() in (".cs", ".txt"):
        rate = settings.parse(rates).get("rate", _tuned_rates(arguments.model))
        lt.export.unity(model, path, rate=rate, overwrite=arguments.force)
    else:
        raise ValueError(
            f"cannot tell what to write to {path}. End its name in .cs, .txt or .json."
        )
    print(f"Wrote {path}")
    return 0
