"""Tables that are not plain CSV: DataFrames, packed files, workbooks, JSON and motion capture."""

import gzip
import json
import sys

import c3d
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from test_compare import as_text, game
from test_formats import load_with_doubts, packed
from test_tables import (
    BLENDER,
    BODY,
    DEVICES,
    HEAD,
    LABS,
    PLAIN,
    TIME,
    TRUTH,
    assert_true,
    edited,
    load,  # noqa: F401
    long,
    pose,
    text,
    vectors,
    wide,
)

# ruff: noqa: F811


def records():
    return [
        {"time": time}
        | {
            device: {"position": dict(zip("xyz", row[:3], strict=True)), "rotation": row[3:]}
            for device, row in zip(DEVICES, rows, strict=True)
        }
        for time, *rows in zip(TIME, *(pose(d).tolist() for d in DEVICES), strict=True)
    ]


def two_levels():
    table = wide().set_index("time")
    return table.set_axis(pd.MultiIndex.from_tuples(n.split("_") for n in table), axis=1)


FRAMES = {
    "wide": wide,
    "long, with categories": lambda: long().astype({"device": "category"}),
    "nullable": lambda: wide().convert_dtypes(),
    "text": lambda: wide().astype(str),
    "dates as the index": lambda: (
        wide().drop(columns="time").set_axis(pd.to_datetime(TIME, unit="s", utc=True))
    ),
    "durations": lambda: wide(time={"time": pd.to_timedelta(TIME, "s")}),
    "ticks": lambda: LABS["ticks"],
    "two levels": two_levels,
    "objects": lambda: pd.DataFrame(records()),
}


@pytest.mark.parametrize("name", FRAMES)
def test_a_dataframe_is_read_and_left_as_it_was(name, tmp_path):
    frame = FRAMES[name]()
    assert_true(lt.load(frame))
    pd.testing.assert_frame_equal(frame, FRAMES[name]())
    frame.to_parquet(tmp_path / "take")
    assert_true(lt.load(tmp_path / "take"))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_a_compressed_table_is_known_by_its_content(load, tmp_path, suffix):
    wide().to_csv(path := tmp_path / f"take.csv.{suffix}")
    assert_true(load(path.read_bytes()))
    with pytest.raises(lt.FormatError, match="cannot be unpacked"):
        load(path.read_bytes()[:-50])


def test_a_bomb_is_refused(load):
    with pytest.raises(lt.FormatError, match="200 times its size"):
        load(gzip.compress(b"1\n" * 2**25))


def test_a_workbook_s_sheets_are_takes(tmp_path, monkeypatch):
    with pd.ExcelWriter(path := tmp_path / "study.xlsx") as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="About")
        wide()[:30].to_excel(book, sheet_name="Practice")
        wide().to_excel(book, sheet_name="Trial", startrow=3, startcol=1)
    with pytest.warns(UserWarning, match=r"'Practice', 'Trial'. Choose with take="):
        lt.load(path)
    assert_true(lt.load(path, take=1))
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match="pip install python-calamine"):
        lt.load(path)


def test_json_may_be_lines_a_list_or_a_list_in_an_object(load):
    lines = "".join(json.dumps(record) + "\n" for record in records())
    for content in (lines, lines + lines[:40], json.dumps(records(), indent=1)):
        assert_true(load(content))
    assert_true(load(json.dumps({"user": "P1", "frames": records()})))
    with pytest.raises(lt.FormatError, match="not valid at line 7"):
        load(edited(lines, 7, lambda line: line[:-3]))


def test_objects_in_a_list_go_by_their_side_and_not_their_place(load):
    rows = [
        {"time": own["time"], "head": own["head"]}
        | {"hands": [own[side] | {"type": side} for side in DEVICES[1:][:: (-1) ** i]]}
        for i, own in enumerate(records())
    ]
    assert_true(load(json.dumps(rows)))


