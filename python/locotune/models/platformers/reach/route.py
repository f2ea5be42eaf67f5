"""The legs that a search found, joined into one input."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from locotune.models.platformers.reach.search import Spot
from locotune.models.platformers.reach.trials import Trials
from locotune.motion import controls


class Jump(NamedTuple):
    """One jump of a route. Slacks are in steps, and inf where no timing is needed."""

    time: float  # of the press, in the route's controls
    take_off: tuple[float, float]
    slack: float
    later_presses: int = 0  # before it lands: jumps in the air, or off walls
    later_slack: float = math.inf


def route_to(arrival: Spot, trials: Trials) -> tuple[tuple[Jump, ...], controls.Controls]:
    legs = [arrival]
    while legs[0].before is not None:
        legs.insert(0, legs[0].before)
    pads, jumps = [np.zeros((legs[0].steps, 2))], []
    for before, leg in itertools.pairwise(legs):
        tried = trials.traces(np.array([before.position]), np.array([leg.plan]), leg.steps)
        path = np.vstack([before.position, tried["position"][0]])
        if (presses := np.flatnonzero(tried["jump_pressed"])).size:
            time = float(sum(map(len, pads)) + presses[0]) / trials.rate
            later = leg.later_slack if presses.size > 1 else math.inf
            take_off = tuple(path[presses[0]].tolist())
            jumps.append(Jump(time, take_off, leg.own_slack, presses.size - 1, later))
        pads.append(np.c_[tried["move"][0], tried["jump"][0]])
    move, held = np.vstack(pads).T
    times = np.arange(len(move)) / trials.rate
    return tuple(jumps), controls.from_samples(times, move, held, source="a route that was found")
