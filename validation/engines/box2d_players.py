"""The two 2D scripts in plain Python, on the real Box2D; and random cases to compare on."""

import math
import time
import warnings

import numpy as np

import locotune as lt

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # its bindings predate Python's checks on type names
    import Box2D


class Player:
    def __init__(self, model, rate, polyline=None, boxes=()):
        self.m, self.h = model, 1 / rate
        self.world = Box2D.b2World(gravity=(0, -model.gravity), doSleep=False)
        self.ground, friction = self.world.CreateStaticBody(), model.scene.friction
        if polyline is not None:
            self.ground.CreateFixture(
                shape=Box2D.b2ChainShape(vertices_chain=polyline), friction=friction
            )
        for index, (left, bottom, right, top) in enumerate(boxes):
            centre = (left + right) / 2, (bottom + top) / 2
            box = (right - left) / 2, (top - bottom) / 2, centre, 0
            self.ground.CreatePolygonFixture(box=box, friction=friction, userData=index)
        self.body = self.world.CreateDynamicBody(
            position=model.initial.position, fixedRotation=True
        )
        self.body.linearVelocity = model.initial.velocity
        self.states = []  # before each of the engine's steps

    def engine_step(self):
        self.states.append((tuple(self.body.linearVelocity), self.body.gravityScale))
        self.world.Step(self.h, 8, 3)

    def replay_seconds(self, states):
        """The time in the engine's step alone, fed what the script set in another run."""
        body, step, clock, seconds = self.body, self.world.Step, time.perf_counter, 0.0
        for body.linearVelocity, body.gravityScale in states:
            start = clock()
            step(self.h, 8, 3)
            seconds += clock() - start
        return seconds

    def run(self, move, jump):
        pressed = np.diff(jump, prepend=0) > 0
        return np.array(
            [
                self.step(*pad)
                for pad in zip(move.tolist(), jump.tolist(), pressed.tolist(), strict=True)
            ]
        )


class Walker(Player):
    def __init__(self, model, rate, polyline):
        super().__init__(model, rate, polyline)
        radius, half = model.width / 2, (model.height - model.width) / 2
        for y in (-half, half):
            self.body.CreateCircleFixture(radius=radius, pos=(0, y), density=1)
        self.body.CreatePolygonFixture(box=(radius - 0.01, half), density=1)
        self.body.gravityScale = model.gravity_scale
        self.starts, self.along = np.array(polyline)[:-1], np.diff(polyline, axis=0)
        self.facing, self.down_angle, self.tangent = 1, 0.0, np.zeros(2)
        self.jumping = self.can_jump = False

    def ray(self, origin, direction):
        """The normal of the nearest hit, or None."""
        normals = self.along[:, ::-1] * (-1, 1) / np.hypot(*self.along.T)[:, None]
        side = ((origin - self.starts) * normals).sum(1)
        with np.errstate(all="ignore"):
            distance = -side / (normals @ direction)
            share = ((origin + np.outer(distance, direction) - self.starts) * self.along).sum(1) / (
                self.along**2
            ).sum(1)
        hits = np.flatnonzero(
            (distance >= 0)
            & (distance <= self.m.slope_check_distance)
            & (share >= 0)
            & (share <= 1)
        )
        return (
            (normals * np.sign(side)[:, None])[hits[distance[hits].argmin()]] if hits.size else None
        )

    def is_grounded(self, centre):
        share = np.clip(((centre - self.starts) * self.along).sum(1) / (self.along**2).sum(1), 0, 1)
        return (
            np.hypot(*(centre - self.starts - share[:, None] * self.along).T).min()
            <= self.m.ground_check_radius + 0.01
        )

    def step(self, move, _held, pressed):
        m, body, position = self.m, self.body, np.array(self.body.position)
        self.facing = math.copysign(1, move) if move else self.facing
        if pressed and self.can_jump:
            body.linearVelocity, self.jumping, self.can_jump = (
                (0, m.jump_impulse / m.mass),
                True,
                False,
            )
        grounded = self.is_grounded(position + np.array([0, m.ground_check_offset]))
        self.jumping &= body.linearVelocity.y > 0
        self.can_jump |= grounded and not self.jumping and self.down_angle <= m.max_slope_angle

        foot = position - (0, m.height / 2)
        sides = [
            n for n in (self.ray(foot, (self.facing * way, 0)) for way in (1, -1)) if n is not None
        ]
        on_slope, side_angle = bool(sides), math.degrees(math.acos(sides[0][1])) if sides else 0
        if (normal := self.ray(foot, (0, -1))) is not None:
            angle = math.degrees(math.acos(normal[1]))
            on_slope |= angle != self.down_angle
            self.down_angle, self.tangent = angle, np.array([-normal[1], normal[0]])
        walkable = max(self.down_angle, side_angle) <= m.max_slope_angle

        friction = m.standing_friction if on_slope and walkable and not move else m.moving_friction
        for fixture in body.fixtures:
            fixture.friction = friction
        for edge in body.contacts:
            edge.contact.ResetFriction()
        if grounded and not on_slope and not self.jumping:
            body.linearVelocity = m.speed * move, 0
        elif grounded and on_slope and walkable and not self.jumping:
            body.linearVelocity = (-m.speed * move * self.tangent).tolist()
        elif not grounded:
            body.linearVelocity = m.speed * move, body.linearVelocity.y
        self.engine_step()
        return tuple(body.position)


