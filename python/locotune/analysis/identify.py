"""How well a log pins down each parameter, from the profile of the misfit.

A Jacobian would miss a limit that never acts, and in float32 it cannot tell a weak parameter from
one that others make up for exactly. So each is moved in earnest, and the rest are fitted again.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from locotune.analysis import noise
from locotune.analysis.matching import LEVER, Course, Matcher
from locotune.analysis.space import Space
from locotune.core.display import listed
from locotune.core.parameters import Floats

PINNED_WITHIN = 0.1  # of the value, at three standard errors
SIGNIFICANT = 4.0  # a rise of chi-squared: two standard errors

_NO_RISE = 1e-2
_MOST_MOVES = 3
_FINEST = 1e-4  # of a value. Contacts magnify rounding, so a finer error would not hold.


class Profile(NamedTuple):
    error: float  # standard; infinite if the log sets no limit
    doubt: str | None  # why it is not pinned down


class _Probe(NamedTuple):
    """One parameter moved and the rest fitted again; or, with no name, a rival from the search."""

    name: str | None
    point: Floats
    alone: float  # the rise of the cost before the rest were fitted
    rise: float


def leftovers(matcher: Matcher, point: Floats) -> Iterator[tuple[Course, str, noise.Leftover]]:
    for course in matcher.courses:
        for name, (residual,) in course.differences(matcher.space.values(point[None])).items():
            exact = max(noise.EXACT, course.space.model.replayer().accuracy)
            exact /= LEVER if course.turns(name) else 1
            logged = course.expected[name] * (2 if course.turns(name) else 1)
            yield course, name, noise.leftover(np.nan_to_num(residual, nan=1e6), logged, exact)


def weigh_by_noise(matcher: Matcher, point: Floats) -> None:
    """Make the cost a chi-squared."""
    for course, name, left in leftovers(matcher, point):
        course.weights[name] = left.variance**-0.5


def profiles(matcher: Matcher, point: Floats, rivals: Floats) -> tuple[Floats, dict[str, Profile]]:
    """The point, or a better one that probing came across, and each parameter's profile there."""
    probes = _probes(matcher, point, rivals)
    for _ in range(_MOST_MOVES):
        best = min(probes, key=lambda probe: probe.rise, default=None)
        if best is None or best.rise > -1:
            break
        rivals = np.r_[rivals, [point]]
        weigh_by_noise(matcher, point := matcher.polish(best.point))
        probes = _probes(matcher, point, rivals)
    space = matcher.space
    found = {}
    for name, value in space.one(point).items():
        error, doubt = _profile(space, point, name, probes)
        found[name] = Profile(max(error, _FINEST * abs(value)), doubt)
    doubt = "the fit leaves more than noise, so the truth may lie elsewhere"
    for name in _behind_a_misfit(matcher, point):
        found[name] = Profile(math.inf, doubt)
    return point, found


def _behind_a_misfit(matcher: Matcher, point: Floats) -> list[str]:
    """The parameters that act on a trace which the fit does not explain."""
    space, acts = matcher.space, np.zeros(len(point), np.bool_)
    ends = [np.where(one, end, point) for end in (0, 1) for one in np.eye(len(point)) > 0]
    for course, name, left in leftovers(matcher, point):
        if not left.explained:
            own, *moved = course.mean_squares(space.values(np.array([point, *ends])))[name]
            acts |= ~np.isclose(moved, own, 1e-3, 0).reshape(2, -1).all(axis=0)
    return [name for name, act in zip(space.ranges, acts, strict=True) if act]


def _reach(space: Space, name: str, value: float) -> float:
    """A value near zero is measured against its range, as a share of it would mean nothing."""
    span = space.ranges[name]
    near_zero = span.low <= 0 <= span.high and abs(value) < 0.01 * (span.high - span.low)
    reach = PINNED_WITHIN * (0.1 * (span.high - span.low) if near_zero else abs(value))
    return reach if space.parameters[name].kind == "real" else max(round(reach), 1)


def _probes(matcher: Matcher, point: Floats, rivals: Floats) -> list[_Probe]:
    space, least = matcher.space, matcher.cost(point)
    values = space.one(point)
    rises = np.nan_to_num(matcher.costs(rivals), nan=np.inf) - least
    probes = [_Probe(None, own, rise, rise) for own, rise in zip(rivals, rises, strict=True)]
    probes = [probe for probe in probes if probe.rise < SIGNIFICANT]

    def moves(name: str, reach: float) -> Iterator[_Probe]:
        index, span = list(space.ranges).index(name), space.ranges[name]
        for way in (1, -1):
            moved = point.copy()
            moved[index] = space.point(values | {name: values[name] + way * reach})[index]
            if abs(space.one(moved)[name] - values[name]) < 0.1 * min(reach, span.high - span.low):
                continue  # it is on that bound
            alone = matcher.cost(moved) - least
            refitted = matcher.polish(moved, [index], most=12) if alone > SIGNIFICANT else moved
            yield _Probe(name, refitted, alone, matcher.cost(refitted) - least)

    for name, value in values.items():
        probes += moves(name, reach := _reach(space, name, value))
        # Contacts make the profile no parabola, so it is also tried where the interval would end.
        tried = 0.0
        while space.parameters[name].kind == "real":
            further = 3 * _profile(space, point, name, probes).error
            if not 1.4 * tried < further < reach:
                break
            probes += moves(name, tried := further)
    return probes


def _profile(space: Space, point: Floats, name: str, probes: list[_Probe]) -> Profile:
    """Another's probe counts too if it took this one along, since a count is never refitted."""
    value = space.one(point)[name]
    reach, index = _reach(space, name, value), list(space.ranges).index(name)
    moved = space.values(np.array([probe.point for probe in probes]))[name]
    shifts, rises = np.abs(moved - value), np.array([probe.rise for probe in probes])
    far = shifts > 0.5 * reach
    errors = shifts / np.sqrt(np.maximum(rises, 1))
    errors[far & (rises <= 1)] = math.inf  # nothing shows where so flat a valley ends
    own = np.array([probe.name == name for probe in probes])
    chosen = np.lexsort((own, errors))[-1]
    widest, error = probes[chosen], float(errors[chosen])
    if 3 * error <= reach:
        return Profile(error, None)
    if widest.name == name and widest.alone <= _NO_RISE:
        return Profile(error, "changing it makes no difference to this log")
    apart = np.abs(widest.point - point) > 1e-3
    apart[index] = False
    if widest.name is None and not any(own & far & (rises < SIGNIFICANT)):
        return Profile(error, f"{moved[chosen]:.4g} fits about as well")
    if others := [other for other, differs in zip(space.ranges, apart, strict=True) if differs]:
        return Profile(error, f"{listed(others)} can make up for it")
    return Profile(error, "its effect is lost in the noise")
