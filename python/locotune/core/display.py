"""Answers as text for a terminal and as HTML for a notebook, from one description."""

import html
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

Rows = Sequence[Sequence[str]]  # the first is the heading
Block = str | Rows


def amount(value: Any, unit: str = "1") -> str:
    number = str(value) if isinstance(value, bool) else f"{float(value):.4g}"
    return number if unit == "1" else f"{number} {unit}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def as_text(blocks: Sequence[Block]) -> str:
    def table(rows: Rows) -> str:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    return "\n\n".join(textwrap.fill(b, 96) if isinstance(b, str) else table(b) for b in blocks)


def as_html(blocks: Sequence[Block]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        shown = (f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(shown)}</tr>"

    def table(rows: Rows) -> str:
        body = "".join(row(cells, "td") for cells in rows[1:])
        head = f"<thead>{row(rows[0], 'th')}</thead>"
        return f'<table style="margin-left:0">{head}<tbody>{body}</tbody></table>'

    parts = (f"<p>{html.escape(b)}</p>" if isinstance(b, str) else table(b) for b in blocks)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Shown(ABC):
    """An answer that explains itself when it is printed, or is a cell's result."""

    @abstractmethod
    def _blocks(self) -> Sequence[Block]: ...

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())
