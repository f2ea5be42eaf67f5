"""A 3D scene from the side, the front or the top, with a climber in it."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from locotune.core.errors import check_choice
from locotune.core.parameters import Floats
from locotune.motion import quaternions
from locotune.plot.axes import axes_or_new
from locotune.plot.runs import BESIDE, SOLID, Painter, frame, settings
from locotune.worlds.scenes import Scenery
from locotune.worlds.shapes import BOX, CAPSULE, PLANE, Geometry

_VIEWS = {
    "side": ("z", "y"),
    "front": ("x", "y"),
    "top": ("x", "z"),
}  # across, then up; forward (-z) is right or up
_COLOURS = {"head": "0.2", "left": "tab:blue", "right": "tab:red", "cube": "tab:green"}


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


def picture(scenery: Scenery, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
    canvas = _draw_world(scenery, run, view, ax)
    if run is None:
        return canvas.ax
    for name, colour in _COLOURS.items():
        if f"{name}_position" in run:
            path = run[f"{name}_position"].values[:, canvas.columns]
            canvas.ax.plot(*path.T, color=colour, linewidth=1, label=name)
        if f"{name}_touching" in run:
            canvas.ax.plot(
                *path[run[f"{name}_touching"].values > 0].T, "o", color=colour, markersize=3.5
            )
    canvas.ax.plot([], [], "o", color="0.4", markersize=3.5, label="touching")
    for name, geometry in _bodies(run, 0).items():
        outline = canvas.outline(geometry)
        canvas.ax.add_artist(
            patches.Polygon(outline, fill=False, edgecolor=_COLOURS[name], linestyle=":")
        )
    canvas.ax.legend(**BESIDE)
    return canvas.ax


def stage(scenery: Scenery, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
    canvas = _draw_world(scenery, run, view, ax)
    polygons = {
        name: patches.Polygon([(0, 0)], color=_COLOURS[name], alpha=0.7) for name in _bodies(run, 0)
    }
    for polygon in polygons.values():
        canvas.ax.add_artist(polygon)

    def paint(row: int) -> list[Artist]:
        for name, geometry in _bodies(run, row).items():
            polygons[name].set_xy(canvas.outline(geometry))
            polygons[name].set_fill(
                f"{name}_touching" in run and run[f"{name}_touching"].values[row] > 0
            )
        return list(polygons.values())

    return canvas.ax, paint


def _bodies(run: xr.Dataset, row: int) -> dict[str, Geometry]:
    p, upright = settings(run), np.eye(3)
    half = np.array([0, max(p["body_height"] / 2 - p["body_radius"], 0), 0])
    centre = run["head_position"].values[row] + (0, p["body_offset"], 0)
    bodies = {"head": Geometry(CAPSULE, centre, upright, half, p["body_radius"])}
    for name, size in (("left", "hand_size"), ("right", "hand_size"), ("cube", "cube_size")):
        if f"{name}_position" in run:
            turned = f"{name}_rotation" in run
            axes = quaternions.axes(run[f"{name}_rotation"].values[row]) if turned else upright
            half = np.full(3, p.get(size, 0) / 2)
            bodies[name] = Geometry(
                BOX, run[f"{name}_position"].values[row], axes, half, p.get("hand_radius", 0)
            )
    return bodies


def _draw_world(scenery: Scenery, run: xr.Dataset | None, view: str, ax: Axes | None) -> View:
    if run is None:
        return draw_world(scenery, None, view, ax)
    paths = [run[f"{name}_position"].values for name in _COLOURS if f"{name}_position" in run]
    return draw_world(scenery.fixed_from("scene_", settings(run)), np.vstack(paths), view, ax)


def draw_world(scenery: Scenery, points: Floats | None, view: str, ax: Axes | None) -> View:
    """Draw the shapes, framed on these points or else on themselves."""
    across, up = _VIEWS[check_choice(view, tuple(_VIEWS), "view")]
    scenery.require_fixed("a picture needs")

    canvas = View(axes_or_new(ax), ["xyz".index(across), "xyz".index(up)])
    solids = [np.zeros((1, 2))]
    for shape in scenery.shapes().values():
        geometry = shape._geometry()
        canvas.ax.add_artist(patches.Polygon(canvas.outline(geometry), **SOLID))
        solids += [] if geometry.kind == PLANE else [canvas.outline(geometry)]

    limits = frame(np.vstack(solids) if points is None else points[:, canvas.columns], 0.6)
    xlim, ylim = (
        pair[::-1] if name == "z" else pair for name, pair in zip((across, up), limits, strict=True)
    )
    canvas.ax.set(xlim=xlim, ylim=ylim, xlabel=f"{across} [m]", ylabel=f"{up} [m]", aspect="equal")
    return canvas
