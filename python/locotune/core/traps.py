"""What `check` hands a model, and what the model hands back."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import xarray as xr

_DISPLAYS = (60, 72, 80, 90, 120, 144)


class TrapWarning(UserWarning):
    """A trap that leaves a run without meaning, so that every verb tells of it."""


@dataclass(frozen=True)
class Finding:
    """One trap: its name, what it means and what to do, and the numbers in that text."""

    name: str
    text: str
    numbers: dict[str, float]

    def __str__(self) -> str:
        return self.text


class Case(NamedTuple):
    """A model with one value for each parameter, and its sweep on the input at the rate."""

    model: Any
    input: Any
    rate: float
    frame_rate: float | None
    result: xr.Dataset


def found(name: str, text: str, **numbers: Any) -> Finding:
    """A finding whose text holds the numbers as format fields, such as {rate:g}."""
    values = {key: float(value) for key, value in numbers.items()}
    return Finding(name, text.format(**values), values)


def beating_display(case: Case, usual: float) -> float | None:
    """The display's rate, or else the usual one, if physics does not keep time with it."""
    displays = _DISPLAYS if case.frame_rate is None else [case.frame_rate]
    if any(math.isclose(case.rate, round(case.rate / d) * d, rel_tol=1e-6) for d in displays):
        return None
    return case.frame_rate or usual


def beat(
    rate: float,
    display: float,
    more: str = "",
    cure: str = "interpolate the body",
    **numbers: Any,
) -> Finding:
    """The finding for such a display. `more` says what it does to this model."""
    fewest = math.floor(rate / display)
    return found(
        "beat",
        "Physics at {rate:g} Hz beats against a {frame_rate:g} Hz display, at {beat:.3g} Hz: "
        f"{{share:.0%}} of the frames get {fewest or 'no'} step{'s' * (fewest > 1)} and the rest "
        f"{fewest + 1}, so motion judders. {more}"
        f"Match the two rates, or {cure}.",
        rate=rate,
        frame_rate=display,
        beat=min(rate % display, -rate % display),
        fewest=fewest,
        share=fewest + 1 - rate / display,
        **numbers,
    )
