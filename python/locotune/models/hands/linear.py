"""The linear form of a hand or a filter, derived from its law and the engine's step."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from locotune.core.loops import PARTS, Loop, least_stable
from locotune.laws import arrays
from locotune.laws.arrays import choose, minus, plus, times
from locotune.laws.linear import Slopes, State, settled
from locotune.laws.tree import Law

_ZERO = (0.0, 0.0, 0.0)
_STILL = {"gravity": 0.0, **{f"rig_velocity_{axis}": 0.0 for axis in "xyz"}}
# Each part's names for its velocity, its damping and its mass.
_NAMES = {
    "position": ("velocity", "linear_damping", "mass"),
    "rotation": ("angular_velocity", "angular_damping", "inertia"),
}
_WHEN_TURNING = dict(zip(*_NAMES.values(), strict=True))


def name_in(known: Collection[str], name: str, part: str) -> str:
    """The parameter that plays a position parameter's role in a part."""
    turned = _WHEN_TURNING.get(name, f"rotation_{name}")
    return turned if part == "rotation" and turned in known else name


class _Hand(arrays.Argument):
    """The argument of a hand's law, which gathers what the law asks of the engine."""

    def __init__(self, **members: Any) -> None:
        super().__init__(touching=False, **members)
        self.pushes: dict[str, Any] = dict.fromkeys(PARTS, _ZERO)
        self.drives: dict[str, Any] = dict.fromkeys(PARTS, (0.0, 0.0))

    def read(self, name: str) -> Any:
        own = self.members
        if name == "error":
            return minus(own["target_position"], own["position"])
        if name == "rotation_error":
            turn = arrays.product(own["target_rotation"], arrays.inverse(own["rotation"]))
            return arrays.rotation_vector(turn)
        return own[name]

    def act(self, name: str, arguments: list[Any], where: Any) -> None:
        part = PARTS[name.endswith(("angular", "torque"))]
        if name.startswith("drive"):
            self.drives[part] = choose(where, tuple(arguments[:2]), self.drives[part])
            return
        per_mass = 1 / self.members[_NAMES[part][2]] if name.startswith("add") else 1.0
        self.pushes[part] = plus(
            self.pushes[part], choose(where, times(per_mass, arguments[0]), _ZERO)
        )


class _Step:
    """A filter, a law and the engine's step, with no gravity and a still rig. A rotation is a
    rotation vector in the state, and a velocity is a stride: the move in one step."""

    def __init__(
        self, stages: Mapping[str, tuple[Law, Mapping[str, Any]]], rate: Any, engine: str = "unity"
    ) -> None:
        """The "filter", the "law" or both, each with its values."""
        self.damps_first = engine == "godot"
        self.stages, self.h, self.has_body = stages, 1 / rate, "law" in stages
        self.values = stages["law"][1] if self.has_body else {}
        numbers = [rate, *(value for _, values in stages.values() for value in values.values())]
        self.sets = np.broadcast_shapes(*{np.shape(number) for number in numbers})
        self.still: State = {(k, p): _ZERO for k in ("target", "pose", "stride") for p in PARTS}

    def keep(self, part: str) -> Any:
        return np.maximum(1 - self.values[_NAMES[part][1]] * self.h, 0)

    def at_rest(self) -> State:
        """The state after a while on a still target."""
        start = dict(self.still)
        for owner, (law, _) in self.stages.items():
            start |= {(owner, key): value for key, value in arrays.first_memory(law).items()}
        first = self(start, first=True) | self.still
        return settled(lambda state: self(state) | self.still, first)

    def __call__(self, state: State, first: bool = False) -> State:
        after = dict(state)

        def run(owner: str, argument: arrays.Argument) -> None:
            memory = {key: value for (whose, key), value in state.items() if whose == owner}
            memory = arrays.step(*self.stages[owner], memory, argument)
            after.update({(owner, key): value for key, value in memory.items()})

        def pose_of(kind: str) -> dict[str, Any]:
            turned = arrays.from_rotation_vector(state[kind, "rotation"])
            return {"position": state[kind, "position"], "rotation": turned}

        target = arrays.Argument(dt=self.h, first=first, **pose_of("target"))
        if "filter" in self.stages:
            run("filter", target)
        if not self.has_body:
            return after | {("pose", part): _vector(target, part) for part in PARTS}
        hand = _Hand(
            **(target.members | pose_of("pose")),
            **{f"target_{part}": target.members[part] for part in PARTS},
            **{_NAMES[p][0]: times(1 / self.h, state["stride", p]) for p in PARTS},
            **{mass: self.values.get(mass, 1.0) for mass in ("mass", "inertia")},
        )
        run("law", hand)
        for part in PARTS:
            after["stride", part] = stride = self._engine(hand, part)
            after["pose", part] = plus(_vector(hand, part), stride)
        return after

    def _engine(self, hand: _Hand, part: str) -> Any:
        """Forces and damping, in the engine's order, and then a joint's implicit drive."""
        h, (speed, _, mass) = self.h, _NAMES[part]
        velocity, pushed = hand.read(speed), times(h, hand.pushes[part])
        if self.damps_first:
            stride = times(h, plus(times(self.keep(part), velocity), pushed))
        else:
            stride = times(h * self.keep(part), plus(velocity, pushed))
        spring, damper = times((h * h, h), times(1 / hand.read(mass), hand.drives[part]))
        error = hand.read("error" if part == "position" else "rotation_error")
        return arrays.over(plus(stride, times(spring, error)), 1 + damper + spring)


