"""A ray or a rig in a game's log. Poses are in the tracked space, and the rest in the world."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.engine import Trace
from locotune.core.parameters import Floats
from locotune.core.replay import Parting, Replayer, logged_pose, logged_state, rows_of
from locotune.motion.aims import RELATIVE
from locotune.motion.schema import BUTTONS, make_motion


def pose_columns(name: str, doc: str) -> tuple[Trace, Trace]:
    return Trace(f"{name}_position", "m", 3, doc), Trace(f"{name}_rotation", "1", 4, doc)


AIM = pose_columns("aim", "The aim, in the tracked space")
TREMOR = pose_columns("tremor", "The shake about the ray's own aim")
HEADSET = pose_columns("headset", "The head, in the tracked space")
SELECT = Trace("select", "1", 1, "Select is held")
STICKS = (
    Trace("primary_stick", "1", 1, "The primary device's stick"),
    Trace("secondary_stick", "1", 1, "The secondary device's stick"),
)
STICKS_Y = tuple(Trace(f"{x.name}_y", "1", 1, f"{x.doc}, forward") for x in STICKS)


def _pose(log: xr.Dataset, name: str) -> tuple[Floats, Floats | None]:
    return logged_pose(log, f"{name}_position", f"{name}_rotation")


class _PointerReplayer(Replayer):
    suspects = ("the scene is another",)

    def _with_select(self, motion: xr.Dataset, log: xr.Dataset) -> xr.Dataset:
        down = np.zeros((log.sizes["time"], motion.sizes["device"], len(BUTTONS)), np.bool_)
        if "select" in log:
            down[:, :, BUTTONS.index(self.model.select)] = rows_of(log, "select") > 0.5
        buttons = ("time", "device", "button"), down
        return motion.assign(buttons=buttons).assign_coords(button=list(BUTTONS))


class RayReplayer(_PointerReplayer):
    inputs = (*AIM, *TREMOR, SELECT)
    needs = ("aim_position", "aim_rotation")

    def lacking(self, log: xr.Dataset) -> list[str]:
        posed = "tremor_position" in log or log.sizes["time"] == 1
        return [] if posed else super().lacking(log)

    def compared(self, log: xr.Dataset) -> list[str]:
        return [name for name in ("landing", "end_point", "line_tip") if name in log] or ["landing"]

    def input(self, log: xr.Dataset, time: Floats) -> xr.Dataset | None:
        if len(time) == 1:  # a still aim
            return None
        posed = "tremor_position" in log
        pose: dict[str, Any] = {self.model.side: _pose(log, "tremor" if posed else "aim")}
        attrs = {"source": "a log", RELATIVE: int(posed)}
        return self._with_select(make_motion(time, attrs=attrs, **pose), log)

    def causes(self, parting: Parting) -> Iterator[str]:
        if parting.sudden:
            yield "the ray meets something else. Check that the model's scene is the game's there."


class RigReplayer(_PointerReplayer):
    inputs = (*HEADSET, *AIM, SELECT, *STICKS, *STICKS_Y)
    needs = ("headset_position", "headset_rotation")

    def compared(self, log: xr.Dataset) -> list[str]:
        return ["position", *(name for name in ("rotation", "landing") if name in log)]

    def input(self, log: xr.Dataset, time: Floats) -> xr.Dataset:
        rig, lost = self.model, ((np.nan,) * 3, None)
        poses: dict[str, Any] = {"head": _pose(log, "headset"), "left": lost, "right": lost}
        if "aim_position" in log:
            poses[rig.side] = _pose(log, "aim")
        sticks = np.zeros((len(time), len(poses), 2))
        for axis, columns in enumerate((STICKS, STICKS_Y)):
            for column, side in zip(
                columns, (rig.primary_device, rig.secondary_device), strict=True
            ):
                if side and column.name in log:
                    sticks[:, list(poses).index(side), axis] += rows_of(log, column.name)[:, 0]
        motion = self._with_select(make_motion(time, attrs={"source": "a log"}, **poses), log)
        return motion.assign(thumbstick=(("time", "device", "stick"), sticks))

    def start(self, log: xr.Dataset, row: int, rate: float) -> dict[str, Any] | None:
        if self.model.stationary:  # it would take the second row's head for the first
            return None
        state = logged_state(log, row, rate, turns=True)
        return {name: state[name] for name in ("position", "rotation") if name in state}
