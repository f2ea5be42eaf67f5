"""Where real runtimes differ from the simplest reading of OpenXR, as the mock plays them."""

import threading

import numpy as np
import pytest

import locotune as lt
from capture import mock
from locotune.cli import main


def taken(runtime, path, words, **options):
    runtime.tell(words)
    with lt.capture(path, **{"rate": 200, "seconds": 0.1} | options) as take:
        pass
    return take.summary, lt.load(path)


def test_a_recentring_that_only_a_frame_reveals_is_not_a_motion(runtime, path):
    runtime.tell("vdxr")
    with lt.capture(path, rate=400) as live:
        runtime.play(live, "vdxr", "vdxr jump", seconds=0.25)
    take = lt.load(path, jumps="keep")  # so that only the recorder can have marked it
    assert "recentre" in take.event_kind
    tracked, x = take.tracked.values[:, 0], take.position.values[:, 0, 0]
    assert tracked[0]
    assert tracked[-1]
    assert x[-1] - x[0] > 0.5
    assert np.abs(np.diff(x)[tracked[1:] & tracked[:-1]]).max() < 0.3


def test_a_headset_that_only_a_frame_finds_missing_ends_the_take(runtime, path):
    take = lt.capture(path)
    runtime.tell("unplugged")
    with pytest.raises(lt.CaptureError, match=r"session was lost.* s before that are in"):
        take.wait()


def test_a_headless_session_goes_on_without_frames(runtime, path):
    _, take = taken(runtime, path, "no_frames")
    mock.assert_true(take)
    assert (take.event_kind == "frames_refused").sum() == 1


@pytest.mark.parametrize("words", ["unworn", "no_headset"])
def test_a_headset_that_is_being_put_on_is_waited_for(runtime, path, words, capsys):
    def put_on():
        mock.wait_until(lambda: "Waiting for the headset" in capsys.readouterr().err)
        runtime.tell("")

    wearer = threading.Thread(target=put_on)
    wearer.start()
    _, take = taken(runtime, path, words)
    wearer.join()
    mock.assert_true(take)


def test_the_wait_for_a_wearer_ends(runtime, path):
    runtime.tell("unworn")
    with pytest.raises(lt.CaptureError, match=r"Put the headset on.*--wait"):
        lt.capture(path, wait=0)
    assert not list(path.parent.iterdir())


def test_missing_focus_is_told_at_once_and_at_the_end(runtime, path):
    with lt.capture(path, rate=200) as live:
        runtime.play(live, "")
        assert live.status().trouble == ""
        runtime.play(live, "unfocused")
        assert "no focus" in live.status().trouble
        runtime.play(live, "")
    take = lt.load(path)
    away = np.diff(take.time)[take.session_state[1:] != 5].sum()
    assert live.summary.unfocused == pytest.approx(away)
    assert f"Focus was missing for {away:.2f} s" in str(live.summary)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("unfocused", "no hand, as locotune did not have the headset's focus"),
        ("blind no_joints", "tracked nothing"),
    ],
)
def test_a_useless_take_fails_and_is_kept(runtime, path, words, message, capsys):
    runtime.tell(words)
    assert main(["capture", str(path), "--seconds", "0.05"]) == 1
    assert message in capsys.readouterr().err
    assert [file.name for file in path.parent.iterdir()] == ["take.h5"]


def test_a_head_alone_is_a_take(runtime, path):
    summary, _ = taken(runtime, path, "bare no_joints")
    assert summary.tracked == {"head": 1, "left": 0, "right": 0}
    assert "Neither hand was ever tracked" in str(summary)


@pytest.mark.parametrize("rate", [10, 1000])
def test_poses_come_from_history_and_inputs_keep_their_time(runtime, path, rate):
    """This mock is 1 cm out for a time that it has not measured yet, or has forgotten."""
    _, take = taken(runtime, path, "predicting clocked_input", rate=rate, seconds=0.3)
    assert take.sampling == "history"
    truth, _ = mock.pose_at([mock.HEAD, mock.GRIP, mock.GRIP + 1], take.runtime_time)
    # Medians, as a busy machine can hold the sampler up between two calls.
    assert np.median(np.abs(take.position - truth).max(["device", "axis"])) < 1e-6
    read_after = (take.trigger[:, 1] - 1e-9 * (take.runtime_time % 10**9)) % 1
    assert np.median(read_after) < 0.002


def test_what_the_runtime_has_forgotten_is_missed(runtime, path):
    runtime.tell("predicting")
    with lt.capture(path, rate=1000) as live:
        runtime.tell("predicting hang")
        mock.wait_until(lambda: mock.has_stalled(live))
        runtime.play(live, "predicting")
    take = lt.load(path)
    truth, _ = mock.pose_at(mock.HEAD, take.runtime_time)
    assert (np.abs(take.position[:, 0] - truth).max("axis") > 1e-6).sum() < 5  # of 30 that waited


def test_a_runtime_with_no_history_is_sampled_in_the_present(runtime, path):
    _, take = taken(runtime, path, "no_history")
    assert take.sampling == "present"
    truth, _ = mock.pose_at(mock.HEAD, take.runtime_time)
    # 30 ms of the mock's motion is 9 mm.
    assert np.median(np.linalg.norm(take.position[:, 0] - truth, axis=-1)) < 0.001


@pytest.mark.parametrize(
    ("words", "sampling", "remarks"),
    [
        ("", "history", []),
        ("wivrn", "present", ["shake reads low"]),
        ("wivrn no_video", "present", ["only while video streams", "shake reads low"]),
        ("link", "history", []),
        ("link no_hand_tracking", "history", ["developer mode"]),
    ],
)
def test_the_summary_says_what_a_runtime_left_out(runtime, path, words, sampling, remarks):
    summary, take = taken(runtime, path, words, seconds=0.02)
    assert take.sampling == sampling
    assert all(part in whole for part, whole in zip(remarks, summary.remarks, strict=True))
