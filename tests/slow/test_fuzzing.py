"""Seeded damage to every kind of file, at more length than the quick tier has time for."""

import os
import tracemalloc

import numpy as np
import pytest

import locotune as lt
from test_awkward import CASES, FOLDER
from test_files import replay
from test_formats import assert_refused_or_valid, packed
from test_tables import LABS, text, wide

EXTREMES = [b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\x80", b"\0\0\x80\x7f", bytes(4)]
MARKS = [*(bytes([c]) for c in b'09.,;e-"()[] \t\n\r#:'), b"1e999", b"9" * 30, b"left", b"NaN"]


def damaged(data, random, pieces, start=0):
    data = bytearray(data)
    for _ in range(random.integers(1, 5)):
        place = start + int((len(data) - start) * random.random() ** 3)  # headers most of all
        new = pieces[random.integers(len(pieces))] if random.random() < 0.5 else random.bytes(1)
        data[place : place + (len(new) if pieces is EXTREMES else random.integers(9))] = new
    return bytes(data)


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "take").write_bytes(data)
        return lt.load(tmp_path / "take")

    return load


@pytest.mark.parametrize(("kind", "cases"), [("bsor", 1000), ("xror", 150), ("fpzip", 60)])
def test_a_binary_reader_neither_crashes_nor_takes_much_memory(load, kind, cases):
    whole = replay(np.arange(20) / 90) if kind == "bsor" else packed()
    start, random = whole.index(b"fpy)") + 24 if kind == "fpzip" else 0, np.random.default_rng(1)
    load(whole)
    tracemalloc.start()
    try:
        for _ in range(cases):
            assert_refused_or_valid(load, damaged(whole, random, EXTREMES, start))
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_the_table_reader_does_not_crash(load):
    random = np.random.default_rng(2)
    for content in LABS.values():
        content = content if isinstance(content, str | bytes) else text(content)
        content = content.encode() if isinstance(content, str) else content
        for _ in range(int(os.environ.get("LOCOTUNE_FUZZ", 15))):
            assert_refused_or_valid(load, damaged(content[:2500], random, MARKS))


@pytest.mark.parametrize("name", [*CASES, "take.parquet", "take.xlsx", "take.csv.gz"])
def test_no_other_reader_of_tables_crashes(tmp_path, name):
    path, random = tmp_path / "take", np.random.default_rng(3)
    if name in CASES:
        content, arguments = (FOLDER / name).read_bytes(), CASES[name]["arguments"]
    else:
        kind = {"parquet": "parquet", "xlsx": "excel", "gz": "csv"}[name.split(".")[-1]]
        getattr(wide()[:20], f"to_{kind}")(tmp_path / name)
        content, arguments = (tmp_path / name).read_bytes(), {}

    def load(data):
        path.write_bytes(data)
        return lt.load(path, **arguments)

    for _ in range(int(os.environ.get("LOCOTUNE_FUZZ", 15))):
        assert_refused_or_valid(load, damaged(content, random, MARKS))
