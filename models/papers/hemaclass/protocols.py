"""The ways of cross-validating on the paper's variants, from its own to the strictest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from prognostica.models.metrics.discrimination import auc
from prognostica.models.metrics.thresholds import threshold_metrics
from prognostica.models.papers.hemaclass.dataset import Variants
from prognostica.models.training.algorithms import Algorithm
from prognostica.models.training.cross_validation import cross_validate
from prognostica.models.training.preprocessing import Preprocessing
from prognostica.models.training.splits import make_splits
from prognostica.models.training.tuning import Recipe

FOLDS = 10
INNER_FOLDS = 3
NEIGHBOURS = 2
ADASYN = Preprocessing(oversampling="adasyn", neighbours=NEIGHBOURS)

Protocol = Literal["plain", "before", "inside", "residues"]
"""No oversampling; ADASYN before the split; ADASYN in the folds; that, with residues held out."""


@dataclass(frozen=True)
class HeldOut:
    """Held-out scores. Any synthetic rows come after the real variants."""

    outcome: np.ndarray
    fold: np.ndarray
    scores: dict[str, np.ndarray]

    def by_fold(self, name: str) -> dict[str, np.ndarray]:
        """One algorithm's accuracy, kappa and AUC in each fold."""
        tests = self.fold == np.unique(self.fold)[:, None]
        folds = [(self.outcome[test], self.scores[name][test]) for test in tests]
        metrics = [threshold_metrics(*fold) | {"auc": auc(*fold)} for fold in folds]
        return {
            key: np.array([row[key] for row in metrics]) for key in ("accuracy", "kappa", "auc")
        }


def hold_out(
    variants: Variants, algorithms: Sequence[Algorithm], protocol: Protocol, seed: int = 0
) -> HeldOut:
    """Ten-fold scores, uncalibrated as in the paper. Any grid is searched in inner folds."""
    features, outcome = variants.features, variants.severe
    if protocol == "before":
        # The leak, on purpose: a synthetic row and its parents can land in different folds.
        features, outcome, _ = ADASYN(features, outcome, seed)
    groups = variants.position if protocol == "residues" else None
    prepare = {"plain": Preprocessing(), "before": Preprocessing(scale=False)}.get(protocol, ADASYN)
    recipe = Recipe(prepare, calibrate=False, inner_folds=INNER_FOLDS)
    splits = make_splits(outcome, FOLDS, 1, seed, groups)
    found = cross_validate(features, outcome, algorithms, splits, recipe, seed=seed, groups=groups)
    return HeldOut(outcome, splits[0], {name: result.risk for name, result in found.items()})
