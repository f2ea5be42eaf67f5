"""One axis of a model as a discrete linear system, for sets side by side.

It holds what a step changes, and not what it leaves: poles are in w = z - 1. At a high rate they
crowd around z = 1, where rounding would lose them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from locotune.core.parameters import Floats

PARTS = ("position", "rotation")


class Loop(NamedTuple):
    """A step adds ``change @ state + on_target * target`` to the state, whose first number is the
    position. Any leading axes are the sets'.

    Of that change, ``np.outer(commanded, command)`` is the controller's command, where the loop is
    broken for its margins. A number that a set does not use has a pole at z = 0.
    """

    change: Floats
    on_target: Floats
    command: Floats
    commanded: Floats

    def offsets(self) -> Any:
        """The poles in w of each set, along a last axis."""
        return np.linalg.eigvals(self.change).astype(complex)

    def padded(self, size: int) -> "Loop":
        """With more numbers in its state, which it does not use."""
        extra = size - self.change.shape[-1]

        def wider(array: Floats, axes: int = 1) -> Floats:
            return np.pad(array, [(0, 0)] * (array.ndim - axes) + [(0, extra)] * axes)

        unused = np.diag(np.arange(size) >= size - extra)
        return Loop(wider(self.change, 2) - unused, *map(wider, self[1:]))

    def reduced(self) -> "Loop":
        """One set without the parts of its memory that the next step ignores, such as one of a
        PID's filtered slope and last error. Each would add a pole at z = 0."""
        size = len(self.change)
        ignorable = np.flatnonzero((self.commanded == 0) & (np.arange(size) > 0))
        step = (self.change + np.eye(size))[:, ignorable]
        if not ignorable.size:
            return self
        rows = abs(step).max(axis=1, keepdims=True)
        step = step / np.where(rows > 0, rows, 1)
        columns = np.linalg.norm(step, axis=0)
        columns[columns == 0] = 1
        _, strengths, directions = np.linalg.svd(step / columns)
        if strengths[-1] > 1e-10:
            return self
        ignored, dropped = np.zeros(size), ignorable[abs(directions[-1]).argmax()]
        ignored[ignorable] = directions[-1] / columns
        kept = np.arange(size) != dropped
        onto = (np.eye(size) - np.outer(ignored / ignored[dropped], ~kept))[kept]
        change, on_target = onto @ self.change[:, kept], onto @ self.on_target
        return Loop(change, on_target, self.command[kept], self.commanded[kept]).reduced()


def decays(w: Any) -> Any:
    """Whether all of 1 + w lie inside the unit circle, by more than rounding."""
    return (2 * w.real + np.abs(w) ** 2 < -1e-9 * np.abs(w)).all(axis=-1)


def least_stable(loops: Sequence[Loop]) -> Loop:
    """For each set, the one of these whose errors fade most slowly."""
    if len(loops) == 1:
        return loops[0]
    worst = np.argmax([abs(1 + loop.offsets()).max(axis=-1) for loop in loops], axis=0)
    size = max(loop.change.shape[-1] for loop in loops)
    padded = zip(*(loop.padded(size) for loop in loops), strict=True)
    shapes = [(*worst.shape, 1, 1), *[(*worst.shape, 1)] * 3]
    return Loop(*map(np.choose, map(worst.reshape, shapes), padded))
