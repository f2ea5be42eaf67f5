"""Each metric on an input whose answer is known."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, paired, steady, still, waving

pytestmark = pytest.mark.usefixtures("backend")
approx = pytest.approx

PERFECT = lt.VelocityHand(gravity=0, angular_damping=0)
FROZEN = lt.JointHand(gravity=0, max_force=0, max_torque=0)  # its error is the target's motion


def measure(hand, motion, **timing):
    return {name: value.item() for name, value in lt.sweep(hand, motion, **timing).items()}


def test_a_perfect_tracker_scores_zero():
    result = measure(PERFECT, waving())
    assert max(abs(result[name]) for name in ("position_max", "lag", "jitter", "overshoot")) < 1e-6
    assert result["angle_max"] < 1e-4
    assert result["settling_time"] == approx(0.02)


def test_rms_and_max_of_a_sine():
    result = measure(FROZEN, lt.Sine(amplitude=0.1, angle=40, frequency=0.5, duration=9.98))
    assert result["position_rms"] == approx(0.1 / np.sqrt(2), rel=1e-5)
    assert result["position_max"] == approx(0.1, rel=1e-5)
    assert result["angle_rms"] == approx(40 / np.sqrt(2), rel=2e-5)
    assert result["angle_max"] == approx(40, rel=2e-5)


def test_angles_are_right_from_a_hair_to_half_a_turn():
    angles = np.r_[1e-4, 0.01, np.arange(1, 360, 7)]
    result = lt.sweep(FROZEN, lt.Step(angle=angles, duration=0.2), metrics="angle_max")
    assert result.angle_max.values == approx(np.minimum(angles, 360 - angles), rel=1e-5)


def test_lag_at_a_steady_speed():
    # The hand trails by D / P = 30 ms before a step, and so by 10 ms after it.
    assert measure(lt.PDHand(), steady(speed=2, seconds=200))["lag"] == approx(10, rel=2e-4)


def test_lag_of_a_still_target_is_zero():
    assert measure(lt.PDHand(), still())["lag"] == 0


def test_jitter_of_a_sine():
    result = measure(FROZEN, lt.Sine(amplitude=0.001, frequency=10, duration=10.02))
    assert result["jitter"] == approx(
        0.001 * (1 - np.cos(2 * np.pi * 10 / 50)) / np.sqrt(2), rel=1e-5
    )


@pytest.mark.parametrize(
    "hand", [lt.PDHand(), lt.StablePDHand(), lt.VelocityHand(), lt.JointHand()], ids=repr
)
def test_the_effort_of_holding_still_is_gravity(hand):
    assert measure(hand, still(400))["effort"] == approx(9.81, rel=1e-4)


def test_capped_counts_a_step_once_whichever_limits_act():
    # The move is limited for 10 steps and the turn for 5 or 15, from the same step on.
    hand = PERFECT.replace(max_velocity_change=[np.inf, 5], max_angular_velocity=[np.inf, 10, 3.5])
    capped = lt.sweep(hand, lt.Step(distance=1.05, angle=np.degrees(1.1), duration=1.98)).capped
    assert capped.values == approx(np.array([[0, 5, 15], [10, 10, 15]]) / 100)


def test_overshoot_and_settling_time():
    # Each step's error is 0, -0.6, -0.36, ...: e' = 0.6 e - 0.6 e_before.
    errors = [1, 0]
    while len(errors) < 100:
        errors.append(0.6 * (errors[-1] - errors[-2]))
    result = measure(lt.VelocityHand(damping=0.4), waving())
    assert result["overshoot"] == approx(0.6, rel=1e-6)
    assert result["settling_time"] == approx((np.flatnonzero(np.abs(errors) > 0.02)[-1] + 1) * 0.02)


@pytest.mark.parametrize(
    "hand",
    [
        *(tracker() for tracker in TRACKERS),
        lt.PIDHand(kp=2000, ki=300, kd=45, filter_time=0.005),
        lt.PIDHand(derivative_on_measurement=True),
        lt.PIDHand(max_acceleration=30),
    ],
    ids=repr,
)
def test_overshoot_is_that_of_a_target_that_really_steps(hand):
    run = lt.simulate(hand.replace(gravity=0), lt.Step(distance=0.1, duration=8))
    way, stepped = run.position.sel(axis="x"), run.target_position.sel(axis="x")
    way = (way - way[0])[stepped > stepped[0]].values / 0.1
    unsettled = np.flatnonzero(np.r_[True, abs(way - 1) > 0.02])[-1]
    result = measure(hand, still())
    assert result["overshoot"] == approx(max(way.max() - 1, 0), abs=1e-5)
    assert result["settling_time"] == approx((unsettled + 1) * 0.02)


@pytest.mark.parametrize("rate", [18, 50, 90, 10000])
def test_shake_is_a_butterworth_high_pass_at_8_hz(rate):
    frequencies = np.array([2, 4, 8])
    sway = lt.Sine(amplitude=0.01, angle=2, frequency=frequencies, duration=60 if rate < 99 else 20)
    result = lt.sweep(PERFECT, sway, rate=rate, metrics=["shake", "angle_shake"])
    ratio = np.tan(np.pi * frequencies / rate) / np.tan(np.pi * min(8 / rate, 0.4))
    passed = ratio**2 / np.sqrt(1 + ratio**4) / np.sqrt(2)
    # The start from rest is a kink, which adds a little to the smallest.
    assert result.shake.values == approx(0.01 * passed, rel=0.04)
    assert result.angle_shake.values == approx(2 * passed, rel=0.04)


def test_the_hand_that_passes_on_tracker_noise_shakes_most():
    random, time = np.random.default_rng(0), np.arange(1801) / 90
    turns = Rotation.from_rotvec(random.normal(0, 0.005, (len(time), 3))).as_quat()
    noise = lt.make_motion(time, right=(random.normal(0, 0.002, (len(time), 3)), turns))
    stiffness = paired([3, 10, 30, 100, 1000])
    hand = lt.PDHand(frequency=stiffness, rotation_frequency=stiffness, gravity=0)
    result = lt.sweep(hand, noise, rate=90)
    assert (result.shake.diff("set") > 0).all()
    assert (result.angle_shake.diff("set") > 0).all()
    assert result.shake[0] < 1e-4
    assert result.shake[-1] == approx(0.002 * np.sqrt(3 * (1 - 8.5 / 45)), rel=0.1)
    assert result.jitter.argmin("set") == result.shake.argmax("set")  # it is the error's


def test_overshoot_tends_to_that_of_a_real_spring():
    ratio = 0.3
    result = measure(lt.PDHand(frequency=2, damping=ratio / 0.75), still(0.01), rate=10000)
    assert result["overshoot"] == approx(np.exp(-np.pi * ratio / np.sqrt(1 - ratio**2)), rel=3e-3)


def test_a_hand_that_never_settles_says_so():
    result = measure(FROZEN, still())
    assert (result["settling_time"], result["diverged"]) == (np.inf, False)


def test_a_display_in_step_with_physics_changes_nothing():
    plain, drawn = (
        measure(lt.PDHand(), waving(), rate=72),
        measure(lt.PDHand(), waving(), rate=72, frame_rate=72),
    )
    assert drawn == approx(plain, rel=1e-6)


def test_interpolation_costs_one_step_of_lag():
    hand = PERFECT.replace(interpolation=True)
    result = measure(hand, steady(spin=2), rate=50, frame_rate=50)
    assert result["lag"] == approx(20, rel=1e-5)
    assert result["angle_max"] == approx(np.degrees(2 * 0.02), rel=2e-5)


def test_beat_jitter_and_its_cure():
    # At two frames a step, the error at 1 m/s goes 0, 10 mm, 0, ... or stays at 20 mm.
    result = lt.sweep(
        PERFECT.replace(interpolation=[False, True]), steady(), rate=50, frame_rate=100
    )
    assert result.jitter.values == approx([0.01, 0], abs=2e-4)
    assert result.lag.values == approx([5, 20], rel=1e-3)


def test_lost_tracking_never_counts():
    time = np.arange(301) / 50
    position = np.where(time[:, None] < 3, 0.0, 50.0) + np.zeros(3)  # found again far away
    position[140:160] = 1e6
    rotation = Rotation.from_rotvec(np.outer(time >= 3, (0, 3, 0))).as_quat()
    result = measure(
        lt.PDHand(gravity=0), lt.make_motion(time, right=(position, rotation, position[:, 0] < 1e6))
    )
    assert [result[name] for name in ("position_max", "angle_max", "jitter", "effort")] == [0] * 4
