"""Recommend gains for the physics hand on the built-in motion, and draw them on a sweep."""

import argparse
import math
import time
from pathlib import Path

import numpy as np

import locotune as lt
from locotune.cli import output
from locotune.cli.recommend import DEFAULT_MODEL
from locotune.core import engine
from locotune.core.files import check_destination
from locotune.core.model import MODELS

_RATE = 90


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help="the picture (default: a new locotune-demo.png), or a report (.html)",
    )
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    path = arguments.output or output.unused_picture("locotune-demo")
    if not (report := path.suffix.lower() == ".html"):
        output.check_picture(path)
    check_destination(path, arguments.force)

    hand, motion = MODELS[DEFAULT_MODEL](), lt.example_motion()
    grid = hand.replace(frequency=np.geomspace(5, 200, 256), damping=np.linspace(0.2, 3, 192))
    started = time.perf_counter()
    result = lt.sweep(grid, motion, rate=_RATE, metrics="position_rms")
    seconds = time.perf_counter() - started

    best = lt.recommend(hand, motion, rate=_RATE, progress=False)
    if report:
        best.report(path, overwrite=arguments.force)
    else:
        output.write_picture(result, "position_rms", path, arguments.force, optimum=best)
    print(
        f"Swept {math.prod(result.sizes.values()):,} gain sets over "
        f"{float(motion['time'][-1]):g} s of "
        f"synthetic hand motion in {seconds:.2f} s ({engine.backend()}, "
        f"{engine.thread_count()} threads).\n"
        "The stiffest hand always has the least error, but it shakes, and shoves what it touches.\n"
        f"\n{best}\n\nWrote {path}\n"
        "For your own recording: locotune recommend take.h5 --rate 90 -o report.html"
    )
    return 0
