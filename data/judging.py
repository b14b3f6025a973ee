"""Reading a column from its distinct cells and their counts, so that a coding is judged once."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.codings import (
    ASK,
    TICKS,
    Coding,
    doubtful_codes,
    missing_code,
    unit_doubt,
)
from prognostica.data.columns import (
    foreign_unit,
    header_mark,
    names_own_unit,
    words,
)
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table
from prognostica.data.values import (
    EITHER_MARK,
    THOUSANDS,
    UNKNOWN,
    Unreadable,
    cell_key,
    header_legend,
    is_allowed,
    level_key,
    named_values,
    not_a_level,
    out_of_range,
    range_hint,
    read_text,
    read_value,
    unit_factor,
)

_PLAIN_NUMBER = r"-?[0-9]{1,15}([.,][0-9]{1,20})?"
_NO_LEVEL = r"[ -~]*[A-Za-z1-9][ -~]*"
_NO_NUMBER = r"[A-Za-z][ -~]*|[0-9]+[-/:][0-9][ -~]*"
_MANY = 1000
_PLAIN = Coding()


@dataclass(frozen=True)
class Judged:
    """What each distinct cell of a column stands for."""

    codes: np.ndarray
    """Each row's position among the distinct cells."""
    values: np.ndarray | pd.api.extensions.ExtensionArray
    """NaN, or "" for text, where unknown or unreadable."""
    causes: pd.Series
    """The cause of each one's problem, or ""."""

    @cached_property
    def unreadable(self) -> np.ndarray:
        """Marks those with a problem."""
        return np.asarray(self.causes != "")


def meanings(table: Table, header: str, field: Field) -> dict[str, str]:
    """What the header, the file and its dictionary say that codes stand for, by `cell_key`."""
    title = table.codings.get(header, _PLAIN).title
    legend = header_legend(title) | header_legend(header) if field.choices else {}
    declared = {**table.labels.get(header, {}), **dict.fromkeys(table.missing.get(header, ()), "")}
    return legend | {cell_key(code): meaning for code, meaning in declared.items()}


def distinct_cells(table: Table, header: str, field: Field) -> pd.DataFrame:
    """Each different `cell` of a column, with its `count`, and its `value` or `cause`."""
    column = judge_column(table, header, field)
    cells = table.cells.held[header].factorize()[1].array
    counts = _counts(column.codes, len(cells), table)
    found = {"cell": cells, "count": counts, "value": column.values, "cause": column.causes}
    refused = cells.isin(list(table.codings.get(header, _PLAIN).refusals))
    return pd.DataFrame(found)[(counts > 0) & ~refused]


def judge_column(table: Table, header: str, field: Field) -> Judged:
    """The column under this header, read as this field."""
    codes, distinct = table.cells.held[header].factorize()
    coding = table.codings.get(header, _PLAIN)
    texts = distinct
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
        values = np.array([read_text(text) for text in texts.tolist()], dtype=object)
        causes, unknown = pd.Series("", index=texts.index, dtype="str"), values == ""
        if mark := header_mark(header, field):
            values[~unknown] = mark + values[~unknown]
        values = pd.array(values, dtype="str")
    else:
        counts = _counts(codes, len(texts), table)
        if field.choices:
            values, causes = _levels(texts, distinct, counts, stated, field)
        else:
            values, causes = _quantities(texts, counts, stated, field, table, header)
        unknown = np.isnan(values) & (causes == "").to_numpy()
    if field.required:
        causes = causes.mask(unknown, "a value is required")
    return Judged(codes, values, causes.mask(refused, distinct))


def _counts(codes: np.ndarray, length: int, table: Table) -> np.ndarray:
    """How many patients' rows hold each distinct cell."""
    # `np.bincount` would first widen every code to eight bytes.
    found = pc.value_counts(codes[~table.faulty] if table.faults else codes)
    counts = np.zeros(length, dtype=int)
    counts[found.field("values").to_numpy()] = found.field("counts")
    return counts


