"""The cells of a CSV or TSV file. pandas parses them, once `dialect` has said how."""

import functools
import io
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from locotune import memory
from locotune.motion.readers import dialect, text
from locotune.motion.readers.reading import Reading, argument
from locotune.parameters import Flags, Floats

_MISSING = ["", "-", "--", "?", "nan", "-nan", "-nan(ind)", "na", "n/a", "n.a.", "#n/a", "null"]
_MISSING += ["none", "nil", "undefined", "lost", "untracked", "missing", "\u221e", "-\u221e", "()"]
_YES = ["true", "t", "yes", "y", "on", "ok", "tracked", "tracking", "valid", "high", "medium"]
_YES += ["pressed", "down", "wahr", "vrai"]
_NO = ["false", "f", "no", "n", "off", "nottracked", "not tracked", "not_tracked", "invalid", "low"]
_NO += ["released", "up", "falsch", "faux"]
_TRUTH = dict.fromkeys(_YES, "1") | dict.fromkeys(_NO, "0")
_GROUPED = r"-?[1-9]\d{0,2}([.,]\d{3})+"


def _parse(source: io.BytesIO, separator: str, width: int, **options: Any) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # a note among the numbers
        return pd.read_csv(
            source,
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            header=None,
            skipinitialspace=True,
            encoding_errors="replace",
            **options,
        )


def _parse_vectors(cells: bytes) -> Floats:
    """One to a line, as rows of four with NaN for what is absent."""
    cells = cells.translate(None, b'"()[]')
    if re.search(rb"[;/|\t]", cells[:4096]):
        cells = cells.translate(bytes.maketrans(b";/|,", b"   ."))
    elif b", " in cells:
        cells = cells.replace(b", ", b" ").replace(b",", b".")
    else:
        cells = cells.replace(b",", b" ")
    try:
        frame = _parse(io.BytesIO(b"0\n" + cells + b"\n"), " ", 4, skip_blank_lines=False, dtype=float)
    except ValueError:
        raise ValueError("a cell that holds a vector does not hold three or four numbers.") from None
    return np.asarray(frame.to_numpy()[1:])


