"""What is particular to F8: a local model is a whole table of scores."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.models.core.saved.calibration import Calibration
from prognostica.models.core.saved.recalibrated import Recalibrated
from prognostica.models.core.stored import Data
from prognostica.models.validation.cohort import Cohort
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import BUILT_IN, SHAPE, cells, load_built_in

_OF_RESIDUE = (
    *("area", "exposure", "phi", "psi", "hydrophobicity", "degree", "betweenness", "closeness"),
    *("constraint", "pagerank", "authority", "core"),
)
PAPER_FIELDS = tuple(Field(name, name, Kind.NUMBER) for name in (*_OF_RESIDUE, "distance"))
"""The kinds of feature that the paper gave its classifiers."""


def paper_features(values: pd.DataFrame) -> pd.DataFrame:
    """Each variant's PAPER_FIELDS, blank outside the structure."""
    from prognostica.models.variants.amino_acids import distances
    from prognostica.models.variants.reference import AMINO_ACIDS, load_reference

    features = load_residues().loc[values["position"], list(_OF_RESIDUE)].set_axis(values.index)
    rows, mutants = cells(values)
    original = np.array([AMINO_ACIDS.index(letter) for letter in load_reference().protein])
    return features.astype(float).assign(distance=distances()[original[rows], mutants])


def in_training(values: pd.DataFrame) -> np.ndarray:
    """Marks the variants that the built-in model trained on. Other rows are never marked."""
    if "mutant" not in values:
        return np.zeros(len(values), dtype=bool)
    return load_built_in().in_training[cells(values)]


def retrain(
    cohort: Cohort, tested: pd.DataFrame | None
) -> tuple[Callable[[pd.DataFrame], np.ndarray], Callable[[float], Data]]:
    """The built-in method refitted with a centre's reports: its risks, and its saved form."""
    from prognostica.models.variants import retraining

    names = np.array([level.name for level in cohort.condition.outcome.field.choices])
    fitted = retraining.fit(
        cohort.values, pd.Series(names[cohort.level], cohort.values.index), tested
    )
    average = cohort.events / cohort.cases
    return fitted.risk, lambda _: replace(fitted.table(BUILT_IN), average=average).to_data()


def recalibrated_data(calibration: Calibration, average: float) -> Data:
    """The built-in table with every score recalibrated. The grey zone spans the same risks."""
    base = load_built_in()
    scored = np.nonzero(~np.isnan(base.risk))
    every = pd.DataFrame({"position": scored[0] + 1, "mutant": scored[1]})
    model = Recalibrated(base, calibration, ("p_severe",), base.evidence, average)
    predicted, explained = model.predict(every), model.explain(every)

    def grid(column: pd.Series) -> np.ndarray:
        array = np.full(SHAPE, np.nan)
        array[scored] = column
        return array

    return replace(
        base,
        risk=grid(predicted["risk"]),
        low=grid(predicted["risk_low"]),
        high=grid(predicted["risk_high"]),
        p_mild=grid(predicted["p_mild"]),
        contributions={name: grid(effect) for name, effect in explained.contributions.items()},
        baseline=explained.baseline,
        average=average,
    ).to_data()
