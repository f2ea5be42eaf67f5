"""A hand with a load or in a scene, against closed forms. See slow/test_physx.py too."""

import numpy as np
import pytest
import xarray as xr
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, paired, random_hand, still, waving
from locotune import handling, loads, scenes, shapes

approx = pytest.approx
G = 9.81
CONVERGED = {"solver_iterations": 100}
TABLE = scenes.Table()


def test_a_sword_droops_until_the_drive_bears_its_weight(backend):
    stiffness = np.array([60.0, 200, 900])
    hand = lt.JointHand(
        holds=loads.Sword(mass=3), rotation_stiffness=stiffness, rotation_damping=10, **CONVERGED
    )
    run = lt.simulate(hand, still(4), rate=90, metrics="droop").isel(time=-1)
    # The slerp drive's torque is k sin(angle), against m g L cos(angle).
    angle = np.arctan(3 * G * 0.35 / stiffness)
    assert run.angle_error.values == approx(np.degrees(angle), rel=2e-3)
    assert run.position.sel(axis="y").values == approx(-3 * G / hand.stiffness, rel=2e-3)
    assert run.droop.values == approx(np.degrees(angle), rel=0.06)  # it starts level


def test_the_tips_error_follows_from_the_traces():
    run = lt.simulate(lt.JointHand(holds=loads.Sword()), waving(2), metrics=["tip_rms", "tip_max"])
    tip = (0, 0, -0.35 - 0.95 / 2)
    own = run.position.values + Rotation.from_quat(run.rotation.values).apply(tip)
    wanted = run.target_position.values + Rotation.from_quat(run.target_rotation.values).apply(tip)
    error = np.linalg.norm(own - wanted, axis=1)
    assert [run.tip_rms, run.tip_max] == approx([np.sqrt(np.mean(error**2)), error.max()], rel=1e-4)


def test_a_load_on_a_limp_wrist_swings_as_a_pendulum(backend):
    load = lt.Held(mass=2, centre_y=-0.5, inertia_x=0.1, inertia_y=0.02, inertia_z=0.1)
    start = {"rotation": Rotation.from_euler("x", 3, degrees=True).as_quat()}
    limp = {"rotation_stiffness": 0, "rotation_damping": 0, "angular_damping": 0}
    hand = lt.JointHand(holds=load, stiffness=1e8, damping=0, initial=start, **limp, **CONVERGED)
    swing = lt.simulate(hand, still(5), rate=500).rotation.sel(quat="x")
    crossings = swing.time.values[1:][np.diff(np.sign(swing.values)) != 0]
    period = 2 * np.pi * np.sqrt((0.1 + 2 * 0.5**2) / (2 * G * 0.5))
    assert 2 * np.diff(crossings).mean() == approx(period, rel=2e-3)


def test_the_pressing_force_is_the_springs_and_the_weight(backend):
    stiffness = np.array([500.0, 2000, 8000])
    hand = lt.JointHand(
        holds=lt.Held(mass=2), scene=TABLE, stiffness=stiffness, damping=200, **CONVERGED
    )
    run = lt.simulate(hand, handling.Press(depth=0.03), rate=90).sel(time=2.3, method="nearest")
    assert run.position.sel(axis="y").values == approx(0.85, abs=1e-4)
    assert run.contact_force.values == approx(stiffness * 0.08 + 2 * G, rel=1e-3)


@pytest.mark.parametrize(("version", "anchors"), [(4, 2), (5, 1)])
def test_a_sliding_hand_trails_by_its_friction(version, anchors):
    motion = lt.make_motion(
        [0, 0.5, 6.5], right=([(0, 0.06, 0), (0, 0.03, 0), (0.6, 0.03, 0)], None)
    )
    hand = lt.JointHand(
        holds=lt.Held(friction=0.1),
        scene=scenes.Floor(friction=0.1),
        gravity=0,
        stiffness=2000,
        damping=50,
        rotation_stiffness=1000,
        physx_version=version,
        **CONVERGED,
    )
    end = lt.simulate(hand, motion, rate=90).isel(time=-1)
    trail = float((end.target_position - end.position).sel(axis="x"))
    assert 2000 * trail == approx(anchors * 0.1 * 2000 * 0.02 + 50 * 0.1, rel=0.02)


