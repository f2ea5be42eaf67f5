"""A character in a game's log."""

import contextlib
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.replay import rows_of
from locotune.models.platformers.replay import PlayerReplayer

_FROM_REST = 60  # m/s^2: the first row's velocity is no more than one step of this


class CharacterReplayer(PlayerReplayer):
    accuracy = 1e-4  # the engine leaves a body anywhere within its margin

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.remembers = bool(model.law.states or model.law.histories)

    def adapted(self, log: xr.Dataset) -> Any:
        """A game's log begins a step after its body was put somewhere at rest. Starting there
        keeps what the script remembers of that step."""
        model = self.model
        if model.initial or log.attrs.get("engine") != "godot" or "velocity" not in log:
            return model
        step, velocity = 1 / log.attrs["rate"], rows_of(log, "velocity")[0]
        position = rows_of(log, "position")[0] - step * velocity
        with contextlib.suppress(ValueError):  # the scene is being fitted
            at_rest = np.hypot(*velocity) <= _FROM_REST * step
            if at_rest and not model.scene.edges.is_solid_at(*position):
                return model.replace(initial={"position": position})
        return model
