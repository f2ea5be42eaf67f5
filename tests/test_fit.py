"""`fit` and `retime`."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import locotune as lt
from cases import waving
from locotune import Range
from validation import parity
from validation.parity import physx

MOTION = waving(seconds=3, lost=[(1, 1.2)])
GAINS = {"frequency": 23, "damping": 0.7, "rotation_frequency": 41, "rotation_damping": 1.3}
SPACE = lt.PDHand(
    **{k: Range(1, 300, log=True) if v > 2 else Range(0.1, 3) for k, v in GAINS.items()}
)
LOG = lt.simulate(lt.PDHand(**GAINS), MOTION, rate=72)
QUICK = {"evaluations": 200}
TRACES = {
    "hand_low_gains": [],
    "hand_recorded_50": [],
    "hand_recorded_90": [],
    "hand_recorded_cap": [],
    "hand_spin_cap": [],
    "hand_step_position": ["rotation_frequency", "rotation_damping"],
    "hand_step_rotation": [],
    "hand_sweep": [],
}


@pytest.mark.parametrize(("name", "unexcited"), TRACES.items())
def test_the_gains_of_physx_are_recovered(request, name, unexcited, monkeypatch):
    # Most traces have the default gains, from which the search would otherwise start.
    wrong = dict(zip(GAINS, (150, 2.5, 10, 2.5), strict=True))
    monkeypatch.setattr("locotune.analysis.space.Space.defaults", lambda _: wrong)
    recorded = name.startswith("hand_recorded")  # other people's motion, which is not kept here
    folder = request.getfixturevalue("shared") / "engine-traces" if recorded else parity.TRACES
    path = folder / "physx" / f"{name}.json"
    trace, table = json.loads(path.read_text()), pd.read_csv(path.with_suffix(".csv"))
    truth, motion = physx.hand_options(trace), physx.targets(trace, table)
    body = physx.columns(table, "out_body", "p") * physx.MIRROR["p"]
    position, rotation = (physx.columns(table, "out_r", s) * physx.MIRROR[s] for s in "pq")
    log = xr.Dataset(
        {"position": (("time", "axis"), position - body), "rotation": (("time", "quat"), rotation)},
        {"time": table["time"].to_numpy()},
    )
    rig = zip("xyz", physx.vector(trace["initial"]["body"], "v"), strict=True)
    known = truth | {f"rig_velocity_{axis}": v for axis, v in rig}
    known["gravity"] *= trace["hand"]["gravity"]
    space = lt.PDHand(**known | SPACE.given, initial=physx.hand_start(trace, "r"))
    found = lt.fit(space, log, motion, **QUICK)
    assert list(found.unidentified) == unexcited
    for gain in GAINS.keys() - found.unidentified.keys():
        assert found.parameters[gain] == pytest.approx(truth[gain], rel=0.01)


def test_a_log_brings_its_input_and_rate_and_may_lack_rows():
    log = LOG[["position", "rotation", "target_position", "target_rotation"]].drop_attrs()
    log = log.assign_coords(time=np.round(log.time + 500, 5))
    found = lt.fit(lt.PDHand(), log, **QUICK)
    assert found.parameters == pytest.approx(GAINS, rel=1e-3)
    assert (found.unidentified, found.notes, found.run.rate) == ({}, [], 72)
    sparse = LOG[["position"]].isel(time=slice(30, None, 3), axis=[2, 0, 1]).transpose()
    found = lt.fit(SPACE, sparse, MOTION, **QUICK)
    assert found.model.frequency == pytest.approx(23, rel=1e-3)
    assert list(found.unidentified) == ["rotation_frequency", "rotation_damping"]


def test_a_log_may_begin_in_flight():
    found = lt.fit(SPACE, LOG.isel(time=slice(100, None)), **QUICK)
    assert found.parameters == pytest.approx(GAINS, rel=1e-3)
    assert "second row" in found.notes[0]

    start = {"position": (3, 0.35, 4)}
    log = lt.simulate(lt.SpringClimb(climb_force=700, initial=start), rate=90).isel(
        time=slice(20, 120)
    )
    found = lt.fit(lt.SpringClimb(climb_force=Range(300, 3000)), log, **QUICK)
    assert found.model.climb_force == pytest.approx(700, rel=0.01)

    walker = lt.SlopeWalker(speed=7, scene=lt.terrain.Ramp())
    log = lt.simulate(walker).isel(time=slice(30, None))
    assert lt.fit(walker.replace(speed=Range(2, 16)), log, **QUICK).model.speed == pytest.approx(
        7, 0.01
    )


def test_standard_errors_match_the_scatter_under_noise():
    space = lt.PDHand(frequency=SPACE.frequency, damping=SPACE.damping)
    scores = []
    for seed in range(8):
        noise = np.random.default_rng(seed).normal(0, 1e-3, LOG.position.shape)
        found = lt.fit(space, LOG[["position"]] + noise, MOTION, evaluations=40)
        scores.append((found.model.frequency - 23) / found.errors["frequency"])
        assert (found.unidentified, found.notes) == ({}, [])
    assert 0.45 < np.sqrt(np.mean(np.square(scores))) < 1.6  # 1, within the scatter of 8


def test_it_says_what_cannot_be_pinned_down_and_why():
    """A drive feels only stiffness and damping over mass, and this limit never acts."""
    log = lt.simulate(lt.JointHand(stiffness=2e4, damping=700, mass=10, gravity=5), MOTION)
    wide = {
        "stiffness": (1e3, 1e6),
        "damping": (50, 1e4),
        "mass": (1, 100),
        "max_force": (1e5, 1e6),
    }
    ranges = {name: Range(*ends, log=True) for name, ends in wide.items()}
    found = lt.fit(lt.JointHand(**ranges, gravity=Range(0, 20)), log, **QUICK)
    assert list(found.unidentified) == list(wide)
    assert found.unidentified["mass"] == "stiffness and damping can make up for it"
    assert "no difference" in found.unidentified["max_force"]
    assert found.model.gravity == pytest.approx(5, rel=1e-3)
    assert found.model.stiffness / found.model.mass == pytest.approx(2e3, rel=1e-3)


def test_the_wrong_model_is_called_out():
    found = lt.fit(lt.PDHand(), lt.simulate(lt.PIDHand(), MOTION), **QUICK)
    assert "does not explain the log's position" in " ".join(found.notes)


def test_a_climber_and_a_jumper_are_recovered():
    log = lt.simulate(lt.SpringClimb(climb_force=700, climb_drag=350), rate=90)
    found = lt.fit(lt.SpringClimb(climb_force=Range(300, 3000), climb_drag=Range(100, 800)), log)
    assert found.parameters == pytest.approx({"climb_force": 700, "climb_drag": 350}, rel=0.01)

    jumper, run = (
        lt.WallJumper(scene=lt.terrain.Flat()),
        lt.controls.Timeline(move=1, jump=[(1, 1)]),
    )
    log = lt.simulate(jumper.replace(max_speed=6, jump_height=2), run)
    ranges = {"max_speed": Range(1, 10), "jump_height": Range(1, 5), "leap_x": Range(1, 20)}
    found = lt.fit(jumper.replace(**ranges), log)
    assert found.parameters == pytest.approx({"max_speed": 6, "jump_height": 2, "leap_x": 14}, 0.01)
    assert list(found.unidentified) == ["leap_x"]


def test_a_noise_free_climb_is_found_or_doubted():
    """Its misfit has a narrow valley, along which a wrong frequency once passed for the truth."""
    log = lt.simulate(lt.SpringClimb(climb_force=700, climb_drag=350))
    found = lt.fit(lt.SpringClimb(), log)
    truth = {"climb_force": 700, "climb_drag": 350, "frequency": 50, "damping": 1}
    assert (found.parameters, found.unidentified) == (pytest.approx(truth, rel=1e-3), {})

    # A residual of a thousandth of the jump is still far more than this log's noise.
    stiff = lt.SpringClimb(climb_force=700, climb_drag=350, frequency=Range(60, 600, log=True))
    wrong = lt.fit(stiff.replace(climb_drag=Range(100, 800)), log, **QUICK)
    assert wrong.residuals["position"] < 0.01 * log.position.max()
    assert (list(wrong.unidentified), wrong.errors["frequency"]) == (list(wrong.parameters), np.inf)
    assert "times the log's noise" in wrong.notes[-1]


def test_a_rounded_log_is_not_taken_for_a_misfit():
    log = LOG[["position"]].round(3)
    found = lt.fit(
        lt.PDHand(frequency=SPACE.frequency, damping=SPACE.damping), log, MOTION, **QUICK
    )
    assert (found.unidentified, found.notes) == ({}, [])
    assert abs(found.model.frequency - 23) < 3 * found.errors["frequency"]


def test_a_count_is_recovered_beside_limits_that_never_act():
    climber = lt.GorillaClimb(velocity_history=5, jump_multiplier=1.3)
    log = lt.simulate(climber, rate=[50, 90]).sel(rate=90)
    found = lt.fit(lt.GorillaClimb(jump_multiplier=1.3), log, **QUICK)
    assert (found.model.velocity_history, "max_jump_speed" in found.unidentified) == (5, True)
    # One launch shows only the product of the multiplier and a mean over the history.
    loose = lt.fit(lt.GorillaClimb(), log).unidentified
    assert loose.keys() >= {"velocity_history", "jump_multiplier"}


def test_a_retimed_hand_keeps_its_lag():
    """A velocity hand lags by (damping / scale - 1) steps, so the same gains lag less at 90 Hz."""
    hand = lt.VelocityHand(scale=0.25, rotation_scale=0.25, gravity=0)
    found = lt.retime(hand, MOTION, rate=50, to=90, evaluations=400)
    assert (found.model.damping / found.model.scale - 1) / 90 == pytest.approx(3 / 50, rel=0.05)
    for name in ("position", "rotation"):
        assert found.difference[name] < 0.15 * found.unchanged_difference[name]

    # Every 0.1 s both rates have a step, so the difference can be checked without interpolating.
    old, new = lt.simulate(hand, MOTION).position[::5], lt.simulate(found.model, MOTION, rate=90)
    gaps = np.linalg.norm(old.values - new.position.values[::9], axis=1)
    assert np.sqrt(np.nanmean(gaps**2)) == pytest.approx(found.difference["position"], rel=0.3)
    xr.testing.assert_identical(found.metrics, lt.sweep(found.model, MOTION, rate=90))


@pytest.mark.parametrize("ray", [lt.StraightRay, lt.ProjectileRay, lt.BezierRay])
def test_retiming_a_ray_changes_its_smoothing_and_not_its_curve(ray):
    aim = lt.aims.Aim(pitch=-20, yaw_sway=10, duration=1)
    options = {"rate": 72, "to": 120, "evaluations": 64}
    assert not lt.retime(ray(), aim, **options).parameters
    smooth = lt.retime(ray(line=lt.LineVisual(smooth_movement=True)), aim, **options)
    # Each keeps the same share of a gap after a second.
    tightness = 120 * (1 - (1 - 10 / 72) ** (72 / 120))
    assert smooth.parameters == {"line_follow_tightness": pytest.approx(tightness, rel=0.04)}


def test_a_ray_that_misses_has_not_diverged():
    motion = lt.example_motion()
    assert np.isfinite(lt.retime(lt.Rig(), motion, rate=72, evaluations=16).difference["landing"])
    with pytest.raises(ValueError, match="reach is NaN"):
        lt.retime(lt.ProjectileRay(pitch=0), match="reach")

    aim = lt.aims.Aim(pitch=-3, pitch_sway=15, duration=2)
    log = lt.simulate(lt.StraightRay(), aim)
    short = lt.fit(lt.StraightRay(max_distance=10, tilt=Range(-2, 2)), log, aim, evaluations=64)
    assert any("does not explain" in note for note in short.notes)
    found = lt.fit(lt.StraightRay(tilt=Range(-20, 40)), log[["landing"]], aim, evaluations=256)
    assert found.parameters["tilt"] == pytest.approx(0, abs=1e-3)


def test_retiming_does_not_make_a_hand_ring():
    found = lt.retime(lt.VelocityHand(), MOTION, to=90, evaluations=400)
    assert found.metrics.overshoot < 0.02
    assert "hangs 2.7 mm higher" in " ".join(found.notes)  # g (1/50^2 - 1/90^2)


@pytest.mark.parametrize("to", [72, 90, 120])
def test_a_retimed_jump_reaches_the_same_height(to):
    walker, jump = (
        lt.SlopeWalker(scene=lt.terrain.Flat()),
        lt.controls.Timeline(jump=[(0.2, 1)], duration=1),
    )
    found = lt.retime(walker, jump, to=to, vary="jump_impulse", match="apex")
    # The apex is v^2 / 2g - v h / 2.
    g, apex = 9 * 9.81, float(found.original.apex)
    assert found.model.jump_impulse == pytest.approx(
        g / to / 2 + np.hypot(g / to / 2, (2 * g * apex) ** 0.5), rel=2e-3
    )
    assert found.difference["apex"] < 0.002 < 0.05 < found.unchanged_difference["apex"]


def test_a_retimed_climb_follows_the_old_one_and_the_same_rate_changes_nothing():
    found = lt.retime(lt.SpringClimb(), to=90, evaluations=500)
    assert abs(found.metrics.apex - found.original.apex) < 0.01
    assert abs(found.unchanged.apex - found.original.apex) > 0.05
    same = lt.retime(lt.WallJumper(), to=50, evaluations=50)
    assert (same.model, same.parameters, same.difference) == (lt.WallJumper(), {}, {"position": 0})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: lt.fit(SPACE, LOG.position), TypeError, "Dataset"),
        (lambda: lt.fit(SPACE, LOG.isel(time=[0])), ValueError, "fewer than two rows"),
        (lambda: lt.fit(SPACE, MOTION), ValueError, "a motion, not a log"),
        (lambda: lt.fit(SPACE, lt.sweep(lt.PDHand())), ValueError, "no time"),
        (lambda: lt.fit(SPACE, lt.simulate(lt.PDHand(damping=[1, 2]))), ValueError, "several runs"),
        (lambda: lt.fit(SPACE, LOG[["position"]]), ValueError, "holds no input"),
        (lambda: lt.fit(SPACE, LOG[["velocity"]], MOTION), ValueError, "nothing to fit"),
        (lambda: lt.fit(SPACE, LOG[["position"]] * np.nan, MOTION), ValueError, "to compare"),
        (lambda: lt.fit(SPACE, LOG, rate=50), ValueError, "not on a step at 50 Hz"),
        (lambda: lt.fit(SPACE, LOG, variables="velocty"), ValueError, "Did you mean"),
        (lambda: lt.fit(SPACE.replace(gravity=[0, 1]), LOG), ValueError, "is an array"),
        (lambda: lt.fit(lt.WallJumper(), LOG), ValueError, "3 components"),
        (lambda: lt.retime(SPACE), ValueError, "one value"),
        (lambda: lt.retime(lt.PDHand(), to=[72, 90]), TypeError, "to must be one number"),
        (lambda: lt.retime(lt.StablePDHand(kp=1e6)), ValueError, "diverges at 50 Hz"),
        (lambda: lt.retime(lt.PDHand(), vary="dampin"), ValueError, "Did you mean 'damping'"),
        (lambda: lt.retime(lt.PDHand(), vary="linear_damping"), ValueError, "needs a range"),
        (lambda: lt.retime(lt.PDHand(), match="apex"), ValueError, "no metric 'apex'"),
    ],
)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()
