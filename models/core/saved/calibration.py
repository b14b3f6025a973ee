"""Refitting the level and strength of a model's risks, and the uncertainty that this adds."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from prognostica.models.core.stored import Data, number, numbers, require
from prognostica.models.metrics.logistic import expit, logit, recalibrate

# Weak priors around "no change" keep a fit finite where the risks separate the outcomes.
PRIOR_PRECISION = (1 / 5**2, 1 / 2**2)
_NEAREST_CERTAINTY = 1e-6


def log_odds(risk: np.ndarray) -> np.ndarray:
    """Log-odds that stay finite at 0 and 1."""
    return logit(np.clip(risk, _NEAREST_CERTAINTY, 1 - _NEAREST_CERTAINTY))


def risk_frame(
    risk: np.ndarray, below: np.ndarray, above: np.ndarray, index: pd.Index
) -> pd.DataFrame:
    """Risks with intervals that reach this far on the log-odds scale."""
    low, high = expit(log_odds(risk) - below), expit(log_odds(risk) + above)
    columns = {"risk": risk, "risk_low": np.minimum(low, risk), "risk_high": np.maximum(high, risk)}
    return pd.DataFrame(columns, index=index)


def logistic_covariance(design: np.ndarray, risk: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """The covariance of a logistic regression's coefficients, under priors of this precision."""
    return np.linalg.inv((design.T * (risk * (1 - risk))) @ design + np.diag(precision))


@dataclass(frozen=True)
class Calibration:
    """New log-odds as `intercept + slope * old`."""

    intercept: float
    slope: float
    covariance: np.ndarray

    @classmethod
    def unchanged(cls) -> Calibration:
        """Leaves every risk as it is."""
        return cls(0.0, 1.0, np.zeros((2, 2)))

    @classmethod
    def fit(
        cls,
        old: np.ndarray,
        event: np.ndarray,
        slope: bool = True,
        weight: np.ndarray | None = None,
    ) -> Calibration:
        """Logistic regression on old log-odds. The slope may vanish, but never reverses a model.

        `weight` allows for censoring. It adds no information, so the covariance is a sandwich.
        """
        weight = np.ones(len(old)) if weight is None else weight
        fit = partial(recalibrate, old, weight * event, weight, ridge=PRIOR_PRECISION)
        fitted = fit(slope=1, fit_slope=slope)
        if fitted[1] < 0:
            fitted = fit(slope=0, fit_slope=False)
        free = 2 if slope else 1
        design = np.column_stack([np.ones(len(old)), old])
        risk, used = expit(design @ fitted), design[:, :free]
        bread = logistic_covariance(
            used * np.sqrt(weight)[:, None], risk, np.array(PRIOR_PRECISION[:free])
        )
        excess = (used.T * (weight * (weight - 1) * (event - risk) ** 2)) @ used
        covariance = np.zeros((2, 2))
        covariance[:free, :free] = bread + bread @ excess @ bread
        return cls(float(fitted[0]), float(fitted[1]), covariance)

    def apply(self, old: np.ndarray) -> np.ndarray:
        """New log-odds."""
        return self.intercept + self.slope * old

    def variance(self, old: np.ndarray) -> np.ndarray:
        """The sampling variance of the new log-odds."""
        (level, both), (_, strength) = self.covariance
        return np.maximum(level + 2 * both * old + strength * old**2, 0)

    @classmethod
    def from_data(cls, data: Data) -> Calibration:
        """A calibration from plain data."""
        covariance = numbers(data["covariance"], 2, 2)
        require(np.linalg.eigvalsh(covariance).min() >= 0, "covariance")
        return cls(number(data["intercept"]), number(data["slope"], low=0), covariance)
