"""`capture`, and the take that it records."""

import atexit
import json
import math
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

import xarray as xr

from locotune._version import __version__
from locotune.core.errors import CaptureError, check_choice
from locotune.core.files import PathLike, as_path, check_destination, sync_folder
from locotune.core.parameters import Parameter
from locotune.io.journal import Journal, handle_of, is_unfinished, journal_of
from locotune.recorder.faults import advice, require_extension
from locotune.recorder.finish import METADATA, TakeSummary, finish
from locotune.recorder.samples import as_motion, button_names

if TYPE_CHECKING:
    from locotune._capture import _Recorder, _Status

_RATE = Parameter("rate", "Hz", 90, 1, 1000, "")
_SECONDS = Parameter("seconds", "s", math.inf, 0.001, math.inf, "")
_HISTORY_SECONDS = 5
_NOTES_BYTES = 2000
_CONNECT_SECONDS = 30
_SILENT_SECONDS = 2  # longer than a sample takes to come at the lowest rate
_POLL_SECONDS = 0.005


def capture(
    path: PathLike,
    *,
    rate: float = 90,
    seconds: float | None = None,
    notes: str = "",
    marker_button: str | None = "secondary",
    overwrite: bool = False,
) -> "Take":
    """Start to record the OpenXR runtime's head, controllers and hands, in the background.

    The HDF5 file is written at the end of a ``with`` block, or by `Take.stop`. Until then the
    samples are in a journal beside it, from which `recover` can finish a take that is cut off.

    Parameters
    ----------
    rate
        Samples a second, from 1 to 1,000.
    seconds
        Stop sampling after this long. A ``with`` block then waits for it.
    notes
        Text to keep in the file.
    marker_button
        The button, on either controller, that adds a marker: "secondary" is B or Y.
    overwrite
        Replace a file or a journal of this name.
    """
    take = Take(path, rate, seconds, notes, marker_button, overwrite)
    take._begin()
    return take


