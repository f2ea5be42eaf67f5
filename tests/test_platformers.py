"""What both 2D controllers share: the solver, terrain, controls and bad input."""

import importlib.util
import pickle

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import locotune as lt
from cases import hands_at, paired
from locotune import controls, terrain
from locotune.motion.controls import Null, Reactive, Timeline

PLAYERS = [lt.SlopeWalker, lt.WallJumper]
SPEED = {lt.SlopeWalker: "speed", lt.WallJumper: "max_speed"}

CAVE = terrain.TileMap(
    """
    ################
    #..............#
    #......##....#.#
    #...........#..#
    #...S....#.....#
    ##.......#...###
    ################
    """,
    tile_size=2,
)


@pytest.mark.parametrize(
    ("case", "median", "most"), [("random_walker", 0.002, 0.85), ("random_jumper", 1e-4, 0.95)]
)
def test_random_cases_follow_the_real_box2d(backend, case, median, most):
    # Where a hit falls on a knife edge, Box2D parts from itself too; the rest must stay together.
    if not importlib.util.find_spec("Box2D"):
        pytest.skip("Box2D has no build for this processor")
    from validation.engines import box2d_players

    worst = box2d_players.worst_distances(getattr(box2d_players, case), cases=40)
    assert np.median(worst) < median
    assert (worst < 0.015).mean() >= most


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("scene", [CAVE, terrain.Spikes(count=40)], ids=["cave", "spikes"])
def test_bits_do_not_depend_on_threads_or_neighbours(backend, player, scene):
    random = np.random.default_rng(0)
    spans = {SPEED[player]: (2, 25), "width": (0.3, 1.2), "gravity": (3, 15)}
    spans |= (
        {"ground_snap": (-1, 1), "moving_friction": (-1, 1)}
        if player is lt.SlopeWalker
        else {"friction": (-1, 1)}
    )
    values = {name: paired(random.uniform(*span, 37).clip(0)) for name, span in spans.items()}
    delay = paired(random.uniform(0, 1, 37))

    def sweep(sets, threads):
        model = player(scene=scene, **{name: v[sets] for name, v in values.items()})
        return lt.sweep(model, Reactive(ground_delay=delay[sets], steer_back=-1), threads=threads)

    whole = sweep(slice(None), 1)
    for sets in (random.permutation(37), *random.integers(37, size=(6, 1))):
        xr.testing.assert_equal(sweep(sets, 3), whole.isel(set=sets))


