"""Time and memory of `load` on long synthetic recordings at 120 Hz, against pandas.read_csv.

Usage: loading.py [HOURS ...]. Each measurement has a process of its own; times are CPU seconds.
"""

import io
import json
import struct
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import locotune as lt
from machine import describe

RATE, MINUTE = 120, 7200
DEVICES = ("Head", "LeftHand", "RightHand")
MEASURE = """
import json, os, sys, threading, time
import pandas, psutil, locotune, locotune.motion.readers.table
locotune.example_motion()  # xarray imports Dask on first use
read = {"load": locotune.load, "read_csv": pandas.read_csv}[sys.argv[1]]
process, done = psutil.Process(), threading.Event()
sizes = [process.memory_info().rss]
def watch():
    while not done.wait(0.02):
        sizes.append(process.memory_info().rss)
threading.Thread(target=watch, daemon=True).start()
def seconds():
    return time.process_time() + sum(os.times()[2:4])
start = seconds()
result = read(sys.argv[2])
print(json.dumps([seconds() - start, max(*sizes, process.memory_info().rss) - sizes[0]]))
"""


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
    wide(path, minutes, stamp=lambda time: f"{start + timedelta(seconds=time):%Y-%m-%d %T.%f}")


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


def measure(reader, path):
    command = [sys.executable, "-c", MEASURE, reader, path]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main():
    print(describe())
    print("layout   hours  file MB  load s  load MB  read_csv s  read_csv MB  ratio")
    for hours in map(float, sys.argv[1:] or (1, 10)):
        for write in (wide, dates, long, vectors, bsor, xror):
            readers = ["load"] if write in (bsor, xror) else ["load", "read_csv"]
            with tempfile.TemporaryDirectory() as folder:
                write(path := Path(folder, "take"), round(60 * hours))
                rounds = [[measure(r, path) for r in readers] for _ in range(3 if hours < 5 else 1)]
                line = f"{write.__name__:8} {hours:5g} {path.stat().st_size / 1e6:8.0f}"
            best = np.min(rounds, axis=0)
            for (seconds, size), width in zip(best, (7, 11), strict=False):
                line += f" {seconds:{width}.2f} {size / 1e6:{width + 1}.0f}"
            print(line + (f" {best[0, 0] / best[1, 0]:6.2f}" if len(best) > 1 else ""), flush=True)


if __name__ == "__main__":
    main()
