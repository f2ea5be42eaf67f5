"""Run PhysX traces through locotune, and the quantities that their checks compare."""

import numpy as np
import pandas as pd

import locotune as lt

SIDES = {"l": "left", "r": "right"}
NO_CAP = 1e9

# PhysX traces use Unity's left-handed axes. Each of these is its own inverse.
MIRROR = {"p": (1, 1, -1), "v": (1, 1, -1), "q": (-1, -1, 1, 1), "w": (-1, -1, 1)}
STATE = {"p": "position", "q": "rotation", "v": "velocity", "w": "angular_velocity"}


def names(prefix, symbol):
    return [f"{prefix}_{symbol}{axis}" for axis in "xyzw"[: len(MIRROR[symbol])]]


def columns(table, prefix, symbol):
    return table[names(prefix, symbol)].to_numpy(float)


def expect(found, supported, what):
    if found != supported:
        raise ValueError(f"{what} is {found}, and locotune has only {supported}")


def vector(record, symbol):
    return np.multiply(record[STATE[symbol]], MIRROR[symbol])


def hand_options(trace):
    """What the free hand and the climber have in common."""
    controller, hand, gravity = trace["controller"], trace["hand"], trace["world"]["gravity"]
    expect([gravity[0], gravity[2]], [0, 0], "sideways gravity")
    cap = hand["max_angular_velocity"]
    return {
        "frequency": controller["frequency"],
        "damping": controller["damping"],
        "rotation_frequency": controller["rot_frequency"],
        "rotation_damping": controller["rot_damping"],
        "gravity": -gravity[1],
        "linear_damping": hand["linear_damping"],
        "angular_damping": hand["angular_damping"],
        "max_angular_velocity": np.inf if cap >= NO_CAP else cap,
    }


def hand_start(trace, letter):
    """locotune's hands start relative to the rig, and a trace's in the world."""
    rig = {symbol: vector(trace["initial"]["body"], symbol) for symbol in "pv"}
    return {name: vector(trace["initial"][letter], s) - rig.get(s, 0) for s, name in STATE.items()}


def targets(trace, table):
    hands = {
        side: [columns(table, f"in_{letter}", symbol) * MIRROR[symbol] for symbol in "pq"]
        for letter, side in SIDES.items()
    }
    return lt.make_motion(np.arange(len(table)) / trace["rate_hz"], **hands)


def as_columns(prefix, symbol, values):
    return dict(zip(names(prefix, symbol), (np.asarray(values) * MIRROR[symbol]).T, strict=True))


def run_hand(trace, table):
    """Two PD hands in free flight. Returns the engine's columns, as locotune computes them."""
    rate, motion, options = trace["rate_hz"], targets(trace, table), hand_options(trace)
    position, velocity = (vector(trace["initial"]["body"], symbol) for symbol in "pv")
    rig = {"p": position + np.outer(motion.time + 1 / rate, velocity), "v": velocity}
    options["gravity"] *= trace["hand"]["gravity"]
    options |= {f"rig_velocity_{axis}": v for axis, v in zip("xyz", velocity, strict=True)}

    ours = {}
    for letter, side in SIDES.items():
        run = lt.simulate(
            lt.PDHand(side=side, initial=hand_start(trace, letter), **options), motion, rate=rate
        )
        for symbol, name in STATE.items():
            ours |= as_columns(f"out_{letter}", symbol, run[name].values + rig.get(symbol, 0))
    return pd.DataFrame(ours)


def material(record, prefix=""):
    mode = {"min": "minimum", "max": "maximum"}.get(
        record["friction_combine"], record["friction_combine"]
    )
    return {f"{prefix}friction": record["friction"], f"{prefix}combine": mode}


def keywords(keys, values):
    return dict(zip(keys, values, strict=True))


def static_shape(record):
    if record["type"] == "plane":
        place = keywords("xyz", np.multiply(record["point"], MIRROR["p"]))
        normal = keywords(
            [f"normal_{a}" for a in "xyz"], np.multiply(record["normal"], MIRROR["p"])
        )
        return lt.shapes.Plane(**place, **normal, **material(record))
    expect(record["type"], "box", "a static shape")
    place = keywords("xyz", np.multiply(record["centre"], MIRROR["p"]))
    size = keywords(["width", "height", "depth"], np.multiply(record["half_size"], 2))
    return lt.shapes.Box(**place, **size, **material(record))


def loose_cube(trace):
    if not trace["scene"]["loose"]:
        return None
    (record,) = trace["scene"]["loose"]
    start = trace["initial"][record["name"]]
    found = [record["type"], record["gravity"], start["rotation"], start["velocity"]]
    expect(found, ["box", True, [0, 0, 0, 1], [0, 0, 0]], "the loose body and its start")
    (x, y, z), size = vector(start, "p"), record["size"]
    options = {"mass": record["mass"], "damping": record["linear_damping"], **material(record)}
    return lt.Cube(x=x, base=y - size / 2, z=z, size=size, **options)


