"""move_and_slide and the laws on it, against closed forms and figures measured in Godot 4.6.3."""

import numpy as np
import pytest
import xarray as xr

import locotune as lt
from locotune.maths import vec2
from locotune.worlds.terrain import Flat, Ramp, Terrain, TileMap, Wall

RATE = 60
Timeline = lt.controls.Timeline


def run(model, input):
    return lt.simulate(model, input, rate=RATE)


def speed_on(angle, **values):
    """In px/s, across and along, once it is on the slope."""
    model = lt.GodotWalker(scene=Ramp(angle=angle, length=30, distance=0.5), **values)
    path = run(model, Timeline(move=1, duration=3))
    moved = 100 * (path.position[-1] - path.position[-1 - RATE]).values
    return moved[0], np.hypot(*moved), path.on_floor[-RATE:].mean()


@pytest.mark.parametrize("angle", [15, 30, 45, 45.5])
def test_uphill_keeps_the_cosine_squared(backend, angle):
    assert speed_on(angle)[0] == pytest.approx(300 * np.cos(np.radians(angle)) ** 2, abs=0.3)


def test_a_slope_past_the_floor_angle_is_a_wall():
    assert speed_on(45.6)[0] == 0
    assert speed_on(55, floor_max_angle=60)[0] > 90
    assert "steep_floor" in lt.check(lt.GodotWalker(scene=Ramp(angle=46)), rate=RATE).names


def test_constant_speed_is_along_the_slope(backend):
    assert speed_on(30, floor_constant_speed=True)[1] == pytest.approx(299.9, abs=0.2)
    down = speed_on(-30, floor_constant_speed=True, floor_snap_length=0.08)
    assert down[1] == pytest.approx(300, abs=0.2)


def test_the_snap_must_cover_a_steps_drop(backend):
    assert (speed_on(-11)[2], speed_on(-30, floor_snap_length=0.03)[2]) == (1, 1)
    assert speed_on(-12)[2] < 0.15
    assert speed_on(-30, floor_snap_length=0.028)[2] < 0.5


def test_check_gives_a_snap_that_ends_the_hopping():
    model, input = lt.GodotWalker(scene=Ramp(angle=-30)), Timeline(move=1)
    (finding,) = lt.check(model, input, rate=RATE)
    assert finding.numbers["needed"] == pytest.approx(3 / RATE * np.tan(np.pi / 6), rel=1e-3)
    assert not lt.check(
        model.replace(floor_snap_length=finding.numbers["enough"]), input, rate=RATE
    )


def test_walls_and_ceilings_stop_it(backend):
    walled = run(lt.GodotWalker(scene=Wall(distance=2)), Timeline(move=1))
    assert walled.position[-1, 0] == pytest.approx(2 - 0.16, abs=1e-3)
    assert (walled.on_wall[-1], walled.on_floor[-1]) == (1, 1)
    room = Terrain(boxes=[(-2, -1, 2, 0), (-2, 1, 2, 2)])
    model = lt.GodotWalker(scene=room, initial={"position": (0, 0.3207)})
    bumped = run(model, Timeline(jump=[(0, 1)]))
    assert bumped.position[:, 1].max() == pytest.approx(1 - 0.32, abs=1e-3)
    assert bumped.on_ceiling.any()


@pytest.mark.parametrize(
    "scene",
    [
        Terrain(polyline=[(-5, 0.5), (5, 0.5)], one_way=[(-1, 1, 1)]),
        TileMap(".=.\n###", tile_size=0.5),
    ],
)
def test_a_one_way_platform_is_passed_from_below_and_stood_on(backend, scene):
    model = lt.GodotWalker(scene=scene, initial={"position": (0.75, 0.83)})
    path = run(model, Timeline(jump=[(0.5, 0.1)], duration=2)).position[:, 1]
    assert path[[25, -1]].values == pytest.approx([0.82, 1.32], abs=1e-3)
    with pytest.raises(ValueError, match="cannot stand on one-way"):
        lt.sweep(lt.WallJumper(scene=scene))


def jump(model, hold=2, rate=RATE):
    return lt.sweep(model.replace(scene=Flat()), Timeline(jump=[(0, hold)], duration=2), rate=rate)


@pytest.mark.parametrize("rate", [30, 60, 120])
def test_each_integrator_gives_its_closed_form(rate):
    result = jump(
        lt.GodotPlatformer(jump_height=2, apex_time=0.5, integrator=[0, 0.5, 1]), rate=rate
    )
    half_a_step = 2 * 2 / 0.5 / rate / 2
    assert result.jump_apex.values == pytest.approx(2 + half_a_step * np.r_[1, 0, -1], abs=1e-4)
    assert result.time_to_apex.values == pytest.approx([0.5, 0.5, 0.5 - 1 / rate])
    assert "jump_height" in lt.check(lt.GodotPlatformer(integrator=1), rate=30).names


