"""The XR Interaction Toolkit's rig, with teleport and snap turn. docs/teleport.md has its rules."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import xarray as xr

from locotune.core.errors import check_choice
from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range
from locotune.models.hands.filters import Filter
from locotune.models.teleport.line import LineVisual
from locotune.models.teleport.providers import BUILT_IN, MOST_PROVIDERS, Provider
from locotune.models.teleport.rays import (
    FLOOR,
    PLAIN_LINE,
    STILL_AIM,
    BezierRay,
    Pointer,
    ProjectileRay,
    Ray,
    StraightRay,
)
from locotune.models.teleport.replay import RigReplayer
from locotune.models.teleport.rig_feed import RigFeed
from locotune.models.teleport.state import RigState
from locotune.motion.aims import Aim
from locotune.motion.schema import SIDES
from locotune.motion.source import USUAL_SIDE
from locotune.worlds.scenes import Scenery

_RAYS = (
    StraightRay,
    ProjectileRay,
    BezierRay,
)  # in the order of csrc/steppers/teleport/locomotion.h
_ARC = ProjectileRay()


def _example() -> Aim:
    """Clean flicks, a slow one, a quick pair and a weak one, between teleports."""
    flicks = [(1.5, 0.2, 1), (3.5, 0.7, 1), (6, 0.15, -1), (6.35, 0.15, -1), (8.5, 0.2, 0.6)]
    return Aim(
        right_stick=[pair for at, hold, x in flicks for pair in ((at, x), (at + hold, 0))],
        select=[(0.5, 0.4), (2.5, 0.4), (5, 0.3), (7.2, 0.4), (9.2, 0.3)],
        pitch=-10,
        yaw_sway=5,
        sway_frequency=0.2,
        tremor=0.1,
        kick=1,
        head_x=0.3,
        head_z=-0.2,
        duration=10,
    )


class Rig(Pointer, stepper="rig", owners=("ray_", "line_")):
    """A tracked player who teleports and snap turns, under one exclusive lock.

    It runs once for each rendered frame, so `rate` is the display's.
    """

    ray: Ray
    primary_device: str | None
    secondary_device: str | None
    providers: tuple[Provider, ...]

    def __init__(
        self,
        *,
        scene: Scenery = FLOOR,
        targets: str | Iterable[str] | None = None,
        ray: Ray = _ARC,
        line: LineVisual = PLAIN_LINE,
        side: str = USUAL_SIDE,
        select: str = "trigger",
        primary_device: str | None = "right",
        secondary_device: str | None = "left",
        providers: Provider | Iterable[Provider] = (),
        initial: RigState | Mapping[str, Any] | None = None,
        filter: Filter | None = None,
        joint: str | None = None,
        **values: Sweepable,
    ) -> None:
        """
        scene, targets, line, side, select, initial, filter, joint
            As for `ProjectileRay`.
        ray : StraightRay, ProjectileRay or BezierRay, default ProjectileRay()
            The curve that finds a target. Its parameters sweep as `ray_<name>`.
        primary_device, secondary_device : "left", "right" or None, default "right" and "left"
            The hands whose sticks turn. If both ask, the primary wins; `current_xri` adds them up.
        providers : Provider objects, optional
            Your own ways to move, for single runs.
        """
        common: dict[str, Any] = {
            "scene": scene,
            "targets": targets,
            "line": line,
            "side": side,
            **values,
        }
        super().__init__(select=select, initial=initial, filter=filter, joint=joint, **common)
        self._keep("ray", ray, _RAYS, "BezierRay()")
        defaults = inspect.signature(type(ray)).parameters
        for name, value in ray.arguments().items():
            if name in STILL_AIM:
                raise ValueError(f"Rig: its input aims the ray, so leave out the ray's {name}.")
            if name == "current_xri" and value is not False and self.current_xri is not True:
                raise ValueError(
                    "Rig: its ray has current_xri, but the rig's own switch decides for the ray, "
                    "the sticks and the teleport. Give current_xri= to the Rig."
                )
            if name not in ray.parameters and value != defaults[name].default:
                raise ValueError(f"Rig: give {name}= to the Rig, not to its ray.")

        devices = {"primary_device": primary_device, "secondary_device": secondary_device}
        for name, device in devices.items():
            self.__dict__[name] = (
                None if device is None else check_choice(device, SIDES, f"Rig: {name}")
            )

        own = tuple(providers) if isinstance(providers, Iterable) else (providers,)
        for provider in own:
            if not isinstance(provider, Provider):
                raise TypeError(
                    f"Rig: providers must be instances of Provider, not {provider!r:.60}."
                )
        if len(own) > MOST_PROVIDERS:
            raise ValueError(
                f"Rig: there are {len(own)} providers, and the limit is {MOST_PROVIDERS}."
            )
        self.__dict__["providers"] = own

    def choices(self) -> dict[str, float]:
        return {"ray_kind": next(i for i, kind in enumerate(_RAYS) if isinstance(self.ray, kind))}

    def lacks(self, output: str) -> str | None:
        return "a provider's view of the rig" if output == "state" else None

    def feed(self, input: Any) -> RigFeed:
        if self.providers:
            for part in (self, self.ray, self.line):
                part.require_fixed("a Rig with providers of your own needs")
        return RigFeed(_example() if input is None else input, self)

    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]:
        kinds = (ProjectileRay, StraightRay, BezierRay)
        return super().option_kinds() | {"ray": {k.__name__.removesuffix("Ray"): k for k in kinds}}

    @classmethod
    def usual_ranges(cls) -> dict[str, Range]:
        return {"dead_zone": Range(0.2, 1), "activation_timeout": Range(0.05, 1.5)}

    @classmethod
    def timed_names(cls) -> list[str]:
        return ["activation_timeout", *super().timed_names()]

    def replayer(self) -> RigReplayer:
        return RigReplayer(self)

    def provider_names(self) -> list[str]:
        """By their number in `owner`, less 1."""
        return [*BUILT_IN, *(provider.name for provider in self.providers)]

    def events(self, run: xr.Dataset) -> xr.Dataset:
        """List what happened to the lock in one run from `simulate`, in order.

        Each `event` has a `time`, a `provider` and a `kind`: "start", "end", "timeout", or "busy"
        when a provider first finds the lock taken. ``.to_dataframe()`` makes a table of it.
        """
        if not isinstance(run, xr.Dataset) or "timed_out" not in run:
            raise TypeError("run must be what simulate returns for a Rig.")
        if run["diverged"].size > 1:
            raise ValueError(
                f"the run has several sets along {run['diverged'].dims}. "
                "Choose one with .sel or .isel."
            )
        run = run.squeeze(run["diverged"].dims).dropna("time", subset=["owner"])
        names, rows = self.provider_names(), []
        kinds = {"timeout": "timed_out", "busy": "busy", "start": "started", "end": "ended"}
        bits = {kind: run[trace].values.astype(int) for kind, trace in kinds.items()}
        if max(column.max() for column in bits.values()) >> len(names):
            raise ValueError("the run is of a Rig with more providers than this one.")
        bits["busy"] &= ~np.r_[0, bits["busy"][:-1]]
        owners = np.r_[0, run["owner"].values]
        for frame in np.flatnonzero(sum(bits.values())):
            expired = bits["timeout"][frame]
            turns = [(i, "timeout") for i in range(len(names))]
            for i in range(len(names)):
                held = owners[frame] == i + 1 and not expired
                turns += [
                    (i, kind)
                    for kind in ("busy", *(("end", "start") if held else ("start", "end")))
                ]
            rows += [(frame, names[i], kind) for i, kind in turns if bits[kind][frame] >> i & 1]
        frames, providers, happenings = zip(*rows, strict=True) if rows else ((), (), ())
        return xr.Dataset(
            {
                "time": ("event", run["time"].values[list(frames)], {"units": "s"}),
                "provider": ("event", np.array(providers, str)),
                "kind": ("event", np.array(happenings, str)),
            }
        )
