"""Results on Dask: each chunk is a run over one block of the grid."""

import itertools
import operator
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

from locotune.core.errors import suggestion
from locotune.core.grid import Grid
from locotune.core.runner import Arrays, Job

Chunks = int | str | Mapping[str, int | str]


class _Work:
    """A job and its grid. They travel as one string of bytes: a cluster would otherwise hand each
    array over at its place in a message, and C needs them aligned."""

    def __init__(self, job: Job, grid: Grid) -> None:
        self.job, self.grid = job, grid

    def __getstate__(self) -> bytes:
        import cloudpickle  # Dask's own, which can send a model that a notebook defined

        return bytes(cloudpickle.dumps(vars(self), protocol=4))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


def _run_block(work: _Work, starts: list[int], stops: list[int]) -> Arrays:
    return work.job.run(work.grid.block(zip(starts, stops, strict=True)), show_progress=False)


def run_lazily(job: Job, grid: Grid, chunks: Chunks) -> dict[str, Any]:
    try:
        import dask.array
        from dask.highlevelgraph import HighLevelGraph
    except ImportError as error:
        raise ImportError(
            'chunks= needs Dask. Install it with: pip install "dask[array]"'
        ) from error
    import uuid

    array: Any = dask.array
    outputs = job.outputs()
    bytes_per_set = sum(8 * int(np.prod(shape)) for shape, _ in outputs.values())
    sizes = array.core.normalize_chunks(
        _per_dimension(chunks, grid), grid.shape, dtype=f"V{bytes_per_set}"
    )
    edges = [[0, *itertools.accumulate(along)] for along in sizes]
    blocks = list(np.ndindex(*map(len, sizes)))

    run = f"locotune-{uuid.uuid4().hex}"
    tasks: dict[Any, Any] = {f"work-{run}": _Work(job, grid)}
    for block in blocks:
        starts, stops = (
            [along[i + end] for along, i in zip(edges, block, strict=True)] for end in (0, 1)
        )
        tasks[run, *block, 0] = (_run_block, f"work-{run}", starts, stops)

    variables = {}
    for name, (shape, dtype) in outputs.items():
        key = f"{name}-{run}"
        picks = {
            (key, *block, *[0] * len(shape)): (operator.getitem, (run, *block, 0), name)
            for block in blocks
        }
        graph = HighLevelGraph({run: tasks, key: picks}, {run: set(), key: {run}})
        variables[name] = array.Array(graph, key, (*sizes, *((size,) for size in shape)), dtype)
    return variables


def _per_dimension(chunks: Chunks, grid: Grid) -> tuple[int | str, ...]:
    by_name = chunks if isinstance(chunks, Mapping) else dict.fromkeys(grid.dims, chunks)
    for dim, size in by_name.items():
        if dim not in grid.dims:
            raise ValueError(
                f"chunks names {dim!r}, which is not swept. {suggestion(dim, grid.dims)}"
            )
        if isinstance(size, bool) or not isinstance(size, int | np.integer | str):
            raise TypeError(
                f"chunks must be a whole number, 'auto' or a dict of them, not {size!r}."
            )
        if size not in ("auto", -1) and (isinstance(size, str) or size < 1):
            raise ValueError(
                f"chunks for {dim!r} is {size!r}, but it must be positive, -1 or 'auto'."
            )
    return tuple(by_name.get(dim, -1) for dim in grid.dims)
