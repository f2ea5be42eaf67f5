import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import paired
from locotune.motion.controls import Null, Timeline
from validation.references import teleport_and_planet as xr_numpy

RADIUS = 30000
STROLL = Timeline(
    move=[(0, 1), (1.5, 0), (2, -0.5), (3, 0)], jump=[(0.3, 0.1), (3.2, 0.1)], duration=5
)


def random_planet(count=19, **others):
    random = np.random.default_rng(0)
    spans = {
        "radius": (30, 3000),
        "gravity": (3, 15),
        "speed": (1, 9),
        "jump_speed": (1, 5),
        "recentre_period": (0.1, 2),
        "recentre_speed": (0.5, 8),
        "start_distance": (-400, 400),
        "start_speed": (-3, 3),
        "heading": (-180, 180),
    }
    values = {name: random.uniform(*span, count) for name, span in spans.items()}
    switches = ("gravity_when_grounded", "shift_origin", "rotate_velocity", "start_height")
    values |= {name: random.random(count) < 0.5 for name in switches}
    values["radius"] = values["radius"].round()  # the engine holds it in float32
    values["recentre"] = random.random(count) < 0.8
    return lt.Planet(**{name: paired(column) for name, column in values.items()}, **others)


def test_check_values_after_a_kilometre(backend):
    walk = Timeline(move=[(0, 1), (10, 0)], duration=10.1)
    run = lt.simulate(lt.Planet(speed=100), walk, metrics=lt.Planet.metrics)
    # Each step is on the tangent, which lifts the walker 33 mm in all; it is dropped at 20 mm.
    before = run.sel(time=9.98)
    np.testing.assert_allclose(before.true_position, (999.8148, -16.6651, 0), atol=0.02)
    assert float(run.recentre_angle) == pytest.approx(1.909859, abs=1e-5)

    placed = lt.simulate(lt.Planet(start_distance=1000), Null(duration=3), metrics="recentre_angle")
    np.testing.assert_allclose(placed.position[0], (999.8148, -16.6651, 0), atol=1e-4)
    assert float(placed.recentre_angle) == pytest.approx(1.909859, abs=1e-6)
    assert placed.recentred.idxmax() == 3
    np.testing.assert_allclose(placed.position[-1], 0, atol=0.004)


def test_float32_spacing(backend):
    distances = np.array([1, 100, 1000, 10000, 30000, 100000])
    flat = lt.Planet(radius=1e8, recentre=False, start_distance=1.001 * distances)
    spacing = lt.sweep(flat, Null(duration=0.1)).spacing
    np.testing.assert_array_equal(spacing, 2.0 ** (np.floor(np.log2(distances)) - 23))
    np.testing.assert_allclose(
        1000 * spacing, [0.000119, 0.00763, 0.0610, 0.977, 1.953, 7.813], 2e-3
    )


def test_motion_under_half_a_spacing_a_step_is_lost(backend):
    far = lt.Planet(radius=1e8, start_distance=30000, recentre=False, speed=[0.0488, 0.0489])
    run = lt.simulate(far, Timeline(move=1, duration=1), metrics=["jitter", "drift"])
    assert (run.position[:, -1, 0] - 30000).values.tolist() == [0, 51 * 2**-9]
    np.testing.assert_allclose(run.jitter, 2**-10, rtol=0.01)
    np.testing.assert_allclose(run.drift, 51 * 2**-10, rtol=0.03)


def test_jitter_is_that_of_rounding_to_the_grid(backend):
    """Over many speeds, a step's error is even across one spacing."""
    far = lt.Planet(
        radius=1e8, start_distance=[300, 3000, 24000], speed=np.linspace(1, 3, 41), recentre=False
    )
    result = lt.sweep(far, Timeline(move=1, duration=0.5))
    rms = np.sqrt((result.jitter**2).mean("speed"))
    np.testing.assert_allclose(rms, result.spacing.max("speed") / np.sqrt(12), rtol=0.1)
    run = lt.simulate(far, Timeline(move=1, duration=0.5))
    errors = (run.position - run.true_position).diff("time")
    measured = np.sqrt((errors**2).sum("axis").mean(["time", "speed"]))
    np.testing.assert_allclose(rms, measured, rtol=0.1)


def test_a_circular_orbit_has_its_period(backend):
    orbit, rate = RADIUS + 1000, 20
    speed = np.sqrt(9.81 * orbit)
    planet = lt.Planet(start_height=1000, start_speed=speed)
    run = lt.simulate(planet, Null(duration=360), rate=rate)
    for path in (run.local_position.values, run.true_local_position.values):
        angle = np.unwrap(np.arctan2(path[:, 0], path[:, 1]))
        period = np.interp(2 * np.pi, angle, run.time + 1 / rate)
        # Semi-implicit Euler starts half a step out of phase, which makes the circle wobble.
        assert period == pytest.approx(2 * np.pi * orbit / speed, abs=2 / rate)
        assert np.abs(np.linalg.norm(path, axis=1) - orbit).max() < speed / rate


