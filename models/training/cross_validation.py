"""Out-of-fold risks of several algorithms on the same splits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.discrimination import auc
from prognostica.models.training.algorithms import Algorithm
from prognostica.models.training.tuning import Recipe, fit_each

_FoldResult = tuple[np.ndarray, Mapping[str, Any]]


@dataclass(frozen=True)
class OutOfFold:
    """One algorithm's results. Lists run over the folds of each repeat in turn."""

    risks: np.ndarray
    """Each row's held-out risk in each repeat, of shape (repeats, rows)."""
    auc: float
    """The mean AUC within folds, which unlike that of pooled risks is not biased downwards."""
    settings: list[Mapping[str, Any]]
    training: list[tuple[np.ndarray, np.ndarray]]
    """Where asked for, the outcomes and fitted risks of each fold's own training rows."""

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
    progress: Callable[[int, int], object] = lambda done, total: None,
    jobs: int = 1,
    keep_training: bool = False,
) -> dict[str, OutOfFold]:
    """Results by algorithm name. `splits` comes from `make_splits`, given the same `groups`.

    `progress` is told how many fits are done of how many, and can raise to cancel. Results do
    not depend on `jobs`, the number of processes.
    """
    features, outcome = np.asarray(features, dtype=float), np.asarray(outcome, dtype=int)
    folds = list(_folds(splits))

    def run(number: int) -> Iterator[_FoldResult]:
        test = folds[number][1]
        inner = None if groups is None else np.asarray(groups)[~test]
        models = fit_each(features[~test], outcome[~test], algorithms, recipe, seed + number, inner)
        for model in models:
            yield model.risk(features if keep_training else features[test]), model.settings

    fits: list[_FoldResult] = []
    for result in chain.from_iterable(_run_all(run, len(folds), jobs)):
        fits.append(result)
        progress(len(fits), len(folds) * len(algorithms))

    results = {}
    for position, algorithm in enumerate(algorithms):
        own = fits[position :: len(algorithms)]
        risks, training = np.empty(splits.shape), []
        for (repeat, test), (risk, _) in zip(folds, own, strict=True):
            risks[repeat, test] = risk[test] if keep_training else risk
            if keep_training:
                training.append((outcome[~test], risk[~test]))
        within = within_fold_auc(outcome, risks, splits)
        results[algorithm.name] = OutOfFold(risks, within, [fit[1] for fit in own], training)
    return results


def within_fold_auc(outcome: ArrayLike, risks: np.ndarray, splits: np.ndarray) -> float:
    """The AUC over pairs of patients who share a fold, and so were scored by the same model.

    Pooling folds also compares each patient with those whose model learned from them, which
    drags pure noise below 0.5 (Parker et al., BMC Bioinformatics 2007).
    """
    outcome, risks = np.asarray(outcome), np.broadcast_to(risks, splits.shape)
    correct = total = 0.0
    for repeat, test in _folds(splits):
        if pairs := outcome[test].sum() * (1 - outcome[test]).sum():
            correct += pairs * auc(outcome[test], risks[repeat, test])
            total += pairs
    return float(correct / total) if total else np.nan


def _folds(splits: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    for repeat, split in enumerate(splits):
        for fold in np.unique(split):
            yield repeat, split == fold


def _run_all(
    run: Callable[[int], Iterator[_FoldResult]], count: int, jobs: int
) -> Iterable[Iterable[_FoldResult]]:
    if jobs == 1:
        return map(run, range(count))
    from joblib import Parallel, delayed

    task = delayed(lambda number: list(run(number)))
    return Parallel(jobs, return_as="generator")(task(number) for number in range(count))
