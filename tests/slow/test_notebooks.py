"""`explore` in JupyterLab in a real browser. test_site.py runs the notebooks themselves."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

import locotune as lt

PATIENCE = 60  # s


@pytest.fixture
def lab(tmp_path):
    """The address of explore.ipynb in a JupyterLab of our own, which keeps to `tmp_path`."""
    cell = nbformat.v4.new_code_cell("import locotune as lt\nlt.explore(lt.PDHand(), lt.Reach())")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "explore.ipynb"
    )
    token, home = secrets.token_hex(), tmp_path / "jupyter"
    folders = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            record, deadline = home / f"jpserver-{server.pid}.json", time.monotonic() + PATIENCE
            while not (record.exists() and record.read_text().endswith("}")):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield f"{json.loads(record.read_text())['url']}lab/tree/explore.ipynb?token={token}"
        finally:
            server.terminate()


def test_a_dragged_slider_redraws_before_it_is_let_go(lab, unavailable, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("chromium is not installed")
    wait = {"timeout": 1000 * PATIENCE}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.set_default_timeout(wait["timeout"])
        page.goto(lab)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        page.wait_for_function(f"{session}?.kernel?.status == 'idle'")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        picture, lag = (
            page.locator("img.widget-image"),
            page.locator("tr:has-text('lag') td").nth(1),
        )
        default = float(lt.sweep(lt.PDHand(), lt.Reach()).lag)
        expect(lag).to_have_text(f"{default:.4g} ms", **wait)

        handle = page.locator(".noUi-handle").first
        handle.hover()
        spot = handle.bounding_box()
        page.mouse.down()
        for pixels in (40, 400):
            drawn = picture.get_attribute("src")
            page.mouse.move(spot["x"] - pixels, spot["y"] + spot["height"] / 2, steps=4)
            expect(picture).not_to_have_attribute("src", drawn, **wait)
        softest = float(lt.sweep(lt.PDHand(frequency=5), lt.Reach()).lag)
        expect(lag).to_have_text(f"{softest:.4g} ms", **wait)
        page.mouse.up()
        page.wait_for_function("document.querySelector('img.widget-image').naturalWidth == 700")
        page.screenshot(path=tmp_path / "explore.png")
