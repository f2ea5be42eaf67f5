"""Print the table of docs/speed.md: every model beside its strongest peer, in one run.

python benchmarks/table.py [MODEL...]
"""

import functools
import sys
from typing import NamedTuple

import numba
import numpy as np
import xarray as xr

import characters
import climbing
import footprint
import held
import laws
import locotune as lt
import machine
import platformers
import speed
import teleport_and_planet
from locotune.core import engine
from locotune.core.model import all_models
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
    peer_rate: object  # measures the peer's steps a second, on one thread; None if there is none
    label: str = ""

    @property
    def name(self):
        return type(self.model).__name__


def numba_rate(run, ours):
    numba.set_num_threads(1)
    result = ours()
    np.testing.assert_allclose(run(), [result[name] for name in speed.METRICS], rtol=1e-4)
    return machine.SETS * speed.STEPS / machine.best_seconds({0: run})[0]


def hand_cases(position, rotation, gains, motion):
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


def usual_sets(kind):
    spans = {name: (span.low, span.high) for name, span in kind.usual_ranges().items()}
    return kind(**machine.unrelated(**spans))


def plain_rate(loop, position, rotation, values):
    sets = np.stack([column.values[: laws.PEER_SETS] for column in values.values()], axis=1)
    run = functools.partial(loop, position, rotation, sets, 1 / speed.RATE)
    return laws.PEER_SETS * speed.STEPS / machine.best_seconds({0: run}, 3)[0]


def godot_rate(level, start, walker):
    values = {name: getattr(walker, name).values for name in walker.swept_names()}
    return 1e6 / characters.engine_time(level, start, values).mean()


def character_cases():
    """Godot's time is that of move_and_slide alone, so one walker's stands for both laws."""
    level, start = characters.LEVELS["crest"]
    place = {"scene": level, "initial": {"position": start}}
    walker = lt.GodotWalker(**machine.unrelated(**characters.SPANS), **place)
    measure = functools.partial(godot_rate, level, start, walker)
    for model in walker, usual_sets(lt.GodotPlatformer).replace(**place):
        yield Case(model, characters.INPUT, characters.RATE, None, "Godot", measure)


def engine_cases():
    for place, (hand, motion) in held.cases().items():
        model = hand.replace(**machine.unrelated(**held.GAINS))
        measure = functools.partial(held.physx_rate, hand, motion)
        yield Case(model, motion, held.RATE, held.METRICS, "PhysX", measure, f"a sword, {place}")
    for model in climbing.models():
        yield Case(model, climbing.stride(), climbing.RATE, None, "PhysX", climbing.physx_rate)
    for model, spans, pad, player in (platformers.walker_case(), platformers.jumper_case()):
        model, controls = model.replace(**machine.unrelated(**spans)), platformers.controls(pad)
        measure = functools.partial(platformers.engine_rate, player, pad)
        yield Case(model, controls, platformers.RATE, None, "Box2D", measure)


def cases():
    position, rotation, gains = pd_hand.random_case(speed.STEPS, machine.SETS, speed.RATE)
    motion = lt.make_motion(np.arange(speed.STEPS) / speed.RATE, right=(position, rotation))
    raced = [*hand_cases(position, rotation, gains, motion)]
    for label, model, _, loop, values in laws.cases():
        measure = functools.partial(plain_rate, loop, position, rotation, values)
        raced.append(Case(model, motion, speed.RATE, speed.METRICS, "plain Numba", measure, label))
    raced += [*engine_cases(), *character_cases()]
    for own in teleport_and_planet.cases().values():
        measure = functools.partial(teleport_and_planet.numba_rate, own)
        rate = teleport_and_planet.RATE
        raced.append(Case(own.model, own.input, rate, own.metrics, "tuned Numba", measure))
    yield from raced
    # The filters and the toolkits' laws run in the interpreter, whose peers are above.
    kinds = all_models() | {name: getattr(lt.toolkits, name) for name in lt.toolkits.__all__}
    for name, kind in kinds.items():
        if name not in (case.name for case in raced):
            yield Case(usual_sets(kind), motion, speed.RATE, speed.METRICS, "", None)


def row(case):
    def sweep(size=1, threads=1):
        model = machine.with_sets(case.model, round(size * machine.SETS))
        options = {"rate": case.rate, "metrics": case.metrics, "threads": threads}
        return functools.partial(lt.sweep, model, case.input, progress=False, **options)

    steps = lt.simulate(machine.with_sets(case.model, 1), case.input, rate=case.rate).sizes["time"]
    runs = {"one": sweep(), "scalar": machine.on_scalar(sweep(1 / 8))}
    runs |= {"ten": sweep(10), "threads": sweep(10, None)}
    # Each takes its turns with the peer, as a shared machine's speed wanders.
    peer, rounds = 0, []
    for _ in range(3 if case.peer_rate else 1):
        peer = case.peer_rate and max(peer, case.peer_rate())
        rounds.append(machine.best_seconds(runs, 2) | machine.best_seconds({"one": runs["one"]}))
    seconds = {name: min(each[name] for each in rounds) for name in runs}
    rate = machine.SETS * steps / seconds["one"]
    cells = [
        case.label or f"`{case.name}`",
        f"{float(f'{rate / 1e6:.3g}'):,g}",
        case.peer,
        f"{rate / peer:.3g}" if peer else "",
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
        if case.name in sys.argv[1:] or not sys.argv[1:]:
            print(row(case), flush=True)
