"""Each law against worked values and closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, paired, steady, still

pytestmark = pytest.mark.usefixtures("backend")

G = 9.81


def unit_step(hand, rate=50):
    start = hand.replace(gravity=0, initial={"position": (-1, 0, 0)})
    return 1 + lt.simulate(start, still(), rate=rate).position.sel(axis="x").values


def quarter_turn(hand):
    start = hand.replace(
        initial={"rotation": Rotation.from_euler("y", -90, degrees=True).as_quat()}
    )
    return 90 - lt.simulate(start, still()).angle_error.values


@pytest.mark.parametrize(
    ("hand", "rate", "expected"),
    [
        (lt.PDHand(), 50, [0.620690, 0.898930, 0.980852]),
        (lt.PDHand(), 90, [0.442478, 0.759652, 0.916524]),
        (lt.PDHand(frequency=100, damping=0.9), 50, [0.798226, 0.976986, 0.999320]),
        (lt.PIDHand(), 50, [0.168000, 0.416576, 0.655993]),
        (lt.StablePDHand(), 50, [0.571429, 0.571429, 0.816327]),
        (lt.VelocityHand(), 50, [1, 1, 1]),
        (lt.VelocityHand(damping=0.4), 50, [1, 1.6, 1.36]),
        (lt.VelocityHand(max_velocity_change=10), 50, [0.2, 0.4, 0.6]),
        (lt.JointHand(), 50, [0.090909, 0.214876, 0.342600]),
        (
            lt.JointHand(stiffness=500, damping=50, acceleration_drive=True),
            50,
            [0.090909, 0.214876, 0.342600],
        ),
        (lt.JointHand(max_force=500), 50, [0.01, 0.03, 0.06]),
    ],
    ids=repr,
)
def test_first_steps(hand, rate, expected):
    assert_allclose(unit_step(hand, rate)[:3], expected, atol=1e-6)


def test_quarter_turn():
    assert_allclose(quarter_turn(lt.PDHand())[:3], [71.7685, 87.8965, 89.9311], atol=3e-4)


def test_quarter_turn_under_unitys_cap():
    turned = quarter_turn(lt.PDHand(max_angular_velocity=7))
    assert_allclose(np.diff(turned[:10]), 8.0214, atol=1e-4)
    assert np.argmax(turned > 89) + 1 == 12


@pytest.mark.parametrize("spin", [100, 170, 400, 1000])
def test_a_free_spin_may_pass_half_a_turn_in_one_step(spin):
    hand = lt.JointHand(max_torque=0, angular_damping=0, initial={"angular_velocity": (0, spin, 0)})
    run = lt.simulate(hand, still(0.1))
    expected = Rotation.from_rotvec(np.outer(spin * (run.time + 0.02), (0, 1, 0)))
    assert (Rotation.from_quat(run.rotation.values) * expected.inv()).magnitude().max() < 3e-5
    assert (np.sum(run.rotation.values[1:] * run.rotation.values[:-1], axis=1) >= 0).all()


@pytest.mark.parametrize(
    ("hand", "sag"),
    [
        (lt.PDHand(), G / 1551.724),
        (lt.PIDHand(), 0),
        (lt.PIDHand(ki=0), G / 400),
        (lt.StablePDHand(), G / 10000),
        (lt.VelocityHand(), G * 0.02**2),
        (lt.JointHand(), 20 * G / 10000),
    ],
    ids=repr,
)
def test_sag(hand, sag):
    assert_allclose(lt.simulate(hand, still(10)).position[-1], [0, -sag, 0], rtol=1e-5, atol=1e-7)


def test_a_joint_too_weak_for_its_weight_falls():
    run = lt.simulate(lt.JointHand(max_force=100), still())
    assert_allclose(run.velocity.sel(axis="y").diff("time")[5:], (100 / 20 - G) * 0.02, rtol=1e-4)


def test_anti_windup_cuts_the_overshoot_of_a_saturated_step():
    hand = lt.PIDHand(max_acceleration=2, anti_windup=[False, True])
    overshoot = lt.sweep(hand, metrics="overshoot").overshoot
    assert overshoot[1] < 0.6 * overshoot[0]


def test_a_derivative_on_the_measurement_gives_no_kick():
    hand = lt.PIDHand(gravity=0, ki=0, filter_time=0, derivative_on_measurement=[False, True])
    speed = lt.simulate(hand, lt.Step(start=0.1)).velocity.sel(time=0.1, axis="x")
    assert_allclose(speed, [400 * 0.1 * 0.02 + 30 * 0.1, 400 * 0.1 * 0.02], rtol=1e-6)


@pytest.mark.parametrize("tracker", TRACKERS)
def test_a_cockpit_changes_nothing_when_its_velocity_is_fed_forward(tracker):
    result = lt.sweep(tracker(rig_velocity_z=[0, -20]), steady(seconds=2)).to_dataarray()
    assert_array_equal(result[:, 0], result[:, 1])


def test_without_feed_forward_the_hand_trails_the_cockpit():
    hand = lt.PDHand(gravity=0, rig_velocity_z=-20, feed_forward=False)
    assert_allclose(lt.simulate(hand, still()).position[-1], [0, 0, 20 * 0.03], atol=1e-6)


def test_drag_of_one_step_stops_a_body_at_once():
    hand = lt.PDHand(linear_damping=[50, 500], initial={"velocity": (3, 0, 0)})
    assert not lt.simulate(hand, still()).velocity.any()


def test_stable_pd_diverges_exactly_past_its_limit():
    kp, kd, h = np.linspace(1010, 30010, 30), np.linspace(11, 611, 21), 0.02
    result = lt.sweep(lt.StablePDHand(kp=kp, kd=kd), still())
    assert_array_equal(result.diverged, 3 * kp[:, None] * h * h >= 4 + 2 * kd * h)


def test_velocity_tracking_diverges_exactly_past_its_limit():
    scale, damping = np.arange(0, 4.5, 0.25), np.arange(0, 2.5, 0.25)
    result = lt.sweep(lt.VelocityHand(rotation_scale=scale, rotation_damping=damping), still())
    stable = (scale[:, None] > 0) & (damping > 0) & (scale[:, None] + 2 * damping < 4)
    assert_array_equal(result.diverged, ~stable)


def test_pid_diverges_exactly_where_a_root_leaves_the_unit_circle():
    random, h = np.random.default_rng(0), 0.02
    kp, ki, kd, lag = 10 ** random.uniform([1, 1, 0, -3], [4, 5.5, 2.3, -0.5], (400, 4)).T
    ki[::4], lag[::5] = 0, 0
    z, radii = np.polynomial.Polynomial([0, 1]), []
    for a, e, b, beta in zip(kp * h**2, ki * h**3, kd * h, h / (lag + h), strict=True):
        lead = z - 1 + beta
        poly = (z - 1) ** 3 * lead + z * (
            a * (z - 1) * lead + e * z * lead + b * beta * (z - 1) ** 2
        )
        radii.append(abs((poly if e else poly // (z - 1)).roots()).max())
    hand = lt.PIDHand(kp=paired(kp), ki=paired(ki), kd=paired(kd), filter_time=paired(lag))
    diverged = lt.sweep(hand, still(0.1)).diverged
    assert_array_equal(diverged, np.array(radii) >= 1)
    assert 0.2 < diverged.mean() < 0.8
