"""A severity model as plain arrays, with one cell for every substitution."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from prognostica.data.store import read_arrays, read_json
from prognostica.models.core.model import Evidence, Explanation, RiskModel
from prognostica.models.core.saved.calibration import Calibration
from prognostica.models.variants.gene import Gene

DRIVER_LABELS = {
    "conservation": "Conservation across species",
    "burial": "Burial and packing in the fold",
    "change": "Size and chemistry of the change",
    "measured": "Secretion and carboxylation in cells",
    "neighbours": "Severity reported here and nearby",
    "exon_edge": "Last base of an exon (splicing)",
    "uncertainty": "Unfolded region or thin evidence",
}
# Saved values are whole ten-thousandths, which keeps files small and sums exact.
_UNITS = 10_000
_UNSCORED = -1
_PROBABILITIES = ("risk", "low", "high", "p_mild")


@dataclass(frozen=True, eq=False)
class ScoreTable(RiskModel):
    """Arrays are indexed [position - 1, index in AMINO_ACIDS].

    They hold NaN where there is no missense change: the reference residue and the start codon.
    """

    form: ClassVar[str] = "score_table"
    gene: Gene
    evidence: Evidence
    risk: np.ndarray
    """The probability of severe disease, given that the variant causes the disease."""
    low: np.ndarray
    high: np.ndarray
    """With `low`, the 95% interval of `risk`."""
    p_mild: np.ndarray
    contributions: Mapping[str, np.ndarray]
    """SHAP values by driver. With `baseline` they add up to `risk`."""
    baseline: float
    average: float
    """The share of the training variants that are severe."""
    grey_zone: tuple[float, float]
    """Risks strictly between these two get the verdict "uncertain"."""
    in_training: np.ndarray
    """The variants that the built-in model was trained on. A centre's own are never recorded."""

    @property
    def inputs(self) -> dict[str, str]:
        return {"variant": "Variant"}

    @property
    def p_severe(self) -> np.ndarray:
        """The same as `risk`."""
        return self.risk

    @property
    def p_moderate(self) -> np.ndarray:
        """What the other two classes leave."""
        return np.maximum(1 - self.risk - self.p_mild, 0)

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """The risk, its interval and the three classes, for each `position` and `mutant`."""
        columns = {
            "risk": self.risk,
            "risk_low": self.low,
            "risk_high": self.high,
            "p_mild": self.p_mild,
            "p_moderate": self.p_moderate,
            "p_severe": self.risk,
        }
        return _look_up(columns, values)

    def explain(self, values: pd.DataFrame) -> Explanation:
        """What moved each variant's risk from the baseline."""
        return Explanation(self.baseline, _look_up(self.contributions, values))

    def trained_on(self, values: pd.DataFrame) -> np.ndarray:
        return np.asarray(self.in_training[cells(values)])

    def held_out_risk(self, values: pd.DataFrame) -> np.ndarray:
        from prognostica.models.variants.held_out import held_out_risk

        return held_out_risk(values, self)

    def recalibrated(
        self, calibration: Calibration, average: float, event_shares: tuple[str, ...]
    ) -> ScoreTable:
        """A table with every score recalibrated. The grey zone spans the same risks."""
        scored = np.nonzero(~np.isnan(self.risk))
        every = pd.DataFrame({"position": scored[0] + 1, "mutant": scored[1]})
        model = super().recalibrated(calibration, average, event_shares)
        predicted, explained = model.predict(every), model.explain(every)

        def grid(column: pd.Series) -> np.ndarray:
            array = np.full(self.risk.shape, np.nan)
            array[scored] = column
            return array

        return replace(
            self,
            risk=grid(predicted["risk"]),
            low=grid(predicted["risk_low"]),
            high=grid(predicted["risk_high"]),
            p_mild=grid(predicted["p_mild"]),
            contributions={name: grid(effect) for name, effect in explained.contributions.items()},
            baseline=explained.baseline,
            average=average,
        )

    def to_data(self) -> dict[str, Any]:
        """JSON values and integer arrays, from which `from_data` restores the table."""
        data: dict[str, Any] = {
            name: _to_units(np.nan_to_num(getattr(self, name), nan=_UNSCORED / _UNITS))
            for name in _PROBABILITIES
        }
        baseline = round(self.baseline * _UNITS)
        # Rounding the running total, and ending it at the risk, keeps the sum exact.
        running = _to_units(np.nan_to_num(np.cumsum(list(self.contributions.values()), axis=0)))
        running[-1] = np.where(data["risk"] == _UNSCORED, 0, data["risk"] - baseline)
        return data | {
            "drivers": list(self.contributions),
            "contributions": np.diff(running, axis=0, prepend=0).astype(np.int16),
            "baseline": baseline,
            "average": float(self.average),
            "grey_zone": [float(limit) for limit in self.grey_zone],
            "in_training": self.in_training,
        }

    @classmethod
    def from_data(cls, gene: Gene, data: Mapping[str, Any], evidence: Evidence) -> ScoreTable:
        """The table that `to_data` described. Raises ValueError if the data are not one."""
        try:
            return cls._restore(gene, data, evidence)
        except (KeyError, TypeError, OverflowError) as error:
            raise ValueError("a part of the score table is missing or malformed") from error

    @classmethod
    def _restore(cls, gene: Gene, data: Mapping[str, Any], evidence: Evidence) -> ScoreTable:
        drivers = data["drivers"]
        if not isinstance(drivers, list) or not all(isinstance(name, str) for name in drivers):
            raise ValueError("the score table's drivers are not names")
        risk, low, high, mild = (_checked(data[name], gene.shape) for name in _PROBABILITIES)
        effects = _checked(data["contributions"], (len(set(drivers)), *gene.shape))
        baseline, average = int(_checked(data["baseline"], ())), float(data["average"])
        lower, upper = map(float, data["grey_zone"])
        scored = risk != _UNSCORED
        ordered = (low >= 0) & (low <= risk) & (risk <= high) & (high <= _UNITS)
        # The two shares were rounded separately.
        shared = (mild >= 0) & (mild + risk <= _UNITS + 1)
        explained = effects.sum(axis=0) + baseline == risk
        if not (ordered & shared & explained)[scored].all():
            raise ValueError("the score table's numbers contradict each other")
        if scored[0].any() or (scored[1:].sum(axis=1) != gene.shape[1] - 1).any():
            raise ValueError("the score table does not cover every substitution")
        if not (0 <= lower <= upper <= 1 and 0 <= average <= 1 and 0 <= baseline <= _UNITS):
            raise ValueError("the score table's limits are not probabilities")
        divisor = np.where(scored, _UNITS, np.nan)
        return cls(
            gene,
            evidence,
            risk=risk / divisor,
            low=low / divisor,
            high=high / divisor,
            p_mild=np.minimum(mild, _UNITS - risk) / divisor,
            contributions=dict(zip(drivers, effects / divisor, strict=True)),
            baseline=baseline / _UNITS,
            average=average,
            grey_zone=(lower, upper),
            in_training=_checked(data["in_training"], gene.shape).astype(bool),
        )


