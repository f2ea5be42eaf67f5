"""The cells of a CSV or TSV file, which csrc/motion/table.c splits once `dialect` has said how."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from locotune import _core
from locotune.core import memory
from locotune.core.parameters import Flags, Floats
from locotune.io.readers import dialect, text
from locotune.io.readers.reading import Reading, argument

EMPTY, NUMBER, LONG, VECTOR, TEXT = range(5)  # as in csrc/motion/table.h
_LONGEST_TEXT = 4096
_CELLS_PER_BYTE = 4  # a cell takes a byte at least, unless its line stops short

_MISSING = {"", "-", "--", "?", "nan", "-nan", "-nan(ind)", "na", "n/a", "n.a.", "#n/a", "null"}
_MISSING |= {"none", "nil", "undefined", "lost", "untracked", "missing", "()", "[]"}
_MISSING |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "\u221e")}
_YES = "true t yes y on ok tracked tracking valid high medium pressed down wahr vrai"
_NO = "false f no n off nottracked nottracking invalid low released up falsch faux"
_YES += " runningok"  # OpenVR's
_NO += " runningoutofrange calibratinginprogress calibratingoutofrange fallbackrotationonly"
_NO += " uninitialized"
_TRUTH = dict.fromkeys(_YES.split(), 1.0) | dict.fromkeys(_NO.split(), 0.0)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,]\d{3})+([.,]\d+)?")
_GROUP_SPACE = re.compile(r"(?<=\d)[ \xa0\u202f'](?=\d{3}(?!\d))")
_BARE_VECTOR = re.compile(r"[-+\d.eE]+([,;/| ]+[-+\d.eE]+){2,7}")

# Unreal's X=1 Y=2 Z=3 and JSON's {"x": 1, "y": 2, "z": 3}
_LABELLED = re.compile(
    r"""(?i)(?<![a-z])([xyzwpr])(?:itch|aw|oll)?["']?\s*[=:]\s*([^\s,;)}]+(?:,\d[\d.]*)?)"""
)
_WRAPPED = re.compile(r"(?:[A-Za-z]\w*\(|[<{])([^()<>{}]*)[)>}]")  # float3(1f, 2f, 3f), <1, 2, 3>


