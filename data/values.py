"""Turning a table's text into values, by each field's declaration. Nothing is guessed."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from prognostica.data.codings import (
    ASK,
    CROSSES,
    TICKS,
    Coding,
    doubtful_codes,
    missing_code,
    unit_doubt,
)
from prognostica.data.columns import (
    DAYS_IN,
    columns_read,
    foreign_unit,
    header_mark,
    names_own_unit,
    time_unit,
    unit_spellings,
    words,
)
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table

UNKNOWN = frozenset(
    {
        *("", "?", "na", "n a", "nan", "null", "nd", "n d", "nk", "n k", "nr", "unk", "unknown"),
        *("not known", "not reported", "not recorded", "not done", "not available", "missing"),
        *("not assessed", "not tested", "not measured", "not stated", "unavailable", "pending"),
        *("no information", "not asked", "asked but unknown", "temporarily unavailable"),
        *("lost to follow up", "lost to followup", "ltfu"),
    }
)
_PLAIN_NUMBER = r"-?[0-9]{1,15}([.,][0-9]{1,20})?"
_NO_LEVEL = r"[ -~]*[A-Za-z1-9][ -~]*"
_NO_NUMBER = r"[A-Za-z][ -~]*|[0-9]+[-/:][0-9][ -~]*"
_EITHER_MARK = ", the mark could be for decimals or for thousands"
_MANY = 1000
_PLAIN = Coding()
_IU_PER_DL = {"iu dl": 1.0, "iu ml": 100.0, "u ml": 100.0, "kiu l": 100.0, "iu l": 0.1}
_NUMBER = re.compile(
    r"(?P<below><)?\s*(?P<digits>[+-]?(?:[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]*"
    r"|[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]{1,3})?)\s*(?P<unit>[^0-9]*)"
)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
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


@dataclass(frozen=True)
class _Column:
    """A column as its distinct cells. `codes` gives each row's position among them."""

    codes: np.ndarray
    values: np.ndarray
    causes: pd.Series


def parse_table(table: Table, fields: Sequence[Field], match: Mapping[str, str]) -> Parsed:
    """Read each field from the column that `match` gives it. The others are unknown."""
    count = len(table.cells)
    values: dict[str, np.ndarray] = {}
    problems = [_problems(np.array(list(table.faults), int), "", list(table.faults.values()))]
    read = columns_read(list(table.cells.columns), fields, match, table.codings)
    for field in fields:
        if field.name not in match:
            if field.required:
                raise no_column(table, field)
            values[field.name] = np.full(count, "" if field.kind is Kind.TEXT else np.nan)
            continue
        columns = [_read_column(table, header, field) for header in read[field.name]]
        found = columns[0].values[columns[0].codes]
        for column in columns[1:]:
            other = column.values[column.codes]
            # One yes settles it, but it takes every column to say no.
            found = np.where((found == 1) | (other == 1), 1, found + other)
        # A row that is no patient's has that one problem.
        settled = np.zeros(count, dtype=bool)
        settled[problems[0]["row"].to_numpy()] = True
        if field.stand_in in match:
            spare, _ = parse_column(table, match[field.stand_in], field)
            filled = (found == "") & (spare != "")
            found[filled], settled[filled] = spare[filled], True
        for column in columns:
            if (faulty := (column.causes != "").to_numpy()).any():
                rows = np.flatnonzero(faulty[column.codes] & ~settled)
                settled[rows] = True
                causes = column.causes.array.take(column.codes[rows])
                problems.append(_problems(rows, field.name, causes))
        values[field.name] = found
    listed = pd.concat(problems, ignore_index=True)
    return Parsed(pd.DataFrame(values, index=table.cells.index, copy=False), listed)


def parse_column(table: Table, header: str, field: Field) -> tuple[np.ndarray, np.ndarray]:
    """A column's values, and for each cell the cause of its problem or ""."""
    column = _read_column(table, header, field)
    return column.values[column.codes], column.causes.to_numpy(dtype=object)[column.codes]


def distinct_cells(table: Table, header: str, field: Field) -> pd.DataFrame:
    """Each different `cell` of a column, with its `count`, and its `value` or `cause`."""
    column = _read_column(table, header, field)
    first = np.unique(column.codes, return_index=True)[1]
    counts = _counts(column.codes, len(first), table)
    cells = table.cells[header].array.take(first)
    found = {"cell": cells, "count": counts, "value": column.values, "cause": column.causes}
    refused = cells.isin(list(table.codings.get(header, _PLAIN).refusals))
    return pd.DataFrame(found)[(counts > 0) & ~refused]


