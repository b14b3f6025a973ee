"""An equation over a condition's fields: its value, its terms, and each input's part in it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from prognostica.data.fields import Field, Kind
from prognostica.models.core.equations.parser import EquationError, Node, parse, spell_level
from prognostica.models.core.shapley import coalitions

Columns = Mapping[str, np.ndarray]
"""Parsed values by field name, in which a level is its code."""

_MOST_FOR_EXACT_SHARES = 5
_OPERATIONS: dict[str, Any] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "power": np.power},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    **{"==": np.equal, "!=": np.not_equal, "min": np.minimum, "max": np.maximum},
    **{name: getattr(np, name) for name in ("log", "log2", "log10", "exp", "sqrt", "abs")},
}


@dataclass(frozen=True)
class Term:
    """One part of the outermost sum, as a coefficient and what it multiplies."""

    coefficient: float
    feature: Node


@dataclass(frozen=True)
class Equation:
    """A parsed equation whose every name is a field."""

    text: str
    tree: Node
    fields: Mapping[str, Field]
    """Those that it reads."""

    @classmethod
    def of(cls, text: str, fields: Sequence[Field]) -> Equation:
        """The equation in this text, or EquationError."""
        tree, known = parse(text), {f.name: f for f in fields if f.kind is not Kind.TEXT}
        if strangers := [name for name in tree.names if name not in known]:
            raise EquationError(f"{strangers[0][:40]} is not among the inputs")
        if not tree.names:
            raise EquationError("it uses no input")
        read = {name: field for name, field in known.items() if name in tree.names}
        equation = cls(text.strip(), _bind(tree, read), read)
        for node in equation.tree.walk():
            if not node.names and np.isnan(equation.evaluate({}, node)):
                raise EquationError(f"{node.text[:60]} has no value")
            if node.kind == "rcs":
                knots = [np.nan if k.names else equation.evaluate({}, k) for k in node.operands[1:]]
                if not knots[0] < knots[1] < knots[2]:
                    raise EquationError("the knots of rcs must be three numbers in rising order")
        return equation

    def evaluate(self, columns: Columns, node: Node | None = None) -> np.ndarray:
        """Its value, or a part's. It is NaN for a blank, and wherever any step has no value."""
        with np.errstate(all="ignore"):
            return self._value(node or self.tree, columns)

    @cached_property
    def constant(self) -> float:
        """The sum of the terms that read no input."""
        parts = (sign * self.evaluate({}, node) for sign, node in self._parts if not node.names)
        return float(sum(parts))

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The other terms, as they were written."""
        return tuple(self._term(sign, node) for sign, node in self._parts if node.names)

    def shares(self, columns: Columns, reference: Columns) -> dict[str, np.ndarray]:
        """Each input's Shapley value in the change from the reference patient's value.

        Shapley values add, so each term is shared among its own few inputs alone.
        """
        count = len(columns[self.tree.names[0]])
        shares = {name: np.zeros(count) for name in self.fields}
        for weight, node in self._addends(self.tree, 1.0):
            names = node.names
            members, weights = _coalitions(len(names))
            start = self.evaluate(reference, node)
            for inside, weighs in zip(members, weights, strict=True):
                mixed = {
                    name: (columns if own else reference)[name]
                    for name, own in zip(names, inside, strict=True)
                }
                # A blend of two patients may have no value. The shares add up whatever it is given.
                gain = weight * np.nan_to_num(self.evaluate(mixed, node) - start)
                for at in np.flatnonzero(weighs):
                    shares[names[at]] += weighs[at] * gain
        return shares

    @cached_property
    def _parts(self) -> list[tuple[float, Node]]:
        return list(_summed(self.tree, 1.0))

    def _term(self, sign: float, node: Node) -> Term:
        factors, signs = list(node.operands), list(node.signs)
        if node.kind == "product":
            for at in (0, -1):
                rest = slice(1, None) if at == 0 else slice(-1)
                if not factors[at].names and signs[at] == signs[rest][0] == "*":
                    coefficient = sign * float(self.evaluate({}, factors[at]))
                    return Term(coefficient, _product(factors[rest], signs[rest]))
        if node is self.tree and node.kind == "compare":
            node = replace(node, text=f"({node.text})")
        return Term(sign, node)

    def _addends(self, node: Node, weight: float) -> Iterator[tuple[float, Node]]:
        for sign, part in _summed(node, weight):
            term = self._term(sign, part)
            if term.feature.kind == "sum":
                yield from self._addends(term.feature, term.coefficient)
            elif part.names:
                yield term.coefficient, term.feature

    def _value(self, node: Node, columns: Columns) -> np.ndarray:
        if node.kind == "number":
            return np.asarray(node.value, dtype=float)
        if node.kind == "name":
            codes = columns[str(node.value)]
            if node.signs or not (numbers := level_numbers(self.fields[str(node.value)])):
                return codes
            return np.append(numbers, np.nan)[np.where(np.isnan(codes), -1, codes).astype(int)]
        if node.kind in ("sum", "product"):
            value: Any = float(node.kind == "product")
            for sign, operand in zip(node.signs, node.operands, strict=True):
                value = _OPERATIONS[sign](value, self._value(operand, columns))
            return np.where(np.isfinite(value), value, np.nan)
        given = [self._value(operand, columns) for operand in node.operands]
        if node.kind == "compare":
            pairs = zip(node.signs, pairwise(given), strict=True)
            value = reduce(np.logical_and, (_OPERATIONS[sign](*pair) for sign, pair in pairs))
        elif node.kind == "rcs":
            value = cubic_term(*given)
        elif node.kind in ("min", "max"):
            value = reduce(_OPERATIONS[node.kind], given)
        else:
            value = _OPERATIONS[node.kind](*given)
        known = reduce(np.logical_and, map(np.isfinite, [*given, value]))
        return np.where(known, value, np.nan)


def level_numbers(field: Field) -> list[float]:
    """What each level counts as, if all are numbers. Yes and no are their own codes, 1 and 0."""
    names = [level.name for level in field.choices]
    numeric = all(re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]+)?", name) for name in names)
    return list(map(float, names)) if numeric else []


def write_equation(constant: float, terms: Iterable[tuple[float, str]]) -> str:
    """The text of a sum of coefficients, each times the text of its feature, one to a line."""
    lines = [f"{constant:.10g}"] if constant else []
    lines += [f"{'-' if size < 0 else '+'} {abs(size):.10g} * {text}" for size, text in terms]
    return "\n".join(lines).removeprefix("+ ")


def cubic_term(x: np.ndarray, low: np.ndarray, mid: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Harrell's restricted cubic spline term, scaled as the rms package scales it."""
    first, second, third = (np.maximum(x - knot, 0) ** 3 for knot in (low, mid, high))
    cubic = first - (second * (high - low) - third * (mid - low)) / (high - mid)
    return cubic / (high - low) ** 2


