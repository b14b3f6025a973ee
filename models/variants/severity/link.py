"""From the process's estimate of a variant's grade to the probabilities of the three classes."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from prognostica.models.metrics.intervals import Z

_SUREST_SHARE = 2 / 3


@dataclass(frozen=True)
class Link:
    """An ordered probit, averaged over the uncertainty (`variance`) of the estimate (`mean`)."""

    slope: float
    mild_limit: float
    severe_limit: float

    def risk(self, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """The probability of severe disease."""
        return ndtr((self.slope * mean - self.severe_limit) / self._spread(variance))

    def mild(self, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """The probability of mild disease."""
        return ndtr((self.mild_limit - self.slope * mean) / self._spread(variance))

    def interval(self, mean: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The risks at the ends of the estimate's 95% credible interval."""
        reach, risk = Z * np.sqrt(variance), self.risk(mean, variance)
        low, high = (self.risk(mean + step, np.zeros(1)) for step in (-reach, reach))
        return np.minimum(low, risk), np.maximum(high, risk)

    def _spread(self, variance: np.ndarray) -> np.ndarray:
        return np.sqrt(1 + self.slope**2 * variance)


def fit_link(
    mean: np.ndarray, variance: np.ndarray, mildest: np.ndarray, worst: np.ndarray
) -> Link:
    """The likeliest link for held-out estimates. A mixed report counts as any class it spans."""

    def link(parameters: np.ndarray) -> Link:
        slope, mild_limit, log_gap = parameters
        return Link(float(slope), float(mild_limit), float(mild_limit + np.exp(log_gap)))

    def deviance(parameters: np.ndarray) -> float:
        trial, rows = link(parameters), np.arange(len(mean))
        below = np.broadcast_arrays(
            0, trial.mild(mean, variance), 1 - trial.risk(mean, variance), 1
        )
        edges = np.array(below)
        return -np.log(edges[worst + 1, rows] - edges[mildest, rows] + 1e-12).mean()

    return link(minimize(deviance, [1.5, -0.3, -0.3]).x)


def grey_zone(held_out_risk: np.ndarray) -> tuple[float, float]:
    """The band around 50% that holds the third of variants of which the model is least sure."""
    reach = round(float(np.quantile(np.abs(held_out_risk - 0.5), 1 - _SUREST_SHARE)), 2)
    return round(0.5 - reach, 2), round(0.5 + reach, 2)