def _gist(label: str, field: Field) -> str:
    """A label without its gloss, if only that can be read: "Severe (needs admission)"."""
    short = re.sub(r"\s*\(.*\)$|(?::| [-–=]) .*", "", label)
    readable = level_key(short) in named_values(field) or level_key(short) in UNKNOWN
    return short if readable and level_key(label) not in named_values(field) else label


def _each(texts: pd.Series, field: Field, mark: str = ".") -> tuple[np.ndarray, pd.Series]:
    """Cells read one at a time, but for the bulk of a column that plainly holds something else."""
    values, causes = np.full(len(texts), np.nan), pd.Series("", index=texts.index, dtype="str")
    pending = np.ones(len(texts), dtype=bool)
    if len(texts) > _MANY:
        bulk = _NO_LEVEL if field.choices else _NO_NUMBER
        spelt = texts.str.lower().str.replace("[^a-z0-9]+", " ", regex=True).str.strip()
        named = spelt.isin([words(key) for key in (*named_values(field), *UNKNOWN)])
        pending = (named | ~texts.str.fullmatch(bulk)).to_numpy()
        causes = _all_quoted(texts) + (not_a_level(field) if field.choices else " is not a number")
    found = []
    for at, text in zip(np.flatnonzero(pending), texts[pending].tolist(), strict=True):
        try:
            values[at] = read_value(text, field, mark)
            found.append("")
        except Unreadable as error:
            found.append(str(error))
    return values, causes.mask(pending, pd.Series(found, texts.index[pending], dtype="str"))


def _levels(
    texts: pd.Series, written: pd.Series, counts: np.ndarray, stated: np.ndarray, field: Field
) -> tuple[np.ndarray, pd.Series]:
    values, causes = _each(texts, field)
    cells = texts.str.strip().str.lower().str.replace("\ufe0f", "")
    asked = {}
    coded = cells.str.fullmatch(r"[0-9]{1,4}([.,]0*)?").to_numpy() & ~stated & (counts > 0)
    numbers = cells[coded].str.replace(r"[.,]0*$", "", regex=True).astype(int).to_numpy()
    usual = {int(key) for key in named_values(field) if key.isascii() and key.isdigit()}
    doubtful = np.zeros(len(texts), dtype=bool)
    doubtful[coded] = doubtful_codes(numbers, counts[coded], usual) & (len(field.choices) > 1)
    # Once a code has been given an unusual meaning, the usual one of the others is no guide.
    given = np.flatnonzero(stated & ~np.isnan(values))
    keys = {level_key(written[at]): values[at] for at in given}
    if any(key.isdigit() and named_values(field).get(key) != keys[key] for key in keys):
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
        cause = f"the column is in {unit}, not {field.unit}{range_hint(field)}"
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
    values = np.where(plain & is_allowed(numbers, written), numbers, np.nan)
    causes = pd.Series("", index=texts.index, dtype="str")
    rest = ~plain & ~unclear
    values[rest], found = _each(texts[rest], written, mark)
    causes = causes.mask(rest, found)
    within = (numbers >= written.minimum) & (numbers <= written.maximum)
    for which, before, after in (
        (plain & ~within, "", out_of_range(written)),
        (plain & within & np.isnan(values), "", " is not a whole number"),
        (unclear, "in ", EITHER_MARK),
    ):
        if which.any():
            causes = causes.mask(which, before + _all_quoted(texts[which]) + after)
    judged = plain & ~stated & (counts > 0) & (not coding.computed)
    vouched = coding.unit or any(names_own_unit(name, field) for name in names)
    if not vouched and (doubt := unit_doubt(numbers[judged], counts[judged], field)):
        values[judged] = np.nan
        return values, causes.mask(judged, f"{doubt}{range_hint(field)}: give its unit {ASK}")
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
    grouped = texts.str.fullmatch(rf"\s*<?\s*{THOUSANDS.pattern}[^0-9]*").to_numpy()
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


def _all_quoted(texts: pd.Series) -> pd.Series:
    long = (texts.str.len() > 40).to_numpy()
    return '"' + (texts.mask(long, texts.str[:37] + "...") if long.any() else texts) + '"'
