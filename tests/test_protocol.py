"""Every verb works on every model, and on a subclass that is made outside the package."""

import ast
import contextlib
import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr

import locotune as lt
from cases import waving
from locotune.core.model import MODELS
from test_cli import run  # noqa: F401

PACKAGE = Path(lt.__file__).parent
BRIEF = {"evaluations": 16, "progress": False}


def outside(kind):
    """A subclass with nothing of its own, which pickle can find in this module."""
    name = f"My{kind.__name__}"
    if name not in globals():
        globals()[name] = type(kind)(name, (kind,), {"__module__": __name__})
    return globals()[name]


def short_input(model):
    """The first of these that the model takes, or else its own example."""
    for input in (
        lt.controls.Reactive(toward=-1, steer_back=-1, duration=1.5),
        lt.controls.Timeline(move=1, jump=[(0.3, 0.001), (0.8, 0.2)], duration=1.5),
        *[lt.aims.Aim(yaw_sway=5, select=[(0.1, 0.2)], right_stick=[(0.5, 1)], duration=0.8)]
        * ("select" in model.options()),
        *[waving(seconds=0.8)] * bool(model.demands()),
    ):
        with contextlib.suppress(TypeError):
            model.feed(input)
            return input
    return None


@pytest.fixture(params=list(MODELS))
def kind(request):
    return MODELS[request.param]


@pytest.mark.filterwarnings("ignore:up to .* of the sets")  # a short ray has no reach
def test_every_verb_takes_a_subclass(kind, tmp_path):
    """The subclass has only what it inherits, so this is a test of the model too."""
    own, input = outside(kind), short_input(kind())
    model, metric = own(), next(name for name in kind.metrics if not kind().lacks(name))
    name, span = next(iter(own.usual_ranges().items()))
    ranged = own(**{name: span})

    result, run = lt.sweep(model, input), lt.simulate(model, input)  # noqa: F811
    xr.testing.assert_equal(result, lt.sweep(kind(), input))
    assert result.model == own.__name__
    assert lt.sweep(model, {"a": input, "b": input})[metric].dims == ("motion",)
    assert lt.check(model, input).names == lt.check(kind(), input).names

    best = lt.tune(ranged, input, minimize=name, robust=False, **BRIEF)
    assert type(best.model) is own
    assert lt.sample(ranged, input, count=4)[name].size == 4
    assert lt.sensitivity(ranged, input, count=16, metrics=metric).sizes["parameter"] == 1
    assert lt.pareto(ranged, input, minimize=metric, maximize=name, population=8, **BRIEF).sizes[
        "set"
    ]
    assert type(lt.retime(model, input, to=60, vary=own.timed_names()[0], **BRIEF).model) is own
    assert lt.compare(model, run).agrees
    assert type(lt.fit(ranged, run, **BRIEF).model) is own
    assert name in lt.explore(model, input).sliders
    if model.loop(model.values, 50, "position") is None:
        with pytest.raises(TypeError, match="not linear"):
            lt.linearize(model)
    else:
        assert lt.linearize(model).stable == lt.stability(model)["stable"]
    if not model.demands():
        with pytest.raises(TypeError, match="Use tune"):
            lt.recommend(model, input)

    assert lt.export.from_json(lt.export.to_json(ranged)) == ranged
    assert lt.export.from_json(lt.export.to_json(best)) == best.model
    assert pickle.loads(pickle.dumps(ranged)) == ranged
    path = tmp_path / "Mine.cs"
    if kind().component("unity") is None:
        with pytest.warns(lt.export.NoScriptWarning, match=f"{own.__name__} has no script"):
            lt.export.unity(model, path)
    else:
        lt.export.unity(model, path)
        assert "class Mine : MonoBehaviour" in path.read_text()

    many = lt.simulate(own(**{name: [span.low, span.high]}), input)
    assert lt.plot.scene(model, run).has_data()
    assert len(lt.plot.fan(model, many).collections[0].get_segments()) == 2
    plt.close("all")


