"""Timing, and what the machine can do at best."""

import ctypes
import os
import platform
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import xarray as xr

from locotune.core import engine

HERE = Path(__file__).resolve().parent
SETS = 8192


def unrelated(**spans):
    random = np.random.default_rng(0)
    return {
        name: xr.DataArray(random.uniform(*span, SETS), dims="set") for name, span in spans.items()
    }


def with_sets(model, count):
    """A model of SETS unrelated sets, cut or repeated to another number."""
    picks = np.arange(count) % SETS
    values = {name: getattr(model, name)[picks] for name in model.swept_names()}
    if getattr(model, "filter", None) is not None:
        values["filter"] = with_sets(model.filter, count)
    return model.replace(**values)


def on_backend(backend, run):
    return mock.patch.dict(os.environ, LOCOTUNE_SIMD=backend)(lambda: run())


def on_scalar(run):
    return on_backend("scalar", run)


def describe():
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    name = next(
        (line.split(":")[1] for line in lines if line.startswith("model name")), platform.machine()
    )
    return f"{name.strip()}, {engine.backend()}, {engine.thread_count()} threads"


def best_seconds(runs, rounds=7, clock=time.perf_counter):
    """The best time of each callable. They take turns, so that all meet the same noise."""
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(rounds):
        for name, run in runs.items():
            start = clock()
            run()
            best[name] = min(best[name], clock() - start)
    return best


def fma_peak(threads=None):
    """Multiply-adds per second, with the instruction set in use. By default, on all threads."""
    backend, threads = engine.backend(), engine.thread_count(threads)
    flags = {"avx2": ["-mavx2", "-mfma"], "avx512": ["-mavx512f", "-mavx512dq"]}.get(backend, [])
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "fma_peak.so")
        options = [
            "-O3",
            "-shared",
            "-fPIC",
            f"-DLT_{backend.upper()}",
            f"-I{HERE.parent / 'csrc'}",
        ]
        subprocess.run(["cc", *options, *flags, HERE / "fma_peak.c", "-o", library], check=True)
        chains = ctypes.CDLL(str(library)).fma_chains
    chains.argtypes = [ctypes.c_long, ctypes.c_float, ctypes.POINTER(ctypes.c_float)]
    chains.restype = ctypes.c_double

    def on_all_threads():
        with ThreadPoolExecutor(threads) as pool:
            return sum(pool.map(lambda _: chains(10**8, 0.5, ctypes.c_float()), range(threads)))

    clock = time.process_time if threads == 1 else time.perf_counter
    return on_all_threads() / best_seconds({"peak": on_all_threads}, clock=clock)["peak"]
