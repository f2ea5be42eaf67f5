"""Check one function's statements."""

# ruff: noqa: RET503 (ruff cannot see that `fail` never returns)

import ast
import inspect
import operator
from typing import Any

from locotune.laws import library, tree
from locotune.laws.calls import Calls
from locotune.laws.expressions import (
    ARGUMENT,
    SYMBOLS,
    Handle,
    Meaning,
    a,
    has_effects,
)
from locotune.laws.signatures import B, N
from locotune.laws.source import Source
from locotune.laws.tree import Block, Expression, Statement, Type

LONGEST_LOOP = 256

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_INSTEAD: dict[type, str] = {
    ast.While: "a loop needs a fixed length. Write `for i in range(8):`, and leave it with break.",
    ast.FunctionDef: "a law has no inner def. Define the helper above the law, or as a method.",
    ast.Match: "a law has no match. Write if and elif.",
    **dict.fromkeys(
        (ast.Import, ast.ImportFrom), "a law cannot import. Move this line above the law."
    ),
    **dict.fromkeys(
        (ast.Global, ast.Nonlocal),
        "a law cannot change what is outside it. Keep the value in a State of its class.",
    ),
    **dict.fromkeys(
        (ast.Try, ast.Raise, ast.Assert),
        "a law has no exceptions. Test with if, and give a Param its limits with low= and high=.",
    ),
}


