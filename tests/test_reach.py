"""`reachable`, against sweeps of presses, closed forms and random play."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pytest

import locotune as lt
from locotune.worlds.terrain import Chimney, Flat, Gap, Ramp, Terrain, TileMap, Wall
from pages import ROOT, code_of

Timeline = lt.controls.Timeline


def over(width):
    """A gap with no bottom and no walls to speak of."""
    return Terrain(boxes=[(-2, -0.1, 2, 0), (2 + width, -0.1, width + 8, 0)])


@pytest.mark.parametrize(
    ("kind", "width"), [(lt.GodotWalker, 2.2), (lt.GodotPlatformer, 2.1), (lt.SlopeWalker, 7)]
)
def test_a_gaps_slack_is_what_a_sweep_of_presses_finds(kind, width):
    model = kind(scene=over(width), goal=lt.Goal(left=width + 2.6, bottom=0))
    found = lt.reachable(model, within=(-0.1, -9, 2 * width + 1, 9))
    input = Timeline(move=1, jump=[(np.arange(75) / found.rate, 2)])
    by_hand = lt.sweep(model, input, rate=found.rate).goal_reached.sum().item()
    assert 1 < by_hand < 20
    assert found.slack == pytest.approx(by_hand, abs=1)  # by where the edge falls in a stride
    assert lt.sweep(model, found.controls, rate=found.rate).goal_reached
    assert f"{found.slack:g} frames of slack" in repr(found)


def test_coyote_time_adds_slack_and_a_wide_gap_has_none():
    model = lt.GodotPlatformer(scene=Gap(width=2.1), goal=lt.Goal(left=4.5, bottom=0))
    box = -0.1, -1, 5.5, 9
    strict, kind = (lt.reachable(model.replace(coyote_time=t), within=box).slack for t in (0, 0.1))
    assert 3 <= kind - strict <= 7
    wide = lt.reachable(model.replace(scene=Gap(width=4)), (6.4, 0), within=box)
    assert (bool(wide), wide.slack) == (False, 0)


@pytest.mark.parametrize(("height", "possible"), [(0.95, True), (1.2, False)])
def test_a_ledge_needs_the_jumps_height(height, possible):
    ledge = Terrain(polyline=[(-1, 0), (1, 0), (1, height), (3, height)])
    assert lt.reachable(lt.GodotPlatformer(scene=ledge), (2, height)).possible == possible


@pytest.mark.parametrize("kind", [lt.GodotWalker, lt.SlopeWalker, lt.WallJumper])
def test_the_search_jumps_as_high_as_a_script(backend, kind):
    model, here = kind(scene=Flat()), (-0.01, 0, 0.01, 9)
    top = lt.simulate(model, Timeline(jump=[(0.1, 2)], duration=2), rate=30).position[:, 1].max()
    for more, possible in (-0.01, True), (0.01, False):
        found = lt.reachable(model, lt.Goal(bottom=top.item() + more), rate=30, within=here)
        assert found.possible == possible


def test_a_chimney_is_climbed_where_a_single_wall_is_not():
    jumper, top = lt.WallJumper(lockout_time=0.8), lt.Goal(bottom=12)
    climb = lt.reachable(jumper.replace(scene=Chimney()), top)
    assert climb.jumps[0].later_presses > 1
    assert not lt.reachable(jumper.replace(scene=Wall()), top)


class DoubleJumper(lt.CharacterLaw):
    jumps_left = lt.State(0.0)

    def step(self, body):
        self.jumps_left = 2 if body.on_floor else self.jumps_left
        body.velocity.y -= 10 * body.dt
        if body.jump_pressed and self.jumps_left > 0:
            body.velocity.y = 4
            self.jumps_left -= 1


def test_a_press_in_the_air_has_its_own_slack():
    """Each jump rises 0.8 m, so the second must come within 0.1 s of the first one's top."""
    model = DoubleJumper(scene=Flat(), goal=lt.Goal(bottom=0.32 + 1.6))
    input = Timeline(jump=[(0, 0.01), (np.arange(2, 45) / 60, 0.01)], duration=1.5)
    by_hand = lt.sweep(model, input, rate=60).goal_reached.sum()
    found = lt.reachable(model)
    assert 5 < by_hand < 25
    assert (found.jumps[0].slack, found.slack) == (np.inf, by_hand)


def test_it_says_how_a_goal_is_met():
    near = -0.1, -1, 0.5, 9
    walk = lt.reachable(lt.GodotWalker(scene=Ramp()), lt.Goal(left=3), within=near)
    assert "without a jump" in repr(walk)
    fall = lt.reachable(lt.GodotWalker(scene=Gap(width=9)), lt.Goal(left=4.6), within=near)
    assert "give the goal a bottom" in repr(fall)
    assert "further than was searched" in repr(lt.reachable(lt.GodotWalker(), within=near))


