"""A model's part in a script for a game engine."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple


class Component(NamedTuple):
    """What `Model.component` returns for an engine.

    Attributes
    ----------
    template
        A Jinja2 file. It may include those beside it, and the engine's own in export/. It gets
        the class's `name`, a `header` (or its `opening`, with no word of the physics step), the
        parameters as `fields`, and each value as text in `v`.
    parts
        More variables for the template, or others in place of those.
    without
        Parameters, and prefixes of options, that describe the trial and not the controller.
    names
        The fields' names, by the parameters' names in a sweep, where a printed law has chosen them.
    meanings
        Words for a field in Godot, where its parameter's own are about Unity.
    """

    template: Path
    parts: Mapping[str, Any] = {}
    without: Collection[str] = ()
    names: Mapping[str, str] = {}
    meanings: Mapping[str, str] = {}
