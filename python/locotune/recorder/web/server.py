"""Serve a site on a socket, from a thread of its own, for as long as a take is open."""

import asyncio
import logging
import socket
import ssl
import threading

from aiohttp import web

from locotune.recorder.web.site import Site

MAX_STRANGERS = 64  # connections that are not the paired device's
STRANGER_SECONDS = 10  # that each may stay

# What a stranger sends must not be able to fill the terminal.
_QUIET = logging.Logger(__name__, logging.CRITICAL)


class Server:
    def __init__(self, listener: socket.socket, tls: ssl.SSLContext | None, site: Site) -> None:
        self._site = site
        self._strangers: dict[web.RequestHandler, asyncio.TimerHandle] = {}
        self._closing = asyncio.Event()
        self._loop = asyncio.SelectorEventLoop()
        self._loop.set_exception_handler(lambda _, context: _QUIET.warning(context["message"]))
        self._thread = threading.Thread(
            target=self._run, args=(listener, tls), name="locotune web capture", daemon=True
        )
        self._thread.start()

    def _run(self, listener: socket.socket, tls: ssl.SSLContext | None) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener, tls))

    async def _serve(self, listener: socket.socket, tls: ssl.SSLContext | None) -> None:
        http = web.Server(
            self._handle, logger=_QUIET, access_log=None, auto_decompress=False, lingering_time=1
        )
        listening = await self._loop.create_server(
            lambda: self._receive(http()),
            sock=listener,
            ssl=tls,
            ssl_handshake_timeout=STRANGER_SECONDS / 2 if tls else None,
        )
        await self._closing.wait()
        listening.close()
        transports = [handler.transport for handler in http.connections if handler.transport]
        http.pre_shutdown()
        await http.shutdown(0.5)
        for transport in transports:  # a sleeping headset would never agree to close
            transport.abort()

    def _receive(self, connection: web.RequestHandler) -> web.RequestHandler:
        if len(self._strangers) >= MAX_STRANGERS:
            self._dismiss(next(iter(self._strangers)))
        timer = self._loop.call_later(STRANGER_SECONDS, self._dismiss, connection)
        self._strangers[connection] = timer
        return connection

    def _dismiss(self, connection: web.RequestHandler) -> None:
        """One that is still shaking hands has no transport yet, and is left to its timer."""
        self._strangers.pop(connection, None)
        if connection.transport:
            connection.transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        response, is_paired = await self._site.answer(request)
        if is_paired and request.protocol in self._strangers:
            self._strangers.pop(request.protocol).cancel()
        return response

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
