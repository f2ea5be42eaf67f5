"""The C engine as Python sees it: the steppers' tables, the instruction set and the threads."""

import numbers
import os
from typing import NamedTuple

from locotune import _core
from locotune.core.parameters import Parameter


class Metric(NamedTuple):
    name: str
    unit: str
    parts: int
    doc: str


class Trace(NamedTuple):
    name: str
    unit: str
    width: int
    doc: str


class Table(NamedTuple):
    name: str
    dtype: str
    columns: int


class Stepper:
    """What a C stepper says of itself (see csrc/engine/stepper.h)."""

    def __init__(self, name: str) -> None:
        parameters, metrics, traces, tables = _core.describe(name)
        self.name = name
        self.parameters = [Parameter(*row) for row in parameters]
        self.metrics = {row[0]: Metric(*row) for row in metrics}
        self.traces = [Trace(*row) for row in traces]
        self.tables = [Table(*row) for row in tables]
        self.all_parts = 0
        for metric in self.metrics.values():
            self.all_parts |= metric.parts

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