def _summed(node: Node, sign: float) -> Iterator[tuple[float, Node]]:
    if node.kind != "sum":
        yield sign, node
        return
    for written, operand in zip(node.signs, node.operands, strict=True):
        yield from _summed(operand, -sign if written == "-" else sign)


def _product(factors: list[Node], signs: list[str]) -> Node:
    if len(factors) == 1:
        return factors[0]
    text = " ".join(f"{sign} {one.text}" for sign, one in zip(signs, factors, strict=True))
    return Node("product", text.removeprefix("* "), tuple(factors), tuple(signs))


def _coalitions(players: int) -> tuple[np.ndarray, np.ndarray]:
    """All of them for a few players. For more, those of one order of joining and its reverse."""
    if players <= _MOST_FOR_EXACT_SHARES:
        members, weights = coalitions(players)
        return members[1:], weights[1:]
    members, weights = np.tri(players), (np.eye(players) - np.eye(players, k=1)) / 2
    return np.vstack([members, members[:, ::-1]]), np.vstack([weights, weights[:, ::-1]])


def _bind(node: Node, fields: Mapping[str, Field]) -> Node:
    """The tree with each named level as its code. A name that has `signs` is read as a code too."""
    kinds = sorted(operand.kind for operand in node.operands)
    if node.kind == "compare" and kinds == ["level", "name"] and node.signs[0] in ("==", "!="):
        level, name = sorted(node.operands, key=lambda operand: operand.kind)
        field = fields[str(name.value)]
        if level.value not in [choice.name for choice in field.choices]:
            raise EquationError(f"{level.text[:40]} is not a level of {field.name}")
        code = Node("number", level.text, value=float(field.code(str(level.value))))
        return replace(node, operands=(replace(name, signs=("code",)), code))
    if node.kind == "compare" and kinds == ["name", "number"] and node.signs[0] in ("==", "!="):
        name, number = sorted(node.operands, key=lambda operand: operand.kind)
        field = fields[str(name.value)]
        allowed = [0.0, 1.0] if field.kind is Kind.YES_NO else level_numbers(field)
        if allowed and number.value not in allowed:
            raise EquationError(f"{number.text} is not a level of {field.name}")
    if node.kind == "level":
        raise EquationError(f"{node.text[:40]} can only follow an input and == or !=")
    if node.kind == "name":
        field = fields[str(node.value)]
        if field.kind is Kind.CHOICE and not level_numbers(field):
            example = f"({node.text} == {spell_level(field.choices[-1].name)})"
            raise EquationError(f"the levels of {field.name} are words, so write {example}")
    return replace(node, operands=tuple(_bind(operand, fields) for operand in node.operands))
