"""Choosing among methods by their held-out risks, and judging that choice fairly."""

from collections.abc import Mapping, Sequence

import numpy as np

from prognostica.models.core.saved.calibration import log_odds
from prognostica.models.training.methods import Method
from prognostica.models.training.splits import each_fold

# The standard errors by which a method must beat a simpler one. Retraining needs more, since it
# is the best of several and discards the built-in model.
_CLEAR_LEAD = 1
_LEAD_TO_RETRAIN = 2


def log_loss(event: np.ndarray, risks: np.ndarray, weight: np.ndarray | float = 1) -> np.ndarray:
    """Each row's loss, averaged over its held-out risks, times its weight for censoring."""
    return weight * np.logaddexp(0, (1 - 2 * event) * log_odds(risks)).mean(axis=0)


def gain(before: np.ndarray, after: np.ndarray, group: np.ndarray) -> tuple[float, float]:
    """The mean fall in loss and its standard error, which allows for repeated patients."""
    fall = before - after
    by_group = np.bincount(group, fall - fall.mean())
    return float(fall.mean()), float(np.linalg.norm(by_group) / len(fall))


def recommend(
    methods: Sequence[Method], losses: Mapping[str, np.ndarray], group: np.ndarray
) -> Method:
    """The simplest method that no other clearly beats. `methods` run from the simplest."""

    def beats(method: Method, other: Method, lead: float = _CLEAR_LEAD) -> bool:
        fall, error = gain(losses[other.name], losses[method.name], group)
        return fall > lead * error

    chosen, *recalibrations = (method for method in methods if not method.retrains)
    for method in recalibrations:
        if beats(method, chosen):
            chosen = method
    retrained = [method for method in methods if method.retrains and not method.barred]
    best = min(retrained, key=lambda method: losses[method.name].mean(), default=None)
    if not (best and beats(best, chosen, _LEAD_TO_RETRAIN)):
        return chosen
    return next(one for one in retrained if beats(one, chosen) and not beats(best, one))


def risks_of_choosing(
    methods: Sequence[Method],
    risks: Mapping[str, np.ndarray],
    event: np.ndarray,
    group: np.ndarray,
    splits: np.ndarray,
    weight: np.ndarray | float = 1,
) -> np.ndarray:
    """Each fold's risks from the method that the other folds recommend.

    The winner's own figures are flattered by its having won. Here no row helps to choose
    the method that is judged on it.
    """
    losses = {name: log_loss(event, held_out, weight) for name, held_out in risks.items()}
    chosen = np.empty(splits.shape)
    for _, repeat, train, test in each_fold(splits):
        elsewhere = {name: loss[train] for name, loss in losses.items()}
        method = recommend(methods, elsewhere, group[train])
        chosen[repeat, test] = risks[method.name][repeat, test]
    return chosen
