"""A model's values as Unity's inspector has them, and as C# fields."""

import math
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

import numpy as np

from locotune.core import display
from locotune.core.model import Model
from locotune.core.parameters import Parameter, Parameterized, is_swept

KEYWORDS = (
    "abstract as base bool break byte case catch char checked class const continue decimal default "
    "delegate do double else enum event explicit extern false finally fixed float for foreach goto "
    "if implicit in int interface internal is lock long namespace new null object operator out "
    "override params private protected public readonly ref return sbyte sealed short sizeof "
    "stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe "
    "ushort using virtual void volatile while"
)


class Setting(NamedTuple):
    parameter: Parameter
    value: Any

    @property
    def label(self) -> str:
        return self.parameter.name.replace("_", " ").title()

    @property
    def field(self) -> str:
        name = self.parameter.name[0] + self.label.replace(" ", "")[1:]
        return "@" * (name in KEYWORDS.split()) + name

    @property
    def meaning(self) -> str:
        unit = self.parameter.unit
        return " ".join(f"{self.parameter.doc}{f' [{unit}]' * (unit != '1')}".split())


def _settings(owner: Parameterized, prefix: str, label: str) -> Iterator[Setting]:
    values = owner.values
    for name, parameter in owner.parameters.items():
        if name not in values:
            continue
        value: Any = values[name]
        if is_swept(value):
            raise ValueError(
                f"{label}: {prefix}{name} has more than one value, and a game needs one. "
                "Export the model that tune found, or choose a value with replace."
            )
        if name.split("_")[-1] == "z" and parameter.unit.split("/")[0] == "m":
            doc = parameter.doc.replace("backward", "forward")
            value, parameter = 0 - value, parameter._replace(doc=f"{doc} In Unity's axes.")
        yield Setting(parameter._replace(name=prefix + name), value)


def settings_of(model: Model, without: Container[str] = ()) -> list[Setting]:
    """The model's own numbers, and those of the objects that it owns, such as a drag curve."""
    owners = {"": model} | {k: own for k, own in model.owned_parts().items() if k not in without}
    label = type(model).__name__
    found = (one for prefix, own in owners.items() for one in _settings(own, prefix, label))
    return [setting for setting in found if setting.parameter.name not in without]


def shown(value: Any) -> str:
    """With the fewest digits that give the same float32, which is what Unity keeps."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return str(value)
    with np.errstate(over="ignore"):
        single = np.float32(value)
    return str(single).removesuffix(".0").replace("inf", "Infinity")


def literal(value: Any) -> str:
    if isinstance(value, bool | int):
        return str(value).lower()
    if "Infinity" in (text := shown(value)):
        return f"float.{'Positive' if math.copysign(1, value) > 0 else 'Negative'}Infinity"
    return f"{text}f"


def fields(settings: list[Setting]) -> list[str]:
    lines = []
    for setting in settings:
        kind = {"real": "float", "whole": "int", "switch": "bool"}[setting.parameter.kind]
        tip = setting.meaning.replace("\\", "\\\\").replace('"', '\\"')
        lines += [
            f'[Tooltip("{tip}")]',
            f"public {kind} {setting.field} = {literal(setting.value)};",
        ]
    return lines


def inspector_table(model: Model) -> list[str]:
    rows = [(one.label, shown(one.value), one.meaning) for one in settings_of(model)]
    rows += [
        (name.replace("_", " ").title(), value, "")
        for name, value in model.options().items()
        if isinstance(value, str) and value.isprintable()
    ]
    return display.table(rows).splitlines()
