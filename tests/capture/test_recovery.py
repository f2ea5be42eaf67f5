"""A journal gives back all that reached it, whatever happened to the process or the file."""

import json
import os
import random
import shutil
import struct

import h5py
import hypothesis.strategies as st
import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings

import locotune as lt
from capture import kills, mock
from locotune.cli import main
from locotune.io.journal import Journal
from locotune.recorder import samples, take_file
from locotune.recorder.contents import BLOCK_ROWS, Contents

RELEASED = mock.ROOT / "tests/data/take-v1.h5.journal"  # synthetic: 12 samples from the mock
JOURNAL = RELEASED.read_bytes()
RECORDS = mock.records(JOURNAL)
SAMPLES = [record for record in RECORDS if record[2] == mock.SAMPLE]
TIMES = mock.runtime_times(JOURNAL)


def recovered(folder, journal):
    (folder / "take.h5.journal").write_bytes(journal)
    lt.recover(folder / "take.h5", overwrite=True)
    return lt.load(folder / "take.h5")


def replayed(folder, journal):
    """The samples and totals that `recover` would write, without the cost of a file."""
    (folder / "take.h5.journal").write_bytes(journal)
    held = Journal(folder / "take.h5")
    with held.file:
        contents = Contents(held)
        ((_, rows),) = contents.blocks()
    return rows, contents.totals


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("recovery")


def test_version_1_opens_whole(tmp_path):
    take = recovered(tmp_path, JOURNAL)
    mock.assert_true(take)
    assert take.runtime_time.values.tolist() == TIMES
    assert (take.notes, take.rate, take.damaged_bytes) == ("synthetic", 90, 0)
    assert take.trigger[0].values.tolist() == [0, 0.25, 0.75]
    assert "a marker" in take.event_detail


@pytest.mark.parametrize("finalising", [False, True])
def test_sigkill(runtime, tmp_path, finalising):
    stage = kills.kill_and_recover(tmp_path, 0.05, finalising)
    assert (stage == "recording") != finalising


@given(
    st.integers(0, len(JOURNAL) - 1),
    st.integers(1, 3000),
    st.sampled_from(["flip", "zero", "drop"]),
)
def test_damage_costs_only_the_records_that_it_touches(folder, start, length, how):
    stop = start + 1 if how == "flip" else min(start + length, len(JOURNAL))
    patch = {
        "flip": bytes([JOURNAL[start] ^ 1 << length % 8]),
        "zero": bytes(stop - start),
        "drop": b"",
    }
    damaged = JOURNAL[:start] + patch[how] + JOURNAL[stop:]
    take, totals = replayed(folder, damaged)
    mock.assert_true(take)
    intact = [t for t, r in zip(TIMES, SAMPLES, strict=True) if JOURNAL[r[0] : r[1]] in damaged]
    assert take["runtime_time"].tolist() == intact
    kept = sum(r[1] - r[0] for r in RECORDS if JOURNAL[r[0] : r[1]] in damaged)
    assert totals["damaged_bytes"] == len(damaged) - kept


@given(st.integers(SAMPLES[1][1], len(JOURNAL)))
def test_a_torn_end(folder, length):
    assert len(replayed(folder, JOURNAL[:length])[0]) == sum(r[1] <= length for r in SAMPLES)


def test_a_repeated_block_adds_no_sample(tmp_path):
    middle = SAMPLES[6][0]
    take = recovered(tmp_path, JOURNAL[:middle] + JOURNAL[SAMPLES[2][0] :])
    assert take.runtime_time.values.tolist() == TIMES
    assert take.damaged_bytes == middle - SAMPLES[2][0]


def test_losing_the_first_record_costs_only_the_metadata(tmp_path):
    take = recovered(tmp_path, b"".join(JOURNAL[r[0] : r[1]] for r in SAMPLES))
    assert (take.sizes["time"], take.sizes["event"]) == (len(TIMES), 0)
    assert "runtime" not in take.attrs


payloads = st.one_of(
    st.binary(max_size=40),
    *(
        st.randoms().map(lambda r, n=n: random.Random(r.random()).randbytes(n))
        for n in (288, 460, 2232)
    ),
    st.dictionaries(
        st.sampled_from(["rate", "notes"]), st.text() | st.floats() | st.lists(st.none())
    )
    .map(json.dumps)
    .map(str.encode),
    st.just(b'{"notes": "\\ud800\\u0000"}'),
)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 4), payloads), min_size=8, max_size=20), st.booleans())
def test_nonsense_with_sound_checksums_never_crashes(folder, extra, first):
    nonsense = b"".join(mock.encode(kind, payload) for kind, payload in extra)
    try:
        take = recovered(folder, nonsense + JOURNAL if first else JOURNAL + nonsense)
    except (lt.CaptureError, lt.FormatError):
        return
    assert (np.diff(take.time) > 0).all()


