"""A relay on loopback between the browser and the recorder, which a test can break."""

import socket
import threading
from contextlib import suppress


class Relay:
    """`state` is "up", "deaf" (answers are lost) or "down" (nothing connects)."""

    def __init__(self, port):
        self._target, self._open, self._state = ("127.0.0.1", port), [], "up"
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.lost_answers = self._listener.getsockname()[1], 0
        threading.Thread(target=self._accept, daemon=True).start()

    def set(self, state):
        self._state = state
        while state == "down" and self._open:
            with suppress(OSError):
                self._open.pop().shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                threading.Thread(target=self._serve, args=(near,), daemon=True).start()

    def _serve(self, near):
        with near, suppress(OSError), socket.create_connection(self._target) as far:
            if self._state != "down":
                self._open += [near, far]
                back = threading.Thread(target=self._carry, args=(far, near, True), daemon=True)
                back.start()
                self._carry(near, far, False)
                back.join()

    def _carry(self, source, target, is_answer):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if is_answer and self._state == "deaf":
                    self.lost_answers += 1
                else:
                    target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.set("down")
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