@pytest.mark.parametrize("kind", TRACKERS)
def test_a_centred_load_like_the_hand_itself_changes_nothing(backend, kind):
    hand, motion = random_hand(kind, count=3, world=True), waving(2, lost=[(1, 1.1)])
    if kind is lt.JointHand:  # its slerp drive goes by the error's sine, so keep that small
        hand = hand.replace(rotation_stiffness=5000)
    mass, inertia = hand.values.get("mass", 1), hand.values.get("inertia", 0.01)
    load = lt.Held(mass=mass, inertia_x=inertia, inertia_y=inertia, inertia_z=inertia)
    timing = {"rate": 72, "frame_rate": 90}
    empty, holding = (lt.simulate(h, motion, **timing) for h in (hand, hand.replace(holds=load)))
    np.testing.assert_allclose(holding.position, empty.position, atol=1e-5)
    np.testing.assert_allclose(holding.angle_error, empty.angle_error, rtol=0.01, atol=0.01)


class Pusher(lt.HandLaw):
    """Pushes with a fixed force and torque, until it touches."""

    gravity = 0
    angular_damping = 0

    def step(self, hand):
        if hand.touching:
            hand.velocity = lt.maths.vec3(0, 0, 0)
        else:
            hand.add_force(lt.maths.vec3(0, -hand.mass * hand.mass, 0))
            hand.add_torque(lt.maths.vec3(0, 0.01, 0))


def test_a_users_law_sees_the_loads_mass_and_its_touch(backend):
    load = lt.Held(mass=[0.5, 2], inertia_x=0.03, inertia_y=0.05, inertia_z=0.04)
    run = lt.simulate(
        Pusher(holds=load, scene=scenes.Scene(shapes.Plane(y=-0.3))), still(2), rate=100
    )
    early = run.isel(time=19)
    assert early.velocity.sel(axis="y").values == approx([-0.1, -0.4], rel=1e-4)
    assert early.angular_velocity.sel(axis="y").values == approx(0.2 * 0.01 / 0.05, rel=1e-4)
    gap = run.position.isel(time=-1).sel(axis="y").values + 0.25
    assert (gap > 0).all()
    assert (gap < 0.02).all()


def test_a_sets_bits_do_not_depend_on_its_neighbours(backend):
    random, count = np.random.default_rng(0), 19
    spans = {"mass": (0.5, 3), "centre_z": (-0.3, 0), "depth": (0.1, 0.6), "friction": (0, 1)}
    load = lt.Held(**{k: paired(random.uniform(*span, count)) for k, span in spans.items()})
    scene = scenes.Scene(
        shapes.Box(y=0.6, z=-0.5, width=0.42, height=0.4),
        shapes.Sphere(x=0.3, y=0.75, z=-0.5, radius=0.12),
        shapes.Pole(x=0.1, y=0.8, z=-0.7, radius=0.05, roll=80),
    )
    hand = lt.JointHand(
        holds=load, scene=scene, solver_iterations=paired(random.integers(1, 9, count))
    )
    motion = handling.Strike(duration=1.5)
    together = lt.sweep(hand, motion, rate=90)
    assert (together.peak_force > 0).all()
    for i in 0, 7, 18:
        alone = lt.sweep(hand.at(together.isel(set=i)), motion, rate=90)
        assert [float(v) for v in alone.values()] == [float(v[i]) for v in together.values()]


def test_a_fast_hand_passes_a_thin_table_unless_its_collision_is_continuous(backend):
    hand = lt.PDHand(
        frequency=500, scene=scenes.Table(thickness=0.01), continuous_collision=[False, True]
    )
    blow = handling.Strike(angle=0, depth=0.4, strike_time=0.08)
    run = lt.simulate(hand, blow, rate=50, phase=np.linspace(0, 0.9, 10), metrics="passed_through")
    below = run.position.sel(axis="y").min("time") < 0.7
    assert (run.passed_through == below).all()
    assert list(below.any("phase")) == [True, False]


