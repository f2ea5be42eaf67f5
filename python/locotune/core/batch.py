"""`sweep` and `simulate`: run a model for every parameter set and label the result."""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune._version import __version__
from locotune.core import clock, engine, memory
from locotune.core.errors import suggestion
from locotune.core.grid import COMPONENTS, Grid, coordinates
from locotune.core.inputs import join, labelled
from locotune.core.lazy import Chunks, run_lazily
from locotune.core.model import Feed, Model, require_model
from locotune.core.parameters import Floats
from locotune.core.progress import check_progress
from locotune.core.runner import Job, Reused

RESULT_VERSION = 1

_DIM_OF_WIDTH = {2: "axis", 3: "axis", 4: "quat"}


def sweep(
    model: Model,
    input: Any = None,
    *,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    metrics: str | Iterable[str] | None = None,
    threads: int | None = None,
    chunks: Chunks | None = None,
    progress: bool | None = None,
) -> xr.Dataset:
    """Run a model on an input for every parameter set, and return its metrics.

    Parameters
    ----------
    model
        A parameter that is a 1-D array becomes a dimension of that name; an
        ``xarray.DataArray`` broadcasts by dimension name, so those that share one are paired.
    input
        A motion, or a scripted motion such as ``Sine()``. By default, the model's own example.
        A list or a dict of inputs becomes the first dimension, `motion`.
    rate
        Physics steps per second. Like `phase` and `frame_rate`, it can be swept.
    phase
        Read the input later by this fraction of a step, from 0 to 1.
    frame_rate
        Score what a player sees on a display of this rate: poses change once a frame, and
        errors are taken on the drawn hand. Other models only read their input once a frame.
    metrics
        The names of the metrics to compute. By default, all.
    threads
        By default, one for each processor that this process may use. It never changes a result.
    chunks
        Make the result lazy, on Dask: a size for every dimension, a dict of sizes, or "auto".
    progress
        True shows a bar and False never does. None shows one after a second, on a terminal or in a
        notebook.

    Returns
    -------
    xarray.Dataset
        A variable for each metric, NaN where the boolean `diverged` is true.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    return _run("sweep", model, input, timing, metrics, threads, chunks, progress)


def simulate(
    model: Model,
    input: Any = None,
    *,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    metrics: str | Iterable[str] | None = None,
    threads: int | None = None,
    chunks: Chunks | None = None,
    progress: bool | None = None,
) -> xr.Dataset:
    """Run a model like `sweep`, and return its state after each step, along `time`.

    `time` is when the step read its input. With a `frame_rate` there is a row for each frame
    instead, which holds the hand as drawn. The state is NaN while tracking is lost. If rates are
    swept, `time` holds the times of all, and each has NaN at the others' times.

    The arguments are those of `sweep`, except that only the `metrics` named are added.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    return _run("simulate", model, input, timing, metrics, threads, chunks, progress)


def _run(
    verb: str,
    model: Model,
    input: Any,
    timing: dict[str, ArrayLike | None],
    metrics: str | Iterable[str] | None,
    threads: int | None,
    chunks: Chunks | None,
    progress: bool | None,
) -> xr.Dataset:
    require_model(model, verb)
    check_progress(progress)
    engine.thread_count(threads)
    # Dask runs chunks side by side, so each takes one thread unless told otherwise.
    threads = threads or (None if chunks is None else 1)
    if isinstance(metrics, Iterator):
        metrics = list(metrics)
    inputs = labelled(input)
    # Every input is checked before the first is run.
    runs = [
        prepare(verb, model, one, timing, metrics, threads)
        for one in ([input] if inputs is None else inputs.values())
    ]
    if inputs is None:
        return _result(*runs[0], chunks, progress)
    if chunks is None:  # the joined copy, beside the results
        largest = max(_size(run.job, run.grid) for run in runs)
        what = f"a result for each of {len(runs):,} inputs"
        memory.require(2 * len(runs) * largest, what, "Run fewer at a time, or pass chunks=.")
    return join([_result(*run, chunks, progress) for run in runs], list(inputs))


