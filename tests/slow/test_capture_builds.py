"""The recorder without Python: built for Windows and run under Wine, and under ThreadSanitizer."""

import os
import platform
import shutil
from pathlib import Path

import h5py
import pytest

import locotune as lt
from capture import mock

MINGW = "x86_64-w64-mingw32-gcc"
HDF5_WRITER = mock.ROOT / "csrc/capture/take_file.c"
# The mock is linked in place of the loader.
SOURCES = [
    *sorted(set(mock.ROOT.glob("csrc/capture/*.c")) - {HDF5_WRITER}),
    mock.ROOT / "csrc/engine/threads.c",
    mock.HERE / "mock_runtime.c",
    mock.HERE / "driver.c",
]


def check_take(folder, output):
    said = dict(line.split() for line in output.splitlines())
    summary = lt.recover(folder / "take.h5")
    assert summary.samples == int(said["samples"]) == int(said["replayed"]) > 100
    with h5py.File(folder / "take.h5") as take:
        mock.assert_true(take)
    return said, summary


@pytest.fixture(scope="module")
def windows(tmp_path_factory, call, require):
    require(MINGW)
    folder = tmp_path_factory.mktemp("windows")
    headers = Path(call("pkg-config", "--variable=includedir", "openxr").strip())
    shutil.copytree(headers / "openxr", folder / "openxr")
    libraries = ["-ld3d11", "-ldxgi", "-ldxguid"]
    call(MINGW, *mock.STRICT, f"-I{folder}", *SOURCES, *libraries, "-o", folder / "driver.exe")
    return folder


def test_the_hdf5_writer_compiles_for_windows(call, windows):
    ours = Path(call("pkg-config", "--cflags-only-I", "hdf5").split()[0][2:])
    headers = shutil.copytree(ours, windows / "hdf5")
    (headers / "features.h").touch()  # these headers were configured for glibc
    call(MINGW, *mock.STRICT, "-isystem", headers, "-c", HDF5_WRITER, "-o", windows / "writer.o")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="Wine does not emulate a processor")
@pytest.mark.parametrize(("words", "session"), [("", "headless"), ("no_headless", "D3D11")])
def test_a_take_under_wine(call, require, windows, tmp_path, words, session):
    require("wine")
    require("xvfb-run")
    (tmp_path / "words").write_text(words)
    env = os.environ | {
        "WINEPREFIX": str(windows / "prefix"),
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEDEBUG": "-all",
        "LT_MOCK": "words",
    }
    script = 'wine "$0" take.h5.journal 200 400; status=$?; wineserver --wait; exit $status'
    command = ["xvfb-run", "--auto-servernum", "sh", "-c", script, windows / "driver.exe"]
    said, summary = check_take(tmp_path, call(*command, cwd=tmp_path, env=env))
    assert said["session"] == session
    assert (
        abs(lt.load(tmp_path / "take.h5").wall_clock[0] / 1e9 - summary.path.stat().st_mtime) < 600
    )
    if session == "D3D11":  # the mock's display runs at 30 Hz, and must not set the pace
        assert 3 < int(said["frames"]) < summary.samples


def test_the_recorder_under_thread_sanitizer(call, tmp_path):
    driver = tmp_path / "driver"
    call("gcc", *mock.STRICT, "-fsanitize=thread", "-g", *SOURCES, "-lm", "-o", driver)
    command = ["setarch", platform.machine(), "-R", driver, "take.h5.journal", 500, 500]
    check_take(tmp_path, call(*command, cwd=tmp_path, env=os.environ | {"LT_MOCK": "words"}))
