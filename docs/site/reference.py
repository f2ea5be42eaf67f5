"""A Sphinx extension that writes docs/api/ from the docstrings and the commands' help."""

import contextlib
import inspect
import io
import re
import textwrap
from pathlib import Path

import locotune as lt
from locotune import cli
from locotune.core.parameters import Parameterized
from pages import PAGES

FOLDER = Path(__file__).resolve().parents[1] / "api"
# A name of `locotune` goes on the page of the first of these that its module's path begins with.
# The classes that the verbs return, and the errors, have pages of their own.
ROOMS = {
    "locotune.laws": "Your own laws",
    "locotune.models.hands": "Hands and filters",
    "locotune.models.climbing": "Climbing",
    "locotune.models.teleport": "Teleport",
    "locotune.models.planet": "Planet",
    "locotune.models.platformers": "2D characters",
    "locotune.models": "Other models",
    "locotune.recorder": "Capture",
    "locotune.io": "Motion and files",
    "locotune.motion": "Motion and files",
    "locotune": "Verbs",
}
USED_MEMBERS = {
    name for page in PAGES for name in re.findall(r"[.`]([a-z_]+)", page.read_text("utf-8"))
}
ORDER = ["Verbs", "Answers", "Motion and files", "Capture", "Hands and filters", "Your own laws"]


def public(module):
    return {name: getattr(module, name) for name in module.__all__}


def room_of(value):
    if isinstance(value, type) and issubclass(value, Exception):
        return "Errors and warnings"
    if getattr(value, "__name__", "").endswith(("Model", "Law", "Filter")):
        return "Your own laws"
    home = getattr(value, "__module__", "locotune")
    room = next(room for start, room in ROOMS.items() if home.startswith(start))
    return (
        "Answers" if room == "Verbs" and isinstance(value, type) and value is not lt.Range else room
    )


def members_of(cls):
    """What has a docstring, in the class or in a base that is not listed itself.

    A model's answers to the verbs are described once, under `Model`. Of the other members of a
    model or a scene, most serve the engine, so only those that the manual uses are listed.
    """
    listed = {value for value in public(lt).values() if isinstance(value, type)}
    hidden = set()
    if issubclass(cls, Parameterized) and cls is not lt.Model:
        hidden = set(dir(lt.Model)) | (set(dir(cls)) - USED_MEMBERS)
    for base in cls.__mro__:
        if base.__module__.startswith("locotune") and (base is cls or base not in listed):
            for name, member in vars(base).items():
                describable = inspect.isroutine(member) or isinstance(member, property)
                if describable and member.__doc__ and name[0] != "_" and name not in hidden:
                    hidden.add(name)
                    yield name


def entry(name, value):
    if isinstance(value, type):
        members = ", ".join(members_of(value))
        options = f"   :members: {members}\n" if members else ""
        kind = "exception" if issubclass(value, Exception) else "class"
        return f".. auto{kind}:: {name}\n{options}"
    if callable(value):
        return f".. autofunction:: {name}\n"
    return f".. py:data:: {name}\n   :value: {value!r}\n"


def heading(title, line="="):
    return f"{title}\n{line * len(title)}\n"


def module_pages(module, path):
    """The page of a namespace such as `lt.scenes`, and those of any inside it."""
    names = public(module)
    parts = [heading(path.replace("locotune", "lt", 1)), f".. py:module:: {path}\n"]
    parts.append(link_pages(inspect.getdoc(module)) + "\n")
    parts += [entry(name, value) for name, value in names.items() if not inspect.ismodule(value)]
    yield path.removeprefix("locotune."), "\n".join(parts)
    for name, value in names.items():
        if inspect.ismodule(value):
            yield from module_pages(value, f"{path}.{name}")


def help_of(command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        cli.main([command, "--help"])
    return ".. code-block:: text\n\n" + textwrap.indent(text.getvalue(), "   ")


def pages():
    rooms, modules = {title: [] for title in ORDER}, {}
    for name, value in public(lt).items():
        if inspect.ismodule(value):
            modules |= module_pages(value, f"locotune.{name}")
        else:
            rooms.setdefault(room_of(value), []).append(entry(name, value))
    result = {
        title.lower().replace(" ", "-"): "\n".join(
            [heading(title), ".. py:currentmodule:: locotune\n", *entries]
        )
        for title, entries in rooms.items()
    }
    result["errors-and-warnings"] = result.pop("errors-and-warnings")
    commands = (f"{heading(f'locotune {name}', '-')}\n{help_of(name)}" for name in cli.COMMANDS)
    return result | modules | {"commands": "\n".join([heading("Commands"), *commands])}


def write_pages(app):
    FOLDER.mkdir(exist_ok=True)
    written = pages()
    for path in FOLDER.glob("*.rst"):
        if path.stem not in written:
            path.unlink()
    for name, text in written.items():
        (FOLDER / f"{name}.rst").write_text(text, encoding="utf-8")
    entries = "\n".join(f"api/{name}" for name in written)
    contents = f"\n## Contents\n\n```{{toctree}}\n:maxdepth: 1\n\n{entries}\n```\n"

    def add_contents(app, name, source):
        if name == "docs/api":
            source[0] = (
                re.sub(r"`(?:lt\.)?(\w+)`", r"{py:obj}`\1 <locotune.\1>`", source[0]) + contents
            )

    app.connect("source-read", add_contents)


def link_pages(text):
    return re.sub(r"\b(docs/[\w/-]+)\.md\b", r":doc:`/\1`", text)


def link_docstring(app, kind, name, value, options, lines):
    lines[:] = map(link_pages, lines)


def shorten_signature(app, kind, name, value, options, signature, returns):
    """A model's parameters are listed right below, and nobody builds an answer."""
    if kind == "class" and "Attributes\n" in (value.__doc__ or ""):
        return "", None
    if kind == "class" and len(getattr(value, "parameters", ())) > 6:
        return "(**parameters)", None
    return None


def setup(app):
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.napoleon")
    app.connect("builder-inited", write_pages)
    app.connect("autodoc-process-docstring", link_docstring)
    app.connect("autodoc-process-signature", shorten_signature)
