"""A run in its world, whether that is a 3D scene or 2D terrain."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from locotune.models.model import Model
from locotune.plot import climbing, platformers
from locotune.plot.runs import Animation, animate, one_run
from locotune.scenes import Scenery
from locotune.terrain.level import Level

World = Scenery | Level | Model


def _world_of(world: World) -> Scenery | Level:
    found = vars(world).get("scene") if isinstance(world, Model) else world
    if not isinstance(found, Scenery | Level):
        raise TypeError(
            f"expected a scene, terrain, or a model that has one, not {type(world).__name__}."
        )
    return found


def scene(
    world: World, run: xr.Dataset | None = None, *, view: str = "side", ax: Axes | None = None
) -> Axes:
    """Draw a world, and in it one run: a climber's paths and contacts, or a 2D body's path with
    its contact normals and rays. Returns the Axes.

    Parameters
    ----------
    world
        A scene or terrain, or the model that holds it.
    run
        From `simulate`, for one parameter set.
    view
        For a 3D scene: "side", "front" or "top".
    ax
        Where to draw; by default, a new figure.
    """
    found = _world_of(world)
    if isinstance(found, Level):
        return platformers.picture(found, None if run is None else one_run(run, "normal"), ax)
    return climbing.picture(found, None if run is None else one_run(run, "head_position"), view, ax)


def animation(
    world: World, run: xr.Dataset, *, view: str = "side", speed: float = 1, ax: Axes | None = None
) -> Animation:
    """Animate one run in its world; what touches is filled. The arguments are those of `scene`.

    `speed` is 1 for real time. A long run is thinned to 300 frames.
    """
    if not 0 < speed < np.inf:
        raise ValueError(f"speed is {speed}, but it must be positive.")
    found = _world_of(world)
    run = one_run(run, "normal" if isinstance(found, Level) else "head_position")
    if isinstance(found, Level):
        stage, paint = platformers.stage(found, run, ax)
    else:
        stage, paint = climbing.stage(found, run, view, ax)
    if ax is None:
        import matplotlib.pyplot as plt

        plt.close(stage.figure.figure)  # or a notebook would show a still copy too
    return animate(stage, paint, run["time"].values, speed)


def fan(world: World, run: xr.Dataset, *, color: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw the paths of many sets on 2D terrain, and return the Axes.

    `color` names a swept parameter, or a metric that the run holds; by default, the first
    parameter. If the terrain is swept too, each one is drawn.
    """
    found = _world_of(world)
    if not isinstance(found, Level):
        raise TypeError("fan draws on 2D terrain. For a 3D scene, use scene with one run.")
    return platformers.fan(found, run, color, ax)
