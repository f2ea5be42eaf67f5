"""Files in the layouts of real loggers, against the figures that they were made from."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import locotune as lt
from test_formats import load_with_doubts
from test_motion import assert_schema

FOLDER = Path(__file__).parent / "data/awkward"
CASES = json.loads((FOLDER / "expected.json").read_text())


def assert_figures(motion, expected):
    assert motion.sizes["time"] == expected["frames"]
    assert_allclose(motion.time[-1], expected["duration_s"], rtol=0.01)
    assert list(motion.device.values) == [d for d in ("head", "left", "right") if expected[d]]
    for device in motion.device.values:
        own = motion.sel(device=device)
        position, tracked = own.position.values, own.tracked.values
        path = np.linalg.norm(np.diff(position, axis=0), axis=1)[tracked[1:] & tracked[:-1]].sum()
        assert_allclose(path, expected[device]["path_length_m"], rtol=0.05)
        height = np.median(position[tracked, 1])
        assert_allclose(height, expected[device]["median_height_m"], atol=0.01)


@pytest.mark.parametrize("name", [name for name in CASES if "refusal" not in CASES[name]])
def test_an_awkward_file_reads_right(name):
    case = CASES[name]
    motion, doubts = load_with_doubts(FOLDER / name, **case["arguments"])
    assert_schema(motion)
    if "expected" in case:
        assert_figures(motion, case["expected"])
    for device, rotation in case.get("first_rotation_xyzw_openxr", {}).items():
        first = Rotation.from_quat(motion.rotation.sel(device=device).values[0])
        assert np.degrees((first * Rotation.from_quat(rotation).inv()).magnitude()) < 2
    if "right_lost" in case:
        assert (~motion.tracked.sel(device="right")).sum() == case["right_lost"]
    if "right_joints_tracked" in case:
        joints = motion.joint_tracked.sel(hand="right").all("time")
        assert joints.sum() == case["right_joints_tracked"]
    assert motion.inferred_up.startswith(case.get("inferred_up", ""))
    if "warning" in case:
        assert case["warning"] in " ".join(doubts)
    else:
        assert all("Settle it with" in doubt for doubt in doubts)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (name, case[key])
        for name, case in CASES.items()
        for key in case.keys() & {"refusal", "without_arguments_refusal"}
    ],
)
def test_an_awkward_file_is_refused_by_name(name, message):
    with pytest.raises(lt.FormatError, match=message):
        lt.load(FOLDER / name)
