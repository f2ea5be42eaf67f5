"""What an answer was made from, so that it can be made again."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.space import Space
from locotune.core.inputs import labelled
from locotune.core.parameters import Parameterized


def digest(input: Any) -> str:
    """SHA-256 of the numbers in an input or a log, or in several. Their names play no part."""
    found = hashlib.sha256()
    for piece in _pieces(list((labelled(input) or {0: input}).values())):
        found.update(piece)
    return f"sha256:{found.hexdigest()}"


def _pieces(value: Any) -> Iterator[bytes | memoryview]:
    if isinstance(value, xr.Dataset):
        yield from _pieces(
            {str(k): value.variables[k].values for k in sorted(value.variables, key=str)}
        )
    elif isinstance(value, Parameterized):
        yield from _pieces(
            [type(value).__name__, dict(sorted((value.values | value.arguments()).items()))]
        )
    elif isinstance(value, Mapping):
        yield from _pieces(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _pieces(item)
    elif (array := np.asarray(value)).dtype.kind in "biufmM":
        yield repr(array.shape).encode()
        yield np.ascontiguousarray(array, "<f8").ravel().data
    else:
        yield repr(array.tolist()).encode()


def of(space: Space, seed: int, input: Any = None) -> dict[str, Any]:
    """The fields of a `Searched`. The digest is of the space's inputs unless another is given."""
    used = list(space.inputs.values()) if input is None else input
    return {"seed": int(seed), "ranges": dict(space.ranges), "digest": digest(used)}


def attributes(space: Space, seed: int) -> dict[str, Any]:
    """The same for a Dataset, as netCDF can hold it."""
    fields = of(space, seed)
    return fields | {"ranges": json.dumps({k: asdict(v) for k, v in space.ranges.items()})}
