"""The exports of optical motion capture: Motive's and Vicon's CSV, TRC, and C3D.

Each names its bodies or markers. Those that are devices get usual names, and the rest none.
"""

import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from locotune.core import memory
from locotune.io.readers import delimited, devices, dialect, frames, text
from locotune.io.readers.cells import NUMBER, Table
from locotune.io.readers.names import unit_of
from locotune.io.readers.reading import METRES, Reading

Header = list[list[str]]  # rows of cells
Column = tuple[str, str]  # whose it is, and what: such as "position x"

_VICON_SECTIONS = rb"Trajectories|Segments|Objects|Devices|Joints|Model Outputs|Events"
_VICON = re.compile(rb'(?im)^[" ]*(%s)[,;\t" ]*\n[\s,;"]*\d[\d.,;\t" ]*$' % _VICON_SECTIONS)
_TITLE = re.compile(rb'(?im)^[" ]*(Format Version(?=.*Frame Rate)|PathFileType)')
_VICON_PARTS = {prefix + axis: f"position {axis}" for prefix in ("", "t") for axis in "xyz"}
_VICON_PARTS |= {f"r{axis}": f"rotation {axis}" for axis in "xyzw"}


def read_text(data: bytes, reading: Reading) -> Table | None:
    """None if the text is no such export."""
    if found := _TITLE.search(data[:4096]):
        read = _trc if found[1].lower() == b"pathfiletype" else _motive
    elif found := _VICON.search(data[:4096]):
        read = _vicon
    else:
        return None
    skipped = data.count(b"\n", 0, found.start())
    if read is _vicon:
        skipped, data = _vicon_section(data, reading)
    else:
        data = data[found.start() :]
    lines = data[: dialect.OPENING].decode(errors="replace").split("\n")[:100]
    separator = dialect.separator_of([line for line in lines[2:] if line] or lines, reading)
    rows = {i: dialect.cells_of(line, separator) for i, line in enumerate(lines)}
    rows = {i: cells for i, cells in rows.items() if any(cells)}
    first = next((i for i in list(rows)[3:] if any(map(NUMBER.fullmatch, rows[i][:2]))), 0)
    if len(header := [cells for i, cells in rows.items() if i < first]) < 4:
        raise ValueError("its header is cut off, or no rows follow it. Export it again.")
    dialect.check_width(width := max(map(len, header)))
    reading.state("the format's convention", handedness="right")
    columns = read([cells + [""] * (width - len(cells)) for cells in header], reading)
    sample = [cells for i, cells in rows.items() if i >= first]
    table = delimited.read(data, dialect.of_rows(separator, [""] * width, first, sample, reading))
    table.lines += skipped
    return _named(table, columns, reading)


def _state_rate(cell: object, reading: Reading) -> None:
    rate = pd.to_numeric(str(cell).replace(",", "."), errors="coerce")
    if 0 < rate < 1e6:
        reading.state("the header", rate=float(rate))


def _state_length(cell: str, reading: Reading) -> None:
    if (unit := unit_of(cell)) in METRES:
        reading.state("the header", length_unit=unit)


def _motive(header: Header, reading: Reading) -> list[Column]:
    title, _kinds, names, *_, quantities, parts = header if len(header) > 4 else [[""]] * 5
    facts = {key.lower(): value for key, value in zip(title[::2], title[1::2], strict=False)}
    reading.attrs["source"] = "Motive export"
    reading.state("Motive's convention", up="y", angle_unit="deg", time_unit="s")
    _state_length(facts.get("length units", ""), reading)
    if sorted(order := facts.get("rotation type", "").lower()) == list("xyz"):
        reading.assume("rotation", order, f"the header says {order.upper()}, not about which axes")
    if facts.get("coordinate space", "").lower() == "local":
        reading.doubt("a bone's pose is relative to its parent's. Export it in global space.")
    if not any(part.lower().startswith("time") for part in parts):
        _state_rate(facts.get("export frame rate"), reading)
    return [
        (name, f"{quantity} {part}".lower()) if len(part) == 1 else ("", part)
        for name, quantity, part in zip(
            dialect.spanned(names), dialect.spanned(quantities), parts, strict=True
        )
    ]


def _vicon_section(data: bytes, reading: Reading) -> tuple[int, bytes]:
    """Of the tables in an export, the first with poses and the wanted names; and its line."""
    starts = [found.start() for found in _VICON.finditer(data)]
    spans = zip(starts, [*starts[1:], len(data)], strict=True)
    posed = [(a, b) for a, b in spans if re.match(rb'(?i)[" ]*(Tra|Seg|Obj)', data[a : a + 9])]
    if not posed:
        raise ValueError(
            "this Vicon export has no poses. Export Trajectories, Segments or Objects."
        )

    def holds(span: tuple[int, int]) -> int:
        names = data[span[0] : min(span[1], span[0] + 100_000)].decode(errors="replace").lower()
        return sum(label in names for label in reading.labels)

    start, stop = max(posed, key=holds)
    return data.count(b"\n", 0, start), data[start:stop]


