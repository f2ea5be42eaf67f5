"""What both climbers share: scenes, geometry, metrics, drag curves and bad input."""

import pickle

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import hands_at, paired
from locotune import gestures, scenes, shapes

CLIMBERS = [lt.SpringClimb, lt.GorillaClimb]
approx = pytest.approx


def varied(climber, count=21):
    random = np.random.default_rng(0)
    spans = {"gravity": (5, 12), "body_friction": (0, 1), "body_radius": (0.15, 0.25)}
    if climber is lt.SpringClimb:
        spans |= {"climb_force": (300, 3000), "climb_drag": (100, 3000), "hand_friction": (0.2, 3)}
        spans |= {
            "hand_rolling": (0, 1),
            "continuous_collision": (0, 1),
            "max_angular_velocity": (5, 50),
        }
    else:
        spans |= {
            "jump_multiplier": (1, 1.5),
            "velocity_history": (1, 20),
            "slide_factor": (0, 0.3),
        }
    columns = {name: random.uniform(*span, count) for name, span in spans.items()}
    return {
        n: paired(c if climber.parameters[n].kind == "real" else c.round())
        for n, c in columns.items()
    }


CLUTTER = scenes.Scene(
    **scenes.Corner(distance=1.1).shapes(),
    back=shapes.Box(x=-1, z=1, height=3, width=4, yaw=-45),
    ball=shapes.Sphere(x=-0.6, z=-0.6, radius=0.15),
    bar=shapes.Pole(x=0.7, y=0.05, radius=0.04, pitch=80),
)


@pytest.mark.parametrize(
    ("climber", "extra"),
    [*((c, {}) for c in CLIMBERS), (lt.SpringClimb, {"cube": lt.Cube(z=-0.8)})],
)
def test_bits_do_not_depend_on_threads_or_neighbours(backend, climber, extra):
    values, motion = varied(climber), lt.example_motion().sel(time=slice(0, 10))

    def sweep(sets, threads):
        model = climber(scene=CLUTTER, **extra, **{name: v[sets] for name, v in values.items()})
        return lt.sweep(model, motion, threads=threads)

    whole = sweep(slice(None), 1)
    assert whole.peak_speed.min() > 1
    for sets in (np.random.default_rng(1).permutation(21), [0], [7], [20]):
        xr.testing.assert_equal(sweep(sets, 3), whole.isel(set=sets))


@pytest.mark.parametrize("climber", CLIMBERS)
@pytest.mark.parametrize(
    "gesture", [gestures.PushOff(back=0.2), gestures.Press(), gestures.Stride()], ids=repr
)
def test_metrics_follow_from_the_traces(backend, climber, gesture):
    run = lt.simulate(climber(), gesture, rate=72, metrics=list(lt.GorillaClimb.metrics))
    path = np.vstack([(0, 0.35, 0), run.position])
    velocity = np.diff(path, axis=0) * 72
    speed = np.linalg.norm(velocity, axis=1)
    touching = np.array([run.left_touching, run.right_touching]) > 0
    targets = np.array([run.left_target, run.right_target])
    still = np.linalg.norm(np.diff(targets, axis=1, prepend=targets[:, :1]), axis=2) * 72 <= 0.05
    holding, any_hand = (touching & still).any(0), touching.any(0)
    launches = np.flatnonzero(any_hand[:-1] & ~any_hand[1:]) + 1
    expected = {
        "peak_speed": speed.max(),
        "apex": path[:, 1].max() - 0.35,
        "distance": np.hypot(*path[-1, ::2]),
        "mean_speed": speed.mean(),
        "air_time": (~any_hand & (run.body_touching.values == 0)).sum() / 72,
        "wobble": np.sqrt((speed[holding] ** 2).mean()) if holding.any() else 0,
        "peak_acceleration": np.linalg.norm(np.diff(velocity, axis=0), axis=1).max() * 72,
        "peak_jerk": np.linalg.norm(np.diff(velocity, 2, axis=0), axis=1).max() * 72**2,
    }
    assert {name: float(run[name]) for name in expected} == approx(expected, rel=1e-3, abs=1e-5)
    # Which release counts is in test_worse_sets.py.
    releases = [0, *np.linalg.norm(run.velocity[launches], axis=1)]
    assert any(float(run.launch_speed) == approx(speed, rel=1e-3) for speed in releases)


@pytest.mark.parametrize("climber", CLIMBERS)
def test_lost_tracking_never_counts(backend, climber):
    motion = gestures.PushOff().motion()
    motion.tracked.loc[{"device": "left", "time": slice(0.6, 2.4)}] = False
    result = lt.sweep(climber(), motion)
    assert max(result.launch_speed, result.air_time, result.apex, result.peak_speed) < 0.4
    assert lt.sweep(climber(), gestures.PushOff()).apex > 0.5


