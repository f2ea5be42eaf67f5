"""Write a motion as HDF5 or CSV. docs/motion.md describes the layouts; readers/ reads them."""

import csv
import warnings
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.files import PathLike, as_path, replacing, replacing_from_memory
from locotune.motion.schema import DIMS, EXTRAS, conform

VERSION = 1
VERSION_KEY, DIMS_KEY, COORDINATE_KEY = (
    "locotune_motion_version",
    "locotune_dims",
    "locotune_coordinate",
)

LOG_VERSION_KEY = "locotune_log_version"  # of a game's log, which logs.py reads
GODOT_MARK = r"(?i)engine\W+godot"  # in the first line of such a log
# What netCDF, and so xarray, reads: HDF5's dimension scales, and the encoding of text.
NETCDF_KEYS = ("CLASS", "NAME", "DIMENSION_LIST", "REFERENCE_LIST", "_Encoding")
_BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable."

_CHUNK_BYTES = 1 << 18


def save(motion: xr.Dataset, path: PathLike, *, overwrite: bool = False) -> None:
    """Write a motion, with any further variables and attributes, to an HDF5 file.

    The file appears only once it is complete, and replaces another only with `overwrite`.
    """
    import h5py

    motion = conform(motion)
    # From version 1.10 on, HDF5 checksums the index of chunks as well as the chunks.
    with (
        replacing_from_memory(as_path(path), overwrite) as image,
        h5py.File(image, "w", track_order=True, libver=("v110", "v110")) as file,
    ):
        file.attrs[VERSION_KEY] = VERSION
        attrs = dict(motion.attrs)
        attrs.pop(VERSION_KEY, None)  # which xarray.open_dataset leaves on a motion
        write_attributes(file, attrs, "the motion")
        for name, variable in motion.variables.items():
            name = _checked_name(name)
            values = storable(variable.values, f"variable {name!r}")
            dataset = file.create_dataset(name, data=values, track_order=True, **_filters(values))
            dims = storable(np.array(variable.dims, object), "a dimension's name")
            dataset.attrs.create(DIMS_KEY, dims, dtype=dims.dtype)
            dataset.attrs[COORDINATE_KEY] = np.uint8(name in motion.coords)
            attrs = {k: v for k, v in variable.attrs.items() if k not in (DIMS_KEY, COORDINATE_KEY)}
            write_attributes(dataset, attrs, repr(name))
        for dim in motion.dims:
            _checked_name(dim)
        name_dimensions(file)


def name_dimensions(file: Any) -> None:
    """Give the datasets of an open file the dimension scales that netCDF, and so xarray, reads."""
    datasets = {name: file[name] for name in file}
    dims = {name: [dim.decode() for dim in own.attrs[DIMS_KEY]] for name, own in datasets.items()}
    sizes = {d: n for name in dims for d, n in zip(dims[name], datasets[name].shape, strict=True)}
    scales = {}
    for dim, size in sizes.items():
        if dim not in datasets:
            scales[dim] = file.create_dataset(dim, (size,), "f4")
            scales[dim].make_scale(f"{_BARE_DIMENSION}{size:10}")
        elif dims[dim] == [dim]:
            scales[dim] = datasets[dim]
            scales[dim].make_scale(dim)
    for name, dataset in datasets.items():
        if dataset.dtype.kind == "S":
            dataset.attrs["_Encoding"] = np.bytes_("utf-8")
        if name not in scales and scales.keys() >= set(dims[name]):
            for axis, dim in enumerate(dims[name]):
                dataset.dims[axis].attach_scale(scales[dim])


def _checked_name(name: Hashable) -> str:
    if not isinstance(name, str) or "/" in name or name in ("", "."):
        raise ValueError(f"cannot save anything named {name!r}. Use a name without '/'.")
    return name


def save_csv(motion: xr.Dataset, path: PathLike, *, overwrite: bool = False) -> None:
    """Write a motion as a table with a row for each frame, which `load` reads back.

    Aim poses, controls and joints come along. Attributes and other variables do not.
    """
    motion = conform(motion)
    columns = {"time_s": motion["time"].values}
    for name, dims in (DIMS | EXTRAS).items():
        if name in motion and set(motion[name].dims) == set(dims):
            values = motion[name].transpose(*dims).values
            labels = [motion[dim].values.astype(str) for dim in dims[1:]]
            for index in np.ndindex(values.shape[1:]):
                device, *rest = (own[i] for own, i in zip(labels, index, strict=True))
                if name in DIMS or device != "head":
                    columns[_column_name(name, device, rest)] = values[:, *index]
    if other := [str(name) for name in motion.data_vars if name not in DIMS | EXTRAS]:
        warnings.warn(f"CSV has no place for {', '.join(other)}. HDF5 keeps it.", stacklevel=2)
    # Times keep every digit, so that none comes to repeat. Nine are enough for float32.
    line = ",".join(["%r", *["%.9g"] * (len(columns) - 1), f"{VERSION}\n"])
    rows = max(_CHUNK_BYTES // len(columns), 1)
    with (
        replacing(as_path(path), overwrite) as temporary,
        temporary.open("w", encoding="utf-8", newline="") as stream,
    ):
        csv.writer(stream, lineterminator="\n").writerow([*columns, VERSION_KEY])
        for start in range(0, motion.sizes["time"], rows):
            block = np.stack([own[start : start + rows] for own in columns.values()], axis=1)
            stream.writelines(line % tuple(row) for row in block.tolist())


def _column_name(variable: str, device: str, labels: list[str]) -> str:
    """Such as left_position_x_m, left_button_menu or right_index_tip_rotation_w."""
    if variable.startswith("joint_"):
        variable = variable.replace("joint", labels.pop(0))
    unit = ["m"] if variable.endswith(("position", "radius")) else []
    return "_".join([device, "button" if variable == "buttons" else variable, *labels, *unit])


def _filters(values: Any) -> dict[str, Any]:
    if values.ndim == 0 or values.size == 0:
        return {}
    rows = min(max(_CHUNK_BYTES // values[0].nbytes, 1), len(values))
    chunks = (rows, *values.shape[1:])
    return {
        "chunks": chunks,
        "shuffle": True,
        "compression": "gzip",
        "compression_opts": 1,
        "fletcher32": True,
    }


def storable(value: object, label: str) -> Any:
    import h5py

    array = np.asarray(value)
    if array.dtype.kind in "biuf":
        return array
    texts = array.astype(object)
    if not all(isinstance(item, str) and "\0" not in item for item in texts.flat):
        raise TypeError(
            f"cannot save {label}: only numbers and text can be stored. Convert it or drop it."
        )
    # Text of variable length lives in a heap with no checksum, where damage can hang HDF5.
    encoded = np.array([text.encode() for text in texts.flat], bytes).reshape(texts.shape)
    return encoded.view(h5py.string_dtype(length=encoded.itemsize))


def write_attributes(node: Any, attrs: Mapping[Any, Any], owner: str) -> None:
    reserved = NETCDF_KEYS if node.name != "/" else ()
    for key, value in attrs.items():
        if not isinstance(key, str) or not key or key in reserved:
            raise ValueError(f"cannot save attribute {key!r} of {owner}. Give it another name.")
        array = storable(value, f"attribute {key!r} of {owner}")
        node.attrs.create(key, array, dtype=array.dtype)