class Table:
    """Columns go by their index. Text where a number belongs is NaN, until `check` refuses it."""

    def __init__(self, path: Path, reading: Reading, score: Callable[[list[str]], int]) -> None:
        data = text.read_bytes(path, growth=4)
        self.dialect = form = dialect.sniff(data, reading, score)
        self._start = sum(len(line) + 1 for line in data[: dialect.OPENING].split(b"\n")[: form.first_row])
        memory.require(
            16 * form.width * data.count(b"\n"), f"reading {path}", "Split it into shorter takes."
        )
        if b"\0" in data:  # a crash leaves them at the end; pandas would cut a number short at one
            data = data.rstrip(b"\0")
            if (place := data.find(b"\0")) >= 0:
                line = data.count(b"\n", 0, place) + 1
                raise ValueError(f"line {line} holds a zero byte, so the file is damaged.")
        self._data, self._vectors = self._without_vectors(data)
        if self._data.find(b"#", self._start) >= 0:
            body = re.sub(rb"(?m)^#(?!N/A).*", b"", self._data[self._start :])
            self._data = self._data[: self._start] + body
        self.frame = self._read(na_values=[*_MISSING, "NAN", "Lost", "LOST"])
        self.names = form.names + [""] * (form.width - len(form.names))
        self._unreadable: dict[int, Flags] = {}
        self.is_unfinished = not self._data.endswith((b"\n", b"\r"))

    def _without_vectors(self, data: bytes) -> tuple[bytes, Floats | None]:
        if data.find(b"(", self._start) < 0 and data.find(b"[", self._start) < 0:
            return data, None
        parts = re.split(dialect.VECTOR.encode(), data[self._start :])
        if len(parts) == 1:
            return data, None
        rest = data[: self._start] + dialect.VECTOR_MARK.encode().join(parts[::2])
        return rest, _parse_vectors(b"\n".join(parts[1::2]))

    def _read(self, **options: Any) -> pd.DataFrame:
        source, form = io.BytesIO(self._data), self.dialect
        source.seek(self._start)
        try:
            return _parse(source, form.separator, form.width, decimal=form.decimal, **options)
        except pd.errors.ParserError as error:
            if found := re.search(r"line (\d+), saw (\d+)", str(error)):
                raise ValueError(
                    f"line {int(found[1]) + form.first_row} has {found[2]} cells, where the table "
                    f"has {form.width} columns. Mend or remove that line."
                ) from None
            raise ValueError(
                f"the table cannot be parsed ({str(error).strip()}). Look for a stray quotation mark."
            ) from None

    def __len__(self) -> int:
        return len(self.frame)

    @functools.cached_property
    def _lines(self) -> list[tuple[int, bytes]]:
        lines = enumerate(self._data[self._start :].splitlines(), self.dialect.first_row + 1)
        blanks = b" " if self.dialect.separator == "\t" else b" \t"
        return [(number, line) for number, line in lines if line.strip(blanks)]

    def place(self, row: int) -> str:
        return f"line {self._lines[min(row, len(self._lines) - 1)][0]}"

    def _cell_count(self, line: bytes) -> int:
        separator = self.dialect.separator
        if separator != " " and b'"' not in line:
            return line.count(separator.encode()) + 1
        return len(dialect.cells_of(line.decode(errors="replace"), separator))

    def last_row_is_short(self) -> bool:
        *_, before, last = [b"", b"", *self._data[-(1 << 17) :].rstrip(b"\r\n").splitlines()]
        is_open = last.count(b"(") > last.count(b")")
        return is_open or self._cell_count(last) < self._cell_count(before)

    def short_rows(self, column: int, among: Flags) -> dict[int, int]:
        """The rows that end before a column, and their numbers of cells."""
        rows = np.flatnonzero(self.frame[column].isna().to_numpy() & among).tolist()
        separator = self.dialect.separator.encode()
        if not rows or (
            separator != b" "
            and self._data.count(separator, self._start) == len(self) * (self.dialect.width - 1)
        ):
            return {}
        if len(self._lines) != len(self):  # a quoted cell spans lines
            return {}
        counts = {row: self._cell_count(self._lines[row][1]) for row in rows}
        return {row: count for row, count in counts.items() if count <= column}

    def is_text(self, column: int) -> bool:
        return self.frame[column].dtype.kind not in "biuf"

    def texts(self, column: int) -> "pd.Series[str]":
        """A column as it is written."""
        cells = self.frame[column]
        if not isinstance(cells.dtype, pd.StringDtype):
            cells = self._read(usecols=[column], dtype=str)[column]
        return cells

    def numbers(self, column: int, truth: bool = False) -> Floats:
        """With `truth`, words such as "yes" and "false" are 1 and 0."""
        cells = self.frame[column]
        if not self.is_text(column):
            return np.asarray(cells.to_numpy(np.float64))
        written = cells[cells.map(type) == str].astype(str)
        words = written.str.strip(" \t\xa0'").str.lower().str.replace("\u2212", "-")
        words = words.replace(_TRUTH) if truth else words
        # 1.234 among decimal commas may be a thousand and more, or one and a bit.
        foreign = words.str.contains("," if self.dialect.decimal == "." else ".", regex=False)
        unclear = foreign & words[foreign].str.fullmatch(_GROUPED).all()
        values = pd.to_numeric(words.mask(unclear).str.replace(",", "."), errors="coerce")
        self._unreadable[column] = np.zeros(len(self), np.bool_)
        self._unreadable[column][written.index] = values.isna() & ~words.isin(_MISSING)
        result = cells.to_numpy(object, copy=True)
        result[written.index] = values.to_numpy(np.float64)
        return result.astype(np.float64)

    @functools.cached_property
    def _vector_rows(self) -> dict[int, tuple[Flags, Any]]:
        """For each column that holds vectors: in which rows, and which of the file's they are."""
        counts = np.zeros(self.frame.shape, np.int16, order="F")
        for column, (_, cells) in enumerate(self.frame.items()):
            if self.is_text(column):
                counts[:, column] = cells.astype(str).str.count(r"-9e\+?99").fillna(0)
            else:
                counts[:, column] = cells.to_numpy(np.float64) < -8e99
        order = np.cumsum(counts.ravel(), dtype=np.intp).reshape(counts.shape) - 1
        has = counts > 0
        return {c: (has[:, c], order[has[:, c], c]) for c in np.flatnonzero(has.any(axis=0)).tolist()}

    @property
    def has_vectors(self) -> bool:
        return self._vectors is not None

    def vectors(self, column: int) -> Floats | None:
        """The three or four numbers in each cell; None for a column of single values."""
        values = np.full((4, len(self)), np.nan).T
        if self._vectors is not None and column in self._vector_rows:
            rows, own = self._vector_rows[column]
            values[rows] = self._vectors[own]
            self.numbers(column)  # notes the cells that are neither a vector nor a loss
        elif self.is_text(column):
            cells = self.texts(column).fillna("").str.strip()
            if not (rows := cells.str.fullmatch(r"[-+\d.eE]+([,;/| ]+[-+\d.eE]+){2,7}")).any():
                return None
            values[rows] = _parse_vectors("\n".join(cells[rows]).encode())
            self._unreadable[column] = (~rows & ~cells.str.lower().isin([*_MISSING, "0"])).to_numpy()
        else:
            return None
        return values[:, :3] if np.isnan(values[:, 3]).all() else values

    def refuse(self, row: int, column: int, wanted: str) -> ValueError:
        cell = self.texts(column).iloc[row]
        advice = "Mend or remove that line."
        if re.fullmatch(r"[-\d.,' \xa0]+", str(cell)):
            advice = f"Write it without thousands separators, or give {argument('decimal')}."
        return ValueError(
            f"{self.place(row)}: {self.names[column] or column + 1!r} is "
            f"{'empty' if pd.isna(cell) else repr(cell[:40])}, which is not {wanted}. {advice}"
        )

    def check(self, columns: list[int], rows: Flags) -> None:
        """Refuse text where numbers were asked for, and numbers that the header has no name for."""
        named = len(self.dialect.names)
        for column in range(named or self.dialect.width, self.dialect.width):
            if (extra := self.frame[column].notna().to_numpy() & rows).any():
                raise ValueError(
                    f"{self.place(int(np.argmax(extra)))} has more cells than the header's {named} "
                    "names. If commas are both the separator and the decimal mark, the numbers "
                    "cannot be told apart: log them again with a point (in C#, InvariantCulture). "
                    f"Otherwise name every column with {argument('columns')}."
                )
        for column in columns:
            if column in self._unreadable and (bad := self._unreadable[column] & rows).any():
                raise self.refuse(int(np.argmax(bad)), column, "a number")
