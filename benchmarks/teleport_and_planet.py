"""Race the rays, the rig and the planet against tuned Numba, and compare them with float64.

    python benchmarks/teleport_and_planet.py [race]

`race` runs only the race, and only on the instruction set in use.
"""

import functools
import os
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

import locotune as lt
import machine
from locotune.core import engine
from validation.peers import planet, rays, rig
from validation.references import teleport_and_planet as xr_numpy

RATE, SECONDS = 90, 10


class Case(NamedTuple):
    model: lt.Model
    input: object
    metrics: tuple[str, ...] | None
    peer: object  # does the same work for a model, and returns its metrics

    @property
    def steps(self):
        return SECONDS * RATE + 1


def ray_case(kind, pitch, **spans):
    aim = lt.aims.Aim(pitch=pitch, pitch_sway=4, yaw_sway=8, tremor=0.1, duration=SECONDS)
    motion = aim.motion(RATE)
    model = kind(scene=lt.scenes.Pad(width=2), **machine.unrelated(tilt=(-3, 3), **spans))
    return Case(model, motion, rays.METRICS, lambda model: rays.sweep(model, motion))


def rig_case():
    """A flick and a teleport every second, which is busier than any player."""
    beats = np.arange(SECONDS)
    stick = [pair for t in beats for pair in ((t, 0.6 + 0.04 * t), (t + 0.1 + 0.06 * t, 0))]
    aim = lt.aims.Aim(
        right_stick=stick,
        select=[(t + 0.5, 0.3) for t in beats],
        tremor=0.1,
        kick=1,
        head_x=0.3,
        duration=SECONDS,
    )
    motion = aim.motion(RATE)
    spans = {"turn_amount": (15, 90), "dead_zone": (0.4, 0.9), "activation_timeout": (0.1, 0.8)}
    model = lt.Rig(**machine.unrelated(**spans))
    return Case(model, motion, None, lambda model: rig.sweep(model, motion, RATE))


def planet_case():
    k = np.arange(SECONDS * RATE + 1)
    move, jump = (k % 300 < 240) * 1.0, k % 450 == 100
    spans = {"speed": (2, 8), "start_distance": (0, 2e4), "recentre_period": (1, 5)}
    return Case(
        lt.Planet(**machine.unrelated(**spans)),
        lt.controls.from_samples(k / RATE, move, jump),
        None,
        lambda model: planet.sweep(model, move, jump, RATE),
    )


def cases():
    return {
        "StraightRay": ray_case(lt.StraightRay, -14, max_distance=(10, 30)),
        "ProjectileRay": ray_case(lt.ProjectileRay, 10, velocity=(6, 10)),
        "BezierRay": ray_case(lt.BezierRay, -20, control_point_height=(2, 5)),
        "Rig": rig_case(),
        "Planet": planet_case(),
    }


def sweep(case):
    options = {"rate": RATE, "metrics": case.metrics, "threads": 1, "progress": False}
    return lt.sweep(case.model, case.input, **options)


def check(case):
    """Rounding can move a ray over a pad's edge, so a few sets may differ."""
    ours, theirs = sweep(case), case.peer(case.model)
    for name, values in theirs.items():
        share = np.isclose(values, ours[name], rtol=1e-3, atol=1e-6).mean()
        assert share > 0.99, f"{name} agrees in only {share:.1%} of the sets"


def numba_rate(case):
    """The peer's steps a second."""
    check(case)
    seconds = machine.best_seconds({0: functools.partial(case.peer, case.model)})[0]
    return machine.SETS * case.steps / seconds


def race():
    """Whole calls, from a model and its input to the metrics, in processor time."""
    sizes = machine.SETS, 10 * machine.SETS
    headings = (f"{sets:,} sets, M steps/s | times Numba |" for sets in sizes)
    print(f"\n| {engine.backend()} |", *headings, "\n| --- |" + " ---: |" * 4)
    for name, case in cases().items():
        check(case)
        print(f"| {name} |", end="")
        for sets in sizes:
            own = case._replace(model=machine.with_sets(case.model, sets))
            runs = {0: functools.partial(sweep, own), 1: functools.partial(own.peer, own.model)}
            rounds = 15 if sets == machine.SETS else 4
            ours, theirs = machine.best_seconds(runs, rounds, time.process_time).values()
            print(f" {sets * case.steps / ours / 1e6:,.0f} | {theirs / ours:.2f} |", end="")
        print(flush=True)


def race_on_avx2():
    """Numba chooses its instruction set when it is imported, so this takes another process."""
    narrow = {"LOCOTUNE_SIMD": "avx2", "NUMBA_CPU_NAME": "znver3", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, __file__, "race"], env=os.environ | narrow, check=True)


def differences(sets=256):
    print(f"\n| distance from float64, in {sets} sets | median | greatest |")
    print("| --- | ---: | ---: |")
    for name, case in cases().items():
        model = machine.with_sets(case.model, sets)
        run = lt.simulate(model, case.input, rate=RATE, progress=False)
        run = run.transpose("axis", "time", "set", ...)
        if name == "Planet":
            body, path = xr_numpy.Body(model, RATE), []
            for move, _, jump in case.input.events().read(run.time.values).tolist():
                body.step(move, jump)
                path.append(body.local_position())
            name, error = "Planet's truth", run.true_local_position.values - np.stack(path, 1)
        elif name == "Rig":
            xr_numpy.Rig(model, case.input, RATE).run(record := [])
            error = run.position.values - np.stack([frame[0] for frame in record], 1)
        else:
            error = run.line_tip.values - xr_numpy.ray(model, case.input)["landing"]
        error = 1000 * np.linalg.norm(error, axis=0)
        print(f"| {name} | {np.median(error):.2g} mm | {error.max():.2g} mm |")


if __name__ == "__main__":
    print(f"{SECONDS} s at {RATE} Hz; {machine.describe()}")
    race()
    if sys.argv[1:] != ["race"]:
        if engine.backend() == "avx512" and "avx2" in engine.backends():
            race_on_avx2()
        differences()
