"""A drag curve, and where it makes the climbing step unstable."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from locotune.core.axes import axes_or_new, selection
from locotune.core.clock import PARAMETERS
from locotune.models.climbing.climbers import SpringClimb
from locotune.models.climbing.drag import DragCurve

_MOST_CURVES = 24


def drag_curve(
    curve: DragCurve | SpringClimb,
    *,
    rate: float = 50,
    max_speed: float = 40,
    ax: Axes | None = None,
    **line_options: Any,
) -> Axes:
    """Draw a drag curve against hand speed, shade where a hold is unstable, and return the Axes.

    Parameters
    ----------
    curve
        A curve, which is judged with the default spring and drag; or a `SpringClimb`.
    rate
        Physics steps per second, on which stability depends.
    max_speed
        The end of the speed axis, in m/s.
    ax
        Where to draw; by default, a new figure.
    **line_options
        Passed to ``Axes.plot``.
    """
    model = curve if isinstance(curve, SpringClimb) else SpringClimb(drag=curve)
    rate = PARAMETERS["rate"].check_scalar(rate, "drag_curve")
    if not 0 < max_speed < np.inf:
        raise ValueError(f"max_speed is {max_speed}, but it must be positive.")
    stable = [model.stable_drag(rate=rate, hands=hands) for hands in (1, 2)]
    speed = np.linspace(0, 1, 1000) ** 2 * max_speed
    factors = model.drag(xr.DataArray(speed, dims="speed")).transpose(..., "speed")
    if (count := factors.size // len(speed)) > _MOST_CURVES:
        raise ValueError(
            f"there are {count:,} curves, and at most {_MOST_CURVES} can be told apart."
        )

    ax = axes_or_new(ax)
    for index in np.ndindex(factors.shape[:-1]):
        named: dict[str, Any] = {"label": selection(factors[index]) or type(model.drag).__name__}
        ax.plot(speed, factors[index], **(named | line_options))
    top = 1.15 * float(factors.max()) or 1.0
    one, two = np.clip(stable, 0, top)
    for low, high, alpha, hands in ((one, top, 0.22, "one hand"), (two, one, 0.08, "two hands")):
        if low < high:
            label = f"unstable with {hands} at {rate:g} Hz"
            ax.axhspan(low, high, color="tab:red", alpha=alpha, linewidth=0, label=label)
    ax.set(xlim=(0, max_speed), ylim=(0, top), xlabel="Hand speed [m/s]", ylabel="Drag factor")
    ax.legend(fontsize="small", loc="upper right")
    return ax