def load_built_in(gene: Gene) -> ScoreTable:
    """The model that ships with the product."""
    data = read_json(gene.target("scores"), "scores.json") | read_arrays(
        gene.target("scores"), "scores.npz"
    )
    data["drivers"] = [DRIVER_LABELS[name] for name in data["drivers"]]
    return ScoreTable.from_data(gene, data, gene.evidence)


def cells(values: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The index into a table's arrays of each row's `position` and `mutant`."""
    rows, columns = values["position"].to_numpy(int) - 1, values["mutant"].to_numpy(int)
    if (rows < 0).any() or (columns < 0).any():
        raise ValueError("only missense variants have a cell in the score table")
    return rows, columns


def _look_up(arrays: Mapping[str, np.ndarray], values: pd.DataFrame) -> pd.DataFrame:
    index = cells(values)
    return pd.DataFrame({name: array[index] for name, array in arrays.items()}, index=values.index)


def _to_units(values: np.ndarray) -> np.ndarray:
    return np.rint(values * _UNITS).astype(np.int16)


def _checked(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    array = np.asarray(value)
    if array.shape != shape or array.dtype.kind not in "biu":
        raise ValueError("an array of the score table has the wrong size or type")
    if array.min() < -2 * _UNITS or array.max() > 2 * _UNITS:
        raise ValueError("the score table holds a number that is out of range")
    return array.astype(np.int32)
