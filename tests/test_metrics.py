"""Each metric on an input whose answer is known."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import steady, still, waving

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
    assert measure(lt.PIDHand(), still())["overshoot"] == approx(0.115933, abs=1e-6)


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
