"""The traps of a ray."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from locotune.core.model import Model
from locotune.core.traps import Finding, TrapWarning, found
from locotune.motion import quaternions
from locotune.motion.aims import RELATIVE
from locotune.motion.source import Recorded, Source
from locotune.worlds.shapes import Plane

_LOOKED_AT = 512  # poses
_USUAL_HEIGHT = 1.2  # m, of a hand above the floor


def under_the_floor(pointer: Model, input: Any, hand: Source | None) -> Iterator[Finding]:
    """A take whose origin is at the head, and not on the floor, puts the hands below it."""
    if not isinstance(hand, Recorded) or input.attrs.get(RELATIVE) or pointer.scene.swept_names():
        return
    _, position, _, tracked = hand.samples
    rows = np.flatnonzero(tracked)
    if not len(points := position[rows[:: len(rows) // _LOOKED_AT + 1]]):
        return
    place = np.array(getattr(pointer.initial, "position", None) or (0.0, 0.0, 0.0))
    if turn := getattr(pointer.initial, "rotation", None):
        points = quaternions.rotate(np.array(turn) / np.linalg.norm(turn), points)
    for shape in pointer.scene.shapes().values():
        if not isinstance(shape, Plane) or not shape.is_floor():
            continue
        _, centre, axes, *_ = shape.geometry()
        heights = (points + (place - centre)) @ axes[1]
        if (share := np.count_nonzero(heights < 0) / len(heights)) > 0.5:
            yield found(
                "under_the_floor",
                f"The {pointer.side} hand is under the floor for {{share:.0%}} of the take, "
                "{depth:.2g} m as a rule, so its ray cannot land there. The take's origin is "
                "probably at the head. Raise the rig with "
                "initial={{'position': ({x:g}, {y:.2g}, {z:g})}}.",
                share=share,
                depth=-np.median(heights),
                x=place[0],
                y=place[1] + _USUAL_HEIGHT - np.median(heights),
                z=place[2],
            )


def warn_if_under_the_floor(pointer: Model, input: Any, hand: Source | None) -> None:
    for finding in under_the_floor(pointer, input, hand):
        warnings.warn(finding.text, TrapWarning, stacklevel=2)
