"""Who gets in: the code that pairs one device, and the limits on guesses and on requests."""

import secrets
import time
from dataclasses import dataclass, field
from http import HTTPStatus

from locotune.recorder.web.ledger import Stream

CODE_DIGITS = 6
GUESSES_A_MINUTE = 5  # from one address
GUESSES_IN_ALL = 100  # so that guessing succeeds in one take of 10,000 at most
STRANGER_REQUESTS_A_SECOND = 20
PAIRED_REQUESTS_A_SECOND = 50
BURST_SECONDS = 4  # of those requests may come at once
_REMEMBERED = 256  # addresses, and loadings of the page


class RefusalError(Exception):
    """The answer to a request that is not served, in words for whoever wears the headset."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Allowance:
    """So many of something at once, coming back at a steady rate."""

    def __init__(self, most: float, a_second: float) -> None:
        self._most, self._a_second = most, a_second
        self._left, self._counted = most, time.monotonic()

    @property
    def is_spent(self) -> bool:
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._counted) * self._a_second)
        self._counted = now
        return self._left < 1

    def spend(self) -> bool:
        if self.is_spent:
            return False
        self._left -= 1
        return True


def _requests(a_second: float) -> Allowance:
    return Allowance(BURST_SECONDS * a_second, a_second)


@dataclass
class _Stranger:
    requests: Allowance = field(default_factory=lambda: _requests(STRANGER_REQUESTS_A_SECOND))
    guesses: Allowance = field(
        default_factory=lambda: Allowance(GUESSES_A_MINUTE, GUESSES_A_MINUTE / 60)
    )


def _same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)


class Gate:
    """The paired device has an allowance of its own, so that nobody else can crowd it out."""

    def __init__(self) -> None:
        self.code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        self._device: str | None = None
        self._wrong_guesses = 0
        self._strangers: dict[str, _Stranger] = {}
        self._streams: dict[str, Stream] = {}
        self._paired_requests = _requests(PAIRED_REQUESTS_A_SECOND)

    @property
    def is_locked(self) -> bool:
        """Whether no device is paired, and none ever will be."""
        return self._device is None and self._wrong_guesses >= GUESSES_IN_ALL

    def _stranger(self, address: str) -> _Stranger:
        if address not in self._strangers and len(self._strangers) >= _REMEMBERED:
            del self._strangers[next(iter(self._strangers))]
        return self._strangers.setdefault(address, _Stranger())

    def admit(self, address: str, token: str) -> Stream | None:
        """Count a request, and return its stream if it is the paired device's."""
        stream = self._streams.get(token)
        if not (self._paired_requests if stream else self._stranger(address).requests).spend():
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests. Wait a moment.")
        # A tab that was left open would otherwise speak for the take while a newer one records.
        while stream and (oldest := next(iter(self._streams))) != token:
            del self._streams[oldest]
        return stream

    def check_code(self, address: str, code: str) -> None:
        is_right, guesses = _same(code, self.code), self._stranger(address).guesses
        if is_right and self._device is not None:  # by now the code alone opens nothing
            return
        if self.is_locked:
            raise RefusalError(
                HTTPStatus.TOO_MANY_REQUESTS,
                "Too many wrong codes. Start the capture again on the computer, for a new one.",
            )
        if guesses.is_spent:
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, "Too many wrong codes. Wait a minute.")
        if not is_right:
            guesses.spend()
            self._wrong_guesses += 1
            raise RefusalError(
                HTTPStatus.FORBIDDEN,
                "That is not this take's code. Open the address that the computer shows now.",
            )

    def pair(self, address: str, code: str, device: str) -> str:
        """Return the token of a new stream. `device` is a secret that the browser keeps."""
        self.check_code(address, code)
        if not device.isascii() or len(device) < 16:
            raise RefusalError(HTTPStatus.BAD_REQUEST, "The device's key is not usable.")
        if self._device is not None and not _same(device, self._device):
            raise RefusalError(
                HTTPStatus.FORBIDDEN,
                "Another device has joined this take. To use this one, start the capture again.",
            )
        self._device, token = device, secrets.token_urlsafe(24)
        if len(self._streams) >= _REMEMBERED:
            del self._streams[next(iter(self._streams))]
        self._streams[token] = Stream()
        return token
