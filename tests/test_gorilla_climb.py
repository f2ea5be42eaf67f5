"""The kinematic climber against closed forms."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import hands_at
from locotune import gestures, scenes, shapes

pytestmark = pytest.mark.usefixtures("backend")
approx = pytest.approx

RATE, UP = 90, (-0.35, 0.3, 0)


def moving(*points, seconds=1.0, both=False):
    """The right hand passes through these points at even intervals."""
    right = np.array(points, float)
    left = right * (-1, 1, 1) if both else UP
    return lt.make_motion(
        np.linspace(0, seconds, len(points)), left=(left, None), right=(right, None)
    )


def push(speed, frames=12):
    return moving((0.35, -0.3, 0), (0.35, -0.3 - speed * frames / RATE, 0), seconds=frames / RATE)


@pytest.mark.parametrize(("speed", "launch"), [(0.3, 0), (2, 2.2), (7, 6.5)])
def test_launch_speed_follows_the_mean_velocity(speed, launch):
    run = lt.simulate(lt.GorillaClimb(), push(speed), rate=RATE)
    assert run.velocity[-1].values == approx([0, launch, 0], abs=2e-3)


def test_the_mean_is_over_the_whole_history():
    run = lt.simulate(
        lt.GorillaClimb(velocity_history=[1, 4, 8, 16, 64], launch_threshold=0),
        push(2, frames=4),
        rate=RATE,
    )
    assert run.velocity[:, -1, 1].values == approx(
        2.2 * np.array([1, 1, 4 / 8, 4 / 16, 4 / 64]), rel=5e-3
    )


@pytest.mark.parametrize("both_hands", [False, True])
def test_a_hold_lifts_the_body_by_its_depth_without_sag(both_hands):
    result = lt.sweep(
        lt.GorillaClimb(), gestures.Press(depth=0.2, both_hands=both_hands, duration=2.5), rate=RATE
    )
    assert (result.apex, result.sag, result.air_time) == approx((0.2, 0, 0), abs=3e-4)


def test_a_hand_that_sticks_moves_the_body_the_other_way():
    motion = moving((0.35, -0.3, 0), (0.35, -0.4, 0), (0.35, -0.4, 0.3), seconds=3)
    run = lt.simulate(lt.GorillaClimb(), motion, rate=RATE)
    assert run.position[-1].values == approx([0, 0.45, -0.3], abs=1e-3)


def test_two_hands_that_shear_a_grip_slide_and_a_surface_may_set_how_much():
    right = np.array([(0.35, 0.3, 0), (0.5, 0.3, 0), (0.5, 0.3, 0.1)])
    motion = lt.make_motion([0, 1, 2], left=(right * (-1, 1, -1), None), right=(right, None))
    model = lt.GorillaClimb(scene=scenes.Chimney(slip=[0, 1e-9, 0.5]))
    run = lt.simulate(model, motion, rate=RATE, metrics="slip")
    assert abs(run.position[..., ::2]).max() < 1e-3
    behind = 0.1 - run.right_position.values[:, -1, 2]
    assert run.slip.values == approx(2 * (0.1 - behind), abs=2e-3)
    # At a steady u a frame, a hand that closes the share s of its gap trails by u (1 - s) / s.
    # Two casts each go twice their margin along the way, which adds to s for a press of 5 cm.
    share = np.array([0.03, 0, 0.5]) + 4 * 0.05 * (1 - 0.995) / 0.05
    assert behind == approx(0.1 / RATE * (1 - share) / share * (1 - (1 - share) ** RATE), rel=0.05)


def test_the_arm_has_a_length():
    run = lt.simulate(
        lt.GorillaClimb(max_arm_length=0.8), hands_at(right=(3, 4, 0)), rate=RATE
    ).isel(time=-1)
    assert (run.right_position - run.head_position).values == approx([0.48, 0.64, 0], abs=1e-5)


def test_the_offset_turns_with_the_controller():
    turn = Rotation.from_euler("y", 90, degrees=True).as_quat()
    motion = lt.make_motion([0, 1], left=(UP, turn), right=((0.35, 0.3, 0), turn))
    run = lt.simulate(lt.GorillaClimb(hand_offset_x=0.1, hand_offset_z=-0.2), motion).isel(time=-1)
    assert (run.right_position - run.position).values == approx([0.15, 0.3, -0.1], abs=1e-6)
    assert (run.left_position - run.position).values == approx([-0.55, 0.3, 0.1], abs=1e-6)


TARGETS = [
    (shapes.Plane(z=-1, normal_y=0, normal_z=1), 0.95),
    (shapes.Box(z=-1.025, depth=0.05), 0.95),
    (shapes.Box(z=-2, yaw=45), 2 - 0.5**0.5 - 0.05),
    (shapes.Sphere(z=-1.5), 0.95),
    (shapes.Sphere(z=-1.5, y=0.33), 1.5 - 0.44),
    (shapes.Pole(z=-1.1, roll=70), 0.95),
]


@pytest.mark.parametrize(("shape", "reach"), TARGETS)
def test_a_hand_stops_a_radius_from_any_shape_however_fast(shape, reach):
    model = lt.GorillaClimb(
        scene=scenes.Scene(shape), gravity=0, max_arm_length=9, initial={"position": (0, 0, 0)}
    )
    run = lt.simulate(model, moving((0, 0, -0.4), (0, 0, -3), seconds=1e-3), rate=1000).isel(
        time=-1
    )
    assert run.right_touching == 1
    assert run.right_position.values == approx([0, 0, -reach], abs=3e-3)


def test_a_stuck_hand_comes_back():
    # The head is held by a ceiling, so the hand stays behind on a small bar that it cannot pass.
    world = scenes.Scene(
        bar=shapes.Sphere(x=0.35, y=-0.5, radius=0.1), ceiling=shapes.Plane(y=0.35, normal_y=-1)
    )
    model = lt.GorillaClimb(
        scene=world,
        initial={"position": (0, 0, 0)},
        max_arm_length=5,
        unstick_distance=[1, 9],
        slide_factor=0,
    )
    motion = lt.make_motion(
        [0, 2], left=((-0.35, -0.3, 0), None), right=([(0.35, -0.35, 0), (0.35, -3, 0)], None)
    )
    touching = lt.simulate(model, motion, rate=RATE).right_touching
    assert touching[:, -1].values.tolist() == [0, 1]
