"""Sweep a model's parameters on a recording.

Each setting is one of:
  NAME=VALUE               one value, such as gravity=0, feed_forward=false or side=left
  NAME=A,B,C               these values
  NAME=LOW:HIGH:COUNT      evenly spaced values
  NAME=LOW:HIGH:COUNT:log  geometrically spaced values
NAME is a parameter of the model; rate, phase or frame_rate; or a parameter of the model's scene,
drag curve or cube, or of a scripted input, after its owner's name. For example:
  locotune sweep PDHand take.bsor frequency=5:200:256:log damping=0.2:3:192 -o gains.png
  locotune sweep PDHand Sine input_frequency=0.5:4:16 damping=0.5,1,2
  locotune sweep PDHand p1.csv p2.csv p3.csv frequency=5:200:64:log -o each.png
The start is set field by field, as in initial_position=0,1,0.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import locotune as lt
from locotune.cli import output, reading, settings
from locotune.core import clock

_WRITERS = {".nc": output.write_netcdf, ".csv": output.write_csv}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_arguments(parser, "NAME=LOW:HIGH:COUNT")
    settings.add_also(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="netCDF (.nc), .csv, or a picture (.png, .svg, .pdf)",
    )
    parser.add_argument(
        "-m",
        "--metrics",
        action="append",
        metavar="NAME,...",
        help="compute only these; the first is drawn and ranked (default: all)",
    )
    output.add_force(parser)
    reading.add_flags(parser)


def _check_kind(path: Path, given: dict[str, Any], several: bool) -> None:
    kinds = (*_WRITERS, *output.PICTURES)
    if path.suffix.lower() not in kinds:
        raise ValueError(
            f"cannot tell what to write to {path}. End its name in {', '.join(kinds)}."
        )
    swept = sum(np.size(v) > 1 for name, v in given.items() if not name.startswith("initial"))
    if path.suffix.lower() in output.PICTURES and several and swept != 1:
        raise ValueError(
            f"a picture of several recordings shows one swept parameter, not {swept}. "
            "Write .nc or .csv instead."
        )
    if path.suffix.lower() in output.PICTURES and swept not in (1, 2):
        raise ValueError(
            f"a picture shows one or two swept parameters, not {swept}. Write .nc or .csv instead."
        )


def run(arguments: argparse.Namespace) -> int:
    model, given = settings.read(arguments)
    path = arguments.output
    if path:
        _check_kind(path, given, several=bool(arguments.also))
        for file in (arguments.file, *arguments.also):
            output.check_output(path, file, arguments.force)

    timing = {name: given.pop(name) for name in clock.PARAMETERS if name in given}
    metrics = [name.strip() for names in arguments.metrics or () for name in names.split(",")]
    input_settings = settings.take(given, "input_")
    built = settings.build_model(model, given)
    inputs = settings.read_inputs(arguments, input_settings)
    result = lt.sweep(built, inputs, metrics=metrics or None, threads=arguments.threads, **timing)
    first = str(next(iter(result.data_vars)))
    # The file comes first: a reader such as head may close the pipe while the table prints.
    if path and path.suffix.lower() in output.PICTURES:
        output.write_picture(result, first, path, arguments.force)
    elif path:
        _WRITERS[path.suffix.lower()](result, path, arguments.force)
    output.print_extremes(result, first)
    for name, one in (inputs if isinstance(inputs, dict) else {arguments.file: inputs}).items():
        if used := built.used(one):
            output.print_text(f"In {name} it used {used}.")
    if path:
        print(f"Wrote {path}")
    return 0
