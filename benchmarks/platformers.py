"""Time the 2D controllers beside the real Box2D, and compare paths on random cases.

python benchmarks/platformers.py
"""

import functools

import numpy as np

import locotune as lt
import machine
from validation.engines import box2d_players as box2d

RATE, STEPS = 50, 500


def walker_case(segments=10):
    points = np.array(box2d.hills(np.random.default_rng(1), segments))
    points[:, 1] = 0.5 * points[:, 1]  # all of it walkable
    model = lt.SlopeWalker(
        scene=lt.terrain.Terrain(polyline=points), initial={"position": (0, 0.93)}
    )
    move = np.where(np.arange(STEPS) % 250 < 125, 1.0, -1.0)  # there and back, over the first ten
    spans = {"speed": (5, 11), "gravity_scale": (5, 10)}
    return model, spans, (move, np.zeros(STEPS)), lambda: box2d.Walker(model, RATE, points.tolist())


def jumper_case():
    boxes = [(-20, -1, 20, 0), (1.6, 0, 2.6, 300), (-2.6, 0, -1.6, 300)]
    model = lt.WallJumper(scene=lt.terrain.Terrain(boxes=boxes), initial={"position": (0, 0.505)})
    k = np.arange(STEPS)
    pad = np.where((k + 30) // 60 % 2, -1.0, 1.0), (k % 30 >= 5) * (k % 30 < 28) * 1.0
    spans = {"leap_x": (10, 16), "leap_y": (9, 14), "max_speed": (3, 6)}
    return model, spans, pad, lambda: box2d.Jumper(model, RATE, boxes)


def controls(pad):
    return lt.controls.from_samples(np.arange(STEPS) / RATE, *pad)


def sweep(model, spans, pad):
    model = model.replace(**machine.unrelated(**spans))
    return functools.partial(lt.sweep, model, controls(pad), rate=RATE, threads=1, progress=False)


def engine_rate(make_player, pad):
    scripted = make_player()
    scripted.run(*pad)
    return STEPS / min(make_player().replay_seconds(scripted.states) for _ in range(20))


def speed():
    print("| one thread | M steps/s | Box2D's bare step | times Box2D | times scalar |")
    print("| --- |" + " ---: |" * 4)
    rest = np.zeros((2, STEPS))
    cases = {
        "SlopeWalker, its hills among 10,000 segments": walker_case(10_000),
        "SlopeWalker, at rest": (*walker_case()[:2], rest, walker_case()[3]),
        "WallJumper, at rest": (*jumper_case()[:2], rest, jumper_case()[3]),
    }
    for name, (model, spans, pad, make_player) in cases.items():
        run = sweep(model, spans, pad)
        seconds = machine.best_seconds({"vector": run, "scalar": machine.on_scalar(run)})
        rate, peer = machine.SETS * STEPS / seconds["vector"], engine_rate(make_player, pad)
        gain = seconds["scalar"] / seconds["vector"]
        print(f"| {name} | {rate / 1e6:.1f} | {peer / 1e6:.2f} | {rate / peer:.0f} | {gain:.1f} |")


def differences(cases=400):
    print(f"\n| worst distance in {cases} cases | median | 75% | 90% | 95% | 99% | over 25 mm |")
    print("| --- |" + " ---: |" * 6)
    for name, make_player in (
        ("SlopeWalker", box2d.random_walker),
        ("WallJumper", box2d.random_jumper),
    ):
        worst = box2d.worst_distances(make_player, cases)
        spread = (
            f"{1000 * value:.2f} mm |" for value in np.percentile(worst, [50, 75, 90, 95, 99])
        )
        print(f"| {name} |", *spread, f"{(worst > 0.025).mean():.1%} |")


if __name__ == "__main__":
    print(
        f"{machine.SETS:,} unrelated sets by {STEPS} steps; {machine.describe()}; Box2D "
        f"{box2d.Box2D.__version__}\n"
    )
    speed()
    differences()
