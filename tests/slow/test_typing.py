"""What an editor and a type checker make of a user's program."""

import sys

import jedi
import pytest

import generate
import locotune as lt
from locotune.core.parameters import Parameterized

MODULES = {"lt": lt} | {
    f"lt.{name}": getattr(lt, name)
    for name in ("aims", "controls", "gestures", "scenes", "shapes", "terrain")
}
CLASSES = {
    f"{prefix}.{name}": cls
    for prefix, module in MODULES.items()
    for name in module.__all__
    if isinstance(cls := getattr(module, name), type)
    and issubclass(cls, Parameterized)
    and cls.parameters
}
PROGRAM = """
import numpy as np
import locotune as lt

wall = lt.scenes.Wall(distance=np.linspace(0.4, 0.6, 3))
lt.sweep(lt.SpringClimb(climb_force=[500, 900], scene=wall, drag=lt.ConstantDrag(value=0.1)))
space = lt.PDHand(frequency=lt.Range(5, 200, log=True), side="left", feed_forward=False)
best = lt.tune(space, lt.Reach(distance=0.3), minimize="position_rms")
lt.export.unity(best.model, "Hand.cs")
lt.Rig(ray=lt.BezierRay(sample_count=30)).events(lt.simulate(lt.Rig()))
lt.PDHand(frequncy=3)  # type: ignore[call-arg]
lt.WallJumper(scene="Flat")  # type: ignore[arg-type]
"""


@pytest.mark.parametrize("name", CLASSES)
def test_an_editor_completes_every_parameter(name):
    project = jedi.Project(generate.PAGE.parents[1] / "python")
    offered = jedi.Script(f"import locotune as lt\n{name}(", project=project).complete()
    assert {f"{p}=" for p in CLASSES[name].parameters} <= {each.name for each in offered}


def test_mypy_accepts_a_right_program_and_catches_mistakes(call, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    assert "Success" in call(sys.executable, "-m", "mypy", "--strict", "program.py", cwd=tmp_path)


def test_the_stubs_are_sound(call, tmp_path):
    assert "Success" in call(sys.executable, "-m", "mypy", "--cache-dir", tmp_path, "python")
