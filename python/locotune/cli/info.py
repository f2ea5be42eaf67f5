"""Show what a recording holds, and what was inferred about its units and axes."""

import argparse
from pathlib import Path

import numpy as np
import xarray as xr

import locotune as lt
from locotune.cli import output, reading
from locotune.motion import schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_recording(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="also draw the take: .png, .svg or .pdf"
    )
    output.add_force(parser)


def _device_row(motion: xr.Dataset, index: int, name: str) -> tuple[str, ...]:
    position, _, tracked = schema.device_arrays(motion, index)
    losses = np.count_nonzero(np.diff(tracked.astype(int), prepend=1) < 0)
    path = np.linalg.norm(np.diff(position, axis=0), axis=1)[tracked[1:] & tracked[:-1]].sum()
    height = f"{np.median(position[tracked, 1]):.2f} m" if tracked.any() else "-"
    return name, f"{tracked.mean():.1%}", str(losses), height, f"{path:.1f} m"


def run(arguments: argparse.Namespace) -> int:
    if arguments.output:
        output.check_picture(arguments.output)
        output.check_output(arguments.output, arguments.file, arguments.force)
    motion = reading.load(arguments)
    if arguments.output:
        with output.picture(arguments.output, arguments.force) as figure:
            lt.plot.motion(motion, ax=figure.subplots())
    notes = [(str(key).replace("_", " "), value) for key, value in motion.attrs.items()]
    inferred = [(key, value) for key, value in notes if key.startswith("inferred ")]
    time = motion["time"].values
    gaps = np.diff(time)
    extras = [str(name) for name in motion.data_vars if name not in schema.DIMS]
    output.print_table(
        [
            ("file", arguments.file),
            ("length", f"{time[-1]:.1f} s, {len(time):,} frames"),
            (
                "rate",
                f"{1 / np.median(gaps):.1f} Hz (median); longest gap {1000 * gaps.max():.0f} ms",
            ),
            ("axes", "metres, right-handed, Y up, -Z forward"),
            *([("also holds", ", ".join(extras))] if extras else []),
            *((key, value) for key, value in notes if not key.startswith("inferred ")),
        ]
    )
    if inferred:
        print("\nInferred about the source:")
        output.print_table((key.replace("inferred", " ", 1), value) for key, value in inferred)
    print()
    devices = [_device_row(motion, i, name) for i, name in enumerate(motion["device"].values)]
    output.print_table([("device", "tracked", "losses", "median height", "path"), *devices])
    if arguments.output:
        print(f"\nWrote {arguments.output}")
    return 0
