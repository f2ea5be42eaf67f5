"""The 2D scripts and the logger under each of Unity's settings for Active Input Handling."""

from pathlib import Path

import pytest
from unity_game import build

import locotune as lt

FOLDER = Path(__file__).with_name("unity_input")
OLD, NEW = "ENABLE_LEGACY_INPUT_MANAGER", "ENABLE_INPUT_SYSTEM"
FROM_THE_MANAGER = "0.25 True"
FROM_DEVICES = {
    "nothing": "0 False",
    "aKey": "-1 False",
    "leftArrowKey+spaceKey": "-1 True",
    "dKey": "1 False",
    "aKey+rightArrowKey": "0 False",
    "pad": "-0.5 False",
    "pad+south+rightArrowKey": "1 True",
}


@pytest.mark.parametrize("defines", [[NEW], [OLD], [OLD, NEW], []], ids=str)
def test_a_script_reads_the_input_that_the_project_has(call, unavailable, tmp_path, defines):
    flags = ["-main:Presses", FOLDER / "Presses.cs", *(f"-define:{name}" for name in defines)]
    flags += [FOLDER / "InputSystem.cs"] * (NEW in defines)
    game = build(call, unavailable, tmp_path, [lt.WallJumper(), lt.SlopeWalker()], 50, *flags)
    expected = [own if defines == [NEW] else FROM_THE_MANAGER for own in FROM_DEVICES.values()]
    said = call("mono", game, *FROM_DEVICES).splitlines()
    assert said[0::3] == said[1::3] == said[2::3] == expected
