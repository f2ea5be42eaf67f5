"""The manual's examples run, and what is generated is current."""

import gc
import re

import pytest

import generate
from locotune.core.model import MODELS
from pages import PAGES, ROOT, code_of, run_examples


@pytest.mark.filterwarnings("ignore:Animation was deleted")  # only a notebook would play it
@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=lambda path: path.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for picture, _ in run_examples(page, names):
        assert picture.exists(), "run docs/pictures.py"
    assert "lt" in names
    names.clear()
    gc.collect()


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


def test_the_generated_files_are_current():
    stale = [path for path, text in generate.generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run docs/generate.py"


def test_every_metric_is_defined_and_has_one_unit():
    page, units = (ROOT / "docs/metrics.md").read_text(encoding="utf-8"), {}
    for metric in (metric for model in MODELS.values() for metric in model.metrics.values()):
        assert re.search(rf"(?m)^\|[^|]*`{metric.name}`", page), metric.name
        assert units.setdefault(metric.name, metric.unit) == metric.unit, metric.name
