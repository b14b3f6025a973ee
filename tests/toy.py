"""A plain logistic condition, declared as docs/architecture.md says."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Condition, Criterion, Outcome
from prognostica.models.core.model import Evidence, RiskModel
from prognostica.models.core.stored import numbers

EVIDENCE = Evidence("published", "Invented", "No patient stands behind these figures.")
TYPICAL = {"age": 60, "smoker": 0.3}


@dataclass(frozen=True)
class Logistic(RiskModel):
    coefficients: np.ndarray
    evidence: Evidence = EVIDENCE
    average: float = 0.3

    @property
    def inputs(self):
        return {"age": "Age", "smoker": "Smoker"}

    def predict(self, values):
        intercept, *slopes = self.coefficients
        log_odds = intercept + values[list(TYPICAL)].fillna(TYPICAL) @ slopes
        limits = {"risk": 0, "risk_low": -0.5, "risk_high": 0.5}
        return pd.DataFrame({name: expit(log_odds + by) for name, by in limits.items()})

    def to_data(self):
        return {"coefficients": self.coefficients}

    @classmethod
    def from_data(cls, data, evidence):
        return cls(numbers(data["coefficients"], 3), evidence)


def load_model():
    return Logistic(np.array([-4.0, 0.05, 0.7]))


def example_rows(count, seed):
    random = np.random.default_rng(seed)
    ages, smokers = random.integers(30, 90, count), random.random(count) < 0.3
    rows = pd.DataFrame({"age": ages, "smoker": smokers}, dtype=float)
    return rows.assign(relapse=1.0 * (random.random(count) < load_model().predict(rows)["risk"]))


CONDITION = Condition(
    name="toy",
    title="Relapse of an invented disease",
    evidence=EVIDENCE,
    fields=(
        Field("age", "Age", Kind.NUMBER, "years", 0, 110, required=True),
        Field("smoker", "Smoker", Kind.YES_NO),
    ),
    eligibility=(Criterion("age", "it is for adults", at_least=18),),
    outcome=Outcome(Field("relapse", "Relapse", Kind.YES_NO), "Relapse within a year"),
    load_model=load_model,
    read_model=Logistic.from_data,
    example_rows=example_rows,
)
