"""A game's log beside its replay."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from locotune.core.axes import plain


def comparison(result: Any, *, ax: Sequence[Axes] | None = None) -> Any:
    """Draw the game's path and the model's, and their difference below. Returns the two Axes.

    `result` is from `compare`, and `ax` is a pair of Axes; by default, a new figure's.
    """
    if not hasattr(result, "replay"):
        raise TypeError(f"comparison takes what compare returns, not {type(result).__name__}.")
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(2, sharex=True, layout="constrained", height_ratios=(3, 2))[1]
    if np.shape(ax) != (2,):  # type: ignore[arg-type]
        raise TypeError("ax must be two Axes, as from plt.subplots(2).")
    paths, gaps = ax
    first = str(next(iter(result.error)))
    game, model = (run[first].transpose("time", ...) for run in (result.log, result.replay))
    lines = paths.plot(game["time"], game, linewidth=2.5, alpha=0.6)
    for line, axis in zip(lines, "xyz", strict=False):
        line.set_label(f"game, {axis}" if game.ndim > 1 else "game")
    paths.set_ylim(paths.get_ylim())  # an unstable replay must not flatten the game's path
    lines = paths.plot(model["time"], model, "--", color="0.1", linewidth=0.9)
    lines[0].set_label(type(result.model).__name__)
    paths.set_ylabel(plain(f"{first} [{result.error[first].attrs['units']}]"))

    for (name, error), colour in zip(result.error.items(), ("C3", "C4", "C5"), strict=False):
        limit, unit = error.attrs["tolerance"], error.attrs["units"]
        share = np.clip(error / limit, 1e-4, 1e6)
        gaps.semilogy(error["time"], share, colour, linewidth=1, label=f"{name} ({limit:g} {unit})")
    gaps.axhline(1, color="0.4", linewidth=0.8)
    gaps.set(xlabel="time [s]", ylabel="error / tolerance")

    verdict = "they agree"
    if result.first_time is not None:
        verdict = f"they part at step {result.first_step:,}"
        for axes in ax:
            axes.axvline(result.first_time, color="C3", linewidth=1, linestyle=":")
    paths.set_title(plain(f"{result.log.attrs.get('input', 'The log')} and its replay: {verdict}"))
    for axes in ax:
        axes.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax
