"""A function's source, and errors that quote it."""

import ast
import builtins
import contextlib
import inspect
import linecache
import sys
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NoReturn


class LawError(TypeError, ValueError):
    """A law is not written in the language. The message quotes the line and says what to write."""


@contextlib.contextmanager
def refusing_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise LawError("the law is nested too deeply. Split its longest expression.") from None


class Source:
    """One function as it was written, and the values that its free names stand for."""

    def __init__(self, function: FunctionType) -> None:
        self.function, code = function, function.__code__
        if code.co_name == "<lambda>":
            raise LawError("a law cannot use a lambda. Write the function with def.")
        self._lines = _lines_of(function)
        text = "".join(inspect.getblock(self._lines[code.co_firstlineno - 1 :]))
        # A block around it lets an indented function parse with its columns as they are.
        opening = "if True:\n" if text[:1].isspace() else "\n"
        try:
            module = ast.parse(opening + text)
        except SyntaxError:
            module = ast.parse("")
        node = next((n for n in ast.walk(module) if getattr(n, "name", "") == code.co_name), None)
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            raise LawError(
                f"Python has no source for {function.__qualname__}, which was defined in "
                f"{code.co_filename}. Write the law in a file or a notebook cell."
            )
        ast.increment_lineno(node, code.co_firstlineno - 2)
        if isinstance(node, ast.AsyncFunctionDef):
            self.fail(node, "a law cannot be async. Write a plain def.")
        self.node = node

    def lookup(self, node: ast.Name) -> Any:
        function = self.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        try:
            if node.id in cells:
                return cells[node.id].cell_contents
            return (vars(builtins) | function.__globals__)[node.id]
        except (KeyError, ValueError):
            return Undefined

    def fail(self, node: ast.AST, problem: str) -> NoReturn:
        name = self.function.__qualname__.rpartition("<locals>.")[2]
        raise LawError(f"{name}: {problem}\n{self.quote(node)}") from None

    def quote(self, node: ast.AST) -> str:
        assert isinstance(node, ast.stmt | ast.expr | ast.arg | ast.keyword)
        line = self._lines[node.lineno - 1].rstrip()
        indent = len(line) - len(line.lstrip())
        start = len(line.encode()[: node.col_offset].decode())
        one_line = node.end_lineno == node.lineno
        stop = len(line.encode()[: node.end_col_offset].decode()) if one_line else len(line)
        return (
            f'  File "{self.function.__code__.co_filename}", line {node.lineno}\n'
            f"    {line.lstrip()}\n"
            f"    {' ' * (start - indent)}{'^' * (stop - start)}"
        )


class Undefined:
    """What a name stands for if nothing has been given that name."""


def _lines_of(function: FunctionType) -> list[str]:
    file = function.__code__.co_filename
    if file == "<string>" and sys.argv[:1] == ["-c"]:
        return sys.orig_argv[-len(sys.argv)].splitlines(keepends=True)
    linecache.checkcache(file)
    return linecache.getlines(file, function.__globals__)
