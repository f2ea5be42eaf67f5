"""Write a journal's contents in the HDF5 layout of io/storage.py, and check a file against them.

HDF5 is given open files, never names, which some of its releases misread on Windows.
"""

import io
import os
from pathlib import Path
from typing import Any

import numpy as np

from locotune.io.storage import (
    COORDINATE_KEY,
    DIMS_KEY,
    name_dimensions,
    storable,
    write_attributes,
)
from locotune.recorder.contents import BLOCK_ROWS, Contents
from locotune.recorder.samples import EVENT_COLUMNS, Column, Rows

_FILTERS = {"shuffle": True, "compression": "gzip", "compression_opts": 1, "fletcher32": True}


class _Output(io.FileIO):
    """Keeps failures from HDF5, which can crash after one, until `check` is called."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        left = memoryview(data)
        try:
            while left and not self.failure:
                left = left[super().write(left) :]
        except OSError as error:
            self.failure = error
        return len(data)

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = self.failure or error
            return 0

    def check(self) -> None:
        if self.failure:
            raise self.failure


def write(contents: Contents, path: Path) -> None:
    """Make a new file, and put it on the disk. Memory does not grow with the take."""
    with _Output(path, "x+") as output:
        try:
            _write_to(output, contents)
        finally:
            output.check()  # the cause of any error that HDF5 met afterwards
        os.fsync(output.fileno())
        if hasattr(os, "posix_fadvise"):  # so that the check reads the disk, and not the cache
            os.posix_fadvise(output.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _write_to(output: _Output, contents: Contents) -> None:
    import h5py

    # Each chunk is written once, whole, so a cache would only cost memory.
    with h5py.File(output, "w", track_order=True, libver=("v110", "v110"), rdcc_nbytes=0) as file:
        write_attributes(file, contents.attributes(), "the take")
        samples = _create_table(file, "time", contents.columns, contents.totals["samples"])
        events = _create_table(file, "event", EVENT_COLUMNS, len(contents.events))
        name_dimensions(file)
        for place, rows in contents.blocks():
            _fill(samples, place, rows)
            output.check()
        _fill(events, slice(None), contents.events)


def _create(file: Any, name: str, sizes: dict[str, int], dtype: Any) -> Any:
    rows, *rest = sizes.values()
    layout = {"chunks": (min(rows, BLOCK_ROWS), *rest), **_FILTERS} if rows else {}
    dataset = file.create_dataset(name, (rows, *rest), dtype, track_order=True, **layout)
    write_attributes(
        dataset, {DIMS_KEY: list(sizes), COORDINATE_KEY: np.uint8(name in sizes)}, name
    )
    return dataset


def _create_table(file: Any, dimension: str, columns: list[Column], rows: int) -> dict[str, Any]:
    import h5py

    datasets = {}
    for column in columns:
        for dim, labels in column.labels.items():
            if dim not in file:
                text = storable(labels, dim)
                _create(file, dim, {dim: len(labels)}, text.dtype)[:] = text
        sizes = {dimension: rows} | {dim: len(labels) for dim, labels in column.labels.items()}
        dtype = h5py.string_dtype(length=column.size) if column.letter == "S" else column.letter
        datasets[column.name] = _create(file, column.name, sizes, dtype)
        write_attributes(datasets[column.name], column.attrs, column.name)
    return datasets


def _fill(datasets: dict[str, Any], place: slice, rows: Rows) -> None:
    for name, dataset in datasets.items():
        dataset[place] = np.ascontiguousarray(rows[name]).view(dataset.dtype)


def holds(contents: Contents, path: Path) -> bool:
    """Whether this file opens, and has every sample, event, label and attribute, bit for bit."""
    import h5py

    try:
        with path.open("rb") as stream, h5py.File(stream, rdcc_nbytes=0) as file:
            return _has_description(file, contents) and _has_rows(file, contents)
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, AttributeError, OverflowError):
        return False


def _has_description(file: Any, contents: Contents) -> bool:
    labels = {dim: own for column in contents.columns for dim, own in column.labels.items()}
    return all(list(file[dim].asstr()) == own for dim, own in labels.items()) and all(
        _is_same(file.attrs[key], storable(value, key))
        for key, value in contents.attributes().items()
    )


def _has_rows(file: Any, contents: Contents) -> bool:
    datasets = {column.name: file[column.name] for column in contents.columns}
    checked = 0
    for place, rows in contents.blocks():
        if not all(_is_same(dataset[place], rows[name]) for name, dataset in datasets.items()):
            return False
        checked = place.stop
    lengths = {checked, contents.totals["samples"], *map(len, datasets.values())}
    return len(lengths) == 1 and all(
        _is_same(file[column.name][()], contents.events[column.name]) for column in EVENT_COLUMNS
    )


def _is_same(found: Any, expected: Any) -> bool:
    return np.asarray(found).tobytes() == np.asarray(expected).tobytes()
