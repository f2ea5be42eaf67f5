"""What the server answers: the page's own files, a pairing, and batches."""

import asyncio
import hashlib
import re
from collections.abc import Set
from http import HTTPStatus
from importlib import resources
from pathlib import PurePath

from aiohttp import web

from locotune.recorder.web import batch
from locotune.recorder.web.gate import CODE_DIGITS, Gate, RefusalError
from locotune.recorder.web.ledger import Ledger, Stream

MAX_PAIRING_BYTES = 2048
BODY_SECONDS = 10

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    # Inline styles can fetch nothing here, and WebXR emulators do not start without them.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "locotune",
}
_CODE = re.compile(rf"/([0-9]{{{CODE_DIGITS}}})/?")
_BATCH = re.compile(r"/batch/([0-9]{1,12})")


def _own_files() -> dict[str, tuple[bytes, str]]:
    """They are read once, so that no request ever names a path on the disk."""
    return {
        f"/page/{file.name}": (file.read_bytes(), _TYPES[PurePath(file.name).suffix])
        for file in (resources.files(__package__) / "page").iterdir()
        if PurePath(file.name).suffix in _TYPES
    }


class Site:
    def __init__(self, gate: Gate, ledger: Ledger, names: Set[str], countdown: float) -> None:
        self._gate, self._ledger, self._names = gate, ledger, names
        self._countdown = countdown
        self._files = _own_files()
        self._page = self._files.pop("/page/index.html")

    async def answer(self, request: web.BaseRequest) -> tuple[web.Response, bool]:
        """The response, and whether it is to the paired device."""
        stream = None
        try:
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            stream = self._gate.admit(request.remote or "", token)
            self._check_origin(request)
            response = await self._route(request, stream)
        except RefusalError as refusal:
            response = web.Response(status=refusal.status, text=f"{refusal}\n")
            response.force_close()  # its body may be unread
        response.headers.update(_HEADERS)
        return response, stream is not None

    def _check_origin(self, request: web.BaseRequest) -> None:
        host, header = request.headers.get("Host", ""), request.headers.get
        # Another site's name, pointed at this address, would make that site our own origin.
        is_ours = re.sub(r":[0-9]+$", "", host).strip("[]").lower() in self._names
        own = f"{request.scheme}://{host}"
        is_opened = request.method == "GET" and header("Sec-Fetch-Dest") == "document"
        is_from_us = is_opened or header("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if not (is_ours and is_from_us and header("Origin", own) == own):
            raise RefusalError(HTTPStatus.FORBIDDEN, "Open the address that the computer shows.")

    async def _route(self, request: web.BaseRequest, stream: Stream | None) -> web.Response:
        path = request.path
        if request.method == "POST" and path == "/pair":
            return await self._pair(request)
        if request.method == "POST" and (found := _BATCH.fullmatch(path)):
            if stream is None:
                raise RefusalError(
                    HTTPStatus.FORBIDDEN, "This page's take is over, or goes on in another tab."
                )
            return await self._receive(request, stream, int(found[1]))
        if request.method in ("GET", "HEAD"):
            if found := _CODE.fullmatch(path):
                self._gate.check_code(request.remote or "", found[1])
            if file := self._page if found else self._files.get(path):
                return web.Response(body=file[0], content_type=file[1], charset="utf-8")
        raise RefusalError(
            HTTPStatus.NOT_FOUND,
            f"Open the whole address that the computer shows. It ends in {CODE_DIGITS} digits.",
        )

    async def _pair(self, request: web.BaseRequest) -> web.Response:
        try:
            given = batch.read_object(await _read(request, MAX_PAIRING_BYTES))
            code, device, browser, space = (
                batch.read_text(given.get(key)) for key in ("code", "device", "browser", "space")
            )
        except batch.MalformedError as error:
            raise RefusalError(HTTPStatus.BAD_REQUEST, f"That is no pairing: {error}.") from error
        token = self._gate.pair(request.remote or "", code, device)
        progress = self._ledger.greet({"browser": browser, "reference_space": space})
        asked = {"countdown": self._countdown, "rate": self._ledger.settings.rate}
        return web.json_response({"token": token} | progress | asked)

    async def _receive(self, request: web.BaseRequest, stream: Stream, number: int) -> web.Response:
        body = await _read(request, batch.MAX_BYTES)
        try:
            if hashlib.sha256(body).hexdigest() != request.query.get("sha256"):
                raise batch.MalformedError("it does not match its checksum")
            self._ledger.accept(stream, number, batch.decode(body), _sent(request))
        except batch.MalformedError as error:
            self._ledger.note("refused", f"batch {number}: {error}")
            raise RefusalError(HTTPStatus.BAD_REQUEST, f"That is no batch: {error}.") from error
        except OSError as error:
            raise RefusalError(
                HTTPStatus.INSUFFICIENT_STORAGE, "The computer's disk took no more."
            ) from error
        except Exception as error:  # unreported, it would leave the page to try for ever
            self._ledger.fail(f"the take ended early, as locotune failed ({error!r}).")
            raise
        return web.json_response({"ended": self._ledger.ended})


def _sent(request: web.BaseRequest) -> float | None:
    try:
        return float(request.query["sent"]) if "sent" in request.query else None
    except ValueError as error:
        raise batch.MalformedError("its time of sending is no number") from error


async def _read(request: web.BaseRequest, limit: int) -> bytes:
    """A body, which is refused by its stated size before any of it is read."""
    if request.content_length is None:
        raise RefusalError(HTTPStatus.LENGTH_REQUIRED, "A request must state its size.")
    if request.content_length > limit:
        raise RefusalError(HTTPStatus(413), f"This request may have {limit:,} bytes at most.")
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.content.read()
    except (OSError, EOFError, web.RequestPayloadError) as error:
        raise RefusalError(HTTPStatus.REQUEST_TIMEOUT, "The request did not all come.") from error
