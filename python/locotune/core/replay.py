"""How a model is run from a log, for `fit` and `compare`."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
import xarray as xr

from locotune.core.engine import Trace
from locotune.core.parameters import Floats


def rows_of(run: xr.Dataset, name: str) -> Floats:
    """A trace of one run, with a row for each time."""
    values = run.variables[name].transpose("time", ...).values
    return np.asarray(values, np.float64).reshape(len(values), -1)


def logged_pose(log: xr.Dataset, position: str, rotation: str) -> tuple[Floats, Floats | None]:
    """Two columns of a log, as `make_motion` takes them. The rotation may be absent."""
    return rows_of(log, position), rows_of(log, rotation) if rotation in log else None


def logged_state(
    log: xr.Dataset, row: int, rate: float, turns: bool, prefix: str = ""
) -> dict[str, Any]:
    """A body in one row. A velocity that was not logged is that since the row before, if any."""
    state = {}
    for pose, speed in [("position", "velocity"), ("rotation", "angular_velocity")][: 1 + turns]:
        if prefix + pose not in log:
            continue
        before, state[pose] = rows_of(log, prefix + pose)[[row - 1, row]]
        if prefix + speed in log:
            state[speed] = rows_of(log, prefix + speed)[row]
        elif row:
            state[speed] = _change(before, state[pose]) * rate
    return state


def _change(before: Floats, after: Floats) -> Floats:
    from scipy.spatial.transform import Rotation

    if len(after) < 4:
        return after - before
    return np.asarray((Rotation.from_quat(after) * Rotation.from_quat(before).inv()).as_rotvec())


class Parting(NamedTuple):
    """The first step at which a replay's error, given for every step, passes the tolerance."""

    log: xr.Dataset
    error: Floats
    step: int
    tolerance: float
    sudden: bool = False  # whether the evidence singles out an event from outside

    def teleports(self) -> Iterator[str]:
        log, step = self.log, self.step
        if not step or "velocity" not in log or "position" not in log:
            return
        before, after = rows_of(log, "position")[step - 1 : step + 1]
        stride = rows_of(log, "velocity")[step] / log.attrs["rate"]
        if (slip := np.linalg.norm(after - before - stride)) > max(
            0.05, 3 * np.linalg.norm(stride)
        ):
            yield (
                f"the body moves {slip:.2g} m more than its velocity accounts for: "
                "a script sets its position, as in a teleport."
            )


class Variant(NamedTuple):
    """What a game may be running in place of the model that was given, and what to do about it."""

    model: Any
    words: str
    advice: str


class Replayer:
    """What `Model.replayer` returns. As it stands, it suits a model that takes no input."""

    inputs: ClassVar[tuple[Trace, ...]] = ()  # the columns of a log that hold the input
    needs: ClassVar[tuple[str, ...]] = ()  # those that it cannot do without
    where: ClassVar[Mapping[str, str]] = {}  # where to look for a parameter in the game
    suspects: ClassVar[tuple[str, ...]] = ()  # what else may differ, besides values and the law
    rows_are_frames: ClassVar[bool] = False  # of a run with a frame_rate
    accuracy: ClassVar[float] = 0  # of a trace's size: how far the step may be from its engine's
    remembers = True  # whether its script keeps a state that a log does not show

    def __init__(self, model: Any) -> None:
        self.model = model

    def traces(self) -> list[Trace]:
        return [trace for trace in self.model.stepper.traces if not self.model.lacks(trace.name)]

    def columns(self) -> list[Trace]:
        """All that a log of this model may hold."""
        return [*self.inputs, *self.traces()]

    def poses(self) -> list[str]:
        """The traces that say where things are; for a model without any, all that it has."""
        poses = [t for t in self.traces() if t.width == 4 or (t.unit == "m" and t.width > 1)]
        return [trace.name for trace in poses or self.traces()]

    def compared(self, log: xr.Dataset) -> list[str]:
        """The traces that `compare` holds to its tolerances. A log must have the first."""
        return self.poses()[:1]

    def lacking(self, log: xr.Dataset) -> list[str]:
        """The columns that `input` would miss in this log."""
        return [name for name in self.needs if name not in log]

    def input(self, log: xr.Dataset, time: Floats) -> Any:
        """The input that the log holds, with its rows at these times."""
        example = self.model.feed(None)
        if example.traces and log.attrs.get("input") != example.origin:
            raise ValueError(
                f"{type(self.model).__name__} does not say how to read its input from a log. "
                "Give it a replayer()."
            )
        return None

    def adapted(self, log: xr.Dataset) -> Any:
        """The model with whatever else the log says of it, unless that was given."""
        return self.model

    def start(self, log: xr.Dataset, row: int, rate: float) -> Mapping[str, Any] | None:
        """The state in a row as the model's `initial=`; None if a log cannot give one."""
        return None

    def resumed(self, log: xr.Dataset, row: int, rate: float) -> tuple[Any, xr.Dataset] | None:
        """The model started from a row of the log, and the rows after it."""
        if (initial := self.start(log, row, rate)) is None:
            return None
        return self.model.replace(initial=initial), log.isel(time=slice(row + 1, None))

    def unseen_at_start(self, log: xr.Dataset) -> list[str]:
        """What a replay lacks if this log starts in motion, in words."""
        return ["what the script remembers"] if self.remembers else []

    def variants(self, log: xr.Dataset) -> Iterator[Variant]:
        """Known ways for a game to differ, to be tried before single settings, likeliest first."""
        return iter(())

    def remarks(self, log: xr.Dataset) -> list[str]:
        """What to bear in mind about any values that are found from this log."""
        return []

    def where_to_look(self, name: str, log: xr.Dataset) -> str:
        """For a parameter, in the engine that wrote this log."""
        return self.where.get(name, "")

    def causes(self, parting: Parting) -> Iterator[str]:
        """For a parting that no setting explains: what the log shows there, likeliest first."""
        return iter(())