class Cells:
    """Columns go by their index. Text where a number belongs is NaN, and noted as unreadable."""

    def __init__(self, data: bytes, start: int, separator: str, decimal: str, width: int) -> None:
        codes = np.frombuffer(data, np.uint8)
        pieces = (codes[i : i + (1 << 18)] for i in range(start, len(data), 1 << 18))
        lines = 1 + sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
        if lines * width > _CELLS_PER_BYTE * len(data) + 10**6:
            raise ValueError(f"it has {width:,} columns, but nearly all of its lines are shorter.")
        planes = 4 if data.find(b"(", start) >= 0 or data.find(b"[", start) >= 0 else 1
        memory.require(
            lines * (16 + width * (16 + 8 * planes)),
            f"a table of {lines:,} lines and {width:,} columns",
            "Split it into shorter takes.",
        )
        arrays: tuple[Any, ...] = (
            np.empty((planes, width, lines)),
            np.empty((width, lines), np.uint8),
            np.empty(lines, np.int64),
            np.empty(lines, np.int64),
        )
        rows = _core.scan_table(data, start, separator.encode(), decimal.encode(), *arrays)
        self._values: Floats
        self._values, self.kinds, self._starts, self.counts = (a[..., :rows] for a in arrays)
        self._data, self._decimal = data, decimal
        self._unreadable: dict[int, Flags] = {}

    def __len__(self) -> int:
        return len(self.counts)

    def has(self, column: int, kind: int) -> bool:
        return bool((self.kinds[column] == kind).any())

    def _words(self, codes: Floats) -> list[str]:
        starts, lengths = np.divmod(codes.astype(np.int64), _LONGEST_TEXT)
        spans = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
        return [self._data[a:b].decode(errors="replace").replace('""', '"') for a, b in spans]

    def texts(self, column: int) -> tuple[Flags, NDArray[np.intp], list[str]]:
        """The rows that hold text, and for each of those its place in a list of the texts."""
        rows = self.kinds[column] == TEXT
        places, codes = pd.factorize(self._values[0, column][rows])
        return rows, places, self._words(codes)

    def characters(self, column: int, most: int) -> NDArray[np.uint8]:
        """The first bytes of each row's text, and zeros after them."""
        codes = np.where(self.kinds[column] == TEXT, self._values[0, column], 0).astype(np.int64)
        starts, lengths = np.divmod(codes, _LONGEST_TEXT)
        width, data = int(np.clip(lengths.max(), 1, most)), np.frombuffer(self._data, np.uint8)
        windows = np.lib.stride_tricks.sliding_window_view(data, width)
        found = windows[np.minimum(starts, len(windows) - 1)]
        for row in np.flatnonzero(starts >= len(windows)):  # a short text at the very end
            found[row] = np.roll(found[row], len(windows) - 1 - starts[row])
        found *= np.arange(width, dtype=np.int16) < lengths.astype(np.int16)[:, None]
        return np.asarray(found)

    def cell(self, row: int, column: int) -> str:
        value = self._values[0, column, row : row + 1]
        kind = self.kinds[column, row]
        return self._words(value)[0] if kind == TEXT else f"{value[0]:g}" if kind == NUMBER else ""

    def whole_numbers(self, column: int) -> NDArray[np.int64]:
        """Exact, where the kind is LONG."""
        return np.asarray(self._values[0, column]).view(np.int64)

    def numbers(self, column: int, truth: bool = False) -> Floats:
        """With `truth`, words such as "yes" and "false" are 1 and 0."""
        kinds = self.kinds[column]
        values: Floats = self._values[0, column]
        if kinds.max(initial=0) <= NUMBER:
            return values
        values = np.where(kinds == NUMBER, values, np.nan)
        values[kinds == LONG] = self.whole_numbers(column)[kinds == LONG]
        rows, places, words = self.texts(column)
        words = [word.strip("\xa0'").lower().replace("\u2212", "-") for word in words]
        # Among decimal commas, 1.234 may be a thousand or one and a bit. 1.234.567 is clear.
        mark = "," if self._decimal == "." else "."
        foreign = {word for word in words if mark in word}
        unclear = foreign if all(map(_GROUPED.fullmatch, foreign)) else set()
        if any(word.count(mark) > 1 or self._decimal in word for word in unclear):
            words, unclear = [word.replace(mark, "") for word in words], set()
        found = [_as_number(word, truth) if word not in unclear else None for word in words]
        values[rows] = np.array(found, np.float64)[places]
        self._unreadable[column] = kinds == VECTOR
        self._unreadable[column][rows] = np.array([own is None for own in found], np.bool_)[places]
        return values

    def block(self, columns: list[int]) -> Floats:
        """Columns side by side. Each stays contiguous, which makes work across a row quicker."""
        near = slice(columns[0], columns[0] + len(columns))
        if columns == [*range(near.start, near.stop)] and (self.kinds[near] <= NUMBER).all():
            return self._values[0, near].T
        return np.stack([self.numbers(column) for column in columns]).T

    def holds_vectors(self, column: int) -> bool:
        labels = self.vector_labels(column)
        return self.has(column, VECTOR) or any(
            _bare_vector(word, labels) for word in self._some_texts(column)
        )

    def _some_texts(self, column: int) -> list[str]:
        rows = np.flatnonzero(self.kinds[column] == TEXT)[:: len(self) // 100 + 1].tolist()
        return [self.cell(row, column) for row in rows]

    def vector_labels(self, column: int) -> str:
        """The order in which `vectors` gives numbers that the cells themselves name."""
        for word in self._some_texts(column):
            found = {label.lower() for label, _ in _LABELLED.findall(word)}
            for labels in ("xyz", "xyzw", "pyr"):
                if found == set(labels):
                    return labels
        return ""

    def vectors(self, column: int) -> Floats:
        """The three or four numbers in each cell. A lone 0 or a word for a loss is NaN."""
        kinds = self.kinds[column]
        values = self._values[:, column] if len(self._values) == 4 else np.empty((4, len(self)))
        if not (kinds == VECTOR).all():
            values = np.where(kinds == VECTOR, values, np.nan)
            lone = self.numbers(column)
            bad = (kinds != VECTOR) & (self._unreadable.get(column, False) | (np.abs(lone) > 1))
            rows, places, words = self.texts(column)
            labels = self.vector_labels(column)
            if any(bare := [_bare_vector(word, labels) for word in words]):
                lines = (f"({word})" if word else "0" for word in bare)
                inner = Cells("\n".join(lines).encode(), 0, "\0", ".", 1)
                read = (inner.kinds[0] == VECTOR)[places]
                values[:, rows] = np.where(read, inner._values[:, 0, places], np.nan)
                bad[rows] &= ~read
            self._unreadable[column] = bad
        return values[: 3 if np.isnan(values[3]).all() else 4].T


def _bare_vector(word: str, labels: str) -> str:
    """A cell's numbers without their names and wrapping; nothing if it holds no vector."""
    if labels:
        found = _LABELLED.findall(word)
        named = {label.lower(): number for label, number in found}
        if len(found) != len(labels) or named.keys() != set(labels):
            return ""
        if any(number.lower() in _MISSING for number in named.values()):
            return " ".join(["NaN"] * len(labels))
        word = " ".join(named[label] for label in labels)
        word = "" if "," in word and "." in word else word.replace(",", ".")
    elif wrapped := _WRAPPED.fullmatch(word):
        word = re.sub(r"(?<=\d)f", "", wrapped[1]).strip()
    return word if _BARE_VECTOR.fullmatch(word) else ""


def _as_number(word: str, truth: bool) -> float | None:
    if word in _MISSING:
        return np.nan
    if len(word) <= 64 and dialect.NUMBER.fullmatch(digits := _GROUP_SPACE.sub("", word)):
        return float(digits.replace(",", "."))
    if truth and re.match(r"(position|rotation|all)\b", word):  # Unity's InputTrackingState
        return float(not word.startswith("rotation"))
    return _TRUTH.get(re.sub("[ _]", "", word)) if truth else None


class Table(Cells):
    """A file's cells, with the names of its columns and the lines to point to."""

    def __init__(self, path: Path, reading: Reading, score: Callable[[list[str]], int]) -> None:
        data = text.read_bytes(path, growth=4)
        if data.endswith(b"\0"):  # as a crash leaves a file
            data = data.rstrip(b"\0")
        form = dialect.sniff(data, reading, score)
        title = data[: dialect.OPENING].split(b"\n", form.first_row)[: form.first_row]
        start = sum(map(len, title)) + len(title)
        super().__init__(data, start, form.separator, form.decimal, form.width)
        if not len(self):
            raise ValueError("this is not a recording: it has a header and no rows.")
        self.title = b"\n".join(title).decode(errors="replace")
        self.named = len(form.names) or form.width
        self.names = form.names + [""] * (form.width - len(form.names))
        self.is_unfinished = not data.endswith((b"\n", b"\r"))

    def locator(self) -> Callable[[int], str]:
        """Tells the line of a row, without keeping the cells alive."""
        data, starts = self._data, self._starts

        def place(row: int) -> str:
            line = data.count(b"\n", 0, starts[row]) + 1
            return f"line {line}"

        return place

    def place(self, row: int) -> str:
        return self.locator()(row)

    def last_row_is_short(self) -> bool:
        last = self._data[self._starts[-1] :]
        is_open = last.count(b"(") > last.count(b")") or last.count(b'"') % 2 == 1
        is_short = len(self) > 1 and self.counts[-1] < self.counts[-2]
        return bool(is_open or is_short or re.search(rb"[,;\t ]-$|\d[eE][-+]?$", last[-3:]))

    def refuse(self, row: int, column: int, wanted: str) -> ValueError:
        cell = self.cell(row, column)
        found: Any = repr(cell[:40]) if cell else "a vector" if self.kinds[column, row] else "empty"
        advice = "Mend or remove that line."
        if re.fullmatch(r"[-\d.,' \xa0]+", cell):
            advice = f"Write it without thousands separators, or give {argument('decimal')}."
        return ValueError(
            f"{self.place(row)}: column {self.names[column] or column + 1!r} is {found}, which is "
            f"not {wanted}. {advice}"
        )

    def check(self, columns: list[int], rows: Flags) -> None:
        """Refuse text where numbers were asked for, and cells that the header has no name for."""
        extra = (self.counts > len(self.kinds)) | self.kinds[self.named :].any(axis=0)
        if (extra := extra & rows).any():
            row = int(np.argmax(extra))
            advice = "Mend or remove that line."
            if extra.mean() > 0.5:
                advice = (
                    "If commas are both the separator and the decimal mark, the numbers cannot be "
                    "told apart: log them again with a point (in C#, InvariantCulture). Otherwise "
                    f"name every column with {argument('columns')}."
                )
            raise ValueError(
                f"{self.place(row)} has {self.counts[row]} cells, where the table has {self.named} "
                f"columns. {advice}"
            )
        for column in columns:
            if column in self._unreadable and (bad := self._unreadable[column] & rows).any():
                raise self.refuse(int(np.argmax(bad)), column, "a number")
