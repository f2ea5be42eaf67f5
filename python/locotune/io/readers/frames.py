"""Tables that pandas holds or reads: DataFrames, Parquet, workbooks, and records in JSON."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from locotune.core import memory
from locotune.io.readers import text
from locotune.io.readers.cells import Cells, Table
from locotune.io.readers.dialect import check_width

DEEPEST_JSON = 64

_JSON_GROWTH = 12
_NESTED = (dict, list, tuple, np.ndarray)
_TOO_DEEP = f"the JSON is nested more than {DEEPEST_JSON} deep, which is the limit."
_NAMING_KEYS = ("handedness", "side", "hand", "type", "name")  # of an object in a list


def from_frame(frame: pd.DataFrame, lines: Any = None) -> Table:
    if any(frame.index.names) or frame.index.dtype.kind in "fMm":
        name = None if any(frame.index.names) else "time"
        frame = frame.reset_index(names=name, allow_duplicates=True)
    found = [pair for label, own in frame.items() for pair in _columns(_name(label), own)]
    check_width(len(found))
    if not found or not len(frame):
        raise ValueError("this is not a recording: it has no rows.")
    names, columns = map(list, zip(*found, strict=True))
    places = np.arange(len(frame)) if lines is None else np.asarray(lines)
    counts = np.full(len(frame), len(names))
    return Table(names, columns, places, counts, "row" if lines is None else "line")


def _name(label: Any) -> str:
    parts = label if isinstance(label, tuple) else () if isinstance(label, int) else (label,)
    return " ".join(str(part).strip() for part in parts if not str(part).startswith("Unnamed:"))


def _columns(name: str, column: pd.Series) -> list[tuple[str, Cells]]:
    """One column, or one for each leaf of the objects in it."""
    if column.dtype != object or not any(isinstance(x, _NESTED) for x in column):
        return [(name, _cells(column))]
    leaves = _flat([{name: value} for value in column])
    return [(key, _cells(own)) for key, own in leaves.items()]


def _cells(column: pd.Series) -> Cells:
    try:
        cells = pa.array(column, from_pandas=True)
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        is_plain = pa.types.is_primitive(cells.type) and not pa.types.is_null(cells.type)
        return cells if is_plain else cells.cast(pa.string())
    except (pa.ArrowException, OverflowError):  # of mixed or unknown types
        return pa.array([None if pd.isna(x) else str(x) for x in column], pa.string())


def _leaves(node: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if len(path) > DEEPEST_JSON:
        raise ValueError(_TOO_DEEP)
    node = node.tolist() if isinstance(node, np.ndarray) else node
    if isinstance(node, dict):
        for key, value in node.items():
            yield from _leaves(value, (*path, str(key)))
    elif not isinstance(node, list | tuple):
        yield ".".join(path), node
    elif len(node) in (3, 4) and not any(isinstance(x, _NESTED) for x in node):
        yield ".".join(path), " ".join(map(str, node))
    else:
        for place, item in enumerate(node):
            names = [item.get(key) for key in _NAMING_KEYS] if isinstance(item, dict) else []
            own = next((name for name in names if isinstance(name, str)), str(place))
            yield from _leaves(item, (*path, own))


def _flat(records: list[Any]) -> pd.DataFrame:
    """A column for each path, such as hands.left.position. Three or four numbers are a vector."""
    rows = [dict(_leaves(record, ())) for record in records]
    check_width(width := len({key for row in rows for key in row}))
    memory.require(24 * width * len(rows), "its table", text.SHORTER)
    return pd.DataFrame(rows, dtype=object)


def parse_json(data: bytes) -> tuple[Any, list[int] | None]:
    """A document; or the values of JSON Lines, and the line of each."""
    memory.require(_JSON_GROWTH * len(data), "reading its JSON", text.SHORTER)
    lines = {i + 1: line for i, line in enumerate(data.split(b"\n")) if line.strip()}
    values: dict[int, Any] = {}
    try:
        for number, line in lines.items():
            try:
                values[number] = json.loads(line.rstrip(b", "))
            except json.JSONDecodeError as error:
                if not values:
                    return json.loads(data), None
                if number < max(lines) or data.endswith(b"\n"):  # the last may have been cut off
                    error.lineno = number
                    raise
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"the JSON is cut off or not valid at line {error.lineno}, column {error.colno}: "
            f"{error.msg}."
        ) from None
    return ([*values.values()], [*values]) if len(values) > 1 else (values.popitem()[1], None)


def from_records(document: Any, lines: list[int] | None) -> Table:
    """A list of objects, which may be the longest list in an object."""
    own = document.values() if isinstance(document, dict) else [document]
    lists = [x for x in own if isinstance(x, list) and all(isinstance(row, dict) for row in x)]
    if not any(lists):
        list(_leaves(document, ()))  # to name the limit, if it is too deep
        raise ValueError(
            "this JSON is not a recording: it has no list of an object for each frame, and "
            "neither IWER's 'schema' and 'frames' nor A-Frame's 'poses'."
        )
    return from_frame(_flat(max(lists, key=len)), lines)


def read_parquet(path: Path) -> Table:
    try:
        about = pyarrow.parquet.read_metadata(path)
        check_width(about.num_columns)
        memory.require(32 * about.num_rows * about.num_columns, f"reading {path}", text.SHORTER)
        return from_frame(pd.read_parquet(path))
    except (pa.ArrowException, OSError, KeyError, TypeError) as error:
        raise ValueError(f"the Parquet file is damaged ({error}). Copy it again.") from None


def is_workbook(path: Path, opening: bytes) -> bool:
    if opening.startswith(b"PK\x03\x04") and zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
                found = not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())
        except (zipfile.BadZipFile, NotImplementedError):
            return False
        memory.require(4 * size, f"reading {path}", text.SHORTER)
        return found
    return opening.startswith(b"\xd0\xcf\x11\xe0")


def sheets(path: Path) -> dict[str, bytes]:
    """Each sheet as CSV, since it may have all the titles and notes that one has."""
    text.require_packages(path, "a workbook", python_calamine="python-calamine")
    from python_calamine import CalamineError

    try:
        with path.open("rb") as stream:
            book = pd.read_excel(stream, None, header=None, engine="calamine", na_filter=False)
    except (CalamineError, OverflowError) as error:
        raise ValueError(f"the workbook cannot be read ({error}). Save it as CSV.") from None
    return {
        name: own.to_csv(header=False, index=False, lineterminator="\n").encode()
        for name, own in book.items()
    }
