"""What would meet a tolerance that cannot be met as things stand."""

import bisect
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from locotune.analysis.recommending.gentlest import Limits, Problem, Seeker
from locotune.core.demands import RINGING
from locotune.core.display import listed

RATES = (60, 72, 90, 120, 144, 180, 240, 360, 500, 720, 1000, 2000)

Parts = Sequence[tuple[Problem, Limits]]


def _can_meet(parts: Parts) -> bool:
    return all(Seeker(problem).solve(limits, any_will_do=True).met for problem, limits in parts)


def rate_needed(parts: Parts) -> float | None:
    """The lowest of the usual rates at which all the parts can be met."""

    def meets(rate: float) -> bool:
        return _can_meet(
            [(replace(own, timing={**own.timing, "rate": rate}), limits) for own, limits in parts]
        )

    higher = [rate for rate in RATES if rate > np.min(parts[0][0].timing["rate"])]
    index = bisect.bisect_left(higher, True, key=meets)
    return float(higher[index]) if index < len(higher) else None


def other_ways(missed: Parts) -> list[str]:
    """Settings of which each alone would meet the parts that were missed; or else all together."""
    model = missed[0][0].model
    eased = {
        name: value
        for problem, _ in missed
        for demand in problem.demands
        for name, value in demand.eased_by.items()
        if np.any(model.values[name] != value) and name not in problem.ranges
    }

    def meets(changes: dict[str, float]) -> bool:
        return _can_meet([(replace(p, model=p.model.replace(**changes)), own) for p, own in missed])

    ways = [f"{name}={value:g}" for name, value in eased.items() if meets({name: value})]
    if not ways and len(eased) > 1 and meets(eased):
        ways.append(listed([f"{name}={value:g}" for name, value in eased.items()]))
    if all(limits.overshoot < RINGING for _, limits in missed) and _can_meet(
        [(problem, limits._replace(overshoot=RINGING)) for problem, limits in missed]
    ):
        ways.append(f"an overshoot of up to {RINGING:g}")
    return ways
