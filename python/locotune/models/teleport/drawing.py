"""A ray as its line visual draws it, and a rig's path, in a 3D scene."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D

from locotune.core.drawing import (
    BESIDE,
    Drawing,
    Painter,
    add_fan,
    check_run,
    one_run,
    settings,
    shade_of,
)
from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.models.teleport.line import LineVisual
from locotune.models.teleport.providers import BUILT_IN
from locotune.models.teleport.xr_feed import target_names
from locotune.worlds.drawing import View, draw_world, each_scene
from locotune.worlds.scenes import Scenery

_TARGET: dict[str, Any] = {"facecolor": (0.2, 0.65, 0.3, 0.35), "edgecolor": "tab:green"}
_USUAL_WIDTH = 0.02  # m
_THINNEST = 1 / 130  # of the picture: in a wide one, all widths are magnified alike to be seen
_PIECES = 48


class _Line:
    """The line and its reticle in one frame."""

    def __init__(self, canvas: View, run: xr.Dataset, look: LineVisual) -> None:
        self.canvas, self.look, known = canvas, look, settings(run)
        self.points, self.valid = LineVisual.points(run).values, run["valid"].values > 0
        self.landing, self.normal = run["landing"].values, run["landing_normal"].values
        span = max(np.ptp(canvas.ax.get_xlim()), np.ptp(canvas.ax.get_ylim()))
        self.width = known["line_width"] * max(1, _THINNEST * span / _USUAL_WIDTH)
        self.radius = known["line_reticle_radius"]

    def artists(self) -> tuple[PolyCollection, Line2D, Line2D]:
        ax = self.canvas.ax
        body = PolyCollection([], zorder=3, linewidths=0.3, label="_line")
        ax.add_collection(body, autolim=False)
        edge = Line2D([], [], color="0.15", linewidth=0.6, zorder=3)  # white must show on white
        ring = Line2D([], [], color="tab:blue", linewidth=2, zorder=4, label="_reticle")
        ax.add_artist(edge)
        ax.add_artist(ring)
        return body, edge, ring

    def paint(self, row: int, body: PolyCollection, edge: Line2D, ring: Line2D) -> None:
        left, right, places = self._sides(self.points[row])
        colours = self.look.valid_color if self.valid[row] else self.look.invalid_color
        keys = [colours] if isinstance(colours, str) else list(colours)
        shades = LinearSegmentedColormap.from_list("line", keys * (2 if len(keys) == 1 else 1))
        body.set_verts(list(np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)))
        body.set_color([tuple(shade) for shade in shades((places[1:] + places[:-1]) / 2)])
        edge.set_data(*np.vstack([left, right[::-1], left[:1]]).T)
        ring.set_data(*self._ring(row)[:, self.canvas.columns].T)

    def _sides(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        points = points[np.isfinite(points).all(axis=1)]
        lengths = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
        if lengths[-1] == 0:
            return np.empty((0, 2)), np.empty((0, 2)), np.empty(0)
        keys, own = np.array(self.look.width_curve), lengths / lengths[-1]
        places = np.unique(np.r_[own, keys[:, 0], np.linspace(0, 1, _PIECES)].round(5))
        flat = np.stack([np.interp(places, own, points[:, i]) for i in self.canvas.columns], axis=1)
        across = np.gradient(flat, axis=0)[:, ::-1] * (-1, 1)
        across /= np.maximum(np.linalg.norm(across, axis=1, keepdims=True), 1e-30)
        across *= self.width / 2 * np.interp(places, keys[:, 0], keys[:, 1])[:, None]
        return flat + across, flat - across, places

    def _ring(self, row: int) -> Floats:
        if not self.valid[row] or self.radius == 0:
            return np.empty((0, 3))
        in_surface = np.linalg.svd(self.normal[row, None])[2][1:]
        angles = np.linspace(0, 2 * np.pi, 49)
        circle = np.c_[np.cos(angles), np.sin(angles)] @ in_surface
        return np.asarray(self.landing[row] + self.radius * circle)


def _draw_world(world: object, run: xr.Dataset, rows: Any, view: str, ax: Axes | None) -> View:
    """The scene with its targets in green, framed on the lines of these rows and on the head."""
    scenery = world.scene if isinstance(world, Model) else world
    if not isinstance(scenery, Scenery):
        raise TypeError("a ray's or a rig's run is drawn with its model or its scene.")
    seen = [LineVisual.points(run.isel(time=rows)), run["landing"].isel(time=rows)]
    seen += [run["head_position"], run["position"]] if "owner" in run else []
    points = np.vstack([each.values.reshape(-1, 3) for each in seen])
    points = points[np.isfinite(points).all(axis=1)]
    for fixed in each_scene(scenery, run):
        canvas = draw_world(fixed, points if len(points) else None, view, ax)
        ax, shapes = canvas.ax, fixed.shapes()
        for name in target_names(shapes, world.targets if isinstance(world, Model) else None):
            outline = canvas.outline(shapes[name].geometry())
            ax.add_artist(patches.Polygon(outline, linewidth=1.5, **_TARGET))
    return canvas


def _look(world: object) -> LineVisual:
    line: LineVisual = world.line if isinstance(world, Model) else LineVisual()
    return line


def _draw_path(canvas: View, run: xr.Dataset) -> None:
    ax, head = canvas.ax, run["head_position"].values[:, canvas.columns]
    gaze = run["head_forward"].values[:, canvas.columns]
    ax.plot(*head.T, color="0.2", linewidth=1, linestyle=":", label="head")
    ax.plot(*head[:1].T, "s", color="0.2", label="start", zorder=5)
    happened = {"teleport": run["teleported"].values > 0, "snap turn": run["turned"].values != 0}
    for (name, rows), colour in zip(happened.items(), ("tab:blue", "tab:orange"), strict=True):
        if rows.any():
            ax.plot(*head[rows].T, "o", color=colour, markersize=5, label=name, zorder=5)
            arrow: dict[str, Any] = {"angles": "xy", "scale": 14, "width": 0.005, "zorder": 5}
            ax.quiver(*head[rows].T, *gaze[rows].T, color=colour, **arrow)


def _picture(world: object, run: xr.Dataset, view: str, ax: Axes | None) -> Axes:
    """A ray's last line and all its landings; or a rig's path, and the line of each teleport."""
    drawn = np.flatnonzero(np.isfinite(run["hit"].values))
    if "owner" in run:
        begun = np.nan_to_num(run["started"].values).astype(int) >> BUILT_IN.index("teleport") & 1
        rows = drawn[begun[drawn] > 0]
        canvas = _draw_world(world, run, rows, view, ax)
        _draw_path(canvas, run)
    else:
        rows = drawn[-1:]
        canvas = _draw_world(world, run, drawn, view, ax)
        landing, valid = run["landing"].values[:, canvas.columns], run["valid"].values
        for name, colour, flag in (("on a target", "tab:green", 1), ("elsewhere", "tab:red", 0)):
            if len(points := landing[(valid == flag) & (run["hit"].values > 0)]):
                canvas.ax.plot(*points.T, ".", color=colour, markersize=3, label=name, zorder=3.5)
    line = _Line(canvas, run, _look(world))
    for row in rows:
        line.paint(row, *line.artists())
    if canvas.ax.get_legend_handles_labels()[0]:
        canvas.ax.legend(**BESIDE)
    return canvas.ax


def _stage(world: object, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
    canvas = _draw_world(world, run, slice(None), view, ax)
    line = _Line(canvas, run, _look(world))
    artists = line.artists()
    (player,) = canvas.ax.plot([], [], "-o", color="0.2", markevery=[0], zorder=5)

    def paint(row: int) -> list[Artist]:
        line.paint(row, *artists)
        if "owner" in run:
            head, gaze = (run[name].values[row] for name in ("head_position", "head_forward"))
            player.set_data(*np.array([head, head + 0.5 * gaze])[:, canvas.columns].T)
        return [*artists, player]

    return canvas.ax, paint


class PointerDrawing(Drawing):
    def one_run(self, run: xr.Dataset | None) -> xr.Dataset:
        """Frames of lost tracking stay, as gaps. Those that belong to other rates go."""
        run = check_run(run, "landing")
        if "owner" in run:
            return one_run(run, "owner")
        return one_run(run, "hit" if "rate" in run.coords else "tracked")

    def picture(self, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
        if run is None:
            return draw_world(self.scene, None, view, ax).ax
        return _picture(self.world, run, view, ax)

    def stage(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
        return _stage(self.world, run, view, ax)

    def fan(self, run: xr.Dataset, color: str | None, view: str, ax: Axes | None) -> Axes:
        """Each set's last line, or its head's path."""
        shade = shade_of(check_run(run, "landing"), color)
        if "owner" in run:
            rows, paths = [], run["head_position"]
        else:
            rows = [np.flatnonzero(run["hit"].notnull().all(shade.dims).values)[-1]]
            paths = LineVisual.points(run.isel(time=rows)).isel(time=0)
        canvas = _draw_world(self.world, run, rows, view, ax)
        return add_fan(canvas.ax, paths, shade, canvas.columns)
