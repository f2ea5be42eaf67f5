"""The rays, the rig and the planet in NumPy, vectorised over the sets.

These are the tests' references, in float64. They share no method with the C steppers: every chord
is cast, and the rig and the planet turn by matrices. A vector is an array of (3, sets), and a
motion is read sample by sample, so it must be at the rate.
"""

import functools
from types import SimpleNamespace

import numpy as np
from scipy.spatial.transform import Rotation

import locotune as lt
from locotune.models.teleport.xr_feed import target_names
from locotune.worlds.shapes import BOX, PLANE

quietly = np.errstate(divide="ignore", invalid="ignore")


def columns(model, sets=None):
    """Each parameter with one value for each set. Swept ones must be paired."""
    sets = sets or max(np.size(value) for value in model.values.values())
    values = {k: np.broadcast_to(np.asarray(v, float), sets) for k, v in model.values.items()}
    return SimpleNamespace(sets=sets, **values)


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return np.stack([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)])


def apply(matrix, a):
    return matrix[:, 0] * a[0] + matrix[:, 1] * a[1] + matrix[:, 2] * a[2]


def compose(a, b):
    return np.einsum("ijn,jkn->ikn", a, b)


def identity(sets):
    return np.repeat(np.eye(3)[:, :, None], sets, axis=2)


def about(axis, angle):
    """Rodrigues' formula, as (3, 3, sets)."""
    (x, y, z), zero = axis, np.zeros_like(axis[0])
    skew = np.array([[zero, -z, y], [z, zero, -x], [-y, x, zero]])
    cosine, eye = np.cos(angle), np.eye(3)[:, :, None]
    return cosine * eye + np.sin(angle) * skew + (1 - cosine) * axis[:, None] * axis[None]


def shortest_arc(start, end):
    axis = cross(start, end)
    sine = np.sqrt(dot(axis, axis))
    axis[0] += sine == 0
    return about(axis / np.where(sine == 0, 1, sine), np.arctan2(sine, dot(start, end)))


def poses(motion, device):
    """Position, forward and up, as (time, 3, 3, 1)."""
    one = motion.sel(device=device)
    axes = Rotation.from_quat(one.rotation.values.copy()).as_matrix()
    return np.stack([one.position.values, -axes[..., 2], axes[..., 1]], 1)[..., None]


def samples(ray, p, origin, forward, up, reference_up, base=None):
    """The curve's points, as (3, samples, sets). All sets have one sample count.

    With the reference frame's `base`, the curve is that of current XRI.
    """
    tilt = np.radians(p.tilt)
    if tilt.any():
        cosine, sine = np.cos(tilt), np.sin(tilt)
        forward, up = cosine * forward + sine * up, cosine * up - sine * forward
    count = 2 if isinstance(ray, lt.StraightRay) else int(p.sample_count[0])
    t = np.linspace(0, 1, count)[:, None]
    if isinstance(ray, lt.StraightRay):
        return origin[:, None] + (p.max_distance * forward)[:, None] * t
    if isinstance(ray, lt.BezierRay):
        up = up if base is None else reference_up
        control = p.control_point_distance * forward + p.control_point_height * up
        end = p.end_point_distance * forward + p.end_point_height * up
        return origin[:, None] + 2 * t * (1 - t) * control[:, None] + t * t * end[:, None]
    flight = 2 * p.velocity * np.abs(dot(forward, reference_up)) / p.acceleration
    if base is not None:
        climb = p.velocity * dot(forward, reference_up) / p.acceleration  # the time to the top
        top = np.abs(dot(origin - base, reference_up)) + 0.1 + p.acceleration * climb**2 / 2
        flight = climb + np.sqrt(2 * top / p.acceleration)
    t = t * (flight + p.additional_flight_time)
    fall = (p.acceleration / 2 * reference_up)[:, None]
    return origin[:, None] + ((p.velocity * forward)[:, None] - fall * t) * t


def _round_entry(start, path, radius):
    a, b, c = (path * path).sum(0), (start * path).sum(0), (start * start).sum(0) - radius**2
    return (-b - np.sqrt(b * b - a * c)) / a


