"""Have PyArrow split the rows of a CSV or TSV, once `dialect` has said how they are written."""

import io
import itertools
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from locotune.core import memory
from locotune.core.parameters import Flags
from locotune.io.readers import text
from locotune.io.readers.cells import Cells, Table, flags
from locotune.io.readers.dialect import OPENING, VECTOR, Dialect, cells_of
from locotune.io.readers.streams import Rows

_PIECE = 1 << 18  # bytes
_CELLS_PER_BYTE = 4  # a cell takes a byte at least, unless its line stops short


def read(data: bytes, form: Dialect) -> Table:
    title = data[: _start(data, form)].decode(errors="replace")
    mended, lines = _with_closed_quotes(_as_csv(data, form), form)
    body, lines = (
        pa.py_buffer(mended)[_start(mended, form) :],
        lines[np.searchsorted(lines, form.first_row) :],
    )
    width = max(len(form.names), form.width)
    if len(lines) * width > _CELLS_PER_BYTE * len(data) + 10**6:
        raise ValueError(f"it has {width:,} columns, but nearly all of its lines are shorter.")
    size = f"a table of {len(lines):,} lines and {width:,} columns"
    memory.require(len(body) + 24 * len(lines) * width, size, text.SHORTER)
    columns, counts = _split(body, b'"' in mended, form, width)
    lines += 1
    if len(counts) > len(lines):
        lines = np.pad(lines, (0, len(counts) - len(lines)), "edge")
    table = Table(
        form.names + [""] * (width - len(form.names)),
        columns,
        lines[: len(counts)],
        counts,
        decimal=form.decimal,
        title=title,
        named=len(form.names),
        is_unfinished=not data.endswith(b"\n"),
    )
    if all(cells.null_count for cells in columns):
        filled = np.logical_or.reduce([flags(pc.is_valid(cells)) for cells in columns])
        table = table if filled.all() else table.take(filled)
    if not len(table):
        raise ValueError("this is not a recording: it has a header and no rows.")
    last = data[-OPENING:].rstrip().rpartition(b"\n")[2]
    table.is_cut = bool(
        last.count(b"(") > last.count(b")")
        or last.count(b'"') % 2
        or re.search(rb"[,;\t ]-$|\d[eE][-+]?$", last[-3:])
        or table.counts[-1] < table.counts[-2:][0]
    )
    return table


def _start(data: bytes, form: Dialect) -> int:
    return sum(map(len, itertools.islice(io.BytesIO(data), form.first_row)))


def _as_csv(body: bytes, form: Dialect) -> bytes:
    """Loggers align their columns with blanks, and leave the commas of (1, 2, 3) unquoted."""
    separator, mark = form.separator, form.separator.encode()
    if separator == " ":
        body = body.replace(b"\t", b" ")
        while b"  " in body:
            body = body.replace(b"  ", b" ")
        body = body.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
    for pair in (b"()", b"[]"):
        first, last = pair[:1], pair[1:]
        if (start := body.find(first, _start(body, form))) < 0:
            continue
        start = body.rfind(b"\n", 0, start) + 1
        sample = body[start : start + 20_000].decode(errors="replace")
        found = [own for own in VECTOR.finditer(sample) if own[0][0] == chr(pair[0])]
        if any('"' in own[0] for own in found):  # as a spreadsheet saves such cells again
            body = body.replace(b'"', b"")
        elif not any(
            separator in own[0] and sample[: own.start()].rpartition("\n")[2].count('"') % 2 == 0
            for own in found[:50]
        ):
            continue
        body = body.replace(b'"' + first, first).replace(last + b'"', last)
        body = body.replace(first, b'"' + first).replace(last, last + b'"')
    if b'"' in body and b' "' in body[:OPENING] and separator != " ":
        body = re.sub(re.escape(mark) + rb' +"', lambda _: mark + b'"', body)
    return body


