"""The traps that `check` knows. Each takes a case, and yields what it finds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from locotune.analysis import laws
from locotune.analysis.linear import PARTS, linearize
from locotune.core.batch import simulate, sweep
from locotune.core.model import Model
from locotune.models.climbing.climbers import SpringClimb
from locotune.models.hands.builtin import JointHand, PDHand
from locotune.models.hands.tracker import Tracker
from locotune.models.platformers.players import Platformer, WallJumper
from locotune.motion import controls
from locotune.motion.schema import SIDES
from locotune.worlds import terrain

_DISPLAYS = (60, 72, 80, 90, 120, 144)
_SATURATED = 0.9  # of the stiffness that a step allows
_RINGING = 0.2
_SHORT_JUMP = 0.95
_FAR = 1000.0  # m from the world's origin


@dataclass(frozen=True)
class Finding:
    """One trap: its name, what it means and what to do, and the numbers in that text."""

    name: str
    text: str
    numbers: dict[str, float]

    def __str__(self) -> str:
        return self.text


class Case(NamedTuple):
    model: Model
    input: Any
    rate: float
    frame_rate: float | None
    result: xr.Dataset

    def sweep(self, model: Model, **options: Any) -> xr.Dataset:
        options.setdefault("rate", self.rate)
        return sweep(model, self.input, progress=False, **options)


def _found(name: str, text: str, **numbers: Any) -> Finding:
    values = {key: float(value) for key, value in numbers.items()}
    return Finding(name, text.format(**values), values)


def _free_hands(model: Model) -> list[Tracker]:
    """A tracker itself, or a climber's hands as they are in free flight."""
    if isinstance(model, SpringClimb):
        shared = {name: model.values[name] for name in PDHand.parameters if name in model.values}
        return [PDHand().replace(side=side, **shared) for side in SIDES]
    return [model] if isinstance(model, Tracker) else []


def unstable_gains(case: Case) -> Iterator[Finding]:
    for hand in _free_hands(case.model)[:1]:
        bare = hand.replace(linear_damping=0, angular_damping=0)
        for part in PARTS:
            if (linear := linearize(bare, rate=case.rate, part=part)).stable:
                continue
            rates = np.unique(np.ceil(np.geomspace(case.rate, 1e4, 200)))
            steady = (r for r in rates if linearize(bare, rate=r, part=part).stable)
            safe = next(steady, math.inf)
            yield _found(
                f"unstable_{part}",
                f"The {part} gains are unstable at {{rate:g}} Hz: each step multiplies an error by "
                "{spectral_radius:.3g}, and that must be under 1. "
                + (
                    "Lower them, or raise the rate to {stable_rate:g} Hz."
                    if safe < math.inf
                    else "No higher rate helps: they need both stiffness and damping."
                ),
                rate=case.rate,
                spectral_radius=linear.spectral_radius,
                stable_rate=safe,
            )


def angular_cap(case: Case) -> Iterator[Finding]:
    hands = _free_hands(case.model)
    if not hands or (cap := hands[0].max_angular_velocity) == math.inf:
        return
    input = case.input
    if input is None and isinstance(case.model, SpringClimb):
        input = case.model._example()
    worst: dict[str, Any] = {"share": 0}
    for hand in hands:
        both = hand.replace(max_angular_velocity=[cap, math.inf])
        run = simulate(both, input, rate=case.rate, metrics="angle_max", progress=False)
        speed = np.linalg.norm(run["angular_velocity"].values[:, run["tracked"].values], axis=2)
        share = (speed[0] >= cap * (1 - 1e-4)).mean()
        if share > worst["share"] and speed[1].max() > cap and not run["diverged"].any():
            capped, free = run["angle_max"].values
            worst = {"share": share, "peak": speed[1].max(), "angle": capped, "free_angle": free}
    if worst["share"]:
        yield _found(
            "angular_velocity_cap",
            "This motion turns the hand at up to {peak:.3g} rad/s, and max_angular_velocity caps "
            "it at {cap:g} rad/s in {share:.1%} of the steps. The hand falls up to {angle:.3g} "
            "degrees behind, against {free_angle:.3g} without the cap. Raise the Rigidbody's "
            "maxAngularVelocity above that peak.",
            cap=cap,
            **worst,
        )


