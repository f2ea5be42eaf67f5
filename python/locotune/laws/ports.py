"""How the argument of `step` is made from the inputs of csrc/laws/ports.h, and how what a law
does to it becomes the outputs."""

from typing import Any, ClassVar

from locotune import _core
from locotune.laws import tree
from locotune.laws.graph import Graph, Value

Variables = dict[tuple[Any, ...], Value]

_FIXED = ("dt", "mass", "inertia")  # the inputs that never change in a run


class Ports:
    """A law whose members are its inputs, and which gives ``new_<name>`` for each that it sets."""

    kind: ClassVar[str]

    def __init__(self) -> None:
        self.graph = Graph()
        _, inputs, outputs, _ = _core.describe_law(self.kind)
        self.input_parts = {name: parts for name, _, parts in inputs}
        self.output_parts = {name: parts for name, _, parts in outputs}
        self.inputs = {
            name: self.graph.unit(self.graph.leaf("INPUT", name, width, is_fixed=name in _FIXED))
            for name, width, _ in inputs
        }

    def parameter(self, name: str) -> Value:
        return self.graph.leaf("PARAMETER", name, is_fixed=True)

    def arguments(self, step: tree.Function) -> list[Value]:
        return []

    def variables(self) -> Variables:
        """What the argument holds at the start of a step."""
        return {("member", name): value for name, value in self.inputs.items()}

    def read(self, variables: Variables, name: str) -> Value:
        return variables["member", name]

    def write(self, variables: Variables, name: str, value: Value) -> None:
        variables["member", name] = self.graph.normalized(value) if value.width == 4 else value

    def act(self, variables: Variables, name: str, *arguments: Value) -> None:
        raise NotImplementedError

    def outputs(self, variables: Variables, result: Value | None) -> dict[str, Value]:
        after = {name: variables["member", name] for name in self.inputs}
        return {f"new_{name}": value for name, value in after.items() if value != self.inputs[name]}


class PosePorts(Ports):
    kind = "pose"


class ThrowPorts(Ports):
    kind = "throw"


class CharacterPorts(Ports):
    kind = "character"


class CurvePorts(Ports):
    """A function of one number. Its other arguments are parameters."""

    kind = "curve"

    def arguments(self, step: tree.Function) -> list[Value]:
        return [self.inputs["argument"], *map(self.parameter, list(step.arguments)[1:])]

    def outputs(self, variables: Variables, result: Value | None) -> dict[str, Value]:
        assert result is not None
        return {"result": result}


