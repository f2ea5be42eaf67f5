"""Godot's step for a hand: its defaults, its traps, and why its log may part from a replay."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.batch import simulate
from locotune.core.parameters import Parameter
from locotune.core.replay import Parting, Variant, rows_of
from locotune.core.traps import Case, Finding, found
from locotune.laws import tree
from locotune.laws.declarations import Param
from locotune.laws.printing import nodes_of

ENGINES = ("unity", "godot")

_PROJECT_DAMPING = 0.1
_DAMPINGS = ("linear_damping", "angular_damping")
_DEFAULTS = {"gravity": 9.8, **dict.fromkeys(_DAMPINGS, _PROJECT_DAMPING)}
JOLT_CAP = math.radians(2700)
_DEAD_ZONE = 2 * math.acos(1 - 1e-5)  # within it, Quaternion.get_axis() is not normalized

_CAP_SETTING = "Project Settings > Physics > Jolt Physics 3D > Limits > Max Angular Velocity"
_ADDED = f"Godot adds the project's {_PROJECT_DAMPING}, unless the body's Damp Mode is Replace."
_CURE = "Take the angle as 2 * atan2(length of xyz, w), as the script from `export.godot` does."
OTHER_STEP = (
    "The log is Godot's, and this hand has Unity's step. That suits a script that was exported "
    'from it. For a script of your own, give engine="godot".'
)
WHERE = {
    "gravity": "It is the project's Default Gravity times the body's Gravity Scale.",
    "max_angular_velocity": f"In Jolt it is {_CAP_SETTING}.",
    "linear_damping": f"It is the body's Linear Damp. {_ADDED}",
    "angular_damping": f"It is the body's Angular Damp. {_ADDED}",
}


def with_godots_defaults(kind: Any) -> dict[str, Parameter]:
    """A hand's parameters. A default that a law's class names for its body stays."""
    return {
        name: row._replace(default=_DEFAULTS[name])
        if name in _DEFAULTS and not isinstance(getattr(kind, name, None), Param)
        else row
        for name, row in kind.parameters.items()
    }


def traps(case: Case) -> Iterator[Finding]:
    if case.result["diverged"]:
        return
    run = _run(case, case.model)
    for trap in (_jolt_cap, _added_damping, _dead_zone):
        yield from trap(case, run)


def _run(case: Case, hand: Any) -> xr.Dataset:
    run = simulate(hand, case.input, rate=case.rate, metrics="angle_max", progress=False)
    return run.isel(time=run["tracked"].values.astype(bool))


def _jolt_cap(case: Case, run: xr.Dataset) -> Iterator[Finding]:
    spin = np.linalg.norm(rows_of(run, "angular_velocity"), axis=1)
    if spin.max() > 1.001 * JOLT_CAP:
        yield found(
            "jolt_spin_cap",
            "The hand spins at up to {peak:.3g} rad/s, and Jolt caps a body at {cap:.3g}. There it "
            "would fall up to {angle:.3g} degrees behind, against {free_angle:.3g}. Raise "
            f"{_CAP_SETTING}, or use the script from `export.godot`, which has no such cap.",
            peak=spin.max(),
            cap=JOLT_CAP,
            angle=_run(case, case.model.replace(max_angular_velocity=JOLT_CAP))["angle_max"],
            free_angle=run["angle_max"],
        )


def _added_damping(case: Case, run: xr.Dataset) -> Iterator[Finding]:
    for name, value in _named_dampings(case.model).items():
        more = _run(case, case.model.replace(**{name: value + _PROJECT_DAMPING}))
        error, unit = ("position_error", "mm") if "linear" in name else ("angle_error", "degrees")
        yield found(
            f"added_{name}",
            f"{name} = {{value:g}} is the total. {_ADDED} So a body that is set to {{value:g}} "
            f"has {{total:g}}, which changes this hand's error by up to {{change:.2g}} {unit}.",
            value=value,
            total=value + _PROJECT_DAMPING,
            change=abs(more[error] - run[error]).max() * (1000 if unit == "mm" else 1),
        )


def _named_dampings(hand: Any) -> dict[str, float]:
    return {k: v for k, v in hand.given.items() if k in _DAMPINGS and v != _PROJECT_DAMPING}


def _dead_zone(case: Case, run: xr.Dataset) -> Iterator[Finding]:
    nodes = nodes_of(case.model.law) if case.model.law else ()
    if not any(isinstance(n, tree.MemberOf) and n.name == "rotation_error" for n in nodes):
        return
    from scipy.spatial.transform import Rotation

    hand, target = (Rotation.from_quat(rows_of(run, k)) for k in ("rotation", "target_rotation"))
    seen = (target[1:] * hand[:-1].inv()).magnitude()
    if seen.any() and (share := np.mean(seen < _DEAD_ZONE)) > 0.25:
        yield found(
            "dead_zone",
            "In {share:.0%} of the steps the hand is within {zone:.2f} degrees of its target. "
            "There get_axis() * get_angle() gives next to nothing, so a script that uses it lets "
            f"the hand drift by that much. {_CURE}",
            share=share,
            zone=math.degrees(_DEAD_ZONE),
        )


def variants(hand: Any) -> Iterator[Variant]:
    """The hand as Godot may really run it, the fewest changes first."""
    step = "Godot's step, which damps before it adds forces, and Godot's defaults"
    steps: list[tuple[Any, list[str], list[str]]] = [(hand, [], [])]
    if hand.engine == "unity" and hand.scene is None:
        steps.append((hand.replace(engine="godot"), [step], ['Give engine="godot".']))
    for own, words, advice in steps:
        if words:
            yield Variant(own, f"the game has {step}", advice[0])
        added = {k: v + _PROJECT_DAMPING for k, v in _named_dampings(own).items()}
        if added and own.engine == "godot":
            own, words = own.replace(**added), [*words, "the project's damping added to the body's"]
            totals = ", ".join(f"{name}={value:g}" for name, value in added.items())
            advice = [*advice, f"{_ADDED} Here that makes {totals}."]
            yield Variant(own, f"the game has {', and '.join(words)}", " ".join(advice))
        if own.max_angular_velocity > JOLT_CAP:
            yield Variant(
                own.replace(max_angular_velocity=JOLT_CAP),
                f"the game has {', and '.join([*words, 'a cap on spin of 47.12 rad/s'])}",
                " ".join([*advice, f"That cap is Jolt's: raise {_CAP_SETTING}."]),
            )


def causes(parting: Parting) -> Iterator[str]:
    """The dead zone, if the body answers an error of rotation outside it and none inside."""
    log = parting.log
    if not {"rotation", "target_rotation"} <= log.keys() or log.sizes["time"] < 3:
        return
    from scipy.spatial.transform import Rotation

    quats = [rows_of(log, name) for name in ("rotation", "target_rotation")]
    known = np.isfinite((quats[0] + quats[1]).sum(axis=1))
    hand, target = (Rotation.from_quat(np.where(known[:, None], q, 1.0)) for q in quats)
    turns = (hand[1:] * hand[:-1].inv()).as_rotvec()
    errors = (target[2:] * hand[1:-1].inv()).as_rotvec()
    usable = known[2:] & known[1:-1] & known[:-2]
    inside = np.linalg.norm(errors, axis=1) < _DEAD_ZONE

    def stiffness(rows: Any) -> float:
        """The share of an error that a step closes, beyond what the turn before it carries on."""
        terms = np.column_stack([errors[rows].ravel(), turns[:-1][rows].ravel()])
        return float(np.linalg.lstsq(terms, turns[1:][rows].ravel(), rcond=None)[0][0])

    near, far = usable & inside, usable & ~inside
    moved = near.sum() >= 5 and far.sum() >= 5 and np.abs(errors[near]).max() > _DEAD_ZONE / 10
    if moved and abs(stiffness(near)) < 0.1 * stiffness(far):
        yield (
            "the game ignores an error of rotation under 0.5 degrees, as a script does that uses "
            f"get_axis() * get_angle(). {_CURE}"
        )