def _vicon(header: Header, reading: Reading) -> list[Column]:
    _section, rate, names, parts, *units = header
    reading.attrs["source"] = "Vicon export"
    reading.state("Vicon's convention", up="z")
    _state_rate(rate[0], reading)
    kinds = [_VICON_PARTS.get(part.lower(), "") for part in parts]
    for kind, unit in zip(kinds, units[0] if units else (), strict=False):
        if kind == "position x":
            _state_length(unit, reading)
        elif kind == "rotation x" and "rotation w" not in kinds:
            reading.state("the header", angle_unit="deg" if unit_of(unit) == "deg" else "rad")
            reading.assume("rotation", "vector", "Vicon's helical angles and Euler's look alike")
    names = [re.sub(r"^Global Angle( \(.*\))? ", "", name) for name in dialect.spanned(names)]
    return [("", "frame"), *zip(names[1:], kinds[1:], strict=True)]


def _trc(header: Header, reading: Reading) -> list[Column]:
    _title, keys, values, names, *parts = header
    axes = "".join(part[:1] for row in parts[:1] for part in row[2:]).lower()
    if axes.replace("xyz", "") or any(row[0][:1].lower() in ("x", "y", "z") for row in parts):
        raise ValueError("its columns do not run Frame#, Time, X1, Y1, Z1, ... Export it again.")
    facts = dict(zip(map(str.lower, keys), values, strict=True))
    reading.attrs["source"] = "TRC file"
    _state_rate(facts.get("datarate"), reading)
    _state_length(facts.get("units", ""), reading)
    markers = [(name, f"position {axis}") for name in filter(None, names[2:]) for axis in "xyz"]
    return [("", "frame"), ("", "time"), *markers]


def is_c3d(opening: bytes) -> bool:
    return len(opening) >= 512 and opening[0] < 9 and opening[1] == 0x50 and 0 in opening[2:24]


def read_c3d(path: Path, reading: Reading) -> Table:
    text.require_packages(path, "a C3D file", c3d="c3d")
    import c3d

    memory.require(12 * path.stat().st_size, f"reading {path}", text.SHORTER)
    try:
        with path.open("rb") as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of analog channels and other things unread
            file = c3d.Reader(stream)
            if not file.point_used:
                raise ValueError("it has no markers")
            points = np.array([own for _, own, _ in file.read_frames()], np.float64)
            if len(points) < file.frame_count:
                raise ValueError(f"it holds {len(points):,} of {file.frame_count:,} frames")
            names = [name.strip() for name in file.point_labels][: points.shape[1]]
            unit = file.get("POINT:UNITS")
            _state_length(unit.string_value if unit else "", reading)
            _state_rate(file.point_rate, reading)
    except Exception as error:  # the library raises whatever its parsing runs into
        raise ValueError(
            f"the C3D file cannot be read ({error!s:.100}). Export it again."
        ) from None
    reading.attrs["source"] = "C3D file"
    reading.state("the format's convention", handedness="right")
    places = np.where(points[..., 3:4] < 0, np.nan, points[..., :3]).reshape(len(points), -1)
    table = frames.from_frame(pd.DataFrame(np.c_[np.arange(len(points)), places]))
    markers = [(name, f"position {axis}") for name in names for axis in "xyz"]
    return _named(table, [("", "frame"), *markers], reading)


def _named(table: Table, columns: list[Column], reading: Reading) -> Table:
    columns = columns[: len(table.names)]
    labels = [*dict.fromkeys(label for label, what in columns if what == "position x")]
    if not labels:
        raise ValueError("it has no positions. Export them too.")
    bodies = [label for label, what in columns if what == "rotation x"] or labels
    found = devices.among_markers(labels, bodies, reading)
    owners = {label: device for device, label in found.items()}
    table.names = [""] * len(table.names)
    for i, (label, what) in enumerate(columns):
        name = f"{owners[label]} {what}" if label in owners else "" if label else what
        table.names[i] = name if what and name not in table.names else ""
    table.has_devices, table.named = True, 0
    if not reading.known("up"):
        _assume_up(table, next(iter(found)), reading)
    return table


def _assume_up(table: Table, device: str, reading: Reading) -> None:
    """TRC and C3D keep the laboratory's axes, and do not say what those are."""
    scale = METRES[reading.known("length_unit") or "mm"]
    places = {axis: table.numbers(table.find(f"{device} position {axis}")) for axis in "yz"}
    fits = [axis for axis, own in places.items() if 0.6 < scale * pd.Series(own).median() < 2.4]
    if len(fits) == 1:
        reading.assume("up", fits[0], "the height is a person's that way")
    else:
        usual = "z" if "C3D" in reading.attrs["source"] else "y"
        reading.assume("up", usual, "that is usual for the format")
