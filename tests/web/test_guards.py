"""Each guard, against the project's own server on loopback."""

import contextlib
import gzip
import re
import socket
import time
from importlib import resources

import numpy as np
import psutil
import pytest

from locotune.recorder.web import batch, gate, server
from web.client import frames, pack, poses_of


def wrong(code):
    return f"{(int(code) + 1) % 10**6:06}"


def listening():
    found = psutil.Process().net_connections()
    return {tuple(own.laddr) for own in found if own.status == psutil.CONN_LISTEN}


@pytest.fixture
def clock(monkeypatch):
    """The gate's clock, which stands still until a test moves it."""

    class Clock:
        now = 0.0
        monotonic = staticmethod(lambda: Clock.now)

    monkeypatch.setattr(gate, "time", Clock)
    return Clock


def test_it_listens_on_one_address_and_only_while_the_take_is_open(begin, visit, finished):
    before = listening()
    take = begin()
    page = visit(take)
    assert listening() - before == {("127.0.0.1", page.url.port)}
    page.pair()
    page.record(5)
    finished(take, page)
    assert listening() == before
    with pytest.raises(OSError):  # noqa: PT011
        page.record(5)


def test_the_code_pairs_one_device(take, visit):
    looker, first, second = (visit(take) for _ in range(3))
    assert looker.ask("GET", f"/{looker.code}") == 200  # looking at the page takes no place
    assert first.post(pack(first.sample(3))) == 403
    assert first.pair(wrong(first.code)) == 403
    assert first.pair() == 200
    assert second.pair() == 403
    assert "Another device" in second.text
    for second.token in ("", first.code, first.device, first.token[:-1], "é"):
        assert second.post(pack(second.sample(3))) == 403
    assert take.samples == 0
    assert visit(take, first.device).pair() == 200


def test_an_older_tab_is_heard_until_a_newer_one_reports(take, page, visit):
    newer = visit(take, page.device)
    newer.pair()
    page.report(0)
    newer.report(0)
    assert page.post(pack(page.sample(3))) == 403


def test_each_take_has_its_own_code_and_tokens(begin, visit, page):
    others = [begin(f"{name}.h5") for name in "ab"]
    assert len({page.code, *(other.address[-6:] for other in others)}) > 1
    stale = visit(others[0])
    stale.token = page.token
    assert stale.post(pack(stale.sample(3))) == 403


def test_wrong_guesses_are_limited_by_the_minute(clock, take, visit):
    page = visit(take)
    bad = wrong(page.code)
    answers = [*(page.ask("GET", f"/{bad}") for _ in range(3)), *(page.pair(bad) for _ in range(3))]
    assert answers == 5 * [403] + [429]
    assert page.pair() == page.ask("GET", f"/{page.code}") == 429  # or guessing would go on
    clock.now += 60
    assert page.pair() == 200


def test_wrong_guesses_are_limited_in_all(clock):
    door = gate.Gate()
    for number in range(100):
        with pytest.raises(gate.RefusalError, match="not this take's code"):
            door.check_code(f"device {number}", wrong(door.code))
    clock.now += 3600
    with pytest.raises(gate.RefusalError, match="Start the capture again"):
        door.pair("another", door.code, 32 * "k")


def test_guesses_do_not_shut_out_the_paired_device(clock, take, page, visit):
    stranger = visit(take)
    assert [stranger.pair(wrong(page.code)) for _ in range(6)][-1] == 429
    assert page.ask("GET", f"/{page.code}") == page.pair() == 200
    page.record(3)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.invalid"},
        {"Origin": "https://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.invalid", "Origin": "https://other.invalid"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=str,
)
def test_other_origins_are_refused(take, page, headers):
    assert page.post(pack(page.sample(3)), **headers) == page.pair(**headers) == 403
    for method in ("GET", "OPTIONS"):
        assert page.ask(method, f"/{page.code}", **headers) == 403
        assert not [name for name in page.headers if name.startswith("Access-Control")]
    assert take.samples == 0
    assert page.post(pack(page.sample(3)), Origin=f"https://{page.url.netloc}") == 200


def test_a_link_from_another_site_opens_the_page(page):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert page.ask("GET", f"/{page.code}", **link) == 200


def test_it_serves_only_its_own_files(page, tmp_path):
    (tmp_path / "beside.js").write_text("private")
    paths = ["/", "/page/", "/page/../site.py", "/page/%2e%2e/site.py", "/page/..%5csite.py"]
    paths += ["/take.h5.journal", f"/page/{tmp_path}/beside.js", f"{tmp_path}/beside.js"]
    paths += ["/page/main.js%00", "/page/index.html", "/pair", "/batch/0"]
    assert {page.ask("GET", path) for path in paths} == {404}
    assert page.code not in page.text
    assert {page.ask(method, "/page/main.js") for method in ("PUT", "DELETE", "POST")} == {404}
    assert page.ask("GET", "/page/main.js") == 200


