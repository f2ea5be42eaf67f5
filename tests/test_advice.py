"""Each refusal and warning of a table, followed to the letter, leads to the right motion."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import locotune as lt
from random_tables import study
from test_formats import load_with_doubts
from test_tables import (
    BODY,
    DEVICES,
    HEAD,
    PLAIN,
    ROS,
    TIME,
    TRUTH,
    assert_true,
    dates,
    long,
    person,
    text,
    wide,
)

AS_PRINTED = {}  # the message's own example is to be used
ONE = {"handedness": "left", "up": "y"}  # what a file of one device cannot tell
NUMBERED = dict(zip("123", DEVICES, strict=True))
ROWS = np.arange(120)
LOST = (ROWS >= 40) & (ROWS < 70)


def only(label, device="right", **how):
    return wide(devices=[label if own == device else None for own in DEVICES], **how)


def beside(table, *others):
    return pd.concat([table, *(other.drop(columns="time") for other in others)], axis=1)


def players(table=None, column="player", by_time=True):
    table = wide() if table is None else table
    other = (
        table + 3 * table.columns.str.fullmatch(r"(\w+_)?x")
        if "t" not in table
        else table.assign(x=table.x + 3)
    )
    both = pd.concat([table.assign(**{column: "A"}), other.assign(**{column: "B"})])
    return both.sort_index(kind="stable") if by_time else both


def renamed(**names):
    return wide().rename(columns=names)


# The file, what the message says, the arguments that it leads to, and those given from the start.
CASES = {
    "takes": (PLAIN + "".join(BODY[:50]), "holds 2 takes", AS_PRINTED),
    "takes of a long table": (pd.concat([long()[:90], long()]), "2 takes", {"take": 1}),
    "a pause": (pd.concat([wide()[:30], wide(time={"time": TIME + 60})]), "2 parts", {"take": 1}),
    "a time of day as a number": (
        wide(time=dates("%H%M%S%f", "2024-01-01 10:10:59")),
        "means 10:10:59",
        {"time_format": "%H%M%S%f"},
    ),
    "a dash": (
        wide(time=dates("%Y-%m-%d %H:%M:%S-%f")),
        "not a time",
        {"time_format": "%Y-%m-%d %H:%M:%S-%f"},
    ),
    "a clock at fault": (wide(time={"time": TIME - 0.03 * (ROWS == 9)}), "at fault", {"rate": 60}),
    "a clock that stands": (wide(time={"time": 0 * TIME}), "never goes forward", {"rate": 60}),
    "an odd unit of time": (
        wide(time={"time": TIME / 86400}).astype({"time": str}),
        "no usual rate",
        {"time_unit": "days"},
    ),
    "a coarse clock": (wide(time={"time": TIME.round(1)}), "coarser.*`jitter`", {"rate": 60}),
    "a rounded clock": (wide(time={"time": TIME.round(2)}), "rounded to 10 ms", {"rate": 60}),
    "two players": (players(), "'player'", AS_PRINTED),
    "two players by another name": (players(column="kart"), "'kart'", AS_PRINTED),
    "two players in turn": (players(by_time=False), "'player'", AS_PRINTED),
    "two players of a long table": (players(long()), "'player'", AS_PRINTED),
    "numbered rows": (
        long((7, 8, 9), "id"),
        "If those are devices",
        {"device": dict(zip("789", DEVICES, strict=True))},
    ),
    "numbered columns": (
        wide(devices="123", name="{1}{0}"),
        "which devices '1', '2', '3'",
        {"device": NUMBERED},
    ),
    "swapped letters": (wide("x y z rx ry rz rw", "hrl", "{}{}"), "sides are swapped", AS_PRINTED),
    "swapped rows": (long(("head", "right", "left")), "sides are swapped", AS_PRINTED),
    "swapped by the user": (
        wide(devices="123", name="{1}{0}"),
        "sides are swapped",
        AS_PRINTED,
        {"device": NUMBERED | {"2": "right", "3": "left"}},
    ),
    "an unknown head": (
        wide(devices=("Visor", "left", "right")),
        "names no device",
        AS_PRINTED,
        ONE,
    ),
    "an unknown word": (
        wide(devices=("head", "left", "RightPaddle")),
        "took 'RightPaddle'",
        AS_PRINTED,
    ),
    "rival labels": (
        pd.concat([long(), long(("", "", "right_hand"))[2::3]])
        .replace({"right": "hand_right"})
        .sort_index(kind="stable"),
        "could each be",
        AS_PRINTED,
    ),
    "a name twice": (
        text(beside(wide(), only("head", "left").iloc[:, :2])),
        "same thing",
        AS_PRINTED,
    ),
    "a label that is not there": (
        long(),
        "Did you mean 'left'",
        {"device": {"left": "left"}},
        {"device": {"lfet": "left"}},
    ),
    "a value that is not there": (
        players(),
        "holds 'A', 'B'",
        {"where": {"player": "a"}},
        {"where": {"player": 1}},
    ),
    "a take that is not there": (PLAIN, "holds 1", {"take": 0}, {"take": 1}),
    "unknown angles": (
        renamed(left_qx="left_a", left_qy="left_b", left_qz="left_c", left_qw="left_d"),
        "no rotation for the left",
        {
            "columns": {
                f"left_{old}": f"left_q{new}" for old, new in zip("abcd", "xyzw", strict=True)
            }
        },
    ),
    "no w": (renamed(left_qw="scalar"), "lacks a part", {"columns": {"scalar": "left_qw"}}),
    "no quaternion": (
        wide("x y z rx ry rz", form="euler").assign(head_rw=90),
        "no quaternion",
        {"columns": {"head_rw": None}},
    ),
    "nobody's flag": (
        wide().assign(isTracked=~LOST),
        "want of a device",
        {"columns": {"isTracked": None}},
    ),
    "another kind of flag": (
        wide().assign(left_active=False),
        "never tracked",
        {"columns": {"left_active": None}},
    ),
    "strange words": (wide().assign(left_status="Level 3"), "not understood", AS_PRINTED),
    "strange numbers": (wide().assign(left_status=70 + LOST), "not understood", AS_PRINTED),
    "a status of no error": (wide().assign(left_status=0), "not understood", AS_PRINTED),
    "inches": (wide(scale=1 / 0.0254), "'in' fits too", {"length_unit": "in"}),
    "another order": (
        wide("x y z rx ry rz", axes=np.eye(3), form="radians"),
        "Unity's order",
        {"rotation": "xyz", "angle_unit": "rad"},
    ),
    "a wrong unit": (wide(scale=100), "out of reach", {"length_unit": "cm"}, {"length_unit": "m"}),
    "a wrong clock": (
        wide(),
        "nobody can",
        {"time_unit": "s"},
        {"time_unit": "ms", "length_unit": "m"},
    ),
    "a wrong axis": (wide(axes=ROS), "not that of an upright head", {"up": "z"}, {"up": "y"}),
    "names in the wrong order": (
        wide("x y z qw qx qy qz"),
        "against the header",
        {"rotation": "xyzw"},
    ),
    "a doubtful time unit": (wide(time={"time_ms": TIME}), "name says so", {"time_unit": "s"}),
    "more cells than names": (
        HEAD + "".join(BODY).replace("\n", ",1\n"),
        "name every column",
        {"columns": [*wide(), None]},
    ),
    "no clock": (renamed(time="aika"), "usual name for the time", {"time_column": "aika"}),
    "no clock at all": (wide().drop(columns="time"), "evenly spaced", {"rate": 60}),
    "a clock of frames": (wide(time={"time": ROWS}), "like a frame number", {"rate": 60}),
    "a column that is not there": (
        renamed(time="aika"),
        "Did you mean 'aika'",
        {"time_column": "aika"},
        {"time_column": "aiak"},
    ),
    "a wrong format of time": (
        wide(time=dates("%H:%M:%S-%f")),
        "Mend time_format",
        {"time_format": "%H:%M:%S-%f"},
        {"time_format": "%H:%M:%S"},
    ),
    "no header": (text(wide(), header=False), "no header", {"columns": [*wide()]}),
    "too few names": (PLAIN, "has 21 names", {"columns": [*wide()]}, {"columns": [*wide()][1:]}),
    "no z": (renamed(left_z="depth"), "lacks a part", {"columns": {"depth": "left_z"}}),
    "nobody's x and y": (
        renamed(head_x="x", head_y="y", head_z="depth"),
        "so it was left out",
        {"columns": {"x": "head_x", "y": "head_y", "depth": "head_z"}},
    ),
    "unknown labels": (
        long(("Visor", "A", "B")),
        "cannot tell which of",
        {"device": dict(zip(("Visor", "A", "B"), DEVICES, strict=True))},
    ),
    "one unknown label": (
        long(("Visor", "left", "right")),
        "left out 'Visor'",
        {"device": {"Visor": "head"}},
    ),
    "names of two units": (
        renamed(head_x="head_x_cm", head_y="head_y_m"),
        "different units",
        {"length_unit": "m"},
    ),
    "angles that are a quaternion": (
        wide(),
        "has 4 rotation columns",
        {"rotation": "xyzw"},
        {"rotation": "euler"},
    ),
    "forward that is up": (wide(), "two axes", {"forward": "z"}, {"forward": "y"}),
    "too many title rows": (PLAIN, "leaves none", {"title_rows": 0}, {"title_rows": 500}),
    "a clock that is too quick": (
        wide(scale=1000),
        "too fast even for millimetres",
        {"time_unit": "s"},
        {"time_unit": "ms"},
    ),
    "an odd separator": (PLAIN.replace(",", "~"), "no rows of numbers", {"separator": "~"}),
}


def complaints(path, **arguments):
    try:
        return load_with_doubts(path, **arguments)[1]
    except lt.FormatError as error:
        return [str(error)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "take.csv"


@pytest.mark.parametrize("name", CASES)
def test_advice_leads_to_the_right_motion(path, name):
    content, message, remedy, first = (*CASES[name], {})[:4]
    path.write_text(content if isinstance(content, str) else text(content))
    said = next(own for own in complaints(path, **first) if re.search(message, own))
    if remedy is AS_PRINTED:
        examples = re.findall(r"(\w+)=(\{.*?\}|\d)", said)
        argument, example = examples[-1 if "not understood" in said else 0]
        remedy = {argument: ast.literal_eval(example)}
    assert f"{next(iter(remedy))}=" in said or next(iter(remedy)) in first
    assert_true(lt.load(path, **first | remedy))


def test_advice_to_use_a_dataframe_works_too(path):
    shuffled = wide().iloc[[*range(9), 10, 9, *range(11, 120)]]
    assert "sorted by time" in complaints(shuffled)[0]
    assert_true(lt.load(shuffled.sort_values("time")))
    nameless = players().drop(columns="player")
    assert "frame.iloc[0::2]" in complaints(nameless)[0]
    assert_true(lt.load(nameless.iloc[0::2]))


@pytest.mark.parametrize(
    "other",
    [
        only("Wand_1", "left"),
        only("Wand2", "left"),
        only("Wand_tip", "left"),
        only("right", "left"),
        only("LeftPaddle", "left"),
        only("", "left"),
        only("Cube", "left").assign(Cube_x="oops", Cube_qw=7),
        beside(only("Cube", "left"), only("Cube", "head")),
        only("Cube", "left").drop(columns="Cube_z"),
    ],
    ids=lambda table: table.columns[1],
)
def test_a_named_body_leaves_the_other_columns_alone(other):
    table = beside(other[["time"]], other, only("Wand"))
    assert_true(lt.load(table, device={"Wand": "right"}, **ONE), ["right"])


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("LeftEye", "RightEye"),
        ("left_origin", "right_origin"),
        ("dLeft", "dRight"),
        ("left_bias", "right_bias"),
        ("STERl", "STERr"),
        ("ASIS_L", "ASIS_R"),
    ],
)
def test_not_all_that_has_a_side_is_a_hand(left, right):
    table = beside(only("head", "head"), wide("x y z", (None, left, right)))
    assert_true(load_with_doubts(table, **ONE)[0], ["head"])


@pytest.mark.parametrize(
    ("name", "tracked", "lost"),
    [
        ("LeftTrackingState", 3, 2),
        ("LeftTrackingState", 15, 0),
        ("LeftTrackingStatus", 2, 1),
        ("left_tracking_result", 200, 201),
        ("LeftStatus", 200, 201),
        ("LeftStatus", 1, 0),
        ("left_tracking_flags", 15, 3),
        ("LeftHandStatus", "Tracked", "Lost"),
        ("LeftHandState", "Tracked", "InertialOnly"),
        ("LeftIsDataHighConfidence", True, False),
        ("left_confidence", "High", "Low"),
    ],
)
def test_a_state_marks_lost_poses(name, tracked, lost):
    motion = lt.load(wide().assign(**{name: np.where(LOST, lost, tracked)}))
    assert (motion.tracked.values == np.c_[LOST | True, ~LOST, LOST | True]).all()


def test_other_states_mark_nothing():
    assert_true(
        lt.load(wide().assign(LeftState=1 * LOST, RightState=np.where(LOST, "Grab", "None")))
    )
    with pytest.warns(UserWarning, match="may say when tracking is lost"):
        assert_true(lt.load(wide().assign(LeftOpticalTracking=~LOST)))


@pytest.mark.parametrize(("tick", "rate"), [(0.015625, 90), (0.015625, 120), (1, 60)])
def test_a_coarse_clock_loses_no_pose(tick, rate):
    truth = person(5 * rate, rate)
    table = pd.DataFrame(truth.position.values[:, 2], columns=["right_x", "right_y", "right_z"])
    with pytest.warns(UserWarning, match="coarser than the rate"):
        motion = lt.load(
            table.assign(time=(truth.time + 0.4) // tick * tick), handedness="right", up="y"
        )
    assert_allclose(motion.position[:, 0], truth.position[:, 2])
    assert_allclose(np.diff(motion.time), 1 / rate, rtol=0.005)


def teleported(motion, times, move, devices=DEVICES):
    count = sum((motion.time >= time) * 1 for time in times) * motion.device.isin(devices)
    return motion.assign(position=motion.position + count * (motion.axis == "x") * move)


@pytest.mark.parametrize(("move", "devices"), [(4, DEVICES), (0.3, DEVICES), (0.5, ["right"])])
@pytest.mark.parametrize("rate", [30, 50, 200])
def test_a_sweep_does_not_chase_a_jump(tmp_path, move, devices, rate):
    calm = lt.resample(lt.example_motion().sel(time=slice(0, 8)), 120)
    lt.save(teleported(calm, (2.007, 5.03), move, devices), tmp_path / "take.h5")
    with pytest.warns(UserWarning, match="2 jumps that no hand can make"):
        motion = lt.load(tmp_path / "take.h5")
    chased = lt.load(tmp_path / "take.h5", jumps="keep")
    hand = lt.PDHand()
    usual, broken, wild = (
        lt.sweep(hand, own, rate=rate).position_max for own in (calm, motion, chased)
    )
    assert broken < 1.1 * usual < wild


def test_a_turn_of_the_whole_player_is_a_jump():
    table = wide()
    table.loc[60:, ["head_qx", "head_qy", "head_qz", "head_qw"]] = table.loc[
        0, "head_qx":"head_qw"
    ].to_numpy()
    with pytest.warns(UserWarning, match="one jump"):
        assert (~lt.load(table, handedness="left").tracked).sum("device").values.tolist() == (
            3 * (ROWS == 60)
        ).tolist()


def test_a_script_s_step_is_no_jump(tmp_path):
    lt.save(step := lt.Step(distance=1).motion(90), tmp_path / "step.h5")
    assert lt.load(tmp_path / "step.h5").equals(step)


def test_no_random_table_loads_wrong_without_a_warning(path):
    guessed, told = study([lt.example_motion().sel(time=slice(0, 6)), TRUTH], 16, path)
    assert not guessed["wrong"]
    assert told["right"] + told["right, warned"] == 16
