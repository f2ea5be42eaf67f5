"""The flags that say how to read a recording: one for each argument of `load`."""

import argparse
from collections.abc import Collection
from pathlib import Path
from typing import Any

import xarray as xr

import locotune as lt


def _names(text: str) -> Any:
    """A,B,C as a list, and OLD=NEW,OLD=NEW as a dict."""
    parts = [part.strip().rpartition("=") for part in text.split(",")]
    if all(equals for _, equals, _ in parts):
        return {old.strip(): new.strip() for old, _, new in parts}
    if any(equals for _, equals, _ in parts):
        raise argparse.ArgumentTypeError("write either NAME,NAME,... or OLD=NEW,OLD=NEW,...")
    return [name for _, _, name in parts]


def _pairs(text: str) -> Any:
    if not isinstance(pairs := _names(text), dict):
        raise argparse.ArgumentTypeError("write COLUMN=VALUE, as in player=1")
    return pairs


_FLAGS: dict[str, tuple[str, Any, str]] = {
    "separator": ("CHAR", str, "or tab, space, comma, semicolon, bar"),
    "decimal": ("CHAR", str, ". or ,"),
    "encoding": ("NAME", str, "such as cp1252, if it is not Unicode"),
    "title_rows": ("N", int, "lines before the header"),
    "columns": ("NAMES", _names, "all of them, as time,x,y,z; or some, as OLD=left_x,OLD=left_y"),
    "device": (
        "NAME",
        lambda text: _names(text) if "=" in text else text,
        "head, left or right; or the file's labels, as 0=head,1=left",
    ),
    "take": ("N", int, "which of several takes, from 0"),
    "where": ("COLUMN=VALUE", _pairs, "keep only these rows, as player=1,trial=3"),
    "time_column": ("NAME", str, "the column with the clock"),
    "time_unit": ("UNIT", str, "s, ms, us, ns, ticks or days"),
    "time_format": ("FORMAT", str, "as for strptime, such as %%H:%%M:%%S-%%f"),
    "rate": ("HZ", float, "go by frame numbers, or by the row"),
    "length_unit": ("UNIT", str, "m, cm, mm or in"),
    "rotation": ("FORM", str, "xyzw, wxyz, euler (Unity's), an order such as zyx, vector or none"),
    "angle_unit": ("UNIT", str, "deg or rad"),
    "handedness": ("SIDE", str, "left (Unity, Unreal) or right (OpenXR, WebXR, ROS)"),
    "up": ("AXIS", str, "such as y or z; write a negative one as --up=-y"),
    "forward": ("AXIS", str, "the way that an unturned head looks"),
    "frozen_after": ("SECONDS", float, "a position that repeats longer is lost"),
    "jumps": ("WHAT", str, "break at a teleport (the default), or keep it"),
}


def add_flags(parser: argparse.ArgumentParser, taken: Collection[str] = ("rate",)) -> None:
    """A flag whose name the command has `taken` for itself becomes --file-NAME."""
    group = parser.add_argument_group("what the file is like (by default, inferred)")
    for name, (metavar, kind, meaning) in _FLAGS.items():
        flag = name.replace("_", "-")
        flags = [f"--{flag}"] * (name not in taken) + [f"--file-{flag}"] * (
            name in {*taken, "rate"}
        )
        group.add_argument(*flags, dest=f"reading_{name}", metavar=metavar, type=kind, help=meaning)


def add_recording(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a recording, or a folder of tables"
    )
    add_flags(parser, taken=())


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `load` that were given."""
    values = {name: getattr(arguments, f"reading_{name}") for name in _FLAGS}
    return {name: value for name, value in values.items() if value is not None}


def load(arguments: argparse.Namespace, path: Path | None = None) -> xr.Dataset:
    return lt.load(path or arguments.file, **given(arguments))
