"""Write reference.md from the tables that the models and scripts declare."""

from pathlib import Path

import locotune as lt
from locotune.parameters import Parameterized

PAGE = Path(__file__).with_name("reference.md")


def table(*rows):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def name_of(cls):
    module = cls.__module__.removeprefix("locotune.").removeprefix("motion.").split(".")[0]
    return cls.__name__ if hasattr(lt, cls.__name__) else f"{module}.{cls.__name__}"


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
    modules = (lt, lt.gestures, lt.aims, lt.scenes, lt.shapes, lt.controls, lt.terrain)
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    classes = [
        c for c in exported if isinstance(c, type) and issubclass(c, Parameterized) and c.parameters
    ]
    classes.sort(key=lambda cls: (not issubclass(cls, lt.Model), cls.__module__))
    opening = (
        "# Reference\n\nWritten by `python docs/generate.py`. Every parameter here can be swept."
    )
    return "\n\n".join([opening, *map(section, classes)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
