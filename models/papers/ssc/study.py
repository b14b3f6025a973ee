"""A simulated study of the paper's size, with its number of deaths."""

from pathlib import Path

import pandas as pd

from prognostica.data import store
from prognostica.data.published import ssc as figures
from prognostica.models.conditions.ssc.registry.cohort import simulate
from prognostica.models.papers.typical import typical_seed

OUTCOME = "died_5y"
PREDICTORS = ("mrss", "who_fc")
SIZE = figures.PAPER.size
DEATHS = int(figures.DIED.events)


def draw_study(seed: int) -> pd.DataFrame:
    """The first simulated deaths and survivors, as many of each as the paper analysed."""
    pool = simulate(3 * SIZE, seed)
    wanted = pool[OUTCOME].map({0: SIZE - DEATHS, 1: DEATHS})
    return pool[pool.groupby(OUTCOME).cumcount() < wanted].reset_index(drop=True)


def build(out: Path) -> None:
    """Write what the models read. The slow targets go stale only if these values change."""
    seed = typical_seed(draw_study, OUTCOME, PREDICTORS)
    store.write_json(out / "seed.json", seed)
    study = draw_study(seed)[[*PREDICTORS, OUTCOME]].astype(int)
    store.write_json(out / "study.json", study.to_dict("list"))
