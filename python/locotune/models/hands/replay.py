"""A hand in a game's log."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
import xarray as xr

from locotune.core.engine import Trace
from locotune.core.parameters import Floats
from locotune.core.replay import Parting, Replayer, Variant, logged_pose, logged_state, rows_of
from locotune.models.hands import engines
from locotune.motion import quaternions
from locotune.motion.schema import make_motion

WHERE = {
    "gravity": "Look at the Rigidbody's Use Gravity, and at the project's gravity.",
    "max_angular_velocity": "Unity caps a body's spin unless a script sets maxAngularVelocity.",
    "linear_damping": "It is the Rigidbody's Drag, or Linear Damping.",
    "angular_damping": "It is the Rigidbody's Angular Drag, or Angular Damping.",
    "feed_forward": "It says whether the hand is damped toward the rig's velocity.",
}


def _has_only_moves(log: xr.Dataset) -> bool:
    """A body's velocity is its centre's, which only a game logs. Any other is the grip's move."""
    return "velocity" not in log or "locotune_version" in log.attrs


class HandReplayer(Replayer):
    inputs = (
        Trace("target_position", "m", 3, "Target position"),
        Trace("target_rotation", "1", 4, "Target rotation"),
    )
    needs = ("target_position",)
    where: ClassVar[Mapping[str, str]] = WHERE
    rows_are_frames = True

    def __init__(self, model: Any, remembers: bool) -> None:
        super().__init__(model)
        self.remembers = remembers

    def compared(self, log: xr.Dataset) -> list[str]:
        turns = "rotation" in log and "target_rotation" in log
        return ["position", "rotation"][: 1 + turns]

    def input(self, log: xr.Dataset, time: Floats) -> xr.Dataset:
        # With a frame rate, `tracked` also marks the frames whose step was lost.
        flagged = "tracked" in log and "frame_rate" not in log.attrs
        tracked = log["tracked"].values if flagged else True
        pose = (*logged_pose(log, "target_position", "target_rotation"), tracked)
        return make_motion(time, attrs={"source": "a log"}, **{self.model.side: pose})

    def adapted(self, log: xr.Dataset) -> Any:
        """A hand takes the usual velocity of the rig that it rode on. A log has no releases."""
        model = self.model.replace(throws=None)
        if "rig_velocity" not in log:
            return model
        usual = np.nan_to_num(log["rig_velocity"].median("time").values)
        velocity = {f"rig_velocity_{axis}": v for axis, v in zip("xyz", usual, strict=True)}
        return model.replace(**velocity | model.given)

    def start(self, log: xr.Dataset, row: int, rate: float) -> dict[str, Any]:
        state, load = logged_state(log, row, rate, turns=True), self.model.holds
        if (
            load
            and _has_only_moves(log)
            and state.keys() >= {"rotation", "velocity", "angular_velocity"}
        ):
            load = load.replace(
                **{name: load.parameters[name].default for name in load.swept_names()}
            )
            arm = quaternions.rotate(
                state["rotation"], [load.centre_x, load.centre_y, load.centre_z]
            )
            back = quaternions.from_rotation_vector(-state["angular_velocity"] / rate)
            state["velocity"] = state["velocity"] + (arm - quaternions.rotate(back, arm)) * rate
        return state

    def unseen_at_start(self, log: xr.Dataset) -> list[str]:
        """The engine's last pass over a joint changes the velocity after the body has moved."""
        is_guessed = vars(self.model).get("holds") is not None and _has_only_moves(log)
        own = "the engine's own velocities, which a load on a joint needs"
        return super().unseen_at_start(log) + [own] * is_guessed

    def _is_godots(self, log: xr.Dataset) -> bool:
        """A filter alone has no body, and so no engine."""
        engine = vars(self.model).get("engine")
        return engine is not None and "godot" in (engine, log.attrs.get("engine"))

    def variants(self, log: xr.Dataset) -> Iterator[Variant]:
        return engines.variants(self.model) if self._is_godots(log) else iter(())

    def remarks(self, log: xr.Dataset) -> list[str]:
        is_mixed = self._is_godots(log) and self.model.engine == "unity"
        return [engines.OTHER_STEP] if is_mixed else []

    def where_to_look(self, name: str, log: xr.Dataset) -> str:
        return {**self.where, **(engines.WHERE if self._is_godots(log) else {})}.get(name, "")

    def causes(self, parting: Parting) -> Iterator[str]:
        log, step, tolerance = parting.log, parting.step, parting.tolerance
        yield from parting.teleports()
        if "rig_velocity" in log:
            near = log["rig_velocity"].isel(time=slice(max(step - 3, 0), step + 2))
            change = float(abs(near - log["rig_velocity"].median("time")).max())
            if change / log.attrs["rate"] > tolerance / 10:
                yield (
                    "the rig speeds up or slows down here, and the model's rig has a steady "
                    "velocity."
                )
        moves, aims = (
            np.diff(rows_of(log, name)[max(step - 2, 0) : step + 5], axis=0)
            for name in ("position", "target_position")
        )
        if len(moves) > 3 and not moves[2:].any() and aims[2:].any():
            yield (
                "the body stands quite still: it is asleep, kinematic or frozen, or its script is "
                "off."
            )
        yield from engines.causes(parting) if self._is_godots(log) else ()
        if parting.sudden:
            ours = "meets only its scene" if vars(self.model).get("scene") else "is in free flight"
            yield f"a force from outside, such as a collision. The model's hand {ours}."