class Statements(Calls):
    """The checker of one function, for one set of argument types."""

    def __init__(self, source: Source, arguments: dict[str, Type | Handle]) -> None:
        self.source = source
        self._handles = {k: v for k, v in arguments.items() if isinstance(v, Handle)}
        self._arguments = {k: v for k, v in arguments.items() if isinstance(v, Type)}
        self._types = dict(self._arguments)
        self._set: set[str] | None = set(self._types)  # on every path to here; None if none leads
        self._counters: list[str] = []
        self._returns: list[tuple[ast.Return, Type | None]] = []
        code = source.function.__code__
        self._names = {*code.co_varnames, *code.co_cellvars}

    def function(self) -> tree.Function:
        node, function = self.source.node, self.source.function
        if starred := node.args.vararg or node.args.kwarg:
            self.fail(starred, "a law has no * or ** arguments. Name each one.")
        body = self._block(node.body)
        returns = self._returns[0][1] if self._returns else None
        if returns and self._set is not None:
            self.fail(node, f"it can reach its end without returning {a(returns)}. Add a return.")
        return tree.Function(
            function.__name__,
            inspect.cleandoc(function.__doc__ or ""),
            self._arguments,
            returns,
            {k: v for k, v in self._types.items() if k not in self._arguments},
            body,
            from_maths=function.__module__ == library.__name__,
        )

    def variable(self, node: ast.Name) -> Meaning | None:
        name = node.id
        if name in self._handles:
            return self._handles[name]
        if name not in self._names:
            return None
        if name in self._counters:
            return tree.Local(N, name)
        if name not in (self._set or ()):
            self.fail(
                node,
                f"{name} may have no value here. Set it on every path to this line. To keep a "
                "value from the step before, make it a State.",
            )
        return tree.Local(self._types[name], name)

    def _block(self, nodes: list[ast.stmt]) -> Block:
        block: list[Statement] = []
        for node in nodes:
            if self._set is not None:  # or Python would never come here either
                block += self._statement(node)
        return tuple(block)

    def _statement(self, node: ast.stmt) -> list[Statement]:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return []
            case ast.Expr(value=ast.Call() as call):
                return [self._call_alone(call)]
            case ast.Expr(value=value):
                self.value(value)
                self.fail(node, "this value is not used. Assign it to something.")
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(
                targets
            ) == len(values):
                return self._assign_all(targets, [self.value(v) for v in values])
            case (
                ast.Assign(targets=[target], value=v)
                | ast.AnnAssign(target=target, value=ast.expr() as v)
            ):
                return [self._assign(target, self.value(v))]
            case ast.Assign(targets=targets, value=v):
                kept, shared = self._keep("value", self.value(v))
                return [*kept, *(self._assign(target, shared) for target in targets)]
            case ast.AugAssign():
                return [self._update(node)]
            case ast.If():
                return [self._if(node)]
            case ast.For(orelse=[]):
                return [self._for(node)]
            case ast.Break() | ast.Continue():
                self._set = None
                return [tree.Jump(ast.unparse(node))]
            case ast.Return():
                return [self._return(node)]
        usual = "a law cannot use this. It has assignments, if, for, return and calls."
        self.fail(node, _INSTEAD.get(type(node), usual))

    def _call_alone(self, node: ast.Call) -> Statement:
        called = self.call(node)
        if isinstance(called, tree.Call) and has_effects(called):
            return tree.Run(called.function, called.arguments)
        if isinstance(called, Expression):
            self.fail(node, "this changes nothing, and its value is not used. Assign it.")
        return called

    def _fresh(self, name: str) -> str:
        while name in self._names or name in self.source.function.__code__.co_names:
            name += "_"
        self._names.add(name)
        return name

    def _keep(self, name: str, value: Expression) -> tuple[list[Statement], Expression]:
        """Put a value in a new variable, unless nothing can change it."""
        if isinstance(value, tree.Constant):
            return [], value
        kept = tree.Local(value.type, self._fresh(name))
        self._types[kept.name] = value.type
        return [tree.Assign(kept, value)], kept

    def _assign_all(self, targets: list[ast.expr], values: list[Expression]) -> list[Statement]:
        if all(isinstance(t, ast.Name) and t.id not in self._types for t in targets):
            return list(map(self._assign, targets, values))
        names = (getattr(target, "id", None) or getattr(target, "attr", "") for target in targets)
        kept = [self._keep(f"new_{name}", v) for name, v in zip(names, values, strict=True)]
        first = [statement for statements, _ in kept for statement in statements]
        return [*first, *map(self._assign, targets, (value for _, value in kept))]

    def _assign(self, node: ast.expr, value: Expression) -> tree.Assign:
        if isinstance(node, ast.Name):
            target = self._local(node, value.type)
        elif isinstance(node, ast.Subscript):
            self.fail(
                node, "[ ] cannot be set. Write .push(value) for a History, or .x for a vector."
            )
        elif not isinstance(node, ast.Attribute):
            self.fail(node, "a law cannot unpack. Set one variable at a time, as in x = v.x.")
        elif isinstance(axis := self.value(node), tree.Component):
            return self._assign_axis(node, axis, value)
        else:
            target = self._settable(node)
        if target.type is not value.type:
            self.fail(
                node,
                f"{ast.unparse(node)} is {a(target.type)}, so it cannot be set to {a(value.type)}. "
                "Each keeps the type that it starts with: a zero vector is vec3(0, 0, 0).",
            )
        return tree.Assign(target, value)

    def _local(self, node: ast.Name, kind: Type) -> Any:
        if node.id in self._handles or node.id in self._counters:
            self.fail(node, f"{node.id} cannot be set. Choose another name.")
        assert self._set is not None
        self._set.add(node.id)
        return tree.Local(self._types.setdefault(node.id, kind), node.id)

    def _settable(self, node: ast.expr) -> tree.StateOf | tree.MemberOf:
        target = self.value(node)
        if isinstance(target, tree.StateOf):
            return target
        if not isinstance(target, tree.MemberOf):
            self.fail(node, f"{ast.unparse(node)} cannot change. Only a State of the class can.")
        assert self.interface is not None
        settable = [name for name, member in self.interface.members.items() if member.settable]
        if target.name not in settable:
            self.fail(node, f"{target.name} can only be read. Set {' or '.join(settable)}.")
        return target

    def _assign_axis(
        self, node: ast.Attribute, axis: tree.Component, value: Expression
    ) -> tree.Assign:
        kind = axis.of.type
        axes = "xyzw"[: kind.width]
        if not isinstance(axis.of, tree.StateOf | tree.MemberOf) or has_effects(value):
            whole = ast.unparse(node.value)
            parts = ", ".join("..." if x == axis.axis else f"{whole}.{x}" for x in axes)
            self.fail(
                node, f"this axis cannot be set alone. Write {whole} = {kind.value}({parts})."
            )
        if value.type is not N:
            self.fail(node, f"an axis is a number, so it cannot be set to {a(value.type)}.")
        numbers = tuple(value if x == axis.axis else tree.Component(N, axis.of, x) for x in axes)
        return tree.Assign(self._settable(node.value), tree.Primitive(kind, kind.value, numbers))

    def _update(self, node: ast.AugAssign) -> tree.Assign:
        before, change = self.value(node.target), self.value(node.value)
        if before.type is N and change.type.width > 1:
            self._assign(node.target, change)  # its error says to start from a vector
        whole = self._assign(node.target, self.binary(node, node.op, before, change))
        if isinstance(before, tree.Component):
            return whole
        return tree.Assign(whole.target, change, SYMBOLS[type(node.op)])

    def _if(self, node: ast.If) -> tree.If:
        condition = self.value(node.test, B, "a condition")
        before, blocks, after = self._set or set(), [], []
        for branch in (node.body, node.orelse):
            self._set = set(before)
            blocks.append(self._block(branch))
            after += [] if self._set is None else [self._set]
        self._set = set.intersection(*after) if after else None
        return tree.If(condition, *blocks)

    def _for(self, node: ast.For) -> tree.For:
        if not isinstance(node.target, ast.Name):
            self.fail(node.target, "a loop has one variable. Write `for i in range(8):`.")
        before, start = set(self._set or ()), list[Statement]()
        is_call = isinstance(node.iter, ast.Call)
        if not is_call and (history := self.history(node.iter)):
            counter, (held, size) = self._fresh("age"), self.history_of(history)
            values = range(size)
            past = tree.Past(held.type, history, tree.Local(N, counter))
            start.append(self._assign(node.target, past))
        else:
            counter, (values, history) = node.target.id, self._range(node.iter)
            if counter in (*self._types, *self._counters, *self._handles):
                self.fail(node.target, f"{counter} is in use. Count with another name.")
        self._counters.append(counter)
        body = (*start, *self._block(node.body))
        self._counters.pop()
        if history:
            if is_call and any(
                isinstance(p, tree.Push) and p.name == history for p in tree.walk(body)
            ):
                self.fail(
                    node.iter, f"the loop changes len({history}). Push before it or after it."
                )
            ended = tree.Binary(B, ">=", tree.Local(N, counter), tree.Count(N, history))
            body = (tree.If(ended, (tree.Jump("break"),), ()), *body)
        if (
            not values
            or self._set is None
            or any(isinstance(p, tree.Jump) for p in tree.walk(body))
        ):
            self._set = before
        return tree.For(counter, values, body)

    def _range(self, node: ast.expr) -> tuple[range, str | None]:
        """A loop's values, and the history at whose length it ends early."""
        is_call = isinstance(node, ast.Call) and not node.keywords and 1 <= len(node.args) <= 3
        if not is_call or getattr(self.meaning(node.func), "value", None) is not range:  # type: ignore[attr-defined]
            self.fail(node, "a loop goes over range(8) or the like, or over a History.")
        arguments = [self.value(argument, N) for argument in node.args]  # type: ignore[attr-defined]
        history = None
        if len(arguments) < 3 and isinstance(count := arguments[-1], tree.Count):
            history = count.name
            arguments[-1] = tree.Constant(N, float(self.history_of(history)[1]))
        numbers = [self._whole(node, argument) for argument in arguments]
        if numbers[2:] == [0] or range(*numbers)[LONGEST_LOOP:]:
            self.fail(node, f"a loop can have at most {LONGEST_LOOP} turns.")
        return range(*numbers), history

    def _whole(self, node: ast.expr, number: Expression) -> int:
        if isinstance(number, tree.Constant) and number.value.is_integer():
            return int(number.value)
        if isinstance(number, tree.Binary) and number.operator in _ARITHMETIC:
            sides = self._whole(node, number.left), self._whole(node, number.right)
            return int(_ARITHMETIC[number.operator](*sides))
        self.fail(
            node,
            "a loop's length must be a fixed whole number. Loop up to the most that it can be, "
            "and leave with `if i >= count: break`.",
        )

    def _return(self, node: ast.Return) -> tree.Return:
        nothing = node.value is None or ast.unparse(node.value) == "None"
        value = None if nothing or node.value is None else self.value(node.value)
        kind = value.type if value else None
        if self._returns and (earlier := self._returns[0][1]) is not kind:
            said = [a(k) if k else "nothing" for k in (kind, earlier)]
            self.fail(node, f"this returns {said[0]}, but an earlier line returns {said[1]}.")
        self._returns.append((node, kind))
        self._set = None
        return tree.Return(value)

    def refuse_result(self) -> None:
        """For `step`, which acts on its argument."""
        for node, kind in self._returns:
            if kind:
                name = next(name for name, handle in self._handles.items() if handle == ARGUMENT)
                self.fail(node, f"step returns nothing. Set what it should change on {name}.")
