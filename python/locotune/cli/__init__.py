"""The `locotune` command. Each command is a module with `add_arguments` and `run`."""

import argparse
import functools
import importlib
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from locotune._version import __version__
from locotune.core.errors import CaptureError, suggestion

# Only the command that runs is imported, so that the list of them comes at once.
COMMANDS = {
    "demo": "Recommend gains for the physics hand on the built-in motion, and draw them.",
    "recommend": "Recommend the gentlest gains that keep up with a recording, and do not ring.",
    "info": "Show what a recording holds, and what was inferred about its units and axes.",
    "convert": "Convert a recording to locotune's HDF5, or to CSV.",
    "sweep": "Sweep a model's parameters on a recording.",
    "tune": "Find a model's best parameters on one or more recordings.",
    "export": "Write a model as a script or as JSON, or write the logger for `compare`.",
    "compare": "Replay a game's log through a model, and say where and why the two part.",
    "capture": "Record the head, controllers and hands of a headset.",
    "recover": "Finish a capture that was cut off, from the journal beside it.",
    "doctor": "Show what locotune runs on, and what is missing.",
}

# Advice in Python's words, and the same in the command line's.
_ADVICE = {
    r"initial=\{'(\w+)': \(([^,)]+), ([^,)]+)\)\}": r"initial_\1=\2,\3",
    r"initial=\{'(\w+)': \(([^,)]+), ([^,)]+), ([^,)]+)\)\}": r"initial_\1=\2,\3,\4",
    r"\b(side|joint)='(\w+)'": r"\1=\2",
    r"pass cube=Cube\(\)": "add cube=on",
    r"pass goal=Goal\(\.\.\.\)": "add one of its edges, such as goal_bottom=10",
    r",? or pass chunks=( for a lazy result)?": "",
    r"or drop the head with drop_sel\(device='head'\)": "or use a file without the head",
    r", or lay just its shake over the \w+ with aims\.tremor_of\(motion\)": "",
    r"define or import it first, or pass it in classes=": "name its file too: FILE.py:MODEL.json",
    r"check\(model, rate=[\d.]+\)": "locotune.check, in Python,",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"locotune: error: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows lacks most characters
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("ignore", DeprecationWarning)  # libraries' words to each other
            once = functools.cache(lambda text: _say("warning", text))
            warnings.showwarning = lambda message, *_, **__: once(str(message))
            status = _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("locotune: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        _say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except (ValueError, TypeError, MemoryError, ImportError, CaptureError) as error:
        _say("error", str(error) or "out of memory")
        return 1
    return status


def _say(level: str, message: object) -> None:
    text = " ".join(str(message).split())
    for python, command_line in _ADVICE.items():
        text = re.sub(python, command_line, text)
    print(f"locotune: {level}: {text}", file=sys.stderr)


def _dispatch(arguments: list[str]) -> int:
    parser = _Parser(prog="locotune", description="Tune game and VR movement on real motion.")
    parser.add_argument("--version", action="version", version=f"locotune {__version__}")
    listing = parser.add_subparsers(title="commands", metavar="COMMAND")
    parsers = {name: listing.add_parser(name, help=job) for name, job in COMMANDS.items()}

    if not arguments or arguments[0].startswith("-"):
        parser.parse_args(arguments)
        parser.print_help()
        return 0
    name = arguments[0]
    if name not in COMMANDS:
        parser.error(f"there is no command {name!r}. {suggestion(name, COMMANDS)}")
    command, own = importlib.import_module(f"locotune.cli.{name}"), parsers[name]
    own.description, own.formatter_class = command.__doc__, argparse.RawDescriptionHelpFormatter
    command.add_arguments(own)
    status: int = command.run(own.parse_intermixed_args(arguments[1:]))
    return status