@pytest.mark.parametrize("climber", CLIMBERS)
def test_the_body_follows_the_head_and_starts_on_the_floor(climber):
    motion = lt.make_motion(
        [0, 1], head=((4, 1.7, 5), None), left=((3.7, 1.6, 5), None), right=((4.3, 1.6, 5), None)
    )
    run = lt.simulate(climber(body_offset=[0, -0.5]), motion)
    assert_allclose(run.head_position[:, -1], [[0, 0.35, 0], [0, 0.85, 0]], atol=1e-5)


def distance(a, b):
    """Between two shapes of (centre, half edges as rows, radius), by bounded least squares."""
    edges = np.vstack([a[1], -b[1]]).T
    return np.linalg.norm(lsq_linear(edges, b[0] - a[0], (-1, 1), "bvls").fun) - a[2] - b[2]


@pytest.mark.parametrize("kind", ["box", "sphere", "pole"])
@pytest.mark.parametrize("mover", ["body", "right"])
def test_contact_begins_at_the_true_distance(backend, kind, mover):
    random = np.random.default_rng(2)
    offsets = np.geomspace(0.005, 0.5, 200)
    tried = 0
    while tried < 8:
        angles, place = random.uniform(-180, 180, 3), random.uniform(-0.6, 0.6, 3)
        axes = Rotation.from_euler("YXZ", angles, degrees=True).as_matrix().T
        pose = dict(zip(["x", "y", "z", "yaw", "pitch", "roll"], [*place, *angles], strict=True))
        shape, solid = {
            "box": (
                shapes.Box(width=0.2, height=0.4, depth=0.6, **pose),
                (place, axes * [[0.1], [0.2], [0.3]], 0),
            ),
            "pole": (shapes.Pole(radius=0.05, length=0.8, **pose), (place, 0.4 * axes[1:2], 0.05)),
            "sphere": (
                shapes.Sphere(radius=0.2, x=place[0], y=place[1], z=place[2]),
                (place, np.zeros((1, 3)), 0.2),
            ),
        }[kind]
        turn = Rotation.random(rng=random)
        own = (
            (0.05 * turn.as_matrix().T, 0) if mover == "right" else (np.array([[0, 0.1, 0]]), 0.25)
        )
        gap = distance((np.zeros(3), *own), solid)
        if not 0.02 < gap < 0.5:
            continue
        tried += 1
        rig = np.array([0, 50 * (mover == "right"), 0])
        motion = lt.make_motion(
            [0, 0.01],
            left=((0, 99, 0), None),
            right=(-rig if mover == "right" else (0, 99, 0), turn.as_quat()),
        )
        model = lt.SpringClimb(
            scene=scenes.Scene(shape), contact_offset=offsets, initial={"position": rig}
        )
        found = 2 * offsets[lt.simulate(model, motion)[f"{mover}_touching"].values.argmax()]
        # Between the corners of two boxes, separating axes give less than the distance.
        least = gap / 3**0.5 if (kind, mover) == ("box", "right") else gap
        assert least - 1e-4 <= found <= 1.025 * gap


@pytest.mark.parametrize("name", [name for name in scenes.__all__ if name != "Scene"])
@pytest.mark.parametrize("climber", CLIMBERS)
def test_ready_scenes_keep_the_player_above_the_floor(climber, name):
    run = lt.simulate(climber(scene=getattr(scenes, name)()), gestures.Stride(), rate=90)
    assert not run.diverged
    assert (
        min(run[f"{part}_position"].sel(axis="y").min() for part in ("head", "left", "right")) > 0
    )


@pytest.mark.parametrize("climber", CLIMBERS)
def test_gestures_do_what_they_are_for(climber):
    assert lt.sweep(climber(scene=scenes.Pole()), rate=90).apex > 0.9
    assert lt.simulate(climber(scene=scenes.Wall()), rate=90).position[-1, 2] > 0.8
    assert lt.simulate(climber(), gestures.Stride(), rate=90).position[-1, 2] < -4


@pytest.mark.parametrize("climber", CLIMBERS)
def test_a_real_recording_drives_it(climber, shared):
    motion = lt.load(shared / "recordings/beatsaber-quest2.bsor").sel(time=slice(20, 80))
    run = lt.simulate(climber(scene=scenes.Arena(height=60)), motion, rate=90)
    assert not run.diverged
    assert 1 < abs(run.head_position.sel(axis=["x", "z"])).max() < 6.5


def test_a_scenes_parameters_sweep_under_its_name():
    own = scenes.Scene(floor=shapes.Plane(), wall=shapes.Box(y=2, z=[-1, -1.1], width=20, height=4))
    result = lt.sweep(
        lt.SpringClimb(scene=own), gestures.WallPush(depth=[0.2, 0.3]), phase=[0, 0.5]
    )
    assert result.apex.dims == ("scene_wall_z", "input_depth", "phase")
    ready = lt.sweep(
        lt.SpringClimb(scene=scenes.Wall(distance=0.6)), gestures.WallPush(), phase=0.5
    )
    assert result.apex.values[1, 1, 1] == approx(ready.apex.item(), rel=1e-4)


