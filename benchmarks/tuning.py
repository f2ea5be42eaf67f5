"""How good `lt.tune`'s answers are beside a full grid, and how soon they come beside Optuna.

    python benchmarks/tuning.py [grids] [race] [--recording FILE] [--seeds N]

A race is on synthetic motion unless a recording is named. It takes minutes, nearly all of them
Optuna's.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import locotune as lt
import machine
from locotune import Range

SIDE = 60
RATES, BATCH, MOST_BATCHES, SAME_SCORE = [50, 72, 90], 256, 60, 1e-3
GAINS = {
    "frequency": Range(5, 200, log=True),
    "damping": Range(0.2, 3),
    "rotation_frequency": Range(5, 200, log=True),
    "rotation_damping": Range(0.2, 3),
}


def grid_cases():
    """For each family of models, three ranges, an input and a wish. All input is synthetic."""
    motion = lt.example_motion().isel(time=slice(540))
    stride = lt.gestures.Stride(duration=3)
    climb = {"climb_force": Range(300, 3000), "climb_drag": Range(100, 800)}
    leap = {"leap_x": Range(4, 20), "leap_y": Range(4, 16)}

    def least(metric, **most):
        return {"minimize": metric, "subject_to": {k: (None, v) for k, v in most.items()}}

    def greatest(metric, **most):
        return {"maximize": metric, "subject_to": least(metric, **most)["subject_to"]}

    return {
        "PDHand": (
            lt.PDHand(
                frequency=GAINS["frequency"], damping=Range(0.2, 3), linear_damping=Range(0, 10)
            ),
            motion,
            least("position_rms", overshoot=0.002),
        ),
        "PIDHand": (
            lt.PIDHand(kp=Range(50, 5000, log=True), ki=Range(1, 1e4, log=True), kd=Range(5, 100)),
            motion,
            least("position_rms", overshoot=0.3),
        ),
        "SpringClimb, a push": (
            lt.SpringClimb(**climb, frequency=Range(20, 100)),
            lt.gestures.PushOff(duration=1.5),
            greatest("launch_speed", peak_acceleration=150),
        ),
        "SpringClimb, strides": (
            lt.SpringClimb(**climb, frequency=Range(20, 100)),
            stride,
            greatest("distance"),
        ),
        "GorillaClimb": (
            lt.GorillaClimb(
                jump_multiplier=Range(0.5, 2),
                max_jump_speed=Range(2, 10),
                launch_threshold=Range(0.1, 2),
            ),
            stride,
            greatest("distance", apex=0.5),
        ),
        "SlopeWalker": (
            lt.SlopeWalker(
                speed=Range(2, 16), gravity_scale=Range(1, 12), ground_check_radius=Range(0.2, 0.6)
            ),
            None,
            greatest("distance", bounce_time=0.1),
        ),
        "WallJumper": (
            lt.WallJumper(**leap, air_acceleration=Range(5, 40)),
            None,
            greatest("apex"),
        ),
    }


def best_of_grid(model, input, wish):
    ranges = {k: v for k, v in model.values.items() if isinstance(v, Range)}
    axes = {
        name: (np.geomspace if span.log else np.linspace)(span.low, span.high, SIDE)
        for name, span in ranges.items()
    }
    metric, limits = wish.get("minimize") or wish["maximize"], wish["subject_to"]
    result = lt.sweep(model.replace(**axes), input, metrics=[metric, *limits], progress=False)
    score = result[metric]
    for name, (_, most) in limits.items():
        score = score.where(result[name] <= most)
    return float(score.min() if "minimize" in wish else score.max())


def gain_over(grid, best, wish):
    """How much better than the grid's best a result is, as a share."""
    return (best.value / grid - 1) * (-1 if "minimize" in wish else 1)


def grids(seeds):
    print(
        f"| model | gain over the {SIDE}x{SIDE}x{SIDE} grid, worst seed | most of its evaluations |"
    )
    print("| --- | ---: | ---: |")
    for name, (model, input, wish) in grid_cases().items():
        grid = best_of_grid(model, input, wish)
        # A grid's best is a single run, however lucky, so that is what the search goes for too.
        options = wish | {"robust": False, "progress": False}
        found = [lt.tune(model, input, seed=seed, **options) for seed in range(seeds)]
        gain = min(gain_over(grid, best, wish) for best in found)
        print(f"| {name} | {gain:+.2%} | {max(b.evaluations for b in found) / SIDE**3:.1%} |")


def score(position_rms, angle_rms):
    """A centimetre counts as a degree."""
    return 100 * position_rms + angle_rms


