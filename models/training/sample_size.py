"""How many patients it takes to develop a model, and to validate one, by Riley's criteria.

The criteria and their defaults are those of the R packages pmsampsize and pmvalsampsize.
"""

from dataclasses import dataclass
from math import asinh, ceil, exp, log, sqrt

import numpy as np

from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit

EXPLAINED = 0.15
"""Nagelkerke's R² that is assumed, since the table's own would flatter a small table."""
_SHRINKAGE = 0.9
_OPTIMISM = _MARGIN = 0.05
_RATIO_WIDTH = _SLOPE_WIDTH = 0.2
_AUC_WIDTH = 0.1
_SCORES = np.linspace(-6, 6, 601)
_DENSITY = np.exp(-(_SCORES**2) / 2) / np.exp(-(_SCORES**2) / 2).sum()


@dataclass(frozen=True)
class SampleSize:
    """The patients that each criterion needs, beside those that there are."""

    patients: int
    parameters: int
    risk: float
    development: dict[str, int]
    validation: dict[str, int]

    @classmethod
    def of(
        cls, patients: int, parameters: int, risk: float, event_share: float | None = None
    ) -> SampleSize:
        """With follow-up time, `risk` is at the horizon and `event_share` had an event seen."""
        if event_share is None:
            most, seen = most_r2(risk), 1.0
        else:
            # Censoring hides this much of the information, which takes more patients to make up.
            most, seen = most_r2_with_follow_up(event_share), min(event_share / risk, 1)
        mean, spread = _log_odds_explaining(risk, EXPLAINED * most_r2(risk))
        return cls(
            patients,
            parameters,
            risk,
            to_develop(parameters, EXPLAINED * most, most, risk, seen),
            to_validate(risk, _auc(mean, spread), mean, spread, seen),
        )

    @property
    def enough(self) -> bool:
        """Whether every criterion for development is met."""
        return self.patients >= max(self.development.values())

    @property
    def verdict(self) -> str:
        """Whether there are enough patients, and what to do if not."""
        needed = max(self.development.values())
        model = f"a model with {self.parameters} parameter{'s' * (self.parameters > 1)}"
        if self.enough:
            return (
                f"There are enough patients to develop {model}: {self.patients:,}, where "
                f"Riley's criteria ask for {needed:,}."
            )
        *overfitting, average = self.development.values()
        supported = self.patients * self.parameters // max(overfitting)
        remedy = (
            f"These patients support about {supported}: choose fewer predictors."
            if supported and self.patients >= average
            else "Only more patients can put that right."
        )
        return (
            f"There are too few patients to develop {model}: {self.patients:,}, where Riley's "
            f"criteria ask for {needed:,}. Its risks may be far out in new patients. {remedy}"
        )

    @property
    def validation_verdict(self) -> str:
        """What a test of the model elsewhere would take."""
        needed = max(self.validation.values())
        return (
            f"Validating it precisely would take {needed:,} other patients, about "
            f"{ceil(needed * self.risk):,} of them with the outcome."
        )

    @property
    def assumptions(self) -> str:
        """What the numbers rest on."""
        return (
            f"These assume an overall risk of {self.risk:.1%}, as in the table, and a model that "
            f"explains {EXPLAINED:.0%} of the variation (Nagelkerke's R²). A stronger model needs "
            "fewer patients. They are for regression: a forest or XGBoost needs more."
        )


def most_r2(risk: float) -> float:
    """The largest Cox-Snell R² that a yes/no outcome allows."""
    return 1 - exp(2 * (risk * log(risk) + (1 - risk) * log(1 - risk)))


def most_r2_with_follow_up(event_share: float) -> float:
    """The same for a time to an event, given the events per patient."""
    return 1 - exp(2 * event_share * (log(event_share) - 1))


def to_develop(
    parameters: int, r2: float, most: float, risk: float, seen: float = 1.0
) -> dict[str, int]:
    """The patients needed by each criterion, given the Cox-Snell `r2` and the `most` it can be."""

    def for_shrinkage(shrinkage: float) -> int:
        return ceil(parameters / ((shrinkage - 1) * log(1 - r2 / shrinkage)))

    return {
        "Effects overstated by at most 10%": for_shrinkage(_SHRINKAGE),
        "R² overstated by at most 0.05": for_shrinkage(r2 / (r2 + _OPTIMISM * most)),
        "Overall risk within 5 points": ceil((Z / _MARGIN) ** 2 * risk * (1 - risk) / seen),
    }


def to_validate(
    risk: float, auc: float, mean: float, spread: float, seen: float = 1.0
) -> dict[str, int]:
    """The patients needed for each 95% interval, where the model's log-odds are normal."""
    ratio = (1 - risk) / (risk * (asinh(_RATIO_WIDTH / 2) / Z) ** 2)
    log_odds = mean + spread * _SCORES
    weight = _DENSITY * expit(log_odds) * expit(-log_odds)
    information = weight @ (log_odds - weight @ log_odds / weight.sum()) ** 2
    slope = (2 * Z / _SLOPE_WIDTH) ** 2 / information
    # Newcombe's variance of the AUC gives a quadratic in the number of patients.
    pairs = (1 - auc) / (2 - auc) + auc / (1 + auc)
    scale = auc * (1 - auc) / (risk * (1 - risk)) * (2 * Z / _AUC_WIDTH) ** 2
    ranking = scale * pairs / 4 + sqrt((scale * pairs / 4) ** 2 + scale * (1 - pairs))
    return {
        "Observed/expected within 0.1": ceil(ratio / seen),
        "Calibration slope within 0.1": ceil(slope / seen),
        "AUC within 0.05": ceil(ranking / seen),
    }


def _log_odds_explaining(risk: float, r2: float) -> tuple[float, float]:
    """The mean and spread of normal log-odds that give this risk and Cox-Snell R²."""
    from scipy.optimize import brentq

    def mean_for(spread: float) -> float:
        return float(brentq(lambda mean: _DENSITY @ expit(mean + spread * _SCORES) - risk, -80, 80))

    def excess(spread: float) -> float:
        log_odds = mean_for(spread) + spread * _SCORES
        fit = _DENSITY @ (expit(log_odds) * log_odds - np.logaddexp(0, log_odds))
        return 1 - (1 - most_r2(risk)) / exp(2 * fit) - r2

    spread = float(brentq(excess, 1e-3, 8))
    return mean_for(spread), spread


def _auc(mean: float, spread: float) -> float:
    events = _DENSITY * expit(mean + spread * _SCORES)
    others = _DENSITY - events
    return float(events @ (others.cumsum() - others / 2) / (events.sum() * others.sum()))
