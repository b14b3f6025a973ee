"""What the two FVIII assays say, apart from the risk."""

import numpy as np
import pandas as pd

from prognostica.data.values import first_true
from prognostica.models.core.condition import Conventions

SEVERE_BELOW = 1.0
MODERATE_UP_TO = 5.0
MILD_UP_TO = 40.0
DISCREPANT_BEYOND = 2.0
"""ISTH-SSC: a one-stage result more than twice, or less than half, the chromogenic one."""


def interpret_assays(values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """The severity class, by the chromogenic assay as in the paper, and any discrepancy."""
    one_stage = values["fviii_one_stage"].to_numpy(dtype=float)
    chromogenic = values["fviii_chromogenic"].to_numpy(dtype=float)
    classes = {
        "Severe": chromogenic < SEVERE_BELOW,
        "Moderate": chromogenic <= MODERATE_UP_TO,
        "Mild": chromogenic <= MILD_UP_TO,
        "Above the haemophilia range": chromogenic > MILD_UP_TO,
        "Needs the chromogenic assay": ~np.isnan(one_stage),
    }
    discrepancies = {
        "Yes: one-stage is over twice chromogenic": one_stage > DISCREPANT_BEYOND * chromogenic,
        "Yes: one-stage is under half of chromogenic": one_stage * DISCREPANT_BEYOND < chromogenic,
        "No": ~np.isnan(one_stage + chromogenic),
    }
    return pd.DataFrame(
        {"severity_class": first_true(classes), "assay_discrepancy": first_true(discrepancies)},
        index=values.index,
    )


def contradicts_severity(values: pd.DataFrame) -> np.ndarray:
    """Whether no assay that was given lies in the stated class. Either may have set the class."""
    names = ("severity", "fviii_one_stage", "fviii_chromogenic")
    severity, *levels = (values[name].to_numpy(dtype=float) for name in names)
    too_low = (severity == 0) & (np.fmax(*levels) <= MODERATE_UP_TO)
    too_high = (severity == 1) & (np.fmin(*levels) > MODERATE_UP_TO)
    return too_low | too_high
