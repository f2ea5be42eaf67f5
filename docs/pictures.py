"""Draw the manual's pictures from synthetic motion: those of the pages named, or of all.

A picture that stands right after a block of Python is the figure that the block draws. Any other
is drawn by the function here that has its name.
"""

import contextlib
import io
import re
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image, ImageChops, ImageStat

import locotune as lt
from locotune import cli
from pages import PAGES, examples_of, run_examples

WIDTH = 680  # pixels, which a page shows unscaled
STYLE = {"figure.figsize": (6.8, 4), "figure.constrained_layout.use": True, "savefig.dpi": 100}


def command(line):
    """The picture that a command writes."""
    status = cli.main([*line.split(), "--force", "-o", "drawn.png"])
    assert status == 0, line
    return Image.open("drawn.png")


def heatmap():
    """What `locotune demo` draws, made low enough for the README's first screen."""
    grid = lt.PDHand(frequency=np.geomspace(5, 200, 256), damping=np.linspace(0.2, 3, 192))
    errors = lt.sweep(grid, rate=90, metrics="position_rms").position_rms
    figure, ax = plt.subplots(figsize=(6.8, 2.9))
    lt.plot.heatmap(errors, optimum=lt.recommend(lt.PDHand(), rate=90), ax=ax)
    ax.set_title("PDHand on synthetic motion at 90 Hz", size="medium")
    return figure


def take():
    lt.save(lt.example_motion(), "take.h5", overwrite=True)
    return command("info take.h5")


def overshoot():
    grid = "frequency=5:200:64:log damping=0.2:1.4:48"
    return command(f"sweep PDHand example {grid} --rate 90 -m overshoot")


def report():
    from playwright.sync_api import sync_playwright

    lt.recommend(lt.PDHand(), rate=90).report("report.html", overwrite=True)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page(viewport={"width": 900, "height": 800})
        page.goto(Path("report.html").resolve().as_uri())
        top = {
            "x": 0,
            "y": 0,
            "width": 900,
            "height": page.locator("h2").nth(2).bounding_box()["y"],
        }
        return Image.open(io.BytesIO(page.screenshot(full_page=True, clip=top)))


def terrain():
    names = ["Flat", "Ramp", "Crest", "Valley", "Spikes", "Steps", "Gap", "Wall", "Chimney"]
    figure, grid = plt.subplots(3, 3, figsize=(6.8, 4.2))
    for name, ax in zip(names, grid.flat, strict=True):
        lt.plot.scene(getattr(lt.terrain, name)(), ax=ax)
        ax.set(title=name, xlabel="", ylabel="", xticks=[], yticks=[])
        ax.set(xlim=(-5, 15), ylim=(-4, 6))
    return figure


def scenes():
    views = {
        "Wall": "side",
        "Ledge": "side",
        "Pole": "side",
        "Corner": "top",
        "Chimney": "top",
        "Arena": "top",
    }
    figure, grid = plt.subplots(2, 3, figsize=(6.8, 4.4))
    for (name, view), ax in zip(views.items(), grid.flat, strict=True):
        lt.plot.scene(getattr(lt.scenes, name)(), view=view, ax=ax)
        ax.set(title=f"{name}, {view} view", xlabel="", ylabel="")
    return figure


def definitions():
    hand = lt.PDHand(frequency=8, damping=0.45, gravity=0)
    figure, (left, right) = plt.subplots(1, 2, figsize=(6.8, 3))
    arrow = {"arrowstyle": "<->", "color": "C3", "shrinkA": 0, "shrinkB": 0}

    scores = lt.sweep(hand, lt.Reach(), rate=90)
    response = lt.linearize(hand, rate=90).step_response(0.7)
    left.plot(response.time, response)
    left.axhspan(0.98, 1.02, color="0.85")
    peak, settled = float(response.idxmax()), float(scores.settling_time)
    left.annotate("", (peak, 1), (peak, 1 + float(scores.overshoot)), arrowprops=arrow)
    left.text(peak + 0.06, 1.15, "overshoot", color="C3")
    left.annotate("", (0, 0.3), (settled, 0.3), arrowprops=arrow)
    left.vlines(settled, 0.3, 1, color="C3", linewidth=0.6)
    left.text(settled / 2 + 0.02, 0.35, "settling_time", color="C3", ha="center")
    left.set(xlabel="time [s]", ylabel="Share of the step")

    run = lt.simulate(hand.replace(damping=1.3), lt.Reach(duration=1), rate=90, metrics="lag")
    lt.plot.trajectory(run, component="z", ax=right)
    target = run.target_position.sel(axis="z")
    half = float(target.max() + target.min()) / 2
    when = float(abs(target - half).idxmin())
    right.annotate("", (when, half), (when + float(run.lag) / 1000, half), arrowprops=arrow)
    right.text(when + float(run.lag) / 1000 + 0.03, half, "lag", color="C3", va="center")
    return figure


DRAWN_HERE = {
    draw.__name__: draw for draw in (heatmap, take, overshoot, report, terrain, scenes, definitions)
}


def others_of(page):
    """The paths of a page's pictures that none of its examples draws."""
    names = re.findall(r"!\[[^\]]*\]\(([^)]*)\)", page.read_text(encoding="utf-8"))
    drawn = {path for _, paths in examples_of(page) for path in paths}
    return [page.parent / name for name in names if page.parent / name not in drawn]


def distance(one, other):
    return sum(ImageStat.Stat(ImageChops.difference(one.convert("RGB"), other)).rms)


def save(picture, path):
    """Write a figure or an image with a palette, which makes it a third of the size."""
    if isinstance(picture, Image.Image):
        picture.thumbnail((WIDTH, picture.height), Image.Resampling.LANCZOS)
    else:
        picture.savefig(stream := io.BytesIO(), format="png", bbox_inches="tight")
        picture = Image.open(stream)
    # The first keeps a thin line's colour, and the second a smooth gradient.
    picture, methods = (
        picture.convert("RGB"),
        (Image.Quantize.MAXCOVERAGE, Image.Quantize.MEDIANCUT),
    )
    choices = [picture.quantize(256, method, kmeans=1) for method in methods]
    min(choices, key=lambda choice: distance(choice, picture)).save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB", file=sys.stderr)


def draw(pages):
    for page in pages:
        if any(paths for _, paths in examples_of(page)):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                for path, figure in run_examples(page, {"__name__": "__main__"}):
                    save(figure, path)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for path in {path.resolve() for page in pages for path in others_of(page)}:
            if path.stem in DRAWN_HERE:
                save(DRAWN_HERE[path.stem](), path)


if __name__ == "__main__":
    plt.switch_backend("agg")
    warnings.filterwarnings("ignore", "Animation was deleted")
    with plt.rc_context(STYLE), contextlib.redirect_stdout(io.StringIO()):
        draw([Path(name).resolve() for name in sys.argv[1:]] or PAGES)
