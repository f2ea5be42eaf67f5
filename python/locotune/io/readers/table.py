"""Make a motion of a table, wide or long; or of a folder of tables."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xarray as xr

from locotune.core.parameters import Flags
from locotune.io.readers import devices, formats, layout, loggers, mapping, rows, timing
from locotune.io.readers.assembly import assemble
from locotune.io.readers.cells import NUMBER, Table
from locotune.io.readers.names import CLOCKS, device_of
from locotune.io.readers.reading import Reading, argument
from locotune.io.readers.streams import Rows, Stream
from locotune.motion import schema

MOST_FILES = 1000

_PACKED = r"(\.(gz|bz2|xz|zst|zip))?"
_SUFFIX = re.compile(r"(?i)(\.(csv|tsv|txt|tum|log|dat|parquet|xlsx|jsonl))?" + _PACKED + "$")


class Found(NamedTuple):
    streams: dict[str, Stream]  # under "" or "hand", if the file does not say which device
    start: float  # s, on the file's own clock
    hint: str | None
    exact: bool


def stem(path: Path) -> str:
    return Path(re.sub(_PACKED + "$", "", path.name)).stem


def read(found: Found, name: str, reading: Reading) -> xr.Dataset:
    """`name` is the file's, without its suffix."""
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
        streams.setdefault(devices.only_device(name, usual, reading), streams.pop(unnamed[0]))
    elif isinstance(only := reading.given.get("device"), str):
        if len(streams) > 1 and only not in streams:
            raise ValueError(f"device is {only!r}, but the table holds {' and '.join(streams)}.")
        streams = {only: streams.get(only) or next(iter(streams.values()))}
    motion = assemble(streams, reading, hint=found.hint, exact=found.exact)
    if not (found.exact or motion["tracked"].any() or reading.doubts):
        reading.doubt("nothing is ever tracked. Check that its columns of poses are filled.")
    return motion


def read_folder(folder: Path, reading: Reading) -> xr.Dataset:
    """A file for each device, which its name tells."""
    reading.attrs["source"] = "folder of tables"
    found, streams = {}, {}
    for device, path in _files(folder, reading).items():
        try:
            table = formats.open_table(path, reading, mapping.scorer(reading))
            table.has_devices = True
            found[device] = streams_of(table, f" of {path.name}", reading)
        except ValueError as error:
            raise type(error)(f"{path.name}: {error}") from error
        own = found[device].streams
        if len(own) > 1 and device not in own:
            raise ValueError(f"{path.name} holds several devices, and not the {device}.")
        streams[device] = own.get(device) or next(iter(own.values()))
    start = min(own.start for own in found.values())
    for device, stream in streams.items():
        stream.time = stream.time + (found[device].start - start)
    return assemble(streams, reading, hint=next(iter(found.values())).hint)


def _files(folder: Path, reading: Reading) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for count, path in enumerate(folder.iterdir()):
        if count == MOST_FILES:
            raise ValueError(f"this is a folder of over {MOST_FILES:,} files. Name one take's.")
        is_table = not path.suffix or _SUFFIX.sub("", path.name) != path.name
        if is_table and path.is_file() and not path.name.lower().startswith((".", "readme")):
            files[stem(path) if stem(path) not in files else path.name] = path
    # Names that differ only in their last number, as wrist_T001 and wrist_T002, are takes.
    numbers = {name: re.fullmatch(r"(.*\D)(\d+)", name) for name in files}
    takes = sorted({int(found[2]) for found in numbers.values() if found})
    is_series = len({found[1] for found in numbers.values() if found}) < sum(
        map(bool, numbers.values())
    )
    if is_series and "take" in reading.given:
        take = takes[reading.use_take(len(takes))]
        files = {n: files[n] for n, found in numbers.items() if found and int(found[2]) == take}
    for label in reading.labels.keys() - {name.lower() for name in files}:
        if len(own := [n for n in files if re.search(devices.pattern_of(label), n)]) == 1:
            files[label] = files.pop(own[0])
        elif own and is_series:
            raise ValueError(
                f"{devices.listed(sorted(own))} are takes. Choose with {argument('take')}."
            )
    if not devices.rivals(files, reading):
        raise ValueError(
            "this is a folder with no table named after a device, such as head.csv or "
            f"LeftHand.csv. Name a recording, or say which file is which with {argument('device')}"
            f", as in device={{{min(files, default='wand')!r}: 'right'}}."
        )
    return {device: files[name] for device, name in devices.assign(sorted(files), reading).items()}