def test_worse_hands_score_worse_in_contact():
    def scores(**gains):
        return lt.sweep(
            lt.JointHand(holds=lt.Held(mass=0.5), scene=TABLE, **gains), handling.Press(), rate=90
        )

    good, hard, ringing = (
        scores(stiffness=2000, damping=70),
        scores(stiffness=2e4, damping=200),
        scores(stiffness=30, damping=0.5),
    )
    assert hard.press_force > 5 * good.press_force
    assert hard.peak_force > 5 * good.peak_force
    assert ringing.recovery_time > 0.5 > good.recovery_time
    stiff, blow = lt.PDHand(frequency=200, scene=TABLE), handling.Strike(strike_time=0.15)
    pressed, struck = (lt.sweep(stiff, own, rate=50) for own in (handling.Press(), blow))
    assert pressed.penetration < 1e-4
    assert struck.penetration > 1e-3


def test_a_hand_that_sticks_and_slips_along_a_wall_chatters():
    wall = scenes.Wall(friction=0.1, static_friction=[0.1, 1.5], combine="maximum")
    hand = lt.JointHand(holds=lt.Held(friction=0), scene=wall, stiffness=2000, damping=10)
    smooth, sticky = lt.sweep(hand, handling.Slide(depth=-0.03), rate=90).chatter
    assert sticky > 3 * smooth


def test_a_hand_that_is_stuck_behind_a_wall_never_recovers():
    path = [(0, 1, 0), (0, 1, -1), (0, 1, -1)]
    hand = lt.JointHand(scene=scenes.Wall(thickness=0.2), max_force=300)
    assert lt.sweep(hand, lt.make_motion([0, 2, 3], right=(path, None))).recovery_time == np.inf


def test_tracking_that_comes_back_inside_the_table_starts_on_it():
    motion = handling.Press(depth=0.01).motion()
    motion.tracked.loc[{"time": slice(1.2, 1.5)}] = False
    assert lt.sweep(lt.PDHand(scene=TABLE), motion, rate=90).penetration < 2e-3


def test_contact_results_need_a_scene():
    assert "contact_force" not in lt.simulate(lt.PDHand(holds=loads.Mug()), still())
    assert "droop" not in lt.sweep(lt.PDHand(), still())
    with pytest.raises(ValueError, match="'chatter' needs a scene="):
        lt.sweep(lt.PDHand(holds=loads.Mug()), still(), metrics="chatter")


def test_the_scene_and_the_load_sweep():
    hand = lt.PDHand(holds=loads.Mug(mass=[1, 2]), scene=scenes.Table(height=[0.8, 0.5]))
    force = lt.sweep(hand, handling.Press(), metrics="peak_force").peak_force
    assert (force.sel(scene_height=0.5) == 0).all()
    xr.testing.assert_allclose(
        *(force.isel(holds_mass=i, drop=True) / (i + 1) for i in (0, 1)), rtol=0.01
    )


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (
            lambda: lt.Held(inertia_x=1, inertia_y=0.1, inertia_z=0.1),
            ValueError,
            "no body has the moments",
        ),
        (lambda: lt.Held(mass=[1, 2], inertia_y=[0.002, 5]), ValueError, "no body has the moments"),
        (lambda: lt.Held(inertia_z=0), ValueError, "inertia_z is 0"),
        (lambda: lt.PDHand(holds="sword"), TypeError, "holds must be an object such as Held"),
        (lambda: lt.PDHand(scene=TABLE, rig_velocity_z=-1), ValueError, "rig cannot move"),
        (
            lambda: lt.sweep(lt.PDHand(holds=loads.Sword(), scene=scenes.Wall()), lt.Sine()),
            ValueError,
            r"the hand starts \d+ mm inside the scene's 'wall'",
        ),
    ],
)
def test_bad_input_names_its_cause(make, error, message):
    with pytest.raises(error, match=message):
        make()
