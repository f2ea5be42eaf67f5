"""A hand and its load in real PhysX, through SAPIEN, with Unity's settings where it has them."""

import time

import numpy as np
from scipy.spatial.transform import Rotation

import locotune as lt
from validation.engines.physx_climber import pd_gains, physx, pose, sapien, static_shape, surface

SLERP_GAIN, SLERP_LIMIT = 4, 2  # PhysX's slerp drive works on half angles
NEXT, LAST = np.array([[1, 2, 0], [2, 0, 1]])  # of each axis, for a cross product


def rotation_of(place):
    return Rotation.from_quat(place.q, scalar_first=True)


def mirrored(place):
    """From OpenXR's axes to Unity's, or back. The order of a box's corners depends on them."""
    return sapien.Pose(place.p * (1, 1, -1), place.q * (1, -1, -1, 1))


class HeldHand:
    """For a JointHand or a PDHand with one value for each parameter. SAPIEN cannot switch a body's
    continuous collision on, and averages all friction."""

    def __init__(self, model, motion, rate):
        config = physx.PhysxSceneConfig()
        config.gravity, config.enable_tgs = [0, -model.gravity, 0], False
        config.enable_friction_every_iteration = False
        physx.set_scene_config(config)
        physx.set_body_config(model.solver_iterations, 1, 0.0)
        self.system = physx.PhysxCpuSystem()
        self.system.timestep = self.h = 1 / rate
        self.model, self.scene = model, sapien.Scene([self.system])
        targets = lt.resample(motion, rate).sel(device=model.side)
        self.positions = targets.position.values * (1, 1, -1)
        self.rotations = Rotation.from_quat(targets.rotation.values * (-1, -1, 1, 1))

        for shape, place in map(static_shape, model.scene.shapes().values() if model.scene else ()):
            self.add(physx.PhysxRigidStaticComponent(), shape, mirrored(place))
        load = model.holds
        centre = np.array([load.centre_x, load.centre_y, -load.centre_z])
        sides = np.array([load.width, load.height, load.depth])
        box = physx.PhysxCollisionShapeBox(sides / 2, surface(load.friction))
        box.local_pose = pose(centre)
        self.body = self.add(physx.PhysxRigidDynamicComponent(), box, self.target(0))
        of_box = load.mass * (sides @ sides - sides**2) / 12
        self.inertia = np.array(
            [load.given.get(f"inertia_{a}", i) for a, i in zip("xyz", of_box, strict=True)]
        )
        self.body.mass, self.body.inertia, self.body.cmass_local_pose = (
            load.mass,
            self.inertia,
            pose(centre),
        )
        self.body.linear_damping, self.body.angular_damping = (
            model.linear_damping,
            model.angular_damping,
        )
        self.body.max_angular_velocity = min(model.max_angular_velocity, 1e9)
        self.body.max_depenetration_velocity = 10
        self.joint = self.add_joint() if isinstance(model, lt.JointHand) else None

    def target(self, k):
        return pose(self.positions[k], self.rotations[k])

    def add(self, component, shape, where):
        shape.contact_offset = self.model.contact_offset
        component.attach(shape)
        entity = sapien.Entity().add_component(component)
        entity.pose = where
        self.scene.add_entity(entity)
        return component

    def add_joint(self):
        m, joint = self.model, physx.PhysxDriveComponent(self.body)
        self.body.entity.add_component(joint)
        mode = "acceleration" if m.acceleration_drive else "force"
        for axis in "xyz":  # SAPIEN takes a limit as an impulse
            set_drive = getattr(joint, f"set_drive_property_{axis}")
            set_drive(m.stiffness, m.damping, min(m.max_force * self.h, 1e30), mode)
        gains = SLERP_GAIN * m.rotation_stiffness, SLERP_GAIN * m.rotation_damping
        joint.set_drive_property_slerp(*gains, min(SLERP_LIMIT * m.max_torque * self.h, 1e30), mode)
        return joint

    def control(self, k):
        """Returns the spin that Unity would hand to its solver, before damping."""
        m, body = self.model, self.body
        if self.joint:
            self.joint.set_drive_target(self.target(k))
            return body.angular_velocity
        p, d = pd_gains(m.frequency, m.damping, self.h)
        push = p * (self.positions[k] - body.entity_pose.p) - d * body.linear_velocity
        body.linear_velocity = body.linear_velocity + self.h * push
        p, d = pd_gains(m.rotation_frequency, m.rotation_damping, self.h)
        turn = (self.rotations[k] * rotation_of(body.entity_pose).inv()).as_rotvec()
        return body.angular_velocity + self.h * (p * turn - d * body.angular_velocity)

    def spin_without_gyroscope(self, spin):
        """SAPIEN always adds the gyroscopic term, which Unity does not. Set the spin that it turns
        into the one wanted."""
        frame = self.body.entity_pose.to_transformation_matrix()[:3, :3].astype(float)
        wanted = given = self.inertia * (frame.T @ spin)
        for _ in range(200):
            turn = self.h * given / self.inertia
            after = given - (turn[NEXT] * given[LAST] - turn[LAST] * given[NEXT])
            miss = wanted - after * np.linalg.norm(given) / max(np.linalg.norm(after), 1e-30)
            if np.linalg.norm(miss / self.inertia) < 1e-6:
                break
            given = given + 0.5 * miss
        self.body.angular_velocity = frame @ (given / self.inertia)

    def run(self):
        """The grip's position and rotation after each step, and the contact force."""
        places, forces = [], []
        for k in range(len(self.positions)):
            self.spin_without_gyroscope(self.control(k))
            self.system.step()
            places.append(mirrored(self.body.entity_pose))
            points = [point for pair in self.system.get_contacts() for point in pair.points]
            forces.append(sum(abs(point.impulse @ point.normal) for point in points) / self.h)
        turns = Rotation.from_quat([place.q for place in places], scalar_first=True)
        return np.array([place.p for place in places]), turns, np.array(forces)

    def bare_steps_per_second(self, steps=20000):
        """With no script between steps, so the engine keeps its caches."""
        start = time.process_time()
        for _ in range(steps):
            self.system.step()
        return steps / (time.process_time() - start)
