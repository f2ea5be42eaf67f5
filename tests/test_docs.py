"""The manual's examples run, and what is generated is current."""

import gc
import re

import pytest

import generate
import pictures
from locotune.core.model import MODELS
from pages import PAGES, ROOT, code_of, examples_of, run_examples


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


def test_the_readme_lists_every_page_and_the_notebooks_page_every_notebook():
    def linked(page):
        names = re.findall(r"(?m)^\| \[[^]]*\]\(([^)]*)\)", page.read_text(encoding="utf-8"))
        return {(page.parent / name).resolve() for name in names}

    assert linked(ROOT / "README.md") == {*PAGES[1:], ROOT / "CONTRIBUTING.md"}
    assert linked(ROOT / "docs/notebooks.md") == set(ROOT.glob("notebooks/*.ipynb"))


def test_every_picture_can_be_drawn_again_and_is_small():
    drawn = {path.resolve() for page in PAGES for _, paths in examples_of(page) for path in paths}
    others = {path.resolve() for page in PAGES for path in pictures.others_of(page)}
    assert {path.stem for path in others} == pictures.DRAWN_HERE.keys()
    assert drawn | others == set(ROOT.glob("docs/**/*.png"))
    assert [path.name for path in drawn | others if path.stat().st_size > 100_000] == []


def test_the_generated_files_are_current():
    stale = [path for path, text in generate.generated().items() if path.read_text("utf-8") != text]
    assert not stale, "run docs/generate.py"


def test_every_metric_is_defined_and_has_one_unit():
    page, units = (ROOT / "docs/metrics.md").read_text(encoding="utf-8"), {}
    for metric in (metric for model in MODELS.values() for metric in model.metrics.values()):
        assert re.search(rf"(?m)^\|[^|]*`{metric.name}`", page), metric.name
        assert units.setdefault(metric.name, metric.unit) == metric.unit, metric.name