def no_column(table: Table, field: Field) -> InputError:
    """The refusal of a table in which a needed column was not recognised."""
    headers = table.cells.columns
    found = ", ".join(map(_quoted, headers[:30])) + ", and more" * (len(headers) > 30)
    example = json.dumps({"version": 1, "fields": {field.name: {"column": "ITS HEADER"}}})
    return InputError(
        f"No column is named {field.name}. The columns are {found}. If one of them is it, "
        f"rename it, or save {example} as a file and give that to --map."
    )


def meanings(table: Table, header: str, field: Field) -> dict[str, str]:
    """What the header, the file and its dictionary say that codes stand for, by `cell_key`."""
    title = table.codings.get(header, _PLAIN).title
    legend = header_legend(title) | header_legend(header) if field.choices else {}
    declared = {**table.labels.get(header, {}), **dict.fromkeys(table.missing.get(header, ()), "")}
    return legend | {cell_key(code): meaning for code, meaning in declared.items()}


def cell_key(text: str) -> str:
    """Equal for two spellings of one cell, as for 2 and 2.0. A blank is not a dash."""
    return _level_key(text) or text.strip()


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


def _problems(rows: np.ndarray, name: str, causes: Any) -> pd.DataFrame:
    names = pd.array([name], dtype="str").take(np.zeros(len(rows), dtype=np.int8))
    return pd.DataFrame({"row": rows, "field": names, "cause": pd.array(causes, dtype="str")})


def _read_column(table: Table, header: str, field: Field) -> _Column:
    codes, distinct = table.cells[header].factorize()
    coding = table.codings.get(header, _PLAIN)
    texts = pd.Series(distinct, dtype="str")
    refused = texts.isin(coding.refusals)
    chosen = {cell_key(cell): text for cell, text in coding.values.items()}
    # An ID's or a name's label is no better than itself.
    declared = meanings(table, header, field) if field.kind is not Kind.TEXT else {}
    if field.kind is Kind.TEXT:
        texts = texts.mask(texts.isin(table.missing.get(header, ())), "")
    stated = np.zeros(len(texts), dtype=bool)
    if known := declared | chosen:
        if len(texts) <= _MANY:
            keys = pd.Series([cell_key(text) for text in texts.tolist()], dtype="str")
        else:
            keys = texts.str.strip().str.lower().str.replace(r"[.,]0*$", "", regex=True)
        stated = keys.isin(list(known)).to_numpy()
        texts = texts.mask(stated, keys[stated].map(lambda key: _gist(known[key], field)))
    texts = texts.mask(refused, "").astype("str")
    if field.kind is Kind.TEXT:
        values = np.array([_text(text) for text in texts.tolist()], dtype=object)
        causes, unknown = pd.Series("", index=texts.index, dtype="str"), values == ""
        if mark := header_mark(header, field):
            values[~unknown] = mark + values[~unknown]
    else:
        counts = _counts(codes, len(texts), table)
        if field.choices:
            values, causes = _levels(texts, distinct, counts, stated, field)
        else:
            values, causes = _quantities(texts, counts, stated, field, table, header)
        unknown = np.isnan(values) & (causes == "").to_numpy()
    if field.required:
        causes = causes.mask(unknown, "a value is required")
    return _Column(codes, values, causes.mask(refused, pd.Series(distinct, dtype="str")))


def _counts(codes: np.ndarray, length: int, table: Table) -> np.ndarray:
    """How many patients' rows hold each distinct cell."""
    return np.bincount(np.delete(codes, list(table.faults)), minlength=length)


def _gist(label: str, field: Field) -> str:
    """A label without its gloss, if only that can be read: "Severe (needs admission)"."""
    short = re.sub(r"\s*\(.*\)$|(?::| [-–=]) .*", "", label)
    readable = _level_key(short) in _named_values(field) or _level_key(short) in UNKNOWN
    return short if readable and _level_key(label) not in _named_values(field) else label


def _each(texts: pd.Series, field: Field, mark: str = ".") -> tuple[np.ndarray, pd.Series]:
    """Cells read one at a time, but for the bulk of a column that plainly holds something else."""
    values, causes = np.full(len(texts), np.nan), pd.Series("", index=texts.index, dtype="str")
    pending = np.ones(len(texts), dtype=bool)
    if len(texts) > _MANY:
        bulk = _NO_LEVEL if field.choices else _NO_NUMBER
        spelt = texts.str.lower().str.replace("[^a-z0-9]+", " ", regex=True).str.strip()
        named = spelt.isin([words(key) for key in (*_named_values(field), *UNKNOWN)])
        pending = (named | ~texts.str.fullmatch(bulk)).to_numpy()
        causes = _all_quoted(texts) + (_not_a_level(field) if field.choices else " is not a number")
    found = []
    for at, text in zip(np.flatnonzero(pending), texts[pending].tolist(), strict=True):
        try:
            values[at] = _value(text, field, mark)
            found.append("")
        except _Unreadable as error:
            found.append(str(error))
    return values, causes.mask(pending, pd.Series(found, texts.index[pending], dtype="str"))


