"""How well a log pins down each parameter, from the profile of the misfit.

A Jacobian would miss a limit that never acts, and in float32 it cannot tell a weak parameter from
one that others make up for exactly. So each is moved in earnest, and the rest are fitted again.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from locotune.analysis.matching import Matcher
from locotune.analysis.space import Space
from locotune.core.display import listed
from locotune.core.parameters import Floats

PINNED_WITHIN = 0.1  # of the value, at two standard errors
SIGNIFICANT = 4.0  # a rise of chi-squared: two standard errors

_ROUNDING = 1e-6  # of a trace's size: what float32 leaves, and no length of log averages out
_NO_RISE = 1e-2
_MOST_MOVES = 3


class Profile(NamedTuple):
    error: float  # standard; infinite if the log sets no limit
    doubt: str | None  # why it is not pinned down


class _Probe(NamedTuple):
    """One parameter moved, and the rest fitted again."""

    name: str
    point: Floats
    alone: float  # the rise of the cost before the rest were fitted
    rise: float


def weigh_by_noise(matcher: Matcher, point: Floats) -> None:
    """Make the cost a chi-squared. Residuals that drift together count as fewer samples."""
    for name, (residual, *_) in next(matcher.differences(point[None])).items():
        total = float((residual**2).sum())
        alike = max(float((residual[1:] * residual[:-1]).sum()) / total, 0) if total else 0
        run_length = min((1 + alike) / max(1 - alike, 1e-12), len(residual))
        size = max(1.0, float(np.sqrt((matcher.expected[name] ** 2).mean())))
        variance = total / residual.size * run_length + (_ROUNDING * size) ** 2 * len(residual)
        matcher.weights[name] = variance**-0.5


def profiles(matcher: Matcher, point: Floats) -> tuple[Floats, dict[str, Profile]]:
    """The point, or a better one that probing came across, and each parameter's profile there."""
    probes = list(_probes(matcher, point))
    for _ in range(_MOST_MOVES):
        best = min(probes, key=lambda probe: probe.rise, default=None)
        if best is None or best.rise > -SIGNIFICANT:
            break
        weigh_by_noise(matcher, point := matcher.polish(best.point))
        probes = list(_probes(matcher, point))
    return point, {name: _profile(matcher, point, name, probes) for name in matcher.space.ranges}


def _reach(space: Space, name: str, value: float) -> float:
    span = space.ranges[name]
    reach = PINNED_WITHIN * (value if span.log else max(abs(value), 0.1 * (span.high - span.low)))
    return reach if space.parameters[name].kind == "real" else max(round(reach), 1)


def _probes(matcher: Matcher, point: Floats) -> Iterator[_Probe]:
    space, least = matcher.space, matcher.cost(point)
    values = space.one(point)
    for index, (name, span) in enumerate(space.ranges.items()):
        value, reach = values[name], _reach(space, name, values[name])
        for way in (1, -1):
            moved = point.copy()
            moved[index] = space.point(values | {name: value + way * reach})[index]
            if abs(space.one(moved)[name] - value) < 0.1 * min(reach, span.high - span.low):
                continue  # it is on that bound
            alone = matcher.cost(moved) - least
            refitted = matcher.polish(moved, [index], most=12) if alone > SIGNIFICANT else moved
            yield _Probe(name, refitted, alone, matcher.cost(refitted) - least)


def _profile(matcher: Matcher, point: Floats, name: str, probes: list[_Probe]) -> Profile:
    """Another's probe counts too if it took this one along, since a count is never refitted."""
    space, values = matcher.space, matcher.space.one(point)

    def error_by(probe: _Probe) -> float:
        if probe.name == name and probe.rise <= _NO_RISE:
            return math.inf
        shift = abs(space.one(probe.point)[name] - values[name])
        return shift / math.sqrt(max(probe.rise, _NO_RISE))

    widest = max(probes, key=error_by)
    error = error_by(widest)
    if 2 * error <= _reach(space, name, values[name]):
        return Profile(error, None)
    if widest.alone <= _NO_RISE:
        return Profile(error, "changing it makes no difference to this log")
    shifts = zip(space.ranges, np.abs(widest.point - point), strict=True)
    if others := [other for other, shift in shifts if shift > 1e-3 and other != name]:
        return Profile(error, f"{listed(others)} can make up for it")
    return Profile(error, "its effect is lost in the misfit")
