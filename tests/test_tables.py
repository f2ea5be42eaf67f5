"""Tables as other labs write them. Each is made from one synthetic motion, which must come back."""

import csv
import re
import warnings

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from test_motion import assert_schema

DEVICES = ("head", "left", "right")
# Each takes OpenXR's coordinates to the file's.
UNITY = np.diag([1.0, 1, -1])
UNREAL = np.array([[0.0, 0, -1], [1, 0, 0], [0, 1, 0]])
ROS = np.array([[0.0, 0, -1], [-1, 0, 0], [0, 1, 0]])
BLENDER = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def person(frames=120, rate=60):
    """Someone who turns about, away from the origin, with lively hands before their face."""
    time = np.arange(frames) / rate
    body = Rotation.from_rotvec(np.outer(0.9 + 0.8 * time, (0, 1, 0)))
    places = {"head": (0, 1.65, 0), "left": (-0.25, 1.2, -0.35), "right": (0.25, 1.25, -0.4)}
    poses = {}
    for i, (name, place) in enumerate(places.items()):
        sway = np.sin(np.outer(time, (3, 4, 5)) + 2 * i + 1) * (0.02, 0.08, 0.1)[i]
        turn = body * Rotation.from_rotvec(6 * sway)
        poses[name] = (body.apply(place + sway) + np.array([3, 0, -4]), turn.as_quat())
    return lt.make_motion(time, **poses)


TRUTH = person()
TIME = TRUTH.time.values


def pose(device, axes=UNITY, form="xyzw", scale=1):
    own = TRUTH.sel(device=device)
    turn = Rotation.from_matrix(axes @ Rotation.from_quat(own.rotation.values).as_matrix() @ axes.T)
    forms = {
        "xyzw": lambda: turn.as_quat(),
        "wxyz": lambda: turn.as_quat()[:, [3, 0, 1, 2]],
        "euler": lambda: turn.as_euler("YXZ", degrees=True)[:, [1, 0, 2]] % 360,
        "radians": lambda: turn.as_euler("XYZ"),
        "rpy": lambda: turn.as_euler("ZYX", degrees=True)[:, ::-1],
        "rotator": lambda: turn.as_euler("ZYX", degrees=True)[:, ::-1] * (-1, -1, 1),
    }
    return np.c_[own.position.values @ axes.T * scale, forms[form]()]


def wide(parts="x y z qx qy qz qw", devices=DEVICES, name="{}_{}", time=None, **how):
    columns = dict(time or {"time": TIME})
    for device, label in zip(DEVICES, devices, strict=True):
        if label is not None:
            names = [name.format(label, part) for part in parts.split()]
            columns |= zip(names, pose(device, **how).T, strict=False)
    return pd.DataFrame(columns)


def long(labels=DEVICES, column="device", parts="x y z qx qy qz qw", by_time=True, **how):
    tables = [
        pd.DataFrame(pose(device, **how), columns=parts.split()).assign(
            **{"t": TIME, column: label}
        )
        for device, label in zip(DEVICES, labels, strict=True)
    ]
    return pd.concat(tables).sort_index(kind="stable") if by_time else pd.concat(tables)


def text(table, **options):
    return table.to_csv(
        **{"index": False, "float_format": "%.7f", "lineterminator": "\n"} | options
    )


def vectors(shape="({})", between=", ", decimal=".", separator=",", form="euler"):
    names = [f"{device.title()}{kind}" for device in DEVICES for kind in ("Position", "Rotation")]
    columns = [part for d in DEVICES for part in np.split(pose(d, form=form), [3], axis=1)]
    lines = [separator.join(["Time", *names])]
    for time, *rows in zip(TIME, *columns, strict=True):
        cells = (shape.format(between.join(f"{v:.6f}" for v in row)) for row in rows)
        lines.append(separator.join([f"{time:.7f}", *cells]).replace(".", decimal))
    return "\n".join(lines) + "\n"