class Jumper(Player):
    def __init__(self, model, rate, boxes):
        super().__init__(model, rate, boxes=boxes)
        self.body.CreatePolygonFixture(
            box=(model.width / 2, model.height / 2), density=1, friction=model.friction
        )
        self.on_ground = self.on_wall = self.jumping = self.wall_jumping = self.was_on_wall = False
        self.coyote = self.buffer = self.stick = self.air_jumps = self.normal_x = 0
        self.touching = set()

    def jump(self, vy, held, pressed):
        m, before = self.m, vy
        if self.on_ground and vy == 0:
            self.air_jumps, self.coyote, self.jumping = 0, m.coyote_time, False
        else:
            self.coyote -= self.h
        self.buffer = m.jump_buffer_time if pressed else self.buffer - self.h
        if self.buffer > 0 and (self.coyote > 0 or (self.jumping and self.air_jumps < m.air_jumps)):
            self.air_jumps += self.jumping
            self.coyote, self.buffer, self.jumping = 0, 0, True
            vy = max(vy, math.sqrt(2 * m.gravity * m.jump_height))
        self.body.gravityScale = (
            m.falling_gravity if not held or before < 0 else m.rising_gravity if before else 1
        )
        return vy

    def move(self, vx, move):
        m = self.m
        most = self.h * (m.acceleration if self.on_ground else m.air_acceleration)
        vx = min(max(move * m.max_speed, vx - most), vx + most)
        if self.on_wall and not self.on_ground and not self.wall_jumping:
            stuck = self.stick > 0
            self.stick = (
                self.stick - self.h if stuck and move == self.normal_x else m.wall_stick_time
            )
            return 0 if stuck else vx
        return vx

    def step(self, move, held, pressed):
        # Box2D's rounding can leave 1e-8 where the scripts test for exactly 0, or a normal of 1.
        m, (vx, vy) = self.m, (v if abs(v) > 1e-5 else 0 for v in self.body.linearVelocity)
        vy, vx = self.jump(vy, held, pressed), self.move(vx, move)
        vy = max(vy, -m.wall_slide_speed) if self.on_wall else vy
        self.wall_jumping &= not (self.on_ground or (self.on_wall and vx == 0))
        if pressed and self.was_on_wall:
            kind = "climb" if move == -self.normal_x else "leap" if move else "bounce"
            vx, vy, self.wall_jumping = (
                getattr(m, f"{kind}_x") * self.normal_x,
                getattr(m, f"{kind}_y"),
                True,
            )
        self.was_on_wall = self.on_wall and not self.on_ground
        self.body.linearVelocity = vx, vy
        self.engine_step()
        self.callbacks()
        return tuple(self.body.position)

    def callbacks(self):
        normals = {}
        for contact in (edge.contact for edge in self.body.contacts if edge.contact.touching):
            terrain_first = contact.fixtureA.userData is not None
            index = (contact.fixtureA if terrain_first else contact.fixtureB).userData
            manifold = contact.worldManifold  # its normal lives only as long as it does
            normals[index] = (
                np.multiply(tuple(manifold.normal), 1 if terrain_first else -1).round(5).tolist()
            )
        if self.touching - normals.keys():
            self.on_ground = self.on_wall = False
        for index, (x, y) in sorted(normals.items()):
            self.on_ground, self.on_wall, self.normal_x = (
                self.on_ground or y >= 0.9,
                abs(x) >= 0.9,
                x,
            )
            if (
                index not in self.touching
                and self.on_wall
                and self.wall_jumping
                and not self.on_ground
            ):
                self.body.linearVelocity = 0, 0
        self.touching = set(normals)