def saturated_gains(case: Case) -> Iterator[Finding]:
    for hand in _free_hands(case.model)[:1]:
        if not isinstance(hand, PDHand | JointHand):
            return
        for part in PARTS:
            name = laws.name_in(
                hand, "frequency" if isinstance(hand, PDHand) else "stiffness", part
            )
            law = laws.law_of(hand, "check")(laws.gains(hand, hand.values, part), 1 / case.rate, 1)
            if (share := law.on_error[0]) > _SATURATED:
                yield _found(
                    f"saturated_{name}",
                    f"{name} = {{value:g}} is so high that raising it does next to nothing. One "
                    "step at {rate:g} Hz already closes {share:.1%} of an error, and no value "
                    "closes more than all of it. For a tighter hand, raise the rate.",
                    value=hand.values[name],
                    rate=case.rate,
                    share=share,
                )


def weak_or_ringing(case: Case) -> Iterator[Finding]:
    hand, result = case.model, case.result
    if not isinstance(hand, Tracker) or result["diverged"]:
        return
    if result["overshoot"] > _RINGING:
        yield _found(
            "ringing",
            "The hand overshoots a step by {overshoot:.0%} and takes {settling_time:.3g} s to "
            "settle. Give it more damping.",
            overshoot=result["overshoot"],
            settling_time=result["settling_time"],
        )
    limits = [
        name for name in (hand._position_limit, hand._rotation_limit) if hand._is_limited(name)
    ]
    if limits:
        share = case.sweep(hand.replace(max_angular_velocity=math.inf), metrics="capped")["capped"]
        if share > 0.01:
            yield _found(
                "limited",
                f"{' or '.join(map(str, limits))} holds the hand back in {{share:.1%}} of the "
                "steps. While it does, higher gains do not help.",
                share=share,
            )


def rigidbody_drag(case: Case) -> Iterator[Finding]:
    for name in ("linear_damping", "angular_damping", "body_damping"):
        if name in case.model.parameters and getattr(case.model, name) >= case.rate:
            yield _found(
                f"excessive_{name}",
                f"{name} = {{value:g}} is past the limit of {{rate:g}}, the rate. Each step "
                "multiplies the velocity by 1 - drag / rate, so it is wiped out, with all that "
                "forces added to it.",
                value=case.model.values[name],
                rate=case.rate,
            )


def climbing_drag(case: Case) -> Iterator[Finding]:
    model, rate = case.model, case.rate
    if not isinstance(model, SpringClimb):
        return
    limits = [model.stable_drag(rate=rate, hands=hands) for hands in (1, 2)]
    hold = ("one hand", "two hands")
    if limits[1] <= 0:
        hands = 1 if limits[0] <= 0 else 2
        yield _found(
            "unstable_spring",
            f"climb_force = {{force:g}} makes a hold with {hold[hands - 1]} unstable at {{rate:g}} "
            "Hz, whatever the drag. Keep it well under {limit:.4g}, or raise the rate.",
            force=model.climb_force,
            rate=rate,
            limit=4 * rate**2 / hands,
        )
        return

    # The original gives the curve the rig's distance from the origin, over the step.
    distances = np.r_[0, np.geomspace(1e-5, _FAR, 20_000)]
    factors = model.drag(distances * rate * (not model.consistent_speed))
    if (factor := factors[-1]) >= limits[1]:
        hands = 1 if factor >= limits[0] else 2
        braking = 2 * model.climb_drag * factor
        yield _found(
            "unstable_drag",
            f"The drag is past the stability limit. A still hold with {hold[hands - 1]} gets a "
            "drag factor of {factor:.3g}, and at {rate:g} Hz it is stable only under {limit:.3g}. "
            "The body will shake or be thrown off. For two hands, keep climb_drag under "
            "{most_drag:.4g} or the rate over {least_rate:.4g} Hz, or set implicit_drag.",
            factor=factor,
            rate=rate,
            limit=limits[hands - 1],
            most_drag=model.climb_drag * limits[1] / factor,
            least_rate=(braking + math.sqrt(braking**2 + 8 * model.climb_force)) / 4,
        )
    elif (factors >= limits[1]).any():
        one, two = (distances[factors >= limit].max(initial=0) for limit in limits)
        yield _found(
            "unstable_near_origin",
            "The climb explodes near the world's origin: a hold is unstable within "
            + "{one_hand:.3g} m of it with one hand, and within " * bool(one)
            + "{two_hands:.3g} m with two hands. The original's hand speed mixes a position in "
            "the rig with one in the world, so it measures the distance from the origin, and the "
            "drag factor there rises to {factor:.3g}. Keep the player away from the origin, cap "
            "the curve under {limit:.3g}, or set implicit_drag.",
            one_hand=one,
            two_hands=two,
            factor=factors.max(),
            limit=limits[1],
        )


