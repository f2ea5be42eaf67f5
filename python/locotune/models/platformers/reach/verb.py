"""`reachable`, and its answer."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.core.batch import simulate, sweep
from locotune.core.clock import PARAMETERS
from locotune.core.model import require_model
from locotune.core.parameters import Floats, as_floats
from locotune.models.platformers.players import Goal, Platformer
from locotune.models.platformers.reach.plans import AMPLE, LONGEST, plans_at
from locotune.models.platformers.reach.route import Jump, route_to
from locotune.models.platformers.reach.search import Search, Spot
from locotune.models.platformers.reach.trials import Trials
from locotune.motion import controls
from locotune.worlds import terrain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ENDLESS = 900  # m from the origin; ready terrain runs on to 1,000
_AROUND = 3.0  # m of endless ground that is searched, on each side
_RESTING = 3  # steps for which the body stands before a route
_SLOWEST, _FASTEST = 10, 240  # Hz


@dataclass(frozen=True, repr=False)
class Reachable:
    """What `reachable` found.

    Attributes
    ----------
    possible
        Whether the search reached the goal; None if there is no goal.
    slack
        On how many physics steps in a row the route's tightest press can come. 1 is frame
        perfect, 0 is impossible, and inf means that no press needs timing to within half a second.
    arrival
        Where the body's centre is when the route meets the goal.
    jumps
        Those of the most forgiving route.
    controls, run
        That route as an input for `simulate`, and its run.
    spots
        Each place of rest that was reached: the body's `x` and `y`, and the `slack` of the way.
    within, cut_short
        The box that was searched, and whether the body can also come to rest outside it.
    """

    model: Any
    rate: float
    possible: bool | None
    slack: float | None
    spots: xr.Dataset
    within: tuple[float, ...]
    cut_short: bool
    arrival: tuple[float, float] | None = None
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
        if self.cut_short:
            ground += " It can go further than was searched: widen within= to see."
        if self.possible is None:
            return ground
        if self.arrival is None:
            return f"No input that was tried reaches the goal.\n{ground}"
        how = self._in_words(self.slack or 0) if self.jumps else "without a jump"
        lines = [f"The goal can be reached, {how}."]
        for jump in self.jumps:
            lines.append(f"  jump at {_point(jump.take_off)}, {self._in_words(jump.slack)}")
            if more := jump.later_presses:
                presses = f"{more} more press{'es' * (more > 1)}"
                lines.append(f"    and {presses}, {self._in_words(jump.later_slack)}")
        lines.append(f"  meet the goal at {_point(self.arrival)}")
        if math.isinf(self.model.goal.bottom) and self.arrival[1] < y[0]:
            lines.append(
                f"That is {y[0] - self.arrival[1]:.2g} m below the ground that it starts on. "
                "If a fall should not count, give the goal a bottom."
            )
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
        points, steps = [], math.ceil(LONGEST * self.rate)
        for start in np.c_[self.spots["x"], self.spots["y"]]:
            tried = self._trials.traces(np.tile(start, (len(plans), 1)), plans, steps)
            passed = tried["position"].reshape(-1, 2).astype(np.float32)
            points.append(passed[np.isfinite(passed[:, 0])])
        return np.vstack(points)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the terrain, where the body can fly, where it can stand, and the route."""
        from locotune.models.platformers.reach.drawing import draw_reach

        return draw_reach(self, ax)


def _point(position: tuple[float, float]) -> str:
    return "({:z.2f}, {:z.2f})".format(*position)


def reachable(
    model: Platformer,
    to: Goal | ArrayLike | None = None,
    *,
    rate: float | None = None,
    within: ArrayLike | None = None,
    threads: int | None = None,
) -> Reachable:
    """Search a 2D body's inputs for where it can go, and for the easiest way to a goal.

    From each place of rest it tries some three thousand runs and jumps, each to the next place of
    rest. A route that it finds is played again from the start, so a yes is certain. A no means
    that none of those inputs works. docs/characters.md lists them.

    Parameters
    ----------
    model
        A 2D controller with its scene, and one value for each parameter.
    to : Goal or (x, y), optional
        A region for the body's centre, or a point of the ground to get onto. By default, the
        model's own goal, if it has one.
    rate
        Physics steps per second, in which slack is counted. By default that of the model's engine:
        60 for Godot, and 50 for Unity.
    within : (left, bottom, right, top), optional
        Go on only from places in this box. By default, all of the terrain.
    """
    return _search(_checked(model, to), rate, within, threads)


