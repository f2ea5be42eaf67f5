"""A stand-in for the page, with its own account of a frame's layout."""

import hashlib
import http.client
import json
import secrets
import ssl
import struct
from urllib.parse import urlsplit

import numpy as np

WORDS = 498
AT_POSES, AT_INPUTS, AT_JOINTS = 7, 77, 97


def frames(times, *, rate=90, joints=False, controllers=True):
    """Synthetic frames, as rows of 32-bit words. Each position's x is the sine of its time."""
    times = np.asarray(times, float)
    words = np.full((len(times), WORDS), np.nan, "<f4")
    words[:, :4] = np.c_[times, 1000 * times].view("<f4")
    words[:, 4:7] = rate, 1, 0
    poses = poses_of(words)
    poses[..., 0] = [3, 3 * controllers, 3 * controllers, 3, 3]
    poses[..., 1] = np.sin(times)[:, None]
    poses[..., 2] = np.arange(5)
    poses[..., 3:8] = 0, 0, 0, 0, 1
    inputs_of(words)[:] = 0
    if joints:
        joints_of(words)[..., 0] = np.sin(times)[:, None, None]
        joints_of(words)[..., 1] = np.arange(50).reshape(2, 25) / 100
        joints_of(words)[..., 2:] = 0, 0, 0, 0, 1, 0.01
    return words


def poses_of(words):
    return words[:, AT_POSES:AT_INPUTS].reshape(-1, 5, 14)


def inputs_of(words):
    return words[:, AT_INPUTS:AT_JOINTS].reshape(-1, 2, 10)


def joints_of(words):
    return words[:, AT_JOINTS:-1].reshape(-1, 2, 25, 8)


def times_of(words):
    return words[:, :2].copy().view("<f8")[:, 0]


def pack(words, events=(), sealed=None):
    sealed = times_of(words)[-1] if sealed is None else sealed
    header = json.dumps({"sealed": sealed, "events": events}).encode()
    return struct.pack("<I", len(header)) + header + words.tobytes()


class Page:
    def __init__(self, address, device=None):
        self.url, self.device = urlsplit(address), device or secrets.token_hex(16)
        assert self.url.hostname in ("127.0.0.1", "localhost")
        self.code, self.token, self.number, self.clock = self.url.path[1:], "", 0, 0.0
        if self.url.scheme == "https":
            trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
            self.link = http.client.HTTPSConnection(self.url.netloc, timeout=30, context=trusting)
        else:
            self.link = http.client.HTTPConnection(self.url.netloc, timeout=30)

    def ask(self, method, path, body=None, **headers):
        """The status of the answer, whose headers and body are kept in `headers` and `text`."""
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.link.request(method, path, body, {"Authorization": f"Bearer {self.token}"} | named)
        response = self.link.getresponse()
        self.headers, self.text = response.headers, response.read().decode()
        return response.status

    def pair(self, code=None, **headers):
        hello = {"code": code or self.code, "device": self.device}
        hello |= {"browser": "A stand-in", "space": "local-floor"}
        status = self.ask("POST", "/pair", json.dumps(hello), **headers)
        if status == 200:
            self.take = json.loads(self.text)
            self.token, self.number, self.clock = self.take["token"], 0, self.take["now"]
        return status

    def post(self, body, number=None, sent=None, **headers):
        if number is None:
            number, self.number = self.number, self.number + 1
        sent = self.clock if sent is None else sent
        path = f"/batch/{number}?sha256={hashlib.sha256(body).hexdigest()}&sent={sent}"
        return self.ask("POST", path, body, **headers)

    def sample(self, count, rate=90, **options):
        """The next frames. The page's clock goes on by them, however little time has passed."""
        times = self.clock + np.arange(1, count + 1) / rate
        self.clock = float(times[-1])
        return frames(times, rate=rate, **options)

    def record(self, count, events=(), **options):
        words = self.sample(count, **options)
        assert self.post(pack(words, events)) == 200, self.text
        return words

    def report(self, later=1):
        """Say that there is nothing more, up to a later time. Returns whether the take ended."""
        self.clock += later
        assert self.post(pack(frames([]), sealed=self.clock)) == 200, self.text
        return json.loads(self.text)["ended"]

    def close(self):
        self.link.close()
