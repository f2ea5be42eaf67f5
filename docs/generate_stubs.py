"""Write a .pyi beside each module whose classes take their parameters from a table.

An editor cannot see those parameters in the source, so the stubs spell them out.
"""

import ast
import copy
import inspect
import math
import subprocess
import sys
from pathlib import Path

import locotune._public  # noqa: F401 (it defines the classes)
from locotune.core.parameters import Parameterized

HEADER = """# Written by docs/generate.py, so that editors complete every parameter.
from abc import ABCMeta
from typing import Any
from locotune.core.parameters import Sweepable
"""
ELLIPSIS = ast.Constant(...)


def descendants(cls):
    for child in cls.__subclasses__():
        yield child
        yield from descendants(child)


def tree_of(module):
    return ast.parse(inspect.getsource(module))


def signature_of(function):
    """The function without its body or its defaults."""
    stub = copy.deepcopy(function)
    doc = ast.get_docstring(stub, clean=False)
    stub.body = [ast.Expr(ELLIPSIS if doc is None or stub.name[0] == "_" else ast.Constant(doc))]
    stub.args.defaults = [ELLIPSIS for _ in stub.args.defaults]
    stub.args.kw_defaults = [default and ELLIPSIS for default in stub.args.kw_defaults]
    return stub


def constructor_of(cls, imports):
    """The nearest __init__, with the parameters in place of its ** argument."""
    owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
    home = tree_of(inspect.getmodule(owner))
    imports += [node for node in home.body if isinstance(node, ast.Import | ast.ImportFrom)]
    classes = {node.name: node for node in home.body if isinstance(node, ast.ClassDef)}
    if owner.__module__ != cls.__module__:
        lacking = [name for name in classes if not hasattr(inspect.getmodule(cls), name)]
        imports += [ast.ImportFrom(owner.__module__, [ast.alias(name)], 0) for name in lacking]
    members = {getattr(node, "name", None): node for node in classes[owner.__name__].body}
    stub = signature_of(members["__init__"])
    if stub.args.kwarg:
        taken = {argument.arg for argument in stub.args.args + stub.args.kwonlyargs}
        numbers = [p for p in cls.parameters.values() if p.name not in taken]
        stub.args.kwarg = None
        stub.args.kwonlyargs[:0] = [ast.arg(p.name, ast.Name("Sweepable")) for p in numbers]
        stub.args.kw_defaults[:0] = [
            ast.Constant(p.typed(p.default)) if math.isfinite(p.default) else ELLIPSIS
            for p in numbers
        ]
    return stub


def members_of(body):
    for node in body:
        if isinstance(node, ast.FunctionDef):
            yield signature_of(node)
        elif isinstance(node, ast.AnnAssign):
            yield ast.AnnAssign(node.target, node.annotation, simple=1)


def class_stub(node, cls, imports):
    body = list(members_of(node.body))
    if getattr(cls, "parameters", None):
        body = [member for member in body if getattr(member, "name", None) != "__init__"]
        own = (name for name in cls.parameters if not hasattr(cls, name))
        fields = [ast.AnnAssign(ast.Name(name), ast.Name("Any"), simple=1) for name in own]
        body = [*fields, constructor_of(cls, imports), *body]
    doc = [ast.Expr(ast.Constant(cls.__doc__))] if cls.__doc__ else []
    marks = [ast.keyword("metaclass", ast.Name("ABCMeta"))] if inspect.isabstract(cls) else []
    body = doc + body or [ast.Pass()]
    return ast.ClassDef(node.name, node.bases, marks, body, node.decorator_list)


def assignment_stub(node, module):
    names = [name.id for name in ast.walk(node.targets[0]) if isinstance(name, ast.Name)]
    is_alias = len(names) == 1 and hasattr(getattr(module, names[0]), "__args__")
    if is_alias or names == ["__all__"]:
        return [node]
    return [ast.AnnAssign(ast.Name(n), ast.Name("Any"), simple=1) for n in names if n[0] != "_"]


def stub_of(module):
    imports, body = [], []
    for node in tree_of(module).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.append(node)
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            imports += node.body
        elif isinstance(node, ast.ClassDef):
            body.append(class_stub(node, getattr(module, node.name), imports))
        elif isinstance(node, ast.Assign):
            body += assignment_stub(node, module)
        else:
            body += members_of([node])
    lines = dict.fromkeys(ast.unparse(ast.fix_missing_locations(node)) for node in imports + body)
    text = HEADER + "\n".join(lines) + "\n"
    name = ["--quiet", "--stdin-filename", module.__file__ + "i"]
    for tidy in (["check", "--fix-only", "--select", "I,F401,F811,UP037"], ["format"]):
        command = [sys.executable, "-m", "ruff", *tidy, *name]
        text = subprocess.check_output(command, input=text, encoding="utf-8")
    return text


def stubs():
    classes = (cls for cls in descendants(Parameterized) if cls.parameters)
    modules = {inspect.getmodule(cls) for cls in classes if cls.__module__.startswith("locotune")}
    return {Path(module.__file__ + "i"): stub_of(module) for module in modules}
