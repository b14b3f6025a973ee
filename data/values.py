"""Turning a table's text into values, by each field's declaration. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from prognostica.data.columns import columns_read, foreign_unit, header_mark, unit_spellings, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table

UNKNOWN = frozenset(
    {
        *("", "?", "na", "n a", "nan", "null", "nd", "n d", "nk", "n k", "nr", "unk", "unknown"),
        *("not known", "not reported", "not recorded", "not done", "not available", "missing"),
        *("not assessed", "not tested", "not measured", "not stated", "unavailable", "pending"),
        *("lost to follow up", "lost to followup", "ltfu"),
    }
)
_PLAIN_NUMBER = r"-?[0-9]{1,15}(\.[0-9]{0,20})?"
_NUMBER = re.compile(
    r"(?P<below><)?\s*(?P<digits>[+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]*"
    r"|[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]{1,3})?)\s*(?P<unit>[^0-9]*)"
)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_DECIMAL_COMMA = r"\s*<?\s*-?([0-9]*,([0-9]{1,2}|[0-9]{4,})|0,[0-9]+)[^0-9]*"
_CODE_FIRST = re.compile(r"(?<!\w)(\d+)\s*[=:]\s*([^\d=:,;/)\]]+)")
_CODE_LAST = re.compile(r"([^\d=:,;/(\[]+)[=:]\s*(\d+)(?!\d|\s*[=:])")
_JUST_UNDER = 0.99


@dataclass(frozen=True)
class Parsed:
    """A table's values, and what could not be read."""

    values: pd.DataFrame
    """One column per field, NaN (or "" for text) where unknown or unreadable."""
    problems: pd.DataFrame
    """`row` (its position), `field` (its name; "" for a whole row) and `cause`."""


class _Unreadable(Exception):
    pass


def parse_table(table: Table, fields: Sequence[Field], match: Mapping[str, str]) -> Parsed:
    """Read each field from the column that `match` gives it. The others are unknown."""
    count = len(table.cells)
    values: dict[str, np.ndarray] = {}
    problems = [(row, "", cause) for row, cause in table.faults.items()]
    read = columns_read(list(table.cells.columns), fields, match)
    for field in fields:
        if field.name not in match:
            if field.required:
                found = ", ".join(_quoted(name) for name in table.cells.columns[:12])
                raise InputError(f"No column is named {field.name}. The columns are {found}.")
            values[field.name] = np.full(count, "" if field.kind is Kind.TEXT else np.nan)
            continue
        header, *further = read[field.name]
        values[field.name], causes = parse_column(table, header, field)
        for header in further:
            one, (other, more) = values[field.name], parse_column(table, header, field)
            # One yes settles it, but it takes every column to say no.
            values[field.name] = np.where((one == 1) | (other == 1), 1, one + other)
            causes = np.where(causes == "", more, causes)
        if field.stand_in in match:
            spare, _ = parse_column(table, match[field.stand_in], field)
            filled = (values[field.name] == "") & (spare != "")
            values[field.name][filled], causes[filled] = spare[filled], ""
        problems += [(row, field.name, causes[row]) for row in np.flatnonzero(causes).tolist()]
    listed = pd.DataFrame(problems, columns=["row", "field", "cause"]).astype({"row": int})
    return Parsed(pd.DataFrame(values, index=table.cells.index), listed)


def parse_column(table: Table, header: str, field: Field) -> tuple[np.ndarray, np.ndarray]:
    """A column's values, and for each cell the cause of its problem or ""."""
    codes, distinct = table.cells[header].factorize()
    if field.kind is Kind.TEXT:
        values = np.array([_text(text) for text in distinct.tolist()], dtype=object)
        causes, unknown = np.full(len(values), "", dtype=object), values == ""
        if mark := header_mark(header, field):
            values[~unknown] = mark + values[~unknown]
    else:
        decimal_comma = distinct.str.fullmatch(_DECIMAL_COMMA).any() or (
            table.decimal_comma and not distinct.str.contains(".", regex=False).any()
        )
        values, causes = _numbers(distinct, field, header, bool(decimal_comma))
        unknown = np.isnan(values) & (causes == "")
    if field.required:
        causes[unknown] = "a value is required"
    return values[codes], causes[codes]


def parse_answers(
    answers: Mapping[str, str], fields: Sequence[Field]
) -> tuple[dict[str, float | str], dict[str, str]]:
    """One row's values by field name, and the cause of each problem. A blank is no problem."""
    values: dict[str, float | str] = {}
    causes = {}
    for field in fields:
        text = answers.get(field.name, "")
        try:
            values[field.name] = _text(text) if field.kind is Kind.TEXT else _value(text, field)
        except _Unreadable as error:
            values[field.name], causes[field.name] = np.nan, str(error)
    return values, causes


def format_values(values: pd.DataFrame, fields: Sequence[Field]) -> pd.DataFrame:
    """Parsed values as the text of a file: the inverse of `parse_table`."""

    def spell(value: float | str, field: Field) -> str:
        if isinstance(value, str):
            return value
        return field.choices[int(value)].name if field.choices else f"{value:.4g}"

    columns = {}
    for field in fields:
        if field.name in values:
            codes, distinct = values[field.name].factorize()
            columns[field.name] = np.array([*(spell(v, field) for v in distinct), ""])[codes]
    return pd.DataFrame(columns, dtype="str")


