"""Declaring a table's columns as predictors, and finding those that give the outcome away."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, log10

import numpy as np
import pandas as pd

from prognostica.data.bands import read_bands
from prognostica.data.cells import Column
from prognostica.data.columns import header_score, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind, Level
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.data.values import header_legend, parse_answers
from prognostica.models.core.equations.parser import FUNCTIONS
from prognostica.models.core.model import RISKS
from prognostica.models.core.outcomes import are_stray
from prognostica.models.core.saved.case_mix import FEWEST
from prognostica.models.metrics.discrimination import auc
from prognostica.models.validation.cohort import PATIENT_ID, Cohort

KINDS = {
    "number": "Number",
    "score": "Score or grade",
    "bands": "Bands of a number",
    "category": "Category",
    "yes-no": "Yes or no",
}
MAX_LEVELS = 30
_MOST_SCORES = 6
_RESERVED = {*FUNCTIONS, *RISKS, "ln", "problem", "built_in_risk", "centre", PATIENT_ID.name}
_LATER = re.compile(
    r"\b(death|died|dead|alive|survived|survival|recur\w*|relapse\w*|outcome|event|censor\w*"
    r"|follow ?up|fu|[a-z]{0,3}time|discharge\w*)\b"
)
_ANY_NUMBER = Field("value", "Value", Kind.NUMBER)
_GIVES_AWAY, _SUSPECT = 0.99, 0.9


@dataclass(frozen=True)
class Predictor:
    """A column, and the field that it was found to be."""

    header: str
    kind: str
    field: Field
    rare: tuple[str, ...] = ()
    """Answers too rare to learn from, or to name in a file. They count as blank."""

    @property
    def reading(self) -> str:
        """The values that it takes."""
        field = self.field
        answers = [word for word, _ in field.words] or [level.label for level in field.choices]
        return ", ".join(answers) or f"{field.minimum:g} to {field.maximum:g}"


def field_name(header: str, taken: Collection[str] = ()) -> str:
    """A name that an equation can hold, as near to the header as may be."""
    name = "_".join(re.findall(r"[^\W_]+", words(header)))[:40] or "column"
    name = name if name[0].isalpha() else f"x_{name}"
    while name in taken or name in _RESERVED:
        name += "_value"
    return name


def declare_predictors(
    table: Table, headers: Sequence[str], kinds: Mapping[str, str], taken: Collection[str]
) -> list[Predictor]:
    """A field for each column, of the kind that is asked for or else that its cells show."""
    declared: list[Predictor] = []
    for header in dict.fromkeys(headers):
        name = field_name(header, {*taken, *(one.field.name for one in declared)})
        declared.append(_declare(table, header, name, kinds.get(header)))
    return declared


def without_rare(table: Table, predictors: Sequence[Predictor]) -> tuple[Table, list[str]]:
    """The table with rare answers made blank, and a note for each column that had any."""
    cells, notes = {}, []
    for one in predictors:
        if one.rare:
            texts = table.cells[one.header]
            rare = texts.str.strip().isin(one.rare)
            cells[one.header] = Column.of(texts.mask(rare, ""))
            notes.append(
                f'In "{one.header}", answers given by fewer than {FEWEST} patients were taken as '
                f"blank ({rare.sum():,} of {len(rare):,} rows)."
            )
    return replace(table, cells=table.cells.with_columns(cells)), notes


def check_for_leaks(cohort: Cohort, fields: Sequence[Field]) -> list[str]:
    """Refuse a predictor that all but states the outcome, and caution against one that may."""
    cautions, known = [], ~cohort.lost
    for field in fields if cohort.rarer >= FEWEST else ():
        column = cohort.values[field.name]
        alone = _separation(column[known], cohort.event[known], field)
        sign = f"alone it tells who had the outcome (AUC {alone:.2f})"
        if (blank := _separation(column[known].isna(), cohort.event[known], field)) > alone:
            alone, sign = blank, "whether it is filled in tells who had the outcome"
        if (timed := _follows_time(cohort, column)) > alone:
            alone, sign = timed, "it rises and falls with the follow-up time"
        if alone >= _GIVES_AWAY:
            raise InputError(
                f'"{field.label}" gives the outcome away: {sign}. A predictor must be known when '
                "the prediction is made. Leave it out."
            )
        if alone >= _SUSPECT or _LATER.search(words(field.label)):
            why = sign if alone >= _SUSPECT else "its name suggests a later event"
            cautions.append(
                f'"{field.label}" may give the outcome away: {why}. Unless it is known when the '
                "prediction is made, leave it out, or every figure here is too good."
            )
    return cautions


def _separation(column: pd.Series, event: np.ndarray, field: Field) -> float:
    filled = column.notna().to_numpy()
    values, event = column[filled].to_numpy(float), event[filled]
    if min(event.sum(), (1 - event).sum()) < FEWEST:
        return 0.5
    if field.kind is Kind.CHOICE:
        values = pd.Series(event).groupby(values).transform("mean").to_numpy()
    return 0.5 + abs(float(auc(event, values)) - 0.5)


def _follows_time(cohort: Cohort, column: pd.Series) -> float:
    """The rank correlation with the times that the horizon did not cut short."""
    if cohort.time is None:
        return 0
    early = (cohort.event == 1) | cohort.lost
    pairs = pd.DataFrame({"value": column.to_numpy(), "time": cohort.time})[early].dropna()
    if len(pairs) < 4 * FEWEST or pairs.nunique().min() < 2:
        return 0
    return abs(float(pairs.rank().corr().to_numpy()[0, 1]))


def _declare(table: Table, header: str, name: str, kind: str | None) -> Predictor:
    if kind not in (None, *KINDS):
        raise InputError(f'The kind of "{header}" must be one of {", ".join(KINDS)}.')
    # A row of totals must not decide how the patients' rows are read.
    rows = ~np.isin(np.arange(len(table.cells)), list(table.faults))

    def read(field: Field) -> np.ndarray | None:
        values, causes = (part[rows] for part in parse_column(table, header, field))
        values = values[~np.isnan(values)]
        return values if len(values) and are_stray((causes != "").sum(), len(values)) else None

    texts = pd.Series(parse_column(table, header, PATIENT_ID)[0][rows])
    counts, numbers = texts[texts != ""].value_counts(), read(_ANY_NUMBER)
    if header_score([header], [PATIENT_ID]) or (numbers is not None and _is_serial(numbers)):
        raise InputError(f'"{header}" is an ID, which says nothing about a new patient.')
    if counts.sum() - max(counts, default=0) < FEWEST:
        raise InputError(f'"{header}" differs in fewer than {FEWEST} patients. Leave it out.')
    label = " ".join(header.split())
    base = Field(name, label[:100], Kind.NUMBER, aliases=(label,))
    yes_no, bands = replace(base, kind=Kind.YES_NO), read_bands(counts.index[:MAX_LEVELS])
    # A stray third answer may be a slip, but a third number makes a count.
    binary = read(yes_no) is not None and (numbers is None or np.isin(numbers, (0, 1)).all())
    if kind in (None, "yes-no") and binary:
        return Predictor(header, "yes-no", yes_no)
    if kind in (None, "bands") and bands:
        high = _round_up(3 * max(bands.typical.values()))
        advice = f"A number, or one of {', '.join(bands.typical)}. Only its band counts."
        field = replace(base, minimum=0, maximum=high, words=tuple(bands.typical.items()))
        return Predictor(header, "bands", replace(field, help=advice))
    if numbers is not None:
        seen, sizes = np.unique(numbers, return_counts=True)
        whole = (seen % 1 == 0).all() and (sizes >= FEWEST).sum() > 1
        few = len(seen) <= _MOST_SCORES and np.ptp(seen) < _MOST_SCORES
        kind = kind or ("category" if header_legend(header) else None)
        if whole and (kind == "score" or (not kind and few and sizes.min() >= FEWEST)):
            # A scale starts at 0 or 1, whether or not these patients reach down to it.
            field = replace(base, minimum=float(min(seen[0], 1)), maximum=float(seen[-1]))
            return Predictor(header, "score", replace(field, kind=Kind.INTEGER, ordered=True))
        if kind in (None, "number"):
            return Predictor(header, "number", _measurement(base, numbers))
    if kind in (None, "category"):
        return _category(header, base, counts)
    raise InputError(f'"{header}" cannot be read as {KINDS[str(kind)].lower()}.')


def _is_serial(numbers: np.ndarray) -> bool:
    """Measurements repeat or leave gaps. Row numbers do neither."""
    distinct = len(np.unique(numbers)) == len(numbers) >= 30
    return bool(distinct and (numbers % 1 == 0).all() and np.ptp(numbers) < 1.5 * len(numbers))


def _measurement(base: Field, numbers: np.ndarray) -> Field:
    """The range has room for other centres' patients, and is too round to be any one's value."""
    low, high = float(numbers.min()), float(numbers.max())
    step = _round_up((high - low) / 10 or 1)
    lowest = floor((low - (high - low) / 2) / step) * step
    highest = ceil((high + (high - low) / 2) / step) * step
    lowest = max(lowest, 0) if low >= 0 else lowest
    return replace(base, minimum=float(f"{lowest:.12g}"), maximum=float(f"{highest:.12g}"))


def _round_up(value: float) -> float:
    power = 10.0 ** floor(log10(value))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= value)


def _category(header: str, base: Field, counts: pd.Series) -> Predictor:
    spellings: list[list[str]] = []
    legend = header_legend(header)

    def field(groups: list[list[str]]) -> Field:
        levels = (Level(one[0], legend.get(one[0], one[0]).strip()) for one in groups)
        return replace(base, kind=Kind.CHOICE, levels=tuple(levels))

    # Spellings that the reader takes as one answer are one level, named by the commonest.
    for text in counts.index[: 10 * MAX_LEVELS]:
        code = parse_answers({base.name: text}, [field(spellings)])[0][base.name]
        if spellings and not pd.isna(code):
            spellings[int(code)].append(text)
        else:
            spellings.append([text])
    common = sorted(one for one in spellings if counts[one].sum() >= FEWEST)
    rare = counts.drop([text for one in common for text in one])
    if not 1 < len(common) <= MAX_LEVELS or rare.sum() > counts.sum() / 5:
        raise InputError(
            f'"{header}" holds {len(counts):,} different answers, and is neither numbers nor a few '
            "categories. An ID, a date or free text cannot be a predictor."
        )
    return Predictor(header, "category", field(common), tuple(rare.index))
