"""Out-of-fold risks of several algorithms on the same splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.discrimination import auc
from prognostica.models.training.algorithms import Algorithm
from prognostica.models.training.splits import each_fold
from prognostica.models.training.tuning import Recipe, fit_each


@dataclass(frozen=True)
class OutOfFold:
    """One algorithm's results."""

    risks: np.ndarray
    """Each row's held-out risk in each repeat, of shape (repeats, rows)."""
    auc: float
    """The mean AUC within folds, which unlike that of pooled risks is not biased downwards."""
    settings: list[Mapping[str, Any]]
    """What tuning chose in each fold."""

    @property
    def risk(self) -> np.ndarray:
        """Each row's held-out risk, averaged over the repeats."""
        return self.risks.mean(axis=0)


def cross_validate(
    features: ArrayLike,
    outcome: ArrayLike,
    algorithms: Sequence[Algorithm],
    splits: np.ndarray,
    recipe: Recipe | None = None,
    *,
    seed: int = 0,
    groups: ArrayLike | None = None,
) -> dict[str, OutOfFold]:
    """Results by algorithm name. `splits` comes from `make_splits`, given the same `groups`."""
    features, outcome = np.asarray(features, dtype=float), np.asarray(outcome, dtype=int)
    risks = {algorithm.name: np.empty(splits.shape) for algorithm in algorithms}
    settings: dict[str, list[Mapping[str, Any]]] = {name: [] for name in risks}
    for number, repeat, train, test in each_fold(splits):
        inner = None if groups is None else np.asarray(groups)[train]
        models = fit_each(features[train], outcome[train], algorithms, recipe, seed + number, inner)
        for name, model in zip(risks, models, strict=True):
            risks[name][repeat, test] = model.risk(features[test])
            settings[name].append(model.settings)
    return {
        name: OutOfFold(held_out, within_fold_auc(outcome, held_out, splits), settings[name])
        for name, held_out in risks.items()
    }


def within_fold_auc(outcome: ArrayLike, risks: np.ndarray, splits: np.ndarray) -> float:
    """The AUC over pairs of patients who share a fold, and so were scored by the same model.

    Pooling folds also compares each patient with those whose model learned from them, which
    drags pure noise below 0.5 (Parker et al., BMC Bioinformatics 2007).
    """
    outcome, risks = np.asarray(outcome), np.broadcast_to(risks, splits.shape)
    correct = total = 0.0
    for _, repeat, _, test in each_fold(splits):
        if pairs := outcome[test].sum() * (1 - outcome[test]).sum():
            correct += pairs * auc(outcome[test], risks[repeat, test])
            total += pairs
    return float(correct / total) if total else np.nan
