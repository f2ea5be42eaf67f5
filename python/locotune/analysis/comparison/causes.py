"""Why a replay parts from a log. Each likely cause is tried, to see whether it closes the gap."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.comparison.replay import errors, misfit, replay
from locotune.core.model import Model
from locotune.core.parameters import Floats, Parameter
from locotune.models.hands.tracker import Tracker
from locotune.models.platformers.players import Platformer

_BEFORE, _AFTER = 1500, 250  # steps around the parting on which causes are tried
_EXPLAINED = 0.1  # the share of the error that a cause may leave

_WHERE = {
    "gravity": "Look at the Rigidbody's Use Gravity, and at the project's gravity.",
    "max_angular_velocity": "Unity caps a body's spin unless a script sets maxAngularVelocity.",
    "linear_damping": "It is the Rigidbody's Drag, or Linear Damping.",
    "angular_damping": "It is the Rigidbody's Angular Drag, or Angular Damping.",
    "feed_forward": "It says whether the hand is damped toward the rig's velocity.",
}


def _trial_values(parameter: Parameter, value: float) -> Floats:
    if parameter.kind != "real":
        return np.arange(parameter.low, min(parameter.high, value + 5) + 1)
    size = next((abs(v) for v in (value, parameter.default) if 0 < abs(v) < np.inf), 5)
    values = np.r_[0, parameter.default, parameter.high, size * np.geomspace(1 / 100, 100, 49)]
    return np.unique(values[(values >= parameter.low) & (values <= parameter.high)])


def _best_value(parameter: Parameter, value: float, cost: Callable[[Floats], Floats]) -> Any:
    values = _trial_values(parameter, value)
    for _ in range(3 if parameter.kind == "real" else 0):
        best = int(np.argmin(cost(values)))
        low, high = values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)]
        if not np.isfinite(high):
            break
        values = np.unique(np.r_[values[best], np.linspace(low, high, 17)])
    costs = cost(values)
    return float(costs.min()), parameter.typed(float(f"{values[np.argmin(costs)]:.3g}"))


def _trials(
    model: Model, log: xr.Dataset, name: str, resume: bool
) -> Iterator[tuple[float, str, str]]:
    """What is left of the error under each cause, the cause, and where to look."""

    def cost(model: Model, log: xr.Dataset) -> Floats:
        return misfit(errors(replay(model, log, resume), log, name))

    inputs = [key for key in map(str, log.data_vars) if "target" in key or key in ("move", "jump")]
    for shift, when in ((1, "a step late"), (2, "two steps late"), (-1, "a step early")):
        rows = np.clip(np.arange(log.sizes["time"]) - shift, 0, log.sizes["time"] - 1)
        moved = log.assign({key: log[key].variable.isel(time=rows) for key in inputs})
        with suppress(ValueError):
            yield (
                float(cost(model, moved)),
                f"the game acts on its input {when}",
                "Look at the order of the scripts, and at when the input is updated.",
            )
    for key, parameter in model.parameters.items():
        value = getattr(model, key)
        with suppress(ValueError):  # such as a size with which the body starts inside a wall
            left, best = _best_value(
                parameter,
                value,
                lambda v, key=key: cost(model.replace(**{key: v}), log),  # type: ignore[misc]
            )
            unit = "" if parameter.unit == "1" else f" {parameter.unit}"
            shown = f"{best}" if parameter.kind != "real" else f"{best:g}{unit}"
            ours = f"{value}" if parameter.kind != "real" else f"{value:g}"
            yield left, f"the game's {key} is {shown}, not {ours}", _WHERE.get(key, "")


def _event(model: Model, log: xr.Dataset, error: Floats, step: int, tolerance: float) -> str:
    """For a parting that no one setting explains: what the log itself shows there."""
    position, h = log["position"].transpose("time", ...).values, 1 / log.attrs["rate"]
    moves = np.diff(position[max(step - 2, 0) : step + 5], axis=0)
    if step and "velocity" in log and not isinstance(model, Platformer):
        slip = position[step] - position[step - 1] - h * log["velocity"].isel(time=step).values
        if np.linalg.norm(slip) > max(
            0.05, 3 * np.linalg.norm(position[step] - position[step - 1] - slip)
        ):
            return (
                f"the body moves {np.linalg.norm(slip):.2g} m more than its velocity accounts for: "
                "a script sets its position, as in a teleport."
            )
    if "rig_velocity" in log:
        near = log["rig_velocity"].isel(time=slice(max(step - 3, 0), step + 2))
        if float((near - log["rig_velocity"].median("time")).pipe(abs).max()) * h > tolerance / 10:
            return (
                "the rig speeds up or slows down here, and the model's rig has a steady velocity."
            )
    if isinstance(model, Tracker) and len(moves) > 3 and not moves[2:].any():
        return (
            "the body stands quite still: it is asleep, kinematic or frozen, or its script is off."
        )
    quiet = np.nan_to_num(error[: max(step - 2, 0)])
    if len(quiet) > 5 and quiet.max() < error[step] / 10:
        if isinstance(model, Tracker):
            return "a force from outside, such as a collision. The model's hand is in free flight."
        return "a contact differs. Check that the model's scene is the game's at this place."
    scene = "" if isinstance(model, Tracker) else ", or the scene is another"
    return (
        f"no one setting explains it: several differ, or the game has another law{scene}. "
        "fit recovers several parameters at once."
    )


def likely_cause(
    model: Model, log: xr.Dataset, run: xr.Dataset, name: str, step: int, tolerance: float
) -> str:
    """`name` is the variable that first differs by more than `tolerance`, at `step`."""
    error, resume = errors(run, log, name), run.sizes["time"] < log.sizes["time"]
    if not np.isfinite(log[name].isel(time=step)).all():
        return "the game's body has blown up: its state is no longer a number."
    start = step - _AFTER if step > _BEFORE else 0
    window, resume = log.isel(time=slice(start, step + _AFTER)), resume or start > 0
    allowed = _EXPLAINED * float(misfit(error[start : step + _AFTER]))
    trials = sorted(trial for trial in _trials(model, window, name, resume) if trial[0] < allowed)
    if trials:
        (least, cause, where), *others = trials
        rivals = [other for left, other, _ in others[:2] if left < 2 * least + tolerance / 100]
        return f"{', or '.join([cause, *rivals])}. {where}".strip()
    if run["diverged"]:
        return (
            f"the model is unstable at {log.attrs['rate']:g} Hz, so its values are not the game's."
        )
    event = _event(model, log, error, step, tolerance)
    if resume and step < 50 and type(model).__name__ != "PDHand" and event.startswith("no one"):
        event += (
            " The log also starts in motion, without what the script remembers: log from the start."
        )
    return event
