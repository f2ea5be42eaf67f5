"""What all pictures share. It imports Matplotlib, so only what draws imports it."""

from typing import Any

import xarray as xr
from matplotlib.axes import Axes

_MOST_NAMED = 10
MISSING = "0.85"
NAN = "diverged or undefined"  # a metric alone cannot tell: a ray that never hits has no scatter
HATCH: dict[str, Any] = {"facecolor": MISSING, "edgecolor": "0.55", "hatch": "///", "linewidth": 0}
STAR: dict[str, Any] = {
    "marker": "*",
    "markersize": 16,
    "color": "tab:red",
    "markeredgecolor": "white",
    "linestyle": "",
    "clip_on": False,
    "zorder": 6,
}


def axes_or_new(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


def plain(text: object) -> str:
    """Text that Matplotlib will not read as a formula."""
    return str(text).replace("$", r"\$")


def label(array: xr.DataArray) -> str:
    name = array.attrs.get("long_name", "" if array.name is None else array.name)
    unit = str(array.attrs.get("units", "1")).replace("^2", "²").replace("^3", "³")
    return plain(name if unit == "1" else f"{name} [{unit}]")


def selection(array: xr.DataArray) -> str:
    """The values that were selected from a sweep, such as "rate = 90"."""
    chosen = {name: coord.item() for name, coord in array.coords.items() if coord.ndim == 0}
    return plain(
        ", ".join(
            f"{k} = {v:.4g}" if isinstance(v, float) else f"{k} = {v}" for k, v in chosen.items()
        )
    )


def of_recording(index: int, name: object, count: int) -> dict[str, Any]:
    """The style of one recording's line. Too many to tell apart share a colour and a label."""
    if count <= _MOST_NAMED:
        return {"color": f"C{index}", "label": plain(name).lstrip("_")}
    return {"color": "C0", "alpha": 0.4, "label": None if index else "each recording"}
