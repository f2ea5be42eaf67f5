"""Logs of games, and finding where and why a replay parts from one."""

import json
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import locotune as lt
from cases import waving
from test_cli import PNG, run  # noqa: F401
from validation.references import hands as reference

MOTION = waving(seconds=5)
MIRRORS = {"position": (1, 1, -1), "rotation": (-1, -1, 1, 1), "velocity": (1, 1, -1)}


def game(model, rate=50):
    """A log from the float64 reference, which shares nothing with the replay."""
    state = reference.run(model, MOTION, rate).isel(set=0)
    time = np.arange(state.sizes["time"]) / rate
    position, rotation, _ = reference.read(MOTION, "right", time)
    log = state[[*MIRRORS, "angular_velocity"]].assign_coords(
        time=time, axis=[*"xyz"], quat=[*"xyzw"]
    )
    return log.assign(
        target_position=(("time", "axis"), position), target_rotation=(("time", "quat"), rotation)
    )


def as_text(log, **options):
    """As the logger writes it, in Unity's axes."""
    columns = {"time": log.time.values}
    for name, own in log.items():
        mirror = (-1, -1, 1) if "angular" in name else MIRRORS[name.split("_")[-1]]
        columns |= {f"{name}_{k}": v for k, v in zip("xyzw", (own.values * mirror).T, strict=False)}
    table = pd.DataFrame(columns).to_csv(index=False, float_format="%.9g", **options)
    return f"# locotune_log_version 1\n{table}"


@pytest.fixture
def load_log(tmp_path):
    def load(text):
        (tmp_path / "log.csv").write_text(text)
        return lt.load_log(tmp_path / "log.csv")

    return load


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_a_log_is_laid_out_like_a_simulation(load_log, options):
    log = load_log(as_text(game(lt.PDHand(), 90), **options) + "5.01,0.2")
    simulated = lt.simulate(lt.PDHand(), MOTION, rate=90)
    assert log.rate == 90
    xr.testing.assert_allclose(log, simulated[list(log)], atol=2e-4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("version 1", "version 2"), "version is 2"),
        (lambda text: text.replace("\n0.1,", "\n#"), "line 9 comes 0.04 s after"),
        (lambda text: text.replace("\n0.1,", "\n0.1,?!"), "line 8: column 'position_x'"),
        (lambda text: text.replace(",rotation_w", ",w"), "no column rotation_w"),
        (lambda text: "time,head_position_x\n0,1\n", "not a log"),
        (lambda text: "", "not a log"),
    ],
)
def test_a_bad_log_names_its_fault(load_log, change, message):
    with pytest.raises(lt.FormatError, match=message):
        load_log(change(as_text(game(lt.PDHand()))))


@pytest.mark.parametrize("kind", [lt.PDHand, lt.PIDHand, lt.VelocityHand, lt.JointHand])
def test_the_same_model_agrees(kind):
    result = lt.compare(kind(), game(kind(), 72))
    assert (result.agrees, result.first_step, result.cause) == (True, None, None)
    assert result.position_max < 1e-5
    assert "agree at every step" in str(result)


def test_as_a_recording_a_log_is_its_target(tmp_path):
    (tmp_path / "log.csv").write_text(as_text(game(lt.PDHand())))
    motion = lt.load(tmp_path / "log.csv", device="right")
    xr.testing.assert_allclose(motion, lt.resample(MOTION, 50), atol=1e-7)


def test_a_log_may_start_in_flight():
    soft = lt.PDHand(frequency=5)
    assert lt.compare(soft, game(soft).isel(time=slice(100, None))).position_max < 1e-5


@pytest.mark.parametrize(
    ("real", "cause"),
    [
        (lt.PDHand(gravity=0), "gravity is 0 m/s^2, not 9.81"),
        (lt.PDHand(frequency=31.4), "frequency is 31.4 1/s, not 50"),
        (lt.PDHand(rotation_damping=2.5), "rotation_damping is 2.5, not 0.9"),
        (lt.PDHand(max_angular_velocity=7), "max_angular_velocity is 7 rad/s"),
        (lt.PDHand(frequency=9, damping=0.3), "several do: frequency is 9 1/s and damping is 0.3"),
    ],
)
def test_a_setting_that_differs_is_named(real, cause):
    log, ours = game(real), game(lt.PDHand())
    result = lt.compare(lt.PDHand(), log)
    assert cause in result.cause
    distance = np.linalg.norm(log.position - ours.position, axis=1)
    angle = np.degrees(
        reference.length(reference.turn_between(log.rotation.values.T, ours.rotation.values.T))
    )
    assert result.first_step == np.argmax((distance > 1e-3) | (angle > 0.1))
    assert_allclose(result.position_rms, np.sqrt(np.mean(distance**2)), atol=1e-6)


