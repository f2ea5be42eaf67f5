"""A model's values as Unity's inspector has them, and as C# fields."""

from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from locotune.core import display
from locotune.core.model import Model
from locotune.core.parameters import Parameter, Parameterized, is_swept
from locotune.laws import csharp
from locotune.laws.printing import plain_lines


class Setting(NamedTuple):
    parameter: Parameter
    value: Any

    @property
    def meaning(self) -> str:
        unit = self.parameter.unit
        text = self.parameter.doc + f" [{unit}]" * (unit != "1")
        return " ".join(" ".join(plain_lines(text)).split())


def _settings(owner: Parameterized, prefix: str, label: str, mirrored: bool) -> Iterator[Setting]:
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
        is_z = mirrored and name.split("_")[-1] == "z" and parameter.unit.split("/")[0] == "m"
        if is_z and name not in getattr(owner, "declared", ()):  # a law keeps its own axes
            doc = parameter.doc.replace("backward", "forward")
            value, parameter = 0 - value, parameter._replace(doc=f"{doc} In Unity's axes.")
        yield Setting(parameter._replace(name=prefix + name), value)


def settings_of(model: Model, without: Container[str] = (), mirrored: bool = True) -> list[Setting]:
    """The model's own numbers, and those of the objects that it owns, such as a drag curve.
    They are `mirrored` into Unity's axes."""
    laws = {prefix: part for prefix, part in model.parts().items() if hasattr(part, "law")}
    owners = {
        k: own for k, own in ({"": model} | model.owned_parts() | laws).items() if k not in without
    }
    label = type(model).__name__
    found = (
        one for prefix, own in owners.items() for one in _settings(own, prefix, label, mirrored)
    )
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
    return str(value).lower() if isinstance(value, bool | int) else csharp.literal(value)


def fields(settings: list[Setting], names: Mapping[str, str]) -> list[str]:
    lines = []
    for setting in settings:
        kind = {"real": "float", "whole": "int", "switch": "bool"}[setting.parameter.kind]
        tip = setting.meaning.replace("\\", "\\\\").replace('"', '\\"')
        name = names.get(setting.parameter.name) or csharp.field_name(setting.parameter.name)
        lines += [f'[Tooltip("{tip}")]'] * bool(tip)
        lines.append(f"public {kind} {name} = {literal(setting.value)};")
    return lines


def inspector_table(model: Model, mirrored: bool = True) -> list[str]:
    settings = settings_of(model, mirrored=mirrored)
    ours = [(one.parameter.name, one.value, one.meaning) for one in settings]
    ours += [
        (name, value, "")
        for name, value in model.options().items()
        if isinstance(value, str) and value.isprintable()
    ]
    rows = [
        (label, entry if isinstance(entry, str) else shown(entry), meaning)
        for name, value, meaning in ours
        for label, entry in model.in_inspector(name, value).items()
    ]
    return display.table(rows).splitlines()
