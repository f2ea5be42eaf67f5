"""The schema, resampling, and the synthetic motions."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import signal
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import steady, waving
from validation.references import hands as reference


def assert_schema(motion):
    assert motion.position.dims == ("time", "device", "axis")
    assert (motion.time.dtype, motion.tracked.dtype, motion.time[0]) == (np.float64, bool, 0)
    assert (np.diff(motion.time) > 0).all()
    assert np.isfinite(motion.position).all()
    q = motion.rotation.values
    assert_allclose(np.linalg.norm(q, axis=2), 1, atol=1e-11)
    assert ((q[1:] * q[:-1]).sum(2) >= 0).all()


def test_make_motion_cleans_rotations_and_marks_losses():
    position = np.array([[np.nan, 0, 0], [1, 2, 3], [4, 5, 6], [7, 8, 9], [np.inf, 0, 0]])
    rotation = [[0, 0, 0, 1], [0, 0, 0, 2], [0, 0, 0, 0], [0, -3, 0, -4], [0, 0, 0, 1]]
    motion = lt.make_motion(
        [10, 11, 12, 13, 14], left=(position, rotation), head=((0, 1.7, 0), None)
    )
    assert_schema(motion)
    assert motion.device.values.tolist() == ["head", "left"]
    assert motion.tracked.sel(device="left").values.tolist() == [False, True, False, True, False]
    assert_allclose(motion.rotation.sel(device="left", time=3), [0, 0.6, 0, 0.8])
    assert np.isnan(position[0, 0])


def test_time_may_be_dates():
    time = np.array(["2024-01-01T00:00:00", "2024-01-01T00:00:00.25"], "datetime64[ms]")
    assert lt.make_motion(time, head=((0, 0, 0), None)).time.values.tolist() == [0, 0.25]


@pytest.mark.parametrize(
    ("time", "devices", "message"),
    [
        ([], {}, "is empty"),
        ([0], {}, "only one frame"),
        ([0, 2, 1], {}, "runs backwards at frame 2: 1 follows 2"),
        (np.array([3, 2], np.uint8), {}, "runs backwards"),
        ([0, 1, 1], {}, "repeats at frame 2"),
        ([0, np.nan], {}, r"time\[1\] is nan"),
        ([0, 1], {}, "needs a device"),
        ([0, 1], {"left": (np.zeros((3, 2)), None)}, r"left position has shape \(3, 2\)"),
        ([0, 1], {"left": ((0, 0, 0), np.zeros((2, 3)))}, r"left rotation.*need \(2, 4\)"),
    ],
)
def test_bad_arrays_are_refused(time, devices, message):
    with pytest.raises(ValueError, match=message):
        lt.make_motion(time, **devices)


@given(st.floats(5, 300), st.floats(0, 1), st.integers(0, 99))
def test_resampling_agrees_with_scipy(rate, phase, seed):
    motion = waving(seconds=1, rate=30, lost=[(0.4, 0.5)], seed=seed)
    resampled = lt.resample(motion, rate, phase=phase)
    assert_schema(resampled)
    position, rotation, tracked = reference.read(
        motion, "right", resampled.time.values + phase / rate
    )
    hand = resampled.sel(device="right")
    assert (hand.tracked.values == tracked).all()
    assert_allclose(hand.position[tracked], position[tracked], atol=1e-8)
    apart = Rotation.from_quat(hand.rotation.values) * Rotation.from_quat(rotation).inv()
    assert apart.magnitude()[tracked].max() < 1e-7


def test_poses_can_be_held_for_a_display_frame():
    motion = steady(seconds=1).assign(trigger=lambda m: m.time >= 0.03)
    held = lt.resample(motion, 100, frame_rate=40)
    assert_allclose(held.position[:7, 0, 0], [0, 0, 0, 0.025, 0.025, 0.05, 0.05])
    assert held.trigger.values[:7].tolist() == [False] * 5 + [True] * 2


def test_a_motion_edited_by_hand_is_read_with_care():
    motion = waving(seconds=1)
    edited = motion.assign_coords(time=motion.time + 64).copy(deep=True)
    edited.rotation[::2] *= -3
    edited.position[40] = np.nan
    motion.tracked[40] = False
    xr.testing.assert_allclose(lt.sweep(lt.PDHand(), edited), lt.sweep(lt.PDHand(), motion))


def offsets(script, side="right"):
    hand = script.motion(rate=1000).sel(device=side)
    return hand.position - hand.position[0], Rotation.from_quat(hand.rotation.values).as_rotvec(
        degrees=True
    )


def test_step_and_its_mirror():
    for side, sign in (("right", 1), ("left", -1)):
        moved, turned = offsets(lt.Step(distance=0.2, angle=30, elevation=30, start=0.25), side)
        assert not moved[249].any()
        assert_allclose(moved[250], [sign * 0.1 * 3**0.5, 0.1, 0])
        assert_allclose(turned[250], [0, sign * 30, 0])


def test_a_minimum_jerk_reach_peaks_at_fifteen_eighths_of_its_mean_speed():
    moved, _ = offsets(lt.Reach(distance=0.4, reach_time=0.5))
    assert_allclose(moved[-1], [0, 0, -0.4])
    assert_allclose(-np.diff(moved[:, 2]).min() * 1000, 1.875 * 0.4 / 0.5, rtol=1e-4)


def test_a_swing_points_away_from_its_pivot():
    hand = lt.Swing(radius=0.6, arc=100).motion(100).sel(device="right")
    rotation = Rotation.from_quat(hand.rotation.values)
    assert np.ptp(hand.position.values - rotation.apply([0, 0, -0.6]), axis=0).max() < 1e-12
    assert_allclose(np.ptp(rotation.as_rotvec(degrees=True)[:, 1]), 100)


def test_a_swept_script_is_not_one_motion():
    with pytest.raises(ValueError, match="amplitude is swept"):
        lt.Sine(amplitude=[0.1, 0.2]).motion()


def test_the_example_is_lifelike_and_says_that_it_is_synthetic():
    lt.example_motion().position[:] = 0  # must not spoil the next one
    motion = lt.example_motion()
    assert_schema(motion)
    assert "synthetic" in motion.source
    for side in ("left", "right"):
        position = motion.position.sel(device=side).values
        assert 2 < np.linalg.norm(np.diff(position, axis=0), axis=1).max() * 90 < 8
        assert (
            np.linalg.norm(position - motion.position.sel(device="head").values, axis=1).max() < 1.1
        )
        hertz, power = signal.welch(position, 90, axis=0, nperseg=256, window="blackmanharris")
        assert (
            power[(hertz > 8) & (hertz < 12)].mean()
            > 20 * power[(hertz > 15) & (hertz < 19)].mean()
        )
