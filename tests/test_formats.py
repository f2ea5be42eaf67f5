"""The public recordings, and synthetic files in WebXR's JSON and XROR."""

import csv
import datetime
import io
import json
import sys
import warnings

import bson
import fpzip
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from locotune.io.readers import xror
from locotune.motion import quaternions
from test_motion import assert_schema
from test_tables import DEVICES, TIME, TRUTH, assert_true, pose

RECORDINGS = [
    *("beatsaber-vive.bsor", "beatsaber-quest2.bsor", "beatsaber-vive.xror", "iwer-quest3.json"),
    *("aframe-tracked.json", "aframe-grab-left.json", "aframe-dev.json", "questset-sample.csv"),
    *("hololens-right.csv", "hololens-left.csv", "cafe-a", "cafe-b", "wait-a", "wait-b"),
    *("robot-head.tum", "robot-head-ticks.txt"),
]
DOUBTS = {
    "questset-sample.csv": ["handedness"],
    "wait-b": ["handedness"],
    "robot-head.tum": ["device", "up"],
    "robot-head-ticks.txt": ["device"],
}
RIGHT_HANDED = ("iwer", "aframe", "questset", "tum")


def load_with_doubts(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return lt.load(path, **options), [str(warning.message) for warning in caught]


@pytest.fixture(scope="module")
def load_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "take"

    def load(data, **options):
        path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        return lt.load(path, **options)

    return load


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_public_recording_matches_its_published_figures(shared, name):
    everything = json.loads((shared / "recordings/expected.json").read_text())
    assert sorted(everything) == sorted(RECORDINGS)
    expected, (motion, doubts) = everything[name], load_with_doubts(shared / "recordings" / name)
    assert_schema(motion)
    assert [doubt.split("Settle it with ")[1].split("=")[0] for doubt in doubts] == DOUBTS.get(
        name, []
    )
    assert motion.inferred_handedness.startswith("right") == (expected["format"] in RIGHT_HANDED)
    assert motion.sizes["time"] + motion.repeated_frames_dropped == expected["frames"]
    assert_allclose(motion.time[-1], expected["duration_s"], atol=1e-4)
    assert motion.device.values.tolist() == [device for device in DEVICES if expected[device]]
    for device in motion.device.values:
        position, tracked = (
            motion[key].sel(device=device).values for key in ("position", "tracked")
        )
        path = np.linalg.norm(np.diff(position, axis=0), axis=1)[tracked[1:] & tracked[:-1]].sum()
        own = expected[device]
        assert 0 <= own["tracked_frames"] - tracked.sum() <= motion.repeated_frames_dropped
        assert_allclose(np.median(position[tracked, 1]), own["median_height_m"], atol=1e-3)
        assert_allclose(path, own["path_length_m"], rtol=3e-3)  # less the repeats
        if device != "head":
            assert lt.sweep(lt.PDHand(side=device), motion).position_rms < 0.2


def test_questset_s_buttons_are_bits(shared):
    motion, _ = load_with_doubts(shared / "recordings/questset-sample.csv")
    assert motion.button.values.tolist() == ["primary", "secondary", "menu", "thumbstick"]


def test_a_short_take_of_crossed_hands_leaves_handedness_in_doubt(shared, tmp_path):
    start = lt.load(shared / "recordings/beatsaber-vive.bsor").sel(time=slice(0, 20))
    lt.save_csv(start, tmp_path / "take.csv")
    table = pd.read_csv(tmp_path / "take.csv").iloc[:, :-1]
    with pytest.warns(UserWarning, match="handedness="):
        lt.load(table)
    xr.testing.assert_allclose(lt.load(table, handedness="right"), start, atol=1e-7)


def test_an_xror_is_its_replay_and_names_no_player(shared):
    replay, same = (
        lt.load(shared / f"recordings/beatsaber-vive.{kind}") for kind in ("bsor", "xror")
    )
    xr.testing.assert_equal(same, replay)
    assert "xxxxxx" not in str(same.attrs)


@pytest.mark.parametrize("name", ["iwer-quest3.json", "hololens-right.csv", "hololens-left.csv"])
def test_joints_make_a_hand(shared, name, tmp_path):
    """Its size is a hand's, it is where the device is, and the thumb is on the inner side."""
    motion = lt.load(shared / "recordings" / name)
    for side, inward in (("left", 1), ("right", -1)):
        own = motion.sel(hand=side, device=side)
        own = own.isel(time=own.joint_tracked.all("joint").values)
        joints = own.joint_position - own.joint_position.sel(joint="wrist")
        wrist = own.joint_rotation.sel(joint="wrist") if "joint_rotation" in own else own.rotation
        knuckle, thumb = (
            np.median(Rotation.from_quat(wrist.values).inv().apply(joints.sel(joint=j).values), 0)
            for j in ("middle_proximal", "thumb_proximal")
        )
        assert_allclose(knuckle, (0, 0, -0.09), atol=0.025)
        assert (thumb[0] * inward > 0.015, thumb[1] < 0) == (True, True)
        assert abs(own.joint_position.sel(joint="palm") - own.position).median() < 0.06
    short = motion.isel(time=slice(1150, 1300))
    lt.save(short, tmp_path / "take.h5")
    lt.save_csv(short, tmp_path / "take.csv")
    xr.testing.assert_allclose(
        lt.load(tmp_path / "take.csv"), lt.load(tmp_path / "take.h5"), atol=1e-7
    )


def resaved(source, separator, quoting=csv.QUOTE_MINIMAL):
    """As a spreadsheet would, which knows nothing of brackets."""
    rows = list(csv.reader(source.splitlines(), delimiter="," if "," in source else " "))
    if separator == ";":
        rows = [
            [c if c[:1].isalpha() or ":" in c else c.replace(".", ",") for c in r] for r in rows
        ]
    csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "questset-sample.csv",
        "hololens-left.csv",
        "cafe-a/left.csv",
        "wait-b/right.csv",
        *RECORDINGS[-2:],
    ],
)
def test_a_resaved_recording_is_the_same_motion(shared, tmp_path, name):
    lines = (shared / "recordings" / name).read_text("utf-8-sig").splitlines(keepends=True)
    source = "".join(lines[:1] + lines[1:1000:8]) if "holo" in name else "".join(lines[:300])
    variants = [
        source.replace("\n", "\r\n").encode("utf-8-sig"),
        source.replace("\n", "\r").encode(),
        source.encode("utf-16"),
        *(source.upper().encode(), source.lower().encode()),
        source.replace("\n", "\n\n").encode(),
        f"Session 4, take 2\n\n{source}".encode(),
        *(resaved(source, separator).encode() for separator in ",;\t|"),
        resaved(source, ",", csv.QUOTE_ALL).encode(),
    ]
    (path := tmp_path / "take").write_text(source)
    original, doubts = load_with_doubts(path)
    for variant in variants:
        path.write_bytes(variant)
        motion, own_doubts = load_with_doubts(path)
        xr.testing.assert_equal(motion, original)
        assert own_doubts == doubts