def named_vectors(position, rotation, **how):
    columns = {"Time": TIME}
    for device in DEVICES:
        own = pose(device, **how)
        columns[f"{device}Location"] = [position.format(*row) for row in own[:, :3]]
        columns[f"{device}Rotation"] = [rotation.format(*row) for row in own[:, 3:]]
    return pd.DataFrame(columns)


def dates(layout, start="2024-02-01 23:59:59"):
    stamps = pd.Timestamp(start) + pd.to_timedelta(TIME, "s").round("us")
    return {"Timestamp": stamps.strftime(layout)}


def whole(per_second, start):
    return np.round(TIME * per_second).astype(np.int64) + start


def edited(source, line, change):
    lines = source.split("\n")
    lines[line - 1] = change(lines[line - 1])
    return "\n".join(lines)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "take.csv"

    def load(content, **options):
        content = text(content) if isinstance(content, pd.DataFrame) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lt.load(path, **options)

    return load


def assert_true(motion, devices=DEVICES):
    assert_schema(motion)
    truth = TRUTH.sel(device=list(devices))
    assert motion.device.values.tolist() == list(devices)
    assert motion.tracked.all()
    assert_allclose(motion.time, TIME, atol=2e-6)
    assert_allclose(motion.position, truth.position, atol=1e-5)
    assert_allclose(abs((motion.rotation.values * truth.rotation.values).sum(2)), 1, atol=1e-9)


