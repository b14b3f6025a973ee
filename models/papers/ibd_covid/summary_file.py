"""A summary table as a file: reading a user's own, and writing one to start from."""

import pandas as pd

from prognostica.data.columns import match_columns, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_table
from prognostica.data.tables import Table, read_table
from prognostica.models.papers.ibd_covid.sampler import OUTCOME, OUTCOMES, SEX, SummaryTable

MAX_FEATURES = 12
MAX_LEVELS = 20
MAX_NAME_CHARACTERS = 60
_TOTALS = {"total", "totals", "subtotal", "overall", "all", "all patients"}
# Three shares, each rounded to a whole percentage, can miss 100 by up to 1.5.
_ROUNDING = 0.015
# A feature may leave out this share of an outcome's patients as unknown, or this many.
_UNKNOWN_SHARE, _UNKNOWN_PATIENTS = 0.2, 3


def _amount(name: str, *aliases: str) -> Field:
    return Field(name, name, Kind.NUMBER, "%", 0, 1e9, aliases=aliases, required=True)


_OUTCOME_FIELDS = (
    _amount("outpatient", "outpatients", "OP", "not hospitalised", "not hospitalized"),
    _amount("recovered", "hospitalised recovered", "hospitalized recovered", "H-R"),
    _amount("died", "deaths", "death", "deceased", "H-D"),
)
_FIELDS = (
    Field("feature", "Feature", Kind.TEXT, aliases=("characteristic", "variable")),
    Field("level", "Level", Kind.TEXT, aliases=("category", "group", "value")),
    Field("patients", "Patients", Kind.INTEGER, minimum=0, maximum=1e9, aliases=("n", "total")),
    *_OUTCOME_FIELDS,
)


def as_table(summary: SummaryTable) -> pd.DataFrame:
    """One row for each level, in the layout that `read_summary` reads."""
    table = pd.concat(summary.counts, names=["feature", "level"])
    return table.set_axis([field.name for field in _OUTCOME_FIELDS], axis=1).reset_index()


def read_summary(content: bytes, filename: str) -> SummaryTable:
    """Counts by feature, level and outcome; or percentages, given a `patients` column."""
    table = read_table(content, filename, _FIELDS)
    match = match_columns(list(table.cells.columns), _FIELDS)
    rows = _labels(table, match)
    parsed = parse_table(table, _FIELDS[2:], match)
    problems = parsed.problems[parsed.problems["row"].isin(rows.index)]
    if len(problems):
        row, field, cause = problems.sort_values("row").iloc[0]
        raise InputError(f"Row {table.lines[row]}{field and ', '}{field}: {cause}.")
    written = table.cells.frame(match[field.name] for field in _OUTCOME_FIELDS).loc[rows.index]
    percent_signs = "%" in "".join([*written.columns, *written.to_numpy().flat])
    counts = _counts(parsed.values.loc[rows.index], rows["line"], percent_signs)
    summary = SummaryTable(
        {
            group["feature"].iloc[0]: counts.loc[group.index].set_axis(group["level"].tolist())
            for _, group in rows.groupby(rows["feature"].map(words), sort=False)
        }
    )
    _check(summary)
    return summary


def _labels(table: Table, match: dict[str, str]) -> pd.DataFrame:
    """The feature and level of each row that holds counts. Totals and headings are left out."""
    for name in ("feature", "level"):
        if name not in match:
            raise InputError(f"No column is named {name}. Start from the example table.")
    # Read as written, since "Unknown" and "None" are levels here.
    feature, level = (table.cells[match[name]].str.strip() for name in ("feature", "level"))
    # A published table names each feature once, above or beside its first level.
    feature = feature.replace("", None).ffill().fillna("")
    feature = feature.mask(feature.map(words).isin(["sex", "gender"]), SEX)
    amounts = table.cells.frame(
        match[field.name] for field in _OUTCOME_FIELDS if field.name in match
    )
    heading = (level == "") & (amounts.map(str.strip) == "").all(axis=1)
    total = feature.map(words).isin(_TOTALS) | level.map(words).isin(_TOTALS)
    rows = pd.DataFrame({"feature": feature, "level": level, "line": table.lines})
    rows = rows[~heading & ~total]
    lengths = rows[["feature", "level"]].map(len)
    keys = rows[["feature", "level"]].map(str.casefold)
    faults = {
        "needs both a feature and a level": (lengths == 0).any(axis=1),
        f"has a name of over {MAX_NAME_CHARACTERS} characters": (
            (lengths > MAX_NAME_CHARACTERS).any(axis=1)
        ),
        "repeats a level of the same feature": keys.duplicated(),
        "has the outcome as a feature": keys["feature"] == OUTCOME.casefold(),
    }
    for fault, found in faults.items():
        if found.any():
            raise InputError(f"Row {rows['line'][found].iloc[0]} {fault}.")
    return rows


def _counts(values: pd.DataFrame, lines: pd.Series, percent_signs: bool) -> pd.DataFrame:
    amounts = values[[field.name for field in _OUTCOME_FIELDS]].set_axis(OUTCOMES, axis=1)
    sums, patients = amounts.sum(axis=1), values["patients"]
    whole = 1 if sums.median() < 1 + _ROUNDING else 100
    adds_up = (sums - whole).abs() <= whole * _ROUNDING
    if not percent_signs and (adds_up.mean() <= 0.5 or (sums == patients).all()):
        wrong = (amounts % 1 > 0).any(axis=1) | (patients.notna() & (sums != patients))
        _refuse(lines[wrong], "must be whole counts that add up to the row's patients")
        return amounts.astype(int)
    _refuse(lines[~adds_up & (sums > 0)], f"look like shares, but do not add up to {whole}")
    _refuse(lines[patients.isna()], "look like shares, so give its size in a patients column")
    return amounts.div(sums, axis=0).mul(patients, axis=0).fillna(0)


def _refuse(lines: pd.Series, fault: str) -> None:
    if len(lines):
        raise InputError(f"Row {lines.iloc[0]}: the outcomes {fault}.")


def _check(summary: SummaryTable) -> None:
    if not 2 <= len(summary.features) <= MAX_FEATURES:
        raise InputError(
            f"The table needs 2 to {MAX_FEATURES} features, and has {len(summary.features)}."
        )
    for feature, counts in summary.counts.items():
        if (counts.sum(axis=1) > 0).sum() < 2 or len(counts) > MAX_LEVELS:
            raise InputError(f'"{feature}" needs 2 to {MAX_LEVELS} levels with patients in them.')
        for outcome in counts.columns[counts.sum() == 0]:
            raise InputError(f'No level of "{feature}" has a patient with the outcome "{outcome}".')
    _check_same_patients(summary)


def _check_same_patients(summary: SummaryTable) -> None:
    """The sampler takes the outcomes from one feature, which would distort any that disagrees."""
    totals = pd.DataFrame({name: counts.sum() for name, counts in summary.counts.items()}).T
    for outcome, counts in totals.items():
        if counts.max() - counts.min() > max(_UNKNOWN_SHARE * counts.max(), _UNKNOWN_PATIENTS):
            fewer, more = (
                f'"{name}" has {counts[name]:,.0f} of {totals.loc[name].sum():,.0f}'
                for name in (counts.idxmin(), counts.idxmax())
            )
            raise InputError(
                f'The features do not count the same patients. With the outcome "{outcome}", '
                f"{fewer}, but {more}. Count each patient once in every feature, adding a "
                "level for the unknown if need be."
            )
