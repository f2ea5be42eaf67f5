"""Time and memory of `load` on long synthetic recordings at 120 Hz, against pandas.read_csv.

Usage: loading.py [HOURS ...]. By default it takes an hour of each layout, and ten of the first.
Each measurement has a process of its own; times are CPU seconds. read_csv leaves a cell such as
"(1, 2, 3)" as text, so the row `vectors*` has it read the numbers too, in the quickest way found.
"""

import io
import multiprocessing
import os
import struct
import sys
import tempfile
import threading
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scipy.spatial.transform import Rotation

import locotune as lt
from machine import describe

RATE, MINUTE = 120, 7200
DEVICES = ("Head", "LeftHand", "RightHand")


def poses():
    """A minute of the example motion, there and back, in Unity's axes."""
    half = lt.resample(lt.example_motion(), RATE).isel(time=slice(MINUTE // 2))
    both = np.concatenate([half.position, half.rotation], axis=2) * (1, 1, -1, -1, -1, 1, 1)
    return np.concatenate([both, both[::-1]])


def text_rows(values, layout):
    stream = io.StringIO()
    np.savetxt(stream, values, layout)
    return stream.getvalue().splitlines()


def write_table(path, minutes, header, rows, stamp="{:.5f}".format):
    each = len(rows) // MINUTE
    with path.open("w") as stream:
        stream.write(f"time,{header}\n")
        for first in range(0, minutes * MINUTE, MINUTE):
            stream.writelines(
                f"{stamp((first + i // each) / RATE)},{row}\n" for i, row in enumerate(rows)
            )


def wide(path, minutes, **options):
    parts = ["PosX", "PosY", "PosZ", "RotX", "RotY", "RotZ", "RotW"]
    rows = text_rows(poses().reshape(MINUTE, -1), ",".join(["%.6f"] * 21))
    write_table(
        path, minutes, ",".join(d + part for d in DEVICES for part in parts), rows, **options
    )


def dates(path, minutes):
    start = datetime(2024, 1, 1)
    wide(path, minutes, stamp=lambda since: f"{start + timedelta(seconds=since):%Y-%m-%d %T.%f}")


def with_angles():
    flat = poses().reshape(-1, 7)
    angles = Rotation.from_quat(flat[:, 3:]).as_euler("YXZ", degrees=True)[:, [1, 0, 2]] % 360
    return np.c_[flat[:, :3], angles]


def long(path, minutes):
    rows = text_rows(with_angles(), ",".join(["%.5f"] * 6))
    rows = [f"{DEVICES[i % 3]},{row}" for i, row in enumerate(rows)]
    write_table(path, minutes, "device,posX,posY,posZ,rotX,rotY,rotZ", rows)


def vectors(path, minutes):
    rows = text_rows(with_angles().reshape(MINUTE, -1), ",".join(['"(%.4f, %.4f, %.4f)"'] * 6))
    header = ",".join(d + part for d in DEVICES for part in ("Position", "Rotation"))
    write_table(path, minutes, header, rows)


def frames(minutes):
    values = np.tile(poses().reshape(MINUTE, -1).astype("<f4"), (minutes, 1))
    return np.c_[(np.arange(len(values)) / RATE).astype("<f4"), values]


def bsor(path, minutes):
    table = np.insert(frames(minutes), 1, 0, axis=1)
    header = struct.pack("<IBB", 0x442D3D69, 1, 0) + bytes(4 * 17 + 21)
    path.write_bytes(header + struct.pack("<Bi", 1, len(table)) + table.tobytes())


def xror(path, minutes):
    import bson
    import fpzip

    joints = ("HEAD", "HAND_LEFT", "HAND_RIGHT")
    hardware = {"devices": [{"joint": joint, "axes": list("xyzijk1")} for joint in joints]}
    document = {"info": {"hardware": hardware}, "frames": fpzip.compress(frames(minutes))}
    path.write_bytes(bson.encode(document))


def read_vectors(path):
    flat = path.read_bytes().translate(None, b'"()')
    return pd.read_csv(io.BytesIO(flat), header=None, skiprows=1)


def measure(read, path):
    """Seconds, and the most that the process grew."""
    lt.example_motion()  # what is imported on first use
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    def seconds():
        return time.process_time() + sum(os.times()[2:4])

    threading.Thread(target=watch, daemon=True).start()
    start = seconds()
    _held = read(path)
    return seconds() - start, max(*sizes, process.memory_info().rss) - sizes[0]


def report(pool, write, hours):
    peers = {} if write in (bsor, xror) else {"": pd.read_csv}
    peers |= {"*": read_vectors} if write is vectors else {}
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "take"), round(60 * hours))
        size = path.stat().st_size
        rounds = [
            [pool.apply(measure, (read, path)) for read in (lt.load, *peers.values())]
            for _ in range(4 if hours < 5 and peers else 1)
        ]
    ours, *theirs = np.min(rounds, axis=0)
    for mark, peer in zip(peers or [""], theirs or [None], strict=True):
        line = f"{write.__name__ + mark:8} {hours:5g} {size / 1e6:8.0f}"
        line += f" {ours[0]:7.2f} {ours[1] / 1e6:8.0f}"
        if peer is not None:
            line += f" {peer[0]:11.2f} {peer[1] / 1e6:12.0f} {ours[0] / peer[0]:6.2f}"
        print(line, flush=True)


def main():
    print(describe())
    print("layout   hours  file MB  load s  load MB  read_csv s  read_csv MB  ratio")
    layouts = (wide, dates, long, vectors, bsor, xror)
    cases = [(write, float(hours)) for hours in sys.argv[1:] or [1] for write in layouts]
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["dask.array", "locotune.io.readers.table", "scipy.spatial"])
    with context.Pool(1, maxtasksperchild=1) as pool:
        for case in cases if sys.argv[1:] else [*cases, (wide, 10)]:
            report(pool, *case)


if __name__ == "__main__":
    main()
