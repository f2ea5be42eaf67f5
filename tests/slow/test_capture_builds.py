"""Other builds: the package for Windows, under Wine, and the recorder under ThreadSanitizer."""

import os
import platform
import re
import subprocess
import sys

import h5py
import numpy as np
import pytest

import locotune as lt
from capture import mock, wine
from web import client

NAME = "übung 左手.h5"  # in Windows' Western code page, and outside it
CORE_TESTS = ["engine", "files", "formats", "motion", "pinned", "released", "tables"]
CHOSEN = "not damaged and not cut_anywhere"  # fuzzing is slow there

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(scope="module")
def windows(tmp_path_factory, require):
    if platform.machine() != "x86_64":
        pytest.skip("Wine does not emulate a processor")
    for program in (wine.MINGW, "wine", "Xvfb", "micromamba"):
        require(program)
    with wine.Windows(tmp_path_factory.mktemp("windows")) as windows:
        windows.install()
        yield windows


def test_the_demo_on_windows(windows, tmp_path):
    windows.run("-m", "locotune", "demo", cwd=tmp_path)
    assert list(tmp_path.rglob("*.png"))


def test_the_core_tests_on_windows(windows):
    files = [f"tests/test_{name}.py" for name in CORE_TESTS]
    print(windows.run("-m", "pytest", "-q", "--tb=short", "-k", CHOSEN, *files, cwd=windows.tree))


def test_doctor_on_windows(windows, tmp_path):
    said = windows.run("-m", "locotune", "doctor", cwd=tmp_path)
    assert re.search(r"(?s)on Windows.*mock\.json.*Mock 1\.2\.3.*ready, in a headless", said)


@pytest.mark.parametrize(("words", "session"), [("", "headless"), ("no_headless", "D3D11")])
def test_a_take_on_windows(windows, tmp_path, words, session):
    (tmp_path / "words").write_text(words)
    said = windows.run("-m", "locotune", "capture", NAME, "--rate=200", "--seconds=2", cwd=tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["words", NAME]
    take = lt.load(tmp_path / NAME)
    mock.assert_true(take)
    assert (take.session, take.sampling) == (session, "history")
    assert f"{take.sizes['time']} samples" in said
    assert abs(take.wall_clock[0] / 1e9 - (tmp_path / NAME).stat().st_mtime) < 600
    if session == "D3D11":  # the mock's display runs at 30 Hz, and must not set the pace
        assert int(re.search(r"frames (\d+)", said)[1]) > 3
        assert np.median(np.diff(take.time)) < 0.01


KILLED = """
import os, sys, time, locotune as lt
take = lt.capture(sys.argv[1], rate=200)
while take.status().bytes < 200_000:
    time.sleep(0.01)
try:
    lt.recover(sys.argv[1])
except lt.CaptureError as error:
    print(ascii(error), flush=True)
os.kill(os.getpid(), 9)
"""


def test_recover_on_windows(windows, tmp_path):
    assert "right now" in windows.run("-c", KILLED, NAME, cwd=tmp_path, check=False)
    sampled = mock.runtime_times((tmp_path / f"{NAME}.journal").read_bytes())
    windows.run("-m", "locotune", "recover", NAME, cwd=tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == [NAME]
    take = lt.load(tmp_path / NAME)
    assert take.runtime_time.values.tolist() == sampled
    mock.assert_true(take)


FROM_A_PAGE = """
import sys
sys.modules["locotune._capture"] = None  # it needs no OpenXR
import locotune as lt
from web.client import Page
take = lt.capture(sys.argv[1], web=True, host="127.0.0.1", port=0, seconds=1.001)
page = Page(take.address)
page.pair()
sent = [page.record(60, joints=True) for _ in range(2)]
page.close()
take.wait()
sent[0].tofile("sent")
"""


def test_a_web_capture_on_windows(windows, tmp_path):
    windows.run("-c", FROM_A_PAGE, NAME, cwd=tmp_path)
    sent = np.fromfile(tmp_path / "sent", "<f4").reshape(60, -1)
    with h5py.File(tmp_path / NAME) as take:  # `load` would doubt a body as odd as the stand-in's
        assert len(take["time"]) == 91
        np.testing.assert_array_equal(take["position"][:60], client.poses_of(sent)[:, :3, 1:4])
        assert take["joint_tracked"][:].any()


def test_a_build_that_must_have_capture_fails_without_it():
    env = os.environ | {"PKG_CONFIG": "false", "LOCOTUNE_REQUIRE_CAPTURE": "1"}
    command = [sys.executable, "setup.py", "--version"]
    done = subprocess.run(command, cwd=mock.ROOT, env=env, capture_output=True, text=True)
    assert done.returncode
    assert "this build must have OpenXR capture" in done.stderr


def test_the_recorder_under_thread_sanitizer(call, tmp_path):
    driver = tmp_path / "driver"
    own = [*mock.ROOT.glob("csrc/capture/*.c"), mock.ROOT / "csrc/engine/threads.c"]
    sources = [*own, mock.HERE / "mock_runtime.c", mock.HERE / "driver.c"]  # with no loader
    call("gcc", *mock.STRICT, "-fsanitize=thread", "-g", *sources, "-lm", "-lz", "-o", driver)
    command = ["setarch", platform.machine(), "-R", driver, "take.h5.journal", 500, 500]
    output = call(*command, cwd=tmp_path, env=os.environ | {"LT_MOCK": "words"})
    said = dict(line.split() for line in output.splitlines())
    summary = lt.recover(tmp_path / "take.h5")
    assert summary.samples == int(said["samples"]) == int(said["replayed"]) > 100
    with h5py.File(tmp_path / "take.h5") as take:
        mock.assert_true(take)
