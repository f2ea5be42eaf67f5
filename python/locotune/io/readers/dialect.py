"""Find a table's separator, decimal mark and header in its opening lines."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from locotune.io.readers.reading import SEPARATORS, Finding, Reading, argument

OPENING = 1 << 20  # bytes in which the header and the first row must lie
MOST_TITLE_ROWS = 1000
MOST_COLUMNS = 4096

# A cell such as (0.1, 1.2, 0.3), whose commas may well be unquoted.
_VECTOR = re.compile(r'[(\[](?=[^()\[\]]{1,50}[,;/|\t ])[-+\d.,;/|\t eE"NnaIfity]{5,200}[)\]]')
_VECTOR_MARK = "\1"  # stands in for one while a line is split

NUMBER = re.compile(r"[-+\u2212]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_TRIPLE = re.compile(
    rf"\w*{_VECTOR_MARK}|[<{{]?[-+\d.eE]+(,? [-+\d.eE]+){{2,3}}[>}}]?"
    r"""|[({]?(["']?[A-Za-z]+["']?[=:] ?-?\d[-+\d.eE]*(,\d+)?(, ?| |[)}]?$)){3,4}"""
)
_DATE = re.compile(r"\d+:\d\d")
_MOST_SCORED = 20_000  # characters of title rows that are tried as a header
_SAMPLE = 60  # rows


class Dialect(NamedTuple):
    separator: str  # a space stands for any run of blanks
    decimal: str
    names: list[str]  # none without a header
    first_row: int  # the line of the first data, from 0
    width: int


def cells_of(line: str, separator: str) -> list[str]:
    line = _VECTOR.sub(_VECTOR_MARK, line.strip("\r\n").replace("\0", ""))
    if separator == " ":
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def _numbers(cells: Sequence[str]) -> int:
    return sum(
        bool(NUMBER.fullmatch(cell[:64])) or 3 * bool(_TRIPLE.fullmatch(cell[:128]))
        for cell in cells
    )


def _separator(lines: list[str]) -> Finding:
    """The one that parts the lines into the most numbers."""
    sample = [line[:2000] for line in lines[:: len(lines) // _SAMPLE + 1]]
    scores = {}
    for name, mark in SEPARATORS.items():
        rows = [cells_of(line, mark) for line in sample if mark in line]
        scores[name] = sum(map(_numbers, rows)) * (0.6 if mark == " " else 1)
    best = max(scores, key=scores.__getitem__)
    if not scores[best]:  # no numbers, but there may be a header to speak of
        best = max(SEPARATORS, key=lambda name: lines[0].count(SEPARATORS[name]))
    return Finding(best, "it parts the rows into numbers")


def _decimal(rows: list[list[str]]) -> Finding:
    numbers = [cell for cells in rows for cell in cells[:64] if NUMBER.fullmatch(cell[:64])]
    commas, points = (sum(mark in cell for cell in numbers) for mark in ",.")
    return Finding("," if commas > points else ".", "most numbers have it")


def _is_data(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    numbers = _numbers(filled)
    return numbers >= 3 and 2 * numbers > len(filled) and not cells[0].startswith("#")


def _header_cells(line: str, separator: str) -> list[str]:
    line = re.sub(r"^\s*(#+|%+|//)\s*", "", line)
    return cells_of(re.sub(r"\s+(?=[(\[])", "", line) if separator == " " else line, separator)


def _stacked(rows: list[list[str]]) -> list[str]:
    """The names of a header of several rows, where a name above spans the empty cells after it."""
    width = max(map(len, rows))
    *upper, last = (row + [""] * (width - len(row)) for row in rows)
    spanned: list[Iterable[str]] = [
        itertools.accumulate(row, lambda left, cell: cell or left) for row in upper
    ]
    return [" ".join(filter(None, parts)) for parts in zip(*spanned, last, strict=True)]


def sniff(data: bytes, reading: Reading, score: Callable[[list[str]], int]) -> Dialect:
    """`score` says how much of a header is understood."""
    lines = data[:OPENING].decode(errors="replace").split("\n")
    lines = lines[: -1 if len(data) > OPENING else None][: MOST_TITLE_ROWS + _SAMPLE]
    start = reading.given.get("title_rows", 0)
    filled = [(i, line) for i, line in enumerate(lines) if i >= start and line.strip(' \t\r,;|"')]
    if not filled and 0 < len(lines) - 1 <= start:
        raise ValueError(f"title_rows is {start}, which leaves none of its lines.")
    if not filled:
        raise ValueError(f"this is not a recording: no row ends in its first {OPENING:,} bytes.")
    separator = reading.settle("separator", lambda: _separator([line for _, line in filled]))
    separator = SEPARATORS.get(separator, separator)
    if max(line.count(separator) for _, line in filled) > MOST_COLUMNS * (
        9 if separator == " " else 1
    ):
        raise ValueError(f"the table has more than {MOST_COLUMNS:,} columns, which is the limit.")

    # The header is the best understood of the lines before the numbers begin in earnest.
    best, names, top, after, streak = 0, [], 0, 0, 0
    above: list[tuple[int, list[str]]] = []
    first_data, longest, scored = None, 0, 0
    for place, (number, line) in enumerate(filled):
        if _is_data(cells_of(line, separator)):
            streak += 1
            if longest < min(streak, 3):
                first_data, longest = place + 1 - streak, streak
            if streak == 3 and best:
                break
            continue
        streak = 0
        above = [*above[-3:], (number, _header_cells(line, separator))]
        if _numbers(above[-1][1]) or _DATE.search(line):
            continue
        following = "".join(text for _, text in filled[place + 1 : place + 3])
        if scored > _MOST_SCORED or (following and not re.search(r"\d", following)):
            continue
        scored += len(line)
        for depth in range(1, len(above) + 1):
            stacked = _stacked([cells for _, cells in above[-depth:]])
            if (own := score(stacked)) > best:
                best, names, top, after = own, stacked, above[-depth][0], place + 1
    if not best and first_data:  # names that nobody knows, or a title
        names = _header_cells(filled[first_data - 1][1], separator)
        wide = len(cells_of(filled[first_data][1], separator))
        if sum(map(bool, names)) < wide - 1 or _numbers(names) or (separator == " " and wide == 8):
            names = []
        top, after = filled[first_data - bool(names)][0], first_data
    if not best and first_data is None:
        raise ValueError(
            f"this is not a recording: it has no rows of numbers, and starts "
            f"{filled[0][1][:40]!r}. If it is a table, give {argument('separator')}."
        )
    if names and after < len(filled):
        units = _header_cells(filled[after][1], separator)
        is_wordy = sum(map(bool, units)) >= 3 and not re.search(r"\d", filled[after][1])
        if is_wordy and len(units) <= len(names) and units != names:
            names = [" ".join(filter(None, p)) for p in itertools.zip_longest(names, units)]
            after += 1
    if after >= len(filled):
        raise ValueError("this is not a recording: it has a header and no rows.")

    rows = [cells_of(line, separator) for _, line in filled[after : after + _SAMPLE]]
    rows = [cells for cells in rows if cells and not cells[0].startswith("# ")] or rows
    reading.settle("title_rows", lambda: Finding(top, "lines before the table"))
    late = [cells_of(line, separator) for _, line in filled[after :: len(filled) // _SAMPLE + 1]]
    decimal = reading.settle("decimal", lambda: _decimal(rows + late))
    while names and not names[-1]:
        names.pop()
    width = max(len(names), 1, sorted(map(len, rows))[len(rows) // 2])
    return Dialect(separator, decimal, names, filled[after][0], width)
