"""The traps of a hand that holds a load, meets a scene or throws."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.batch import simulate, sweep
from locotune.core.traps import Case, Finding, found
from locotune.models.hands.interpreted import program_of
from locotune.models.hands.linear import name_in
from locotune.motion import quaternions
from locotune.motion.scripted import Step

_DROOP = 2  # degrees
_TIP = 0.1  # m rms
_PASSES = (12, 24, 48, 96, 255)
_CHATTER, _SUNK = 3e-4, 0.01  # m
_SHOVE = 1000  # N, which is more than a person can press with
_SPEED, _AIM = 0.1, 10  # a share of a throw's, and degrees


def _sweep(hand: Any, case: Case, *metrics: str) -> xr.Dataset:
    return sweep(hand, case.input, rate=case.rate, metrics=metrics, progress=False)


def unstable_load(case: Case) -> Iterator[Finding]:
    hand = case.model
    if (
        case.result["diverged"]
        and not _sweep(hand.replace(holds=None), case, "angle_max")["diverged"]
    ):
        yield found(
            "unstable_load",
            "The hand is stable when it is empty, and blows up with this load, of {mass:g} kg and "
            "{least:.3g} kg m^2 about its lightest axis. Lower the gains, raise the rate, or give "
            "the load more inertia.",
            mass=hand.holds.mass,
            least=min(map(float, hand.holds.moments())),
        )


def droop(case: Case) -> Iterator[Finding]:
    hand, load = case.model, case.model.holds
    still = hand.undisturbed().replace(gravity=hand.gravity)
    run = simulate(still, Step(distance=0, duration=4), rate=case.rate, progress=False)
    angle = float(run["angle_error"].sel(time=slice(3, None)).mean())
    if not angle > _DROOP:
        return
    weight = load.mass * abs(hand.gravity) * math.hypot(load.centre_x, load.centre_z)
    stiffness = name_in(hand.parameters, hand.saturating or "", "rotation")
    cure = f"Raise {stiffness or 'the gains of its rotation'}"
    if hand.rotation_limit == "max_torque" and hand.max_torque < weight:
        cure = "Raise max_torque above that"
    yield found(
        "droop",
        "Held level and still, the load droops by {angle:.3g} degrees, under a torque of "
        f"{{torque:.3g}} N m. {cure}, or turn its gravity off while it is held.",
        angle=angle,
        torque=weight,
    )


def wide_tip(case: Case) -> Iterator[Finding]:
    result = case.result
    if result["tip_rms"] > max(_TIP, 1.5 * float(result["position_rms"])):
        yield found(
            "wide_tip",
            "The load's tip is {tip_rms:.3g} m rms from where it should be, and up to "
            "{tip_max:.3g} m, though the grip is only {position_rms:.3g} m off: it turns "
            "{angle_rms:.3g} degrees rms behind. Unless that is the weight that you want, raise "
            "the gains of its rotation.",
            **{k: result[k] for k in ("tip_rms", "tip_max", "position_rms", "angle_rms")},
        )


def few_passes(case: Case) -> Iterator[Finding]:
    hand = case.model
    more = [passes for passes in _PASSES if passes > hand.solver_iterations]
    if not more or not program_of(hand.law, True).outputs & {"drive", "angular_drive"}:
        return
    tried = hand.replace(solver_iterations=[hand.solver_iterations, *more])
    errors = _sweep(tried, case, "tip_rms")["tip_rms"].values
    if errors[0] > 1.25 * errors[-1] + 1e-3:
        enough = int(np.argmax(errors[1:] <= 1.1 * errors[-1]))
        yield found(
            "few_solver_passes",
            "The solver's {passes:g} passes do not finish this joint, so it is softer than its "
            "gains: the tip is {tip_rms:.3g} m rms off, against {converged:.3g} m with {needed:g} "
            "passes. Raise solver_iterations, the Rigidbody's solverIterations, and tune again.",
            passes=hand.solver_iterations,
            tip_rms=errors[0],
            converged=errors[1 + enough],
            needed=more[enough],
        )


def of_load(case: Case) -> Iterator[Finding]:
    """For a case with no scene."""
    yield from unstable_load(case)
    if not case.result["diverged"]:
        for trap in (droop, wide_tip, few_passes):
            yield from trap(case)


def _passing_through(case: Case) -> Finding:
    hand, cure = case.model, "Make the solid thicker, or raise the rate."
    if not hand.continuous_collision:
        swept = _sweep(hand.replace(continuous_collision=True), case, "passed_through")
        cure = f"continuous_collision does not stop that. {cure}"
        if swept["passed_through"] == 0:
            cure = "Set continuous_collision, Unity's Continuous Dynamic, which stops that here."
    what = "load" if hand.holds else "hand"
    return found("passes_through", f"The {what} passes through a solid of the scene. {cure}")


def _own_chatter(case: Case) -> float:
    """That of the target's tip while the hand touches, which is the player's and no fault."""
    run = simulate(case.model, case.input, rate=case.rate, progress=False)
    tip = case.model.holds.tip() if case.model.holds else np.zeros(3)
    path = run["target_position"].values + quaternions.rotate(run["target_rotation"].values, tip)
    bends = np.linalg.norm(np.diff(path, 2, axis=0), axis=1) / 2
    bends = bends[(run["contact_force"].values[2:] > 0) & np.isfinite(bends)]
    return float(np.sqrt(np.mean(bends**2))) if len(bends) else 0.0


def of_scene(case: Case) -> Iterator[Finding]:
    hand, result = case.model, case.result
    if result["diverged"]:
        return
    if result["passed_through"]:
        yield _passing_through(case)
        return
    if not (result["peak_force"] or result["penetration"]):
        text = "The hand never touches the scene, so this input says nothing about contact."
        yield found("untouched_scene", f"{text} Move the scene, or try handling.Press().")
    if result["chatter"] > _CHATTER and result["chatter"] > 2 * _own_chatter(case):
        yield found(
            "chatter",
            "While it is pressed on the scene, the tip chatters by {chatter_mm:.3g} mm rms. Limit "
            "its force, lower the gains, or raise solver_iterations.",
            chatter_mm=1000 * result["chatter"],
        )
    if result["penetration"] > _SUNK:
        yield found(
            "sinks_in",
            "It sinks up to {penetration_mm:.3g} mm into the scene. Limit its force, or raise the "
            "rate, solver_iterations or contact_offset.",
            penetration_mm=1000 * result["penetration"],
        )
    if result["press_force"] > _SHOVE:
        yield found(
            "shoves",
            "While its target is inside the scene, it presses with {press_force:,.0f} N, which "
            f"would fling anything loose. Set {hand.position_limit or 'a limit on its force'}.",
            press_force=result["press_force"],
        )
    if result["recovery_time"] == math.inf:
        text = "The hand ends caught on the scene, with its target in the clear."
        yield found("caught", f"{text} Have the game put it back when it is far behind.")


def of_throws(case: Case) -> Iterator[Finding]:
    result = case.result
    numbers = {k: result[k] for k in ("speed_kept", "direction_error", "landing_error")}
    if abs(result["speed_kept"] - 1) > _SPEED or result["direction_error"] > _AIM:
        yield found(
            "poor_throws",
            "A throw leaves with {speed_kept:.0%} of the hand's real speed, {direction_error:.3g} "
            "degrees off its direction, and lands {landing_error:.3g} m from where it should. "
            "Sweep the estimator's parameters for the least landing_error, or try another.",
            **numbers,
        )
