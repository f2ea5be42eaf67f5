"""What `recommend` asks of a model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

MOST_OVERSHOOT = 0.01  # the error alone would choose the least damping, and a hand that rings
RINGING = 0.2  # an overshoot that anyone would feel


class Demand(NamedTuple):
    """Keep one error within a tolerance, at the least cost.

    Attributes
    ----------
    pose
        "position" or "rotation". It decides which half of a take is the busier.
    argument, default
        The keyword of `recommend` that gives the tolerance, and its value if none does.
    error
        The metric that must stay within the tolerance.
    cost
        What is made least: a metric, or a variable of the model's `trial`.
    ringing
        The variable of the trial that gives its overshoot, if it can ring.
    shown
        Other metrics that the answer's tables show.
    eased_by
        Values of parameters that may bring the tolerance within reach, such as no gravity.
    also
        For more parameters than the usual ones, unless they are given: a `Range` to search, or a
        value without which the law cannot help ringing.
    without
        Options of the model that would spoil this error, and so are left out while it is judged;
        each with a sentence that says so, or none.
    """

    pose: str
    argument: str
    default: float
    error: str
    cost: str
    ringing: str | None = None
    shown: tuple[str, ...] = ()
    eased_by: Mapping[str, float] = {}
    also: Mapping[str, Any] = {}
    without: Mapping[str, str] = {}
