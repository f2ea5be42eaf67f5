"""A 3D scene from the side, the front or the top, with a climber in it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib import patches
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from locotune.errors import check_choice
from locotune.models.climbers import Climber
from locotune.motion import quaternions
from locotune.parameters import Floats
from locotune.plot.axes import axes_or_new
from locotune.scenes import Scenery
from locotune.shapes import BOX, CAPSULE, PLANE, Geometry

_VIEWS = {
    "side": ("z", "y"),
    "front": ("x", "y"),
    "top": ("x", "z"),
}  # across, then up; forward (-z) is right or up
_COLOURS = {"head": "0.2", "left": "tab:blue", "right": "tab:red", "cube": "tab:green"}
_SOLID: dict[str, Any] = {
    "facecolor": (0.55, 0.5, 0.42, 0.3),
    "edgecolor": "0.35",
    "linewidth": 0.8,
}
_MOST_FRAMES = 300


class _View(NamedTuple):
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


class Animation(FuncAnimation):
    """Plays by itself as a notebook cell's result; `save` writes it to a file."""

    def _repr_html_(self) -> str:
        return self.to_jshtml()


def scene(
    world: Scenery | Climber,
    run: xr.Dataset | None = None,
    *,
    view: str = "side",
    ax: Axes | None = None,
) -> Axes:
    """Draw a scene, and in it the paths and contacts of one run. Returns the Axes.

    Parameters
    ----------
    world
        A scene, or the model that holds it.
    run
        From `simulate`, for one parameter set.
    view
        "side", "front" or "top".
    ax
        Where to draw; by default, a new figure.
    """
    run = None if run is None else _one_run(run)
    canvas = _draw_world(world, run, view, ax)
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
    canvas.ax.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)
    return canvas.ax


def animation(
    world: Scenery | Climber,
    run: xr.Dataset,
    *,
    view: str = "side",
    speed: float = 1,
    ax: Axes | None = None,
) -> Animation:
    """Animate one run in its scene; a hand is filled while it touches. The arguments are those of
    `scene`. `speed` is 1 for real time. A long run is thinned to 300 frames."""
    if not 0 < speed < np.inf:
        raise ValueError(f"speed is {speed}, but it must be positive.")
    run = _one_run(run)
    canvas = _draw_world(world, run, view, ax)
    time = run["time"].values
    step = time[1] - time[0] if len(time) > 1 else 1.0
    every = max(round(speed / 30 / step), -(-len(time) // _MOST_FRAMES), 1)
    polygons = {
        name: patches.Polygon([(0, 0)], color=_COLOURS[name], alpha=0.7) for name in _bodies(run, 0)
    }
    for polygon in polygons.values():
        canvas.ax.add_artist(polygon)

    def draw(row: int) -> list[Artist]:
        for name, geometry in _bodies(run, row).items():
            polygons[name].set_xy(canvas.outline(geometry))
            polygons[name].set_fill(
                f"{name}_touching" in run and run[f"{name}_touching"].values[row] > 0
            )
        canvas.ax.set_title(f"{time[row]:.2f} s")
        return list(polygons.values())

    draw(0)
    figure = canvas.ax.figure.figure
    if ax is None:
        import matplotlib.pyplot as plt

        plt.close(figure)  # or a notebook would show a still copy too
    return Animation(figure, draw, range(0, len(time), every), interval=1000 * every * step / speed)


def _one_run(run: xr.Dataset) -> xr.Dataset:
    if not isinstance(run, xr.Dataset) or "head_position" not in run:
        raise TypeError("run must be what simulate returns for a climbing model.")
    run = run.squeeze([dim for dim in run["diverged"].dims if run.sizes[dim] == 1])
    if dims := run["diverged"].dims:
        raise ValueError(f"the run has several sets along {dims}. Choose one with .sel or .isel.")
    return run.dropna("time", subset=["head_position"]).compute()


def _settings(run: xr.Dataset) -> Mapping[Any, Any]:
    return run.attrs | {name: coord.item() for name, coord in run.coords.items() if coord.ndim == 0}


def _bodies(run: xr.Dataset, row: int) -> dict[str, Geometry]:
    p, upright = _settings(run), np.eye(3)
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


def _draw_world(
    world: Scenery | Climber, run: xr.Dataset | None, view: str, ax: Axes | None
) -> _View:
    scenery = world.scene if isinstance(world, Climber) else world
    if not isinstance(scenery, Scenery):
        raise TypeError(f"expected a scene or a climbing model first, not {type(world).__name__}.")
    across, up = _VIEWS[check_choice(view, tuple(_VIEWS), "view")]
    if run is not None:
        scenery = scenery._fixed("scene_", _settings(run))
    scenery._require_fixed("a picture needs")

    canvas = _View(axes_or_new(ax), ["xyz".index(across), "xyz".index(up)])
    solids = [np.zeros((1, 2))]
    for shape in scenery.shapes().values():
        geometry = shape._geometry()
        canvas.ax.add_artist(patches.Polygon(canvas.outline(geometry), **_SOLID))
        solids += [] if geometry.kind == PLANE else [canvas.outline(geometry)]

    if run is not None:
        solids = [
            run[f"{n}_position"].values[:, canvas.columns]
            for n in _COLOURS
            if f"{n}_position" in run
        ]
    points = np.vstack(solids)
    # A run that blew up is framed by its sane part.
    points = points[np.abs(points - points[0]).max(axis=1) < 1e4]
    limits = np.c_[points.min(axis=0) - 0.6, points.max(axis=0) + 0.6]
    short = np.maximum(0.4 * np.ptp(limits, axis=1).max() - np.ptp(limits, axis=1), 0)
    limits += np.outer(short, (-0.5, 0.5))  # so that a straight run is not a sliver
    xlim, ylim = (
        pair[::-1] if name == "z" else pair for name, pair in zip((across, up), limits, strict=True)
    )
    canvas.ax.set(xlim=xlim, ylim=ylim, xlabel=f"{across} [m]", ylabel=f"{up} [m]", aspect="equal")
    return canvas