def _vector(pose: arrays.Argument, part: str) -> Any:
    return pose.read(part) if part == "position" else arrays.rotation_vector(pose.read(part))


def hand_loop(hand: Any, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
    """`values` may hold its filter's too, named as in a sweep."""
    if hand.holds is not None:
        raise TypeError(
            f"the linear analysis takes one axis at a time, and {hand.holds!r} ties "
            f"{type(hand).__name__}'s moving to its turning. For the loaded hand, sweep its "
            "overshoot, settling_time and diverged, or use check. For the empty one, leave out "
            "holds=."
        )
    values = {**hand.all_values(), **values}
    stages = {"law": (hand.law, {**values, **_STILL})}
    for prefix, own in hand.parts().items():
        if own is hand.filter:
            stages["filter"] = own.law, {name: values[prefix + name] for name in own.parameters}
    return _least_stable_axis(_Step(stages, rate, hand.engine), part)


def filter_loop(filter: Any, values: Mapping[str, Any], rate: Any, part: str) -> Loop | None:
    return _least_stable_axis(_Step({"filter": (filter.law, values)}, rate), part)


def _least_stable_axis(step: _Step, part: str) -> Loop | None:
    """None if an axis is not linear near rest."""
    loops = list[Loop]()
    with np.errstate(all="ignore"):
        rest = step.at_rest()
        for axis in range(3):
            if (loop := _loop(step, rest, part, axis)) is None:
                return None
            if not any(all(map(np.array_equal, loop, other)) for other in loops):
                loops.append(loop)
    return least_stable(loops)


def _loop(step: _Step, rest: State, part: str, axis: int) -> Loop | None:
    position, stride, target = (((kind, part), axis) for kind in ("pose", "stride", "target"))
    slopes = Slopes(step, rest, step.sets, position, target, [stride] if step.has_body else [])
    last = len(slopes.places) - 1
    moved = slopes.reaching([0, last])
    used = moved & slopes.reaching([0], backward=True)
    # A law that only places the hand never gives it a velocity, and commands the position itself.
    follows = slopes.reaching([last])[..., 0]
    pushes = step.has_body and bool(np.any(moved[..., 1] | ~follows))
    used[..., 1] |= pushes
    if not slopes.are_linear(used):
        return None

    kept = np.flatnonzero(used[..., :last].reshape(-1, last).any(axis=0))
    matrix = np.where(used[..., :, None] & used[..., None, :], slopes.matrix, 0)[..., kept, :]
    change = matrix[..., kept] - np.eye(len(kept))
    commanded: Any = (np.arange(len(kept)) <= pushes) * float(step.has_body)
    command = change[..., int(pushes), :]
    if pushes:  # the engine's damping is no part of it
        command = command + np.multiply.outer(1 - step.keep(part), kept == 1)
    return Loop(change, matrix[..., last], command, commanded)
