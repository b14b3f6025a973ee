"""The paper's protocol: five algorithms in repeated, nested cross-validation.

This is the slowest target. It stores risks and no metrics, so that few changes make it stale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from prognostica.data import store
from prognostica.models.papers.joint_damage.imputation import impute
from prognostica.models.training.algorithms import ALGORITHMS, Algorithm, paper_algorithms
from prognostica.models.training.preprocessing import Prepared, Preprocessing
from prognostica.models.training.splits import each_fold, make_splits
from prognostica.models.training.tuning import Recipe, fit_each

FOLDS = 5
REPEATS = 100
IMPUTATIONS = 5
TREES = 500
TRAINING_REPEATS = 20
"""Training folds' own risks are kept from this many repeats, to keep the file small."""
# The trees are shared among the imputations, so that their pooled vote is one 500-tree forest.
FOREST = ALGORITHMS["random_forest"].fixed(n_estimators=TREES // IMPUTATIONS)
_NEEDS_SCALING = "svm_radial"
"""The one algorithm whose score is no probability until Platt's scaling makes it so."""


@dataclass(frozen=True)
class Run:
    """Risks by algorithm, repeat and patient. `training` has an axis for the fold too."""

    splits: np.ndarray
    held_out: np.ndarray
    training: np.ndarray
    """NaN for the patients whom that fold held out."""
    settings: list[list[Mapping[str, object]]]
    """By fold, then algorithm: what tuning chose."""


def algorithms() -> list[Algorithm]:
    """The forest with the paper's final settings, and its four rivals with their grids."""
    return [
        FOREST if item.name == FOREST.name else item for item in paper_algorithms("joint-damage")
    ]


def limits(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each column is winsorised."""
    transform = Preprocessing(winsorise=True)(features, np.empty(0), 0).transform
    return transform.low, transform.high  # type: ignore[attr-defined]


def prepare(features: np.ndarray, outcome: np.ndarray, seed: int) -> Prepared:
    """Winsorise, impute once, standardise and oversample one fold's training patients."""
    low, high = limits(features)
    imputation = impute(np.clip(features, low, high), seed)
    ready = Preprocessing(oversampling="smote")(imputation.completed, outcome, seed)
    return ready._replace(
        transform=lambda new: ready.transform(imputation(np.clip(new, low, high)))
    )


def fold_risks(
    features: np.ndarray,
    outcome: np.ndarray,
    test: np.ndarray,
    chosen: Sequence[Algorithm],
    seed: int,
) -> tuple[np.ndarray, list[Mapping[str, object]]]:
    """Every patient's risk by algorithm, from models that never saw `test`, and their settings.

    Settings are tuned once, in inner folds, and kept for each imputation. The risk is the mean
    over the imputations, which is Rubin's pooled estimate.
    """
    rows = features[~test], outcome[~test]
    seeds = range(seed * IMPUTATIONS, (seed + 1) * IMPUTATIONS)
    rivals = [item for item in chosen if not item.bagged]
    tuned = dict(
        zip(
            [item.name for item in rivals],
            fit_each(*rows, rivals, Recipe(prepare), seeds[0]),
            strict=True,
        )
    )
    settings = [tuned[item.name].settings if item.name in tuned else {} for item in chosen]
    fixed = [item.fixed(**choice) for item, choice in zip(chosen, settings, strict=True)]
    risks = np.zeros((len(chosen), len(outcome)))
    for draw in seeds:
        models = fit_each(*rows, fixed, Recipe(prepare, tune=False, calibrate=False), draw)
        for risk, item, model in zip(risks, chosen, models, strict=True):
            scaling = tuned[item.name].calibration if item.name == _NEEDS_SCALING else None
            risk += replace(model, calibration=scaling).risk(features)
    return risks / IMPUTATIONS, settings


def run(features: np.ndarray, outcome: np.ndarray, repeats: int = REPEATS) -> Run:
    """Cross-validate every algorithm on the same stratified splits."""
    chosen, splits = algorithms(), make_splits(outcome, FOLDS, repeats)
    held_out = np.empty((len(chosen), *splits.shape))
    training = np.empty((len(chosen), repeats, FOLDS, len(outcome)))
    settings = []
    for number, repeat, _, test in each_fold(splits):
        risks, choices = fold_risks(features, outcome, test, chosen, number)
        held_out[:, repeat, test] = risks[:, test]
        training[:, repeat, number % FOLDS] = np.where(test, np.nan, risks)
        settings.append(choices)
    return Run(splits, held_out, training, settings)


def study_arrays() -> tuple[np.ndarray, np.ndarray]:
    """The simulated study's predictors, with their blanks, and its outcomes."""
    study = store.read_json("methods-joint-damage-cohort", "study.json")
    return np.array(study["features"], dtype=float), np.array(study["outcome"])


def build(out: Path) -> None:
    """Run the whole protocol on the simulated study."""
    result = run(*study_arrays())
    np.savez_compressed(
        out / "risks.npz",
        algorithms=[item.name for item in algorithms()],
        splits=result.splits.astype(np.int8),
        held_out=result.held_out.astype(np.float32),
        training=result.training[:, :TRAINING_REPEATS].astype(np.float16),
    )
    store.write_json(out / "settings.json", _commonest(result.settings))


def _commonest(settings: list[list[Mapping[str, object]]]) -> dict[str, Mapping[str, object]]:
    by_algorithm = zip(algorithms(), zip(*settings, strict=True), strict=True)
    return {item.name: max(choices, key=choices.count) for item, choices in by_algorithm}
