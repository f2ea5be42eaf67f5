"""Convert a recording to locotune's HDF5, or to CSV."""

import argparse
from pathlib import Path

import locotune as lt
from locotune.cli import output, reading

_WRITERS = {".h5": lt.save, ".hdf5": lt.save, ".csv": lt.save_csv}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_recording(parser)
    parser.add_argument(
        "output", metavar="OUT.h5", type=Path, help="the file to write: .h5 or .csv"
    )
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    write = _WRITERS.get(arguments.output.suffix.lower())
    if write is None:
        raise ValueError(
            f"convert writes HDF5 or CSV, so {arguments.output} must end in .h5, .hdf5 or .csv."
        )
    output.check_output(arguments.output, arguments.file, arguments.force)
    motion = reading.load(arguments)
    write(motion, arguments.output, overwrite=arguments.force)
    print(
        f"Wrote {arguments.output}: {motion.sizes['time']:,} frames, "
        f"{float(motion['time'][-1]):.1f} s"
    )
    return 0