@quietly
def entry(geometry, points):
    """The share of each chord at which it enters a shape from outside; infinite if it does not."""
    kind, centre, axes, half, radius = geometry
    if kind == PLANE:
        height = np.tensordot(axes[1], points, 1) - axes[1] @ centre
        crosses = (height[:-1] > 0) & (height[1:] <= 0)
        return np.where(crosses, height[:-1] / (height[:-1] - height[1:]), np.inf)
    local = np.tensordot(axes, points, 1) - (axes @ centre)[:, None, None]
    start, path, half = local[:, :-1], np.diff(local, axis=1), half[:, None, None]
    if kind == BOX:
        middle, spread = -start / path, half / np.abs(path)
        inside = np.where(np.abs(start) <= half, -np.inf, np.inf)
        enters = np.where(path == 0, inside, middle - spread).max(0)
        leaves = np.fmin.reduce(middle + spread)
        return np.where((enters > 0) & (enters <= np.minimum(leaves, 1)), enters, np.inf)
    side = _round_entry(start[::2], path[::2], radius)
    side[np.abs(start[1] + side * path[1]) > half[1]] = np.nan
    caps = (_round_entry(start + end * half, path, radius) for end in (-1, 1))
    enters = functools.reduce(np.fmin, caps, side)
    return np.where((enters > 0) & (enters <= 1), enters, np.inf)


class World:
    def __init__(self, model):
        shapes = model.scene.shapes()
        self.shapes = list(shapes.values())
        self.geometries = [shape.geometry() for shape in self.shapes]
        chosen = target_names(model.scene.shapes(), model.targets)
        self.is_target = np.array([name in chosen for name in shapes] + [False])

    def cast(self, points):
        """The point, and its shape and chord. A miss is the curve's end, and shape -1."""
        sets = np.arange(points.shape[2])
        chords = np.arange(points.shape[1] - 1)[:, None]
        place, shape = np.full(len(sets), len(chords), float), np.full(len(sets), -1)
        for index, geometry in enumerate(self.geometries):
            own = (entry(geometry, points) + chords).min(0)
            shape[own <= place] = index
            place = np.minimum(place, own)
        chord = np.maximum(np.ceil(place) - 1, 0).astype(int)
        start, end = points[:, chord, sets], points[:, chord + 1, sets]
        return start + (place - chord) * (end - start), shape, chord


RAY_METRICS = ("reach", "scatter", "jitter", "hit_share", "pad_share")


@quietly
def ray(model, motion):
    """The metrics of a ray on a motion without buttons or gaps, and its landing points."""
    p, world = columns(model), World(model)
    up = np.array([[0.0], [1], [0]])
    aims = poses(motion, model.side)
    base = 0 if model.current_xri else None
    casts = [world.cast(samples(model, p, *aim, up, base))[:2] for aim in aims]
    landing, shape = (np.stack(column, axis=-2) for column in zip(*casts, strict=True))
    hit = shape >= 0
    hits, triples = hit.sum(0), hit[2:] & hit[1:-1] & hit[:-2]
    way = landing[::2] - aims[:, 0, ::2].swapaxes(0, 1)
    spread = landing - ((landing * hit).sum(1) / hits)[:, None]
    shake = np.diff(landing, 2, axis=1)
    return {
        "reach": (np.sqrt(way[0] ** 2 + way[1] ** 2) * hit).sum(0) / hits,
        "scatter": np.sqrt((dot(spread, spread) * hit).sum(0) / hits),
        "jitter": np.sqrt((dot(shake, shake) * triples).sum(0) / triples.sum(0)) / 2,
        "hit_share": hit.mean(0),
        "pad_share": world.is_target[shape].mean(0),
        "landing": landing,
        "hit": hit,
    }


