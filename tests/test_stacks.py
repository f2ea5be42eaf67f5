"""Values of a scene's or a script's parameter share vectors, and give the bits of a run alone."""

import functools
import threading
import zlib

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

import locotune as lt
from locotune import _core, aims, controls, gestures, handling, scenes, shapes, terrain
from locotune.core import stacks

SETS = 19  # a whole vector of the widest, and a part of one
ALONE = (7, 18)

TILES = """
#........#
#.S...##.#
####.#####
"""


class Draw:
    """Random values for each set, all paired; or one set's, as plain numbers."""

    def __init__(self, name, index=None):
        self._random, self._index = np.random.default_rng(zlib.crc32(name.encode())), index

    def __call__(self, low, high):
        values = self._random.uniform(low, high, SETS)
        values[1::6] = values[0]  # some sets share an input
        values[7] = np.clip(0, low, high)  # where a script may take a short cut
        return xr.DataArray(values, dims="set") if self._index is None else values[self._index]


def jumps(r):
    return controls.Timeline(
        move=[(0, r(0.5, 1)), (r(0, 1.5), -1), (r(0, 1.5), 1)],
        jump=[(r(0, 1), r(0, 0.4)), (r(0.5, 1.5), 0.01)],
        duration=1.6,
    )


def pad(r, z):
    return shapes.Anchor(z=r(z - 1, z), width=r(3, 4), depth=2, yaw=r(0, 40), anchor_x=r(-1, 1))


def yard(r):
    return scenes.Scene(
        floor=shapes.Plane(y=r(-0.05, 0), friction=r(0, 1)),
        slab=shapes.Box(z=r(-1.4, -1.2), y=0.5, yaw=r(-20, 20), pitch=r(-9, 9), slip=r(0, 0.5)),
        pole=shapes.Pole(x=r(0.7, 0.9), radius=r(0.05, 0.2), roll=r(-9, 9), length=r(1, 2)),
        pad=pad(r, -3),
    )


def aim(r):
    return aims.Aim(
        pitch=r(-30, -10),
        yaw_sway=r(0, 20),
        sway_frequency=r(0.2, 2),
        tremor=r(0, 0.5),
        kick=r(0, 2),
        head_x=r(-0.2, 0.2),
        head_yaw=r(-20, 20),
        select=[(r(0.1, 0.4), r(0.1, 0.7))],
        right_stick=[(r(0.5, 0.8), r(-1, 1))],
        duration=1,
    )


def sine(r):
    return lt.Sine(amplitude=r(0, 0.3), frequency=r(0.3, 4), elevation=r(0, 90), duration=2.3)


def swing(r):
    return lt.Swing(radius=r(0.2, 0.8), arc=r(0, 170), swing_time=r(0.2, 0.6), duration=1.5)


