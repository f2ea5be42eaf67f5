"""Check a model against a log of a real game."""

import dataclasses
from contextlib import suppress
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis.comparison import causes
from locotune.analysis.comparison.replay import check, errors, misfit, replay
from locotune.analysis.replaying import as_log, on_logged_rig, seconds_of
from locotune.core.files import PathLike
from locotune.core.model import Model, require_model
from locotune.core.parameters import Parameter

_TOLERANCE = Parameter("tolerance", "m", 1e-3, 1e-9, np.inf, "")
_ANGLE_TOLERANCE = Parameter("angle_tolerance", "degree", 0.1, 1e-9, np.inf, "")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. Print it, or draw it with `plot`.

    Attributes
    ----------
    model, log, replay
        The model as it was run, the game's log, and the model's run on the log's input.
    error
        For each step, the distance in `position` and, for a hand, the angle in `rotation`; for a
        ray, in `landing`. Each has its `tolerance` as an attribute.
    first_step, first_time
        Where the error first passes its tolerance; None if it never does.
    cause
        The likely reason for that, in words; None if they agree.
    """

    model: Model
    log: xr.Dataset
    replay: xr.Dataset
    error: xr.Dataset
    first_step: int | None
    cause: str | None

    @property
    def agrees(self) -> bool:
        return self.first_step is None

    @property
    def first_time(self) -> float | None:
        return None if self.first_step is None else float(self.log["time"][self.first_step])

    @property
    def position_rms(self) -> float:
        return self._rms(str(next(iter(self.error))))

    @property
    def position_max(self) -> float:
        return float(next(iter(self.error.values())).max())

    def _rms(self, name: str) -> float:
        return float((self.error[name] ** 2).mean() ** 0.5)

    def plot(self, ax: Any = None) -> Any:
        """Draw both runs and their difference; see `plot.comparison`."""
        from locotune.plot.comparisons import comparison

        return comparison(self, ax=ax)

    def __repr__(self) -> str:
        lines = [
            f"{type(self.model).__name__} against {self.log.attrs.get('input', 'the log')}: "
            f"{self.log.sizes['time']:,} steps at {self.log.attrs['rate']:g} Hz"
        ]
        for name, error in self.error.items():
            if error.isnull().all():  # such as the landing of a ray that never lands
                continue
            unit = error.attrs["units"]
            lines.append(
                f"{name} error: {self._rms(str(name)):.3g} {unit} rms, {float(error.max()):.3g} at "
                f"most (tolerance {error.attrs['tolerance']:g})"
            )
        if self.agrees:
            return "\n".join([*lines, "They agree at every step."])
        parting = f"They part at step {self.first_step:,} ({self.first_time:.3f} s)."
        return "\n".join([*lines, parting, f"Likely cause: {self.cause}"])


def compare(
    model: Model,
    log: PathLike | xr.Dataset,
    *,
    tolerance: float = 1e-3,
    angle_tolerance: float = 0.1,
) -> Comparison:
    """Replay a game's log through a model, and say where and why the two part.

    Parameters
    ----------
    model
        With the game's values and, if it has one, its scene.
    log
        A file from the component that `export.logger` writes, or a Dataset as from `load_log`.
    tolerance, angle_tolerance
        They part at the first step with a larger error, in metres or degrees.
    """
    require_model(model, "compare")
    model.require_fixed("compare needs")
    tolerance = _TOLERANCE.check_scalar(tolerance, "compare")
    angle = _ANGLE_TOLERANCE.check_scalar(angle_tolerance, "compare")
    log = as_log(log, model)
    check(model, log)
    time = seconds_of(log)
    still = len(time) == 1 and "rate" in log.attrs
    if not still and (len(time) < 3 or np.ptp(np.diff(time)) > 0.3 * time[1]):
        raise ValueError("a log needs three steps or more, evenly spaced, and a row for each.")
    log = log.assign_attrs(rate=float(log.attrs.get("rate") or (len(time) - 1) / time[-1]))
    traces = {trace.name: trace for trace in model.stepper.traces}
    limits = {
        name: (angle, "degree") if traces[name].width == 4 else (tolerance, traces[name].unit)
        for name in model.replayer().compared(log)
    }
    model = on_logged_rig(model, log)

    run = _better_start(model, log)
    if run["diverged"].ndim:
        raise ValueError(f"{model!r:.80} is swept, and compare needs one value for everything.")
    error = xr.Dataset(coords={"time": log["time"]})
    partings = []
    for name, (limit, unit) in limits.items():
        error[name] = ("time", own := errors(run, log, name), {"units": unit, "tolerance": limit})
        if (own > limit).any():
            partings.append((int(np.argmax(own > limit)), name))
    if all(own.isnull().all() for own in error.values()):
        raise ValueError(f"the log has no step with a {next(iter(limits))} to compare.")
    if not partings:
        return Comparison(model, log, run, error, None, None)
    step, name = min(partings)
    cause = causes.likely_cause(model, log, run, name, step, limits[name][0])
    return Comparison(model, log, run, error, step, cause)


def _better_start(model: Model, log: xr.Dataset) -> xr.Dataset:
    """A log may begin where the model does, or at any later step."""
    opening = log.isel(time=slice(5))
    costs = {}
    for resume in (False, True):
        with suppress(ValueError):  # a start inside a wall, or one that is not tracked
            costs[resume] = _start_error(model, opening, resume)
    return replay(model, log, bool(costs) and min(costs, key=costs.__getitem__))


def _start_error(model: Model, opening: xr.Dataset, resume: bool) -> float:
    # The model's own start wins unless it is clearly wrong: it knows what the script remembers.
    first = model.replayer().compared(opening)[0]
    error = float(misfit(errors(replay(model, opening, resume), opening, first)).max())
    return 3 * error + 1e-5 if resume else error
