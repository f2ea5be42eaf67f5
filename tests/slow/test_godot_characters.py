"""move_and_slide, and exported characters, in real headless Godot."""

import numpy as np
import pytest

import locotune as lt
from locotune.maths import dot, move_towards, vec2
from validation.engines import godot
from validation.engines.godot_characters import (
    TOLERANCE,
    Case,
    differences,
    exported,
    in_godot,
    random_case,
)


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
    ("kind", "values", "count"),
    [
        (lt.GodotWalker, {"speed": 4}, 18),
        (lt.GodotPlatformer, {}, 100),
        (lt.GodotPlatformer, {"integrator": 1, "jump_cut": 0.2, "pixels_per_metre": 64}, 18),
        (Acrobat, {}, 18),
    ],
)
def test_an_exported_character_follows_simulate(kind, values, count, tmp_path):
    cases = [random_case(1000 + seed, kind, **values) for seed in range(count)]
    errors, steady = differences(exported(cases, tmp_path), tmp_path)
    assert steady.sum() >= count / 3
    assert np.mean(errors[steady] <= TOLERANCE) >= 0.85
    assert np.median(errors[steady]) < 0.1


def test_a_route_that_was_found_works_in_godot(tmp_path):
    scene = lt.terrain.TileMap("......==\n........\n...==...\n........\n##......", tile_size=0.4)
    model = lt.GodotPlatformer(scene=scene, initial={"position": (0.2, 0.7207)})
    found = lt.reachable(model, lt.Goal(left=2.6, bottom=2.3))
    lt.export.godot(model, tmp_path / "body.gd")
    x, y = in_godot([Case(model, found.controls, "res://body.gd")], tmp_path)[0, 0].T
    assert ((x >= 260) & (y >= 230)).any()


GAME = """extends Node

var tick := 0


func _ready() -> void:
	var ground := CollisionPolygon2D.new()
	ground.polygon = [
		Vector2(-900, 0), Vector2(200, 0), Vector2(400, -80), Vector2(900, -80), Vector2(900, 99),
		Vector2(-900, 99)
	]
	var level := StaticBody2D.new()
	level.add_child(ground)
	add_child(level)
	var player: CharacterBody2D = preload("res://player.gd").new()
	player.position = Vector2(0, -60)
	add_child(player)
	var logger: Node = preload("res://logger.gd").new()
	logger.character = player
	logger.file_name = "res://run"
	add_child(logger)


# As a key does, each changes between two ticks.
func _process(_delta: float) -> void:
	tick += 1
	var keys := {
		&"ui_right": tick in range(25, 150),
		&"ui_left": tick in range(170, 220),
		&"ui_accept": tick in range(30, 70) or tick in range(160, 170),
	}
	for action: StringName in keys:
		if not keys[action]:
			Input.action_release(action)
		elif not Input.is_action_pressed(action):
			Input.action_press(action)
"""


@pytest.mark.parametrize(
    ("kind", "hidden"),
    [
        (lt.GodotWalker, {"speed": 2.6, "jump_speed": 4.7, "gravity": 14}),
        (lt.GodotPlatformer, {"speed": 2.6, "jump_height": 0.8, "apex_time": 0.34}),
    ],
)
def test_fit_finds_the_values_of_a_game_that_is_played_and_logged(kind, hidden, tmp_path):
    godot.write_project(tmp_path, GAME)
    lt.export.godot(kind(**hidden), tmp_path / "player.gd")
    lt.export.logger(tmp_path / "logger.gd")
    godot.run(tmp_path, ticks=240)
    log = lt.load_log(tmp_path / "run-1.csv")
    scene = lt.terrain.Terrain(polyline=[(-9, 0), (2, 0), (4, 0.8), (9, 0.8)])
    print(comparison := lt.compare(kind(**hidden, scene=scene), log))
    assert comparison.position_max < 0.002

    ranges = {name: kind.usual_ranges()[name] for name in hidden}
    print(found := lt.fit(kind(**ranges, scene=scene), log, progress=False))
    assert {name: found.model.values[name] for name in hidden} == pytest.approx(hidden, rel=0.01)
    assert not found.unidentified
