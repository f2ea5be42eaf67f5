"""What a take holds, against the mock runtime."""

import os
import subprocess
import sys
import time

import h5py
import numpy as np
import pytest
import xarray as xr

import locotune as lt
from capture import mock
from locotune.core.model import MODELS


def events(take, kind):
    return take.isel(event=take.event_kind.values == kind)


def during(take, scene):
    """The first sample after the marker that `play` set for a scene."""
    markers = events(take, "marker")
    start = markers.event_time.values[markers.event_detail.values == scene][0]
    return take.isel(time=np.searchsorted(take.time.values, start))


def played(runtime, path, *scenes, **options):
    with lt.capture(path, rate=400) as take:
        runtime.play(take, *scenes, **options)
    return lt.load(path)


def test_a_take_holds_what_the_runtime_gave(runtime, path):
    before = time.time_ns()
    with lt.capture(path, rate=200, seconds=0.3, notes="warm-up, 左手") as live:
        pass
    take = lt.load(path)
    mock.assert_true(take)
    assert take.tick[-1] >= 60
    assert take.sizes["time"] + take.missed_samples == take.tick[-1] + 1
    assert (live.summary.samples, live.summary.missed) == (take.sizes["time"], take.missed_samples)
    assert before < take.wall_clock[0] < take.wall_clock[-1] < time.time_ns()
    np.testing.assert_allclose(
        take.time, 1e-9 * (take.runtime_time - take.runtime_time[0]), atol=1e-8
    )
    np.testing.assert_allclose(live.summary.interval_spread, np.diff(take.time).std(), atol=1e-7)

    first = take.isel(time=0)
    np.testing.assert_allclose(first.velocity, first.position[:, ::-1].values * [1, 0, -1])
    assert first.aim_angular_velocity.values.tolist() == [[0, 1, 0]] * 3
    assert first.trigger.values.tolist() == [0, 0.25, 0.75]
    assert first["squeeze"].values.tolist() == [0, 0.125, 0.625]
    assert first.thumbstick.sel(device="left").values.tolist() == [0.5, -0.75]
    np.testing.assert_allclose(first.joint_radius.sel(joint="little_tip"), 0.026)
    assert (first["flags"] == 63).all()
    assert first.input_active.sel(device=["left", "right"]).all()
    assert (
        take.attrs.items()
        >= {
            "runtime": "Mock",
            "runtime_version": "1.2.3",
            "system": "Mock headset",
            "rate": 200,
            "reference_space": "stage",
            "notes": "warm-up, 左手",
            "right_source": "controller",
        }.items()
    )
    assert [file.name for file in path.parent.iterdir()] == ["take.h5"]
    assert np.isfinite(lt.sweep(lt.PDHand(), take).position_rms)
    assert not lt.sweep(lt.SlopeWalker(), take).diverged


def test_one_layout_serves_capture_and_save(runtime, path, unavailable):
    take = played(runtime, path, "")
    lt.save(take, path.with_name("saved.h5"))
    xr.testing.assert_identical(lt.load(path.with_name("saved.h5")), take)
    with h5py.File(path) as captured, h5py.File(path.with_name("saved.h5")) as saved:
        assert (set(captured), set(captured.attrs)) == (set(saved), set(saved.attrs))
        for name, data in captured.items():
            assert set(data.attrs) == set(saved[name].attrs)
            filters = (data.compression, data.shuffle, data.fletcher32)
            assert filters == ("gzip", True, True) or name == "event"  # a dimension, with no data
    dump = subprocess.run(["h5dump", path], capture_output=True, text=True, check=True).stdout
    assert 'DATASET "joint_position"' in dump


def test_the_latest_samples_are_readable_while_it_records(runtime, path):
    with lt.capture(path, rate=500) as take:
        runtime.play(take, "", seconds=0.2)
        recent = take.latest(0.1)
        assert take.recording
    assert recent.sizes["time"] == 50
    mock.assert_true(recent)
    assert np.isin(recent.runtime_time, lt.load(path).runtime_time).all()
    with pytest.raises(lt.CaptureError, match="no longer recording"):
        take.mark()
    assert take.stop() is take.summary


def test_python_cannot_hold_up_the_sampler(runtime, path):
    with lt.capture(path, rate=200) as take:
        before = take.samples
        np.ctypeslib.ctypes.PyDLL(None).usleep(500_000)  # keeps the GIL
        assert take.samples - before > 20


def test_focus_loss(runtime, path):
    take = played(runtime, path, "unfocused", "back")
    away = during(take, "unfocused")
    assert away.tracked.values.tolist() == [True, False, False]
    assert (away.session_state, away.input_active.sum(), away.hand_active.sum()) == (4, 0, 0)
    assert during(take, "back").tracked.all()
    assert events(take, "session_state").event_detail.values.tolist()[-2:] == ["visible", "focused"]
    assert 0 < events(take, "focus_lost").event_time.item() < away.time


def test_a_session_that_stops_and_starts_again(runtime, path):
    take = played(runtime, path, "stopped", "back")
    assert not during(take, "stopped").tracked.any()
    assert during(take, "back").tracked.all()


def test_recentring_is_an_event_and_not_a_motion(runtime, path):
    take = played(runtime, path, "recentre", seconds=0.3)
    event = events(take, "recentre").squeeze("event")
    assert event.event_detail == "stage 0.5 0 -2 0 0 0 1"
    since = (take.runtime_time - event.event_runtime_time).values
    np.testing.assert_allclose(1e-9 * since, take.time - event.event_time, atol=1e-8)
    assert (((since < 0) | (since >= 1e8)) == take.tracked.values.T).all()
    assert (take["flags"] == 63).all()