@pytest.mark.parametrize("lines", [[5], [5, 6], [5, 90], range(2, 122)], ids=str)
def test_a_stray_quote_swallows_no_row(load, lines):
    for content in (PLAIN, vectors('"({})"')):
        rows = [
            ",".join(['"a'[: i in lines] + "b", x]) for i, x in enumerate(content.split("\n"), 1)
        ]
        assert_true(load("\n".join(rows[:-1]) + "\n"))


def test_a_line_is_counted_after_cells_that_hold_line_breaks(load):
    table = wide().astype(object).assign(note="a\nb")
    table.loc[10, "left_x"] = "oops"
    with pytest.raises(lt.FormatError, match="line 22: column 'left_x'"):
        load(table[["note", *wide()]])


def test_a_hash_opens_a_comment_only_where_it_is_no_label(load):
    assert_true(load(HEAD + "#9.0" + BODY[5][9:] + "".join(BODY)))
    assert_true(load(wide().assign(mark="#1")[["mark", *wide()]]))


def test_names_in_another_encoding_need_it_named(load):
    content = PLAIN.replace("left_y", "Höhe").encode("cp1252")
    assert_true(load(content, encoding="cp1252", columns={"Höhe": "left_y"}))


def rows_of(*blocks, separator=","):
    table = pd.DataFrame(np.column_stack(blocks))
    table[0] = table[0].astype(int)
    return text(table, header=False, sep=separator)


def test_motive_s_bodies_go_by_name(load):
    names = ["Pat:Head", "Pat:LHand", "Wand"]
    header = [
        "Format Version,1.25,Export Frame Rate,60,Length Units,Millimeters",
        "",
        ",Type" + ",Rigid Body" * 21,
        ",Name" + "".join(f",{name}" * 7 for name in names),
        ",ID" + ",1" * 21,
        ",Parent" + ",Root" * 21,
        "," + (",Position" * 3 + ",Rotation" * 4) * 3,
        "Frame,Time (Seconds)" + ",X,Y,Z,X,Y,Z,W" * 3,
        rows_of(np.arange(120), TIME, *(pose(d, np.eye(3), scale=1000) for d in DEVICES)),
    ]
    assert_true(load("\n".join(header)), ["head", "left"])
    assert_true(load("\n".join(header), device={"wand": "right"}), ["right"])
    assert_true(load("\n".join(header), device=dict(zip(names, DEVICES, strict=True))))
    with pytest.raises(lt.FormatError, match="Did you mean 'Wand'"):
        load("\n".join(header), device={"Wnad": "right"})


def test_vicon_s_poses_are_found_among_its_other_tables(load):
    own = pose("right", BLENDER, scale=1000)
    content = (
        "Devices\n1000\n,,Plate\nFrame,Sub Frame,Fx\n,,N\n1,0,3\n1,1,3\n\n"
        "Objects\n60\n,,Global Angle Wand:Wand,,,,,\nFrame,Sub Frame,RX,RY,RZ,TX,TY,TZ\n"
        ",,rad,rad,rad,mm,mm,mm\n"
        + rows_of(
            1 + np.arange(120), 0 * TIME, Rotation.from_quat(own[:, 3:]).as_rotvec(), own[:, :3]
        )
        + "\nTrajectories\n60\n,,Wand:Tip,,\nFrame,Sub Frame,X,Y,Z\n,,mm,mm,mm\n1,0,1,2,3\n"
    )
    with pytest.warns(UserWarning, match=r"helical.*rotation="):
        assert_true(load(content, device={"Wand": "right"}), ["right"])
    assert_true(load(content, device="right", rotation="vector"), ["right"])


