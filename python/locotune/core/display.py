"""Answers as text for a terminal and as HTML for a notebook, from one description."""

import html
import re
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


def table(rows: Rows, form: str = "plain", heading: bool = False) -> str:
    from tabulate import tabulate

    return tabulate(rows, "firstrow" if heading else (), form, disable_numparse=True)


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(textwrap.fill(b, 96) if isinstance(b, str) else table(b) for b in blocks)


def as_html(blocks: Sequence[Block]) -> str:
    parts = (
        f"<p>{html.escape(b)}</p>" if isinstance(b, str) else table(b, "html", heading=True)
        for b in blocks
    )
    # A notebook would centre the table, and set its cells to the right.
    text = re.sub(r" *(</t[dh]>)", r"\1", "".join(parts))
    text = re.sub("<(t[dh])>", r'<\1 style="text-align:left">', text)
    text = text.replace("<table>", '<table style="margin-left:0">')
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'


class Shown(ABC):
    """An answer that explains itself when it is printed, or is a cell's result."""

    @abstractmethod
    def _blocks(self) -> Sequence[Block]: ...

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())
