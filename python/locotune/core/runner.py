"""Feed a grid to the C engine: once for each input, each part of the stepper and each slab."""

import contextlib
import functools
import math
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune import _core
from locotune.core import engine, memory
from locotune.core.grid import Grid, Indices, Shape, take
from locotune.core.model import Feed, Model, Tables
from locotune.core.parameters import Flags, Floats
from locotune.core.progress import Progress
from locotune.core.stacks import Stack, built_ahead, stacks_of

Arrays = dict[str, NDArray[Any]]

_SLAB_BYTES = 16 << 20  # of parameters and results on their way to and from the engine
_FEW_SETS = 4096  # whose metrics fit anywhere
_REUSED_BYTES = 256 << 20
_MOST_BUILDERS = 8  # threads that build stacks; more would only wait for the GIL


class Reused:
    """An input that keeps its tables from one sweep to the next. It is for a search, in which
    nothing changes but the values of the stepper's own parameters."""

    def __init__(self, input: Any) -> None:
        self.input = input
        self._kept: dict[Any, Tables] = {}
        self._room = _REUSED_BYTES
        self._seen: set[int] = set()

    def tables(self, feed: Feed, values: Mapping[str, Any], tracing: bool) -> Tables:
        columns = {k: v.tobytes() for k, v in values.items() if isinstance(v, np.ndarray)}
        key = (tracing, *sorted({**values, **columns, **feed.choices}.items()))
        if key in self._kept:
            return self._kept[key]
        tables = feed.tables(values, tracing)
        if columns and hash(key) not in self._seen:  # a stack of searched values never comes again
            self._seen.add(hash(key))
        elif (size := sum(table.nbytes for table in tables.values())) <= self._room:
            self._kept[key], self._room = tables, self._room - size
        return tables


@dataclass
class _Pass:
    """Some parts of the stepper, run over just the dimensions that affect them."""

    parts: int
    shape: Shape
    metrics: dict[str, Floats] = field(default_factory=dict)
    traces: dict[str, Floats] = field(default_factory=dict)
    diverged: Flags = field(init=False)


