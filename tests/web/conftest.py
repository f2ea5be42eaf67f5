from contextlib import ExitStack, closing

import pytest

import locotune as lt
from web.client import Page


@pytest.fixture(autouse=True)
def own_certificates(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def stack(monkeypatch):
    # A stand-in that is busy with a test cannot answer when its take is stopped.
    monkeypatch.setattr("locotune.recorder.web.source._DRAIN_SECONDS", 0)
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def begin(stack, tmp_path):
    def begin(name="take.h5", **options):
        options = {"web": True, "host": "127.0.0.1", "port": 0} | options
        return stack.enter_context(closing(lt.capture(tmp_path / name, **options)))

    return begin


@pytest.fixture
def take(begin):
    return begin()


@pytest.fixture
def visit(stack):
    def visit(take, device=None):
        return stack.enter_context(closing(Page(getattr(take, "address", take), device)))

    return visit


@pytest.fixture
def page(take, visit):
    page = visit(take)
    assert page.pair() == 200
    return page


@pytest.fixture
def finished():
    def finished(take, page):
        page.report(0.001)
        take.stop()
        return lt.load(take.path)

    return finished
