"""What a search wants: objectives and constraints, judged over all conditions."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.space import SET, Space
from locotune.core.display import amount
from locotune.core.errors import check_choice, suggestion
from locotune.core.parameters import Flags, Floats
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

    @classmethod
    def of(cls, measure: object, space: Space, name: str | None = None) -> "Quantity":
        if callable(measure):
            own = getattr(measure, "__name__", "<lambda>").replace("<lambda>", "score")
            return cls(name or own, "1", name or own, measure)
        if not isinstance(measure, str):
            raise TypeError(
                f"{space.verb} takes a metric's name or a function of the result, "
                f"not {measure!r:.60}."
            )
        if measure in space.model.metrics:
            metric = space.model.metrics[measure]
            return cls(name or measure, metric.unit, metric.doc, measure)
        if measure in space.ranges:
            return cls(name or measure, space.parameters[measure].unit, measure, measure)
        if measure == "diverged":
            return cls(name or measure, "1", "Diverged", measure)
        raise ValueError(
            f"{type(space.model).__name__} has no metric {measure!r}. "
            f"{suggestion(measure, [*space.model.metrics, *space.ranges])}"
        )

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

    def values(self, result: xr.Dataset) -> Floats:
        """A row for each set, and a column for each condition."""
        return self.labelled(result).values.reshape(result.sizes[SET], -1)


def quantities(measures: Measures | None, space: Space) -> list[Quantity]:
    if isinstance(measures, Mapping):
        return [Quantity.of(measure, space, str(name)) for name, measure in measures.items()]
    if isinstance(measures, str) or not isinstance(measures, Iterable):
        return [] if measures is None else [Quantity.of(measures, space)]
    return [Quantity.of(measure, space) for measure in measures]


def require_distinct(wanted: Sequence[Quantity]) -> None:
    names = [quantity.name for quantity in wanted]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"{name!r} is asked for twice. Name functions in a dict, as in "
                "{'delay': lambda r: abs(r.lag)}."
            )


def metrics_for(
    wanted: Iterable[Quantity], space: Space, named: str | Iterable[str] | None = None
) -> list[str] | None:
    """The metrics to compute. A function may read any, unless the user has named them."""
    measures = [quantity.measure for quantity in wanted]
    if named is None and any(map(callable, measures)):
        return None
    own = [m for m in measures if isinstance(m, str) and m in space.model.metrics]
    return [*own, *([named] if isinstance(named, str) else named or ())]


def _number(value: object, label: str) -> float:
    if math.isnan(number := as_number(value, label)):
        raise ValueError(f"{label} is NaN.")
    return number


def aim(target: Mapping[Any, float], space: Space) -> tuple[Quantity, list[Quantity]]:
    """The miss of some targets as one quantity, and the quantities that it reads."""
    if not isinstance(target, Mapping) or not target:
        raise TypeError(f"target must be a dict such as {{'apex': 1.5}}, not {target!r:.60}.")
    read = [Quantity.of(measure, space) for measure in target]
    goals = [
        _number(v, f"the target of {q.name}") for q, v in zip(read, target.values(), strict=True)
    ]
    if not all(map(math.isfinite, goals)):
        raise ValueError("a target must be finite. Use minimize= or maximize= instead.")
    pairs = list(zip(read, goals, strict=True))

    def miss(result: xr.Dataset) -> xr.DataArray:
        if len(pairs) == 1:
            return xr.DataArray(abs(read[0].labelled(result) - goals[0]))
        shares = [((q.labelled(result) - goal) / (abs(goal) or 1)) ** 2 for q, goal in pairs]
        return xr.DataArray((sum(shares[1:], shares[0]) / len(shares)) ** 0.5)

    wish = ", ".join(f"{q.name} = {amount(goal, q.unit)}" for q, goal in pairs)
    name = f"{'relative ' * (len(pairs) > 1)}miss of {wish}"
    return Quantity(name, read[0].unit if len(pairs) == 1 else "1", name, miss), read


@dataclass(frozen=True)
class Constraint:
    quantity: Quantity
    low: float
    high: float

    def excess(self, values: Floats) -> Floats:
        """How far outside each value is, as a share of the limit; infinite for NaN."""
        excess = np.where(np.isnan(values), np.inf, 0.0)
        for limit, outside in ((self.low, values < self.low), (self.high, values > self.high)):
            excess[outside] = np.abs(values[outside] - limit) / (abs(limit) or 1)
        return excess

    def __str__(self) -> str:
        name, unit = self.quantity.name, self.quantity.unit
        if self.low == -math.inf:
            return f"{name} <= {amount(self.high, unit)}"
        if self.high == math.inf:
            return f"{name} >= {amount(self.low, unit)}"
        return f"{amount(self.low)} <= {name} <= {amount(self.high, unit)}"


class Judge:
    """Scores a population. A constraint must hold in every condition."""

    def __init__(self, space: Space, subject_to: Limits | None, over: str) -> None:
        self.over = check_choice(over, ("worst", "mean"), "over")
        example = "such as {'jitter': (None, 0.002)}"
        if not isinstance(subject_to, Mapping | None):
            raise TypeError(f"subject_to must be a dict {example}, not {subject_to!r:.60}.")
        self.constraints = []
        for measure, limits in (subject_to or {}).items():
            quantity = Quantity.of(measure, space)
            label = f"the limit of {quantity.name}"
            if isinstance(limits, Range | np.ndarray):
                limits = np.asarray(limits).tolist()
            if not isinstance(limits, tuple | list) or len(limits) != 2:
                raise TypeError(f"{label} is {limits!r:.60}. Give (low, high), {example}.")
            low = -math.inf if limits[0] is None else _number(limits[0], label)
            high = math.inf if limits[1] is None else _number(limits[1], label)
            if low > high or low == math.inf or high == -math.inf:
                raise ValueError(f"{label} is {limits}, which nothing meets. Give (low, high).")
            self.constraints.append(Constraint(quantity, low, high))
        self.read = [constraint.quantity for constraint in self.constraints]

    def cost(self, quantity: Quantity, sign: int, result: xr.Dataset) -> Floats:
        """`sign` times the quantity, so that less is better; NaN for a set that cannot win."""
        values = sign * quantity.values(result)
        with np.errstate(invalid="ignore"):
            cost = values.max(axis=1) if self.over == "worst" else values.mean(axis=1)
        return np.where(diverged(result), np.nan, cost)

    def violation(self, result: xr.Dataset) -> Floats:
        total = np.zeros(result.sizes[SET])
        for constraint in self.constraints:
            total += constraint.excess(constraint.quantity.values(result)).max(axis=1)
        return total

    def misses(self, result: xr.Dataset) -> list[str]:
        """The constraints that the first set breaks, in words."""
        found = []
        for constraint in self.constraints:
            values = constraint.quantity.values(result)[0]
            if (excess := constraint.excess(values)).any():
                worst = amount(values[excess.argmax()], constraint.quantity.unit)
                found.append(f"{constraint.quantity.name} = {worst} where {constraint} is wanted")
        return found


def spread(values: Any, like: xr.Variable) -> xr.Variable:
    """A variable on the dimensions of another."""
    return xr.Variable(like.dims, values.set_dims(like.sizes).values)


def diverged(result: xr.Dataset) -> Flags:
    """Whether each set diverged in any condition."""
    flags = result.variables["diverged"].transpose(SET, ...).values
    return np.asarray(flags.reshape(len(flags), -1).any(axis=1))


def nothing_scored(space: Space, tried: int, any_stable: bool) -> ValueError:
    if any_stable:
        return ValueError(f"the objective is NaN for all of the {tried:,} sets that were tried.")
    return ValueError(
        f"all {tried:,} sets of {type(space.model).__name__} that were tried diverged. Move the "
        "ranges toward gentler values, or raise the rate. check(model, rate=...) says why a set "
        "is unstable."
    )
