"""Lay swept parameters out on named dimensions, without ever expanding them."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Self

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.parameters import Floats, Parameter, Value
from locotune.core.ranges import Range

Indices = NDArray[np.intp]
COMPONENTS = {"axis": ["x", "y", "z"], "quat": ["x", "y", "z", "w"]}  # a result's own dimensions

Shape = tuple[int, ...]


class Grid:
    """Every parameter of a run. A swept one has an axis for each dimension, of length 1 where it
    does not vary, so any part of the grid is a matter of NumPy broadcasting."""

    def __init__(
        self, dims: tuple[str, ...], fixed: dict[str, float], swept: dict[str, Floats]
    ) -> None:
        self.dims, self.fixed, self.swept = dims, fixed, swept
        self.shape = self.shape_of(swept)

    @classmethod
    def of(cls, values: Mapping[str, Value]) -> Self:
        fixed: dict[str, float] = {}
        labelled: dict[str, tuple[tuple[str, ...], Floats]] = {}
        for name, value in values.items():
            if isinstance(value, Range):
                raise ValueError(
                    f"{name} is {value}, which is for tune, pareto, sample, sensitivity and fit. "
                    f"Give a number or an array here, such as np.linspace({value.low:g}, "
                    f"{value.high:g}, 32)."
                )
            if isinstance(value, xr.DataArray):
                labelled[name] = (_dims_of(name, value), value.values)
            elif isinstance(value, np.ndarray):
                labelled[name] = ((name,), value)
            else:
                fixed[name] = value

        first_seen: dict[str, tuple[str, int]] = {}
        for name, (own, array) in labelled.items():
            for dim, size in zip(own, array.shape, strict=True):
                other, expected = first_seen.setdefault(dim, (name, size))
                if size != expected:
                    raise ValueError(
                        f"{name} has {size} values along {dim!r} but {other} has {expected}. "
                        "Arrays that share a dimension are paired, so they need the same length."
                    )
        dims = tuple(first_seen)
        swept = {}
        for name, (own, array) in labelled.items():
            in_order = array.transpose([own.index(dim) for dim in dims if dim in own])
            swept[name] = in_order[tuple(slice(None) if dim in own else None for dim in dims)]
        return cls(dims, fixed, swept)

    def shape_of(self, names: Iterable[str]) -> Shape:
        """The shape over which these parameters vary."""
        shapes = [self.swept[name].shape for name in names if name in self.swept]
        return tuple(map(max, zip((1,) * len(self.dims), *shapes, strict=True)))

    def block(self, bounds: Iterable[tuple[int, int]]) -> Self:
        """The part between a start and a stop on each dimension."""
        slices = [slice(*pair) for pair in bounds]
        swept = {
            name: array[
                tuple(s if n > 1 else slice(None) for s, n in zip(slices, array.shape, strict=True))
            ]
            for name, array in self.swept.items()
        }
        return type(self)(self.dims, self.fixed, swept)

    def groups(self, names: Collection[str]) -> Iterator[tuple[dict[str, float], Indices]]:
        """Each distinct combination of these parameters, and its flat places in their shape."""
        fixed = {name: self.fixed[name] for name in names if name in self.fixed}
        shape = self.shape_of(names)
        columns = {
            n: np.broadcast_to(self.swept[n], shape).ravel() for n in names if n in self.swept
        }
        if not columns:
            yield fixed, np.zeros(1, np.intp)
            return
        order, firsts = distinct(columns.values())
        for places in np.split(order, firsts[1:]):
            yield (
                fixed | {name: float(column[places[0]]) for name, column in columns.items()},
                places,
            )


def distinct(columns: Collection[Floats]) -> tuple[Indices, Indices]:
    """An order that brings equal rows of these columns together, and where each run starts."""
    order = np.lexsort(tuple(columns))
    is_first = np.arange(len(order)) == 0
    for column in columns:
        ordered = column[order]
        is_first[1:] |= ordered[1:] != ordered[:-1]
    return order, np.flatnonzero(is_first)


def take(values: Floats, shape: Shape, sets: slice | Indices) -> Floats:
    """A swept parameter at some flat indices in `shape`."""
    if values.shape == shape and values.flags.c_contiguous:
        return values.reshape(-1)[sets]
    return np.broadcast_to(values, shape).flat[sets]


def select(
    shape: Shape, group_shape: Shape, places: Indices, most: int
) -> Iterator[slice | Indices]:
    """The flat indices in `shape` of a group from `Grid.groups`, at most `most` at a time."""
    total = math.prod(shape)
    if len(places) == math.prod(group_shape):
        yield from (slice(start, min(start + most, total)) for start in range(0, total, most))
    else:
        yield from (sets for sets, _ in spread(shape, group_shape, places, most))


def spread(
    shape: Shape, group_shape: Shape, places: Indices, most: int
) -> Iterator[tuple[Indices, Indices]]:
    """The same, always in the order of `places`, and with which of those each index is at."""
    own_shape = tuple(size // grouped for size, grouped in zip(shape, group_shape, strict=True))
    own_count = math.prod(own_shape)
    count = len(places) * own_count
    for start in range(0, count, most):
        place, own = np.divmod(np.arange(start, min(start + most, count)), own_count)
        index = np.add(
            np.unravel_index(places[place], group_shape), np.unravel_index(own, own_shape)
        )
        yield np.asarray(np.ravel_multi_index(tuple(index), shape)), place


def coordinates(
    values: Mapping[str, Value], parameters: Mapping[str, Parameter]
) -> dict[str, xr.Variable]:
    """Each swept parameter as a coordinate, along with those that its DataArray brought."""
    brought: dict[str, tuple[str, xr.Variable]] = {}
    own = {}
    for name, value in values.items():
        if not isinstance(value, np.ndarray | xr.DataArray):
            continue
        parameter = parameters[name]
        dtype = {"real": float, "whole": int, "switch": bool}[parameter.kind]
        dims, array = (value.dims, value.data) if isinstance(value, xr.DataArray) else (name, value)
        attrs = {"units": parameter.unit, "long_name": name}
        own[name] = xr.Variable(dims, np.array(array, dtype), attrs)
        for key, labels in (
            value.coords.variables.items() if isinstance(value, xr.DataArray) else ()
        ):
            if labels.ndim == 0:
                continue  # left over from a selection
            other, expected = brought.setdefault(str(key), (name, labels))
            if not labels.equals(expected):
                raise ValueError(
                    f"{name} and {other} have different labels for {key!r}, so they cannot be "
                    "paired. Align them first, for example with xarray.align."
                )
    return {key: labels for key, (_, labels) in brought.items()} | own


def _dims_of(name: str, value: xr.DataArray) -> tuple[str, ...]:
    dims = tuple(dim for dim in value.dims if isinstance(dim, str))
    if len(set(dims)) != value.ndim or (name in dims and len(dims) > 1):
        raise ValueError(
            f"{name} has dimensions {value.dims}. They must be distinct strings, "
            f"and {name!r} can be one of them only if it is the only one."
        )
    return dims
