"""`capture`, and the take that it records, whatever its samples come from."""

import atexit
import functools
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

import xarray as xr

from locotune._version import __version__
from locotune.core.errors import CaptureError, check_choice
from locotune.core.files import PathLike, as_path, check_destination, sync_folder
from locotune.core.parameters import Parameter
from locotune.io.journal import Journal, is_unfinished, journal_of
from locotune.recorder.finish import finish
from locotune.recorder.openxr import OpenXR
from locotune.recorder.openxr import describe_runtime as describe_runtime
from locotune.recorder.samples import LABEL_BYTES, as_motion, button_names
from locotune.recorder.source import HISTORY_SECONDS, WAIT_SECONDS, Settings, Source, Status
from locotune.recorder.summary import TakeSummary, why_useless
from locotune.recorder.web.source import WebXR

_RATE = Parameter("rate", "Hz", 90, 1, 1000, "")
_SECONDS = Parameter("seconds", "s", math.inf, 0.001, math.inf, "")
_WAIT = Parameter("wait", "s", WAIT_SECONDS, 0, math.inf, "")
_NOTES_BYTES = 2000
_POLL_SECONDS = 0.02


def capture(
    path: PathLike,
    *,
    rate: float = 90,
    seconds: float | None = None,
    notes: str = "",
    marker_button: str | None = "secondary",
    overwrite: bool = False,
    wait: float | None = None,
    web: bool = False,
    usb: bool = False,
    host: str | None = None,
    port: int | None = None,
    countdown: int | None = None,
) -> "Take":
    """Start to record a headset's head, controllers and hands, in the background.

    They come from the active OpenXR runtime. With `web` they come from a page in the headset's
    browser, whose address is printed, and kept as ``take.address``.

    The HDF5 file is written at the end of a ``with`` block, or by `Take.stop`. Until then the
    samples are in a journal beside it, from which `recover` can finish a take that is cut off.

    Parameters
    ----------
    rate
        Samples a second, from 1 to 1,000. A browser gives the nearest that its display has.
    seconds
        Stop sampling this long after the first sample. A ``with`` block then waits for it.
    notes
        Text to keep in the file.
    marker_button
        The button, on either controller, that adds a marker: "secondary" is B or Y.
    overwrite
        Replace a file or a journal of this name.
    wait
        Seconds to wait for the headset to be put on: 120, or with `web` no limit.
    web
        Serve the page over the network, until the take ends.
    usb
        Serve the page through the headset's cable instead, by ``adb reverse``.
    host, port
        Where to serve it: this computer's address on its network, and the first free port from
        8443. A port of 0 is any.
    countdown
        Seconds that the page counts down before it records: 3.
    """
    common = path, rate, seconds, notes, marker_button, overwrite
    if not (web or usb):
        check_not_served(host=host, port=port, countdown=countdown)
        take = Take(*common, wait=WAIT_SECONDS if wait is None else wait)
        take.begin()
        return take
    connect = functools.partial(WebXR, usb=usb, host=host, port=port, countdown=countdown)
    take = Take(*common, wait=math.inf if wait is None else wait, connect=connect)
    take.begin()
    print(take.address, flush=True)
    return take


