"""The module paths of earlier releases, which programs import and pickles name."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Where each went, with all below it. One that was split lists its homes.
MOVED = {
    "aims": "motion.aims",
    "batch": "core.batch",
    "comparison": "analysis.comparison",
    "controls": "motion.controls",
    "display": "core.display",
    "engine": "core.engine",
    "errors": "core.errors",
    "files": "core.files",
    "grid": "core.grid",
    "lazy": "core.lazy",
    "logs": "io.logs",
    "memory": "core.memory",
    "models.climb_feed": "models.climbing.feed",
    "models.climbers": "models.climbing.climbers",
    "models.drag": "models.climbing.drag",
    "models.hand_feed": "models.hands.feed",
    "models.line": "models.teleport.line",
    "models.model": "core.model",
    "models.platform_feed": "models.platformers.feed",
    "models.providers": "models.teleport.providers",
    "models.rays": "models.teleport.rays",
    "models.rig": "models.teleport.rig",
    "models.rig_feed": "models.teleport.rig_feed",
    "models.state": "core.state models.climbing.state models.hands.state models.planet.state "
    "models.platformers.state models.teleport.state",
    "models.tracker": "models.hands.tracker",
    "models.xr_feed": "models.teleport.xr_feed",
    "motion.clock": "core.clock",
    "motion.readers": "io.readers",
    "motion.storage": "io.storage",
    "parameters": "core.parameters",
    "plot.axes": "core.axes",
    "plot.climbing": "models.climbing.drawing worlds.drawing",
    "plot.drag": "models.climbing.drag_plot",
    "plot.planet": "models.planet.drawing",
    "plot.platformers": "models.platformers.drawing",
    "plot.rig_events": "models.teleport.events_plot",
    "plot.runs": "core.drawing",
    "plot.teleport": "models.teleport.drawing",
    "progress": "core.progress",
    "ranges": "core.ranges",
    "recorder.journal": "io.journal",
    "replaying": "analysis.logged core.replay",
    "runner": "core.runner",
    "scenes": "worlds.scenes",
    "shapes": "worlds.shapes",
    "sliders": "analysis.explore",
    "terrain": "worlds.terrain",
    "tuning": "analysis",
    "tuning.laws": "core.loops models.hands.linear",
    "tuning.ringing": "models.hands.ringing",
    "tuning.traps": "core.traps models.climbing.traps models.hands.traps models.platformers.traps",
}


def homes_of(path: str) -> list[str]:
    """The modules that now hold what a module of locotune held; none if it has not moved."""
    words = path.split(".")
    for end in range(len(words), 1, -1) if words[0] == "locotune" else ():
        if homes := MOVED.get(".".join(words[1:end])):
            return [".".join(["locotune", home, *words[end:]]) for home in homes.split()]
    return []


class Importer:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if homes_of(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        homes = [importlib.import_module(home) for home in homes_of(module.__name__)]
        if len(homes) == 1:
            sys.modules[module.__name__] = homes[0]
            return
        for home in reversed(homes):
            vars(module).update((k, v) for k, v in vars(home).items() if not k.startswith("__"))


def moved_from(package: str, name: str) -> Any:
    """For a package's `__getattr__`: a module that was once an attribute of it."""
    if not homes_of(f"{package}.{name}"):
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return importlib.import_module(f"{package}.{name}")


# First, or a moved package's own search would load its modules a second time.
sys.meta_path.insert(0, Importer())
