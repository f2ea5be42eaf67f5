"""Whole populations as plain arrays. Labelling a result would cost more than running it."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.analysis.space import SET, Space
from locotune.core.batch import prepare
from locotune.core.grid import Grid, coordinates
from locotune.core.inputs import MOTION
from locotune.core.parameters import Flags, Floats

Values = Mapping[str, Floats]  # for each parameter, a value for each set
Arrays = dict[str, NDArray[Any]]


class Replay:
    """One input of a space, checked once and then run for any sets. The set is the first axis of
    each result, and `conditions` are the next."""

    def __init__(self, space: Space, label: Any, verb: str, metrics: Iterable[str] | None) -> None:
        ends = space.columns(np.outer((0, 1), np.ones(len(space.ranges))))
        model, input, timing = space.placed(label, ends)
        plan = prepare(verb, model, input, timing, metrics, space.threads)
        self._job, grid = plan.job, plan.grid
        self._searched = space.ranges.keys() & grid.swept.keys()
        self._fixed = grid.fixed
        self.conditions = {d: n for d, n in zip(grid.dims, grid.shape, strict=True) if d != SET}
        self._arrays = {
            name: (array.squeeze(grid.dims.index(SET)) if SET in grid.dims else array)[None]
            for name, array in grid.swept.items()
            if name not in self._searched
        }
        parts = {p.name: p.parts for p in model.stepper.parameters}
        self._idle = model.stepper.all_parts  # the parts that no searched parameter touches
        for name in self._searched:
            self._idle &= ~parts.get(name, -1)
        self._quick = self._job

    def __call__(self, values: Values) -> Arrays:
        """A `phase` among the values takes the place of the space's."""
        shape = (-1, *(1 for _ in self.conditions))
        own = {
            k: v.reshape(shape) for k, v in values.items() if k in self._searched or k == "phase"
        }
        fixed = {name: value for name, value in self._fixed.items() if name not in own}
        grid = Grid((SET, *self.conditions), fixed, self._arrays | own)
        arrays = (self._job if "phase" in own else self._quick).run(grid, False)
        if self._idle != self._quick.stable and "phase" not in own:
            self._settle(arrays["diverged"])
        if own:
            return arrays
        count = count_of(values)
        return {name: array.repeat(count, axis=0) for name, array in arrays.items()}

    def _settle(self, diverged: Flags) -> None:
        """Once any set has held in each condition, the idle parts need not run again."""
        if not diverged.all(axis=0).any():
            self._quick = dataclasses.replace(self._job, stable=self._idle)


class Runs:
    """The metrics of a population, each over (set, motion, condition)."""

    def __init__(self, values: Values, arrays: Arrays, sweeper: "Sweeper") -> None:
        self.values, self.arrays, self._sweeper = values, arrays, sweeper
        self.conditions = sweeper.conditions

    @cached_property
    def dataset(self) -> xr.Dataset:
        """The same as a sweep, for a user's function."""
        return self._sweeper.labelled(self)

    @property
    def diverged(self) -> Flags:
        """For each set and motion, whether it diverged in any condition."""
        return np.asarray(self.arrays["diverged"].any(axis=2))


class Sweeper:
    """Sweeps populations over all the inputs of a space."""

    def __init__(self, space: Space, metrics: Iterable[str] | None) -> None:
        self._space, self._metrics = space, metrics
        self._replays = [Replay(space, label, "sweep", metrics) for label in space.inputs]
        self.conditions = {d: n for one in self._replays for d, n in one.conditions.items()}
        self._example: xr.Dataset | None = None

    def __call__(self, values: Values) -> Runs:
        if self._space.several:
            self._layout(values)  # which refuses inputs whose conditions disagree
        found = [self._spread(one(values), one) for one in self._replays]
        if len(found) == 1:
            return Runs(values, found[0], self)
        arrays = {name: np.concatenate([own[name] for own in found], 1) for name in found[0]}
        return Runs(values, arrays, self)

    def _spread(self, arrays: Arrays, replay: Replay) -> Arrays:
        """An axis for the motion, and one for all conditions, also those of other inputs."""
        if list(replay.conditions) != list(self.conditions):
            sizes = {SET: len(arrays["diverged"])} | self.conditions
            arrays = {
                name: expanded(xr.Variable((SET, *replay.conditions), array), sizes).values
                for name, array in arrays.items()
            }
        return {name: array.reshape(len(array), 1, -1) for name, array in arrays.items()}

    def _layout(self, values: Values) -> xr.Dataset:
        if self._example is None:
            first = {k: xr.DataArray(values[k][:1], dims=SET) for k in self._space.ranges}
            example = self._space.run_at(first, metrics=self._metrics)
            self._example = example if SET in example.dims else example.expand_dims(SET)
        return self._example

    def labelled(self, runs: Runs) -> xr.Dataset:
        example, count = self._layout(runs.values), count_of(runs.values)
        motions = {MOTION: len(self._replays)} if self._space.several else {}
        sizes = {SET: count, **motions, **self.conditions}
        variables = {
            name: xr.Variable(
                tuple(sizes), array.reshape(*sizes.values()), example.variables[name].attrs
            ).transpose(*example.variables["diverged"].dims)
            for name, array in runs.arrays.items()
        }
        coords = {str(k): c for k, c in example.coords.variables.items() if SET not in c.dims}
        for name, column in runs.values.items():
            if name in self._space.ranges:
                columns = {name: xr.DataArray(column, dims=SET)}
                coords |= coordinates(columns, self._space.parameters)
            else:
                coords[name] = xr.Variable(SET, column)
        return xr.Dataset(variables, coords, example.attrs)


def expanded(variable: Any, sizes: Mapping[Any, int]) -> xr.Variable:
    """A variable on these dimensions, in this order."""
    found: xr.Variable = variable.set_dims(sizes)
    return found


def count_of(values: Values) -> int:
    return len(next(iter(values.values())))


def as_population(values: Mapping[str, float]) -> Values:
    """One set, as a population of one."""
    return {name: np.array([value], np.float64) for name, value in values.items()}
