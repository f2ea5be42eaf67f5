"""The C engine as Python sees it: the steppers' tables, the instruction set and the threads."""

import numbers
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from locotune import _core
from locotune.core.parameters import Parameter


class Metric(NamedTuple):
    name: str
    unit: str
    parts: int
    doc: str
    signed: bool = False  # it can be negative, so the least of it is the nearest to zero


class Trace(NamedTuple):
    name: str
    unit: str
    width: int
    doc: str


class Table(NamedTuple):
    """A stepper's input. `row` names its columns, unless it is plain numbers."""

    name: str
    dtype: str
    columns: int
    row: np.dtype[Any] | None = None

    @classmethod
    def described(cls, name: str, dtype: str, columns: int, fields: Any = ()) -> "Table":
        return cls(name, dtype, columns, _row_type(fields, np.dtype(dtype)) if fields else None)

    def rows(self, count: int | tuple[int, ...] = 1, /, **columns: Any) -> NDArray[Any]:
        """A structured array with these columns, and zeros in the others. A column with an axis
        before that of the rows makes it a stack."""
        rows = np.zeros(np.broadcast_shapes(count, *self._shapes(columns)), self.row)
        for name, values in columns.items():
            rows[name] = values
        return rows

    def rows_of(self, records: Sequence[Mapping[str, Any]]) -> NDArray[Any]:
        """A row for each dict of columns. A column with a leading axis makes it a stack."""
        versions = max((shape for each in records for shape in self._shapes(each)), default=())
        rows = np.zeros((*versions, len(records)), self.row)
        for i, record in enumerate(records):
            row = rows[..., i]
            for name, values in record.items():
                row[name] = values
        return rows

    def _shapes(self, columns: Mapping[str, Any]) -> Iterator[tuple[int, ...]]:
        """Those of the columns that are arrays, less the axes that one cell has."""
        assert self.row is not None
        for name, values in columns.items():
            if isinstance(values, np.ndarray):
                yield values.shape[: max(values.ndim - self.row[name].ndim, 0)]

    def numbers(self, rows: NDArray[Any] | None) -> NDArray[Any]:
        """As the engine takes them: a view with a number in each cell. None has no rows."""
        if rows is None:
            return np.empty((0, self.columns), self.dtype)
        if not rows.dtype.names:
            return rows
        return rows.view(self.dtype).reshape(*rows.shape, self.columns)


def _row_type(fields: Any, number: np.dtype[Any]) -> np.dtype[Any]:
    columns = []
    for name, size, inner in fields:
        kind = _row_type(inner, number) if inner else number
        count = size // kind.itemsize
        columns.append((name, kind, (count,) if count > 1 else ()))
    return np.dtype(columns)


class Stepper:
    """What a C stepper says of itself (see csrc/engine/stepper.h)."""

    def __init__(self, name: str) -> None:
        parameters, metrics, traces, tables = _core.describe(name)
        self.name = name
        self.parameters = [Parameter(*row) for row in parameters]
        self.metrics = {row[0]: Metric(*row) for row in metrics}
        self.traces = [Trace(*row) for row in traces]
        self.tables = [Table.described(*row) for row in tables]
        self.all_parts = 0
        for metric in self.metrics.values():
            self.all_parts |= metric.parts

    def table(self, name: str) -> Table:
        return next(table for table in self.tables if table.name == name)

    def owned_by(self, prefix: str) -> dict[str, Parameter]:
        """The parameters that users give to another object, by the names they have there."""
        rows = (p for p in self.parameters if p.name.startswith(prefix) and p.kind != "choice")
        return {(name := p.name.removeprefix(prefix)): p._replace(name=name) for p in rows}


def backends() -> dict[str, int]:
    """The instruction sets that this machine can run, fastest first, with their lane counts."""
    return {name: lanes for name, lanes, usable in _core.backends() if usable}


def backend() -> str:
    """The instruction set in use: LOCOTUNE_SIMD's, or else the fastest."""
    usable = backends()
    chosen = os.environ.get("LOCOTUNE_SIMD", "").strip().lower() or next(iter(usable))
    if chosen not in usable:
        raise ValueError(
            f"LOCOTUNE_SIMD is {chosen!r}, but this machine runs only {', '.join(usable)}. "
            "Choose one of those, or unset it."
        )
    return chosen


def thread_count(threads: int | None = None) -> int:
    """The threads asked for, or else one for each processor that this process may use."""
    if threads is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _core.MAX_THREADS)
    if isinstance(threads, bool) or not isinstance(threads, numbers.Integral):
        raise TypeError(f"threads must be a whole number or None, not {threads!r}.")
    if not 1 <= threads <= _core.MAX_THREADS:
        raise ValueError(f"threads is {threads}, but it must be from 1 to {_core.MAX_THREADS}.")
    return int(threads)
