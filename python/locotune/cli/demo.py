"""Sweep and tune the physics hand on the built-in motion, and draw the result."""

import argparse
import math
import time
from pathlib import Path

import numpy as np

import locotune as lt
from locotune.analysis.tuned import side_by_side
from locotune.cli import output
from locotune.core import engine
from locotune.core.files import check_destination
from locotune.models.hands.ringing import MOST_OVERSHOOT

_RATE = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, help="the picture (default: a new locotune-demo.png)"
    )
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    path = arguments.output or output.unused_picture("locotune-demo")
    output.check_picture(path)
    check_destination(path, arguments.force)

    motion = lt.example_motion()
    hand = lt.PDHand(frequency=np.geomspace(5, 200, 256), damping=np.linspace(0.2, 3, 192))
    started = time.perf_counter()
    result = lt.sweep(hand, motion, rate=_RATE)
    seconds = time.perf_counter() - started

    ranges = lt.PDHand.usual_ranges()
    best = lt.tune(
        lt.PDHand(frequency=ranges["frequency"], damping=ranges["damping"]),
        motion,
        minimize="position_rms",
        subject_to={"overshoot": (None, MOST_OVERSHOOT)},
        rate=_RATE,
        progress=False,
    )
    output.write_picture(result, "position_rms", path, arguments.force, optimum=best)
    print(
        f"Swept {math.prod(result.sizes.values()):,} gain sets over "
        f"{float(motion['time'][-1]):g} s of "
        f"synthetic hand motion in {seconds:.2f} s ({engine.backend()}, "
        f"{engine.thread_count()} threads).\nWrote {path}\n\n"
        "The error alone would choose the least damping, and a hand that rings. Tuned for the\n"
        f"least error with overshoot under {MOST_OVERSHOOT:.0%} and frequency up to "
        f"{ranges['frequency'].high:g}, from {best.evaluations:,} sets:\n"
    )
    shown = ["position_rms", "position_max", "lag", "overshoot", "settling_time", "diverged"]
    columns = {"default": best.before, "tuned": best.metrics}
    output.print_table(
        side_by_side(
            {title: result[shown] for title, result in columns.items() if result is not None},
            {name: lt.PDHand.parameters[name].unit for name in best.parameters},
        )
    )
    return 0
