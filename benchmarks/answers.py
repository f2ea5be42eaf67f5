"""Whether answers hold: seeded climbing tunings under nudges, and seeded fits against their truth.

    python benchmarks/answers.py [tunings] [fits] [--recording FILE] [--verbose]

All input is synthetic, unless a recording with both hands is named for some of the tunings.
"""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xarray as xr

import locotune as lt
from locotune import Range
from locotune.analysis.fit import wide_ranges

TUNINGS, FITS, NEIGHBOURS, NUDGE = 20, 50, 200, 0.003


def climbing_case(seed, recording=None):
    """A model with ranges, an input, and a wish to maximise."""
    springs = {"climb_force": Range(300, 3000), "climb_drag": Range(100, 800)}
    usual = lt.SpringClimb.usual_ranges()
    gorilla = lt.GorillaClimb(**lt.GorillaClimb.usual_ranges())
    push, stride, calm = lt.gestures.PushOff(), lt.gestures.Stride(), {"peak_speed": (None, 10)}
    cases = [
        (lt.SpringClimb(**springs), push, {"maximize": "launch_speed"}),
        (lt.SpringClimb(**springs, frequency=Range(20, 100)), stride, {"maximize": "distance"}),
        (gorilla, stride if recording is None else recording, {"maximize": "distance"}),
        (lt.SpringClimb(**usual), push, {"maximize": "apex", "subject_to": calm}),
        (
            lt.SpringClimb(**springs),
            stride if recording is None else recording,
            {"maximize": "distance", "rate": 90},
        ),
    ]
    return cases[seed % len(cases)]


def kept(seed, recording=None, **options):
    """The share of a tuning's score that each of some sets within 0.3% of it keeps."""
    model, input, wish = climbing_case(seed, recording)
    best = lt.tune(model, input, seed=seed, threads=1, progress=False, **wish, **options)
    random, nudged = np.random.default_rng(1000 + seed), {}
    for name, value in best.parameters.items():
        if isinstance(value, float):
            factors = 1 + random.uniform(-NUDGE, NUDGE, NEIGHBOURS)
            nudged[name] = xr.DataArray(float(f"{value:.4g}") * factors, dims="set")
    metric, rate = wish["maximize"], wish.get("rate", 50)
    scores = lt.sweep(best.model.replace(**nudged), input, rate=rate, metrics=metric, threads=1)
    return best, scores[metric].fillna(0).values / best.value


def tunings(recording, verbose):
    print("| search | median set, median tuning | median set, worst tuning | worst set of all |")
    print("| --- | ---: | ---: | ---: |")
    for robust in (True, False):
        shares = []
        for seed in range(TUNINGS):
            start = time.process_time()
            best, own = kept(seed, recording, robust=robust)
            shares.append(own)
            if verbose:
                print(
                    f"{seed} {time.process_time() - start:.1f} s: {best.value:.4g}, keeps "
                    f"{np.median(own):.1%} and {own.min():.1%}; {best.spread.get('phase')}"
                )
        medians = np.median(shares, axis=1)
        print(
            f"| robust={robust} | {np.median(medians):.1%} | {medians.min():.1%} "
            f"| {np.min(shares):.1%} |"
        )


