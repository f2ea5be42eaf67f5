"""Samples from the active OpenXR runtime: a thin layer over `_capture`, loaded on first use."""

import math
import os
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from locotune._journal import SAMPLE_BYTES
from locotune.core.errors import CaptureError
from locotune.io.journal import Journal, handle_of
from locotune.recorder.faults import advice, require_extension
from locotune.recorder.samples import as_json
from locotune.recorder.source import HISTORY_SECONDS, Settings, Status, disk_fault

if TYPE_CHECKING:
    from locotune._capture import _Recorder, _Status

_CONNECT_SECONDS = 30
_SILENT_SECONDS = 2  # longer than a sample takes to come at the lowest rate
_PATIENT_SECONDS = 1  # before saying what it is waiting for
_POLL_SECONDS = 0.005


class OpenXR:
    """A session with the runtime. Making one waits until the headset is ready."""

    def __init__(self, settings: Settings) -> None:
        require_extension()
        from locotune import _capture

        self._settings, self._began, self._cleanup = settings, math.inf, ExitStack()
        self._recorder = _capture.open(
            settings.rate,
            max(math.floor(min(settings.seconds * settings.rate + 1e-6, 2.0**62)) + 1, 2),
            -1 if settings.marker_button is None else settings.marker_button,
            math.ceil(HISTORY_SECONDS * settings.rate) + 1,
            settings.wait,
        )
        try:
            self.description, fault = _connect(self._recorder, settings.wait)
            if fault or not self.status().recording:
                raise CaptureError(fault or advice("lost", "it ended the session"))
        except BaseException:
            self.stop()
            raise

    def start(self, journal: Journal, metadata: dict[str, str | float]) -> None:
        from locotune import _capture

        room = int(self._settings.rate * SAMPLE_BYTES / 2) + (32 << 10)
        reserve = self._set_aside(journal.path.parent, room)
        own = {key: text for key, text in self.description.items() if key != "extensions"}
        encoded = as_json({**own, **metadata})
        if not _capture.begin(self._recorder, handle_of(journal.file), reserve, encoded):
            raise CaptureError(advice("resources", "no thread"))
        self._began = time.monotonic()
        # With two samples there is a motion, however soon the take is stopped.
        while (status := self.status()).samples < 2 and status.recording:
            if time.monotonic() > self._began + _CONNECT_SECONDS:
                self.stop()
            time.sleep(_POLL_SECONDS)

    def _set_aside(self, folder: Path, size: int) -> int:
        """Take up room that the recorder gives back if the disk fills, to save its last samples."""
        reserve = tempfile.TemporaryFile(buffering=0, dir=folder)  # noqa: SIM115
        self._cleanup.enter_context(reserve)
        try:
            while reserve.tell() < size:
                reserve.write(os.urandom(size - reserve.tell()))  # zeros might be compressed away
        except OSError:  # it is all but full already, so leave most of the room to the take
            reserve.truncate(reserve.tell() // 3)
        return handle_of(reserve)

    def status(self) -> Status:
        from locotune import _capture

        raw = _capture.status(self._recorder)
        # A runtime that hangs holds the sampler, which then cannot end the take itself.
        overdue = self._is_behind(self._settings.seconds)
        trouble = ""
        if self._is_behind(raw["seconds"]):
            trouble = "no samples are coming: the runtime or the disk has stalled"
        elif raw["samples"] and not raw["focused"]:
            trouble = "no focus, so no hands: put the headset on and close its menu"
        return Status(
            recording=not (raw["phase"] == "ended" or raw["fault"] or overdue),
            samples=raw["samples"],
            missed=raw["missed"],
            markers=raw["markers"],
            bytes=raw["bytes"],
            seconds=raw["seconds"],
            fault=_fault_of(raw),
            trouble=trouble,
        )

    def _is_behind(self, seconds: float) -> bool:
        """Whether this time in the take went by a while ago."""
        return time.monotonic() - self._began > seconds + _SILENT_SECONDS

    def latest(self, count: int) -> bytearray:
        from locotune import _capture

        return _capture.latest(self._recorder, count)

    def mark(self, label: str) -> bool:
        from locotune import _capture

        return _capture.mark(self._recorder, label)

    def stop(self) -> None:
        from locotune import _capture

        with self._cleanup:
            _capture.stop(self._recorder)


def describe_runtime() -> tuple[dict[str, str], str]:
    """What is known of the active runtime, and why it cannot record if it cannot."""
    try:
        require_extension()
    except CaptureError as error:
        return {}, str(error)
    from locotune import _capture

    found, fault = _connect(_capture.open(0, 0, -1, 1, 0), 0)
    return found if found.get("runtime") else {}, fault


def _connect(recorder: "_Recorder", wait: float) -> tuple[dict[str, str], str]:
    from locotune import _capture

    start, limit, has_waited = time.monotonic(), _CONNECT_SECONDS, False
    while (status := _capture.status(recorder))["phase"] in ("connecting", "waiting"):
        elapsed = time.monotonic() - start
        if status["phase"] == "waiting" and elapsed > _PATIENT_SECONDS and not has_waited:
            has_waited = True
            with suppress(OSError):
                print("Waiting for the headset: wake it and put it on.", file=sys.stderr)
        if elapsed > limit + wait * has_waited:
            return {}, advice("no_runtime", f"nothing in {elapsed:.0f} s")
        time.sleep(_POLL_SECONDS)
    return _capture.description(recorder), _fault_of(status)


def _fault_of(status: "_Status") -> str:
    if number := status["disk_error"]:
        return disk_fault(os.strerror(number))
    return advice(status["fault"], status["detail"]) if status["fault"] else ""
