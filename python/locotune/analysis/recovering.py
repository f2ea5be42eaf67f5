"""The search behind `fit`: it goes on until only noise is left, or more effort finds no better."""

from typing import NamedTuple

import numpy as np

from locotune.analysis import identify, noise
from locotune.analysis.matching import Matcher
from locotune.core.parameters import Floats

_ROUNDS = 8
_AGREEING = 3  # rounds that end at the best cost, after which no other is likely to beat it
_DESCENTS, _RIVALS = 6, 48


class Recovered(NamedTuple):
    point: Floats
    cost: float
    rivals: Floats  # other good points that the search came across
    explained: bool


def survey(
    matcher: Matcher, start: Floats, evaluations: int, random: np.random.Generator
) -> Recovered:
    """Descend from `start`. Unless that fits exactly, search the whole space for better."""
    point = matcher.polish(start)
    if all(left.exact for *_, left in identify.leftovers(matcher, point)):
        return _best(matcher, [point], np.array([point]))
    found = matcher.evolve(point, evaluations, random)
    ends = [point, *(_descend(matcher, own) for own in found.distinct(2, 0.1))]
    return _best(matcher, ends, found.distinct(_RIVALS, 0.003))


def persist(
    matcher: Matcher, best: Recovered, evaluations: int, random: np.random.Generator
) -> Recovered:
    """Search again and again, in other ways, while more than noise is left."""
    best, agreeing = _best(matcher, _refined(matcher, best.point), best.rivals), 1
    for turn in range(_ROUNDS):
        if best.explained or agreeing == _AGREEING:
            break
        loss = {} if turn % 2 else {"loss": _longest_agreement}
        found = matcher.evolve(random.random(len(best.point)), evaluations, random, **loss)
        ends = [_descend(matcher, point) for point in found.distinct(_DESCENTS, 0.1)]
        ends += _refined(matcher, min(ends, key=matcher.cost))
        change = min(map(matcher.cost, ends)) / best.cost
        agreeing = 1 if change < 0.99 else agreeing + (change < 1.01)
        rivals = np.r_[best.rivals, found.distinct(_RIVALS, 0.003)]
        best = _best(matcher, [best.point, *ends], rivals)
    return best


def _best(matcher: Matcher, ends: list[Floats], rivals: Floats) -> Recovered:
    point = min(ends, key=matcher.cost)
    explained = all(left.explained for *_, left in identify.leftovers(matcher, point))
    return Recovered(point, matcher.cost(point), np.r_[ends, rivals], explained)


def _refined(matcher: Matcher, point: Floats) -> list[Floats]:
    near = [point, _bit_by_bit(matcher, point)]
    return near + [rounded for own in near for rounded in _round_values(matcher, own)]


def _descend(matcher: Matcher, point: Floats) -> Floats:
    """Wide differences see past the small jumps that contacts make, and fine ones between them."""
    return matcher.polish(matcher.polish(point), probe=1e-4, most=15)


def _bit_by_bit(matcher: Matcher, point: Floats) -> Floats:
    """Fit the log's opening, and then ever more of it. Contacts have had no time to magnify an
    error there, and each fit brings the run close enough for the next."""
    for horizon in np.geomspace(0.05, 1, 12):
        for course in matcher.courses:
            course.horizon = horizon
        point = min(_descend(matcher, point), matcher.polish(point, probe=1e-5), key=matcher.cost)
    return point


def _round_values(matcher: Matcher, point: Floats) -> list[Floats]:
    """People type round numbers, and some runs follow a log only at the very value."""
    space = matcher.space
    return [
        space.point({name: float(f"{v:.{digits}g}") for name, v in space.one(point).items()})
        for digits in (2, 3, 4)
    ]


def _longest_agreement(gaps: Floats) -> Floats:
    """A loss for runs that part for good once a contact differs. Squares see only how they end,
    whereas logarithms reward each row that is close, and so lead toward the truth."""
    return np.asarray(np.log1p(np.einsum("ijk,ijk->ij", gaps, gaps) / noise.EXACT**2).sum(axis=1))
