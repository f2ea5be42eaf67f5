"""Open a text file, whatever its byte-order mark and line ends."""

import codecs
import json
from pathlib import Path
from typing import Any

import numpy as np

from locotune.core import memory

DEEPEST_JSON = 64
JSON_GROWTH = 12

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def as_utf8(data: bytes) -> bytes:
    """Other single-byte encodings pass as they are: numbers and usual names are ASCII in all."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace").encode()
    while data.startswith(codecs.BOM_UTF8):
        data = data[len(codecs.BOM_UTF8) :]
    return data


def read_bytes(path: Path, growth: float) -> bytes:
    """`growth` is the memory that reading takes, in sizes of the file."""
    memory.require(growth * path.stat().st_size, f"reading {path}", "Split it into shorter takes.")
    data = as_utf8(path.read_bytes())
    return data if b"\n" in data[: 1 << 20] else data.replace(b"\r", b"\n")


def parse_json(data: bytes) -> Any:
    brackets = np.frombuffer(data.translate(None, _NOT_BRACKETS), np.uint8)
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    too_deep = ValueError(f"the JSON is nested more than {DEEPEST_JSON} deep, which is the limit.")
    if np.cumsum(2 * opens.view(np.int8) - 1).max(initial=0) > DEEPEST_JSON:
        raise too_deep
    try:
        return json.loads(data.decode(errors="replace"))
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"the JSON is cut off or not valid at line {error.lineno}, column {error.colno}: "
            f"{error.msg}."
        ) from None
