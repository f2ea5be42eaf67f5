"""The text of a file, plain or compressed, as UTF-8 with Unix line ends."""

import bz2
import gzip
import importlib
import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from locotune.core import memory

MOST_COMPRESSION = 200  # a table of motion has 3 to 10
SHORTER = "Split it into shorter takes."
FORMATS = (
    "locotune reads tables (CSV, Parquet, Excel, JSON Lines, Motive, Vicon, TRC, TUM), folders of "
    "a table for each device, C3D, .bsor, .xror, IWER and A-Frame JSON, and its own HDF5."
)

_PIECE = 1 << 18
_GROWTH = 5  # the memory that reading a table takes, in sizes of its text
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def _only_member(path: Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise ValueError(f"it is a zip archive of {len(names):,} files. Unpack it.")
        return archive.open(names[0])


_UNPACKERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"PK\x03\x04": _only_member,
    b"\x28\xb5\x2f\xfd": lambda path: pa.input_stream(path, compression="zstd"),
}


def require_packages(path: Path, kind: str, **packages: str) -> None:
    """`packages` are the names to install, by the module that each gives."""
    try:
        for module in packages:
            importlib.import_module(module)
    except ImportError:
        names = " ".join(packages.values())
        raise ImportError(f"{path} is {kind}. To read it, run: pip install {names}") from None


def opening(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4096)


def read(path: Path, encoding: str | None) -> bytes:
    start, size = opening(path), path.stat().st_size
    for magic, unpack in _UNPACKERS.items():
        if start.startswith(magic):
            try:
                return _decoded(lambda: unpack(path), size, encoding)  # noqa: B023
            except _DAMAGE as error:
                raise ValueError(
                    f"it cannot be unpacked ({error}). Copy it again, or save it as CSV."
                ) from None
    memory.require(_GROWTH * size, f"reading {path}", SHORTER)
    return _decoded(lambda: path.open("rb"), size, encoding)


def _decoded(source: Callable[[], Any], size: int, encoding: str | None) -> bytes:
    with source() as stream:
        start = stream.read(8)
    with io.TextIOWrapper(source(), encoding or json.detect_encoding(start), "replace") as text:
        first = text.read(4096).lstrip("\ufeff")
        if "\0" in first.rstrip("\0") or first.startswith("\0"):
            raise ValueError(f"this is not a recording: it starts with {start!r}. {FORMATS}")
        data = io.BytesIO()
        data.write(first.encode())
        while data.write(text.read(_PIECE).encode()):
            if data.tell() > MOST_COMPRESSION * size + 2**24:
                raise ValueError(
                    f"it unpacks to over {MOST_COMPRESSION} times its size, which is the limit. "
                    "Unpack it yourself."
                )
            if data.tell() > size:
                memory.require((_GROWTH - 1) * data.tell(), "reading its text", SHORTER)
    return data.getvalue().rstrip(b"\0")  # a crash leaves zeros
