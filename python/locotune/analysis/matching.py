"""Find the parameters whose runs follow given trajectories. `fit` and `retime` share this."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from locotune.analysis import goals, search
from locotune.analysis.population import Arrays, Replay, Values, count_of
from locotune.analysis.space import Space
from locotune.core.batch import simulate
from locotune.core.parameters import Flags, Floats

LEVER = 0.1  # m: a turn counts as the way that a point this far out travels
_SLAB_NUMBERS = 1 << 20  # of traces at once
_PROBE = 2e-3  # of a range: float32 would drown a smaller finite difference
_HUGE = 1e6  # stands for the residual of a run that has blown up


def facing(quaternions: Floats, others: Floats) -> Floats:
    """The same rotations, with the sign that is nearer to the others'."""
    signs: Floats = np.copysign(1, np.einsum("...i,...i", quaternions, others))
    return quaternions * signs[..., None]


class Course:
    """What the runs on one input should follow. `expected` has, for each trace, a row for each step
    and NaN where nothing is known. Rotations differ by their angle, in radians."""

    def __init__(
        self, space: Space, expected: Mapping[str, Floats], metrics: list[str] | None = None
    ) -> None:
        self.space = space
        self._replay = Replay(space, next(iter(space.inputs)), "simulate", metrics)
        self._traces = {trace.name: trace for trace in space.model.stepper.traces}
        middle = space.run_at(space.one(np.full(len(space.ranges), 0.5)), simulate)
        self.steps = steps = middle.sizes["time"]
        lost = ~middle["tracked"].values if "tracked" in middle else np.zeros(steps, np.bool_)

        self.rows: dict[str, Any] = {}
        self.expected: dict[str, Floats] = {}
        for name, values in expected.items():
            known = np.isfinite(values[:steps]).all(axis=1) & ~lost[: len(values)]
            if known.any():
                self.rows[name] = slice(len(known)) if known.all() else np.flatnonzero(known)
                self.expected[name] = values[self.rows[name]]
        if not self.expected:
            raise ValueError(
                f"{space.verb} has nothing to compare: no step has both a tracked input and a "
                f"finite {' or '.join(expected)}."
            )
        self.weigh_plainly()
        self.horizon = 1.0  # the share of the rows, from the first, that `weighted` gives
        # A ray that hits nothing has no landing, which is as wrong as one at the origin.
        self.missing_counts = True
        self.penalty: Callable[[Values, Arrays], Floats] | None = None  # a factor on each cost

    def weigh_plainly(self) -> None:
        self.weights = {name: LEVER if self.turns(name) else 1.0 for name in self.expected}

    def turns(self, name: str) -> bool:
        return self._traces[name].width == 4

    def unit_of(self, name: str) -> str:
        return "degree" if self.turns(name) else self._traces[name].unit

    def differences(self, values: Values, penalised: bool = False) -> dict[str, Floats]:
        """Each trace's (set, row, component) differences; NaN for a set that diverged."""
        arrays, found = self._replay(values), {}
        for name, expected in self.expected.items():
            rows = arrays[name][:, self.rows[name]]
            with np.errstate(invalid="ignore", over="ignore"):
                gap = (
                    2 * (facing(rows, expected) - expected) if self.turns(name) else rows - expected
                )
                if (missing := np.isnan(rows)).any():
                    gap = np.where(missing, -expected * self.missing_counts, gap)
                if penalised and self.penalty:
                    gap *= np.sqrt(self.penalty(values, arrays))[:, None, None]
            gap[arrays["diverged"]] = np.nan
            found[name] = gap
        return found

    def weighted(self, values: Values) -> Iterator[list[Floats]]:
        """The differences with their weights and any penalty, for a slab of the sets at a time."""
        for slab in self._slabs(values):
            gaps = self.differences(slab, True).items()
            yield [self.weights[k] * g[:, : math.ceil(self.horizon * g.shape[1])] for k, g in gaps]

    def mean_squares(self, values: Values) -> dict[str, Floats]:
        """For each trace and set, in the square of the trace's unit, or of degrees."""
        slabs = [
            {name: _squares(gap) / gap.shape[1] for name, gap in self.differences(slab).items()}
            for slab in self._slabs(values)
        ]
        return {
            name: np.concatenate([slab[name] for slab in slabs])
            * (np.degrees(1) ** 2 if self.turns(name) else 1)
            for name in self.expected
        }

    def _slabs(self, values: Values) -> Iterator[Values]:
        numbers = self.steps * sum(trace.width for trace in self._traces.values())
        most = max(_SLAB_NUMBERS // numbers // 16, 1) * 16
        for start in range(0, count_of(values), most):
            yield {name: column[start : start + most] for name, column in values.items()}


def _squares(gaps: Floats) -> Floats:
    return np.asarray(np.einsum("ijk,ijk->i", gaps, gaps))


class Matcher:
    """Least squares over some courses, whose spaces all have the same ranges."""

    def __init__(self, courses: Sequence[Course], advance: Callable[[int], None]) -> None:
        self.courses, self.space, self._advance = courses, courses[0].space, advance
        self.steps = sum(course.steps for course in courses)
        self._smooth = np.array([p.kind == "real" for p in self.space.parameters.values()])

    def by_course(self, values: Values, loss: Callable[[Floats], Floats] = _squares) -> Floats:
        """The weighted sum of squares for each set and course; NaN where the run diverged."""
        self._advance(count_of(values))
        return np.column_stack(
            [
                np.concatenate([sum(map(loss, slab)) for slab in course.weighted(values)])
                for course in self.courses
            ]
        )

    def costs(self, points: Floats, loss: Callable[[Floats], Floats] = _squares) -> Floats:
        return np.asarray(self.by_course(self.space.values(points), loss).sum(axis=1))

    def cost(self, point: Floats) -> float:
        return float(np.nan_to_num(self.costs(point[None])[0], nan=np.inf, posinf=np.inf))

    def rms(self, values: Values) -> dict[str, Floats]:
        """How far each trace is from what is expected, in its unit, or degrees for a rotation."""
        found: dict[str, list[tuple[Floats, int]]] = {}
        for course in self.courses:
            for name, squares in course.mean_squares(values).items():
                found.setdefault(name, []).append((squares, len(course.expected[name])))
        return {
            name: np.sqrt(sum(squares * rows for squares, rows in own) / sum(n for _, n in own))
            for name, own in found.items()
        }

    def units(self) -> dict[str, str]:
        return {name: course.unit_of(name) for course in self.courses for name in course.expected}

    def _residuals(self, points: Floats) -> Floats:
        self._advance(len(points))
        values = self.space.values(points)
        return np.hstack(
            [
                np.vstack(
                    [np.hstack([gap.reshape(len(gap), -1) for gap in slab]) for slab in slabs]
                )
                for slabs in (course.weighted(values) for course in self.courses)
            ]
        )

    def polish(
        self, point: Floats, held: Collection[int] = (), most: int = 30, probe: float = _PROBE
    ) -> Floats:
        """SciPy's least squares from a point. Each Jacobian is one population."""
        from scipy.optimize import least_squares

        free = np.array([i for i in np.flatnonzero(self._smooth) if i not in held], np.intp)
        scale = np.sqrt(self.cost(point))
        if not free.size or not 0 < scale < np.inf:
            return point

        def placed(values: Floats) -> Floats:
            points = np.tile(point, (len(values), 1))
            points[:, free] = np.nan_to_num(values)  # 0 / 0, once a step has no effect
            return points

        def residual(x: Floats) -> Any:
            return np.nan_to_num(self._residuals(placed(x[None]))[0] / scale, nan=_HUGE)

        def jacobian(x: Floats) -> Any:
            up, down = (np.clip(x + way * probe * np.eye(len(x)), 0, 1) for way in (1, -1))
            above, below = np.split(self._residuals(placed(np.r_[up, down])), 2)
            return np.nan_to_num((above - below).T / (scale * np.diag(up - down)))

        # A parameter without effect makes the Jacobian singular, and the descent crawl.
        first = jacobian(point[free])
        acts = first.any(axis=0)
        if not acts.any():
            return point
        free, known = free[acts], [first[:, acts]]

        options: dict[str, Any] = {"xtol": 1e-7, "ftol": 1e-5, "gtol": 1e-14, "max_nfev": most}
        with np.errstate(all="ignore"):
            fitted = least_squares(
                residual,
                point[free],
                lambda x: known.pop() if known else jacobian(x),
                (0, 1),
                **options,
            )
        # It starts a little inside the bounds, so it may end above where it began.
        return np.asarray(placed(fitted.x[None])[0]) if 2 * fitted.cost < 1 else point

    def evolve(
        self,
        start: Floats,
        evaluations: int,
        random: np.random.Generator,
        loss: Callable[[Floats], Floats] = _squares,
        **options: Any,
    ) -> search.Found:
        """Search the whole space."""
        found = search.evolve(
            lambda points: search.ranked(self.costs(points, loss)),
            start,
            evaluations,
            self.space.population // 2,
            random,
            **options,
        )
        if found.cost == search.UNUSABLE:
            raise goals.nothing_scored(self.space, found.evaluations, any_stable=False)
        return found

    def budget(self) -> int:
        """Fewer sets for a long run, or where each has an input of its own."""
        return int(np.clip(3e6 / self.steps, 256, 1000 if self.space.splits else 6000))


def needless(cost: Callable[[Floats], float], point: Floats, usual: Floats, most: float) -> Flags:
    """The coordinates that can all go back to `usual` while the cost stays within `most`."""
    back = np.zeros(len(point), np.bool_)
    if cost(usual) <= most:
        return ~back
    for one in np.eye(len(point), dtype=np.bool_):
        if cost(np.where(back | one, usual, point)) <= most:
            back |= one
    return back