def test_the_page_may_load_nothing_from_outside(page):
    page.ask("GET", f"/{page.code}")
    rules = dict(rule.split(None, 1) for rule in page.headers["Content-Security-Policy"].split(";"))
    assert rules["default-src"] == rules["frame-ancestors"] == "'none'"
    assert set(" ".join(rules.values()).split()) == {"'none'", "'self'", "'unsafe-inline'", "data:"}
    for file in (resources.files("locotune.recorder.web") / "page").iterdir():
        assert not re.search(r"""https?:|["'`(]//""", file.read_text("utf-8")), file.name


@pytest.mark.parametrize(("path", "limit"), [("/batch/0", batch.MAX_BYTES), ("/pair", 2048)])
def test_a_large_body_is_refused_before_it_is_sent(page, path, limit):
    assert page.ask("POST", path, Content_Length=str(limit + 1)) == 413
    assert page.ask("POST", path, bytes(limit)) == 400
    assert page.ask("POST", path, iter([b"of no stated size"])) == 411
    page.record(batch.MAX_FRAMES)


def test_a_compressed_body_is_not_unpacked(take, page):
    assert page.post(gzip.compress(pack(page.sample(3))), Content_Encoding="gzip") == 400


def test_the_rate_is_limited_and_a_stranger_cannot_use_up_the_devices(clock, take, page, visit):
    stranger = visit(take)
    answers = [stranger.ask("HEAD", "/page/main.js") for _ in range(80)]
    assert answers == 79 * [200] + [429]  # the pairing came from this address too
    report = pack(frames([]), sealed=0)
    assert [page.post(report) for _ in range(201)] == 200 * [200] + [429]
    clock.now += 0.03
    assert [page.post(report) for _ in range(2)] == [200, 429]


def is_closed(link):
    with contextlib.suppress(ConnectionError):
        return link.recv(1) == b""
    return True


def test_idle_strangers_are_sent_away_and_the_device_is_not(take, page, visit, monkeypatch):
    page.record(3)
    monkeypatch.setattr(server, "MAX_STRANGERS", 2)
    first, second, third = (visit(take) for _ in range(3))
    for stranger in (first, second):
        stranger.ask("GET", "/page/main.js")
    monkeypatch.setattr(server, "STRANGER_SECONDS", 0.3)
    third.link.connect()
    assert is_closed(first.link.sock)  # to make room
    assert is_closed(third.link.sock)  # for staying too long
    page.record(3)


def test_what_is_not_a_request_costs_nothing_and_prints_nothing(take, page, visit, capfd, caplog):
    with socket.create_connection(("127.0.0.1", page.url.port), 30) as plain:
        plain.sendall(b"GET / HTTP/1.1\r\n\r\n")
        plain.recv(100)
    head = f"POST /batch/0 HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {page.token}\r\n"
    for data in (
        b"\xff\0 \r\n\r\n",
        b"GET /\xff%ff?%ff HTTP/1.1\r\nHost: \xff[\r\nOrigin: \xff\r\n\r\n",
        b"GET //[ HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n",
        b"GET /" + b"a" * 20_000,
        head.encode() + b"Content-Length: 5000\r\n\r\ncut off",
    ):
        with contextlib.closing(visit(take).link) as link:
            link.send(data)
    time.sleep(0.1)
    page.record(3)
    assert take.recording
    assert capfd.readouterr().err == caplog.text == ""


def spoilt(words):
    """Batches that are each wrong in one way."""
    whole = pack(words)
    yield from (b"", whole[:3], whole[:-1], whole + b"\0", b"\xff" * 4 + whole[4:])
    yield from (pack(words[::-1]), pack(words[[0, 0]]), pack(words, sealed=1e6))
    yield from (pack(words, sealed=value) for value in (np.nan, "1", True, 10**400, -1))
    yield from (pack(words, [event]) for event in ([0, "fault", ""], [0, "marker", "\x1b[2J"], 7))
    yield pack(words, 65 * [[0, "marker", ""]])
    for word, value in ((4, 0), (5, 2), (7, np.nan), (1, np.nan)):
        changed = words.copy()
        changed[0, word] = value if word != 1 else np.float32(3e38)
        yield pack(changed)


def test_a_malformed_batch_costs_that_batch_alone(take, page, finished):
    kept = [page.record(3)]
    for count, _ in enumerate(spoilt(kept[0])):
        assert page.post(list(spoilt(page.sample(3)))[count]) == 400, count
        kept.append(page.record(3))
    assert page.post(pack(kept[0])) == 400  # frames that are there already
    assert page.post(pack(page.sample(3)), sent="nan") == 400
    assert page.ask("POST", "/batch/999?sha256=0", pack(page.sample(3))) == 400
    kept.append(page.record(3))
    motion = finished(take, page)
    np.testing.assert_array_equal(motion["position"], poses_of(np.vstack(kept))[:, :3, 1:4])
    kinds = motion["event_kind"].values.tolist()
    assert (kinds.count("refused"), kinds.count("gap")) == (count + 4, count + 2)
