"""Run Box2D traces through locotune, and the quantities that their checks compare."""

import numpy as np
import pandas as pd

import locotune as lt

# What the solver has built in.
WORLD = {
    "continuous_collision": True,
    "linear_slop": 0.005,
    "polygon_skin": 0.01,
    "baumgarte": 0.2,
    "impact_baumgarte": 0.75,
    "restitution": 0,
    "linear_damping": 0,
}
SLOPE_NAMES = {
    "ground_check_offset_y": "ground_check_offset",
    "max_slope_angle_deg": "max_slope_angle",
    "no_friction": "moving_friction",
    "full_friction": "standing_friction",
}
WALL_NAMES = {
    "max_acceleration": "acceleration",
    "max_air_acceleration": "air_acceleration",
    "max_air_jumps": "air_jumps",
    "up_multiplier": "rising_gravity",
    "down_multiplier": "falling_gravity",
    "wall_slide_max_speed": "wall_slide_speed",
}
FLAGS = (
    "grounded",
    "on_slope",
    "can_walk",
    "jumping",
    "full_friction",
    "on_ground",
    "on_wall",
    "wall_jumping",
)


def run(model, params, trace, table):
    if others := {key: trace["world"][key] for key in WORLD if trace["world"][key] != WORLD[key]}:
        raise ValueError(f"locotune cannot run a world with {others}")
    ground, start, rate = trace["terrain"], trace["initial"], trace["rate"]
    player = model(
        **params,
        gravity=trace["world"]["gravity"],
        max_translation_speed=min(2 * rate, 1000),  # bare Box2D allows 2 m a step
        width=trace["body"]["width"],
        height=trace["body"]["height"],
        scene=lt.terrain.Terrain(
            polyline=ground.get("points"), boxes=ground.get("boxes"), friction=ground["friction"]
        ),
        initial={
            "position": (start["x"], start["y"]),
            "velocity": (start["vx"], start["vy"]),
            "facing": start.get("facing", 1),
        },
    )
    pad = lt.controls.from_samples(np.arange(len(table)) / rate, table["in_move"], table["in_jump"])
    result = lt.simulate(player, pad, rate=rate)
    result = result.rename(walkable="can_walk") if "walkable" in result else result
    state = np.hstack([result.position, result.velocity])
    flags = {f"out_{name}": result[name].values for name in FLAGS if name in result}
    return pd.DataFrame(state, columns=["out_x", "out_y", "out_vx", "out_vy"]).assign(**flags)


def run_slope(trace, table):
    params = {SLOPE_NAMES.get(name, name): value for name, value in trace["params"].items()}
    return run(lt.SlopeWalker, params | {"mass": trace["body"]["mass"]}, trace, table)


def run_wall(trace, table):
    params = {WALL_NAMES.get(name, name): value for name, value in trace["params"].items()}
    for jump in ("climb", "bounce", "leap"):
        params[f"{jump}_x"], params[f"{jump}_y"] = params.pop(f"wall_jump_{jump}")
    return run(lt.WallJumper, params | {"friction": trace["body"]["friction"]}, trace, table)


def apart(ours, theirs, *columns):
    return np.linalg.norm(ours[list(columns)].to_numpy() - theirs[list(columns)].to_numpy(), axis=1)


def flag_mismatch(name):
    def flag(table):
        # In a corner, the raw wall flag depends on the order of the callbacks.
        return (table[f"out_{name}"] > 0) & (
            table["out_on_ground"] == 0 if name == "on_wall" else True
        )

    return lambda ours, theirs: (flag(ours) != flag(theirs)).sum()


KINDS = {"slope": run_slope, "wall": run_wall}
QUANTITIES = {
    "max_position_error": lambda *both: apart(*both, "out_x", "out_y").max(),
    "final_position_error": lambda *both: apart(*both, "out_x", "out_y")[-1],
    "peak_height_error": lambda ours, theirs: abs(
        ours["out_y"].max(skipna=False) - theirs["out_y"].max()
    ),
    "velocity_mismatch_rows": lambda *both: (~(apart(*both, "out_vx", "out_vy") <= 0.05)).sum(),
    **{f"{name}_mismatch_rows": flag_mismatch(name) for name in FLAGS},
}
