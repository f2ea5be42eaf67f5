"""The recorder's raw samples, as a motion."""

import numpy as np
import xarray as xr

from locotune.motion.schema import conform


def button_names() -> list[str]:
    from locotune import _capture

    return next(dims["button"] for _, _, _, dims, _, _ in _capture.columns() if "button" in dims)


def sample_type() -> np.dtype[np.void]:
    from locotune import _capture

    names, types, offsets, dims, _, _ = zip(*_capture.columns(), strict=True)
    formats = [(t, tuple(map(len, d.values()))) for t, d in zip(types, dims, strict=True)]
    return np.dtype(
        {"names": names, "formats": formats, "offsets": offsets, "itemsize": _capture.SAMPLE_BYTES}
    )


def as_motion(raw: bytearray) -> xr.Dataset:
    from locotune import _capture

    rows = np.frombuffer(raw, sample_type())
    variables: dict[str, xr.Variable] = {}
    labels: dict[str, list[str]] = {}
    for name, _, _, dims, unit, doc in _capture.columns():
        attrs = {"long_name": doc} | ({"units": unit} if unit else {})
        variables[name] = xr.Variable(("time", *dims), rows[name].copy(), attrs)
        labels |= dims
    return conform(xr.Dataset(variables, labels))
