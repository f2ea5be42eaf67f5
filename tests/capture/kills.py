"""Kill a capture at a chosen moment, recover it, and check what is left."""

import signal
import subprocess
import sys
import time

import h5py

import locotune as lt
from capture import mock


def start_capture(path, *arguments, **options):
    command = [sys.executable, "-m", "locotune", "capture", path, *map(str, arguments)]
    piped = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **piped | {"text": True} | options)


def journal_size(path):
    try:
        return path.with_name(path.name + ".journal").stat().st_size
    except FileNotFoundError:
        return 0


def kill_and_recover(folder, delay, finalising):
    """SIGKILL comes `delay` seconds into the take, or into the writing of its file.

    Returns the stage that it struck, as told by the files that it left.
    """
    path, journal, part = folder / "take.h5", folder / "take.h5.journal", folder / ".take.h5.part"
    with start_capture(path, "--rate", 1000) as process:
        try:
            mock.wait_until(lambda: journal_size(path) > (400_000 if finalising else 12_000))
            seen = mock.runtime_times(journal.read_bytes())
            if finalising:
                process.send_signal(signal.SIGINT)
                while not (part.exists() or path.exists() or process.poll() is not None):
                    time.sleep(0.0002)
            time.sleep(delay)
        finally:
            process.kill()

    stage = "finished"
    if journal.exists():
        stage = "renamed" if path.exists() else "writing" if part.exists() else "recording"
        seen = mock.runtime_times(journal.read_bytes())
        assert lt.recover(path).samples == len(seen)
    with h5py.File(path) as take:
        assert take["runtime_time"][: len(seen)].tolist() == seen
        mock.assert_true(take)
    assert [file.name for file in folder.iterdir()] == ["take.h5"]
    return stage
