"""Exported hands and filters, the logger, and docs/godot.md, in real headless Godot."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from awkward_laws import Awkward, Blend
from cases import waving
from locotune import toolkits
from locotune.laws.gdscript_names import is_reserved
from random_laws import random_law
from test_docs import ROOT
from test_toolkits import MODELS as TOOLKITS
from test_toolkits import label
from validation.engines import godot

RATE = 90
PHYSICS = ("GodotPhysics3D", "Jolt Physics")
ODD_DEFAULTS = {
    "physics/3d/default_gravity": 4.0,
    "physics/3d/default_linear_damp": 3.0,
    "physics/3d/default_angular_damp": 2.0,
}
RIDING = {"rig_velocity_x": 0.3, "rig_velocity_z": -0.5, "linear_damping": 0.4, "gravity": 3}
DAMPED = {"linear_damping": 5, "angular_damping": 4}
FIRM = {"stiffness": 1e5, "damping": 1000, "rotation_stiffness": 3000, "rotation_damping": 40}
HANDS = (lt.PDHand, lt.PIDHand, lt.StablePDHand, lt.VelocityHand, lt.JointHand)
ON_SWINGS = [
    *(kind() for kind in HANDS),
    *(kind(engine="godot", **DAMPED) for kind in HANDS),
    *(kind(holds=lt.loads.Sword()) for kind in HANDS[:-1]),
    lt.JointHand(holds=lt.loads.Mug(), **FIRM),
    *(kind(**RIDING) for kind in HANDS),
    *TOOLKITS,
    lt.OneEuro(),
    lt.Smoothing(),
    lt.PIDHand(filter=lt.OneEuro(), feed_forward=False, **RIDING),
    lt.PDHand(max_angular_velocity=7, engine="godot"),
    lt.JointHand(max_force=900, max_torque=20),
    toolkits.XRIHand(filter=toolkits.XRISmoothing()),
]
# These lose their target and tumble. After some seconds of that, `simulate` parts even from itself.
ON_FIRST_SWINGS = [
    lt.JointHand(holds=lt.loads.Sword()),
    lt.JointHand(holds=lt.loads.Mug(), acceleration_drive=True, engine="godot"),
    toolkits.GodotXRKitHand(engine="godot", holds=lt.loads.Mug(inertia_x=0.01, inertia_y=0.01)),
]
THROWING = [lt.PDHand(throws=kind(), holds=lt.loads.Mug()) for kind in lt.throws.READY.values()]
ON_WAVING = [
    Awkward(**RIDING),
    Awkward(filter=Blend(), engine="godot"),
    *(random_law(seed, base)() for base in (lt.HandLaw, lt.Filter) for seed in range(12)),
]


@pytest.fixture(scope="module", autouse=True)
def engine(unavailable):
    try:
        print("Godot", godot.version())
    except godot.Unavailable as lack:
        unavailable(str(lack))


@pytest.fixture(scope="module")
def swings(shared):
    """Godot's poses have no sign, so a script starts with the quaternion whose w is positive."""
    take = lt.load(shared / "recordings/beatsaber-quest2.bsor").sel(time=slice(60, 70))
    position, rotation = (take[k].sel(device="right").values for k in ("position", "rotation"))
    return lt.make_motion(take.time, right=(position, rotation * np.sign(rotation[0, 3])))


def play(folder, physics, runs):
    """Run each model's script on the targets of its run, all in one game."""
    script = Path(__file__).with_name("godot").joinpath("hands.gd").read_text()
    godot.write_project(folder, script, RATE, {"physics/3d/physics_engine": physics} | ODD_DEFAULTS)
    lt.export.logger(folder / "logger.gd")
    cases = []
    for i, (model, run) in enumerate(runs):
        lt.export.godot(model, folder / f"script{i}.gd", rate=RATE)
        np.c_[run.target_position, run.target_rotation].astype("<f4").tofile(folder / f"poses{i}")
        riding = [model.values.get(f"rig_velocity_{axis}", 0) for axis in "xyz"]
        rig = ("RigidBody3D", "CharacterBody3D")[i % 2] if any(riding) else ""
        cases.append({"poses": f"poses{i}", "riding": riding, "rig": rig})
    (folder / "cases.json").write_text(json.dumps(cases))
    godot.run(folder, ticks=max(run.sizes["time"] for _, run in runs) + 3, rate=RATE)


