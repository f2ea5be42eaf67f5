"""The three rays and their line. Unity's check values have z mirrored."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import paired
from locotune.motion.aims import Aim
from locotune.worlds.scenes import Arena, Pad, Scene
from locotune.worlds.shapes import Area, Box, Plane, Pole, Sphere
from validation.references import teleport_and_planet as xr_numpy

RAYS = {
    lt.StraightRay: {"max_distance": (3, 30)},
    lt.ProjectileRay: {
        "velocity": (3, 12),
        "acceleration": (5, 15),
        "additional_flight_time": (0, 1),
    },
    lt.BezierRay: {"end_point_distance": (4, 15), "control_point_height": (-1, 5)},
}
SMOOTH = lt.LineVisual(smooth_movement=True)


def random_ray(kind, count=19, **others):
    random = np.random.default_rng(0)
    spans = RAYS[kind] | {"tilt": (-25, 25)}
    return kind(**{k: paired(random.uniform(*span, count)) for k, span in spans.items()}, **others)


def looking_around(frames=150, seed=0, position=(0.2, 1.2, -0.3)):
    """An unrelated aim in each frame, at 50 Hz."""
    angles = np.random.default_rng(seed).uniform((-180, -50, -40), (180, 40, 40), (frames, 3))
    rotation = Rotation.from_euler("YXZ", angles, degrees=True).as_quat()
    return lt.make_motion(np.arange(frames) / 50, right=(position, rotation))


def sliding(x, rate=90):
    """A hand 1 m up that points straight down, so that the landing point has its x."""
    down = Rotation.from_euler("x", -90, degrees=True).as_quat()
    position = np.c_[x, np.ones_like(x), np.zeros_like(x)]
    return lt.make_motion(np.arange(len(x)) / rate, right=(position, down))


def test_check_values(backend):
    run = lt.simulate(lt.ProjectileRay(pitch=[30, 0]), metrics="reach").isel(time=0)
    lob, level = run.isel(pitch=0), run.isel(pitch=1)
    assert float(lob.reach) == pytest.approx(24.9713, abs=1e-4)
    flight = -float(lob.end_point[2]) / (16 * np.cos(np.radians(30)))
    assert flight == pytest.approx(2.132653, abs=1e-6)
    np.testing.assert_allclose(level.end_point, (0, 0.275, -8), atol=1e-6)
    assert (level.hit, level.diverged, np.isnan(level.reach)) == (0, False, True)
    assert float(lt.sweep(lt.BezierRay(pitch=0)).reach) == pytest.approx(16.2544, abs=1e-4)
    current = lt.ProjectileRay(pitch=0, signed_flight_time=True)
    assert float(lt.sweep(current).reach) == pytest.approx(8.8453, abs=1e-4)


def test_reach_is_the_ballistic_range_less_what_the_chords_cut_off(backend):
    pitch, counts = np.linspace(-80, 80, 33), np.array([5, 20, 100, 1000])
    ray = lt.ProjectileRay(
        pitch=pitch, sample_count=counts, height=1.3, velocity=7, additional_flight_time=0.6
    )
    result = lt.sweep(ray)
    across, up = 7 * np.cos(np.radians(pitch)), 7 * np.sin(np.radians(pitch))
    falling = np.sqrt(up**2 + 2 * 9.8 * 1.3)
    short = (across * (up + falling) / 9.8)[:, None] - result.reach.values
    # A chord of time dt sags by at most a dt^2 / 8, and meets the floor at about its slope.
    dt = (2 * np.abs(up) / 9.8 + 0.6)[:, None] / (counts - 1)
    assert (short > -5e-6).all()
    assert (short < 1.5 * 9.8 * dt**2 / 8 * (across / falling)[:, None] + 5e-6).all()
    np.testing.assert_allclose(result.sampling_error, short, atol=1e-5)


def test_a_straight_ray_reaches_by_its_slope_until_it_is_too_short(backend):
    pitch = np.array([-90, -45, -3, -2.8, 0, 10])
    result = lt.sweep(lt.StraightRay(pitch=pitch))
    np.testing.assert_allclose(result.reach[:3], -1.5 / np.tan(np.radians(pitch[:3])), 1e-6, 1e-7)
    assert result.hit_share.values.tolist() == [1, 1, 1, 0, 0, 0]


def test_bezier_points_follow_the_controllers_own_axes(backend):
    turn = Rotation.from_euler("YXZ", (40, 20, 70), degrees=True)
    motion = lt.make_motion([0, 0.02], right=((1, 2, 3), turn.as_quat()))
    points = lt.BezierRay.points(lt.simulate(lt.BezierRay(sample_count=[3, 11]), motion))
    start, control, end = np.add((1, 2, 3), turn.apply([(0, 0, 0), (0, 5, -10), (0, -10, -30)]))
    t = np.linspace(0, 1, 11)[:, None]
    exact = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    np.testing.assert_allclose(points[1, 0], exact, atol=1e-5)
    np.testing.assert_allclose(points[0, 0, :3], exact[::5], atol=1e-5)
    assert points[0, 0, 3:].isnull().all()


def test_the_reference_frame_turns_the_fall(backend):
    wall = Scene(Plane(x=-1.5, normal_x=1, normal_y=0))
    sideways = {"reference_up_x": 3, "reference_up_y": 0, "additional_flight_time": 1}
    ray = lt.ProjectileRay(pitch=0, sample_count=1000, scene=wall, **sideways)
    exact = (-1.5, 1.5, -16 * np.sqrt(3 / 9.8))
    np.testing.assert_allclose(lt.simulate(ray).landing[0], exact, atol=1e-4)

    rolled = {"rotation": Rotation.from_euler("z", -90, degrees=True).as_quat()}
    run = lt.simulate(lt.ProjectileRay(pitch=0, world_reference=[False, True], initial=rolled))
    falls = (run.end_point - run.origin).values[:, 0, :2]
    np.testing.assert_allclose(falls, [(-1.225, 0), (0, -1.225)], atol=1e-5)


@pytest.mark.parametrize("kind", RAYS)
def test_rays_match_float64_in_the_arena(backend, kind):
    model, motion = random_ray(kind, scene=Arena(), targets=["ramp", "block"]), looking_around()
    truth, run = xr_numpy.ray(model, motion), lt.simulate(model, motion, metrics=kind.metrics)
    np.testing.assert_array_equal(run.hit.T, truth["hit"])
    error = np.linalg.norm(run.landing.values.T - truth["landing"], axis=0)[truth["hit"]]
    # A round shape is met within 0.01 mm of its surface, which is further along a grazing ray.
    assert error.max() < 3e-4
    assert np.median(error) < 1e-6
    for name in xr_numpy.RAY_METRICS:
        np.testing.assert_allclose(run[name], truth[name], rtol=1e-5, err_msg=name)
    assert 0 < run.pad_share.mean() < run.hit_share.mean()


@pytest.mark.parametrize("kind", RAYS)
def test_rays_match_float64_on_the_tops_and_sides_of_unturned_boxes(backend, kind):
    """Such a box takes a short way, and so does a ray that comes down on one."""
    low, high = Area(z=-3, y=0.2, height=0.4, width=4, depth=2), Box(x=2, y=1, height=2, depth=3)
    model, motion = random_ray(kind, scene=Scene(low, Plane(), high)), looking_around(100)
    truth, run = xr_numpy.ray(model, motion), lt.simulate(model, motion)
    np.testing.assert_allclose(run.line_tip.values.T, truth["landing"], atol=3e-5)
    normals = run.landing_normal.values[run.valid.values > 0]
    assert {(0, 1, 0), (0, 0, 1)} <= set(map(tuple, normals))
    swept = lt.sweep(model, motion)
    for name in xr_numpy.RAY_METRICS:
        np.testing.assert_allclose(swept[name], truth[name], rtol=1e-5, err_msg=name)


@pytest.mark.filterwarnings("ignore:The right hand is under the floor")
@given(st.integers(0, 10**6), st.sampled_from(list(RAYS)), st.sampled_from([2, 3, 7, 40]))
def test_any_cast_is_that_of_every_chord_in_turn(seed, kind, count):
    """The shapes overlap, and often hold the hand."""
    random = np.random.default_rng(seed)

    def drawn(names, low, high):
        return {name: random.uniform(low, high) for name in names.split()}

    turns = "yaw pitch roll"
    scene = Scene(
        Plane(**drawn("y", -4, 1), **drawn("normal_x normal_z", -1, 1)),
        Sphere(**drawn("x y z", -3, 3), **drawn("radius", 0.1, 3)),
        Pole(**drawn("x y z", -3, 3), **drawn("radius length", 0.1, 3), **drawn(turns, -90, 90)),
        *(
            Box(
                **drawn("x y z", -3, 3),
                **drawn("width height depth", 0.01, 6),
                **drawn(turns, 0, 90),
            )
            for _ in range(3)
        ),
    )
    samples = {} if kind is lt.StraightRay else {"sample_count": count}
    model, motion = random_ray(kind, 8, scene=scene, **samples), looking_around(25, seed, (0, 0, 0))
    truth, run = xr_numpy.ray(model, motion), lt.simulate(model, motion)
    np.testing.assert_array_equal(run.hit.T, truth["hit"])
    np.testing.assert_allclose(run.line_tip.values.T, truth["landing"], atol=2e-3)


def test_normals_face_the_ray(backend):
    scene = Scene(Box(z=-3, y=1.5, yaw=30), Sphere(y=4, radius=1), Plane())
    run = lt.simulate(lt.StraightRay(pitch=[0, 90, -60], scene=scene))
    exact = [(0.5, 0, np.sqrt(0.75)), (0, -1, 0), (0, 1, 0)]
    np.testing.assert_allclose(run.landing_normal[:, 0], exact, atol=1e-5)


@pytest.mark.parametrize("kind", RAYS)
def test_a_set_does_not_depend_on_its_neighbours(backend, kind):
    random = np.random.default_rng(1)
    line = lt.LineVisual(smooth_movement=paired(random.random(19) < 0.5), snap_distance=0.4)
    model = random_ray(kind, scene=Arena(), line=line)
    if kind is not lt.StraightRay:
        model = model.replace(sample_count=paired(random.integers(2, 30, 19)))
    aim = Aim(yaw_sway=100, pitch_sway=15, sway_frequency=0.3, duration=2)
    together = lt.sweep(model, aim)
    for i in (0, 9, 18):
        own = {name: getattr(model, name)[i] for name in model.swept_names()}
        alone = model.replace(line=line.replace(smooth_movement=line.smooth_movement[i]), **own)
        xr.testing.assert_equal(lt.sweep(alone, aim), together.isel(set=i, drop=True))


def test_scatter_and_jitter_of_a_sine_far_from_the_origin(backend):
    wave = 0.01 * np.sin(2 * np.pi * 10 * np.arange(900) / 90)
    result = lt.sweep(lt.StraightRay(), sliding(50 + wave), rate=90)
    assert float(result.scatter) == pytest.approx(0.01 / np.sqrt(2), rel=1e-3)
    gain = 1 - np.cos(2 * np.pi / 9)
    assert float(result.jitter) == pytest.approx(gain * 0.01 / np.sqrt(2), rel=2e-3)
    assert result.line_jitter == result.jitter
    assert result.line_lag == 0


def test_attempts_are_the_releases_if_there_are_any():
    ray = lt.StraightRay(scene=Pad(distance=4.8))
    aim = Aim(yaw_sway=30, sway_frequency=0.25, duration=4)  # on the pad at 0, 2 and 4 s
    assert 0.05 < lt.sweep(ray, aim).pad_share < 0.2
    tries = aim.replace(select=[(0.5, 0.5), (1.5, 0.5), (2.5, 0.5), (3.2, 0.2)])
    assert lt.sweep(ray, tries).pad_share == 0.25
    assert lt.sweep(ray, tries.motion(50)).pad_share == 0.25
    assert lt.sweep(ray.replace(targets="floor"), tries).pad_share == 1


def test_a_shape_in_the_way_hides_a_target():
    scene = Scene(pad=Area(z=-5.6), glass=Box(z=-3, y=[0.5, 3], depth=0.01))
    assert lt.sweep(lt.StraightRay(scene=scene)).pad_share.values.tolist() == [0, 1]


def test_the_aim_pose_is_used_and_lost_tracking_is_not():
    grip, aim = (Aim(pitch=pitch, height=1, duration=1).motion(50) for pitch in (-10, -45))
    motion = grip.assign(
        aim_position=aim.position, aim_rotation=aim.rotation, aim_tracked=aim.tracked
    )
    motion.aim_tracked[10:20] = False
    motion.aim_position[10:20] += 5
    result = lt.simulate(lt.StraightRay(), motion, metrics=["reach", "scatter", "hit_share"])
    assert (result.reach, result.scatter, result.hit_share) == (pytest.approx(1), 0, 1)
    np.testing.assert_array_equal(result.landing.isnull().all("axis"), ~result.tracked)
    assert result.tracked.sum() == 41

    motion.aim_tracked[:] = False
    assert lt.sweep(lt.StraightRay(tilt=-35), motion).reach == pytest.approx(1)


def test_resampling_gives_the_aim_that_a_sweep_reads():
    aim = Aim(yaw_sway=30).motion(31)
    motion = Aim().motion(31).assign(aim_position=aim.position, aim_rotation=aim.rotation)
    direct, resampled = (
        lt.simulate(lt.StraightRay(), m) for m in (motion, lt.resample(motion, 50))
    )
    np.testing.assert_allclose(resampled.landing, direct.landing, atol=1e-6)


def test_a_recordings_tremor_is_laid_over_any_pitch():
    recorded = Aim(pitch=20, yaw=70, yaw_sway=10, tremor=0.1, duration=20).motion(90)
    pitch = np.array([-60, -30, -15])
    result = lt.sweep(lt.StraightRay(pitch=pitch), lt.aims.tremor_of(recorded), rate=90)
    sine, wobble = np.sin(np.radians(-pitch)), np.radians(0.1)
    # Yaw about the vertical is partly roll, for a hand that points 20 degrees up.
    exact = 1.5 * wobble * np.hypot(1 / sine**2, np.cos(np.radians(20)) / sine)
    np.testing.assert_allclose(result.scatter, exact, rtol=0.03)
    np.testing.assert_allclose(result.reach, -1.5 / np.tan(np.radians(pitch)), rtol=1e-3)
    with pytest.raises(ValueError, match="never tracked and turning slower"):
        lt.aims.tremor_of(recorded, calm_speed=1)


def test_real_tremor_is_a_fraction_of_a_degree(shared):
    tremor = lt.aims.tremor_of(lt.load(shared / "recordings/beatsaber-vive.bsor"))
    scatter = lt.sweep(lt.StraightRay(pitch=-90, height=10), tremor, rate=90).scatter
    assert 0.02 < np.degrees(scatter / 10) < 0.5


def test_smoothing_check_value_and_snaps(backend):
    ray = lt.StraightRay(line=SMOOTH.replace(snap_distance=[10, 0.9], end_point_snap=[False, True]))
    run = lt.simulate(ray, sliding(np.r_[0, np.ones(9)]), rate=90).isel(time=9).sel(axis="x")
    # The uncut ray ends 29 m past the tip, so by Unity's test this line always snaps.
    np.testing.assert_allclose(1 - run.line_tip, [[0.346439, 0], [0, 0]], atol=1e-6)
    assert (run.landing == 1).all()


def test_a_smooth_line_lags_by_its_time_constant_and_shakes_less(backend):
    tightness, k = np.array([5, 10, 45, 90, 500]), np.arange(1800)
    ray = lt.StraightRay(line=SMOOTH.replace(follow_tightness=tightness))
    steady = lt.sweep(ray, sliding(k / 900), rate=90)
    np.testing.assert_allclose(steady.line_lag, 1000 * np.maximum(1 / tightness - 1 / 90, 0), 0.011)
    shaky = lt.sweep(ray, sliding(0.01 * np.sin(2 * np.pi * k / 9)), rate=90)
    np.testing.assert_array_equal(shaky.line_lag, steady.line_lag)  # tremor must not hide it
    run = lt.simulate(ray, sliding(k[:300] / 900), rate=90).isel(time=-1).sel(axis="x")
    behind = 1000 * (run.landing - run.line_tip) / 0.1
    np.testing.assert_allclose(steady.line_lag, behind, rtol=0.011)
    share = np.minimum(tightness / 90, 1)
    gain = share / np.abs(1 - (1 - share) * np.exp(-2j * np.pi / 9))
    np.testing.assert_allclose(shaky.line_jitter / shaky.jitter, gain, rtol=0.01)


@pytest.mark.parametrize("snap", [10, 0.5])
def test_the_line_is_smoothed_point_by_point(backend, snap):
    ray = lt.ProjectileRay(velocity=6, sample_count=8, line=SMOOTH.replace(snap_distance=snap))
    run = lt.simulate(ray, Aim(pitch=5, pitch_sway=30, yaw_sway=50, duration=2), rate=45)
    lines, drawn, was_hit, smoothed = lt.LineVisual.points(run).values, np.empty((0, 3)), None, 0
    frames = zip(ray.points(run).values, run.landing.values, run.hit.values, lines, strict=True)
    for samples, landing, hit, line in frames:
        wanted = np.vstack([samples[samples[:, 1] > 0], landing]) if hit else samples
        same = len(wanted) == len(drawn) and hit == was_hit
        follows = same and np.linalg.norm(wanted - drawn, axis=1).max() <= snap
        drawn = drawn + 10 / 45 * (wanted - drawn) if follows else wanted
        was_hit, smoothed = hit, smoothed + follows
        np.testing.assert_allclose(line[: len(drawn)], drawn, atol=1e-5)
        assert np.isnan(line[len(drawn) :]).all()
    assert 30 < smoothed < 88


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: lt.ProjectileRay(sample_count=1), ValueError, "sample_count is 1, .* from 2"),
        (lambda: lt.BezierRay(sample_count=[20, 2.5]), ValueError, r"sample_count\[1\] is 2.5"),
        (lambda: lt.ProjectileRay(velocity=0), ValueError, "velocity is 0"),
        (lambda: lt.ProjectileRay(reference_up_y=[1, 0]), ValueError, "up is zero"),
        (
            lambda: lt.BezierRay(
                end_point_distance=0,
                end_point_height=0,
                control_point_distance=[0, 1],
                control_point_height=0,
            ),
            ValueError,
            "the aim is zero",
        ),
        (
            lambda: lt.sweep(lt.StraightRay(), lt.make_motion([0, 1], right=((0, 1, 0), [0] * 4))),
            ValueError,
            "rotation is zero, which aims nowhere",
        ),
        (lambda: lt.sweep(lt.BezierRay(pitch=3), Aim()), ValueError, "only when there is no input"),
        (lambda: lt.sweep(lt.BezierRay(targets="flor")), ValueError, "Did you mean 'floor'"),
        (lambda: lt.BezierRay(targets=Area()), TypeError, "in the scene itself"),
        (lambda: lt.sweep(lt.BezierRay(), "take.h5"), TypeError, r"load\(path\)"),
        (lambda: lt.StraightRay(line_width=1), TypeError, "Give width= to .* line="),
        (lambda: lt.LineVisual(reticle_radius=-1), ValueError, "reticle_radius is -1"),
        (lambda: lt.LineVisual(valid_color="gren"), ValueError, "not a colour"),
        (lambda: lt.LineVisual(width_curve=[(1, 1), (0, 1)]), ValueError, "rise from 0 to 1"),
        (lambda: Aim(right_stick=[(0, 2)]), ValueError, "right_stick_0 is 2"),
        (lambda: Aim(select=[0.5]), TypeError, "how long it is held"),
    ],
)
def test_mistakes_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
