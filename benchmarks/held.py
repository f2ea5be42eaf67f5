"""Time a held sword beside real PhysX, and compare paths on random loads.

    python benchmarks/held.py [RECORDING...]

The paths follow the recordings, or else the synthetic example.
"""

import functools
import sys

import numpy as np

import locotune as lt
import machine
from validation.engines import held_cases
from validation.engines.physx_held import HeldHand, physx

RATE = 90
METRICS = ["position_rms", "angle_rms", "tip_rms"]
GAINS = {"stiffness": (2e3, 2e4), "damping": (100, 400), "rotation_stiffness": (100, 1000)}


def cases():
    """On the table the sword is pressed down from the first second to the end."""
    sword = lt.JointHand(holds=lt.loads.Sword(), stiffness=5000, damping=200, rotation_damping=20)
    press = lt.handling.Press(hold_time=10, duration=10)
    return {
        "free": (sword, lt.Swing(duration=10).motion(RATE)),
        "on a table": (sword.replace(scene=lt.scenes.Table()), press.motion(RATE)),
    }


def physx_rate(hand, motion):
    """Its bare steps a second, from where the motion leaves it."""
    engine = HeldHand(hand, motion, RATE)
    engine.run()
    return max(engine.bare_steps_per_second() for _ in range(3))


def speed():
    print("| a sword, one thread | M steps/s | times PhysX | with all metrics |")
    print("| --- | ---: | ---: | ---: |")
    for name, (hand, motion) in cases().items():
        grid, peer = hand.replace(**machine.unrelated(**GAINS)), physx_rate(hand, motion)
        run = functools.partial(lt.sweep, grid, motion, rate=RATE, threads=1, progress=False)
        seconds = machine.best_seconds({0: functools.partial(run, metrics=METRICS), 1: run}, 3)
        rate, full = (machine.SETS * motion.sizes["time"] / own for own in seconds.values())
        print(f"| {name} | {rate / 1e6:.3g} | {rate / peer:.3g} | {full / peer:.3g} |")


def differences(motions):
    print("\n| case | in tolerance | or in the spread | median | 90% | 99% | worst |")
    print("| --- |" + " ---: |" * 6)
    for name, touching in ("free flight", False), ("contact", True):
        found = [
            held_cases.difference(*held_cases.random_case(i, motions, touching)) for i in range(200)
        ]
        off, allowed = np.moveaxis(found, 1, 0)
        shares = np.percentile(off, [50, 90, 99, 100], axis=0)
        cells = (f"{1000 * length:.2g} mm, {angle:.2g}° |" for length, angle in shares)
        tolerance = held_cases.TOUCHING if touching else held_cases.FREE
        counts = ((off <= bound).all(axis=1).sum() for bound in (tolerance, allowed))
        print(f"| {name} |", *(f"{count} of {len(off)} |" for count in counts), *cells)


if __name__ == "__main__":
    print(f"{machine.SETS:,} unrelated sets; {machine.describe()}; PhysX {physx.version()}\n")
    speed()
    differences([lt.load(name) for name in sys.argv[1:]] or [lt.example_motion()])
