"""A 2D body in a game's log."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import xarray as xr

from locotune.core.parameters import Floats
from locotune.core.replay import Parting, Replayer, logged_state
from locotune.motion import controls


class PlayerReplayer(Replayer):
    inputs = controls.PAD
    needs = ("move", "jump")
    where: ClassVar[Mapping[str, str]] = {"gravity": "Look at the project's gravity."}
    suspects = ("the scene is another",)

    def input(self, log: xr.Dataset, time: Floats) -> controls.Controls:
        return controls.from_log(log, time)

    def start(self, log: xr.Dataset, row: int, rate: float) -> dict[str, Any]:
        return logged_state(log, row, rate, turns=False)

    def causes(self, parting: Parting) -> Iterator[str]:
        if parting.sudden:
            yield "a contact differs. Check that the model's scene is the game's at this place."