def disturbed(move, speed):
    """The hand is moved, or struck, in step 120."""
    log = game(lt.PDHand())
    state = {name: log[name].values[120] for name in [*MIRRORS, "angular_velocity"]}
    state |= {"position": state["position"] + move, "velocity": state["velocity"] + speed}
    rest = lt.resample(MOTION, 50).isel(time=slice(121, None))
    after = lt.simulate(lt.PDHand(initial=state), rest)
    for name, value in state.items():
        log[name].values[120:] = [value, *after[name].values]
    return log


def test_an_event_in_the_game_is_named():
    late, asleep = game(lt.PDHand()), game(lt.PDHand())
    for name in ("target_position", "target_rotation"):
        late[name].values[:-1] = late[name].values[1:].copy()
    asleep.position.values[120:] = asleep.position.values[119]
    asleep.velocity.values[120:] = 0
    assert "a step late" in lt.compare(lt.PDHand(), late).cause
    for log, cause in (
        (disturbed(0.02, 1), "collision"),
        (disturbed(1, 0), "teleport"),
        (asleep, "asleep"),
    ):
        result = lt.compare(lt.PDHand(), log)
        assert (result.first_step, cause in result.cause) == (120, True), result


@pytest.mark.parametrize("real", [lt.PIDHand(gravity=0), lt.VelocityHand(gravity=0)], ids=repr)
def test_another_law_in_free_flight_is_not_called_a_collision(real):
    """Both hands rest on their target at first, so they part as suddenly as after a blow."""
    result = lt.compare(lt.PDHand(gravity=0), lt.simulate(real, lt.Step(duration=0.6)))
    assert (result.singled_out, "collision" in result.cause) == (False, False)
    assert "another law" in result.cause


def test_a_threshold_is_given_only_as_closely_as_the_log_shows_it():
    cause = lt.compare(lt.Rig(), lt.simulate(lt.Rig(dead_zone=0.5))).cause
    low, high = re.search(r"dead_zone is anywhere from (\S+) to (\S+),", cause).groups()
    assert float(low) <= 0.5 <= float(high) < 0.75


def test_noise_is_not_blamed_on_the_game():
    log = game(lt.PDHand())
    log["position"] = log.position + np.random.default_rng(0).normal(0, 1e-3, log.position.shape)
    assert "noisy" in lt.compare(lt.PDHand(), log).cause


@pytest.mark.parametrize(
    ("real", "change", "input"),
    [
        (lt.WallJumper(leap_y=10), {"leap_y": 12}, lt.controls.Reactive(toward=-1, hold_time=0.2)),
        (lt.SlopeWalker(speed=7), {"speed": 10}, None),
        (lt.SpringClimb(climb_force=700), {"climb_force": 1000}, None),
    ],
    ids=lambda own: type(own).__name__,
)
def test_bodies_are_compared_too(real, change, input):
    log, (name,) = lt.simulate(real, input), change
    assert lt.compare(real, log).agrees
    assert f"{name} is {getattr(real, name):g}" in lt.compare(real.replace(**change), log).cause


def test_a_hand_in_real_physx_agrees_and_its_cap_is_found(shared):
    table = pd.read_csv(shared / "engine-traces/physx/hand_recorded_cap.csv")
    rate = json.loads((shared / "engine-traces/physx/hand_recorded_cap.json").read_text())[
        "rate_hz"
    ]
    names = {
        "position": "out_r_p",
        "rotation": "out_r_q",
        "target_position": "in_r_p",
        "target_rotation": "in_r_q",
    }
    log = xr.Dataset(
        {
            name: (("time", "quat" if "rot" in name else "axis"), table.filter(like=prefix))
            for name, prefix in names.items()
        },
        {"time": np.arange(len(table)) / rate},
    )
    assert lt.compare(lt.PDHand(max_angular_velocity=7), log).agrees
    assert "max_angular_velocity is 7 rad/s" in lt.compare(lt.PDHand(), log).cause


