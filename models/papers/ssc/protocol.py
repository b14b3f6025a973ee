"""The paper's splits and algorithms, for its Models 1 and 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

from prognostica.data import store
from prognostica.models.papers.ssc.design import (
    BATCH,
    EPOCHS,
    HIDDEN_UNITS,
    LEARNING_RATES,
    STARTS,
    TEST_SHARE,
    TREES,
)
from prognostica.models.training.algorithms import ALGORITHMS, Algorithm
from prognostica.models.training.preprocessing import Prepared
from prognostica.models.training.tuning import Recipe, fit_each

NETWORK = ALGORITHMS["neural_network"].fixed(
    hidden_layer_sizes=(HIDDEN_UNITS,),
    solver="adam",
    alpha=0,
    batch_size=BATCH,
    max_iter=EPOCHS,
    n_iter_no_change=EPOCHS,
)


@dataclass(frozen=True)
class Split:
    """Features and outcomes. The skin score is scaled to the training patients' range."""

    train: np.ndarray
    test: np.ndarray
    train_died: np.ndarray
    test_died: np.ndarray

    def for_network(self) -> Split:
        """The training patients alone, the last fifth of them set aside for validation."""
        return Split(
            *train_test_split(self.train, self.train_died, test_size=TEST_SHARE, shuffle=False)
        )


def split(cohort: pd.DataFrame, model: int, share: float, seed: int) -> Split:
    """A random split, not stratified, of Model 1's or Model 2's two features."""
    features = np.column_stack([cohort["mrss"], cohort["who_fc"] >= model]).astype(float)
    died = cohort["died_5y"].to_numpy(dtype=int)
    train, test, *outcomes = train_test_split(features, died, test_size=share, random_state=seed)
    scaler = MinMaxScaler().fit(train)
    return Split(scaler.transform(train), scaler.transform(test), *outcomes)


def other_algorithms(depth: int) -> list[Algorithm]:
    """The six, with the settings that the paper gives and their libraries' defaults otherwise."""
    boosting: dict[str, Any] = {"n_estimators": TREES, "learning_rate": 1.0}
    settings: dict[str, dict[str, Any]] = {
        "decision_tree": {"criterion": "entropy", "max_depth": depth, "min_samples_leaf": 1},
        "adaboost": boosting | {"estimator": DecisionTreeClassifier(max_depth=depth)},
        "random_forest": {"n_estimators": TREES, "max_depth": depth},
        "gradient_boosting": boosting | {"max_depth": depth},
        "xgboost": boosting | {"max_depth": None},
        "logistic": {},
    }
    return [ALGORITHMS[name].fixed(**chosen) for name, chosen in settings.items()]


def held_out_risks(
    fitting: Split, test: np.ndarray, algorithms: Sequence[Algorithm], seed: int
) -> dict[str, np.ndarray]:
    """Each algorithm's risks for `test`, after training on the split's training patients."""
    recipe = Recipe(lambda rows, died, _: Prepared(rows, died, np.asarray), False, False)
    models = fit_each(fitting.train, fitting.train_died, algorithms, recipe, seed)
    return {item.name: model.risk(test) for item, model in zip(algorithms, models, strict=True)}


def tune_network(data: Split) -> tuple[Algorithm, int]:
    """The learning rate and the seed of the starting weights with the lowest validation loss.

    The paper gives neither. From some starts all three hidden units fall silent.
    """
    fitting = data.for_network()

    def loss(candidate: tuple[Algorithm, int]) -> float:
        risks = held_out_risks(fitting, fitting.test, [candidate[0]], candidate[1])
        return log_loss(fitting.test_died, risks[NETWORK.name])

    networks = [NETWORK.fixed(learning_rate_init=rate) for rate in LEARNING_RATES]
    return min(product(networks, range(STARTS)), key=loss)


def study() -> pd.DataFrame:
    """The simulated study's patients."""
    return pd.DataFrame(store.read_json("methods-ssc-cohort", "study.json"))
