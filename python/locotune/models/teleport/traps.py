"""The traps of a ray."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.model import Model
from locotune.core.traps import Finding, TrapWarning, found
from locotune.motion import quaternions, schema
from locotune.motion.aims import RELATIVE
from locotune.worlds.shapes import Plane

_LOOKED_AT = 512  # poses
_USUAL_HEIGHT = 1.2  # m, of a hand above the floor


def under_the_floor(pointer: Model, input: Any) -> Iterator[Finding]:
    """A take whose origin is at the head, and not on the floor, puts the hands below it."""
    if not isinstance(input, xr.Dataset) or input.attrs.get(RELATIVE):
        return
    devices = schema.check_layout(input)
    if pointer.side not in devices or pointer.scene.swept_names():
        return
    position, _, tracked = schema.device_arrays(input, devices.index(pointer.side))
    rows = np.flatnonzero(tracked)
    if not len(points := position[rows[:: len(rows) // _LOOKED_AT + 1]]):
        return
    place = np.array(getattr(pointer.initial, "position", None) or (0.0, 0.0, 0.0))
    turn = np.array(getattr(pointer.initial, "rotation", None) or quaternions.IDENTITY)
    points = place + quaternions.rotate(turn / np.linalg.norm(turn), points)
    planes = (shape for shape in pointer.scene.shapes().values() if isinstance(shape, Plane))
    for _, centre, axes, *_ in (plane.geometry() for plane in planes):
        heights = (points - centre) @ axes[1]
        if axes[1, 1] > np.sqrt(0.5) and (share := (heights < 0).mean()) > 0.5:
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


def warn_if_under_the_floor(pointer: Model, input: Any) -> None:
    for finding in under_the_floor(pointer, input):
        warnings.warn(finding.text, TrapWarning, stacklevel=2)
