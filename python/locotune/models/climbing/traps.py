"""The traps of climbing on physics hands."""

import math
from collections.abc import Iterator

import numpy as np

from locotune.core.traps import Case, Finding, found

_FAR = 1000.0  # m from the world's origin


def climbing_drag(case: Case) -> Iterator[Finding]:
    model, rate = case.model, case.rate
    limits = [model.stable_drag(rate=rate, hands=hands) for hands in (1, 2)]
    hold = ("one hand", "two hands")
    if limits[1] <= 0:
        hands = 1 if limits[0] <= 0 else 2
        yield found(
            "unstable_spring",
            f"climb_force = {{force:g}} makes a hold with {hold[hands - 1]} unstable at {{rate:g}} "
            "Hz, whatever the drag. Keep it well under {limit:.4g}, or raise the rate.",
            force=model.climb_force,
            rate=rate,
            limit=4 * rate**2 / hands,
        )
        return

    # The original gives the curve the rig's distance from the origin, over the step.
    distances = np.r_[0, np.geomspace(1e-5, _FAR, 20_000)]
    factors = model.drag(distances * rate * (not model.consistent_speed))
    if (factor := factors[-1]) >= limits[1]:
        hands = 1 if factor >= limits[0] else 2
        braking = 2 * model.climb_drag * factor
        yield found(
            "unstable_drag",
            f"The drag is past the stability limit. A still hold with {hold[hands - 1]} gets a "
            "drag factor of {factor:.3g}, and at {rate:g} Hz it is stable only under {limit:.3g}. "
            "The body will shake or be thrown off. For two hands, keep climb_drag under "
            "{most_drag:.4g} or the rate over {least_rate:.4g} Hz, or set implicit_drag.",
            factor=factor,
            rate=rate,
            limit=limits[hands - 1],
            most_drag=model.climb_drag * limits[1] / factor,
            least_rate=(braking + math.sqrt(braking**2 + 8 * model.climb_force)) / 4,
        )
    elif (factors >= limits[1]).any():
        one, two = (distances[factors >= limit].max(initial=0) for limit in limits)
        yield found(
            "unstable_near_origin",
            "The climb explodes near the world's origin: a hold is unstable within "
            + "{one_hand:.3g} m of it with one hand, and within " * bool(one)
            + "{two_hands:.3g} m with two hands. The original's hand speed mixes a position in "
            "the rig with one in the world, so it measures the distance from the origin, and the "
            "drag factor there rises to {factor:.3g}. Keep the player away from the origin, cap "
            "the curve under {limit:.3g}, or set implicit_drag.",
            one_hand=one,
            two_hands=two,
            factor=factors.max(),
            limit=limits[1],
        )
