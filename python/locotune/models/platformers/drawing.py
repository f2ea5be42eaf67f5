"""2D terrain, with the paths of bodies on it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from locotune.core.axes import label
from locotune.core.drawing import BESIDE, Drawing, Painter, check_run, settings
from locotune.core.errors import check_choice
from locotune.core.parameters import Floats
from locotune.worlds.terrain.drawing import DEEP, draw_terrain
from locotune.worlds.terrain.level import Level

_MOST_PATHS, _MOST_MARKS = 5000, 24


def _draw_run_world(level: Level, run: xr.Dataset, ax: Axes | None) -> Axes:
    p = settings(run)
    ax = draw_terrain([level.fixed_from("scene_", p)], run["position"].values, ax)
    if "goal_left" in p:
        left, right, bottom, top = np.clip(
            [p[f"goal_{s}"] for s in ("left", "right", "bottom", "top")], DEEP, -DEEP
        )
        ax.add_artist(
            patches.Rectangle(
                (left, bottom),
                right - left,
                top - bottom,
                color="tab:green",
                alpha=0.15,
                label="goal",
            )
        )
    return ax


def _core(p: Mapping[Any, Any]) -> tuple[Floats, float]:
    """The half size of the body's core, and the radius around it."""
    half = np.array([p["width"], p["height"]]) / 2
    radius = half[0] if p["rounded"] else 0
    return np.maximum(half - radius, 0), radius


def _furthest(p: Mapping[Any, Any], directions: Floats) -> Floats:
    half, radius = _core(p)
    return np.asarray(np.sign(directions) * half + radius * directions)


def _outline(p: Mapping[Any, Any]) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 90, endpoint=False) + 0.01
    return _furthest(p, np.c_[np.cos(angles), np.sin(angles)])


def _marks(run: xr.Dataset, rows: Any) -> dict[str, list[Any]]:
    """The contact normals and the rays at some rows, as line segments."""
    p, position, normal = settings(run), run["position"].values[rows], run["normal"].values[rows]
    touching = normal.any(axis=1)
    points = (position + _furthest(p, -normal))[touching]
    marks = {"normals": list(np.stack([points, points + 0.7 * normal[touching]], axis=1))}
    if (length := p.get("slope_check_distance")) is not None:
        feet = position + _furthest(p, np.array([0.0, -1.0]))
        marks["rays"] = [
            np.array([foot, foot + length * np.array(way)])
            for foot in feet
            for way in ((-1, 0), (1, 0), (0, -1))
        ]
    return marks


def _add_marks(ax: Axes, marks: dict[str, list[Any]]) -> dict[str, LineCollection]:
    colours = {"normals": "tab:red", "rays": "tab:orange"}
    lines = {
        name: LineCollection(segments, colors=colours[name], linewidths=0.8, label=name)
        for name, segments in marks.items()
    }
    for collection in lines.values():
        ax.add_collection(collection, autolim=False)
    return lines


def _picture(level: Level, run: xr.Dataset | None, ax: Axes | None) -> Axes:
    if run is None:
        return draw_terrain([level], None, ax)
    ax, position = _draw_run_world(level, run, ax), run["position"].values
    ax.plot(*position.T, color="tab:blue", linewidth=1.2, label="centre")
    for row in (0, -1):
        ax.add_artist(
            patches.Polygon(
                position[row] + _outline(settings(run)),
                fill=False,
                edgecolor="tab:blue",
                linestyle=":",
            )
        )
    rows = (
        np.arange(len(position))
        if "on_slope" in run
        else np.flatnonzero(run["normal"].values.any(axis=1))
    )
    _add_marks(ax, _marks(run, rows[:: len(rows) // _MOST_MARKS + 1]))
    ax.legend(**BESIDE)
    return ax


def _stage(level: Level, run: xr.Dataset, ax: Axes | None) -> tuple[Axes, Painter]:
    ax, outline = _draw_run_world(level, run, ax), _outline(settings(run))
    body = patches.Polygon(outline, color="tab:blue", alpha=0.7)
    ax.add_artist(body)
    (trail,), lines = (
        ax.plot([], [], color="tab:blue", linewidth=0.6),
        _add_marks(ax, _marks(run, [0])),
    )

    def paint(row: int) -> list[Artist]:
        body.set_xy(run["position"].values[row] + outline)
        body.set_fill(bool(run["normal"].values[row].any()))
        trail.set_data(*run["position"].values[: row + 1].T)
        for name, segments in _marks(run, [row]).items():
            lines[name].set_segments(segments)
        return [body, trail, *lines.values()]

    return ax, paint


def _fan(level: Level, run: xr.Dataset, color: str | None, ax: Axes | None) -> Axes:
    check_run(run, "normal")
    sets = run["diverged"]
    if not sets.dims or sets.size > _MOST_PATHS:
        raise ValueError(
            f"fan needs a run with a swept parameter and up to {_MOST_PATHS:,} sets, "
            f"not {sets.size:,}."
        )
    known = [
        str(name)
        for name in (*run.coords, *run.data_vars)
        if run[name].dims and set(run[name].dims) <= set(sets.dims)
    ]
    shade = run[check_choice(known[0] if color is None else color, known, "color")]

    def per_set(array: xr.DataArray) -> Floats:
        return array.broadcast_like(sets).transpose(*sets.dims).values.ravel()

    swept = [f"scene_{name}" for name in level.swept_names()]
    fixed = settings(run)
    columns = [
        per_set(run[name]) if name not in fixed else np.full(sets.size, fixed[name])
        for name in swept
    ]
    levels = [
        level.fixed_from("scene_", dict(zip(swept, row, strict=True)))
        for row in set(zip(*columns, strict=True))
    ]
    padded = run["position"].transpose(*sets.dims, "time", "axis").values.reshape(sets.size, -1, 2)
    paths = [path[np.isfinite(path[:, 0])] for path in padded]

    ax = draw_terrain(levels or [level], np.vstack(paths), ax)
    lines = LineCollection(paths, array=per_set(shade).astype(float), linewidths=1)
    ax.add_collection(lines, autolim=False)
    ax.figure.colorbar(lines, cax=ax.inset_axes((1.02, 0, 0.025, 1)), label=label(shade))
    return ax


class PlayerDrawing(Drawing):
    marker = "normal"

    def __init__(self, world: Any, rounded: bool) -> None:
        super().__init__(world)
        self.rounded = rounded
        if not isinstance(self.scene, Level):
            raise TypeError("a 2D body's run is drawn with its model or its terrain.")

    def one_run(self, run: xr.Dataset | None) -> xr.Dataset:
        return super().one_run(run).assign_attrs(rounded=self.rounded)

    def picture(self, run: xr.Dataset | None, view: str, ax: Axes | None) -> Axes:
        return _picture(self.scene, run, ax)

    def stage(self, run: xr.Dataset, view: str, ax: Axes | None) -> tuple[Axes, Painter]:
        return _stage(self.scene, run, ax)

    def fan(self, run: xr.Dataset, color: str | None, view: str, ax: Axes | None) -> Axes:
        return _fan(self.scene, run, color, ax)
