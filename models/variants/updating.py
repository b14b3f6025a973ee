"""Retraining on a centre's variants: the built-in method, and the paper's features for others."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Refit, Retraining
from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import RiskModel
from prognostica.models.validation.cohort import Cohort
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import cells

MAX_VARIANTS = 5_000
_OF_RESIDUE = (
    *("area", "exposure", "phi", "psi", "hydrophobicity", "degree", "betweenness", "closeness"),
    *("constraint", "pagerank", "authority", "core"),
)


def paper_features(gene: Gene, values: pd.DataFrame) -> pd.DataFrame:
    """The kinds of feature that the paper gave its classifiers, blank outside the structure."""
    from prognostica.models.variants.amino_acids import distances

    features = load_residues(gene).loc[values["position"], list(_OF_RESIDUE)].set_axis(values.index)
    rows, mutants = cells(values)
    original = np.array([AMINO_ACIDS.index(letter) for letter in gene.reference.protein])
    return features.astype(float).assign(distance=distances()[original[rows], mutants])


def add_variants(
    gene: Gene, cohort: Cohort, tested: pd.DataFrame | None
) -> tuple[Callable[[pd.DataFrame], np.ndarray], Callable[[], RiskModel]]:
    """The built-in method refitted with a centre's reports: its held-out risks, and its table."""
    from prognostica.models.variants import retraining

    names = np.array([level.name for level in cohort.condition.outcome.field.choices])
    fitted = retraining.fit(
        gene, cohort.values, pd.Series(names[cohort.level], cohort.values.index), tested
    )
    average = cohort.events / cohort.cases
    return fitted.risk, lambda: replace(fitted.table(gene.evidence), average=average)


def how_to_retrain(gene: Gene) -> Retraining:
    """What a centre's variants of this gene can be used to fit."""
    return Retraining(
        fields=tuple(Field(name, name, Kind.NUMBER) for name in (*_OF_RESIDUE, "distance")),
        features=Deferred(f"{__name__}:paper_features", (gene,)),
        barred="Sees only your variants",
        refit=Refit(
            "variants_added",
            "Built-in method, with your new variants added",
            Deferred(f"{__name__}:add_variants", (gene,)),
            MAX_VARIANTS,
        ),
    )
