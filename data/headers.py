"""Telling a table's header, and its rows of totals, from its patients."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from prognostica.data.cells import Cells
from prognostica.data.columns import header_score, words
from prognostica.data.fields import Field

Row = Sequence[str]

_NUMBER = re.compile(r"\s*[<>+-]?[0-9][0-9\s.,:/%T-]*")
_SUMMARY = r"(grand |sub ?)?totals?|mean|average|avg|median|overall"
# These could as well be a name or initials, and count only in the company of the others.
_STATISTIC = r"sum|min(imum)?|max(imum)?|sd|st(an)?d(ard)? ?dev(iation)?|iqr|range|count|n"
_LABELLED_COLUMNS = 3
_CLOSING_ROWS = 12


def find_header(rows: Sequence[Row], fields: Sequence[Field]) -> tuple[int, int]:
    """The header's position among these opening rows, and how well it names the fields."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        return 0, -1
    stand_ins = {field.stand_in for field in fields if field.required}
    required = [field for field in fields if field.required or field.name in stand_ins]
    vital = [bool(header_score(row, required)) for row in rows]
    # A patient's drugs read like the names of columns, but a patient has a number too.
    scores = [
        header_score(row, fields) if named or not (required and _has_number(row)) else 0
        for row, named in zip(rows, vital, strict=True)
    ]
    if not any(scores):
        return next(at for at, count in enumerate(filled) if count > max(filled) / 2), 0
    best = max(range(len(rows)), key=lambda at: (scores[at], filled[at]))
    # Nothing that could be the header of an earlier table is passed over for a better one.
    first = next(
        at
        for at in range(best + 1)
        if filled[at] >= filled[best]
        and (vital[at] if vital[best] else scores[at] or (required and not _has_number(rows[at])))
    )
    return first, scores[first]


def join_headers(rows: Sequence[Row], fields: Sequence[Field]) -> list[str] | None:
    """One name for each column, such as "Steroids (Medication)", if both rows are the header."""
    upper, lower = rows
    pairs = [(a.strip(), b.strip()) for a, b in zip(upper, lower, strict=True)]
    # A name that stands alone is merged over both rows, or has a blank below it.
    alone = [a for a, b in pairs if a and b in ("", a)]
    grouped = any(
        b and (not a or (at and a == pairs[at - 1][0])) for at, (a, b) in enumerate(pairs)
    )
    if _has_number(lower) or _has_number(upper) or not alone or len(set(upper) - {""}) < 2:
        return None
    joined = [f"{b} ({a})" if a and b and a != b else b or a for a, b in pairs]
    score = header_score([b or a for a, b in pairs], fields)
    above, below = header_score(upper, fields), header_score(lower, fields)
    merged = any(a and a == b for a, b in pairs) and any(b and a != b for a, b in pairs)
    if merged and grouped and score >= above:
        return joined
    # Drugs below their headings are a patient's, if the row begins as a patient's would.
    if not (grouped or merged) and pairs[0][1]:
        return None
    return joined if score > above and score >= below + (not merged) else None


def summary_rows(cells: Cells) -> list[int]:
    """The positions of totals and averages, which could otherwise pass for patients."""
    closing = range(max(len(cells) - _CLOSING_ROWS, 0), len(cells))
    candidates = np.zeros(len(cells), dtype=bool)
    candidates[closing.start :] = True
    for column in list(cells.held.values())[:_LABELLED_COLUMNS]:
        labelled = pc.match_substring_regex(column.texts, rf"^\s*(?i:{_SUMMARY})\b")
        candidates |= column.by_row(labelled.to_numpy())
    subjects = {word for name in cells.columns for word in words(name).split()}
    subjects |= {"of", "all", "patients", "n", "sd", "value", "values", "%"}
    columns = [column.text(candidates).to_pylist() for column in cells.held.values()]
    rows = dict(zip(np.flatnonzero(candidates).tolist(), zip(*columns, strict=True), strict=True))
    found = {
        at for at, row in rows.items() if _is_labelled(row, _SUMMARY, subjects, at in closing[-4:])
    }
    if found.intersection(closing):
        found.update(at for at in closing if _is_labelled(rows[at], _STATISTIC, subjects, False))
        # They must run on to the end, or a patient named Max would be one.
        last_patient = max(set(closing) - found, default=-1)
        found = {
            at for at in found if at > last_patient or _is_labelled(rows[at], _SUMMARY, subjects)
        }
    return sorted(found)


def _is_labelled(row: Row, pattern: str, subjects: set[str], closing: bool = True) -> bool:
    """Whether the row is a label such as "Mean age", and then figures."""
    filled = [cell for cell in row if cell.strip()]
    for at, cell in enumerate(filled[:2]):
        label = re.fullmatch(rf"(?:{pattern})\b(?P<rest>.*)", words(cell[:100]))
        # "Total colectomy" is no label, since no column is about colectomy.
        if label and subjects.issuperset(label["rest"].split()):
            figures = not any(re.search(r"[^\W\d]", other) for other in filled[at + 1 :])
            if at == 0:
                return figures or closing
            # After a group's name it is a subtotal, but after an ID it is an answer.
            return figures and len(filled) > 2 and not re.search(r"\d", filled[0])
    return False


def _has_number(row: Row) -> bool:
    return any(_NUMBER.fullmatch(cell) for cell in row)
