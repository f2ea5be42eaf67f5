"""Models as JSON and for Unity. tests/slow/test_unity.py compiles and runs the C#."""

import json
import re
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import locotune as lt
from locotune.cli import main
from locotune.core.model import MODELS

PAIRED = xr.DataArray([1.0, 2.0], {"set": ["soft", "hard"]}, "set")
ELABORATE = [
    lt.PDHand(
        frequency=0.1 + 0.2, side="left", initial={"velocity": (1, 0, 0)}, feed_forward=False
    ),
    lt.PIDHand(kd=[30, 40], kp=np.array([400.0]), max_acceleration=[10, np.inf]),
    lt.JointHand(mass=PAIRED, inertia=PAIRED),
    lt.SpringClimb(
        scene=lt.scenes.Scene(lt.shapes.Plane(), type=lt.shapes.Pole(x=[1, 2], combine="maximum")),
        drag=lt.PiecewiseDrag([(0, 0.15), ([1, 2], 0.03), (3, 0)]),
        cube=lt.Cube(mass=2),
        initial={"left": {"position": (0, 1, 0)}, "touching": (True, False)},
    ),
    lt.GorillaClimb(scene=lt.scenes.Wall(distance=2), velocity_history=5),
    lt.WallJumper(scene=lt.terrain.Wall(), goal=lt.Goal(bottom=-np.inf, top=3), air_jumps=2),
    lt.WallJumper(scene=lt.terrain.TileMap("#S.#\n####", tile_size=2), initial={"facing": -1}),
    lt.SlopeWalker(scene=lt.terrain.Terrain(polyline=[(-1, 0), (9, 1)], boxes=[(2, 2, 3, 3)])),
    lt.controls.Timeline(move=[(0, 1), (2, [0, 0.5])], jump=[(0.5, 0.3)]),
]
NEED_ARGUMENTS = (lt.PiecewiseDrag, lt.terrain.Terrain, lt.terrain.TileMap)


def public_defaults():
    for module in (lt, lt.gestures, lt.scenes, lt.shapes, lt.controls, lt.terrain):
        for cls in (getattr(module, name) for name in module.__all__):
            if getattr(cls, "parameters", None) and cls not in NEED_ARGUMENTS:
                yield cls()


@pytest.mark.parametrize("model", [*public_defaults(), *ELABORATE], ids=lambda m: type(m).__name__)
def test_a_model_comes_back_from_json(model):
    text = lt.export.to_json(model)
    json.loads(text, parse_constant=pytest.fail)  # no bare Infinity, which other parsers refuse
    assert lt.export.from_json(text) == model


def test_json_keeps_the_order_of_a_grid_and_goes_through_a_file(tmp_path):
    lt.export.to_json(ELABORATE[1], path := tmp_path / "hand.json")
    xr.testing.assert_identical(lt.sweep(lt.export.from_json(path)), lt.sweep(ELABORATE[1]))
    with pytest.raises(FileExistsError):
        lt.export.to_json(lt.PDHand(), path)
    path.write_bytes(path.read_text().encode("utf-16"))
    assert lt.export.from_json(str(path)) == ELABORATE[1]


def test_json_of_version_1_still_opens():
    text = """{"locotune_model_version": 1, "type": "WallJumper", "parameters": {"max_speed": 6,
        "scene": {"type": "terrain.Wall"},
        "goal": {"type": "Goal", "parameters": {"top": "Infinity"}}}}"""
    assert lt.export.from_json(text) == lt.WallJumper(
        max_speed=6, scene=lt.terrain.Wall(), goal=lt.Goal()
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"locotune_model_version": 2}, "version is 2.*Upgrade"),
        ({"type": "PDHnd"}, "Did you mean 'PDHand'"),
        ({"type": "os.system"}, "no type 'os.system'"),
        ({"parameters": {"frequncy": 1}}, "Did you mean 'frequency'"),
        ({"parameters": {"frequency": -1}}, "frequency is -1"),
        ({"parameters": [1]}, "dictionary of 'parameters'"),
        ({"frequency": 3}, "belong under 'parameters'"),
    ],
)
def test_bad_json_names_its_fault(change, message):
    with pytest.raises(lt.FormatError, match=message):
        lt.export.from_json(json.dumps({"locotune_model_version": 1, "type": "PDHand"} | change))