PLAIN = text(wide())
CAMEL = "PosX PosY PosZ RotX RotY RotZ"
HEAD, *BODY = PLAIN.splitlines(keepends=True)
STAMPS = whole(1e9, 1_700_000_000_300_000_000)
TO_STRING = named_vectors(
    "X={:.4f} Y={:.4f} Z={:.4f}", "P={1:f} Y={2:f} R={0:f}", axes=UNREAL, form="rotator", scale=100
)
LABS = {
    "plain": PLAIN,
    "right-handed": wide(axes=np.eye(3)),
    "camel case": wide(CAMEL, ("HMD", "LeftController", "RightController"), "{}{}", form="euler"),
    "capitals": text(wide(CAMEL, name="{}{}", form="euler")).upper(),
    "small letters": text(
        wide(CAMEL, ("PlayerHead", "LHand", "RHand"), "{}{}", form="euler")
    ).lower(),
    "anchors": wide(
        "position.x position.y position.z eulerAngles.x eulerAngles.y eulerAngles.z",
        ("CenterEyeAnchor", "LeftHandAnchor", "RightHandAnchor"),
        "{}.transform.{}",
        form="euler",
    ),
    "letters": wide("x y z rx ry rz rw", "hlr", "{}{}"),
    "device last": wide(
        "pos_x pos_y pos_z rot_w rot_x rot_y rot_z", ("H", "L", "R"), "{1}_{0}", form="wxyz"
    ),
    "pitch and yaw": wide("x y z pitch yaw roll", form="euler"),
    "numbered, w first": wide("p0 p1 p2 q0 q1 q2 q3", form="wxyz"),
    "numbered, w last": wide("p0 p1 p2 q0 q1 q2 q3"),
    "centimetres": wide(scale=100, time={"timestamp": 1000 * TIME + 5000}),
    "millimetres": wide(scale=1000, time={"timestamp": whole(1e9, 1_700_000_000_123_456_789)}),
    "named units": wide(
        "x[in] y[in] z[in] qx qy qz qw".replace("[in]", "[inches]"), scale=1 / 0.0254
    ),
    "microseconds": wide(time={"Time (µs)": whole(1e6, 0)}),
    "ticks": wide(time={"t": whole(1e7, 638423062786905620)}),
    "unix seconds": wide(time={"epoch": TIME + 1.7e9}),
    "iso dates": wide(time=dates("%Y-%m-%dT%H:%M:%S.%f+02:00")),
    "german dates": text(wide(time=dates("%d.%m.%Y %H:%M:%S,%f")), sep=";", decimal=","),
    "american dates": wide(time=dates("%m/%d/%Y %I:%M:%S.%f %p")),
    "date and time apart": wide(
        time={"Date": "2024-02-01", "Time": dates("%H:%M:%S.%f")["Timestamp"]}
    ),
    "several clocks": wide(time={"deltaTime": 0.01, "gameTime": TIME.round(1), "realTime": TIME}),
    "frame lengths": wide(time={"deltaTime": 1 / 60 + 1e-9 * np.sin(TIME)}).astype(
        {"deltaTime": str}
    ),
    "a delta that is a time": wide(time={"delta_time_ms": 1000 * TIME}),
    "thousands": wide(time={"ns": [f"{t:,}" for t in whole(1e9, 500_000)]}),
    "dates like file names": wide(time=dates("%Y-%m-%d_%H-%M-%S-%f")),
    "a change of zone": wide(time=dates("%Y-%m-%d %H:%M:%S.%fZ")).replace(
        {"Timestamp": r"02 00(.*)Z"}, {"Timestamp": r"02 01\1+01:00"}, regex=True
    ),
    "i, j and k": wide("x y z w i j k", form="wxyz"),
    "another table first": "a,b,c\n1,2,3\n4,5,6\n7,8,9\n\n" + PLAIN,
    "a device to a row": pd.concat(
        wide(devices=[own if own == device else None for own in DEVICES]) for device in DEVICES
    ).sort_index(kind="stable"),
    "an event's row": HEAD + "".join([*BODY[:31], "0.5" + "," * 21 + "\n", *BODY[31:]]),
    "unreal": wide("X Y Z Roll Pitch Yaw", axes=UNREAL, form="rotator", scale=100),
    "unreal's text": TO_STRING,
    "unreal's text with commas": text(TO_STRING, sep=";").replace(".", ","),
    "unreal's dates": wide(time=dates("%Y.%m.%d-%H.%M.%S:%f")),
    "unreal's components": wide(devices=("Camera", "MotionController_L", "MotionController_R")),
    "json in cells": named_vectors(
        '{{"x":{},"y":{},"z":{}}}', '{{"w":{3},"x":{0},"y":{1},"z":{2}}}'
    ),
    "wrapped vectors": named_vectors("float3({}f, {}f, {}f)", "<{}, {}, {}, {}>"),
    "steamvr": long(("Camera (eye)", "Controller (left)", "Controller (right)")),
    "side last": wide("PosX PosY PosZ RotX RotY RotZ RotW", "HLR", "{1}{0}"),
    "a lone w": wide("x y z RotX RotY RotZ W"),
    "inches": wide("x(in) y(in) z(in) qx qy qz qw", scale=1 / 0.0254),
    "ros": wide(axes=ROS),
    "ros stamps": wide(
        time={"header.stamp.sec": STAMPS // 10**9, "header.stamp.nanosec": STAMPS % 10**9}
    ),
    "ros frames": long(column="child_frame_id", axes=ROS).assign(frame_id="world"),
    "a clock and its fraction": wide(time=dates("%H:%M:%S") | {"us": whole(1e6, 0) % 10**6}),
    "ros angles": wide("x y z roll pitch yaw", axes=ROS, form="rpy"),
    "blender": wide(axes=BLENDER),
    "long": long(),
    "long by device": long(("Headset", "Left Hand", "Right Hand"), "Name", by_time=False),
    "long, with a cube": pd.concat([long(), long(("Cube", "LeftEye", "LeftFoot"))]).sort_index(
        kind="stable"
    ),
    "vectors": vectors(),
    "quoted vectors": vectors('"({})"', form="xyzw"),
    "lists": vectors('"[{}]"', ",", form="wxyz"),
    "bare vectors": vectors("{}", " ", separator="\t"),
    "german vectors": vectors(decimal=",", separator=";"),
    "other columns": wide().assign(
        Participant="P 1, (a)", Label="left", left_velocity_x=1.0, gaze_x=2, Note='"a"\nb', Trial=3
    ),
    "local too": wide().join(wide(name="{}_local_{}", scale=2).drop(columns="time")),
    "an index": text(wide(), index=True),
    "tabs": text(wide(), sep="\t"),
    "blanks": "# " + PLAIN.replace(",", "   "),
    "decimal commas": text(wide(), sep=";", decimal=","),
    "quoted decimal commas": text(wide(), decimal=","),
    "all quoted": text(wide(), quoting=csv.QUOTE_ALL),
    "padded": PLAIN.replace(",", " , "),
    "crlf and a mark": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": PLAIN.replace("\n", "\r"),
    "utf-16": PLAIN.encode("utf-16"),
    "latin-1": ("Größe: 1,65 m\n" + PLAIN).encode("latin-1"),
    "titles": "sep=,\nStudy 3, left hand\nRecorded,2024,1,31\n\n" + PLAIN,
    "empty rows": HEAD + "\n,,,\n".join(["", *BODY, ""]),
    "a row of units": HEAD + "s" + ",m,m,m,,,," * 3 + "\n" + "".join(BODY),
    "two header rows": ",Head,,,,,,,Left,,,,,,,Right\ntime"
    + ",x,y,z,qx,qy,qz,qw" * 3
    + "\n"
    + "".join(BODY),
    "notes": HEAD + "".join([*BODY[:50], "# paused, a, b\n", HEAD, *BODY[50:], "End of log\n"]),
    "trailing commas": PLAIN.replace("\n", ",\n"),
    "a cut last line": PLAIN + "2.0,1.5,",
    "zeros from a crash": PLAIN + "\0" * 500,
    "repeated rows": HEAD + "".join([*BODY[:30], *BODY[29:]]),
}


@pytest.mark.parametrize("name", LABS)
def test_a_table_reads_without_help(load, name):
    assert_true(load(LABS[name]))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (wide(time={"frame": np.arange(120) + 7}), {"rate": 60}, "rate="),
        (wide(time={"time": np.arange(120)}), {"rate": 60}, "like a frame number"),
        (wide().drop(columns="time"), {"rate": 60}, "rate="),
        (wide(time={"aika": TIME}), {"time_column": "aika"}, "time_column="),
        (long((0, 1, 2)), {"device": dict(enumerate(DEVICES))}, "device="),
        (long((0, 1, 2), "id"), {"device": dict(enumerate(DEVICES))}, "take turns"),
        (
            wide(devices=("Tracker1", "Tracker2", "Tracker3")),
            {"device": {f"tracker{i + 1}": name for i, name in enumerate(DEVICES)}},
            "cannot tell which devices",
        ),
        (text(wide(), header=False), {"columns": list(wide())}, "no header.*columns="),
        (
            wide().rename(columns={"left_z": "depth"}),
            {"columns": {"depth": "left_z"}},
            "'left_x', 'left_y' lacks a part",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_where_no_default_is_sensible_an_argument_is_needed(load, content, options, message):
    with pytest.raises(lt.FormatError, match=message):
        load(content)
    assert_true(load(content, **options))


def test_each_inference_can_be_overridden(load):
    odd = wide("x y z rx ry rz", axes=np.diag([1.0, -1, -1]), form="radians", scale=10)
    options = {"length_unit": "cm", "time_unit": "ms", "rotation": "xyz", "angle_unit": "rad"}
    options |= {"handedness": "right", "up": "-y", "forward": "z"}
    options |= {"separator": ":", "decimal": ",", "title_rows": 1}
    with pytest.warns(UserWarning, match="as an eye would|which nobody can"):
        motion = load("x:y:z\n" + text(odd, sep=":", decimal=","), **options)
    assert_true(motion.assign(position=motion.position * 10).assign_coords(time=motion.time * 1e3))
    assert all(motion.attrs[f"inferred_{name}"].endswith("(given)") for name in options)
    assert_true(load(wide(form="wxyz"), rotation="wxyz"))


def test_what_was_inferred_is_recorded(load):
    attrs = load(LABS["centimetres"]).attrs
    found = [
        attrs[f"inferred_{name}"].split()[0] for name in ("length_unit", "time_unit", "handedness")
    ]
    assert found == ["cm", "ms", "left"]


def test_weak_evidence_warns_and_names_the_argument(load):
    idle = wide(axes=np.eye(3))
    idle.iloc[:, 8:] = idle.iloc[0, 8:].to_numpy()
    with pytest.warns(UserWarning, match="handedness to be 'right'.*idle.*handedness="):
        load(idle)
    assert load(idle, handedness="left").frozen_poses == 2 * 119

    tum = "# a comment\n" + text(wide(devices=(None, None, "r"), axes=ROS), header=False, sep=" ")
    with pytest.warns(UserWarning, match="device=|up=") as caught:
        assert load(tum).device.values.tolist() == ["head"]
    assert len(caught) == 2
    assert_true(load(tum, device="right", up="z", forward="x"), ["right"])

    with pytest.warns(UserWarning, match="left moves, but.*never tracked"):
        load(wide().assign(LeftHandTracking=False))
    with pytest.warns(UserWarning, match="line 5, whose label"):
        load(edited(text(long()), 5, lambda line: line.replace("head", "haed")))

    with pytest.warns(UserWarning, match="no rotation for the (head|left|right)"):
        load(wide("x y z a b c d"))
    with pytest.warns(UserWarning, match="jumps by 40 s at line 62"):
        load(wide(time=dates("%H%M%S%f", "2024-01-01 10:10:59")))

    swapped = wide(devices=("head", "right", "left"))
    with pytest.warns(UserWarning, match="sides are swapped"):
        load(swapped)
    assert_true(load(swapped, device={"left": "right", "right": "left"}))


@pytest.mark.parametrize("label", ["HandR", "Controller_R", "R"])
def test_a_right_hand_needs_no_left_one(load, label):
    assert_true(load(wide(devices=("Head", None, label))), ["head", "right"])


@pytest.mark.parametrize("word", ["Tool", "Pole", "Wheel", "Root", "Visor"])
def test_a_plain_word_is_not_spelled_out_of_letters(load, word):
    with pytest.warns(UserWarning, match="a position that names no device"):
        motion = load(wide(devices=(word, "left", "right")), handedness="left")
    assert_true(motion, ["left", "right"])


def test_a_rotation_or_flag_with_no_device_is_the_only_device_s(load):
    head = wide(devices=("head", None, None)).rename(columns=lambda n: n.replace("head_q", "q"))
    assert_true(load(head, handedness="left"), ["head"])
    assert load(head.assign(isTracked=TIME < 1), handedness="left").lost_poses == 60


def test_unreal_s_angles_may_be_named_by_axis(load):
    table = wide("LocX LocY LocZ RotX RotY RotZ", axes=UNREAL, form="rotator", scale=100)
    assert_true(load(table, rotation="zyx"))


@pytest.mark.parametrize(
    "axes", [np.diag([1.0, -1, -1]), np.array([[0, 0, -1.0], [1, 0, 0], [0, -1, 0]])]
)
def test_an_axis_may_point_down(load, axes):
    with pytest.warns(UserWarning, match="up to be '-[yz]'"):
        assert_true(load(wide(axes=axes)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (wide().assign(isTracked=TIME < 1), "'isTracked', for want of a device"),
        (long(("", "left", "right")), "120 poses with no label"),
        (wide(scale=1 / 0.0254), "'in' fits too"),
        (wide("x y z qx qy qz"), "'head_qz' lacks a part"),
        (wide().round({f"{d}_{axis}": 1 for d in DEVICES for axis in "xyz"}), "rounded to 0.1 m"),
        (text(wide(devices=(None, None, "r"), scale=100), header=False), "moves at .* m/s"),
        (
            wide("x y z", ("position", "velocity", "target_position")),
            "took this for a game's log",
        ),
        (wide("x y z", ("position", "goal_position", None)), "no rotation for the device"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_may_be_misread_warns(load, content, message):
    with pytest.warns(UserWarning, match=".") as caught:
        load(content)
    assert any(re.search(message, str(warning.message)) for warning in caught)


def test_a_named_vector_may_be_lost_but_not_unclear(load):
    table = TO_STRING.copy()
    table.loc[5, "leftLocation"] = "X=nan Y=nan Z=nan"
    assert load(table).lost_poses == 1
    for cell in ("X=1,234.5 Y=1 Z=2", "X=1,234 Y=1.5 Z=2", "X=1 Y=2"):
        table.loc[5, "leftLocation"] = cell
        with pytest.raises(lt.FormatError, match="line 7: column 'leftLocation'"):
            load(table)


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            [cell] * 7
            for cell in ("", "NaN", "n/a", "-", "null", "-Infinity", 0, -999, "3.402823E+38")
        ),
        [0, 0, 0, 0, 0, 0, 1],
        [3, 1, 4, 0, 0, 0, 0],
        [3, 0, 4, 0, 0.7071068, 0, 0.7071068],  # parked at the rig's origin
    ],
    ids=str,
)
def test_lost_tracking_in_every_spelling(load, spelling):
    table = wide().astype(object)
    table.iloc[[0, 1, 40, 41, 42, 119], 8:15] = spelling
    motion = load(table)
    assert np.argwhere(~motion.tracked.values).tolist() == [[i, 1] for i in (0, 1, 40, 41, 42, 119)]
    assert motion.lost_poses == 6
    assert_allclose(motion.position[42, 1], TRUTH.position[39, 1], atol=1e-6)


def test_flags_absent_rows_and_frozen_poses_are_losses_too(load):
    lost = (np.arange(120) >= 40) & (np.arange(120) < 70)
    frozen, absent = wide(), long()
    frozen.iloc[40:70, 8:15] = frozen.iloc[39, 8:15].to_numpy()
    for motion in (
        load(wide().assign(LeftIsTracked=~lost)),
        load(wide().assign(left_tracking_status=np.where(lost, "Not tracked", "OK"))),
        load(wide().assign(left_not_tracked=lost)),
        load(wide().assign(left_emulatedPosition=lost)),
        load(wide().assign(leftTrackingState=np.where(lost, "Rotation", "Position, Rotation"))),
        load(wide().assign(left_tracking=np.where(lost, "Running_OutOfRange", "Running_OK"))),
        load(absent[~(lost[absent.index] & (absent.device == "left"))]),
        load(frozen, frozen_after=0.2),
    ):
        assert (motion.tracked.values == np.c_[lost | True, ~lost, lost | True]).all()
    assert load(frozen).tracked.all()


def test_flips_repeats_and_dropped_frames_are_counted(load):
    table = wide()
    table.iloc[:, [4, 5, 6, 7, 11, 12, 13, 14, 18, 19, 20, 21]] = TRUTH.rotation.values.reshape(
        120, -1
    ) * np.tile((-1, -1, 1, 1), 3)
    table.iloc[20:30, 4:8] *= -1
    motion = load(table.iloc[[*range(50), 49, 49, *range(53, 120)]])
    assert (motion.sign_flips, motion.repeated_frames_dropped, motion.dropped_frames) == (2, 2, 3)
    assert_schema(motion)


def test_a_folder_puts_devices_on_one_clock(tmp_path):
    rows = {
        "Head.csv": slice(None),
        "P1_LeftHand.tsv": slice(None, None, 2),
        "right.txt": slice(10, None),
    }
    for device, (name, own) in zip(DEVICES, rows.items(), strict=True):
        table = long().query(f"device == '{device}'").drop(columns="device")
        (tmp_path / name).write_text(text(table.assign(t=table.t + 100)[own]))
    (tmp_path / "notes.txt").write_text("nothing happened")
    motion = lt.load(tmp_path)
    assert (~motion.tracked).sum("time").values.tolist() == [0, 1, 10]
    error = abs(motion.position.values - TRUTH.position.values).max(axis=2)
    assert (
        error[motion.tracked.values].max() < 5e-4
    )  # of a straight line over a thirtieth of a second
    (tmp_path / "right.txt").write_text(text(table))
    with pytest.raises(lt.FormatError, match="no time in common"):
        lt.load(tmp_path)


def test_controls_come_along(load):
    ramp = np.linspace(0, 1, 120)
    motion = load(
        wide().assign(
            LeftTrigger=ramp,
            right_grip=ramp,
            LeftStickX=ramp,
            LeftStickY=-1,
            RightButtonA=ramp > 0.5,
        )
    )
    assert_allclose(motion.trigger, np.c_[0 * ramp, ramp, 0 * ramp], atol=1e-7)
    assert_allclose(motion["squeeze"].sel(device="right"), ramp, atol=1e-7)
    assert_allclose(motion.thumbstick.sel(device="left")[-1], (1, -1))
    assert motion.buttons.sel(button="primary").sum("time").values.tolist() == [0, 0, 60]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            edited(PLAIN, 9, lambda line: line.replace(",", ",oops", 1)),
            "line 9: column 'head_x' is 'oops",
        ),
        (edited(PLAIN, 9, lambda line: line[line.index(",") :]), "line 9: column 'time' is empty"),
        (edited(PLAIN, 99, lambda line: line + ",1"), "line 99 has 23 cells"),
        (edited(PLAIN, 9, lambda line: line[: line.rindex(",")]), "line 9 has 21 cells"),
        (PLAIN + "".join(BODY), "backwards at line 122"),
        (PLAIN.replace(".", ","), "both the separator and the decimal mark"),
        (text(wide(time={"ms": [f"{t:,}" for t in whole(1e3, 1000)]})), "thousands separators"),
        (wide("x y z rx ry rz rw").assign(head_rw=90), "no quaternion"),
        (PLAIN.replace("left_x", "head_x"), "name the same thing"),
        ("a,b,c\n1,2,3\n4,5,6\n", "no position columns among 'a', 'b', 'c'"),
        ("Dear reader,\nthis is a letter.\n", "not a recording"),
        (HEAD + BODY[0], "only one frame"),
        ("1," * 5000 + "\n", "4,096 columns"),
        ("t,x,y,z" + ",a" * 4000 + "\n" + "1\n" * 9000, "lines are shorter"),
        (edited(PLAIN, 90, lambda line: line.replace(",", ";")), "line 90 has another separator"),
        ("1" * 2**21, "no row ends"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_a_bad_table_names_its_fault(load, content, message):
    with pytest.raises(lt.FormatError, match=message):
        load(content)


def test_too_many_title_rows_are_named_as_the_fault(load):
    with pytest.raises(lt.FormatError, match="title_rows is 500"):
        load(PLAIN, title_rows=500)


def test_a_wrong_argument_is_not_blamed_on_the_file(load):
    with pytest.raises(ValueError, match="Did you mean 'cm'") as caught:
        load(PLAIN, length_unit="cms")
    assert not isinstance(caught.value, lt.FormatError)


def test_csv_comes_back_as_it_was_saved(tmp_path):
    for motion in (TRUTH, lt.Step().motion(50), lt.example_motion().sel(device=["left"])):
        motion = motion.assign(tracked=motion.tracked & (motion.time != motion.time[5]))
        lt.save_csv(motion, tmp_path / "take.csv", overwrite=True)
        xr.testing.assert_allclose(lt.load(tmp_path / "take.csv"), motion, atol=1e-8)
    assert pd.read_csv(tmp_path / "take.csv").shape == (motion.sizes["time"], 10)
    later = (tmp_path / "take.csv").read_text().replace(",1\n", ",2\n")
    (tmp_path / "take.csv").write_text(later)
    with pytest.raises(lt.FormatError, match="version is 2"):
        lt.load(tmp_path / "take.csv")


@settings(max_examples=150)
@given(
    st.sampled_from(["plain", "long", "german vectors", "iso dates", "american dates", "blanks"]),
    st.lists(
        st.tuples(
            st.integers(0, 3000), st.integers(0, 30), st.text('01.,;e-"()[ \n\0#x', max_size=4)
        ),
        max_size=5,
    ),
)
def test_a_damaged_table_is_refused_or_valid(load, name, damage):
    content = (LABS[name] if isinstance(LABS[name], str) else text(LABS[name]))[:3000]
    for place, length, new in damage:
        content = content[:place] + new + content[place + length :]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        try:
            motion = load(content)
        except lt.FormatError:
            return
    assert_schema(motion)
