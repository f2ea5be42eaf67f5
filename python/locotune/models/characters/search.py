"""Find every spot where a character can come to rest, each by its most forgiving route."""

import math
from typing import Any, NamedTuple

import numpy as np

from locotune.core.parameters import Flags, Floats
from locotune.models.characters.manoeuvres import AMPLE, Plans, Trials, plans_at

MOST_SPOTS = 5000
_AT_ONCE = 32  # spots


class Spot(NamedTuple):
    """A place of rest, and the last leg of the way there."""

    position: tuple[float, float]  # of the body's centre
    slack: float  # in steps, of the tightest jump on the whole way
    legs: int = 0
    before: "Spot | None" = None
    plan: Any = None
    own_slack: float = math.inf  # of the last leg
    steps: int = 0  # of the last leg

    def rank(self) -> tuple[float, int]:
        return -self.slack, self.legs


def windows(plans: Plans, works: Flags, follows: Flags, ample: int) -> tuple[Floats, Floats]:
    """For each plan that works: for how many take-offs in a row its style does, and how far it is
    from the middle of those. `follows` marks the plans that end as the one before does."""
    joined = np.r_[False, works[1:] & works[:-1] & (np.diff(plans["style"]) == 0)] & follows
    window = np.cumsum(~joined) - 1
    sizes, firsts = np.bincount(window)[window], np.flatnonzero(~joined)[window]
    slack = np.where((sizes >= ample) | (plans["style"] == 0), math.inf, sizes)
    return np.where(works, slack, 0), np.abs(np.arange(len(plans)) - firsts - (sizes - 1) / 2)


class Search:
    """Spots are taken in the order of their slack, so each is first reached by its best route."""

    def __init__(
        self, trials: Trials, size: tuple[float, float], bounds: Floats, has_goal: bool
    ) -> None:
        self._trials, self._plans = trials, plans_at(trials.rate)
        self._width, self._cell = size[0], np.array([size[0], size[1] / 2])
        self._bounds, self._has_goal = bounds, has_goal
        self._ample = math.ceil(AMPLE * trials.rate)
        self._stride = 0.0  # the longest that a walk has shown
        self._waiting: dict[tuple[int, ...], Spot] = {}
        self.spots: dict[tuple[int, ...], Spot] = {}
        self.arrival: Spot | None = None

    def run(self, start: Spot) -> None:
        self._waiting[tuple(np.floor(start.position / self._cell).astype(int).tolist())] = start
        while self._waiting:
            best = min(spot.rank() for spot in self._waiting.values())
            cells = [cell for cell, spot in self._waiting.items() if spot.rank() == best][:_AT_ONCE]
            spots = [self.spots.setdefault(cell, self._waiting.pop(cell)) for cell in cells]
            if len(self.spots) > MOST_SPOTS:
                raise ValueError(
                    f"the body can stand in over {MOST_SPOTS:,} places. Search a part of the "
                    "level, with within=(left, bottom, right, top)."
                )
            starts = np.repeat([spot.position for spot in spots], len(self._plans), axis=0)
            results = self._trials.run(starts, np.tile(self._plans, len(spots)))
            for i, spot in enumerate(spots):
                own = {name: all.reshape(len(spots), -1)[i] for name, all in results.items()}
                self._note_landings(spot, own)
                if self._has_goal:
                    self._note_arrival(spot, own)

    def _after(self, spot: Spot, plan: int, slack: float, tried: dict[str, Floats]) -> Spot:
        end = float(tried["end_x"][plan]), float(tried["end_y"][plan])
        steps = int(tried["steps"][plan])
        return Spot(
            end, min(spot.slack, slack), spot.legs + 1, spot, self._plans[plan], slack, steps
        )

    def _note_landings(self, spot: Spot, tried: dict[str, Floats]) -> None:
        ends = np.c_[tried["end_x"], tried["end_y"]]
        inside = ((ends >= self._bounds[:2]) & (ends <= self._bounds[2:])).all(axis=1)
        slack, off_centre = windows(
            self._plans, inside, self._on_same_ground(spot, ends), self._ample
        )
        order = np.lexsort((off_centre, self._plans["style"] != 0, -slack))[: inside.sum()]
        cells = np.floor(ends[order] / self._cell).astype(int)
        for first in np.unique(cells[:, 0] * (1 << 32) + cells[:, 1], return_index=True)[1]:
            if (cell := tuple(cells[first].tolist())) not in self.spots:
                new = self._after(spot, order[first], float(slack[order[first]]), tried)
                self._waiting[cell] = min(self._waiting.get(cell, new), new, key=Spot.rank)

    def _on_same_ground(self, spot: Spot, ends: Floats) -> Flags:
        """A take-off one step later lands about a stride further on, unless it lands elsewhere."""
        across, up = np.abs(np.diff(ends, axis=0, prepend=np.nan)).T
        walks = self._plans["style"] == 0
        strides = np.abs(ends[walks, 0] - spot.position[0]) / self._plans["stop"][walks]
        self._stride = np.nanmax(strides, initial=self._stride)
        near = across <= self._width / 2 + 2 * self._stride
        return np.asarray(near & (up <= 1.1 * across + self._width / 4))

    def _note_arrival(self, spot: Spot, tried: dict[str, Floats]) -> None:
        reached = np.isfinite(tried["goal_time"])
        if not reached.any():
            return
        slack, off_centre = windows(self._plans, reached, reached, self._ample)
        plan = int(np.lexsort((off_centre, self._plans["style"] != 0, -slack))[0])
        new = self._after(spot, plan, float(slack[plan]), tried)
        self.arrival = min(self.arrival or new, new, key=Spot.rank)
