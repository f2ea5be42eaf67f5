"""Sweep the physics hand on the built-in motion, and draw the result."""

import argparse
import itertools
import math
import time
from pathlib import Path

import numpy as np

import locotune as lt
from locotune import engine
from locotune.cli import output
from locotune.files import check_destination

_RATE = 50
_MOST_OVERSHOOT = 0.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, help="the picture (default: a new locotune-demo.png)"
    )
    output.add_force(parser)


def _unused_name() -> Path:
    names = (Path(f"locotune-demo{f'-{n}' if n > 1 else ''}.png") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def run(arguments: argparse.Namespace) -> int:
    path = arguments.output or _unused_name()
    if path.suffix.lower() not in output.PICTURES:
        raise ValueError(
            f"the demo draws a picture, so {path} must end in {', '.join(output.PICTURES)}."
        )
    check_destination(path, arguments.force)

    motion = lt.example_motion()
    hand = lt.PDHand(frequency=np.geomspace(5, 200, 256), damping=np.linspace(0.2, 3, 192))
    started = time.perf_counter()
    result = lt.sweep(hand, motion, rate=_RATE)
    seconds = time.perf_counter() - started
    output.write_picture(result, "position_rms", path, arguments.force)
    print(
        f"Swept {math.prod(result.sizes.values()):,} gain sets over "
        f"{float(motion['time'][-1]):g} s of "
        f"synthetic hand motion in {seconds:.2f} s ({engine.backend()}, "
        f"{engine.thread_count()} threads).\n"
    )

    # The error alone would choose the least damping, and a hand that rings.
    calm = result["position_rms"].where(result["overshoot"] <= _MOST_OVERSHOOT)
    best = result.isel(calm.argmin(...))
    default = lt.sweep(lt.PDHand(), motion, rate=_RATE)
    shown = ("position_rms", "position_max", "lag", "overshoot", "settling_time")
    output.print_table(
        [
            ("", "default", f"closest with overshoot under {_MOST_OVERSHOOT:.0%}"),
            *(
                (gain, f"{default.attrs[gain]:.4g}", f"{float(best[gain]):.4g}")
                for gain in ("frequency", "damping")
            ),
            *(
                (name, output.with_unit(default[name]), output.with_unit(best[name]))
                for name in shown
            ),
        ]
    )
    print(f"\nWrote {path}")
    return 0