def climber(trace):
    controller, hand, body, start = (
        trace[key] for key in ("controller", "hand", "body", "initial")
    )
    found = [body["fixed"], body["gravity"], body["axis"], hand["shape"]]
    expect(found, [False, True, [0, 1, 0], "box"], "the player")
    return lt.SpringClimb(
        **hand_options(trace),
        **material(hand, "hand_"),
        **material(body, "body_"),
        **{f"hand_{key}": hand[key] for key in ("size", "mass", "gravity")},
        **{f"body_{key}": body[key] for key in ("radius", "height", "mass")},
        body_damping=body["linear_damping"],
        climb_force=controller["climb_force"],
        climb_drag=controller["climb_drag"],
        consistent_speed={"original": False, "local": True}[controller["drag_frame"]],
        drag=lt.InverseDrag(
            offset=controller["drag_offset"],
            minimum=controller["drag_min"],
            maximum=controller["drag_max"],
        ),
        contact_offset=trace["world"]["contact_offset"],
        continuous_collision=trace["world"]["continuous_collision"],
        scene=lt.scenes.Scene(*map(static_shape, trace["scene"]["static"])),
        cube=loose_cube(trace),
        initial={
            **{STATE[symbol]: vector(start["body"], symbol) for symbol in "pv"},
            **{side: hand_start(trace, letter) for letter, side in SIDES.items()},
            "touching": [start[letter]["touching"] for letter in SIDES],
        },
    )


def run_climb(trace, table):
    """A spring climber, with or without a loose cube."""
    run = lt.simulate(climber(trace), targets(trace, table), rate=trace["rate_hz"])
    ours = {name: table[name] for name in table if name.startswith("in_")}
    owners = {"body": "", "cube": "cube_"} | {letter: f"{side}_" for letter, side in SIDES.items()}
    for owner, prefix in owners.items():
        for symbol, name in STATE.items():
            if prefix + name in run:
                ours |= as_columns(f"out_{owner}", symbol, run[prefix + name])
    for letter, side in SIDES.items():
        ours[f"out_{letter}_touch"] = run[f"{side}_touching"].values
    return pd.DataFrame(ours)


def distance(a, b):
    return np.linalg.norm(a - b, axis=1)


def degrees_between(a, b):
    a, b = (q / np.linalg.norm(q, axis=1, keepdims=True) for q in (a, b))
    near, far = np.sort([distance(a, b), distance(a, -b)], axis=0)
    return np.degrees(4 * np.arctan2(near, far))


def worst(owners, symbol, measure=distance):
    def error(ours, theirs):
        pairs = ([columns(t, f"out_{owner}", symbol) for t in (ours, theirs)] for owner in owners)
        return np.max([measure(*pair) for pair in pairs])

    return error


def differs(quantity):
    return lambda ours, theirs: abs(quantity(ours) - quantity(theirs))


def touches(table):
    return table[[f"out_{letter}_touch" for letter in SIDES]].to_numpy() > 0


def speeds(table):
    return np.linalg.norm(columns(table, "out_body", "v"), axis=1)


def launch_speed(table):
    touching = touches(table).any(axis=1)
    launches = np.flatnonzero(touching[:-1] & ~touching[1:]) + 1
    return speeds(table)[launches[0]] if launches.size else np.nan


def sag(table):
    sags = [table[f"out_{h}_py"] - table["out_body_py"] - table[f"in_{h}_py"] for h in SIDES]
    return (np.transpose(sags) * touches(table)).sum(axis=1).mean()


def ground_steps(table, owner):
    return np.diff(columns(table, f"out_{owner}", "p")[:, ::2], axis=0)


KINDS = {"hand": run_hand, "climb": run_climb, "cube": run_climb}
QUANTITIES = {
    "hand_position_error": worst(SIDES, "p"),
    "body_position_error": worst(["body"], "p"),
    "cube_position_error": worst(["cube"], "p"),
    "hand_rotation_error": worst(SIDES, "q", degrees_between),
    "hand_velocity_error": worst(SIDES, "v"),
    "hand_angular_velocity_error": worst(SIDES, "w"),
    "touch_mismatch": lambda ours, theirs: (touches(ours) != touches(theirs)).sum(),
    "launch_speed": differs(launch_speed),
    "peak_speed": differs(lambda t: speeds(t).max()),
    "rise": differs(lambda t: t["out_body_py"].to_numpy().max() - t["out_body_py"].iloc[0]),
    "travel": differs(lambda t: np.linalg.norm(ground_steps(t, "body").sum(axis=0))),
    "height": differs(lambda t: t["out_body_py"].mean(skipna=False)),
    "cube_height": differs(lambda t: t["out_cube_py"].mean(skipna=False)),
    "sag": differs(sag),
    "slide_r": differs(lambda t: np.linalg.norm(ground_steps(t, "r"), axis=1).sum()),
    "cube_advance": differs(lambda t: t["out_cube_pz"].iloc[-1] - t["out_cube_pz"].iloc[0]),
}