CLIMBS = {
    "Wall": lambda r: (
        scenes.Wall(distance=r(0.45, 0.55), lean=r(-9, 9), friction=r(0, 1), slip=r(0, 0.3)),
        gestures.WallPush(depth=r(0.1, 0.4), push_time=r(0.1, 0.3), duration=1.5),
    ),
    "Pole": lambda r: (
        scenes.Pole(radius=r(0.13, 0.16), height=r(1, 3)),
        gestures.PinchClimb(squeeze=r(0.01, 0.05), hop_time=r(0.1, 0.3), pulls=2, duration=1.8),
    ),
    "yard": lambda r: (yard(r), gestures.PushOff(back=r(0, 0.4), duration=1.8)),
    "Arena": lambda r: (scenes.Arena(width=r(6, 8)), gestures.Stride(period=r(0.6, 1), duration=2)),
    "Ledge": lambda r: (
        scenes.Ledge(height=r(0.1, 1)),
        gestures.Press(depth=r(0, 0.3), duration=2),
    ),
    "Corner": lambda r: (scenes.Corner(distance=r(0.45, 0.6)), gestures.Squeeze(width=r(0.1, 0.3))),
    "Chimney": lambda r: (
        scenes.Chimney(width=r(1.5, 2)),
        lt.Sine(amplitude=r(0.5, 1), duration=1),
    ),
}
LEVELS = {
    "Ramp": lambda r: terrain.Ramp(angle=r(-60, 60), length=r(1, 8), friction=r(0, 1)),
    "Spikes": lambda r: terrain.Spikes(angle=r(10, 70), height=r(0.05, 1), count=40),
    "Steps": lambda r: terrain.Steps(rise=r(0.02, 0.5), run=r(0.2, 1)),
    "Gap": lambda r: terrain.Gap(width=r(0.3, 4), distance=r(0.6, 2)),
    "Chimney": lambda r: terrain.Chimney(width=r(1.5, 4), height=r(1, 9)),
    "Wall": lambda r: terrain.Wall(distance=r(1, 3)),
    "TileMap": lambda r: terrain.TileMap(TILES, tile_size=r(1.2, 3)),
    "Terrain": lambda r: terrain.Terrain(polyline=[(-9, 3), (9, -3)], friction=r(0, 1)),
}
THROWN = {"position": (0.25, 1.2, -0.3), "rotation": (0, 0.1, 0, 1), "velocity": (0, 1, 0)}


def climbing(kind, *names):
    def case(world, r):
        scene, gesture = world(r)
        return kind(scene=scene), gesture

    return {f"{kind.__name__}-{name}": functools.partial(case, CLIMBS[name]) for name in names}


def playing(kind, *names):
    def case(level, r):
        return kind(scene=level(r)), jumps(r)

    return {f"{kind.__name__}-{name}": functools.partial(case, LEVELS[name]) for name in names}