def test_a_run_on_frames_with_lost_tracking_matches_itself():
    hand = lt.PIDHand(interpolation=True)
    run = lt.simulate(hand, waving(seconds=1, lost=[(0.31, 0.52)]), frame_rate=90)  # noqa: F811
    assert lt.compare(hand, run).position_max < 1e-6


def test_a_model_matches_its_own_example(kind):
    comparison = lt.compare(kind(), lt.simulate(kind()))
    assert comparison.agrees, comparison


def test_the_command_line_takes_a_subclass(run):  # noqa: F811
    Path("mine.py").write_text("import locotune as lt\nclass MyHand(lt.PDHand): pass\n")
    assert "2 sets of MyHand" in run("sweep mine.py:MyHand take.h5 damping=1,2")[1]
    assert run("export mine.py:MyHand damping=2 -o hand.json")[0] == 0
    assert "Did you mean 'MyHand'" in run("export mine.py:MyHnd")[2]
    # In a new process, JSON alone must not bring the class in.
    command = [sys.executable, "-m", "locotune", "export", "hand.json", "-o", "Hand.cs"]
    refusal = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (refusal.returncode, "FILE.py:MODEL.json" in refusal.stderr) == (1, True)
    assert run("export mine.py:hand.json -o Hand.cs")[0] == 0
    assert "damping = 2f;" in Path("Hand.cs").read_text()


def test_json_tells_a_users_class_from_ours_of_the_same_name():
    first, second = (type("PDHand", (lt.PDHand,), {"__module__": __name__}) for _ in range(2))
    assert type(lt.export.from_json(lt.export.to_json(lt.PDHand()))) is lt.PDHand
    assert type(lt.export.from_json(lt.export.to_json(first()), classes=[first])) is first
    assert type(lt.export.from_json(lt.export.to_json(second()))) is second
    assert MODELS["PDHand"] is lt.PDHand


def test_json_keeps_a_value_that_is_only_the_parents_default():
    class Heavy(lt.PDHand):
        def __init__(self, **values):
            super().__init__(**{"frequency": 12} | values)

    assert lt.export.from_json(lt.export.to_json(Heavy(frequency=50))).frequency == 50


def test_the_first_releases_way_to_write_a_model_still_works():
    class Old(lt.Model, stepper="pd_hand"):
        def _feed(self, input):
            return lt.PDHand().feed(input)

    del MODELS["Old"]
    assert lt.sweep(Old(), lt.Step()).position_rms == lt.sweep(lt.PDHand(), lt.Step()).position_rms
    assert not lt.check(Old(), lt.Step())
    assert np.isfinite(lt.simulate(Old(), lt.Step()).position).all()


def sources(*without):
    for path in sorted(PACKAGE.rglob("*.py")):
        if (place := path.relative_to(PACKAGE)).parts[0] not in without:
            yield place.as_posix(), path.read_text(encoding="utf-8")


def test_nothing_outside_models_names_one():
    bases = {base for kind in MODELS.values() for base in kind.__mro__}
    names = {base.__name__ for base in bases if base.__module__.startswith("locotune.models")}
    names -= {"Filter", "HandLaw", "Planet", "Ray", "Rig", "Smoothing", "Tracker"}  # words too
    named = re.compile(rf"\b({'|'.join(names)})\b|(lt\.|`)(Planet|Rig)\b")
    found = [
        f"{place}: {line.strip()}"
        for place, text in sources("models", "_public.py", "_aliases.py", "toolkits")
        for line in text.splitlines()
        if named.search(line.replace("PDHand", "") if place.startswith("cli/") else line)
    ]
    assert found == []


def test_no_part_imports_the_package_itself():
    """import-linter has to ignore such an import, as it cannot tell it from a compiled module's."""
    for place, text in sources("cli", "__init__.py", "__main__.py"):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                assert "locotune" not in [alias.name for alias in node.names], place
            elif isinstance(node, ast.ImportFrom) and node.module == "locotune":
                for alias in node.names:
                    assert alias.name[0] == "_" or inspect.ismodule(getattr(lt, alias.name)), place