def beat(case: Case) -> Iterator[Finding]:
    model, rate = case.model, case.rate
    if not isinstance(model, Tracker | SpringClimb | Platformer) or model.values.get(
        "interpolation"
    ):
        return
    displays = _DISPLAYS if case.frame_rate is None else [case.frame_rate]
    if any(math.isclose(rate, round(rate / d) * d, rel_tol=1e-6) for d in displays):
        return
    display = case.frame_rate or (60 if isinstance(model, Platformer) else 90)
    fewest = math.floor(rate / display)
    numbers: dict[str, Any] = {
        "rate": rate,
        "frame_rate": display,
        "beat": min(rate % display, -rate % display),
        "fewest": fewest,
        "share": fewest + 1 - rate / display,
    }
    text = (
        "Physics at {rate:g} Hz beats against a {frame_rate:g} Hz display, at {beat:.3g} Hz: "
        f"{{share:.0%}} of the frames get {fewest or 'no'} step{'s' * (fewest > 1)} and the rest "
        f"{fewest + 1}, so motion judders. "
    )
    if isinstance(model, Tracker) and not case.result["diverged"]:
        drawn = model.replace(interpolation=[False, True])
        seen = case.sweep(
            drawn, rate=[rate, display], frame_rate=display, metrics=["jitter", "lag"]
        )
        jitter, lag = 1000 * seen["jitter"].values, seen["lag"].values
        numbers |= {"jitter_mm": jitter[0, 0], "interpolated_mm": jitter[1, 0]}
        numbers["added_lag"] = lag[1, 0] - lag[0, 0]
        text += "The drawn hand jitters by {jitter_mm:.3g} mm"
        if np.isfinite(jitter[0, 1]):
            numbers["matched_mm"] = jitter[0, 1]
            text += ", against {matched_mm:.3g} mm with physics at the display's rate"
        text += (
            ". Interpolation makes it {interpolated_mm:.3g} mm, for {added_lag:.3g} ms more lag. "
        )
    yield _found("beat", text + "Match the two rates, or interpolate the Rigidbody.", **numbers)


def short_jump(case: Case) -> Iterator[Finding]:
    model = case.model
    if not isinstance(model, WallJumper) or 0 in (model.jump_height, model.gravity):
        return
    asked = model.jump_height
    heights = np.minimum(asked * np.geomspace(1, 32, 256), model.parameters["jump_height"].high)
    alone = model.replace(scene=terrain.Flat(), initial=None, goal=None, jump_height=heights)
    seconds = min(2 + 3 * math.sqrt(asked / model.gravity), 600)
    held = controls.Timeline(jump=[(0.5, seconds)], duration=seconds)
    apex = sweep(alone, held, rate=case.rate, metrics="jump_apex", progress=False)[
        "jump_apex"
    ].values
    if apex[0] >= _SHORT_JUMP * asked:
        return
    numbers = {"jump_height": asked, "apex": apex[0], "rate": case.rate}
    text = (
        "jump_height is {jump_height:g} m, but with the button held the jump reaches {apex:.3g} m. "
    )
    if model.rising_gravity > 1 and not model.true_jump_height:
        numbers["rising_gravity"] = model.rising_gravity
        text += (
            "Its speed is worked out for plain gravity, and it rises under {rising_gravity:g} "
            "times that; true_jump_height allows for it. "
        )
    else:
        text += "Steps at {rate:g} Hz, or the engine's cap on speed, lose the rest. "
    if apex.max() >= asked:
        numbers["needed"] = np.interp(asked, np.maximum.accumulate(apex), heights)
        text += "As it is, a jump_height of {needed:.3g} would reach {jump_height:g} m."
    yield _found("short_jump", text.strip(), **numbers)


TRAPS = (
    unstable_gains,
    climbing_drag,
    rigidbody_drag,
    angular_cap,
    weak_or_ringing,
    saturated_gains,
    short_jump,
    beat,
)