def test_markers_keep_their_rate_unit_and_gaps(load, tmp_path):
    place = pose("right", BLENDER, scale=100)[:, :3]
    hidden = (np.arange(120) // 10 == 4)[:, None]
    trc = (
        "PathFileType\t4\t(X/Y/Z)\ta.trc\nDataRate\tUnits\n60.00\tcm\nFrame#\tTime\tLASI\t\t\tW\t\t\n"
        "\t\tX1\tY1\tZ1\tX2\tY2\tZ2\n\n"
    ) + rows_of(
        np.arange(120), TIME.round(2), place + 9, np.where(hidden, np.nan, place), separator="\t"
    )
    writer = c3d.Writer(point_rate=60, point_units="cm")
    points = np.c_[place, -1.0 * hidden, 0 * TIME].astype("f4")
    writer.add_frames([(row[None], np.empty((0, 0))) for row in points])
    writer.set_point_labels(["W"])
    with (tmp_path / "a.c3d").open("wb") as stream, pytest.warns(UserWarning, match="analog"):
        writer.write(stream)
    for content in (trc, (tmp_path / "a.c3d").read_bytes()):
        motion = load(content, device={"W": "right"}, up="z")
        assert (motion.tracked.values == ~hidden).all()
        assert_allclose(motion.time, TIME)
        assert_allclose(motion.position[50:, 0], TRUTH.position[50:, 2], atol=1e-5)
    with pytest.raises(lt.FormatError, match="C3D file cannot be read"):
        load(content[:-1024])


def test_a_folder_s_numbered_files_are_takes(tmp_path):
    for name, rows in (
        ("wrist_T001", 30),
        ("wrist_T002", 120),
        ("elbow_T001", 9),
        ("elbow_T002", 9),
    ):
        wide(devices=(None, None, ""))[:rows].to_csv(tmp_path / f"{name}.csv.gz", index=False)
    options = {"device": {"wrist": "right"}, "handedness": "left", "up": "y"}
    with pytest.raises(lt.FormatError, match=r"are takes. Choose with take="):
        lt.load(tmp_path, **options)
    assert_true(lt.load(tmp_path, take=1, **options), ["right"])


@pytest.mark.parametrize("title", [0, 1])
def test_the_least_of_logs_is_a_hand_s_motion(tmp_path, title):
    log = game(lt.PDHand())
    lines = as_text(log[["target_position", "position"]]).split("\n")[1 - title :]
    (tmp_path / "log.csv").write_text("\n".join(lines))
    motion, doubts = load_with_doubts(tmp_path / "log.csv")
    assert len(doubts) == 1 - title
    assert_allclose(motion.position.sel(device="right"), log.target_position, atol=1e-7)


def test_a_log_may_hold_a_model_s_own_columns(tmp_path):
    from locotune.core.engine import Trace

    (tmp_path / "log.csv").write_text(
        "time,select,hit_x,hit_y,hit_z\n0,no,,,\n1,yes,1,2,3\n2,no,,,\n"
    )
    columns = [Trace("select", "1", 1, ""), Trace("hit", "m", 3, "")]
    log = lt.load_log(tmp_path / "log.csv", columns=columns)
    assert log["select"].values.tolist() == [0, 1, 0]
    assert_allclose(log["hit"][:2], [[np.nan] * 3, [1, 2, -3]])


def test_triggers_are_scaled_to_one(load):
    ramp = np.linspace(0, 1, 120)
    motion = load(wide().assign(LeftTrigger=(255 * ramp).round(), RightTrigger=9, LeftGrip=ramp))
    assert_allclose(motion.trigger[-1], [0, 1, 9 / 255])
    assert motion["squeeze"].max() == 1


def test_an_xror_may_open_with_its_id_and_warns_of_a_faster_song(load):
    import bson

    play = {"app": {"name": "Beat Saber"}, "activity": {"modifiers": "DA,FS"}}
    with pytest.warns(UserWarning, match="1.2 times"):
        motion = load(bson.encode({"$id": "a"} | bson.decode(packed(software=play))))
    assert_true(motion)
    real = motion.assign_coords(time=motion.time / motion.song_speed)
    xr.testing.assert_allclose(real.time[-1].variable, xr.Variable((), TIME[-1] / 1.2))
