"""Several inputs at once: a list or a dict of them becomes the dimension `motion`."""

from typing import Any

import xarray as xr

MOTION = "motion"


def labelled(input: Any) -> dict[Any, Any] | None:
    """Each input of a list or a dict by its label; None for a single one."""
    if not isinstance(input, list | tuple | dict):
        return None
    if not input:
        raise ValueError("that is an empty list of motions. Give at least one.")
    inputs = dict(input if isinstance(input, dict) else enumerate(input))
    for label, one in inputs.items():
        if isinstance(one, list | tuple | dict):
            raise TypeError(
                f"input {label!r} is a {type(one).__name__}, and must be a motion or a script. "
                "Put them all in one flat list or dict."
            )
    return inputs


def join(results: list[xr.Dataset], labels: list[Any]) -> xr.Dataset:
    """One result for each input as one Dataset. Traces are NaN past the end of their input."""
    if any(MOTION in result.dims for result in results):
        raise ValueError(
            f"a parameter has a dimension {MOTION!r}, which several inputs need. Rename it."
        )
    flags = {name: False for one in results for name, own in one.items() if own.dtype == bool}
    try:
        xr.align(*results, join="exact", exclude=["time"], copy=False)
        joined = xr.concat(
            results,
            MOTION,
            data_vars="all",
            coords="minimal",
            compat="override",
            join="outer",
            fill_value=flags,
            combine_attrs="drop_conflicts",
        )
    except ValueError as error:
        raise ValueError(
            "the inputs sweep one parameter over different values. Give them the same."
        ) from error
    names = [str(label) if isinstance(label, tuple) else label for label in labels]
    origins = dict.fromkeys(result.attrs["input"] for result in results)
    return joined.assign_coords({MOTION: names}).assign_attrs(input=", ".join(origins))