class Rig:
    """A room-scale rig, on a motion without gaps, whose right hand aims and is the primary."""

    def __init__(self, model, motion, rate):
        self.model, self.rate, self.world = model, rate, World(model)
        sets = max(np.size(v) for v in (*model.values.values(), *model.ray.values.values()))
        self.p, self.curve = columns(model, sets), columns(model.ray, sets)
        self.heads, self.aims = poses(motion, "head"), poses(motion, "right")
        self.sticks = motion.thumbstick.sel(device=["right", "left"], stick="x").values
        self.select = motion.buttons.sel(device="right", button="trigger").values
        self.limit = {
            name: np.floor(getattr(self.p, name) * rate + 1e-6)
            for name in ("lock_timeout", "activation_timeout", "repeat_time", "reaction_time")
        }
        self.delay = [np.ceil(d * rate - 1e-6) for d in (self.p.turn_delay, self.p.teleport_delay)]
        self.low = np.minimum(self.p.flick_threshold, self.p.dead_zone)

        def zeros(*shape, kind=float):
            return np.zeros((*shape, sets), kind)

        self.position, self.axes = zeros(3), identity(sets)
        self.owner, self.taken, self.turning = zeros(kind=np.int8), zeros(), zeros(kind=np.int8)
        self.turned_at, self.arrived_at = zeros() - np.inf, zeros() - np.inf
        self.spent, self.side = zeros(2, kind=np.int8), zeros(2, kind=np.int8)
        self.passed, self.turned = zeros(2, kind=bool), zeros(2, kind=bool)
        self.repeats, self.asked, self.wants, self.match = zeros(4, kind=bool)
        self.selected, self.to, self.meant = zeros(kind=int) - 1, zeros(3, 3), zeros(3)
        self.metrics = {name: zeros() for name in model.metrics}

    def run(self, record=None):
        m = self.metrics
        for k in range(len(self.heads)):
            if self.owner.any():
                expired = (self.owner > 0) & (k - self.taken > self.limit["lock_timeout"])
                m["turns_refused"] += expired & (self.owner == 1)
                m["teleports_refused"] += expired & (self.owner == 2)
                self.wants &= ~(expired & (self.owner == 2))
                self.owner[expired] = 0
            self.select_target(k)
            self.snap_turn(k)
            if self.wants.any():
                self.teleport(k)
            m["time_locked"] += self.owner > 0
            if record is not None:
                record.append((self.position.copy(), self.axes.copy(), self.owner.copy()))
        for device in range(2):
            self.end_flick(device, True)
        m["time_locked"] /= self.rate
        m["landing_error"] /= np.maximum(m["teleports"], 1)
        m["landing_error"][(m["teleports"] == 0) & (m["teleports_refused"] > 0)] = np.nan
        return m

    def cast(self, aim):
        origin, forward, up = (apply(self.axes, vector) for vector in aim)
        frame = self.axes[:, 1], self.position if self.model.current_xri else None
        points = samples(self.model.ray, self.curve, origin + self.position, forward, up, *frame)
        return self.world.cast(points)[:2]

    def destination(self, point, shape):
        to = np.stack([point, np.zeros_like(point), np.zeros_like(point)])
        match, on_enter = self.p.match_orientation > 0, self.p.on_select_enter > 0
        for index in np.flatnonzero(self.world.is_target):
            own, here = self.world.shapes[index], shape == index
            kind, centre, (_, up, back), half, _ = self.world.geometries[index]
            to[1:, :, here] = np.array([up, (0, 0, -1) if kind == PLANE else -back])[..., None]
            if isinstance(own, lt.shapes.Anchor):
                to[0][:, here] = (centre + half[1] * up)[:, None]
            if isinstance(own, lt.shapes.Area):
                match |= here & own.match_orientation
                on_enter |= here & own.on_select_enter
        return to, match, on_enter

    def select_target(self, k):
        down = self.select[k]
        if not down and not (k and self.select[k - 1]):
            return
        if (self.selected < 0).any() or not down:
            point, shape = self.cast(self.aims[k])
            found = self.world.is_target[shape] & (self.selected == (-1 if down else shape))
            self.selected[found] = shape[found]
            if found.any():
                to, match, on_enter = self.destination(point, shape)
                self.request(k, found & (on_enter == down), to, match)
        if not down:
            self.metrics["teleports_refused"] += ~self.asked
            self.selected[:], self.asked[:] = -1, False

    def request(self, k, asks, to, match):
        if not asks.any():
            return
        self.metrics["teleports_refused"] += asks & self.wants
        self.wants |= asks
        self.asked |= asks
        earlier = np.maximum(k - self.limit["reaction_time"], 0).astype(int)
        point, shape = self.cast(np.moveaxis(self.aims[earlier, ..., 0], 0, -1))
        meant = np.where(shape >= 0, self.destination(point, shape)[0][0], to[0])
        for kept, new in ((self.to, to), (self.match, match), (self.meant, meant)):
            np.copyto(kept, new, where=asks)

    def begin(self, k, provider, asks):
        granted = asks & (self.owner == 0)
        self.owner[granted], self.taken[granted] = provider, k
        return granted

    def due(self, k, provider):
        return (self.owner == provider) & (k - self.taken >= self.delay[provider - 1])

    def end_flick(self, device, ends):
        idle = ends & (self.side[device] != 0) & ~self.turned[device]
        self.metrics["turns_refused"] += idle & self.passed[device]
        self.metrics["turns_missed"] += idle & ~self.passed[device]
        self.passed[device] &= np.logical_not(ends)
        self.turned[device] &= np.logical_not(ends)

    def snap_turn(self, k):
        ready = k - self.turned_at > self.limit["activation_timeout"] + 1
        for device, stick in enumerate(self.sticks[k]):
            sign = np.int8(np.sign(stick))
            side = sign * (abs(stick) > self.low)
            if (changed := side != self.side[device]).any():
                self.end_flick(device, changed)
                self.side[device] = side
            passes = abs(stick) > self.p.dead_zone
            self.passed[device] |= passes
            armed = self.spent[device] * stick <= self.p.rearm_threshold
            self.spent[device] *= ~armed
            if (asks := passes & armed & ready).any():
                starts = self.begin(k, 1, asks)
                self.turned_at[starts] = k
                self.turning[starts] = self.spent[device, starts] = sign
                self.repeats[starts] = self.turned[device, starts]
                self.turned[device] |= starts
                ready &= ~asks
        self.turn(k, self.p.turn_amount * self.turning)

    def turn(self, k, degrees):
        if (due := self.due(k, 1)).any():
            angle = -np.radians(degrees[due])
            axes, head = self.axes[..., due], self.heads[k, 0]
            after = compose(about(axes[:, 1], angle), axes)
            self.position[:, due] += apply(axes - after, head)
            self.axes[..., due], self.owner[due] = after, 0
            self.metrics["turns"] += due
            self.metrics["turns_repeated"] += due & self.repeats

    def teleport(self, k):
        self.begin(k, 2, self.wants)
        if not (due := self.due(k, 2)).any():
            return
        (place, up, forward), (head, gaze, _) = self.to[..., due], self.heads[k]
        axes = self.axes[..., due]
        axes = compose(shortest_arc(axes[:, 1], up), axes)
        gaze = apply(axes, gaze)
        angle = np.arctan2(dot(up, cross(gaze, forward)), dot(gaze, forward))
        axes = compose(about(up, angle * self.match[due]), axes)
        self.position[:, due] = place + up * head[1] - apply(axes, head)
        self.axes[..., due], self.owner[due], self.wants[due] = axes, 0, False
        off = place - self.meant[:, due]
        self.metrics["landing_error"][due] += np.sqrt(dot(off, off))
        self.metrics["teleports"] += due
        self.metrics["teleports_repeated"] += due & (
            k - self.arrived_at <= self.limit["repeat_time"]
        )
        self.arrived_at[due] = k


