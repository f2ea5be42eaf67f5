"""Tables whose writer is known by their columns, and brings its own conventions."""

import re

import numpy as np

from locotune.io.readers.cells import Table
from locotune.io.readers.names import words_of
from locotune.io.readers.reading import Reading, argument
from locotune.io.storage import GODOT_MARK, LOG_VERSION_KEY, VERSION, VERSION_KEY

_TUM = ["timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"]
_TICKS = ["", "UTC ticks", *[""] * 7, "x", "y", "z", "qx", "qy", "qz", "qw"]
_UNITY = {"length_unit": "m", "handedness": "left", "up": "y"}


def recognise(table: Table, reading: Reading) -> bool:
    """Name the columns and state the conventions. Returns whether locotune wrote the table."""
    names = [re.sub(r"[\W_]+", "_", name.lower()) for name in table.names]
    is_renamed = isinstance(reading.given.get("columns"), list)
    bare = 0
    if not any(names) and not is_renamed:
        bare = max(i + 1 for i in range(len(names)) if i == 0 or _has_cells(table, i))
    if names[:8] == _TUM or bare == 8:
        table.names[:8] = _TUM
        reading.attrs["source"] = "TUM trajectory"
        reading.state("the TUM format", length_unit="m", handedness="right", rotation="xyzw")
        reading.assume("up", "y", "a TUM file does not say")
    elif bare == 16 and 6e17 < np.nanmax(table.numbers(1)[:100], initial=0) < 7e17:
        table.names[:16] = _TICKS
        reading.attrs["source"] = "Unity tick log"
        reading.state("Unity's convention", **_UNITY)
    elif {"indexknuckle", "pinkymiddlejoint"} <= {name.replace("_", "") for name in names}:
        reading.attrs["source"] = "HoloLens joint table"
        reading.state("MRTK's convention", **_UNITY)
    elif any(re.fullmatch(r"hands\.\w+\.palmPosition", name) for name in table.names):
        reading.attrs["source"] = "Leap Motion frames"
        reading.state("Leap's convention", length_unit="mm", handedness="right", up="y")
    elif not is_renamed and not reading.labels and _is_log(table, names):
        _name_targets(table, names, reading)
    elif VERSION_KEY in names:
        if (version := np.nanmax(table.numbers(names.index(VERSION_KEY)), initial=0)) != VERSION:
            raise ValueError(
                f"its format version is {version:g}, and this locotune reads {VERSION}. "
                "Upgrade locotune."
            )
        reading.state("written by locotune", handedness="right", up="y", time_unit="s")
        return True
    _state_gravity(table, reading)
    return False


def _has_cells(table: Table, column: int) -> bool:
    return any(table.cell(row, column) for row in range(min(len(table), 100)))


def _is_log(table: Table, names: list[str]) -> bool:
    """A game's hand follows a target that moves; an experiment's hand reaches for a still one."""
    targets = [i for i, name in enumerate(names) if name in ("target_position_x", "left_target_x")]
    if "position_x" not in names or not targets:
        return False
    is_marked = LOG_VERSION_KEY in table.title.lower() or "velocity_x" in names
    return is_marked or len(np.unique(table.numbers(targets[0]))) > len(table) / 4


def _name_targets(table: Table, names: list[str], reading: Reading) -> None:
    table.names[:] = [
        re.sub("^target", "hand", name).replace("target", "")
        * (name in ("time", "tracked") or "target" in name)
        for name in names
    ]
    reading.attrs["source"] = "the targets in a game's log"
    if LOG_VERSION_KEY not in table.title.lower():
        reading.doubt(
            "took this for a game's log in Unity's axes, and read its targets. For other "
            f"columns, name them all with {argument('columns')}."
        )
    of_godot = {"handedness": "right"} if re.search(GODOT_MARK, table.title) else {}
    reading.state("the logger's convention", **_UNITY | of_godot)


def _state_gravity(table: Table, reading: Reading) -> None:
    """Gravity that stays along one axis is the world's, and points down."""
    columns = {
        axis: i
        for i, name in enumerate(table.names)
        for axis in "xyz"
        if "grav" in name.lower() and axis in words_of(name)
    }
    if len(columns) == 3:
        gravity = np.stack([table.numbers(columns[axis]) for axis in "xyz"], axis=1)
        down = gravity / np.linalg.norm(gravity, axis=1, keepdims=True)
        down = down[np.isfinite(down).all(axis=1)]
        for i, axis in enumerate("xyz") if len(down) else ():
            if (down[:, i] < -0.9999).all():
                reading.state("the gravity columns", up=axis)
            elif (down[:, i] > 0.9999).all():
                reading.assume("up", axis, "gravity is along it, as an accelerometer feels it")
