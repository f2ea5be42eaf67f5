"""Read single key presses from the terminal, without waiting for Enter."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Reader = Callable[[float], str]
"""Waits up to so many seconds, and returns what was typed."""


def _no_keys(seconds: float) -> str:
    time.sleep(seconds)
    return ""


if sys.platform == "win32":
    import msvcrt

    def _read(seconds: float) -> str:
        return msvcrt.getwch() if msvcrt.kbhit() else _no_keys(seconds)

    @contextmanager
    def key_presses() -> Iterator[Reader]:
        yield _read if sys.stdin and sys.stdin.isatty() else _no_keys

else:
    import select
    import signal
    import termios
    import tty

    def _read(seconds: float) -> str:
        if not select.select([0], [], [], seconds)[0]:
            return ""
        with suppress(OSError):  # the terminal has gone, or is another job's
            return os.read(0, 64).decode(errors="ignore") or _no_keys(seconds)
        return _no_keys(seconds)

    def _owns_terminal() -> bool:
        """A background job that touches the terminal is stopped, and so would its take be."""
        with suppress(OSError):
            return os.tcgetpgrp(0) == os.getpgrp()
        return os.isatty(0)

    @contextmanager
    def key_presses() -> Iterator[Reader]:
        if not _owns_terminal():
            yield _no_keys
            return
        before = termios.tcgetattr(0)
        tty.setcbreak(0)
        # After Ctrl-Z and bg, a read then fails instead of stopping the process.
        on_read = signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        try:
            yield _read
        finally:
            signal.signal(signal.SIGTTIN, on_read)
            if _owns_terminal():
                with suppress(termios.error):
                    termios.tcsetattr(0, termios.TCSAFLUSH, before)
