"""Measure capture: its timing and cost on Monado, its memory, finishing, and what 200 kills leave.

    python benchmarks/recording.py [timing] [memory] [finishing] [kills]

This takes about 13 minutes, and needs what the capture tests need.
"""

import collections
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

import locotune as lt
from locotune.recorder import samples

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from capture import kills, mock, monado
from footprint import status_megabytes

HOUR_AT_90_HZ = 324_000


def move(feeder, seconds):
    """Feed synthetic motion at 100 Hz, so that the file is as hard to compress as a real one."""
    noise = np.random.default_rng(0)
    for _ in range(round(100 * seconds)):
        pose = noise.normal(size=7)
        pose[:4] /= np.linalg.norm(pose[:4])
        hand = monado.controller(pose, *noise.normal(size=(2, 3)), curl=noise.uniform())
        feeder.send(pose, hand, hand)
        time.sleep(0.01)


def on_monado(folder):
    feeder, service = monado.Feeder(), psutil.Process(int(os.environ["WITH_MONADO_PID"]))
    for rate, seconds in ((500, 60), (90, 30)):
        with lt.capture(folder / f"{rate}.h5", rate=rate) as take:
            before = time.process_time() - time.thread_time(), sum(service.cpu_times()[:2])
            start = time.perf_counter()
            move(feeder, seconds)
            after = time.process_time() - time.thread_time(), sum(service.cpu_times()[:2])
            stop = time.perf_counter()
        finishing, motion = time.perf_counter() - stop, lt.load(take.path)
        ours, theirs = np.subtract(after, before) / (stop - start)
        low, middle, high = 1e3 * np.percentile(np.diff(motion.time), [1, 50, 99])
        print(
            f"{rate} Hz with joints, {stop - start:.0f} s: "
            f"{take.samples / (take.samples + take.missed):.3%} of samples taken\n"
            f"  intervals: median {middle:.3f} ms, 1% to 99% {low:.3f} to {high:.3f}, standard "
            f"deviation {1e3 * take.summary.interval_spread:.3f}, "
            f"longest {1e3 * take.summary.longest_interval:.1f}\n"
            f"  {ours:.1%} of a core, and {theirs:.1%} in Monado\n"
            f"  {take.path.stat().st_size / 1e6:.0f} MB, written in {finishing:.2f} s"
        )


def timing(folder):
    subprocess.run([mock.HERE / "with-monado", sys.executable, __file__, "on_monado"], check=True)


def use_mock(folder):
    os.environ |= {"XR_RUNTIME_JSON": str(mock.build(folder)), "LT_MOCK": str(folder / "words")}


def memory(folder):
    use_mock(folder)
    with lt.capture(folder / "hour.h5", rate=1000) as take:
        for share in (0.05, 0.5, 1):
            while take.samples < share * HOUR_AT_90_HZ:
                time.sleep(0.5)
            print(f"{take.samples:,} samples: {status_megabytes('VmRSS'):.1f} MB resident")
        start = time.perf_counter()
    print(
        f"written in {time.perf_counter() - start:.1f} s, "
        f"with a peak of {status_megabytes('VmHWM'):.1f} MB"
    )


def write_journal(path, count):
    """Synthetic samples with joints, whose poses wander as real ones do."""
    noise, rows = np.random.default_rng(0), samples.blank_samples(1000)
    rows["hand_active"] = rows["tracked"] = rows["joint_tracked"] = True
    with path.open("wb") as journal:
        for start in range(0, count, len(rows)):
            rows["tick"] = start + np.arange(len(rows))
            rows["time"] = rows["tick"] / 90
            for name in rows.dtype.names:
                if name.endswith(("position", "rotation", "velocity")):
                    rows[name] = 0.5 + noise.normal(0, 0.002, rows[name].shape).cumsum(axis=0)
            journal.write(samples.encode_samples(rows))


def finishing(folder):
    journal = folder / "take.h5.journal"
    write_journal(journal, HOUR_AT_90_HZ // 6)
    size, before, start = journal.stat().st_size, status_megabytes("VmRSS"), time.process_time()
    lt.recover(journal)
    print(
        f"ten minutes at 90 Hz with joints ({size / 1e6:.0f} MB): written and read back in "
        f"{time.process_time() - start:.1f} CPU s, {status_megabytes('VmHWM') - before:.0f} MB more"
    )


def kill(folder):
    use_mock(folder)
    stages, chance = collections.Counter(), random.Random(0)
    for number in range(200):
        finalising = number % 2 == 1
        delay = chance.uniform(0, 0.2 if finalising else 0.6)
        with tempfile.TemporaryDirectory() as own:
            stages[kills.kill_and_recover(Path(own), delay, finalising)] += 1
    print("200 kills, all recovered whole. They struck at:", dict(stages))


if __name__ == "__main__":
    parts = {
        "timing": timing,
        "memory": memory,
        "finishing": finishing,
        "kills": kill,
        "on_monado": on_monado,
    }
    for name in sys.argv[1:] or ["timing", "finishing", "memory", "kills"]:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
