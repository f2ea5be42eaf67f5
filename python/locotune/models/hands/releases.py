"""When a hand lets go, and how the tracked hand was moving just then."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.engine import Stepper
from locotune.core.errors import suggestion
from locotune.core.parameters import Flags, Floats
from locotune.motion import quaternions
from locotune.motion.handling import Throw
from locotune.motion.schema import SIDES
from locotune.motion.source import Recorded, Source

GRIP, MARKERS = "grip", "markers"

_TABLE = Stepper("law_hand").table("releases")
_BUTTONS = {GRIP: "squeeze", "trigger": "trigger"}  # the schema's names
_CLOSED, _OPEN = 0.5, 0.375  # of an analog grip, as in Unity's Input System
_SPAN, _EXACT = 0.01, 1e-4  # s on each side of a release, in a recording and in a script
_ROUNDING = 1e-9  # s
_OR_ELSE = "Give the times in seconds, as in release=[1.2, 3.4], or use handling.Throw()."


def _held(hand: xr.Dataset, button: str) -> Flags:
    """When a button is down, by its click or else by its travel. Empty if the take has neither."""
    held = np.zeros(0, bool)
    if "buttons" in hand and button in hand["button"].values:
        held = hand["buttons"].sel(button=button).values > 0
    if not held.any() and button in hand and hand[button].ndim == 1:
        travel = hand[button].values
        decided = (travel >= _CLOSED) | (travel < _OPEN)
        held = travel[np.maximum.accumulate(decided * np.arange(len(travel)))] >= _CLOSED
    return held


def _other_buttons(take: xr.Dataset, source: Source) -> str:
    """Advice on the buttons that are let go in this take."""
    for side in sorted(set(SIDES) & set(take["device"].values), key=lambda s: s != source.device):
        for release, button in _BUTTONS.items():
            held = _held(take.sel(device=side), button)
            if (held[:-1] & ~held[1:]).any():
                other = "" if side == source.device else f" with side={side!r} on the hand"
                return f"The {side} {release} is let go: try release={release!r}{other}."
    return _OR_ELSE


def _openings(take: xr.Dataset, source: Source, release: str) -> Floats:
    held = _held(take.sel(device=source.device), _BUTTONS[release])
    if (opens := held[:-1] & ~held[1:]).any():
        return np.asarray(take["time"].values[1:][opens])
    never = "let go" if held.any() else "pressed"
    why = f"the {source.device} {release} is never {never} in {source.origin}"
    why = why if held.size else f"{source.origin} has no {release} button"
    raise ValueError(f"{why}, so nothing is released. {_other_buttons(take, source)}")


def _markers(take: xr.Dataset, source: Source, label: str) -> Floats:
    marks = take["event_kind"].values.astype(str) == "marker" if "event_kind" in take else None
    if marks is None or not marks.any():
        read = "" if label == MARKERS else f" release={label!r} was read as a marker's label."
        raise ValueError(
            f"{source.origin} has no markers, so nothing is released.{read} "
            f"Try release={GRIP!r}. {_OR_ELSE}"
        )
    times, labels = take["event_time"].values[marks], take["event_detail"].values[marks].astype(str)
    if label != MARKERS and label not in labels:
        hint = suggestion(label, [*_BUTTONS, MARKERS, *dict.fromkeys(labels.tolist())])
        raise ValueError(f"{source.origin} has no marker {label!r} to release at. {hint}")
    return np.sort(times if label == MARKERS else times[labels == label])


class Releases:
    """The releases of one input, for an estimator's `release`, `floor` and `slowest`."""

    def __init__(self, estimator: Any, input: Any, source: Source) -> None:
        self.floor, self.slowest, self.origin = estimator.floor, estimator.slowest, source.origin
        release = estimator.release
        self.are_given = not isinstance(release, str)
        self._script = input if isinstance(input, Throw) and release == GRIP else None
        if self.are_given:
            self._times = np.array(release)
        elif isinstance(input, xr.Dataset):
            found = (
                _openings(input, source, release)
                if release in _BUTTONS
                else _markers(input, source, release)
            )
            since = found - input["time"].values[0]
            self._times = since / (np.timedelta64(1, "s") if since.dtype.kind == "m" else 1)
        elif self._script is None:
            raise ValueError(f"{self.origin} has no {release}, so nothing is released. {_OR_ELSE}")

    def rows(
        self, source: Source, values: Mapping[str, float], reads: Floats, scored: Flags
    ) -> NDArray[Any]:
        """For ticks that read the source at these times, of which some are scored."""
        script = self._script and self._script.fixed_from("input_", values)
        times = script.releases() if script else self._times
        ticks = np.searchsorted(reads, times - _ROUNDING)
        span = _SPAN if isinstance(source, Recorded) else _EXACT
        rows = _TABLE.rows(len(times), tick=ticks, floor=self.floor)
        faults = [
            self._fill(row, source, time, span, tick < len(reads) and scored[tick])
            for row, time, tick in zip(rows, times, ticks, strict=True)
        ]
        for time, fault in zip(times, faults, strict=True):
            if fault and self.are_given:
                raise ValueError(f"the release at {time:g} s of {self.origin} {fault}.")
        if all(faults):
            why = f"The first, at {times[0]:g} s, {faults[0]}" if faults else "Make it longer"
            raise ValueError(f"no release of {self.origin} is a throw. {why}.")
        rows = rows[[not fault for fault in faults]]
        if (lowest := rows["position"][:, 1].min()) <= self.floor:
            raise ValueError(
                f"a throw of {self.origin} is released at a height of {lowest:.3g} m, and the "
                f"floor is at {self.floor:g}. Give the height at which it lands as floor=."
            )
        return rows

    def _fill(self, row: Any, source: Source, time: float, span: float, is_scored: bool) -> str:
        """Why this release is no throw, or else nothing."""
        if not span <= time <= source.duration - span:
            return f"is not within its {source.duration:g} s"
        (before, pose, after), tracked = source.poses(time + np.array([-span, 0, span]))
        if not (tracked.all() and is_scored):
            return "comes while the hand is not tracked, or after the last step"
        turn = quaternions.multiply(after[3:], quaternions.inverse(before[3:]))
        half_angle = np.arctan2(np.linalg.norm(turn[:3]), abs(turn[3]))
        row["position"], row["axes"] = pose[:3], quaternions.axes(pose[3:]).ravel()
        row["velocity"] = (after[:3] - before[:3]) / (2 * span)
        row["angular_velocity"] = np.sign(turn[3]) * turn[:3] / np.sinc(half_angle / np.pi) / span
        if (speed := np.linalg.norm(row["velocity"])) < self.slowest:
            return (
                f"has the hand at {speed:.2g} m/s, which is under slowest={self.slowest:g}. Lower "
                "that, or release while the hand moves"
            )
        return ""
