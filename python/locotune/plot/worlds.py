"""A run in its world, whether that is a 3D scene, 2D terrain or a planet."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from locotune.core.drawing import Animation, Drawing, animate, check_run
from locotune.core.model import Model, model_named
from locotune.worlds.drawing import draw_world
from locotune.worlds.scenes import Scenery
from locotune.worlds.terrain.drawing import draw_terrain
from locotune.worlds.terrain.level import Level

World = Scenery | Level | Model


def _drawing(world: World, run: object) -> Drawing:
    """The model's own; or, for a bare world, that of the model that made the run."""
    if isinstance(world, Model):
        return world.drawing(world)
    if not isinstance(world, Scenery | Level):
        raise TypeError(
            f"expected a scene, terrain, or a model that has one, not {type(world).__name__}."
        )
    kind = model_named(check_run(run, "diverged").attrs.get("model", ""))
    if kind is None:
        raise TypeError("the run does not say which model made it. Pass the model, not its scene.")
    return kind.drawing(world)


def scene(
    world: World, run: xr.Dataset | None = None, *, view: str = "side", ax: Axes | None = None
) -> Axes:
    """Draw a world, and in it one run. Returns the Axes.

    A climber shows its paths and contacts; a 2D body, its path, contact normals and rays; a ray,
    its last line and every landing; a rig, its path and the line of each teleport; and a body on a
    planet, its path beside the truth. Any other model shows its path.

    Parameters
    ----------
    world
        The model; or only its scene or terrain.
    run
        From `simulate`, for one parameter set.
    view
        In 3D: "side", "front" or "top".
    ax
        Where to draw; by default, a new figure.
    """
    if run is None and isinstance(world, Scenery):
        return draw_world(world, None, view, ax).ax
    if run is None and isinstance(world, Level):
        return draw_terrain([world], None, ax)
    drawing = _drawing(world, run)
    return drawing.picture(None if run is None else drawing.one_run(run), view, ax)


def animation(
    world: World, run: xr.Dataset, *, view: str = "side", speed: float = 1, ax: Axes | None = None
) -> Animation:
    """Animate one run in its world; what touches is filled. The arguments are those of `scene`.

    `speed` is 1 for real time. A long run is thinned to 300 frames.
    """
    if not 0 < speed < np.inf:
        raise ValueError(f"speed is {speed}, but it must be positive.")
    drawing = _drawing(world, run)
    run = drawing.one_run(run)
    stage, paint = drawing.stage(run, view, ax)
    if ax is None:
        import matplotlib.pyplot as plt

        plt.close(stage.figure.figure)  # or a notebook would show a still copy too
    return animate(stage, paint, run["time"].values, speed)


def fan(
    world: World,
    run: xr.Dataset,
    *,
    color: str | None = None,
    view: str = "side",
    ax: Axes | None = None,
) -> Axes:
    """Draw many sets at once, and return the Axes: each one's path, or its ray.

    `color` names a swept parameter, or a metric that the run holds; by default, the first
    parameter. If the terrain is swept too, each one is drawn. `view` is as for `scene`.
    """
    return _drawing(world, run).fan(run, color, view, ax)
