"""Exact interventional SHAP values of the risk, over groups of inputs.

A coalition's worth is the mean risk over background variants, each given the coalition's inputs
from the variant to be explained. Every term of the kernel is a product of factors that each
belong to one driver, so the estimates for all such hybrids are one matrix product.
"""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from prognostica.models.variants.severity.kernel import (
    NEIGHBOUR_FACTORS,
    SCAN_FACTORS,
    Kernel,
    product,
)
from prognostica.models.variants.severity.process import CONSTANT_VARIANCE, GaussianProcess

FACTORS_BY_DRIVER = {
    "conservation": ("conservation", "tolerance"),
    "burial": ("burial",),
    "change": ("change", "new_residue"),
    "measured": SCAN_FACTORS,
    "neighbours": NEIGHBOUR_FACTORS,
    "exon_edge": ("exon_edge",),
    # This driver also holds the estimate's variance, which draws the risk towards 50%.
    "uncertainty": ("same_part", "unfolded"),
}
BACKGROUND_SIZE = 64


class Explainer:
    """Explains a fitted model against training variants that span its risks evenly."""

    def __init__(self, kernel: Kernel, model: GaussianProcess, training: np.ndarray) -> None:
        self._kernel, self._model, self._training = kernel, model, training
        used = set(chain(*kernel.terms.values()))
        self.drivers = [name for name, own in FACTORS_BY_DRIVER.items() if used.intersection(own)]
        self._bit = {
            factor: 1 << at
            for at, name in enumerate(self.drivers)
            for factor in FACTORS_BY_DRIVER[name]
        }
        mean, variance = model.estimate(kernel.stack(training, training), kernel.diagonal(training))
        risk = model.link.risk(mean, variance)
        ranks = (np.arange(BACKGROUND_SIZE) + 0.5) * len(training) / BACKGROUND_SIZE
        chosen = np.argsort(risk, kind="stable")[ranks.astype(int)]
        self.background = training[chosen]
        self.baseline = float(risk[chosen].mean())
        self._variance = variance[chosen]
        self._factors = kernel.factors(self.background, training)

    def explain(self, cell: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """One row per driver, one column per variant."""
        own = self._kernel.factors(cell, self._training)
        coalitions = 1 << len(self.drivers)
        parts: dict[tuple[str, ...], np.ndarray] = {}
        worth = np.empty((coalitions, len(cell)))
        for coalition in range(coalitions):
            mean = np.full((len(cell), BACKGROUND_SIZE), CONSTANT_VARIANCE * self._model.dual.sum())
            for weight, (name, term) in zip(
                self._model.weights, self._kernel.terms.items(), strict=True
            ):
                given = tuple(factor for factor in term if self._bit[factor] & coalition)
                if (name, *given) not in parts:
                    parts[name, *given] = weight * self._hybrids(own, term, given)
                mean += parts[name, *given]
            spread = variance[:, None] if self._bit["unfolded"] & coalition else self._variance
            worth[coalition] = self._model.link.risk(mean, spread).mean(axis=1)
        return _shapley_values(worth, len(self.drivers))

    def _hybrids(
        self, own: Mapping[str, np.ndarray], term: tuple[str, ...], given: tuple[str, ...]
    ) -> np.ndarray:
        rest = self._model.dual[None]
        if others := [factor for factor in term if factor not in given]:
            rest = rest * product(self._factors, others)
        return product(own, given) @ rest.T if given else rest.sum(axis=1)


def _shapley_values(worth: np.ndarray, drivers: int) -> np.ndarray:
    """From each coalition's worth, in a row numbered by its members' bits, to each driver's share.

    The library sees one case, whose inputs say which drivers are given, with an output per variant.
    """
    import shap

    bits, everyone = 1 << np.arange(drivers), np.ones((1, drivers))
    explainer = shap.ExactExplainer(lambda given: worth[given.astype(int) @ bits], 0 * everyone)
    return np.asarray(explainer(everyone, silent=True).values).reshape(drivers, -1)
