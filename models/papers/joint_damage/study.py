"""A simulated study: 84 patients with the paper's counts, and its few missing values."""

from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data import store
from prognostica.data.published import joint_damage as figures
from prognostica.models.conditions.joint_damage.cohort import simulate
from prognostica.models.papers.typical import typical_seed

SIZE = figures.PAPER.size
OUTCOME = "joint_damage"
ASSAYS = ("fviii_one_stage", "fviii_chromogenic", "assay_ratio")
THROMBIN = ("lag_time", "peak", "velocity_index", "etp", "time_to_peak", "start_tail")
PREDICTORS = ("age", "target_joint", *ASSAYS, *THROMBIN)
MOST_MISSING = 0.04
_CANDIDATES = 100


def draw_study(seed: int) -> pd.DataFrame:
    """The first simulated cohort that has the paper's numbers with damage and a target joint."""
    wanted = {OUTCOME: figures.DAMAGE.events, "target_joint": figures.TARGET_JOINT.events}
    random = np.random.default_rng(seed)
    while True:
        pool = simulate(SIZE * _CANDIDATES, int(random.integers(2**31)))
        cohort = np.arange(len(pool)) // SIZE
        matches = pool.groupby(cohort)[list(wanted)].sum().eq(pd.Series(wanted)).all(axis=1)
        if matches.any():
            study = pool[cohort == matches.idxmax()].reset_index(drop=True)
            ratio = study["fviii_one_stage"] / study["fviii_chromogenic"]
            return study.assign(assay_ratio=ratio.round(2))


def with_blanks(study: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The predictors, each laboratory value missing at random as often as the paper allows."""
    random, predictors = np.random.default_rng(seed), study[list(PREDICTORS)].astype(float)
    # The assays go missing together, or their ratio would be missing twice as often.
    for names in (ASSAYS, *([name] for name in THROMBIN)):
        rows = random.choice(len(study), int(MOST_MISSING * len(study)), replace=False)
        predictors.loc[rows, list(names)] = np.nan
    return predictors


def build(out: Path) -> None:
    """Write the study. The slow targets go stale only if these patients change."""
    seed = typical_seed(draw_study, OUTCOME, PREDICTORS)
    store.write_json(out / "seed.json", seed)
    study = draw_study(seed)
    predictors = with_blanks(study, seed)
    features = predictors.astype(object).where(predictors.notna(), None).to_numpy().tolist()
    store.write_json(
        out / "study.json", {"features": features, "outcome": study[OUTCOME].astype(int).tolist()}
    )
