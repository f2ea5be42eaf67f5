"""Build the input tables of csrc/steppers/teleport/locomotion.h."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from locotune.core.model import Model, Tables
from locotune.core.parameters import Floats
from locotune.models.teleport.providers import run_providers
from locotune.models.teleport.replay import AIM, HEADSET, SELECT, STICKS, STICKS_Y
from locotune.models.teleport.xr_feed import (
    TRACKED,
    Pads,
    SceneFeed,
    aim_rows,
    read_poses,
    traced_poses,
)
from locotune.motion.source import as_source


def _unchanged(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """How many frames after each one have the same in all these columns."""
    changes = functools.reduce(np.logical_or, (own[..., 1:] != own[..., :-1] for own in columns))
    frames = np.arange(changes.shape[-1] + 1)
    ends = np.full((*changes.shape[:-1], len(frames)), frames[-1])
    np.copyto(ends[..., :-1], frames[:-1], where=changes)
    return np.asarray(np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1] - frames)


class RigFeed(SceneFeed):
    def __init__(self, input: object, rig: Model) -> None:
        self.rig, self.head = rig, as_source(input, "head")
        self.reads_y = rig.current_xri is not False
        self.stationary = (rig.stationary,) if isinstance(rig.stationary, bool) else (False, True)
        self.choices = {
            "_reads_y": self.reads_y,
            "_room_scale": False in self.stationary,
            "_stationary": True in self.stationary,
        }
        self.traces = (TRACKED, SELECT, *STICKS, *(STICKS_Y * self.reads_y), *HEADSET, *AIM)
        # A player with no hand to aim can still turn, unless there is one on the other side.
        is_head_alone = isinstance(input, xr.Dataset) and input.sizes["device"] == 1
        self.hand = None if is_head_alone else rig.aim_of(input)
        super().__init__(input, self.head, rig.scene, rig.targets, rig.initial)
        if self.hand:
            self.parameters = {**self.parameters, **self.hand.parameters}
            self.values = {**self.values, **self.hand.values}

    def stackable(self) -> dict[str, int | None]:
        """Providers and a filter are run here, for one input at a time."""
        if self.rig.providers:
            return {}
        is_filtered = self.hand is not None and self.hand.unfiltered is not self.hand
        return {k: v for k, v in super().stackable().items() if v or not is_filtered}

    def _poses(self, head: Floats, hand: Floats) -> Tables:
        """For each way of tracking that some set has."""
        tables: Tables = {}
        for name, poses in ("heads", head), ("aims", hand):
            spaces = [aim_rows(poses, head if on else None) for on in self.stationary]
            is_one = len(spaces) == 1
            tables[name] = spaces[0] if is_one else np.concatenate(np.broadcast_arrays(*spaces), -2)
        return tables

    def _steps(self, values: Mapping[str, float]) -> tuple[Tables, Pads]:
        rig, (reads, pads) = self.rig, self._reads(values)
        head, seen = read_poses(self.head.fix(values), reads)
        hand, aimed = head, np.zeros_like(seen)
        if self.hand:
            hand, aimed = read_poses(self.hand.fix(values), reads, needed=False)
        secondary = None if rig.secondary_device == rig.primary_device else rig.secondary_device
        sticks = {
            (name, i): seen * pads.stick(side, axis)
            for axis, name in enumerate(("sticks", "sticks_y")[: 1 + self.reads_y])
            for i, side in enumerate((rig.primary_device, secondary))
            if side
        }
        flags = {"head_tracked": seen, "aim_tracked": seen & aimed}
        flags["select"] = pads.select(rig.side, rig.select)
        unchanged = _unchanged(*flags.values(), *sticks.values())
        steps = rig.stepper.table("steps").rows(**flags, unchanged=unchanged)
        for (name, i), column in sticks.items():
            steps[name][..., i] = column
            if name == "sticks":
                steps["stick_lengths"][..., i] = np.hypot(column, sticks.get(("sticks_y", i), 0))
        return {"steps": steps} | self._poses(head, hand), pads

    def traced(self, values: Mapping[str, float]) -> list[NDArray[Any]]:
        steps = self._steps(values)[0]["steps"]
        flags = (steps[name][:, None] > 0 for name in ("head_tracked", "select"))
        reads = self._reads(values)[0]
        poses = (
            traced_poses(s and s.unfiltered.fix(values), reads) for s in (self.head, self.hand)
        )
        sticks = [*steps["sticks"].T, *(steps["sticks_y"].T if self.reads_y else ())]
        return [*flags, *(stick[:, None] for stick in sticks), *itertools.chain(*poses)]

    def tables(self, values: Mapping[str, float], tracing: bool) -> Tables:
        tables, pads = self._steps(values)
        tables |= self._world(values, self.rig.stepper.table("start"))
        if self.rig.providers:
            tables["guests"] = run_providers(self.rig, tables, pads, values["rate"])
        return tables