def test_the_plot_shows_both_runs_and_where_they_part():
    result = lt.compare(lt.PDHand(), disturbed(0.02, 1))
    paths, gaps = result.plot()
    assert_allclose(paths.lines[0].get_ydata(), result.log.position[:, 0])
    assert_allclose(paths.lines[3].get_ydata(), result.replay.position[:, 0])
    assert gaps.lines[-1].get_xdata()[0] == 120 / 50
    plt.close()


@pytest.mark.parametrize(
    ("model", "log", "message"),
    [
        (lt.PDHand(damping=[1, 2]), game(lt.PDHand()), "damping is swept"),
        (lt.WallJumper(), game(lt.PDHand()), "no move or jump"),
        (lt.PDHand(), MOTION, "no target_position"),
        (lt.PDHand(), game(lt.PDHand()).drop_isel(time=7), "evenly spaced"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_compared_is_refused(model, log, message):
    with pytest.raises(ValueError, match=message):
        lt.compare(model, log)


def test_the_commands_close_the_loop(run):  # noqa: F811
    assert run("export logger")[0] == 0
    assert "class LocotuneLogger" in Path("LocotuneLogger.cs").read_text()
    assert run("export PDHand frequency=31 -o hand.json")[0] == 0
    assert run("export hand.json damping=1.5 --rate 72,90 -o Hand.cs")[0] == 0
    assert all(part in Path("Hand.cs").read_text() for part in ("= 31f", "= 1.5f", "72 and 90 Hz"))
    assert run("export hand.json -o Hand.cs")[0] == 1

    Path("log.csv").write_text(as_text(game(lt.PDHand(frequency=31))))
    assert "agree at every step" in run("compare hand.json log.csv")[1]
    assert "frequency is 31" in run("compare PDHand log.csv")[1]
    assert all(Path(f"log-compare{n}.png").read_bytes().startswith(PNG) for n in ("", "-2"))


def test_info_and_convert_take_what_load_takes(run):  # noqa: F811
    assert run("convert take.h5 take.csv")[0] == 0
    xr.testing.assert_allclose(lt.load("take.csv"), lt.load("take.h5"), atol=1e-8)
    np.savetxt("bare.txt", np.c_[np.arange(451), 100 * MOTION.position[:, 0]])
    flags = "--columns frame,x,y,z --rate 90 --device left"
    status, out, err = run(f"info bare.txt {flags} -o take.png")
    assert (status, "--handedness" in err, "cm (a device" in out) == (0, True, True)
    assert Path("take.png").read_bytes().startswith(PNG)
    assert run(f"convert bare.txt bare.h5 {flags} --handedness right")[2] == ""
    assert_allclose(lt.load("bare.h5").position, MOTION.position)


def test_a_climbers_log_without_a_position_says_so(tmp_path):
    names = [f"{device}_target_{axis}" for device in ("head", "left", "right") for axis in "xyz"]
    rows = [["time", *names], *([f"{step / 50}", *"1" * len(names)] for step in range(5))]
    (file := tmp_path / "log.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    with pytest.raises(ValueError, match="the log has no position"):
        lt.compare(lt.SpringClimb(), file)


@pytest.mark.parametrize("absent", [["velocity"], ["angular_velocity"]])
def test_a_log_that_starts_in_motion_needs_no_velocities(absent):
    hand = lt.JointHand(rotation_damping=0.5)
    log = game(hand).isel(time=slice(40, None)).drop_vars(absent)
    found = lt.compare(hand, log, tolerance=1e-5, angle_tolerance=1e-2)
    assert found.agrees, found


def test_a_load_starts_with_its_centres_velocity():
    hand = lt.PDHand(holds=lt.loads.Sword())
    log = lt.simulate(hand, MOTION).isel(time=slice(40, None))
    for own in log, log.drop_vars(["velocity", "angular_velocity"]):
        assert lt.compare(hand, own, tolerance=2e-6).agrees


@pytest.mark.parametrize(
    ("hand", "lack"),
    [
        (lt.JointHand(holds=lt.loads.Hammer()), "the engine's own velocities"),
        (lt.PDHand(filter=lt.OneEuro()), "what the script remembers"),
    ],
)
def test_a_start_in_motion_is_named_and_no_setting_is_blamed(hand, lack):
    log = lt.simulate(hand, waving(seconds=1.5), rate=72).isel(time=slice(40, None))
    found = lt.compare(hand, log)
    assert (found.agrees, found.singled_out, lack in found.cause) == (False, False, True)
