"""A model whose level and strength were refitted to a centre's outcomes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from prognostica.models.core.condition import Condition, Evidence, Explanation, RiskModel
from prognostica.models.core.grid import GridModel
from prognostica.models.core.saved.calibration import Calibration, log_odds, risk_frame
from prognostica.models.core.scoring import RISKS
from prognostica.models.core.stored import Data, number, text
from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit


@dataclass(frozen=True)
class Recalibrated:
    """A RiskModel that passes another's risks through a calibration."""

    base: RiskModel
    calibration: Calibration
    event_shares: tuple[str, ...]
    """The base's shares that add up to its risk."""
    evidence: Evidence
    average: float

    @property
    def inputs(self) -> tuple[str, ...]:
        """Names of the fields that move the risk."""
        return self.base.inputs

    @property
    def stand_ins(self) -> Mapping[str, str]:
        """The derived column that is read in place of each blank field that has one."""
        return getattr(self.base, "stand_ins", {})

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
        return Explanation(float(baseline), before.contributions.mul(stretch, axis=0))

    def _risk(self, old: np.ndarray) -> np.ndarray:
        return expit(self.calibration.apply(log_odds(old)))

    @classmethod
    def from_data(cls, data: Data, evidence: Evidence) -> "Recalibrated":
        """The model that `recalibrated_data` describes."""
        return cls(
            GridModel.from_data(data["base"]),
            Calibration.from_data(data["calibration"]),
            tuple(map(text, data["event_shares"])),
            evidence,
            number(data["average"], 0, 1),
        )


def recalibrated_data(condition: Condition, calibration: Calibration, average: float) -> Data:
    """Today's built-in model is copied in whole, so that no later one can change the risks."""
    base = condition.load_model()
    assert isinstance(base, GridModel)
    return {
        "base": base.to_data(),
        "calibration": asdict(calibration),
        "event_shares": list(condition.shares)[-len(condition.outcome.events) :],
        "average": average,
    }
