"""Find a table's separator, decimal mark and header in its opening lines."""

import csv
import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from locotune.io.readers.cells import NUMBER
from locotune.io.readers.reading import SEPARATORS, Finding, Reading, argument

OPENING = 1 << 20  # bytes in which the header and the first row must lie
MOST_TITLE_ROWS = 1000
MOST_COLUMNS = 4096

# A cell such as (0.1, 1.2, 0.3), whose commas may well be unquoted.
VECTOR = re.compile(r'[(\[](?=[^()\[\]]{1,50}[,;/|\t ])[-+\d.,;/|\t eE"NnaIfity]{5,200}[)\]]')
_VECTOR_MARK = "\1"  # stands in for one while a line is split

_TRIPLE = re.compile(
    rf"\w*{_VECTOR_MARK}|[<{{]?[-+\d.eE]+((,| |, )[-+\d.eE]+){{2,3}}[>}}]?"
    r"""|[({]?(["']?[A-Za-z]+["']?[=:] ?-?\d[-+\d.eE]*(,\d+)?(, ?| |[)}]?$)){3,4}"""
)
_DATE = re.compile(r"\d+:\d\d")
_MOST_SCORED = 20_000  # characters of title rows that are tried as a header
_SAMPLE = 60  # rows

Score = Callable[[list[str]], int]  # how much of a header is understood


class Dialect(NamedTuple):
    separator: str  # a space stands for any run of blanks
    decimal: str
    names: list[str]  # none without a header
    first_row: int  # the line of the first data, from 0
    width: int  # of most rows
    fractions: list[int]  # the columns that seem to hold only numbers such as -1.25


def check_width(columns: float) -> None:
    if columns > MOST_COLUMNS:
        raise ValueError(f"the table has more than {MOST_COLUMNS:,} columns, which is the limit.")


def cells_of(line: str, separator: str, whole_vectors: bool = True) -> list[str]:
    line = VECTOR.sub(_VECTOR_MARK, line) if whole_vectors else line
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


def separator_of(lines: list[str], reading: Reading) -> str:
    separator = reading.settle("separator", lambda: _separator(lines))
    return SEPARATORS.get(separator, str(separator))


def of_rows(
    separator: str, names: list[str], first: int, rows: list[list[str]], reading: Reading
) -> Dialect:
    """The dialect of a table with these among its rows."""
    decimal = reading.settle("decimal", lambda: _decimal(rows))
    width = max(sorted(map(len, rows))[len(rows) // 2], 1)
    plain = re.compile(rf"(-?\d{{1,5}}([{decimal}]\d+([eE]-\d+)?)?\n|\n)*")
    texts = [
        "\n".join([*cells, ""]) for cells in zip(*(r for r in rows if len(r) == width), strict=True)
    ]
    fractions = [i for i, own in enumerate(texts) if decimal in own and plain.fullmatch(own)]
    return Dialect(separator, decimal, names, first, width, fractions)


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
    if separator == " ":
        line = re.sub(r"\s+(?=[(\[])", "", line)
    return cells_of(line, separator)


def spanned(row: list[str]) -> list[str]:
    """In a header, a name spans the empty cells after it."""
    name = ""
    return [name := cell or name for cell in row]


def _stacked(rows: list[list[str]]) -> list[str]:
    """The names of a header of several rows."""
    width = max(map(len, rows))
    *upper, last = (row + [""] * (width - len(row)) for row in rows)
    return [" ".join(filter(None, own)) for own in zip(*map(spanned, upper), last, strict=True)]


def sniff(data: bytes, reading: Reading, score: Score) -> Dialect:
    lines = data[:OPENING].decode(errors="replace").split("\n")
    lines = lines[: -1 if len(data) > OPENING else None][: MOST_TITLE_ROWS + _SAMPLE]
    start = reading.given.get("title_rows", 0)
    numbers = [i for i, line in enumerate(lines) if i >= start and line.strip(' \t,;|"')]
    if not numbers and 0 < len(lines) - 1 <= start:
        raise ValueError(f"title_rows is {start}, which leaves none of its lines.")
    if not numbers:
        raise ValueError(f"this is not a recording: no row ends in its first {OPENING:,} bytes.")
    lines = [lines[i] for i in numbers]
    separator = separator_of(lines, reading)
    check_width(max(line.count(separator) for line in lines) / (9 if separator == " " else 1))

    names, top, after = _header(lines, separator, score)
    if names and after < len(lines):
        units = _header_cells(lines[after], separator)
        is_wordy = sum(map(bool, units)) >= 3 and not re.search(r"\d", lines[after])
        if is_wordy and len(units) <= len(names) and units != names:
            names = [" ".join(filter(None, p)) for p in itertools.zip_longest(names, units)]
            after += 1
    if after >= len(lines):
        raise ValueError("this is not a recording: it has a header and no rows.")
    while names and not names[-1]:
        names.pop()
    reading.settle("title_rows", lambda: Finding(numbers[top], "lines before the table"))
    sample = lines[after : after + _SAMPLE] + lines[after :: len(lines) // _SAMPLE + 1]
    sample = [line for line in sample if not line.startswith("# ")] or sample
    rows = [cells_of(line, separator) for line in sample]
    return of_rows(separator, names, numbers[after], rows, reading)


def _header(lines: list[str], separator: str, score: Score) -> tuple[list[str], int, int]:
    """The names, the line where they start, and the line after them.

    The header is the best understood of the lines before the numbers begin in earnest.
    """
    best, found = 0, None
    above: list[list[str]] = []
    first_data, longest, streak, scored = None, 0, 0, 0
    for place, line in enumerate(lines):
        if _is_data(cells_of(line, separator)):
            above, streak = [], streak + 1
            if longest < min(streak, 3):
                first_data, longest = place + 1 - streak, streak
            if streak == 3 and found:
                break
            continue
        above, streak = [*above[-3:], _header_cells(line, separator)], 0
        following = "".join(lines[place + 1 : place + 3]) or "0"
        if _numbers(above[-1]) or _DATE.search(line) or not re.search(r"\d", following):
            continue
        ways = [(depth, _stacked(above[-depth:])) for depth in range(1, len(above) + 1)]
        if separator not in line:  # blanks may part a header, and commas its rows
            ways.append((1, _header_cells(line, " ")))
        for depth, names in ways if scored <= _MOST_SCORED else ():
            if (own := score(names)) > best:
                best, found = own, (names, place + 1 - depth, place + 1)
        scored += len(line)
    if found:
        return found
    if first_data is None:
        raise ValueError(
            f"this is not a recording: it has no rows of numbers, and starts {lines[0][:40]!r}. "
            f"If it is a table, give {argument('separator')}."
        )
    names = _header_cells(lines[first_data - 1], separator) if first_data else []
    wide = len(cells_of(lines[first_data], separator))
    is_title = sum(map(bool, names)) < wide - 1 or separator not in lines[first_data - 1]
    if is_title or _numbers(names) or (separator == " " and wide == 8):
        names = []
    return names, first_data - bool(names), first_data
