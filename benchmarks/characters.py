"""GodotWalker against Godot's own move_and_slide: the same level, input and sets, on one thread.

Godot's time is that of its calls of move_and_slide alone, with no script and no main loop.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import xarray as xr

import locotune as lt
from validation.engines import godot, godot_characters

RATE, SECONDS, BODIES, SETS, REPEATS = 60, 4, 100, 8192, 3
SPANS = {"speed": (1, 6), "jump_speed": (3, 6), "gravity": (7, 20)}
INPUT = lt.controls.Timeline(
    move=[(0, 1), (3, -1)], jump=[(0.6, 0.2), (2.4, 0.2)], duration=SECONDS
)
LEVELS = {
    "crest": (lt.terrain.Crest(angle=30, height=1), (0, 0.4)),
    **{name: make(np.random.default_rng(0)) for name, make in godot_characters.LEVELS.items()},
}


def engine_time(level, start, values) -> np.ndarray:
    """The microseconds of each call."""
    model = lt.GodotWalker(scene=level, initial={"position": start})
    case = godot_characters.described(godot_characters.Case(model, INPUT), RATE, [(0, 0)] * BODIES)
    case["sets"] = [{name: column[i] for name, column in values.items()} for i in range(BODIES)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        godot_characters.play([case], folder, RATE)
        return np.fromfile(folder / "microseconds.bin", np.int32)


def own_time(level, start, values) -> float:
    columns = {name: xr.DataArray(column, dims="set") for name, column in values.items()}
    model = lt.GodotWalker(**columns, scene=level, initial={"position": start})
    began = time.process_time()
    lt.sweep(model, INPUT, rate=RATE, threads=1, progress=False)
    return (time.process_time() - began) / SETS / (RATE * SECONDS + 1)


def main() -> None:
    random = np.random.default_rng(0)
    values = {name: random.uniform(*span, SETS) for name, span in SPANS.items()}
    print(f"Godot {godot.version()}; ns for one step of one body")
    for name, (level, start) in LEVELS.items():
        runs = [
            (engine_time(level, start, values), own_time(level, start, values))
            for _ in range(REPEATS)
        ]
        # The best of the runs for each call, so that another process's turn is not counted.
        theirs = np.min([run[0] for run in runs], axis=0).mean() * 1e-6
        ours = min(run[1] for run in runs)
        times = f"Godot {theirs * 1e9:7.0f}, locotune {ours * 1e9:5.1f}"
        print(f"{name:>6}: {times}: {theirs / ours:4.0f}x")


if __name__ == "__main__":
    main()
