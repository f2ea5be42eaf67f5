"""Find a table's clock, and its unit."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from locotune.errors import suggestion
from locotune.motion.readers.cells import Table
from locotune.motion.readers.names import Role
from locotune.motion.readers.reading import SECONDS, Finding, Reading, argument
from locotune.motion.readers.streams import Rows, usual_step
from locotune.parameters import Floats

_EPOCHS = {"s": 1e9, "ms": 1e12, "us": 1e15, "ns": 1e18}  # Unix time is one to four times these
_TIME_OF_DAY = r"(?i)(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)(?::(\d{3}))?\s*([AP]M)?"
_DAY = 86400


class Stamps(NamedTuple):
    """A column as its first value and the rest less that, since a float cannot hold long ticks."""

    column: int | None
    origin: float
    offsets: Floats
    unit: str = ""


def _from_integers(column: int, values: Any, known: Any, unit: str = "") -> Stamps:
    origin = values[np.argmax(known)]
    return Stamps(column, float(origin), np.where(known, values - origin, np.nan), unit)


def _from_dates(column: int, cells: "pd.Series[str]") -> Stamps:
    if cells.dropna().iloc[:20].str.match(r"\s*\d{4}-\d\d-\d\d[T ][\d:]{8}(?![,:]|.*[aApP])").any():
        dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
        ticks = dates.dt.tz_localize(None).to_numpy()
        unit = np.datetime_data(ticks.dtype)[0]
        stamps = _from_integers(column, ticks.view(np.int64), dates.notna().to_numpy())
        return Stamps(column, stamps.origin * SECONDS[unit], _seconds(stamps.offsets, unit), "date")
    # The date is left aside, and with it the question of whether the day or the month is first.
    parts = cells.str.extract(_TIME_OF_DAY)
    hours, minutes, seconds, millis = (
        pd.to_numeric(parts[i].str.replace(",", ".")).to_numpy(float) for i in range(4)
    )
    half = parts[4].str.upper()
    hours = np.where(half.isna(), np.nan_to_num(hours), hours % 12 + 12 * (half == "PM"))
    time = 3600 * hours + 60 * minutes + seconds + np.nan_to_num(millis) / 1000
    known = np.isfinite(time)
    time[known] += _DAY * np.cumsum(np.diff(time[known], prepend=0) < 3600 - _DAY)
    origin = time[np.argmax(known)]
    return Stamps(column, origin, np.round(time - origin, 9), "date")


def _stamps(table: Table, column: int) -> Stamps:
    cells = table.frame[column]
    if cells.dtype.kind == "i":
        return _from_integers(column, cells.to_numpy(), True)
    if table.is_text(column) and any(
        re.search(r"\d:\d\d", str(cell)) for cell in cells.iloc[:1000].dropna().iloc[:20]
    ):
        return _from_dates(column, table.texts(column))
    values = table.numbers(column)
    known = np.isfinite(values)
    origin = float(values[np.argmax(known)])
    if 2**53 < origin < 2**62:  # an empty row has made floats of them
        written = table.texts(column).str.strip()
        if (whole := written.str.fullmatch(r"[1-8]?\d{1,18}").eq(True)).to_numpy()[known].all():
            return _from_integers(column, written.where(whole, "0").astype(np.int64).to_numpy(), known)
    return Stamps(column, origin, values - origin)


def _flaws(stamps: Stamps, rows: Rows | slice) -> float:
    """The share of a column's steps that do not go forward, with any way back counted heavily."""
    steps = np.diff(stamps.offsets[rows])
    return float(np.mean(~(steps > 0)) + 0.1 * (steps < 0).any()) if len(steps) else 0


def choose(table: Table, roles: list[Role | None], rows: Rows | slice, reading: Reading) -> Stamps:
    """The steadiest column of times, over one device's `rows`; with a rate, of frame numbers."""
    by_frame = "rate" in reading.given
    kind = "frame" if by_frame else "time"
    columns = [i for i, role in enumerate(roles) if role and role.kind == kind]
    if (name := reading.given.get("time_column")) is not None:
        columns = [i for i, own in enumerate(table.names) if own.lower() == name.lower()][:1]
        if not columns:
            raise ValueError(f"there is no column {name!r}. {suggestion(name, table.names)}")
    best, least = None, np.inf
    for column in columns:
        stamps = _stamps(table, column)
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
        if epoch < stamps.origin < epoch * (1.1 if unit == "ticks" else 4) and 0.9 < rates[unit] < 5000:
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
    return values * SECONDS[unit] if SECONDS[unit] >= 1 else values / round(1 / SECONDS[unit])


def in_seconds(stamps: Stamps, rows: Rows | slice, reading: Reading) -> tuple[float, Floats]:
    """When the table starts, and the seconds since. `rows` are one device's."""
    if "rate" in reading.given:
        rate = reading.record("rate", Finding(reading.given["rate"], "given"))
        return stamps.origin / rate, stamps.offsets / rate
    if stamps.unit == "date":
        reading.note("time_unit", "dates and times of day")
        return stamps.origin, stamps.offsets
    own = stamps.offsets[rows]
    if not (step := usual_step(own) if len(own) > 1 else 0):
        if len(own) > 1:
            raise ValueError(
                f"the time never goes forward. Put the rows in order, name another column with "
                f"{argument('time_column')}, or give {argument('rate')}."
            )
        return 0, stamps.offsets
    unit = reading.settle("time_unit", lambda: _unit(stamps, step))
    return stamps.origin * SECONDS[unit], _seconds(stamps.offsets, unit)