def aframe(names=("camera", "leftHand", "right-controller")):
    document = {}
    for device, name in zip(DEVICES, names, strict=True):
        rows = pose(device, np.eye(3), "euler").tolist()
        poses = [
            {
                "position": dict(zip("xyz", row[:3], strict=True)),
                "rotation": dict(zip("xyz", row[3:], strict=True)),
                "timestamp": 1000 * time + 500,
            }
            for time, row in zip(TIME, rows, strict=True)
        ]
        document[name] = {"poses": poses, "events": []}
    document[name]["events"] = [
        {"name": kind, "detail": detail, "timestamp": time}
        for kind, detail, time in (
            ("buttondown", {"id": 1}, 999),
            ("buttonup", {"id": 1}, 1499),
            ("axismove", {"axis": [0.5, -1]}, 1999),
        )
    ]
    return document


def iwer(frames=120):
    source = {"hasGrip": True, "hasHand": False, "hasGamepad": True, "numButtons": 6, "numAxes": 4}
    pad = [[1, 1, 0.75], [0, 0, 0.25], None, [0, 0, 0], [0, 1, 0], [1, 1, 1], 0, 0, 0.5, -1]
    head, left, right = (pose(device, np.eye(3)).tolist() for device in DEVICES)
    ray = [1, 2, 3, 0, 0, 0, 1]
    return {
        "schema": [[4, source | {"handedness": "right"}], [0, source | {"handedness": "left"}]],
        "frames": [
            [1000 * TIME[i], *head[i], [4, *ray, right[i], pad], [0, *ray, left[i], pad]]
            for i in range(frames)
        ],
    }


def packed(table=None, **extra):
    """Its columns are not in the usual order, one device is no hand, and it is padded."""
    devices = [
        {"joint": "HAND_RIGHT", "axes": [*"xyzijk1", "p"]},
        {"joint": "FOOT_LEFT", "axes": [*"xyz"]},
        {"type": "HMD", "axes": [*"1ijkxyz"]},
        {"name": "Left Touch", "axes": [*"xyzijk1"]},
    ]
    if table is None:
        head = pose("head")[:, [6, 3, 4, 5, 0, 1, 2]]
        table = np.c_[TIME, pose("right"), np.ones((120, 4)), head, pose("left")]
        table = fpzip.compress(np.r_[table, -np.ones((5, 26))].astype(np.float32))
    info = {"timestamp": datetime.datetime(2024, 1, 1), "hardware": {"devices": devices}}
    return bson.encode({"info": info | extra, "frames": table})


