"""XR Open Recordings: a BSON document whose frames are compressed with fpzip."""

import io
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.core.parameters import Floats
from locotune.io.readers import bsor, devices, streams, text
from locotune.io.readers.assembly import assemble
from locotune.io.readers.reading import Reading
from locotune.io.readers.streams import Stream

MOST_NUMBERS = 1 << 28
MOST_NUMBERS_PER_BYTE = 256  # real motion has about 0.3

_DAMAGED = "Copy it again from its source."
# fpzip trusts its input, and can crash on a damaged stream or believe any size that it claims. So
# it runs in a process of its own, which has room for the most numbers and no more.
_UNPACK = """
import io, sys
most, sys.path[:] = int(sys.argv[1]), sys.argv[2:]
import fpzip, numpy, psutil
packed, own = sys.stdin.buffer.read(), psutil.Process()
if hasattr(own, "rlimit"):
    cap = own.memory_info().vms + 24 * most + 2**26
    own.rlimit(psutil.RLIMIT_AS, [min(x % 2**64, cap) for x in own.rlimit(psutil.RLIMIT_AS)])
table = fpzip.decompress(packed)
if table.size > most:
    raise MemoryError
numpy.save(stream := io.BytesIO(), table.reshape(-1, table.shape[-1]))
sys.stdout.buffer.write(stream.getbuffer())
"""


def is_xror(opening: bytes) -> bool:
    """A BSON document opens with its size, and then the type and the name of an element."""
    return opening[5:].startswith(
        (b"$schema\0", b"$id\0", b"_id\0", b"info\0", b"frames\0", b"events\0")
    )


def _unpack(packed: bytes, width: int) -> Floats:
    if not packed.startswith(b"fpy)"):  # "fpz", range-coded
        raise ValueError(f"its frames are not an fpzip stream. {_DAMAGED}")
    most = min(MOST_NUMBERS, MOST_NUMBERS_PER_BYTE * len(packed), memory.available() // 40)
    try:
        done = subprocess.run(
            [sys.executable, "-c", _UNPACK, str(most), *sys.path],
            input=packed,
            capture_output=True,
            timeout=30 + len(packed) / 1e6,
            check=True,
        )
    except subprocess.SubprocessError as error:
        if b"MemoryError" in (getattr(error, "stderr", None) or b""):
            raise ValueError(
                f"it claims over {most:,} numbers, which is the limit for its size and this "
                f"machine's memory. {_DAMAGED}"
            ) from None
        raise ValueError(f"fpzip could not unpack its frames. {_DAMAGED}") from None
    table: Floats = np.load(io.BytesIO(done.stdout))
    if table.shape[1] != width:
        raise ValueError(
            f"its frames are rows of {table.shape[1]:,} numbers, but its devices need rows of "
            f"{width}. {_DAMAGED}"
        )
    return table.astype(np.float64)


def _document(path: Path) -> tuple[list[dict[str, Any]], Any, dict[str, Any]]:
    """The devices, the frames and a few attributes. The player's name and id are left behind."""
    text.require_packages(path, "an XROR file", **{"bson.raw_bson": "pymongo", "fpzip": "fpzip"})
    from bson.errors import BSONError
    from bson.raw_bson import RawBSONDocument

    claimed = int.from_bytes(text.opening(path)[:4], "little")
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
        software, attrs = info.get("software", {}), dict[str, Any]()
        if isinstance(app := software.get("app", {}).get("name"), str):
            attrs["app"] = app.replace("\0", "")
        play = software.get("activity", {})
        if app == "Beat Saber" or "modifiers" in play or "speed" in play:
            speed = float(play.get("speed") or 0)
            attrs["song_speed"] = bsor.song_speed(str(play.get("modifiers")), speed)
        return found, document["frames"], attrs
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
    reading.attrs |= {"source": "XROR recording"} | attrs
    bsor.doubt_speed(attrs.get("song_speed", 1), reading)
    reading.state("XROR's convention", length_unit="m", handedness="left", up="y", rotation="xyzw")
    if len(labelled) == 1 and not devices.match(labelled, reading):
        chosen = {devices.only_device(path.stem, "right", reading): next(iter(labelled))}
    else:
        chosen = devices.assign([*labelled], reading)
    return assemble({device: labelled[label] for device, label in chosen.items()}, reading)