def test_a_jump_is_the_same_at_the_poles_and_on_the_equator(backend):
    places = np.pi * RADIUS * np.array([0, 0.5, -0.5, 1, 0.3])
    planet = lt.Planet(start_distance=places, recentre=[False, True], recentre_period=0.1)
    run = lt.simulate(
        planet, Timeline(jump=[(0.2, 0.1)], duration=1.5), metrics=["apex", "air_time"]
    )
    k = np.arange(1, 51)
    exact = 0.02 * (5 * k - 9.81 * 0.02 * k * (k + 1) / 2)
    heights = np.linalg.norm(run.true_local_position, axis=-1) - RADIUS
    assert np.abs(heights[..., 10:59] - exact[:49]).max() < 1e-8
    np.testing.assert_allclose(run.apex, exact.max(), atol=25 * 2**-9)  # half a spacing a step
    np.testing.assert_allclose(run.apex.sel(recentre=True), exact.max(), atol=0.008)
    np.testing.assert_allclose(run.air_time, 1, atol=0.021)


def test_a_fall_ends_on_the_ground(backend):
    run = lt.simulate(lt.Planet(start_height=10, recentre=False), Null())
    assert float(10 - run.height[49]) == pytest.approx(5.0031, abs=1e-4)
    assert np.abs(run.height[-20:]).max() < 1e-6
    assert (run.grounded[-1], run.velocity[-1].any()) == (1, False)


def test_the_body_stands_on_the_local_up_and_faces_its_way(backend):
    planet = lt.Planet(
        radius=5, heading=[0, 60], recentre=False, gravity_when_grounded=True, speed=4
    )
    run = lt.simulate(planet, Timeline(move=1, duration=9))
    turns = Rotation.from_quat(run.rotation.values.reshape(-1, 4))
    up = run.local_position.values.reshape(-1, 3) / 5
    np.testing.assert_allclose(turns.apply((0, 1, 0)), up, atol=1e-3)
    np.testing.assert_allclose(
        turns.apply((0, 0, -4)), run.velocity.values.reshape(-1, 3), atol=0.1
    )
    np.testing.assert_allclose(run.velocity[1, 0], (2, 0, 2 * np.sqrt(3)), atol=1e-6)
    assert np.abs(run.rotation.diff("time")).max() < 0.02


@given(
    st.floats(1, 1e6), st.floats(-1, 1), st.floats(-180, 180), st.booleans(), st.floats(0.02, 0.3)
)
def test_recentring_leaves_planet_local_positions_unchanged(radius, around, heading, shift, period):
    planet = lt.Planet(
        radius=radius,
        start_distance=np.pi * radius * around,
        heading=heading,
        shift_origin=shift,
        recentre_period=period,
        ground_distance=1,
        speed=2,
    )
    run = lt.simulate(planet, Timeline(move=[(0, 1), (0.4, 0)], duration=1.2)).sel(
        time=slice(0.37, 2)
    )
    assert run.recentred.sum() >= 2
    assert (run.local_position[1:] == run.local_position[0]).all()
    assert np.ptp(run.true_local_position.values, axis=0).max() < 1e-13 * radius
    assert np.abs(run.position[-1]).max() < 0.05 + 1e-6 * radius


def test_from_the_antipode_it_is_a_half_turn_about_x(backend):
    planet = lt.Planet(initial={"position": (0, -2 * RADIUS, 0)}, recentre_period=0)
    run = lt.simulate(planet, Null(duration=0.1))
    assert run.planet_rotation[-1].values.tolist() == [1, 0, 0, 0]
    assert not run.position.any()


def test_it_waits_until_the_timer_is_due_and_the_player_is_slow(backend):
    run = lt.simulate(lt.Planet(), Timeline(move=[(0, 1), (4, 0.1)], duration=10.5))
    assert run.time[run.recentred > 0].values.tolist() == [4, 7, 10]


def test_the_velocity_is_misdirected_unless_it_is_turned_too(backend):
    planet = lt.Planet(start_distance=5000, recentre_period=0, speed=0.9, rotate_velocity=[0, 1])
    result = lt.sweep(planet, Timeline(move=1, duration=0.01))
    np.testing.assert_allclose(result.misdirection, [2 * 0.9 * np.sin(1 / 12), 0], atol=1e-6)


