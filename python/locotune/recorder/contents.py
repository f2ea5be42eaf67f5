"""What a journal holds, as the take that it is to become."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import numpy as np

from locotune import _journal
from locotune.io.journal import Journal, handle_of
from locotune.io.storage import VERSION, VERSION_KEY
from locotune.motion.schema import DEVICES
from locotune.recorder.runtimes import habits_of
from locotune.recorder.samples import (
    BODY_COLUMNS,
    SAMPLE_COLUMNS,
    TRUST_FLAGS,
    Rows,
    event_type,
    sample_type,
)

BLOCK_ROWS = 1024
METADATA = (
    "source",
    "rate",
    "runtime",
    "runtime_version",
    "browser",
    "system",
    "session",
    "sampling",
    "reference_space",
    "hand_tracking",
    "notes",
    "locotune_version",
)


class Contents:
    """One pass over a journal gives its totals and events. Samples are never all in memory."""

    def __init__(self, journal: Journal) -> None:
        self._handle = handle_of(journal.file)
        replay, events = _journal.replay(self._handle), bytearray()
        block = np.empty(BLOCK_ROWS, sample_type())
        while _journal.read(replay, block, events):
            pass
        self.totals = _journal.totals(replay)
        self.events = np.frombuffer(events, event_type())
        with np.errstate(all="ignore"):  # a sound record may still hold nonsense
            self.events["event_time"] -= self.totals["first_time"]
        self.columns = SAMPLE_COLUMNS if self.totals["with_joints"] else BODY_COLUMNS
        self.metadata = _metadata(self.totals["metadata"])
        self.habits = habits_of(str(self.metadata.get("runtime", "")))

    def blocks(self) -> Iterator[tuple[slice, Rows]]:
        """The samples in order, each block with its place. The next block overwrites it."""
        replay, start = _journal.replay(self._handle), 0
        block = np.empty(BLOCK_ROWS, sample_type())
        while count := _journal.read(replay, block, bytearray()):
            rows = block[:count]
            with np.errstate(all="ignore"):
                rows["time"] -= self.totals["first_time"]
            self._mark_late_recentres(rows)
            yield slice(start, start + count), rows
            start += count

    def _mark_late_recentres(self, rows: Rows) -> None:
        """These samples were in the journal before the runtime said that its space had moved."""
        if lead := self.habits.recentre_lead:
            for moment in self.events["event_time"][self.events["event_kind"] == b"recentre"]:
                unsure = (moment - lead <= rows["time"]) & (rows["time"] <= moment)
                for name in TRUST_FLAGS:
                    rows[name][unsure] = False

    def attributes(self) -> dict[str, str | int | float]:
        totals = self.totals
        started = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(0, totals["first_wall_clock"] / 1e9)
        attributes: dict[str, str | int | float] = {
            VERSION_KEY: VERSION,
            "source": "OpenXR capture",
            "started": started.isoformat(timespec="milliseconds"),
            **self.metadata,
            "missed_samples": totals["missed"],
            "damaged_bytes": totals["damaged_bytes"],
        }
        for index, side in list(enumerate(DEVICES))[1:]:
            counts = {"controller": totals["from_grip"][index], "palm": totals["from_palm"][index]}
            attributes[f"{side}_source"] = " and ".join(filter(counts.get, counts)) or "none"
        return attributes


def _metadata(record: bytes) -> dict[str, str | float]:
    """What the take's last record of metadata says, unless it was lost."""
    try:
        stored = json.loads(record)
        return {
            key: float(stored[key]) if key == "rate" else _as_text(stored[key])
            for key in METADATA
            if stored.get(key)
        }
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
        return {}


def _as_text(value: object) -> str:
    return str(value).encode(errors="replace").decode().replace("\0", "?")
