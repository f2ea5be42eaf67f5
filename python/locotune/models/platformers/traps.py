"""The traps of the 2D controllers."""

import math
from collections.abc import Iterator

import numpy as np

from locotune.core.batch import sweep
from locotune.core.traps import Case, Finding, found
from locotune.motion import controls
from locotune.worlds import terrain

_SHORT_JUMP = 0.95


def short_jump(case: Case) -> Iterator[Finding]:
    model = case.model
    if 0 in (model.jump_height, model.gravity):
        return
    asked = model.jump_height
    heights = np.minimum(asked * np.geomspace(1, 32, 256), model.parameters["jump_height"].high)
    alone = model.replace(scene=terrain.Flat(), initial=None, goal=None, jump_height=heights)
    seconds = min(2 + 3 * math.sqrt(asked / model.gravity), 600)
    held = controls.Timeline(jump=[(0.5, seconds)], duration=seconds)
    apex = sweep(alone, held, rate=case.rate, metrics="jump_apex", progress=False)[
        "jump_apex"
    ].values
    if apex[0] >= _SHORT_JUMP * asked:
        return
    numbers = {"jump_height": asked, "apex": apex[0], "rate": case.rate}
    text = (
        "jump_height is {jump_height:g} m, but with the button held the jump reaches {apex:.3g} m. "
    )
    if model.rising_gravity > 1 and not model.true_jump_height:
        numbers["rising_gravity"] = model.rising_gravity
        text += (
            "Its speed is worked out for plain gravity, and it rises under {rising_gravity:g} "
            "times that; true_jump_height allows for it. "
        )
    else:
        text += "Steps at {rate:g} Hz, or the engine's cap on speed, lose the rest. "
    if apex.max() >= asked:
        numbers["needed"] = np.interp(asked, np.maximum.accumulate(apex), heights)
        text += "As it is, a jump_height of {needed:.3g} would reach {jump_height:g} m."
    yield found("short_jump", text.strip(), **numbers)
