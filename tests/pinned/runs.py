"""The pinned runs: every model, on its main options and inputs. All motion is synthetic."""

from pathlib import Path

import numpy as np

import locotune as lt
from cases import TRACKERS, random_hand, waving

# These three fuse their multiply-adds alike, so they must give the same bits.
ARITHMETIC = {"scalar": "unfused", "avx2": "fused", "avx512": "fused", "neon": "fused"}
SETS = 19  # leaves a partly filled vector on every instruction set


def span(low, high):
    return np.linspace(low, high, SETS)


def hands():
    motion = waving(seconds=3, lost=[(1, 1.2)])
    for kind in TRACKERS:
        name, full = kind.__name__, random_hand(kind, limits=True, world=True)
        yield name, random_hand(kind), motion, {"rate": 90}
        yield f"{name}-limits", full, motion, {"rate": 50, "phase": 0.3}
        yield f"{name}-frames", full, motion, {"rate": 72, "frame_rate": 90}


def filters():
    motion = waving(seconds=2)
    yield "OneEuro", lt.OneEuro(beta=span(0, 20)), motion, {"rate": 90}
    yield "Smoothing", lt.Smoothing(half_life=span(0, 0.2)), motion, {"rate": 90}
    yield (
        "PDHand-filtered",
        lt.PDHand(filter=lt.OneEuro(beta=span(0, 20))),
        motion,
        {"frame_rate": 90},
    )


def loaded_hands():
    sword = lt.JointHand(holds=lt.loads.Sword(mass=span(1, 3)))
    yield "JointHand-sword", sword, waving(seconds=2), {"rate": 90}
    yield "JointHand-table", sword.replace(scene=lt.scenes.Table()), lt.handling.Strike(), {}


def climbers():
    gestures, scenes, timing = lt.gestures, lt.scenes, {"rate": 90}
    spring = lt.SpringClimb(climb_force=span(500, 1500))
    gorilla = lt.GorillaClimb(jump_multiplier=span(0.8, 1.4))
    for model in spring, gorilla:
        name = type(model).__name__
        yield name, model, gestures.PushOff(), timing
        yield f"{name}-stride", model, gestures.Stride(), {"rate": 50}
        yield f"{name}-wall", model.replace(scene=scenes.Wall()), gestures.WallPush(), timing
        yield f"{name}-pole", model.replace(scene=scenes.Pole()), gestures.PinchClimb(), timing
    yield "SpringClimb-cube", lt.SpringClimb(cube=lt.Cube(mass=span(1, 9))), gestures.Squeeze(), {}
    curve = lt.PiecewiseDrag([(0, 0.15), (span(0.5, 4), 0.03)])
    yield "SpringClimb-drag", lt.SpringClimb(drag=curve), gestures.PushOff(), timing


def platformers():
    script = lt.controls.Timeline(move=[(0, 1), (2, -1)], jump=[(0.5, 0.2), (1.5, 0.1)], duration=3)
    for model in lt.SlopeWalker(speed=span(4, 14)), lt.WallJumper(jump_height=span(2, 5)):
        name = type(model).__name__
        yield name, model, None, {}
        yield f"{name}-steps", model.replace(scene=lt.terrain.Steps()), script, {"rate": 72}


def characters():
    script = lt.controls.Timeline(move=[(0, 1), (2, -1)], jump=[(0.5, 0.2), (1.5, 0.1)], duration=3)
    room = lt.terrain.Terrain(
        polyline=[(-3, 2), (-2, 0), (1, 0), (2, 0.6), (4, 0), (4, 3)],
        boxes=[(2, 1.6, 3, 2)],
        one_way=[(0.5, 1.5, 0.6)],
    )
    body = {"scene": room, "floor_snap_length": 0.08, "floor_constant_speed": [0, 1]}
    for model in lt.GodotWalker(speed=span(1, 6)), lt.GodotPlatformer(jump_height=span(0.3, 2)):
        name = type(model).__name__
        yield name, model, None, {"rate": 60}
        yield f"{name}-room", model.replace(**body), script, {"rate": 60}


def pointers():
    aim = lt.aims.Aim(pitch=-15, yaw_sway=10, tremor=0.2, duration=1)
    line, pad = lt.LineVisual(smooth_movement=True), lt.scenes.Pad()
    for model in (
        lt.StraightRay(max_distance=span(2, 30)),
        lt.ProjectileRay(velocity=span(4, 16)),
        lt.BezierRay(end_point_distance=span(5, 30)),
    ):
        name = type(model).__name__
        yield name, model, None, {}
        yield f"{name}-aimed", model.replace(scene=pad, line=line), aim, {"rate": 90}
    yield "Rig", lt.Rig(activation_timeout=span(0.1, 1)), None, {"rate": 90}
    arc = lt.ProjectileRay(velocity=span(5, 12))
    yield "Rig-arc", lt.Rig(ray=arc, teleport_delay=0.2), None, {}


def planets():
    walk = lt.controls.Timeline(move=[(0, 1), (3, 0)], jump=[(1, 0.1)], duration=4)
    yield "Planet", lt.Planet(start_distance=span(100, 90_000), recentre=False), None, {}
    yield "Planet-walk", lt.Planet(radius=span(20, 200), recentre_period=2), walk, {}


FAMILIES = hands, filters, loaded_hands, climbers, platformers, characters, pointers, planets
RUNS = {name: rest for family in FAMILIES for name, *rest in family()}


def results_of(name):
    """Every metric of every set, and some rows of the last set's traces."""
    model, given, timing = RUNS[name]
    metrics, run = lt.sweep(model, given, **timing), lt.simulate(model, given, **timing)
    rows = np.linspace(0, run.sizes["time"] - 1, 8).astype(int)
    traces = run.isel(dict.fromkeys(metrics.dims, -1) | {"time": rows})
    return {key: np.ravel(own).astype(float) for key, own in {**traces, **metrics}.items()}


def file_for(backend, later=False):
    """The first release's pins, which never change; or those of what came `later`."""
    return Path(__file__).with_name(f"{ARITHMETIC[backend]}{'-later' * later}.npz")


def read(backend, later=False):
    """The pins, by run and then by variable."""
    with np.load(file_for(backend, later)) as file:
        records = {name: file[name] for name in file}
    return {name: {key: own[key] for key in own.dtype.names} for name, own in records.items()}
