"""`sample` and `sensitivity`: quasi-random sets, and Sobol indices from them."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from locotune.analysis import goals, provenance
from locotune.analysis.space import SET, Space, check_count, generator, sobol
from locotune.core import memory
from locotune.core.lazy import Chunks
from locotune.core.model import Model
from locotune.core.parameters import Floats, Parameter

_CONFIDENCE = Parameter("confidence", "1", 0.95, 0.5, 0.999, "")
_RESAMPLES = 299
_INDICES = {
    "first_order": "Share of the variance that the parameter explains alone",
    "total_order": "Share of the variance in which the parameter takes part",
}


def sample(
    model: Model,
    input: Any = None,
    *,
    count: int = 1024,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    metrics: str | Iterable[str] | None = None,
    seed: int = 0,
    threads: int | None = None,
    chunks: Chunks | None = None,
    progress: bool | None = None,
) -> xr.Dataset:
    """Sweep `count` quasi-random sets from the parameters that are given as `Range`.

    This is for a space with too many parameters for a grid. The sets are a scrambled Sobol
    sequence, which is most even at a power of two. They lie along `set`, with their parameters as
    coordinates. `input` may be a list or dict of inputs; the other arguments are those of `sweep`.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space = Space("sample", model, input, timing, threads)
    space.require_ranges()
    count = check_count(count, "count", 1)
    memory.require(48 * count * len(space.ranges), f"{count:,} sets", "Lower count.")
    points = sobol(count, len(space.ranges), generator(seed))
    result = space.run(points, metrics=metrics, chunks=chunks, progress=progress)
    return result.assign_attrs(provenance.attributes(space, seed))


def sensitivity(
    model: Model,
    input: Any = None,
    *,
    metrics: goals.Measures | None = None,
    count: int = 2048,
    confidence: float = 0.95,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> xr.Dataset:
    """Which of the parameters that are given as `Range` decide each metric: Sobol indices.

    Parameters
    ----------
    metrics
        Names, functions of the result as for `tune`, or a dict of them. By default, all metrics.
    count
        A power of two. It runs count x (ranges + 2) sets.
    confidence
        The level of the intervals, which come from a bootstrap.

    The other arguments are those of `sample`.

    Returns
    -------
    xarray.Dataset
        Over `metric`, `parameter` and any conditions: `first_order` and `total_order`, each with
        its interval, as in `total_order_low` and `total_order_high`; and each metric's `std`.
        A value that is not finite has no variance, so it counts as the largest that is, with a
        warning. ``metrics="diverged"`` tells which parameters decide divergence.
    """
    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space = Space("sensitivity", model, input, timing, threads)
    space.require_ranges()
    level = _CONFIDENCE.check_scalar(confidence, "sensitivity")
    count, ranges = check_count(count, "count", 16), len(space.ranges)
    if count.bit_count() != 1:
        raise ValueError(
            f"count is {count}, but it must be a power of two, such as {1 << count.bit_length()}."
        )
    if metrics is None:
        metrics = [name for name in model.metrics if not model.lacks(name)]
    if not (wanted := goals.quantities(metrics, space)):
        raise ValueError("metrics is empty. Name at least one, or leave it out for all.")
    goals.require_distinct(wanted)
    memory.require(48 * count * ranges * (ranges + 2), f"a count of {count:,}", "Lower it.")

    # Saltelli's design: two samples, then the first with each column in turn from the second.
    a, b = np.hsplit(sobol(count, 2 * ranges, generator(seed)), 2)
    points = np.concatenate([a, b, *(np.where(column, b, a) for column in np.eye(ranges) > 0)])
    result = space.run(points, metrics=goals.metrics_for(wanted, space), progress=progress)
    diverged = result.variables["diverged"].transpose(SET, ...)
    if diverged.all():
        raise goals.nothing_scored(space, len(points), any_stable=False)

    found, replaced = [], {}
    for quantity in wanted:
        values = goals.spread(quantity.labelled(result), diverged)
        usable = np.isfinite(values.values)
        if not usable.all():
            replaced[quantity.name] = 1 - usable.mean()
        found.append(values.values.reshape(len(points), -1).T)
    if replaced:
        warnings.warn(
            f"up to {max(replaced.values()):.1%} of the sets diverged or gave no finite "
            f"{', '.join(replaced)}. They count as the largest finite value, which colours the "
            "indices. Narrow the ranges to avoid them.",
            stacklevel=2,
        )

    rows = [_indices(row, count, level, seed) for row in np.concatenate(found)]
    dims, shape = ("metric", *diverged.dims[1:]), (len(wanted), *diverged.shape[1:])
    spread = np.reshape([std for _, std in rows], shape)
    table = np.reshape([indices for indices, _ in rows], (*shape, 2, 3, ranges))
    variables = {
        name + suffix: xr.Variable(
            (*dims, "parameter"), table[..., i, j, :], {"units": "1", "long_name": doc + words}
        ).transpose("metric", "parameter", ...)
        for i, (name, doc) in enumerate(_INDICES.items())
        for j, (suffix, words) in enumerate([("", ""), ("_low", ", least"), ("_high", ", most")])
    }
    variables["std"] = xr.Variable(dims, spread, {"long_name": "Standard deviation of the metric"})
    coords = {name: c.variable for name, c in result.coords.items() if SET not in c.dims}
    labels = {"metric": [quantity.name for quantity in wanted], "parameter": list(space.ranges)}
    attrs = result.attrs | {"confidence": level, "evaluations": len(points)}
    attrs |= provenance.attributes(space, seed)
    return xr.Dataset(variables, {**labels, **coords}, attrs)


def _indices(values: Floats, count: int, level: float, seed: int) -> tuple[Floats, float]:
    """(first or total, estimate or low or high, parameter) for one output, and its spread."""
    from scipy import stats

    finite = np.isfinite(values)
    if not finite.any():
        return np.full((2, 3, len(values) // count - 2), np.nan), np.nan
    largest, least = values[finite].max(), values[finite].min()
    blocks = np.nan_to_num(values, nan=largest, posinf=largest, neginf=least).reshape(-1, count)
    if largest == least:
        return np.zeros((2, 3, len(blocks) - 2)), 0.0

    def estimate(chosen: Any, axis: int = -1) -> Floats:
        """SciPy takes several outputs at once, so each resample goes in as one."""
        rows = np.atleast_2d(chosen)
        drawn = blocks[:, np.r_[rows, rows[:1]]]  # it fails on a lone output of a lone parameter
        with np.errstate(divide="ignore", invalid="ignore"):
            fit = stats.sobol_indices(
                func={"f_A": drawn[0], "f_B": drawn[1], "f_AB": drawn[2:]}, n=count
            )
        both = np.reshape([fit.first_order, fit.total_order], (2, -1, len(blocks) - 2))[:, :-1]
        return np.asarray(both.transpose(0, 2, 1) if np.ndim(chosen) > 1 else both[:, 0])

    everything = np.arange(count)
    interval = stats.bootstrap(
        (everything,),
        estimate,
        n_resamples=_RESAMPLES,
        batch=max(2**18 // values.size, 1),
        confidence_level=level,
        method="percentile",
        rng=generator(seed),
    ).confidence_interval
    indices = np.stack([estimate(everything), interval.low, interval.high], axis=1)
    return indices, float(blocks[:2].std())
