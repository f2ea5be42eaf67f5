"""The manual's pages, and a way to run their examples. The tests and the pictures share it."""

import linecache
import re
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("docs/how-to/*.md")),
]
_EXAMPLE = re.compile(r"```python\n(.*?)```((?:\s*!\[[^\]]*\]\([^)]*\))*)", re.DOTALL)


def examples_of(page):
    """Each block of Python, with the paths of the pictures that stand right after it."""
    return [
        (code, [page.parent / name for name in re.findall(r"\]\(([^)]*)\)", links)])
        for code, links in _EXAMPLE.findall(page.read_text(encoding="utf-8"))
    ]


def code_of(page):
    return [code for code, _ in examples_of(page)]


def run_examples(page, names):
    """Run a page's blocks in the namespace `names`, and yield each picture's path and figure."""
    for index, (code, paths) in enumerate(examples_of(page)):
        cell = f"<{page.name} {index}>"  # a law needs its source, which a notebook keeps like this
        linecache.cache[cell] = (len(code), None, code.splitlines(True), cell)
        exec(compile(code, cell, "exec"), names)
        figures = [plt.figure(number) for number in plt.get_fignums()]
        if paths and len(paths) != len(figures):
            raise ValueError(f"{cell} draws {len(figures)} figures, and shows {len(paths)}.")
        yield from zip(paths, figures, strict=False)
        plt.close("all")