CASES = {
    **climbing(lt.SpringClimb, "Wall", "yard", "Corner", "Ledge"),
    **climbing(lt.GorillaClimb, "Wall", "Pole", "Arena", "Chimney"),
    **playing(lt.SlopeWalker, "Ramp", "Spikes", "Terrain"),
    **playing(lt.WallJumper, "Wall", "TileMap"),
    **playing(lt.GodotWalker, "Spikes", "Steps", "Gap"),
    "WallJumper-reactive": lambda r: (
        lt.WallJumper(scene=LEVELS["Chimney"](r), initial={"position": (0, 1)}),
        controls.Reactive(wall_delay=r(0, 0.2), duration=2),
    ),
    "GodotWalker-platform": lambda r: (
        lt.GodotWalker(scene=terrain.TileMap(".====.\nS.....\n######", tile_size=r(0.3, 1))),
        jumps(r),
    ),
    "PDHand-Throw": lambda r: (lt.PDHand(), handling.Throw(speed=r(2, 9), duration=2)),
    "Planet": lambda r: (lt.Planet(speed=r(1, 9)), jumps(r)),
    "ProjectileRay-still": lambda r: (lt.ProjectileRay(scene=scenes.Wall(distance=r(1, 3))), None),
    "BezierRay": lambda r: (lt.BezierRay(scene=yard(r)), aim(r)),
    "StraightRay-filtered": lambda r: (
        lt.StraightRay(scene=yard(r), filter=lt.OneEuro()),
        aims.Aim(pitch=-20, tremor=1, duration=1),
    ),
    "Rig-scene": lambda r: (
        lt.Rig(scene=scenes.Scene(near=pad(r, -3), far=pad(r, -5)), reaction_time=0.3),
        aims.Aim(pitch=-12, pitch_sway=-12, select=[(0.1, 0.3)], duration=0.8),
    ),
    "Rig-buttons": lambda r: (
        lt.Rig(),
        aims.Aim(select=[(r(0, 0.9), 0.2)], right_stick=[(r(0, 1), r(0, 1))], duration=1),
    ),
    "Rig-aim": lambda r: (lt.Rig(), aim(r)),
    "Rig-seated": lambda r: (
        lt.Rig(stationary=True, reaction_time=r(0, 0.3), activation_timeout=r(0, 0.2)),
        aims.Aim(head_yaw=r(-90, 90), select=[(0.1, 0.3)], right_stick=1, kick=2, duration=1),
    ),
    "PDHand-Sine": lambda r: (lt.PDHand(frequency=r(2, 20)), sine(r)),
    "PDHand-straight": lambda r: (lt.PDHand(), lt.Sine(frequency=r(0.3, 4), duration=2)),
    "PDHand-long": lambda r: (lt.PDHand(), lt.Sine(angle=r(0, 400), duration=11)),
    "PIDHand-Step": lambda r: (
        lt.PIDHand(initial=THROWN),
        lt.Step(distance=r(-1, 1), angle=r(-200, 200), start=r(0.01, 0.5)),
    ),
    "VelocityHand-Reach": lambda r: (lt.VelocityHand(side="left"), lt.Reach(reach_time=r(0.1, 1))),
    "JointHand-Swing": lambda r: (lt.JointHand(max_angular_velocity=7), swing(r)),
    "StablePDHand-far": lambda r: (lt.StablePDHand(), lt.Step(distance=r(0, 200))),
    "Smoothing-long": lambda r: (lt.Smoothing(), lt.Sine(angle=r(0, 400), duration=11)),
    "PDHand-filtered": lambda r: (lt.PDHand(filter=lt.OneEuro(), initial=THROWN), swing(r)),
    "Smoothing": lambda r: (lt.Smoothing(), sine(r)),
    "JointHand-Table": lambda r: (
        lt.JointHand(scene=scenes.Table(height=r(0.75, 0.9), friction=r(0, 1))),
        handling.Press(hold_time=r(0.1, 0.5), duration=2),
    ),
    "PDHand-Sword": lambda r: (
        lt.PDHand(holds=lt.loads.Sword(), scene=scenes.Table(depth=r(1, 2))),
        handling.Strike(angle=r(0, 70), strike_time=r(0.1, 0.3), duration=1.5),
    ),
    "JointHand-Slide": lambda r: (
        lt.JointHand(scene=scenes.Wall()),
        handling.Slide(depth=r(0, 0.1), slide_time=r(0.2, 0.6), duration=1.5),
    ),
}
WITH_FRAMES = ["PDHand-Sine", "JointHand-Swing", "PDHand-filtered", "Smoothing", "PDHand-Sword"]
TRACED = [*WITH_FRAMES, "SpringClimb-Wall", "SlopeWalker-Ramp", "BezierRay", "Rig-scene", "Planet"]


@pytest.fixture
def engine_calls(monkeypatch):
    """The number of sets in each call of the C engine."""
    calls, run = [], _core.run
    monkeypatch.setattr(_core, "run", lambda *args: calls.append(len(args[6])) or run(*args))
    return calls


def assert_as_alone(verb, name, alone=ALONE, **options):
    together = verb(*CASES[name](Draw(name)), **options)
    for index in alone:
        for key, expected in verb(*CASES[name](Draw(name, index)), **options).items():
            found = together.variables[key].isel({"set": index}, missing_dims="ignore")
            assert_array_equal(found.values, expected.values, err_msg=f"{key} of set {index}")
    return together


@pytest.mark.parametrize("name", CASES)
def test_a_set_gives_the_bits_of_its_values_alone(backend, engine_calls, name):
    together = assert_as_alone(lt.sweep, name)
    assert max(engine_calls) == SETS
    assert any(len(np.unique(metric)) > 1 for metric in together.values())


@pytest.mark.parametrize("name", WITH_FRAMES)
def test_so_it_does_on_a_display(backend, name):
    assert_as_alone(lt.sweep, name, (7, 11), frame_rate=72, phase=0.3)


@pytest.mark.parametrize("name", TRACED)
def test_and_so_do_its_traces(backend, name):
    assert_as_alone(lt.simulate, name, (11,), frame_rate=72 if "Swing" in name else None)


