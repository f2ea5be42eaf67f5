"""How well a log pins down each parameter, from the profile of the misfit.

A Jacobian would miss a limit that never acts, and in float32 it cannot tell a weak parameter from
one that others make up for exactly. So each is moved in earnest, and the rest are fitted again.
"""

from typing import NamedTuple

import numpy as np

from locotune.parameters import Floats
from locotune.tuning.matching import Matcher

PINNED_WITHIN = 0.1  # of the value, at two standard errors
SIGNIFICANT = 4.0  # a rise of chi-squared: two standard errors

_ROUNDING = 1e-6  # of a trace's size: what float32 leaves, and no length of log averages out


class Profile(NamedTuple):
    error: float  # standard; infinite if the log sets no limit
    pinned: bool
    matters: bool  # the run changes with it when the others stay
    offset_by: list[str]


def weigh_by_noise(matcher: Matcher, point: Floats) -> None:
    """Make the cost a chi-squared. Residuals that drift together count as fewer samples."""
    for name, (residual, *_) in next(matcher.differences(point[None])).items():
        total = float((residual**2).sum())
        alike = max(float((residual[1:] * residual[:-1]).sum()) / total, 0) if total else 0
        run_length = min((1 + alike) / max(1 - alike, 1e-12), len(residual))
        size = max(1.0, float(np.sqrt((matcher.expected[name] ** 2).mean())))
        variance = total / residual.size * run_length + (_ROUNDING * size) ** 2 * len(residual)
        matcher.weights[name] = variance**-0.5


def profile(matcher: Matcher, point: Floats, index: int) -> Profile:
    space = matcher.space
    values, least = space.one(point), matcher.cost(point)
    name = list(space.ranges)[index]
    span, value = space.ranges[name], float(values[name])
    width = span.high - span.low
    reach = PINNED_WITHIN * (value if span.log else max(abs(value), 0.1 * width))
    if not matcher.smooth[index]:
        reach = max(round(reach), 1)

    error, matters, offset_by = 0.0, False, []
    for way in (1, -1):
        moved = point.copy()
        moved[index] = span.share(value + way * reach)
        distance = abs(space.one(moved)[name] - value)
        if distance < 0.1 * min(reach, width):  # it is on that bound
            continue
        alone = matcher.cost(moved) - least
        refitted = matcher.polish(moved, [index], most=12) if alone > SIGNIFICANT else moved
        rise = matcher.cost(refitted) - least
        own = distance / np.sqrt(rise) if rise > 1e-2 else np.inf
        if own >= error:
            error, matters = float(own), alone > 1e-2
            shifts = zip(space.ranges, np.abs(refitted - moved), strict=True)
            offset_by = [other for other, shift in shifts if shift > 1e-3]
    return Profile(error, bool(2 * error <= reach), matters, offset_by)
