"""Find the parameters whose run follows a given trajectory. `fit` and `retime` share this."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import numpy as np
import xarray as xr

from locotune.analysis import goals, search
from locotune.analysis.space import SET, Space
from locotune.core.batch import simulate
from locotune.core.engine import Trace
from locotune.core.model import Model
from locotune.core.parameters import Flags, Floats
from locotune.core.progress import Progress

_LEVER = 0.1  # m: a turn counts as the way that a point this far out travels
_SLAB_NUMBERS = 1 << 22  # of traces at once
_PROBE = 2e-3  # of a range: float32 would drown a smaller finite difference
_HUGE = 1e6  # stands for the residual of a run that has blown up


def poses_of(model: Model) -> list[str]:
    """The traces that say where things are; for a model without any, all that it has."""
    traces = [trace for trace in model.stepper.traces if not model.lacks(trace.name)]
    poses = [t for t in traces if t.width == 4 or (t.unit == "m" and t.width > 1)]
    return [trace.name for trace in poses or traces]


def facing(quaternions: Floats, others: Floats) -> Floats:
    """The same rotations, with the sign that is nearer to the others'."""
    signs: Floats = np.copysign(1, np.einsum("...i,...i", quaternions, others))
    return quaternions * signs[..., None]


class Matcher:
    """Compares the runs of a space with `expected`: for each trace, a row for each step of the
    run, and NaN where nothing is known. Rotations differ by their angle, in radians."""

    def __init__(self, space: Space, expected: Mapping[str, Floats], bar: Progress) -> None:
        self.space, self.bar, self.evaluations = space, bar, 0
        self.traces: dict[str, Trace] = {trace.name: trace for trace in space.model.stepper.traces}
        middle = space.run_at(space.one(np.full(len(space.ranges), 0.5)), simulate)
        self.steps = steps = middle.sizes["time"]
        lost = np.zeros(steps, np.bool_)
        if "tracked" in middle:
            lost = ~middle["tracked"].values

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
        self.weights = {k: _LEVER if self.traces[k].width == 4 else 1.0 for k in self.expected}
        # A ray that hits nothing has no landing, which is as wrong as one at the origin.
        self.missing_counts = True
        self.metrics: list[str] | None = None  # what `penalty` reads
        self.penalty: Callable[[xr.Dataset], Any] | None = None  # a factor on each set's cost
        self.smooth = np.array([p.kind == "real" for p in space.parameters.values()])

    def differences(self, points: Floats) -> Iterator[dict[str, Floats]]:
        """What `compare` gives, with any penalty, for a slab of the points at a time."""
        numbers = self.steps * sum(trace.width for trace in self.traces.values())
        most = max(_SLAB_NUMBERS // numbers, 16)
        for start in range(0, len(points), most):
            run = self.space.run(points[start : start + most], verb=simulate, metrics=self.metrics)
            self.evaluations += run.sizes[SET]
            self.bar.advance(run.sizes[SET])
            found = self.compare(run)
            if self.penalty:
                factor = np.sqrt(self.penalty(run))[:, None, None]
                found = {name: factor * difference for name, difference in found.items()}
            yield found

    def compare(self, run: xr.Dataset) -> dict[str, Floats]:
        """Each trace's (set, row, component) differences; NaN for a set that diverged."""
        found, diverged = {}, run.variables["diverged"].values.reshape(-1)
        for name, expected in self.expected.items():
            values = run.variables[name].values.reshape(len(diverged), self.steps, -1)
            values = values[:, self.rows[name]]
            with np.errstate(invalid="ignore", over="ignore"):
                if expected.shape[1] == 4:
                    found[name] = 2 * (facing(values, expected) - expected)
                else:
                    found[name] = values - expected
            if (missing := np.isnan(values)).any():
                found[name] = np.where(missing, -expected * self.missing_counts, found[name])
            found[name][diverged] = np.nan
        return found

    def costs(self, points: Floats) -> Floats:
        """The weighted sum of squares for each point; NaN where the run diverged."""
        return np.concatenate(
            [
                np.sum(
                    [self.weights[k] ** 2 * np.einsum("ijk,ijk->i", d, d) for k, d in s.items()], 0
                )
                for s in self.differences(points)
            ]
        )

    def cost(self, point: Floats) -> float:
        return float(np.nan_to_num(self.costs(point[None])[0], nan=np.inf))

    def _residuals(self, points: Floats) -> Floats:
        slabs = [
            np.hstack([self.weights[k] * d.reshape(len(d), -1) for k, d in slab.items()])
            for slab in self.differences(points)
        ]
        return np.concatenate(slabs)

    def rms(self, run: xr.Dataset) -> dict[str, float]:
        """How far each trace is from what is expected, in its unit, or degrees for a rotation."""
        return {
            name: float(np.sqrt((d[0] ** 2).sum(axis=1).mean()))
            * (180 / np.pi if d.shape[2] == 4 else 1)
            for name, d in self.compare(run).items()
        }

    def weigh_alike(self, run: xr.Dataset, least: float) -> None:
        """Make each trace of a run count the same, unless it is off by under `least` metres."""
        for name, difference in self.compare(run).items():
            size = np.sqrt((difference**2).sum(axis=2).mean()) * self.weights[name]
            self.weights[name] /= float(np.fmax(size, least))

    def unit_of(self, name: str) -> str:
        return "degree" if self.traces[name].width == 4 else self.traces[name].unit

    def polish(self, point: Floats, held: Collection[int] = (), most: int = 30) -> Floats:
        """SciPy's least squares from a point. Each Jacobian is one population."""
        from scipy.optimize import least_squares

        free = np.array([i for i in np.flatnonzero(self.smooth) if i not in held], np.intp)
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
            up, down = (np.clip(x + way * _PROBE * np.eye(len(x)), 0, 1) for way in (1, -1))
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

    def solve(self, start: Floats, evaluations: int, random: np.random.Generator) -> Floats:
        """Descend from `start`, search the whole space for better, and descend from the best."""
        near = self.polish(start)
        found = search.evolve(
            lambda points: search.ranked(self.costs(points)),
            near,
            evaluations,
            self.space.population // 2,
            random,
        )
        if found.cost == search.UNUSABLE:
            raise goals.nothing_scored(self.space, found.evaluations, any_stable=False)
        return self.polish(found.point)

    def budget(self) -> int:
        """Fewer sets for a long run, or where each has an input of its own."""
        return int(np.clip(3e6 / self.steps, 256, 1000 if self.space.splits else 6000))


def needless(cost: Callable[[Floats], float], point: Floats, usual: Floats, most: float) -> Flags:
    """The coordinates that can all go back to `usual` while the cost stays within `most`."""
    back = np.zeros(len(point), np.bool_)
    for one in np.eye(len(point), dtype=np.bool_):
        if cost(np.where(back | one, usual, point)) <= most:
            back |= one
    return back