@pytest.mark.parametrize("name", MODELS)
def test_every_model_can_be_written_for_unity(name, tmp_path):
    scripted = MODELS[name]().component("unity") is not None
    for suffix in (".cs", ".txt"):
        says_so = pytest.warns(lt.export.NoScriptWarning, match="has no script")
        with nullcontext() if scripted or suffix == ".txt" else says_so:
            lt.export.unity(MODELS[name](), path := tmp_path / f"{name}{suffix}", rate=[90, 72])
        assert "Tuned for 72 and 90 Hz." in path.read_text()
    if name != "GorillaClimb":  # test_inspector_labels.py has its own
        labels = (key.replace("_", " ").title() for key in MODELS[name].parameters)
        assert all(label in path.read_text() for label in labels)
    script = path.with_suffix(".cs").read_text()
    if scripted:
        assert f"class {name} : MonoBehaviour" in script
        assert issubclass(MODELS[name], lt.Filter) or re.search(
            r"needs these settings of the .*Rigidbod", script
        )
    else:
        assert all(line.startswith("//") for line in script.splitlines())


@given(st.floats(1e-3, 1e6))
def test_a_value_reaches_the_script_to_the_last_bit(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "Exact.cs"
    lt.export.unity(lt.PDHand(frequency=value), path, overwrite=True)
    written = re.search(r"float frequency = (.*)f;", path.read_text())[1]
    assert np.float32(written) == np.float32(value)


def test_inspector_values_are_in_unity_s_axes(tmp_path):
    lt.export.unity(lt.GorillaClimb(hand_offset_z=0.02), tmp_path / "values.txt")
    assert re.search(r"Hand Offset Z +-0.02 ", (tmp_path / "values.txt").read_text())


def test_a_tuned_result_brings_its_rate(tmp_path):
    model = lt.PDHand(frequency=61)
    tuned = SimpleNamespace(model=model, metrics=lt.sweep(model, rate=[50, 90]))
    lt.export.unity(tuned, tmp_path / "Hand.cs")
    assert "Tuned for 50 and 90 Hz." in (tmp_path / "Hand.cs").read_text()


@pytest.mark.parametrize(
    ("model", "name", "message"),
    [
        (lt.PDHand(damping=[1, 2]), "Hand.cs", "damping has more than one value"),
        (lt.SpringClimb(drag=lt.ConstantDrag(value=[1, 2])), "Climb.cs", "drag_value has more"),
        (lt.PDHand(), "my hand.cs", "no name in C#"),
        (lt.PDHand(), "class.cs", "no name in C#"),
        (lt.PDHand(), "Rigidbody.cs", "another use for the name"),
        (lt.PDHand(), "Hand.py", "must end in .cs"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, model, name, message):
    with pytest.raises(ValueError, match=message):
        lt.export.unity(model, tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_tune_hands_its_answer_to_unity(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tune = ["tune", "PDHand", "Reach", "--rate", "50,90", "--evaluations", "200"]
    assert main([*tune, "--format", "unity", "-o", "best.json"]) == 0
    printed = capsys.readouterr().out
    assert main([*tune, "-o", "TunedPDHand.cs"]) == 0
    written = (tmp_path / "TunedPDHand.cs").read_text()
    assert main(["export", "best.json", "-o", "TunedPDHand.cs", "--force"]) == 0
    assert printed == written == (tmp_path / "TunedPDHand.cs").read_text()
    assert f"damping = {np.float32(lt.export.from_json('best.json').damping)!s}f;" in written
    assert "Tuned for 50 and 90 Hz." in written


@pytest.mark.parametrize(
    ("more", "message"),
    [(["-o", "my hand.cs"], "no name in C#"), (["gravity=0,9", "-o", "A.cs"], "several values")],
)
def test_tune_refuses_a_script_before_it_searches(tmp_path, monkeypatch, capsys, more, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(lt, "tune")
    assert main(["tune", "PDHand", "Reach", *more]) == 1
    assert message in capsys.readouterr().err


def test_a_rate_is_not_dropped_from_json_in_silence(tmp_path, capsys):
    assert main(["export", "PDHand", "--rate", "90", "-o", str(tmp_path / "hand.json")]) != 0
    assert "holds no rate" in capsys.readouterr().err
