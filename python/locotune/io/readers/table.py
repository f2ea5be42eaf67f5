"""The CSV or TSV that a logger wrote, wide or long; TUM trajectories; and folders of such files."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xarray as xr

from locotune.io import logs
from locotune.io.readers import devices, layout, rows, timing
from locotune.io.readers.assembly import assemble
from locotune.io.readers.cells import EMPTY, TEXT, Table
from locotune.io.readers.names import CLOCKS, Role, device_of, roles_of
from locotune.io.readers.reading import Reading, argument
from locotune.io.readers.streams import Rows, Stream
from locotune.io.storage import VERSION, VERSION_KEY
from locotune.motion import schema

MOST_FILES = 1000

_TUM = ["timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"]
_TICKS = ["", "UTC ticks", *[""] * 7, "x", "y", "z", "qx", "qy", "qz", "qw"]
_LOG_TARGETS = {"target_position_x", "left_target_x"}
_SUFFIXES = (".csv", ".tsv", ".txt", ".tum", ".log", ".dat", "")
_LONGEST_PAUSE = 10  # s


class Found(NamedTuple):
    streams: dict[str, Stream]  # under "" or "hand", if the file does not say which device
    start: float  # s, on the file's own clock
    hint: str | None
    exact: bool


def _name_known_layouts(table: Table, reading: Reading) -> bool:
    """Some layouts bring their own conventions. Returns whether this one is locotune's."""
    filled = np.flatnonzero((table.kinds[:, :100] != EMPTY).any(axis=1))
    width, names = filled.max(initial=0) + 1, [name.lower() for name in table.names]
    is_renamed = isinstance(reading.given.get("columns"), list)
    bare = not any(names) and not is_renamed
    if names[:8] == _TUM or (bare and width == 8):
        table.names[:8] = _TUM
        reading.attrs["source"] = "TUM trajectory"
        reading.state("the TUM format", length_unit="m", handedness="right")
        reading.assume("up", "y", "a TUM file does not say")
    elif bare and width == 16 and 6e17 < np.nanmax(table.numbers(1)[:100], initial=0) < 7e17:
        table.names[:16] = _TICKS
        reading.attrs["source"] = "Unity tick log"
        reading.state("Unity's convention", length_unit="m", handedness="left", up="y")
    elif {"indexknuckle", "pinkymiddlejoint"} <= {
        name.replace("_", "").replace(" ", "") for name in names
    }:
        reading.attrs["source"] = "HoloLens joint table"
        reading.state("MRTK's convention", length_unit="m", handedness="left", up="y")
    elif (
        {"position_x", "velocity_x"} <= set(names)
        and _LOG_TARGETS.intersection(names)
        and not is_renamed
    ):
        table.names[:] = [
            re.sub("^target", "hand", name).replace("target", "")
            * (name == "time" or "target" in name)
            for name in names
        ]
        reading.attrs["source"] = "the targets in a game's log"
        if logs.VERSION_KEY not in table.title.lower():
            reading.doubt(
                "took this for a game's log in Unity's axes, and read its targets. For other "
                f"columns, name them all with {argument('columns')}."
            )
        reading.state("the logger's convention", length_unit="m", handedness="left", up="y")
    elif VERSION_KEY in names:
        if (version := np.nanmax(table.numbers(names.index(VERSION_KEY)), initial=0)) != VERSION:
            raise ValueError(
                f"its format version is {version:g}, and this locotune reads {VERSION}. "
                "Upgrade locotune."
            )
        reading.state("written by locotune", handedness="right", up="y", time_unit="s")
        return True
    return False


def _doubt_unread_rotations(
    streams: dict[str, Stream], unused: list[str], reading: Reading
) -> None:
    for device, stream in streams.items():
        own = [name for name in unused if device_of(name)[0] == device]
        if stream.rotation is None and len(own) >= 3 and "rotation" not in reading.given:
            reading.doubt(
                f"found no rotation for the {device or 'device'}. If it is in "
                f"{devices.listed(own, 4)}, say so with {argument('columns')}; if there is none, "
                "give rotation='none'."
            )


def _doubt_ownerless(
    table: Table, own: layout.Own, streams: dict[str, Stream], reading: Reading
) -> None:
    """Of several devices, any may be meant by a rotation or a flag that names none."""
    lacks_rotation = any(stream.rotation is None for stream in streams.values())
    for (kind, _), parts in own.items():
        has_losses = kind in ("tracked", "lost") and any(
            (table.numbers(column, truth=True) == (kind == "lost")).any()
            for column in parts.values()
        )
        if has_losses or (kind == "rotation" and lacks_rotation):
            reading.doubt(
                f"left out {devices.listed(table.names[i] for i in parts.values())}, for want of "
                f"a device in the name. Say whose it is with {argument('columns')}."
            )


def _doubt_pauses(stream: Stream, reading: Reading) -> None:
    if len(stream.time) > 2 and (steps := np.diff(stream.time)).max() > _LONGEST_PAUSE:
        row = int(np.argmax(steps))
        reading.doubt(
            f"the time jumps by {steps[row]:.3g} s at {stream.place(row + 1)}, and a sweep draws a "
            "straight line across that. Check the clock, or use the parts on either side."
        )


