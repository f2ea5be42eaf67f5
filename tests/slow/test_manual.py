"""Every command in the README and the manual runs as it is written, on synthetic files."""

import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import locotune as lt
from capture import mock
from capture.kills import journal_size
from pages import PAGES, ROOT, code_of

LOCOTUNE = Path(sys.executable).with_name("locotune")
COMMANDS = [
    line.removeprefix("$ ")
    for page in PAGES
    if page.name != "tutorial.md"  # test_tutorial.py follows that one in order
    for block in re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for line in block.splitlines()
    if re.match(r"(\$ )?locotune ", line)
]


def write_log(path):
    run = lt.simulate(lt.PDHand(frequency=62, damping=1.1), lt.Reach(), rate=90)
    names = [f"{name}_{axis}" for name in ("target_position", "position") for axis in "xyz"]
    rows = np.c_[run.time, run.target_position, run.position]
    np.savetxt(path, rows, delimiter=",", header=",".join(["time", *names]), comments="")


WRITERS = {
    ".h5": lambda path: lt.save(lt.example_motion(), path),
    ".csv": lambda path: lt.save_csv(lt.example_motion(), path),
}


def capture_for_a_moment(arguments, folder):
    env = os.environ | {"XR_RUNTIME_JSON": str(mock.build(folder)), "LT_MOCK": "none"}
    with subprocess.Popen([LOCOTUNE, *arguments], cwd=folder, env=env) as process:
        mock.wait_until(lambda: journal_size(folder / arguments[1]) > 20_000)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert lt.load(folder / arguments[1]).tracked.all()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_of_the_manual(command, call, tmp_path):
    arguments = shlex.split(command, comments=True)[1:]
    if arguments[0] == "capture":
        capture_for_a_moment(arguments, tmp_path)
        return
    for word in arguments[:2] if arguments[0] == "convert" else arguments:
        if word.startswith("my_laws.py"):
            (tmp_path / "my_laws.py").write_text(code_of(ROOT / "docs/laws.md")[0], "utf-8")
        if write := write_log if "-log-" in word else WRITERS.get(Path(word).suffix):
            write(tmp_path / word)
    assert call(LOCOTUNE, *arguments, cwd=tmp_path)
