"""What a report may hold. It leaves the centre, so it describes no group of under five patients."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from prognostica.models.core.saved.case_mix import FEWEST
from prognostica.models.validation.assessment import Assessment
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.validate import Part, Validation

POOLED = "Smaller groups together"
_TOO_FEW = (
    f"A report is made to be shared, so it describes no group of fewer than {FEWEST} patients. "
    "Here there are fewer than that in all, with the outcome, or without it."
)


def is_describable(cohort: Cohort, rows: np.ndarray | None = None) -> bool:
    """Whether those with the outcome, and those without, are each none or enough to describe."""
    rows = np.ones(len(cohort), dtype=bool) if rows is None else rows
    sides = cohort.event == 1, cohort.event == 0, (cohort.event == 0) & ~cohort.lost
    return not any(_is_few(cohort, rows & side) for side in sides)


def shareable(validation: Validation) -> Validation:
    """The validation without the parts that are too small, whose rows then enter no total."""
    if validation.refusal:
        return validation
    parts = [part for part in validation.parts if is_describable(part.cohort)]
    if not parts:
        return replace(validation, parts=[], refusal=_TOO_FEW)
    cohort = validation.cohort
    kept = cohort.values.index.isin(np.concatenate([part.cohort.values.index for part in parts]))
    cohort = cohort.without(np.where(kept, "", "in a part too small to describe"))
    left_out: dict[str, list[int]] = {}
    for reason, lines in cohort.lines_left_out.items():
        label = reason if cohort.patients_left_out[reason] >= FEWEST else "reasons too rare to list"
        left_out[label] = left_out.get(label, []) + lines
    return replace(validation, cohort=replace(cohort, lines_left_out=left_out), parts=parts)


def can_stand_beside(whole: Cohort, reported: Cohort) -> bool:
    """Whether figures for both would leave the rows that only `whole` has safe from subtraction."""
    return is_describable(whole, ~whole.values.index.isin(reported.values.index))


def can_show_threshold(part: Part) -> bool:
    """Whether every model flags, and leaves unflagged, either no one or enough to describe."""
    flags = [risk >= part.assessment.threshold for risk in part.assessment.probabilities.values()]
    return not any(_is_few(part.cohort, rows) for flag in flags for rows in (flag, ~flag))


def shareable_groupings(cohort: Cohort, chosen: Mapping[str, pd.Series]) -> dict[str, pd.Series]:
    """The groupings with their small groups pooled, less any that cannot be made safe."""
    shown: dict[str, pd.Series] = {}
    for label, groups in chosen.items():
        groups = _pooled(cohort, groups)
        if groups.nunique() > 1 and not any(_nearly(cohort, groups, g) for g in shown.values()):
            shown[label] = groups
    return shown


def banded(cohort: Cohort, risk: np.ndarray) -> np.ndarray:
    """Risks to draw: each is the mean of a band of patients, so no step of a curve is one's own."""
    distinct, level = np.unique_inverse(risk)
    order = np.argsort(level, kind="stable")
    ends = np.cumsum(np.bincount(level)).tolist()
    patient, case = cohort.patient[order].tolist(), cohort.case[order].tolist()
    band, count = np.zeros(len(distinct), dtype=int), 0
    patients, cases = set(), set()
    for at, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        band[at] = count
        patients.update(patient[start:end])
        cases.update(case[start:end])
        if min(len(patients), len(cases)) >= FEWEST:
            count, patients, cases = count + 1, set(), set()
    # An unfinished last band joins the one below.
    band = np.minimum(band, max(count - 1, 0))[level]
    return (np.bincount(band, risk) / np.bincount(band))[band]


def for_charts(cohort: Cohort, assessment: Assessment) -> Assessment:
    """The assessment with its risks `banded`."""
    risks = {name: banded(cohort, risk) for name, risk in assessment.risks.items()}
    return replace(assessment, risks=risks)


def _is_few(cohort: Cohort, rows: np.ndarray) -> bool:
    return 0 < cohort.count_patients(rows) < FEWEST


def _pooled(cohort: Cohort, groups: pd.Series) -> pd.Series:
    """Omitting a small group would not do, since the total less the others gives it back."""
    sizes = groups.value_counts(ascending=True)
    members = [(groups == name).to_numpy() for name in sizes.index[sizes > 0]]
    pool = np.zeros(len(groups), dtype=bool)
    for rows in members:
        if not is_describable(cohort, rows):
            pool |= rows
    for rows in members:
        if not is_describable(cohort, pool):
            pool |= rows
    names = groups.cat.categories.union([POOLED], sort=False)
    return groups.cat.set_categories(names).mask(pool, POOLED).cat.remove_unused_categories()


def _nearly(cohort: Cohort, one: pd.Series, other: pd.Series) -> bool:
    """Whether some groups of one and some of the other differ by just a few patients."""
    _, case, rows = np.unique(cohort.case, return_inverse=True, return_counts=True)
    both = np.zeros((len(one.cat.categories), len(other.cat.categories)))
    np.add.at(both, (one.cat.codes, other.cat.codes), 1 / rows[case])
    inside = np.array(list(product((0, 1), repeat=len(both)))) @ both
    apart = np.minimum(inside, both.sum(axis=0) - inside).sum(axis=1).round(6)
    return bool(((apart > 0) & (apart < FEWEST)).any())