class Prepared(NamedTuple):
    job: Job
    grid: Grid
    coords: dict[str, xr.Variable]


def prepare(
    verb: str,
    model: Model,
    input: Any,
    timing: Mapping[str, Any],
    metrics: str | Iterable[str] | None,
    threads: int | None,
) -> Prepared:
    """Check a "sweep" or a "simulate" of one input, and lay out its sets."""
    tracing = verb == "simulate"
    names = () if tracing and metrics is None else _metric_names(model, metrics)

    reused = input if isinstance(input, Reused) else None
    feed = model.feed(reused.input if reused else input)
    timing = {name: v for name, v in timing.items() if v is not None or name != "frame_rate"}
    shared = dict(feed.values) | {
        name: clock.PARAMETERS[name].check(v, verb) for name, v in timing.items()
    }
    parameters, values = {**model.parameters, **feed.parameters, **clock.PARAMETERS}, model.values
    for prefix, owned in model.owned_parts().items():
        rows, own_values = owned.under_prefix(prefix)
        parameters, values = parameters | rows, values | own_values
    values |= shared
    grid, coords = Grid.of(values), coordinates(values, parameters)

    in_kernel = {parameter.name for parameter in model.stepper.parameters}
    grouped = tuple(name for name in shared if name not in in_kernel)
    times = _all_times(feed, grid, grouped) if tracing else None
    job = Job(model, feed, grouped, names, times, threads, engine.backend(), reused)
    return Prepared(job, *_without_clashes(job, grid, coords))


def _size(job: Job, grid: Grid) -> int:
    return 8 * math.prod(grid.shape) * sum(math.prod(shape) for shape, _ in job.outputs().values())


def _result(
    job: Job,
    grid: Grid,
    coords: dict[str, xr.Variable],
    chunks: Chunks | None,
    progress: bool | None,
) -> xr.Dataset:
    model, feed, times = job.model, job.feed, job.times
    arrays = job.run(grid, progress) if chunks is None else run_lazily(job, grid, chunks)

    variables = _label(job, grid, arrays)
    if times is not None:
        coords["time"] = xr.Variable("time", times, {"units": "s", "long_name": "time"})
        widths = {trace.width for trace in (*model.stepper.traces, *feed.traces)}
        for width in widths & _DIM_OF_WIDTH.keys():
            coords[_DIM_OF_WIDTH[width]] = _components(width).copy()
    return xr.Dataset(variables, coords, _attributes(model, feed, grid))


@functools.cache
def _components(width: int) -> xr.Variable:
    """Kept, because pandas is slow to make an index of text. Copy it, or it tracks every use."""
    dim = _DIM_OF_WIDTH[width]
    return xr.Variable(dim, COMPONENTS[dim][:width]).to_index_variable()


def _metric_names(model: Model, metrics: str | Iterable[str] | None) -> tuple[str, ...]:
    if metrics is None:
        return tuple(name for name in model.metrics if not model.lacks(name))
    if not isinstance(metrics, Iterable):
        raise TypeError(f"metrics must be a name or a list of names, not {metrics!r}.")
    names = [metrics] if isinstance(metrics, str) else list(metrics)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"metrics must hold names, not {name!r}.")
        if name not in model.metrics and name != "diverged":
            raise ValueError(
                f"{type(model).__name__} has no metric {name!r}. {suggestion(name, model.metrics)}"
            )
        if need := model.lacks(name):
            raise ValueError(f"the metric {name!r} needs {need}.")
    return tuple(name for name in dict.fromkeys(names) if name != "diverged")


def _all_times(feed: Feed, grid: Grid, shared: tuple[str, ...]) -> Floats:
    times = np.empty(0)
    for values, _ in grid.groups(shared):
        own = feed.times(values)
        if not np.array_equal(own, times):
            times = np.union1d(times, own)
            memory.require(
                8 * len(times) * math.prod(grid.shape_of(shared)),
                f"a trace of {len(times):,} steps or more",
                "Simulate one rate at a time, or a shorter input.",
            )
    return times