def _read_file(path: Path, reading: Reading) -> Found:
    table = Table(path, reading, lambda names: layout.understood(names, reading))
    exact = _name_known_layouts(table, reading)
    names = layout.renamed(table.names, reading, strict=True)
    if isinstance(reading.given.get("columns"), list):
        table.names, table.named = names, len(reading.given["columns"])
    roles: list[Role | None] = roles_of(names)
    arranged = layout.arrange(table, roles, reading)
    streams = {
        device: stream
        for device, own in arranged.items()
        if (stream := layout.stream_of(table, own)) is not None
    }
    if not streams:
        found = f"among {devices.listed(filter(None, names))}" if any(names) else "with no header"
        raise ValueError(
            f"found no position columns {found}. Give them usual names, such as time, left_x or "
            f"head_qw, with {argument('columns')}."
        )
    if "" in streams and len(streams) > 1:
        if "head" not in streams:
            reading.doubt(
                "left out a position that names no device. If it is the head's, say so with "
                f"{argument('columns')}."
            )
        del streams[""]
    elif "" not in streams and "" in arranged and len(streams) > 1:
        _doubt_ownerless(table, arranged[""], streams, reading)
    elif "" not in streams and "" in arranged:
        (only,) = streams
        arranged[only] = arranged.pop("") | arranged[only]
        streams[only] = layout.stream_of(table, arranged[only]) or streams[only]
    owners = {i: d for d in streams for parts in arranged[d].values() for i in parts.values()}
    layout.state_units(roles, list(owners), reading)
    for shared in arranged.values():
        if bits := shared.get(("button_bits", "")):
            for device, stream in streams.items():
                stream.extras.pop("button_bits", None)
                layout.add_button_bits(stream, device, table.numbers(bits[""]))

    clocks = {i for i, role in enumerate(roles) if role and role.kind in CLOCKS}
    is_single = list(streams) in ([""], ["hand"])
    by_label = {}
    if is_single:
        # ROS names a device in a column called child_frame_id.
        frames = {i for i, role in enumerate(roles) if role == Role("frame") and table.has(i, TEXT)}
        has_pose = np.isfinite(next(iter(streams.values())).position[:, 0])
        by_label = rows.by_device(table, clocks - frames | set(owners), has_pose, reading)
    lead: Rows | slice = max(by_label.values(), key=len) if by_label else slice(None)
    if is_single and not by_label:
        rows.refuse_mixed_devices(next(iter(streams.values())))
    stamps = timing.choose(table, roles, lead, reading)
    keep = rows.with_data(table, stamps, list(streams.values()), reading)
    table.check([*owners, *([] if stamps.column is None else [stamps.column])], keep)
    rows.check_short(table, owners, keep, reading)
    start, time = timing.in_seconds(stamps, lead, reading)

    line = table.locator()
    for stream in streams.values():
        stream.time, stream.place = time, lambda row: f"{line(row)} of {path.name}"
    if by_label:
        (whole,) = streams.values()
        streams = {device: whole.take(own[keep[own]]) for device, own in by_label.items()}
    elif not keep.all():
        streams = {device: own.take(np.flatnonzero(keep)) for device, own in streams.items()}
    for stream in streams.values() if stamps.column is None else ():
        stream.time = np.arange(len(stream.time)) / reading.given["rate"]
    if not exact:
        streams = {device: rows.own_turns(stream) for device, stream in streams.items()}
        _doubt_pauses(max(streams.values(), key=lambda own: len(own.time)), reading)
    unused = [n for i, n in enumerate(table.names) if n and i not in {*owners, *clocks}]
    if unused and not exact:
        reading.note("other_columns", devices.listed(unused, 12))
        _doubt_unread_rotations(streams, unused, reading)
    return Found(streams, start, layout.unity_hint(table), exact)


def read(path: Path, reading: Reading) -> xr.Dataset:
    reading.attrs["source"] = "table"
    found = _read_file(path, reading)
    streams = found.streams
    if "other hand" in streams:
        first = reading.given.get("device", "right")
        if first not in ("left", "right"):
            raise ValueError("device must be 'left' or 'right': the hand whose joints come first.")
        reading.note("device", f"{first} (the first of two sets of joints)")
        streams[first] = streams.pop("hand")
        streams["left" if first == "right" else "right"] = streams.pop("other hand")
    elif unnamed := [key for key in streams if key not in schema.DEVICES]:
        usual = "head" if unnamed == [""] else "left" if "right" in streams else "right"
        streams.setdefault(devices.only_device(path.stem, usual, reading), streams.pop(unnamed[0]))
    elif isinstance(only := reading.given.get("device"), str):
        if len(streams) > 1 and only not in streams:
            raise ValueError(f"device is {only!r}, but the table holds {' and '.join(streams)}.")
        streams = {only: streams.get(only) or next(iter(streams.values()))}
    return assemble(streams, reading, hint=found.hint, exact=found.exact)


def read_folder(folder: Path, reading: Reading) -> xr.Dataset:
    """A file for each device, which its name tells."""
    files = {}
    for count, path in enumerate(folder.iterdir()):
        if count == MOST_FILES:
            raise ValueError(f"this is a folder of over {MOST_FILES:,} files. Name one take's.")
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not path.name.startswith("."):
            files[path.stem if path.stem not in files else path.name] = path
    if not devices.match(files, reading):
        raise ValueError(
            "this is a folder with no table named after a device, such as head.csv or "
            f"LeftHand.csv. Name a recording, or say which file is which with {argument('device')}."
        )
    reading.attrs["source"] = "folder of tables"
    tables = {name: files[name] for name in sorted(files) if not name.lower().startswith("readme")}
    found, streams = {}, {}
    for device, name in devices.assign(list(tables), reading).items():
        try:
            found[device] = _read_file(files[name], reading)
        except ValueError as error:
            raise type(error)(f"{files[name].name}: {error}") from error
        own = found[device].streams
        if len(own) > 1 and device not in own:
            raise ValueError(f"{files[name].name} holds several devices, and not the {device}.")
        streams[device] = own.get(device) or next(iter(own.values()))
    start = min(own.start for own in found.values())
    for device, stream in streams.items():
        stream.time = stream.time + (found[device].start - start)
    return assemble(streams, reading, hint=next(iter(found.values())).hint)
