"""Time `lt.simulate` of 128 PD hands on synthetic motion, by the CPU time of one thread.

    python benchmarks/traces.py

The kernel's time includes the system's, for the fresh memory that it writes to. No `simulate` can
be quicker than filling arrays of its result's size, so that is timed too.
"""

import time
from unittest import mock

import numpy as np

import locotune as lt
import machine
from locotune import _core

HAND = lt.PDHand(frequency=np.linspace(10, 200, 128))


def timed(motion, timing):
    """The seconds of a `simulate`, those of them in the kernel, and those of a plain fill."""
    run, in_kernel = _core.run, []

    def timed_run(*arguments):
        start = time.thread_time()
        refusal = run(*arguments)
        in_kernel.append(time.thread_time() - start)
        return refusal

    with mock.patch.object(_core, "run", timed_run):
        start = time.thread_time()
        result = lt.simulate(HAND, motion, threads=1, progress=False, **timing)
        whole = time.thread_time() - start
    shapes = [result[trace.name].shape for trace in HAND.stepper.traces]
    del result
    start = time.thread_time()
    kept = [np.full(shape, 1.0) for shape in shapes]
    return whole, sum(in_kernel), time.thread_time() - start, sum(a.nbytes for a in kept)


def main():
    swing = lt.Swing(duration=300).motion()
    cases = {
        "5 s at 50 Hz": (swing.sel(time=slice(5)), {}),
        "the example, 30 s": (lt.example_motion(), {}),
        "60 s, in frames at 90 Hz": (swing.sel(time=slice(60)), {"frame_rate": 90}),
        "300 s": (swing, {}),
    }
    print(f"{machine.describe()}\n")
    print("| motion | result, MB | `simulate`, ms | the kernel's share | times a plain fill |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for label, case in cases.items():
        rounds = [timed(*case) for _ in range(9)]
        (whole, kernel, _, size), fill = min(rounds), min(each[2] for each in rounds)
        print(
            f"| {label} | {size / 1e6:.0f} | {1000 * whole:.1f} | {kernel / whole:.0%} "
            f"| {whole / fill:.1f}x |"
        )


if __name__ == "__main__":
    main()
