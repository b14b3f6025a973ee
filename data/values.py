"""Turning one cell's text into a value, by its field's declaration. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from prognostica.data.codings import (
    CROSSES,
    TICKS,
)
from prognostica.data.columns import (
    DAYS_IN,
    time_unit,
    unit_spellings,
    words,
)
from prognostica.data.fields import Field, Kind

UNKNOWN = frozenset(
    {
        *("", "?", "na", "n a", "nan", "null", "nd", "n d", "nk", "n k", "nr", "unk", "unknown"),
        *("not known", "not reported", "not recorded", "not done", "not available", "missing"),
        *("not assessed", "not tested", "not measured", "not stated", "unavailable", "pending"),
        *("no information", "not asked", "asked but unknown", "temporarily unavailable"),
        *("lost to follow up", "lost to followup", "ltfu"),
    }
)
EITHER_MARK = ", the mark could be for decimals or for thousands"
_IU_PER_DL = {"iu dl": 1.0, "iu ml": 100.0, "u ml": 100.0, "kiu l": 100.0, "iu l": 0.1}
_NUMBER = re.compile(
    r"(?P<below><)?\s*(?P<digits>[+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]*"
    r"|[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]{1,3})?)\s*(?P<unit>[^0-9]*)"
)
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_CODE_FIRST = re.compile(r"(?<!\w)(\d+)\s*[=:]\s*([^\d=:,;/)\]]+)")
_CODE_LAST = re.compile(r"([^\d=:,;/(\[]+)[=:]\s*(\d+)(?!\d|\s*[=:])")
_JUST_UNDER = 0.99


class Unreadable(Exception):
    """A cell has no value. The message is the cause."""


def cell_key(text: str) -> str:
    """Equal for two spellings of one cell, as for 2 and 2.0. A blank is not a dash."""
    return level_key(text) or text.strip()


def parse_answers(
    answers: Mapping[str, str], fields: Sequence[Field]
) -> tuple[dict[str, float | str], dict[str, str]]:
    """One row's values by field name, and the cause of each problem. A blank is no problem."""
    values: dict[str, float | str] = {}
    causes = {}
    for field in fields:
        text = answers.get(field.name, "")
        try:
            values[field.name] = (
                read_text(text) if field.kind is Kind.TEXT else read_value(text, field)
            )
        except Unreadable as error:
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


def other_units(field: Field) -> list[str]:
    """The units from which a column can be converted to the field's."""
    units = (*DAYS_IN, *field.wrong_units)
    return [unit for unit in units if unit_factor(unit, field) not in (None, 1)]


def unit_factor(unit: str, field: Field) -> float | None:
    """What turns a number in this unit into the field's, if that needs no other measurement."""
    if words(unit) in unit_spellings(field):
        return 1.0
    if time_unit(unit) and time_unit(field.unit):
        return DAYS_IN[time_unit(unit)] / DAYS_IN[time_unit(field.unit)]
    return _IU_PER_DL.get(words(unit)) if words(field.unit) == "iu dl" else None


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


def read_text(text: str) -> str:
    """Free text without its outer spaces, or "" for a way of saying unknown."""
    return "" if len(text) < 20 and words(text) in UNKNOWN else text.strip()


def read_value(text: str, field: Field, mark: str = ".") -> float:
    """A cell's number or level, NaN if unknown. `mark` is the column's decimal mark."""
    key = level_key(text)
    if key in named_values(field):
        return named_values(field)[key]
    if key in UNKNOWN:
        return np.nan
    if field.choices:
        raise Unreadable(quoted(text) + not_a_level(field))
    value = _number(text, field, mark)
    if is_allowed(value, field):
        return value
    if field.minimum <= value <= field.maximum and np.isfinite(value):
        raise Unreadable(f"{quoted(text)} is not a whole number")
    raise Unreadable(quoted(text) + out_of_range(field))


def not_a_level(field: Field) -> str:
    """The cause that follows a cell which names no level."""
    return f" is not one of {', '.join(level.name for level in field.choices)}"


def out_of_range(field: Field) -> str:
    """The cause that follows a number beyond the field's limits."""
    limits = f"{field.minimum:g} to {field.maximum:g} {field.unit}".strip()
    return f" is outside the range {limits}{range_hint(field)}"


def _number(text: str, field: Field, mark: str) -> float:
    found = _NUMBER.fullmatch(_fold(text)) if len(text) < 100 else None
    if not found:
        raise Unreadable(f"{quoted(text)} is not a number")
    if found["unit"] and words(found["unit"]) not in unit_spellings(field):
        expected = f" in {field.unit}" if field.unit else ""
        raise Unreadable(f"{quoted(text)} is not a number{expected}{range_hint(field)}")
    digits = found["digits"]
    grouped = THOUSANDS.fullmatch(digits)
    if grouped and grouped[1] != mark:
        raise Unreadable(f"in {quoted(text)}{EITHER_MARK}")
    value = float(digits.replace(",", "" if "." in digits else "."))
    if not found["below"]:
        return value
    if field.assay_limit is None or value > field.assay_limit:
        raise Unreadable(f"{quoted(text)} is a limit, not a measured value")
    return value * _JUST_UNDER


def is_allowed(value: np.ndarray | float, field: Field) -> np.ndarray | np.bool:
    """Marks the numbers that the field can hold."""
    whole = field.kind is not Kind.INTEGER or value == np.round(value)
    return np.isfinite(value) & (value >= field.minimum) & (value <= field.maximum) & whole


@lru_cache(maxsize=512)
def named_values(field: Field) -> dict[str, float]:
    """The value of each word that the field knows, by `level_key`."""
    named = {level_key(word): value for word, value in field.words}
    if field.is_yes_no:
        named |= dict.fromkeys((*TICKS, "checked", "ticked"), 1)
        named |= dict.fromkeys((*CROSSES, "unchecked", "unticked"), 0)
    named |= {level_key(drug): 1 for spellings in field.members for drug in spellings}
    for code, level in enumerate(field.choices):
        named |= {level_key(text): code for text in (level.label, *level.aliases)}
    return named | {level_key(level.name): code for code, level in enumerate(field.choices)}


def level_key(text: str) -> str:
    """Text as it is compared with a level's spellings."""
    folded = _fold(text)
    # Dropping the punctuation of a number would turn -1 or .1 into 1.
    if re.fullmatch(r"\W*[0-9][0-9\W]*", folded):
        return re.sub(r"(?<=[0-9])[.,]0*$|(?<=\W) +| +(?=\W)", "", folded)
    # A dash stands for "unknown", but a tick or another lone symbol does not.
    return words(folded) or folded.strip("-—._/ \ufe0f")


def _fold(text: str) -> str:
    # Superscripts and fractions stay as they are, since 4² is not 42.
    wide = (unicodedata.normalize("NFKC", c) if c > "\uff00" else c for c in text[:200])
    return re.sub("[−–]", "-", "".join(wide)).strip().casefold()


def range_hint(field: Field) -> str:
    """The field's hint as a further sentence, if it has one."""
    return f". {field.range_hint.rstrip('.')}" if field.range_hint else ""


def quoted(text: str) -> str:
    """A cell as a message shows it."""
    text = " ".join(text.split())
    return f'"{text[:37]}..."' if len(text) > 40 else f'"{text}"'
