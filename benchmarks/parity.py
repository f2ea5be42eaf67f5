"""Run engine traces through locotune's public API, and compare them with the engine.

    python benchmarks/parity.py FOLDER... [--kind KIND]

A trace is NAME.json (kind, parameters, start and checks) with NAME.csv (input and the engine's
output for each step). The status is 1 if a check fails, or if a trace cannot be run.
"""

import argparse
import json
import sys
from pathlib import Path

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


def run_hand(trace, table):
    """Two PD hands in free flight. Returns what the engine wrote, as locotune computes it."""
    controller, hand, body = trace["controller"], trace["hand"], trace["initial"]["body"]
    gravity, rate = trace["world"]["gravity"], trace["rate_hz"]
    if gravity[0] or gravity[2]:
        raise ValueError(f"gravity {gravity} is not vertical")
    time = np.arange(len(table)) / rate
    rig_velocity = np.multiply(body["velocity"], MIRROR["v"])
    rig = np.multiply(body["position"], MIRROR["p"])
    # locotune's hands are relative to the rig, and a trace's are in the world.
    before, after = (
        {"p": rig, "v": rig_velocity},
        {"p": rig + np.outer(time + 1 / rate, rig_velocity), "v": rig_velocity},
    )

    ours = {}
    for letter, side in SIDES.items():
        start = trace["initial"][letter]
        model = lt.PDHand(
            frequency=controller["frequency"],
            damping=controller["damping"],
            rotation_frequency=controller["rot_frequency"],
            rotation_damping=controller["rot_damping"],
            gravity=-gravity[1] * hand["gravity"],
            linear_damping=hand["linear_damping"],
            angular_damping=hand["angular_damping"],
            max_angular_velocity=np.inf
            if hand["max_angular_velocity"] >= NO_CAP
            else hand["max_angular_velocity"],
            side=side,
            initial={
                name: np.multiply(start[name], MIRROR[s]) - before.get(s, 0)
                for s, name in STATE.items()
            },
            **{
                f"rig_velocity_{axis}": speed
                for axis, speed in zip("xyz", rig_velocity, strict=True)
            },
        )
        target = tuple(columns(table, f"in_{letter}", symbol) * MIRROR[symbol] for symbol in "pq")
        run = lt.simulate(model, lt.make_motion(time, **{side: target}), rate=rate)
        for symbol, name in STATE.items():
            values = (run[name].values + after.get(symbol, 0)) * MIRROR[symbol]
            ours |= dict(zip(names(f"out_{letter}", symbol), values.T, strict=True))
    return pd.DataFrame(ours)


def distance(a, b):
    return np.linalg.norm(a - b, axis=1)


def degrees_between(a, b):
    a, b = (q / np.linalg.norm(q, axis=1, keepdims=True) for q in (a, b))
    near, far = np.sort([distance(a, b), distance(a, -b)], axis=0)
    return np.degrees(4 * np.arctan2(near, far))


def worst_hand(symbol, measure):
    def error(ours, theirs):
        pairs = ([columns(t, f"out_{letter}", symbol) for t in (ours, theirs)] for letter in SIDES)
        return np.max([measure(*pair) for pair in pairs])

    return error


KINDS = {"hand": run_hand}
QUANTITIES = {
    "hand_position_error": worst_hand("p", distance),
    "hand_rotation_error": worst_hand("q", degrees_between),
    "hand_velocity_error": worst_hand("v", distance),
    "hand_angular_velocity_error": worst_hand("w", distance),
}


def lookup(table, key, what):
    if key not in table:
        raise ValueError(f"unknown {what} {key!r}")
    return table[key]


def errors(trace, path):
    """Each check of a trace, with how far locotune is from the engine on it."""
    run = lookup(KINDS, trace["kind"], "kind")
    theirs = pd.read_csv(path.with_suffix(".csv"))
    if len(theirs) != trace["steps"] or not trace["checks"]:
        raise ValueError(
            f"{len(theirs)} rows for {trace['steps']} steps, and {len(trace['checks'])} checks"
        )
    ours = run(trace, theirs)
    for check in trace["checks"]:
        rows = slice(check["first_row"], check["last_row"] + 1)
        yield check, lookup(QUANTITIES, check["quantity"], "quantity")(ours[rows], theirs[rows])


def report(path, kinds):
    """Print one trace's checks. True if all pass, and None if its kind was not asked for."""
    try:
        trace = json.loads(path.read_text(encoding="utf-8-sig"))
        if kinds and trace["kind"] not in kinds:
            return None
        results = list(errors(trace, path))
    except (OSError, KeyError, TypeError, ValueError) as error:
        print(
            f"{path.stem:26} cannot be run: {'no field ' * isinstance(error, KeyError)}{error}  "
            "FAIL"
        )
        return False
    for check, error in results:
        verdict = "ok" if error <= check["tolerance"] else "FAIL"
        print(
            f"{path.stem:26} {check['quantity']:28} {error:9.2e} of "
            f"{check['tolerance']:8.1e} {check.get('unit', ''):6} {verdict}"
        )
    return all(error <= check["tolerance"] for check, error in results)


def main(arguments=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", metavar="FOLDER", nargs="+", type=Path)
    parser.add_argument("--kind", action="append", help="run only traces of this kind")
    options = parser.parse_args(arguments)

    verdicts = []
    for folder in options.folders:
        found = [report(path, options.kind) for path in sorted(folder.rglob("*.json"))]
        verdicts += [verdict for verdict in found if verdict is not None]
        if all(verdict is None for verdict in found):
            print(f"{folder} holds no trace to run  FAIL")
            verdicts.append(False)
    print(f"{sum(verdicts)} of {len(verdicts)} traces agree with the engine")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