def test_aframe(load_bytes):
    assert_true(motion := load_bytes(aframe()))
    assert motion.buttons.sel(button="trigger").sum("time").values.tolist() == [0, 0, 30]
    assert motion.thumbstick[[89, 90], 2].values.tolist() == [[0, 0], [0.5, 1]]
    assert_true(load_bytes(json.dumps(aframe(), indent=2).encode("utf-16")))
    with pytest.warns(UserWarning, match="left out 'a', 'b'.*device="):
        load_bytes(aframe(("camera", "a", "b")))
    assert_true(load_bytes(aframe(("camera", "a", "b")), device={"a": "left", "b": "right"}))


def test_iwer(load_bytes):
    assert_true(motion := load_bytes(iwer()))
    first = motion.isel(time=0).sel(device="left")
    assert (first.trigger, first["squeeze"], *first.thumbstick) == (0.75, 0.25, 0.5, 1)
    assert first.button[first.buttons].values.tolist() == ["secondary", "trigger"]
    assert first.aim_position.values.tolist() == [1, 2, 3]
    assert motion.aim_tracked[0].values.tolist() == [False, True, True]


def test_xror(load_bytes):
    assert_true(load_bytes(packed()))


def test_xror_says_what_to_install(load_bytes, monkeypatch):
    monkeypatch.setitem(sys.modules, "bson.raw_bson", None)
    with pytest.raises(ImportError, match="pip install pymongo fpzip"):
        load_bytes(packed())


@given(st.lists(st.floats(-7, 7), min_size=3, max_size=3), st.permutations("xyz"))
def test_angles_become_the_quaternions_of_scipy(angles, order):
    turn = Rotation.from_euler("".join(order).upper(), [angles["xyz".index(a)] for a in order])
    q = quaternions.from_euler(np.array([angles]), "".join(order))
    assert (Rotation.from_quat(q) * turn.inv()).magnitude() < 1e-12


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (json.dumps(iwer(3)).encode()[:-9], "cut off or not valid at line 1"),
        (b"A title\n" + json.dumps(iwer(3)).encode(), "not valid at line 1"),
        (b'{"a":' * 10**6, "more than 64 deep"),
        ({"name": "a package"}, "not a recording"),
        ([[1, 2], [3, 4]], "not a recording"),
        (iwer(3) | {"schema": []}, "damaged in frame 0"),
        (iwer(0), "is empty"),
        ({"camera": {"poses": [{"timestamp": 1}]}}, "poses of 'camera'"),
        (packed()[:-100], "cut off"),
        (packed(b"no stream"), "not an fpzip stream"),
        (packed(fpzip.compress(np.zeros((9, 5), "f4"))), "need rows of 26"),
        (packed(fpzip.compress(np.zeros((40_000, 26), "f4"))), "the limit for its size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault(load_bytes, data, message):
    with pytest.raises(lt.FormatError, match=message):
        load_bytes(data)


def test_an_argument_for_tables_is_not_ignored(load_bytes):
    with pytest.raises(TypeError, match="separator does not apply"):
        load_bytes(iwer(3), separator=";")


def assert_refused_or_valid(load, data):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        try:
            assert_schema(load(data))
        except lt.FormatError:
            return


def places_in(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [place for key in keys for place in [(node, key), *places_in(node[key])]]


SHORT_JSON = [
    json.dumps(iwer(3)),
    json.dumps({name: own | {"poses": own["poses"][:3]} for name, own in aframe().items()}),
]


@settings(max_examples=120)
@given(st.data())
def test_damaged_json_is_refused_or_valid(load_bytes, data):
    document = json.loads(SHORT_JSON[data.draw(st.booleans())])
    places = places_in(document)
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = data.draw(
        st.sampled_from([None, "x", [], {}, [[1]], -1, 10**400, 1e308, np.nan, True])
    )
    assert_refused_or_valid(load_bytes, document)


def test_a_damaged_xror_is_refused_or_valid(load_bytes, monkeypatch):
    """Here the document is damaged; tests/slow/test_fuzzing.py damages the stream in it."""
    whole, random = packed(), np.random.default_rng(0)
    table = np.c_[TIME, np.ones((120, 99))]
    monkeypatch.setattr(xror, "_unpack", lambda _, width: table[:, :width].copy())
    for place in range(0, whole.index(b"fpy)"), 2):
        damaged = whole[:place] + random.bytes(1) + whole[place + 1 :]
        assert_refused_or_valid(load_bytes, damaged)


def test_the_plot_shows_each_gap():
    motion = TRUTH.assign(
        tracked=TRUTH.tracked & ((TRUTH.time < 0.5) | (TRUTH.time >= 1) | (TRUTH.device != "left"))
    )
    ax = lt.plot.motion(motion.drop_isel(time=range(90, 100)))
    bars = {
        tuple(np.round(path.get_extents().intervalx, 2))
        for collection in ax.collections
        for path in collection.get_paths()
    }
    assert bars == {(0, 1.98), (0.5, 1), (1.48, 1.67)}
    assert [np.isnan(line.get_ydata()).sum() for line in ax.lines] == [0, 30, 0]
    assert [text.get_text() for text in ax.get_legend().texts][-2:] == ["lost", "frames dropped"]
    plt.close()
