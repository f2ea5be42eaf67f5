"""Seeded cases of a hand with a load, and how far locotune is from live PhysX on them."""

import numpy as np
from scipy.spatial.transform import Rotation

import locotune as lt
from locotune import scenes, shapes
from validation.engines.physx_held import HeldHand

SECONDS = 3
FREE, TOUCHING = (1e-3, 0.2), (5e-3, 1.0)  # the tolerances, in m and degrees
FLIPS = 170  # degrees behind, past which rounding decides which way a drive turns a load


def log_uniform(random, low, high):
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def random_load(random):
    length = random.uniform(0.1, 0.9)
    centre = random.uniform((-0.02, -0.03, -0.5 * length), (0.02, 0.03, 0))
    return lt.Held(
        mass=log_uniform(random, 0.3, 5),
        **dict(zip(("centre_x", "centre_y", "centre_z"), centre, strict=True)),
        width=random.uniform(0.03, 0.12),
        height=random.uniform(0.03, 0.12),
        depth=length,
        friction=random.uniform(0, 1),
    )


def random_hand(random, load):
    """Mostly a drive, with gains that suit the load, and with limits on a third of them."""
    if random.random() < 0.2:
        gains = {name: log_uniform(random, 10, 100) for name in ("frequency", "rotation_frequency")}
        return lt.PDHand(holds=load, **gains)
    inertia = max(load.moments()) + load.mass * load.centre_z**2
    gains = {}
    for prefix, weight, limit in ("", load.mass, "max_force"), ("rotation_", inertia, "max_torque"):
        speed, ratio = log_uniform(random, 15, 80), random.uniform(0.5, 1.5)  # rad/s
        gains[f"{prefix}stiffness"] = float(weight) * speed**2
        gains[f"{prefix}damping"] = float(weight) * 2 * ratio * speed
        if random.random() < 1 / 3:
            gains[limit] = float(weight) * log_uniform(
                random, *((150, 800) if prefix else (40, 200))
            )
    return lt.JointHand(holds=load, solver_iterations=int(random.choice([4, 6, 6, 10])), **gains)


def random_piece(random, motions):
    """Some seconds of one of the motions, in which the right hand is tracked throughout."""
    while True:
        motion = motions[random.integers(len(motions))].sel(device=["right"])
        start = random.uniform(0, float(motion.time[-1]) - SECONDS)
        piece = motion.sel(time=slice(start, start + SECONDS))
        if piece.tracked.all():
            return piece.assign_coords(time=piece.time - piece.time[0])


def corners_along(load, motion):
    """The load's corners over time, if it followed the motion exactly."""
    signs = np.array(np.meshgrid(*[(-1, 1)] * 3)).reshape(3, -1).T
    corners = (load.centre_x, load.centre_y, load.centre_z) + signs * (
        load.width,
        load.height,
        load.depth,
    ) / 2
    turns = Rotation.from_quat(motion.rotation.values[:, 0]).as_matrix()
    return motion.position.values + corners @ turns.transpose(0, 2, 1)


def random_obstacle(random, load, motion):
    """A shape that reaches some centimetres into the load's path, and is clear of its start."""
    corners = corners_along(load, motion)
    for _ in range(100):
        turn = Rotation.random(random_state=random)
        normal = turn.apply((0, 1, 0))
        heights, depth = corners @ normal, random.uniform(0.01, 0.05)
        if heights[0].min() - heights.min() > depth + 0.03:
            break
    else:
        return None
    top = corners.reshape(-1, 3)[heights.argmin()] + depth * normal
    angles = dict(zip(("yaw", "pitch", "roll"), turn.as_euler("YXZ", degrees=True), strict=True))
    lying = (turn * Rotation.from_euler("z", 90, degrees=True)).as_euler("YXZ", degrees=True)
    radius = random.uniform(0.1, 0.4)
    shape, below = [
        (shapes.Plane(normal_x=normal[0], normal_y=normal[1], normal_z=normal[2]), 0),
        (shapes.Box(width=0.8, height=0.4, depth=0.6, **angles), 0.2),
        (shapes.Sphere(radius=radius), radius),
        (shapes.Pole(radius=radius, length=2, **dict(zip(angles, lying, strict=True))), radius),
    ][random.integers(4)]
    return shape.replace(**dict(zip("xyz", top - below * normal, strict=True)))


def random_case(seed, motions, touching):
    """A hand, a motion and a rate."""
    random = np.random.default_rng([seed, touching])
    while True:
        load, motion = random_load(random), random_piece(random, motions)
        hand, rate = random_hand(random, load), float(random.choice([50, 72, 90, 120]))
        if not touching:
            return hand, motion, rate
        if obstacle := random_obstacle(random, load, motion):
            hand = hand.replace(scene=scenes.Scene(obstacle=obstacle), physx_version=5)
            if lt.sweep(hand, motion, rate=rate, metrics="peak_force").peak_force > 0:
                return hand, motion, rate


def distance(one, other):
    """The largest distance and angle between two paths."""
    angles = (one[1] * other[1].inv()).magnitude()
    return np.array([np.linalg.norm(one[0] - other[0], axis=1).max(), np.degrees(angles.max())])


def nudged(hand):
    """With its scene shifted by 1 mm, or else its load's centre by 0.01 mm, in each direction."""
    for axis in "xyz":
        for sign in -1, 1:
            if hand.scene:
                shape = hand.scene.shapes()["obstacle"]
                moved = shape.replace(**{axis: getattr(shape, axis) + sign * 1e-3})
                yield hand.replace(scene=scenes.Scene(obstacle=moved))
            else:
                name = f"centre_{axis}"
                moved = hand.holds.replace(**{name: getattr(hand.holds, name) + sign * 1e-5})
                yield hand.replace(holds=moved)


def spread(hand, motion, rate, path):
    """How far PhysX moves from its own path when the case is nudged."""
    return np.max([distance(path, HeldHand(own, motion, rate).run()) for own in nudged(hand)], 0)


def difference(hand, motion, rate):
    """locotune's distance and angle from PhysX, and what is allowed."""
    theirs, run = HeldHand(hand, motion, rate).run(), lt.simulate(hand, motion, rate=rate)
    off = distance(theirs, (run.position.values, Rotation.from_quat(run.rotation.values)))
    allowed = np.array(TOUCHING if hand.scene else FREE)
    if (hand.scene or run.angle_error.max() > FLIPS) and (off > allowed).any():
        allowed = np.maximum(allowed, 2 * spread(hand, motion, rate, theirs))
    return off, allowed