def streams_of(table: Table, origin: str, reading: Reading) -> Found:
    """`origin` follows the number of a line in messages."""
    reading.attrs.setdefault("source", "table")
    table = rows.chosen(table, reading)
    exact = loggers.recognise(table, reading)
    columns = mapping.columns_of(table.names, reading, table)
    if isinstance(listed := reading.given.get("columns"), list):
        table.names, table.named = listed + [""] * (len(table.names) - len(listed)), len(listed)
    arranged = layout.arrange(table, columns, reading)
    posed = _with_positions(table, arranged, reading)
    owners = {i: d for d, own in posed.items() for parts in own.values() for i in parts.values()}
    layout.state_units(columns.roles, list(owners), reading)
    has_pose = layout.has_position(table, posed)
    kinds = [role.kind if role else "" for role in columns.roles]
    # ROS names a device in a column called child_frame_id.
    first = [table.cell(int(np.argmax(has_pose)), i) for i in range(len(kinds))]
    clocks = {i for i, kind in enumerate(kinds) if kind in CLOCKS}
    clocks -= {i for i in clocks if kinds[i] == "frame" and not NUMBER.fullmatch(first[i])}
    others = [i for i in range(len(kinds)) if i not in owners and i not in clocks]

    is_single = list(posed) in ([""], ["hand"])
    by_label = rows.by_device(table, others, has_pose, reading) if is_single else {}
    if reading.labels and not by_label and not table.has_devices:
        names = [mapping.label_of(name) for name in table.names if name]
        known = [*columns.labels, *filter(None, posed), *dict.fromkeys(names)]
        devices.doubt_unmatched(known, reading, is_fatal=is_single)
    lead: Rows | slice = max(by_label.values(), key=len) if by_label else slice(None)
    stamps = timing.choose(table, columns.roles, lead, reading)
    keep = rows.with_data(table, stamps, list(owners), has_pose, reading)
    streams = {d: layout.stream_of(table, columns, own, keep, reading) for d, own in posed.items()}
    numbers = [i for i in owners if not kinds[i].endswith(("tracked", "lost"))]
    table.check([*numbers, *([] if stamps.column is None else [stamps.column])], keep)
    rows.check_short(table, owners, keep, reading)
    for own in arranged.values():
        for column in own.get(("button_bits", ""), {}).values():
            for device, stream in streams.items():
                layout.add_button_bits(stream, device, table.numbers(column))
    _doubt_ownerless(table, columns, arranged.get("", {}), streams, keep, reading)

    if by_label:
        (whole,) = streams.values()
        streams = dict.fromkeys(by_label, whole)
    kept = {
        d: by_label[d][keep[by_label[d]]] if by_label else np.flatnonzero(keep) for d in streams
    }
    lines, word = table.lines, table.line_word  # so that a stream does not keep the cells alive
    for stream in streams.values():
        stream.time, stream.place = stamps.offsets, lambda row: f"{word} {lines[row]}{origin}"
    if by_label or not keep.all():
        streams = {d: own.take(kept[d], may_share=True) for d, own in streams.items()}
    if not exact and "take" not in reading.given:
        main = "head" if "head" in streams else max(kept, key=lambda device: len(kept[device]))
        may_be_devices = is_single and not by_label
        rows.refuse_mixed(table, streams[main].position, kept[main], others, may_be_devices)
    start, time = timing.in_seconds(stamps, lead, reading)
    for device, stream in streams.items():
        stream.time = time if len(kept[device]) == len(time) else time[kept[device]]
        if stamps.column is None:
            stream.time = np.arange(len(stream.time)) / reading.known("rate")
    if not exact:
        streams = {device: rows.own_turns(stream) for device, stream in streams.items()}
        _note_unused([table.names[i] for i in others if table.names[i]], streams, reading)
    return Found(streams, start, layout.unity_hint(table, posed), exact)


def _with_positions(table: Table, arranged: layout.Layout, reading: Reading) -> layout.Layout:
    """The devices that have a position. If there is one, what names no device is its own."""
    posed = {
        device: own
        for device, own in arranged.items()
        if any(kind in ("position", "joint_position") for kind, _ in own)
    }
    if not posed:
        named = [name for name in table.names if name]
        found = f"among {devices.listed(named)}" if named else "with no header"
        raise ValueError(
            f"found no position columns {found}. Give them usual names, such as time, left_x or "
            f"head_qw, with {argument('columns')}; or name a body with {argument('device')}."
        )
    if "" in posed and len(posed) > 1:
        column = min(arranged.pop("").get(("position", ""), {"": 0}).values())
        del posed[""]
        if "head" not in posed:
            reading.doubt(
                "left out a position that names no device. If it is the head's, give "
                f"device={{{mapping.label_of(table.names[column])!r}: 'head'}}, or name its "
                f"columns with {argument('columns')}."
            )
    elif len(posed) == 1 and "" not in posed:
        posed = {device: arranged.get("", {}) | own for device, own in posed.items()}
    return posed


def _doubt_ownerless(
    table: Table,
    columns: mapping.Columns,
    shared: layout.Own,
    streams: dict[str, Stream],
    keep: Flags,
    reading: Reading,
) -> None:
    """Of several devices, any may be meant by a rotation or a flag that names none."""
    lacks_rotation = any(stream.rotation is None for stream in streams.values())
    for (kind, _), parts in shared.items() if len(streams) > 1 else ():
        is_flag = kind in ("tracked", "lost")
        has_losses = (
            is_flag and not layout.flags_of(table, columns, parts, keep, Reading())[keep].all()
        )
        if has_losses or (kind == "rotation" and lacks_rotation):
            reading.doubt(
                f"left out {devices.listed(table.names[i] for i in parts.values())}, for want of "
                f"a device in the name. Say whose it is with {argument('columns')}, as in "
                f"columns={{{table.names[min(parts.values())]!r}: "
                f"'right_{kind if is_flag else 'rotation_' + min(parts, key=parts.__getitem__)}'}}."
            )


def _note_unused(unused: list[str], streams: dict[str, Stream], reading: Reading) -> None:
    if unused:
        reading.note("other_columns", devices.listed(unused, 12))
    for device, stream in streams.items() if not {"rotation"} & reading.given.keys() else ():
        own = [name for name in unused if device_of(name)[0] == device]
        if stream.rotation is None and len(own) >= 3 and not reading.labels:
            reading.doubt(
                f"found no rotation for the {device or 'device'}. If it is in "
                f"{devices.listed(own, 4)}, say so with {argument('columns')}; if there is none, "
                "give rotation='none'."
            )
