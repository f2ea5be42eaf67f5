"""A body's path over a planet, in the world or on the planet."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from locotune.core.axes import axes_or_new
from locotune.core.drawing import BESIDE, SOLID, Drawing, Painter, frame, settings
from locotune.core.errors import check_choice
from locotune.core.parameters import Floats

_VIEWS = {"side": "xy", "front": "zy", "top": "xz"}  # the body sets out along +x


def _ground(centre: Floats, radius: float, limits: Floats) -> Floats:
    """The planet's outline, drawn finely where the picture looks."""
    middle = limits.mean(axis=1) - centre
    toward = np.arctan2(middle[1], middle[0])
    seen = min(2 * np.ptp(limits, axis=1).max() / radius, np.pi)
    angles = toward + np.union1d(np.linspace(-np.pi, np.pi, 91), np.linspace(-seen, seen, 361))
    return np.asarray(centre + radius * np.c_[np.cos(angles), np.sin(angles)])


class _Canvas:
    def __init__(self, run: xr.Dataset, view: str, ax: Axes | None) -> None:
        names = _VIEWS[check_choice(view, tuple(_VIEWS), "view")]
        self.path, self.truth, self.centres = (
            run[name].sel(axis=list(names)).values
            for name in ("position", "true_position", "planet_centre")
        )
        known = settings(run)
        self.ax, self.radius = axes_or_new(ax), known["radius"] * known["scale"]
        points = np.vstack([self.path, self.truth])
        points = points[np.isfinite(points).all(axis=1)]
        self.limits = frame(points, 0.05 * np.ptp(points, axis=0).max() + known["scale"], np.inf)
        self.ground = patches.Polygon(self.outline(0), **SOLID)
        self.ax.add_artist(self.ground)
        x, y = (f"{name} [m]" for name in names)
        self.ax.set(xlim=self.limits[0], ylim=self.limits[1], xlabel=x, ylabel=y, aspect="equal")

    def outline(self, row: int) -> Floats:
        return _ground(self.centres[row], self.radius, self.limits)


def _picture(run: xr.Dataset, view: str, ax: Axes | None) -> Axes:
    canvas = _Canvas(run, view, ax)
    jumps = np.flatnonzero(run["recentred"].values > 0)
    styles: list[tuple[Floats, dict[str, Any]]] = [
        (canvas.truth, {"label": "float64", "color": "0.6", "linewidth": 3}),
        (canvas.path, {"label": "float32", "color": "tab:blue", "linewidth": 1}),
    ]
    for path, style in styles:
        canvas.ax.plot(*np.insert(path, jumps, np.nan, axis=0).T, **style)
    if len(jumps):
        before = canvas.path[np.maximum(jumps - 1, 0)]
        canvas.ax.plot(*before.T, "v", color="tab:red", label="re-centred from")
    canvas.ax.plot(0, 0, "+", color="0.1", markersize=10, label="origin")
    canvas.ax.legend(**BESIDE)
    return canvas.ax


def _stage(run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
    canvas = _Canvas(run, view, ax)
    canvas.ax.plot(0, 0, "+", color="0.1", markersize=10)
    (body,) = canvas.ax.plot([], [], "o", color="tab:blue")

    def paint(row: int) -> list[Artist]:
        body.set_data(*canvas.path[row, :, None])
        body.set_fillstyle("full" if run["grounded"].values[row] else "none")
        canvas.ground.set_xy(canvas.outline(row))
        return [body, canvas.ground]

    return canvas.ax, paint


class PlanetDrawing(Drawing):
    marker = "planet_centre"

    def picture(self, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
        return _picture(self.one_run(run), view, ax)

    def stage(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
        return _stage(run, view, ax)

    def fan(self, run: xr.Dataset, color: str | None, view: str, ax: Axes | None) -> Axes:
        """Each set's path in the world. The body sets out along +x, so the views trade places."""
        swapped = {"side": "front", "front": "side"}
        return super().fan(run, color, swapped.get(view, view), ax)
