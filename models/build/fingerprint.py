"""A digest of the code and constants that a function can reach, and of nothing else.

It follows each name in the function to the function, class or value that it stands for, and on from
there. So it changes when any of those does, and stays when they are moved or renamed. It leaves out
comments, docstrings, annotations and the messages of errors. A method, or a field that holds no
number, counts only if the code that is reached spells its name, which leaves most labels out too.
"""

import ast
import dataclasses
import dis
import hashlib
import re
import sys
from annotationlib import Format, get_annotations
from collections.abc import Collection, Iterator, Mapping
from enum import Enum
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from prognostica.models.core.deferred import Deferred

_Definition = ast.FunctionDef | ast.Lambda
_UNREAD = {"annotation", "returns", "decorator_list", "type_comment", "type_params", "kind"}
# These bases call no method of ours but the special ones.
_PASSIVE_BASES = {"builtins", "abc", "enum", "typing"}
# Where a module lies differs between checkouts, and decides nothing.
_PLACE = {"__file__": "", "__name__": "", "__path__": ""}


class Fingerprint:
    """`digest` covers what `root` reaches in `package`, outside the `opaque` modules."""

    def __init__(self, root: object, package: str, opaque: Collection[str] = ()) -> None:
        self._package, self._opaque = package, opaque
        self._spelt: set[str] = set()
        # Each pass can find new names, which bring in further methods and fields.
        known = -1
        while known < len(self._spelt):
            known = len(self._spelt)
            self._visited: dict[int, tuple[int, object]] = {}
            self.functions: set[CodeType] = set()
            tokens = list(self._value(root))
        self.digest = hashlib.sha256("\n".join(tokens).encode()).hexdigest()

    def _is_ours(self, module: str | None) -> bool:
        return (module or "").partition(".")[0] == self._package and module not in self._opaque

    def _value(self, value: Any) -> Iterator[str]:
        match value:
            case Enum():
                yield from self._all("member", (type(value), value.value))
            case None | bool() | int() | str() | bytes() | range() | slice() | np.integer():
                yield str(value) if isinstance(value, np.generic) else repr(value)
            # The last digits of a computed constant can differ between machines.
            case float() | np.floating():
                yield f"{value:.9e}"
            case np.ndarray():
                exact = value.astype(np.float32) if value.dtype.kind == "f" else value
                yield repr(exact.tolist())
            case Deferred():
                module, _, name = value.path.partition(":")
                named = value.load() if self._is_ours(module) else name
                yield from self._all("deferred", (named, value.leading))
            case Mapping():
                yield from self._all("mapping", value.items())
            case set() | frozenset():
                yield from self._all("set", sorted(value, key=repr))
            case tuple() | list():
                yield from self._all("sequence", (type(value), *value))
            case partial():
                yield from self._all("partial", (value.func, value.args, value.keywords))
            case property() | cached_property() | classmethod() | staticmethod():
                inner = (getattr(value, name, None) for name in ("fget", "func", "__func__"))
                yield from self._value(next(filter(None, inner)))
            case re.Pattern():
                yield from self._all("pattern", (value.pattern, value.flags))
            case Path():
                yield value.name
            case ModuleType() if self._is_ours(value.__name__):
                raise TypeError(f"The module {value.__name__} is used whole, not by its names.")
            case _ if not self._is_ours(getattr(value, "__module__", None)):
                yield from self._outside(value)
            case _ if hasattr(value, "__wrapped__"):
                yield from self._value(value.__wrapped__)
            case _ if id(value) in self._visited:
                yield f"#{self._visited[id(value)][0]}"
            case _:
                self._visited[id(value)] = len(self._visited), value
                yield from self._ours(value)

    def _all(self, kind: str, values: Any) -> Iterator[str]:
        yield f"{kind}("
        for value in values:
            yield from self._value(value)
        yield ")"

    def _outside(self, value: Any) -> Iterator[str]:
        if getattr(value, "__module__", None) in self._opaque:
            yield "opaque"
        elif hasattr(value, "__name__"):
            yield value.__name__
        elif any(value is one for one in vars(sys.modules[type(value).__module__]).values()):
            # The library made this object itself, so it holds nothing of ours.
            yield type(value).__name__
        else:
            raise TypeError(f"A constant of type {type(value).__name__} cannot be fingerprinted.")

    def _ours(self, value: Any) -> Iterator[str]:
        if isinstance(value, FunctionType):
            self.functions.add(value.__code__)
            for definition in _definitions(value.__code__):
                yield from self._node(definition, _Scope(value, definition, self._package))
        elif isinstance(value, type):
            yield from self._class(value)
        else:
            names = vars(value)
            if dataclasses.is_dataclass(value):
                names = {one.name: getattr(value, one.name) for one in dataclasses.fields(value)}
            counted = {name: held for name, held in names.items() if self._counts(name, held)}
            yield from self._all("instance", (type(value), counted))

    def _counts(self, name: str, held: object) -> bool:
        # A number can reach a result unnamed, as through `asdict`.
        return name in self._spelt or isinstance(held, float | np.ndarray) or type(held) is int

    def _class(self, kind: type) -> Iterator[str]:
        yield from self._all("class", kind.__bases__)
        called_from_outside = any(
            not self._is_ours(base.__module__) and base.__module__ not in _PASSIVE_BASES
            for base in kind.__mro__
        )
        for place, name in enumerate(get_annotations(kind, format=Format.FORWARDREF)):
            if name in self._spelt:
                yield f"{place} {name}"
        defaults = getattr(kind, "_field_defaults", {}) | {
            name: field.default_factory
            for name, field in getattr(kind, "__dataclass_fields__", {}).items()
            if field.default_factory is not dataclasses.MISSING
        }
        written = _written_members(kind)
        for name, member in sorted((vars(kind) | defaults).items()):
            special = name.startswith("__") or called_from_outside
            if (name in written or name in defaults) and (special or self._counts(name, member)):
                yield from self._all(name, [member])

    def _node(self, node: object, scope: _Scope) -> Iterator[str]:
        match node:
            case list():
                for item in node:
                    yield from self._node(item, scope)
            case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom():
                return
            case ast.Raise():
                yield "raise"
            case ast.AnnAssign(target, _, value):
                yield from self._node(value and ast.Assign([target], value), scope)
            case ast.Name() | ast.Attribute() if found := scope.look_up(node):
                yield from self._value(found[0])
            case ast.Name(name):
                yield scope.number(name)
            case ast.arg(name):
                # A parameter's name matters only to a call that spells it.
                yield scope.number(name) + f" {name}" * (f"{name}=" in self._spelt)
            case ast.AST():
                self._note_spelling(node)
                yield type(node).__name__
                for field, value in ast.iter_fields(node):
                    if field == "name" and isinstance(value, str):
                        yield scope.number(value)
                    elif field not in _UNREAD and value is not None and value != []:
                        yield field
                        yield from self._node(value, scope)
                yield ")"
            case _:
                yield repr(node)

    def _note_spelling(self, node: ast.AST) -> None:
        match node:
            case ast.Attribute(attr=name) | ast.Constant(str(name)):
                self._spelt.add(name)
            case ast.keyword(str(name)):
                self._spelt.add(f"{name}=")


