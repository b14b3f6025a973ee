"""The study repeated on fresh patients, to check the width of its interval directly."""

from pathlib import Path

from prognostica.data import store
from prognostica.models.metrics.discrimination import auc
from prognostica.models.papers.joint_damage.protocol import FOLDS, FOREST, prepare
from prognostica.models.papers.joint_damage.study import OUTCOME, draw_study, with_blanks
from prognostica.models.training.cross_validation import cross_validate
from prognostica.models.training.splits import make_splits
from prognostica.models.training.tuning import Recipe

STUDIES = 200


def replicate(seed: int) -> float:
    """The forest's AUC in one cross-validation, with one imputation, of a new study."""
    study = draw_study(seed)
    outcome, recipe = study[OUTCOME].to_numpy(dtype=int), Recipe(prepare, False, False)
    splits = make_splits(outcome, FOLDS, seed=seed)
    results = cross_validate(with_blanks(study, seed), outcome, [FOREST], splits, recipe, seed=seed)
    return auc(outcome, results[FOREST.name].risk)


def build(out: Path) -> None:
    """Write each study's AUC."""
    store.write_json(out / "aucs.json", [round(replicate(seed), 4) for seed in range(STUDIES)])
