"""How the commands print tables and write results."""

import argparse
import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from locotune.core import display, memory
from locotune.core.files import check_destination, replacing, replacing_from_memory
from locotune.core.inputs import MOTION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURES = (".png", ".svg", ".pdf")
_CSV_ROWS_AT_ONCE = 1 << 16


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-f", "--force", action="store_true", help="replace the output if it exists"
    )


def check_output(output: Path, source: Path, force: bool) -> None:
    """Fail before the work and not after it. Not even --force replaces the recording being read."""
    if output.exists() and source.exists() and output.samefile(source):
        raise ValueError(f"{output} is the recording itself. Choose another name for the output.")
    if output.exists() and source.is_dir() and output.resolve().parent.samefile(source):
        raise ValueError(f"{output} is a part of the recording. Write to another folder.")
    check_destination(output, force)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    print(display.table([[_printable(cell) for cell in row] for row in rows]))


def print_text(text: str) -> None:
    print("\n".join(map(_printable, text.split("\n"))))


def _printable(cell: object) -> str:
    """Text from a file must neither steer the terminal nor fail in its encoding."""
    text = "".join(c if c.isprintable() else " " for c in str(cell))
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def print_extremes(result: xr.Dataset, metric: str) -> None:
    """Print the sets with the lowest and the highest `metric`, and all their metrics."""
    sets, diverged = result["diverged"].size, int(result["diverged"].sum())
    print(f"{sets:,} set{'s' * (sets > 1)} of {result.attrs['model']}, {diverged:,} diverged")
    if diverged == sets:
        return
    score = result[metric].values
    if np.isnan(score).all():
        raise ValueError(
            f"{metric} is NaN for every set: what it measures never happens on this input."
        )
    extremes = []
    for pick in (np.nanmin, np.nanmax)[:sets]:
        index = np.unravel_index(np.argmax(score == pick(score)), score.shape)
        extremes.append(result.isel(dict(zip(result[metric].dims, index, strict=True))))
    names = [*result.coords, *(name for name in result.data_vars if name != "diverged")]
    heading = [("", f"lowest {metric}", f"highest {metric}")] if sets > 1 else []
    print_table(
        [*heading, *((name, *(with_unit(one[name]) for one in extremes)) for name in names)]
    )


def with_unit(value: xr.DataArray) -> str:
    if "units" not in value.attrs:  # a label
        return str(value.item())
    return f"{float(value):.4g} {value.attrs['units']}".removesuffix(" 1")


def unused_picture(stem: str) -> Path:
    names = (Path(f"{stem}{f'-{n}' * (n > 1)}.png") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise ValueError(f"{path} is to be a picture, so it must end in {', '.join(PICTURES)}.")


@contextmanager
def picture(path: Path, force: bool) -> Iterator["Figure"]:
    """Give a figure to draw on, and then write it."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 5.5), dpi=130, layout="constrained")
    yield figure
    with replacing(path, force) as temporary:
        figure.savefig(temporary, format=path.suffix[1:].lower())


def write_picture(result: xr.Dataset, metric: str, path: Path, force: bool, **options: Any) -> None:
    from locotune import plot
    from locotune.core.axes import plain

    values = result[metric].squeeze()
    rate = f" at {result.attrs['rate']:g} Hz" if "rate" in result.attrs else ""
    with picture(path, force) as figure:
        several = MOTION in values.dims
        draw = plot.heatmap if values.ndim == 2 and not several else plot.curve
        draw(values, ax=figure.subplots(), **options)
        on = f"{values.sizes[MOTION]} recordings" if several else result.attrs["input"]
        figure.suptitle(plain(f"{result.attrs['model']} on {on}{rate}"))


def write_netcdf(result: xr.Dataset, path: Path, force: bool) -> None:
    import h5netcdf
    from xarray.backends import H5NetCDFStore

    memory.require(2 * result.nbytes, f"writing {path}", "Compute fewer metrics, or write .csv.")
    # Given anything but a name, the to_netcdf of older xarray ignores its engine.
    with replacing_from_memory(path, force) as image, h5netcdf.File(image, "w") as file:
        result.dump_to_store(H5NetCDFStore(file, mode="w"))


def write_csv(result: xr.Dataset, path: Path, force: bool) -> None:
    """A row for each set, written in pieces so that a large grid is never expanded whole."""
    sets = result["diverged"]
    names = [*sets.dims, *result.data_vars]
    with replacing(path, force) as temporary, temporary.open("w", newline="") as stream:
        for start in range(0, sets.size, _CSV_ROWS_AT_ONCE):
            flat = np.arange(start, min(start + _CSV_ROWS_AT_ONCE, sets.size))
            index = np.unravel_index(flat, sets.shape or (1,))
            rows = result.isel(
                {dim: xr.Variable("row", i) for dim, i in zip(sets.dims, index, strict=False)}
            )
            table = (rows if sets.dims else rows.expand_dims("row")).to_dataframe()[names]
            if MOTION in table:  # a spreadsheet would run a file's name as a formula
                table[MOTION] = table[MOTION].replace(r"^([-+=@\t\r])", r"'\1", regex=True)
            table.to_csv(stream, header=start == 0, index=False, float_format="%.9g")
