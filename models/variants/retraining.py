"""Learning from a centre's variants, by updating the built-in model's posterior.

This needs built files alone. The built-in estimates already hold all that the sources say; the
kernel, less the features that are others' data, decides how far each new report's surprise spreads.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.store import read_arrays, read_json
from prognostica.models.core.model import Evidence
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.labels import classes_named
from prognostica.models.variants.score_table import ScoreTable, load_built_in
from prognostica.models.variants.severity import process
from prognostica.models.variants.severity.features import load_features
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.severity.link import Link
from prognostica.models.variants.severity.tabulate import batches, probabilities
from prognostica.models.variants.updating import MAX_VARIANTS

LOCAL_DRIVER = "This centre's variants"
# An assumption: a centre's grades may differ from the sources' in level and in slope, each with
# a standard deviation of about 0.3.
_CENTRE_VARIANCE = 0.1
_BATCH = 500


@dataclass(frozen=True)
class _Posterior:
    """The built-in model. Estimates are rows of means and of variances, with one column a cell."""

    training: np.ndarray
    noise: np.ndarray
    report_noise: float
    weights: np.ndarray
    link: Link
    fitted: np.ndarray
    held_out: np.ndarray
    """As `fitted`, but each training variant is estimated from all the others."""


class UpdatedPosterior:
    """The built-in model, having seen a report of each of some new variants."""

    def __init__(self, gene: Gene, reported: np.ndarray, grade: np.ndarray) -> None:
        self.gene = gene
        self._base = base = _posterior(gene)
        self._seen = np.concatenate([base.training, reported])
        # The centre's own level and slope apply to its reports, and not to the sources'.
        self._centre = self._centre_terms(self._seen)
        self._centre[: len(base.training)] = 0
        signal = self._covariance(self._seen, self._centre)
        noise = np.append(base.noise, np.full(len(reported), base.report_noise))
        self._root = process.factorise(signal, noise)
        surprise = np.zeros(len(self._seen), dtype=np.float32)
        surprise[len(base.training) :] = grade - process.MIDDLE_GRADE - base.fitted[0, reported]
        self._surprise = process.whiten(self._root, surprise)

    def risk(self, values: pd.DataFrame) -> np.ndarray:
        """Risks to judge the model by: none draws on the variant's own label in the sources."""
        cell, repeat = np.unique_inverse(cell_of(values))
        return self._base.link.risk(*self._update(cell, self._base.held_out))[repeat]

    def table(self, evidence: Evidence) -> ScoreTable:
        """Every substitution's score. The centre's effect is one more driver, after the others."""
        gene = self.gene
        built_in = load_built_in(gene)
        mean, variance = self._update(np.concatenate(batches(gene)), self._base.fitted)
        scores = probabilities(gene, self._base.link, mean, variance)
        return replace(
            built_in,
            evidence=evidence,
            risk=scores["risk"],
            low=scores["low"],
            high=scores["high"],
            p_mild=scores["p_mild"],
            contributions={**built_in.contributions, LOCAL_DRIVER: scores["risk"] - built_in.risk},
        )

    def _update(self, cell: np.ndarray, estimates: np.ndarray) -> np.ndarray:
        updated, known = estimates[:, cell], len(self._base.training)
        for start in range(0, len(cell), _BATCH):
            lot = slice(start, start + _BATCH)
            centre = self._centre_terms(cell[lot], estimates)
            whitened = process.whiten(self._root, self._covariance(cell[lot], centre))
            prior = process.covariance(self._base.weights, _kernel(self.gene).diagonal(cell[lot]))
            before = prior - (whitened[:known] ** 2).sum(axis=0)
            after = before + (centre**2).sum(axis=1) - (whitened[known:] ** 2).sum(axis=0)
            updated[0, lot] += self._surprise @ whitened
            # Doubt about the centre's own level must not blur a model that learned nothing.
            updated[1, lot] *= np.minimum(after / before, 1)
        return updated

    def _covariance(self, cell: np.ndarray, centre: np.ndarray) -> np.ndarray:
        lots = (cell[start : start + _BATCH] for start in range(0, len(cell), _BATCH))
        stacks = (_kernel(self.gene).stack(lot, self._seen) for lot in lots)
        shared = np.vstack([process.covariance(self._base.weights, stack) for stack in stacks])
        return shared + centre @ self._centre.T

    def _centre_terms(self, cell: np.ndarray, estimates: np.ndarray | None = None) -> np.ndarray:
        mean = (self._base.fitted if estimates is None else estimates)[0, cell]
        terms = np.sqrt(_CENTRE_VARIANCE) * np.column_stack([np.ones(len(cell)), mean])
        return terms.astype(np.float32)


def fit(
    gene: Gene, values: pd.DataFrame, severity: pd.Series, without: pd.DataFrame | None = None
) -> UpdatedPosterior:
    """Update the built-in model with each row's `position`, `mutant` and severity.

    A severity is text such as "mild" or "mild/moderate". Patients with the same variant count as
    one report, of their mean grade. Reports of the variants in `without` are ignored, and so are
    those of the built-in model's own variants, which may be the very reports that it learned from.
    """
    grades = {text: np.mean(classes_named(text)) for text in severity.unique()}
    reports = severity.map(grades).astype(float).groupby(cell_of(values)).mean()
    reports = reports.drop(_posterior(gene).training, errors="ignore")
    if without is not None:
        reports = reports.drop(cell_of(without), errors="ignore")
    if len(reports) > MAX_VARIANTS:
        raise InputError(
            f"Retraining takes at most {MAX_VARIANTS:,} new missense variants, "
            "more than have ever been reported. Check the file."
        )
    return UpdatedPosterior(gene, reports.index.to_numpy(), reports.to_numpy())


@cache
def _kernel(gene: Gene) -> Kernel:
    return Kernel(gene, load_features(gene))


@cache
def _posterior(gene: Gene) -> _Posterior:
    arrays = read_arrays(gene.target("scores"), "posterior.npz")
    settings = read_json(gene.target("scores"), "posterior.json")
    training = np.flatnonzero(load_built_in(gene).in_training)
    fitted = np.array([arrays["mean"], arrays["variance"]], dtype=float)
    held_out = fitted.copy()
    held_out[:, training] = arrays["held_out_mean"], arrays["held_out_variance"]
    return _Posterior(
        training,
        noise=arrays["noise"].astype(float),
        report_noise=settings["report_noise"],
        weights=np.array([settings["weights"][name] for name in _kernel(gene).terms]),
        link=Link(**settings["link"]),
        fitted=fitted,
        held_out=held_out,
    )
