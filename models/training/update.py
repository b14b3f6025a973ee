"""What an update is asked to do, and what comes of it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from prognostica.models.core.condition import Condition
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.training.methods import Method, has_model
from prognostica.models.validation.assessment import Assessment
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.validate import built_in_risk

FOLDS = 5
MAX_REPEATS = 100
SEED = 0
STOPPED = "The comparison stopped unexpectedly, perhaps for lack of memory. Nothing was changed."

Figures = dict[str, Any]
"""Metrics under the names that `validate --json` prints."""


@dataclass(frozen=True)
class Settings:
    """How to compare the methods."""

    repeats: int
    threshold: float
    retrain: bool = True
    seed: int = SEED


@dataclass(frozen=True)
class Candidate:
    """One method's out-of-fold results."""

    method: Method
    figures: Figures
    squared_error: float
    """Of its log-odds, on average. A retrained model's intervals are at least this wide."""


@dataclass(frozen=True)
class Update:
    """A comparison of methods on the same splits."""

    settings: Settings
    candidates: dict[str, Candidate]
    recommended: str
    figures: Figures
    """What to expect from the recommendation: each fold is scored by the others' choice."""
    risks: np.ndarray
    """The first repeat's held-out risks behind `figures`."""
    files: dict[str, str]
    """The model files of the methods that have been fitted to every case."""
    centres: dict[str, dict[str, Figures]] = field(default_factory=dict)
    """By centre and then method, the figures of a model that was fitted to the other centres."""

    def before_and_after(self, cohort: Cohort) -> dict[str, np.ndarray]:
        """Held-out risks by name: the recommendation's, and the starting model's if they differ."""
        if not has_model(cohort.condition):
            return {"Following the recommendation": self.risks}
        before, start = built_in_risk(cohort), cohort.condition.model_name.capitalize()
        if np.allclose(self.risks, before):
            return {f"{start}, kept": before}
        return {"Following the recommendation": self.risks, start: before}

    def assessment(self, cohort: Cohort) -> Assessment:
        """Those risks with the cohort's outcomes, to be drawn."""
        return Assessment(
            cohort.event,
            self.before_and_after(cohort),
            f"Out of fold, on {cohort.basis}",
            groups=cohort.repeated,
            follow_up=cohort.follow_up,
        )


def usual_repeats(cases: int) -> int:
    """Repeating the split steadies a small cohort's figures, and adds little to a large one's."""
    return 3 if cases < 1000 else 1


def usual_threshold(condition: Condition) -> float:
    """Flag a risk at or above the built-in model's average, or 50% if it has none."""
    average = condition.load_model().average
    return 0.5 if np.isnan(average) else min(max(round(average, 2), 0.01), 0.99)


def threshold_for(cohort: Cohort) -> float:
    """The usual threshold or, with no model yet, the cohort's own average."""
    if has_model(cohort.condition):
        return usual_threshold(cohort.condition)
    return float(np.clip(round(cohort.event_rate, 2), 0.01, 0.99))


def estimate(figures: Figures, metric: str) -> Estimate:
    """One metric with its interval."""
    found = (figures[metric + suffix] for suffix in ("", "_low", "_high"))
    return Estimate(*(np.nan if value is None else value for value in found))
