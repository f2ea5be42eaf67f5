"""What the page sends, and the check that it is sound. page/frame.js writes the same layout."""

import json
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from locotune.recorder.samples import LABEL_BYTES

# A pose's state: no such device, one that is not located, a guessed position, and a seen one.
ABSENT, LOST, EMULATED, TRACKED = range(4)

POSE = np.dtype(
    [
        ("state", "<f4"),
        ("position", "<f4", 3),
        ("rotation", "<f4", 4),
        ("velocity", "<f4", 3),
        ("angular_velocity", "<f4", 3),
    ]
)
INPUTS = np.dtype(
    [("trigger", "<f4"), ("squeeze", "<f4"), ("thumbstick", "<f4", 2), ("buttons", "<f4", 6)]
)
JOINT = np.dtype([("position", "<f4", 3), ("rotation", "<f4", 4), ("radius", "<f4")])
# What the browser did not give is NaN.
FRAME = np.dtype(
    [
        ("time", "<f8"),  # s on the take's clock, of the moment that the poses are for
        ("called", "<f8"),  # ms on the page's own clock, as the frame's callback was given it
        ("rate", "<f4"),
        ("focused", "<f4"),
        ("jumped", "<f4"),  # the origin may have moved since the frame before
        ("poses", POSE, 5),  # the head, both grips, both aims
        ("inputs", INPUTS, 2),
        ("joints", JOINT, (2, 25)),
        ("padding", "<f4"),
    ]
)

MAX_FRAMES = 256
MAX_EVENTS = 64
MAX_HEADER_BYTES = 32 << 10
MAX_BYTES = 4 + MAX_HEADER_BYTES + MAX_FRAMES * FRAME.itemsize
EVENT_KINDS = (
    "marker",
    "session_state",
    "focus_lost",
    "recentre",
    "profile",
    "frame_rate",
    "hand_refused",
)
_LATEST = 1e9  # s, so that any time fits 64 bits of nanoseconds

Frames = NDArray[np.void]


class MalformedError(ValueError):
    """A message that the page would not have sent."""


class Event(NamedTuple):
    time: float
    kind: str
    detail: str


@dataclass(frozen=True)
class Batch:
    """All that the page sampled since the batch before, up to the time `sealed`."""

    sealed: float
    events: list[Event]
    frames: Frames


def decode(body: bytes) -> Batch:
    """Read the size of a JSON header in four bytes, that header, and then the frames."""
    size = int.from_bytes(body[:4], "little")
    if size > min(MAX_HEADER_BYTES, len(body) - 4):
        raise MalformedError(f"its header of {size:,} bytes is cut off, or too long")
    header = read_object(body[4 : 4 + size])
    sealed = read_time(header.get("sealed"), _LATEST)
    events = header.get("events")
    if not isinstance(events, list) or len(events) > MAX_EVENTS:
        raise MalformedError(f"its events are not a list of at most {MAX_EVENTS}")
    return Batch(
        sealed,
        [_read_event(event, sealed) for event in events],
        _read_frames(memoryview(body)[4 + size :], sealed),
    )


def read_object(text: bytes) -> dict[str, object]:
    try:
        found = json.loads(text.decode())
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise MalformedError("it holds no JSON object")
    return found


def read_time(value: object, latest: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= latest:
        raise MalformedError(f"it has a time that is not from 0 to {latest:.3f} s")
    return float(value)


def read_text(value: object) -> str:
    """Text that is safe to store, and to show on a terminal."""
    if not isinstance(value, str) or not value.isprintable() or len(value.encode()) > LABEL_BYTES:
        raise MalformedError(f"it has a text that is not up to {LABEL_BYTES} printable bytes")
    return value


def _read_event(event: object, sealed: float) -> Event:
    if not isinstance(event, list) or len(event) != 3 or event[1] not in EVENT_KINDS:
        raise MalformedError("it has an event that is not a time, a known kind and a text")
    return Event(read_time(event[0], sealed), event[1], read_text(event[2]))


def _read_frames(data: memoryview, sealed: float) -> Frames:
    count, over = divmod(len(data), FRAME.itemsize)
    if over or count > MAX_FRAMES:
        raise MalformedError(f"{len(data):,} bytes are not up to {MAX_FRAMES} whole frames")
    frames = np.frombuffer(data, FRAME)
    time, states = frames["time"], frames["poses"]["state"]
    with np.errstate(invalid="ignore", over="ignore"):
        rules = {
            "time": ((time >= 0) & (time <= sealed)).all() and (np.diff(time) >= 1e-6).all(),
            "page's time": (np.abs(frames["called"]) <= 1e3 * _LATEST).all(),
            "rate": ((frames["rate"] >= 1) & (frames["rate"] <= 1000)).all(),
            "flag": all(np.isin(frames[name], (0, 1)).all() for name in ("focused", "jumped")),
            "state": np.isin(states, (ABSENT, LOST, EMULATED, TRACKED)).all(),
        }
    for name, holds in rules.items():
        if not holds:
            raise MalformedError(f"it has a frame with an impossible {name}")
    return frames
