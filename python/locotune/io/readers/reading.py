"""One call of `load`: what the user said, what the readers worked out, and their doubts."""

import codecs
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from locotune.core.errors import check_choice
from locotune.core.parameters import Parameter
from locotune.motion.schema import DEVICES

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ticks": 1e-7, "ns": 1e-9, "days": 86400.0}
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
EULER_ORDERS = ("yxz", "xyz", "xzy", "yzx", "zxy", "zyx")
_AXES = ("x", "y", "z", "-x", "-y", "-z")

CHOICES = {
    "decimal": (".", ","),
    "time_unit": tuple(SECONDS),
    "length_unit": tuple(METRES),
    "rotation": ("xyzw", "wxyz", "euler", *EULER_ORDERS, "vector", "none"),
    "angle_unit": ("deg", "rad"),
    "handedness": ("left", "right"),
    "up": _AXES,
    "forward": _AXES,
    "jumps": ("break", "keep"),
}
_NUMBERS = {
    "rate": Parameter("rate", "Hz", 90, 1e-3, 1e6, ""),
    "title_rows": Parameter("title_rows", "1", 0, 0, 1000, "", "whole"),
    "take": Parameter("take", "1", 0, 0, 1e9, "", "whole"),
    "frozen_after": Parameter("frozen_after", "s", 1, 0, 1e9, ""),
}
PREFIX = "inferred_"  # of the attributes that record a finding


class Finding(NamedTuple):
    value: Any
    reason: str
    sure: bool = True


def argument(name: str) -> str:
    """How a message names the way to settle something."""
    choices = " or ".join(map(repr, CHOICES[name])) if len(CHOICES.get(name, ())) == 2 else ""
    flag = "file-rate" if name == "rate" else name.replace("_", "-")
    return f"{name}={choices} (--{flag})"


def _checked(name: str, value: Any) -> Any:
    if name in CHOICES:
        return check_choice(value, CHOICES[name], name)
    if name in _NUMBERS:
        return _NUMBERS[name].check_scalar(value, "load")
    if name == "device":
        if isinstance(value, Mapping):
            return {str(key): check_choice(to, DEVICES, name) for key, to in value.items()}
        return check_choice(value, DEVICES, name)
    if name == "columns":
        if isinstance(value, Mapping):
            return {str(key): str(to or "") for key, to in value.items()}
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"columns must be a list of names or a dict, not {value!r:.60}.")
        return [str(item or "") for item in value]
    if name == "where":
        if not isinstance(value, Mapping):
            raise TypeError(f"where must be a dict, as in {{'player': 1}}, not {value!r:.60}.")
        return {str(key): own for key, own in value.items()}
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {value!r:.60}.")
    if name == "encoding":
        try:
            codecs.lookup(value).name.encode(value)
        except LookupError:
            raise ValueError(f"encoding is {value!r}. Give one such as 'cp1252'.") from None
    if name == "separator":
        value = SEPARATORS.get(value, value.replace("\\t", "\t"))
        if len(value) != 1 or not value.isascii() or value.isalnum() or value in '"\r\n.-':
            raise ValueError(
                f"separator is {value!r}. Give one character, or {', '.join(SEPARATORS)}."
            )
    return value


class Reading:
    def __init__(self, **options: Any) -> None:
        self.given = {k: _checked(k, value) for k, value in options.items() if value is not None}
        self.attrs: dict[str, Any] = {}
        self.doubts: dict[str, str] = {}
        self.can_convert = True  # whether the format takes arguments for its units and axes
        self._stated: dict[str, Finding] = {}

    @property
    def labels(self) -> dict[str, str]:
        """The devices that the user gave for the file's own labels, which are in lower case."""
        given = self.given.get("device")
        return {key.lower(): to for key, to in given.items()} if isinstance(given, dict) else {}

    def use_take(self, count: int) -> int:
        """Which of so many takes is wanted. The answer is given once."""
        if (take := int(self.given.pop("take", 0))) >= count:
            raise ValueError(f"take is {take}, but it holds {count}, counted from 0.")
        self.note("take", f"{take} (of {count}, counted from 0)")
        return take

    def state(self, reason: str, **values: Any) -> None:
        """What a format or a header lays down. Only the user can overrule it."""
        self._stated |= {name: Finding(value, reason) for name, value in values.items()}

    def assume(self, name: str, value: Any, reason: str) -> None:
        """A default to take with a warning, whatever the data suggest."""
        self._stated[name] = Finding(value, reason, sure=False)

    def known(self, name: str) -> Any:
        stated = self._stated.get(name)
        return self.given.get(name, stated and stated.value)

    def settle(self, name: str, infer: Callable[[], Finding] | None = None) -> Any:
        """The value that was given, or else stated, or else inferred. It is put on record."""
        if name in self.given:
            return self.record(name, Finding(self.given[name], "given"))
        return self.record(
            name, infer() if infer and name not in self._stated else self._stated[name]
        )

    def record(self, name: str, found: Finding) -> Any:
        self.note(name, f"{found.value} ({'' if found.sure else 'assumed: '}{found.reason})")
        if not found.sure:
            self.doubt(
                f"took {name.replace('_', ' ')} to be {found.value!r}, as {found.reason}. "
                f"Settle it with {argument(name)}.",
                topic=name,
            )
        return found.value

    def note(self, name: str, text: str) -> None:
        """The files of a folder, or the devices of a file, may each have their own."""
        text = "".join(c if c.isprintable() else " " for c in text)
        earlier = self.attrs.setdefault(PREFIX + name, text)
        if text not in earlier:
            self.attrs[PREFIX + name] = f"{earlier}; {text}"

    def count(self, name: str, number: Any) -> None:
        self.attrs[name] = self.attrs.get(name, 0) + int(number)

    def doubt(self, message: str, topic: str = "") -> None:
        """Each is said once, and only the first on a topic."""
        self.doubts.setdefault(topic or message, message)

    def allow_only(self, kind: str, *names: str) -> None:
        self.can_convert = "up" in names
        for name in self.given:
            if name not in (*names, "jumps"):
                raise TypeError(f"{name} does not apply to {kind}. Leave it out.")