def _levels(
    texts: pd.Series, written: pd.Index, counts: np.ndarray, stated: np.ndarray, field: Field
) -> tuple[np.ndarray, pd.Series]:
    values, causes = _each(texts, field)
    cells = texts.str.strip().str.lower().str.replace("\ufe0f", "")
    asked = {}
    coded = cells.str.fullmatch(r"[0-9]{1,4}([.,]0*)?").to_numpy() & ~stated & (counts > 0)
    numbers = cells[coded].str.replace(r"[.,]0*$", "", regex=True).astype(int).to_numpy()
    usual = {int(key) for key in _named_values(field) if key.isascii() and key.isdigit()}
    doubtful = np.zeros(len(texts), dtype=bool)
    doubtful[coded] = doubtful_codes(numbers, counts[coded], usual) & (len(field.choices) > 1)
    # Once a code has been given an unusual meaning, the usual one of the others is no guide.
    given = np.flatnonzero(stated & ~np.isnan(values))
    keys = {_level_key(written[at]): values[at] for at in given}
    if any(key.isdigit() and _named_values(field).get(key) != keys[key] for key in keys):
        doubtful = coded
    if doubtful.any():
        listed = [str(code) for code in sorted(set(numbers[doubtful[coded]].tolist()))]
        shown = ", ".join(listed[:8]) + ", and more" * (len(listed) > 8)
        asked[f"the column is coded {shown}: say what each code means {ASK}"] = doubtful
    if field.is_yes_no:
        ticked, crossed = cells.isin(TICKS).to_numpy(), cells.isin(["x", "×"]).to_numpy() & ~stated
        dashes = cells.isin(["-", "−", "–"]).to_numpy() & ~stated
        no = (crossed & ticked.any()) | (dashes & (cells == "+").any())
        values[no], causes = 0, causes.mask(no, "")
        if not ticked.any():
            asked[f"an x could be a tick or a cross: say which {ASK}"] = crossed
        if (ticked.any() or crossed.any()) and not (values == 0).any():
            unticked = (cells == "").to_numpy() | (dashes & ~no)
            question = f"the column has only ticks: say if no tick is no or unknown {ASK}"
            asked[question] = unticked & ~stated
    for question, which in asked.items():
        values[which], causes = np.nan, causes.mask(which, question)
    return values, causes


def _quantities(
    texts: pd.Series,
    counts: np.ndarray,
    stated: np.ndarray,
    field: Field,
    table: Table,
    header: str,
) -> tuple[np.ndarray, pd.Series]:
    coding = table.codings.get(header, _PLAIN)
    names = (header, coding.title)
    unit = coding.unit or foreign_unit(header, field) or foreign_unit(coding.title, field)
    factor = unit_factor(coding.unit, field) if coding.unit else None if unit else 1.0
    if factor is None:
        cause = f"the column is in {unit}, not {field.unit}{_hint(field)}"
        if unit_factor(unit, field):
            cause += f": convert it {ASK}"
        blank = texts.str.strip().str.lower().isin(UNKNOWN | {"-", "n/a"})
        return np.full(len(texts), np.nan), texts.mask(blank, "").where(blank, cause)
    written = field
    if factor != 1:
        limits = {"minimum": field.minimum / factor, "maximum": field.maximum / factor}
        written = replace(field, unit=unit, same_units=(), assay_limit=None, words=(), **limits)  # type: ignore[arg-type]
    stated_mark = "." if coding.computed else coding.decimal_mark
    numbers, mark, unclear = _plain_numbers(texts, counts, written, table, stated_mark)
    plain = ~np.isnan(numbers)
    values = np.where(plain & _is_allowed(numbers, written), numbers, np.nan)
    causes = pd.Series("", index=texts.index, dtype="str")
    rest = ~plain & ~unclear
    values[rest], found = _each(texts[rest], written, mark)
    causes = causes.mask(rest, found)
    within = (numbers >= written.minimum) & (numbers <= written.maximum)
    for which, before, after in (
        (plain & ~within, "", _out_of_range(written)),
        (plain & within & np.isnan(values), "", " is not a whole number"),
        (unclear, "in ", _EITHER_MARK),
    ):
        if which.any():
            causes = causes.mask(which, before + _all_quoted(texts[which]) + after)
    judged = plain & ~stated & (counts > 0) & (not coding.computed)
    vouched = coding.unit or any(names_own_unit(name, field) for name in names)
    if not vouched and (doubt := unit_doubt(numbers[judged], counts[judged], field)):
        values[judged] = np.nan
        return values, causes.mask(judged, f"{doubt}{_hint(field)}: give its unit {ASK}")
    judged &= within
    if code := missing_code(numbers[judged], counts[judged], written):
        lone = judged & (numbers == code)
        question = f"{code} stands apart from the other values: say if it means unknown {ASK}"
        values[lone], causes = np.nan, causes.mask(lone, question)
    return values * factor, causes


