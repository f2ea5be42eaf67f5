"""Run engine traces through locotune's public API, and compare them with the engine.

    python -m validation.parity [FOLDER...] [--kind KIND]

A trace is NAME.json (kind, parameters, start and checks) with NAME.csv (input and the engine's
output for each step). The status is 1 if a check fails, or if a trace cannot be run.
"""

import argparse
import json
from pathlib import Path

import pandas as pd

from validation.parity import box2d, physx

TRACES = Path(__file__).parents[1] / "traces"
KINDS = physx.KINDS | box2d.KINDS
QUANTITIES = physx.QUANTITIES | box2d.QUANTITIES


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
        rows = slice(check.get("first_row", 0), check.get("last_row", len(theirs)) + 1)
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
    parser.add_argument("folders", metavar="FOLDER", nargs="*", type=Path, default=[TRACES])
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