def test_climbers_are_values():
    scene = scenes.Scene(shapes.Plane(), rock=shapes.Sphere(z=-3, radius=[1, 2]))
    model = lt.SpringClimb(
        scene=scene,
        cube=lt.Cube(mass=2),
        drag=lt.PiecewiseDrag([(0, 1), (1, 0)]),
        initial={"left": {}},
    )
    assert pickle.loads(pickle.dumps(model)) == model
    assert model.replace(scene=scene.replace(rock_z=-4)) != model
    assert scene.replace(rock_z=-4).shapes()["rock"].z == -4


@settings(max_examples=60)
@given(st.data())
def test_extreme_parameters_end_in_numbers_divergence_or_a_clear_refusal(data):
    climber = data.draw(st.sampled_from(CLIMBERS))
    values = {}
    for name in data.draw(st.lists(st.sampled_from(list(climber.parameters)), max_size=5)):
        p = climber.parameters[name]
        values[name] = data.draw(
            st.floats(p.low, p.high) if p.kind == "real" else st.integers(int(p.low), int(p.high))
        )
    try:
        result = lt.sweep(
            climber(scene=CLUTTER, **values),
            gestures.Stride(duration=2),
            rate=data.draw(st.floats(2, 300)),
        )
    except ValueError as error:
        result = str(error)
    if isinstance(result, str):
        assert " mm inside the scene's " in result
    else:
        assert all(
            np.isfinite(result[name]) != result.diverged for name in result if name != "diverged"
        )


def test_drag_curves_over_arrays():
    assert_allclose(lt.InverseDrag()([0, 0.5, 2, 10, 1000]), [1, 1, 0.51, 0.11, 0.03])
    assert lt.ExponentialDrag(scale=2, minimum=0)(2) == approx(1 / np.e)
    knots = [(0.5, 1), (1, 0.2), (3, 0.4)]
    speeds = np.linspace(0, 4, 24).reshape(4, 6)
    assert_allclose(lt.PiecewiseDrag(knots)(speeds), np.interp(speeds, *zip(*knots, strict=True)))
    swept = lt.ConstantDrag(value=[0.1, 0.2])([0, 1, 2])
    assert (swept.dims, swept.values[:, 2].tolist()) == (("value", "speed"), [0.1, 0.2])


def sweep(climber=lt.SpringClimb, input=None, **options):
    return lt.sweep(climber(**options), input)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: scenes.Scene(*[shapes.Box()] * 65), ValueError, "65 shapes, and the limit is 64"),
        (lambda: scenes.Scene(floor="flat"), TypeError, "locotune.shapes"),
        (lambda: shapes.Box(depth=0), ValueError, "depth is 0"),
        (lambda: shapes.Sphere(radius=-1), ValueError, "radius is -1"),
        (lambda: shapes.Plane(normal_y=0), ValueError, "normal is zero"),
        (
            lambda: sweep(scene=scenes.Scene(shapes.Plane(normal_y=[1, 0]))),
            ValueError,
            "normal is zero",
        ),
        (lambda: scenes.Wall(combine="maximun"), ValueError, "Did you mean 'maximum'"),
        (lambda: lt.SpringClimb(scene=scenes.Wall), TypeError, r"scenes.Wall\(\)"),
        (lambda: lt.SpringClimb(drag=0.5), TypeError, "ConstantDrag"),
        (lambda: lt.GorillaClimb(velocity_history=2.5), ValueError, "whole number"),
        (
            lambda: sweep(scene=scenes.Wall(distance=[1, 0.2])),
            ValueError,
            "scene_distance=0.2: the body starts 50 mm inside the scene's 'wall'",
        ),
        (
            lambda: sweep(lt.GorillaClimb, scene=scenes.Chimney(), hand_radius=[0.05, 0.2]),
            ValueError,
            "hand_radius=0.2: the left hand starts 50 mm",
        ),
        (
            lambda: sweep(initial={"position": (0, 0, 0)}),
            ValueError,
            "350 mm inside the scene's 'floor'",
        ),
        (lambda: sweep(cube=lt.Cube(z=0)), ValueError, "body starts .* inside the cube"),
        (lambda: sweep(input=hands_at().sel(device=["left"])), ValueError, "needs both hands"),
        (lambda: lt.sweep(lt.SpringClimb(), metrics="cube_lift"), ValueError, "needs a cube"),
        (lambda: lt.InverseDrag(minimum=[0.1, 2]), ValueError, "minimum is 2 where maximum is 1"),
        (lambda: lt.PiecewiseDrag([(0, 1)]), ValueError, "at least two knots"),
        (
            lambda: lt.PiecewiseDrag([(1, 1), ([2, 1], 0)]),
            ValueError,
            "speed_0 is 1 where speed_1 is 1",
        ),
        (lambda: lt.PiecewiseDrag([(i, 1) for i in range(9)]), ValueError, "at most 8"),
        (lambda: lt.InverseDrag()(-1), ValueError, "cannot be negative"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
