"""Record the head, controllers and hands of a headset.

With --web they come from the headset's browser, as on a Quest. Otherwise they come from
this computer's OpenXR runtime.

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
from typing import Any

from locotune.cli.keys import key_presses
from locotune.cli.output import add_force
from locotune.core import memory
from locotune.core.errors import CaptureError
from locotune.recorder.source import WAIT_SECONDS
from locotune.recorder.take import Take, capture, check_not_served
from locotune.recorder.web.network import own_addresses

_REFRESH_SECONDS = 0.2
_OVER_THE_NETWORK = """\
The first time, it warns of this computer's own certificate: choose Advanced, then Proceed.
If nothing loads, put both on the same network, and let Python through the firewall."""
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)  # an arrow key is several characters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("output", metavar="OUT.h5", type=Path, help="the file to write")
    add("--seconds", metavar="S", type=float, help="stop after this long")
    add("--rate", metavar="HZ", type=float, default=90, help="samples a second, to 1000 (90)")
    add("--notes", metavar="TEXT", default="", help="text to keep in the file")
    add("--countdown", metavar="S", type=int, help="wait first (3; for OpenXR off a terminal, 0)")
    add("--marker-button", metavar="NAME", default="secondary", help="or none (secondary)")
    add("--wait", metavar="S", type=float, help=f"for a headset ({WAIT_SECONDS}; no limit on web)")
    add_force(parser)
    add = parser.add_argument_group("from the headset's browser").add_argument
    add("--web", action="store_true", help="serve a page on the network, and print its address")
    add("--usb", action="store_true", help="serve it through the headset's cable instead, by adb")
    add("--host", metavar="ADDRESS", help="the address to listen on (this computer's on Wi-Fi)")
    add("--port", metavar="N", type=int, help="the port, or 0 for any (8443, or the next free)")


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
    status = take.status()
    minutes, seconds = divmod(int(status.seconds), 60)
    if status.trouble or status.samples < 2:
        return f"{minutes}:{seconds:02}  {status.trouble}"
    recent = take.latest()
    rate = (recent.sizes["time"] - 1) / recent["time"].values[-1]
    tracked, palms = recent["tracked"].values[-1], recent["from_palm"].values[-1]
    devices = (
        (f"{name} palm" if palm else name) if seen else "-" * len(name)
        for name, seen, palm in zip(recent["device"].values, tracked, palms, strict=True)
    )
    return (
        f"{minutes}:{seconds:02}  {rate:.0f} Hz  {' '.join(devices)}  "
        f"{memory.format_bytes(status.bytes)}  missed {status.missed}  "
        f"markers {status.markers}"
    )


def _follow(take: Take, asked: Callable[[], bool], on_terminal: bool) -> None:
    said = ""
    with key_presses() as read:
        while take.recording and not asked():
            if on_terminal:
                _show(_live_line(take))
            elif (trouble := take.status().trouble) != said and (said := trouble):
                _say(f"locotune: {trouble}")
            for key in _KEY.findall(read(_REFRESH_SECONDS)):
                with suppress(CaptureError):  # the take has just ended
                    take.mark(f"key {key}" if key.isprintable() and key != " " else "key")
    if on_terminal:
        _show("")


def _record(take: Take, asked: Callable[[], bool]) -> None:
    try:
        _follow(take, asked, sys.stderr.isatty())
    finally:
        summary = take.stop()
    print(summary)


def _from_openxr(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    check_not_served(host=arguments.host, port=arguments.port)
    on_terminal = sys.stderr.isatty()
    countdown = 3 * on_terminal if arguments.countdown is None else arguments.countdown
    if countdown < 0:
        raise ValueError(f"--countdown is {countdown}, but it must be 0 or more.")
    wait = WAIT_SECONDS if arguments.wait is None else arguments.wait
    take = Take(arguments.output, **settings, wait=wait)
    with _asked_to_stop() as asked, closing(take):
        _say("Connected to {runtime}: {system}, in {reference_space} space.".format(**take.runtime))
        _count_down(countdown, asked, on_terminal)
        take.begin()
        _say(f"Recording at {take.rate:g} Hz. Ctrl-C ends the take.")
        _record(take, asked)


def _from_browser(arguments: argparse.Namespace, settings: dict[str, Any]) -> None:
    own = {name: getattr(arguments, name) for name in ("usb", "host", "port", "countdown", "wait")}
    with (
        _asked_to_stop() as asked,
        closing(capture(arguments.output, **settings, web=True, **own)) as take,
    ):
        _say("Type that whole address into the headset's browser, and press the page's button.")
        if not arguments.usb:
            _say(_OVER_THE_NETWORK)
        if not (arguments.usb or arguments.host) and (others := own_addresses()[1:]):
            _say(f"For another of this computer's networks, give --host {' or '.join(others)}.")
        _say("Ctrl-C ends the take.")
        _record(take, asked)


def run(arguments: argparse.Namespace) -> int:
    settings = {name: getattr(arguments, name) for name in ("rate", "seconds", "notes")}
    button = None if arguments.marker_button == "none" else arguments.marker_button
    settings |= {"marker_button": button, "overwrite": arguments.force}
    (_from_browser if arguments.web or arguments.usb else _from_openxr)(arguments, settings)
    return 0
