"""Dates and times of day as text, read a column at a time."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.parameters import Floats

# These match a text with 0 for each digit. A date counts only if its year comes first: otherwise
# it is left aside, and with it the question of whether the day or the month is first.
_DATE = r"(?:(?P<year>0000)[-/.](?P<month>00?)[-/.](?P<day>00?)[Tt _]+)?"
_CLOCK = r"(?:(?P<hour>0+){0})?(?P<minute>0+){0}(?P<second>00)(?:(?:[.,]|{0}(?=000))(?P<part>0+))?"
_ZONE = r"\s*(?:(?P<half>[AaPp])[Mm])?\s*(?:(?P<sign>[-+])(?P<ahead>00):?(?P<rest>00)?)?"
_UNREAL = r"(?P<hour>00)\.(?P<minute>00)\.(?P<second>00)(?:[.:](?P<part>0+))?"
_LAYOUTS = [
    re.compile(r"(?P<year>0000)\.(?P<month>00)\.(?P<day>00)-" + _UNREAL + _ZONE),
    re.compile(_DATE + _CLOCK.format(":") + _ZONE),
    re.compile(_DATE.removesuffix("?") + _CLOCK.format("[-_]") + _ZONE),
]
_DAY = 86400


def looks_like_time(text: str) -> bool:
    shape = re.sub(r"\d", "0", text[:64])
    return any(layout.search(shape) for layout in _LAYOUTS)


def _read(found: re.Match[str], digits: NDArray[np.uint8]) -> tuple[Any, Any]:
    """The whole seconds and the fractions of texts that differ only in their digits."""

    def number(name: str) -> Any:
        value = np.zeros(len(digits))
        for place in range(*found.span(name)):
            value = 10 * value + digits[:, place]
        return value

    hour = number("hour")
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "pP")
    whole = 3600 * hour + 60 * number("minute") + number("second")
    if found["sign"]:
        whole -= int(found["sign"] + "1") * (3600 * number("ahead") + 60 * number("rest"))
    if found["year"]:
        months = (12 * (number("year") - 1970) + number("month") - 1).astype(np.int64)
        days = months.view("M8[M]").astype("M8[D]").view(np.int64)
        whole += _DAY * (days + number("day") - 1)
    return whole, number("part") / 10 ** len(found["part"] or "")


def seconds(texts: NDArray[np.uint8]) -> tuple[float, Floats]:
    """The first time among rows of characters, and the seconds since; NaN where a row has none."""
    digits = texts - np.uint8(ord("0"))
    shapes = (texts - digits * (digits < 10)).view(f"S{texts.shape[1]}")[:, 0]
    changes = np.r_[True, shapes[1:] != shapes[:-1]]
    kinds, kind_of_run = np.unique(shapes[changes], return_inverse=True)
    kind = kind_of_run[np.cumsum(changes) - 1]
    groups = np.split(np.argsort(kind, kind="stable"), np.cumsum(np.bincount(kind))[:-1])
    whole, part = np.full((2, len(texts)), np.nan)
    for shape, rows in zip(kinds, groups, strict=True):
        matches = (layout.search(shape.decode("latin-1")) for layout in _LAYOUTS)
        if found := next(filter(None, matches), None):
            whole[rows], part[rows] = _read(found, digits if len(kinds) == 1 else digits[rows])
    known = np.isfinite(whole)
    steps = np.diff(whole[known], prepend=whole[known][:1])
    whole[known] += _DAY * np.cumsum((steps < 3600 - _DAY) & (whole[known] < _DAY))  # midnights
    first = np.argmax(known)
    return whole[first] + part[first], (whole - whole[first]) + (part - part[first])
