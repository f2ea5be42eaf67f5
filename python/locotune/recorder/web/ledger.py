"""A take from the browser as it grows: what is in the journal, the page's clock, and the end."""

import collections
import contextlib
import math
import threading
import time
from dataclasses import dataclass

import numpy as np

from locotune.io.journal import Journal
from locotune.recorder.samples import encode_event, encode_metadata, encode_samples
from locotune.recorder.source import HISTORY_SECONDS, Settings, Status, disk_fault
from locotune.recorder.web.batch import Batch, Event, MalformedError, read_time
from locotune.recorder.web.poses import Samples
from locotune.recorder.web.timeline import Timeline

SILENT_SECONDS = 2  # the page reports ten times a second, also when it has no frames
_OVERDUE_SECONDS = 15  # how long a take whose time is up waits for a page that is out of reach
_LONGEST_SLEEP_SECONDS = 2 * 86_400
_EARLY_EVENTS = 256


class PageClock:
    """The take's clock. It starts as this computer's, and then follows the page that it set."""

    def __init__(self) -> None:
        self._leads = collections.deque([-time.monotonic()], maxlen=9)

    def now(self) -> float:
        # The median, so that one slow request moves no marker.
        return time.monotonic() + sorted(self._leads)[len(self._leads) // 2]

    def follow(self, sent: float) -> None:
        self._leads.append(sent - time.monotonic())


@dataclass
class Stream:
    """The batches of one loading of the page, which it numbers from 0."""

    expected: int = 0


class Ledger:
    """Any thread may call this. What `accept` returns from is on the disk."""

    def __init__(self, settings: Settings, journal: Journal, metadata: dict[str, str | float]):
        self.settings = settings
        self._journal, self._metadata = journal, metadata
        self._lock = threading.Lock()
        self._clock = PageClock()
        self._epoch = time.time_ns()  # when the take's clock read 0
        self._timeline = Timeline(settings.marker_button)
        self._history: collections.deque[Samples] = collections.deque()
        # A journal with no sample is of no use, and would stand in the way of the next take.
        self._early: collections.deque[bytes] = collections.deque(maxlen=_EARLY_EVENTS)
        self._samples = self._ticks = self._markers = self._bytes = 0
        self._first = self._until = math.inf
        self._sealed = 0.0
        self._heard = -math.inf
        self._after_loss = self._ended = False
        self._fault = ""
        self._progress: dict[str, str | float] = {"recorded": 0.0, "part": ""}

    @property
    def silence(self) -> float:
        """Seconds since the page was last heard from."""
        return time.monotonic() - self._heard

    def greet(self, description: dict[str, str]) -> dict[str, str | float]:
        """Note what a page says of itself, and tell it the time and how far the take has come."""
        with self._lock:
            self._metadata |= description
            self._heard = time.monotonic()
            return self._progress | {"now": max(self._clock.now(), self._sealed)}

    def accept(self, stream: Stream, number: int, batch: Batch, sent: float | None) -> None:
        """Journal a batch, unless that was done before. `sent` is the page's clock just now."""
        with self._lock:
            self._check_clock(batch, sent)
            self._heard = time.monotonic()
            if self._ended or number < stream.expected:
                return
            if len(batch.frames) and batch.frames["time"][0] < self._timeline.time + 1e-6:
                raise MalformedError("its frames do not come after those that are stored")
            self._after_loss |= number > stream.expected
            self._store(batch)
            stream.expected = number + 1
            self._sealed = max(self._sealed, batch.sealed)
            self._ended = self._sealed > self._until and (self._samples != 1 or self._is_overdue())

    def _check_clock(self, batch: Batch, sent: float | None) -> None:
        latest = self._clock.now() + _LONGEST_SLEEP_SECONDS  # it runs while this computer sleeps
        if sent is None:  # the batch is from before a reload
            read_time(batch.sealed, latest)
        else:
            read_time(batch.sealed, read_time(sent, latest))
            self._clock.follow(sent)

    def _store(self, batch: Batch) -> None:
        frames, records = batch.frames, []
        if len(frames) and not self._samples:
            self._first = float(frames["time"][0])
            self._until = min(self._until, self._first + self.settings.seconds)
            records.append(encode_metadata(self._metadata | {"rate": float(frames["rate"][0])}))
        due = int(np.searchsorted(frames["time"], self._until, side="right"))
        frames = frames[: max(due, 2 - self._samples)]  # two samples make a motion
        events = [event for event in batch.events if event.time <= self._until]
        parts = [event.detail for event in events if event.kind == "marker"]
        if not len(frames):
            self._note(events)
            return
        samples, found = self._timeline.extend(frames, self._after_loss)
        samples["wall_clock"] = self._epoch + np.rint(samples["time"] * 1e9).astype(np.int64)
        records += [*self._early, *self._encode(events + found), encode_samples(samples)]
        self._append(b"".join(records))
        self._early.clear()
        self._after_loss = False
        self._count(samples, parts)

    def _count(self, samples: Samples, parts: list[str]) -> None:
        self._samples += len(samples)
        self._ticks = int(samples["tick"][-1]) + 1
        self._history.append(samples)
        while len(self._history) > 2 and (
            self._history[1]["time"][0] < self._timeline.time - HISTORY_SECONDS
            or len(self._history) > 100 * HISTORY_SECONDS
        ):
            self._history.popleft()
        self._progress["recorded"] = self._timeline.recorded
        if parts:
            self._progress["part"] = parts[-1]

    def _encode(self, events: list[Event]) -> list[bytes]:
        self._markers += sum(event.kind == "marker" for event in events)
        return [encode_event(*event) for event in sorted(events, key=lambda event: event.time)]

    def _note(self, events: list[Event]) -> None:
        if not self._samples:
            self._early.extend(self._encode(events))
        elif events:
            self._append(b"".join(self._encode(events)))

    def _append(self, records: bytes) -> None:
        try:
            self._journal.append(records)
        except OSError as error:
            self._ended = True
            self._fault = disk_fault(error.strerror)
            raise
        self._bytes += len(records)

    def note(self, kind: str, detail: str) -> bool:
        """Add an event at this moment, if the take is still open."""
        with self._lock:
            if self._ended:
                return False
            try:
                self._note([Event(self._clock.now(), kind, detail)])
            except OSError:
                return False
            return True

    def fail(self, fault: str) -> None:
        with self._lock:
            if not self._ended:
                self._ended, self._fault = True, fault

    def end_now(self) -> None:
        """Accept only what the page has sampled up to this moment."""
        with self._lock:
            self._until = min(self._until, max(self._clock.now(), self._sealed))

    def close(self) -> float:
        """Accept no more. Returns how many seconds at the end the page did not account for."""
        with self._lock:
            lacking = min(self._until, self._clock.now()) - self._sealed
            if self._ended or not self._samples:
                lacking = 0
            elif lacking > 0:
                with contextlib.suppress(OSError):  # it is the take's fault now
                    self._note([Event(self._sealed, "gap", f"{lacking:.3f} s, to the end")])
            self._ended = True
            return lacking

    def _is_overdue(self) -> bool:
        return self._clock.now() > self._until + _OVERDUE_SECONDS

    @property
    def ended(self) -> bool:
        return self._ended

    def status(self) -> Status:
        with self._lock:
            abandoned = self._is_overdue() and self.silence > _OVERDUE_SECONDS
            return Status(
                recording=not (self._ended or abandoned),
                samples=self._samples,
                missed=self._ticks - self._samples,
                markers=self._markers,
                bytes=self._bytes,
                seconds=self._timeline.time - self._first if self._samples else 0,
                fault=self._fault,
                trouble=self._trouble(),
            )

    def _trouble(self) -> str:
        if self._heard == -math.inf:
            return "waiting for the button to be pressed in the headset"
        if self.silence > SILENT_SECONDS:
            return "the headset is out of reach; its page keeps what it samples"
        if not self._samples:
            return "the headset has joined"
        if self._sealed - self._timeline.time > SILENT_SECONDS:
            return "paused: the page is not showing in the headset"
        return ""

    def latest(self, count: int) -> bytes:
        with self._lock:
            blocks = list(self._history)
        return b"".join(map(bytes, blocks))[-count * blocks[0].itemsize :] if blocks else b""
