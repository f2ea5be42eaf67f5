"""A take at a glance."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from locotune.core.axes import axes_or_new, plain
from locotune.core.parameters import Flags, Floats
from locotune.io.readers.streams import frozen, missed_frames, runs
from locotune.motion import schema

_COLOURS = {"head": "0.3", "left": "C0", "right": "C1"}
_FAULTS = {"lost": "C3", "frozen": "#c9b8e0", "frames dropped": "0.05"}
_STRIP = 0.045  # of the Axes' height
_BINS = 3000


def motion(motion: xr.Dataset, *, ax: Axes | None = None, **line_options: Any) -> Axes:
    """Draw each device's height against time, and return the Axes.

    A strip for each device shows where it is lost, and where it stands quite still for over a
    tenth of a second. The last strip shows dropped frames.
    `line_options` go to ``Axes.plot``.
    """
    devices = schema.check_layout(motion)
    time = motion["time"].values
    time = schema.check_time(time) + (time[0] if time.dtype.kind == "f" else 0)
    ax = axes_or_new(ax)
    strips: dict[str, dict[str, tuple[Any, Any]]] = {}
    for index, device in enumerate(devices):
        position, _, tracked = schema.device_arrays(motion, index)
        style: dict[str, Any] = {
            "color": _COLOURS[device],
            "linewidth": 1,
            "label": f"{device}, {tracked.mean():.0%} tracked",
        }
        ax.plot(
            *_thinned(time, np.where(tracked, position[:, 1], np.nan)), **(style | line_options)
        )
        start, stop = _spans(time, frozen(position) & tracked)
        long = stop - start > 0.1
        strips[device] = {"frozen": (start[long], stop[long]), "lost": _spans(time, ~tracked)}
    strips["clock"] = {"frames dropped": _spans(time, np.r_[missed_frames(time) > 0, False])}

    shown = set()
    for row, (name, faults) in enumerate(reversed(strips.items())):
        band = (0.01 + row * _STRIP, 0.8 * _STRIP)
        across: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "linewidth": 0.4}
        ax.broken_barh([(time[0], time[-1] - time[0])], band, color="0.92", **across)
        for fault, (start, stop) in faults.items():
            if len(start):
                shown.add(fault)
                bars = _merged(start, stop, (time[-1] - time[0]) / _BINS)
                ax.broken_barh(bars, band, color=_FAULTS[fault], **across)
        ax.text(
            1.01, sum(band) - 0.4 * _STRIP, name, transform=ax.transAxes, size="small", va="center"
        )

    heights = np.concatenate([np.asarray(line.get_ydata()) for line in ax.lines[-len(devices) :]])
    heights = heights[np.isfinite(heights)] if np.isfinite(heights).any() else np.zeros(1)
    low, high = heights.min() - 0.03, heights.max() + 0.03
    room = 0.02 + len(strips) * _STRIP
    ax.set(xlim=(time[0], time[-1]), ylim=(low - (high - low) * room / (1 - room), high))
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set(xlabel="time [s]", ylabel="height [m]", title=plain(schema.origin_of(motion)))
    keys = [Patch(color=colour, label=fault) for fault, colour in _FAULTS.items() if fault in shown]
    handles = [*ax.get_legend_handles_labels()[0], *keys]
    ax.legend(
        handles=handles, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    return ax


def _spans(time: Floats, flags: Flags) -> tuple[Floats, Floats]:
    starts, stops = runs(flags)
    return time[starts], time[np.minimum(stops, len(time) - 1)]


def _merged(start: Floats, stop: Floats, least: float) -> list[tuple[float, float]]:
    """Starts and widths, with spans joined where nobody could see the space between them."""
    apart = start[1:] - stop[:-1] > least
    start, stop = start[np.r_[True, apart]], stop[np.r_[apart, True]]
    return list(zip(start, stop - start, strict=True))


def _thinned(time: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Of a long take, only the extremes of each sliver of the picture."""
    if len(time) <= 10 * _BINS:
        return time, values
    edges = np.linspace(0, len(time), _BINS, endpoint=False).astype(np.intp)
    extremes = [pick.reduceat(values, edges) for pick in (np.fmin, np.fmax)]
    return np.repeat(time[edges], 2), np.stack(extremes, axis=1).ravel()
