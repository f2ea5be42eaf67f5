# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Sequence
from typing import Any

import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.parameters import Parameterized, Sweepable

Colors = str | Sequence[str]

def _checked_curve(curve: ArrayLike) -> tuple[tuple[float, float], ...]: ...
def _checked_colors(colors: Colors, name: str) -> str | tuple[str, ...]: ...

class LineVisual(Parameterized):
    """How a ray is drawn. It is cosmetic: a teleport uses the ray's own hit.

    Its parameters sweep as `line_<name>`.

    Parameters
    ----------
    width : 0.0001 to 1 m, default 0.02
        Width of the line, which the width curve multiplies.
    reticle_radius : 0 to 100 m, default 0.25
        Radius of the ring on a valid target; 0 is none.
    smooth_movement : True or False, default False
        The drawn points follow the ray, and do not jump with it.
    follow_tightness : 0 to 1e+06 1/s, default 10
        Each frame they go this times its length of the way.
    snap_distance : 0 to inf m, default 10
        They jump if any of them is further than this behind.
    end_point_snap : True or False, default False
        Test only the drawn tip against the uncut curve's end, as Unity's packages do.
    width_curve : factors, or (place, factor) pairs, default even
        Multiplies `width`, from the hand at place 0 to the tip at 1.
    valid_color, invalid_color : a colour, or a list for a gradient, default "white" and "red"
        On a teleport target, and anywhere else."""

    width: Any
    reticle_radius: Any
    smooth_movement: Any
    follow_tightness: Any
    snap_distance: Any
    end_point_snap: Any

    def __init__(
        self,
        *,
        width: Sweepable = 0.02,
        reticle_radius: Sweepable = 0.25,
        smooth_movement: Sweepable = False,
        follow_tightness: Sweepable = 10.0,
        snap_distance: Sweepable = 10.0,
        end_point_snap: Sweepable = False,
        width_curve: ArrayLike = ...,
        valid_color: Colors = ...,
        invalid_color: Colors = ...,
    ) -> None: ...
    width_curve: tuple[tuple[float, float], ...]
    valid_color: str | tuple[str, ...]
    invalid_color: str | tuple[str, ...]

    def options(self) -> dict[str, Any]: ...
    @staticmethod
    def points(run: xr.Dataset) -> xr.DataArray:
        """The points that are drawn in each frame of a run, along `point`. NaN follows the tip."""

def curve_points(run: xr.Dataset, prefix: str = ...) -> xr.DataArray:
    """A traced curve's samples. Where the count is swept, the shorter ones end in NaN."""
