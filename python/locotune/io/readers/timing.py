"""Find a table's clock, and its unit."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from locotune.core.parameters import Floats
from locotune.io.readers import dates
from locotune.io.readers.cells import Table, is_text
from locotune.io.readers.names import Role
from locotune.io.readers.reading import SECONDS, Finding, Reading, argument
from locotune.io.readers.streams import Rows, usual_step

_EPOCHS = {"s": 1e9, "ms": 1e12, "us": 1e15, "ns": 1e18}  # Unix time is one to four times these


class Stamps(NamedTuple):
    """A column as its first value and the rest less that, since a float cannot hold long ticks."""

    column: int | None
    origin: float
    offsets: Floats
    unit: str = ""


def _stamps(table: Table, column: int, layout: str | None = None) -> Stamps:
    cells, examples = table.columns[column], table.examples(column)
    if layout or pa.types.is_temporal(cells.type) or any(map(dates.looks_like_time, examples)):
        return Stamps(column, *dates.seconds(cells, examples, layout), "date")
    values = table.numbers(column)
    known = np.isfinite(values)
    origin = values[np.argmax(known)]
    if origin > 2**53 and 2**53 < values[known].min() <= values[known].max() < 9e18:
        if is_text(cells):
            cells = pc.struct_field(pc.extract_regex(cells, r"^\s*(?P<n>\d+)(?:[.,]0*)?\s*$"), "n")
        if np.array_equal(pc.is_valid(cells), known):
            whole = np.asarray(cells.cast(pa.int64(), safe=False).fill_null(0))
            first = whole[np.argmax(known)]
            return Stamps(column, float(first), np.where(known, whole - first, np.nan))
    offsets = values - origin
    offsets[~known] = np.nan
    return Stamps(column, float(origin), offsets)


def _summed(stamps: Stamps, rows: Rows | slice) -> Stamps:
    """From the length of each frame. The other devices' rows take the time of the latest."""
    lengths = np.zeros_like(stamps.offsets)
    lengths[rows] = np.nan_to_num(stamps.offsets[rows] + stamps.origin)
    return Stamps(stamps.column, 0, np.cumsum(lengths) + 0 * stamps.offsets)


def _flaws(stamps: Stamps, rows: Rows | slice) -> float:
    """The share of a column's steps that do not go forward, with any way back counted heavily."""
    steps = np.diff(stamps.offsets[rows])
    return float(np.mean(~(steps > 0)) + 0.1 * (steps < 0).any()) if len(steps) else 0


def _with_seconds(table: Table, roles: list[Role | None], part: Stamps) -> Stamps:
    """A part of a second takes its whole seconds from the column before it, as in a ROS stamp."""
    column = part.column
    own, before = (roles[column], roles[column - 1]) if column else (None, None)
    if not (column and own and before and before.kind == "time" and own.unit in ("ms", "us", "ns")):
        return part
    fraction = _seconds(part.origin + part.offsets, own.unit)
    if part.unit or before.unit not in ("", "s") or (np.abs(fraction - 0.5) > 0.5).any():
        return part
    whole = _stamps(table, column - 1)
    steps = np.diff(whole.offsets)
    if whole.origin % 1 or (steps % 1 > 0).any() or not (steps == 0).any():
        return part
    return Stamps(column, whole.origin, whole.offsets + fraction, "date")