class HandPorts(Ports):
    """The stepper keeps a hand's error and not its pose, so float32 loses nothing far from the
    origin. A law that only reads errors never has its pose computed."""

    kind = "hand"
    _WEIGHTS: ClassVar = {"": "mass", "angular_": "inertia"}

    def variables(self) -> Variables:
        g, given = self.graph, self.inputs
        members = given | {name: self.parameter(name) for name in self._WEIGHTS.values()}
        members["position"] = g.subtract(given["target_position"], given["error"])
        members["rotation"] = g.compose(g.inverse(given["angular_error"]), given["target_rotation"])
        for angular in self._WEIGHTS:
            members[f"{angular}velocity"] = g.divide(given[f"{angular}stride"], given["dt"])
            members[f"{angular}acceleration"] = g.constant((0, 0, 0))
            members |= {angular + name: g.zero for name in ("stiffness", "damping", "limit")}
        return {("member", name): value for name, value in members.items()}

    def read(self, variables: Variables, name: str) -> Value:
        if name == "rotation_error":
            return self.graph.rotation_vector(variables["member", "angular_error"])
        return variables["member", name]

    def write(self, variables: Variables, name: str, value: Value) -> None:
        super().write(variables, name, value)
        g, value = self.graph, variables["member", name]
        if name == "position":
            target = self.inputs["target_position"]
            error = g.constant((0, 0, 0)) if value == target else g.subtract(target, value)
            variables["member", "error"] = error
        elif name == "rotation":
            target = self.inputs["target_rotation"]
            error = (
                g.constant((0, 0, 0, 1)) if value == target else g.compose(target, g.inverse(value))
            )
            variables["member", "angular_error"] = g.unit(error)

    def act(self, variables: Variables, name: str, *arguments: Value) -> None:
        g, angular = self.graph, "angular_" if name.endswith(("angular", "torque")) else ""
        if name.startswith("drive"):
            for setting, value in zip(("stiffness", "damping", "limit"), arguments, strict=True):
                variables["member", angular + setting] = value
            return
        weight = self.parameter(self._WEIGHTS[angular])
        added = g.divide(arguments[0], weight) if name.startswith("add") else arguments[0]
        key = "member", f"{angular}acceleration"
        variables[key] = g.add(variables[key], added)

    def outputs(self, variables: Variables, result: Value | None) -> dict[str, Value]:
        g, dt, before, outputs = self.graph, self.inputs["dt"], self.variables(), {}
        for angular in self._WEIGHTS:
            changed = {
                key[1].removeprefix(angular): variables[key]
                for name in ("error", "velocity", "acceleration", "stiffness", "damping")
                if variables[key := ("member", angular + name)] != before[key]
            }
            if "error" in changed:
                outputs[f"{angular}new_error"] = changed["error"]
            if "velocity" in changed:
                outputs[f"{angular}new_stride"] = g.scale(dt, changed["velocity"])
            if "acceleration" in changed:
                outputs[f"{angular}push"] = g.scale(g.scale(dt, dt), changed["acceleration"])
            if changed.keys() & {"stiffness", "damping"}:
                outputs |= self._drive(variables, angular)
        return outputs

    def _drive(self, variables: Variables, angular: str) -> dict[str, Value]:
        """A backward-Euler spring and damper, as in csrc/steppers/hands/joint_hand.c."""
        g, dt = self.graph, self.inputs["dt"]
        once = g.divide(dt, self.parameter(self._WEIGHTS[angular]))
        twice = g.scale(dt, once)
        k = g.scale(twice, variables["member", f"{angular}stiffness"])
        both = g.add(k, g.scale(once, variables["member", f"{angular}damping"]))
        error = self.read(variables, "rotation_error" if angular else "error")
        return {
            f"{angular}pull": g.scale(g.divide(k, g.add(g.one, both)), error),
            f"{angular}brake": g.divide(both, g.add(g.one, both)),
            f"{angular}most": g.scale(twice, variables["member", f"{angular}limit"]),
        }


class BodyPorts(HandPorts):
    """For a hand that is a whole rigid body. The stepper knows its mass, and its inertia about each
    axis, so it takes torques and drives as they are."""

    def parameter(self, name: str) -> Value:
        return self.inputs[name] if name in self._WEIGHTS.values() else super().parameter(name)

    def variables(self) -> Variables:
        return super().variables() | {("member", "torque"): self.graph.constant((0, 0, 0))}

    def act(self, variables: Variables, name: str, *arguments: Value) -> None:
        if name == "add_torque":
            variables["member", "torque"] = self.graph.add(
                variables["member", "torque"], *arguments
            )
        else:
            super().act(variables, name, *arguments)

    def outputs(self, variables: Variables, result: Value | None) -> dict[str, Value]:
        g, dt, torque = self.graph, self.inputs["dt"], variables["member", "torque"]
        added = (
            {} if torque == g.constant((0, 0, 0)) else {"torque": g.scale(g.scale(dt, dt), torque)}
        )
        return super().outputs(variables, result) | added

    def _drive(self, variables: Variables, angular: str) -> dict[str, Value]:
        settings = (
            variables["member", angular + name] for name in ("stiffness", "damping", "limit")
        )
        return {f"{angular}drive": self.graph.pack(*settings)}
