"""Compare the rays, the rig and the planet with float64. table.py times the same cases.

python benchmarks/teleport_and_planet.py
"""

import functools
import time
from typing import NamedTuple

import numpy as np

import locotune as lt
import machine
from validation.references import teleport_and_planet as xr_numpy

RATE, SECONDS = 90, 10


class Case(NamedTuple):
    model: lt.Model
    input: object
    metrics: tuple[str, ...] | None
    peer: object  # does the same work for a model, and returns its metrics
    agreed: str  # a metric on which the two are compared

    @property
    def steps(self):
        return SECONDS * RATE + 1


def ray_case(kind, pitch, **spans):
    aim = lt.aims.Aim(pitch=pitch, pitch_sway=4, yaw_sway=8, tremor=0.1, duration=SECONDS)
    motion = aim.motion(RATE)
    model = kind(scene=lt.scenes.Pad(width=2), **machine.unrelated(tilt=(-3, 3), **spans))
    peer = functools.partial(xr_numpy.ray, motion=motion, dtype=np.float32)
    return Case(model, motion, xr_numpy.RAY_METRICS, peer, "reach")


def rig_case():
    """A flick and a teleport every second, which is busier than any player."""
    beats = np.arange(SECONDS)
    stick = [pair for t in beats for pair in ((t, 0.6 + 0.04 * t), (t + 0.1 + 0.06 * t, 0))]
    aim = lt.aims.Aim(
        right_stick=stick,
        select=[(t + 0.5, 0.3) for t in beats],
        tremor=0.1,
        kick=1,
        head_x=0.3,
        duration=SECONDS,
    )
    motion = aim.motion(RATE)
    spans = {"turn_amount": (15, 90), "dead_zone": (0.4, 0.9), "activation_timeout": (0.1, 0.8)}
    model = lt.Rig(**machine.unrelated(**spans))
    return Case(
        model, motion, None, lambda m: xr_numpy.Rig(m, motion, RATE, np.float32).run(), "turns"
    )


def planet_case():
    k = np.arange(SECONDS * RATE + 1)
    move, jump = (k % 300 < 240) * 1.0, k % 450 == 100
    spans = {"speed": (2, 8), "start_distance": (0, 2e4), "recentre_period": (1, 5)}
    return Case(
        lt.Planet(**machine.unrelated(**spans)),
        lt.controls.from_samples(k / RATE, move, jump),
        None,
        lambda model: xr_numpy.planet(model, move, jump, RATE),
        "max_distance",
    )


def cases():
    return {
        "StraightRay": ray_case(lt.StraightRay, -14, max_distance=(10, 30)),
        "ProjectileRay": ray_case(lt.ProjectileRay, 10, velocity=(6, 10)),
        "BezierRay": ray_case(lt.BezierRay, -20, control_point_height=(2, 5)),
        "Rig": rig_case(),
        "Planet": planet_case(),
    }


def sweep(case):
    options = {"rate": RATE, "metrics": case.metrics, "threads": 1, "progress": False}
    return lt.sweep(case.model, case.input, **options)


def _timed(run, rounds):
    """The best processor time, and the result."""
    best = np.inf
    for _ in range(rounds):
        start = time.process_time()
        result = run()
        best = min(best, time.process_time() - start)
    return best, result


def numpy_rate(case):
    """The peer's steps a second, on the share of the sets that suits it best."""
    truth, rates = sweep(case)[case.agreed].values, []
    for sets in (1024, machine.SETS):
        seconds, metrics = _timed(functools.partial(case.peer, _first(case.model, sets)), 2)
        assert np.isclose(metrics[case.agreed], truth[:sets], rtol=1e-3).mean() > 0.99
        rates.append(sets * case.steps / seconds)
    return max(rates)


def _first(model, sets):
    return model.replace(**{name: getattr(model, name)[:sets] for name in model.swept_names()})


def differences(sets=256):
    print(f"\n| distance from float64, in {sets} sets | median | greatest |")
    print("| --- | ---: | ---: |")
    for name, case in cases().items():
        model = _first(case.model, sets)
        run = lt.simulate(model, case.input, rate=RATE).transpose("axis", "time", "set", ...)
        if name == "Planet":
            body, path = xr_numpy.Body(model, RATE), []
            for move, _, jump in case.input.events().read(run.time.values).tolist():
                body.step(move, jump)
                path.append(body.local_position())
            name, error = "Planet's truth", run.true_local_position.values - np.stack(path, 1)
        elif name == "Rig":
            xr_numpy.Rig(model, case.input, RATE).run(record := [])
            error = run.position.values - np.stack([frame[0] for frame in record], 1)
        else:
            error = run.line_tip.values - xr_numpy.ray(model, case.input)["landing"]
        error = 1000 * np.linalg.norm(error, axis=0)
        print(f"| {name} | {np.median(error):.2g} mm | {error.max():.2g} mm |")


if __name__ == "__main__":
    print(f"{SECONDS} s at {RATE} Hz; {machine.describe()}")
    differences()
