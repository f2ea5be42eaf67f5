"""Linear analysis of the hand trackers, exact for the engine's fixed step while no limit acts."""

import math
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core import clock, loops, memory
from locotune.core.errors import check_choice
from locotune.core.grid import Grid, coordinates
from locotune.core.linear import LinearHand, loop_of
from locotune.core.loops import PARTS
from locotune.core.model import Model, require_model


def linearize(hand: Model, *, rate: float = 50, part: str = "position") -> LinearHand:
    """A hand tracker's "position" or "rotation" as a linear system at the real step: its poles,
    bandwidth, margins and responses, and `to_control()` for python-control."""
    require_model(hand, "linearize")
    hand.require_fixed("stability takes a grid, but linearize needs")
    rate = clock.PARAMETERS["rate"].check_scalar(rate, "linearize")
    return LinearHand(hand, rate, check_choice(part, PARTS, "part"))


def stability(hand: Model, *, rate: ArrayLike = 50, part: str = "position") -> xr.Dataset:
    """A hand tracker's `spectral_radius`, and whether it is `stable`, over its swept parameters.

    Unlike a sweep's `diverged`, this counts the Rigidbody's damping, which can hold gains that are
    unstable on their own.
    """
    require_model(hand, "stability")
    part = check_choice(part, PARTS, "part")
    values = hand.values | {"rate": clock.PARAMETERS["rate"].check(rate, "stability")}
    grid = Grid.of(values)
    sets = math.prod(grid.shape)
    memory.require(400 * sets, f"the poles of {sets:,} sets", "Use fewer values.")
    arrays: dict[str, Any] = {**grid.fixed, **grid.swept}
    offsets = loops.roots(loop_of(hand, arrays, arrays["rate"], part, "stability").closed)
    found = {
        "spectral_radius": (np.abs(1 + offsets).max(axis=-1), "Spectral radius"),
        "stable": (loops.decays(offsets), "Stable"),
    }
    variables = {
        name: (grid.dims, np.broadcast_to(v, grid.shape).copy(), {"units": "1", "long_name": doc})
        for name, (v, doc) in found.items()
    }
    coords = coordinates(values, {**hand.parameters, **clock.PARAMETERS})
    fixed = {name: float(value) for name, value in grid.fixed.items()}
    return xr.Dataset(variables, coords, {"model": type(hand).__name__, "part": part, **fixed})
