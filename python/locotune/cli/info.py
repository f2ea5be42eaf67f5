"""Show what a recording holds."""

import argparse
from pathlib import Path

import numpy as np
import xarray as xr

import locotune as lt
from locotune.cli.output import print_table
from locotune.motion import schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a recording")


def _device_row(motion: xr.Dataset, index: int, name: str) -> tuple[str, ...]:
    position, _, tracked = schema.device_arrays(motion, index)
    losses = np.count_nonzero(np.diff(tracked.astype(int), prepend=1) < 0)
    path = np.linalg.norm(np.diff(position, axis=0), axis=1)[tracked[1:] & tracked[:-1]].sum()
    height = f"{np.median(position[tracked, 1]):.2f} m" if tracked.any() else "-"
    return name, f"{tracked.mean():.1%}", str(losses), height, f"{path:.1f} m"


def run(arguments: argparse.Namespace) -> int:
    motion = lt.load(arguments.file)
    time = motion["time"].values
    gaps = np.diff(time)
    extras = [str(name) for name in motion.data_vars if name not in schema.DIMS]
    print_table(
        [
            ("file", arguments.file),
            ("length", f"{time[-1]:.1f} s, {len(time):,} frames"),
            (
                "rate",
                f"{1 / np.median(gaps):.1f} Hz (median); longest gap {1000 * gaps.max():.0f} ms",
            ),
            ("axes", "metres, right-handed, Y up, -Z forward"),
            *([("also holds", ", ".join(extras))] if extras else []),
            *((str(key).replace("_", " "), value) for key, value in motion.attrs.items()),
        ]
    )
    print()
    devices = [_device_row(motion, i, name) for i, name in enumerate(motion["device"].values)]
    print_table([("device", "tracked", "losses", "median height", "path"), *devices])
    return 0
