"""The ranges of a model and its inputs, and runs of whole populations drawn from them."""

import importlib
import numbers
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from locotune.core import clock
from locotune.core.batch import sweep
from locotune.core.grid import coordinates
from locotune.core.inputs import MOTION, join, labelled
from locotune.core.model import Model, require_model
from locotune.core.parameters import Floats, Parameter, Parameterized
from locotune.core.progress import Progress
from locotune.core.ranges import Range, clipped
from locotune.core.runner import Reused

SET = "set"

_ON_BOUND = 1e-3  # of a range


def check_count(value: object, label: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{label} must be a whole number, not {value!r:.60}.")
    if int(value) < least:
        raise ValueError(f"{label} is {value}, but it must be at least {least}.")
    return int(value)


def require_one_set(model: Model, input: Any, verb: str) -> None:
    """Refuse whatever is swept in a model or in its inputs."""
    for part in (*model.parts().values(), *(labelled(input) or {0: input}).values()):
        if isinstance(part, Parameterized):
            part.require_fixed(f"{verb} needs")


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(check_count(seed, "seed", 0))


def progress_of(verb: str, model: Model, total: int, show: bool | None) -> Progress:
    """A bar for a search. `total` is 0 where it is not known."""
    importlib.import_module("scipy.stats")  # first, or its second would bring the bar up
    return Progress(f"{verb} {type(model).__name__}", total, show)


def sobol(count: int, dimensions: int, random: np.random.Generator) -> Floats:
    """The first points of a scrambled Sobol sequence in the unit cube."""
    from scipy.stats import qmc

    sequence = qmc.Sobol(dimensions, rng=random)
    return np.asarray(sequence.random_base2((count - 1).bit_length())[:count], np.float64)


class Space:
    """A model, its inputs and the timing. A point of the unit cube gives each `Range` a value, and
    whatever is an array, a list of motions included, is a condition that every point runs in."""

    def __init__(
        self, verb: str, model: Model, input: Any, timing: Mapping[str, Any], threads: int | None
    ) -> None:
        require_model(model, verb)
        self.verb, self.model, self.threads = verb, model, threads
        several = labelled(input)
        self.several, self.inputs = several is not None, several or {0: input}
        self.timing = {
            name: clock.PARAMETERS[name].check(value, verb)
            for name, value in timing.items()
            if value is not None or name != "frame_rate"
        }

        self.ranges: dict[str, Range] = {}
        self.parameters: dict[str, Parameter] = {}
        scripts = [("input_", one) for one in self.inputs.values()]
        for prefix, part in (*model.parts().items(), *scripts):
            if isinstance(part, Parameterized):
                self._collect(*part.under_prefix(prefix))
        self._collect(clock.PARAMETERS, self.timing)

        # A range that the stepper does not take itself gives every set an input of its own.
        self.splits = bool(self.ranges.keys() - {p.name for p in model.stepper.parameters})
        self.population = 32 if self.splits else 128
        self._reused = {label: Reused(one) for label, one in self.inputs.items()}

    def on(self, input: Any) -> "Space":
        """The same model and timing on other inputs."""
        return Space(self.verb, self.model, input, self.timing, self.threads)

    def _collect(self, parameters: Mapping[str, Parameter], values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if isinstance(value, Range):
                if self.ranges.setdefault(name, value) != value:
                    raise ValueError(f"the inputs give {name} different ranges. Give them one.")
                self.parameters[name] = parameters[name]
            elif isinstance(value, xr.DataArray) and (taken := {SET, MOTION} & set(value.dims)):
                raise ValueError(
                    f"{name} has a dimension {taken.pop()!r}, which {self.verb} needs. Rename it."
                )

    def require_ranges(self) -> None:
        if not self.ranges:
            name = next(iter(self.model.parameters))
            raise ValueError(
                f"{self.verb} has nothing to search. Give a parameter as a range, as in "
                f"{type(self.model).__name__}({name}=Range(low, high)). An array is not searched."
            )

    def values(self, points: Floats) -> dict[str, Floats]:
        """Each range's values at points of the unit cube, which are along the last axis."""
        values = {}
        for (name, span), share in zip(self.ranges.items(), points.T, strict=True):
            parameter = self.parameters[name]
            if parameter.kind == "real":
                found = span.at(share)
                if span.low <= (default := parameter.default) <= span.high:
                    found[np.abs(found - default) <= 1e-14 * (span.high - span.low)] = default
            else:
                found = clipped(np.round(self._stretched(name).at(share)), span.low, span.high)
            values[name] = found
        return values

    def rounded(self, values: Mapping[str, Floats], digits: int = 4) -> dict[str, Floats]:
        """By default as an answer prints them, though never outside the range."""
        return {
            name: np.clip([float(f"{v:.{digits}g}") for v in values[name]], span.low, span.high)
            if self.parameters[name].kind == "real"
            else values[name]
            for name, span in self.ranges.items()
        }

    def _stretched(self, name: str) -> Range:
        """For a count, the ends get as wide a share as the numbers between them."""
        span, half = self.ranges[name], 0.5 * (self.parameters[name].kind != "real")
        return Range(span.low - half, span.high + half, log=span.log) if half else span

    def coordinates(self, points: Floats) -> dict[str, xr.Variable]:
        own = coordinates(self.values(points), self.parameters)
        return {name: xr.Variable(SET, column.data, column.attrs) for name, column in own.items()}

    def columns(self, points: Floats) -> dict[str, xr.DataArray]:
        return {name: xr.DataArray(v, dims=SET) for name, v in self.values(points).items()}

    def one(self, point: Floats) -> dict[str, float]:
        return self.first(self.values(point[None]))

    def first(self, values: Mapping[str, Floats]) -> dict[str, float]:
        """The first set of a population, as users would write it."""
        return {name: p.typed(float(values[name][0])) for name, p in self.parameters.items()}

    def point(self, values: Mapping[str, Any]) -> Floats:
        """The nearest point to some values."""
        return np.array([self._stretched(name).share(values[name]) for name in self.ranges])

    def defaults(self) -> dict[str, float]:
        return {name: p.typed(p.default) for name, p in self.parameters.items()}

    def on_bounds(self, values: Mapping[str, float]) -> dict[str, str]:
        """The parameters that are at an end of their range, and which: "low" or "high"."""
        shares = ((name, float(span.share(values[name]))) for name, span in self.ranges.items())
        return {
            name: "low" if share < 0.5 else "high"
            for name, share in shares
            if min(share, 1 - share) < _ON_BOUND and self.parameters[name].kind != "switch"
        }

    def bound_notes(self, values: Mapping[str, float], advice: str = "") -> dict[str, str]:
        """A sentence for each parameter on a bound, with the advice if the bound could move."""
        notes = {}
        for name, end in self.on_bounds(values).items():
            limit = getattr(self.ranges[name], end) == getattr(self.parameters[name], end)
            more = "It can go no further." if limit else advice
            notes[name] = f"{name} sits on the {end} bound of {self.ranges[name]}. {more}".strip()
        return notes

    def input_at(self, values: Mapping[str, Any]) -> Any:
        """The input as it was given, with these values for its ranges."""
        fixed = {label: _with(one, values) for label, one in self.inputs.items()}
        if list(fixed) != list(range(len(fixed))):
            return fixed
        return list(fixed.values()) if self.several else fixed[0]

    def run(self, points: Floats, **options: Any) -> xr.Dataset:
        """Run a population, along `set`."""
        return self.run_at(self.columns(points), **options)

    def run_at(
        self, values: Mapping[str, Any], verb: Callable[..., xr.Dataset] = sweep, **options: Any
    ) -> xr.Dataset:
        results = []
        for label in self.inputs:
            model, input, timing = self.placed(label, values)
            usual = {"threads": self.threads, "progress": False}
            results.append(verb(model, input, **usual | timing | options))
        return join(results, list(self.inputs)) if self.several else results[0]

    def placed(self, label: Any, values: Mapping[str, Any]) -> tuple[Model, Any, dict[str, Any]]:
        """The model, one input and the timing, with these values for their ranges."""
        values = {name: value for name, value in values.items() if name in self.ranges}
        input = _with(self.inputs[label], values)
        reused = input is self.inputs[label] and not self.splits
        timing = {name: values.get(name, value) for name, value in self.timing.items()}
        return self.model.with_values(values), self._reused[label] if reused else input, timing


def _with(input: Any, values: Mapping[str, Any]) -> Any:
    if not isinstance(input, Parameterized):
        return input
    own = {k: values[f"input_{k}"] for k, v in input.values.items() if isinstance(v, Range)}
    return input.replace(**own) if own else input
