"""Tune game and VR movement by replaying real motion for millions of parameter sets."""

import importlib
from typing import TYPE_CHECKING

from locotune import _aliases
from locotune._version import __version__ as __version__

if TYPE_CHECKING:
    from locotune._public import *  # noqa: F403
else:
    # Nothing is imported until a name is used (PEP 562), so `locotune --version` starts at once.

    def __getattr__(name: str) -> object:
        if name in ("export", "maths", "plot", "toolkits"):  # the package's own parts ask for these
            return importlib.import_module(f"locotune.{name}")
        if name == "__all__" or not name.startswith("_"):
            from locotune.core.model import MODELS

            public = importlib.import_module("locotune._public")
            if name in ("__all__", *public.__all__):
                globals()[name] = getattr(public, name)
            if found := globals().get(name, MODELS.get(name)):
                return found
        return _aliases.moved_from(__name__, name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
