"""The traps of a physics hand. A climber's hands fall into some of them too."""

import contextlib
import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.batch import simulate, sweep
from locotune.core.demands import RINGING
from locotune.core.linear import LinearHand
from locotune.core.loops import PARTS, decays
from locotune.core.model import Model
from locotune.core.traps import Case, Finding, beat, beating_display, found
from locotune.models.hands.linear import name_in
from locotune.models.hands.ringing import step_trial
from locotune.motion import quaternions
from locotune.motion.source import Recorded

_SATURATED = 0.9  # of the stiffness that a step allows
_THIN_MARGIN = 20  # degrees; a hand that closes an error in one step has 24


def linear_parts(hand: Model, rate: float) -> list[LinearHand]:
    """Each part that is linear, without the Rigidbody's damping, which a game may take away."""
    dampings = {"linear_damping", "angular_damping"} & hand.parameters.keys()
    return _linear_parts(hand.replace(**dict.fromkeys(dampings, 0)), rate)


@functools.lru_cache(maxsize=4)  # several traps ask
def _linear_parts(hand: Model, rate: float) -> list[LinearHand]:
    parts = []
    for part in PARTS:
        with contextlib.suppress(TypeError):
            parts.append(LinearHand(hand, rate, part))
    return parts


def unstable_gains(hand: Model, rate: float) -> Iterator[Finding]:
    for linear in linear_parts(hand, rate):
        if linear.stable:
            continue
        if linear.first_step == 0 and not linear.step_response(1).any():
            text = f"The law never corrects the hand's {linear.part}."
            yield found(f"unstable_{linear.part}", text, rate=rate)
            continue
        rates = np.unique(np.ceil(np.geomspace(rate, 1e4, 200)))
        loop = linear.model.loop(linear.model.all_values(), rates, linear.part)
        safe = math.inf if loop is None else rates[decays(loop.offsets())].min(initial=math.inf)
        yield found(
            f"unstable_{linear.part}",
            f"The {linear.part} gains are unstable at {{rate:g}} Hz: each step multiplies an error "
            "by {spectral_radius:.3g}, and that must be under 1. "
            + (
                "Lower them, or raise the rate to {stable_rate:g} Hz."
                if safe < math.inf
                else "No higher rate helps: they need both stiffness and damping."
            ),
            rate=rate,
            spectral_radius=linear.spectral_radius,
            stable_rate=safe,
        )


def _in_godot(model: Model) -> bool:
    return model.options().get("engine") == "godot"


def _peak_spin(hand: Model, input: Any, run: xr.Dataset) -> float:
    """The target's own, in rad/s, from a recording's frames or else from the steps."""
    time, rotation, tracked = (run[name].values for name in ("time", "target_rotation", "tracked"))
    if isinstance(input, xr.Dataset):
        source = getattr(hand.feed(input), "source", None)
        if isinstance(source, Recorded):
            time, _, rotation, tracked = source.samples
    spins = quaternions.angle_between(rotation[1:], rotation[:-1]) / np.diff(time)
    return float(spins[tracked[1:] & tracked[:-1]].max(initial=0))


def angular_cap(hands: Sequence[Model], input: Any, rate: float) -> Iterator[Finding]:
    if (cap := hands[0].max_angular_velocity) == math.inf:
        return
    worst: dict[str, Any] = {"share": 0}
    for hand in hands:
        both = hand.replace(max_angular_velocity=[cap, math.inf])
        run = simulate(both, input, rate=rate, metrics="angle_max", progress=False)
        speed = np.linalg.norm(run["angular_velocity"].values[:, run["tracked"].values], axis=2)
        share = (speed[0] >= cap * (1 - 1e-4)).mean()
        if share > worst["share"] and speed[1].max() > cap and not run["diverged"].any():
            capped, free = run["angle_max"].values
            worst = {"share": share, "angle": capped, "free_angle": free}
            worst |= {"peak": _peak_spin(hand, input, run), "needed": speed[1].max()}
    if worst["share"]:
        yield found(
            "angular_velocity_cap",
            "This motion turns at up to {peak:.3g} rad/s, and max_angular_velocity caps the hand "
            "at {cap:g} rad/s in {share:.1%} of the steps. The hand falls up to {angle:.3g} "
            "degrees behind, against {free_angle:.3g} without the cap. Raise "
            + ("that cap" if _in_godot(hands[0]) else "the Rigidbody's maxAngularVelocity")
            + " above {needed:.3g}, which these gains would reach.",
            cap=cap,
            **worst,
        )


