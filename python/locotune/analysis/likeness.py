"""What `retime` keeps alike at the new rate: the path, or some metrics."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
import xarray as xr

from locotune.analysis import goals, robust, search
from locotune.analysis.matching import Course, Matcher, facing
from locotune.analysis.population import Arrays, Sweeper, Values, as_population, count_of
from locotune.analysis.space import Space
from locotune.core.batch import simulate
from locotune.core.errors import suggestion
from locotune.core.model import Model
from locotune.core.parameters import Floats
from locotune.core.replay import rows_of

_PULL = 0.1  # toward the original: doubling a parameter has to save 5% of the cost
_UNFELT = 1e-3  # m
_MORE_OVERSHOOT = 0.01
_OF_EXTENT = 0.2  # a nudge moves any path in proportion to its extent, and that is no fault


class Likeness(ABC):
    """`space` holds the ranges at the new rate, and `given` their values at the old."""

    space: Space
    given: dict[str, float]
    units: dict[str, str]  # of each gap
    budget: int  # sets to try
    floor: Floats  # the size against which a change in `distance` is measured

    @abstractmethod
    def by_input(self, values: Values) -> Floats:
        """The cost of each set on each input."""

    @abstractmethod
    def distance(self, values: Values) -> Floats:
        """The cost on all inputs, in proportion to the gaps."""

    @abstractmethod
    def gaps(self, values: Values) -> dict[str, Floats]:
        """How far each set is from the original, in users' units."""

    @abstractmethod
    def size(self, name: str) -> float:
        """The size against which a change in a gap is measured."""

    @abstractmethod
    def search(self, evaluations: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """The best point, and other good ones."""

    def remarks(self, values: Values) -> list[str]:
        return []


class SamePath(Likeness):
    def __init__(
        self, old: Space, space: Space, given: dict[str, float], advance: Callable[[int], None]
    ) -> None:
        self.space, self.given = space, given
        courses = [self._course(old.on(one), space.on(one)) for one in space.inputs.values()]
        self._matcher = Matcher(courses, advance)
        self.units, self.budget = self._matcher.units(), self._matcher.budget()
        self._rows = sum(len(rows) for course in courses for rows in course.expected.values())
        extents = [
            course.weights[name] * _extent(rows)
            for course in courses
            for name, rows in course.expected.items()
            if not course.turns(name)
        ]
        self.floor = np.array([max(1, _OF_EXTENT * min(extents, default=0))])

    def _course(self, old: Space, space: Space) -> Course:
        rings = ["overshoot"] if "overshoot" in space.model.metrics else None
        original = old.run_at({}, simulate, metrics=rings)
        unchanged = space.run_at(self.given, simulate, metrics=rings)
        course = Course(space, _expected(space.model, original, unchanged), rings)
        course.missing_counts = False  # another rate catches a brief miss, or skips it
        for name, (gap,) in course.differences(as_population(self.given)).items():
            # Each trace counts the same, unless it is off by too little to feel.
            size = np.sqrt((gap**2).sum(axis=1).mean()) * course.weights[name]
            course.weights[name] /= float(np.fmax(size, _UNFELT))
        allowed = float(np.fmax(original["overshoot"], unchanged["overshoot"])) if rings else None
        course.penalty = lambda values, arrays: self._restraint(values, arrays, allowed)
        return course

    def _restraint(self, values: Values, arrays: Arrays, overshoot: float | None) -> Floats:
        """One input can be matched in ways that would feel wrong on the next. So a large change has
        to earn its keep, and a hand may not buy a closer path by ringing."""
        factor = np.ones(count_of(values))
        for name, span in self.space.ranges.items():
            now, was = values[name], self.given[name]
            linear = (now - was) / (span.high - span.low)
            factor += _PULL * (np.log(now / was) if span.low > 0 and was > 0 else linear) ** 2
        if overshoot is not None:
            factor += (np.maximum(arrays["overshoot"] - overshoot, 0) / _MORE_OVERSHOOT) ** 2
        return factor

    def by_input(self, values: Values) -> Floats:
        return self._matcher.by_course(values)

    def distance(self, values: Values) -> Floats:
        return np.asarray(np.sqrt(self.by_input(values).sum(axis=1) / self._rows))

    def gaps(self, values: Values) -> dict[str, Floats]:
        return self._matcher.rms(values)

    def size(self, name: str) -> float:
        courses = [course for course in self._matcher.courses if name in course.expected]
        extent = 0 if courses[0].turns(name) else max(_extent(c.expected[name]) for c in courses)
        unchanged = self.gaps(as_population(self.given))[name][0]
        return float(np.fmax(unchanged, max(_OF_EXTENT * extent, _UNFELT)))

    def search(self, evaluations: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        matcher = self._matcher
        found = matcher.evolve(matcher.polish(self.space.point(self.given)), evaluations, random)
        return matcher.polish(found.point), found.distinct(16, robust.APART)

    def remarks(self, values: Values) -> list[str]:
        """Gains cannot set a hand's sag apart from its lag, so the sag is often what is left."""
        courses = self._matcher.courses
        if "target_position" not in {trace.name for trace in self.space.model.replayer().inputs}:
            return []
        gap = np.concatenate([course.differences(values)["position"][0] for course in courses])
        rise = gap[:, 1].mean()
        if not (rise**2 > 0.5 * (gap**2).sum(axis=1).mean() and abs(rise) > 1e-4):
            return []
        return [
            f"Most of what is left is steady: the hand hangs {1000 * abs(rise):.2g} mm "
            f"{'higher' if rise > 0 else 'lower'} under gravity. With gravity=0 it does not sag "
            "at all."
        ]


def _extent(rows: Floats) -> float:
    return float(np.sqrt(rows.var(axis=0).sum()))


def _expected(model: Model, old: xr.Dataset, new: xr.Dataset) -> dict[str, Floats]:
    """The old run's poses at the new run's steps."""
    # A row holds the state after its step. A free body has then moved on by that step, whereas
    # whatever follows a target is judged against the one that the step read.
    free = "velocity" in old and "target_position" not in old
    was, now = (run["time"].values + free / run.attrs["rate"] for run in (old, new))
    expected = {}
    for name in model.replayer().poses():
        values, target, offset = rows_of(old, name), f"target_{name}", np.zeros((1, 1))
        if target in old:  # an error interpolates well where the pose itself would not
            followed = rows_of(old, target)
            values = (facing(values, followed) if len(values.T) == 4 else values) - followed
            offset = rows_of(new, target)
        columns = [np.interp(now, was, column, np.nan, np.nan) for column in values.T]
        expected[name] = np.column_stack(columns) + offset
    return expected


class SameMetrics(Likeness):
    budget, floor = 12_000, np.ones(1)

    def __init__(
        self,
        old: Space,
        space: Space,
        given: dict[str, float],
        advance: Callable[[int], None],
        names: list[str],
    ) -> None:
        if not names:
            raise ValueError("match is empty. Name a metric, or leave it out to match the path.")
        known = [name for name in space.model.metrics if not space.model.lacks(name)]
        for name in (name for name in names if name not in known):
            raise ValueError(f"there is no metric {name!r} to match. {suggestion(name, known)}")
        self.space, self.given, self._advance = space, given, advance
        self.units = {name: space.model.metrics[name].unit for name in names}
        original = old.run_at({}, metrics=names)
        self._wanted = {name: np.ravel(original[name]) for name in names}
        for name, wanted in self._wanted.items():
            if not old.timing["phase"] and not np.isfinite(wanted).all():
                what = "NaN" if np.isnan(wanted).any() else "infinite"
                raise ValueError(f"{name} is {what} at the old rate, so it cannot be matched.")
        self._sweeper, self._start = Sweeper(space, names), space.point(given)

    def _misses(self, values: Values) -> dict[str, Floats]:
        self._advance(count_of(values))
        arrays = self._sweeper(values).arrays
        with np.errstate(invalid="ignore"):
            return {name: arrays[name][..., 0] - own for name, own in self._wanted.items()}

    def by_input(self, values: Values) -> Floats:
        shares = [
            miss / np.where(self._wanted[name] == 0, 1, self._wanted[name])
            for name, miss in self._misses(values).items()
        ]
        # A few metrics leave many answers, so a slight pull picks the one nearest to the original.
        moved = np.abs(self.space.point(values).T - self._start).sum(axis=1, keepdims=True)
        missed = np.sqrt(np.mean(np.square(shares), axis=0))
        return np.asarray(missed * (1 + _PULL * moved) + 1e-3 * moved)

    def distance(self, values: Values) -> Floats:
        return np.asarray(self.by_input(values).mean(axis=1))

    def gaps(self, values: Values) -> dict[str, Floats]:
        return {k: np.sqrt((miss**2).mean(axis=1)) for k, miss in self._misses(values).items()}

    def size(self, name: str) -> float:
        return float(np.abs(self._wanted[name]).max()) or 1.0

    def search(self, evaluations: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        space = self.space
        found = search.evolve(
            lambda points: search.ranked(self.distance(space.values(points))),
            self._start,
            evaluations,
            space.population,
            random,
        )
        if found.cost == search.UNUSABLE:
            raise goals.nothing_scored(space, found.evaluations, any_stable=False)
        return found.point, found.distinct(16, robust.APART)
