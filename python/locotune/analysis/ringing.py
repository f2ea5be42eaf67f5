"""The overshoot of a hand's rotation, which a sweep measures only for its position."""

from typing import Any

import xarray as xr

from locotune.analysis import goals, laws
from locotune.core.batch import sweep
from locotune.core.model import MODELS
from locotune.motion.scripted import Step


def rotation_overshoot(result: xr.Dataset) -> xr.DataArray:
    """The overshoot of a small turn, for each set of a hand's sweep; NaN where it is unstable.

    Use it as a constraint, as in ``subject_to={rotation_overshoot: (None, 0.05)}``. Position and
    rotation follow one law, so this is the `overshoot` of a hand that moves by those gains.
    """
    tracker = MODELS.get(result.attrs.get("model", ""))
    if tracker is None or "overshoot" not in tracker.metrics:
        raise TypeError("rotation_overshoot takes the sweep of a hand tracker.")
    hand = tracker()

    def value(name: str) -> Any:
        return xr.DataArray(result[name].variable) if name in result.coords else result.attrs[name]

    twin = hand.replace(**{k: value(laws.name_in(hand, k, "rotation")) for k in hand.parameters})
    found = sweep(twin, Step(duration=0.01), rate=value("rate"), metrics="overshoot")["overshoot"]
    spread = goals.spread(found.variable, result["diverged"].variable)
    return xr.DataArray(spread, result["diverged"].coords, name="rotation_overshoot")
