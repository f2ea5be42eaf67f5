"""Print the table of docs/speed.md: every stepper beside its strongest peer, in one run.

python benchmarks/table.py [MODEL...]
"""

import functools
import sys
from typing import NamedTuple

import numba
import numpy as np
import xarray as xr

import climbing
import footprint
import locotune as lt
import machine
import platformers
import speed
import teleport_and_planet
from locotune.core import engine
from validation.peers import pd_hand, tracker_rivals

HEADER = """\
| model | M steps/s | strongest peer | times that | vectors | threads | memory | 10x the sets |
| --- | ---: | --- | ---: | ---: | ---: | ---: | ---: |"""


class Case(NamedTuple):
    model: lt.Model  # of machine.SETS unrelated sets
    input: object
    rate: float
    metrics: object
    peer: str
    peer_rate: object  # measures the peer's steps a second, on one thread


def numba_rate(run, ours):
    numba.set_num_threads(1)
    result = ours()
    np.testing.assert_allclose(run(), [result[name] for name in speed.METRICS], rtol=1e-4)
    return machine.SETS * speed.STEPS / machine.best_seconds({0: run})[0]


def hand_cases():
    position, rotation, gains = pd_hand.random_case(speed.STEPS, machine.SETS, speed.RATE)
    motion = lt.make_motion(np.arange(speed.STEPS) / speed.RATE, right=(position, rotation))

    def case(hand, run):
        ours = functools.partial(lt.sweep, hand, motion, metrics=speed.METRICS, progress=False)
        measure = functools.partial(numba_rate, run, ours)
        return Case(hand, motion, speed.RATE, speed.METRICS, "tuned Numba", measure)

    paired = {n: xr.DataArray(row, dims="set") for n, row in zip(speed.GAINS, gains, strict=True)}
    yield case(
        lt.PDHand(**paired), lambda: pd_hand.numba_tuned_sweep(position, rotation, gains, 50)
    )
    for tracker in (lt.PIDHand, lt.StablePDHand, lt.VelocityHand, lt.JointHand):
        first = next(iter(tracker.parameters))
        defaults = {name: tracker.parameters[name].default for name in (first, f"rotation_{first}")}
        hand = tracker(**machine.unrelated(**{n: (d / 2, 0.9 * d) for n, d in defaults.items()}))
        arguments = (hand, machine.SETS, position, rotation, speed.RATE)
        yield case(hand, functools.partial(tracker_rivals.numba_sweep, *arguments))


def cases():
    yield from hand_cases()
    for model in climbing.models():
        yield Case(model, climbing.stride(), climbing.RATE, None, "PhysX", climbing.physx_rate)
    for model, spans, pad, player in (platformers.walker_case(), platformers.jumper_case()):
        model, controls = model.replace(**machine.unrelated(**spans)), platformers.controls(pad)
        measure = functools.partial(platformers.engine_rate, player, pad)
        yield Case(model, controls, platformers.RATE, None, "Box2D", measure)
    for own in teleport_and_planet.cases().values():
        measure = functools.partial(teleport_and_planet.numpy_rate, own)
        yield Case(own.model, own.input, teleport_and_planet.RATE, own.metrics, "NumPy", measure)


def row(case):
    def with_sets(count):
        picks = np.arange(count) % machine.SETS
        return case.model.replace(
            **{n: getattr(case.model, n)[picks] for n in case.model.swept_names()}
        )

    def sweep(size=1, threads=1):
        model = with_sets(round(size * machine.SETS))
        options = {"rate": case.rate, "metrics": case.metrics, "threads": threads}
        return functools.partial(lt.sweep, model, case.input, progress=False, **options)

    steps = lt.simulate(with_sets(1), case.input, rate=case.rate).sizes["time"]
    runs = {"one": sweep(), "scalar": machine.on_scalar(sweep(1 / 8))}
    runs |= {"ten": sweep(10), "threads": sweep(10, None)}
    # Each takes its turns with the peer, as a shared machine's speed wanders.
    peer, rounds = 0, []
    for _ in range(3):
        peer = max(peer, case.peer_rate())
        rounds.append(machine.best_seconds(runs, 2) | machine.best_seconds({"one": runs["one"]}))
    seconds = {name: min(each[name] for each in rounds) for name in runs}
    rate = machine.SETS * steps / seconds["one"]
    cells = [
        f"`{type(case.model).__name__}`",
        f"{rate / 1e6:.3g}",
        case.peer,
        f"{rate / peer:.3g}",
        f"{8 * seconds['scalar'] / seconds['one']:.1f}x",
        f"{seconds['ten'] / seconds['threads']:.2f}x",
        f"{footprint.megabytes_above_result(sweep(10, None)):.0f} MB",
        f"{seconds['ten'] / seconds['one']:.1f}x",
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    lanes = engine.backends()[engine.backend()]
    print(f"{machine.SETS:,} unrelated sets; {machine.describe()}, {lanes} lanes\n\n{HEADER}")
    for case in cases():
        if type(case.model).__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(row(case), flush=True)
