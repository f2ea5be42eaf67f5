"""Characters in real Godot, against `simulate`, on random terrain, settings and input.

    python -m validation.engines.godot_characters [CASES] [SEED] [LAW]

The script in the engine is Godot's usual one, written by hand, so no part of locotune is in it.
With a LAW, such as GodotPlatformer, it is that law's exported script.
"""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import locotune as lt
from validation.engines import godot

HERE = Path(__file__).parent
SECONDS = 4
SHIFT, TOLERANCE = 0.3, 2.0  # px
_SWITCHES = (
    "floor_constant_speed",
    "floor_stop_on_slope",
    "floor_block_on_wall",
    "slide_on_ceiling",
)


class Case(NamedTuple):
    model: Any  # with its start in `initial`
    input: Any
    script: str = "res://walker.gd"
    hollow: bool = False  # its polygons have the build mode Segments, and not Solids


def _hills(random: np.random.Generator) -> NDArray[Any]:
    angles = np.radians(random.uniform(-60, 60, 30) * (random.random(30) < 0.75))
    moves = random.uniform(0.4, 2.5, (30, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    walls = random.random(30) < 0.15
    moves[walls] = np.c_[np.zeros(30), random.uniform(-1, 1, 30)][walls]
    moves[1:][walls[1:] & walls[:-1]] = moves[np.hypot(*moves.T) < 0.01] = (1, 0)
    points = np.cumsum(moves, axis=0)
    points -= (points[14] + points[15]) / 2 + (0.013, 0)
    return np.vstack([points[0] - (40, 0), points, points[-1] + (40, 0)])


def _open_level(random: np.random.Generator) -> tuple[Any, tuple[float, float]]:
    """Slopes and walls, with boxes and one-way platforms over them."""
    line = _hills(random)
    x = random.uniform(0.7, 6, 7) * random.choice([-1, 1], 7)
    y = np.interp(x, *line.T) + random.uniform(0.3, 1.6, 7)
    far = x + np.sign(x) * random.uniform(0.4, 2, 7)
    left, right = np.minimum(x, far), np.maximum(x, far)
    boxes = np.c_[left, y + 0.4, right, y + 0.4 + random.uniform(0.2, 1, 7)]
    level = lt.terrain.Terrain(polyline=line, boxes=boxes[:3], one_way=np.c_[left, right, y][3:])
    return level, (0, np.interp(np.linspace(-0.4, 0.4, 81), *line.T).max() + 0.7)


def _cave(random: np.random.Generator) -> tuple[Any, tuple[float, float]]:
    """Slopes under a roof that slopes too."""
    line = _hills(random)
    x = np.arange(8, -8.1, -0.8)
    under = np.max([np.interp(x + d, *line.T) for d in np.linspace(-0.9, 0.9, 181)], axis=0)
    roof = np.c_[x, under + random.uniform(1.1, 1.9, len(x))]
    top = roof[:, 1].max() + 1
    level = lt.terrain.Terrain(polyline=line)
    island = lt.terrain.Terrain(polyline=np.vstack([roof, (-8, top), (8, top), roof[0]]))
    return _Both(level, island), (0, np.interp(np.linspace(-0.3, 0.3, 61), *line.T).max() + 0.55)


class _Both(lt.terrain.Flat):
    def __init__(self, *levels: Any) -> None:
        super().__init__()
        self.__dict__["levels"] = levels

    def _outline(self) -> Any:
        return type(self.levels[0].edges).join([level.edges for level in self.levels])


def _tiles(random: np.random.Generator) -> tuple[Any, tuple[float, float]]:
    tiles = random.choice([0, 1, -2], (12, 48), p=[0.87, 0.08, 0.05])
    tiles[-1] = tiles[:, 0] = tiles[:, -1] = 1
    tiles[6:11, 22:26] = 0
    size = random.choice([0.32, 0.48, 0.64])
    return lt.terrain.TileMap(tiles, tile_size=size), (24.1 * size, size + 0.6)


LEVELS = {"hills": _open_level, "cave": _cave, "tiles": _tiles}


def random_case(seed: int, kind: Any = None, **values: float) -> Case:
    """Cases take the kinds of level, and of polygon, in turn.
    The law is GodotWalker unless `kind` is given."""
    random = np.random.default_rng(seed)
    scene, start = list(LEVELS.values())[seed % len(LEVELS)](random)
    width = random.uniform(0.16, 0.5)
    if kind is None:
        kind, spans = lt.GodotWalker, {"speed": (1, 6), "jump_speed": (3, 8), "gravity": (7, 30)}
        values = {name: random.uniform(*span) for name, span in spans.items()}
    model = kind(
        **values,
        width=width,
        height=width * random.uniform(1, 2),
        floor_max_angle=random.uniform(30, 60),
        floor_snap_length=random.choice([0, 0.01, 0.04, 0.16]),
        **dict(zip(_SWITCHES, random.random(4) < (0.5, 0.8, 0.8, 0.8), strict=True)),
        scene=scene,
        initial={"position": start},
    )
    turns = np.r_[0, np.sort(random.uniform(0, SECONDS, 4))]
    moves = random.choice([-1, 1, 0, 0.5], 5, p=[0.35, 0.4, 0.15, 0.1])
    presses = np.cumsum(random.uniform(0.3, 1.2, 6))
    input = lt.controls.Timeline(
        move=list(zip(turns, moves, strict=True)),
        jump=[(time, random.uniform(0.03, 0.28)) for time in presses],
        duration=SECONDS,
    )
    return Case(model, input, hollow=seed % 2 == 1)


def _colliders(scene: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """Lines and solid boxes, as a game would build the level: each tile is a box of its own."""
    lines, given = np.c_[scene.edges.start, scene.edges.end], scene.options()
    if "tiles" in given:
        corners = np.argwhere(np.asarray(given["tiles"])[::-1].T > 0)
        return lines[:0], np.c_[corners, corners + 1] * scene.tile_size
    boxes = lines[:0] if given.get("boxes") is None else np.asarray(given["boxes"])
    return lines[: len(lines) - 4 * len(boxes)], boxes


def _polygons(lines: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Each chain of lines as its corners. An open one is closed below."""
    breaks = np.flatnonzero((lines[1:, :2] != lines[:-1, 2:]).any(axis=1)) + 1
    for chain in np.split(lines, breaks) if len(lines) else ():
        first, last, depth = chain[0, :2], chain[-1, 2:], chain[:, 1].min() - 5
        skirt = [] if (first == last).all() else [last, (last[0], depth), (first[0], depth)]
        yield np.vstack([chain[:, :2], *skirt])


def described(case: Case, rate: int, shifts: Sequence[tuple[float, float]]) -> dict[str, Any]:
    model, scene = case.model, case.model.scene
    scale = model.pixels_per_metre * np.array([1, -1])
    outline, boxes = _colliders(scene)
    pad = case.input.events().read(np.arange(round(case.input.duration * rate) + 1) / rate)
    return {
        "script": case.script,
        "values": {name: model.parameters[name].typed(v) for name, v in model.values.items()},
        "outlines": [(corners * scale).tolist() for corners in _polygons(outline)],
        "hollow": case.hollow,
        "boxes": (boxes * np.tile(scale, 2)).tolist(),
        "one_way": (scene.platforms * scale[[0, 0, 1]]).tolist(),
        "starts": (np.asarray(model.initial.position) * scale + shifts).tolist(),
        "pad": pad.tolist(),
    }


def play(cases: list[dict[str, Any]], folder: Path, rate: int) -> None:
    godot.write_project(folder, (HERE / "characters.gd").read_text(), rate)
    (folder / "walker.gd").write_text((HERE / "walker.gd").read_text())
    (folder / "cases.json").write_text(json.dumps(cases))
    godot.run(folder, ticks=len(cases[0]["pad"]) + 10, rate=rate)


def in_godot(
    cases: Sequence[Case],
    folder: Path,
    rate: int = 60,
    shifts: Sequence[tuple[float, float]] = ((0, 0),),
) -> NDArray[Any]:
    """Positions in px with y up, by case, shifted start and step."""
    play([described(case, rate, shifts) for case in cases], folder, rate)
    rows = np.fromfile(folder / "positions.bin", np.float32).reshape(-1, len(cases), len(shifts), 2)
    return np.moveaxis(rows, 0, 2) * (1, -1)


def predicted(case: Case, rate: int = 60) -> NDArray[Any]:
    run = lt.simulate(case.model, case.input, rate=rate, progress=False)
    return np.asarray(run["position"].values * case.model.pixels_per_metre)


def differences(cases: Sequence[Case], folder: Path, rate: int = 60) -> tuple[Any, Any]:
    """For each case, the greatest distance in px from the engine's path to ours; and whether the
    engine's own stays within the tolerance when its start is shifted to either side."""
    paths = in_godot(cases, folder, rate, [(0, 0), (SHIFT, 0), (-SHIFT, 0)])
    ours = np.array([predicted(case, rate) for case in cases])
    own = np.linalg.norm(paths[:, 1:] - paths[:, :1], axis=-1).max(axis=(1, 2))
    return np.linalg.norm(ours - paths[:, 0], axis=-1).max(axis=1), own <= TOLERANCE


def exported(cases: Sequence[Case], folder: Path) -> list[Case]:
    """The same cases, with each model's own script."""
    for i, case in enumerate(cases):
        lt.export.godot(case.model, folder / f"body_{i}.gd")
    return [case._replace(script=f"res://body_{i}.gd") for i, case in enumerate(cases)]


def main(count: str = "300", seed: str = "0", law: str | None = None) -> None:
    seeds = int(seed) + np.arange(int(count))
    cases = [random_case(int(s), law and getattr(lt, law)) for s in seeds]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        errors, steady = differences(exported(cases, folder) if law else cases, folder)
    print(f"Godot {godot.version()}: {steady.sum()} of {count} cases are steady")
    tiles = np.array([isinstance(case.model.scene, lt.terrain.TileMap) for case in cases])
    hollow = np.array([case.hollow for case in cases])
    groups = {"tiles": tiles, "solids": ~tiles & ~hollow, "segments": ~tiles & hollow}
    groups = {name: steady & chosen for name, chosen in groups.items()}
    for name, chosen in (groups | {"steady": steady, "not steady": ~steady}).items():
        shares = (f"{np.mean(errors[chosen] <= px):.1%} in {px:g} px" for px in (0.01, 0.1, 0.5, 2))
        print(f"{name:>10} ({chosen.sum()}): {', '.join(shares)}")
    print("steady, but further off:", seeds[steady & (errors > TOLERANCE)].tolist())


if __name__ == "__main__":
    main(*sys.argv[1:])
