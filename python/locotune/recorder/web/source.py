"""A headset's browser as the source of a take."""

import importlib.util
import time
from contextlib import ExitStack
from dataclasses import replace

from locotune.core.errors import CaptureError
from locotune.core.parameters import Parameter
from locotune.io.journal import Journal
from locotune.recorder.source import Settings, Status
from locotune.recorder.web import network
from locotune.recorder.web.gate import GUESSES_IN_ALL, Gate
from locotune.recorder.web.ledger import SILENT_SECONDS, Ledger
from locotune.recorder.web.usb import reversed_port

_COUNTDOWN = Parameter("countdown", "s", 3, 0, 3600, "")
_DRAIN_SECONDS = 30  # for a page that is still catching up when the take is stopped
LIBRARIES = ("aiohttp", "cryptography", "platformdirs")


class WebXR:
    """It listens from when it is made until it is stopped."""

    def __init__(
        self,
        settings: Settings,
        *,
        usb: bool = False,
        host: str | None = None,
        port: int | None = None,
        countdown: int | None = None,
    ) -> None:
        if missing := [name for name in LIBRARIES if not importlib.util.find_spec(name)]:
            raise CaptureError(
                f'capture from a browser needs {", ".join(missing)}: pip install "locotune[web]"'
            )
        from locotune.recorder.web.certificate import context_for

        if usb and host is not None:
            raise ValueError("capture by USB listens on loopback alone, so it takes no host.")
        self._settings = settings
        self._countdown = _COUNTDOWN.check_scalar(3 if countdown is None else countdown, "capture")
        self._gate = Gate()
        self._ledger: Ledger | None = None
        bound, reached = network.choose(network.LOOPBACK if usb else host)
        self._names = {*reached, "localhost"} if network.LOOPBACK in reached else {*reached}
        with ExitStack() as cleanup:
            self._listener = cleanup.enter_context(network.listen(bound, port))
            port = self._listener.getsockname()[1]
            if usb:  # localhost is a secure context as it is
                cleanup.enter_context(reversed_port(port, self._is_silent))
            self._tls = None if usb else context_for(reached[0])
            self._cleanup = cleanup.pop_all()
        name = f"[{reached[0]}]" if ":" in reached[0] else reached[0]
        origin = "http://localhost" if usb else f"https://{name}"
        self.address = f"{origin}:{port}/{self._gate.code}"
        self.description = {"runtime": "WebXR", "session": "immersive-vr"}
        self.remarks: list[str] = []
        self._opened = time.monotonic()

    def _is_silent(self) -> bool:
        return self._ledger is None or self._ledger.silence > SILENT_SECONDS

    def start(self, journal: Journal, metadata: dict[str, str | float]) -> None:
        from locotune.recorder.web.server import Server
        from locotune.recorder.web.site import Site

        own = {"source": "WebXR capture", "sampling": "display frames"}
        self._ledger = Ledger(self._settings, journal, metadata | self.description | own)
        site = Site(self._gate, self._ledger, self._names, self._countdown)
        self._cleanup.callback(Server(self._listener, self._tls, site).close)

    def status(self) -> Status:
        if self._ledger is None:
            return Status(recording=True, samples=0, missed=0, markers=0, bytes=0, seconds=0)
        status, wait = self._ledger.status(), self._settings.wait
        if not status.samples and self._is_silent() and time.monotonic() - self._opened > wait:
            self._ledger.fail(
                f"no headset began to record in {wait:g} s. Check that it is on this computer's "
                "network, and that no firewall is in the way."
            )
            return self._ledger.status()
        if self._gate.is_locked:
            return replace(status, trouble=f"locked by {GUESSES_IN_ALL} wrong codes: start again")
        return status

    def latest(self, count: int) -> bytes:
        return self._ledger.latest(count) if self._ledger else b""

    def mark(self, label: str) -> bool:
        return self._ledger is not None and self._ledger.note("marker", label)

    def stop(self) -> None:
        """Let the page hand over what it has sampled so far, and then stop listening."""
        with self._cleanup:
            if self._ledger is None:
                return
            self._ledger.end_now()
            deadline = time.monotonic() + _DRAIN_SECONDS
            try:
                while not (self._ledger.ended or self._is_silent() or time.monotonic() > deadline):
                    time.sleep(0.01)
            finally:
                if (lacking := self._ledger.close()) > SILENT_SECONDS:
                    self.remarks.append(
                        f"The headset was out of reach for the last {lacking:.0f} s, so the file "
                        "lacks anything that it sampled then."
                    )