def header_legend(header: str) -> dict[str, str]:
    """What each code means, from "(1=male, 2=female)" or "(male=1, female=2)"."""
    legend = {code: meaning for meaning, code in _CODE_LAST.findall(header)}
    legend |= dict(_CODE_FIRST.findall(header))
    # One colon makes no legend: "Mortality: 1 year".
    return legend if len(legend) > 1 or "=" in header else {}


def first_true(
    cases: Mapping[str, np.ndarray], otherwise: str = ""
) -> pd.api.extensions.ExtensionArray:
    """A column of text: for each row, the first case that holds."""
    codes = np.select(list(cases.values()), range(len(cases)), len(cases))
    return pd.array([*cases, otherwise], dtype="str").take(codes)


def _numbers(
    texts: pd.Index, field: Field, header: str, decimal_comma: bool
) -> tuple[np.ndarray, np.ndarray]:
    values = np.full(len(texts), np.nan)
    causes = np.full(len(texts), "", dtype=object)
    unit = foreign_unit(header, field)
    if not (field.choices or unit or decimal_comma):
        # Plain numbers in range are most of a large file, and need no closer look.
        plain = np.asarray(texts.str.fullmatch(_PLAIN_NUMBER), dtype=bool)
        values[plain] = texts[plain].astype(float)
        values[~_is_allowed(values, field)] = np.nan
    legend = header_legend(header) if field.choices else {}
    pending = np.flatnonzero(np.isnan(values))
    for at, text in zip(pending, texts[pending].tolist(), strict=True):
        try:
            if unit and _text(text):
                raise _Unreadable(f"the column is in {unit}, not {field.unit}{_hint(field)}")
            values[at] = _value(legend.get(_level_key(text), text), field, decimal_comma)
        except _Unreadable as error:
            causes[at] = str(error)
    return values, causes


def _text(text: str) -> str:
    return "" if len(text) < 20 and words(text) in UNKNOWN else text.strip()


def _value(text: str, field: Field, decimal_comma: bool = False) -> float:
    key = _level_key(text)
    if key in _named_values(field):
        return _named_values(field)[key]
    if key in UNKNOWN:
        return np.nan
    if field.choices:
        allowed = ", ".join(level.name for level in field.choices)
        raise _Unreadable(f"{_quoted(text)} is not one of {allowed}")
    value = _number(text, field, decimal_comma)
    if _is_allowed(value, field):
        return value
    if field.minimum <= value <= field.maximum and np.isfinite(value):
        raise _Unreadable(f"{_quoted(text)} is not a whole number")
    limits = f"{field.minimum:g} to {field.maximum:g} {field.unit}".strip()
    raise _Unreadable(f"{_quoted(text)} is outside the range {limits}{_hint(field)}")


def _number(text: str, field: Field, decimal_comma: bool) -> float:
    found = _NUMBER.fullmatch(_fold(text)) if len(text) < 100 else None
    if not found:
        raise _Unreadable(f"{_quoted(text)} is not a number")
    if found["unit"] and words(found["unit"]) not in unit_spellings(field):
        expected = f" in {field.unit}" if field.unit else ""
        raise _Unreadable(f"{_quoted(text)} is not a number{expected}{_hint(field)}")
    digits = found["digits"]
    grouped = _THOUSANDS.fullmatch(digits)
    if grouped and (grouped[1] == ",") != decimal_comma:
        raise _Unreadable(f"in {_quoted(text)}, the mark could be for decimals or for thousands")
    value = float(digits.replace(",", "" if "." in digits else "."))
    if not found["below"]:
        return value
    if field.assay_limit is None or value > field.assay_limit:
        raise _Unreadable(f"{_quoted(text)} is a limit, not a measured value")
    return value * _JUST_UNDER


def _is_allowed(value: np.ndarray | float, field: Field) -> np.ndarray:
    whole = field.kind is not Kind.INTEGER or value == np.round(value)
    return np.isfinite(value) & (value >= field.minimum) & (value <= field.maximum) & whole


@lru_cache(maxsize=512)
def _named_values(field: Field) -> dict[str, float]:
    named = {_level_key(word): value for word, value in field.words}
    named |= {_level_key(drug): 1 for spellings in field.members for drug in spellings}
    for code, level in enumerate(field.choices):
        named |= {_level_key(text): code for text in (level.label, *level.aliases)}
    return named | {_level_key(level.name): code for code, level in enumerate(field.choices)}


def _level_key(text: str) -> str:
    folded = _fold(text)
    # Dropping the punctuation of a number would turn -1 or .1 into 1.
    if re.fullmatch(r"\W*[0-9][0-9\W]*", folded):
        return re.sub(r"(?<=[0-9])[.,]0*$|(?<=\W) +| +(?=\W)", "", folded)
    # A dash stands for "unknown", but a tick or another lone symbol does not.
    return words(folded) or folded.strip("-—._/ ")


def _fold(text: str) -> str:
    # Superscripts and fractions stay as they are, since 4² is not 42.
    wide = (unicodedata.normalize("NFKC", c) if c > "\uff00" else c for c in text[:200])
    return re.sub("[−–]", "-", "".join(wide)).strip().casefold()


def _hint(field: Field) -> str:
    return f". {field.range_hint.rstrip('.')}" if field.range_hint else ""


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:37]}..."' if len(text) > 40 else f'"{text}"'
