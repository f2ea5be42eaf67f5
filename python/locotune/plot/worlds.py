"""A run in its world, whether that is a 3D scene, 2D terrain or a planet."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from locotune.core.model import Model
from locotune.models.planet.planet import Planet
from locotune.plot import climbing, planet, platformers, teleport
from locotune.plot.runs import Animation, animate, one_run
from locotune.worlds.scenes import Scenery
from locotune.worlds.terrain.level import Level

World = Scenery | Level | Model


def _world_of(world: World) -> Scenery | Level:
    found = vars(world).get("scene") if isinstance(world, Model) else world
    if not isinstance(found, Scenery | Level):
        raise TypeError(
            f"expected a scene, terrain, or a model that has one, not {type(world).__name__}."
        )
    return found


def _aims(run: object) -> bool:
    return isinstance(run, xr.Dataset) and "landing" in run


def _one_aim(run: xr.Dataset) -> xr.Dataset:
    """Frames of lost tracking stay, as gaps. Those that belong to other rates go."""
    if "owner" in run:
        return one_run(run, "owner")
    return one_run(run, "hit" if "rate" in run.coords else "tracked")


def scene(
    world: World, run: xr.Dataset | None = None, *, view: str = "side", ax: Axes | None = None
) -> Axes:
    """Draw a world, and in it one run. Returns the Axes.

    A climber shows its paths and contacts; a 2D body, its path, contact normals and rays; a ray,
    its last line and every landing; a rig, its path and the line of each teleport; and a body on a
    planet, its path beside the truth.

    Parameters
    ----------
    world
        A scene or terrain, the model that holds it, or a `Planet`.
    run
        From `simulate`, for one parameter set.
    view
        In 3D: "side", "front" or "top".
    ax
        Where to draw; by default, a new figure.
    """
    if isinstance(world, Planet):
        return planet.picture(one_run(run, "planet_centre"), view, ax)
    found = _world_of(world)
    if run is not None and _aims(run):
        return teleport.picture(world, _one_aim(run), view, ax)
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
    if isinstance(world, Planet):
        run = one_run(run, "planet_centre")
        stage, paint = planet.stage(run, view, ax)
    elif isinstance(found := _world_of(world), Level):
        run = one_run(run, "normal")
        stage, paint = platformers.stage(found, run, ax)
    elif _aims(run):
        run = _one_aim(run)
        stage, paint = teleport.stage(world, run, view, ax)
    else:
        run = one_run(run, "head_position")
        stage, paint = climbing.stage(found, run, view, ax)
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
    """Draw many sets at once, and return the Axes: paths on 2D terrain, rays, or a rig's paths.

    `color` names a swept parameter, or a metric that the run holds; by default, the first
    parameter. If the terrain is swept too, each one is drawn. `view` is as for `scene`.
    """
    if isinstance(world, Planet):
        raise TypeError(
            "fan does not draw a planet. Use scene for one set, or trajectory for many."
        )
    found = _world_of(world)
    if _aims(run):
        return teleport.fan(world, run, color, view, ax)
    if not isinstance(found, Level):
        raise TypeError("fan draws on 2D terrain, or rays. For a climber, use scene with one run.")
    return platformers.fan(found, run, color, ax)
