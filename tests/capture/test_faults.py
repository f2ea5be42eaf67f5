"""Whatever goes wrong, the message says what to do and what was sampled is kept."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

import locotune as lt
from capture import mock
from capture.kills import journal_size, start_capture
from locotune.cli import main
from locotune.recorder.openxr import describe_runtime


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("no_headset", "has no headset.*Connect it"),
        ("no_headless", "no session that locotune can use: it lacks XR_MND_headless"),
        ("no_clock", "it lacks XR_KHR_convert_timespec_time"),
        ("no_session", "no session that locotune can use: xrCreateSession"),
        ("session_loss", "runtime was lost"),
        ("exit", "it ended the session"),
    ],
)
def test_a_take_that_cannot_start_leaves_nothing(runtime, path, words, message):
    runtime.tell(words)
    with pytest.raises(lt.CaptureError, match=message):
        lt.capture(path, wait=0)
    assert not list(path.parent.iterdir())


def test_no_runtime(runtime, path, monkeypatch, capfd):
    monkeypatch.setenv("XR_RUNTIME_JSON", str(path.with_name("none.json")))
    assert main(["capture", str(path)]) == 1
    assert re.fullmatch(
        "locotune: error: no OpenXR runtime.*Start SteamVR.*\n", capfd.readouterr().err
    )


def test_no_loader(runtime, path, tmp_path):
    (tmp_path / "libopenxr_loader.so.1").touch()
    with start_capture(path, env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}) as process:
        assert re.search("loader cannot be loaded.*Install", process.stderr.read())
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("system", "release", "advice"),
    [
        ("Linux", {"ID": "ubuntu", "ID_LIKE": "debian"}, "apt install libopenxr-dev"),
        ("Linux", {"ID": "fedora"}, "dnf install"),
        ("Linux", {"ID": "nixos"}, "with their headers"),
        ("Windows", {}, "locotune's wheel"),
        ("Darwin", {}, "macOS has no OpenXR runtime"),
    ],
)
def test_advice_on_installing_fits_the_platform(path, monkeypatch, system, release, advice):
    monkeypatch.setitem(sys.modules, "locotune._capture", None)
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: release)
    with pytest.raises(lt.CaptureError, match=f"{advice}.*--web") as raised:
        lt.capture(path)
    assert ("apt " in str(raised.value)) == ("apt " in advice)
    assert not list(path.parent.iterdir())


def test_recover_needs_no_openxr(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "locotune._capture", None)
    shutil.copy(mock.ROOT / "tests/data/take-v1.h5.journal", path.with_name("take.h5.journal"))
    assert lt.recover(path).samples == 12


@pytest.mark.parametrize("words", ["session_loss", "instance_lost"])
def test_losing_the_runtime_keeps_the_take(runtime, path, words):
    take = lt.capture(path, rate=200)
    runtime.play(take, "")
    runtime.tell(words)
    with pytest.raises(lt.CaptureError, match=r"runtime was lost.* s before that are in"):
        take.wait()
    assert lt.load(path).sizes["time"] == take.samples
    mock.assert_true(lt.load(path))
    runtime.tell("")
    mock.wait_until(lambda: not describe_runtime()[1])


def test_a_timed_take_ends_though_the_runtime_hangs(runtime, path):
    take = lt.capture(path, seconds=1)
    runtime.tell("hang")
    try:
        mock.wait_until(lambda: not take.recording, seconds=10)
        with pytest.raises(lt.CaptureError, match=r"stopped answering.* s before that are in"):
            take.wait()
    finally:
        runtime.tell("")
    assert lt.load(path).sizes["time"] == take.samples
    mock.assert_true(lt.load(path))
    mock.wait_until(lambda: not describe_runtime()[1])


def test_a_take_outlives_its_folder(runtime, tmp_path):
    path = tmp_path / "takes" / "take.h5"
    path.parent.mkdir()
    with lt.capture(path):
        shutil.rmtree(path.parent)
    mock.assert_true(lt.load(path))


def test_quitting_from_the_runtime_ends_the_take(runtime, path):
    take = lt.capture(path)
    runtime.tell("exit")
    assert take.wait().samples >= 2
    assert lt.load(path).event_detail[-1] == "exiting"


def test_nothing_is_overwritten_unasked(runtime, path):
    journal = path.with_name("take.h5.journal")
    for file, message in ((journal, "locotune recover"), (path, "already exists")):
        file.write_text("precious")
        with pytest.raises(FileExistsError, match=message):
            lt.capture(path)
    runtime.tell("no_headset")
    with pytest.raises(lt.CaptureError):
        lt.capture(path, overwrite=True, wait=0)
    assert path.read_text() == journal.read_text() == "precious"

    runtime.tell("")
    with lt.capture(path, overwrite=True) as take:
        assert path.read_text() == "precious"
    assert take.summary.damaged_bytes == 0
    mock.assert_true(lt.load(path))


def test_a_name_taken_during_the_take(runtime, path):
    take = lt.capture(path)
    path.write_text("precious")
    with pytest.raises(lt.CaptureError, match=r"already exists.*safe in.*-o and another name"):
        take.stop()
    assert path.read_text() == "precious"
    assert lt.recover(path, output=path.with_name("other.h5")).samples == take.samples


def test_a_live_take_is_left_alone(runtime, path):
    with lt.capture(path):
        mock.wait_until(lambda: journal_size(path))
        for meddle in (lambda: lt.recover(path), lambda: lt.capture(path, overwrite=True)):
            with pytest.raises(lt.CaptureError, match="being recorded or recovered right now"):
                meddle()
        with pytest.raises(lt.CaptureError, match="Stop the other take"):
            lt.capture(path.with_name("second.h5"))
    mock.assert_true(lt.load(path))


def test_an_error_in_the_block_still_writes_the_take(runtime, path):
    with pytest.raises(ZeroDivisionError), lt.capture(path, seconds=1000):
        _ = 1 / 0
    mock.assert_true(lt.load(path))


def test_sigterm_ends_a_block_cleanly(runtime, path):
    program = """
import sys, time, locotune as lt
with lt.capture(sys.argv[1]):
    print(flush=True)
    time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", program, path], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    mock.assert_true(lt.load(path))


FULL_DISK = """
import os, subprocess, sys, h5py, locotune as lt
from capture import mock
disk = sys.argv[1]
path = disk + "/take.h5"
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "none", disk], check=True)
take = lt.capture(path, rate=250)
try:
    take.wait()
except lt.CaptureError as error:
    print(error)
size = os.path.getsize(path + ".journal") >> 10
failures = 0
for room in range(4, 2000, 40):  # so that HDF5 meets the end of the disk at every stage
    subprocess.run(["mount", "-o", f"remount,size={size + room}k", disk], check=True)
    try:
        summary = lt.recover(path)
        break
    except lt.CaptureError as error:
        assert "No space" in str(error) and os.listdir(disk) == ["take.h5.journal"], error
        failures += 1
assert failures > 3 and summary.samples == take.samples > 100 and not summary.damaged_bytes
mock.assert_true(lt.load(path))
"""


def test_a_full_disk_keeps_every_sample(runtime, tmp_path, unavailable):
    if os.geteuid():
        unavailable("mounting a small disk needs root")
    done = subprocess.run(
        ["unshare", "--mount", sys.executable, "-c", FULL_DISK, tmp_path],
        capture_output=True,
        text=True,
        cwd=mock.HERE.parent,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "the take ended early, as the disk took no more (No space left" in done.stdout