def saturated_gains(hand: Model, rate: float) -> Iterator[Finding]:
    for linear in linear_parts(hand, rate) if hand.saturating else ():
        name = name_in(hand.parameters, hand.saturating, linear.part)
        if (share := linear.first_step) > _SATURATED:
            yield found(
                f"saturated_{name}",
                f"{name} = {{value:g}} is so high that raising it does next to nothing. One "
                "step at {rate:g} Hz already closes {share:.1%} of an error, and no value "
                "closes more than all of it. For a tighter hand, raise the rate.",
                value=hand.values[name],
                rate=rate,
                share=share,
            )


def _other_cure(hand: Model) -> str:
    kicks = hand.values.get("derivative_on_measurement") is False
    return ", or set derivative_on_measurement, so that a jump of the target gives no kick" * kicks


def ringing(case: Case) -> Iterator[Finding]:
    """A part that rings; or else one that a little more delay would set ringing."""
    hand, rate, result = case.model, case.rate, case.result
    if result["diverged"]:
        return
    trial = step_trial(hand, rate, None)
    margins = {own.part: abs(own.phase_margin) for own in linear_parts(hand, rate) if own.stable}
    moved = trial["step_overshoot"]
    for part, overshoot in zip(PARTS, (moved, trial["turn_overshoot"]), strict=True):
        numbers = {"margin": margins[part]} if part in margins else {}
        margin = " Its phase margin is {margin:.3g} degrees." * bool(numbers)
        if overshoot > RINGING and part == "position":
            yield found(
                "ringing",
                "The hand overshoots a step by {overshoot:.0%} and takes {settling_time:.3g} s to "
                f"settle.{margin} Give it more damping{_other_cure(hand)}.",
                overshoot=overshoot,
                settling_time=result["settling_time"],
                **numbers,
            )
        elif overshoot > RINGING:
            yield found(
                "rotation_ringing",
                f"The hand overshoots a sudden turn by {{overshoot:.0%}}.{margin} Give its "
                "rotation more damping.",
                overshoot=overshoot,
                **numbers,
            )
        elif margins.get(part, math.inf) < _THIN_MARGIN:
            yield found(
                f"thin_{part}_margin",
                f"The {part} gains leave a phase margin of only {{margin:.3g}} degrees, so a "
                "little more delay, as from a late script, would make the hand shake. Lower them, "
                "or raise the rate.",
                **numbers,
            )


def limited(case: Case) -> Iterator[Finding]:
    hand = case.model
    limits = [name for name in (hand.position_limit, hand.rotation_limit) if hand.is_limited(name)]
    unnamed = hand.position_limit is None and not hand.turns_as_it_moves
    if not (limits or unnamed) or case.result["diverged"]:
        return
    free = hand.replace(max_angular_velocity=math.inf)
    share = sweep(free, case.input, rate=case.rate, metrics="capped", progress=False)["capped"]
    if share > 0.01:
        yield found(
            "limited",
            f"{' or '.join(limits) or 'A limit of the law'} holds the hand back in "
            "{share:.1%} of the steps. While it does, higher gains do not help.",
            share=share,
        )


def rigidbody_drag(case: Case, *names: str) -> Iterator[Finding]:
    for name in names:
        if name in case.model.parameters and getattr(case.model, name) >= case.rate:
            yield found(
                f"excessive_{name}",
                f"{name} = {{value:g}} is past the limit of {{rate:g}}, the rate. Each step "
                "multiplies the velocity by 1 - drag / rate, so it is wiped out"
                + ("." if _in_godot(case.model) else ", with all that forces added to it."),
                value=case.model.values[name],
                rate=case.rate,
            )


def judder(case: Case) -> Iterator[Finding]:
    hand, rate = case.model, case.rate
    if hand.interpolation or not (display := beating_display(case, 90)):
        return
    if case.result["diverged"]:
        yield beat(rate, display)
        return
    seen = sweep(
        hand.replace(interpolation=[False, True]),
        case.input,
        rate=[rate, display],
        frame_rate=display,
        metrics=["jitter", "lag"],
        progress=False,
    )
    jitter, lag = 1000 * seen["jitter"].values, seen["lag"].values
    numbers = {"jitter_mm": jitter[0, 0], "interpolated_mm": jitter[1, 0]}
    text = "The drawn hand jitters by {jitter_mm:.3g} mm"
    if np.isfinite(jitter[0, 1]):
        numbers["matched_mm"] = jitter[0, 1]
        text += ", against {matched_mm:.3g} mm with physics at the display's rate"
    text += ". Interpolation makes it {interpolated_mm:.3g} mm, for {added_lag:.3g} ms more lag. "
    yield beat(rate, display, text, added_lag=lag[1, 0] - lag[0, 0], **numbers)
