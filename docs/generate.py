"""Write models.md and the type stubs, from the tables that the models and scripts declare."""

from pathlib import Path

import generate_stubs
import locotune as lt
from locotune.core.parameters import Parameterized

PAGE = Path(__file__).with_name("models.md")
OPENING = """\
# Models

The models come first, then the scenes, scripts and other objects that they take. Every parameter
can be [swept](sweeps.md) or [tuned](tuning.md), and [Metrics](metrics.md) defines the results.
`python docs/generate.py` writes this page from the steppers' own tables."""
MODULES = {"": lt} | {
    f"{name}.": getattr(lt, name)
    for name in (
        "gestures",
        "aims",
        "scenes",
        "shapes",
        "controls",
        "terrain",
        "loads",
        "handling",
        "throws",
    )
}
GUIDES = {
    "hands": "[Hands](hands.md)",
    "climbing": "[Climbing](climbing.md)",
    "platformers": "[Slopes and walls](platformers.md)",
    "characters": "[Characters](characters.md)",
    "rays": "[Teleport](teleport.md)",
    "rig": "[Teleport](teleport.md#rig)",
    "planet": "[Planet](planet.md)",
    "other": "",
}


def table(*rows):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def name_of(cls):
    prefix = next(prefix for prefix, module in MODULES.items() if cls in vars(module).values())
    return prefix + cls.__name__


def family_of(model):
    return next((word for word in model.__module__.split(".") if word in GUIDES), "other")


def overview_row(model):
    name, summary = model.__name__, model.__doc__.split("\n\n")[0]
    return f"[`{name}`](#{name.lower()})", GUIDES[family_of(model)], summary


def section(cls):
    rows = [(f"`{p.name}`", p.shown_default, p.limits, p.doc) for p in cls.parameters.values()]
    parts = [f"## {name_of(cls)}", cls.__doc__.split("\n\n")[0]]
    parts.append(table(("parameter", "default", "range", "meaning"), *rows))
    if issubclass(cls, lt.Model):
        parts.append(
            "Metrics: " + ", ".join(f"`{m.name}` ({m.unit})" for m in cls.metrics.values()) + "."
        )
    return "\n\n".join(parts)


def page():
    exported = [getattr(module, name) for module in MODULES.values() for name in module.__all__]
    classes = [
        c for c in exported if isinstance(c, type) and issubclass(c, Parameterized) and c.parameters
    ]
    classes.sort(key=lambda cls: (not issubclass(cls, lt.Model), cls.__module__))
    models = [cls for cls in classes if issubclass(cls, lt.Model)]
    models.sort(key=lambda cls: (list(GUIDES).index(family_of(cls)), cls.__name__))
    overview = table(("model", "guide", "is"), *map(overview_row, models))
    others = [cls for cls in classes if cls not in models]
    return "\n\n".join([OPENING, overview, *map(section, models + others)]) + "\n"


def generated():
    return {PAGE: page()} | generate_stubs.stubs()


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
