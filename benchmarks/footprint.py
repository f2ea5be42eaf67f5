"""Measure what a sweep costs apart from its steps: memory, call overhead, import and Ctrl-C.

    python benchmarks/footprint.py

Memory is read from Linux's /proc.
"""

import multiprocessing
import re
import signal
import statistics
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import xarray as xr

import locotune as lt
import machine
from locotune.core.model import all_models


def status_megabytes(field):
    return (
        int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    )


def megabytes_above_result(sweep):
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = status_megabytes("VmRSS")
    tracemalloc.start()  # sees the arrays that reuse memory which was already resident
    result = sweep()
    peak = max(status_megabytes("VmHWM") - before, tracemalloc.get_traced_memory()[1] / 1e6)
    tracemalloc.stop()
    return peak - sum(variable.nbytes for variable in result.values()) / 1e6


def memory_above_result(layout, seconds):
    """The peak of memory during a sweep of 2^20 sets, less the start and the result."""
    motion = lt.Swing(duration=seconds).motion()
    count, dims = (2**20, "set") if layout == "unrelated" else (32, None)
    gains = ("frequency", "damping", "rotation_frequency", "rotation_damping")
    hand = lt.PDHand(
        **{name: xr.DataArray(np.linspace(1, 9, count), dims=dims or name) for name in gains}
    )
    metrics = ["position_rms", "angle_rms"]
    return megabytes_above_result(lambda: lt.sweep(hand, motion, metrics=metrics, progress=False))


def growth_over_calls(calls=100_000):
    """Megabytes gained over that many small sweeps and runs, of every model in turn."""
    models = [kind() for kind in all_models().values()]
    for number in range(-2000, calls):
        if number == 0:
            before = status_megabytes("VmRSS")
        verb = lt.simulate if number % 11 == 0 else lt.sweep
        verb(models[number % len(models)], rate=10)
    return status_megabytes("VmRSS") - before


def call_overhead():
    motion, hand = lt.example_motion().isel(time=[0, 1]), lt.PDHand()
    times = [machine.best_seconds({0: lambda: lt.sweep(hand, motion)}, 1)[0] for _ in range(500)]
    return statistics.median(times)


def import_time():
    code = "import time, xarray; t = time.perf_counter()\n"
    code += "from locotune import sweep; print(time.perf_counter() - t)"
    return statistics.median(
        float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7)
    )


def interrupt_delay():
    hand, motion = lt.PDHand(frequency=np.linspace(5, 50, 10**6)), lt.Swing(duration=3600).motion()
    sent, delays = [], []

    def interrupt():
        sent.append(time.perf_counter())
        signal.raise_signal(signal.SIGINT)

    for wait in np.linspace(0.02, 0.5, 12):
        threading.Timer(wait, interrupt).start()
        try:
            lt.sweep(hand, motion, progress=False)
        except KeyboardInterrupt:
            delays.append(time.perf_counter() - sent[-1])
    return max(delays)


def main():
    print(f"{machine.describe()}\n\n| cost | measured |\n| --- | ---: |")
    for layout, seconds in (("unrelated", 10), ("unrelated", 100), ("grid", 3600), ("grid", 36000)):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            megabytes = fresh.apply(memory_above_result, (layout, seconds))
        print(
            f"| memory above the result: a million sets ({layout}), "
            f"{seconds:,} s of motion | {megabytes:.0f} MB |"
        )
    print(f"| a call with one set, one step and all metrics | {1000 * call_overhead():.2f} ms |")
    print(f"| importing all of locotune, after xarray | {1000 * import_time():.0f} ms |")
    print(f"| Ctrl-C to `KeyboardInterrupt`, worst of 12 | {1000 * interrupt_delay():.0f} ms |")
    print(f"| memory gained over 100,000 calls | {growth_over_calls():.1f} MB |")


if __name__ == "__main__":
    main()
