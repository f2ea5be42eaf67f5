"""Time `lt.sweep` of the PD hand beside its peers, in one run.

python benchmarks/speed.py
"""

import functools

import numpy as np
import xarray as xr

import locotune as lt
import machine
from locotune.core import engine
from validation.peers import hand_rivals, pd_hand

SETS, STEPS, RATE = 49152, 3000, 50
GAINS = ("frequency", "damping", "rotation_frequency", "rotation_damping")
METRICS = ["position_rms", "position_max", "angle_rms"]

# Counted in the source, for one step of a PD hand with these metrics.
FUSED, MULTIPLIES, ADDS = 53, 16, 8


def locotune_sweep(position, rotation, gains, rate, threads=None, metrics=METRICS):
    """All that a user does, from plain arrays to the result."""
    motion = lt.make_motion(np.arange(len(position)) / rate, right=(position, rotation))
    hand = lt.PDHand(
        **{name: xr.DataArray(row, dims="set") for name, row in zip(GAINS, gains, strict=True)}
    )
    result = lt.sweep(hand, motion, rate=rate, metrics=metrics, threads=threads, progress=False)
    return np.array([result[name] for name in METRICS])


def race(position, rotation, gains):
    numpy32 = functools.partial(pd_hand.numpy_sweep, dtype=np.float32)
    # A slow rival is given its best share of the sets, and its rate is what counts.
    rivals = {
        "locotune": (locotune_sweep, [SETS], 9),
        "locotune, one thread": (functools.partial(locotune_sweep, threads=1), [SETS], 9),
        "locotune, all metrics": (functools.partial(locotune_sweep, metrics=None), [SETS], 9),
        "Numba, tuned": (pd_hand.numba_tuned_sweep, [SETS], 9),
        "Numba, plain": (hand_rivals.plain_numba, [4096], 2),
        "JAX, scan": (hand_rivals.jax_scan, [1024, 8192, SETS], 2),
        "NumPy, float32": (numpy32, [4096, 16384], 2),
        "MuJoCo, rollout": (hand_rivals.mujoco_rollout, [128], 2),
    }
    truth = pd_hand.numpy_sweep(position, rotation, gains[:, :128], RATE)
    errors = {
        name: abs(run(position, rotation, gains[:, :128], RATE) / truth - 1).max()
        for name, (run, _, _) in rivals.items()
    }
    rates = dict.fromkeys(rivals, 0.0)
    for rounds in (9, 2):
        runs = {
            (name, sets): functools.partial(run, position, rotation, gains[:, :sets], RATE)
            for name, (run, sizes, own_rounds) in rivals.items()
            for sets in sizes
            if own_rounds == rounds
        }
        for (name, sets), seconds in machine.best_seconds(runs, rounds).items():
            rates[name] = max(rates[name], sets * STEPS / seconds)

    print("| sweep | M hand-steps/s | locotune is faster by | error against float64 |")
    print("| --- | ---: | ---: | ---: |")
    for name, rate in rates.items():
        error = "another law" if name.startswith("MuJoCo") else f"{errors[name]:.0e}"
        print(f"| {name} | {rate / 1e6:.1f} | {rates['locotune'] / rate:.2f}x | {error} |")
    return rates["locotune"]


def separable_grid(motion):
    axes = dict(zip(GAINS, [np.geomspace(10, 200, 32), np.linspace(0.5, 2, 32)] * 2, strict=True))
    small, large = lt.PDHand(**{name: axes[name] for name in GAINS[:2]}), lt.PDHand(**axes)
    print("\n| metrics | 32x32 | 32x32x32x32 | writing its result | ten grids and the writing |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for label, metrics in (("three", METRICS), ("all", list(lt.PDHand.metrics))):
        runs = {
            "small": functools.partial(lt.sweep, small, motion, metrics=metrics),
            "large": functools.partial(lt.sweep, large, motion, metrics=metrics),
            "write": lambda metrics=metrics: [np.full(32**4, 1.0) for _ in metrics],
        }
        ms = [1000 * seconds for seconds in machine.best_seconds(runs, 15).values()]
        print(f"| {label} |", *(f"{value:.1f} ms |" for value in (*ms, 10 * ms[0] + ms[2])))


def main():
    print(f"{SETS:,} unrelated sets by {STEPS:,} steps on {machine.describe()}\n")
    position, rotation, gains = pd_hand.random_case(STEPS, SETS, RATE)
    rate, peak = race(position, rotation, gains), machine.fma_peak()
    print(
        f"\nMeasured FMA peak of {engine.backend()}: {2 * peak / 1e9:.0f} GFLOP/s. "
        "The sweep reaches "
        f"{rate * (2 * FUSED + MULTIPLIES + ADDS) / (2 * peak):.0%} of it."
    )
    motion = lt.make_motion(np.arange(STEPS) / RATE, right=(position, rotation))
    separable_grid(motion)


if __name__ == "__main__":
    main()
