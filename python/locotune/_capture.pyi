from typing import Literal, TypedDict, final

@final
class _Recorder: ...

class _Status(TypedDict):
    phase: Literal["connecting", "waiting", "ready", "recording", "ended"]
    fault: str | None
    detail: str
    disk_error: int
    samples: int
    missed: int
    markers: int
    bytes: int
    seconds: float
    focused: bool

def open(rate: float, ticks: int, marker_button: int, history: int, wait: float, /) -> _Recorder:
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
