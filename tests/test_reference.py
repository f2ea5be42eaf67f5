"""Every tracker against the float64 reference, to 1e-4 relative or a micrometre."""

import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, random_hand, waving
from validation.references import hands as reference

pytestmark = pytest.mark.parametrize("tracker", TRACKERS)

FLOORS = {"position_rms": 1e-6, "position_max": 1e-6, "jitter": 1e-6}
METRICS = [*FLOORS, "angle_rms", "angle_max", "effort", "shake", "angle_shake"]
LOSSES = [(0, 0.2), (2, 2.5), (4, 4.02), (5.9, 7)]

SITUATIONS = {
    "plain": ({}, {}, {"rate": 50}),
    "moving rig": ({"world": True}, {}, {"rate": 120, "phase": 0.3}),
    "limits": ({"limits": True, "world": True}, {}, {"rate": 72}),
    "lost tracking": ({}, {"lost": LOSSES}, {"rate": 50}),
    "fast display": (
        {"world": True},
        {"lost": LOSSES},
        {"rate": 50, "frame_rate": 120, "phase": 0.5},
    ),
    "slow display": ({"world": True}, {"lost": LOSSES}, {"rate": 90, "frame_rate": 72}),
}


def assert_metrics_agree(result, truth):
    assert not result.diverged.any()
    follows = ((abs(truth.lag) <= 400) & (truth.position_rms < 1)).values
    assert follows.any()  # lag does not try every shift, so it is less exact
    assert_allclose(result.lag[follows], truth.lag[follows], rtol=0.05, atol=0.2)
    for name in METRICS:
        assert_allclose(
            result[name], truth[name], rtol=1e-4, atol=FLOORS.get(name, 0), err_msg=name
        )


@functools.cache
def situation(tracker, name):
    hand_options, motion_options, timing = SITUATIONS[name]
    hand, motion = random_hand(tracker, **hand_options), waving(**motion_options)
    return hand, motion, timing, reference.run(hand, motion, **timing)


@pytest.mark.parametrize("name", SITUATIONS)
def test_metrics(backend, tracker, name):
    hand, motion, timing, truth = situation(tracker, name)
    result = lt.sweep(hand, motion, **timing)
    assert_metrics_agree(result, truth)
    assert_allclose(result.capped, truth.capped, atol=1e-12)
    assert (truth.capped.max() > 0.05) == (name == "limits")


@pytest.mark.parametrize("name", SITUATIONS)
def test_traces(backend, tracker, name):
    hand, motion, timing, truth = situation(tracker, name)
    run = lt.simulate(hand, motion, **timing)
    assert (run.tracked.values == truth.tracked.values).all()
    assert run.position.isel(time=~run.tracked.values).isnull().all()

    run, truth = run.isel(time=run.tracked.values), truth.isel(time=run.tracked.values)
    # 1e-4 of each set's largest error: far tighter than 1e-4 of the pose itself.
    allowed = 1e-6 + 1e-4 * truth.position_max.values[:, None, None]
    assert (abs(run.position.values - truth.position.values) < allowed).all()
    ours, theirs = (Rotation.from_quat(q.rotation.values.reshape(-1, 4)) for q in (run, truth))
    apart = np.degrees((ours * theirs.inv()).magnitude()).reshape(run.sizes["set"], -1)
    assert (apart.max(1) < 1e-4 * np.maximum(truth.angle_max.values, 1)).all()
    for speed in ("velocity", "angular_velocity"):
        assert_allclose(run[speed], truth[speed], atol=1e-4 * float(abs(truth[speed]).max()))


@pytest.mark.parametrize("limits", [False, True])
def test_step_response(backend, tracker, limits):
    hand = random_hand(tracker, limits=limits, world=True)
    result = lt.sweep(hand, rate=72, metrics=["overshoot", "settling_time"])
    overshoot, settling_time = reference.step_response(hand, 72, seconds=20)
    assert_allclose(result.overshoot, overshoot, rtol=1e-4, atol=1e-5)
    assert_allclose(result.settling_time, settling_time, rtol=1e-12)


@functools.cache
def hour(tracker):
    hand, motion = random_hand(tracker, count=3), waving(seconds=3600, rate=72, room=4)
    return (
        hand,
        motion,
        reference.run(hand, motion, stepping=reference.step_through_in_windows)[[*METRICS, "lag"]],
    )


@pytest.mark.slow
def test_an_hour_at_room_scale(backend, tracker):
    hand, motion, truth = hour(tracker)
    assert_metrics_agree(lt.sweep(hand, motion, progress=False), truth)


def test_a_real_recording(backend, tracker, shared):
    motion = lt.load(shared / "recordings/beatsaber-vive.bsor").sel(time=slice(0, 30))
    hand = random_hand(tracker, count=5).replace(side="left")
    assert_metrics_agree(lt.sweep(hand, motion, rate=90), reference.run(hand, motion, rate=90))
