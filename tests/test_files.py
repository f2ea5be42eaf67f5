"""Reading and writing recordings."""

import struct
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from cases import waving
from test_motion import assert_schema

TURN = Rotation.from_euler("y", 90, degrees=True).as_quat()  # in Unity, a quarter turn to the right


def replay(times=(0, 0, 0.1, 0.2), player="Player", counted=len, modifiers="", version=1):
    """A synthetic .bsor whose devices stand at (1, 2, 3), after a first frame of zeros."""

    def text(value, count=len):
        return struct.pack("<i", count(value.encode())) + value.encode()

    header = struct.pack("<IBB", 0x442D3D69, version, 0) + b"".join(
        map(text, ["1", "2", "3", "7654321"])
    )
    header += text(player, counted) + b"".join(
        map(text, ["steam", "OpenVR", "Hat", "Wands", "hash", "Song", "Map", "Easy"])
    )
    header += bytes(4) + text("Standard") + text("Room") + text(modifiers) + bytes(21)
    frames = [
        struct.pack("<fi21f", t, 90, *[(i > 0) * x for x in (1, 2, 3, *TURN)] * 3)
        for i, t in enumerate(times)
    ]
    return header + struct.pack("<Bi", 1, len(frames)) + b"".join(frames)


@pytest.fixture(scope="module")
def load_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "take"

    def load(data):
        path.write_bytes(data)
        return lt.load(path)

    return load


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "take.h5"
    lt.save(waving(seconds=0.2), path)
    return path.read_bytes()


@pytest.mark.parametrize("name", ["beatsaber-vive.bsor", "beatsaber-quest2.bsor"])
def test_in_a_real_replay_the_right_hand_is_before_the_face(shared, name):
    motion = lt.load(shared / "recordings" / name)
    head, hand = motion.sel(device="head"), motion.sel(device="right")
    seen = (
        Rotation.from_quat(head.rotation.values).inv().apply((hand.position - head.position).values)
    )
    assert np.sign(np.median(seen, axis=0)).tolist() == [1, -1, -1]  # right, below and ahead


def test_a_replay_is_mirrored_and_names_no_player(load_bytes):
    motion = load_bytes(replay() + b"\x02any further sections")
    assert_allclose(motion.time, [0, 0.1, 0.2])
    assert_allclose(motion.position[0, 0], [1, 2, -3])
    assert_allclose(
        Rotation.from_quat(motion.rotation[0, 0].values).apply([0, 0, -1]), [1, 0, 0], atol=1e-7
    )
    assert motion.tracked.all()
    assert "Player" not in str(motion.attrs)
    assert "7654321" not in str(motion.attrs)


def test_a_frame_of_zeros_is_lost_tracking(load_bytes):
    assert load_bytes(replay([0, 1, 2])).tracked[:, 0].values.tolist() == [False, True, True]


@pytest.mark.parametrize("player", ["Zoë", "プレイヤー", "é"])
def test_a_name_counted_in_characters_is_repaired(load_bytes, player):
    old = load_bytes(replay(player=player, counted=lambda data: len(data.decode())))
    xr.testing.assert_identical(old, load_bytes(replay()))


def test_a_faster_song_is_pointed_out(load_bytes):
    with pytest.warns(UserWarning, match="1.2 times"):
        assert load_bytes(replay(modifiers="DA,FS")).song_speed == 1.2


