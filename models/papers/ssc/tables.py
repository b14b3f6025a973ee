"""Models 1 and 2 on one split, as in the paper: the scores behind its tables, and its curves."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

from prognostica.data import store
from prognostica.models.papers.ssc.autoencoder import fit_autoencoder
from prognostica.models.papers.ssc.design import (
    AUTOENCODER,
    DEPTH,
    ENCODED_DEPTH,
    ENCODED_TEST_SHARE,
    EPOCHS,
    MODELS,
    TEST_SHARE,
)
from prognostica.models.papers.ssc.protocol import (
    NETWORK,
    Split,
    held_out_risks,
    other_algorithms,
    split,
    study,
    tune_network,
)


def train_network(data: Split) -> tuple[np.ndarray, pd.DataFrame]:
    """The network's risks for the test patients, and its loss and accuracy after each epoch."""
    fitting = data.for_network()
    algorithm, seed = tune_network(data)
    # A seed, unlike a generator, would replay the same shuffle at every epoch.
    network = algorithm.factory().set_params(random_state=np.random.RandomState(seed))
    parts = {
        "training": (fitting.train, fitting.train_died),
        "validation": (fitting.test, fitting.test_died),
    }
    curves = []
    for epoch in range(1, EPOCHS + 1):
        network.partial_fit(*parts["training"], classes=[0, 1])
        for part, (rows, died) in parts.items():
            risk = network.predict_proba(rows)[:, 1]
            curves.append((epoch, part, log_loss(died, risk), np.mean((risk >= 0.5) == died)))
    table = pd.DataFrame(curves, columns=["epoch", "part", "loss", "accuracy"])
    return network.predict_proba(data.test)[:, 1], table


def run_model(cohort: pd.DataFrame, model: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One model's score for each test patient by every method, and both networks' curves."""
    plain = split(cohort, model, TEST_SHARE, seed)
    risk, curves = train_network(plain)
    risks = {NETWORK.name: risk} | held_out_risks(plain, plain.test, other_algorithms(DEPTH), seed)

    data = split(cohort, model, ENCODED_TEST_SHARE, seed)
    coder = fit_autoencoder(data.train[data.train_died == 0], data.test[data.test_died == 0], seed)
    coded = Split(
        coder.encode(data.train), coder.encode(data.test), data.train_died, data.test_died
    )
    encoded = {AUTOENCODER: coder.error(data.test)}
    encoded |= held_out_risks(coded, coded.test, other_algorithms(ENCODED_DEPTH), seed)

    scores = [
        _long(risks, plain.test_died).assign(encoded=False, part="test"),
        _long(encoded, data.test_died).assign(encoded=True, part="test"),
        _long({AUTOENCODER: coder.error(data.train)}, data.train_died).assign(
            encoded=True, part="training"
        ),
    ]
    both = [curves.assign(algorithm=NETWORK.name), coder.curves.assign(algorithm=AUTOENCODER)]
    return pd.concat(scores).assign(model=model), pd.concat(both).assign(model=model)


def build(out: Path) -> None:
    """Run both models on the split of middling difficulty, so that no result is a seed's luck."""
    aucs = store.read_frame("methods-ssc-splits", "aucs.parquet").drop(columns="deaths")
    seed = int(aucs.mean(axis=1).sort_values().index[len(aucs) // 2])
    results = zip(*(run_model(study(), model, seed) for model in MODELS), strict=True)
    for name, tables in zip(("scores", "curves"), results, strict=True):
        pd.concat(tables, ignore_index=True).to_parquet(out / f"{name}.parquet")


def _long(scores: dict[str, np.ndarray], died: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(scores).assign(died=died).melt("died", None, "algorithm", "score")
