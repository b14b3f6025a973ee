"""Model 1 refitted on many random splits of the same patients, to show what one split is worth."""

from pathlib import Path

import pandas as pd

from prognostica.models.metrics.discrimination import auc
from prognostica.models.papers.ssc.design import DEPTH, TEST_SHARE
from prognostica.models.papers.ssc.protocol import (
    held_out_risks,
    other_algorithms,
    split,
    study,
    tune_network,
)
from prognostica.models.training.algorithms import Algorithm

SPLITS = 200


def split_aucs(cohort: pd.DataFrame, seed: int, network: Algorithm, start: int) -> dict[str, float]:
    """Each algorithm's AUC on one split's test patients, and how many of those died."""
    data = split(cohort, 1, TEST_SHARE, seed)
    risks = held_out_risks(data.for_network(), data.test, [network], start)
    risks |= held_out_risks(data, data.test, other_algorithms(DEPTH), seed)
    aucs = {name: auc(data.test_died, risk) for name, risk in risks.items()}
    return aucs | {"deaths": data.test_died.sum()}


def build(out: Path) -> None:
    """Write one row for each split."""
    cohort = study()
    # The first split's learning rate and starting weights serve all, so that only the split varies.
    tuned = tune_network(split(cohort, 1, TEST_SHARE, 0))
    table = pd.DataFrame([split_aucs(cohort, seed, *tuned) for seed in range(SPLITS)])
    table.to_parquet(out / "aucs.parquet")
