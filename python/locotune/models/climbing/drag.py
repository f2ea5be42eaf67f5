"""Drag curves: the factor on a climbing body's drag, by the speed of a touching hand."""

import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.engine import Stepper
from locotune.core.grid import Grid, coordinates
from locotune.core.parameters import Floats, Parameter, Parameterized, Sweepable, Value, as_floats

MOST_KNOTS = 8

_ROWS = Stepper("spring_climb").owned_by("drag_")


def _rows(*names: str) -> tuple[Parameter, ...]:
    return tuple(_ROWS[name] for name in names)


class DragCurve(Parameterized, ABC):
    """What `SpringClimb` takes as `drag=`. Its parameters sweep as `drag_<name>`."""

    _kind: ClassVar[int]  # a drag_kind of csrc/steppers/climbing/drag.h
    _csharp: ClassVar[str]

    @abstractmethod
    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any: ...

    def choices(self) -> dict[str, float]:
        return {"drag_kind": self._kind}

    def csharp(self) -> str:
        """The body of the Unity script's function of `speed`."""
        return self._csharp

    def __call__(self, speed: ArrayLike) -> Any:
        """The factor at each speed, in m/s: an array like `speed`, or, if the curve's parameters
        are swept, a DataArray over them and `speed`."""
        speeds = as_floats(speed, "speed")
        if (speeds < 0).any():
            raise ValueError(f"speed is {speeds.min():g}, but it cannot be negative.")
        values = self.values
        if not self.swept_names() and not isinstance(speed, xr.DataArray):
            return self._factor(speeds, values)[()]
        row = Parameter("speed", "m/s", 0, 0, np.inf, "")
        values["speed"] = row.check(speed, type(self).__name__)
        grid = Grid.of(values)
        arrays: dict[str, Any] = grid.fixed | grid.swept
        factor = np.broadcast_to(
            self._factor(np.asarray(arrays["speed"]), arrays), grid.shape
        ).copy()
        coords = coordinates(values, {**self.parameters, "speed": row})
        return xr.DataArray(
            factor, coords, grid.dims, "drag", {"units": "1", "long_name": "Drag factor"}
        )


class InverseDrag(DragCurve, parameters=_rows("scale", "offset", "minimum", "maximum")):
    """The original: scale / speed + offset, clamped between minimum and maximum."""

    _kind = 0
    _csharp = "return Mathf.Clamp(dragScale / speed + dragOffset, dragMinimum, dragMaximum);"

    def _validate(self) -> None:
        self._require_order("minimum", "maximum", strictly=False)

    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any:
        with np.errstate(divide="ignore", over="ignore"):
            return np.clip(p["scale"] / np.abs(speed) + p["offset"], p["minimum"], p["maximum"])


class ConstantDrag(DragCurve, parameters=_rows("value")):
    """The same factor at every speed."""

    _kind = 1
    _csharp = "return dragValue;"

    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any:
        return np.where(np.isnan(speed), np.nan, p["value"])


class ExponentialDrag(DragCurve, parameters=_rows("scale", "minimum", "maximum")):
    """minimum + (maximum - minimum) exp(-speed / scale)."""

    _kind = 2
    _csharp = "return Mathf.Lerp(dragMinimum, dragMaximum, Mathf.Exp(-speed / dragScale));"

    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any:
        return p["minimum"] + (p["maximum"] - p["minimum"]) * np.exp(-speed / p["scale"])


class PiecewiseDrag(
    DragCurve,
    parameters=_rows(*(f"{n}_{i}" for i in range(MOST_KNOTS) for n in ("speed", "value"))),
):
    """Straight lines through two to eight knots, and level beyond them.

    Give the knots as (speed, value) pairs, as in ``PiecewiseDrag([(0, 0.15), ([1, 2], 0.03)])``,
    or by name. Any speed or value can be swept.
    """

    _kind = 3

    def __init__(
        self, knots: Iterable[tuple[ArrayLike, ArrayLike]] = (), /, **values: Sweepable
    ) -> None:
        named = {}
        for i, knot in enumerate(knots):
            if i == MOST_KNOTS:
                raise ValueError(f"PiecewiseDrag takes at most {MOST_KNOTS} knots.")
            if not isinstance(knot, tuple | list | np.ndarray) or len(knot) != 2:
                raise TypeError(
                    f"PiecewiseDrag: knot {i} is {knot!r}, and not a (speed, value) pair."
                )
            named[f"speed_{i}"], named[f"value_{i}"] = knot
        super().__init__(**(named | values))

    @functools.cached_property
    def _count(self) -> int:
        return max([2, *(int(name[-1]) + 1 for name in self.given)])

    def _validate(self) -> None:
        for name in list(self.parameters)[: 2 * self._count]:
            if name not in self.given:
                raise ValueError(
                    f"PiecewiseDrag has no {name}. Give at least two knots, as in [(0, 0.15), "
                    "(2, 0.03)]."
                )
        for i in range(1, self._count):
            self._require_order(f"speed_{i - 1}", f"speed_{i}", strictly=True)

    @property
    def values(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.given}

    def choices(self) -> dict[str, float]:
        return super().choices() | {"drag_knots": self._count}

    def _factor(self, speed: Floats, p: dict[str, Any]) -> Any:
        knots = [(p[f"speed_{i}"], p[f"value_{i}"]) for i in range(self._count)]
        rises = (
            (v1 - v0) * np.clip((speed - s0) / (s1 - s0), 0, 1)
            for (s0, v0), (s1, v1) in itertools.pairwise(knots)
        )
        return p["value_0"] + sum(rises)

    def csharp(self) -> str:
        rises = [
            f"factor += (dragValue{i} - dragValue{i - 1}) * "
            f"Mathf.InverseLerp(dragSpeed{i - 1}, dragSpeed{i}, speed);"
            for i in range(1, self._count)
        ]
        return "\n".join(["float factor = dragValue0;", *rises, "return factor;"])


CURVES: dict[str, Any] = {
    kind.__name__.removesuffix("Drag"): kind
    for kind in (InverseDrag, ConstantDrag, ExponentialDrag, PiecewiseDrag)
}
