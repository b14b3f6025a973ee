"""The paper's sampler: patients drawn from a table of counts by feature and outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

OUTCOME = "Outcome"
OUTCOMES = ("Outpatient", "Hospitalised, recovered", "Died")
DIED = OUTCOMES.index("Died")
SEX = "Sex"


@dataclass(frozen=True)
class SummaryTable:
    """For each feature, patients counted by level (rows, in rank order) and outcome (columns)."""

    counts: Mapping[str, pd.DataFrame]

    @property
    def features(self) -> list[str]:
        """The features' names."""
        return list(self.counts)

    @property
    def totals(self) -> pd.Series:
        """Patients by outcome. The paper takes these from sex; without it, the first feature."""
        return self.counts[SEX if SEX in self.counts else self.features[0]].sum()

    @property
    def size(self) -> int:
        """How many patients the table describes."""
        return round(self.totals.sum())


def draw(summary: SummaryTable, size: int, seed: int) -> pd.DataFrame:
    """Patients as categorical columns, each feature drawn on its own given the outcome.

    Roy et al. (2021) draw sex, then the outcome given sex, then the rest given the outcome.
    Drawing the outcome first gives the same distribution.
    """
    random = np.random.default_rng(seed)
    totals = summary.totals
    outcome = random.choice(len(totals), size, p=totals / totals.sum())
    columns = {}
    for feature, counts in summary.counts.items():
        levels = np.empty(size, dtype=int)
        for code, given in enumerate(counts.to_numpy(dtype=float).T):
            chosen = outcome == code
            levels[chosen] = random.choice(len(given), chosen.sum(), p=given / given.sum())
        columns[feature] = pd.Categorical.from_codes(levels, counts.index)
    return pd.DataFrame(columns | {OUTCOME: pd.Categorical.from_codes(outcome, totals.index)})


def summarise(patients: pd.DataFrame) -> SummaryTable:
    """The table of counts that a registry would publish for these patients."""
    features = patients.columns.drop(OUTCOME)
    return SummaryTable(
        {
            feature: patients.groupby([feature, OUTCOME], observed=False).size().unstack()
            for feature in features
        }
    )


def ranks(patients: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """Each feature as its level's rank, which is how the paper codes them, and the outcome."""
    codes = pd.DataFrame({name: column.cat.codes.astype(int) for name, column in patients.items()})
    return codes.drop(columns=OUTCOME), codes[OUTCOME].to_numpy()


def collapse(features: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, ...]:
    """Distinct patients, their outcomes and how often each occurs, for a far quicker fit."""
    counts = pd.DataFrame(np.column_stack([features, outcome])).value_counts(sort=False)
    rows = counts.index.to_frame().to_numpy(dtype=float)
    return rows[:, :-1], rows[:, -1].astype(int), counts.to_numpy(dtype=float)
