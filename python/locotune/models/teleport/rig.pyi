# Written by docs/generate.py, so that editors complete every parameter.
from collections.abc import Iterable, Mapping
from typing import Any

import xarray as xr

from locotune.core.parameters import Sweepable
from locotune.core.ranges import Range
from locotune.models.hands.filters import Filter
from locotune.models.teleport.line import LineVisual
from locotune.models.teleport.providers import Provider
from locotune.models.teleport.rays import Pointer, Ray
from locotune.models.teleport.replay import RigReplayer
from locotune.models.teleport.rig_feed import RigFeed
from locotune.models.teleport.state import RigState
from locotune.motion.aims import Aim
from locotune.worlds.scenes import Scenery

def _example() -> Aim: ...

class Rig(Pointer):
    """A tracked player who teleports and snap turns, under one exclusive lock.

    It runs once for each rendered frame, so `rate` is the display's.

    Parameters
    ----------
    turn_amount : -360 to 360 degree, default 45
        A snap turn, toward the stick's side.
    dead_zone : 0 to 1, default 0.75
        A stick must pass this to turn.
    activation_timeout : 0 to 10000 s, default 0.5
        The wait after a turn, before another.
    rearm_threshold : 0 to 1, default 1
        The stick must come back to this between turns; 1 lets a held stick repeat.
    turn_delay : 0 to 10000 s, default 0
        How long a turn holds the lock before it acts, as for a fade.
    teleport_delay : 0 to 10000 s, default 0
        The same, for a teleport.
    on_select_enter : True or False, default False
        Every target teleports as selection begins, not as it ends.
    match_orientation : True or False, default False
        Every target turns the camera to its forward.
    lock_timeout : 0 to inf s, default 10
        A provider loses the lock after this long.
    stationary : True or False, default False
        Track from the head's first position and heading, not from the floor.
    camera_offset : -100 to 100 m, default 1.36144
        With stationary tracking: the height of that first position.
    flick_threshold : 0 to 1, default 0.3
        For the metrics: a flick lasts while the stick is past this or the dead zone.
    repeat_time : 0 to 10000 s, default 0.3
        For the metrics: a teleport this soon after another is an accident.
    reaction_time : 0 to 10000 s, default 0.1
        For the metrics: the player meant where the ray was this long before.
    current_xri : True or False, default False
        Follow XRI 3.5, not the 0.9 previews: in the ray, the sticks and the rig's up.
    scene, targets, line, side, select, initial, filter, joint
        As for `ProjectileRay`.
    ray : StraightRay, ProjectileRay or BezierRay, default ProjectileRay()
        The curve that finds a target. Its parameters sweep as `ray_<name>`.
    primary_device, secondary_device : "left", "right" or None, default "right" and "left"
        The hands whose sticks turn. If both ask, the primary wins; `current_xri` adds them up.
    providers : Provider objects, optional
        Your own ways to move, for single runs."""

    turn_amount: Any
    dead_zone: Any
    activation_timeout: Any
    rearm_threshold: Any
    turn_delay: Any
    teleport_delay: Any
    on_select_enter: Any
    match_orientation: Any
    lock_timeout: Any
    stationary: Any
    camera_offset: Any
    flick_threshold: Any
    repeat_time: Any
    reaction_time: Any
    current_xri: Any

    def __init__(
        self,
        *,
        turn_amount: Sweepable = 45.0,
        dead_zone: Sweepable = 0.75,
        activation_timeout: Sweepable = 0.5,
        rearm_threshold: Sweepable = 1.0,
        turn_delay: Sweepable = 0.0,
        teleport_delay: Sweepable = 0.0,
        on_select_enter: Sweepable = False,
        match_orientation: Sweepable = False,
        lock_timeout: Sweepable = 10.0,
        stationary: Sweepable = False,
        camera_offset: Sweepable = 1.36144,
        flick_threshold: Sweepable = 0.3,
        repeat_time: Sweepable = 0.3,
        reaction_time: Sweepable = 0.1,
        current_xri: Sweepable = False,
        scene: Scenery = ...,
        targets: str | Iterable[str] | None = ...,
        ray: Ray = ...,
        line: LineVisual = ...,
        side: str = ...,
        select: str = ...,
        primary_device: str | None = ...,
        secondary_device: str | None = ...,
        providers: Provider | Iterable[Provider] = ...,
        initial: RigState | Mapping[str, Any] | None = ...,
        filter: Filter | None = ...,
        joint: str | None = ...,
    ) -> None: ...
    ray: Ray
    primary_device: str | None
    secondary_device: str | None
    providers: tuple[Provider, ...]

    def choices(self) -> dict[str, float]: ...
    def lacks(self, output: str) -> str | None: ...
    def feed(self, input: Any) -> RigFeed: ...
    @classmethod
    def option_kinds(cls) -> dict[str, dict[str, Any]]: ...
    @classmethod
    def usual_ranges(cls) -> dict[str, Range]: ...
    @classmethod
    def timed_names(cls) -> list[str]: ...
    def replayer(self) -> RigReplayer: ...
    def provider_names(self) -> list[str]:
        """By their number in `owner`, less 1."""

    def events(self, run: xr.Dataset) -> xr.Dataset:
        """List what happened to the lock in one run from `simulate`, in order.

        Each `event` has a `time`, a `provider` and a `kind`: "start", "end", "timeout", or "busy"
        when a provider first finds the lock taken. ``.to_dataframe()`` makes a table of it.
        """
