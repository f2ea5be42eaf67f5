"""The spring climber against worked values and closed forms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, hands_at, paired, waving
from locotune import gestures, scenes, shapes

pytestmark = pytest.mark.usefixtures("backend")
approx = pytest.approx

G, P, STANDING = 9.81, 1551.724, {"position": (0, 0.35, 0)}
UP = (-0.35, 0.3, 0)


def pinned(hands=1, at=2.0, **options):
    """Hands too soft to move, holding a body in empty space. For one hand, both pull at
    half strength, which gives the same equation."""
    share = hands / 2
    spring = {"climb_force": 1000 * share, "climb_drag": 500 * share, "always_spring": True}
    hand = {"frequency": 1e-3, "damping": 0, "hand_gravity": False}
    return lt.SpringClimb(
        scene=scenes.Scene(), initial={"position": (at, 0, 0)}, **hand, **(spring | options)
    )


def height(run):
    return run.position.sel(axis="y").values


@pytest.mark.parametrize(
    ("model", "steps", "limit"),
    [
        (pinned(), [-3.924, -9.0252, -12.9100, -14.3893], -9.81),
        (pinned(hands=2), [-3.924, -6.2784, -6.1214, -5.0855], -4.905),
        (pinned(consistent_speed=True), [-3.924, 29.0376, -283.156, 2635.92], None),
        (pinned(at=0), [-3.924, 29.0376, -283.156, 2635.92], None),
        (
            pinned(consistent_speed=True, implicit_drag=True),
            [-0.3567, -0.7329, -1.0972, -1.4471],
            -9.81,
        ),
    ],
)
def test_a_body_released_from_a_hold(model, steps, limit):
    run = lt.simulate(model, hands_at(seconds=8))
    assert_allclose(1000 * height(run)[:4], steps, rtol=1e-4)
    assert run.diverged == (limit is None)
    if limit:
        hanging = run.position[-1] + run.left_target[-1] - run.left_position[-1]
        assert 1000 * float(hanging[1]) == approx(limit, abs=0.005)


@pytest.mark.parametrize(("hands", "limit"), [(1, 0.18), (2, 0.08)])
def test_the_stability_limit(hands, limit):
    assert lt.SpringClimb().stable_drag(hands=hands) == approx(limit)
    result = lt.sweep(
        pinned(hands, drag=lt.ConstantDrag(value=[0.98 * limit, 1.02 * limit])),
        hands_at(seconds=20),
    )
    assert result.diverged.values.tolist() == [False, True]


@pytest.mark.parametrize(("hands", "radius"), [(1, 0.118), (2, 0.286)])
def test_the_original_is_unstable_near_the_world_origin(hands, radius):
    # Past the limit the shaking grows until it carries the hold far enough from the origin.
    def shaking(at):
        return (
            abs(lt.simulate(pinned(hands, at), hands_at(seconds=20)).velocity[-20:])
            .max()
            .fillna(np.inf)
        )

    assert shaking(0.97 * radius) > 1
    assert shaking(1.03 * radius) < 1e-3


@pytest.mark.parametrize(("hands", "rates"), [(1, [245, 256]), (2, [490, 512])])
def test_the_consistent_variant_needs_a_high_rate(hands, rates):
    result = lt.sweep(pinned(hands, consistent_speed=True), hands_at(), rate=rates)
    assert result.diverged.values.tolist() == [True, False]


def test_floor_push():
    drop = 0.04 * np.minimum(np.arange(1, 61), 10)
    right = np.stack([0 * drop + 0.35, -0.3 - drop, 0 * drop], 1)
    motion = lt.make_motion(np.arange(60) / 50, left=(UP, None), right=(right, None))
    start = STANDING | {"right": {"position": (0.35, -0.3, 0)}, "touching": (False, True)}
    run = lt.simulate(
        lt.SpringClimb(drag=lt.ConstantDrag(), initial=start, continuous_collision=False), motion
    )
    speed = run.velocity.sel(axis="y").values
    assert_allclose(speed[:3], [0.6038, 1.5849, 2.4378], atol=1e-4)
    assert speed.max() == approx(2.860, abs=1e-3)
    assert height(run).max() - 0.35 == approx(0.701, abs=0.002)


def test_sag_is_gravity_over_the_springs():
    force = np.array([300, 1000, 1500])
    model = lt.SpringClimb(climb_force=force, climb_drag=400)
    sag = lt.sweep(
        model, gestures.Press(both_hands=[False, True], hold_time=9, duration=8), rate=90
    ).sag
    assert_allclose(sag, G / force[:, None] / [1, 2], rtol=1e-3)


def test_without_contact_there_is_no_spring_unless_it_is_switched_on():
    run = lt.simulate(pinned(always_spring=[False, True]), hands_at(seconds=0.98))
    assert height(run)[0, -1] == approx(-5.0031, abs=1e-4)  # free fall for 50 steps
    assert height(run)[1, -1] > -0.02


def pressing(sideways, **options):
    """A hand pressed 1 cm into the floor, with its target to one side, beside a body that stays."""
    model = lt.SpringClimb(
        climb_force=0,
        climb_drag=0,
        hand_gravity=False,
        initial=STANDING | {"right": {"position": (0.5, -0.3, 0)}},
        **options,
    )
    return (
        lt.simulate(model, hands_at(right=(0.5 + sideways, -0.31, 0)))
        .right_position[..., -1, 0]
        .values
        - 0.5
    )


@pytest.mark.parametrize(
    ("mode", "mu"), [("average", 0.25), ("minimum", 0.1), ("multiply", 0.04), ("maximum", 0.4)]
)
@pytest.mark.parametrize("decides", ["hand", "floor"])
def test_a_flat_hand_slides_at_twice_the_combined_friction(mode, mu, decides):
    modes = {"hand": "average", "floor": "average", decides: mode}
    floor = scenes.Floor(friction=0.1, combine=modes["floor"])
    options = {
        "scene": floor,
        "hand_friction": 0.4,
        "hand_combine": modes["hand"],
        "hand_rolling": False,
    }
    limit = 2 * mu * 0.01
    assert abs(pressing(0.98 * limit, **options)) < 1e-6
    assert pressing(2 * limit, **options) == approx(limit, rel=0.02)


def test_static_friction_holds_what_sliding_friction_would_not():
    options = {
        "hand_friction": 0.1,
        "hand_static_friction": [0, 0.3],
        "scene": scenes.Floor(friction=0),
    }
    assert pressing(0.005, hand_rolling=False, **options) == approx([0.003, 0], abs=1e-4)
    assert (pressing(0.007, hand_rolling=False, **options) > 0.002).all()


def test_a_tilted_hand_is_pressed_flat():
    motion = gestures.Press().motion()
    motion["rotation"] = 0 * motion.rotation + Rotation.from_euler("x", 20, degrees=True).as_quat()
    held = lt.simulate(lt.SpringClimb(hand_rolling=[True, False], climb_force=200), motion).sel(
        time=2.5
    )
    corner = 0.05 * (np.cos(np.radians(20)) + np.sin(np.radians(20)))
    assert held.right_position[1, 1] == approx(corner, abs=1e-5)
    assert 0.05 - 1e-4 < held.right_position[0, 1] < corner - 0.005


@pytest.mark.parametrize(("mu", "needed"), [(0.3, 0.0187), (50, 0.000112)])
def test_a_pinch_holds_if_it_squeezes_enough(mu, needed):
    # These are the squeezes for a Coulomb friction of 2 mu.
    pillar = scenes.Scene(shapes.Box(z=-0.6, width=0.3, height=90, depth=0.5, friction=0))

    def slip(squeeze):
        start = {"position": (0, 2, 0), "touching": (True, True)}
        start |= {side: {"position": (x, 0, -0.5)} for side, x in (("left", -0.2), ("right", 0.2))}
        model = lt.SpringClimb(
            scene=pillar,
            hand_friction=mu,
            initial=start,
            hand_rolling=False,
        )
        grip = 0.2 - squeeze
        run = lt.simulate(model, hands_at(left=(-grip, 0, -0.5), right=(grip, 0, -0.5), seconds=3))
        return float(-run.right_velocity[-1, 1])

    assert slip(1.25 * needed) < 1e-4
    assert slip(0.5 * needed) > 0.05


def test_two_hands_lift_a_cube_by_friction_alone():
    # Each face holds 2 mu N, and N is the hand's mass times P times the squeeze. The cube is as
    # heavy as a hand: on a much lighter one, the engine's six passes do not converge. Even so
    # it slips at 1.3 times the least friction, as it does in PhysX 5.3.
    least = 20 * G / (2 * 2 * 20 * P * 0.02)
    model = lt.SpringClimb(
        cube=lt.Cube(mass=20, friction=0), hand_friction=[0.9 * least, 1.5 * least]
    )
    result = lt.sweep(model, gestures.Squeeze(squeeze=0.02, lift_time=2, duration=5))
    assert result.cube_lift.values == approx([0, 0.4], abs=0.015)
    assert result.slip[0] > 0.05 > 0.015 > result.slip[1]


@pytest.mark.parametrize(("mass", "tolerance"), [(20, 0.01), (1, 0.02)])
def test_hands_sag_under_a_cube(mass, tolerance):
    # Six passes leave the friction unconverged: PhysX itself is 1.1% under this in `cube_lift`.
    run = lt.simulate(lt.SpringClimb(cube=lt.Cube(mass=mass)), gestures.Squeeze(duration=6)).isel(
        time=-1
    )
    sag = run.position[1] + run.right_target[1] - run.right_position[1]
    assert float(sag) == approx(G * (1 + mass / 40) / P, rel=tolerance)


def test_a_cube_topples_off_a_shelf_once_its_centre_overhangs():
    shelf = shapes.Box(x=2, y=0.5, width=1, height=1, depth=3)
    cube = lt.Cube(x=[2.48, 2.52], base=1)
    model = lt.SpringClimb(cube=cube, scene=scenes.Scene(floor=shapes.Plane(), shelf=shelf))
    end = lt.simulate(model, gestures.PushOff(duration=3), rate=90).isel(time=-1)
    np.testing.assert_allclose(end.cube_position.values[:, 1], [1.1, 0.1], atol=1e-3)
    quarters = 4 / np.pi * np.arccos(np.minimum(abs(end.cube_rotation.values[:, 3]), 1))
    assert quarters[0] < 0.01
    assert quarters[1] == pytest.approx(max(round(quarters[1]), 1), abs=0.02)


def test_a_pushed_cube_slides_once_the_push_beats_the_floors_friction():
    limit = 2 * 0.6 * 10 * G / (20 * P)

    def moved(depth):
        start = STANDING | {"right": {"position": (0, -0.2, -0.35)}}
        model = lt.SpringClimb(
            cube=lt.Cube(mass=10, size=0.4, z=-0.6),
            initial=start,
            climb_force=0,
            hand_gravity=False,
        )
        return float(lt.sweep(model, hands_at(right=(0, -0.2, -0.35 - depth))).cube_distance)

    # Below the limit the cube rocks and creeps: by 1.41 mm in PhysX 5.3.
    assert moved(0.9 * limit) == approx(1.41e-3, rel=0.03)
    assert moved(3 * limit) == approx(2 * limit, rel=0.1)


def swing_at_a_wall(continuous, rate, phase, yaw=0, tilt=0, speed=20):
    turn = Rotation.from_euler("y", yaw, degrees=True)
    x, _, z = turn.apply([0, 0, -2])
    wall = shapes.Box(x=x, z=z, width=30, height=30, depth=0.05, yaw=yaw)
    time = np.linspace(0, 0.4, 81)
    path = np.outer(time * speed, (0, 0, -1)) + np.array((0.35, 0, 0))
    spin = Rotation.from_rotvec(np.outer(time * tilt, (0.6, 0.8, 0))).as_quat()
    motion = lt.make_motion(time, left=(UP, None), right=(path, spin))
    model = lt.SpringClimb(
        scene=scenes.Scene(wall), gravity=0, climb_force=0, continuous_collision=continuous
    )
    run = lt.simulate(model, motion, rate=rate, phase=phase)
    return ((run.right_position.values - (x, 0, z)) @ turn.apply([0, 0, 1])).min()


def test_without_continuous_collision_a_fast_hand_passes_through_a_thin_wall():
    assert swing_at_a_wall(False, 50, np.linspace(0, 1, 9)) < -1


@settings(max_examples=15, suppress_health_check=["function_scoped_fixture"])
@given(st.floats(30, 144), st.floats(-60, 60), st.floats(0, 60), st.floats(2, 20))
def test_no_hand_passes_through_a_thin_wall(rate, yaw, tilt, speed):
    assert swing_at_a_wall(True, rate, np.linspace(0, 1, 7), yaw, tilt, speed) > 0


def test_any_contact_that_ends_clears_the_flag():
    time, floor = np.array([0, 0.5, 0.6, 1]), -0.3
    right = np.stack([0 * time + 0.35, 0 * time + floor, [-0.45, -0.45, -0.35, -0.35]], 1)
    motion = lt.make_motion(time, left=(UP, None), right=(right, None))
    run = lt.simulate(
        lt.SpringClimb(scene=scenes.Wall(), hand_friction=0, hand_combine="minimum"), motion
    )
    assert run.right_touching.sel(time=[0.4, 0.9]).values.tolist() == [1, 0]
    assert run.right_position[-1, 1] == approx(0.05, abs=1e-3)


CURVES = [
    lt.InverseDrag(scale=0.2, offset=0.02, minimum=0.05, maximum=0.9),
    lt.ConstantDrag(value=0.4),
    lt.ExponentialDrag(scale=0.3, minimum=0.02, maximum=0.8),
    lt.PiecewiseDrag([(0.2, 0.7), (1, 0.1), (2.5, 0.3)]),
]


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: type(curve).__name__)
def test_the_kernel_uses_the_curve_that_python_shows(curve):
    speeds = np.r_[0, np.geomspace(0.01, 40, 60)]
    right = np.outer(np.cumsum(speeds) / 50, (1, 0, 0))
    motion = lt.make_motion(np.arange(61) / 50, left=(UP, None), right=(right, None))
    run = lt.simulate(pinned(drag=curve, consistent_speed=True, implicit_drag=True), motion)
    assert_allclose(run.right_drag, curve(speeds), atol=2e-6)


def test_a_swept_knot_matches_separate_runs():
    speeds = paired([0.5, 1, 4])
    model = lt.SpringClimb(
        consistent_speed=True, drag=lt.PiecewiseDrag([(0, 0.15), (speeds, 0.03)])
    )
    apex = lt.sweep(model).apex
    alone = [
        lt.sweep(model.replace(drag=model.drag.replace(speed_1=s))).apex for s in speeds.values
    ]
    assert_array_equal(apex, alone)
    assert apex.drag_speed_1.attrs["units"] == "m/s"
    assert apex[0] > apex[2]


@pytest.mark.parametrize("kind", [*TRACKERS, lt.toolkits.SteamVRHand])
def test_any_law_moves_a_hand_in_the_air_as_it_moves_a_hand_alone(backend, kind):
    law = kind(rotation_stiffness=5000) if kind is lt.JointHand else kind()
    own = waving(seconds=1).sel(device="right")
    motion = lt.make_motion(own.time, left=((0, 5, 0), None), right=(own.position, own.rotation))
    climber = lt.SpringClimb(
        law=law, gravity=0, scene=scenes.Scene(), initial={"position": (0, 0, 0)}
    )
    climbing, alone = (lt.simulate(model, motion, rate=90) for model in (climber, law))
    np.testing.assert_allclose(climbing.right_position, alone.position, atol=1e-5)
    np.testing.assert_allclose(climbing.right_rotation, alone.rotation, atol=2e-4)


def test_a_laws_gains_sweep_and_the_usual_hands_are_a_pd_hands(backend):
    frequency = [20, 50, 100]
    usual = lt.sweep(lt.SpringClimb(frequency=frequency))
    given = lt.sweep(lt.SpringClimb(law=lt.PDHand(frequency=frequency)))
    assert list(given.apex.sel(law_frequency=frequency).values) == list(usual.apex.values)
    assert lt.sweep(lt.SpringClimb(law=lt.JointHand())).launch_speed > 1


def test_what_a_law_replaces_or_cannot_bring_is_refused():
    with pytest.raises(ValueError, match="frequency would do nothing"):
        lt.SpringClimb(law=lt.PIDHand(), frequency=30)
    with pytest.raises(ValueError, match="leave out its holds="):
        lt.SpringClimb(law=lt.PIDHand(holds=lt.loads.Mug()))