def choose(table: Table, roles: list[Role | None], rows: Rows | slice, reading: Reading) -> Stamps:
    """The steadiest column of times, over one device's `rows`; with a rate, of frame numbers."""
    by_frame, layout = bool(reading.known("rate")), reading.given.get("time_format")
    kinds = [role and role.kind for role in roles]
    kind = "frame" if by_frame else "time" if "time" in kinds else "interval"
    columns = [i for i, own in enumerate(kinds) if own == kind]
    if (name := reading.given.get("time_column")) is not None:
        columns = [table.find(name)]
    best, least = None, np.inf
    for column in columns:
        stamps = _with_seconds(table, roles, _stamps(table, column, None if by_frame else layout))
        if kinds[column] == "interval" and _flaws(stamps, rows) > 0.25:  # some are times after all
            stamps = _summed(stamps, rows)
        if (flaws := _flaws(stamps, rows)) < least - 1e-3:
            best, least = stamps, flaws
        if least < 1e-3:
            break
    if by_frame and (best is None or (least > 0.5 and name is None)):
        reading.note("time_column", "none (the rows are counted)")
        return Stamps(None, 0, np.arange(len(table), dtype=float))
    if best is None or best.column is None:
        raise ValueError(
            f"no column has a usual name for the time. Name it with {argument('time_column')}, "
            f"or, for frames or rows that are evenly spaced, give {argument('rate')}."
        )
    if by_frame and name and kinds[best.column] == "time" and usual_step(best.offsets) % 1:
        return Stamps(None, 0, np.arange(len(table), dtype=float))  # it holds no frame numbers
    why = "given" if name else "the steadiest clock" if len(columns) > 1 else "its name"
    reading.note("time_column", f"{table.names[best.column]} ({why})")
    role = roles[best.column]
    return best._replace(unit=best.unit or (role.unit if role and role.unit in SECONDS else ""))


def _unit(stamps: Stamps, step: float) -> Finding:
    rates = {unit: 1 / (step * size) for unit, size in SECONDS.items()}
    if stamps.unit:
        rate = rates[stamps.unit]
        sure = 0.9 < rate < 5000
        return Finding(stamps.unit, f"the name says so{f', for {rate:.3g} Hz' * (not sure)}", sure)
    for unit, epoch in (_EPOCHS | {"ticks": 6e17}).items():
        if (
            epoch < stamps.origin < epoch * (1.1 if unit == "ticks" else 4)
            and 0.9 < rates[unit] < 5000
        ):
            return Finding(unit, f"it counts from a calendar's start, at {rates[unit]:.4g} Hz")
    if step == 1:
        raise ValueError(
            f"the time goes up by 1 a row, like a frame number. Give {argument('rate')}, or "
            f"{argument('time_unit')} if it is a time."
        )
    if not 30_000 < stamps.origin < 80_000:  # a spreadsheet's dates
        del rates["days"]
    unit = min(rates, key=lambda unit: abs(np.log(rates[unit] / 55)))
    rate = rates[unit]
    if not 0.9 < rate < 5000:
        raise ValueError(
            f"the time goes up by {step:.3g} a row, which is no usual rate in any unit. "
            f"Give {argument('time_unit')}."
        )
    sure = 9 < rate < 1100 if unit in ("s", "ms") else 19 < rate < 160
    return Finding(unit, f"it gives {rate:.4g} Hz", sure)


def _seconds(values: Floats, unit: str) -> Floats:
    if SECONDS[unit] < 1:
        return values / round(1 / SECONDS[unit])
    return values if unit == "s" else values * SECONDS[unit]


def in_seconds(stamps: Stamps, rows: Rows | slice, reading: Reading) -> tuple[float, Floats]:
    """When the table starts, and the seconds since. `rows` are one device's."""
    if reading.known("rate"):
        rate = reading.settle("rate")
        return stamps.origin / rate, stamps.offsets / rate
    own = stamps.offsets[rows]
    if not (step := usual_step(own) if len(own) > 1 else 0):
        if len(own) > 1:
            raise ValueError(
                f"the time never goes forward. Put the rows in order, name another column with "
                f"{argument('time_column')}, or give {argument('rate')}."
            )
        return 0, stamps.offsets
    if stamps.unit == "date":
        reading.note("time_unit", "dates and times of day")
        return stamps.origin, stamps.offsets
    if (ticking := np.mean(np.diff(own[np.isfinite(own)][:20_000]) != 0)) < 0.2:
        step *= ticking or 1  # a clock that is far coarser than the rate
    unit = reading.settle("time_unit", lambda: _unit(stamps, step))
    return stamps.origin * SECONDS[unit], _seconds(stamps.offsets, unit)
