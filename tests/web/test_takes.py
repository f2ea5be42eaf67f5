"""What the page sends becomes a take, once and whole."""

import errno
import signal
import time

import numpy as np
import pytest

import locotune as lt
from locotune.cli import main
from web.client import frames, inputs_of, joints_of, pack, poses_of, times_of
from web.command import capturing


def events(motion, kind):
    own = motion["event_kind"].values == kind
    times, details = (motion[f"event_{name}"].values[own].tolist() for name in ("time", "detail"))
    return list(zip(np.round(times, 6).tolist(), details, strict=True))


def test_a_take_has_the_layout_of_any_other(take, page, finished, tmp_path):
    words = page.sample(9, rate=72, joints=True)
    poses_of(words)[..., 8:] = np.arange(6)
    inputs_of(words)[:, 1] = 0.25, 0.5, -1, 0.75, 1, 0, np.nan, 0, 0, 1
    page.post(pack(words, [[times_of(words)[3], "marker", "reach"]]))
    motion = finished(take, page)

    np.testing.assert_allclose(motion["time"], np.arange(9) / 72, atol=1e-12)
    np.testing.assert_array_equal(motion["position"], poses_of(words)[:, :3, 1:4])
    np.testing.assert_array_equal(motion["aim_position"], poses_of(words)[:, [0, 3, 4], 1:4])
    np.testing.assert_array_equal(motion["joint_position"][:, :, 1:], joints_of(words)[..., :3])
    last = motion.isel(time=-1).sel(device="right")
    assert [*last["velocity"].values, *last["aim_angular_velocity"].values] == [0, 1, 2, 3, 4, 5]
    assert [last["trigger"], last["squeeze"], *last["thumbstick"]] == [0.25, 0.5, -1, 0.75]
    assert last["button"].values[last["buttons"].values].tolist() == ["primary", "squeeze"]
    assert last["input"].values[~last["input_active"].values].tolist() == ["menu_button"]
    assert (last["flags"], last["session_state"], last["tick"]) == (63, 5, 8)
    assert last["runtime_time"] == pytest.approx(1e9 * times_of(words)[-1], abs=1)
    assert last["wall_clock"] / 1e9 == pytest.approx(time.time(), abs=60)
    assert events(motion, "marker") == [(round(3 / 72, 6), "reach")]
    expected = {"source": "WebXR capture", "rate": 72, "browser": "A stand-in"}
    assert expected.items() <= motion.attrs.items()
    assert [path.name for path in tmp_path.glob("take*")] == ["take.h5"]


def test_a_pose_that_is_guessed_lost_or_absurd_is_not_tracked(take, page, finished):
    words = page.sample(7)
    left = poses_of(words)[:, 1]
    left[1:4, 0] = 2, 1, 0
    left[4, 1], left[5, 4:8], left[6, 2] = np.inf, 0, 1e30
    page.post(pack(words))
    motion = finished(take, page).sel(device="left")
    assert motion["tracked"].values.tolist() == [True] + 6 * [False]
    assert motion["flags"].values.tolist() == [15, 7, 0, 0, 0, 0, 0]
    assert motion["active"].values.tolist() == [True, True, True, False, True, True, True]
    assert "joint_position" not in motion


def test_a_bare_hand_is_its_palm_and_the_change_is_not_chased(take, page, finished):
    page.record(10, rate=64)
    page.record(3, rate=64, joints=True, controllers=False)
    page.record(7, rate=64, joints=True, controllers=False)
    left = finished(take, page).sel(device="left")
    assert left["from_palm"].values.tolist() == 10 * [False] + 10 * [True]
    assert left["tracked"].values.tolist() == 10 * [True] + 6 * [False] + 4 * [True]
    # The middle finger's metacarpal and proximal joints are WebXR's eleventh and twelfth.
    assert left["position"].values[-1, 1] == pytest.approx(0.105)


def test_a_batch_that_comes_again_is_stored_once(take, page, finished):
    bodies = [pack(words := page.sample(5), [[times_of(words)[0], "marker", "m"]]) for _ in "abc"]
    for number in (0, 0, 1, 0, 2, 1, 2):
        assert page.post(bodies[number], number) == 200
    page.number = 3
    motion = finished(take, page)
    assert motion["tick"].values.tolist() == list(range(15))
    assert len(events(motion, "marker")) == 3


