"""Dates and times of day as seconds."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from locotune.core.parameters import Floats
from locotune.io.readers.cells import Cells, numbers

_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)?"
# Any other date is left aside, and with it the question of whether the day or the month is first.
_END = r"\s*(?P<half>[AaPp][Mm])?(?P<rest>.*)"
_CLOCKS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?[-Tt _]+(?P<h>\d+)[-_.](?P<m>\d+)[-_.](?P<s>\d\d)"
    r"(?:(?P<part>[.,]\d+|[-_:]\d{3,}))?" + _END,
    r"(?:(?P<h>\d+):)?(?P<m>\d+):(?P<s>\d\d)(?P<part>[.,]\d+|:\d{3,})?" + _END,
)
_DAY = 86400


def looks_like_time(text: str) -> bool:
    return any(re.search(clock, text[:64]) for clock in _CLOCKS)


def seconds(cells: Cells, examples: list[str], layout: str | None) -> tuple[float, Floats]:
    """The first time, and the seconds since; NaN where a cell holds none."""
    if pa.types.is_duration(cells.type) or pa.types.is_timestamp(cells.type):
        return _since_first(cells.to_pandas())
    cells = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    examples = [*filter(looks_like_time, examples or cells.drop_null()[:9].to_pylist())]
    if layout or all(re.fullmatch(_ISO, cell) for cell in examples):
        if not layout:
            with suppress(pa.ArrowInvalid):  # quicker, but it takes no zone and no stray cell
                return _since_first(cells.cast(pa.timestamp("ns")).to_pandas())
        texts = cells.to_pandas()
        stamps = pd.to_datetime(texts, format=layout or "ISO8601", errors="coerce", utc=True)
        start, since = _since_first(stamps)
        return start, _past_midnight(since) if layout and "%d" not in layout else since
    return _clock(cells, next(own for own in _CLOCKS if re.search(own, examples[0])))


def _since_first(stamps: pd.Series) -> tuple[float, Floats]:
    if not stamps.notna().any():
        return 0, np.full(len(stamps), np.nan)
    first = stamps.dropna().iloc[0]
    start = first.total_seconds() if isinstance(first, pd.Timedelta) else first.timestamp()
    return start, np.array((stamps - first) / pd.Timedelta(1, "s"), np.float64)


def _clock(cells: Cells, pattern: str) -> tuple[float, Floats]:
    found = pc.extract_regex(cells, pattern)
    hour, minute, second = (numbers(pc.struct_field(found, name))[0] for name in "hms")
    part = pc.utf8_replace_slice(pc.struct_field(found, "part"), 0, 1, "0.")
    half, rest = (pc.utf8_lower(pc.struct_field(found, name)) for name in ("half", "rest"))
    is_morning, is_later = (np.asarray(pc.equal(half, x).fill_null(False)) for x in ("am", "pm"))
    hour = np.where(is_morning | is_later, hour % 12 + 12 * is_later, np.nan_to_num(hour))
    whole = 3600 * hour + 60 * minute + second
    places = np.asarray(pc.index_in(rest, endings := pc.unique(rest).drop_null()).fill_null(0))
    if len(endings) > 3 or not np.isfinite(whole).any():  # no time zone changes so often
        return 0, whole * np.nan
    zones = [re.search(r"([-+])(\d\d):?(\d\d)?$", own) for own in endings.to_pylist()]
    ahead = [int(z[1] + "1") * (3600 * int(z[2]) + 60 * int(z[3] or 0)) if z else 0 for z in zones]
    whole, fraction = _past_midnight(whole - np.array(ahead)[places]), numbers(part)[0]
    first = np.argmax(np.isfinite(whole))
    return whole[first] + fraction[first], (whole - whole[first]) + (fraction - fraction[first])


def _past_midnight(time: Floats) -> Floats:
    known = np.isfinite(time)
    time[known] += _DAY * np.cumsum(np.diff(time[known], prepend=time[known][:1]) < 3600 - _DAY)
    return time
