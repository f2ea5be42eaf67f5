"""A climber in a game's log."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import xarray as xr

from locotune.core.engine import Trace
from locotune.core.parameters import Floats
from locotune.core.replay import Parting, Replayer, logged_pose, logged_state, rows_of
from locotune.models.hands.replay import WHERE
from locotune.motion.schema import DEVICES, SIDES, make_motion


class ClimbReplayer(Replayer):
    inputs = (
        *(Trace(f"{device}_target", "m", 3, "A target, in the rig") for device in DEVICES),
        *(Trace(f"{side}_target_rotation", "1", 4, "Its rotation") for side in SIDES),
    )
    needs = ("left_target", "right_target")
    where: ClassVar[Mapping[str, str]] = WHERE
    suspects = ("the scene is another",)

    def input(self, log: xr.Dataset, time: Floats) -> xr.Dataset:
        # A lost target is held, and the body goes on: so every finite row is input.
        devices = {s: logged_pose(log, f"{s}_target", f"{s}_target_rotation") for s in SIDES}
        if "head_target" in log:
            devices["head"] = (rows_of(log, "head_target"), None)
        elif "head_position" in log and "position" in log:
            devices["head"] = (rows_of(log, "head_position") - rows_of(log, "position"), None)
        return make_motion(time, attrs={"source": "a log"}, **devices)

    def start(self, log: xr.Dataset, row: int, rate: float) -> dict[str, Any]:
        initial = logged_state(log, row, rate, turns=False)
        if "left_touching" in log and "right_touching" in log:
            initial["touching"] = [log[f"{side}_touching"].values[row] for side in SIDES]
        return initial

    def causes(self, parting: Parting) -> Iterator[str]:
        yield from parting.teleports()
        if parting.sudden:
            yield "a contact differs. Check that the model's scene is the game's at this place."


class PhysicsHandsReplayer(ClimbReplayer):
    """The hands are bodies too, so they start from the log as well."""

    def start(self, log: xr.Dataset, row: int, rate: float) -> dict[str, Any]:
        initial = super().start(log, row, rate)
        for side in SIDES:
            hand = logged_state(log, row, rate, turns=True, prefix=f"{side}_")
            initial[side] = hand | {k: hand[k] - initial[k] for k in hand.keys() & initial.keys()}
        return initial
