"""Godot's step, and what is written for Godot. tests/slow/test_godot_hands.py runs the engine."""

import pickle
import re

import numpy as np
import pytest

import locotune as lt
from awkward_laws import Awkward
from cases import waving
from locotune import toolkits
from locotune.cli import main

HANDS = (lt.PDHand, lt.PIDHand, lt.StablePDHand, lt.VelocityHand, lt.JointHand)
BODY = {"engine": "godot", "linear_damping": 6, "angular_damping": 4, "rig_velocity_x": 0.4}


class Lifting(lt.HandLaw):
    def step(self, hand):
        hand.accelerate(lt.maths.vec3(0, 12, 0))


@pytest.mark.parametrize("holds", [None, lt.loads.Mug()])
def test_a_steady_force_gives_the_speeds_of_damping_first(backend, holds):
    hand = Lifting(engine="godot", linear_damping=20, holds=holds)
    run = lt.simulate(hand, lt.Step(duration=0.2), rate=60)
    steps = np.arange(1, run.sizes["time"] + 1)
    exact = (12 - 9.8) / 20 * (1 - (1 - 20 / 60) ** steps)
    np.testing.assert_allclose(run.velocity.sel(axis="y"), exact, rtol=1e-4)


@pytest.mark.parametrize("kind", [*HANDS, Awkward])
@pytest.mark.parametrize("filter", [None, lt.Smoothing()])
def test_c_agrees_with_python(kind, filter):
    hand, motion = kind(filter=filter, **BODY), waving(seconds=0.5)
    run, plain = lt.simulate(hand, motion, rate=60), hand.run_in_python(motion, rate=60)
    np.testing.assert_allclose(run.position, plain.position, atol=1e-5)
    np.testing.assert_allclose(run.angle_error, plain.angle_error, atol=1e-2)
    other = lt.simulate(hand.replace(engine="unity", gravity=9.8), motion, rate=60)
    assert abs(run.position - other.position).max() > 1e-5


def test_the_linear_form_damps_first():
    hand = lt.PDHand(frequency=6, engine="godot", gravity=0, linear_damping=20)
    run = lt.simulate(hand, lt.Step(), rate=60)
    moved = np.linalg.norm(run.position - run.position[0], axis=1)
    moved = moved[moved > 0][:20] / float(abs(run.target_position - run.position[0]).max())
    response = np.asarray(lt.LinearHand(hand, 60, "position").step_response(1))
    np.testing.assert_allclose(response[response > 0][:20], moved, atol=1e-3)


def test_only_what_is_not_named_takes_godots_default():
    hand = lt.PDHand(engine="godot", linear_damping=0)
    assert (hand.gravity, hand.linear_damping, hand.angular_damping) == (9.8, 0, 0.1)
    assert hand.replace(engine="unity") == lt.PDHand()
    law = toolkits.GodotXRToolsHand(engine="godot")
    assert (law.gravity, law.linear_damping, law.angular_damping) == (0, 0.1, 0)
    for model in (hand, law, hand.replace(gravity=9.81, angular_damping=0.05)):
        assert lt.export.from_json(lt.export.to_json(model)) == model
        assert pickle.loads(pickle.dumps(model)) == model


def test_what_godots_step_cannot_predict_is_refused(tmp_path):
    with pytest.raises(ValueError, match="godot"):
        lt.PDHand(engine="unreal")
    with pytest.raises(ValueError, match="Godot's are not modelled"):
        lt.PDHand(engine="godot", scene=lt.scenes.Table())
    with pytest.raises(ValueError, match="leave out its engine"):
        lt.SpringClimb(law=lt.PDHand(engine="godot"))
    with pytest.raises(ValueError, match=r"\.gd file"):
        lt.export.unity(lt.PDHand(engine="godot"), tmp_path / "Hand.cs")
    with pytest.raises(ValueError, match="no script for Godot"):
        lt.export.godot(lt.SpringClimb(), tmp_path / "climb.gd")
    assert not list(tmp_path.iterdir())


def turning(speed):
    time = np.arange(120) / 120
    half = speed * time[:, None] / 2
    return lt.make_motion(
        time, right=((0, 1, 0), np.c_[np.sin(half), 0 * half, 0 * half, np.cos(half)])
    )


@pytest.mark.parametrize(
    ("values", "speed", "expected"),
    [
        ({}, 5, set()),
        ({}, 60, {"jolt_spin_cap"}),
        ({}, 0.1, {"dead_zone"}),
        ({"linear_damping": 2}, 5, {"added_linear_damping"}),
        ({"engine": "unity", "linear_damping": 2}, 60, set()),
    ],
)
def test_check_knows_godots_traps(values, speed, expected):
    hand = lt.PDHand(**{"engine": "godot"} | values)
    names = {finding.name for finding in lt.check(hand, turning(speed), rate=120)}
    assert names & {"jolt_spin_cap", "dead_zone", "added_linear_damping"} == expected


def test_a_log_from_godot_is_not_mirrored(tmp_path):
    names = (f"{of}position_{axis}" for of in ("", "target_") for axis in "xyz")
    rows = "\n".join([",".join(["time", *names]), *(f"0.0{i},0,0,1,0,1,2" for i in range(5))])
    (path := tmp_path / "log.csv").write_text(f"# locotune_log_version 1 engine godot\n{rows}")
    assert lt.load_log(path).position[0, 2] == 1
    assert lt.load(path).position[0, 0, 2] == 2
    assert lt.load_log(path, handedness="left").position[0, 2] == -1


def test_a_hand_with_godots_step_keeps_godots_words_and_axes(tmp_path):
    hand = lt.JointHand(engine="godot", holds=lt.loads.Sword())
    lt.export.godot(hand, tmp_path / "hand.gd")
    assert not re.search("## .*(Unity|Rigidbody)", (tmp_path / "hand.gd").read_text())
    lt.export.unity(hand, tmp_path / "hand.txt")
    assert re.search(r"(?s)60 Hz.*Centre Z +-0.35", (tmp_path / "hand.txt").read_text())


def test_the_command_line_writes_gdscript(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "VelocityHand", "scale=0.5", "engine=godot"]) == 0
    text = (tmp_path / "VelocityHand.gd").read_text()
    assert "@export var law_scale: float = 0.5" in text
    assert "Tuned for 60 Hz" in text
    assert main(["export", "logger", "--engine", "godot"]) == 0
    assert "extends Node" in (tmp_path / "locotune_logger.gd").read_text()
    assert main(["tune", "PDHand", "Reach", "--evaluations", "300", "-o", "hand.gd"]) == 0
    assert "extends RigidBody3D" in (tmp_path / "hand.gd").read_text()
    assert main(["export", "PDHand", "--engine", "godot", "-o", "Hand.cs"]) != 0