def test_a_replay_cut_anywhere_is_refused(load_bytes):
    whole = replay()
    for size in range(4, len(whole)):
        with pytest.raises(lt.FormatError, match=r"take: .*cut off"):
            load_bytes(whole[:size])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"time,x,y,z\n", "is not a recording"),
        (replay(version=2), "version 2"),
        (replay([]), "is empty"),
        (replay([0]), "only one frame"),
        (replay([0, 2, 1]), "backwards at frame 2"),
        (replay([0, np.nan, 1]), "is nan"),
        (replay([])[:-4] + struct.pack("<i", 2**31 - 1), "0 of its 2,147,483,647 frames"),
        (replay(counted=lambda _: 2**30), "claims 1073741824 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_their_fault(load_bytes, data, message):
    with pytest.raises(lt.FormatError, match=message):
        load_bytes(data)


@pytest.mark.filterwarnings("ignore::UserWarning")  # damage may raise any of the reader's doubts
@example([(265, 65)])
@given(st.lists(st.tuples(st.integers(0, len(replay()) - 1), st.integers(0, 255)), max_size=6))
def test_a_damaged_replay_is_refused_or_valid(load_bytes, damage):
    data = bytearray(replay())
    for place, byte in damage:
        data[place] = byte
    try:
        motion = load_bytes(data)
    except lt.FormatError:
        return
    assert_schema(motion)


def full_motion():
    motion = waving(seconds=0.5, lost=[(0.1, 0.2)])
    count = motion.sizes["time"]
    motion["buttons"] = (
        ("time", "button"),
        np.arange(2 * count).reshape(-1, 2) % 3 == 0,
        {"note": "down"},
    )
    motion["height"] = 1.75
    notes = {"source": "synthetic", "notes": "naïve ✓", "take": 3, "tags": ["a", "b"], "good": True}
    return motion.assign_coords(button=["a", "menü"]).assign_attrs(notes)


def test_save_and_load_keep_everything(tmp_path):
    lt.save(full_motion(), tmp_path / "take é.h5")
    loaded = lt.load(tmp_path / "take é.h5")
    xr.testing.assert_identical(loaded, full_motion())
    assert lt.sweep(lt.PDHand(), loaded).input == "take é.h5"
    with h5py.File(tmp_path / "take é.h5") as file:
        assert (file.attrs["locotune_motion_version"], file["position"].compression) == (1, "gzip")
        assert (file["position"][()] == loaded.position.values).all()


def test_a_file_of_version_1_still_opens():
    xr.testing.assert_allclose(
        loaded := lt.load(Path(__file__).parent / "data/motion-v1.h5"), full_motion()
    )
    assert loaded.attrs == full_motion().attrs


def test_nothing_is_overwritten_or_half_written(tmp_path):
    path = tmp_path / "take.h5"
    path.write_text("precious")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        lt.save(waving(), path)
    with pytest.raises(TypeError, match="attribute 'notes'"):
        lt.save(waving().assign_attrs(notes={"a": None}), path, overwrite=True)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "precious")
    lt.save(waving(), path, overwrite=True)
    xr.testing.assert_identical(lt.load(path), waving())


def test_a_cut_off_hdf5_file_is_refused(load_bytes, saved):
    for size in range(8, len(saved), 197):
        with pytest.raises(lt.FormatError, match="cut off or damaged"):
            load_bytes(saved[:size])


def test_damaged_poses_are_never_misread(load_bytes, saved):
    whole, refused = load_bytes(saved).position.values, 0
    for place in range(8, len(saved), 23):
        try:
            motion = load_bytes(saved[:place] + bytes([saved[place] ^ 1]) + saved[place + 1 :])
        except lt.FormatError:
            refused += 1
        else:
            assert (motion.position.values == whole).all()
    assert refused > 100


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda file: file.attrs.modify("locotune_motion_version", 99), "version is 99.*Upgrade"),
        (lambda file: file.attrs.pop("locotune_motion_version"), "not a locotune motion"),
        (lambda file: file.pop("rotation"), "no 'rotation'"),
        (lambda file: file.update(link=h5py.ExternalLink("other.h5", "/")), "held in this file"),
    ],
)
def test_other_hdf5_files_are_refused(saved, tmp_path, edit, message):
    (tmp_path / "take.h5").write_bytes(saved)
    with h5py.File(tmp_path / "take.h5", "r+") as file:
        edit(file)
    with pytest.raises(lt.FormatError, match=message):
        lt.load(tmp_path / "take.h5")


def with_markers():
    return full_motion().assign(
        event_time=("event", [0.1, 0.3], {"units": "s"}), event_detail=("event", ["a", "b"])
    )


@pytest.mark.parametrize("events", [0, 2])
def test_xarray_opens_a_motion_with_its_names(tmp_path, events):
    motion = with_markers().isel(event=slice(events)).assign_attrs(tags="a")
    lt.save(motion, tmp_path / "take.h5")
    with xr.open_dataset(tmp_path / "take.h5") as opened:
        xr.testing.assert_equal(opened, motion)
        lt.save(opened, tmp_path / "again.h5")
    for name in ("take.h5", "again.h5"):
        xr.testing.assert_identical(lt.load(tmp_path / name), motion)


def test_a_slice_keeps_its_markers_at_their_moments(tmp_path):
    part = with_markers().sel(time=slice(0.2, None))
    lt.save(part, tmp_path / "part.h5")
    for motion in (lt.load(tmp_path / "part.h5"), lt.resample(part, 50)):
        assert_allclose(motion.event_time, np.array([0.1, 0.3]) - part.time.values[0])
        assert motion.event_time.units == "s"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such modes")
def test_overwriting_keeps_the_mode(tmp_path):
    (path := tmp_path / "take.h5").touch(mode=0o600)
    lt.save(waving(seconds=0.2), path, overwrite=True)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_name_may_begin_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lt.save_csv(waving(seconds=0.2), "./~take.csv")
    assert lt.load(Path("./~take.csv")).encoding["source"] == "~take.csv"
