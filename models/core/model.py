"""What every model of risk can do, whether it is built in or a centre's own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np
import pandas as pd

from prognostica.models.core.shapley import coalitions
from prognostica.models.core.stored import Data

if TYPE_CHECKING:
    from prognostica.data.fields import Field
    from prognostica.models.core.equations.statement import Statement
    from prognostica.models.core.saved.calibration import Calibration

RISKS = ["risk", "risk_low", "risk_high"]


@dataclass(frozen=True)
class Evidence:
    """What a number rests on. Every result, printout and command shows the label."""

    kind: Literal["real", "published", "local"]
    label: str
    detail: str
    """A few sentences. The last says what has not been shown of the model."""

    @property
    def caveat(self) -> str:
        """That last sentence."""
        return self.detail.rpartition(". ")[2]


@dataclass(frozen=True)
class Explanation:
    """SHAP values on the risk scale: `baseline` plus a row of `contributions` is its risk."""

    baseline: float
    contributions: pd.DataFrame
    """One column per driver, named in a clinician's words; the index is that of the input."""
    start: str = "Average patient"
    """Whose risk `baseline` is."""


class RiskModel(ABC):
    """In each method, `values` holds parsed fields and the condition's derived columns."""

    form: ClassVar[str] = "built_in"
    """How a model file names this kind of model."""
    evidence: Evidence
    average: float
    """The share of the model's own study or cohort with the outcome. NaN if not known."""

    @property
    @abstractmethod
    def inputs(self) -> Mapping[str, str]:
        """The label of each field that moves the risk, by name."""

    @abstractmethod
    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """The columns RISKS and any of `Condition.shares`, on the same index."""

    @abstractmethod
    def to_data(self) -> Data:
        """The whole model as plain values and arrays, to be saved."""

    def explain(self, values: pd.DataFrame) -> Explanation:
        """What moved each row's risk, where leaving an input out means leaving it blank."""
        members, weights = coalitions(len(self.inputs))
        names = np.array(list(self.inputs))
        risks = [
            self.predict(values.assign(**dict.fromkeys(names[known == 0], np.nan)))["risk"]
            for known in members
        ]
        effects = np.column_stack(risks) @ weights
        labels = list(self.inputs.values())
        return Explanation(float(risks[0].iloc[0]), pd.DataFrame(effects, values.index, labels))

    @property
    def has_interval(self) -> bool:
        """Whether its source gives one. If not, `risk_low` and `risk_high` are NaN."""
        return True

    @property
    def stand_ins(self) -> Mapping[str, str]:
        """The derived column that is read in place of each blank field that has one."""
        return {}

    @property
    def quick_to_explain(self) -> int | None:
        """How many rows a shared server should explain at once, if not any number."""
        return None

    def usual_answers(self, patient: pd.DataFrame, names: Sequence[str]) -> dict[str, pd.Series]:
        """The share of such patients with each value of these inputs, where the model knows it."""
        return {}

    def trained_on(self, values: pd.DataFrame) -> np.ndarray:
        """Marks the rows that are known to be among the built-in model's training cases."""
        return np.zeros(len(values), dtype=bool)

    def held_out_risk(self, values: pd.DataFrame) -> np.ndarray:
        """Risks to judge the model by. That of a training case is held out, or else NaN."""
        return np.asarray(self.predict(values)["risk"])

    def recalibrated(
        self, calibration: Calibration, average: float, event_shares: tuple[str, ...]
    ) -> RiskModel:
        """The model with this calibration. `event_shares` are the shares that make up its risk."""
        from prognostica.models.core.saved.recalibrated import Recalibrated

        return Recalibrated(self, calibration, event_shares, self.evidence, average)

    def in_full(self, fields: Sequence[Field]) -> Statement | None:
        """Its equation, coefficients and ratios, if it is a regression or points model."""
        return None

    def describe(self) -> str:
        """The model in a sentence or two, for a report."""
        return f"{self.evidence.detail} Its inputs: {'; '.join(self.inputs.values())}."
