from typing import TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import NDArray

METADATA: int
SAMPLE: int
EVENT: int
SAMPLE_BYTES: int
BODY_BYTES: int
LABEL_BYTES: int

_Column: TypeAlias = tuple[str, str, int, int, dict[str, list[str]], str, str]

@final
class _Replay: ...

class _Totals(TypedDict):
    samples: int
    with_joints: int
    with_input: int
    missed: int
    gaps: int
    tracked: tuple[int, int, int]
    from_palm: tuple[int, int, int]
    from_grip: tuple[int, int, int]
    first_time: float
    last_time: float
    longest_interval: float
    squared_intervals: float
    unfocused: float
    first_wall_clock: int
    damaged_bytes: int
    newer_version: int
    metadata: bytes

def columns() -> tuple[list[_Column], list[_Column]]:
    """A sample's variables and an event's: name, type, offset, bytes, labels, unit and doc."""

def blank_sample() -> bytearray:
    """Poses are NaN, and all else is 0."""

def encode(kind: int, payload: bytes, /) -> bytes:
    """One record. A sample with neither hand active is stored without its joints."""

def replay(journal: int, /) -> _Replay:
    """Start to read a journal, given as a descriptor, or as a handle on Windows."""

def read(replay: _Replay, samples: NDArray[np.void], events: bytearray, /) -> int:
    """Fill `samples`, or fewer at the end, and return how many. Events met are appended."""

def totals(replay: _Replay, /) -> _Totals:
    """Sums over what has been read so far."""
