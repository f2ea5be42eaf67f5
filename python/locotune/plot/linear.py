"""A hand as a linear system: its responses, its poles and where it is stable."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import patches, ticker
from matplotlib.axes import Axes

from locotune.core.axes import HATCH, NAN, axes_or_new, label
from locotune.core.linear import LinearHand
from locotune.plot.sweeps import curve, heatmap

_GUIDE: dict[str, Any] = {"color": "0.4", "linestyle": "--", "linewidth": 0.8, "zorder": 1}


def _name(system: LinearHand, caller: str) -> str:
    if not isinstance(system, LinearHand):
        raise TypeError(
            f"{caller} takes what linearize(hand, rate=...) returns, not {type(system).__name__}."
        )
    name = f"{type(system.model).__name__} at {system.rate:g} Hz"
    return name + ", rotation" * (system.part == "rotation") + ", unstable" * (not system.stable)


def bode(
    system: LinearHand, *, loop: bool = False, ax: Sequence[Axes] | None = None, **line_options: Any
) -> tuple[Axes, Axes]:
    """Draw the gain and the phase against frequency, and return their two Axes.

    Parameters
    ----------
    system
        From `linearize`.
    loop
        Draw the open loop, with its margins, and not the hand's response with its bandwidth.
    ax
        Two Axes, such as an earlier call returned; by default, a new figure.
    **line_options
        Passed to ``Axes.plot``.
    """
    name = _name(system, "bode")
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(2, sharex=True, layout="constrained")[1]
    if np.shape(np.asarray(ax, object)) != (2,):
        raise TypeError("bode draws the gain and the phase, so ax must be two Axes.")
    above, below = ax
    if loop:
        name += f": margins {system.gain_margin:.3g}x and {system.phase_margin:.3g}°"
    elif np.isfinite(system.bandwidth):
        name += f": bandwidth {system.bandwidth:.3g} Hz"
    response = system.frequency_response(loop=loop)
    hertz = response["frequency"]
    decibels = 20 * np.log10(np.maximum(response["gain"], 1e-30))
    (line,) = above.semilogx(hertz, decibels, **({"label": name} | line_options))
    below.semilogx(hertz, response["phase"], **({"color": line.get_color()} | line_options))
    above.axhline(0 if loop else -3, **_GUIDE)
    below.axhline(-180 if loop else 0, **_GUIDE)
    above.set_ylabel(f"{'Loop gain' if loop else 'Gain'} [dB]")
    above.legend(fontsize="small")
    below.set(xlabel="Frequency [Hz]", ylabel=label(response["phase"]))
    below.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    return above, below


def step(
    system: LinearHand,
    *,
    duration: float | None = None,
    ax: Axes | None = None,
    **line_options: Any,
) -> Axes:
    """Draw the hand after each step, once its target has jumped, and return the Axes."""
    name = _name(system, "step")
    response = system.step_response(duration)
    ax = axes_or_new(ax)
    options: dict[str, Any] = {"label": name, "marker": "." if response.size <= 80 else ""}
    ax.plot(response["time"], response, **(options | line_options))
    ax.axhline(1, **_GUIDE)
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    ax.set(xlabel=label(response["time"]), ylabel=label(response))
    ax.legend(fontsize="small")
    return ax


def poles(system: LinearHand, *, ax: Axes | None = None, **line_options: Any) -> Axes:
    """Draw the poles in z, with the unstable outside of the circle hatched, and return the Axes."""
    name = _name(system, "poles")
    ax = axes_or_new(ax)
    if not ax.patches:
        ax.add_artist(patches.Rectangle((0, 0), 1, 1, transform=ax.transAxes, zorder=0, **HATCH))
        ax.add_patch(patches.Circle((0, 0), 1, facecolor="white", edgecolor="0.3", zorder=0.5))
        ax.axhline(0, **_GUIDE)
    options: dict[str, Any] = {
        "label": name,
        "marker": "x",
        "linestyle": "",
        "markersize": 9,
        "markeredgewidth": 2,
    }
    ax.plot(system.poles.real, system.poles.imag, **(options | line_options))
    ax.locator_params(nbins=5)
    ax.set(aspect="equal", xlabel="Real part of z", ylabel="Imaginary part of z")
    ax.legend(fontsize="small", loc="upper left")
    return ax


def stability(region: xr.Dataset, *, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw the spectral radius over one or two parameters, and return the Axes.

    `region` is from `stability`. Unstable sets are marked. Further keywords go to
    `heatmap` or `curve`.
    """
    if not isinstance(region, xr.Dataset) or "stable" not in region:
        raise TypeError("plot.stability takes the Dataset that stability returns.")
    radius = region["spectral_radius"].where(region["stable"]).squeeze()
    radius.attrs = region["spectral_radius"].attrs
    ax = (curve if radius.ndim == 1 else heatmap)(radius, ax=ax, **options)
    for text in legend.get_texts() if (legend := ax.get_legend()) else ():
        text.set_text(text.get_text().replace(NAN, "unstable"))
    return ax
