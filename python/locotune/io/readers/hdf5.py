"""locotune's own files, as io/storage.py writes them."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from locotune.core import memory
from locotune.io.readers.reading import Reading
from locotune.io.storage import COORDINATE_KEY, DIMS_KEY, NETCDF_KEYS, VERSION, VERSION_KEY
from locotune.motion.schema import conform

MAGIC = b"\x89HDF\r\n\x1a\n"


def read(path: Path, reading: Reading) -> xr.Dataset:
    import h5py

    reading.allow_only("locotune's own HDF5")
    try:
        with h5py.File(path, "r") as file:
            return conform(_read_motion(file))
    except (OSError, KeyError, RuntimeError, TypeError, OverflowError) as error:
        reason = " ".join(str(error).split())
        raise ValueError(
            f"the HDF5 file is cut off or damaged ({reason}). Copy it again from its source."
        ) from error


def _read_motion(file: Any) -> xr.Dataset:
    import h5py

    attrs = _attributes(file)
    version = attrs.pop(VERSION_KEY, None)
    if version is None:
        hint = "Build one with make_motion and write it with save."
        if "result_version" in attrs:
            hint = "It is a sweep's result: open it with xarray.open_dataset."
        raise ValueError(f"this HDF5 file is not a locotune motion. {hint}")
    if not isinstance(version, int) or version != VERSION:
        raise ValueError(
            f"its format version is {version}, and this locotune reads {VERSION}. Upgrade locotune."
        )

    datasets = {}
    for name in file:
        node = file[name] if isinstance(file.get(name, getlink=True), h5py.HardLink) else None
        if isinstance(node, h5py.Dataset) and DIMS_KEY not in node.attrs and node.is_scale:
            continue  # it only names a dimension
        if (
            not isinstance(node, h5py.Dataset)
            or node.external
            or node.is_virtual
            or DIMS_KEY not in node.attrs
        ):
            raise ValueError(
                f"{name!r} is not a dataset held in this file with a {DIMS_KEY} attribute."
            )
        datasets[name] = node
    size = sum(node.dtype.itemsize * np.prod(node.shape, dtype=float) for node in datasets.values())
    memory.require(3 * size, str(file.filename), "Read a part of it with h5py.")

    variables: dict[str, xr.Variable] = {}
    coords: dict[str, xr.Variable] = {}
    for name, node in datasets.items():
        own = _attributes(node)
        dims, home = own.pop(DIMS_KEY), coords if own.pop(COORDINATE_KEY, False) else variables
        is_text = h5py.check_string_dtype(node.dtype) is not None
        home[name] = xr.Variable(
            dims, np.array(node.asstr()[()], str) if is_text else node[()], own
        )
    return xr.Dataset(variables, coords, attrs)


def _attributes(node: Any) -> dict[str, Any]:
    # The lists of dimension scales lie in a heap with no checksum, so they are never read.
    unread = NETCDF_KEYS if node.name != "/" and _has_scales(node) else ()
    return {key: _plain(node.attrs[key]) for key in node.attrs if key not in unread}


def _has_scales(node: Any) -> bool:
    return "DIMENSION_LIST" in node.attrs or "_Encoding" in node.attrs or node.is_scale


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, np.ndarray) and value.dtype.kind in "OS":
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value
