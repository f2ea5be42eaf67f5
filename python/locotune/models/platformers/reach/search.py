"""Find every spot where a body can come to rest, each by its most forgiving route."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from locotune.core.parameters import Flags, Floats
from locotune.models.platformers.reach.plans import AMPLE, NEVER, Plans, plans_at, retimed
from locotune.models.platformers.reach.trials import Trials

MOST_SPOTS = 5000
_AT_ONCE = 32  # spots
_PAST_THE_GOAL = 2  # steps for which a route goes on


class Spot(NamedTuple):
    """A place of rest, and the last leg of the way there."""

    position: tuple[float, float]  # of the body's centre
    slacks: tuple[float, ...] = ()  # in steps, of each press on the way that needs timing; sorted
    presses: int = 0  # where a jump that presses again counts as two
    legs: int = 0
    before: "Spot | None" = None
    plan: Any = None
    own_slack: float = math.inf  # of the last leg's first press
    later_slack: float = math.inf  # of its others
    steps: int = 0  # of the last leg

    @property
    def slack(self) -> float:
        return min(self.slacks, default=math.inf)

    def rank(self) -> tuple[list[float], int, int]:
        """The best route has the most slack in its tightest jump, then in the next, and so on."""
        return [-slack for slack in self.slacks], self.presses, self.legs


def _with(slacks: tuple[float, ...], slack: float) -> tuple[float, ...]:
    return slacks if math.isinf(slack) else tuple(sorted((*slacks, slack)))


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
        self._kinds = (self._plans["again"] < NEVER) + 2 * (self._plans["wall"] > 0)
        self._width, self._cell = size[0], np.array([size[0], size[1] / 2])
        self._bounds, self._has_goal = bounds, has_goal
        self._ample = math.ceil(AMPLE * trials.rate)
        self._stride = 0.0  # the longest that a walk has shown
        self._waiting: dict[tuple[int, ...], Spot] = {}
        self.spots: dict[tuple[int, ...], Spot] = {}
        self.arrival: Spot | None = None
        self.left_bounds = False

    def run(self, start: Spot) -> None:
        self._waiting[tuple(np.floor(start.position / self._cell).astype(int).tolist())] = start
        while self._waiting:
            ranks = {cell: spot.rank()[:2] for cell, spot in self._waiting.items()}
            best = min(ranks.values())
            cells = [cell for cell, rank in ranks.items() if rank == best][:_AT_ONCE]
            spots = [self.spots.setdefault(cell, self._waiting.pop(cell)) for cell in cells]
            if len(self.spots) > MOST_SPOTS:
                raise ValueError(
                    f"the body can stand in over {MOST_SPOTS:,} places. Search a part of the "
                    "level, with within=(left, bottom, right, top)."
                )
            starts = np.repeat([spot.position for spot in spots], len(self._plans), axis=0)
            results = self._trials.outcomes(starts, np.tile(self._plans, len(spots)))
            for i, spot in enumerate(spots):
                own = {name: all.reshape(len(spots), -1)[i] for name, all in results.items()}
                self._note_landings(spot, own)
                if self._has_goal:
                    self._note_arrival(spot, own)

    def _after(self, spot: Spot, plan: int, slack: float, tried: dict[str, Floats]) -> Spot:
        return Spot(
            (float(tried["end_x"][plan]), float(tried["end_y"][plan])),
            _with(spot.slacks, slack),
            spot.presses + bool(self._plans["style"][plan]) + bool(self._kinds[plan]),
            spot.legs + 1,
            spot,
            self._plans[plan],
            slack,
            steps=int(tried["steps"][plan]),
        )

    def _better(self, old: Spot | None, new: Spot, to_goal: bool) -> Spot:
        """Later presses take a run to time, which is spared where they could not help."""
        presses_again = new.plan["wall"] or new.plan["again"] < NEVER
        if presses_again and (old is None or new.rank() < old.rank()):
            later = self._later_slack(new, to_goal)
            new = new._replace(slacks=_with(new.slacks, later), later_slack=later)
        return min(old or new, new, key=Spot.rank)

    def _best_first(self, works: Flags, follows: Flags) -> tuple[NDArray[np.intp], Floats]:
        """The plans that work, by slack and then by simplicity; and the slack of every plan."""
        slack, off_centre = windows(self._plans, works, follows, self._ample)
        return np.lexsort((off_centre, np.abs(self._plans["style"]), -slack))[: works.sum()], slack

    def _note_landings(self, spot: Spot, tried: dict[str, Floats]) -> None:
        ends = np.c_[tried["end_x"], tried["end_y"]]
        inside = ((ends >= self._bounds[:2]) & (ends <= self._bounds[2:])).all(axis=1)
        self.left_bounds |= bool((np.isfinite(ends[:, 0]) & ~inside).any())
        self._note_stride(spot, ends)
        order, slack = self._best_first(inside, self._on_same_ground(ends))
        cells = np.floor(ends[order] / self._cell).astype(np.int64)
        keys = cells @ (1 << 32, 1 << 2) + self._kinds[order]
        for first in np.unique(keys, return_index=True)[1]:
            if (cell := tuple(cells[first].tolist())) not in self.spots:
                new = self._after(spot, order[first], float(slack[order[first]]), tried)
                self._waiting[cell] = self._better(self._waiting.get(cell), new, to_goal=False)

    def _note_stride(self, spot: Spot, ends: Floats) -> None:
        walks = self._plans["style"] == 0
        strides = np.abs(ends[walks, 0] - spot.position[0]) / self._plans["stop"][walks]
        self._stride = np.nanmax(strides, initial=self._stride)

    def _on_same_ground(self, ends: Floats) -> Flags:
        """A press one step later lands about a stride further on, unless it lands elsewhere."""
        across, up = np.abs(np.diff(ends, axis=0, prepend=np.nan)).T
        near = across <= self._width / 2 + 2 * self._stride
        return np.asarray(near & (up <= 1.1 * across + self._width / 4))

    def _note_arrival(self, spot: Spot, tried: dict[str, Floats]) -> None:
        reached = np.isfinite(tried["goal_step"])
        order, slack = self._best_first(reached, reached)
        for plan in order[np.sort(np.unique(self._plans["style"][order], return_index=True)[1])]:
            new = self._after(spot, plan, float(slack[plan]), tried)
            steps = min(new.steps, max(int(tried["goal_step"][plan]), 0) + _PAST_THE_GOAL)
            self.arrival = self._better(self.arrival, new._replace(steps=steps), to_goal=True)

    def _later_slack(self, leg: Spot, to_goal: bool) -> float:
        """For how many delays in a row the leg's presses after its first do as well."""
        assert leg.before is not None
        plans, own = retimed(leg.plan, self._ample)
        tried = self._trials.outcomes(np.tile(leg.before.position, (len(plans), 1)), plans)
        if to_goal:
            works = follows = np.isfinite(tried["goal_step"])
        else:
            works = np.isfinite(tried["end_x"])
            follows = self._on_same_ground(np.c_[tried["end_x"], tried["end_y"]])
        return float(windows(plans, works, follows, self._ample)[0][own])