def compass(stick):
    """The nearest of the four directions, by the stick's angle."""
    angle = np.degrees(np.arctan2(stick[1], stick[0]))
    if not any(stick) or 45 <= angle <= 135:
        return None
    return "east" if abs(angle) < 45 else "west" if abs(angle) > 135 else "south"


class CurrentRig(Rig):
    """The same in current XRI. Its sticks are read one set at a time."""

    def __init__(self, model, motion, rate):
        super().__init__(model, motion, rate)
        self.sticks = motion.thumbstick.sel(device=["right", "left"]).values
        self.degrees, self.turned_back = np.zeros(self.p.sets), np.zeros(self.p.sets, bool)
        self.flicks, self.spent = np.full((2, 2, self.p.sets), None)

    def destination(self, point, shape):
        to, match, on_enter = super().destination(point, shape)
        to[1][:, ~match] = [[0], [1], [0]]
        return to, match, on_enter

    def snap_turn(self, k):
        ways = [compass(stick) for stick in self.sticks[k]]
        lengths = np.linalg.norm(self.sticks[k], axis=1)
        for device, (way, length) in enumerate(zip(ways, lengths, strict=True)):
            flicks = np.where(length > self.low, way, None)
            self.end_flick(device, flicks != self.flicks[device])
            self.flicks[device], self.side[device] = flicks, flicks.astype(bool)
            self.passed[device] |= length > self.p.dead_zone
            back = min(length, 1) <= self.p.rearm_threshold
            self.spent[device, back | (self.spent[device] != way)] = None
        for i in range(self.p.sets):
            self.listen(k, i, ways, lengths > self.p.dead_zone[i])
        self.turned_at[self.due(k, 1)] = k
        self.turn(k, self.degrees)

    def listen(self, k, i, ways, past):
        late = k - self.turned_at[i] - self.limit["activation_timeout"][i]
        if late == 1:  # the frame in which the timer stops
            return
        heard = past & ~self.spent[:, i].astype(bool)
        way = compass(self.sticks[k][heard].sum(0))
        fresh = way and not (way == "south" and self.turned_back[i])
        if fresh and late > 1 and self.owner[i] != 2:
            pushed = [d for d in np.flatnonzero(heard) if ways[d]]
            if self.owner[i] == 0:
                self.owner[i], self.taken[i] = 1, k
                self.repeats[i] = self.turned[pushed, i].any()
            amount = self.p.turn_amount[i]
            self.degrees[i] = {"east": amount, "west": -amount, "south": 180}[way]
            self.turned_back[i] |= way == "south"
            for device in pushed:
                self.turned[device, i], self.spent[device, i] = True, ways[device]
        self.turned_back[i] &= self.sticks[k][past].sum(0).any()


