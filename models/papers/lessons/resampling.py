"""A logistic model with and without oversampling, on patients whose true risks are known."""

from dataclasses import dataclass

import numpy as np

from prognostica.models.metrics.logistic import expit, fit_logistic
from prognostica.models.training.preprocessing import Oversampling, oversample

TRAINING_PATIENTS = 2000
TEST_PATIENTS = 10_000
# Log odds per standard deviation: a model about as good as most clinical ones.
EFFECTS = np.array([0.9, 0.6, 0.5, 0.3, 0.0])


@dataclass(frozen=True)
class Experiment:
    """The test patients' outcomes, and the risks that each model gives them."""

    outcome: np.ndarray
    plain: np.ndarray
    resampled: np.ndarray

    def matching_threshold(self) -> float:
        """Where the plain model flags as many patients as the resampled one does at 50%."""
        return float(np.quantile(self.plain, np.mean(self.resampled < 0.5)))


def run_experiment(prevalence: float, method: Oversampling, seed: int = 0) -> Experiment:
    """Train both models on one simulated cohort and test them on another."""
    random = np.random.default_rng(seed)
    features = random.standard_normal((TRAINING_PATIENTS + TEST_PATIENTS, len(EFFECTS)))
    # Cutting a score with logistic noise gives a logistic model with exactly this prevalence.
    liability = features @ EFFECTS + random.logistic(size=len(features))
    outcome = (liability > np.quantile(liability, 1 - prevalence)).astype(int)
    train, test = slice(TRAINING_PATIENTS), slice(TRAINING_PATIENTS, None)

    def risks(oversampling: Oversampling) -> np.ndarray:
        rows, events = oversample(features[train], outcome[train], oversampling, seed)
        return expit(_design(features[test]) @ fit_logistic(_design(rows), events))

    return Experiment(outcome[test], risks(None), risks(method))


def _design(features: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(features)), features])
