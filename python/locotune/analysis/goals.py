"""What a search wants: its objectives and constraints."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.population import Runs, expanded
from locotune.analysis.space import SET, Space
from locotune.core.display import amount
from locotune.core.errors import suggestion
from locotune.core.inputs import MOTION
from locotune.core.parameters import Floats
from locotune.core.ranges import Range, as_number

Measure = str | Callable[[xr.Dataset], Any]
Measures = Measure | Sequence[Measure] | Mapping[str, Measure]
Limits = Mapping[Any, tuple[float | None, float | None]]


@dataclass(frozen=True)
class Quantity:
    """A metric, a searched parameter, or a function of a result."""

    name: str
    unit: str
    doc: str
    measure: Measure
    signed: bool = False  # it errs on either side of zero
    input_free: bool = False  # it is the same on any input

    @classmethod
    def of(cls, measure: object, space: Space, name: str | None = None) -> "Quantity":
        if callable(measure):
            own = getattr(measure, "__name__", "<lambda>").replace("<lambda>", "score")
            free = getattr(measure, "input_free", False)
            return cls(name or own, "1", name or own, measure, input_free=free)
        if not isinstance(measure, str):
            raise TypeError(
                f"{space.verb} takes a metric's name or a function of the result, "
                f"not {measure!r:.60}."
            )
        if measure in space.model.metrics:
            metric, free = space.model.metrics[measure], measure in space.model.input_free
            return cls(name or measure, metric.unit, metric.doc, measure, metric.signed, free)
        if measure in space.ranges:
            return cls(name or measure, space.parameters[measure].unit, measure, measure)
        if measure == "diverged":
            return cls(name or measure, "1", "Diverged", measure)
        raise ValueError(
            f"{type(space.model).__name__} has no metric {measure!r}. "
            f"{suggestion(measure, [*space.model.metrics, *space.ranges])}"
        )

    @property
    def reads(self) -> list["Quantity"]:
        return [self]

    def labelled(self, result: xr.Dataset) -> xr.Variable:
        """Its value for each set, first, and for each condition that it has not reduced."""
        sets = result.sizes[SET]
        if isinstance(self.measure, str):
            return result.variables[self.measure].transpose(SET, ...).astype(float)
        found = self.measure(result)
        if isinstance(found, xr.DataArray) and found.sizes.get(SET) == sets:
            return found.variable.transpose(SET, ...).astype(float)
        whole = result.variables["diverged"]
        if isinstance(found, np.ndarray | list) and np.shape(found) in (whole.shape, (sets,)):
            dims = whole.dims if np.shape(found) == whole.shape else SET
            return xr.Variable(dims, np.asarray(found, float)).transpose(SET, ...)
        raise ValueError(
            f"the function {self.name!r} must return a value for each set of the result, as "
            "lambda r: r.position_rms + r.jitter does, and it returned "
            f"{type(found).__name__} of shape {getattr(found, 'shape', ())}. "
            f"Do not reduce over {SET!r}."
        )

    def values(self, runs: Runs) -> Floats:
        """Over (set, motion, condition), or with one motion if a function has reduced them."""
        if isinstance(self.measure, str) and self.measure in runs.arrays:
            return np.asarray(runs.arrays[self.measure], np.float64)
        if isinstance(self.measure, str):
            column = runs.values[self.measure][:, None, None]
            return np.broadcast_to(column, (*runs.arrays["diverged"].shape[:2], 1))
        found = self.labelled(runs.dataset)
        sizes = {SET: found.sizes[SET], MOTION: found.sizes.get(MOTION, 1)}
        sizes |= {str(dim): size for dim, size in found.sizes.items()}
        sizes |= {dim: size for dim, size in runs.conditions.items() if dim not in sizes}
        ordered = expanded(found, sizes).transpose(SET, MOTION, *runs.conditions, ...)
        return ordered.values.reshape(sizes[SET], sizes[MOTION], -1)


@dataclass(frozen=True)
class Miss:
    """How far some quantities are from their targets. That of several is relative."""

    reads: list[Quantity]
    targets: list[float]
    signed = False

    @classmethod
    def of(cls, target: Mapping[Any, float], space: Space) -> "Miss":
        if not isinstance(target, Mapping) or not target:
            raise TypeError(f"target must be a dict such as {{'apex': 1.5}}, not {target!r:.60}.")
        reads = [Quantity.of(measure, space) for measure in target]
        pairs = zip(reads, target.values(), strict=True)
        targets = [_number(value, f"the target of {q.name}") for q, value in pairs]
        if not all(map(math.isfinite, targets)):
            raise ValueError("a target must be finite. Use minimize= or maximize= instead.")
        return cls(reads, targets)

    @property
    def name(self) -> str:
        pairs = zip(self.reads, self.targets, strict=True)
        wish = ", ".join(f"{q.name} = {amount(goal, q.unit)}" for q, goal in pairs)
        return f"{'relative ' * (len(self.reads) > 1)}miss of {wish}"

    @property
    def doc(self) -> str:
        return self.name

    @property
    def unit(self) -> str:
        return self.reads[0].unit if len(self.reads) == 1 else "1"

    @property
    def scale(self) -> float:
        """The size against which the miss is measured."""
        return (abs(self.targets[0]) or 1.0) if len(self.reads) == 1 else 1.0

    @property
    def input_free(self) -> bool:
        return all(quantity.input_free for quantity in self.reads)

    def values(self, runs: Runs) -> Floats:
        if len(self.reads) == 1:
            return np.abs(self.reads[0].values(runs) - self.targets[0])
        pairs = zip(self.reads, self.targets, strict=True)
        shares = [((q.values(runs) - goal) / (abs(goal) or 1)) ** 2 for q, goal in pairs]
        return np.sqrt(sum(shares[1:], shares[0]) / len(shares))


@dataclass(frozen=True)
class Objective:
    quantity: Quantity | Miss
    sign: int = 1  # -1 to maximise

    @property
    def toward_zero(self) -> bool:
        return self.sign > 0 and self.quantity.signed

    def costs(self, runs: Runs) -> Floats:
        """Less is better. A hand that leads its target is no better than one that lags."""
        values = self.quantity.values(runs)
        return np.abs(values) if self.toward_zero else self.sign * values


@dataclass(frozen=True)
class Constraint:
    quantity: Quantity
    low: float
    high: float

    @classmethod
    def of(cls, quantity: Quantity, limits: Any) -> "Constraint":
        label = f"the limit of {quantity.name}"
        if isinstance(limits, Range | np.ndarray):
            limits = np.asarray(limits).tolist()
        if not isinstance(limits, tuple | list) or len(limits) != 2:
            raise TypeError(f"{label} is {limits!r:.60}. Give (low, high), {_EXAMPLE}.")
        low = -math.inf if limits[0] is None else _number(limits[0], label)
        high = math.inf if limits[1] is None else _number(limits[1], label)
        if low > high or low == math.inf or high == -math.inf:
            raise ValueError(f"{label} is {limits}, which nothing meets. Give (low, high).")
        return cls(quantity, low, high)

    def excess(self, values: Floats) -> Floats:
        """How far outside each value is, as a share of the limit; infinite for NaN."""
        excess = np.where(np.isnan(values), np.inf, 0.0)
        for limit, sign in ((self.low, -1), (self.high, 1)):
            if math.isfinite(limit):
                excess = np.fmax(excess, (values - limit) / (sign * (abs(limit) or 1)))
        return excess

    def miss(self, values: Floats) -> str | None:
        """In words, if any of these values breaks it."""
        if not (excess := self.excess(values)).any():
            return None
        worst = amount(values.flat[excess.argmax()], self.quantity.unit)
        return f"{self.quantity.name} = {worst} where {self} is wanted"

    def __str__(self) -> str:
        name, unit = self.quantity.name, self.quantity.unit
        if self.low == -math.inf:
            return f"{name} <= {amount(self.high, unit)}"
        if self.high == math.inf:
            return f"{name} >= {amount(self.low, unit)}"
        return f"{amount(self.low)} <= {name} <= {amount(self.high, unit)}"


_EXAMPLE = "such as {'jitter': (None, 0.002)}"


def constraints(subject_to: Limits | None, space: Space) -> list[Constraint]:
    if not isinstance(subject_to, Mapping | None):
        raise TypeError(f"subject_to must be a dict {_EXAMPLE}, not {subject_to!r:.60}.")
    return [Constraint.of(Quantity.of(m, space), ends) for m, ends in (subject_to or {}).items()]


def sane_limits(space: Space, asked: Sequence[Constraint]) -> dict[Constraint, str]:
    """The limits outside which a run of this model is no answer, and what such a run does. A user's
    own limit on that side of the metric takes its place."""
    found = {}
    for metric, (low, high, words) in space.model.sane_limits().items():
        own = [c for c in asked if c.quantity.measure == metric]
        if not any(c.high < math.inf or (high is None and c.low > -math.inf) for c in own):
            found[Constraint.of(Quantity.of(metric, space), (low, high))] = words
    return found


def quantities(measures: Measures | None, space: Space) -> list[Quantity]:
    if isinstance(measures, Mapping):
        return [Quantity.of(measure, space, str(name)) for name, measure in measures.items()]
    if isinstance(measures, str) or not isinstance(measures, Iterable):
        return [] if measures is None else [Quantity.of(measures, space)]
    return [Quantity.of(measure, space) for measure in measures]


def require_distinct(wanted: Sequence[Quantity | Miss]) -> None:
    names = [quantity.name for quantity in wanted]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"{name!r} is asked for twice. Name functions in a dict, as in "
                "{'delay': lambda r: abs(r.lag)}."
            )


def metrics_for(
    wanted: Iterable[Quantity | Miss], space: Space, named: str | Iterable[str] | None = None
) -> list[str] | None:
    """The metrics to compute. A function may read any, unless the user has named them."""
    read = [quantity for one in wanted for quantity in one.reads]
    functions = [q for q in read if callable(q.measure) and not q.input_free]
    if named is None and functions:
        return None
    own = [q.measure for q in read if isinstance(q.measure, str)]
    extra = [named] if isinstance(named, str) else named or ()
    return [*(name for name in own if name in space.model.metrics), *extra]


def _number(value: object, label: str) -> float:
    if math.isnan(number := as_number(value, label)):
        raise ValueError(f"{label} is NaN.")
    return number


def spread(values: Any, like: xr.Variable) -> xr.Variable:
    """A variable on the dimensions of another."""
    return xr.Variable(like.dims, expanded(values, like.sizes).values)


def nothing_scored(space: Space, tried: int, any_stable: bool) -> ValueError:
    if any_stable:
        return ValueError(f"the objective is NaN for all of the {tried:,} sets that were tried.")
    return ValueError(
        f"all {tried:,} sets of {type(space.model).__name__} that were tried diverged. Move the "
        "ranges toward gentler values, or raise the rate. check(model, rate=...) says why a set "
        "is unstable."
    )
