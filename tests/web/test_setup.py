"""The address, the certificate, the cable, and what is said when one of them is wrong."""

import os
import re
import socket
import ssl
import sys
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509

import locotune as lt
from locotune.cli import main
from locotune.recorder.web import certificate, network


@pytest.fixture
def interfaces(monkeypatch):
    """Give the machine these interfaces, and fail whatever opens a socket or looks up a name."""

    def interfaces(named, down=()):
        entries = {
            name: [
                SimpleNamespace(family=socket.AF_INET6, address="fe80::1"),
                SimpleNamespace(family=socket.AF_INET, address=address),
            ]
            for name, address in named.items()
        }
        states = {name: SimpleNamespace(isup=name not in down) for name in named}
        monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
        monkeypatch.setattr("psutil.net_if_stats", lambda: states)
        for name in ("socket", "getaddrinfo", "gethostbyname"):
            monkeypatch.setattr(socket, name, None)

    return interfaces


@pytest.mark.parametrize(
    "others",
    [
        {"docker0": "172.17.0.1", "tailscale0": "100.64.0.2", "virbr0": "192.168.122.1"},
        {"vEthernet (WSL)": "172.20.0.1", "VirtualBox Host-Only Network": "192.168.56.1"},
        {"utun3": "10.8.0.2", "bridge100": "192.168.64.1", "en5": "169.254.3.4"},
        {"lo": "127.0.0.1", "off": "192.168.0.9"},
    ],
)
@pytest.mark.parametrize("name", ["wlp3s0", "Wi-Fi", "en0", "Ethernet 2", "eth0"])
def test_the_address_is_the_real_networks(interfaces, others, name):
    interfaces(others | {name: "192.168.1.20"}, down=["off"])
    assert network.choose(None) == ("192.168.1.20", ["192.168.1.20"])
    assert network.choose("0.0.0.0")[1][0] == "192.168.1.20"


def test_a_computer_on_no_network_is_pointed_to_the_cable(interfaces):
    interfaces({"lo": "127.0.0.1"})
    with pytest.raises(lt.CaptureError, match=r"on no network.*--usb"):
        network.choose(None)
    with pytest.raises(ValueError, match=r"this computer's addresses: 127\.0\.0\.1"):
        network.choose("laptop.invalid")


def test_the_address_is_short_and_is_printed(begin, capsys):
    take = begin()
    assert re.fullmatch(r"https://127\.0\.0\.1:\d+/\d{6}", take.address)
    assert capsys.readouterr().out == take.address + "\n"


def test_a_usual_port_that_is_taken_is_passed_over(begin, monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(lt.CaptureError, match=f"port {port} of 127.0.0.1 is in use"):
            begin(port=port)
        assert not list(tmp_path.glob("take*"))
        monkeypatch.setattr(network, "USUAL_PORTS", [port, 0])
        assert f":{port}/" not in begin(port=None).address


def served(take, visit):
    """The certificate, as a client that checks it against the kept one receives it."""
    context = ssl.create_default_context(cafile=certificate.path_for("127.0.0.1"))
    link = socket.create_connection(("127.0.0.1", visit(take).url.port), 30)
    with context.wrap_socket(link, server_hostname="127.0.0.1") as secure:
        return x509.load_der_x509_certificate(secure.getpeercert(binary_form=True))


def test_the_certificate_is_private_and_kept_until_it_is_damaged_or_old(begin, visit, monkeypatch):
    first, path = served(begin("a.h5"), visit), certificate.path_for("127.0.0.1")
    assert first.not_valid_after_utc - first.not_valid_before_utc < timedelta(days=825)
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600
    assert served(begin("b.h5"), visit) == first

    path.write_bytes(path.read_bytes()[100:])
    with monkeypatch.context() as patch:
        patch.setattr(certificate, "_LIFE", timedelta(hours=1))
        assert served(begin("c.h5"), visit) != first
    assert served(begin("d.h5"), visit).not_valid_after_utc > datetime.now(UTC) + timedelta(800)


@pytest.fixture
def adb(tmp_path, monkeypatch):
    """A mock of adb, alone on the PATH. It notes its arguments, and fails with `complaint`."""
    if sys.platform == "win32":
        pytest.skip("the mock is a shell script")
    script = tmp_path / "adb"
    script.write_text(
        f'#!/bin/sh\necho "$@" >>"{tmp_path}/calls"\necho "$complaint" >&2\n[ -z "$complaint" ]\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    return lambda: (tmp_path / "calls").read_text().splitlines()


def test_usb_is_plain_http_on_loopback_and_outlasts_a_pulled_cable(
    adb, begin, visit, finished, monkeypatch, tmp_path
):
    monkeypatch.setattr("locotune.recorder.web.usb._RETRY_SECONDS", 0.02)
    take = begin(web=False, usb=True, host=None)
    page = visit(take)
    end = f"tcp:{page.url.port}"
    assert take.address.startswith("http://localhost:")
    while len(adb()) < 2:
        time.sleep(0.01)
    assert page.pair(Origin=f"http://{page.url.netloc}") == 200
    assert page.link.sock.getpeername()[0] == "127.0.0.1"
    page.record(5)
    assert finished(take, page).sizes["time"] == 5
    assert adb()[:2] == [f"reverse {end} {end}", f"reverse --no-rebind {end} {end}"]
    assert adb()[-1] == f"reverse --remove {end}"
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("adb: no devices/emulators found", "developer mode"),
        ("adb: device unauthorized.", "allow USB debugging"),
        ("adb: more than one device/emulator", "ANDROID_SERIAL"),
        (None, "not on the PATH"),
    ],
)
def test_usb_says_what_to_do(adb, begin, monkeypatch, tmp_path, complaint, advice):
    if complaint:
        monkeypatch.setenv("complaint", complaint)
    else:
        (tmp_path / "adb").unlink()
    with pytest.raises(lt.CaptureError, match=advice):
        begin(usb=True, host=None)
    assert not list(tmp_path.glob("take*"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--port 8443", "need web=True (--web)"),
        ("--host 127.0.0.1", "need web=True (--web)"),
        ("--usb --host 127.0.0.1", "takes no host"),
        ("--web --host 127.0.0.1 --port 70000", "from 0 to 65535"),
        ("--web --host 127.0.0.1 --countdown -1", "countdown is -1"),
    ],
)
def test_flags_that_do_not_fit_are_refused(flags, message, tmp_path, capsys):
    assert main(["capture", str(tmp_path / "take.h5"), *flags.split()]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(begin, monkeypatch):
    monkeypatch.setitem(sys.modules, "aiohttp", None)
    with pytest.raises(lt.CaptureError, match=r'pip install "locotune\[web\]"'):
        begin()
