"""A list of values has the labels that a user finds in the game."""

import re

import pytest

import locotune as lt

# The public numbers of Player.cs in Another Axiom's GorillaLocomotion, by our names for them.
PLAYER = {
    "velocity_history": "velocityHistorySize",
    "max_arm_length": "maxArmLength",
    "unstick_distance": "unStickDistance",
    "launch_threshold": "velocityLimit",
    "max_jump_speed": "maxJumpSpeed",
    "jump_multiplier": "jumpMultiplier",
    "hand_radius": "minimumRaycastDistance",
    "slide_factor": "defaultSlideFactor",
    "precision": "defaultPrecision",
}


def test_a_gorilla_climbers_values_are_labelled_as_in_player_cs(tmp_path):
    values = dict(zip(PLAYER, (5, 1.25, 0.75, 0.3, 7, 1.5, 0.04, 0.02, 0.99), strict=True))
    model = lt.GorillaClimb(**values, hand_offset_x=0.01, hand_offset_z=0.03, gravity=9)
    lt.export.unity(model, tmp_path / "values.txt")
    lines = (tmp_path / "values.txt").read_text().partition("values:\n")[2].splitlines()
    listed = dict(re.split(r" {2,}", line.strip())[:2] for line in lines)
    expected = {re.sub("(?=[A-Z])", " ", PLAYER[k]).title(): str(v) for k, v in values.items()}
    for side, x in ("Right", "0.01"), ("Left", "-0.01"):
        offsets = zip("XYZ", (x, "0", "-0.03"), strict=True)
        expected |= {f"{side} Hand Offset {axis}": value for axis, value in offsets}
    assert {label: value for label, value in listed.items() if ">" not in label} == expected
    assert listed["Project Settings > Physics > Gravity Y"] == "-9"
    docs = {name: one.doc for name, one in model.parameters.items() if "hand_offset" not in name}
    assert [name for name, doc in docs.items() if doc not in "\n".join(lines)] == ["still_speed"]


def test_a_cs_file_that_is_only_a_list_says_so(tmp_path):
    with pytest.warns(lt.export.NoScriptWarning, match="only lists its values"):
        lt.export.unity(lt.GorillaClimb(), tmp_path / "Gorilla.cs")
    text = (tmp_path / "Gorilla.cs").read_text()
    assert "has no script for Unity" in text
    assert "Velocity Limit" in text
