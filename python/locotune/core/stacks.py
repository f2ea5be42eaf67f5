"""Which of a grid's inputs are built together, as stacks of tables.

A feed builds the tables for many values of a scene's or a script's parameter in one go, and the
engine gives each set its own version. So such a value costs neither a call nor a vector of its own.
"""

import collections
import math
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from locotune.core.grid import Grid, Indices, Shape, distinct, select, spread, take
from locotune.core.model import Feed

_ROWS = 1 << 17  # of all versions together: the temporaries then stay near the processor
_LONGEST = 1 << 15  # rows of one version; a vector of longer ones would take too much memory
_KEPT_BYTES = 30 << 20
_LANES = 16  # of the widest vector

_Built = TypeVar("_Built")


class Stack(NamedTuple):
    """One input, or several versions of one."""

    values: dict[str, Any]  # one that differs is an array, with a number for each version
    places: Indices  # flat, in the shape of all the parameters that change the input
    picks: NDArray[np.int64] | None = None  # each place's version, ascending; None for one input

    def version(self, pick: int) -> dict[str, float]:
        return {k: float(v[pick]) if np.ndim(v) else v for k, v in self.values.items()}

    def sets(
        self, shape: Shape, input_shape: Shape, most: int
    ) -> Iterator[tuple[slice | Indices, NDArray[np.int64] | None]]:
        """Its flat indices in `shape`, at most `most` at a time, and their picks."""
        if self.picks is None:
            yield from ((sets, None) for sets in select(shape, input_shape, self.places, most))
            return
        for sets, place in spread(shape, input_shape, self.places, most):
            yield sets, self.picks[place]


def stacks_of(
    grid: Grid, shared: Collection[str], stackable: Mapping[str, int | None], feed: Feed
) -> Iterator[Stack]:
    """Every distinct combination of the `shared` parameters, each in one stack."""
    stacked = [name for name in shared if name in stackable and name in grid.swept]
    others = [name for name in shared if name not in stacked]
    if not stacked:
        yield from (Stack(*group) for group in grid.groups(shared))
        return
    # Once glibc has freed so large a block, it keeps a stack's memory for the next. Having the
    # system map it anew each time would cost more than the arithmetic.
    np.empty(_KEPT_BYTES, np.uint8)
    shape, other_shape = grid.shape_of(shared), grid.shape_of(others)
    for values, group in grid.groups(others):
        places, _ = next(spread(shape, other_shape, group, math.prod(shape)))
        columns = {name: take(grid.swept[name], shape, places) for name in stacked}
        order, firsts = distinct(columns.values())
        versions = {name: column[order[firsts]] for name, column in columns.items()}
        rows = max(stackable[name] or 0 for name in stacked)
        if any(stackable[name] is None for name in stacked):
            clock = feed.clock(Stack(values | versions, places).version(0))
            rows = max(rows, clock.steps, clock.frames)
        yield from _cut(values, versions, places[order], firsts, _size(len(firsts), rows))


def _size(versions: int, rows: int) -> int:
    """Whole vectors, and about as many in each stack."""
    if rows > _LONGEST:
        return 1
    stacks = math.ceil(versions * rows / _ROWS)
    return _LANES * math.ceil(versions / stacks / _LANES)


def _cut(
    values: dict[str, float], versions: dict[str, Any], places: Indices, firsts: Indices, size: int
) -> Iterator[Stack]:
    edges = np.append(firsts, len(places))
    for first in range(0, len(firsts), size):
        own = edges[first : first + size + 1]
        columns = {name: column[first : first + size] for name, column in versions.items()}
        picks = np.arange(len(own) - 1, dtype=np.int64).repeat(np.diff(own))
        stack = Stack(values | columns, places[own[0] : own[-1]], picks)
        yield stack if len(own) > 2 else Stack(stack.version(0), stack.places)


def built_ahead(
    stacks: Iterable[Stack], build: Callable[[Stack], _Built], threads: int
) -> Generator[tuple[Stack, _Built], None, None]:
    """Each with what `build` makes of it. NumPy lets go of the GIL, so other threads can build the
    next stacks meanwhile. A single input is built in its turn: it may run a user's code."""
    from concurrent.futures import Future, ThreadPoolExecutor

    waiting: collections.deque[tuple[Stack, Future[_Built] | None]] = collections.deque()

    def oldest() -> tuple[Stack, _Built]:
        stack, future = waiting.popleft()
        return stack, future.result() if future else build(stack)

    with ThreadPoolExecutor(threads) as pool:
        for stack in stacks:
            is_ahead = waiting and stack.picks is not None
            waiting.append((stack, pool.submit(build, stack) if is_ahead else None))
            if len(waiting) > threads:
                yield oldest()
        while waiting:
            yield oldest()
