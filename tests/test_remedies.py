"""Advice to mend a file, or to choose among files, leads to the right motion when it is followed.

test_advice.py has the advice that an argument of `load` is enough for.
"""

import gzip
import json
import re
import zipfile

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import locotune as lt
from test_advice import ONE, complaints, only
from test_awkward import FOLDER
from test_files import replay
from test_formats import aframe, load_with_doubts
from test_tables import DEVICES, PLAIN, TIME, TRUTH, assert_true, edited, long, text, whole, wide


def with_line(change):
    return edited(PLAIN, 9, change)


# The file, what the message says, and the file after that has been done.
# With None, the line that it names is removed.
MENDED = {
    "a word": (with_line(lambda line: line.replace(",", ",oops", 1)), "Mend or remove", None),
    "no time": (with_line(lambda line: line[line.index(",") :]), "Mend or remove", None),
    "a long line": (with_line(lambda line: line + ",1"), "Mend or remove", None),
    "a short line": (with_line(lambda line: line[: line.rindex(",")]), "Mend or remove", None),
    "two separators": (
        edited(PLAIN, 90, lambda line: line.replace(",", ";")),
        "Use one throughout",
        lambda content: content.replace(";", ","),
    ),
    "thousands": (
        text(wide(time={"us": [f"{t:,}" for t in whole(1e6, 1000)]})[:55]),
        "without thousands separators",
        lambda _: text(wide(time={"us": whole(1e6, 1000)})),
    ),
    "a stray label": (
        edited(text(long()), 9, lambda line: line.replace("left", "lfet")),
        "line 9, whose label is like no other",
        lambda content: content.replace("lfet", "left"),
    ),
    "no label": (
        text(long(("", "left", "right"))),
        "Label any that you need",
        lambda content: content.replace(",\n", ",head\n"),
    ),
}


@pytest.mark.parametrize("name", MENDED)
def test_a_mended_table_loads_right(tmp_path, name):
    content, message, mend = MENDED[name]
    (path := tmp_path / "take.csv").write_text(content)
    said = next(own for own in complaints(path) if message in own)
    if mend:
        path.write_text(mend(content))
        assert_true(lt.load(path))
    else:
        lines = content.splitlines(keepends=True)
        removed = int(re.search(r"line (\d+)", said)[1]) - 1
        path.write_text("".join(lines[:removed] + lines[removed + 1 :]))
        rest = TRUTH.drop_isel(time=removed - 1)
        assert_allclose(lt.load(path).position, rest.position, atol=1e-5)


def test_an_archive_loads_once_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "take.zip", "w") as archive:
        for device in DEVICES:
            archive.writestr(f"{device}.csv", text(only("", device)))
    assert "Unpack it" in complaints(tmp_path / "take.zip")[0]
    with zipfile.ZipFile(tmp_path / "take.zip") as archive:
        archive.extractall(tmp_path / "take")
    assert_true(lt.load(tmp_path / "take"))


def test_text_that_is_packed_too_tightly_loads_once_it_is_unpacked(tmp_path):
    padded = PLAIN.encode() + bytes(2**25)
    (path := tmp_path / "take").write_bytes(gzip.compress(padded))
    assert "Unpack it yourself" in complaints(path)[0]
    path.write_bytes(padded)
    assert_true(lt.load(path))


def test_files_of_a_folder_are_named_and_chosen(tmp_path):
    for take in (1, 2):
        table = only("")[: 60 * take]
        (tmp_path / f"wand_T00{take}.csv").write_text(text(table))
    assert "device={'wand_T001': 'right'}" in complaints(tmp_path)[0]
    assert_true(lt.load(tmp_path, device={"wand_T002": "right"}, **ONE), ["right"])
    assert "Choose with take=" in complaints(tmp_path, device={"wand": "right"})[0]
    assert_true(lt.load(tmp_path, device={"wand": "right"}, take=1, **ONE), ["right"])


def test_a_webxr_recording_in_a_folder_loads_by_itself(tmp_path):
    (tmp_path / "head.txt").write_text(json.dumps(aframe()))
    assert "Load it by itself" in complaints(tmp_path)[0]
    assert_true(lt.load(tmp_path / "head.txt"))


def test_a_sheet_is_chosen(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "take.xlsx") as book:
        wide()[:30].to_excel(book, sheet_name="warm-up", index=False)
        wide().to_excel(book, sheet_name="trial", index=False)
    assert any("'warm-up', 'trial'. Choose with take=" in said for said in complaints(path))
    assert_true(lt.load(path, take=1))


def test_a_faster_song_is_put_in_real_time(tmp_path):
    (path := tmp_path / "play.bsor").write_bytes(replay(1.2 * TIME, modifiers="FS"))
    motion, doubts = load_with_doubts(path)
    advice = next(own for own in doubts if "real time" in own).partition("real time: ")[2]
    assert_allclose(eval(advice, {"motion": motion}).time, TIME, atol=1e-6)


@pytest.mark.parametrize("name", ["markers.trc", "markers.c3d", "vicon.csv"])
def test_a_marker_is_named_as_the_message_shows(name):
    example = re.search(r"device=\{'(.*)': 'right'\}", complaints(FOLDER / name)[0])[1]
    assert "Did you mean" in complaints(FOLDER / name, device={example[:-1]: "right"})[0]
    found, meant = (
        load_with_doubts(FOLDER / name, device={own: "right"})[0] for own in (example, "WRIST")
    )
    assert found.equals(meant)


def test_a_trc_file_whose_columns_were_moved_is_refused(tmp_path):
    lines = (FOLDER / "markers.trc").read_text().splitlines()
    lines[4:] = [",".join(line.split(",")[::-1]) for line in lines[4:]]
    (tmp_path / "take.trc").write_text("\n".join(lines))
    assert "do not run Frame#" in complaints(tmp_path / "take.trc", device={"WRIST": "right"})[0]