class _Scope:
    """What the names in one function stand for."""

    def __init__(self, function: Any, definition: _Definition, package: str) -> None:
        code, self._package = function.__code__, package
        defaults = (*definition.args.defaults, *filter(None, definition.args.kw_defaults))
        in_defaults = {n.id for d in defaults for n in ast.walk(d) if isinstance(n, ast.Name)}
        known = vars(sys.modules["builtins"]) | function.__globals__ | _PLACE
        self._values = {name: known[name] for name in (_globals(code) | in_defaults) & set(known)}
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        self._values |= dict(zip(code.co_freevars, cells, strict=True))
        for node in ast.walk(definition):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._values |= {
                    a.asname or a.name: self._imported(node, a.name) for a in node.names
                }
        self._numbers: dict[str, int] = {}

    def look_up(self, node: ast.expr) -> list[object]:
        """The value of a global name or of a name in one of our modules; otherwise nothing."""
        match node:
            case ast.Name(name) if name in self._values:
                return [self._values[name]]
            case ast.Attribute(holder, name):
                modules = (one for one in self.look_up(holder) if isinstance(one, ModuleType))
                ours = (one for one in modules if self._in_package(one.__name__))
                return [_PLACE[name] if name in _PLACE else getattr(one, name) for one in ours]
        return []

    def number(self, name: str) -> str:
        """A local name by its order of appearance."""
        return f"${self._numbers.setdefault(name, len(self._numbers))}"

    def _in_package(self, module: str) -> bool:
        return module.partition(".")[0] == self._package

    def _imported(self, node: ast.Import | ast.ImportFrom, name: str) -> object:
        module = getattr(node, "module", None)
        if not self._in_package(module or name):
            # A library is known by name alone, and need not be installed.
            return ModuleType(name)
        if module and hasattr(holder := import_module(module), name):
            return getattr(holder, name)
        return import_module(f"{module}.{name}" if module else name)


def _globals(code: CodeType) -> set[str]:
    own = {one.argval for one in dis.get_instructions(code) if one.opname == "LOAD_GLOBAL"}
    return own.union(*(_globals(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


@cache
def _syntax(file: str) -> list[ast.AST]:
    return list(ast.walk(ast.parse(Path(file).read_text(encoding="utf-8"))))


def _definitions(code: CodeType) -> list[_Definition]:
    """The function's own definition. Lambdas that share its line come with it."""
    return [
        node
        for node in _syntax(code.co_filename)
        if isinstance(node, _Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
    ]


def _written_members(kind: type) -> set[str]:
    """The methods and constants in a class's source, as against those that Python generates."""
    nodes = _syntax(str(sys.modules[kind.__module__].__file__))
    classes = (n for n in nodes if isinstance(n, ast.ClassDef) and n.name == kind.__name__)
    written = set()
    for statement in next(classes).body:
        match statement:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                written.add(name)
            case ast.AnnAssign(ast.Name(name), _, ast.expr()):
                written.add(name)
    return written