@dataclass(frozen=True)
class Job:
    """All that a run needs apart from its grid. It pickles, so a cluster can run blocks of one."""

    model: Model
    feed: Feed
    shared: tuple[str, ...]  # the parameters that change the input
    metrics: tuple[str, ...]
    times: Floats | None  # the rows of the traces; None for a sweep
    threads: int | None
    backend: str  # the caller's, so that a cluster gives the same bits wherever it can
    reused: Reused | None
    stable: int = 0  # the parts that are known not to diverge, and so run only for a metric

    def outputs(self) -> dict[str, tuple[Shape, type]]:
        """The shape and type that each variable of the result has for one set."""
        layout: dict[str, tuple[Shape, type]] = {}
        if self.times is not None:
            for trace in self.model.stepper.traces:
                layout[trace.name] = ((len(self.times), trace.width), np.float64)
        return layout | dict.fromkeys(self.metrics, ((), np.float64)) | {"diverged": ((), np.bool_)}

    def require_memory(self, grid: Grid) -> None:
        sets = math.prod(grid.shape)
        each = sum(
            math.prod(shape) * np.dtype(dtype).itemsize for shape, dtype in self.outputs().values()
        )
        what = f"a result of {' x '.join(map(str, grid.shape)) or 1} = {sets:,} sets"
        advice = "Use fewer values or metrics, or pass chunks= for a lazy result."
        if self.times is not None:
            what += f" by {len(self.times):,} steps"
            advice = "Use sweep, which keeps only metrics, or fewer sets, or pass chunks=."
        memory.require(sets * each, what, advice)

    def run(self, grid: Grid, show_progress: bool | None) -> Arrays:
        if self.times is not None or math.prod(grid.shape) > _FEW_SETS:
            self.require_memory(grid)
        passes = self._plan(grid)
        group_shape = grid.shape_of(self.shared)
        total = sum(math.prod(each.shape) for each in passes)
        progress = Progress(type(self.model).__name__, total, show_progress)
        with progress, contextlib.closing(self._inputs(grid)) as inputs:
            for stack, tables in inputs:
                rows = None if self.times is None else self.rows_of(stack.version(0))
                slab = self._slab(grid, stack, rows)
                for each in passes:
                    for sets, picks in stack.sets(each.shape, group_shape, slab):
                        count = self._run_slab(
                            grid, each, sets, picks, rows, stack, tables, progress.report
                        )
                        progress.advance(count)
                del tables  # or two long inputs would be alive at once
        return self._gather(grid, passes)

    @functools.cached_property
    def stackable(self) -> Mapping[str, int | None]:
        return self.feed.stackable()

    def _inputs(self, grid: Grid) -> Generator[tuple[Stack, Tables], None, None]:
        stacks = stacks_of(grid, self.shared, self.stackable, self.feed)
        if self.stackable and (threads := engine.thread_count(self.threads)) > 1:
            return built_ahead(stacks, self._tables, min(threads, _MOST_BUILDERS))
        return ((stack, self._tables(stack)) for stack in stacks)

    def _tables(self, stack: Stack) -> Tables:
        tracing = self.times is not None
        try:
            if self.reused:
                return self.reused.tables(self.feed, stack.values, tracing)
            return self.feed.tables(stack.values, tracing)
        except ValueError as error:
            if stack.picks is None:
                raise
            refusal = error
        for pick in range(stack.picks[-1] + 1):  # the one at fault explains itself better alone
            self.feed.tables(stack.version(pick), tracing)
        raise refusal

    def rows_of(self, values: Mapping[str, float]) -> Indices | None:
        """Which rows of the traces one input fills; None for all."""
        if self.times is None or len(own := self.feed.times(values)) == len(self.times):
            return None
        return np.searchsorted(self.times, own)

    def _slab(self, grid: Grid, stack: Stack, rows: Indices | None) -> int:
        """Traces that the engine fills in place take no room on their way."""
        is_whole = stack.picks is None and len(stack.places) == math.prod(
            grid.shape_of(self.shared)
        )
        in_place = is_whole and rows is None and self.model.sort_by not in grid.swept
        numbers = sum(1 if in_place else math.prod(shape) for shape, _ in self.outputs().values())
        return max(_SLAB_BYTES // (8 * (numbers + len(grid.swept) + 3 * len(grid.dims))), 1)

    @functools.cached_property
    def _needs(self) -> dict[str, int]:
        return {name: self.model.parts_for(name) for name in self.metrics}

    def _plan(self, grid: Grid) -> list[_Pass]:
        stepper, needs = self.model.stepper, self._needs
        swept = [p for p in stepper.parameters if p.name in grid.swept]

        def shape_for(parts: int) -> Shape:
            return grid.shape_of([*self.shared, *(p.name for p in swept if p.parts & parts)])

        # Every part is in some pass, so that `diverged` covers the stability of all gains.
        wanted = (
            {*needs.values(), *_bits(stepper.all_parts & ~self.stable)}
            if self.times is None
            else {stepper.all_parts}
        )
        passes: list[_Pass] = []
        for parts in sorted(wanted, key=int.bit_count, reverse=True):
            shape = shape_for(parts)
            host = next((p for p in passes if parts & ~p.parts == 0 or p.shape == shape), None)
            if host:
                host.parts |= parts
            else:
                passes.append(_Pass(parts, shape))

        for each in passes:
            each.diverged = np.zeros(math.prod(each.shape), np.bool_)
        for name, parts in needs.items():
            host = next(p for p in passes if parts & ~p.parts == 0)
            host.metrics[name] = np.empty(host.diverged.size)
        for trace in stepper.traces if self.times is not None else ():
            shape = (passes[0].diverged.size, *self.outputs()[trace.name][0])
            passes[0].traces[trace.name] = np.empty(shape)
        return passes

    def _run_slab(
        self,
        grid: Grid,
        each: _Pass,
        sets: slice | Indices,
        picks: NDArray[np.int64] | None,
        rows: Indices | None,
        stack: Stack,
        tables: Tables,
        report: Callable[[int], None],
    ) -> int:
        stepper, fixed = (
            self.model.stepper,
            {**grid.fixed, **self.model.choices(), **self.feed.choices},
        )
        if (key := self.model.sort_by) and key in grid.swept:
            keys = take(grid.swept[key], each.shape, sets)
            sets = np.r_[sets][np.lexsort((keys,) if picks is None else (keys, picks))]
        params = tuple(
            take(grid.swept[p.name], each.shape, sets)
            if p.name in grid.swept and p.parts & each.parts
            else np.array(fixed.get(p.name, p.default), np.float64)
            for p in stepper.parameters
        )
        # A slice is a view, which the engine fills in place; anything else is copied back.
        cells = sets if rows is None else np.ix_(np.r_[sets], rows)
        diverged = each.diverged[sets]
        metrics = {name: array[sets] for name, array in each.metrics.items()}
        for array in each.traces.values() if rows is not None else ():
            array[sets] = np.nan
        traces = {name: array[cells] for name, array in each.traces.items()}
        for array in traces.values():
            array[:, self.feed.unwritten(tables)] = np.nan
        refusal = _core.run(
            stepper.name,
            self.backend if self.backend in engine.backends() else engine.backend(),
            stack.values["rate"],
            each.parts,
            params,
            tuple(t.numbers(tables.get(t.name)) for t in stepper.tables),
            diverged,
            tuple(metrics.get(name) for name in stepper.metrics),
            tuple(traces.values()),
            engine.thread_count(self.threads),
            report,
            picks,
        )
        if refusal:
            index, reason = refusal
            values = stack.version(0 if picks is None else picks[index])
            own = {
                p.name: v[index] for p, v in zip(stepper.parameters, params, strict=True) if v.ndim
            }
            where = ", ".join(f"{k}={v:g}" for k, v in {**own, **values}.items() if k in grid.swept)
            name = type(self.model).__name__ + (f" at {where}" if where else "")
            raise ValueError(f"{name}: {self.feed.explain(reason, values)}.")
        if not isinstance(cells, slice):
            each.diverged[sets] = diverged
            for name, array in metrics.items():
                each.metrics[name][sets] = array
            for name, array in traces.items():
                each.traces[name][cells] = array
        return len(diverged)

    def _gather(self, grid: Grid, passes: list[_Pass]) -> Arrays:
        diverged = np.zeros(grid.shape, np.bool_)
        for each in passes:
            diverged |= each.diverged.reshape(each.shape)
        any_diverged = diverged.any()
        arrays: Arrays = {"diverged": diverged}
        for each in passes:
            for name, flat in each.metrics.items():
                metric = flat.reshape(each.shape)
                if each.shape != grid.shape:
                    metric = np.broadcast_to(metric, grid.shape).copy()
                if any_diverged:
                    np.copyto(metric, np.nan, where=diverged)
                arrays[name] = metric
            for name, flat in each.traces.items():
                arrays[name] = flat.reshape(grid.shape + flat.shape[1:])
        return {name: arrays[name] for name in self.outputs()}


def _bits(mask: int) -> Iterable[int]:
    return (1 << bit for bit in range(mask.bit_length()) if mask >> bit & 1)
