"""What `recommend` asks of a model."""

from typing import NamedTuple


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
    """

    pose: str
    argument: str
    default: float
    error: str
    cost: str
    ringing: str | None = None
    shown: tuple[str, ...] = ()
