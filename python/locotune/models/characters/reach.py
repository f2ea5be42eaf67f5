"""What a character can reach on its terrain, found by searching its inputs."""

import itertools
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.batch import simulate, sweep
from locotune.core.clock import PARAMETERS
from locotune.core.model import require_model
from locotune.core.parameters import Floats, as_floats
from locotune.models.characters.law import CharacterLaw
from locotune.models.characters.manoeuvres import AMPLE, LONGEST, Trials, plans_at
from locotune.models.characters.search import Search, Spot
from locotune.models.platformers.players import Goal
from locotune.motion import controls

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ENDLESS = 900  # m from the start; ready terrain runs on to 1,000
_AROUND = 3.0  # m of endless ground that is searched, on each side
_FASTEST = 240  # Hz


class Jump(NamedTuple):
    """One jump of a route."""

    time: float  # of the press, in the route's controls
    take_off: tuple[float, float]
    end: tuple[float, float]
    slack: float  # in steps; inf if it needs no timing


@dataclass(frozen=True, repr=False)
class Reachable:
    """What `reachable` found.

    Attributes
    ----------
    possible
        Whether the search reached the goal; None if there is no goal.
    slack
        On how many physics steps in a row the route's tightest jump can be pressed. 1 is frame
        perfect, 0 is impossible, and inf means that no jump needs timing to within half a second.
    jumps
        Those of the most forgiving route.
    controls, run
        That route as an input for `simulate`, and its run.
    spots
        Each place of rest that was reached: the body's `x` and `y`, and the `slack` of the way.
    """

    model: Any
    rate: float
    possible: bool | None
    slack: float | None
    spots: xr.Dataset
    jumps: tuple[Jump, ...] = ()
    controls: Any = None
    run: xr.Dataset | None = None
    _trials: Any = field(default=None, compare=False)

    def __bool__(self) -> bool:
        if self.possible is None:
            raise ValueError("there is no goal to reach. Pass to=Goal(...), or read `spots`.")
        return self.possible

    def __repr__(self) -> str:
        x, y = self.spots["x"].values, self.spots["y"].values - self.model.height / 2
        ground = (
            f"{type(self.model).__name__} can stand from x = {x.min():.2f} to {x.max():.2f} m, "
            f"on ground as high as y = {y.max():z.2f} m."
        )
        if not self.possible:
            return (
                ground
                if self.possible is None
                else f"No input that was tried reaches the goal. {ground}"
            )
        lines = [f"The goal can be reached, {self._in_words(self.slack or 0)}."]
        lines += [
            "  jump at ({:z.2f}, {:z.2f}), ".format(*jump.take_off) + self._in_words(jump.slack)
            for jump in self.jumps
        ]
        return "\n".join(lines)

    def _in_words(self, slack: float) -> str:
        if math.isinf(slack):
            return f"with no timing finer than {AMPLE:g} s"
        frames = f"{slack:g} frame{'s' * (slack != 1)}"
        return f"with {frames} of slack ({1000 * slack / self.rate:.0f} ms at {self.rate:g} Hz)"

    def flights(self) -> Floats:
        """Points that the body's centre passes, on jumps of each style from each spot."""
        plans = plans_at(self.rate)
        plans = plans[(plans["jump"] == 0) & (plans["begin"] % math.ceil(self.rate / 10) == 0)]
        points = []
        for start in np.c_[self.spots["x"], self.spots["y"]]:
            tried = self._trials.run(np.tile(start, (len(plans), 1)), plans, int(3 * self.rate))
            points.append(tried["position"].reshape(-1, 2).astype(np.float32))
        passed = np.vstack(points)
        return np.asarray(passed[np.isfinite(passed[:, 0])])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the terrain, where the body can fly, where it can stand, and the route."""
        from locotune.models.characters.reach_plot import draw_reach

        return draw_reach(self, ax)


def reachable(
    model: CharacterLaw,
    to: Goal | None = None,
    *,
    rate: float = 60,
    within: ArrayLike | None = None,
    threads: int | None = None,
) -> Reachable:
    """Search a character's inputs for where it can go, and for the easiest way to a goal.

    From each place of rest it tries some two thousand runs and jumps, each to the next place of
    rest. A route that it finds is played again from the start, so a yes is certain. A no means
    that none of those inputs works. docs/characters.md lists them.

    Parameters
    ----------
    model
        A character with its scene, and one value for each parameter.
    to
        A region for the body's centre. By default, the model's own goal, if it has one.
    rate
        Physics steps per second. Slack is counted in these.
    within : (left, bottom, right, top), optional
        Go on only from places in this box. By default, all of the terrain.
    """
    model, rate = (
        _checked(model, to),
        PARAMETERS["rate"]._replace(high=_FASTEST).check_scalar(rate, "reachable"),
    )
    start = _first_rest(model, rate)
    trials = Trials(model, model.goal, rate, threads)
    search = Search(
        trials, (model.width, model.height), _bounds(model, start, within), bool(model.goal)
    )
    search.run(start)

    x, y, slack = np.array([(*spot.position, spot.slack) for spot in search.spots.values()]).T
    metres = {"units": "m"}
    spots = xr.Dataset(
        {"x": ("spot", x, metres), "y": ("spot", y, metres), "slack": ("spot", slack)}
    )
    if search.arrival is None:
        possible, none = (False, 0) if model.goal else (None, None)
        return Reachable(model, rate, possible, none, spots, _trials=trials)
    jumps, played = _route(trials, search.arrival)
    run = simulate(model, played, rate=rate, progress=False)
    if not sweep(model, played, rate=rate, metrics="goal_reached", progress=False)["goal_reached"]:
        raise ValueError(
            f"{type(model).__name__} remembers something while it stands still, such as stamina, "
            "so the route that was found in legs fails as a whole. Search one jump at a time, "
            "with initial= and within=."
        )
    return Reachable(model, rate, True, search.arrival.slack, spots, jumps, played, run, trials)


def _checked(model: Any, to: Goal | None) -> Any:
    require_model(model, "reachable")
    if not isinstance(model, CharacterLaw):
        raise TypeError(
            f"reachable takes a CharacterLaw such as GodotWalker(), not {type(model).__name__}."
        )
    if not isinstance(to, Goal | None):
        raise TypeError(f"to must be a region, such as Goal(left=5, bottom=0), not {to!r:.60}.")
    model = model.replace(goal=to) if to else model
    for part in model.parts().values():
        part.require_fixed("reachable needs")
    return model


def _first_rest(model: Any, rate: float) -> Spot:
    run = simulate(model, controls.Null(duration=LONGEST), rate=rate, progress=False)
    position = run["position"].values
    moved = np.hypot(*np.diff(position, axis=0).T) * model.pixels_per_metre
    rests = np.flatnonzero((run["on_floor"].values[1:] > 0) & (moved < 0.01))
    if not rests.size:
        raise ValueError(
            "left alone, the body never comes to rest on a floor, so there is nowhere to search "
            "from. Start it over level ground, with initial={'position': (x, y)}."
        )
    x, y = position[rests[0] + 1]
    return Spot((x, y), math.inf, steps=rests[0] + 2)


def _bounds(model: Any, start: Spot, within: ArrayLike | None) -> Floats:
    if within is not None:
        box = as_floats(within, "within")
        if box.shape != (4,) or not (box[:2] < box[2:]).all():
            raise ValueError(
                f"within is {within!r:.60}, but it must be (left, bottom, right, top)."
            )
        return box
    edges = model.scene.with_platforms.edges
    x = np.r_[edges.start[:, 0], edges.end[:, 0], start.position[0]]
    x = np.r_[x, (model.goal.left, model.goal.right) if model.goal else ()]
    x = x[np.abs(x - start.position[0]) < _ENDLESS]
    return np.array([x.min() - _AROUND, -math.inf, x.max() + _AROUND, math.inf])


def _route(trials: Trials, arrival: Spot) -> tuple[tuple[Jump, ...], controls.Controls]:
    legs = [arrival]
    while legs[0].before is not None:
        legs.insert(0, legs[0].before)
    pads, jumps = [np.zeros((legs[0].steps, 2))], []
    for before, leg in itertools.pairwise(legs):
        tried = trials.run(np.array([before.position]), np.array([leg.plan]), leg.steps)
        path = np.vstack([before.position, tried["position"][0]])
        if (press := leg.plan["jump"]) < tried["played"][0]:
            time = (sum(map(len, pads)) + press) / trials.rate
            ends = (tuple(point.tolist()) for point in path[[int(press), -1]])
            jumps.append(Jump(float(time), next(ends), next(ends), float(leg.own_slack)))
        pads.append(tried["pad"][0])
    move, held = np.vstack(pads).T
    time = np.arange(len(move)) / trials.rate
    return tuple(jumps), controls.from_samples(time, move, held, source="a route that was found")
