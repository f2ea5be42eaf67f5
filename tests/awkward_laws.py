"""Laws whose names, text and shape are hard to print in another language."""

import locotune as lt
from locotune.maths import cross, length, quat, vec3

UP = vec3(0, 1, 0)
Mathf = 0.5


def reset(base, Vector3):
    """Unity would call a method of this name. */ }"""
    return base * Vector3


def on_enable(x):
    return x + UP * Mathf


class Awkward(lt.HandLaw):
    "Ends a comment */ } class Evil {\u2028int a;\rint b;\x85int c;\n{{ 1 / 0 }} {% raw %} \\"

    event = lt.Param(20, 'm"/s', 'A "quote", a \\ and\na break\u2029")] int d; //')
    body = lt.Param(0.9)
    max_speed = lt.Param(3)
    maxSpeed = lt.Param(4)
    linearDamping = lt.Param(0.1)
    tag = lt.Param(True)
    größe = lt.Param(0.5)
    push_z = lt.Param(0.2, "m/s")
    target = lt.State(vec3(0, 0, 0))
    transform = lt.State(quat(0, 0, 0, 1))
    rig = lt.History(0.0, 3)

    def step(self, it):
        hand = self.event * it.error
        if length(hand) > self.max_speed:
            float = self.maxSpeed
        elif self.tag:
            float = self.größe
        else:
            return
        for int in range(6, 0, -2):
            _ = int / 100
        int = _ + self.linearDamping
        self.rig.push(float + int)
        self.target = reset(self.body, hand)
        self.transform = it.rotation
        it.velocity = self.target + vec3(0, 0, self.push_z) + 0.01 * self.rig[2] * on_enable(UP)
        self.fixed_update(it)

    def fixed_update(self, it):
        # Neither a spin with a move nor a z survives a mirror unchanged.
        Time = cross(it.error, self.transform * vec3(0, 0, -1)) + it.error
        it.angular_velocity = self.event * it.rotation_error + 5 * Time


class Blend(lt.Filter):
    """Its time is also the name of a PID's parameter, and its state that of one of Awkward's."""

    time = lt.Param(0.05, "s")
    target = lt.State(vec3(0, 0, 0))

    def step(self, pose):
        share = 1 if pose.first else pose.dt / (self.time + pose.dt)
        self.target += reset(share, pose.position - self.target)
        pose.position = self.target