def _search(model: Any, given_rate: Any, within: Any, threads: int | None) -> Reachable:
    rates = PARAMETERS["rate"]._replace(low=_SLOWEST, high=_FASTEST)
    rate = rates.check_scalar(model.usual_rate if given_rate is None else given_rate, "reachable")
    start = _first_rest(model, rate)
    trials = Trials(model, rate, threads)
    box = _bounds(model, start, within)
    search = Search(trials, (model.width, model.height), box, bool(model.goal))
    search.run(start)

    x, y, slack = np.array([(*spot.position, spot.slack) for spot in search.spots.values()]).T
    metres = {"units": "m"}
    spots = xr.Dataset(
        {"x": ("spot", x, metres), "y": ("spot", y, metres), "slack": ("spot", slack)}
    )
    searched = tuple(box.tolist()), search.left_bounds
    found = Reachable(model, rate, None, None, spots, *searched, _trials=trials)
    if search.arrival is None:
        return replace(found, possible=False, slack=0) if model.goal else found
    return _played(found, *route_to(search.arrival, trials))


def _played(found: Reachable, jumps: tuple[Jump, ...], played: controls.Controls) -> Reachable:
    model, rate = found.model, found.rate
    run = simulate(model, played, rate=rate, progress=False)
    time = sweep(model, played, rate=rate, metrics="goal_time", progress=False)["goal_time"].item()
    if math.isinf(time):
        raise ValueError(
            "the route that was found, from one rest to the next, fails as a whole. Perhaps "
            f"{type(model).__name__} remembers something while it stands still, such as stamina. "
            "Search one jump at a time, with initial= and within=."
        )
    arrival = tuple(run["position"].values[round(time * rate) - 1].tolist())
    slack = min((min(jump.slack, jump.later_slack) for jump in jumps), default=math.inf)
    return replace(
        found, possible=True, slack=slack, arrival=arrival, jumps=jumps, controls=played, run=run
    )


def _checked(model: Any, to: Any) -> Any:
    require_model(model, "reachable")
    if not isinstance(model, Platformer):
        raise TypeError(
            f"reachable takes a 2D controller such as GodotWalker(), not {type(model).__name__}."
        )
    if isinstance(to, Goal):
        model = model.replace(goal=to)
    for part in model.parts().values():
        part.require_fixed("reachable needs")
    return model if isinstance(to, Goal | None) else model.replace(goal=_standing_on(model, to))


def _standing_on(model: Any, to: ArrayLike) -> Goal:
    point = as_floats(to, "to")
    if point.shape != (2,) or not np.isfinite(point).all():
        raise ValueError(
            f"to is {to!r:.60}, but it must be a point of the ground, (x, y), or a Goal."
        )
    (x, y), across, up = point, model.width / 2, model.height / 2
    if model.scene.edges.is_solid_at(x, y + up):
        raise ValueError(
            f"to is {_point((x, y))}, inside the terrain. Give a point on top of the ground, "
            "in metres with y up."
        )
    return Goal(left=x - across, right=x + across, bottom=y + 0.95 * up, top=y + 2 * up)


def _first_rest(model: Any, rate: float) -> Spot:
    run = simulate(model, controls.Null(duration=LONGEST), rate=rate, progress=False)
    position = run["position"].values
    moves = np.hypot(*np.diff(position, axis=0).T) >= model.stillness
    moves |= run["normal"].values[1:, 1] <= 0
    if moves[-1]:
        raise ValueError(
            "left alone, the body never comes to rest on a floor, so there is nowhere to search "
            "from. Start it over level ground, with initial={'position': (x, y)}."
        )
    row = min(np.flatnonzero(np.r_[True, moves])[-1] + _RESTING, len(moves))
    return Spot(tuple(position[row].tolist()), steps=row + 1)


def _bounds(model: Any, start: Spot, within: ArrayLike | None) -> Floats:
    if within is not None:
        box = as_floats(within, "within")
        if box.shape != (4,) or not (box[:2] < box[2:]).all():
            raise ValueError(
                f"within is {within!r:.60}, but it must be (left, bottom, right, top)."
            )
        return box
    edges = model.scene.with_platforms.edges
    x = np.r_[edges.start[:, 0], edges.end[:, 0]]
    if isinstance(model.scene, tuple(terrain.READY.values())):
        x = x[np.abs(x) < _ENDLESS]
    x = np.r_[x, start.position[0], (model.goal.left, model.goal.right) if model.goal else ()]
    x = x[np.isfinite(x)]
    return np.array([x.min() - _AROUND, -math.inf, x.max() + _AROUND, math.inf])
