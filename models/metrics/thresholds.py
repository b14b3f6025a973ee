"""What follows from calling a risk at or above a threshold positive."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.discrimination import roc_curve
from prognostica.models.metrics.intervals import Estimate, proportion
from prognostica.models.metrics.tally import Tally, ratio, tally


class Confusion(NamedTuple):
    """A confusion matrix, or one for each of many thresholds or resamples."""

    true_positive: np.ndarray
    false_positive: np.ndarray
    false_negative: np.ndarray
    true_negative: np.ndarray

    def shares(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The metrics that are proportions, each as its count and total."""
        tp, fp, fn, tn = self
        return {
            "accuracy": (tp + tn, tp + fp + fn + tn),
            "sensitivity": (tp, tp + fn),
            "specificity": (tn, tn + fp),
            "precision": (tp, tp + fp),
            "npv": (tn, tn + fn),
        }

    def intervals(self, study_size: int | None = None) -> dict[str, Estimate]:
        """One matrix's proportions with Wilson intervals, for a study of `study_size` if given."""
        scale = study_size / sum(self) if study_size else 1
        return {
            name: proportion(float(count * scale), float(total * scale))
            for name, (count, total) in self.shares().items()
        }

    def metrics(self) -> dict[str, np.ndarray]:
        """The proportions, with F1, Matthews' correlation, Cohen's kappa and Youden's index."""
        tp, fp, fn, tn = self
        shares = {name: ratio(*parts) for name, parts in self.shares().items()}
        agreement = tp * tn - fp * fn
        return shares | {
            "f1": ratio(2 * tp, 2 * tp + fp + fn),
            "mcc": ratio(agreement, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
            "kappa": ratio(2 * agreement, (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
            "youden": shares["sensitivity"] + shares["specificity"] - 1,
        }

    def net_benefit(self, threshold: float | np.ndarray) -> np.ndarray:
        """True positives per patient, less false ones weighted by the threshold's odds.

        Vickers and Elkin, Med Decis Making 2006.
        """
        odds = ratio(threshold, np.subtract(1, threshold))
        return (self.true_positive - odds * self.false_positive) / sum(self)

    def all_positive(self) -> Confusion:
        """The matrix of the same patients if everyone were called positive."""
        tp, fp, fn, tn = self
        return Confusion(tp + fn, fp + tn, 0 * fn, 0 * tn)


def confusion(outcome: ArrayLike, risk: ArrayLike, threshold: ArrayLike) -> Confusion:
    """The confusion matrix at one threshold, or at each of an array of them."""
    return tallied_confusion(tally(outcome, risk, probabilities=False), threshold)


def threshold_metrics(
    outcome: ArrayLike, risk: ArrayLike, threshold: float = 0.5
) -> dict[str, float]:
    """Accuracy, sensitivity, specificity, precision, npv, f1, mcc, kappa and youden."""
    metrics = confusion(outcome, risk, threshold).metrics()
    return {name: float(value) for name, value in metrics.items()}


def youden_cut_off(outcome: ArrayLike, risk: ArrayLike) -> float:
    """The threshold with the greatest sensitivity plus specificity; of equals, the highest."""
    false, true, thresholds = roc_curve(outcome, risk)
    index = (true - false)[1:].round(12)
    return np.nan if np.isnan(index).any() else float(thresholds[1:][index.argmax()])


def tallied_confusion(counts: Tally, threshold: ArrayLike) -> Confusion:
    """The confusion matrix of each set of counts, with any thresholds along the last axis."""
    cut = np.searchsorted(counts.risk, threshold)

    def split(patients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not np.ndim(cut):
            return patients[..., cut:].sum(axis=-1), patients[..., :cut].sum(axis=-1)
        below = np.cumulative_sum(patients, axis=-1, include_initial=True)
        return below[..., -1:] - below[..., cut], below[..., cut]

    (tp, fn), (fp, tn) = split(counts.events), split(counts.others)
    return Confusion(tp, fp, fn, tn)
