"""The traps of a character."""

import math
from collections.abc import Iterator

import numpy as np

from locotune.core.batch import simulate, sweep
from locotune.core.traps import Case, Finding, found
from locotune.motion import controls
from locotune.worlds import terrain

FLOOR_ALLOWANCE = math.degrees(0.01)  # Godot takes a slope this much steeper for a floor
_NEARLY = 5  # degrees
_OFF_HEIGHT = 0.02


def hopping(case: Case) -> Iterator[Finding]:
    model = case.model
    run = simulate(model, case.input, rate=case.rate, progress=False)
    on_floor, normal = run["on_floor"].values > 0, run["normal"].values
    across, rise = run["velocity"].values.T
    leaves = np.flatnonzero(on_floor[:-1] & ~on_floor[1:] & (rise[1:] <= 0))
    landings = np.r_[np.flatnonzero(on_floor), -1]
    slopes = normal[landings[np.searchsorted(landings[:-1], leaves + 1)]]
    # It left a slope that falls ahead of it, and came down on that same slope.
    hops = (normal[leaves, 0] * across[leaves + 1] > 1e-3) & np.isclose(
        slopes, normal[leaves], atol=1e-3
    ).all(axis=1)
    if not hops.any():
        return
    tangent = np.abs(slopes[hops, 0] / slopes[hops, 1])
    needed = (np.abs(across[leaves + 1][hops]) * tangent).max() / case.rate
    yield found(
        "hopping",
        "It hops down a slope of {angle:.3g} degrees, and cannot jump while it is off the floor. "
        "The floor drops by up to {needed:.3g} m in a step, and floor_snap_length is "
        "{floor_snap_length:g} m. Make it {enough:.2g} m.",
        angle=np.degrees(np.arctan(tangent.max())),
        needed=needed,
        floor_snap_length=model.floor_snap_length,
        enough=1.2 * needed,
    )


def steep(case: Case) -> Iterator[Finding]:
    edges, most = case.model.scene.edges, case.model.floor_max_angle
    across, up = (edges.end - edges.start).T
    angles = np.degrees(np.arctan2(np.abs(up), across))
    nearly = angles[(angles > most + FLOOR_ALLOWANCE) & (angles < min(most + _NEARLY, 89))]
    if nearly.size:
        yield found(
            "steep_floor",
            "The terrain has a slope of {angle:.3g} degrees, just over the floor_max_angle of "
            "{floor_max_angle:g}. It is a wall to this body, which stops at its foot.",
            angle=nearly.min(),
            floor_max_angle=most,
        )


def in_pixels(case: Case) -> Iterator[Finding]:
    model = case.model
    if model.floor_snap_length >= max(1, model.height):
        yield found(
            "long_snap",
            "floor_snap_length is {floor_snap_length:g} m, more than the body's height, so it "
            "is put at the foot of such a drop in one step. If that is in pixels, make it "
            "{metres:g} m.",
            floor_snap_length=model.floor_snap_length,
            metres=model.floor_snap_length / model.pixels_per_metre,
        )


def wrong_height(case: Case) -> Iterator[Finding]:
    model = case.model
    alone = model.replace(scene=terrain.Flat(), initial=None, goal=None)
    held = controls.Timeline(jump=[(0, 100)], duration=model.apex_time + 0.5)
    apex = sweep(alone, held, rate=case.rate, metrics="jump_apex", progress=False)["jump_apex"]
    if abs(apex / model.jump_height - 1) > _OFF_HEIGHT:
        cure = "Raise the rate" if model.integrator == 0.5 else "Set integrator to 0.5"
        yield found(
            "jump_height",
            "jump_height is {jump_height:g} m, but at {rate:g} Hz the jump reaches {apex:.3g} m, "
            f"and another height at another rate. {cure}.",
            jump_height=model.jump_height,
            rate=case.rate,
            apex=apex,
        )
