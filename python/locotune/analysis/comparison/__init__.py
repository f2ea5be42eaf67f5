"""Check a model against a log of a real game."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, overload

import numpy as np
import xarray as xr

from locotune.analysis import logged, provenance
from locotune.analysis.answers import Answer
from locotune.analysis.comparison import causes
from locotune.analysis.comparison.replay import check, errors, misfit, replay
from locotune.analysis.fit import Log
from locotune.core.display import Block, amount
from locotune.core.model import Model, require_model
from locotune.core.parameters import Parameter

_TOLERANCE = Parameter("tolerance", "m", 1e-3, 1e-9, np.inf, "")
_ANGLE_TOLERANCE = Parameter("angle_tolerance", "degree", 0.1, 1e-9, np.inf, "")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comparison(Answer):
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
    singled_out
        Whether the evidence points to that cause alone. If not, `cause` lists what it may be.
    version, digest
        That of locotune, and the SHA-256 of the log's numbers.
    """

    model: Model
    log: xr.Dataset
    replay: xr.Dataset
    error: xr.Dataset
    first_step: int | None
    cause: str | None
    singled_out: bool = False

    @property
    def agrees(self) -> bool:
        """Whether the error stays within its tolerance at every step."""
        return self.first_step is None

    @property
    def first_time(self) -> float | None:
        """The time of `first_step`, in seconds; None if they agree."""
        return None if self.first_step is None else float(self.log["time"][self.first_step])

    @property
    def position_rms(self) -> float:
        """The rms distance between the game and the model, in metres."""
        return self._rms(self._first)

    @property
    def position_max(self) -> float:
        """The greatest distance between the game and the model, in metres."""
        return float(self.error[self._first].max())

    @property
    def _first(self) -> str:
        """The position, or what stands for it, such as a ray's landing."""
        return str(next(iter(self.error)))

    def _rms(self, name: str) -> float:
        return float((self.error[name] ** 2).mean() ** 0.5)

    def plot(self, ax: Any = None) -> Any:
        """Draw both runs and their difference; see `plot.comparison`."""
        from locotune.plot.comparisons import comparison

        return comparison(self, ax=ax)

    def __repr__(self) -> str:
        return "\n".join(self._blocks())

    def _blocks(self) -> list[str]:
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
            return [*lines, "They agree at every step."]
        parting = f"They part at step {self.first_step:,} ({self.first_time:.3f} s)."
        return [
            *lines,
            parting,
            f"{'Likely' if self.singled_out else 'No sure'} cause: {self.cause}",
        ]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comparisons(Answer, Mapping[Any, Comparison]):
    """What `compare` found for several logs: a `Comparison` for each label."""

    each: dict[Any, Comparison]

    @property
    def agrees(self) -> bool:
        """Whether every log agrees with the model."""
        return all(one.agrees for one in self.values())

    def __getitem__(self, label: Any) -> Comparison:
        return self.each[label]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.each)

    def __len__(self) -> int:
        return len(self.each)

    def _blocks(self) -> list[Block]:
        rows = [["log", "rms error", "largest", ""]]
        for label, one in self.items():
            unit = next(iter(one.error.values())).attrs["units"]
            sizes = (amount(size, unit) for size in (one.position_rms, one.position_max))
            rows.append(
                [str(label), *sizes, "agrees" if one.agrees else f"parts at {one.first_time:.3f} s"]
            )
        agreeing = sum(one.agrees for one in self.values())
        reasons = (f"{label}: {one.cause}" for label, one in self.items() if one.cause)
        return [f"The model agrees with {agreeing} of {len(self)} logs.", rows, *reasons]


@overload
def compare(  # type: ignore[overload-overlap]
    model: Model, log: Log, *, tolerance: float = ..., angle_tolerance: float = ...
) -> Comparison: ...
@overload
def compare(
    model: Model,
    log: Sequence[Log] | Mapping[Any, Log],
    *,
    tolerance: float = ...,
    angle_tolerance: float = ...,
) -> Comparisons: ...
def compare(
    model: Model,
    log: Log | Sequence[Log] | Mapping[Any, Log],
    *,
    tolerance: float = 1e-3,
    angle_tolerance: float = 0.1,
) -> Comparison | Comparisons:
    """Replay a game's log through a model, and say where and why the two part.

    Parameters
    ----------
    model
        With the game's values and, if it has one, its scene.
    log
        A file from the component that `export.logger` writes, or a Dataset as from `load_log`.
        A list or dict of them gives a `Comparison` for each.
    tolerance, angle_tolerance
        They part at the first step with a larger error, in metres or degrees.
    """
    require_model(model, "compare")
    model.require_fixed("compare needs")
    metres = _TOLERANCE.check_scalar(tolerance, "compare")
    degrees = _ANGLE_TOLERANCE.check_scalar(angle_tolerance, "compare")
    if (logs := logged.several(log, model)) is None:
        return _compare(model, logged.as_log(log, model), metres, degrees)
    each = {label: _compare(model, one, metres, degrees) for label, one in logs.items()}
    return Comparisons(each, digest=provenance.digest(log if isinstance(log, xr.Dataset) else logs))


def _compare(model: Model, log: xr.Dataset, metres: float, degrees: float) -> Comparison:
    digest = provenance.digest(log)
    check(model, log)
    time = logged.seconds_of(log)
    still = len(time) == 1 and "rate" in log.attrs
    if not still and (len(time) < 3 or np.ptp(np.diff(time)) > 0.3 * time[1]):
        raise ValueError("a log needs three steps or more, evenly spaced, and a row for each.")
    log = log.assign_attrs(rate=float(log.attrs.get("rate") or (len(time) - 1) / time[-1]))
    model = model.replayer().adapted(log)
    traces = {trace.name: trace for trace in model.replayer().traces()}
    names = model.replayer().compared(log)

    run = _better_start(model, log, names[0])
    if run["diverged"].ndim:
        raise ValueError(f"{model!r:.80} is swept, and compare needs one value for everything.")
    error = xr.Dataset(coords={"time": log["time"]})
    partings = []
    for name in names:
        limit, unit = (
            (degrees, "degree") if traces[name].width == 4 else (metres, traces[name].unit)
        )
        error[name] = ("time", own := errors(run, log, name), {"units": unit, "tolerance": limit})
        if (own > limit).any():
            partings.append((int(np.argmax(own > limit)), name, limit))
    if all(own.isnull().all() for own in error.values()):
        raise ValueError(f"the log has no step with a {names[0]} to compare.")
    if not partings:
        return Comparison(model, log, run, error, None, None, digest=digest)
    step, name, limit = min(partings)
    cause = causes.likely_cause(model, log, run, name, step, limit)
    return Comparison(model, log, run, error, step, *cause, digest=digest)


def _better_start(model: Model, log: xr.Dataset, name: str) -> xr.Dataset:
    """A log may begin where the model does, or at any later step."""
    opening = log.isel(time=slice(5))
    costs = {}
    for resume in (False, True):
        with suppress(ValueError):  # a start inside a wall, or one that is not tracked
            error = float(misfit(errors(replay(model, opening, resume), opening, name)).max())
            # Its own start wins unless that is clearly wrong: it knows what the script remembers.
            costs[resume] = 3 * error + 1e-5 if resume else error
    return replay(model, log, bool(costs) and min(costs, key=costs.__getitem__))
