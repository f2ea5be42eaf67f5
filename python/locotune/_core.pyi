from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]
_Flags = NDArray[np.bool_]
_Track = tuple[_Floats, _Floats, _Floats, _Flags]  # time, position, rotation, tracked
_Ports = tuple[tuple[str, int, int], ...]  # name, width, parts

MAX_THREADS: int

def backends() -> tuple[tuple[str, int, bool], ...]:
    """Each instruction set in this build, fastest first: name, lanes, whether it runs here."""

def describe(
    stepper: str, /
) -> tuple[
    tuple[tuple[str, str, float, float, float, str, str, int], ...],
    tuple[tuple[str, str, int, str, bool], ...],
    tuple[tuple[str, str, int, str], ...],
    tuple[tuple[str, str, int, tuple[Any, ...]], ...],
]:
    """A stepper's parameters, metrics, traces and input tables."""

def describe_law(kind: str, /) -> tuple[tuple[str, ...], _Ports, _Ports, tuple[int, int, int]]:
    """The interpreter's operations; this kind's inputs and outputs; and the most instructions,
    registers and numbers of state."""

def check_law(kind: str, program: NDArray[np.int64], parameters: int, /) -> None:
    """Raise ValueError unless the program is safe to run on a stepper with so many parameters."""

def run(
    stepper: str,
    backend: str,
    rate: float,
    parts: int,
    params: tuple[_Floats, ...],
    tables: tuple[NDArray[Any], ...],
    diverged: _Flags,
    metrics: tuple[_Floats | None, ...],
    traces: tuple[_Floats, ...],
    threads: int,
    report: Callable[[int], object],
    picks: NDArray[np.int64] | None = None,
    /,
) -> tuple[int, str] | None:
    """Fill `diverged`, `metrics` and `traces`; `report` hears how many sets are finished.

    A table with a third, leading axis is a stack of versions, of which `picks` has each set's.
    If the stepper refuses a set, this returns its index and the reason.
    """

def track_poses(track: _Track, times: _Floats, /) -> tuple[_Floats, _Flags]:
    """Position and rotation at each time (NaN if lost), and whether it is tracked.

    Here and below, a stack's poses and results have a leading axis. It is read at its own times."""

def track_changes(
    track: _Track, before: _Floats, after: _Floats, /
) -> tuple[NDArray[np.float32], _Flags]:
    """The move and the turn between each pair of times, and whether `after` is tracked."""

def aim_rows(poses: _Floats, centres: _Floats | None, /) -> NDArray[np.float32]:
    """The position, forward and up of each version's poses; with `centres`, a pose for each
    version, from that one's position and heading."""
