"""A classifier trained on a centre's patients, with its intervals and explanations."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from prognostica.data.fields import Field
from prognostica.models.core.model import Evidence, Explanation, RiskModel
from prognostica.models.core.saved.calibration import (
    Calibration,
    log_odds,
    logistic_covariance,
    risk_frame,
)
from prognostica.models.core.saved.classifiers import (
    Classifier,
    Regression,
    Trees,
    classifier_from_data,
    classifier_to_data,
)
from prognostica.models.core.saved.features import Features
from prognostica.models.core.stored import Data, number, numbers, require
from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit, score_log_odds

if TYPE_CHECKING:
    from prognostica.models.core.equations.statement import Statement

BLANKS = "Unknown inputs, judged from the others"
_POINTS_AT_ONCE = 20_000


def sampling_covariance(matrix: np.ndarray, risk: np.ndarray, squared_error: float) -> np.ndarray:
    """The covariance behind a retrained model's intervals, over a constant and the features.

    It is that of a logistic regression on these patients, so it grows where they are few. It is
    then scaled up if cross-validation found the model's own `squared_error` to be larger.
    """
    design = np.column_stack([np.ones(len(matrix)), matrix])
    covariance = logistic_covariance(design, risk, np.append(0.01, np.ones(matrix.shape[1])))
    return covariance * max(1, squared_error / _variance(covariance, matrix).mean())


@dataclass(frozen=True)
class Retrained(RiskModel):
    """A model whose risk is a calibrated classifier's, averaged over any blanks."""

    form: ClassVar[str] = "retrained"
    features: Features
    classifier: Classifier
    calibration: Calibration
    covariance: np.ndarray
    labels: Mapping[str, str]
    evidence: Evidence
    average: float

    @property
    def inputs(self) -> dict[str, str]:
        return {name: self.labels[name] for name in self.features.fields}

    @property
    def quick_to_explain(self) -> int:
        """The model is run hundreds of times to explain one row."""
        return 1000 if isinstance(self.classifier, Trees) else 50_000

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """The interval adds the spread over blanks to the uncertainty of the fit."""
        risk, variance = np.empty((2, len(values)))
        for positions, complete in self.features.completions(self.features.rows(values)):
            drawn = self._log_odds(complete)
            # Unlimited features widen the interval for a patient unlike any at the centre.
            fit = _variance(self.covariance, self.features.encode(complete, limited=False))
            risk[positions] = expit(drawn).mean(axis=1)
            variance[positions] = fit.mean(axis=1) + drawn.var(axis=1)
        reach = Z * np.sqrt(variance)
        return risk_frame(risk, reach, reach, values.index)

    def explain(self, values: pd.DataFrame) -> Explanation:
        """Permutation SHAP: each imaginary patient is turned into this one, a field at a time."""
        population = self.features.population
        draws, width = population.orders.shape
        step_of = population.orders.argsort(axis=1)
        revealed = step_of[:, None, :] <= np.arange(width)[:, None]
        start = expit(self._log_odds(population.background))
        rows = self.features.rows(values)
        effects = np.empty_like(rows)
        size = max(1, _POINTS_AT_ONCE // (draws * width))
        for first in range(0, len(rows), size):
            complete = population.complete(rows[first : first + size])
            points = np.where(revealed, complete[:, :, None], population.background[:, None])
            paths = expit(self._log_odds(points))
            gains = np.diff(paths, axis=2, prepend=np.tile(start[:, None], (len(paths), 1, 1)))
            effects[first : first + size] = np.take_along_axis(gains, step_of[None], 2).mean(axis=1)
        blank = np.isnan(rows)
        names = list(self.inputs.values())
        contributions = pd.DataFrame(np.where(blank, 0, effects), values.index, names)
        contributions[BLANKS] = np.where(blank, effects, 0).sum(axis=1)
        return Explanation(float(start.mean()), contributions)

    def usual_answers(self, patient: pd.DataFrame, names: Sequence[str]) -> dict[str, pd.Series]:
        """The centre's case mix, whatever the patient's other answers."""
        features = self.features
        return {
            name: pd.Series(marginal.shares, marginal.values)
            for name, marginal in zip(features.fields, features.population.marginals, strict=True)
            if name in names and name not in features.cuts
        }

    def in_full(self, fields: Sequence[Field]) -> Statement | None:
        from prognostica.models.core.equations.statement import state_retrained

        return state_retrained(self, fields)

    def _log_odds(self, complete: np.ndarray) -> np.ndarray:
        matrix = self.features.encode(complete.reshape(-1, complete.shape[-1]))
        # A regression gives risks, which must stay those of its equation.
        scale = log_odds if isinstance(self.classifier, Regression) else score_log_odds
        scores = scale(self.classifier.probability(matrix))
        return self.calibration.apply(scores).reshape(complete.shape[:-1])

    def to_data(self) -> Data:
        return {
            "features": asdict(self.features),
            "classifier": classifier_to_data(self.classifier),
            "calibration": asdict(self.calibration),
            "covariance": self.covariance,
            "average": self.average,
        }

    @classmethod
    def from_data(cls, data: Data, labels: Mapping[str, str], evidence: Evidence) -> Retrained:
        """The inverse of `to_data`."""
        features = Features.from_data(data["features"])
        width = len(features.source)
        covariance = numbers(data["covariance"], width + 1, width + 1)
        require(np.linalg.eigvalsh(covariance).min() > 0, "covariance")
        return cls(
            features,
            classifier_from_data(data["classifier"], width),
            Calibration.from_data(data["calibration"]),
            covariance,
            {name: labels[name] for name in features.fields},
            evidence,
            number(data["average"], 0, 1),
        )


def _variance(covariance: np.ndarray, features: np.ndarray) -> np.ndarray:
    design = np.insert(features, 0, 1, axis=-1)
    return np.maximum(((design @ covariance) * design).sum(axis=-1), 0)
