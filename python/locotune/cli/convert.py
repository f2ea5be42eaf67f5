"""Convert a recording to locotune's HDF5."""

import argparse
from pathlib import Path

import locotune as lt
from locotune.cli import output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a recording")
    parser.add_argument("output", metavar="OUT.h5", type=Path, help="the file to write")
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.output.suffix.lower() not in (".h5", ".hdf5"):
        raise ValueError(f"convert writes HDF5, so {arguments.output} must end in .h5 or .hdf5.")
    output.check_output(arguments.output, arguments.file, arguments.force)
    motion = lt.load(arguments.file)
    lt.save(motion, arguments.output, overwrite=arguments.force)
    print(
        f"Wrote {arguments.output}: {motion.sizes['time']:,} frames, "
        f"{float(motion['time'][-1]):.1f} s"
    )
    return 0
