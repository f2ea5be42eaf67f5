"""`locotune capture` as a user meets it."""

import os
import pty
import re
import signal
import subprocess
import sys
import termios

import pytest

import locotune as lt
from capture import mock
from capture.kills import journal_size, start_capture
from locotune.cli import main


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_take_cleanly_however_often_it_comes(runtime, path, name):
    with start_capture(path) as process:
        mock.wait_until(lambda: journal_size(path) > 20_000)
        process.send_signal(getattr(signal, name))
        for _ in range(3):
            process.send_signal(signal.SIGINT)
        output, progress = process.communicate()
    assert process.returncode == 0
    assert re.match(r"Wrote .*\ntracked +head 100.0%.*\nmissed .*\nintervals ", output)
    assert "\r" not in progress
    mock.assert_true(lt.load(path))


@pytest.fixture
def terminal(runtime, path):
    ours, theirs = pty.openpty()
    settings, screen = termios.tcgetattr(theirs), bytearray()

    def read_until(text):
        while not re.search(text, screen.decode()):
            screen.extend(os.read(ours, 4096))

    with start_capture(path, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            yield process, ours, read_until
            process.wait(60)
        finally:
            process.kill()
    assert termios.tcgetattr(theirs) == settings
    os.close(ours)
    os.close(theirs)


def test_on_a_terminal(terminal, path):
    process, keyboard, read_until = terminal
    read_until(r"(?s)Starting in 3.*Starting in 2.*Starting in 1.* Hz  head left right .*markers 0")
    os.write(keyboard, b"a\x1b[A")
    read_until("markers 2")
    process.send_signal(signal.SIGINT)
    read_until("intervals")
    assert lt.load(path).event_detail.values.tolist()[-2:] == ["key a", "key"]


def test_the_live_line_says_when_samples_stop_coming(terminal, runtime):
    process, _, read_until = terminal
    read_until("markers 0")
    runtime.tell("hang")
    read_until("no samples are coming")
    runtime.tell("")
    read_until(r"(?s)no samples are coming.*markers 0")
    process.send_signal(signal.SIGINT)
    read_until("intervals")


def test_ctrl_c_in_the_countdown_leaves_nothing(terminal, path):
    process, _, read_until = terminal
    read_until("Starting in 3")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert not list(path.parent.iterdir())


# A shell in small: Ctrl-Z, then bg. It fails if the job is stopped again.
SHELL = """
import os, signal, subprocess, sys
terminal = os.open(sys.argv[1], os.O_RDWR)
front = "import os, runpy, signal; before = signal.signal(signal.SIGTTOU, signal.SIG_IGN); " \\
    "os.tcsetpgrp(0, os.getpid()); signal.signal(signal.SIGTTOU, before); " \\
    "runpy.run_module('locotune', run_name='__main__')"
job = subprocess.Popen(
    [sys.executable, "-c", front, "capture", sys.argv[2], "--seconds", "2"],
    stdin=terminal, process_group=0,
)
input()
signal.signal(signal.SIGTTOU, signal.SIG_IGN)
job.send_signal(signal.SIGTSTP)
os.waitpid(job.pid, os.WUNTRACED)
os.tcsetpgrp(terminal, os.getpgrp())
job.send_signal(signal.SIGCONT)
print("behind", flush=True)
status = os.waitpid(job.pid, os.WUNTRACED)[1]
if os.WIFSTOPPED(status):
    job.kill()
sys.exit(status != 0)
"""


def test_a_take_sent_to_the_background_is_not_stopped_by_typing(runtime, path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", SHELL, os.ttyname(theirs), path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as shell:
        mock.wait_until(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON)
        print(file=shell.stdin, flush=True)
        assert shell.stdout.readline() == "behind\n"
        os.write(ours, b"ls\n")
        assert shell.wait(60) == 0
    os.close(ours)
    os.close(theirs)
    assert "marker" not in lt.load(path).event_kind


def test_doctor_names_the_runtime_and_its_extensions(runtime, capsys):
    assert main(["doctor"]) == 0
    assert re.search(r"(?s)Mock 1.2.3.*XR_MND_headless.*ready", capsys.readouterr().out)
    runtime.tell("no_headset")
    assert main(["doctor"]) == 0
    assert re.search(r"(?s)Mock 1.2.3.*has no headset", capsys.readouterr().out)
