"""The inputs that a search tries from each spot. csrc/steppers/platformers/planned.h plays them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from locotune.core.parameters import Floats

Plans = NDArray[Any]

NEVER = math.inf
AMPLE = 0.5  # s of slack, beyond which a jump counts as needing no timing
LONGEST = 14.0  # s, from rest to rest
_RUN_UP = 0.75  # s, the longest before any jump; a plain one may follow twice that
_LONGEST_WALK = 2.0  # s
_LONGEST_FLIGHT = 10.0  # s, for which a jump or a climb between walls is steered

# Plans of one style differ only in when they jump, a step at a time. Walks have the style 0.
_TIMES = {"hold": NEVER, "again": NEVER, "turn": NEVER, "wall": 0}
_STICKS = {"move": 1, "then": 1, "swing": 1, "toward": 1, "back": 1}
_PLAN = np.dtype([(name, float) for name in (*_TIMES, *_STICKS, "begin", "jump", "stop", "style")])


def _styles() -> list[dict[str, float]]:
    """Jumps to the right. Times are in seconds from the take-off."""
    styles: list[dict[str, float]] = [{"hold": hold} for hold in (NEVER, 0.001, 0.1, 0.2)]
    styles += [{"turn": turn, "then": 0} for turn in (0.1, 0.2, 0.3, 0.45, 0.6)]
    styles += [{"turn": turn, "then": -1} for turn in (0.15, 0.3, 0.45)]
    styles += [{"move": 0}]
    for again in (0.2, 0.35, 0.5, 0.7):  # for jumps in the air
        styles += [{"again": again, "hold": again - 0.05, "swing": swing} for swing in (1, -1)]
    for toward in (1, 0, -1):
        styles += [{"wall": 0.05, "toward": toward, "back": back} for back in (1, -1)]
    return styles


def _jumps(style: dict[str, float], leads: Floats, rate: float) -> Plans:
    """The stick is pushed `leads` steps before the button; or after it, if under 0."""
    plans = np.zeros(len(leads), _PLAN)
    for name, value in (_TIMES | _STICKS | style).items():
        plans[name] = np.ceil(value * rate) if name in _TIMES else value
    plans["begin"], plans["jump"] = np.maximum(-leads, 0), np.maximum(leads, 0)
    plans["again"] = np.maximum(plans["again"], plans["hold"] + 1)
    plans["turn"] += plans["jump"]
    plans["stop"] = plans["jump"] + math.ceil(_LONGEST_FLIGHT * rate)
    return plans


def plans_at(rate: float) -> Plans:
    """Each style at each moment of take-off, and walks of many lengths; in both directions."""
    stops = np.unique(np.ceil(np.geomspace(1, _LONGEST_WALK * rate, 24)))
    walks = _jumps({}, np.full(len(stops), NEVER), rate)
    walks["stop"] = stops
    groups = [walks]
    for number, style in enumerate(_styles(), 1):
        early, late = (AMPLE, 2 * _RUN_UP) if number == 1 else (AMPLE / 3, _RUN_UP)
        groups.append(_jumps(style, np.arange(-np.ceil(early * rate), late * rate), rate))
        groups[-1]["style"] = number
    right, left = np.concatenate(groups), np.concatenate(groups)
    for name in "move", "then", "style":
        left[name] *= -1
    return np.concatenate([right, left])


def retimed(plan: Any, most: int) -> tuple[Plans, int]:
    """A plan with its later presses up to `most` steps sooner or later, and its own place there."""
    name = "wall" if plan["wall"] else "again"
    release = plan["again"] - plan["hold"] if name == "again" else 0
    shifts = np.arange(max(-most, 1 + release - plan[name]), most + 1)
    plans = np.repeat(np.array([plan]), len(shifts))
    plans[name] += shifts
    if name == "again":
        plans["hold"] += shifts
    return plans, int(-shifts[0])
