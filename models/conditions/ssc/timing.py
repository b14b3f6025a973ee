"""How age, age at onset and time since onset bear on each other, and the period of a risk."""

import numpy as np
import pandas as pd

from prognostica.models.conditions.ssc.fields import HORIZON
from prognostica.models.core.condition import Contradiction, Conventions
from prognostica.models.core.model import RiskModel

STAND_INS = {"age_at_onset": "implied_age_at_onset", "years_since_onset": "at_onset"}


def imply_onset(values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """The columns of STAND_INS. With no time since onset, the patient is taken to be at onset."""
    implied = values["age"] - values["years_since_onset"].fillna(0)
    return pd.DataFrame({"implied_age_at_onset": implied, "at_onset": 0.0})


def risk_period(model: RiskModel, values: pd.DataFrame) -> pd.DataFrame:
    """The time that each row's risk covers, in words."""
    counted = values["years_since_onset"] * ("years_since_onset" in model.inputs)
    remaining, row_of = np.unique_inverse((HORIZON - counted.fillna(0)).round(2))
    periods = [
        "All five years from onset"
        if years == HORIZON
        else f"The remaining {years:g} year{'s' * int(years != 1)}, for a patient alive now"
        for years in remaining
    ]
    return pd.DataFrame({"risk_period": pd.array(periods, "str").take(row_of)}, values.index)


# Ages are usually given in completed years, so a difference of two can be out by a year.
def _onset_is_later(values: pd.DataFrame) -> pd.Series:
    return values["age_at_onset"] - values["age"] >= 1


def _onset_is_too_early(values: pd.DataFrame) -> pd.Series:
    return values["age"] - values["age_at_onset"] >= HORIZON + 1


def _times_disagree(values: pd.DataFrame) -> pd.Series:
    return (values["age"] - values["age_at_onset"] - values["years_since_onset"]).abs() >= 1.5


CONTRADICTIONS = (
    Contradiction("age_at_onset", _onset_is_later, "it is later than the patient's age"),
    Contradiction(
        "age_at_onset",
        _onset_is_too_early,
        "with this age, onset was over five years ago, and the outcome is death within five",
    ),
    Contradiction(
        "years_since_onset", _times_disagree, "it does not agree with the age and the age at onset"
    ),
)
