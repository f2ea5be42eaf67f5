"""The manual as a site: `make docs`.

Its source is the repository itself, so a link between two pages is the same on both.
"""

import logging
import os
import re
import shutil
import sys
from pathlib import Path

from jupyter_client import KernelManager

import locotune

sys.path[:0] = map(str, Path(__file__).parents[:2])
os.environ.pop("MPLBACKEND", None)  # the notebooks' kernels then draw into their cells
if hasattr(KernelManager, "transport_encryption"):  # without it, each kernel prints a warning
    KernelManager.transport_encryption.default_value = "auto"
logging.basicConfig(level=logging.WARNING)  # or the theme's import turns on every library's chatter

project = "locotune"
release = locotune.__version__
extensions = ["myst_nb", "sphinx_copybutton", "reference"]

root_doc = "README"
include_patterns = [
    *("README.md", "CONTRIBUTING.md", "docs/**.md", "docs/api/*.rst"),
    *("notebooks/*.ipynb", "validation/**README.md"),
]
exclude_patterns = [".*", "**/.*", "build", "csrc", "dist", "python", "tests"]
myst_heading_anchors = 4
smartquotes = False  # docstrings quote values, such as "left"

nb_execution_mode = "force"
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_execution_timeout = 300
nb_output_stderr = "remove"  # progress bars
nb_ipywidgets_js = {}  # a slider needs a kernel, and its scripts would come from the network

default_role = "py:obj"
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_param = False
napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"locotune {release}"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False
html_show_search_summary = False  # it fetches pages, which a browser refuses to do from disk
copybutton_exclude = ".linenos, .gp, .go"


def navigation(readme):
    """A toctree for each table of pages under the README's heading "Manual"."""
    tables = readme.partition("\n## Manual\n")[2].partition("\n## ")[0]
    for caption, rows in re.findall(r"(?m)^\| (.+?) \|.*\n\| --- .*\n((?:\|.*\n)+)", tables):
        first_cells = "".join(row.split("|")[1] for row in rows.splitlines())
        links = re.findall(r"\[(.+?)\]\((.+?)\)", first_cells)
        entries = "\n".join(f"{title[0].upper()}{title[1:]} <{path}>" for title, path in links)
        yield f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"


def add_navigation(app, name, source):
    if name == root_doc:
        source[0] += "".join(navigation(source[0]))
    elif name.endswith("/README"):  # reached by a link from the page that it serves
        source[0] = "---\norphan: true\n---\n" + source[0]
    elif name == "docs/notebooks":
        paths = re.findall(r"\]\((.+?\.ipynb)\)", source[0])
        source[0] += "\n```{toctree}\n:hidden:\n\n" + "\n".join(paths) + "\n```\n"


def add_index(app, error):
    if not error:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("source-read", add_navigation)
    app.connect("build-finished", add_index)
