"""Time `lt.sweep` of the PD hand beside its peers, in one run.

    python benchmarks/speed.py [ispc] [others] [grid]

With no part named, all three run. The race with ISPC uses a real Beat Saber replay if ../shared has
it, and needs `ispc` on the PATH or named by $ISPC.
"""

import functools
import sys
import time

import numpy as np
import xarray as xr

import locotune as lt
import machine
from locotune.core import engine
from validation.peers import hand_rivals, pd_hand, pd_hand_ispc

SETS, STEPS, RATE = 49152, 3000, 50
GAINS = ("frequency", "damping", "rotation_frequency", "rotation_damping")
METRICS = ["position_rms", "position_max", "angle_rms"]

REPLAY = machine.HERE.parents[1] / "shared/recordings/beatsaber-quest2.bsor"
ISPC_SETS = 32768

# Counted in the source, for one step of a PD hand with these metrics. The first two are its
# products, each of which takes one turn of an FMA unit.
FUSED, MULTIPLIES, ADDS_AND_DIVISIONS = 43, 14, 25
ISPC_PRODUCTS = 83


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


def takes_for_ispc():
    takes = {"synthetic": pd_hand.random_case(STEPS, 1, RATE)[:2]}
    if not REPLAY.exists():
        print(f"There is no {REPLAY}, so the race with ISPC is on synthetic motion only.\n")
        return takes
    run = lt.simulate(lt.PDHand(), lt.load(REPLAY), rate=RATE)
    return {"Beat Saber": (run.target_position.values, run.target_rotation.values)} | takes


def race_ispc():
    """On one thread, by its CPU time. ISPC gets the best of its widths for each instruction set."""
    if not pd_hand_ispc.compiler():
        print("ISPC was NOT measured: there is no `ispc` here. conda-forge has it.\n")
        return
    takes, gains = takes_for_ispc(), pd_hand.random_case(1, ISPC_SETS, RATE)[2]
    backends = [name for name in engine.backends() if name in pd_hand_ispc.TARGETS]
    peaks = {name: machine.on_backend(name, lambda: machine.fma_peak(1))() for name in backends}
    print(f"{ISPC_SETS:,} unrelated sets on one thread, against ISPC {pd_hand_ispc.version()}\n")
    print(
        "| motion | vectors | M hand-steps/s | ISPC | times ISPC | products, of the FMA peak "
        "| ISPC | error against float64 | ISPC |\n| --- | --- |" + " ---: |" * 7
    )
    for label, take in takes.items():
        truth = pd_hand.numpy_sweep(*take, gains[:, :128], RATE)
        for backend in backends:
            (rate, error), (its_rate, its_error) = race_on(backend, take, gains, truth)
            print(
                f"| {label} | {backend} | {rate / 1e6:.0f} | {its_rate / 1e6:.0f} "
                f"| {rate / its_rate:.2f}x | {rate * (FUSED + MULTIPLIES) / peaks[backend]:.0%} "
                f"| {its_rate * ISPC_PRODUCTS / peaks[backend]:.0%} "
                f"| {error:.1e} | {its_error:.1e} |"
            )
    print()


def race_on(backend, take, gains, truth):
    """The steps per second and the worst relative error: locotune's, and ISPC's."""

    def ours(*case):
        return machine.on_backend(backend, lambda: locotune_sweep(*case, threads=1))()

    targets = pd_hand_ispc.TARGETS[backend]
    sweeps = [ours, *(functools.partial(pd_hand_ispc.ispc_sweep, target=t) for t in targets)]
    errors = [abs(run(*take, gains[:, :128], RATE) / truth - 1).max() for run in sweeps]
    runs = {run: functools.partial(run, *take, gains, RATE) for run in sweeps}
    seconds = machine.best_seconds(runs, 5, time.thread_time).values()
    steps = gains.shape[1] * len(take[0])
    results = [(steps / each, error) for each, error in zip(seconds, errors, strict=True)]
    return results[0], max(results[1:])


def separable_grid():
    pose = pd_hand.random_case(STEPS, 1, RATE)[:2]
    motion = lt.make_motion(np.arange(STEPS) / RATE, right=pose)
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


def race_others():
    print(f"{SETS:,} unrelated sets by {STEPS:,} steps of synthetic motion\n")
    rate, peak = race(*pd_hand.random_case(STEPS, SETS, RATE)), machine.fma_peak()
    print(
        f"\nMeasured FMA peak of {engine.backend()}: {2 * peak / 1e9:.0f} GFLOP/s. A step is "
        f"{2 * FUSED + MULTIPLIES + ADDS_AND_DIVISIONS} operations, and the sweep's products take "
        f"{rate * (FUSED + MULTIPLIES) / peak:.0%} of the peak."
    )


def main():
    parts = {"ispc": race_ispc, "others": race_others, "grid": separable_grid}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"There is no part {unknown.pop()!r}. Name any of {', '.join(parts)}.")
    print(f"{machine.describe()}\n")
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
