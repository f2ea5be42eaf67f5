"""Loads, contacts and climbing, against PhysX itself, live."""

import importlib.util

import numpy as np
import pytest

import locotune as lt

TAKES = ("beatsaber-quest2.bsor", "hololens-right.csv")


@pytest.fixture(scope="module")
def engines(unavailable):
    if not importlib.util.find_spec("sapien"):
        unavailable("SAPIEN is not installed")
    return lambda name: importlib.import_module(f"validation.engines.{name}")


@pytest.fixture(scope="module")
def agreeing(engines, shared):
    cases, motions = (
        engines("held_cases"),
        [lt.load(shared / "recordings" / name) for name in TAKES],
    )

    def agreeing(count, touching):
        found = [cases.difference(*cases.random_case(i, motions, touching)) for i in range(count)]
        return np.array([(off <= allowed).all() for off, allowed in found])

    return agreeing


def test_random_loads_in_free_flight(agreeing):
    """Only a load that falls half a turn behind may use PhysX's own spread, which is then wide."""
    assert agreeing(100, touching=False).all()


def test_random_loads_in_contact(agreeing):
    """PhysX keeps a slow contact's points from step to step, and we find them anew. That parts a
    few cases in a hundred: see docs/accuracy.md."""
    assert agreeing(120, touching=True).mean() >= 0.95


@pytest.mark.parametrize("seconds", [2, 0.15])
def test_a_blow_sinks_in_as_far(engines, seconds):
    """Even a slow one does, by millimetres, as the cube comes down on an edge and rolls."""
    table = lt.scenes.Table()
    hand = lt.PDHand(frequency=200, holds=lt.Held(), scene=table, physx_version=5)
    blow = lt.handling.Strike(strike_time=seconds).motion(50)
    centres, turns, _ = engines("physx_held").HeldHand(hand, blow, 50).run()
    lowest = (centres[:, 1] - 0.05 * abs(turns.as_matrix()[:, 1]).sum(axis=1)).min()
    ours = lt.sweep(hand, blow, rate=50).penetration.item()
    assert ours == pytest.approx(table.height - lowest, rel=0.03)


def test_a_cube_topples_off_a_shelf_alike(engines):
    """With no friction, as a climber's is PhysX 4's and SAPIEN's is PhysX 5's."""
    shelf = lt.shapes.Box(x=2, y=0.5, width=1, height=1, depth=3, friction=0)
    model = lt.SpringClimb(
        cube=lt.Cube(x=2.52, base=1, friction=0),
        scene=lt.scenes.Scene(floor=lt.shapes.Plane(), shelf=shelf),
        initial={"position": (0, 0.35, 0)},
    )
    falling = lt.gestures.PushOff(duration=0.6).motion(90)
    engine = engines("physx_climber").Climber(model, falling, 90)
    engine.run()
    theirs, ours = engine.cube.entity_pose, lt.simulate(model, falling, rate=90).isel(time=-1)
    assert theirs.p[1] < 0.9
    assert np.linalg.norm(ours.cube_position - theirs.p) < 0.03
    assert abs(ours.cube_rotation.values @ np.roll(theirs.q, -1)) > np.cos(np.radians(5) / 2)


@pytest.mark.parametrize(
    "solid",
    [lt.shapes.Sphere(radius=0.12), lt.shapes.Box(y=0.1, width=0.1, height=0.2, depth=0.3)],
    ids=["ball", "edge"],
)
def test_a_climbers_push_from_what_turns_the_hand(engines, solid):
    scene = lt.scenes.Scene(floor=lt.shapes.Plane(), solid=solid.replace(x=0.4, z=-0.2))
    model = lt.SpringClimb(
        scene=scene, initial={"position": (0, 0.35, 0)}, continuous_collision=False
    )
    push = lt.gestures.PushOff(duration=1.2, back=0.1).motion(90)
    theirs = engines("physx_climber").Climber(model, push, 90).run()[0]
    assert np.linalg.norm(lt.simulate(model, push, rate=90).position - theirs, axis=1).max() < 0.03