def test_a_gap_is_marked_counted_and_not_swept_across(take, page, finished):
    page.record(10, rate=64)
    page.clock += 2 / 64  # dropped frames are no gap
    page.record(10, rate=64)
    page.clock += 3
    page.record(20, rate=64)
    motion = finished(take, page)
    assert events(motion, "gap") == [(21 / 64, "3.016 s")]
    assert take.missed == motion.attrs["missed_samples"] == 2 + 3 * 64
    assert motion["tracked"].all("device").values.tolist() == 20 * [1] + 7 * [0] + 13 * [1]
    assert not lt.resample(motion, 90)["tracked"].sel(time=slice(0.4, 3.3)).any()


def test_a_reloaded_page_is_told_where_the_take_stands(take, page, visit, finished):
    words = page.sample(181)
    page.post(pack(words, [[times_of(words)[0], "marker", "hold still"]]))
    take.mark("no part of the routine")
    again = visit(take, page.device)
    assert again.pair() == 200
    assert (again.take["recorded"], again.take["part"]) == (pytest.approx(2), "hold still")
    assert again.clock >= page.clock
    again.record(5)
    assert finished(take, again).sizes["time"] == 186


def test_the_marker_button_marks_each_press(take, page, finished):
    for presses in ([0, 1, 1], [1, 0, 1]):
        words = page.sample(3, rate=64)
        inputs_of(words)[:, 1, 5] = presses
        page.post(pack(words))
    marks = events(finished(take, page), "marker")
    assert marks == [(1 / 64, "right secondary"), (5 / 64, "right secondary")]


def test_a_mark_from_the_computer_is_on_the_pages_clock(take, page, finished):
    page.clock += 100
    page.record(90)
    for _ in range(9):
        page.report(0)
    before = time.monotonic()
    page.report(0)
    take.mark("here")
    waited = time.monotonic() - before
    page.record(90)
    ((moment, label),) = events(finished(take, page), "marker")
    assert label == "here"
    assert 89 / 90 <= moment < 1 + waited + 5


def test_seconds_count_from_the_first_sample(begin, visit):
    take = begin(seconds=1.001)
    page = visit(take)
    page.pair()
    assert not page.report(30)
    with pytest.raises(lt.CaptureError, match="no motion yet"):
        take.latest()
    page.record(60)
    assert take.recording
    assert take.latest(0.5).sizes["time"] == 45
    page.record(60)
    assert page.text == '{"ended": true}'
    assert take.wait().samples == 91


def test_a_take_whose_page_is_out_of_reach_at_the_end_says_so(take, page):
    page.record(10)
    for _ in range(9):  # the page's clock is 20 s past all that it has handed over
        page.post(pack(frames([]), sealed=page.clock), sent=page.clock + 20)
    assert "out of reach for the last 2" in str(take.stop())
    assert events(lt.load(take.path), "gap")[0][1].endswith("to the end")


def test_a_take_that_nobody_joins_leaves_nothing(begin, tmp_path):
    with pytest.raises(lt.CaptureError, match=r"no headset began to record in 0\.05 s"):
        begin(wait=0.05).wait()
    with pytest.raises(lt.CaptureError, match="before it had two samples"):
        begin().stop()
    assert not list(tmp_path.glob("take*"))


def test_what_the_disk_refuses_is_not_acknowledged(take, page, monkeypatch):
    def refuse(journal, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    page.record(10)
    monkeypatch.setattr("locotune.io.journal.Journal.append", refuse)
    assert page.post(pack(page.sample(10))) == 507
    with pytest.raises(lt.CaptureError, match="disk took no more"):
        take.wait()
    assert lt.load(take.path).sizes["time"] == 10


def test_a_killed_recorder_keeps_all_that_it_acknowledged(tmp_path, visit, capsys):
    with capturing(tmp_path / "take.h5") as (process, address):
        page = visit(address)
        page.pair()
        words = np.vstack([page.record(12, joints=True) for _ in range(20)])
        process.kill()
    assert main(["recover", str(tmp_path / "take.h5")]) == 0
    motion = lt.load(tmp_path / "take.h5")
    np.testing.assert_array_equal(motion["joint_position"][:, :, 1:], joints_of(words)[..., :3])


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="it needs POSIX signals")
def test_ctrl_c_waits_for_what_the_page_still_holds(tmp_path, visit):
    with capturing(tmp_path / "take.h5") as (process, address):
        page = visit(address)
        page.pair()
        page.record(10)
        held = pack(page.sample(10))
        for _ in range(9):
            page.post(pack(frames([]), sealed=0))
        process.send_signal(signal.SIGINT)
        time.sleep(0.5)
        assert page.post(held) == 200
        while not page.report(30):
            time.sleep(0.1)
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    assert "20 samples" in output
