"""What a rig did with its input, over time."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from locotune.core.axes import axes_or_new, label, plain
from locotune.core.drawing import BESIDE, one_run, settings
from locotune.models.teleport.rig import Rig

_MARKS = {
    "start": (">", "tab:green"),
    "end": ("|", "0.1"),
    "busy": ("x", "tab:red"),
    "timeout": ("D", "tab:purple"),
}
_SWING = 0.45  # of a row, for a stick at full


def events(rig: Rig, run: xr.Dataset, *, ax: Axes | None = None) -> Axes:
    """Draw the sticks, the select button and each provider's use of the lock, and return the Axes.

    Parameters
    ----------
    rig, run
        The model, and what `simulate` gave for one parameter set.
    ax
        Where to draw; by default, a new figure.
    """
    if not isinstance(rig, Rig):
        raise TypeError(f"events takes the Rig and then its run, not {type(rig).__name__}.")
    run = one_run(run, "owner")
    happened, time, names = rig.events(run), run["time"].values, rig.provider_names()
    rows = ["sticks", "select", *names]

    ax = axes_or_new(ax)
    for device in ("primary", "secondary"):
        if (stick := run[f"{device}_stick"].values).any():
            ax.step(time, -_SWING * stick, where="post", linewidth=1, label=f"{device} stick")
        if (forward := run.get(f"{device}_stick_y")) is not None and forward.any():
            name = f"{device} stick, forward"
            ax.step(time, -_SWING * forward.values, "--", where="post", linewidth=1, label=name)
    edges = np.array([-1, 1]) * _SWING * settings(run)["dead_zone"]
    ax.hlines(edges, time[0], time[-1], "0.5", "dotted", linewidth=0.8, label="dead zone")
    held = [run["select"].values, *(run["owner"].values == i + 1 for i in range(len(names)))]
    for row, flags in enumerate(held, start=1):
        starts, stops = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).T
        ends = time[np.minimum(stops, len(time) - 1)]
        spans = list(zip(time[starts], ends - time[starts], strict=True))
        ax.broken_barh(spans, (row - 0.2, 0.4), color="0.8")
    for kind, (marker, colour) in _MARKS.items():
        if (own := happened.isel(event=happened["kind"].values == kind)).sizes["event"]:
            levels = [2 + names.index(name) for name in own["provider"].values]
            ax.plot(own["time"], levels, marker, color=colour, markersize=8, label=kind)
    ax.set_yticks(range(len(rows)), [plain(row) for row in rows])
    ax.set(xlabel=label(run["time"]), ylim=(len(rows) - 0.5, -0.6))
    ax.legend(**BESIDE)
    return ax