def random_pad(random, steps):
    """Stretches of a steady stick, mostly to the right, and of the button down or up."""

    def stretches(values, longest):
        return np.repeat(random.choice(values, steps), random.integers(4, longest, steps))[:steps]

    return stretches([1.0, 1, 1, 0, -1], 40), stretches([0.0, 0, 1], 25)


def hills(random, segments):
    along = random.uniform(1, 5, segments - 1)
    rise = along * np.tan(np.radians(random.uniform(-55, 55, segments - 1)))
    return np.cumsum([(-60, 0), (62, 0), *np.c_[along, rise]], axis=0).tolist()


def random_walker(random, rate):
    points, u = hills(random, 25), random.uniform
    options = {
        "speed": u(3, 16),
        "gravity_scale": u(3, 10),
        "jump_impulse": u(8, 30),
        "max_slope_angle": u(35, 60),
    }
    start = {"position": (u(-0.5, 0.5), 0.93)}
    return Walker(
        lt.SlopeWalker(scene=lt.terrain.Terrain(polyline=points), initial=start, **options),
        rate,
        points,
    )


def random_jumper(random, rate):
    u = random.uniform
    left, right, ledge = -u(1, 3), u(1, 4), u(0.5, 3)
    boxes = [
        (-30, -1, 30, 0),
        (right, 0, right + u(1, 3), u(1, 12)),
        (left - 1, 0, left, 20),
        (left, ledge, left + 0.3, ledge + 0.4),
    ]
    options = {
        "max_speed": u(3, 9),
        "jump_height": u(1.5, 5),
        "air_jumps": random.integers(2),
        "air_acceleration": u(10, 40),
    }
    options |= {
        name: u(0.05, 0.3) for name in ("coyote_time", "jump_buffer_time", "wall_stick_time")
    }
    start = {"position": (u(-0.1, 0.4), 0.505)}
    return Jumper(
        lt.WallJumper(scene=lt.terrain.Terrain(boxes=boxes), initial=start, **options), rate, boxes
    )


def worst_distances(make_player, cases, seconds=4):
    """For each seeded case, how far locotune's path gets from Box2D's."""
    worst = []
    for seed in range(cases):
        random = np.random.default_rng(seed)
        rate = int(random.choice([50, 72, 120]))
        player, (move, jump) = make_player(random, rate), random_pad(random, seconds * rate)
        pad = lt.controls.from_samples(np.arange(len(move)) / rate, move, jump)
        ours = lt.simulate(player.m, pad, rate=rate).position.values
        worst.append(np.linalg.norm(ours - player.run(move, jump), axis=1).max())
    return np.array(worst)
