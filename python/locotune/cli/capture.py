"""Record the head, controllers and hands from the OpenXR runtime.

Ctrl-C ends the take. Any key, or B or Y on a controller, adds a marker.
If the take is cut off, `locotune recover` finishes it.
"""

import argparse
import re
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from locotune.cli.keys import key_presses
from locotune.cli.output import add_force
from locotune.core import memory
from locotune.core.errors import CaptureError
from locotune.recorder.take import Take

_REFRESH_SECONDS = 0.2
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)  # an arrow key is several characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("output", metavar="OUT.h5", type=Path, help="the file to write")
    add("--seconds", metavar="S", type=float, help="stop after this long")
    add("--rate", metavar="HZ", type=float, default=90, help="samples a second, to 1000 (90)")
    add("--notes", metavar="TEXT", default="", help="text to keep in the file")
    add("--countdown", metavar="S", type=int, help="wait first (3 on a terminal, else 0)")
    add("--marker-button", metavar="NAME", default="secondary", help="or none (secondary)")
    add_force(parser)


def _say(text: str, end: str = "\n") -> None:
    with suppress(OSError):  # a closed terminal must not cost the take
        print(text, end=end, file=sys.stderr, flush=True)


def _show(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    _say(f"\r{line:{width}.{width}}\r", end="")


@contextmanager
def _asked_to_stop() -> Iterator[Callable[[], bool]]:
    """Signals only ask, so that a second Ctrl-C cannot break in while the file is written."""
    received = []
    numbers = [
        getattr(signal, name)
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
        # nohup says to ignore a hang-up.
        if hasattr(signal, name)
        and (name != "SIGHUP" or signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN)
    ]
    before = [signal.signal(number, lambda n, _: received.append(n)) for number in numbers]
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def _count_down(seconds: int, asked: Callable[[], bool], on_terminal: bool) -> None:
    for tenths in range(10 * seconds, 0, -1):
        if asked():
            raise KeyboardInterrupt
        if on_terminal and tenths % 10 == 0:
            _show(f"Starting in {tenths // 10}")
        time.sleep(0.1)


def _live_line(take: Take) -> str:
    status, recent = take.status(), take.latest()
    rate = (recent.sizes["time"] - 1) / recent["time"].values[-1]
    tracked, palms = recent["tracked"].values[-1], recent["from_palm"].values[-1]
    devices = (
        (f"{name} palm" if palm else name) if seen else "-" * len(name)
        for name, seen, palm in zip(recent["device"].values, tracked, palms, strict=True)
    )
    minutes, seconds = divmod(int(status.seconds), 60)
    if status.trouble:
        return f"{minutes}:{seconds:02}  {status.trouble}"
    return (
        f"{minutes}:{seconds:02}  {rate:.0f} Hz  {' '.join(devices)}  "
        f"{memory.format_bytes(status.bytes)}  missed {status.missed}  "
        f"markers {status.markers}"
    )


def _follow(take: Take, asked: Callable[[], bool], on_terminal: bool) -> None:
    with key_presses() as read:
        while take.recording and not asked():
            if on_terminal:
                _show(_live_line(take))
            for key in _KEY.findall(read(_REFRESH_SECONDS)):
                with suppress(CaptureError):  # the take has just ended
                    take.mark(f"key {key}" if key.isprintable() and key != " " else "key")
    if on_terminal:
        _show("")


def run(arguments: argparse.Namespace) -> int:
    on_terminal = sys.stderr.isatty()
    countdown = 3 * on_terminal if arguments.countdown is None else arguments.countdown
    if countdown < 0:
        raise ValueError(f"--countdown is {countdown}, but it must be 0 or more.")
    button = None if arguments.marker_button == "none" else arguments.marker_button
    take = Take(
        arguments.output,
        arguments.rate,
        arguments.seconds,
        arguments.notes,
        button,
        arguments.force,
    )
    with _asked_to_stop() as asked, closing(take):
        _say("Connected to {runtime}: {system}, in {reference_space} space.".format(**take.runtime))
        _count_down(countdown, asked, on_terminal)
        take.begin()
        _say(f"Recording at {take.rate:g} Hz. Ctrl-C ends the take.")
        try:
            _follow(take, asked, on_terminal)
        finally:
            summary = take.stop()
    print(summary)
    return 0
