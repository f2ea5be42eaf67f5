"""`lag` against known delays, and against trying every shift."""

import numpy as np
import pytest

import locotune as lt
from cases import paired, still, waving
from validation.references import hands as reference

approx = pytest.approx

SOFT_TO_STIFF = lt.PDHand(frequency=np.geomspace(1.2, 80, 9), damping=[0.5, 1, 2.5])


def lags(hand, motion, **timing):
    return lt.sweep(hand, motion, metrics="lag", **timing).lag.values.ravel()


def brute_force(hand, motion, **timing):
    run = lt.simulate(hand, motion, **timing)
    hands = run.position.values.reshape(-1, run.sizes["time"], 3)
    rate = timing.get("frame_rate", timing["rate"])
    return reference.best_shift(hands, run.target_position.values, run.tracked.values, rate)


def assert_near_brute_force(hand, motion, **timing):
    ours, truth = lags(hand, motion, **timing), brute_force(hand, motion, **timing)
    covered = abs(truth) <= 400
    assert covered.mean() > 0.6
    assert ours[covered] == approx(truth[covered], rel=0.1, abs=1)
    assert (ours[~covered] > 360).all()
    return truth


@pytest.mark.parametrize(
    "timing",
    [{"rate": 50}, {"rate": 500}, {"rate": 50, "frame_rate": 72}, {"rate": 120, "frame_rate": 90}],
    ids=str,
)
def test_lag_is_the_best_shift(backend, timing):
    motion = waving(seconds=8, lost=[(0, 0.3), (3, 3.2), (3.25, 3.3), (7.9, 9)])
    assert_near_brute_force(SOFT_TO_STIFF.replace(interpolation=True), motion, **timing)


@pytest.mark.parametrize(
    ("name", "side", "start"),
    [
        ("beatsaber-quest2.bsor", "right", 60),
        ("beatsaber-vive.bsor", "left", 100),
        ("aframe-tracked.json", "right", 0),
        ("iwer-quest3.json", "right", 0),
        ("hololens-right.csv", "right", 0),
    ],
)
def test_lag_is_the_best_shift_on_real_takes(shared, name, side, start):
    motion = lt.load(shared / "recordings" / name).sel(time=slice(start, start + 30))
    for timing in {"rate": 50}, {"rate": 90}, {"rate": 50, "frame_rate": 90}:
        assert_near_brute_force(SOFT_TO_STIFF.replace(side=side), motion, **timing)


def test_slow_hands_do_not_pass_for_quick_ones_on_fast_motion(shared):
    """A first-order estimate gives these 23, 18, 8 and 6 ms."""
    motion = lt.load(shared / "recordings/beatsaber-quest2.bsor")
    hand = lt.PDHand(frequency=[10, 4.4, 1.25, 0.5])
    truth = brute_force(hand, motion, rate=90)
    assert lags(hand, motion, rate=90) == approx(truth, rel=0.1)
    assert truth == approx([44, 100, 322, 500], rel=0.12)


def test_a_hand_may_fit_best_a_beat_later(shared):
    motion = lt.load(shared / "recordings/beatsaber-quest2.bsor").sel(time=slice(150, 180))
    hand = lt.JointHand(stiffness=[1e3, 1e4], max_force=600)
    assert assert_near_brute_force(hand, motion, rate=50)[0] > 350


def test_a_lead_is_negative(backend):
    hand = lt.PIDHand(kp=paired([150, 300, 600]), ki=paired([1500, 3000, 0]), kd=25, gravity=0)
    assert (assert_near_brute_force(hand, waving(), rate=50) < -4).all()


def test_a_small_lag_is_the_errors_share_of_the_velocity(backend):
    hand, motion = lt.PDHand(frequency=[60, 100, 300], gravity=0), waving(seconds=30)
    run = lt.simulate(hand, motion)
    error, velocity = run.target_position - run.position, run.target_position.diff("time") * 50
    first_order = 1000 * (error * velocity).sum(["time", "axis"]) / (velocity**2).sum()
    assert lags(hand, motion) == approx(first_order.values, rel=1e-3)


@pytest.mark.parametrize("hertz", [0.5, 2, 2.75, 4, 6.5])
def test_a_motion_that_repeats_gives_the_phase_and_not_a_period_more(backend, hertz):
    scale = np.array([0.9, 0.5, 0.2, 0.08])
    hand = lt.VelocityHand(scale=scale, gravity=0)
    response = scale / (1 - (1 - scale) * np.exp(-2j * np.pi * hertz / 90))
    exact = -1000 * np.angle(response) / (2 * np.pi * hertz)
    found = lags(hand, lt.Sine(frequency=hertz, duration=30), rate=90)
    # The target goes straight between steps, which on a quick swing favours the half steps.
    assert found == approx(exact, rel=0.03, abs=hertz * 0.9)


def test_a_constant_offset_is_no_lag(backend):
    heavy = lt.JointHand(stiffness=4e4, damping=4000, gravity=[0, 100])
    weightless, sagging = lags(heavy, waving(seconds=60, room=3))
    assert sagging == approx(weightless, rel=0.01)


@pytest.mark.parametrize("gravity", [0, 9.81], ids=["frozen", "falling"])
def test_a_hand_that_does_not_follow_has_the_longest_lag(backend, gravity):
    hand = lt.JointHand(max_force=0, gravity=gravity)
    for seed in range(4):
        assert lags(hand, waving(seed=seed, lost=[(2, 2.2)] * (seed % 2))) == 500


@pytest.mark.parametrize("rate", [1, 3, 7, 1e5])
def test_any_rate_and_length_give_a_lag(backend, rate):
    for motion in waving(seconds=0.05), waving(seconds=2), still(0.001):
        assert abs(lags(lt.PDHand(), motion, rate=rate)) <= 500


def test_lag_does_not_depend_on_what_else_is_asked(backend):
    motion = waving(lost=[(2, 2.5)])
    alone = lags(SOFT_TO_STIFF, motion)
    assert (lt.sweep(SOFT_TO_STIFF, motion).lag.values.ravel() == alone).all()
    assert (lt.simulate(SOFT_TO_STIFF, motion, metrics="lag").lag.values.ravel() == alone).all()
