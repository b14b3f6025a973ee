"""Fitted classifiers as plain arrays, so that no saved model depends on a library's internals."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from prognostica.models.core.equations.equation import cubic_term
from prognostica.models.core.stored import Data, indices, number, numbers, require
from prognostica.models.metrics.logistic import expit

MAX_TREES = 2000
MAX_DEPTH = 100
MAX_UNITS = 1024
MAX_LAYERS = 10
# Trees are walked for about this many (row, tree) pairs at once, which stays in the CPU's cache.
WALKED_AT_ONCE = 30_000
ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda x: np.maximum(x, 0),
    "tanh": np.tanh,
}


@dataclass(frozen=True)
class Network:
    """Dense layers ending in one log-odds. Logistic regression is the case of one layer."""

    weights: list[np.ndarray]
    biases: list[np.ndarray]
    activation: str = "relu"

    def probability(self, features: np.ndarray) -> np.ndarray:
        """The uncalibrated probability of the outcome."""
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            features = ACTIVATIONS[self.activation](features @ weights + biases)
        return expit(features @ self.weights[-1][:, 0] + self.biases[-1][0])

    @classmethod
    def from_data(cls, data: Data, width: int) -> Network:
        """A network over this many features."""
        biases = [numbers(layer, None) for layer in data["biases"]]
        sizes = [width, *map(len, biases)]
        require(0 < len(biases) <= MAX_LAYERS and max(sizes) <= MAX_UNITS, "network size")
        require(sizes[-1] == 1 and data["activation"] in ACTIVATIONS, "network form")
        layers = zip(data["weights"], pairwise(sizes), strict=True)
        return cls([numbers(layer, *shape) for layer, shape in layers], biases, data["activation"])


@dataclass(frozen=True)
class NaiveBayes:
    """Independent normal features. The first row is for patients without the outcome."""

    means: np.ndarray
    variances: np.ndarray
    prior_log_odds: float

    def probability(self, features: np.ndarray) -> np.ndarray:
        """The uncalibrated probability of the outcome."""
        without, with_outcome = (
            -0.5 * (np.log(variance) + (features - mean) ** 2 / variance).sum(axis=1)
            for mean, variance in zip(self.means, self.variances, strict=True)
        )
        return expit(self.prior_log_odds + with_outcome - without)

    @classmethod
    def from_data(cls, data: Data, width: int) -> NaiveBayes:
        """A classifier over this many features."""
        variances = numbers(data["variances"], 2, width)
        require((variances > 1e-30).all(), "variances")
        return cls(numbers(data["means"], 2, width), variances, number(data["prior_log_odds"]))


@dataclass(frozen=True)
class Trees:
    """Trees whose leaves add up to a probability, or to log-odds where `boosted`.

    Nodes of all trees are numbered together. A row moves to a node's second child if its feature,
    in single precision, is above the threshold. A leaf is both of its own children.
    """

    roots: np.ndarray
    children: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray
    offset: float = 0.0
    boosted: bool = False

    def probability(self, features: np.ndarray) -> np.ndarray:
        """The uncalibrated probability of the outcome."""
        # An explanation asks about the same rows many times over.
        features, row_of = np.unique(features, axis=0, return_inverse=True)
        step = max(1, WALKED_AT_ONCE // len(self.roots))
        total = np.full(len(features), self.offset)
        for start in range(0, len(features), step):
            rows = slice(start, start + step)
            total[rows] += self.value[self.leaves(features[rows])].sum(axis=1)
        return (expit(total) if self.boosted else total.clip(0, 1))[row_of]

    def leaves(self, features: np.ndarray) -> np.ndarray:
        """The leaf that each row reaches in each tree."""
        flat = features.astype(np.float32).astype(float).ravel()
        row_starts = np.arange(len(features))[:, None] * features.shape[1]
        nodes = np.tile(self.roots, (len(features), 1))
        for _ in range(self.depth):
            above = flat.take(row_starts + self.feature.take(nodes)) > self.threshold.take(nodes)
            nodes = self.children.take(2 * nodes + above)
        return nodes

    @cached_property
    def depth(self) -> int:
        """The most splits between a root and a leaf."""
        nodes = self.roots
        for depth in range(MAX_DEPTH):
            splits = nodes[(self.children[nodes] != nodes[:, None]).any(axis=1)]
            if not len(splits):
                return depth
            nodes = np.unique(self.children[splits])
        raise ValueError("a tree is too deep, or loops")

    @classmethod
    def from_data(cls, data: Data, width: int) -> Trees:
        """Trees over this many features."""
        value = numbers(data["value"], None)
        size = len(value)
        trees = cls(
            indices(data["roots"], size, None),
            indices(data["children"], size, size, 2),
            indices(data["feature"], width, size),
            numbers(data["threshold"], size),
            value,
            number(data["offset"]),
            data["boosted"],
        )
        require(isinstance(trees.boosted, bool), "boosted")
        require(len(trees.roots) <= MAX_TREES and trees.depth < MAX_DEPTH, "too many trees")
        return trees


@dataclass(frozen=True)
class Regression:
    """Logistic or Cox regression on the features, then on a spline term of each that is `bent`."""

    weights: np.ndarray
    intercept: float
    """For Cox regression, the logarithm of the baseline cumulative hazard at the horizon."""
    bent: np.ndarray
    knots: np.ndarray
    cox: bool

    @staticmethod
    def terms(features: np.ndarray, bent: np.ndarray, knots: np.ndarray) -> np.ndarray:
        """What the weights multiply."""
        return np.hstack([features, cubic_term(features[:, bent], *knots.T)])

    def probability(self, features: np.ndarray) -> np.ndarray:
        """The risk of the outcome."""
        linear = self.terms(features, self.bent, self.knots) @ self.weights + self.intercept
        return -np.expm1(-np.exp(np.minimum(linear, 10))) if self.cox else expit(linear)

    @classmethod
    def from_data(cls, data: Data, width: int) -> Regression:
        """A regression over this many features."""
        bent, knots = np.empty(0, dtype=int), np.empty((0, 3))
        if len(data["bent"]):
            bent = indices(data["bent"], width, None)
            knots = numbers(data["knots"], len(bent), 3)
        require((np.diff(knots) > 1e-9).all() and isinstance(data["cox"], bool), "regression")
        weights = numbers(data["weights"], width + len(bent))
        return cls(weights, number(data["intercept"]), bent, knots, data["cox"])


Classifier = Network | NaiveBayes | Trees | Regression
FORMS: dict[str, type[Classifier]] = {
    "network": Network,
    "naive_bayes": NaiveBayes,
    "trees": Trees,
    "regression": Regression,
}


def classifier_to_data(classifier: Classifier) -> Data:
    """A classifier as plain data."""
    form = next(name for name, kind in FORMS.items() if isinstance(classifier, kind))
    return {"form": form, **asdict(classifier)}


def classifier_from_data(data: Data, width: int) -> Classifier:
    """The classifier, over this many features, that plain data describes."""
    return FORMS[data["form"]].from_data(data, width)
