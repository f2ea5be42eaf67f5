"""A 3D scene from the side, the front or the top."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.axes import Axes

from locotune.core.axes import axes_or_new
from locotune.core.drawing import SOLID, VIEWS, add_fan, check_run, frame, shade_of
from locotune.core.errors import check_choice
from locotune.core.parameters import Floats
from locotune.worlds.scenes import Scenery
from locotune.worlds.shapes import PLANE, Geometry


class View(NamedTuple):
    ax: Axes
    columns: list[int]

    def outline(self, geometry: Geometry) -> Floats:
        """The shape's shadow, from its furthest point in each direction of the view."""
        kind, centre, axes, half, radius = geometry
        if kind == PLANE:
            normal = axes[1, self.columns]
            if np.linalg.norm(normal) < 0.999:  # it would fill the picture
                return np.full((1, 2), np.nan)
            corners = 1e4 * np.array([[1, 0], [-1, 0], [-1, -1], [1, -1]])
            return np.asarray(centre[self.columns] + corners @ [(-normal[1], normal[0]), normal])
        angles = np.linspace(0, 2 * np.pi, 180, endpoint=False) + 0.01
        directions, edges = (
            np.c_[np.cos(angles), np.sin(angles)],
            (half[:, None] * axes)[:, self.columns],
        )
        return np.asarray(
            centre[self.columns] + np.sign(directions @ edges.T) @ edges + radius * directions
        )


def draw_world(scenery: Scenery, points: Floats | None, view: str, ax: Axes | None) -> View:
    """Draw the shapes, framed on these points or else on themselves."""
    across, up = VIEWS[check_choice(view, tuple(VIEWS), "view")]
    scenery.require_fixed("a picture needs")

    canvas = View(axes_or_new(ax), ["xyz".index(across), "xyz".index(up)])
    solids = [np.zeros((1, 2))]
    for shape in scenery.shapes().values():
        geometry = shape.geometry()
        canvas.ax.add_artist(patches.Polygon(canvas.outline(geometry), **SOLID))
        solids += [] if geometry.kind == PLANE else [canvas.outline(geometry)]

    limits = frame(np.vstack(solids) if points is None else points[:, canvas.columns], 0.6)
    xlim, ylim = (
        pair[::-1] if name == "z" else pair for name, pair in zip((across, up), limits, strict=True)
    )
    canvas.ax.set(xlim=xlim, ylim=ylim, xlabel=f"{across} [m]", ylabel=f"{up} [m]", aspect="equal")
    return canvas


def each_scene(scenery: Scenery, run: xr.Dataset) -> list[Scenery]:
    """The scene at each of the values that a run sweeps."""
    names = [f"scene_{name}" for name in scenery.swept_names()]
    known = {**run.attrs, **run.coords}
    if not known.keys() >= set(names):
        raise ValueError("the scene is swept, but this run is not of it. Pass the run's own model.")
    columns = (
        each.values.ravel() for each in xr.broadcast(*(xr.DataArray(known[n]) for n in names))
    )
    rows = sorted(set(zip(*columns, strict=True))) or [()]
    return [scenery.fixed_from("scene_", dict(zip(names, row, strict=True))) for row in rows]


def fan_in_scene(
    scenery: Scenery, run: xr.Dataset, trace: str, color: str | None, view: str, ax: Axes | None
) -> Axes:
    """The path of one trace for each set, over every scene that the run sweeps."""
    shade, paths = shade_of(check_run(run, trace), color), run[trace]
    points = paths.where(~run["diverged"]).values.reshape(-1, 3)
    points = points[np.isfinite(points).all(axis=1)]
    for fixed in each_scene(scenery, run):
        canvas = draw_world(fixed, points if len(points) else None, view, ax)
        ax = canvas.ax
    return add_fan(canvas.ax, paths, shade, canvas.columns)
