"""Who is in a cohort: its case mix beside the study's, and the subgroups to validate in."""

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table
from prognostica.models.core.saved.case_mix import FEWEST
from prognostica.models.validation.cohort import Cohort

MAX_SUBGROUPS = 12
UNKNOWN = "Not recorded"
_TOO_FEW = "Too few to describe"


def case_mix(cohort: Cohort, study_average: float) -> list[tuple[str, str, str, str]]:
    """For the outcome and each predictor: its label, this cohort, its blanks, and the study.

    Each patient counts once, and no figure describes fewer than five, even by subtraction.
    """
    condition, values = cohort.condition, cohort.values[cohort.first]
    share = _share(cohort.events, cohort.cases)
    if cohort.lost.any() and share.endswith("%"):
        share = f"{cohort.take(cohort.first).event_rate:.0%} (Kaplan-Meier)"
    in_study = condition.case_mix.get(
        condition.outcome.field.name, "–" if np.isnan(study_average) else f"{study_average:.0%}"
    )
    rows = [(condition.outcome.label, share, "0", in_study)]
    for field in _recorded(cohort):
        known = values[field.name].dropna()
        blank = len(values) - len(known)
        blanks = _few(blank, len(values)) or f"{blank:,}"
        study = condition.case_mix.get(field.name, "–")
        rows.append((field.label, _describe(field, known), blanks, study))
    return rows


def groupings(cohort: Cohort, table: Table, spare: list[str]) -> dict[str, pd.Series]:
    """Ways to divide the cohort, as each row's subgroup. `spare` are the table's other columns."""
    found = {field.label: _bands(field, cohort.values[field.name]) for field in _recorded(cohort)}
    texts = {
        label: cohort.values[name]
        for name, label in cohort.condition.findings.items()
        if name in cohort.values
    } | {f"{header} (your column)": table.cells[header][cohort.values.index] for header in spare}
    for label, text in texts.items():
        # Text with many values would name patients, not groups.
        if text.nunique() <= min(MAX_SUBGROUPS, cohort.cases // FEWEST):
            found[label] = (
                text.astype("str").fillna("").str.strip().replace("", UNKNOWN).astype("category")
            )
    return {label: groups for label, groups in found.items() if groups.nunique() > 1}


def _recorded(cohort: Cohort) -> list[Field]:
    return [
        field
        for field in cohort.condition.fields
        if field.kind is not Kind.TEXT
        and field.name in cohort.values
        and cohort.values[field.name].notna().any()
    ]


def _describe(field: Field, known: pd.Series) -> str:
    if known.empty:
        return UNKNOWN
    if len(known) < FEWEST:
        return _TOO_FEW
    if field.kind is Kind.YES_NO:
        return _share(int(known.sum()), len(known))
    if field.choices:
        counts = known.value_counts(ascending=True)
        pooled = int((counts < FEWEST).sum())
        # One small level alone, or several that are few together, would follow from the others.
        while pooled == 1 or 0 < counts.iloc[:pooled].sum() < FEWEST:
            pooled += 1
        shown = {field.describe(code): n for code, n in counts.iloc[pooled:].sort_index().items()}
        if not shown:
            return _TOO_FEW
        shown |= {"others": counts.iloc[:pooled].sum()} if pooled else {}
        return ", ".join(f"{name} {count / len(known):.0%}" for name, count in shown.items())
    # A quantile marks off the patients beyond it.
    if len(known) < 2 * FEWEST:
        return _TOO_FEW
    low, median, high = known.quantile([0.25, 0.5, 0.75])
    quartiles = f" (quartiles {low:.3g} to {high:.3g})" if len(known) >= 4 * FEWEST else ""
    return f"Median {median:.3g}{quartiles}"


def _share(count: int, total: int) -> str:
    return _few(count, total) or f"{count / total:.0%}"


def _few(count: int, total: int) -> str:
    """What stands in for a count if it, or the rest, is of too few patients. Otherwise ""."""
    if 0 < count < FEWEST:
        return f"Under {FEWEST} patients"
    return f"All but under {FEWEST}" if 0 < total - count < FEWEST else ""


def _bands(field: Field, column: pd.Series) -> pd.Series:
    """A field's levels, or either side of its median."""
    if field.choices:
        names, codes = [level.label for level in field.choices], column
    else:
        median = float(f"{column.median():.2g}")
        names = [f"Up to {field.describe(median)}", f"Over {field.describe(median)}"]
        codes = (column > median).astype(float).mask(column.isna())
    known = np.nan_to_num(codes, nan=len(names)).astype(int)
    return pd.Series(pd.Categorical.from_codes(known, [*names, UNKNOWN]), index=column.index)
