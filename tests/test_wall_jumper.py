"""The wall jumper against worked values, and the questions that its users ask."""

import numpy as np
import pytest

import locotune as lt
from locotune import terrain
from locotune.motion.controls import Null, Reactive, Timeline

pytestmark = pytest.mark.usefixtures("backend")
approx = pytest.approx

FLAT = lt.WallJumper(scene=terrain.Flat())
SLIDING = lt.WallJumper(scene=terrain.Wall(height=200), initial={"position": (1.485, 100)})


@pytest.mark.parametrize(("hold", "apex", "steps"), [(9, 1.75117, 23), (0, 0.92348, 13)])
def test_a_jump_height_of_3_goes_lower(hold, apex, steps):
    run = lt.simulate(FLAT, Timeline(jump=[(0.1, hold)]), metrics="jump_apex")
    assert run.jump_apex.item() == approx(apex, abs=1e-5)
    assert run.position[:, 1].values.argmax() == 5 + steps - 1
    assert run.velocity[5, 1] + run.gravity_scale[5] * 9.81 * 0.02 == approx(7.672027)


def test_the_later_versions_reach_the_height():
    result = lt.sweep(FLAT.replace(true_jump_height=True), Timeline(jump=[(0.1, 9)]), rate=2000)
    assert result.jump_apex.item() == approx(3, abs=0.005)


def test_acceleration_and_top_speed():
    run = lt.simulate(
        FLAT.replace(ground_drag=[0, 2]), Timeline(move=[(0.1, 0.5), (1, 0)], duration=2)
    )
    assert run.velocity.sel(axis="x")[0, 5:9].values == approx([0.7, 1.4, 2, 2])
    assert run.velocity.sel(axis="x")[:, [40, -1]].values.tolist() == [[2, 0], [1, 0]]


def test_air_jumps():
    run = lt.simulate(
        FLAT.replace(air_jumps=[0, 1, 2], jump_buffer_time=0.01),
        Timeline(jump=[(t, 0.2) for t in (0.1, 0.4, 0.7)]),
    )
    assert (run.velocity.sel(axis="y").diff("time").where(run.time < 0.72) > 2).sum(
        "time"
    ).values.tolist() == [1, 2, 3]


def test_coyote_time():
    jumper = lt.WallJumper(scene=terrain.Gap(width=40))
    result = lt.sweep(
        jumper, Reactive(ground_delay=np.inf, edge_delay=[0.1, 0.16, 0.24], duration=1.4)
    )
    assert (result.jump_apex > 1).values.tolist() == [True, True, False]


def test_the_jump_buffer():
    landing = (
        lt.simulate(FLAT.replace(initial={"position": (0, 5)}), Null()).on_ground.idxmax().item()
    )
    early = Timeline(jump=[(landing - np.array([0.1, 0.3]), 9)])
    assert (
        lt.sweep(FLAT.replace(initial={"position": (0, 5)}), early).jump_apex > 1
    ).values.tolist() == [True, False]


def test_the_null_controller_still_slides():
    assert lt.sweep(SLIDING, Null()).slide_speed.item() == approx(2.5886, abs=1e-4)


def test_pushing_away_is_resisted_for_13_steps():
    run = lt.simulate(SLIDING, Timeline(move=[(1, -1)]))
    assert (run.velocity[50:, 0] < 0).values.argmax() == 13


def wall_jump(move):
    run = lt.simulate(
        SLIDING, Timeline(move=[(1, move)], jump=[(1, 9)]), metrics=["wall_jump_gain", "wall_jumps"]
    )
    return run, (run.position[50:] - run.position[49]).values * (-1, 1)


def test_a_climb_regains_the_wall():
    run, path = wall_jump(1)
    assert path[:, 0].max() == approx(0.44, abs=1e-3)
    assert (run.on_wall[51:] > 0).values.argmax() + 2 in (
        21,
        22,
    )  # the skin may put the flag a row later
    assert path[20, 1] == approx(3.3919, abs=2e-3)
    assert (run.wall_jumps, run.wall_jump_gain.item()) == (1, approx(3.39, abs=0.1))


@pytest.mark.parametrize(
    ("move", "peak", "step", "out"), [(0, 2.7503, 51, 2.97), (-1, 4.0189, 62, 7.56)]
)
def test_a_bounce_and_a_leap(move, peak, step, out):
    path = wall_jump(move)[1]
    assert path[:, 1].max() == approx(peak, abs=2e-3)
    assert (path[:, 1] < 0).argmax() + 1 == step
    assert path[step - 1, 0] == approx(out, abs=0.01)


def test_a_lockout_keeps_the_jumps_speed():
    run = lt.simulate(SLIDING.replace(lockout_time=0.3), Timeline(move=1, jump=[(1, 9)]))
    assert run.velocity[50:67, 0].values == approx([-4] * 16 + [-3.6])


@pytest.mark.parametrize("rate", [50, 120])
def test_a_reactive_jump_comes_its_delay_after_the_touch(rate):
    delays = np.array([0.05, 0.08, 0.2])
    jumper = lt.WallJumper(
        scene=terrain.Wall(), initial={"position": (0, 20)}, air_acceleration=[20, 40]
    )
    run = lt.simulate(jumper, Reactive(wall_delay=delays, duration=1.2), rate=rate)
    waited = (run.wall_jumping > 0).argmax("time") - (run.on_wall > 0).argmax("time") - 1
    assert (waited.values == np.ceil(delays * rate - 1e-6)).all()


def test_find_values_that_climb_a_chimney_but_not_one_wall():
    jumper = lt.WallJumper(
        lockout_time=np.linspace(0, 0.8, 9), climb_x=[4, 8], goal=lt.Goal(bottom=15)
    )
    styles = Reactive(
        toward=[-1, 0, 1], steer_back=[-1, 1], wall_delay=[0.02, 0.1], ground_delay=0.3, duration=15
    )

    def any_style_climbs(scene):
        reached = lt.sweep(jumper.replace(scene=scene), styles).goal_reached
        return reached.any(["input_toward", "input_steer_back", "input_wall_delay"])

    chimney, wall = any_style_climbs(terrain.Chimney()), any_style_climbs(terrain.Wall())
    assert wall.sel(lockout_time=0, climb_x=4)  # the original climbs a single wall
    assert (chimney & ~wall).sel(lockout_time=0.8).all()
