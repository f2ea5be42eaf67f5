"""Read a recording. Each format has a module, and `load` chooses among them by content."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from locotune.core.errors import FormatError, TooLargeError
from locotune.core.files import PathLike, as_path
from locotune.io.journal import check_finished

if TYPE_CHECKING:
    from locotune.io.readers.reading import Reading


def load(
    path: PathLike | pd.DataFrame,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    title_rows: int | None = None,
    columns: Sequence[str | None] | Mapping[Any, str | None] | None = None,
    device: str | Mapping[Any, str] | None = None,
    take: int | None = None,
    where: Mapping[str, Any] | None = None,
    time_column: str | None = None,
    time_unit: str | None = None,
    time_format: str | None = None,
    rate: float | None = None,
    length_unit: str | None = None,
    rotation: str | None = None,
    angle_unit: str | None = None,
    handedness: str | None = None,
    up: str | None = None,
    forward: str | None = None,
    frozen_after: float | None = None,
    jumps: str | None = None,
) -> xr.Dataset:
    """Read a recording as a motion. The format is recognised by the content, not the name.

    It can be a table (a DataFrame, CSV, Parquet, Excel, JSON Lines, TUM, or an export of Motive or
    Vicon), a folder with a table for each device, TRC, C3D, .bsor, .xror, IWER or A-Frame JSON, or
    locotune's HDF5. What a file does not state is inferred, and recorded in the attributes
    `inferred_*`. Weak evidence gives a warning, as does a motion that no body can make. A file
    that cannot be read raises `FormatError`. Each argument describes the file, and overrides an
    inference.

    Parameters
    ----------
    separator, decimal
        One character each. A space stands for any run of blanks.
    encoding
        Such as "cp1252", for names or labels that are not in Unicode.
    title_rows
        The number of lines before the header.
    columns
        Usual names, such as "time" or "left_qw": a list for all columns, or a dict from the
        file's names. None leaves a column out.
    device
        "head", "left" or "right" for a file of one device; or a dict from the file's own labels:
        the names of bodies or markers, or numbers.
    take
        Which of several takes, from 0. A take ends where the clock starts again.
    where
        Keeps the rows with these values, as in {"player": 1}.
    time_column, time_unit
        The clock's column, and "s", "ms", "us", "ns", "ticks" (of 100 ns) or "days".
    time_format
        A format of `strptime`, for a clock such as 14:30:20-011.
    rate
        Frames per second. Time then goes by a column of frame numbers, or else by the row.
    length_unit
        "m", "cm", "mm" or "in".
    rotation, angle_unit
        "xyzw", "wxyz", "euler" (Unity's), an order of turns such as "zyx", "vector" (an axis
        times an angle) or "none"; and "deg" or "rad".
    handedness, up, forward
        "left" or "right", and axes such as "y" or "-z".
    frozen_after
        A position that repeats exactly for longer than this many seconds is lost tracking.
    jumps
        "break" (the default) marks the pose after a teleport as lost, and "keep" does not.
    """
    options = {key: value for key, value in locals().items() if key in (load.__kwdefaults__ or ())}
    from locotune.io.readers import body
    from locotune.io.readers.reading import Reading

    source = path if isinstance(path, pd.DataFrame) else as_path(path)
    reading, name = Reading(**options), "the DataFrame"
    if isinstance(source, Path):
        check_finished(source)
        # Results store the name as text, which a file name in another encoding is not.
        name = (source.name or source.resolve().name).encode(errors="replace").decode()
    try:
        with np.errstate(all="ignore"):  # lost poses are NaN, and damaged ones anything
            motion = body.check(_read(source, reading), reading)
    except TooLargeError:
        raise
    except ValueError as error:
        raise FormatError(f"{source if isinstance(source, Path) else name}: {error}") from error
    for doubt in reading.doubts.values():
        warnings.warn(f"{name}: {doubt}", stacklevel=2)
    motion.encoding["source"] = name
    return motion


def _read(source: Path | pd.DataFrame, reading: "Reading") -> xr.Dataset:
    from locotune.io.readers import bsor, formats, frames, hdf5, mapping, table, text, webxr, xror

    if not isinstance(source, Path):
        return table.read(table.streams_of(frames.from_frame(source), "", reading), "", reading)
    if source.is_dir():
        return table.read_folder(source, reading)
    if source.exists() and not source.is_file():
        raise ValueError("it is not a plain file. Name a recording.")
    opening = text.opening(source)
    for magic, read in ((hdf5.MAGIC, hdf5.read), (bsor.MAGIC, bsor.read)):
        if opening.startswith(magic):
            return read(source, reading)
    if xror.is_xror(opening):
        return xror.read(source, reading)
    if opening.startswith(b"\x89LTJ"):
        raise ValueError(
            "this is not a recording: it is a capture's journal. Name it OUT.h5.journal, and run: "
            "locotune recover OUT.h5"
        )
    content = formats.open_file(source, reading, mapping.scorer(reading))
    if isinstance(content, dict):
        return webxr.read(content, table.stem(source), reading)
    found = table.streams_of(content, "", reading)
    del content  # whose memory the motion can use
    return table.read(found, table.stem(source), reading)
