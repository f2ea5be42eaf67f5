"""The spring climber in real PhysX, through SAPIEN, with Unity's settings where it has them."""

import time
import warnings

import numpy as np
from scipy.spatial.transform import Rotation

from locotune import resample, shapes

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it looks for a graphics driver, which nothing here needs
    import sapien
    from sapien import physx

X_TO_Y = Rotation.from_euler("z", 90, degrees=True)  # PhysX's planes and capsules lie along x
PLAYER = [1, 1, 1, 0]  # collision groups: shapes that share a bit in the third ignore each other


def pose(position, rotation=None):
    return sapien.Pose(position, (rotation or Rotation.identity()).as_quat(scalar_first=True))


def surface(friction):
    return physx.PhysxMaterial(friction, friction, 0)


def static_shape(shape):
    place, material = (shape.x, shape.y, shape.z), surface(shape.friction)
    if isinstance(shape, shapes.Plane):
        normal = [shape.normal_x, shape.normal_y, shape.normal_z]
        return physx.PhysxCollisionShapePlane(material), pose(
            place, Rotation.align_vectors(normal, [1, 0, 0])[0]
        )
    if isinstance(shape, shapes.Sphere):
        return physx.PhysxCollisionShapeSphere(shape.radius, material), pose(place)
    turn = Rotation.from_euler("YXZ", [shape.yaw, shape.pitch, shape.roll], degrees=True)
    if isinstance(shape, shapes.Pole):
        return physx.PhysxCollisionShapeCapsule(shape.radius, shape.length / 2, material), pose(
            place, turn * X_TO_Y
        )
    half = [shape.width / 2, shape.height / 2, shape.depth / 2]
    return physx.PhysxCollisionShapeBox(half, material), pose(place, turn)


def pd_gains(frequency, damping, h):
    kp, kd = 9 * frequency**2, 4.5 * frequency * damping
    return np.array([kp, kd + kp * h]) / (1 + kd * h + kp * h * h)


class Climber:
    """For a model with one value for each parameter, and a head at the rig's origin.
    SAPIEN cannot switch a body's continuous collision on, and averages all friction."""

    def __init__(self, model, motion, rate):
        config = physx.PhysxSceneConfig()
        config.gravity, config.enable_tgs = [0, -model.gravity, 0], False
        config.enable_friction_every_iteration = False
        physx.set_scene_config(config)
        physx.set_body_config(6, 1, 0.0)
        self.system = physx.PhysxCpuSystem()
        self.system.timestep = self.h = 1 / rate
        self.model, self.scene = model, sapien.Scene([self.system])
        self.targets = resample(motion, rate).sel(device=["left", "right"])

        for shape in model.scene.shapes().values():
            self.add(physx.PhysxRigidStaticComponent(), *static_shape(shape))
        start = np.array(model.initial.position)
        half = model.body_height / 2 - model.body_radius
        capsule = physx.PhysxCollisionShapeCapsule(
            model.body_radius, half, surface(model.body_friction)
        )
        self.body = self.add_moving(capsule, pose(start, X_TO_Y), model.body_mass)
        self.body.inertia = [
            1e9
        ] * 3  # or friction would work on a spin that the lock then throws away
        self.body.set_locked_motion_axes([False] * 3 + [True] * 3)
        self.hands = []
        friction = (
            model.hand_friction
            if model.hand_combine == "average"
            else 2 * model.hand_friction - 0.6
        )
        for position, rotation in zip(
            self.targets.position.values[0], self.targets.rotation.values[0], strict=True
        ):
            box = physx.PhysxCollisionShapeBox([model.hand_size / 2] * 3, surface(friction))
            hand = self.add_moving(
                box, pose(start + position, Rotation.from_quat(rotation)), model.hand_mass
            )
            hand.angular_damping, hand.max_angular_velocity = model.angular_damping, 1e9
            self.hands.append(hand)
        if cube := model.cube:
            box = physx.PhysxCollisionShapeBox([cube.size / 2] * 3, surface(cube.friction))
            self.cube = self.add_moving(
                box, pose([cube.x, cube.base + cube.size / 2, cube.z]), cube.mass, cube.size
            )

    def add(self, component, shape, where):
        shape.contact_offset = self.model.contact_offset
        component.attach(shape)
        entity = sapien.Entity().add_component(component)
        entity.pose = where
        self.scene.add_entity(entity)
        return component

    def add_moving(self, shape, where, mass, size=None):
        """Without a size, it is a part of the player."""
        if size is None:
            shape.set_collision_groups(PLAYER)
        body = self.add(physx.PhysxRigidDynamicComponent(), shape, where)
        body.mass, body.inertia = mass, [mass * (size or self.model.hand_size) ** 2 / 6] * 3
        body.linear_damping, body.max_depenetration_velocity = 0, 10
        return body

    def control(self, positions, rotations, touching, previous):
        m, h, rig, velocity = self.model, self.h, self.body.entity_pose.p, self.body.linear_velocity
        p, d = pd_gains(m.frequency, m.damping, h)
        turn_p, turn_d = pd_gains(m.rotation_frequency, m.rotation_damping, h)
        pull = np.zeros(3)
        for i, hand in enumerate(self.hands):
            error = rig + positions[i] - hand.entity_pose.p
            turn = (
                Rotation.from_quat(rotations[i])
                * Rotation.from_quat(hand.entity_pose.q, scalar_first=True).inv()
            )
            hand.add_force_torque(
                p * error + d * (velocity - hand.linear_velocity),
                turn_p * turn.as_rotvec() - turn_d * hand.angular_velocity,
                "acceleration",
            )
            if touching[i]:
                drag = m.drag(np.linalg.norm(positions[i] - previous[i]) / h)
                pull -= m.climb_force * error + m.climb_drag * drag * velocity
                previous[i] = hand.entity_pose.p
        self.body.add_force_torque(pull, [0, 0, 0], "acceleration")

    def run(self):
        """The rig's position after each step, and the seconds spent in the engine's step alone."""
        touching, previous = [False, False], [hand.entity_pose.p for hand in self.hands]
        path, seconds = [], 0.0
        for positions, rotations in zip(
            self.targets.position.values, self.targets.rotation.values, strict=True
        ):
            self.control(positions, rotations, touching, previous)
            start = time.perf_counter()
            self.system.step()
            seconds += time.perf_counter() - start
            pairs = [contact.bodies for contact in self.system.get_contacts() if contact.points]
            touching = [any(hand in pair for pair in pairs) for hand in self.hands]
            path.append(self.body.entity_pose.p)
        return np.array(path), seconds

    def bare_steps_per_second(self, steps=20000):
        """With no script between steps, so the engine keeps its caches and all lies still."""
        start = time.perf_counter()
        for _ in range(steps):
            self.system.step()
        return steps / (time.perf_counter() - start)
