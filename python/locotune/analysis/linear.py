"""Linear analysis of hands and filters, exact for the engine's fixed step while no limit acts."""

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

_SETS_AT_ONCE = 1 << 13


def linearize(hand: Model, *, rate: float = 50, part: str = "position") -> LinearHand:
    """A hand's or a filter's "position" or "rotation" as a linear system at the real step: its
    poles, bandwidth, margins and responses, and `to_control()` for python-control.

    It is derived from the law, for small errors. Where the axes differ, it is the least stable one.
    """
    require_model(hand, "linearize")
    for own in hand.parts().values():
        own.require_fixed("stability takes a grid, but linearize needs")
    rate = clock.PARAMETERS["rate"].check_scalar(rate, "linearize")
    return LinearHand(hand, rate, check_choice(part, PARTS, "part"))


def stability(hand: Model, *, rate: ArrayLike = 50, part: str = "position") -> xr.Dataset:
    """A hand's or a filter's `spectral_radius`, and whether it is `stable`, for each set.

    Unlike a sweep's `diverged`, this counts the Rigidbody's damping, which can hold gains that are
    unstable on their own.
    """
    require_model(hand, "stability")
    part = check_choice(part, PARTS, "part")
    values = hand.all_values() | {"rate": clock.PARAMETERS["rate"].check(rate, "stability")}
    grid = Grid.of(values)
    sets = math.prod(grid.shape)
    memory.require(20 * sets, f"the poles of {sets:,} sets", "Use fewer values.")
    radius, stable = np.empty(sets), np.empty(sets, bool)
    for start in range(0, sets, _SETS_AT_ONCE):
        some = slice(start, start + _SETS_AT_ONCE)
        own: dict[str, Any] = {
            name: np.broadcast_to(column, grid.shape).flat[some]
            for name, column in grid.swept.items()
        } | grid.fixed
        offsets = loop_of(hand, own, own["rate"], part, "stability").offsets()
        radius[some], stable[some] = np.abs(1 + offsets).max(axis=-1), loops.decays(offsets)
    found = {"spectral_radius": (radius, "Spectral radius"), "stable": (stable, "Stable")}
    variables = {
        name: (grid.dims, v.reshape(grid.shape), {"units": "1", "long_name": doc})
        for name, (v, doc) in found.items()
    }
    rows = {p + k: row for p, own in hand.parts().items() for k, row in own.parameters.items()}
    coords = coordinates(values, rows | clock.PARAMETERS)
    fixed = {name: float(value) for name, value in grid.fixed.items()}
    return xr.Dataset(variables, coords, {"model": type(hand).__name__, "part": part, **fixed})