@pytest.fixture(scope="module")
def runs(swings):
    pairs = [(model, swings) for model in ON_SWINGS]
    pairs += [
        (model, swings.isel(time=slice(swings.sizes["time"] // 5))) for model in ON_FIRST_SWINGS
    ]
    pairs += [(model, waving(seconds=2)) for model in ON_WAVING]
    return [(m, lt.simulate(m, motion, rate=RATE)) for m, motion in pairs]


@pytest.fixture(scope="module", params=PHYSICS)
def game(request, runs, tmp_path_factory):
    play(folder := tmp_path_factory.mktemp("godot"), request.param, runs)
    return folder


@pytest.mark.parametrize(
    ("index", "model"),
    list(enumerate([*ON_SWINGS, *ON_FIRST_SWINGS, *ON_WAVING])),
    ids=lambda value: label(value) if isinstance(value, lt.Model) else None,
)
def test_a_script_follows_simulate(game, runs, index, model):
    run = runs[index][1]
    if isinstance(model, lt.Filter):
        seen = np.fromfile(game / f"seen{index}.bin", "<f4").reshape(-1, 7)
    else:
        log = lt.load_log(game / f"log{index}-1.csv")
        seen = np.c_[log.position, log.rotation]
    seen = seen[: run.sizes["time"]]
    apart = np.linalg.norm(seen[:, :3] - run.position.values, axis=1).max()
    turn = Rotation.from_quat(seen[:, 3:]) * Rotation.from_quat(run.rotation.values).inv()
    angle = np.degrees(turn.magnitude()).max()
    print(f"{apart:.1e} m, {angle:.1e} degrees")
    assert (apart < 1e-4, angle < 0.05) == (True, True)


def test_those_swings_pass_jolts_cap(runs):
    assert np.linalg.norm(runs[3][1].angular_velocity, axis=1).max() > 50


@pytest.mark.parametrize("physics", PHYSICS)
def test_a_script_throws_as_a_sweep_says(physics, tmp_path):
    script = lt.handling.Throw(duration=1)
    runs = [(m, lt.simulate(m.replace(throws=None), script, rate=RATE)) for m in THROWING]
    play(tmp_path, physics, runs)
    (time,) = script.releases()
    position, rotation = script.pose("right", time + np.array([-1e-6, 1e-6]))
    for i, model in enumerate(THROWING):
        seen = np.fromfile(tmp_path / f"seen{i}.bin", "<f4").reshape(-1, 7)
        thrown = seen[int(np.ceil(time * RATE)), :3]
        centre = [getattr(model.holds, f"centre_{axis}") for axis in "xyz"]
        real = np.diff(position + Rotation.from_quat(rotation).apply(centre), axis=0)[0] / 2e-6
        result, speeds = lt.sweep(model, script, rate=RATE), np.linalg.norm([thrown, real], axis=1)
        assert speeds[0] / speeds[1] == pytest.approx(float(result.speed_kept), rel=1e-3)
        astray = np.degrees(np.arccos(thrown @ real / speeds.prod()))
        assert astray == pytest.approx(float(result.direction_error), abs=0.05)


class Feeling(lt.HandLaw):
    touched = lt.State(False)

    def step(self, hand):
        self.touched = self.touched or hand.touching
        hand.velocity = 10 * hand.error


@pytest.mark.parametrize("physics", PHYSICS)
@pytest.mark.parametrize("threaded", [False, True])
def test_a_floor_stops_a_hand_and_restart_brings_it_back(physics, threaded, tmp_path):
    script = Path(__file__).with_name("godot").joinpath("floor.gd").read_text()
    settings = {"physics/3d/physics_engine": physics, "physics/common/physics_interpolation": True}
    settings["physics/3d/run_on_separate_thread"] = threaded
    godot.write_project(tmp_path, script, RATE, settings)
    mug = lt.loads.Mug(centre_x=0, centre_y=0, centre_z=0, height=0.1)
    firm = lt.JointHand(holds=mug, interpolation=True, max_force=100)
    for i, model in enumerate([Feeling(holds=mug), firm, lt.PDHand(holds=mug, frequency=8)]):
        lt.export.godot(model, tmp_path / f"script{i}.gd", rate=RATE)
    said = dict(re.findall(r"(?m)^(\w+) (\[.*)", godot.run(tmp_path, ticks=200, rate=RATE)))
    touched, resting, restarted = (json.loads(said[k]) for k in ("touched", "resting", "restarted"))
    assert touched == [False, True]
    np.testing.assert_allclose(resting, 0.05, atol=0.025)  # Jolt lets a body sink by 20 mm
    np.testing.assert_allclose(restarted, 3, atol=0.005)


WARNINGS = """untyped_declaration unsafe_property_access unsafe_method_access unsafe_call_argument
    shadowed_variable shadowed_variable_base_class shadowed_global_identifier unused_variable
    unused_parameter unused_private_class_variable integer_division narrowing_conversion
    incompatible_ternary unreachable_code confusable_local_declaration"""


def test_the_scripts_are_typed_and_give_the_editor_no_warning(tmp_path):
    models = [*ON_SWINGS, *THROWING, *ON_FIRST_SWINGS]
    loading = f"""extends Node
func _ready() -> void:
	for i: int in {len(models) + 1}:
		load("res://script%d.gd" % i)
"""
    as_errors = {f"debug/gdscript/warnings/{name}": 2 for name in WARNINGS.split()}
    godot.write_project(tmp_path, loading, settings=as_errors)
    lt.export.logger(last := tmp_path / f"script{len(models)}.gd")
    for i, model in enumerate(models):
        lt.export.godot(model, tmp_path / f"script{i}.gd")
    godot.run(tmp_path, ticks=1)
    last.write_text("extends Node\nvar untyped = 1\n")
    with pytest.raises(RuntimeError, match="no static type"):
        godot.run(tmp_path, ticks=1)


def test_every_name_that_a_body_inherits_is_reserved(tmp_path):
    listing = """extends Node
func _ready():
	for kind in ["RigidBody3D", "CharacterBody2D"]:
		for member in (ClassDB.class_get_property_list(kind) + ClassDB.class_get_method_list(kind)
				+ ClassDB.class_get_signal_list(kind)):
			print("member ", member.name)
"""
    godot.write_project(tmp_path, listing)
    names = re.findall(r"(?m)^member ([a-z]\w*)$", godot.run(tmp_path, ticks=1))
    assert len(names) > 500
    free = [name for name in names if not is_reserved(name)]
    if godot.version().startswith("4.6"):  # a later Godot adds names, which is no fault of ours
        assert not free
    assert len(free) < len(names) / 10


@pytest.fixture(params=PHYSICS)
def example(request, tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "examples/godot", tmp_path / "game")
    change(folder / "project.godot", "Jolt Physics", request.param)
    monkeypatch.chdir(folder)
    return folder


def change(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def test_the_page_leads_from_a_log_to_a_script_that_scores_as_predicted(example, call):
    tools = [Path(sys.executable).parent, Path(godot.executable()).parent, os.environ["PATH"]]
    env, names = os.environ | {"PATH": os.pathsep.join(map(str, tools))}, {}
    hidden = re.findall(r"@export var (\w+) := ([\d.]+)", (example / "hand.gd").read_text())
    page = (ROOT / "docs/godot.md").read_text("utf-8")
    for kind, block in re.findall(r"```(bash|py)\n(.*?)```", page, re.DOTALL):
        if kind == "py":
            exec(block, names)
        else:
            said = call("sh", "-ec", f"exec 2>&1\n{block}", cwd=example, env=env)
            assert "ERROR" not in said
    print(said)

    assert len(hidden) == 4
    for name, value in hidden:
        print(name, value, names["found"].parameters[name])
        assert names["found"].parameters[name] == pytest.approx(float(value), rel=0.01)
    best, log = names["best"], lt.load_log("run-2.csv")
    predicted = lt.sweep(best.model, names["motion"], rate=RATE)
    hand, target = (Rotation.from_quat(log[name]) for name in ("rotation", "target_rotation"))
    errors = {
        "position_rms": np.linalg.norm(log.position - log.target_position, axis=1),
        "angle_rms": np.degrees((hand * target.inv()).magnitude()),
    }
    for metric, error in errors.items():
        print(metric, scored := np.sqrt(np.mean(error**2)), float(predicted[metric]))
        assert scored == pytest.approx(float(predicted[metric]), rel=0.01)
    assert lt.compare(best.model, log).agrees
    assert "extends RigidBody3D" in best.html()


GAINS = {"frequency": 7, "damping": 0.8, "rotation_frequency": 11, "rotation_damping": 1.3}


def logged(example):
    lt.export.logger(example / "locotune_logger.gd")
    godot.run(example, ticks=500, rate=RATE)
    return example / "run-1.csv"


def test_godots_step_predicts_a_games_own_script_and_compare_names_its_damping(example):
    change(example / "hand.gd", "can_sleep = false", "can_sleep = false\n\tlinear_damp = 5.0")
    log, close = logged(example), {"tolerance": 1e-5, "angle_tolerance": 1e-3}
    assert lt.compare(lt.PDHand(engine="godot", linear_damping=5.1, **GAINS), log, **close).agrees
    result = lt.compare(lt.PDHand(engine="godot", linear_damping=5, **GAINS), log, tolerance=1e-4)
    assert "added to the body's" in result.cause
    assert 'engine="godot"' in lt.compare(lt.PDHand(linear_damping=5.1, **GAINS), log).cause


@pytest.mark.parametrize("example", PHYSICS[:1], indirect=True)
def test_fit_and_compare_remark_on_unitys_step_in_godots_log(example):
    log = lt.load_log(logged(example)).isel(time=slice(90))
    assert 'engine="godot"' in str(lt.compare(lt.PDHand(), log))
    assert 'engine="godot"' in str(lt.fit(lt.PDHand(), log))
    assert 'engine="godot"' not in str(lt.fit(lt.PDHand(engine="godot"), log))


def test_the_logger_takes_a_hand_that_is_no_rigid_body(example):
    change(example / "main.tscn", "RigidBody3D", "CharacterBody3D")
    (example / "hand.gd").write_text("""extends CharacterBody3D
@export var target: Node3D
func _ready():
	global_transform = target.global_transform
func _physics_process(dt):
	velocity = 0.3 * (target.global_position - global_position) / dt
	move_and_slide()
""")
    hand = lt.VelocityHand(scale=0.3, rotation_scale=0, gravity=0)
    assert lt.compare(hand, logged(example), tolerance=1e-5).agrees


def test_compare_names_the_dead_zone(example):
    change(example / "controller.gd", "0.6 *", "0.05 *")
    shorter = "(turn * signf(turn.w)).get_axis() * (turn * signf(turn.w)).get_angle()"
    change(example / "hand.gd", "axis.normalized() * angle", shorter)
    assert "get_axis()" in lt.compare(lt.PDHand(engine="godot", **GAINS), logged(example)).cause


def test_only_jolt_caps_spin_and_compare_says_so(example):
    change(example / "controller.gd", "0.6 *", "9.0 *")
    change(example / "hand.gd", "11.0", "90.0")
    hand = lt.PDHand(engine="godot", **GAINS | {"rotation_frequency": 90})
    result = lt.compare(hand, logged(example))
    if "Jolt" in (example / "project.godot").read_text():
        assert "Jolt" in result.cause
    else:
        assert result.agrees
