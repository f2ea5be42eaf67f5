"""The fingertip's notebook on real hand tracking. Other tests run it on its synthetic stand-in."""

import matplotlib.pyplot as plt
import nbformat
import pytest

from pages import ROOT


@pytest.mark.parametrize("name", ["hololens-right.csv", "iwer-quest3.json"])
def test_it_steadies_a_real_fingertip(name, shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HAND_RECORDING", str(shared / "recordings" / name))
    names = {}
    cells = nbformat.read(ROOT / "notebooks/steady_fingertip.ipynb", as_version=4).cells
    exec("\n".join(cell.source for cell in cells if cell.cell_type == "code"), names)
    plt.close("all")
    best = names["best"]
    assert best.model.joint == "index_tip"
    assert best.metrics.shake < 0.9 * names["raw"].shake
    assert best.metrics.lag == pytest.approx(20, abs=4)  # it is searched on half of the take
