"""A game's log: what each fixed step read, and the body's real state after it."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import xarray as xr

from locotune.core.engine import Trace
from locotune.core.errors import FormatError, TooLargeError, check_choice
from locotune.core.files import PathLike, as_path
from locotune.core.parameters import Floats
from locotune.io.storage import GODOT_MARK, LOG_VERSION_KEY
from locotune.motion import schema

VERSION = 1
VERSION_KEY = LOG_VERSION_KEY

_BODY = {"position": "m", "rotation": "1", "velocity": "m/s", "angular_velocity": "rad/s"}
_UNITS = {
    **{prefix + name: unit for prefix in ("", "left_", "right_") for name, unit in _BODY.items()},
    **{f"{device}_target": "m" for device in schema.DEVICES},
    **{f"{prefix}target_rotation": "1" for prefix in ("", "left_", "right_")},
    **{"target_position": "m", "head_position": "m", "rig_velocity": "m/s"},
}
_TRACES = [
    *(
        Trace(name, unit, 4 if name.endswith("rotation") else 3, "")
        for name, unit in _UNITS.items()
    ),
    *(Trace(name, "1", 1, "") for name in ("move", "jump", "jump_pressed")),
]


def load_log(
    path: PathLike, *, handedness: str | None = None, columns: Sequence[Trace] = ()
) -> xr.Dataset:
    """Read the log of a game, as the component from `export.logger` writes it.

    The result is laid out as `simulate`'s for one set, in OpenXR's axes, with the attribute
    `rate`. `handedness` is that of the file: by default Unity's, "left", unless its first line says
    that Godot wrote it. `columns` are a model's own, to read besides the usual ones. A file that
    is no such log raises `FormatError`.
    """
    file = as_path(path)
    if handedness is not None:
        handedness = check_choice(handedness, ("left", "right"), "handedness")
    if file.exists() and not file.is_file():
        raise FormatError(f"{file} is not a plain file. Name a log.")
    try:
        with np.errstate(all="ignore"):
            traces = {trace.name: trace for trace in (*_TRACES, *columns)}.values()
            found, rate, title = _read_columns(file, traces, needs_position=not columns)
            is_godots = bool(re.search(GODOT_MARK, title))
            mirrored = handedness == "left" if handedness else not is_godots
            log = _as_run(found, traces, rate, mirrored)
    except TooLargeError:
        raise
    except ValueError as error:
        raise FormatError(f"{file}: {error}") from error
    log.attrs |= {"engine": "godot"} if is_godots else {}
    return log.assign_attrs(rate=rate, input=file.name.encode(errors="replace").decode())


def _read_columns(
    file: Path, traces: Collection[Trace], needs_position: bool
) -> tuple[dict[str, Floats], float, str]:
    from locotune.io.readers import formats, reading

    singles = {"tracked", *(trace.name for trace in traces if trace.width == 1)}
    known = {"time", *singles, *(f"{own.name}_{part}" for own in traces for part in "xyzw")}

    def keys_of(names: list[str]) -> dict[int, str]:
        keys = (re.sub(r"[\W_]+", "_", name.strip().lower()) for name in names)
        return {i: key for i, key in enumerate(keys) if key in known}

    not_a_log = (
        "this is not a log of a game, which has the columns time, position_x and so on. "
        "Record one with the component from `locotune export logger`."
    )
    try:
        table = formats.open_table(file, reading.Reading(), lambda names: len(keys_of(names)))
    except TooLargeError:
        raise
    except ValueError as error:
        raise ValueError(f"{not_a_log} As a table: {error}") from error
    found = re.search(rf"(?i){VERSION_KEY}\W+(\d+)", table.title)
    if found and int(found[1]) != VERSION:
        raise ValueError(
            f"its format version is {int(found[1])}, and this locotune reads {VERSION}. "
            "Upgrade locotune."
        )
    keys = keys_of(table.names)
    if not {"time", "position_x" if needs_position else "time"} <= {*keys.values()}:
        raise ValueError(not_a_log)
    if len(set(keys.values())) < len(keys):
        raise ValueError("two of its columns have the same name. Keep one.")
    columns = {key: table.numbers(i, truth=key in singles) for i, key in keys.items()}
    keep = np.any([~np.isnan(values) for values in columns.values()], axis=0)
    keep &= ~table.comments()
    keep[-1] &= not (table.is_unfinished and (bool(found) or table.is_cut))
    table.check([*keys], keep)
    for row in np.flatnonzero((table.counts <= max(keys)) & keep)[:1]:
        raise ValueError(f"{table.place(row)} has too few cells. Mend it, or cut the log there.")

    time = columns["time"][keep]
    if len(time) < 3:
        raise ValueError("the log has fewer than three steps.")
    steps = np.diff(time)
    usual = np.nanmedian(steps)
    if (odd := ~(np.abs(steps - usual) < 0.3 * usual)).any():
        row = int(np.argmax(odd))
        raise ValueError(
            f"{table.place(int(np.flatnonzero(keep)[row + 1]))} comes {steps[row]:.4g} s after the "
            f"one before, and the usual step is {usual:.4g} s. Log once in every fixed step, and "
            "leave Time.fixedDeltaTime alone meanwhile."
        )
    rate = (len(time) - 1) / (time[-1] - time[0])
    if not 1 <= rate <= 1e5:
        raise ValueError(f"its steps are {usual:.4g} apart. The time must be in seconds.")
    # A step is a float32 in Unity, so 50 Hz comes back a little off.
    rate = float(round(rate) if abs(rate - round(rate)) < 2e-6 * rate else rate)
    return {key: values[keep] for key, values in columns.items()}, rate, table.title


def _as_run(
    columns: dict[str, Floats], traces: Collection[Trace], rate: float, mirrored: bool
) -> xr.Dataset:
    axes = "xy" if "position_x" in columns and "position_z" not in columns else "xyz"
    log = xr.Dataset(
        coords={
            "time": ("time", np.arange(len(columns["time"])) / rate, {"units": "s"}),
            "axis": list(axes),
        }
    )
    for name, unit, width, *_ in traces:
        if width == 1:
            if name in columns and name != "tracked":
                log[name] = ("time", columns[name], {"units": unit})
            continue
        dim, labels = ("quat", "xyzw") if width == 4 else ("axis", axes)
        absent = [f"{name}_{label}" for label in labels if f"{name}_{label}" not in columns]
        if len(absent) == len(labels):
            continue
        if absent:
            raise ValueError(f"the log has no column {absent[0]}.")
        values = np.stack([columns[f"{name}_{label}"] for label in labels], axis=1)
        if mirrored and axes == "xyz":
            turns = dim == "quat" or "angular" in name
            values[:, slice(0, 2) if turns else slice(2, 3)] *= -1
        if dim == "quat":
            _, unit_length, usable = schema.clean_poses(name, ((0, 0, 0), values), len(values))
            values = np.where(usable[:, None], unit_length, np.nan)
            log.coords["quat"] = list(labels)
        log[name] = (("time", dim), values, {"units": unit})
    if "head_target" in log and "position" in log:
        log["head_position"] = (log["position"] + log["head_target"]).assign_attrs(units="m")
        del log["head_target"]
    targets = [own for name, own in log.items() if "target" in str(name) and name in _UNITS]
    if targets or "tracked" in columns.keys() & {trace.name for trace in traces}:
        known = np.all([np.isfinite(own.values).all(axis=1) for own in targets], axis=0)
        log["tracked"] = ("time", known & (columns.get("tracked", 1) > 0))
    return log
