"""Time laws in the interpreter beside the built-in kernels and plain Numba loops, in one run.

python benchmarks/laws.py
"""

import functools
import time

import numpy as np

import locotune as lt
import machine
from locotune.core import engine
from locotune.maths import clamp_length
from validation.peers import pd_hand, plain_laws

STEPS, RATE, ROUNDS = 3000, 50, 7
METRICS = ["position_rms", "position_max", "angle_rms"]
PEER_SETS = 256


def write_law():
    class Velocity(lt.HandLaw):
        """VelocityHand, with both limits."""

        scale, damping, max_velocity_change = lt.Param(1), lt.Param(1), lt.Param(10, "m/s")
        rotation_scale, rotation_damping = lt.Param(1), lt.Param(1)
        max_angular_velocity_change = lt.Param(20, "rad/s")

        def step(self, hand):
            hand.velocity *= 1 - self.damping
            hand.velocity += clamp_length(
                self.scale * hand.error / hand.dt, self.max_velocity_change
            )
            spin = self.rotation_scale * hand.rotation_error / hand.dt
            hand.angular_velocity *= 1 - self.rotation_damping
            hand.angular_velocity += clamp_length(spin, self.max_angular_velocity_change)

    return Velocity


def cases():
    """For each row: our model, the nearest built-in kernel, and the Numba loop with its sets."""
    gains = machine.unrelated(
        scale=(0.3, 1),
        damping=(0.8, 1.1),
        max_velocity_change=(1, 10),
        rotation_scale=(0.3, 1),
        rotation_damping=(0.8, 1.1),
        max_angular_velocity_change=(4, 20),
    )
    law = write_law()(**gains)
    yield "VelocityHand, rewritten", law, lt.VelocityHand(**gains), plain_laws.velocity, gains

    gains = machine.unrelated(
        frequency=(10, 100),
        damping=(0.7, 2),
        rotation_frequency=(10, 100),
        rotation_damping=(0.7, 2),
    )
    cutoffs = machine.unrelated(
        beta=(1, 100), min_cutoff=(0.5, 5), rotation_beta=(0.2, 20), rotation_min_cutoff=(0.5, 5)
    )
    hand, peer = lt.PDHand(**gains), plain_laws.one_euro_pd
    yield (
        "OneEuro before PDHand",
        hand.replace(filter=lt.OneEuro(**cutoffs)),
        hand,
        peer,
        gains | cutoffs,
    )


def cpu_seconds(runs):
    """The best of several turns each. Processor time is steadier than the clock on one thread."""
    best = dict.fromkeys(runs, np.inf)
    for _ in range(ROUNDS):
        for name, run in runs.items():
            start = time.process_time()
            run()
            best[name] = min(best[name], time.process_time() - start)
    return best


def main():
    position, rotation, _ = pd_hand.random_case(STEPS, 1, RATE)
    motion = lt.make_motion(np.arange(STEPS) / RATE, right=(position, rotation))
    sweep = functools.partial(lt.sweep, input=motion, rate=RATE, threads=1, progress=False)
    print(
        f"{machine.SETS:,} unrelated sets, one thread; {machine.describe()}, {engine.backend()}\n"
    )
    print("| law | M steps/s | of the kernel | with all metrics | times plain Numba |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, model, built_in, loop, values in cases():
        sets = np.stack([column.values[:PEER_SETS] for column in values.values()], axis=1)
        peer = functools.partial(loop, position, rotation, sets, 1 / RATE)
        ours = sweep(model, metrics=METRICS)
        np.testing.assert_allclose(peer().T, [ours[m][:PEER_SETS] for m in METRICS], rtol=1e-4)
        took = cpu_seconds(
            {
                "law": functools.partial(sweep, model, metrics=METRICS),
                "kernel": functools.partial(sweep, built_in, metrics=METRICS),
                "law, all": functools.partial(sweep, model),
                "kernel, all": functools.partial(sweep, built_in),
                "peer": peer,
            }
        )
        rate = machine.SETS * STEPS / took["law"]
        print(
            f"| {name} | {rate / 1e6:.0f} | {took['kernel'] / took['law']:.2f} "
            f"| {took['kernel, all'] / took['law, all']:.2f} "
            f"| {rate / (PEER_SETS * STEPS / took['peer']):.1f} |",
            flush=True,
        )
    step = lt.Step(duration=0.1)
    ready = cpu_seconds({0: lambda: lt.sweep(write_law()(), step, metrics=METRICS)})[0]
    print(f"\nFrom a class statement to its first result: {1000 * ready:.1f} ms")


if __name__ == "__main__":
    main()
