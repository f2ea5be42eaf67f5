"""Open a table by its content, whatever the file's name."""

import re
from pathlib import Path
from typing import Any

from locotune.io.readers import delimited, dialect, frames, mocap, text, webxr
from locotune.io.readers.cells import Table
from locotune.io.readers.devices import listed
from locotune.io.readers.dialect import Score
from locotune.io.readers.reading import Reading, argument


def open_file(path: Path, reading: Reading, score: Score) -> Table | dict[str, Any]:
    """A table, or the document of a WebXR recorder."""
    opening = text.opening(path)
    if opening.startswith(b"PAR1"):
        return frames.read_parquet(path)
    if mocap.is_c3d(opening):
        return mocap.read_c3d(path, reading)
    if frames.is_workbook(path, opening):
        return _sheet(path, reading, score)
    data = text.read(path, reading.given.get("encoding"))
    start = data[:4096]
    if not data or data.isspace():
        raise ValueError(f"it is empty. {text.FORMATS}")
    if re.match(rb"\s*HIERARCHY\s+ROOT", start):
        raise ValueError(
            "this is a BVH skeleton animation, which locotune does not read. Export the world "
            "positions of the head and the hands as a table, for example with bvh2csv."
        )
    if re.match(rb"\s*(\{|\[\s*[\[{\]])", start) or re.search(rb'(?m)^\{\s*"', start):
        document, lines = frames.parse_json(data)
        return document if webxr.is_recording(document) else frames.from_records(document, lines)
    return _from_text(data, reading, score)


def open_table(path: Path, reading: Reading, score: Score) -> Table:
    if not isinstance(table := open_file(path, reading, score), Table):
        raise ValueError("this is a WebXR recording, and not a table. Load it by itself.")
    return table


def _from_text(data: bytes, reading: Reading, score: Score) -> Table:
    export = mocap.read_text(data, reading)
    return export or delimited.read(data, dialect.sniff(data, reading, score))


def _sheet(path: Path, reading: Reading, score: Score) -> Table:
    """The sheets that hold poses are the workbook's takes."""
    sheets = {name: data for name, data in frames.sheets(path).items() if data.strip()}
    if not sheets:
        raise ValueError("the workbook is empty.")

    def has_poses(data: bytes) -> bool:
        try:
            opening = data[: dialect.OPENING + 1]
            return score(_from_text(opening, Reading(**reading.given), score).names) > 0
        except ValueError:
            return False

    names = [name for name in sheets if len(sheets) > 1 and has_poses(sheets[name])]
    names = names or [max(sheets, key=lambda name: len(sheets[name]))]
    if len(names) > 1 and "take" not in reading.given:
        reading.doubt(
            f"read the first of the sheets {listed(names)}. Choose with {argument('take')}."
        )
    name = names[reading.use_take(len(names)) if len(names) > 1 else 0]
    reading.note("sheet", name)
    table = _from_text(sheets[name], reading, score)
    table.line_word = "row"
    return table
