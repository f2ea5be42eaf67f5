"""What a user waits for besides the kernel: a search's own work, and the command's start.

Times are CPU time on one thread, and the least of several in turn. The motion is synthetic.
"""

import resource
import subprocess
import sys
import time
import timeit

import numpy as np

import locotune as lt
from machine import describe


def tuning():
    motion, calm = lt.example_motion(), {"overshoot": (None, 0.01)}
    space = lt.PDHand(frequency=lt.Range(5, 100, log=True), damping=lt.Range(0.2, 3))
    quiet = {"threads": 1, "progress": False}

    def tune():
        return lt.tune(space, motion, minimize="position_rms", subject_to=calm, **quiet)

    sets = tune().evaluations
    grid = lt.PDHand(frequency=np.geomspace(5, 100, 64), damping=np.linspace(0.2, 3, sets // 64))
    calls = {
        "tune": tune,
        "a sweep": lambda: lt.sweep(grid, motion, **quiet),
        "a sweep of only its two metrics": lambda: lt.sweep(
            grid, motion, metrics=["position_rms", *calm], **quiet
        ),
    }
    times = [
        [timeit.timeit(call, timer=time.process_time, number=1) for call in calls.values()]
        for _ in range(40)
    ]
    best = dict(zip(calls, np.min(times, axis=0), strict=True))
    print(f"\n| {sets:,} sets | time | tune takes |\n| --- | ---: | ---: |")
    for name, seconds in best.items():
        print(f"| {name} | {1000 * seconds:.1f} ms | {best['tune'] / seconds:.1f}x |")


def python_seconds(arguments):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = spent()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return spent() - start


def starting():
    commands = {
        "import xarray": ["-c", "import xarray"],
        "locotune --version": ["-m", "locotune", "--version"],
        "locotune --help": ["-m", "locotune", "--help"],
        "from locotune import tune": ["-c", "from locotune import tune"],
    }
    best = np.min([[*map(python_seconds, commands.values())] for _ in range(5)], axis=0)
    print("\n| a new process | time | against importing xarray |\n| --- | ---: | ---: |")
    for name, seconds in zip(commands, best, strict=True):
        print(f"| `{name}` | {1000 * seconds:.0f} ms | {seconds / best[0]:.2f}x |")


if __name__ == "__main__":
    print(f"On {describe()}")
    tuning()
    starting()
