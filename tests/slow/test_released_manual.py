"""Every example of the first release's manual and notebooks still runs."""

import gc
import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

EXAMPLES = json.loads((Path(__file__).parents[1] / "released/examples.json").read_text())


@pytest.mark.filterwarnings("ignore:Animation was deleted")
@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in EXAMPLES[page]:
        exec(compile(block, page, "exec"), names)
    plt.close("all")
    assert "lt" in names
    names.clear()
    gc.collect()
