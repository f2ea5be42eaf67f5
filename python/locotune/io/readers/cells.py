"""A table, whatever its format, and what its cells hold: numbers, vectors or labels.

The columns are PyArrow's. Those of a text file may stay text until they are asked for.
"""

import dataclasses
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from locotune.core import memory
from locotune.core.errors import suggestion
from locotune.core.parameters import Flags, Floats
from locotune.io.readers.reading import argument
from locotune.io.readers.streams import Rows, spread

NUMBER = re.compile(r"[-+\u2212]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
MOST_LABELS = 256

_PADDING = " \t\xa0'\""
_MISSING = {"", "-", "--", "?", "nan", "-nan", "-nan(ind)", "na", "n/a", "n.a.", "#n/a", "null"}
_MISSING |= {"none", "nil", "undefined", "lost", "untracked", "missing", "()", "[]"}
_MISSING |= {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "\u221e")}
_TRUTH = dict.fromkeys("true t yes y on pressed down wahr vrai".split(), 1.0)  # noqa: SIM905
_TRUTH |= dict.fromkeys("false f no n off released up falsch faux".split(), 0.0)  # noqa: SIM905
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,]\d{3})+([.,]\d+)?")
_GROUP_SPACE = re.compile(r"(?<=\d)[ \xa0\u202f'](?=\d{3}(?!\d))")

# (1, 2, 3), [1 2 3], float3(1f, 2f, 3f) or a bare 1,2,3
_VECTOR = re.compile(r"(\w*[(\[<{])? *[-+\d.eE]+f?([,;/|\s]+[-+\d.eE]+f?){2,7} *[)\]>}]?")
# One number of Unreal's X=1 Y=2 Z=3, or of JSON's {"x": 1, "y": 2, "z": 3}
_NAMED = r"""(?i)(?:^|[^a-z]){}(?:itch|aw|oll)?["']?\s*[=:]\s*(?P<n>[^\s,;)}}]+(?:,\d[\d.]*)?)"""

Cells = Any  # a PyArrow array
Read = tuple[Floats, Flags]  # numbers, and which cells held something else


def is_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def flags(cells: Cells) -> Flags:
    return np.asarray(cells.fill_null(False), np.bool_)


def _floats(cells: Cells, out: Floats | None = None) -> Floats:
    values, done = np.empty(len(cells)) if out is None else out, 0
    for chunk in getattr(cells, "chunks", [cells]):  # each stays in the cache
        values[done : (done := done + len(chunk))] = chunk.cast(pa.float64(), safe=False)
    return values


