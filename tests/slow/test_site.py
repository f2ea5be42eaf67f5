"""`make docs` builds the manual with no warning. That is also where the notebooks run."""

import inspect
import re
import shutil
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright
from sphinx.util.inventory import InventoryFile

import locotune as lt
from locotune import cli
from pages import PAGES, ROOT

NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture(scope="module")
def site(call, require, tmp_path_factory):
    require("make")
    folder, tools = tmp_path_factory.mktemp("manual") / "site", Path(sys.executable).parent
    call(
        "make",
        "--assume-old=.venv/has-docs",
        "VENV=.venv",
        f"BIN={tools}",
        f"SITE={folder}",
        "docs",
    )
    return folder


def public_names(module, path):
    for name in module.__all__:
        yield f"{path}.{name}", (value := getattr(module, name))
        if inspect.ismodule(value):
            yield from public_names(value, f"{path}.{name}")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        if address := attributes.get("href") or attributes.get("src"):
            (self.links if tag == "a" else self.loads).append(urlsplit(address))


def test_every_public_name_is_in_the_reference_with_its_docstring(site):
    inventory = InventoryFile.loads((site / "objects.inv").read_bytes(), uri="").data
    listed = {name: item.uri for kind in inventory.values() for name, item in kind.items()}
    names = dict(public_names(lt, "locotune"))
    assert {"locotune.tune", "locotune.plot.heatmap", "locotune.maths.pi"} < names.keys()
    assert [name for name in names if name not in listed] == []
    words = {
        path.name: " ".join(re.findall(r"\w+", re.sub("<[^>]*>", "", path.read_text("utf-8"))))
        for path in site.glob("docs/api/*.html")
    }
    for name, value in names.items():
        if callable(value) or inspect.ismodule(value):
            assert value.__doc__, f"{name} has no docstring"
            opening = " ".join(re.findall(r"\w+", value.__doc__)[:4])
            assert opening in words[Path(urlsplit(listed[name]).path).name], name
    assert [
        name for name in cli.COMMANDS if f"usage locotune {name}" not in words["commands.html"]
    ] == []


def test_every_link_leads_somewhere_and_nothing_loads_from_the_network(site):
    pages = {path: Page(path) for path in site.rglob("*.html")}
    assert {site / page.relative_to(ROOT).with_suffix(".html") for page in PAGES} < pages.keys()
    for path, page in pages.items():
        assert [address for address in page.loads if address.netloc] == [], path
        for address in page.links + page.loads:
            if not address.scheme:
                target = (path.parent / unquote(address.path or path.name)).resolve()
                assert target.exists(), (path, address.path)
                assert not address.fragment or unquote(address.fragment) in pages[target].ids, (
                    path,
                    address.geturl(),
                )


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_runs_and_draws(path, site):
    nbformat.validate(source := nbformat.read(path, as_version=4))
    assert not any(cell.get("outputs") for cell in source.cells), "commit it without its output"
    notebook = nbformat.read(site.parent / "jupyter_execute/notebooks" / path.name, as_version=4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if "Warning" in output.get("text", "")] == []
    pictures = sum("image/png" in output.get("data", ()) for output in outputs)
    shown = Page(site / "notebooks" / f"{path.stem}.html").loads
    assert 0 < pictures == sum("_images/" in address.path for address in shown)


def test_a_reader_reaches_the_tutorial_and_finds_a_name(site, require):
    require("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page, errors = browser.new_page(offline=True), []
        page.on("pageerror", errors.append)
        page.goto((site / "index.html").as_uri())
        page.locator(".sidebar-tree").get_by_role("link", name="Tutorial").click()
        expect(page.locator("article h1")).to_contain_text("Tutorial")
        page.wait_for_function("[...document.images].every(image => image.naturalWidth > 0)")
        page.locator("input.sidebar-search").fill("retime")
        page.keyboard.press("Enter")
        expect(page.locator(".search-summary")).to_contain_text("Search finished", timeout=30_000)
        expect(page.get_by_role("link", name="locotune.retime", exact=True)).to_be_visible()
        assert errors == []
