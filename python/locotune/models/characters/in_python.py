"""A character's law, stepped as plain float64 Python beside its run in C, for debugging."""

from typing import Any

import numpy as np
import xarray as xr

from locotune.core.batch import simulate
from locotune.laws.plain import PlainBody, Running
from locotune.maths import vec2
from locotune.models.platformers.state import BodyState


def run_in_python(model: Any, input: Any, rate: float) -> xr.Dataset:
    run = simulate(model, input, rate=rate, progress=False)
    if swept := run["diverged"].dims:
        raise ValueError(f"{swept[0]} is swept, and run_in_python needs one value.")
    seen: dict[str, Any] = {
        str(name): run[name].values for name in run.data_vars if "time" in run[name].dims
    }
    first = {"velocity": (model.initial or BodyState()).velocity, "on_wall": 0, "on_ceiling": 0}
    seen |= {name: np.array([value, *seen[name][:-1]]) for name, value in first.items()}
    seen["on_floor"] = seen["floor_normal"].any(axis=1)

    law, asked = Running(type(model), model.values), []
    for k in range(run.sizes["time"]):
        body = PlainBody(1 / rate, float(seen["move"][k]))
        for name in "jump", "jump_pressed", "on_floor", "on_wall", "on_ceiling":
            setattr(body, name, bool(seen[name][k]))
        for name in "floor_normal", "wall_normal", "velocity":
            setattr(body, name, vec2(*seen[name][k].tolist()))
        law.step(body)
        asked.append(tuple(body.velocity))
    attrs = {"units": "m/s", "long_name": "Velocity that the law set"}
    return run.assign(asked_velocity=(run["velocity"].dims, np.array(asked), attrs))
