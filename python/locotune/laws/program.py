"""Lay a lowered law out as the instructions of csrc/laws/program.h."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from locotune import _core
from locotune.laws import tree
from locotune.laws.graph import Node, Value
from locotune.laws.lowering import Lowering
from locotune.laws.ports import Ports
from locotune.laws.source import LawError, refusing_depth

_LINK, _SETUP, _RESTART, _STEP, _RESULTS = range(5)
_OPERATION, _A = 2, 5  # columns


class Program(NamedTuple):
    kind: str
    rows: NDArray[np.int64]  # in which a parameter's index is its place in `parts`
    parts: dict[str, int]  # of the stepper, that each parameter affects
    inputs: frozenset[str]  # those that it reads
    outputs: frozenset[str]  # those that it sets
    is_coupled: bool  # whether one part depends on another

    def linked(self, parameters: Sequence[str], prefix: str = "") -> NDArray[np.int64]:
        """The checked instructions for a stepper with these parameters."""
        rows = self.rows.copy()
        reads = rows[:, _OPERATION] == _core.describe_law(self.kind)[0].index("PARAMETER")
        places = np.array([parameters.index(prefix + name) for name in self.parts], np.int64)
        rows[reads, _A] = places[rows[reads, _A]]
        _core.check_law(self.kind, rows, len(parameters))
        return rows


@refusing_depth()
def compile_law(law: tree.Law, ports: Ports) -> Program:
    return _Assembly(law, ports).program()


class _Assembly:
    def __init__(self, law: tree.Law, ports: Ports) -> None:
        self._name, self._ports, self._lowered = law.name, ports, Lowering(law, ports)
        self._operations, _, _, self._most = _core.describe_law(ports.kind)
        self._parts: dict[Node, int] = {}  # that need each node; one that none needs is left out
        self._outputs: dict[str, Value] = {}
        for name, value in self._lowered.outputs.items():
            self._add_output(name, value)
        self._add_limits()

        self._rows: list[tuple[int, ...]] = []
        self._registers: dict[Node, int] = {}
        self._count = itertools.count()
        self._parameters = [node for node in self._parts if node.operation == "PARAMETER"]

    def _add_output(self, name: str, value: Value) -> None:
        if value.node.operation in ("INPUT", "STATE"):  # which change before it has been read
            value = self._ports.graph.apply("COPY", value, width=value.width)
        self._outputs[name] = value
        parts, waiting = self._ports.output_parts[name], [value.node]
        while waiting:
            if parts & ~self._parts.get(node := waiting.pop(), 0):
                self._parts[node] = self._parts.get(node, 0) | parts
                waiting += (operand.node for operand in node.operands)
                if node.operation == "STATE":
                    waiting += (
                        self._lowered.states[node].node,
                        self._lowered.starts[node.label].node,
                    )

    def _add_limits(self) -> None:
        g, used = self._ports.graph, dict(self._parts)
        for name, parts in self._ports.output_parts.items():
            flags = [v for k, v in self._lowered.limits.items() if used.get(k, 0) & parts]
            if name.endswith("limited") and flags:
                self._add_output(name, functools.reduce(g.either, flags))

    def program(self) -> Program:
        nodes = [node for node in self._ports.graph.nodes.values() if node in self._parts]
        states = [node for node in nodes if node.operation == "STATE"]
        for node in nodes:
            if node.is_fixed or not node.operands:
                self._registers[node] = next(self._count)
                self._prepare(node)
        self._step([node for node in nodes if node not in self._registers], states)
        for index, name in enumerate(self._ports.output_parts):
            if value := self._outputs.get(name):
                self._emit(_RESULTS, 0, "OUTPUT", value.width, index, self._operand(value))
        self._require_room(sum(state.size for state in states))

        inputs = {node.label: self._parts[node] for node in nodes if node.operation == "INPUT"}
        own = self._ports.input_parts
        return Program(
            self._ports.kind,
            np.array(sorted(self._rows, key=lambda row: row[0]), np.int64).reshape(-1, 9),
            {node.label: self._parts[node] for node in self._parameters},
            frozenset(inputs),
            frozenset(self._outputs),
            any(own[name] and parts != own[name] for name, parts in inputs.items()),
        )

    def _require_room(self, state: int) -> None:
        sizes = {"numbers of state": state, "instructions": len(self._rows)}
        sizes["values at once"] = next(self._count)
        instructions, registers, numbers = self._most
        for (what, size), most in zip(
            sizes.items(), (numbers, instructions, registers), strict=True
        ):
            if size > most:
                raise LawError(
                    f"{self._name} needs {size} {what}, but a law can have {most}. Shorten its "
                    "loops or its histories."
                )

    def _operand(self, value: Value) -> int:
        return 4 * self._registers[value.node] + value.offset

    def _emit(self, stage: int, parts: int, operation: str, *rest: int) -> None:
        self._rows.append((stage, parts, self._operations.index(operation), *rest, 0, 0, 0)[:9])

    def _emit_node(self, stage: int, node: Node, *operands: int) -> None:
        register = self._registers[node]
        self._emit(stage, self._parts[node], node.operation, node.width, register, *operands)

    def _copy(self, stage: int, state: Node, register: int, operand: int) -> None:
        self._emit(stage, self._parts[state], "COPY", state.width, register, operand)

    def _prepare(self, node: Node) -> None:
        match node.operation:
            case "STATE":
                start = self._operand(self._lowered.starts[node.label])
                self._copy(_RESTART, node, self._registers[node], start)
            case "INPUT":
                self._emit_node(_LINK, node, list(self._ports.inputs).index(node.label))
            case "PARAMETER":
                self._emit_node(_LINK, node, self._parameters.index(node))
            case "CONSTANT":
                with np.errstate(over="ignore"):
                    self._emit_node(_LINK, node, int(np.float32(node.label).view(np.uint32)))
            case _:
                self._emit_node(_SETUP, node, *map(self._operand, node.operands))

    def _step(self, nodes: list[Node], states: list[Node]) -> None:
        """Registers are used again as soon as they are free, so that a tile stays in the cache."""
        updates = {s: v for s in states if (v := self._lowered.states[s]) != (s, 0, s.size)}
        last_use = {value.node: i for i, node in enumerate(nodes) for value in node.operands}
        last_use |= {v.node: len(nodes) for v in (*self._outputs.values(), *updates.values())}
        homes = {v.node: state for state, v in updates.items() if v.width == v.node.size}
        free: dict[int, list[int]] = defaultdict(list)
        temporary = set(nodes)
        for i, node in enumerate(nodes):
            for used in dict.fromkeys(value.node for value in node.operands):
                if used in temporary and last_use[used] == i:
                    free[used.size].append(self._registers[used])
            if node in homes and last_use.get(homes[node], 0) <= i:
                self._registers[node] = self._registers[homes[node]]
                del updates[homes[node]]
            else:
                spare = free[node.size]
                self._registers[node] = spare.pop() if spare else next(self._count)
            self._emit_node(_STEP, node, *map(self._operand, node.operands))
        self._update({state: self._operand(value) for state, value in updates.items()})

    def _update(self, sources: dict[Node, int]) -> None:
        """Give states their new values, but none while another has yet to read its old one."""
        while sources:
            read = {operand // 4 for operand in sources.values()}
            ready = [state for state in sources if self._registers[state] not in read]
            for state in ready:
                self._copy(_STEP, state, self._registers[state], sources.pop(state))
            if not ready:  # each reads another, so they go round in circles
                state = next(iter(sources))
                spare = next(self._count)
                self._copy(_STEP, state, spare, sources[state])
                sources[state] = 4 * spare