def test_the_cut_and_the_falling_gravity(backend):
    # Released at a quarter of the rise's time, it has 7/16 of the height and 3/4 of the speed.
    assert jump(lt.GodotPlatformer(), 0.1).jump_apex == pytest.approx(
        7 / 16 + (3 / 8) ** 2, abs=1e-3
    )
    air = jump(lt.GodotPlatformer(falling_gravity=[1, 4])).air_time
    assert air.values == pytest.approx([0.8, 0.6], abs=1.01 / RATE)


def test_coyote_time_and_the_buffer_are_counted_in_steps():
    def presses_that_jump(model, move):
        times = np.arange(90) / RATE
        input = Timeline(move=move, jump=[(times, 1)], duration=2)
        return (lt.sweep(model, input, rate=RATE).jump_apex > 0).sum("input_jump_0_time").values

    edge = lt.GodotPlatformer(scene=Terrain(boxes=[(-1, -1, 1, 0)]), coyote_time=[0, 0.1])
    assert np.diff(presses_that_jump(edge, 1)) == 6
    drop = lt.GodotPlatformer(scene=Flat(), initial={"position": (0, 2)}, jump_buffer=[0, 0.05])
    assert np.diff(presses_that_jump(drop, 0)) == 3


def test_time_to_apex_of_a_box2d_controller():
    model, input = lt.WallJumper(scene=Flat()), Timeline(jump=[(0.5, 2)])
    top = np.argmax(lt.simulate(model, input).position[:, 1].values)
    assert lt.sweep(model, input).time_to_apex == pytest.approx((top - 24) / 50)


class Bouncer(lt.CharacterLaw):
    gravity = lt.Param(10, "m/s^2")
    heading = lt.State(1.0)

    def step(self, body):
        if body.on_wall:
            self.heading = body.wall_normal.x
        body.velocity = vec2(2 * self.heading, body.velocity.y - self.gravity * body.dt)


def test_a_users_law_feels_walls(backend):
    path = run(Bouncer(scene=Wall(distance=1.16)), lt.controls.Null(duration=1.5))
    assert path.position[:, 0].max() == pytest.approx(1, abs=1e-3)
    assert path.position[-1, 0] == pytest.approx(-1, abs=0.08)


class Runaway(lt.CharacterLaw):
    growth = lt.Param(1)

    def step(self, body):
        body.velocity.y = self.growth * body.velocity.y + 0.1


def test_a_law_that_explodes_is_marked_and_spares_its_neighbours(backend):
    assert list(lt.sweep(Runaway(growth=[0.5, 2, 0.9])).diverged) == [False, True, False]


@pytest.mark.parametrize("seed", range(3))
def test_a_set_does_not_depend_on_its_neighbours(backend, seed):
    from validation.engines.godot_characters import random_case

    case = random_case(seed)
    others = [random_case(seed + 3 * i).model.values for i in range(11)]
    columns = {name: xr.DataArray([own[name] for own in others], dims="set") for name in others[0]}
    together = run(case.model.replace(**columns), case.input).position
    for i in (0, 5, 10):
        alone = run(case.model.replace(**others[i]), case.input).position
        np.testing.assert_array_equal(together.isel(set=i), alone)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match=r"width is 1 where height is 0\.64"):
        lt.GodotWalker(width=1)
    with pytest.raises(ValueError, match="starts 160 mm inside"):
        lt.sweep(lt.GodotWalker(initial={"position": (0, 0.1)}))
    with pytest.raises(lt.LawError, match="has no step"):
        lt.CharacterLaw()
    with pytest.raises(ValueError, match="has no length"):
        Terrain(boxes=[(0, 0, 1, 1)], one_way=[(2, 1, 3)])


def test_a_law_in_plain_python_asks_for_what_it_gets_in_c(backend):
    room = Terrain(polyline=[(-1, 3), (-1, 0), (1, 0), (2, 0.4), (2, 3)])
    presses = Timeline(move=1, jump=[(0, 0.15), (1, 0.6)], duration=2.5)
    for model in lt.GodotPlatformer(scene=room), Bouncer(scene=room):
        path = model.run_in_python(presses, rate=RATE)
        free = ~path.normal.any("axis")
        assert 5 < free.sum() < free.size
        np.testing.assert_allclose(path.asked_velocity[free], path.velocity[free], atol=1e-4)
    assert set(np.sign(path.asked_velocity.values[:, 0])) == {-1, 1}
    with pytest.raises(ValueError, match="speed is swept"):
        lt.GodotWalker(speed=[1, 2]).run_in_python()


def test_check_speaks_of_godot():
    findings = lt.check(lt.GodotWalker(floor_snap_length=8), rate=50)
    assert "make it 0.08 m" in " ".join(map(str, findings))
    assert "Rigidbody" not in str(findings)
