"""Build and steer the mock runtime, and check a take against what it must have given."""

import json
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
STRICT = ["-std=c11", "-O1", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'csrc'}"]
HEAD, GRIP, AIM, PALM = 2, 3, 5, 7
SAMPLE, EVENT = 2, 3


def build(folder):
    """Compile the runtime, and return its manifest."""
    library, manifest = folder / "mock.so", folder / "mock.json"
    sources = [HERE / "mock_runtime.c", ROOT / "csrc/capture/system_posix.c"]
    flags = ["-shared", "-fPIC", "-fvisibility=hidden", "-pthread"]
    subprocess.run(["cc", *STRICT, *flags, *sources, "-lm", "-o", library], check=True)
    runtime = {"library_path": str(library)}
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "runtime": runtime}))
    return manifest


def tell(script, words):
    script.with_suffix(".next").write_text(words)
    script.with_suffix(".next").replace(script)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


def has_stalled(take):
    before = take.samples
    time.sleep(0.2)
    return take.samples == before


def pose_at(numbers, runtime_time):
    numbers = np.asarray(numbers)
    angle = np.add.outer(1e-9 * (np.asarray(runtime_time) % 10**12), numbers)
    zero = 0 * angle
    position = [0.3 * np.sin(angle), 1 + 0.01 * numbers + zero, 0.3 * np.cos(angle)]
    rotation = [zero, np.sin(angle / 2), zero, np.cos(angle / 2)]
    return np.stack(position, axis=-1), np.stack(rotation, axis=-1)


def assert_true(take):
    """Every pose of an undisturbed take is the mock's at that sample's own time."""
    joints = PALM + np.arange(52).reshape(2, 26)
    for prefix, numbers in [
        ("", [HEAD, GRIP, GRIP + 1]),
        ("aim_", [HEAD, AIM, AIM + 1]),
        ("joint_", joints),
    ]:
        position, rotation = pose_at(numbers, take["runtime_time"][:])
        np.testing.assert_allclose(take[f"{prefix}position"][:], position, rtol=0, atol=1e-7)
        alike = np.abs((np.asarray(take[f"{prefix}rotation"][:]) * rotation).sum(axis=-1))
        np.testing.assert_allclose(alike, 1, rtol=0, atol=1e-6)
        assert np.all(take[f"{prefix}tracked"][:])


def encode(kind, payload, version=1):
    body = struct.pack("<BBH", version, kind, len(payload)) + payload
    return b"\x89LTJ" + struct.pack("<I", zlib.crc32(body)) + body


def records(journal):
    """(start, stop, kind, payload) of each whole record, read as docs/capture.md describes."""
    found, start = [], 0
    while start + 12 <= len(journal):
        _, kind, size = struct.unpack_from("<BBH", journal, start + 8)
        stop = start + 12 + size
        if stop > len(journal):
            break
        assert journal[start:stop] == encode(kind, journal[start + 12 : stop])
        found.append((start, stop, kind, journal[start + 12 : stop]))
        start = stop
    return found


def runtime_times(journal):
    return [struct.unpack_from("<q", r[3], 8)[0] for r in records(journal) if r[2] == SAMPLE]