def _families():
    """A model, an input, and the spans from which its true values are drawn."""
    motion = lt.example_motion().isel(time=slice(360))
    aim = lt.aims.Aim(pitch=5, pitch_sway=15, yaw_sway=10, duration=2)
    springs = {"climb_force": (500, 1500), "climb_drag": (200, 500), "frequency": (30, 80)}
    springs["damping"] = (0.6, 1.5)
    pid = {"kp": (200, 800), "ki": (200, 2000), "kd": (20, 40)}
    leaps = {"max_speed": (3, 6), "jump_height": (2, 4), "leap_x": (10, 16), "leap_y": (8, 14)}
    return [
        (lt.PDHand(), motion, {"frequency": (10, 60), "damping": (0.5, 2)}),
        (lt.SpringClimb(), lt.gestures.PushOff(), springs),
        (lt.WallJumper(), None, leaps),
        (lt.ProjectileRay(), aim, {"velocity": (8, 20), "additional_flight_time": (0.3, 1)}),
        (lt.GorillaClimb(), lt.gestures.Stride(), {"jump_multiplier": (0.8, 1.5)} | _HISTORY),
        (lt.PIDHand(), motion, pid),
        (lt.SpringClimb(), lt.gestures.Stride(), springs),
        (lt.SlopeWalker(), None, {"speed": (5, 12), "gravity_scale": (4, 10)}),
        (lt.Planet(), None, {"speed": (3, 10), "jump_speed": (3, 8)}),
        (lt.JointHand(), motion, {"stiffness": (5e3, 5e4), "damping": (500, 2000)}),
        (lt.Rig(), None, {"dead_zone": (0.5, 0.9), "activation_timeout": (0.2, 0.8)}),
        (lt.SpringClimb(scene=lt.scenes.Wall()), None, springs),
        (lt.VelocityHand(), motion, {"scale": (0.3, 1), "damping": (0.7, 1.1)}),
    ]


_HISTORY = {"velocity_history": (3, 12), "launch_threshold": (0.2, 0.8)}


class Verdict(NamedTuple):
    """On one parameter of one fit."""

    off: float  # as a share of the truth
    doubted: bool
    held: bool | None  # whether two standard errors hold the truth; None if none is stated


def fitted(seed):
    """A fit to a log of random true values. Every other log has 1 mm of noise on its positions."""
    families, random = _families(), np.random.default_rng(seed)
    model, input, spans = families[seed // 2 % len(families)]
    truth = {k: model.parameters[k].typed(random.uniform(*span)) for k, span in spans.items()}
    log = lt.simulate(model.replace(**truth), input)
    for name in model.replayer().poses() if seed % 2 else ():
        if log[name].attrs["units"] == "m":
            log[name] = log[name] + random.normal(0, 1e-3, log[name].shape)
    # These are the ranges that fit takes when it is given none.
    ranges = {k: v for k, v in wide_ranges(model).items() if k in truth}
    found = lt.fit(model.replace(**ranges), log, input, seed=seed, threads=1, progress=False)
    verdicts = {}
    for name, value in found.parameters.items():
        gap, error = abs(value - truth[name]), found.errors[name]
        held = gap <= 2 * error if np.isfinite(error) else None
        verdicts[name] = Verdict(gap / truth[name], name in found.unidentified, held)
    return found, verdicts


def fits(verbose, seeds=range(FITS)):
    verdicts = []
    for seed in seeds:
        start = time.process_time()
        found, own = fitted(seed)
        verdicts += own.values()
        if verbose:
            words = (
                f"{name} {v.off:.1e}/{found.errors[name] / found.parameters[name]:.1e}"
                + " doubted" * v.doubted
                + " MISSED" * (v.held is not None and not v.held)
                for name, v in own.items()
            )
            seconds, kind = time.process_time() - start, type(found.model).__name__
            print(f"{seed} {kind} {seconds:.1f} s:", ", ".join(words), flush=True)
    stated = [v.held for v in verdicts if v.held is not None]
    print(
        f"\n{len(seeds)} fits, {len(verdicts)} values. {np.mean(stated):.1%} of the {len(stated)} "
        f"stated intervals hold the truth. {sum(v.doubted for v in verdicts)} values are doubted, "
        f"and {sum(v.off > 0.1 and not v.doubted for v in verdicts)} are 10% off with no doubt."
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="tunings, fits, or by default both")
    parser.add_argument("--recording", type=Path, help="its first 10 s are used")
    parser.add_argument("--verbose", action="store_true", help="a line for each seed")
    options = parser.parse_args()
    parts = options.parts or ["tunings", "fits"]
    if unknown := set(parts) - {"tunings", "fits"}:
        parser.error(f"there is no part {unknown.pop()!r}")
    if "tunings" in parts:
        recording = options.recording and lt.load(options.recording).sel(time=slice(10))
        tunings(recording, options.verbose)
    if "fits" in parts:
        fits(options.verbose)


if __name__ == "__main__":
    main()
