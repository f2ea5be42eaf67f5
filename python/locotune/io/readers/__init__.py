"""Read a recording. Each format has a module, and `load` chooses among them by content."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.errors import FormatError, TooLargeError
from locotune.core.files import PathLike, as_path
from locotune.io.journal import check_finished

_FORMATS = (
    "locotune reads its own HDF5, .bsor, .xror, IWER and A-Frame JSON, TUM, CSV and TSV tables, "
    "and folders of a table for each device."
)
_PACKED = {
    b"PK\x03\x04": "a zip archive or a spreadsheet's workbook. Unpack it, or save it as CSV.",
    b"\xd0\xcf\x11\xe0": "a spreadsheet's workbook. Save it as CSV.",
    b"\x89LTJ": "a capture's journal. Name it OUT.h5.journal, and run: locotune recover OUT.h5",
    b"\x1f\x8b": "compressed with gzip. Unpack it first.",
}


def load(
    path: PathLike,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    title_rows: int | None = None,
    columns: Sequence[str | None] | Mapping[Any, str | None] | None = None,
    device: str | Mapping[Any, str] | None = None,
    time_column: str | None = None,
    time_unit: str | None = None,
    rate: float | None = None,
    length_unit: str | None = None,
    rotation: str | None = None,
    angle_unit: str | None = None,
    handedness: str | None = None,
    up: str | None = None,
    forward: str | None = None,
    frozen_after: float | None = None,
) -> xr.Dataset:
    """Read a recording as a motion. The format is recognised by the content, not the name.

    It can be locotune's HDF5, .bsor, .xror, IWER or A-Frame JSON, TUM, a CSV or TSV table, or a
    folder with a table for each device. What a file does not state is inferred, and recorded in
    the attributes `inferred_*`. Weak evidence gives a warning, and a file that cannot be read
    raises `FormatError`. Each argument overrides an inference, and describes the file.

    Parameters
    ----------
    separator, decimal
        One character each. A space stands for any run of blanks.
    title_rows
        The number of lines before the header.
    columns
        Usual names, such as "time" or "left_qw": a list for all columns, or a dict from the
        file's names. None leaves a column out.
    device
        "head", "left" or "right" for a file of one device; or a dict from the file's own labels.
    time_column, time_unit
        The clock's column, and "s", "ms", "us", "ns", "ticks" (of 100 ns) or "days".
    rate
        Frames per second. Time then goes by a column of frame numbers, or else by the row.
    length_unit
        "m", "cm", "mm" or "in".
    rotation, angle_unit
        "xyzw", "wxyz", "euler" (Unity's), an order of turns such as "zyx", or "none"; and "deg"
        or "rad".
    handedness, up, forward
        "left" or "right", and axes such as "y" or "-z".
    frozen_after
        A position that repeats exactly for longer than this many seconds is lost tracking.
    """
    options = {key: value for key, value in locals().items() if key in (load.__kwdefaults__ or ())}
    from locotune.io.readers.reading import Reading

    file, reading = as_path(path), Reading(**options)
    check_finished(file)
    if file.exists() and not file.is_file() and not file.is_dir():
        raise FormatError(f"{file} is not a plain file. Name a recording.")
    # Results store the name as text, which a file name in another encoding is not.
    name = (file.name or file.resolve().name).encode(errors="replace").decode()
    try:
        with np.errstate(all="ignore"):  # lost poses are NaN, and damaged ones anything
            motion = _reader(file)(file, reading)
    except (TooLargeError, FormatError):
        raise
    except ValueError as error:
        raise FormatError(f"{file}: {error}") from error
    for doubt in reading.doubts:
        warnings.warn(f"{name}: {doubt}", stacklevel=2)
    motion.encoding["source"] = name
    return motion


def _reader(file: Path) -> Callable[..., xr.Dataset]:
    from locotune.io.readers import bsor, hdf5, table, text, webxr, xror

    if file.is_dir():
        return table.read_folder
    with file.open("rb") as stream:
        opening = stream.read(4096)
    for magic, read in ((hdf5.MAGIC, hdf5.read), (bsor.MAGIC, bsor.read)):
        if opening.startswith(magic):
            return read
    if xror.is_xror(opening):
        return xror.read
    for magic, what in _PACKED.items():
        if opening.startswith(magic):
            raise FormatError(f"{file} is not a recording: it is {what}")
    start = text.as_utf8(opening)
    if not start.strip() and len(opening) < 4096:
        raise FormatError(f"{file} is empty. {_FORMATS}")
    if b"\0" in start.rstrip(b"\0") or not start.strip(b"\0"):
        raise FormatError(f"{file} is not a recording: it starts with {opening[:8]!r}. {_FORMATS}")
    is_json = re.match(rb"\s*(\{|\[\s*[\[{\]])", start) or re.search(rb'(?m)^\{\s*"', start)
    return webxr.read if is_json else table.read