def test_all_of_a_long_level_is_searched():
    fast = lt.GodotWalker(scene=Terrain(polyline=[(-9, 0), (1500, 0)]), speed=100)
    assert lt.reachable(fast.replace(width=60, height=60), rate=20).spots.x.max() > 1400


@pytest.mark.parametrize(
    ("seed", "kind", "size"), [(1, lt.GodotPlatformer, 0.5), (10, lt.WallJumper, 1.3)]
)
def test_random_play_stands_nowhere_that_the_search_missed(seed, kind, size):
    random = np.random.default_rng(seed)
    tiles = np.pad(random.random((6, 12)) < 0.14, 1, constant_values=1).astype(int)
    tiles[4:7, 1:4], tiles[6, 2], tiles[6, 4] = 0, -1, 1
    tiles[3:6, 4] = 0
    model, steps = kind(scene=TileMap(tiles, tile_size=size)), 30_000
    move = np.repeat(random.choice([-1, 0, 1], steps), random.integers(2, 50, steps))[:steps]
    jump = np.repeat(np.arange(steps) % 2, random.integers(1, 35, steps))[:steps]
    run = lt.simulate(model, lt.controls.from_samples(np.arange(steps) / 60, move, jump), rate=60)
    level = (run.normal[1:, 1] > 0.999) & (abs(run.position[:, 1].diff("time")) < 1e-4)
    x, y = run.position.values[1:][level.values].T[..., None]
    spots = lt.reachable(model, rate=60).spots
    assert np.ptp(y) > size
    near = (abs(x - spots.x.values) < 1.5 * model.width) & (abs(y - spots.y.values) < size / 3)
    assert near.any(axis=1).all()


TOWER = """
    #......#
    #....==#
    #......#
    #.==...#
    #S.....#
    ########
"""


def test_a_route_of_several_jumps_and_its_picture():
    model = lt.GodotPlatformer(scene=TileMap(TOWER, tile_size=0.4))
    found = lt.reachable(model, (2.4, 2))
    assert len(found.jumps) >= 2
    assert lt.sweep(found.model, found.controls, rate=60).goal_reached
    assert found.flights()[:, 1].max() == pytest.approx(2.4 + 0.32 + model.jump_height, abs=0.01)
    assert found.plot().has_data()
    plt.close("all")


def test_the_manuals_lines_read_tiled_and_ldtk(tmp_path):
    names = {"lt": lt, "np": np}
    exec(next(c for c in code_of(ROOT / "docs/characters.md") if "def from_tiled" in c), names)
    flipped = 0x80000007
    layer = {"name": "Ground", "width": 3, "height": 2, "data": [0, 0, flipped, 4, 5, 6]}
    grid = {"__identifier": "Ground", "__cWid": 3, "__cHei": 2, "__gridSize": 16}
    grid["intGridCsv"] = [2, 3, 1, 1, 1, 1]
    file = tmp_path / "level.json"
    file.write_text(json.dumps({"tilewidth": 16, "layers": [{"name": "Sky"}, layer]}))
    assert names["from_tiled"](file, "Ground") == TileMap("..#\n###", tile_size=0.16)
    file.write_text(json.dumps({"levels": [{"layerInstances": [grid]}]}))
    assert names["from_ldtk"](file, "Ground", one_way=[3]) == TileMap(".=#\n###", tile_size=0.16)


class Tiring(lt.CharacterLaw):
    """It can jump only once in its life."""

    fresh = lt.State(True)

    def step(self, body):
        body.velocity.x = 3 * body.move
        body.velocity.y -= 20 * body.dt
        if body.jump_pressed and body.on_floor and self.fresh:
            body.velocity.y = 5
            self.fresh = False


def test_reachable_refuses_what_it_cannot_search():
    stairs = Terrain(polyline=[(0, 0), (1, 0), (1, 0.5), (2, 0.5), (2, 1), (3, 1)])
    for model, to, words in [
        (Tiring(scene=stairs), (2.5, 1), "fails as a whole"),
        (lt.GodotWalker(speed=[1, 2]), None, "speed is swept"),
        (lt.GodotWalker(scene=over(2), initial={"position": (3, 1)}), None, "never comes to rest"),
        (lt.GodotWalker(), (1, 2, 3), "a point of the ground"),
        (lt.GodotWalker(), (1, -2), "inside the terrain"),
    ]:
        with pytest.raises(ValueError, match=words):
            lt.reachable(model, to)
    with pytest.raises(TypeError, match="takes a 2D controller"):
        lt.reachable(lt.PDHand())
    with pytest.raises(ValueError, match="left, bottom, right, top"):
        lt.reachable(lt.GodotWalker(), within=(1, 2))