def test_a_newer_journal_is_refused_and_kept(tmp_path):
    with pytest.raises(lt.FormatError, match=r"version 2.*Upgrade"):
        recovered(tmp_path, JOURNAL + mock.encode(mock.SAMPLE, struct.pack("<d", 1), version=2))
    assert [file.name for file in tmp_path.iterdir()] == ["take.h5.journal"]


@pytest.mark.parametrize("journal", [JOURNAL[: SAMPLES[0][1]], b"not a journal"], ids=len)
def test_a_journal_with_no_motion_is_kept(tmp_path, journal):
    with pytest.raises(lt.CaptureError, match="which is not a motion"):
        recovered(tmp_path, journal)
    assert (tmp_path / "take.h5.journal").read_bytes() == journal


def test_load_points_to_recover(path, capsys):
    journal = shutil.copy(RELEASED, path.with_name("take.h5.journal"))
    for name in (path, journal):
        with pytest.raises(lt.FormatError, match=f"locotune recover {path}$"):
            lt.load(name)
    assert main(["recover", str(journal)]) == 0
    assert "12 samples" in capsys.readouterr().out
    assert main(["recover", str(path)]) == 1
    assert "already finished" in capsys.readouterr().err


def test_a_crash_between_the_rename_and_the_removal(path):
    recovered(path.parent, JOURNAL)
    path.with_name(".take.h5.part").hardlink_to(path)
    shutil.copy(RELEASED, path.with_name("take.h5.journal"))
    with pytest.warns(UserWarning, match="locotune recover"):
        lt.load(path)
    lt.recover(path)
    assert [file.name for file in path.parent.iterdir()] == ["take.h5"]
    mock.assert_true(lt.load(path))


def test_recover_replaces_another_file_only_when_told(path):
    path.write_text("precious")
    journal = shutil.copy(RELEASED, path.with_name("take.h5.journal"))
    with pytest.raises(lt.CaptureError, match=r"is not this take.*--force"):
        lt.recover(path)
    with pytest.raises(ValueError, match="the journal itself"):
        lt.recover(path, output=journal, overwrite=True)
    assert (path.read_text(), journal.read_bytes()) == ("precious", JOURNAL)


def test_the_releases_file_is_known_beside_its_journal(path):
    finished = RELEASED.with_suffix("")
    xr.testing.assert_identical(
        recovered(path.parent, JOURNAL), lt.load(shutil.copy(finished, path.with_name("old.h5")))
    )
    shutil.copy(finished, path)
    shutil.copy(RELEASED, path.with_name("take.h5.journal"))
    lt.recover(path)
    assert path.read_bytes() == finished.read_bytes()


@pytest.mark.parametrize(
    "other",
    [
        JOURNAL[: SAMPLES[-1][0]],
        JOURNAL + mock.encode(1, b'{"notes": "x"}'),
        JOURNAL + samples.encode_event(1, "marker"),
    ],
    ids=["shorter", "notes", "event"],
)
def test_a_file_of_a_similar_take_is_not_this_take(path, other):
    shutil.copy(RELEASED.with_suffix(""), path)
    path.with_name("take.h5.journal").write_bytes(other)
    with pytest.raises(lt.CaptureError, match="is not this take"):
        lt.recover(path)


def spoil_a_value(path):
    with h5py.File(path, "r+") as file:
        file["joint_radius"][-1, 1, 25] += 1e-6


@pytest.mark.parametrize("spoil", [lambda path: os.truncate(path, 0), spoil_a_value])
def test_a_file_that_does_not_read_back_costs_nothing(path, monkeypatch, spoil):
    write = take_file.write
    monkeypatch.setattr(take_file, "write", lambda what, to: (write(what, to), spoil(to)))
    path.write_text("the older take")
    with pytest.raises(lt.CaptureError, match=r"does not read back.*safe in"):
        recovered(path.parent, JOURNAL)
    assert path.read_text() == "the older take"
    assert path.with_name("take.h5.journal").read_bytes() == JOURNAL


@pytest.mark.parametrize("markers", [[], ["左手"]])
def test_xarray_opens_a_take_of_several_blocks(path, markers):
    rows = samples.blank_samples(BLOCK_ROWS + 3)
    rows["time"] = rows["tick"] = np.arange(len(rows)) + 7
    rows["position"] = np.arange(9 * len(rows)).reshape(-1, 3, 3)
    events = b"".join(samples.encode_event(9, "marker", label) for label in markers)
    path.with_name("take.h5.journal").write_bytes(samples.encode_samples(rows) + events)
    lt.recover(path)
    with xr.open_dataset(path) as take:
        left = take.position.sel(device="left")
        assert (left.dims, take.event_time.dims) == (("time", "axis"), ("event",))
        np.testing.assert_array_equal(left, rows["position"][:, 1])
        assert take.event_detail.values.tolist() == markers
        assert take.event_time.values.tolist() == [2] * len(markers)
