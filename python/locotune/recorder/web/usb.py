"""Reach the headset through its cable: `adb reverse` makes its localhost lead to ours."""

import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from locotune.core.errors import CaptureError

_ADB_SECONDS = 20
_RETRY_SECONDS = 2
_ADVICE = {
    "unauthorized": "Put the headset on, and allow USB debugging there.",
    "more than one": "Unplug the others, or set ANDROID_SERIAL to its name in `adb devices`.",
    "": "Connect it by a cable that carries data, wake it, and turn on its developer mode.",
}


def _reverse(adb: str, *arguments: str) -> str:
    """Returns adb's complaint, if it has one."""
    try:
        done = subprocess.run(
            [adb, "reverse", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ADB_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (done.stderr.strip() or f"status {done.returncode}") if done.returncode else ""


@contextmanager
def reversed_port(port: int, is_silent: Callable[[], bool]) -> Iterator[None]:
    """Unplugging the cable undoes this, so it is done again whenever the page `is_silent`."""
    if not (adb := shutil.which("adb")):
        raise CaptureError(
            "capture by USB needs adb, which is not on the PATH. Install Android's SDK Platform "
            "Tools, or use --web alone to record over Wi-Fi."
        )
    end, ended = f"tcp:{port}", threading.Event()
    if complaint := _reverse(adb, end, end):
        advice = next(text for sign, text in _ADVICE.items() if sign in complaint)
        raise CaptureError(f"adb cannot reach the headset ({complaint}). {advice}")

    def keep_up() -> None:
        while not ended.wait(_RETRY_SECONDS):
            if is_silent():
                _reverse(adb, "--no-rebind", end, end)

    keeper = threading.Thread(target=keep_up, name="locotune adb", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ended.set()
        keeper.join()
        _reverse(adb, "--remove", end)
