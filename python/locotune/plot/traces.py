"""The course of a simulated run."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from locotune.core.axes import axes_or_new, label, selection
from locotune.core.errors import suggestion

_MOST_RUNS = 24


def trajectory(
    run: xr.Dataset,
    variable: str = "position",
    *,
    component: str | None = None,
    ax: Axes | None = None,
    **line_options: Any,
) -> Axes:
    """Draw a traced variable against time, with its target dashed, and return the Axes.

    Parameters
    ----------
    run
        From `simulate`. With several parameter sets, each gets a colour.
    variable
        Such as "position", "rotation" or "position_error". A ray's position is its "landing".
    component
        "x", "y", "z" or "w". By default all for one set, and the one that moves most for several.
    ax
        Where to draw; by default, a new figure.
    **line_options
        Passed to ``Axes.plot``.
    """
    if not isinstance(run, xr.Dataset):
        raise TypeError(
            f"trajectory takes the Dataset that simulate returns, not {type(run).__name__}."
        )
    traced = [str(name) for name, array in run.items() if "time" in array.dims]
    if not traced:
        raise ValueError("trajectory needs a result over time. Use simulate, not sweep.")
    if variable == "position" and variable not in traced and "landing" in traced:
        variable = "landing"
    if variable not in traced:
        raise ValueError(f"the run has no trace {variable!r}. {suggestion(variable, traced)}")

    trace, target = run[variable], run.get(f"target_{variable}")
    vector = next((dim for dim in ("axis", "quat") if dim in trace.dims), None)
    sets = trace.size // trace.sizes["time"] // (trace.sizes[vector] if vector else 1)
    if sets > _MOST_RUNS:
        raise ValueError(
            f"the run holds {sets:,} sets, and at most {_MOST_RUNS} can be told apart. "
            "Use .sel or .isel."
        )
    if vector and component is None and sets > 1:
        spread = (trace if target is None else target).to_dataframe()
        component = str(
            spread.groupby(vector)[trace.name if target is None else target.name].std().idxmax()
        )
    if component is not None:
        known = trace[vector].values.tolist() if vector else []
        if component not in known:
            raise ValueError(
                f"{variable} has no component {component!r}; it has {', '.join(known) or 'none'}."
            )
        trace, target = (
            trace.sel({vector: component}),
            None if target is None else target.sel({vector: component}),
        )

    ax = axes_or_new(ax)
    varying = {name for name, coord in trace.coords.items() if coord.ndim and name != "time"}
    for line in _lines(trace):
        name = selection(line.drop_vars(set(line.coords) - varying)).removeprefix(f"{vector} = ")
        named: dict[str, Any] = {"label": name or ("hand" if target is not None else None)}
        ax.plot(*_points(line, run), **(named | line_options))
    handles = ax.get_legend_handles_labels()[0]
    if target is not None:
        dashed: dict[str, Any] = {"color": "0.2", "linestyle": "--", "linewidth": 0.8}
        for line in _lines(target):
            ax.plot(*_points(line, run), **dashed)
        handles.append(Line2D([], [], label="target", **dashed))
    if handles:
        ax.legend(handles=handles, fontsize="small")
    ax.set_xlabel(label(run["time"]))
    ax.set_ylabel(label(trace) + ("" if component is None else f", {component}"))
    return ax


def _lines(trace: xr.DataArray) -> list[xr.DataArray]:
    trace = trace.transpose(..., "time").compute()
    return [trace[index] for index in np.ndindex(trace.shape[:-1])]


def _points(line: xr.DataArray, run: xr.Dataset) -> tuple[Any, Any]:
    """Leave out the times that belong to other rates, and keep the gaps of lost tracking."""
    time, values = line["time"].values, line.values
    for name in ("frame_rate", "rate"):
        if name in line.coords:
            ticks = time * float(line[name])
            own = np.abs(ticks - np.round(ticks)) < 1e-6
            return time[own], values[own]
        if name in run.attrs:
            break
    return time, values
