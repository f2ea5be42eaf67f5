"""The search behind `fit`: it goes on until only noise is left, or more effort finds no better."""

from typing import NamedTuple

import numpy as np

from locotune.analysis import identify, noise
from locotune.analysis.matching import Matcher
from locotune.analysis.space import sobol
from locotune.core.parameters import Floats

ROUNDS = 8
_AGREEING = 3  # rounds that end at the best cost, after which no other is likely to beat it
_DESCENTS = 6


class Recovered(NamedTuple):
    point: Floats
    cost: float
    rivals: Floats  # other good points that the search came across
    explained: bool


def recover(
    matcher: Matcher, start: Floats, evaluations: int, rounds: int, random: np.random.Generator
) -> Recovered:
    """Descend from `start`. Each round then searches the space, and descends from its best."""
    ends = [matcher.polish(start)]
    costs, agreeing, tried = [matcher.cost(ends[0])], 0, []
    for turn in range(rounds):
        left = [own for _, _, own in identify.leftovers(matcher, ends[np.argmin(costs)])]
        if all(own.explained if turn else own.exact for own in left) or agreeing == _AGREEING:
            break
        seeds = sobol(1, len(start), random) if turn else ends[0]
        loss = {"loss": _longest_agreement} if turn % 2 else {}
        found = matcher.evolve(seeds, evaluations, random, **loss)
        starts = found.distinct(_DESCENTS if rounds > 1 else 2, 0.1)
        own = [_descend(matcher, point) for point in starts]
        own_costs = [matcher.cost(point) for point in own]
        change = min(own_costs) / (min(costs) or 1)
        agreeing = 1 if change < 0.99 else agreeing + (change < 1.01)
        ends, costs = ends + own, costs + own_costs
        tried.append(found.distinct(48, 0.003))
    best = ends[np.argmin(costs)]
    explained = all(own.explained for _, _, own in identify.leftovers(matcher, best))
    return Recovered(best, min(costs), np.concatenate([ends, *tried]), explained)


def _descend(matcher: Matcher, point: Floats) -> Floats:
    """Wide differences see past the small jumps that contacts make, and fine ones between them."""
    return matcher.polish(matcher.polish(point), probe=1e-4, most=15)


def _longest_agreement(gaps: Floats) -> Floats:
    """A loss for runs that part for good once a contact differs. Squares see only how they end,
    whereas logarithms reward each row that is close, and so lead toward the truth."""
    return np.asarray(np.log1p(np.einsum("ijk,ijk->ij", gaps, gaps) / noise.EXACT**2).sum(axis=1))