def check_not_served(**given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise ValueError(f"{name} is for the page, so it would need web=True (--web).")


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
        *,
        wait: float = WAIT_SECONDS,
        connect: Callable[[Settings], Source] = OpenXR,
    ) -> None:
        self.path: Path = as_path(path).absolute()  # a notebook may change folder meanwhile
        self.rate = _RATE.check_scalar(rate, "capture")
        self._seconds = _SECONDS.check_scalar(math.inf if seconds is None else seconds, "capture")
        self._notes = _check_text(notes, "notes", _NOTES_BYTES)
        self._overwrite = overwrite
        self._named = as_path(path)
        self._check_names()
        buttons, button = button_names(), None
        if marker_button is not None:
            button = buttons.index(check_choice(marker_button, buttons, "marker_button"))
        settings = Settings(self.rate, self._seconds, button, _WAIT.check_scalar(wait, "capture"))
        self.summary: TakeSummary | None = None
        """How the take went, once it is written."""
        self._ending = threading.Lock()
        self._cleanup = ExitStack()
        try:
            self._journal = Journal(self.path, create=True)
            self._cleanup.callback(self._release_journal)
            self._check_names()  # again, now that nobody else can write there
            self.source = connect(settings)
            self._cleanup.callback(self.source.stop)
        except BaseException:
            self.close()
            raise

    @property
    def runtime(self) -> dict[str, str]:
        """The runtime's name and version, the headset, the reference space and so on."""
        return self.source.description

    @property
    def address(self) -> str | None:
        """With `web`, what to open in the headset. It ends in the code that pairs one device."""
        return self.source.address if isinstance(self.source, WebXR) else None

    def _check_names(self) -> None:
        check_destination(self._named, self._overwrite)
        if is_unfinished(self.path) and not self._overwrite:
            raise FileExistsError(
                f"{journal_of(self._named)} holds a take that is being recorded or was cut off. "
                f"Finish it with `locotune recover {self._named}`, choose another name, or "
                "replace it with overwrite=True (--force on the command line)."
            )

    def abandon(self) -> None:
        """Let go of the journal and leave it as it is, for `recover` or another process."""
        self._journal.file.close()

    def _release_journal(self) -> None:
        if not self._journal.file.closed and self._journal.is_empty:
            self._journal.remove()
        self._journal.file.close()

    def begin(self) -> None:
        """Start sampling. `capture` calls this; it is apart so that a countdown can come first."""
        if self in _live or self._journal.file.closed:
            raise CaptureError(f"{self._named} has begun already. Call capture for another take.")
        own = {"notes": self._notes, "locotune_version": __version__}
        try:
            self._journal.file.truncate(0)
            sync_folder(self.path.parent)
            _arrange_to_finish_at_exit()
            _live.add(self)
            self._cleanup.callback(_live.discard, self)
            self.source.start(self._journal, {"rate": self.rate, **own})
        except BaseException:
            self.close()
            raise
        if not self.recording and self.samples < 2:
            self.stop()

    def close(self) -> None:
        """Let go of the headset and the journal without writing the file, which `recover` can."""
        self._cleanup.close()

    def status(self) -> Status:
        """The counts so far, and what is wrong at the moment if anything is."""
        return self.source.status()

    @property
    def recording(self) -> bool:
        """False once the take is stopped, has run its `seconds`, or has met a fault."""
        return self.status().recording and not self._journal.file.closed

    @property
    def samples(self) -> int:
        """How many have been taken."""
        return self.status().samples

    @property
    def missed(self) -> int:
        """How many were due and were not taken."""
        return self.status().missed

    def latest(self, seconds: float = 1) -> xr.Dataset:
        """The newest samples as a motion: up to 5 s of them, and at least two."""
        span = _SECONDS._replace(low=0, high=HISTORY_SECONDS).check_scalar(seconds, "latest")
        if self.samples < 2:
            raise CaptureError(f"{self._named} has no motion yet. Wait until `samples` is 2.")
        return as_motion(self.source.latest(max(2, round(span * self.rate))))

    def mark(self, label: str = "") -> None:
        """Add a marker to the take's events, at this moment."""
        if not self.source.mark(_check_text(label, "label", LABEL_BYTES)):
            raise CaptureError(f"{self._named} is no longer recording, so it takes no marker.")

    def wait(self) -> TakeSummary:
        """Record until `seconds` have passed or the session ends, then `stop`."""
        try:
            while self.recording:
                time.sleep(_POLL_SECONDS)
        finally:
            summary = self.stop()
        return summary

    def stop(self) -> TakeSummary:
        """End the take and write its file. A fault raises `CaptureError`, after saving.

        So does a take that tracked nothing, or that lacked focus and so has no hands.
        """
        with self._ending, self._cleanup:
            if self.summary is not None:
                return self.summary
            if self._journal.file.closed:
                raise CaptureError(f"{self._named} has ended. Run: locotune recover {self._named}")
            self.source.stop()
            fault = self.status().fault
            if self.samples < 2:
                self._journal.remove()
                raise CaptureError(fault or "the take ended before it had two samples.")
            try:
                # If its folder has been removed, the open journal is all that is left of the take.
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.summary = finish(self._journal, self.path, self._overwrite)
            except (CaptureError, OSError) as error:
                raise CaptureError(f"{fault} {error}".strip()) from error
            if isinstance(self.source, WebXR):
                remarks = *self.summary.remarks, *self.source.remarks
                self.summary = replace(self.summary, remarks=remarks)
            if fault:
                kept = f"The {self.summary.seconds:.1f} s before that are in {self._named}."
                raise CaptureError(f"{fault} {kept}")
            if reason := why_useless(self.summary):
                raise CaptureError(f"{reason} What it did sample is in {self._named}.")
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


def _check_text(text: object, label: str, limit: int) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{label} must be text, not {type(text).__name__}.")
    encoded = text.encode(errors="replace")
    if len(encoded) > limit or "\0" in text:
        raise ValueError(f"{label} must be at most {limit:,} bytes of text, with no NUL.")
    return encoded.decode()


_live: set[Take] = set()  # keeps a take recording though its variable is overwritten


@functools.cache
def _arrange_to_finish_at_exit() -> None:
    """Exit handlers run last first, and h5py must not be used after its own."""
    import h5py  # noqa: F401

    atexit.register(_finish_at_exit)


def _finish_at_exit() -> None:
    for take in list(_live):
        try:
            take.stop()
        except CaptureError as error:
            print(f"locotune: error: {error}", file=sys.stderr)


def _forget_in_child() -> None:
    """A forked child must neither finish its parent's takes nor keep them locked."""
    while _live:
        _live.pop().abandon()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_in_child)
