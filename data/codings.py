"""How a whole column is written, and the doubts that only a whole column can show."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

import numpy as np

from prognostica.data.fields import Field

TICKS = ("+", "✓", "✔", "☑", "√", "✅")
CROSSES = ("✗", "✘", "☐", "❌")
ASK = "in the mapping"
"""Ends each cause that is a question about a column rather than a slip in one cell."""

_SLIP_SHARE = 0.02
_FEWEST_TO_JUDGE = 8
_UNLIKE_THE_STUDY = 2.5
_MISSING_CODES = (9, 99, 999, 9999)


@dataclass(frozen=True)
class Coding:
    """What a dictionary or a mapping says of one column."""

    title: str = ""
    """The column's name in words, where its header is a variable's."""
    values: Mapping[str, str] = field(default_factory=dict)
    """The text to read in place of a cell's, or "" for unknown. These are never doubted."""
    unit: str = ""
    """The unit that the column is in, whatever its header and its values suggest."""
    decimal_mark: str = ""
    refusals: Set[str] = frozenset()
    """Cells of a worked-out column that hold the cause of a problem instead of a value."""
    computed: bool = False
    """Whether the numbers were worked out from dates, so that none is a code."""


def doubtful_codes(codes: np.ndarray, counts: np.ndarray, known: Set[int]) -> np.ndarray:
    """Marks the codes of a choice that cannot be taken at their usual meanings, `known`.

    A 2 among yes and no, or a 0 among classes from 1, shifts the meaning of all the others.
    """
    present = set(codes.tolist())
    if not known:
        return np.full(len(codes), len(present) > 1)
    low, high = min(known), max(known)
    near = (codes >= low - 1) & (codes <= high + 2) & (codes >= 0)
    foreign = near & ~np.isin(codes, list(known))
    slips = {low, high} <= present and counts[foreign].sum() <= _SLIP_SHARE * counts[near].sum()
    from_one = low == 0 and 0 not in present and {1, 2} <= present
    shifted = len(set(codes[near].tolist())) > 1 and (from_one or (foreign.any() and not slips))
    return near & shifted


def missing_code(numbers: np.ndarray, counts: np.ndarray, field: Field) -> int | None:
    """A 9 or 99 that is the column's highest value and stands apart from the others."""
    top = numbers.max(initial=0)
    others, weights = numbers[numbers < top], counts[numbers < top]
    if top not in _MISSING_CODES or weights.sum() < 4:
        return None
    # Where the scale runs far beyond 9, a centre would take 99 for its code.
    if top == 9 and field.maximum > 20 and (others.max() > 4 or weights.sum() < 20):
        return None
    apart = top - others.max() > max(2, (others.max() - others.min()) / 4)
    close = weights[others >= top - max(2, top / 10)].sum()
    heaped = counts[numbers == top].sum() > max(2, 2 * close)
    return int(top) if apart or heaped else None


def unit_doubt(numbers: np.ndarray, counts: np.ndarray, field: Field) -> str:
    """Why a column's numbers look to be in another unit than the field's, if they do."""
    measured = ~np.isin(np.abs(numbers), _MISSING_CODES) & (numbers >= min(field.minimum, 0))
    numbers, counts = numbers[measured], counts[measured]
    if not field.unit or counts.sum() < _FEWEST_TO_JUDGE:
        return ""
    outside = (numbers < field.minimum) | (numbers > field.maximum)
    if counts[outside].sum() > counts.sum() / 2:
        return f"most of the column is outside {field.minimum:g} to {field.maximum:g} {field.unit}"
    if study := field.study_median:
        order = np.argsort(numbers)
        median = numbers[order][np.searchsorted(counts[order].cumsum(), counts.sum() / 2)]
        if not study / _UNLIKE_THE_STUDY <= median <= study * _UNLIKE_THE_STUDY:
            return f"the column's median is {median:.3g}, and the study's about {study:g}"
    return ""