def ours(motion, seed, most_overshoot):
    limit = (None, most_overshoot)
    return lt.tune(
        lt.PDHand(**GAINS),
        motion,
        minimize=lambda r: score(r.position_rms, r.angle_rms),
        subject_to={"overshoot": limit, lt.rotation_overshoot: limit} if most_overshoot else None,
        metrics=["position_rms", "angle_rms"],
        rate=RATES,
        seed=seed,
        progress=False,
    )


def peer_scores(peers, inputs, gains, most_overshoot):
    """The worst rate's score, with a penalty for overshoot, as CMA-ES takes no constraints."""
    worst, excess = np.zeros((2, gains.shape[1]))
    for rate, (position, rotation) in inputs.items():
        position_rms, _, angle_rms = peers.numba_tuned_sweep(position, rotation, gains, rate)
        worst = np.maximum(worst, score(position_rms, angle_rms))
        if most_overshoot:
            p, d = peers.step_gains(gains, 1 / rate).reshape(2, 2, -1).transpose(1, 0, 2)
            keep = np.array([[1], [1 - peers.ANGULAR_DAMPING / rate]])
            x, v, peak = np.zeros((3, *p.shape))
            for _ in range(rate):
                v = keep * (v + p * (1 - x) - d * v)
                x = x + v / rate
                peak = np.maximum(peak, x)
            excess = np.maximum(excess, np.maximum(peak - 1 - most_overshoot, 0).sum(axis=0))
    return worst + 1000 * excess, excess == 0


def theirs(peers, inputs, seed, most_overshoot, goal):
    """Seconds until Optuna has a feasible set as good as `goal`, and those spent in Numba."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space = {
        name: optuna.distributions.FloatDistribution(span.low, span.high, log=span.log)
        for name, span in GAINS.items()
    }
    start, stepping = time.perf_counter(), 0.0
    study = optuna.create_study(sampler=optuna.samplers.CmaEsSampler(seed=seed, popsize=BATCH))
    for batch in range(1, MOST_BATCHES + 1):
        trials = [study.ask(space) for _ in range(BATCH)]
        gains = np.array([[trial.params[name] for trial in trials] for name in GAINS])
        stepping -= time.perf_counter()
        scores, feasible = peer_scores(peers, inputs, gains, most_overshoot)
        stepping += time.perf_counter()
        if (scores[feasible] <= goal).any():
            return time.perf_counter() - start, stepping, batch * BATCH
        for trial, value in zip(trials, scores, strict=True):
            study.tell(trial, float(value))
    return time.perf_counter() - start, stepping, None


def race(recording, seeds):
    from validation.peers import pd_hand as peers

    motion = lt.load(recording) if recording else lt.example_motion()
    # Neither side is charged for imports or compiling, and the peer not for resampling.
    poses = {rate: lt.resample(motion, rate).sel(device="right") for rate in RATES}
    inputs = {rate: (pose.position.values, pose.rotation.values) for rate, pose in poses.items()}
    ours(lt.Step(), 0, None)
    theirs(peers, inputs, 0, None, np.inf)

    print(f"\nFour gains on {float(motion.time[-1]):.0f} s of motion at {RATES} Hz.\n")
    print("| overshoot | seed | score | tune | Optuna, to 0.1% of it | in Numba | ratio |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for most_overshoot in (0.01, None):
        for seed in range(seeds):
            start = time.perf_counter()
            best = ours(motion, seed, most_overshoot)
            seconds = time.perf_counter() - start
            gains = np.array([[best.parameters[name]] for name in GAINS])
            (judged,), _ = peer_scores(peers, inputs, gains, None)
            assert abs(judged / best.value - 1) < SAME_SCORE / 2, "the two score differently"
            slower, stepping, sets = theirs(
                peers, inputs, seed, most_overshoot, judged * (1 + SAME_SCORE)
            )
            print(
                f"| {most_overshoot or 'free'} | {seed} | {best.value:.4f} "
                f"| {seconds:.2f} s, {best.evaluations:,} sets "
                f"| {slower:.1f} s, {f'{sets:,} sets' if sets else 'never there'} "
                f"| {stepping:.1f} s | {'over ' * (not sets)}{slower / seconds:.1f}x |"
            )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="grids, race, or by default both")
    parser.add_argument("--recording", type=Path, help="for the race")
    parser.add_argument("--seeds", type=int, default=6, help="for each grid")
    parser.add_argument("--races", type=int, default=1, help="seeds for each race")
    options = parser.parse_args()
    parts = options.parts or ["grids", "race"]
    if unknown := set(parts) - {"grids", "race"}:
        parser.error(f"there is no part {unknown.pop()!r}")
    print(f"On {machine.describe()}\n")
    if "grids" in parts:
        grids(options.seeds)
    if "race" in parts:
        race(options.recording, options.races)


if __name__ == "__main__":
    main()
