"""A climber in its scene."""

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from locotune.core.drawing import BESIDE, Drawing, Painter, settings
from locotune.motion import quaternions
from locotune.worlds.drawing import View, draw_world, fan_in_scene
from locotune.worlds.scenes import Scenery
from locotune.worlds.shapes import BOX, CAPSULE, Geometry

_COLOURS = {"head": "0.2", "left": "tab:blue", "right": "tab:red", "cube": "tab:green"}


def _picture(scenery: Scenery, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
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


def _stage(scenery: Scenery, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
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


class ClimbDrawing(Drawing):
    marker = "head_position"

    def picture(self, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
        return _picture(self._scenery(), run, view, ax)

    def stage(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
        return _stage(self._scenery(), run, view, ax)

    def fan(self, run: xr.Dataset, color: str | None, view: str, ax: Axes | None) -> Axes:
        """Each set's head."""
        return fan_in_scene(self._scenery(), run, self.marker, color, view, ax)

    def _scenery(self) -> Scenery:
        if not isinstance(self.scene, Scenery):
            raise TypeError("a climber's run is drawn with its model or its scene.")
        return self.scene
