"""An autoencoder that learns what survivors look like, and flags whoever it rebuilds badly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPRegressor

from prognostica.models.papers.ssc.design import AUTOENCODER_LAYERS as LAYERS
from prognostica.models.papers.ssc.design import BATCH, EPOCHS, STARTS


@dataclass(frozen=True)
class Autoencoder:
    """A fitted network, with its mean squared error on survivors after each epoch."""

    network: MLPRegressor
    curves: pd.DataFrame

    def encode(self, features: np.ndarray) -> np.ndarray:
        """The narrowest layer's output: the network without its decoder."""
        layers = zip(self.network.coefs_, self.network.intercepts_, strict=True)
        for weights, bias in list(layers)[: LAYERS.index(min(LAYERS)) + 1]:
            features = np.tanh(features @ weights + bias)
        return features

    def error(self, features: np.ndarray) -> np.ndarray:
        """Each patient's reconstruction error."""
        return _error(self.network, features)


def fit_autoencoder(survivors: np.ndarray, held_out: np.ndarray, seed: int) -> Autoencoder:
    """Train on survivors' features. `held_out` is only watched, for the learning curve.

    From some starting weights the code drops an input, so the best at rebuilding the survivors
    of several starts is kept.
    """
    starts = (_train(survivors, held_out, seed + start) for start in range(STARTS))
    return min(starts, key=lambda coder: coder.error(survivors).mean())


def _train(survivors: np.ndarray, held_out: np.ndarray, seed: int) -> Autoencoder:
    # A seed, unlike a generator, would replay the same shuffle at every epoch.
    shuffling = np.random.RandomState(seed)
    network = MLPRegressor(
        hidden_layer_sizes=LAYERS,
        activation="tanh",
        alpha=0,
        batch_size=BATCH,
        random_state=shuffling,
    )
    curves = []
    for epoch in range(1, EPOCHS + 1):
        network.partial_fit(survivors, survivors)
        for part, rows in {"training": survivors, "test": held_out}.items():
            curves.append((epoch, part, _error(network, rows).mean()))
    return Autoencoder(network, pd.DataFrame(curves, columns=["epoch", "part", "loss"]))


def _error(network: MLPRegressor, features: np.ndarray) -> np.ndarray:
    return np.mean((network.predict(features) - features) ** 2, axis=1)
