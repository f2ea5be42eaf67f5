"""Beat Saber replays in the BS Open Replay format, version 1."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.io.readers import devices
from locotune.io.readers.assembly import assemble
from locotune.io.readers.reading import Reading
from locotune.io.readers.streams import Stream
from locotune.motion.schema import DEVICES

MAGIC = struct.pack("<I", 0x442D3D69)

_FRAME = np.dtype([("time", "<f4"), ("fps", "<i4"), ("poses", "<f4", (3, 7))])
_LONGEST_TEXT = 1 << 16
_SPEED_MODIFIERS = {"SS": 0.85, "FS": 1.2, "SF": 1.5}


class _Header:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream

    def take(self, layout: str) -> tuple[Any, ...]:
        size = struct.calcsize(layout)
        data = self.stream.read(size)
        if len(data) < size:
            raise ValueError(
                f"the replay is cut off at byte {self.stream.tell()}, in its header. "
                "Download it again."
            )
        return struct.unpack(layout, data)

    def damaged(self, found: str) -> ValueError:
        return ValueError(
            f"the replay is damaged before byte {self.stream.tell()}: {found}. Download it again."
        )

    def section(self, tag: int) -> None:
        if (found := self.take("B")[0]) != tag:
            raise self.damaged(f"section {tag} should begin, but the tag is {found}")

    def text(self, may_be_miscounted: bool = False) -> str:
        (size,) = self.take("<i")
        if not 0 <= size <= _LONGEST_TEXT:
            raise self.damaged(f"a text claims {size} bytes, and the limit is {_LONGEST_TEXT}")
        data: bytes = self.take(f"{size}s")[0]
        if may_be_miscounted:
            data += self._uncounted(2 * size)
        return data.decode(errors="replace").replace("\0", "")

    def _uncounted(self, most: int) -> bytes:
        """Old recorders gave a name's length in characters, each of up to three bytes. Its real
        end is where the length of the next text follows."""
        start = self.stream.tell()
        ahead = self.stream.read(most + 4)
        lengths = (struct.unpack_from("<i", ahead, i)[0] for i in range(len(ahead) - 3))
        extra = next(
            (i for i, length in enumerate(lengths) if 0 <= length <= _LONGEST_TEXT // 64), 0
        )
        self.stream.seek(start + extra)
        return ahead[:extra]


def _read_header(header: _Header) -> tuple[dict[str, Any], int]:
    """Return the attributes and the number of frames. The player's name and id are left behind."""
    if (version := header.take("<4xB")[0]) != 1:
        raise ValueError(
            f"this is a replay of BSOR version {version}, and only version 1 can be read."
        )
    header.section(0)
    fields = (
        *(
            "mod_version",
            "game_version",
            "start",
            "player_id",
            "player",
            "platform",
            "tracking_system",
        ),
        *("headset", "controllers", "map_hash", "song", "mapper", "difficulty"),
    )
    texts = {name: header.text(name in ("player", "song", "mapper")) for name in fields}
    header.take("<i")  # score
    _mode, _environment, modifiers = header.text(), header.text(), header.text()
    *_, practice_speed = header.take("<fBffff")
    header.section(1)
    (count,) = header.take("<i")
    if count < 0:
        raise header.damaged(f"it claims {count} frames")

    attrs: dict[str, Any] = {
        name: texts[name] for name in ("headset", "controllers", "song", "difficulty")
    }
    return attrs | {"song_speed": song_speed(modifiers, practice_speed)}, count


def song_speed(modifiers: str, practice_speed: float) -> float:
    speed = next((_SPEED_MODIFIERS[m] for m in modifiers.split(",") if m in _SPEED_MODIFIERS), 1.0)
    return round(practice_speed, 4) if practice_speed > 0 else speed


def doubt_speed(speed: float, reading: Reading) -> None:
    if speed != 1:
        reading.doubt(
            f"it was played at {speed:g} times the song's speed, and its time is the song's. "
            "For real time: motion.assign_coords(time=motion.time / motion.song_speed)"
        )


def read(path: Path, reading: Reading) -> xr.Dataset:
    reading.allow_only("a Beat Saber replay", "frozen_after", "take", "device")
    with path.open("rb") as stream:
        attrs, count = _read_header(_Header(stream))
        whole = (path.stat().st_size - stream.tell()) // _FRAME.itemsize
        if whole < count:
            raise ValueError(
                f"the replay is cut off: it holds {whole:,} of its {count:,} frames. "
                "Download it again."
            )
        memory.require(8 * count * _FRAME.itemsize, str(path), "Read it on a machine with more.")
        frames = np.fromfile(stream, _FRAME, count)

    time, poses = frames["time"].astype(np.float64), frames["poses"].astype(np.float64)
    doubt_speed(attrs["song_speed"], reading)
    reading.attrs |= attrs | {
        "source": "Beat Saber replay",
        "conversion": "metres and seconds as stored; z mirrored from Unity's left-handed axes",
    }
    reading.state("Unity's convention", length_unit="m", handedness="left", up="y", rotation="xyzw")
    found = {n: Stream(time, poses[:, i, :3], poses[:, i, 3:]) for i, n in enumerate(DEVICES)}
    if "device" in reading.given:
        found = {d: found[label] for d, label in devices.assign([*found], reading).items()}
    return assemble(found, reading)