def _plain_numbers(
    texts: pd.Series, counts: np.ndarray, field: Field, table: Table, stated_mark: str
) -> tuple[np.ndarray, str, np.ndarray]:
    """The cells that are bare numbers, the column's decimal mark, and the cells that it leaves
    in doubt. Most of a large file needs no closer look than this."""
    plain = texts.str.fullmatch(_PLAIN_NUMBER).to_numpy()
    numbers = np.full(len(texts), np.nan)
    pointed = pa.array(texts[plain].str.replace(",", ".", regex=False))
    numbers[plain] = pointed.cast(pa.float64()).to_numpy()
    comma = texts.str.contains(",", regex=False).to_numpy()
    point = texts.str.contains(".", regex=False).to_numpy()
    grouped = texts.str.fullmatch(rf"\s*<?\s*{_THOUSANDS.pattern}[^0-9]*").to_numpy()
    # 39.200 is evidence of a decimal point where 39,200 of the thing is impossible.
    points = counts[point & ~comma & (~grouped | (np.abs(numbers) * 1000 > field.maximum))].sum()
    commas = counts[comma & ~point & ~grouped & (plain | _has_unit(texts, comma & ~plain))].sum()
    by_file = table.decimal_comma and not point.any()
    mark = stated_mark or ("," if commas > points or by_file else ".")
    other = plain & grouped & (point if mark == "," else comma)
    numbers[other] = np.round(numbers[other] * 1000) if stated_mark else np.nan
    return numbers, mark, other & (not stated_mark)


def _has_unit(texts: pd.Series, among: np.ndarray) -> np.ndarray:
    found = np.zeros(len(texts), dtype=bool)
    found[among] = texts[among].str.fullmatch(r"\s*<?\s*-?[0-9]*,[0-9]+[^0-9]*")
    return found


def _text(text: str) -> str:
    return "" if len(text) < 20 and words(text) in UNKNOWN else text.strip()


def _value(text: str, field: Field, mark: str = ".") -> float:
    key = _level_key(text)
    if key in _named_values(field):
        return _named_values(field)[key]
    if key in UNKNOWN:
        return np.nan
    if field.choices:
        raise _Unreadable(_quoted(text) + _not_a_level(field))
    value = _number(text, field, mark)
    if _is_allowed(value, field):
        return value
    if field.minimum <= value <= field.maximum and np.isfinite(value):
        raise _Unreadable(f"{_quoted(text)} is not a whole number")
    raise _Unreadable(_quoted(text) + _out_of_range(field))


def _not_a_level(field: Field) -> str:
    return f" is not one of {', '.join(level.name for level in field.choices)}"


def _out_of_range(field: Field) -> str:
    limits = f"{field.minimum:g} to {field.maximum:g} {field.unit}".strip()
    return f" is outside the range {limits}{_hint(field)}"


def _number(text: str, field: Field, mark: str) -> float:
    found = _NUMBER.fullmatch(_fold(text)) if len(text) < 100 else None
    if not found:
        raise _Unreadable(f"{_quoted(text)} is not a number")
    if found["unit"] and words(found["unit"]) not in unit_spellings(field):
        expected = f" in {field.unit}" if field.unit else ""
        raise _Unreadable(f"{_quoted(text)} is not a number{expected}{_hint(field)}")
    digits = found["digits"]
    grouped = _THOUSANDS.fullmatch(digits)
    if grouped and grouped[1] != mark:
        raise _Unreadable(f"in {_quoted(text)}{_EITHER_MARK}")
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
    if field.is_yes_no:
        named |= dict.fromkeys((*TICKS, "checked", "ticked"), 1)
        named |= dict.fromkeys((*CROSSES, "unchecked", "unticked"), 0)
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
    return words(folded) or folded.strip("-—._/ \ufe0f")


def _fold(text: str) -> str:
    # Superscripts and fractions stay as they are, since 4² is not 42.
    wide = (unicodedata.normalize("NFKC", c) if c > "\uff00" else c for c in text[:200])
    return re.sub("[−–]", "-", "".join(wide)).strip().casefold()


def _hint(field: Field) -> str:
    return f". {field.range_hint.rstrip('.')}" if field.range_hint else ""


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:37]}..."' if len(text) > 40 else f'"{text}"'


def _all_quoted(texts: pd.Series) -> pd.Series:
    long = (texts.str.len() > 40).to_numpy()
    return '"' + (texts.mask(long, texts.str[:37] + "...") if long.any() else texts) + '"'