def numbers(cells: Cells, decimal: str = ".", *, plain: bool = False, truth: bool = False) -> Read:
    """A cell that is empty or says so is NaN. Unless `plain`, thousands may be set apart."""
    none = np.zeros(len(cells), np.bool_)
    if decimal == "." or not is_text(cells):
        with suppress(pa.ArrowException):
            return _floats(cells), none
    words = pc.utf8_trim(cells.cast(pa.string()), _PADDING)
    usual = words
    if decimal == ",":
        usual = pc.replace_substring(pc.replace_substring(words, ".", "?"), ",", ".")
    with suppress(pa.ArrowException):
        return _floats(usual), none
    is_usual = pc.match_substring_regex(usual, r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$")
    values = _floats(pc.if_else(is_usual, usual, None))
    rest = flags(pc.invert(is_usual))
    places, texts = _distinct(words.filter(rest))
    found = _spelled([text.lower() for text in texts.to_pylist()], decimal, plain, truth)
    values[rest] = np.array(found, np.float64)[places]
    rest[rest] = np.array([own is None for own in found], np.bool_)[places]
    return values, rest


def _distinct(cells: Cells) -> tuple[Rows, Cells]:
    """For each cell, its place in a list of the values; -1 if it is empty."""
    coded = pc.dictionary_encode(cells)
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    return np.asarray(coded.indices.fill_null(-1)), coded.dictionary


def _spelled(words: list[str], decimal: str, plain: bool, truth: bool) -> list[float | None]:
    # Among decimal commas, 1.234 may be a thousand or one and a bit. 1.234.567 is clear.
    mark = "," if decimal == "." else "."
    words = [_GROUP_SPACE.sub("", word.replace("\u2212", "-")) for word in words]
    foreign = {word for word in words if mark in word}
    unclear = foreign if all(map(_GROUPED.fullmatch, foreign)) else set()
    if not plain and any(word.count(mark) > 1 or decimal in word for word in unclear):
        words, unclear = [word.replace(mark, "") for word in words], set()

    def number(word: str) -> float | None:
        if word not in unclear and len(word) <= 64 and NUMBER.fullmatch(word):
            return float(word.replace(",", "."))
        return np.nan if word in _MISSING else _TRUTH.get(word) if truth else None

    return [*map(number, words)]


def _vector_names(examples: list[str]) -> str:
    """The letters by which cells such as these name their numbers."""
    for cell in examples:
        found = {name for name in "xyzwpr" if re.search(_NAMED.format(name), cell)}
        for names in ("xyz", "xyzw", "pyr"):
            if found == set(names):
                return names
    return ""


def _listed_vectors(cells: Cells, examples: list[str]) -> tuple[Floats, Flags]:
    example = next(filter(_VECTOR.fullmatch, examples), "0,0,0")
    if re.match(r"[A-Za-z]", example):
        cells = pc.replace_substring_regex(cells, r"^\s*\w+\(|(\d)f", r"\1")
    cells = pc.ascii_trim(cells, '()[]<>{}\t "')
    inner = example.strip("()[]<>{} ")
    gap = next((gap for gap in (";", "/", "|", ", ", "\t", " ") if gap in inner), ",")
    parts = pc.ascii_split_whitespace(cells) if gap.isspace() else pc.split_pattern(cells, gap)
    decimal = "," if "," in inner.replace(gap, "") and "." not in inner else "."
    values, bad = numbers(pc.list_flatten(parts), decimal, plain=True)
    sizes = np.asarray(pc.list_value_length(parts).fill_null(0))
    size = 4 if np.count_nonzero(sizes == 4) > np.count_nonzero(sizes == 3) else 3
    vectors = memory.zeros((size, len(cells))).T
    if (sizes == size).all() and not bad.any():
        vectors[:] = values.reshape(-1, size)
        return vectors, np.zeros(len(cells), np.bool_)
    owner = np.repeat(np.arange(len(cells)), sizes)
    vectors[:] = np.nan
    vectors[sizes == size] = values[(sizes == size)[owner]].reshape(-1, size)
    unreadable = (sizes > 1) & (sizes != size)
    unreadable[owner[bad | ((sizes == 1)[owner] & (np.abs(values) > 1))]] = True  # 0 is a loss
    return vectors, unreadable


def _named_vectors(cells: Cells, names: str, examples: list[str]) -> tuple[Floats, Flags]:
    decimal = "." if any("." in cell for cell in examples) else ","
    parts = [pc.struct_field(pc.extract_regex(cells, _NAMED.format(name)), "n") for name in names]
    values, bad = zip(*(numbers(part, decimal, plain=True) for part in parts), strict=True)
    lacking = np.any([flags(pc.is_null(part)) for part in parts], axis=0)
    lone, is_other = numbers(cells.filter(lacking))
    lacking[lacking] = is_other | (np.abs(lone) > 1)
    return np.stack(values).T, np.any(bad, axis=0) | lacking


@dataclasses.dataclass
class Table:
    """Columns go by their index. What a cell should not hold is NaN, until `check` refuses it."""

    names: list[str]
    columns: list[Cells]
    lines: Rows  # where each row is in the file
    counts: Rows  # of the cells that each row came with
    line_word: str = "line"
    decimal: str = "."
    title: str = ""  # the text above the rows
    named: int = 0  # how many columns the header has, if not all
    is_unfinished: bool = False  # the last line has no end
    is_cut: bool = False  # and it shows
    has_devices: bool = False  # the format's reader has applied `device`

    def __post_init__(self) -> None:
        self._read: dict[tuple[int, str], Read] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Flags) -> "Table":
        columns = [cells.filter(rows) for cells in self.columns]
        ending = {} if rows[-1] else {"is_unfinished": False, "is_cut": False}
        own: dict[str, Any] = {"lines": self.lines[rows], "counts": self.counts[rows], **ending}
        return dataclasses.replace(self, columns=columns, **own)

    def find(self, name: str) -> int:
        return find_column(self.names, name)

    def cell(self, row: int, column: int) -> str:
        value = self.columns[column][row].as_py()
        return "" if value is None else str(value).strip()

    def examples(self, column: int) -> list[str]:
        """Some cells from all over a column of text, without the commonest stand-ins for a loss."""
        cells = self.columns[column]
        if not is_text(cells):
            return []
        for some in (pa.array([cells[i] for i in spread(len(self), 30)], cells.type), cells):
            if len(found := some.filter(pc.greater(pc.binary_length(some), 4))[:30]) > 2:
                break
        return [cell.strip(_PADDING)[:256] for cell in found.to_pylist()]

    def numbers(self, column: int, truth: bool = False) -> Floats:
        """With `truth`, words such as "yes" and "false" are 1 and 0."""
        if (key := (column, "truth" * truth)) not in self._read:
            self._read[key] = numbers(self.columns[column], self.decimal, truth=truth)
        return self._read[key][0]

    def block(self, columns: list[int]) -> Floats:
        """Numbers side by side. Each column stays contiguous, which is quicker to work on."""
        block = memory.zeros((len(columns), len(self)))
        for values, column in zip(block, columns, strict=True):
            if pa.types.is_floating(self.columns[column].type):
                _floats(self.columns[column], values)
                continue
            values[:] = self.numbers(column)
            self._read[column, ""] = values, self._read[column, ""][1]  # to hold them only once
        return block.T

    def holds_vectors(self, column: int) -> bool:
        examples = self.examples(column)
        return any(map(_VECTOR.fullmatch, examples)) or bool(_vector_names(examples))

    def vector_names(self, column: int) -> str:
        """The order in which `vectors` gives numbers that the cells themselves name."""
        return _vector_names(self.examples(column)[:5])

    def vectors(self, column: int) -> Floats:
        """The three or four numbers in each cell."""
        if (key := (column, "vectors")) not in self._read:
            cells, examples = self.columns[column].cast(pa.string()), self.examples(column)
            if names := self.vector_names(column):
                self._read[key] = _named_vectors(cells, names, examples)
            else:
                self._read[key] = _listed_vectors(cells, examples)
        return self._read[key][0]

    def labels(self, column: int, rows: Rows | None = None) -> tuple[Rows, list[str]]:
        """Each row's place in a list of the column's values, however they are spelled; or -1.

        A column of too many values has no labels.
        """
        cells = self.columns[column] if rows is None else self.columns[column].take(rows)
        for part in (cells[:1000], cells):
            places, values = _distinct(part)
            if len(values) > MOST_LABELS:
                return np.full(len(cells), -1), []
        texts = [str(value).replace('"', "").strip() for value in values.to_pylist()]
        keys = [label_key(text) for text in texts]
        known = [*dict.fromkeys(filter(None, keys))]
        codes: Any = np.array([*(known.index(key) if key else -1 for key in keys), -1], np.int16)
        return codes[places], [
            re.sub(r"^(-?\d+)[.,]0*$", r"\1", texts[keys.index(k)]) for k in known
        ]

    def comments(self) -> Flags:
        """The rows that begin with a #, but not with a spreadsheet's error such as #N/A."""
        first = self.columns[0]
        if not is_text(first) or not (found := flags(pc.starts_with(first, "#"))).any():
            return np.zeros(len(self), np.bool_)
        return found & ~flags(pc.match_substring_regex(first, r"^#(N/A|[A-Z/0]+[!?])$"))

    def unreadable(self, column: int) -> Flags:
        found = [bad for (own, _), (_, bad) in self._read.items() if own == column]
        return found[-1] if found else np.zeros(len(self), np.bool_)

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def refuse(self, row: int, column: int, wanted: str, advice: str = "") -> ValueError:
        cell = self.cell(row, column)
        if not advice and re.fullmatch(r"[-\d.,' \xa0]+", cell):
            advice = f"Write it without thousands separators, or give {argument('decimal')}."
        return ValueError(
            f"{self.place(row)}: column {self.names[column] or column + 1!r} is "
            f"{repr(cell[:40]) if cell else 'empty'}, which is not {wanted}. "
            + (advice or f"Mend or remove that {self.line_word}.")
        )

    def check(self, columns: list[int], rows: Flags) -> None:
        """Refuse text where numbers were asked for, and cells that the header has no name for."""
        if (extra := (self.counts > (named := self.named or len(self.names))) & rows).any():
            row = int(np.argmax(extra))
            advice = "Mend or remove that line."
            if extra.mean() > 0.5:
                advice = (
                    "If commas are both the separator and the decimal mark, the numbers cannot be "
                    "told apart: log them again with a point (in C#, InvariantCulture). Otherwise "
                    f"name every column with {argument('columns')}."
                )
            raise ValueError(
                f"{self.place(row)} has {self.counts[row]} cells, where the table has {named} "
                f"columns. {advice}"
            )
        for column in columns:
            if (bad := self.unreadable(column) & rows).any():
                raise self.refuse(int(np.argmax(bad)), column, "a number")


def label_key(label: object) -> str:
    """The same for "Left Hand" and "left_hand", and for 1 and "1.0"."""
    text = str(label).strip().lower()
    if NUMBER.fullmatch(text) and not text.isdigit():
        return f"{float(text.replace(',', '.').replace(chr(0x2212), '-')):.15g}"
    return re.sub(r"[\W_]", "", text)


def find_column(names: list[str], name: str) -> int:
    """By its name in any case, or by its number from 1."""
    lower = [own.lower() for own in names]
    if name.lower() in lower:
        return names.index(name) if name in names else lower.index(name.lower())
    if name.isdecimal() and 0 < int(name) <= len(names):
        return int(name) - 1
    known = [own or str(i + 1) for i, own in enumerate(names)]
    raise ValueError(f"there is no column {name!r}. {suggestion(name, known)}")