@settings(max_examples=60)
@given(st.data())
def test_no_set_leaves_a_closed_cave(data):
    player = data.draw(st.sampled_from(PLAYERS))
    names = [name for name in player.parameters if name not in ("width", "height")]
    values = {"width": data.draw(st.floats(0.1, 1.9)), "height": data.draw(st.floats(0.1, 1.9))}
    for name in data.draw(st.lists(st.sampled_from(names), max_size=6)):
        p = player.parameters[name]
        values[name] = data.draw(
            st.floats(p.low, p.high) if p.kind == "real" else st.integers(int(p.low), int(p.high))
        )
    values |= {SPEED[player]: np.geomspace(1, 1000, 9), "max_translation_speed": 1000}
    start = {"velocity": data.draw(st.tuples(st.floats(-900, 900), st.floats(-900, 900)))}
    run = lt.simulate(
        player(scene=CAVE, initial=start, **values),
        Reactive(steer_back=-1, duration=3),
        rate=data.draw(st.floats(2, 150)),
    )
    assert not run.diverged.any()
    column, row = (run.position.values.reshape(-1, 2) // 2).astype(int).T
    assert ((column >= 1) & (column < 15) & (row >= 1) & (row < 6)).all()
    assert (np.asarray(CAVE._tiles)[6 - row, column] <= 0).all()


@pytest.mark.parametrize("player", PLAYERS)
def test_the_joints_of_a_smooth_floor_catch_nothing(backend, player):
    x = np.linspace(-5, 60, 1301)
    floors = [terrain.Terrain(polyline=np.c_[x, 0 * x]), terrain.Flat()]
    dense, plain = (lt.simulate(player(scene=floor), Timeline(move=1)).position for floor in floors)
    assert_allclose(dense, plain, atol=1e-4)


@pytest.mark.parametrize("player", PLAYERS)
def test_one_level_as_a_polyline_boxes_or_tiles(player):
    ways = [
        terrain.Terrain(
            polyline=[(12, 3), (6, 3), (6, 1), (6, 1), (0, 1)]
        ),  # backward, with a repeat
        terrain.Terrain(boxes=[(0, 0, 12, 1), (6, 1, 12, 3)]),
        terrain.TileMap("......######\r\n      ######\r\n############\r\n"),
        terrain.TileMap(np.array([[0] * 6 + [7] * 6] * 2 + [[1] * 12], np.uint8)),
    ]
    start = {"position": (2, 2)}
    ends = [
        lt.simulate(player(scene=way, initial=start), Timeline(move=1)).position[-1].values
        for way in ways
    ]
    rest = (5.595, 1.93) if player is lt.SlopeWalker else (5.485, 1.505)
    assert_allclose(ends, [rest] * 4, atol=6e-3)


def test_free_fall():
    faller = lt.SlopeWalker(gravity_scale=1, initial={"position": (0, 50)})
    assert 50 - lt.simulate(faller, Null()).position[49, 1].item() == pytest.approx(
        5.0031, abs=1e-4
    )


@pytest.mark.parametrize("name", sorted(set(terrain.__all__) - {"Terrain", "TileMap"}))
@pytest.mark.parametrize("player", PLAYERS)
def test_a_body_starts_at_rest_on_ready_terrain(player, name):
    position = lt.simulate(
        player(scene=getattr(terrain, name)()), Null(duration=0.5)
    ).position.values
    assert_allclose(position, [(0, 0.93 if player is lt.SlopeWalker else 0.505)] * 26, atol=1e-5)


def test_angle_by_speed_is_one_call():
    result = lt.sweep(
        lt.SlopeWalker(speed=[5, 10, 15], scene=terrain.Crest(angle=[20, 45])), rate=[50, 120]
    )
    assert result.bounce_time.dims == ("speed", "scene_angle", "rate")
    assert result.bounce_time[2, 1, 0] == lt.sweep(lt.SlopeWalker(speed=15)).bounce_time


def pad(input, **timing):
    run = lt.simulate(lt.WallJumper(scene=terrain.Flat()), input, **timing)
    return run.move.values, run.jump.values, run.velocity.sel(axis="y").values


def test_a_tap_between_two_steps_still_jumps():
    _, held, rise = pad(Timeline(jump=[(0.105, 0.005)]))
    assert (held.any(), rise.argmax()) == (False, 6)


def test_a_timelines_numbers_sweep():
    script = Timeline(move=[(0, 1), ([0.5, 1], -0.5)], jump=[(0.2, [0.1, 0.3])], duration=1.5)
    move, held, _ = pad(script)
    assert move[:, 0, [24, 25, 50]].tolist() == [[1, -0.5, -0.5], [1, 1, -0.5]]
    assert held[0].sum(axis=1).tolist() == [5, 15]
    assert pad(Timeline(move=np.array([0.5, -1])))[0][:, 0].tolist() == [0.5, -1]
    assert pickle.loads(pickle.dumps(script)) == script != script.replace(jump_0_time=0.3)


def test_a_recordings_thumbstick_and_button(tmp_path):
    motion = lt.resample(hands_at(seconds=1), 10).assign_coords(
        stick=["x", "y"], button=["primary", "trigger"]
    )
    motion["thumbstick"] = ("time", "device", "stick"), np.zeros((11, 2, 2))
    motion["buttons"] = ("time", "device", "button"), np.zeros((11, 2, 2), bool)
    motion.thumbstick[:, 0, 0] = [0.05, np.nan] + [0.75] * 9
    motion.buttons[5:7, 1, 0] = True
    lt.save(motion, tmp_path / "take.h5")
    expected = pad(Timeline(move=[(0.2, 0.75)], jump=[(0.5, 0.2)], duration=1))
    assert_array_equal(pad(lt.load(tmp_path / "take.h5")), expected)
    assert not pad(controls.from_motion(motion, stick="right", button="trigger"))[2].any()


def test_players_are_values():
    for scene in (CAVE, terrain.Terrain(polyline=[(-1, 0), (1, 0)], friction=[0, 1])):
        model = lt.WallJumper(scene=scene, goal=lt.Goal(left=3))
        assert pickle.loads(pickle.dumps(model)) == model != model.replace(scene=terrain.Flat())


def walk(**options):
    return lt.sweep(lt.SlopeWalker(**options))


DENSE = np.c_[np.linspace(-9, 9, 17_001), np.zeros(17_001)]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (terrain.Terrain, ValueError, "terrain is empty"),
        (lambda: terrain.Terrain(polyline=[]), ValueError, "polyline is empty"),
        (lambda: terrain.Terrain(polyline=[(1, 1), (1, 1)]), ValueError, "two different points"),
        (
            lambda: terrain.Terrain(polyline=[(0, 0), (4, 0), (4, 2), (2, -1)]),
            ValueError,
            "segments 0 and 2 meet",
        ),
        (lambda: terrain.Terrain(polyline=[(0, 0), (4, 0), (2, 0)]), ValueError, "crosses itself"),
        (
            lambda: terrain.Terrain(polyline=[(0, 0), (1, np.nan)]),
            ValueError,
            r"polyline\[1\].*not finite",
        ),
        (lambda: terrain.Terrain(polyline=[0, 1, 2]), ValueError, r"rows of \(x, y\)"),
        (
            lambda: terrain.Terrain(polyline=np.zeros((1_000_002, 2))),
            ValueError,
            "limit is 1,000,000",
        ),
        (
            lambda: terrain.Terrain(boxes=[(0, 0, 1, 1), (2, 0, 1, 1)]),
            ValueError,
            r"boxes\[1\].*no inside",
        ),
        (lambda: terrain.TileMap("...\n..."), ValueError, "no solid tile"),
        (lambda: terrain.TileMap("###\n#?#"), ValueError, "'\\?' at line 2, column 2"),
        (lambda: terrain.TileMap("SS\n##"), ValueError, "2 starts"),
        (
            lambda: walk(scene=terrain.Terrain(polyline=[(-1e5, 0), (1, 0)])),
            ValueError,
            "100000 m from the origin",
        ),
        (
            lambda: walk(scene=terrain.Terrain(polyline=[(1, 0), (2, 0)])),
            ValueError,
            "no ground at x = 0",
        ),
        (
            lambda: walk(scene=terrain.Terrain(polyline=DENSE), speed=100),
            ValueError,
            "2048 or more edges",
        ),
        (lambda: walk(initial={"position": (5, -30)}), ValueError, "inside the terrain"),
        (lambda: walk(initial={"position": (0, 0.8)}), ValueError, "starts 130 mm inside"),
        (
            lambda: walk(scene=terrain.Chimney(), width=[1, 4]),
            ValueError,
            "at width=4: the body starts",
        ),
        (lambda: walk(scene=lt.scenes.Wall()), TypeError, "terrain.Ramp"),
        (lambda: Timeline(move=[(0, 2)]), ValueError, "move_0 is 2, but it must be from -1 to 1"),
        (lambda: Timeline(jump=[0.5]), TypeError, "how long it is held"),
        (lambda: Timeline(mov=1), TypeError, "Did you mean 'move'"),
        (lambda: lt.SlopeWalker(scene_angle=[9, 20]), TypeError, "angle= to the object.* scene="),
        (lambda: Reactive(wall_delay=-1), ValueError, "wall_delay is -1"),
        (lambda: controls.from_samples([0, 1], [0, 1.5], 0), ValueError, r"move\[1\] is 1.5"),
        (lambda: lt.sweep(lt.WallJumper(), hands_at()), ValueError, "no 'thumbstick'"),
        (lambda: lt.sweep(lt.WallJumper(), lt.Sine()), TypeError, "locotune.controls"),
        (lambda: lt.sweep(lt.WallJumper(), metrics="goal_time"), ValueError, "needs a goal"),
        (lambda: lt.Goal(left=[1, 5], right=[2, 9]), ValueError, "left is 5 where right is 2"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
