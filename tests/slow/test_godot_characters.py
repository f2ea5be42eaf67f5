"""move_and_slide, and exported characters, in real headless Godot."""

import numpy as np
import pytest

import locotune as lt
from locotune.maths import dot, move_towards, vec2
from validation.engines import godot
from validation.engines.godot_characters import TOLERANCE, Case, differences, random_case


@pytest.fixture(autouse=True)
def engine(unavailable):
    try:
        print("Godot", godot.version())
    except godot.Unavailable as lack:
        unavailable(str(lack))


def test_the_step_follows_godots_on_random_cases(tmp_path):
    errors, steady = differences([random_case(seed) for seed in range(150)], tmp_path)
    print(f"{steady.sum()} are steady; percentiles in px:", np.percentile(errors[steady], [50, 90]))
    assert steady.sum() >= 75
    assert np.mean(errors[steady] <= TOLERANCE) >= 0.9


class Acrobat(lt.CharacterLaw):
    """It reads every member, and jumps off walls and once in the air."""

    speed = lt.Param(3, "m/s")
    jumps_left = lt.State(0.0)

    def step(self, body):
        body.velocity.x = move_towards(body.velocity.x, body.move * self.speed, 25 * body.dt)
        body.velocity.y -= (12 if body.jump else 24) * body.dt
        if body.on_floor:
            self.jumps_left = 2
            body.velocity.x += 0.1 * dot(body.floor_normal, vec2(1, 0))
        if body.on_ceiling:
            self.jumps_left = 0
        if body.jump_pressed and body.on_wall and not body.on_floor:
            body.velocity = 3 * body.wall_normal + vec2(0, 4)
        elif body.jump_pressed and self.jumps_left > 0:
            body.velocity.y = 4
            self.jumps_left -= 1


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (lt.GodotWalker, {"speed": 4}),
        (lt.GodotPlatformer, {}),
        (lt.GodotPlatformer, {"integrator": 1, "jump_cut": 0.2, "pixels_per_metre": 64}),
        (Acrobat, {}),
    ],
)
def test_an_exported_character_follows_simulate(kind, values, tmp_path):
    cases = []
    for seed in range(18):
        case = random_case(1000 + seed, kind, **values)
        lt.export.godot(case.model, tmp_path / f"body_{seed}.gd")
        cases.append(case._replace(script=f"res://body_{seed}.gd"))
    errors, steady = differences(cases, tmp_path)
    assert steady.sum() >= 6
    assert np.mean(errors[steady] <= TOLERANCE) >= 0.85
    assert np.median(errors[steady]) < 0.1


def test_a_route_that_was_found_works_in_godot(tmp_path):
    from validation.engines.godot_characters import in_godot

    scene = lt.terrain.TileMap("......==\n........\n...==...\n........\n##......", tile_size=0.4)
    model = lt.GodotPlatformer(scene=scene, initial={"position": (0.2, 0.7207)})
    found = lt.reachable(model, lt.Goal(left=2.6, bottom=2.3))
    lt.export.godot(model, tmp_path / "body.gd")
    x, y = in_godot([Case(model, found.controls, "res://body.gd")], tmp_path)[0, 0].T
    assert ((x >= 260) & (y >= 230)).any()
