"""The tutorial, followed in order in an empty folder. test_install.py covers its first block."""

import os
import re
import sys
from pathlib import Path

import pytest

from pages import ROOT

NUMBER = re.compile(r"\d+(?:\.\d+)?")


def steps():
    """Each command, with the lines that the page shows of its output."""
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    install, *blocks = re.findall(r"```(?:sh|console)\n(.*?)```", page, re.DOTALL)
    assert "pip install ." in install
    for block in blocks:
        command, *shown = block.removeprefix("$ ").splitlines()
        yield command, [line for line in shown if line != "..."]


def words(line):
    return NUMBER.sub("0", line).split()


def numbers(line):
    return [float(number) for number in NUMBER.findall(line)]


def test_the_tutorial_prints_what_it_shows(call, tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in steps():
        printed = iter(call("sh", "-c", command, cwd=tmp_path, env=env).splitlines())
        for line in shown:
            same = next((other for other in printed if words(other) == words(line)), None)
            assert same, f"{command} does not print: {line}"
            # Instruction sets round differently, so a search may end on a neighbouring set.
            assert numbers(same) == pytest.approx(numbers(line), rel=0.03), command
    script = (tmp_path / "PhysicsHand.cs").read_text(encoding="utf-8")
    assert "Fixed Timestep to 0.01111111" in script
    assert float(re.search(r"frequency = ([\d.]+)f", script)[1]) == pytest.approx(26.2, rel=0.03)
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"take.h5", "take.png", "overshoot.png", "PhysicsHand.cs", "report.html"}
