"""A model whose level and strength were refitted to a centre's outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from prognostica.data.fields import Field
from prognostica.models.core.model import RISKS, Evidence, Explanation, RiskModel
from prognostica.models.core.saved.calibration import Calibration, log_odds, risk_frame
from prognostica.models.core.saved.retrained import Retrained
from prognostica.models.core.stored import Data, number, text
from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit

if TYPE_CHECKING:
    from prognostica.models.core.equations.statement import Statement


@dataclass(frozen=True)
class Recalibrated(RiskModel):
    """A model that passes another's risks through a calibration."""

    form: ClassVar[str] = "recalibrated"
    base: RiskModel
    calibration: Calibration
    event_shares: tuple[str, ...]
    """The base's shares that add up to its risk."""
    evidence: Evidence
    average: float

    @property
    def inputs(self) -> Mapping[str, str]:
        return self.base.inputs

    @property
    def has_interval(self) -> bool:
        return self.base.has_interval

    @property
    def stand_ins(self) -> Mapping[str, str]:
        return self.base.stand_ins

    @property
    def quick_to_explain(self) -> int | None:
        return self.base.quick_to_explain

    def usual_answers(self, patient: pd.DataFrame, names: Sequence[str]) -> dict[str, pd.Series]:
        return self.base.usual_answers(patient, names)

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """The base's interval, which allows for blanks, widened by the calibration's own."""
        before = self.base.predict(values)
        old, low, high = log_odds(before[RISKS].to_numpy(dtype=float)).T
        risk = expit(self.calibration.apply(old))
        added = Z * np.sqrt(self.calibration.variance(old))
        below, above = np.hypot(self.calibration.slope * np.array([old - low, high - old]), added)
        after = risk_frame(risk, below, above, values.index)
        # Outcomes on the same side of the risk keep the base's proportions among themselves.
        shares = before.drop(columns=RISKS).clip(lower=1e-12)
        events = shares.columns.isin(self.event_shares)
        for side, total in ((events, risk), (~events, 1 - risk)):
            parts = shares.loc[:, side]
            after = (
                after.join(parts.mul(total / parts.sum(axis=1), axis=0)) if side.any() else after
            )
        return after

    def explain(self, values: pd.DataFrame) -> Explanation:
        """The base's SHAP values, all stretched by one factor so that they reach the new risk."""
        before = self.base.explain(values)
        moved = before.contributions.sum(axis=1).to_numpy()
        # Where effects cancel, the secant of the calibration curve becomes its tangent.
        moved = np.where(np.abs(moved) < 1e-9, 1e-9, moved)
        baseline = self._risk(np.array(before.baseline))
        stretch = (self._risk(before.baseline + moved) - baseline) / moved
        return Explanation(float(baseline), before.contributions.mul(stretch, axis=0), before.start)

    def _risk(self, old: np.ndarray) -> np.ndarray:
        return expit(self.calibration.apply(log_odds(old)))

    def in_full(self, fields: Sequence[Field]) -> Statement | None:
        from prognostica.models.core.equations.statement import state_retrained

        base = self.base
        return (
            state_retrained(base, fields, self.calibration) if isinstance(base, Retrained) else None
        )

    def describe(self) -> str:
        fitted = self.calibration
        return f"Log-odds = {fitted.intercept:.3f} + {fitted.slope:.3f} × the original log-odds."

    def to_data(self) -> Data:
        """The base is copied in whole, so that no later built-in model can change the risks."""
        return {
            "base_form": self.base.form,
            "base": self.base.to_data(),
            "calibration": asdict(self.calibration),
            "event_shares": list(self.event_shares),
            "average": self.average,
        }

    @classmethod
    def from_data(cls, data: Data, base: RiskModel, evidence: Evidence) -> Recalibrated:
        """The inverse of `to_data`, given the model that its "base" describes."""
        return cls(
            base,
            Calibration.from_data(data["calibration"]),
            tuple(map(text, data["event_shares"])),
            evidence,
            number(data["average"], 0, 1),
        )
