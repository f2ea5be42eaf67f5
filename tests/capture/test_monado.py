"""End to end against a real OpenXR runtime, under Khronos's validation layer."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from capture import mock, monado_takes


@pytest.fixture(scope="module")
def session(tmp_path_factory, unavailable):
    folder = tmp_path_factory.mktemp("monado")
    done = subprocess.run(
        [mock.HERE / "with-monado", sys.executable, "-m", "capture.monado_takes", folder],
        capture_output=True,
        text=True,
        cwd=mock.HERE.parent,
        env=os.environ | {"WITH_MONADO_VALIDATE": "1"},
    )
    if done.returncode == 125:
        unavailable(f"Monado needs root and iproute2 on Debian 12 or 13: {done.stderr}")
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, done.stdout + done.stderr


def marked(take):
    times = take.event_time.values[take.event_kind.values == "marker"]
    return take.isel(time=np.searchsorted(take.time.values, times))


@pytest.mark.filterwarnings("ignore:controllers.h5")  # the fed poses are random, and no body's
def test_what_was_fed_comes_back(session):
    take = lt.load(session[0] / "controllers.h5", jumps="keep")  # the fed poses begin with one
    held, (poses, velocities, inputs) = marked(take), monado_takes.fed()
    hands = held.sel(device=["left", "right"])

    def close(found, expected):
        np.testing.assert_allclose(found, expected, rtol=0, atol=2e-6)

    for prefix in ("", "aim_"):
        close(held[f"{prefix}position"], poses[..., 4:])
        close(np.abs((held[f"{prefix}rotation"].values * poses[..., :4]).sum(axis=-1)), 1)
        assert held[f"{prefix}tracked"].all()
    close(hands.velocity, velocities[:, :, 0])
    turn = Rotation.from_quat(poses[:, 1:, :4].reshape(-1, 4))  # it is fed in the hand's own frame
    close(
        hands.angular_velocity.values.reshape(-1, 3), turn.apply(velocities[:, :, 1].reshape(-1, 3))
    )
    close(hands.trigger, inputs[..., 0])
    close(hands["squeeze"], inputs[..., 1])
    close(hands.thumbstick, inputs[..., 2:])
    step = np.arange(monado_takes.STEPS)[:, None]
    for button, period in (("primary", 2), ("secondary", 3), ("thumbstick", 5)):
        assert (hands.buttons.sel(button=button) == (step % period == [0, 1])).all()
    assert (hands.buttons.sel(button="trigger") == (inputs[..., 0] > 0.9)).all()

    wrist = held.joint_position.sel(joint="wrist").values
    close(wrist, poses[:, 1:, 4:])
    reach = np.linalg.norm(held.joint_position.sel(joint="index_tip").values - wrist, axis=-1)
    np.testing.assert_allclose(reach[[0, -1]], [[0.174] * 2, [0.078] * 2], atol=0.001)
    assert held.joint_tracked.all()
    assert (held.joint_radius > 0).all()

    assert take.runtime.startswith("Monado")
    assert take.sampling == "present"  # its remote driver gives the newest pose for any time
    assert not {"profile_refused", "hand_refused", "frames_refused"} & set(take.event_kind.values)
    assert "right /interaction_profiles/valve/index_controller" in take.event_detail
    errors = lt.sweep(lt.PDHand(frequency=[3, 30]), take).position_rms
    assert errors[0] > errors[1] > 0


def test_a_bare_hand(session):
    take = lt.load(session[0] / "bare.h5")
    held = marked(take).isel(time=0)
    assert held.tracked.values.tolist() == [True, False, True]
    assert "palm" in take.right_source
    np.testing.assert_allclose(
        held.position[2] - [0.2, 1.1, -0.3], [-0.0033, 0.001, -0.0644], atol=1e-4
    )


def test_the_runtime_dying_keeps_the_take(session):
    folder, output = session
    assert re.search(r"(?s)fault: the OpenXR runtime.*before that are in.*fault: no OpenXR", output)
    assert lt.load(folder / "died.h5").event_kind[-1] == "fault"


def test_the_validation_layer_reports_nothing(session):
    assert "Core Validation Layer is initialized" in session[1]
    assert not re.search("VALID_(ERROR|WARNING)", session[1])
