"""Measure capture from a browser: what it loses, its memory, and its share of a core.

    python benchmarks/web_capture.py [SECONDS]

A stand-in for the page sends synthetic frames with all joints at 120 Hz, in real time, ten batches
a second over HTTPS on loopback. The recorder is `locotune capture --web`, in a process of its own.
"""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

import locotune as lt

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from web.client import Page, joints_of, pack, poses_of
from web.command import capturing

RATE, BATCH = 120, 12


def noisy(words, number):
    """Noise makes the file as hard to compress as a real one."""
    random = np.random.default_rng(number)
    for places in (poses_of(words)[..., 1:8], joints_of(words)[..., :7]):
        places[:] = random.normal(size=places.shape)
        places[..., 3:] /= np.linalg.norm(places[..., 3:], axis=-1, keepdims=True)
    return words


def feed(page, recorder, batches):
    """Returns the fed joints, each answer's delay, and the recorder's memory at each batch."""
    fed, delays, memory, start = [], [], [], time.perf_counter()
    for number in range(batches):
        words = noisy(page.sample(BATCH, rate=RATE, joints=True), number)
        time.sleep(max(0, start + (number + 1) * BATCH / RATE - time.perf_counter()))
        sent = time.perf_counter()
        assert page.post(pack(words)) == 200, page.text
        delays.append(time.perf_counter() - sent)
        memory.append(recorder.memory_info().rss / 1e6)
        fed.append(joints_of(words)[..., :3].copy())
    return np.concatenate(fed), np.array(delays), np.array(memory)


def measure(path, seconds):
    with capturing(path, "--seconds", str(seconds)) as (process, address):
        recorder = psutil.Process(process.pid)
        with closing(Page(address)) as page:
            page.pair()
            used, start = sum(recorder.cpu_times()[:2]), time.perf_counter()
            fed, delays, memory = feed(page, recorder, round(seconds * RATE / BATCH))
            share = (sum(recorder.cpu_times()[:2]) - used) / (time.perf_counter() - start)
            used, journal = sum(recorder.cpu_times()[:2]), Path(f"{path}.journal").stat().st_size
            page.report()
        usage = os.wait4(process.pid, 0)[2]
    motion = lt.load(path)
    assert np.array_equal(motion["joint_position"].values[:, :, 1:], fed)
    early, middle, late = memory[[len(memory) // 20, len(memory) // 2, -1]]
    print(
        f"{seconds:g} s at {RATE} Hz with joints: {motion.sizes['time']:,} of {len(fed):,} samples "
        f"stored as fed, {motion.attrs['missed_samples']} missed\n"
        f"  {share:.1%} of a core\n"
        f"  resident: {early:.1f} MB at 5% of it, {middle:.1f} halfway, {late:.1f} at the end\n"
        f"  acknowledged in {1e3 * np.median(delays):.1f} ms at the median, "
        f"{1e3 * np.percentile(delays, 99):.0f} ms at 99%\n"
        f"  a journal of {journal / 1e6:.0f} MB became {path.stat().st_size / 1e6:.0f} MB in "
        f"{usage.ru_utime + usage.ru_stime - used:.1f} CPU seconds"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch  # for the certificate
        measure(Path(scratch, "take.h5"), float(sys.argv[1]) if sys.argv[1:] else 600)
