"""A logistic, Cox or points model: an equation, and the rule that turns its value into a risk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from prognostica.data.fields import Field, Kind
from prognostica.models.core.equations.equation import Equation
from prognostica.models.core.model import RISKS, Evidence, Explanation, RiskModel
from prognostica.models.core.stored import Data, number, numbers, require
from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit

if TYPE_CHECKING:
    from prognostica.models.core.equations.statement import Statement

KINDS = ("logistic", "cox", "points")
FILLED, POINTS = "filled_in", "total_points"
REFERENCE = "The reference patient"
NO_VALUE = "the equation has no value for these inputs, as when it divides by 0 or takes log(0)"
NO_TOTAL = "the model's table gives no risk for this total of points"
_LARGEST_LOG_HAZARD = 50.0


@dataclass(frozen=True)
class EquationModel(RiskModel):
    """Faults in its parts raise ValueError, in words for the person who typed them."""

    form: ClassVar[str] = "equation"
    kind: str
    equation: Equation
    evidence: Evidence
    average: float = np.nan
    baseline_survival: float | None = None
    """For a Cox model: at the horizon, where the equation is 0."""
    bands: np.ndarray | None = None
    """For points: rows of lowest and highest total, risk, and perhaps its interval's ends."""
    covariance: np.ndarray | None = None
    """Of the constant, then each term. A Cox model's constant is its log baseline hazard."""
    if_blank: Mapping[str, float] = field(default_factory=dict)
    """The parsed value that stands for a blank, by input. Any other blank gives no risk."""
    reference: Mapping[str, float] = field(default_factory=dict)
    """The patient from whom explanations start. Any input left out is chosen for it."""

    def __post_init__(self) -> None:
        require(self.kind in KINDS, f"kind must be one of {', '.join(KINDS)}")
        survival, bands, covariance = self.baseline_survival, self.bands, self.covariance
        require(
            (survival is not None) == (self.kind == "cox"),
            "a Cox model, and no other, needs baseline_survival",
        )
        require(survival is None or 0 < survival < 1, "baseline_survival must lie between 0 and 1")
        require(
            (bands is not None) == (self.kind == "points"),
            "a points model, and no other, needs a table of risks",
        )
        if bands is not None:
            _check_bands(bands)
        if covariance is not None:
            require(bands is None, "a points model takes its intervals from its table of risks")
            _check_covariance(covariance, len(self.equation.terms) + 1)
        for name, value in (*self.if_blank.items(), *self.reference.items()):
            one = self.equation.fields.get(name)
            require(one and _allows(one, value), f"{name} cannot be {value:g}")
        require(
            self.reference_patient, "give each input a reference where the equation has a value"
        )

    @property
    def inputs(self) -> dict[str, str]:
        return {name: one.label for name, one in self.equation.fields.items()}

    @property
    def has_interval(self) -> bool:
        return self.covariance is not None or (self.bands is not None and self.bands.shape[1] > 3)

    @property
    def stand_ins(self) -> dict[str, str]:
        return {name: f"{name} if blank" for name in self.if_blank}

    @cached_property
    def reference_patient(self) -> dict[str, float]:
        """Unless given: what fills a blank, or else the first level or the lowest value."""
        for share in (0, 0.5, 1, 0.3):
            chosen = {name: _along(one, share) for name, one in self.equation.fields.items()}
            chosen |= {**self.if_blank, **self.reference}
            if np.isfinite(self.equation.evaluate({n: np.array(v) for n, v in chosen.items()})):
                return chosen
        return {}

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """A row that `derive` finds a problem in has no risk."""
        columns = self._columns(values)
        total = self.equation.evaluate(columns)
        risks = np.full((len(values), 3), np.nan)
        if self.bands is not None:
            band, inside = self._band(total)
            risks[inside, : self.bands.shape[1] - 2] = self.bands[band[inside], 2:]
        else:
            risks[:, 0] = self.risk_at(total)
        if self.covariance is not None:
            features = [self.equation.evaluate(columns, t.feature) for t in self.equation.terms]
            design = np.column_stack([np.ones(len(values)), *features])
            reach = Z * np.sqrt(np.maximum((design @ self.covariance * design).sum(axis=1), 0))
            risks[:, 1], risks[:, 2] = self.risk_at(total - reach), self.risk_at(total + reach)
        return pd.DataFrame(risks, values.index, RISKS)

    def risk_at(self, total: np.ndarray) -> np.ndarray:
        """The risk where the equation has this value. A total between bands takes the lower."""
        if self.bands is not None:
            return self.bands[self._band(total)[0], 2]
        if self.baseline_survival is None:
            return expit(total)
        hazard_ratio = np.exp(np.minimum(total, _LARGEST_LOG_HAZARD))
        return -np.expm1(np.log(self.baseline_survival) * hazard_ratio)

    def explain(self, values: pd.DataFrame) -> Explanation:
        """Shapley values of the equation, all stretched by one factor to reach the risk."""
        columns = self._columns(values)
        reference = {name: np.array(value) for name, value in self.reference_patient.items()}
        shares = np.column_stack(list(self.equation.shares(columns, reference).values()))
        start = self.equation.evaluate(reference)
        moved = self.equation.evaluate(columns) - start
        # Where effects cancel, the secant of the risk's curve becomes its tangent.
        moved = np.where(np.abs(moved) < 1e-9, 1e-12 if self.bands is not None else 1e-9, moved)
        baseline = self.risk_at(start)
        stretch = (self.risk_at(start + moved) - baseline) / moved
        effects = pd.DataFrame(shares * stretch[:, None], values.index, list(self.inputs.values()))
        return Explanation(float(baseline), effects, REFERENCE)

    def derive(self, values: pd.DataFrame) -> pd.DataFrame:
        """The `problem` of each row that has no risk, and the columns of `stand_ins`."""
        total = self.equation.evaluate(self._columns(values))
        problem = np.full(len(values), "", dtype=object)
        if self.bands is not None:
            problem[~self._band(total)[1]] = NO_TOTAL
        problem[np.isnan(total)] = NO_VALUE
        fills = {column: self.if_blank[name] for name, column in self.stand_ins.items()}
        return pd.DataFrame({"problem": problem, **fills}, values.index)

    def remarks(self, values: pd.DataFrame) -> pd.DataFrame:
        """Text for each row: its total of points, and the blanks that were filled."""
        remarks = pd.DataFrame({POINTS: "", FILLED: ""}, values.index)
        if self.bands is not None:
            totals = self.equation.evaluate(self._columns(values)).round(9)
            remarks[POINTS] = [f"{total:z.10g}" for total in totals]
        for name, value in self.if_blank.items():
            said = f"; {name} taken as {self.equation.fields[name].describe(value)}"
            remarks[FILLED] += np.where(values[name].isna(), said, "")
        return remarks.assign(**{FILLED: remarks[FILLED].str.removeprefix("; ")})

    def in_full(self, fields: Sequence[Field]) -> Statement:
        from prognostica.models.core.equations.statement import Statement

        return Statement(self, self.equation)

    def describe(self) -> str:
        kind = {"logistic": "logistic regression", "cox": "Cox regression", "points": "points"}
        return f"A {kind[self.kind]} model. {super().describe()}"

    def _columns(self, values: pd.DataFrame) -> dict[str, np.ndarray]:
        columns = {name: values[name].to_numpy(dtype=float) for name in self.equation.fields}
        return columns | {
            name: np.where(np.isnan(columns[name]), value, columns[name])
            for name, value in self.if_blank.items()
        }

    def _band(self, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each total's row of the table, and whether it lies within that row."""
        assert self.bands is not None
        # Tenths of a point do not add exactly.
        total = total + 1e-9
        band = np.maximum(np.searchsorted(self.bands[:, 0], total, side="right") - 1, 0)
        return band, (total >= self.bands[band, 0]) & (total <= self.bands[band, 1] + 2e-9)

    def to_data(self) -> Data:
        return {
            "kind": self.kind,
            "equation": self.equation.text,
            "average": None if np.isnan(self.average) else self.average,
            "baseline_survival": self.baseline_survival,
            "bands": None if self.bands is None else self.bands.tolist(),
            "covariance": None if self.covariance is None else self.covariance.tolist(),
            "if_blank": dict(self.if_blank),
            "reference": self.reference_patient,
        }

    @classmethod
    def from_data(cls, fields: Sequence[Field], data: Data, evidence: Evidence) -> EquationModel:
        """The inverse of `to_data`, given the condition's fields."""
        require(isinstance(data["equation"], str), "equation")
        bands, covariance = (
            None if data[key] is None else numbers(data[key], None, None)
            for key in ("bands", "covariance")
        )
        return cls(
            data["kind"],
            Equation.of(data["equation"], fields),
            evidence,
            np.nan if data["average"] is None else number(data["average"], 0, 1),
            None if data["baseline_survival"] is None else number(data["baseline_survival"]),
            bands,
            covariance,
            {name: number(value) for name, value in data["if_blank"].items()},
            {name: number(value) for name, value in data["reference"].items()},
        )


def _along(field: Field, share: float) -> float:
    """The parsed value that lies this share of the way along a field's range."""
    if field.choices:
        return float(round(share * (len(field.choices) - 1)))
    value = field.minimum + share * (field.maximum - field.minimum)
    return float(round(value) if field.kind is Kind.INTEGER else value)


def _allows(field: Field, value: float) -> bool:
    if field.choices:
        return value in range(len(field.choices))
    return field.minimum <= value <= field.maximum


def _check_bands(bands: np.ndarray) -> None:
    require(bands.ndim == 2 and bands.shape[1] in (3, 5), "give an interval for all totals or none")
    low, high, risk = bands.T[:3]
    require((low <= high).all() and (high[:-1] < low[1:]).all(), "no two totals may overlap")
    require(((bands[:, 2:] >= 0) & (bands[:, 2:] <= 1)).all(), "write 12% as a risk of 0.12")
    if bands.shape[1] == 5:
        within = (bands[:, 3] <= risk) & (risk <= bands[:, 4])
        require(within.all(), "write a risk with its interval as [risk, low, high]")


def _check_covariance(covariance: np.ndarray, size: int) -> None:
    require(
        covariance.shape == (size, size),
        f"the covariance must have {size} rows of {size}: the constant, then each term in order",
    )
    sizes = np.linalg.eigvalsh(covariance)
    # A published matrix is rounded, which can leave it just short of positive.
    sound = np.allclose(covariance, covariance.T) and sizes[0] >= -1e-4 * sizes[-1]
    require(sound and sizes[-1] > 0, "the covariance must be symmetric and positive semi-definite")