@pytest.mark.parametrize("rate", [4, 20])
def test_the_first_sample_after_a_sudden_recentring_is_not_tracked(runtime, path, rate):
    with lt.capture(path, rate=rate) as live:
        runtime.play(live, "sudden_recentre", seconds=0.25)
    take = lt.load(path)
    moved = events(take, "recentre").event_runtime_time.item()
    first = np.searchsorted(take.runtime_time.values, moved)
    assert take.tracked[:first].all()
    assert not take.tracked[first].any()


def test_a_hand_tracker_that_fails_costs_only_its_joints(runtime, path):
    take = played(runtime, path, "joints_fail", "")
    failing = during(take, "joints_fail")
    assert failing.tracked.all()
    assert not failing.hand_active.any()
    assert during(take, "").joint_tracked.all()
    assert sorted(events(take, "hand_refused").event_detail.values) == ["left", "right"]


def test_lost_tracking_is_kept_raw(runtime, path):
    take = played(runtime, path, "lost no_joints", "inferred")
    lost, inferred = (during(take, name) for name in ("lost no_joints", "inferred"))
    assert lost.tracked.values.tolist() == inferred.tracked.values.tolist() == [True, True, False]
    assert (lost["flags"][2], inferred["flags"][2] & 15) == (0, 3)
    with h5py.File(path) as raw:
        row = np.searchsorted(take.time, lost.time)
        assert np.isnan(raw["position"][row, 2]).all()
        assert np.isnan(raw["joint_position"][row]).all()
    truth, _ = mock.pose_at(mock.GRIP + 1, inferred.runtime_time)
    np.testing.assert_allclose(inferred.position[2], truth, atol=1e-7)


def test_bare_hands_come_from_the_palms(runtime, path):
    runtime.tell("bare")
    take = played(runtime, path, "bare")
    assert take.left_source == take.right_source == "palm"
    assert take.tracked.all()
    assert take.from_palm.values[0].tolist() == [False, True, True]
    np.testing.assert_array_equal(take.position[:, 1:], take.joint_position.sel(joint="palm"))
    assert np.isnan(take.velocity[:, 1:]).all()  # the mock gives joints none


def test_putting_the_controllers_down_is_not_a_motion(runtime, path):
    take = played(runtime, path, "", "bare", seconds=0.2)
    right = take.sel(device="right")
    assert take.right_source == "controller and palm"
    since = (right.runtime_time - right.runtime_time[~right.from_palm][-1]).values
    assert (right.tracked == ((since <= 0) | (since >= 1e8))).all()
    assert events(take, "profile").event_detail.values.tolist() == ["left none", "right none"]


def test_an_active_hand_with_no_valid_joint_is_lost(runtime, path):
    hollow = during(played(runtime, path, "bare hollow"), "bare hollow")
    assert hollow.hand_active.all()
    assert np.isnan(hollow.joint_position).all()
    assert hollow.joint_tracked.sum() == hollow.from_palm.sum() == hollow.tracked[1:].sum() == 0


def test_a_runtime_that_lacks_hands_a_stage_and_a_profile(runtime, path):
    runtime.tell("no_hand_tracking no_stage no_vive")
    take = played(runtime, path, "")
    assert (take.reference_space, take.hand_tracking) == ("local", "not available")
    assert "joint" not in take.dims
    assert take.tracked.all()
    assert "vive" in events(take, "profile_refused").event_detail.item()


def test_each_press_of_the_button_is_one_marker(runtime, path):
    take = played(runtime, path, "secondary_button", "primary_button", "secondary_button")
    assert (events(take, "marker").event_detail == "right secondary").sum() == 2
    pressed = during(take, "primary_button").buttons
    assert pressed.sum() == 1
    assert pressed.sel(device="right", button="primary")


def test_missed_samples_are_counted_and_not_invented(runtime, path):
    with lt.capture(path, rate=400) as live:
        runtime.tell("hang")
        time.sleep(0.3)
        runtime.play(live, "")
    take = lt.load(path)
    mock.assert_true(take)
    assert live.summary.longest_interval == pytest.approx(np.diff(take.time).max())
    assert live.summary.longest_interval > 0.2
    assert take.missed_samples == live.missed == take.tick[-1] + 1 - take.sizes["time"] > 80


def test_a_take_left_open_is_finished_at_exit_and_a_fork_leaves_it_alone(runtime, path):
    program = f"""
import os, sys, locotune as lt
lt.capture({str(path)!r})
os.chdir("/")
if not os.fork():
    sys.exit()
os.wait()
assert not os.path.exists({str(path)!r})
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60, env=os.environ)
    mock.assert_true(lt.load(path))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rate": 1001}, "rate is 1001, but it must be from 1 to 1000 Hz"),
        ({"rate": float("nan")}, "rate is NaN"),
        ({"seconds": 0}, "seconds is 0"),
        ({"notes": "x" * 2001}, "notes must be at most 2,000 bytes"),
        ({"marker_button": "secondry"}, "Did you mean 'secondary'"),
    ],
)
def test_bad_arguments(runtime, path, arguments, message):
    with pytest.raises(ValueError, match=message):
        lt.capture(path, **arguments)
    assert not list(path.parent.iterdir())


def test_the_manuals_example(runtime, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    page = (mock.ROOT / "docs/capture.md").read_text(encoding="utf-8")
    names = {}
    exec(page.partition("```python needs-runtime\n")[2].partition("```")[0], names)
    assert not names["result"].diverged.any()


def test_every_model_runs_on_a_take_with_gaps(runtime, path):
    take = played(runtime, path, "", "unfocused", "lost", "trigger_button", "bare", seconds=0.15)
    for kind in MODELS.values():
        assert not lt.sweep(kind(), take).diverged
    assert np.isfinite(lt.sweep(lt.ProjectileRay(tilt=30), take).reach)
