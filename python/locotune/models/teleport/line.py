"""The line visual: how a ray is drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.engine import Stepper
from locotune.core.parameters import Parameterized, Sweepable, as_floats

Colors = str | Sequence[str]

_EVEN = ((0.0, 1.0), (1.0, 1.0))


def _checked_curve(curve: ArrayLike) -> tuple[tuple[float, float], ...]:
    keys = np.atleast_1d(as_floats(curve, "LineVisual: width_curve"))
    if keys.ndim == 1:
        keys = np.c_[np.linspace(0, 1, len(keys)), keys]
    sound = keys.size > 0 and keys.shape[1:] == (2,) and np.isfinite(keys).all()
    if not sound or keys.min() < 0 or keys[-1, 0] > 1 or (np.diff(keys[:, 0]) <= 0).any():
        raise ValueError(
            f"LineVisual: width_curve is {curve!r:.60}, but it must be factors of 0 or more from "
            "the hand to the tip, or (place, factor) pairs with places that rise from 0 to 1."
        )
    return tuple((place, factor) for place, factor in keys.tolist())


def _checked_colors(colors: Colors, name: str) -> str | tuple[str, ...]:
    names = [colors] if isinstance(colors, str) else colors
    if not isinstance(names, list | tuple) or not all(isinstance(each, str) for each in names):
        raise TypeError(
            f"LineVisual: {name} must be a colour such as 'red' or '#ff0000', or a list of them, "
            f"not {colors!r:.60}."
        )
    if colors not in ("white", "red"):  # the defaults must not cost an import of Matplotlib
        from matplotlib.colors import is_color_like

        if not names or not all(map(is_color_like, names)):
            raise ValueError(f"LineVisual: {name} is {colors!r:.60}, which is not a colour.")
    return colors if isinstance(colors, str) else tuple(colors)


class LineVisual(Parameterized, parameters=tuple(Stepper("rig").owned_by("line_").values())):
    """How a ray is drawn. It is cosmetic: a teleport uses the ray's own hit.

    Its parameters sweep as `line_<name>`.
    """

    width_curve: tuple[tuple[float, float], ...]
    valid_color: str | tuple[str, ...]
    invalid_color: str | tuple[str, ...]

    def __init__(
        self,
        *,
        width_curve: ArrayLike = _EVEN,
        valid_color: Colors = "white",
        invalid_color: Colors = "red",
        **values: Sweepable,
    ) -> None:
        """
        width_curve : factors, or (place, factor) pairs, default even
            Multiplies `width`, from the hand at place 0 to the tip at 1.
        valid_color, invalid_color : a colour, or a list for a gradient, default "white" and "red"
            On a teleport target, and anywhere else.
        """
        super().__init__(**values)
        self.__dict__.update(
            width_curve=_checked_curve(width_curve),
            valid_color=_checked_colors(valid_color, "valid_color"),
            invalid_color=_checked_colors(invalid_color, "invalid_color"),
        )

    def options(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("width_curve", "valid_color", "invalid_color")}

    @staticmethod
    def points(run: xr.Dataset) -> xr.DataArray:
        """The points that are drawn in each frame of a run, along `point`. NaN follows the tip."""
        samples = curve_points(run, "line_")
        last = run["line_points"] - 1
        points = samples.where(samples["point"] < last, run["line_tip"])
        return points.where(samples["point"] <= last).transpose(*samples.dims).rename("line")


def curve_points(run: xr.Dataset, prefix: str = "") -> xr.DataArray:
    """A traced curve's samples. Where the count is swept, the shorter ones end in NaN."""
    if not isinstance(run, xr.Dataset) or "control_point" not in run:
        raise TypeError("run must be what simulate returns for a ray or a Rig.")
    known: dict[Any, Any] = {**run.attrs, **run.coords}
    count = xr.DataArray(known.get("sample_count", known.get("ray_sample_count", 2)))
    index = np.arange(int(count.max()))
    t = xr.DataArray(index, {"point": index}, "point") / (count - 1)
    start, control, end = (run[prefix + n] for n in ("origin", "control_point", "end_point"))
    points = ((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end).where(t <= 1)
    return points.transpose(..., "time", "point", "axis").assign_attrs(units="m").rename("points")
