"""Finish a capture that was cut off, from the journal beside it."""

import argparse
from pathlib import Path

import locotune as lt
from locotune.cli.output import add_force


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("take", metavar="OUT.h5", type=Path, help="the name given to capture")
    parser.add_argument("-o", "--output", type=Path, help="write it here, say on a disk with room")
    add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    print(lt.recover(arguments.take, output=arguments.output, overwrite=arguments.force))
    return 0
