"""What a set costs when a scene, a terrain or a script is swept, against an ordinary parameter.

python benchmarks/swept_worlds.py [WORD]

WORD keeps the rows that hold it. Each ratio is of two sweeps of as many sets, by CPU time.
"""

import functools
import sys
import time

import numpy as np

import locotune as lt
import machine
from locotune import aims, controls, gestures, handling, scenes, terrain

SETS = 4096
MOST = {"3D scene": 10, "terrain": 15, "script": 20}

LEAP = controls.Timeline(move=1, jump=[(0.5, 0.3)])
AIM = aims.Aim(pitch=-10, tremor=0.2, select=[(1, 0.5)])
SPRING, GORILLA = ("climb_drag", 100, 600), ("jump_multiplier", 1, 2)
JOINT, PD = ("stiffness", 1e3, 5e3), ("frequency", 2, 20)
SPEED, TILT = ("speed", 3, 8), ("tilt", -10, 10)

ON_WALL = lt.SpringClimb(scene=scenes.Wall()), gestures.WallPush(), SPRING
ON_POLE = lt.GorillaClimb(scene=scenes.Pole()), gestures.PinchClimb(), GORILLA
ON_TABLE = lt.JointHand(scene=scenes.Table()), handling.Press(), JOINT
AT_PAD = lt.ProjectileRay(scene=scenes.Pad()), AIM, TILT
RIG = lt.Rig(scene=scenes.Pad()), AIM, ("reaction_time", 0, 0.4)
ON_RAMP = lt.SlopeWalker(scene=terrain.Ramp()), LEAP, SPEED
IN_CHIMNEY = lt.WallJumper(scene=terrain.Chimney()), controls.Reactive(), ("gravity", 8, 12)
AT_GAP = lt.GodotWalker(scene=terrain.Gap()), LEAP, SPEED

# The kind; a model, its input and an ordinary parameter; the parameter to compare; its metrics.
ROWS = [
    ("3D scene", ON_WALL, ("scene_distance", 0.48, 0.55), None),
    ("3D scene", ON_WALL, ("scene_friction", 0, 1), None),
    ("3D scene", ON_POLE, ("scene_radius", 0.12, 0.16), None),
    ("3D scene", ON_TABLE, ("scene_height", 0.76, 0.85), None),
    ("3D scene", AT_PAD, ("scene_distance", 2, 8), None),
    ("3D scene", (AT_PAD[0], None, TILT), ("scene_distance", 2, 8), None),
    ("3D scene", RIG, ("scene_distance", 2, 8), None),
    ("terrain", ON_RAMP, ("scene_angle", 5, 50), None),
    ("terrain", IN_CHIMNEY, ("scene_width", 2, 5), None),
    ("terrain", AT_GAP, ("scene_width", 0.5, 4), None),
    ("script", ON_WALL, ("input_depth", 0.1, 0.4), None),
    ("script", ON_POLE, ("input_pull_time", 0.2, 0.5), None),
    ("script", ON_TABLE, ("input_depth", 0, 0.1), None),
    ("script", ON_RAMP, ("input_jump_0_time", 0.1, 2), None),
    ("script", AT_GAP, ("input_jump_0_time", 0.1, 2), None),
    ("script", (lt.PDHand(), lt.Step(), PD), ("input_distance", 0.05, 1), None),
    ("script", (lt.PDHand(), lt.Sine(), PD), ("input_frequency", 0.2, 5), None),
    ("script", (lt.PDHand(), lt.Sine(), PD), ("input_frequency", 0.2, 5), "position_rms"),
    ("script", (lt.PDHand(), lt.Swing(), PD), ("input_swing_time", 0.2, 1), None),
    ("script", (lt.PDHand(filter=lt.OneEuro()), lt.Sine(), PD), ("input_amplitude", 0, 1), None),
    ("script", AT_PAD, ("input_tremor", 0.1, 1), None),
    ("script", RIG, ("input_select_0_time", 0.5, 2), None),
    ("script", RIG, ("input_pitch", -30, 0), None),
    ("script", (lt.Planet(), LEAP, SPEED), ("input_jump_0_time", 0.1, 2), None),
]


def sweep_of(model, input, metrics, name, low, high):
    values = np.linspace(low, high, SETS)
    if name.startswith("input_"):
        input = input.replace(**{name.removeprefix("input_"): values})
    else:
        model = model.with_values({name: values})
    run = functools.partial(lt.sweep, model, input, metrics=metrics, progress=False)
    assert run().diverged.dims == (name,)
    return run


def least_seconds(runs, clock, rounds=3):
    best = [np.inf] * len(runs)
    for _ in range(rounds):
        for i, run in enumerate(runs):
            start = clock()
            run()
            best[i] = min(best[i], clock() - start)
    return best


def main(word=""):
    print(f"{SETS:,} sets; {machine.describe()}\n")
    print(
        "| kind | model and input | swept | µs a set | ordinary | ratio | at most | threads' gain |"
    )
    print("| --- | --- | --- |" + " ---: |" * 5)
    for kind, (model, input, ordinary), own, metrics in ROWS:
        what = f"{type(model).__name__}, {type(input).__name__ if input else 'no input'}"
        what += ", filtered" * bool(model.options().get("filter")) + f", {metrics}" * bool(metrics)
        if word not in (label := f"| {kind} | {what} | {own[0]} |"):
            continue
        plain, swept = (sweep_of(model, input, metrics, *span) for span in (ordinary, own))
        alone = [functools.partial(run, threads=1) for run in (plain, swept)]
        usual, cost = least_seconds(alone, time.thread_time)
        one, every = least_seconds([alone[1], swept], time.perf_counter, 2)
        verdict = f"{MOST[kind]}" + " (missed)" * (cost / usual > MOST[kind])
        print(
            f"{label} {1e6 * cost / SETS:.3g} | {1e6 * usual / SETS:.3g} | {cost / usual:.1f} "
            f"| {verdict} | {one / every:.1f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
