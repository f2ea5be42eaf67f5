"""What the verbs tell of their input: the side, each recording, traps, and advice."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import locotune as lt
from cases import steady, waving
from test_cli import PNG, run  # noqa: F401


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def left_handed(share=0.02):
    time = np.arange(200) / 100
    pose = np.outer(np.sin(time), (0.1, 0, 0)) + np.array([0, 1.2, 0]), None
    return lt.make_motion(time, left=pose, right=(*pose, time < 2 * share))


@pytest.mark.parametrize("kind", [lt.PDHand, lt.ProjectileRay, lt.OneEuro])
def test_a_hardly_tracked_hand_is_an_error_unless_it_was_named(kind):
    message = r"right hand is tracked for only 2.0% .* left for 100%.*side='left'"
    for model in (kind(), kind().replace()):
        with pytest.raises(ValueError, match=message):
            lt.sweep(model, left_handed())
    assert kind() == kind(side="right")
    assert not lt.sweep(kind(side="right"), left_handed()).diverged
    assert "the right hand, tracked for 50.0%" in str(lt.check(kind(), left_handed(0.5)))


@pytest.mark.parametrize("verb", ["tune PDHand", "sweep PDHand", "recommend"])
def test_the_hololens_take_of_a_left_hand_points_to_it(run, shared, verb):  # noqa: F811
    status, _, err = run(f"{verb} {shared}/recordings/hololens-left.csv")
    assert (status, "only 0.6%" in err, "side=left," in err) == (1, True, True)


TAKES = {"ann": waving(seconds=1, lost=[(0.2, 0.4)]), "bo": waving(seconds=2, seed=2)}


def test_a_sweep_of_several_recordings_is_that_of_each():
    hand = lt.PDHand(frequency=[20, 50])
    for verb in (lt.sweep, lt.simulate):
        both = verb(hand, TAKES)
        for name, motion in TAKES.items():
            alone = verb(hand, motion)
            own = both.sel(motion=name, drop=True).reindex_like(alone)
            xr.testing.assert_equal(own, alone)
    late = both.sel(motion="ann", time=slice(1.01, None))
    assert (late.position.isnull().all(), late.tracked.any()) == (True, False)
    assert list(lt.sweep(hand, list(TAKES.values()), chunks=1).compute().motion) == [0, 1]
    for wrong, message in (([], "empty list"), ([[steady()]], "flat list")):
        with pytest.raises((TypeError, ValueError), match=message):
            lt.sweep(hand, wrong)


def test_each_recording_gets_a_line_beside_their_mean():
    result = lt.sweep(lt.PDHand(frequency=[20, 50, 80]), TAKES).position_rms
    lines = {line.get_label(): line.get_ydata() for line in lt.plot.curve(result).lines}
    assert list(lines) == ["ann", "bo", "mean"]
    assert_allclose(lines["bo"], result.sel(motion="bo"))
    assert_allclose(lines["mean"], result.mean("motion"))
    hand = lt.PDHand(frequency=lt.Range(5, 100))
    fronts = lt.pareto(hand, TAKES, minimize=["lag", "effort"], each=True, evaluations=128)
    assert [line.get_label() for line in lt.plot.pareto(fronts).lines] == ["ann", "bo"]


def test_check_says_which_recording_has_a_trap():
    takes = {"calm": steady(spin=1, seconds=1), "wild": steady(spin=30, seconds=1)}
    findings = lt.check(lt.PDHand(max_angular_velocity=7, frequency=500), takes, rate=90)
    assert findings.names == ["saturated_frequency", "angular_velocity_cap"]
    assert findings["angular_velocity_cap"].text.startswith("[wild]")


def test_the_command_sweeps_several_files_as_they_are_described(run):  # noqa: F811
    for name, motion in zip(("a.txt", "+b.txt"), TAKES.values(), strict=True):
        np.savetxt(name, np.c_[motion.time, 100 * motion.position[:, 0]])
    flags = "--columns time,x,y,z --device right --length-unit cm --handedness right --up y"
    status, out, _ = run(f"sweep PDHand a.txt +b.txt frequency=20,50 {flags} -o out.csv")
    assert (status, "In a.txt it used the right hand" in out) == (0, True)
    table = pd.read_csv("out.csv").set_index(["motion", "frequency"])
    exact = lt.sweep(lt.PDHand(), TAKES["bo"]).position_rms
    assert_allclose(table.position_rms["'+b.txt", 50], exact, rtol=1e-4)
    assert run(f"sweep PDHand a.txt --also +b.txt damping=1,2 {flags} -o out.png")[0] == 0
    assert Path("out.png").read_bytes().startswith(PNG)
    assert "how to read a recording" in run("sweep PDHand Sine --length-unit cm")[2]


def test_check_gives_the_takes_own_spin_and_not_the_hands():
    hand = lt.VelocityHand(max_angular_velocity=7, max_angular_velocity_change=20)
    finding = lt.check(hand, steady(spin=153, seconds=1), rate=90)["angular_velocity_cap"]
    assert_allclose([finding.numbers["peak"], finding.numbers["needed"]], [153, 20], rtol=2e-3)


def test_check_finds_the_kick_of_a_pid():
    """These gains barely overshoot a target that is already there when the hand starts."""
    hand = lt.PIDHand(kp=1500, ki=1, kd=40)
    x = lt.simulate(hand.replace(gravity=0), lt.Step()).position.sel(axis="x")
    finding = lt.check(hand)["ringing"]
    assert_allclose(finding.numbers["overshoot"], (x.max() - x[0]) / 0.1 - 1, atol=1e-3)
    assert finding.numbers["overshoot"] > 0.7
    assert_allclose(finding.numbers["margin"], lt.linearize(hand).phase_margin)
    assert "derivative_on_measurement" in finding.text


def test_a_margin_that_is_thin_without_ringing_is_a_trap():
    assert "thin_position_margin" in lt.check(lt.VelocityHand(damping=1.3), rate=90)
    assert not lt.check(lt.VelocityHand(), rate=90)


def test_advice_about_the_start_can_be_followed_on_the_command_line(run):  # noqa: F811
    line = "sweep SpringClimb PushOff scene=Wall scene_distance=0.1"
    status, _, err = run(line)
    assert (status, "initial_position=x,y,z" in err, "initial={" in err) == (1, True, False)
    assert run(f"{line} initial_position=0,0.5,1")[0] == 0
    assert run("export WallJumper initial_velocity=1,2 initial_facing=-1 -o j.json")[0] == 0
    assert lt.export.from_json("j.json").initial == lt.BodyState(velocity=(1, 2), facing=-1)
    assert run("export SpringClimb initial_left_velocity=0,1,0 -o c.json")[0] == 0
    assert lt.export.from_json("c.json").initial.left.velocity == (0, 1, 0)


def test_hands_under_the_floor_are_named_with_a_cure_that_works(run):  # noqa: F811
    low = lt.aims.Aim(height=-0.4, head_y=0).motion()
    with pytest.warns(UserWarning, match="under the floor for 100% of the take, 0.4 m"):
        assert np.isnan(lt.sweep(lt.ProjectileRay(), low).reach)
    assert lt.check(lt.ProjectileRay(), low).names == ["under_the_floor"]
    lt.save(low, "low.h5")
    status, _, err = run("sweep ProjectileRay low.h5 velocity=5,10")
    assert (status, "All-NaN" in err) == (1, False)
    (cure,) = re.findall(r"initial_position=[\d.,]*\d", err)
    assert run(f"sweep ProjectileRay low.h5 velocity=5,10 {cure}")[0] == 0


def test_the_optimums_legend_leaves_a_narrow_map_its_size():
    hand = lt.PDHand(rotation_frequency=np.linspace(20, 90, 8), rotation_damping=[0.5, 1, 2])
    metric, widths = lt.sweep(hand, lt.Swing(duration=0.5)).angle_rms, []
    for optimum in (None, "min"):
        figure, ax = plt.subplots(figsize=(3.3, 2.5), layout="constrained")
        lt.plot.heatmap(metric, optimum=optimum, ax=ax)
        figure.draw_without_rendering()
        widths.append(ax.get_window_extent().width)
    assert widths[1] > 0.95 * widths[0]
    assert ax.get_legend().get_window_extent().width < widths[1]


def test_a_yes_or_no_metric_has_no_contours_and_failure_is_dark():
    speeds, heights = np.linspace(1, 12, 8), np.linspace(0.5, 8, 8)
    jumper = lt.WallJumper(leap_y=speeds, jump_height=heights, goal=lt.Goal(bottom=6))
    ax = lt.plot.heatmap(lt.sweep(jumper).goal_reached)
    (mesh,) = ax.collections
    assert set(mesh.get_array().ravel()) == {0, 1}
    assert sum(mesh.to_rgba(0)[:3]) < 0.7 * sum(mesh.to_rgba(1)[:3])
    assert [text.get_text() for text in mesh.colorbar.ax.get_yticklabels()] == ["no", "yes"]


def test_a_failed_answer_gives_no_script_unless_forced(run):  # noqa: F811
    failed = SimpleNamespace(model=lt.SpringClimb(), failure="explodes")
    with pytest.raises(ValueError, match="no answer: it explodes"):
        lt.export.unity(failed, "Climb.cs")
    document = f'{{"failure": "explodes", "tuned_model": {lt.export.to_json(failed.model)}}}'
    Path("failed.json").write_text(document)
    assert run("export failed.json -o Climb.cs")[0] == 1
    assert not Path("Climb.cs").exists()
    assert run("export failed.json -o Climb.cs --force")[0] == 0
    lt.export.unity(failed, "Forced.cs", force=True)
    assert "class Forced" in Path("Forced.cs").read_text()


def test_a_name_that_the_pipe_cannot_encode_is_still_printed(tmp_path):
    command = [sys.executable, "-m", "locotune", "export", "PDHand", "-o", tmp_path / "左手.json"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"Wrote" in subprocess.run(command, env=env, capture_output=True, check=True).stdout
