"""From an equation's text to a tree of plain values. Nothing in the text is ever run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from prognostica.models.core.stored import LARGEST

MAX_CHARACTERS = 50_000
MAX_TOKENS = 10_000
MAX_DEPTH = 30
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
FUNCTIONS = {
    **dict.fromkeys(("log", "log2", "log10", "exp", "sqrt", "abs"), (1, 1)),
    **dict.fromkeys(("min", "max"), (2, 50)),
    "rcs": (4, 4),
}
"""The fewest and the most arguments of each."""

# What a paper's typesetting gives when it is pasted.
_SPELLINGS = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
_SPELLINGS |= {"**": "^", "=": "=="}
_NAME = r"[^\W\d²³][^\W²³]*(?:\.[^\W²³]+)*"
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>{_NAME}|`[^`\n]+`)"
    r"""|(?P<level>"[^"\n]*"|'[^'\n]*')"""
    r"|(?P<sign>\*\*|[<>=!]=|[-+*/^(),<>=−–×·÷≤≥≠²³])"
    r"|(?P<other>\S)"
)


class EquationError(ValueError):
    """What is wrong with an equation, in words for the person who typed it."""


@dataclass(frozen=True)
class Node:
    """One operation and its operands.

    `kind` is "number", "name", "level", "sum", "product", "compare", "power" or a function.
    """

    kind: str
    text: str
    """As it was written, with any brackets around it."""
    operands: tuple[Node, ...] = ()
    signs: tuple[str, ...] = ()
    """The one before each operand of a sum or product, or between those of a comparison."""
    value: float | str = ""

    def walk(self) -> Iterator[Node]:
        """This node and all under it."""
        yield self
        for operand in self.operands:
            yield from operand.walk()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The inputs that it reads, in order of appearance."""
        return tuple(dict.fromkeys(str(one.value) for one in self.walk() if one.kind == "name"))


def parse(text: str) -> Node:
    """The tree of an equation, or EquationError."""
    if len(text) > MAX_CHARACTERS:
        raise EquationError(f"it is longer than {MAX_CHARACTERS:,} characters")
    return _Parser(text).whole()


def spell_name(name: str) -> str:
    """An input's name as an equation must write it."""
    return name if re.fullmatch(_NAME, name) else f"`{name}`"


def spell_level(level: str) -> str:
    """A level's name as an equation must write it."""
    return f"'{level}'" if '"' in level else f'"{level}"'


class _Parser:
    """Recursive descent. Sums and products are flat, so only brackets and powers add depth."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        self.tokens = list(_TOKEN.finditer(text))
        if len(self.tokens) > MAX_TOKENS:
            raise EquationError(f"it has more than {MAX_TOKENS:,} numbers, names and signs")

    def whole(self) -> Node:
        if not self.tokens:
            raise EquationError("it is empty")
        tree = self._comparison()
        if self.at < len(self.tokens):
            raise self._unexpected("a sign such as + or *")
        return tree

    def _comparison(self) -> Node:
        start, operands, signs = self.at, [self._sum()], []
        while sign := self._take(*COMPARISONS):
            signs.append(sign)
            operands.append(self._sum())
        return self._node("compare", start, operands, signs) if signs else operands[0]

    def _sum(self) -> Node:
        start, signs = self.at, [self._take("+", "-") or "+"]
        operands = [self._product()]
        while sign := self._take("+", "-"):
            signs.append(sign)
            operands.append(self._product())
        return operands[0] if signs == ["+"] else self._node("sum", start, operands, signs)

    def _product(self) -> Node:
        start, operands, signs = self.at, [self._signed()], ["*"]
        while sign := self._take("*", "/"):
            signs.append(sign)
            operands.append(self._signed())
        return operands[0] if signs == ["*"] else self._node("product", start, operands, signs)

    def _signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise EquationError(f"its brackets or powers are nested more than {MAX_DEPTH} deep")
        start, sign = self.at, self._take("+", "-")
        node = self._node("sum", start, [self._signed()], [sign]) if sign else self._power()
        self.depth -= 1
        return node

    def _power(self) -> Node:
        start, base = self.at, self._atom()
        if raised := self._take("²", "³"):
            exponent = Node("number", raised, value=2.0 if raised == "²" else 3.0)
        elif self._take("^"):
            exponent = self._signed()
        else:
            return base
        return self._node("power", start, [base, exponent])

    def _atom(self) -> Node:
        start = self.at
        if self._take("("):
            inner = self._comparison()
            self._close()
            return Node(inner.kind, self._written(start), inner.operands, inner.signs, inner.value)
        if start == len(self.tokens) or self.tokens[start].lastgroup in ("sign", "other"):
            raise self._unexpected("a number, an input or a bracket")
        kind, written = str(self.tokens[start].lastgroup), self.tokens[start][0]
        self.at += 1
        if kind == "number":
            if (value := float(written.replace("−", "-"))) > LARGEST:
                raise EquationError(f"the number {written[:20]} is larger than {LARGEST:g}")
            return Node(kind, written, value=value)
        if kind == "name" and self._take("("):
            return self._call("log" if written == "ln" else written, start)
        return Node(kind, written, value=written[1:-1] if written[0] in "`'\"" else written)

    def _call(self, name: str, start: int) -> Node:
        if name not in FUNCTIONS:
            raise EquationError(
                f"{name[:40]} is not one of the functions {', '.join(FUNCTIONS)}. "
                "To multiply, write * before the bracket"
            )
        operands = [self._comparison()]
        while self._take(","):
            operands.append(self._comparison())
        self._close()
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(operands) <= most:
            wanted = f"{fewest} to {most}" if fewest < most else fewest
            raise EquationError(f"{name} takes {wanted} value{'s' * (most > 1)}")
        return self._node(name, start, operands)

    def _close(self) -> None:
        if not self._take(")"):
            raise self._unexpected("a sign or a closing bracket")

    def _take(self, *signs: str) -> str:
        written = self.tokens[self.at][0] if self.at < len(self.tokens) else ""
        if (sign := _SPELLINGS.get(written, written)) not in signs:
            return ""
        self.at += 1
        return sign

    def _node(
        self, kind: str, start: int, operands: list[Node], signs: list[str] | None = None
    ) -> Node:
        return Node(kind, self._written(start), tuple(operands), tuple(signs or ()))

    def _written(self, start: int) -> str:
        text = self.text[self.tokens[start].start() : self.tokens[self.at - 1].end()]
        return re.sub(r"\s*\n\s*", " ", text)

    def _unexpected(self, wanted: str) -> EquationError:
        place = f"after {self._written(max(self.at - 5, 0))[-40:]}" if self.at else "at the start"
        if self.at == len(self.tokens):
            return EquationError(f"it ends {place}, where {wanted} should follow")
        found = self.tokens[self.at][0][:20]
        hint = ". Write decimals with a point" * (found == ",")
        return EquationError(f"{wanted} should come {place}, not {found!r}{hint}")
