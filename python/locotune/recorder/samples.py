"""A take's raw samples and events: as NumPy rows, as a journal's records, and as a motion."""

import json
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune import _journal
from locotune.motion.schema import conform

Rows = NDArray[np.void]
LABEL_BYTES = _journal.LABEL_BYTES
TRUST_FLAGS = ("tracked", "aim_tracked", "joint_tracked")  # a jump of the origin clears them all


class Column(NamedTuple):
    """A variable of a take. `labels` gives its dimensions after the first."""

    name: str
    letter: str
    offset: int
    size: int
    labels: dict[str, list[str]]
    unit: str
    doc: str

    @property
    def attrs(self) -> dict[str, str]:
        return {"long_name": self.doc} | ({"units": self.unit} if self.unit else {})

    @property
    def format(self) -> str | tuple[str, tuple[int, ...]]:
        shape = tuple(map(len, self.labels.values()))
        return f"S{self.size}" if self.letter == "S" else (self.letter, shape)


SAMPLE_COLUMNS, EVENT_COLUMNS = ([Column(*own) for own in table] for table in _journal.columns())
BODY_COLUMNS = [column for column in SAMPLE_COLUMNS if column.offset < _journal.BODY_BYTES]


def button_names() -> list[str]:
    return next(column.labels["button"] for column in SAMPLE_COLUMNS if column.name == "buttons")


def _row_type(columns: list[Column], size: int) -> np.dtype[np.void]:
    return np.dtype(
        {
            "names": [column.name for column in columns],
            "formats": [column.format for column in columns],
            "offsets": [column.offset for column in columns],
            "itemsize": size,
        }
    )


def sample_type() -> np.dtype[np.void]:
    return _row_type(SAMPLE_COLUMNS, _journal.SAMPLE_BYTES)


def event_type() -> np.dtype[np.void]:
    return _row_type(EVENT_COLUMNS, sum(column.size for column in EVENT_COLUMNS))


def blank_samples(count: int) -> Rows:
    """Samples in which nothing is known: poses are NaN, and all else is 0."""
    return np.frombuffer(_journal.blank_sample() * count, sample_type())


def encode_samples(rows: Rows) -> bytes:
    return b"".join(_journal.encode(_journal.SAMPLE, row.tobytes()) for row in rows)


def encode_event(time: float, kind: str, detail: str = "", runtime_time: int = 0) -> bytes:
    """A detail that is too long is cut, between characters."""
    text = detail.encode(errors="replace")[:LABEL_BYTES].decode(errors="ignore").encode()
    row = np.array((time, runtime_time, kind.encode(), text), event_type())
    return _journal.encode(_journal.EVENT, row.tobytes())


def encode_metadata(metadata: Mapping[str, str | float]) -> bytes:
    return _journal.encode(_journal.METADATA, as_json(metadata))


def as_json(metadata: Mapping[str, str | float]) -> bytes:
    return json.dumps(metadata, ensure_ascii=False).encode(errors="replace")


def as_motion(raw: bytes | bytearray) -> xr.Dataset:
    rows = np.frombuffer(raw, sample_type())
    variables = {
        column.name: xr.Variable(("time", *column.labels), rows[column.name].copy(), column.attrs)
        for column in SAMPLE_COLUMNS
    }
    labels = {dim: own for column in SAMPLE_COLUMNS for dim, own in column.labels.items()}
    return conform(xr.Dataset(variables, labels))
