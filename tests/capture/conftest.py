import pytest

import locotune as lt
from capture import mock
from locotune.recorder.faults import require_extension


@pytest.fixture(scope="session", autouse=True)
def extension(unavailable):
    try:
        require_extension()
    except lt.CaptureError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def manifest(tmp_path_factory, extension):
    return mock.build(tmp_path_factory.mktemp("mock"))


class Runtime:
    def __init__(self, script):
        self.script = script

    def tell(self, words):
        mock.tell(self.script, words)

    def play(self, take, *scenes, seconds=0.05):
        """Hold each scene for some samples, and mark where it is surely in force."""
        for words in scenes:
            self.tell(words)
            self._let_run(take, 3)
            take.mark(words)
            self._let_run(take, seconds * take.rate)

    def _let_run(self, take, samples):
        goal = take.samples + samples
        mock.wait_until(lambda: take.samples >= goal)


@pytest.fixture
def runtime(manifest, tmp_path_factory, monkeypatch):
    """The mock, as the active runtime behind the real loader."""
    script = tmp_path_factory.mktemp("script") / "words"
    monkeypatch.setenv("XR_RUNTIME_JSON", str(manifest))
    monkeypatch.setenv("LT_MOCK", str(script))
    return Runtime(script)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "take.h5"