class Take:
    """A recording in progress, as `capture` returns it."""

    def __init__(
        self,
        path: PathLike,
        rate: float,
        seconds: float | None,
        notes: str,
        marker_button: str | None,
        overwrite: bool,
    ) -> None:
        self.path: Path = as_path(path).absolute()  # a notebook may change folder meanwhile
        self.rate = _RATE.check_scalar(rate, "capture")
        self._seconds = _SECONDS.check_scalar(math.inf if seconds is None else seconds, "capture")
        self._notes = _check_text(notes, "notes", _NOTES_BYTES)
        self._overwrite = overwrite
        self._named = as_path(path)
        self._check_names()
        require_extension()
        from locotune import _capture

        buttons, button = button_names(), -1
        if marker_button is not None:
            button = buttons.index(check_choice(marker_button, buttons, "marker_button"))
        self.summary: TakeSummary | None = None
        """How the take went, once it is written."""
        self._began = math.inf
        self._ending = threading.Lock()
        self._cleanup = ExitStack()
        try:
            self._journal = Journal(self.path, create=True)
            self._cleanup.callback(self._release_journal)
            self._check_names()  # again, now that nobody else can write there
            ticks = math.floor(min(self._seconds * self.rate + 1e-6, 2.0**62)) + 1
            history = math.ceil(_HISTORY_SECONDS * self.rate) + 1
            self._recorder = _capture.open(self.rate, max(ticks, 2), button, history)
            self._cleanup.callback(_capture.stop, self._recorder)
            self.runtime, fault = _connect(self._recorder)
            """The runtime's name and version, the headset, the reference space and so on."""
            if fault or not self.recording:
                raise CaptureError(fault or advice("lost", "it ended the session"))
        except BaseException:
            self._cleanup.close()
            raise

    def _check_names(self) -> None:
        check_destination(self._named, self._overwrite)
        if is_unfinished(self.path) and not self._overwrite:
            raise FileExistsError(
                f"{journal_of(self._named)} holds a take that is being recorded or was cut off. "
                f"Finish it with `locotune recover {self._named}`, choose another name, or "
                "replace it with overwrite=True (--force on the command line)."
            )

    def _release_journal(self) -> None:
        if not self._journal.file.closed and self._journal.is_empty:
            self._journal.remove()
        self._journal.file.close()

    def _begin(self) -> None:
        """Start sampling. Connecting is apart from this so that a countdown can come between."""
        from locotune import _capture

        try:
            reserve = self._set_aside(int(self.rate * _capture.SAMPLE_BYTES / 2) + (32 << 10))
            self._cleanup.callback(_capture.stop, self._recorder)  # before the reserve closes
            self._journal.file.truncate(0)
            sync_folder(self.path.parent)
            own = {"rate": self.rate, "notes": self._notes, "locotune_version": __version__}
            metadata = {key: (self.runtime | own)[key] for key in METADATA}
            encoded = json.dumps(metadata, ensure_ascii=False).encode()
            if not _capture.begin(self._recorder, handle_of(self._journal.file), reserve, encoded):
                raise CaptureError(advice("resources", "no thread"))
        except BaseException:
            self._cleanup.close()
            raise
        self._began = time.monotonic()
        _live.add(self)
        self._cleanup.callback(_live.discard, self)
        # With two samples there is a motion, however soon the take is stopped.
        deadline = time.monotonic() + _CONNECT_SECONDS
        while self.samples < 2 and self.recording and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        if self.samples < 2:
            self.stop()

    def _set_aside(self, size: int) -> int:
        """Take up room that the recorder gives back if the disk fills, to save its last samples."""
        reserve = tempfile.TemporaryFile(buffering=0, dir=self.path.parent)  # noqa: SIM115
        self._cleanup.enter_context(reserve)
        try:
            while reserve.tell() < size:
                reserve.write(os.urandom(size - reserve.tell()))  # zeros might be compressed away
        except OSError:  # it is all but full already, so leave most of the room to the take
            reserve.truncate(reserve.tell() // 3)
        return handle_of(reserve)

    def _status(self) -> "_Status":
        from locotune import _capture

        return _capture.status(self._recorder)

    @property
    def recording(self) -> bool:
        """False once the take is stopped, has run its `seconds`, or has met a fault."""
        # A runtime that hangs holds the sampler, which then cannot end the take itself.
        overdue = self._is_behind(self._seconds)
        return self._status()["phase"] != "ended" and not (overdue or self._journal.file.closed)

    def _is_behind(self, seconds: float) -> bool:
        """Whether this time in the take went by a while ago."""
        return time.monotonic() - self._began > seconds + _SILENT_SECONDS

    @property
    def samples(self) -> int:
        """How many have been taken."""
        return self._status()["samples"]

    @property
    def missed(self) -> int:
        """How many were due and were not taken."""
        return self._status()["missed"]

    def latest(self, seconds: float = 1) -> xr.Dataset:
        """The newest samples as a motion: up to 5 s of them, and at least two."""
        from locotune import _capture

        span = _SECONDS._replace(low=0, high=_HISTORY_SECONDS).check_scalar(seconds, "latest")
        return as_motion(_capture.latest(self._recorder, max(2, round(span * self.rate))))

    def mark(self, label: str = "") -> None:
        """Add a marker to the take's events, at this moment."""
        from locotune import _capture

        if not _capture.mark(self._recorder, _check_text(label, "label", _capture.LABEL_BYTES)):
            raise CaptureError(f"{self._named} is no longer recording, so it takes no marker.")

    def wait(self) -> TakeSummary:
        """Record until `seconds` have passed or the session ends, then `stop`."""
        try:
            while self.recording:
                time.sleep(4 * _POLL_SECONDS)
        finally:
            summary = self.stop()
        return summary

    def stop(self) -> TakeSummary:
        """End the take and write its file. A fault raises `CaptureError`, after saving."""
        from locotune import _capture

        with self._ending, self._cleanup:
            if self.summary is not None:
                return self.summary
            if self._journal.file.closed:
                raise CaptureError(f"{self._named} has ended. Run: locotune recover {self._named}")
            _capture.stop(self._recorder)
            fault = _fault_of(self._status())
            if self.samples < 2:
                self._journal.remove()
                raise CaptureError(fault or "the take ended before it had two samples.")
            try:
                # If its folder has been removed, the open journal is all that is left of the take.
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.summary = finish(self._journal, self.path, self._overwrite)
            except (CaptureError, OSError) as error:
                raise CaptureError(f"{fault} {error}".strip()) from error
            if fault:
                kept = f"The {self.summary.seconds:.1f} s before that are in {self._named}."
                raise CaptureError(f"{fault} {kept}")
            return self.summary

    def __enter__(self) -> Self:
        # Unhandled, SIGTERM would skip __exit__ and leave the take to `recover`.
        self._handles_sigterm = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
        )
        if self._handles_sigterm:
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        return self

    def __exit__(self, raised: type[BaseException] | None, *_: object) -> None:
        try:
            if raised is None and self._seconds < math.inf:
                self.wait()
            elif not self._journal.file.closed:
                self.stop()
        finally:
            if self._handles_sigterm:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def __repr__(self) -> str:
        state = "recording" if self.recording else "written" if self.summary else "ended"
        return f"<Take {self._named}: {state}, {self.samples:,} samples at {self.rate:g} Hz>"


def describe_runtime() -> tuple[dict[str, str], str]:
    """What is known of the active runtime, and why it cannot record if it cannot."""
    try:
        require_extension()
    except CaptureError as error:
        return {}, str(error)
    from locotune import _capture

    found, fault = _connect(_capture.open(0, 0, -1, 1))
    return found if found.get("runtime") else {}, fault


def _connect(recorder: "_Recorder") -> tuple[dict[str, str], str]:
    from locotune import _capture

    deadline = time.monotonic() + _CONNECT_SECONDS
    while (status := _capture.status(recorder))["phase"] == "connecting":
        if time.monotonic() > deadline:
            return {}, advice("no_runtime", f"nothing in {_CONNECT_SECONDS} s")
        time.sleep(_POLL_SECONDS)
    return _capture.description(recorder), _fault_of(status)


def _fault_of(status: "_Status") -> str:
    if number := status["disk_error"]:
        return f"the take ended early, as the disk took no more ({os.strerror(number)})."
    return advice(status["fault"], status["detail"]) if status["fault"] else ""


def _check_text(text: object, label: str, limit: int) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{label} must be text, not {type(text).__name__}.")
    encoded = text.encode(errors="replace")
    if len(encoded) > limit or "\0" in text:
        raise ValueError(f"{label} must be at most {limit:,} bytes of text, with no NUL.")
    return encoded.decode()


_live: set[Take] = set()  # keeps a take recording though its variable is overwritten


@atexit.register
def _finish_at_exit() -> None:
    for take in list(_live):
        try:
            take.stop()
        except CaptureError as error:
            print(f"locotune: error: {error}", file=sys.stderr)


def _forget_in_child() -> None:
    """A forked child must neither finish its parent's takes nor keep them locked."""
    while _live:
        _live.pop()._journal.file.close()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_in_child)