def _without_clashes(
    job: Job, grid: Grid, coords: dict[str, xr.Variable]
) -> tuple[Grid, dict[str, xr.Variable]]:
    """A model's own parameter that is named like a trace, or `time`, is labelled with a prefix."""
    taken = set(job.outputs())
    if job.times is not None:
        taken |= {"time", *COMPONENTS, *(trace.name for trace in job.feed.traces)}
    if new := {k: job.model.clash_prefix + k for k in taken & job.model.parameters.keys()}:
        grid = Grid(tuple(new.get(dim, dim) for dim in grid.dims), grid.fixed, grid.swept)
        coords = {
            new.get(name, name): xr.Variable([new.get(str(d), d) for d in c.dims], c.data, c.attrs)
            for name, c in coords.items()
        }
    for name in taken.intersection([*grid.dims, *coords]):
        raise ValueError(
            f"a parameter has a dimension or coordinate {name!r}, which the result needs. "
            "Rename it."
        )
    return grid, coords


def _label(job: Job, grid: Grid, arrays: dict[str, Any]) -> dict[str, xr.Variable]:
    variables = {}
    if job.times is not None:
        for trace in job.model.stepper.traces:
            if not job.model.lacks(trace.name):
                variables[trace.name] = _trace_variable(trace, grid.dims, arrays[trace.name])
        variables |= _traced_input(job, job.times, grid)
    for name in job.metrics:
        metric = job.model.metrics[name]
        variables[name] = xr.Variable(
            grid.dims, arrays[name], {"units": metric.unit, "long_name": metric.doc}
        )
    variables["diverged"] = xr.Variable(grid.dims, arrays["diverged"], {"long_name": "Diverged"})
    return variables


def _trace_variable(trace: engine.Trace, dims: tuple[str, ...], array: Any) -> xr.Variable:
    attrs = {"units": trace.unit, "long_name": trace.doc}
    if trace.width == 1:
        return xr.Variable((*dims, "time"), array[..., 0], attrs)
    return xr.Variable((*dims, "time", _DIM_OF_WIDTH[trace.width]), array, attrs)


def _traced_input(job: Job, times: Floats, grid: Grid) -> dict[str, xr.Variable]:
    """What the model read at each row, over just the dimensions that change it."""
    if not job.feed.traces:
        return {}
    shape = grid.shape_of(job.shared)
    count, rows = math.prod(shape), len(times)
    size = 8 * count * rows * sum(trace.width for trace in job.feed.traces)
    memory.require(
        size, f"a trace of {count:,} inputs by {rows:,} steps", "Simulate fewer at a time."
    )
    arrays: dict[str, Any] = {}
    for values, places in grid.groups(job.shared):
        own_rows = job.rows_of(values)
        cells = places if own_rows is None else np.ix_(places, own_rows)
        for trace, array in zip(job.feed.traces, job.feed.traced(values), strict=True):
            if trace.name not in arrays:
                absent = False if array.dtype == np.bool_ else np.nan
                arrays[trace.name] = np.full((count, rows, trace.width), absent)
            arrays[trace.name][cells] = array
    sizes = {dim: size for dim, size in zip(grid.dims, shape, strict=True) if size > 1}
    return {
        trace.name: _trace_variable(
            trace, tuple(sizes), arrays[trace.name].reshape(*sizes.values(), rows, -1)
        )
        for trace in job.feed.traces
    }


def _attributes(model: Model, feed: Feed, grid: Grid) -> dict[str, Any]:
    """Only what netCDF can hold: text and numbers."""
    options = {name: str(value) for name, value in model.options().items() if value is not None}
    fixed = {name: int(v) if isinstance(v, bool) else v for name, v in grid.fixed.items()}
    return {
        "model": type(model).__name__,
        **fixed,
        **options,
        "input": feed.origin,
        "locotune_version": __version__,
        "result_version": RESULT_VERSION,
    }
