"""The slope walker against worked values and closed forms."""

import numpy as np
import pytest

import locotune as lt
from locotune import terrain
from locotune.motion.controls import Null, Timeline

pytestmark = pytest.mark.usefixtures("backend")
approx = pytest.approx

G, H = 9 * 9.81, 0.02


def incline(degrees):
    rise = 500 * np.tan(np.radians(degrees))
    return terrain.Terrain(polyline=[(-500, -rise), (500, rise)])


def on(degrees, **options):
    return lt.SlopeWalker(scene=incline(degrees), **options)


def test_the_jump():
    run = lt.simulate(
        on(0),
        Timeline(move=1, jump=[(0.1, 0)]),
        metrics=["jump_apex", "jump_range", "air_time", "bounce_time"],
    )
    assert run.jump_apex.item() == approx(4.79702, abs=1e-4)
    assert run.position[:, 1].values.argmax() == 5 + 16 - 1
    assert run.velocity[5, 0] == 0  # no speed across until the ground circle is clear
    assert run.jump_range.item() == approx(10 * (2 * 30 / G - 2 * H), abs=0.2)
    assert run.air_time.item() == approx(2 * 30 / G, abs=3 * H)
    assert run.bounce_time == 0


@pytest.mark.parametrize(("move", "speed"), [(1, 8.7514), (-1, 11.2486)])
def test_gravity_acts_after_the_script_sets_the_speed(move, speed):
    run = lt.simulate(on(45), Timeline(move=move), metrics=["speed_kept", "steepest_slope"])
    assert np.hypot(*run.velocity[-1].values) == approx(speed, abs=1e-4)
    assert run.speed_kept.item() == approx(speed / 10, abs=1e-3)
    assert run.steepest_slope.item() == approx(45 if move > 0 else 0, abs=1e-3)


def test_a_steep_slope_slides_and_cannot_be_walked_or_jumped_from():
    run = lt.simulate(
        on(60),
        Timeline(move=[(0.1, 1)], jump=[(0.2, 0.1), (0.4, 0.1)], duration=0.18),
        metrics="slide_speed",
    )
    speed = np.hypot(*run.velocity.values.T)
    assert np.diff(speed) / H == approx(76.461, abs=0.01)
    assert run.slide_speed.item() == approx(speed[-1], rel=1e-3)
    # The first step still sees an angle of 0, so one jump is left, as in the original.
    jumps = (
        lt.simulate(on(60), Timeline(jump=[(0.1, 0.1), (1.6, 0.1)], duration=1.7)).jumping.diff(
            "time"
        )
        > 0
    )
    assert jumps.sum() == 1


@pytest.mark.parametrize(("flag", "limit"), [("down_angle", 66.11), ("grounded", 81.2)])
def test_where_the_down_ray_and_the_circle_lose_the_ground(flag, limit):
    # acos(0.405 / 1) and acos(0.015 / 0.098). With no skin they would be 66.42 and 78.22 degrees.
    found = [
        bool(lt.simulate(on(limit + off), Null(duration=0.001))[flag][0] > 0) for off in (-0.1, 0.1)
    ]
    assert found == [True, False]


def test_standing_friction_stops_the_creep():
    drift = lt.sweep(on(45, standing_friction=[1e5, 0]), Null(duration=2)).drift
    assert drift.values == approx([0, G * H * np.sin(np.pi / 4) * 2], abs=2e-3)


def test_only_slopes_up_to_the_limit_are_climbed():
    walker = lt.SlopeWalker(
        scene=terrain.Ramp(angle=[20, 50, 51, 70]), goal=lt.Goal(left=11), speed=[5, 10]
    )
    result = lt.sweep(walker, Timeline(move=1, duration=5))
    assert result.steepest_slope.values == approx(np.array([[20, 50, 0, 0]] * 2), abs=1e-3)
    assert result.goal_reached.values.tolist() == [[1, 1, 0, 0]] * 2
    assert np.isinf(result.goal_time[:, 2:]).all()


def test_a_goal_is_timed_even_if_one_step_passes_over_it():
    assert lt.sweep(on(0, goal=lt.Goal(left=5.05, right=5.06))).goal_time.item() == approx(0.52)


def test_a_ledge_leaves_one_jump_in_the_air():
    walker = lt.SlopeWalker(scene=terrain.Gap(width=50))
    rising = lt.simulate(
        walker, Timeline(move=1, jump=[(0.5, 0.1), (1.0, 0.1)], duration=1.1)
    ).velocity[:, 1]
    assert (rising.diff("time") > 10).sum() == 1


def test_a_crest_throws_a_fast_body_unless_it_snaps():
    walker = lt.SlopeWalker(scene=terrain.Crest(), speed=[3, 16], ground_snap=[0, 1])
    result = lt.sweep(walker)
    assert result.bounce_time[1, 0] > 0.2
    # Thrown at nearly the speed along the slope, it rises a little less than a stone would.
    assert 0.6 < result.bounce_height[1, 0] / ((16 * np.sin(np.pi / 4)) ** 2 / (2 * G)) < 1
    assert result.bounce_height[0, 0] < 0.03
    assert not result.bounce_time[:, 1].any()


def test_the_snap_leaves_jumps_and_pits_alone():
    walker = lt.SlopeWalker(scene=terrain.Gap(distance=12, width=30), ground_snap=[0, 0.5])
    result = lt.sweep(walker, Timeline(move=1, jump=[(0.1, 0)]))
    assert result.jump_apex.values == approx(4.79702, abs=1e-4)
    assert result.bounce_time[1].item() == approx(result.bounce_time[0].item(), abs=0.1)
