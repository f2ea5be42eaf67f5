"""A law and the engine's step as polynomials, for sets side by side.

The variable is w = z - 1. At a high rate the poles crowd around z = 1, where coefficients in z
would lose them to rounding. Units are per step, as in csrc/steppers/hands/law.h.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

Polynomial = list[Any]  # coefficients, lowest power first; each a number or an array of sets

PARTS = ("position", "rotation")
W, Z = [0, 1], [1, 1]


def plus(*terms: Polynomial) -> Polynomial:
    return [sum(column) for column in itertools.zip_longest(*terms, fillvalue=0)]


def times(first: Polynomial, *others: Polynomial) -> Polynomial:
    for other in others:
        first = plus(*([0] * i + [a * b for b in other] for i, a in enumerate(first)))
    return first


class Law(NamedTuple):
    """What a step adds to the stride: (on_error x error - on_stride x stride) / over."""

    on_error: Polynomial
    on_stride: Polynomial
    over: Polynomial


class Loop(NamedTuple):
    """Broken at the command, the loop is feedback / around. The hand after a step is the target
    that the step read times forward / (around + feedback)."""

    forward: Polynomial
    feedback: Polynomial
    around: Polynomial

    @property
    def closed(self) -> Polynomial:
        return plus(self.around, self.feedback)


def roots(polynomial: Polynomial) -> Any:
    """The roots in w of each set, along a last axis."""
    *lower, leading = np.broadcast_arrays(*polynomial)
    degree = len(lower)
    companion = np.zeros((*leading.shape, degree, degree))
    companion[..., 1:, :-1] = np.eye(degree - 1)
    companion[..., 0, :] = -np.stack(lower[::-1], axis=-1) / leading[..., None]
    return np.linalg.eigvals(companion).astype(complex)


def decays(w: Any) -> Any:
    """Whether all of 1 + w lie inside the unit circle, by more than rounding."""
    return (2 * w.real + np.abs(w) ** 2 < -1e-9 * np.abs(w)).all(axis=-1)
