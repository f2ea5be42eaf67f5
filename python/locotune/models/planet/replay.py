"""A body on a planet in a game's log."""

import xarray as xr

from locotune.core.parameters import Floats
from locotune.core.replay import Replayer
from locotune.motion import controls


class PlanetReplayer(Replayer):
    """It cannot resume: a row does not say when the planet was last re-centred."""

    inputs = controls.PAD
    needs = ("move", "jump")

    def input(self, log: xr.Dataset, time: Floats) -> controls.Controls:
        return controls.from_log(log, time)
