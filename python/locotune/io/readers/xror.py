"""XR Open Recordings: a BSON document whose frames are compressed with fpzip."""

import importlib.util
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.core.parameters import Floats
from locotune.io.readers import devices, streams
from locotune.io.readers.assembly import assemble
from locotune.io.readers.reading import Reading
from locotune.io.readers.streams import Stream

MOST_NUMBERS = 1 << 28
MOST_NUMBERS_PER_BYTE = 256  # real motion has about 0.3

_DAMAGED = "Copy it again from its source."
# fpzip trusts its input, and can crash on a damaged stream, so it runs in a process of its own.
_UNPACK = """
import sys
sys.path[:] = sys.argv[1:]
import fpzip
sys.stdout.buffer.write(fpzip.decompress(sys.stdin.buffer.read()).data)
"""


def is_xror(opening: bytes) -> bool:
    """A BSON document opens with its size, and then the type and the name of an element."""
    return opening[5:].startswith((b"$schema\0", b"info\0", b"frames\0", b"events\0"))


def _fpzip_header(packed: bytes) -> tuple[int, int, int]:
    """The bytes in a number, and the rows and columns. They are range-coded, like the rest."""
    rest = iter(packed[4:64] + bytes(128))
    code, low, span = int.from_bytes(packed[:4]), 0, 0xFFFFFFFF
    fields = []
    for bits in (8, 8, 8, 8, 16, 8, 1, 7, *[16] * 8):
        if not (span := span >> bits):
            break
        fields.append(value := (code - low) % 2**32 // span)
        low, shifts = (low + span * value) % 2**32, 0
        while not (low << 8 * shifts ^ (low << 8 * shifts) + span) % 2**32 >> 24 and shifts < 4:
            span, shifts = (span << 8) % 2**32, shifts + 1
        if not span >> 16:
            shifts += 2
            span = -(low << 8 * shifts) % 2**32
        for _ in range(shifts):
            code, low = (code << 8 | next(rest)) % 2**32, (low << 8) % 2**32
    if len(fields) < 16 or fields[:4] != list(b"fpz\0") or max(fields) >> 16:
        raise ValueError(f"its frames are not an fpzip stream. {_DAMAGED}")
    nx, ny, nz, nf = (fields[i] + (fields[i + 1] << 16) for i in range(8, 16, 2))
    return 8 if fields[6] else 4, ny * nz * nf, nx


def _unpack(packed: bytes, width: int) -> Floats:
    size, rows, columns = _fpzip_header(packed)
    if columns != width or not rows:
        raise ValueError(
            f"its frames are {rows:,} rows of {columns:,} numbers, but its devices need rows of "
            f"{width}. {_DAMAGED}"
        )
    if rows * columns > (most := min(MOST_NUMBERS, MOST_NUMBERS_PER_BYTE * len(packed))):
        raise ValueError(
            f"it claims {rows * columns:,} numbers, and the limit for its size is {most:,}. "
            f"{_DAMAGED}"
        )
    memory.require(40 * rows * columns, "the frames", "Read it on a machine with more.")
    try:
        done = subprocess.run(
            [sys.executable, "-c", _UNPACK, *sys.path],
            input=packed,
            capture_output=True,
            timeout=30 + rows * columns / 1e6,
            check=True,
        )
    except subprocess.SubprocessError:
        raise ValueError(f"fpzip could not unpack its frames. {_DAMAGED}") from None
    return np.frombuffer(done.stdout, f"f{size}").reshape(rows, columns).astype(np.float64)


def _document(path: Path) -> tuple[list[dict[str, Any]], Any, dict[str, str]]:
    """The devices, the frames and a few attributes. The player's name and id are left behind."""
    try:
        from bson.errors import BSONError
        from bson.raw_bson import RawBSONDocument

        if not importlib.util.find_spec("fpzip"):
            raise ImportError
    except ImportError:
        raise ImportError(
            f"{path} is an XROR file, which needs two more packages: pip install pymongo fpzip"
        ) from None
    with path.open("rb") as stream:
        (claimed,) = struct.unpack("<i", stream.read(4))
    if claimed != (size := path.stat().st_size):
        raise ValueError(
            f"it is cut off or damaged: it has {size:,} of {claimed:,} bytes. {_DAMAGED}"
        )
    memory.require(4 * size, f"reading {path}", "Read it on a machine with more.")
    try:
        document = RawBSONDocument(path.read_bytes())  # which decodes only what is asked for
        info = document["info"]
        found = [
            dict(own) | {"axes": [*map(str, own["axes"])]} for own in info["hardware"]["devices"]
        ]
        app = info.get("software", {}).get("app", {}).get("name")
        return found, document["frames"], {"app": app} if isinstance(app, str) else {}
    except (BSONError, KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"it is damaged, or not an XROR file ({error!r:.100}). {_DAMAGED}"
        ) from None


def read(path: Path, reading: Reading) -> xr.Dataset:
    reading.allow_only("an XROR file", "device", *streams.OPTIONS)
    found, frames, attrs = _document(path)
    width = 1 + sum(len(device["axes"]) for device in found)
    if not isinstance(frames, bytes):
        raise ValueError(f"its frames are not compressed with fpzip. {_DAMAGED}")
    table = _unpack(frames, width)
    table = table[: np.flatnonzero((table != -1).any(axis=1)).max(initial=-1) + 1]  # padding

    labelled, first = {}, 1
    for number, device in enumerate(found):
        column = {axis: first + i for i, axis in enumerate(device["axes"])}
        first += len(device["axes"])
        if set("xyz") <= column.keys():
            kind = device.get("joint") or (device.get("type") == "HMD" and "HMD")
            label = str(kind or device.get("name") or number)
            position, rotation = (
                [column.get(axis, 0) for axis in axes] for axes in ("xyz", "ijk1")
            )
            labelled[f"{label} {number}" if label in labelled else label] = Stream(
                table[:, 0], table[:, position], table[:, rotation] if all(rotation) else None
            )
    if not labelled:
        raise ValueError("none of its devices has a position.")
    reading.attrs |= {"source": "XROR recording"} | {
        k: v.replace("\0", "") for k, v in attrs.items()
    }
    reading.state("XROR's convention", length_unit="m", handedness="left", up="y", rotation="xyzw")
    if len(labelled) == 1 and not devices.match(labelled, reading):
        chosen = {devices.only_device(path.stem, "right", reading): next(iter(labelled))}
    else:
        chosen = devices.assign([*labelled], reading)
    return assemble({device: labelled[label] for device, label in chosen.items()}, reading)
