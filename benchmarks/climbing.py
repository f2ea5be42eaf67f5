"""Time the climbers beside real PhysX, and compare paths on scenes that no trace covers.

python benchmarks/climbing.py
"""

import functools

import numpy as np
from scipy.optimize import bisect
from scipy.spatial.transform import Rotation

import locotune as lt
import machine
from locotune import gestures, scenes, shapes
from machine import SETS, unrelated
from validation.engines.physx_climber import Climber, pd_gains, physx

RATE = 90
STANDING = {"position": (0, 0.35, 0)}


def stride():
    return gestures.Stride().motion(RATE)


def models():
    spans = {"climb_force": (500, 2000), "climb_drag": (200, 600), "frequency": (30, 80)}
    jumps = {"jump_multiplier": (1, 1.5), "max_jump_speed": (3, 7)}
    return lt.SpringClimb(**unrelated(**spans)), lt.GorillaClimb(**unrelated(**jumps))


def physx_rate():
    """Its steps a second at their best: within the stride, or in a row with everything at rest."""
    motion = stride()
    engines = [Climber(lt.SpringClimb(initial=STANDING), motion, RATE) for _ in range(5)]
    moving = max(motion.sizes["time"] / engine.run()[1] for engine in engines)
    return max(moving, *(engine.bare_steps_per_second() for engine in engines))


def speed():
    motion, spring, peer = stride(), models()[0], physx_rate()
    variants = {
        "`SpringClimb` on the floor": spring,
        "`SpringClimb` with `hand_rolling=False`": spring.replace(hand_rolling=False),
        "`SpringClimb` in the arena, ten shapes": spring.replace(scene=scenes.Arena()),
    }
    print("| one thread | M steps/s | times PhysX on a bare floor |\n| --- | ---: | ---: |")
    for name, model in variants.items():
        run = functools.partial(lt.sweep, model, motion, rate=RATE, threads=1, progress=False)
        rate = SETS * motion.sizes["time"] / machine.best_seconds({0: run}, 5)[0]
        print(f"| {name} | {rate / 1e6:.3g} | {rate / peer:.3g} |")


def tilted(motion, degrees):
    turn = Rotation.from_rotvec(np.array([2, 1, 2]) / 3 * degrees, degrees=True).as_quat()
    return motion.assign(rotation=motion.rotation * 0 + turn)


def under_the_hand(shape):
    return scenes.Scene(floor=shapes.Plane(), solid=shape.replace(x=0.4, z=-0.2))


def differences():
    push = gestures.PushOff(duration=1.2, back=0.1).motion(RATE)
    wall = gestures.WallPush(duration=1.2).motion(RATE)
    pinch = gestures.PinchClimb(pulls=1, duration=2).motion(RATE)
    cases = {
        "a push off the floor": (scenes.Floor(), push),
        "the same, hands tilted by 30°": (scenes.Floor(), tilted(push, 30)),
        "strides, hands tilted by 30°": (
            scenes.Floor(),
            tilted(gestures.Stride(duration=2).motion(RATE), 30),
        ),
        "a push off a wall that leans 15°": (scenes.Wall(lean=15, distance=0.4), wall),
        "a push off the edge of a box": (
            under_the_hand(shapes.Box(y=0.1, width=0.1, height=0.2, depth=0.3)),
            push,
        ),
        "a push off a ball": (under_the_hand(shapes.Sphere(radius=0.12)), push),
        "a pinch and pull on a pole": (scenes.Pole(), pinch),
    }
    print(
        "\n| case | PhysX's body moves | ours is off by | without `hand_rolling` |\n| --- | "
        "---: | ---: | ---: |"
    )
    for name, (scene, motion) in cases.items():
        model = lt.SpringClimb(scene=scene, initial=STANDING, continuous_collision=False)
        theirs = Climber(model, motion, RATE).run()[0]
        ours = lt.simulate(
            model.replace(hand_rolling=[True, False]), motion, rate=RATE
        ).position.values
        lengths = [np.linalg.norm(theirs - other, axis=1).max() for other in (theirs[0], *ours)]
        print(f"| {name} |", *(f"{length:.3f} m |" for length in lengths))


def grip():
    print("\n| cube | squeeze | least friction that lifts it: PhysX | ours | ideal 2 mu N |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for mass, squeeze in ((1, 0.002), (5, 0.01), (20, 0.02)):
        motion = gestures.Squeeze(squeeze=squeeze).motion(RATE)

        def model(mu, mass=mass):
            cube = lt.Cube(mass=mass, friction=mu)
            return lt.SpringClimb(
                cube=cube, hand_friction=mu, hand_combine="average", initial=STANDING
            )

        def theirs(mu, motion=motion):
            engine = Climber(
                model(2 * mu), motion, RATE
            )  # PhysX 5 slides a face at mu, and 4 at 2 mu
            engine.run()
            return engine.cube.entity_pose.p[1]

        def ours(mu, motion=motion):
            return lt.simulate(model(mu), motion, rate=RATE).cube_position.values[-1, 1]

        ideal = mass * 9.81 / (4 * 20 * pd_gains(50, 1, 1 / RATE)[0] * squeeze)
        least = [
            bisect(lambda mu, f=f: f(mu) - 0.45, ideal / 2, 40 * ideal, rtol=0.02)
            for f in (theirs, ours)
        ]
        print(f"| {mass} kg | {1000 * squeeze:g} mm |", *(f"{mu:.3f} |" for mu in (*least, ideal)))


if __name__ == "__main__":
    print(
        f"{SETS:,} unrelated sets on a stride at {RATE} Hz; {machine.describe()}; PhysX "
        f"{physx.version()}\n"
    )
    speed()
    differences()
    grip()
