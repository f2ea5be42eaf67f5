"""The figure behind `explore`. It keeps its artists, since building them takes most of a redraw."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from locotune.core.axes import label
from locotune.core.errors import check_choice

_MOST_POINTS = 4000


class LivePlot:
    """A trace against time; below it the error, or else the speed, if the model has either."""

    def __init__(self, variable: str) -> None:
        self.figure = Figure(figsize=(7, 4.8), dpi=100, layout="constrained")
        FigureCanvasAgg(self.figure)
        self._variable = variable
        self._lines: list[Any] = []

    def show(self, run: xr.Dataset) -> None:
        traced = [str(name) for name, array in run.items() if "time" in array.dims]
        run = run.isel(time=slice(None, None, run.sizes["time"] // _MOST_POINTS + 1))
        name = check_choice(self._variable, traced, "variable")
        panels = [run[name]]
        error = {"position": "position_error", "rotation": "angle_error"}.get(name)
        if error in traced:
            panels.append(run[error])
        elif "velocity" in traced and name != "velocity":
            speed = (run["velocity"] ** 2).sum("axis", skipna=False) ** 0.5
            panels.append(speed.assign_attrs(long_name="Speed", units="m/s"))
        if not self._lines:
            self._build(run, panels)

        for ax, lines, panel in zip(self.figure.axes, self._lines, panels, strict=True):
            for line, values in zip(lines, _columns(panel), strict=True):
                line.set_data(run["time"].values, values)
            if not run["diverged"]:  # or the limits would hide the first run
                ax.relim()
                ax.autoscale_view()
        self.figure.axes[0].set_title("diverged" * bool(run["diverged"]), color="tab:red")

    def _build(self, run: xr.Dataset, panels: list[xr.DataArray]) -> None:
        time = run["time"]
        for ax, panel in zip(
            self.figure.subplots(len(panels), sharex=True, squeeze=False).flat, panels, strict=True
        ):
            rows = _columns(panel).T
            ax.plot(time, rows, color="0.75", linewidth=1)[0].set_label("at first")
            if (target := f"target_{panel.name}") in run:
                ax.plot(time, _columns(run[target]).T, "k:", linewidth=0.7)[0].set_label("target")
            self._lines.append(ax.plot(time, rows, linewidth=1.2))
            for line, part in zip(self._lines[-1], panel[panel.dims[-1]].values, strict=False):
                line.set_label(str(part) if panel.ndim > 1 else "now")
            ax.set_ylabel(label(panel))
            ax.ticklabel_format(useOffset=False)
        handles = self.figure.axes[0].get_legend_handles_labels()[0]
        self.figure.legend(handles=handles, ncols=6, loc="outside upper center", frameon=False)
        self.figure.axes[-1].set_xlabel(label(time))


def _columns(trace: xr.DataArray) -> Any:
    values = trace.values.reshape(trace.sizes["time"], -1).T
    return np.where(np.abs(values) < 1e9, values, np.nan)