@pytest.mark.parametrize("gains", [1, 5, 37, 150])
def test_a_grid_is_its_rows_however_it_is_cut_into_stacks_and_tiles(backend, monkeypatch, gains):
    hand, hertz = lt.PDHand(frequency=np.linspace(2, 30, gains)), np.linspace(3, 1, 35)
    hertz[20] = hertz[3]
    monkeypatch.setattr(stacks, "_ROWS", 1)
    grid = lt.sweep(hand, lt.Sine(frequency=hertz, duration=[1, 0.6]), threads=3)
    for row in 20, 34:
        alone = lt.sweep(hand, lt.Sine(frequency=hertz[row], duration=[1, 0.6]), threads=1)
        xr.testing.assert_equal(grid.isel(input_frequency=row, drop=True), alone)


def test_a_search_runs_each_population_in_one_call(engine_calls):
    walker = lt.SlopeWalker(scene=terrain.Ramp(angle=lt.Range(1, 40)))
    leap = controls.Timeline(move=1, jump=[(lt.Range(0, 1), 0.3)], duration=1.5)
    best = lt.tune(walker, leap, target={"apex": 4}, seed=0)
    assert np.median(engine_calls) > 16
    assert lt.sweep(best.model, best.input).apex == pytest.approx(4, abs=0.05)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (
            lambda: lt.SpringClimb(scene=scenes.Wall(distance=[0.9, 0.1, 0.8])),
            "at scene_distance=0.1: the body starts 150 mm inside the scene's 'wall'",
        ),
        (
            lambda: lt.SpringClimb(scene=scenes.Scene(shapes.Plane(normal_y=[1, 0, 2]))),
            "Plane: the normal is zero",
        ),
        (
            lambda: lt.WallJumper(
                scene=terrain.Wall(distance=[9, 2, 7]), initial={"position": (2.5, 1)}
            ),
            r"the start \(2.5, 1.0\) is inside the terrain",
        ),
        (
            lambda: lt.SlopeWalker(scene=terrain.Crest(angle=[45, 1], height=1000)),
            "the terrain reaches 115582 m",
        ),
    ],
)
def test_one_bad_value_among_many_is_refused_in_its_own_words(model, words):
    with pytest.raises(ValueError, match=words):
        lt.sweep(model())


def test_a_refusal_leaves_no_thread_behind(monkeypatch):
    monkeypatch.setattr(stacks, "_ROWS", 1)
    before = threading.active_count()
    with pytest.raises(ValueError, match="starts") as kept:
        lt.sweep(lt.SpringClimb(scene=scenes.Wall(distance=np.linspace(0.1, 1, 99))), threads=3)
    assert kept.tb is not None  # which keeps the run's frames alive
    assert threading.active_count() == before


def test_a_users_scene_and_script_still_see_one_value_at_a_time():
    class Shelf(scenes.Table):
        def shapes(self):
            return {"shelf": shapes.Box(y=max(self.height, 0.7) - 0.5, z=-0.3)}

    class Nudge(handling.Press):
        def pose(self, device, time):
            assert isinstance(self.depth, float)
            return super().pose(device, time)

    hand = lt.JointHand(scene=Shelf(height=[0.1, 0.7, 0.8]))
    error = lt.sweep(hand, Nudge(depth=[0.05, 0.06]), metrics="position_max").position_max.values
    assert (error[0] == error[1]).all()
    assert (error[1] != error[2]).all()


def test_the_engine_refuses_a_pick_that_a_stack_lacks(monkeypatch):
    run = _core.run
    monkeypatch.setattr(_core, "run", lambda *args: run(*args[:-1], args[-1] + 1))
    with pytest.raises(ValueError, match="picks a version that the tables lack"):
        lt.sweep(lt.PDHand(), lt.Step(distance=[0.1, 0.2]))
