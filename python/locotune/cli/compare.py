"""Replay a game's log through a model, and say where and why the two part.

Record the log with the component from `locotune export logger`. For example:
  locotune compare PDHand locotune-log-1.csv frequency=62 damping=1.1
  locotune compare gains.json ann.csv bob.csv
"""

import argparse
from pathlib import Path

import locotune as lt
from locotune.cli import export, output, settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    export.add_model(parser)
    parser.add_argument("log", metavar="LOG", type=Path, help="the logger's CSV")
    parser.add_argument(
        "settings",
        metavar="LOG | NAME=VALUE",
        nargs="*",
        default=[],
        help="more logs, and the game's values",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="the picture (default: LOG-compare.png)"
    )
    parser.add_argument("--tolerance", type=float, default=1e-3, metavar="M", help="default: 0.001")
    parser.add_argument(
        "--angle-tolerance", type=float, default=0.1, metavar="DEGREES", help="default: 0.1"
    )
    output.add_force(parser)


def run(arguments: argparse.Namespace) -> int:
    if "=" in arguments.log.name and not arguments.log.exists():
        raise ValueError(f"name the log before {arguments.log}.")
    more = [word for word in arguments.settings if settings.names_an_input(word)]
    logs, given = (
        [arguments.log, *map(Path, more)],
        [w for w in arguments.settings if w not in more],
    )
    if arguments.output:
        if more:
            raise ValueError("-o names one picture. Leave it out, and each log gets its own.")
        output.check_picture(arguments.output)
        output.check_output(arguments.output, arguments.log, arguments.force)
    results = lt.compare(
        export.read_model(arguments.model, given),
        {log: log for log in logs},
        tolerance=arguments.tolerance,
        angle_tolerance=arguments.angle_tolerance,
    )
    for log, result in results.items():
        path = arguments.output or output.unused_picture(f"{log.stem}-compare")
        with output.picture(path, arguments.force) as figure:
            result.plot(figure.subplots(2, sharex=True, height_ratios=(3, 2)))
        output.print_table([line] for line in str(result).splitlines())
        print(f"Wrote {path}" + "\n" * (log != logs[-1]))
    return 0
