from typing import Literal, TypedDict, final

SAMPLE_BYTES: int
LABEL_BYTES: int

@final
class _Recorder: ...

class _Status(TypedDict):
    phase: Literal["connecting", "ready", "recording", "ended"]
    fault: str | None
    detail: str
    disk_error: int
    samples: int
    missed: int
    markers: int
    bytes: int
    seconds: float

class _Scan(TypedDict):
    samples: int
    events: int
    with_joints: int
    missed: int
    gaps: int
    tracked: tuple[int, int, int]
    from_palm: tuple[int, int, int]
    from_grip: tuple[int, int, int]
    first_time: float
    last_time: float
    longest_interval: float
    squared_intervals: float
    first_wall_clock: int
    damaged_bytes: int
    newer_version: int
    metadata: bytes

def columns() -> list[tuple[str, str, int, dict[str, list[str]], str, str]]:
    """A sample's variables: name, NumPy type, offset, labels by dimension, unit and doc."""

def open(rate: float, ticks: int, marker_button: int, history: int, /) -> _Recorder:
    """Start to connect to the runtime. A rate of 0 only describes it."""

def status(recorder: _Recorder, /) -> _Status: ...
def description(recorder: _Recorder, /) -> dict[str, str]:
    """What is known of the runtime; empty while connecting."""

def begin(recorder: _Recorder, journal: int, reserve: int, metadata: bytes, /) -> bool:
    """Start the take. Files are descriptors, or handles on Windows."""

def mark(recorder: _Recorder, label: str, /) -> bool: ...
def latest(recorder: _Recorder, count: int, /) -> bytearray:
    """Up to `count` of the newest samples, oldest first."""

def stop(recorder: _Recorder, /) -> None:
    """End the take, with all of it on the disk."""

def scan(journal: int, /) -> _Scan: ...
def write_take(
    journal: int,
    path: bytes,
    samples: int,
    events: int,
    first_time: float,
    with_joints: bool,
    attributes: tuple[tuple[str, str | int | float], ...],
    /,
) -> None:
    """Write a journal, as `scan` found it, to an HDF5 file. One call at a time."""