def test_the_jump_is_the_move_over_the_ground_and_a_few_spacings_of_the_radius(backend):
    planet = lt.Planet(start_distance=np.linspace(900, 9e4, 19), shift_origin=[False, True])
    run = lt.simulate(planet, Null(duration=3), rate=5, metrics=["recentre_jump", "recentre_shift"])
    ends = run.isel(time=[0, -1])
    turns = Rotation.from_quat(ends.planet_rotation.values.reshape(-1, 4))
    local = turns.inv().apply((ends.position - ends.planet_centre).values.reshape(-1, 3))
    moved = np.linalg.norm(local[1::2] - local[::2], axis=1)
    np.testing.assert_allclose(run.recentre_jump.values.ravel(), moved, atol=1e-9)
    assert 1e-3 < moved.max() < 10 * 2**-9
    chord = 2 * RADIUS * np.sin(run.start_distance / RADIUS / 2)
    assert np.abs(run.recentre_shift - chord).max() < 0.02


def test_scaling_by_a_power_of_two_buys_nothing(backend):
    result = lt.sweep(lt.Planet(scale=[1, 0.5, 2**-7], start_distance=12000), STROLL)
    for name in ("jitter", "drift", "spacing", "recentre_jump", "recentrings", "apex"):
        assert len(set(result[name].values)) == 1, name
    assert len(set((result.max_distance / result.scale).values)) == 1


def test_the_planet_matches_float64(backend):
    planet = random_planet()
    run = lt.simulate(planet, STROLL, metrics=planet.metrics)
    body, path, grounded = xr_numpy.Body(planet, 50), [], []
    for move, _, jump in STROLL.events().read(run.time.values).tolist():
        body.step(move, jump)
        path.append(body.local_position().T)
        grounded.append(body.grounded)
    path = np.stack(path, axis=1)
    np.testing.assert_array_equal(run.grounded.T, grounded)
    np.testing.assert_array_equal(run.recentrings, body.recentrings)
    # The truth's planet turns by the float32 angle, which misdirects a velocity a little otherwise.
    np.testing.assert_allclose(run.true_local_position, path, atol=2e-5, rtol=0)
    np.testing.assert_allclose(run.local_position, path, atol=5e-3, rtol=0)
    np.testing.assert_allclose(run.apex, body.apex, atol=1e-3)

    error = (run.position - run.true_position).values
    np.testing.assert_allclose(run.drift, np.linalg.norm(error, axis=2).max(1), rtol=1e-6)
    fixed = ~planet.recentre.values.astype(bool)
    place = run.position.values[fixed]
    off = xr_numpy.rounding(np.diff(run.true_position.values[fixed], axis=1), place[:, 1:])
    np.testing.assert_allclose(run.jitter[fixed], np.sqrt((off**2).sum(2).mean(1)), rtol=0.02)
    np.testing.assert_allclose(
        run.max_distance[fixed], np.linalg.norm(run.position, axis=2).max(1)[fixed], 2e-3
    )


def test_a_set_does_not_depend_on_its_neighbours(backend):
    planet = random_planet()
    together = lt.simulate(planet, STROLL, metrics=planet.metrics)
    for i in (0, 3, 9, 18):
        alone = planet.replace(**{name: getattr(planet, name)[i] for name in planet.swept_names()})
        run = lt.simulate(alone, STROLL, metrics=planet.metrics)
        xr.testing.assert_equal(run, together.isel(set=i, drop=True))


def test_a_body_at_rest_does_not_drift_when_its_neighbour_falls(backend):
    bodies = lt.Planet(start_distance=12345.678, start_height=[0, 1], recentre=False)
    still, falling = lt.sweep(bodies, Timeline(duration=1)).drift.values
    assert still == 0 < falling


def test_rounding_is_the_same_on_every_instruction_set(monkeypatch):
    fastest = lt.sweep(random_planet(), STROLL)
    monkeypatch.setenv("LOCOTUNE_SIMD", "scalar")
    xr.testing.assert_equal(lt.sweep(random_planet(), STROLL), fastest)


def test_a_long_fall_diverges_alone():
    result = lt.sweep(lt.Planet(start_height=[1, 1e6]), Null(duration=120))
    assert result.diverged.values.tolist() == [False, True]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: lt.Planet(radius=-5), ValueError, "radius is -5, but it must be from 0.1"),
        (lambda: lt.Planet(scale=0), ValueError, "scale is 0"),
        (lambda: lt.sweep(lt.Planet(initial={"position": (0, -9, 0)})), ValueError, "inside the"),
        (
            lambda: lt.Planet(initial={"position": (0, 1, 0)}, start_height=2),
            ValueError,
            "Keep one",
        ),
        (lambda: lt.sweep(lt.Planet(), lt.controls.Reactive()), TypeError, "Timeline"),
    ],
)
def test_mistakes_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
