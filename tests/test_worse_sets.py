"""No metric rewards the wrong set: for each, a plainly worse one scores worse."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import TRACKERS, paired, waving
from locotune import gestures, scenes, terrain
from locotune.motion.aims import Aim
from locotune.motion.controls import Null, Reactive, Timeline

approx = pytest.approx

CLIMBERS = [lt.SpringClimb, lt.GorillaClimb]
CHARACTERS = [lt.GodotWalker, lt.GodotPlatformer]
RAYS = [lt.StraightRay, lt.ProjectileRay, lt.BezierRay]
MOTION, TREMOR = waving(), Aim(pitch=-15, tremor=0.2, duration=2)
NOISY = lt.make_motion(
    np.arange(451) / 90,
    right=np.hsplit(np.random.default_rng(0).normal(0, 0.002, (451, 7)) + np.eye(7)[6], [3]),
)
HOLD, JUMP = gestures.Press(hold_time=9), Timeline(move=1, jump=[(0.3, 9)], duration=2)
WALK = Timeline(move=[(0, 1), (2, 0)], duration=4)
SLIDING = {"scene": terrain.Wall(height=200), "initial": {"position": (1.485, 100)}}


def sets(kind, **pairs):
    """The better set, then the worse."""
    return kind(**{k: paired(list(v)) if isinstance(v, tuple) else v for k, v in pairs.items()})


def both(**pairs):
    return pairs | {f"rotation_{name}": pair for name, pair in pairs.items()}


def hands():
    """Each case: the two sets, the input, and the metrics that are less and more for the better."""
    slack = {
        lt.PDHand: both(frequency=(50, 2)),
        lt.PIDHand: both(kp=(3000, 20), kd=(70, 6), ki=0),
        lt.StablePDHand: both(kp=(10000, 300)),
        lt.VelocityHand: both(scale=(1, 0.03)),
        lt.JointHand: {"stiffness": (1e5, 500), "rotation_stiffness": (100, 1)}
        | {"damping": (2000, 200), "rotation_damping": (3, 0.4)},
    }
    ringing = {
        lt.PDHand: {"frequency": 10, "damping": (1.5, 0.1)},
        lt.PIDHand: {"kd": (50, 8), "ki": 0},
        lt.StablePDHand: {"kp": 400, "kd": (40, 2)},
        lt.VelocityHand: {"scale": 0.5, "damping": (1, 0.1)},
        lt.JointHand: {"damping": (1000, 30)},
    }
    for kind in TRACKERS:
        errors = "position_rms position_max angle_rms angle_max lag jitter"
        yield sets(kind, **slack[kind]), MOTION, errors, ""
        yield sets(kind, gravity=0, **slack[kind]), NOISY, "", "shake angle_shake effort"
        yield sets(kind, **ringing[kind]), MOTION, "overshoot settling_time", ""
        yield sets(kind, max_angular_velocity=(50, 1)), MOTION, "capped", ""


def loaded_hands():
    sword, table, press = lt.loads.Sword(), scenes.Table(), lt.handling.Press()
    joint, throw = lt.JointHand, lt.handling.Throw()
    slack = {"rotation_stiffness": (400, 20), "rotation_damping": (20, 5)}
    yield sets(joint, holds=sword, **slack), lt.Reach(), "droop tip_rms tip_max", ""
    yield (
        sets(joint, scene=table, max_force=(300, 1e4), stiffness=1e5),
        press,
        "press_force peak_force",
        "",
    )
    yield sets(joint, scene=table, damping=(300, 5000)), press, "recovery_time", ""
    springy = {"stiffness": 1e5, "damping": 60, "rotation_damping": (20, 0)}
    yield sets(joint, holds=sword, scene=table, **springy), press, "chatter", ""
    blow = lt.handling.Strike(depth=0.3, strike_time=0.1)
    swept = sets(lt.VelocityHand, holds=sword, scene=table, continuous_collision=(True, False))
    yield swept, blow, "passed_through", ""
    yield sets(joint, scene=table, stiffness=(3e3, 1e5)), blow, "penetration", ""
    misses = "direction_error shortfall landing_scatter landing_error"
    yield sets(lt.PDHand, throws=lt.throws.Body(), frequency=(100, 10)), throw, misses, "speed_kept"


def climbers():
    flight, push = "launch_speed peak_speed apex distance mean_speed air_time", gestures.PushOff
    yield sets(lt.SpringClimb, climb_force=(1000, 60)), push(back=0.2), "", flight
    yield sets(lt.GorillaClimb, jump_multiplier=(1.3, 0.3)), push(back=0.2), "", flight
    yield sets(lt.SpringClimb, climb_force=(1000, 200)), HOLD, "sag", ""
    yield sets(lt.SpringClimb, climb_force=(1000, 5)), HOLD, "sag", ""  # it never lifts
    yield sets(lt.SpringClimb, climb_drag=(500, 0)), HOLD, "wobble peak_acceleration peak_jerk", ""
    yield sets(lt.GorillaClimb, jump_multiplier=(0, 3)), HOLD.replace(press_time=0.15), "wobble", ""
    roof = lt.shapes.Box(y=0.8, width=0.5, height=0.1, depth=0.5)
    low = scenes.Scene(floor=lt.shapes.Plane(), roof=roof)
    yield sets(lt.GorillaClimb, scene=low, head_radius=(0.15, 0.35)), HOLD, "sag", ""
    yield sets(lt.GorillaClimb, jump_multiplier=(0.5, 3)), push(), "peak_acceleration peak_jerk", ""
    pinch = gestures.PinchClimb()
    yield sets(lt.SpringClimb, scene=scenes.Pole(), hand_friction=(100, 0.7)), pinch, "slip", ""
    right, left = (
        [(0.3, 0.3, -0.5), (0.05, 0.3, -0.5), (0.05, 0.5, -0.5)],
        [(-0.3, 0.3, -0.5), (-0.05, 0.3, -0.5), (-0.05, 0.1, -0.5)],
    )
    wring = lt.make_motion([0, 1, 2], left=(left, None), right=(right, None))
    post = scenes.Scene(
        floor=lt.shapes.Plane(), post=lt.shapes.Box(y=1, z=-0.5, width=0.2, height=2, depth=0.2)
    )
    yield sets(lt.GorillaClimb, scene=post, slide_factor=(0, 0.5)), wring, "slip", ""
    for mass, less, more in ((1, 900), "", "cube_lift"), ((1, 150), "cube_drop", ""):
        yield (
            lt.SpringClimb(cube=sets(lt.Cube, mass=mass), hand_friction=1),
            gestures.Squeeze(),
            less,
            more,
        )
    shove = lt.make_motion(
        [0, 2], left=((-1, 1, 0), None), right=([(0.4, -0.2, -0.5), (-0.4, -0.2, -0.5)], None)
    )
    yield (
        lt.SpringClimb(cube=sets(lt.Cube, mass=(1, 1e4)), climb_force=0),
        shove,
        "",
        "cube_distance",
    )


def platformers():
    walker, jumper, flat, goal = lt.SlopeWalker, lt.WallJumper, terrain.Flat(), lt.Goal(left=6)
    leaps = "apex air_time jump_apex jump_range time_to_apex"
    yield sets(walker, scene=flat, jump_impulse=(30, 8)), JUMP, "", leaps
    yield sets(jumper, scene=flat, jump_height=(3, 0.3)), JUMP, "", leaps
    yield (
        sets(walker, scene=flat, goal=goal, speed=(10, 1)),
        JUMP,
        "goal_time",
        "distance goal_reached",
    )
    yield (
        sets(jumper, scene=flat, goal=goal, max_speed=(6, 1)),
        JUMP,
        "goal_time",
        "distance goal_reached",
    )
    crest, run = terrain.Crest(), Timeline(move=1, duration=3)
    yield sets(walker, scene=crest, ground_snap=(1, 0)), run, "bounce_time bounce_height", ""
    ramp = {"scene": terrain.Ramp(angle=40, length=100)}
    yield sets(walker, **ramp, max_slope_angle=(50, 20)), run, "", "steepest_slope speed_kept"
    yield sets(walker, **ramp, standing_friction=(1e5, 0)), WALK, "drift", ""
    steep = {"scene": terrain.Ramp(angle=60, length=100), "initial": {"position": (30, 52)}}
    yield sets(walker, **steep, moving_friction=(2, 0)), Null(duration=1.5), "slide_speed", ""
    yield sets(jumper, **SLIDING, wall_slide_speed=(1, 9)), Null(), "slide_speed", ""
    yield sets(jumper, **SLIDING, climb_y=(12, 2)), Reactive(), "", "wall_jump_gain"
    yield sets(jumper, **SLIDING, climb_x=(4, 300)), Reactive(), "", "wall_jumps wall_jump_gain"


def characters():
    leaps, flat = "apex air_time jump_apex jump_range time_to_apex", terrain.Flat()
    yield sets(lt.GodotWalker, scene=flat, jump_speed=(5, 2)), JUMP, "", leaps
    lofty = {"jump_height": (2, 0.5), "apex_time": (0.5, 0.25)}
    yield sets(lt.GodotPlatformer, scene=flat, **lofty), JUMP, "", leaps
    for kind in CHARACTERS:
        racer = sets(kind, scene=flat, goal=lt.Goal(left=6), speed=(6, 1))
        yield racer, JUMP, "goal_time", "distance goal_reached"
        steep = {"scene": terrain.Ramp(angle=60, length=100), "initial": {"position": (30, 52)}}
        yield sets(kind, **steep, floor_max_angle=(70, 45)), Null(duration=1.5), "slide_speed", ""


def rays():
    for kind in RAYS:
        shaky = Aim(pitch=-15, tremor=paired([0.05, 0.5]), duration=2)
        yield kind(), shaky, "scatter jitter line_jitter", ""
        line = sets(lt.LineVisual, smooth_movement=True, follow_tightness=(40, 4))
        yield kind(line=line), TREMOR, "line_lag", "line_jitter"
    yield sets(lt.StraightRay, max_distance=(30, 3)), TREMOR, "", "hit_share pad_share"
    yield sets(lt.StraightRay, tilt=(0, -40)), TREMOR, "", "reach"
    yield sets(lt.ProjectileRay, velocity=(16, 2)), TREMOR, "", "reach"
    yield (
        sets(lt.ProjectileRay, tilt=(0, 15), additional_flight_time=0.01),
        TREMOR,
        "",
        "hit_share pad_share",
    )
    yield sets(lt.BezierRay, end_point_distance=(30, 3)), TREMOR, "", "reach"
    yield sets(lt.BezierRay, end_point_height=(-10, 20)), TREMOR, "", "hit_share pad_share"
    for kind in RAYS[1:]:
        yield sets(kind, sample_count=(50, 4)), TREMOR, "sampling_error", ""


def rigs():
    stick = [pair for t in np.arange(0.2, 3, 0.7) for pair in ((t, 0.9), (t + 0.4, 0))]
    flicks = Aim(right_stick=stick)
    yield sets(lt.Rig, dead_zone=(0.5, 0.95)), flicks, "turns_missed", "turns"
    yield sets(lt.Rig, activation_timeout=(0.5, 2)), flicks, "turns_refused", "turns"
    yield sets(lt.Rig, activation_timeout=(0.5, 0.05)), flicks, "turns_repeated", ""
    yield sets(lt.Rig, turn_delay=(0, 0.3)), flicks, "time_locked", ""
    presses = Aim(pitch=-15, select=[(0.5, 0.3), (0.9, 0.1), (2, 0.3)], kick=2)
    short = sets(lt.StraightRay, max_distance=(30, 1))
    yield lt.Rig(ray=short), presses, "teleports_refused landing_error", "teleports"
    yield lt.Rig(ray=sets(lt.StraightRay, tilt=(-30, 0))), presses, "landing_error", ""
    yield sets(lt.Rig, teleport_delay=(0.4, 0)), presses, "teleports_repeated", ""


def planets():
    far = sets(lt.Planet, radius=1e7, start_distance=(100, 50_000), recentre=False)
    yield far, WALK, "jitter drift max_distance spacing", ""
    jolts = "recentre_shift recentre_angle misdirection"
    yield (
        sets(lt.Planet, radius=100, recentre_speed=9, recentre_period=(0.1, 1.9)),
        WALK,
        jolts,
        "recentrings",
    )
    yield sets(lt.Planet, radius=(100, 1e6), start_distance=(70, 7e5)), WALK, "recentre_jump", ""
    yield sets(lt.Planet, jump_speed=(5, 1)), JUMP, "", "apex air_time"


FAMILIES = hands, loaded_hands, climbers, platformers, characters, rays, rigs, planets
CASES = [case for family in FAMILIES for case in family()]


@pytest.mark.parametrize(
    ("model", "given", "less", "more"),
    CASES,
    ids=[f"{type(model).__name__}-{f'{less} {more}'.split()[0]}" for model, _, less, more in CASES],
)
def test_the_worse_set_scores_worse(model, given, less, more):
    result = lt.sweep(model, given, rate=90, metrics=f"{less} {more}".split())
    assert not result.diverged.any()
    for name in result.keys() - {"diverged"}:
        better, worse = result[name].values
        if name in less.split():  # what could not be measured is no answer
            assert abs(better) < abs(np.nan_to_num(worse, nan=np.inf)), name
        else:
            assert better > worse, name


def test_every_metric_has_a_case():
    tried = {(type(model), name) for model, _, *names in CASES for name in " ".join(names).split()}
    models = [*TRACKERS, *CLIMBERS, lt.SlopeWalker, lt.WallJumper, *RAYS, lt.Rig, lt.Planet]
    models += CHARACTERS
    given = {(kind, name) for kind in models for name in kind.metrics if not kind().lacks(name)}
    assert given - tried == {(lt.StraightRay, "sampling_error")}  # a straight ray has none


def test_the_metrics_that_can_be_negative_say_so():
    models = [
        lt.PDHand,
        lt.SpringClimb,
        lt.SlopeWalker,
        lt.WallJumper,
        lt.BezierRay,
        lt.Rig,
        lt.Planet,
    ]
    signed = [[name for name, metric in kind.metrics.items() if metric.signed] for kind in models]
    assert signed == [
        ["lag"],
        ["sag"],
        ["speed_kept", "distance"],
        ["wall_jump_gain", "distance"],
        [],
        [],
        [],
    ]


@pytest.mark.parametrize("climber", CLIMBERS)
def test_a_flicker_of_contact_is_no_launch(backend, climber):
    phases = np.arange(8) / 8
    result = lt.sweep(climber(), gestures.PushOff(), rate=[72, 144], phase=phases)
    rising = np.sqrt(2 * 9.81 * (result.apex - gestures.PushOff().depth))
    assert result.launch_speed.values == approx(rising.values, rel=0.15)


def test_lifting_a_resting_hand_is_no_launch(backend):
    time, heights = [0, 0.3, 0.5, 1, 1.2, 1.4, 1.6, 3], [0, 0, 0.3, 0.3, 0, -0.5, 0.3, 0.3]
    left, right = ([(x, y - 0.3, 0) for y in heights] for x in (-0.35, 0.35))
    motion = lt.make_motion(time, left=(left, None), right=(right, None))
    result = lt.sweep(lt.GorillaClimb(jump_multiplier=1), motion, rate=90)
    assert result.launch_speed.item() == approx(2.5, rel=0.15)


def test_the_sag_of_a_swinging_hold_is_its_middle(backend):
    force = np.linspace(900, 1100, 9)
    swinging = lt.SpringClimb(climb_force=force, climb_drag=15)
    result = lt.sweep(swinging, gestures.Press(depth=0.05, hold_time=9, both_hands=False), rate=90)
    assert result.sag.values == approx(9.81 / force, rel=0.1)


def test_a_ray_that_lands_once_has_no_scatter_or_jitter(backend):
    time, pitches = np.arange(9) / 50, np.where(np.arange(9) == 4, -30, 30)
    turns = Rotation.from_rotvec(np.outer(pitches, (1, 0, 0)), degrees=True).as_quat()
    result = lt.sweep(lt.StraightRay(), lt.make_motion(time, right=((0, 1.5, 0), turns)))
    assert result.hit_share == approx(1 / 9)
    assert result[["scatter", "jitter", "line_jitter"]].to_dataarray().isnull().all()


def test_a_planets_jitter_grows_with_the_grid_at_any_pace(backend):
    """At 90 Hz a step of 5 m/s is 0.87 mm over a multiple of each of these spacings."""
    far = lt.Planet(radius=1e8, start_distance=[17e3, 40e3, 100e3], recentre=False, speed=[5, 3.3])
    result = lt.sweep(far, Timeline(move=1, duration=1), rate=90)
    assert result.jitter.values == approx(result.spacing.values / np.sqrt(12), rel=0.01)


def test_no_grace_still_jumps(backend):
    flat = lt.WallJumper(scene=terrain.Flat(), coyote_time=[0, 0.2], jump_buffer_time=[0, 0.2])
    assert lt.sweep(flat, JUMP).jump_apex.values == approx(1.75117, abs=1e-5)

    early = Timeline(jump=[(0.1, 0), (0.5, 9)], duration=2)  # the second press is before it lands
    highest = lt.sweep(flat.replace(coyote_time=0), early).jump_apex
    assert highest[0] == approx(0.92348, abs=1e-5)
    assert highest[1] > 1.7

    gap = flat.replace(scene=terrain.Gap(), jump_buffer_time=0)
    late = Reactive(ground_delay=np.inf, edge_delay=0.06, wall_delay=np.inf)
    assert (lt.sweep(gap, late).jump_apex > 1).values.tolist() == [False, True]


def test_a_recentre_speed_of_zero_waits_for_a_standstill(backend):
    run = lt.simulate(lt.Planet(recentre_speed=0, recentre_period=1.5), WALK)
    assert run.recentred.idxmax() == 2