class Body:
    """A body on a planet, at a scale of 1."""

    def __init__(self, model, rate):
        self.p = p = columns(model)
        self.h, self.period = 1 / rate, np.ceil(p.recentre_period * rate - 1e-6)
        zero, around, heading = 0 * p.radius, p.start_distance / p.radius, np.radians(p.heading)
        up = np.stack([np.sin(around), np.cos(around), zero])
        forward = np.stack([up[1] * np.cos(heading), -up[0] * np.cos(heading), np.sin(heading)])
        self.centre, self.turn = np.stack([zero, -p.radius, zero]), identity(p.sets)
        self.position = self.centre + (p.radius + p.start_height) * up
        self.velocity, self.right = p.start_speed * forward, cross(forward, up)
        self.grounded, self.timer = p.start_height <= 0, np.zeros(p.sets, np.int32)
        self.pulled, self.slow = p.gravity_when_grounded > 0, p.recentre * p.recentre_speed**2
        self.recentrings, self.air, self.apex = zero.copy(), zero.copy(), p.start_height.copy()
        self.look_down()

    def look_down(self):
        out = self.position - self.centre
        length = np.sqrt(dot(out, out))
        self.up, self.gap = out / length, length - self.p.radius

    def local_position(self):
        return apply(self.turn.swapaxes(0, 1), self.position - self.centre)

    def recentre(self, due):
        shifts = due & (self.p.shift_origin > 0)
        self.centre[:, shifts] -= self.position[:, shifts]
        self.position[:, shifts] = 0
        turns = np.flatnonzero(due & ~shifts)
        before = self.turn[..., turns].swapaxes(0, 1)
        local = apply(before, self.position[:, turns] - self.centre[:, turns])
        top = np.array([[0.0], [1], [0]])
        self.turn[..., turns] = after = shortest_arc(local / np.sqrt(dot(local, local)), top)
        change, velocity = compose(after, before), self.velocity[:, turns]
        self.position[:, turns] = self.centre[:, turns] + apply(after, local)
        self.right[:, turns] = apply(change, self.right[:, turns])
        rotates = self.p.rotate_velocity[turns] > 0
        self.velocity[:, turns] = np.where(rotates, apply(change, velocity), velocity)
        self.timer[due] = 0
        self.recentrings += due
        self.look_down()

    def step(self, move, jump):
        p, h = self.p, self.h
        steers = (self.gap <= p.ground_distance) & (
            self.grounded | (dot(self.velocity, self.up) <= 0)
        )
        if (lands := steers & ~self.grounded).any():
            level = self.right - dot(self.right, self.up) * self.up
            self.right = np.where(lands, level / np.sqrt(dot(level, level)), self.right)
        self.grounded = steers & (not jump)
        rise = -h * p.gravity * (~self.grounded | self.pulled)
        if jump:
            rise += steers * p.jump_speed
        np.copyto(self.velocity, move * p.speed * cross(self.up, self.right), where=steers)
        self.velocity += rise * self.up
        if (
            due := (self.timer >= self.period) & (dot(self.velocity, self.velocity) < self.slow)
        ).any():
            self.recentre(due)
        self.timer += 1
        rising = dot(self.velocity, self.up)
        sunk = -self.gap - h * rising
        lift = np.where(lands & self.grounded, sunk, np.maximum(sunk, 0))
        self.position += h * self.velocity + lift * self.up
        self.velocity += np.maximum(-np.maximum(self.gap, 0) / h - rising, 0) * self.up
        self.look_down()
        self.air += ~self.grounded
        np.maximum(self.apex, self.gap, out=self.apex)


def rounding(move, place):
    """What float32's grid does to a move along each axis, as `jitter` counts it."""
    spacing, way = np.spacing(np.abs(place, dtype=np.float32)), np.abs(move)
    return np.minimum(way, np.maximum(spacing - way, spacing / 12**0.5))