def _odd_lines(body: bytes) -> Flags:
    """For each line, whether it has an odd number of quotes."""
    codes, has_quotes, start, found = np.frombuffer(body, np.uint8), b'"' in body, 0, []
    while start < len(body):  # in pieces that stay in the cache
        piece = codes[start : (start := body.find(b"\n", start + _PIECE) + 1 or len(body))]
        is_end = piece[:-1] == ord("\n")
        if has_quotes:
            firsts = np.r_[0, np.flatnonzero(is_end) + 1]
            found.append(np.bitwise_xor.reduceat((piece == ord('"')).view(np.uint8), firsts) > 0)
        else:
            found.append(np.zeros(np.count_nonzero(is_end) + 1, np.bool_))
    return np.concatenate([*found, [False]])


def _with_closed_quotes(body: bytes, form: Dialect) -> tuple[bytes, Rows]:
    """Blank any quote that would swallow the rows after it. Also the line, from 0, of each row."""
    odd = np.flatnonzero(is_odd := _odd_lines(body))
    if not len(odd := odd[odd >= form.first_row]):
        return body, np.arange(len(is_odd))
    mark, lines = form.separator.encode(), body.split(b"\n")
    quoted = re.compile(
        rb'((?<![^%s])"(?:[^"]|"")*"(?![^%s]))|"' % (re.escape(mark), re.escape(mark))
    )
    marks = np.cumsum([0, *(line.count(mark) for line in lines)])
    # The lines of a cell that holds a line break make up one row between them.
    is_pair = marks[odd[1:] + 1] - marks[odd[:-1]] < 1.5 * np.quantile(np.diff(marks), 0.9)
    inside, i = np.zeros(len(lines), np.bool_), 0
    while i < len(odd):
        if i < len(is_pair) and is_pair[i]:
            inside[odd[i] + 1 : odd[i + 1] + 1] = True
            i += 1
        else:
            lines[odd[i]] = quoted.sub(lambda found: found[1] or b" ", lines[odd[i]])
        i += 1
    return b"\n".join(lines), np.flatnonzero(~inside)


def _parse(body: Any, has_quotes: bool, form: Dialect, floats: list[int], on_odd_row: Any) -> Any:
    types = {str(i): pa.float64() if i in floats else pa.string() for i in range(form.width)}
    return pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=[*types], use_threads=False, block_size=OPENING),
        pyarrow.csv.ParseOptions(
            delimiter=form.separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=on_odd_row,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            decimal_point=form.decimal,
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
        memory_pool=pa.system_memory_pool(),  # whose memory NumPy can use afterwards
    )


def _split(body: Any, has_quotes: bool, form: Dialect, width: int) -> tuple[list[Cells], Rows]:
    """The columns, and the cells in each row. PyArrow hands back rows of an unusual length."""
    odd: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = cells_of(row.text, form.separator, whole_vectors=False)
        return "skip"

    try:  # a tidy table is quicker as numbers at once
        parsed = _parse(body, has_quotes, form, form.fractions, None)
    except pa.ArrowInvalid:
        try:
            parsed = _parse(body, has_quotes, form, [], set_aside)
        except pa.ArrowInvalid as error:
            raise ValueError(f"a row is too long or cannot be split ({error}). Mend it.") from None
    blank = pa.chunked_array([pa.nulls(parsed.num_rows, pa.string())])
    columns = [*parsed.columns, *[blank] * (width - form.width)]
    counts = np.full(parsed.num_rows + len(odd), form.width, np.int32)
    if odd:
        order = np.argsort(np.r_[np.delete(np.arange(len(counts)), [*odd]), [*odd]], kind="stable")
        for i, cells in enumerate(columns):
            more = pa.array([(own[i:] or [""])[0] or None for own in odd.values()], pa.string())
            cells = pa.chunked_array([*cells.chunks, more])
            columns[i] = cells.take(order) if min(odd) < parsed.num_rows else cells
        filled = (max((i + 1 for i, c in enumerate(own) if c), default=0) for own in odd.values())
        counts[[*odd]] = np.maximum([*filled], [min(len(own), width) for own in odd.values()])
    # A separator at the end of a line makes no cell.
    for i in range(width, len(form.names) or width, -1):
        is_filled = pc.match_substring_regex(columns[i - 1].cast(pa.string()), r"\S")
        counts[(counts == i) & ~flags(is_filled)] -= 1
    return columns, counts
