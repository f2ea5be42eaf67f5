"""Build the input tables of csrc/steppers/hands/tables.h from a motion."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.clock import Clock, Counts
from locotune.core.engine import Stepper, Trace
from locotune.core.model import Feed, Tables
from locotune.core.parameters import Flags, Floats
from locotune.motion import quaternions
from locotune.motion.source import Source

_table = Stepper("pd_hand").table  # all hands have the same
_ROWS_AT_ONCE = 1 << 16  # keeps temporaries small, and Ctrl-C prompt, on a long motion


def _pieces(count: int) -> Iterator[tuple[slice, Counts]]:
    for start in range(0, count, _ROWS_AT_ONCE):
        stop = min(start + _ROWS_AT_ONCE, count)
        yield slice(start, stop), np.arange(start, stop)


def _read_changes(source: Source, clock: Clock) -> tuple[NDArray[np.float32], Flags]:
    """The table of steps, as plain numbers."""
    if clock.steps <= _ROWS_AT_ONCE:  # as a stack always is
        reads = clock.step_reads(np.arange(-1, clock.steps).clip(0))
        return source.changes(reads[:-1], reads[1:])
    steps, tracked = np.empty((clock.steps, 7), np.float32), np.empty(clock.steps, np.bool_)
    for rows, k in _pieces(clock.steps):
        reads = clock.step_reads(np.r_[max(k[0] - 1, 0), k])
        steps[rows], tracked[rows] = source.changes(reads[:-1], reads[1:])
    return steps, tracked


class HandFeed(Feed):
    traces = (
        Trace("target_position", "m", 3, "Target position"),
        Trace("target_rotation", "1", 4, "Target rotation"),
        Trace("tracked", "1", 1, "Counts toward the metrics"),
    )

    def __init__(self, source: Source, initial: Mapping[str, Any] | None) -> None:
        self.source, self.initial = source, initial
        self.origin = source.origin
        self.parameters, self.values = source.parameters, source.values

    def _fix(self, values: Mapping[str, float]) -> tuple[Source, Clock]:
        source = self.source.fix(values)
        return source, Clock.of_run(source.duration, values, bytes_per_step=40, bytes_per_frame=52)

    def clock(self, values: Mapping[str, float]) -> Clock:
        return self._fix(values)[1]

    def stackable(self) -> dict[str, int | None]:
        return self.source.stackable()

    def times(self, values: Mapping[str, float]) -> Floats:
        return self.clock(values).row_times()

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        source, clock = self._fix(values)
        poses, tracked = source.poses(clock.row_times() + clock.shift)
        if clock.frames:
            tracked &= source.poses(clock.step_reads(clock.step_shown(np.arange(clock.frames))))[1]
        return [poses[:, :3], poses[:, 3:], tracked[:, None]]

    def unwritten(self, tables: Tables) -> Flags:
        """The lost ones, which are the same for all of a stack."""
        if "frames" in tables:
            return np.asarray(np.atleast_2d(tables["frames"]["history"])[0] < 0)
        edges = np.zeros(tables["steps"].shape[-2] + 1, np.bool_)
        edges[tables["stretches"]["start"]] = edges[tables["stretches"]["stop"]] = True
        return ~np.logical_xor.accumulate(edges[:-1])

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        source, clock = self._fix(values)
        steps, tracked = _read_changes(source, clock)
        edges = np.flatnonzero(np.diff(tracked, prepend=False, append=False))
        if edges.size == 0:
            raise ValueError(
                f"the {source.device} hand is not tracked at any step of {self.origin}. "
                "Choose the other side, or another part of the recording."
            )
        tables: Tables = {
            "steps": steps,
            "stretches": _table("stretches").rows(
                len(edges) // 2, start=edges[::2], stop=edges[1::2]
            ),
            "start": self._start(source, clock.step_reads(edges[:1])),
            "interval": np.full((1, 1), 1 / (clock.frame_rate or clock.rate)),
        }
        if clock.frames:
            tables |= _frame_tables(source, clock, tracked, steps.shape[:-2])
        if tracing:
            poses = source.poses(clock.row_times() + clock.shift)[0]
            tables["targets"] = _table("targets").rows(
                position=poses[..., :3], rotation=poses[..., 3:]
            )
        return tables

    def _start(self, source: Source, time: Floats) -> NDArray[Any]:
        target = source.poses(time)[0] if self.initial is not None else np.zeros((1, 7))
        start = _table("start").rows(target.shape[:-1])
        start["to_target"]["turn"] = quaternions.IDENTITY
        if self.initial is not None:
            if self.initial["position"] is not None:
                start["to_target"]["move"] = target[..., :3] - self.initial["position"]
            if self.initial["rotation"] is not None:
                inverse = quaternions.inverse(self.initial["rotation"])
                turn = quaternions.multiply(target[..., 3:], inverse / np.linalg.norm(inverse))
                start["to_target"]["turn"] = turn
            for name in ("velocity", "angular_velocity"):
                start[name] = self.initial[name]
        return start


def _frame_tables(
    source: Source, clock: Clock, step_tracked: Flags, versions: tuple[int, ...]
) -> Tables:
    frames = _table("frames").rows((*versions, clock.frames))
    scored = np.empty(clock.frames, np.bool_)
    first_frames = np.zeros(clock.steps + 1, np.int64)
    for rows, j in _pieces(clock.frames):
        shown, reads = clock.step_shown(j), clock.frame_reads(np.r_[max(j[0] - 1, 0), j])
        piece, (changes, tracked) = (
            frames[..., rows],
            source.changes(clock.step_reads(shown), reads[1:]),
        )
        piece["since_step"]["move"], piece["since_step"]["turn"] = (
            changes[..., :3],
            changes[..., 3:],
        )
        piece["move"] = source.changes(reads[:-1], reads[1:])[0][..., :3]
        piece["rewind"] = clock.rewind(j)
        scored[rows] = tracked & step_tracked[shown]
        np.add.at(first_frames, shown + 1, 1)

    after_one = scored & np.r_[False, scored[:-1]]
    after_two = after_one & np.r_[False, after_one[:-1]]
    frames["history"] = scored.astype(np.int8) + after_one + after_two - 1
    frames["move"][..., ~after_one, :] = 0
    if not scored.any():
        raise ValueError(
            f"the {source.device} hand is not tracked in any frame of {source.origin}."
        )
    return {"frames": frames, "first_frames": np.cumsum(first_frames, out=first_frames)[:, None]}
