"""Published summaries, each able to measure itself on a cohort and say how far off that is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
from scipy.special import ndtri, xlogy

from prognostica.data.published.figures import Count, Quartiles, Ratio, Study
from prognostica.models.metrics.logistic import fit_logistic

# Fisher scoring from the logistic fit has converged well before this.
_SCORING_STEPS = 12

Selection = Mapping[str, float | tuple[float, float]]
"""By column: one value, or a range that includes its start and not its end."""


@dataclass(frozen=True)
class WeightedPatients:
    """Weighted patients: simulated ones, or the cells of a grid."""

    columns: Mapping[str, np.ndarray]
    weight: np.ndarray

    def among(self, selection: Selection) -> WeightedPatients:
        """The same rows, with no weight on those outside the selection."""
        weight = self.weight
        for name, wanted in selection.items():
            column = self.columns[name]
            if isinstance(wanted, tuple):
                weight = weight * ((column >= wanted[0]) & (column < wanted[1]))
            else:
                weight = weight * (column == wanted)
        return replace(self, weight=weight)

    def share(self, selection: Selection) -> float:
        """The share of patients in the selection."""
        return float(self.among(selection).weight.sum() / self.weight.sum())

    def at_level(self, event: Selection, level: float) -> WeightedPatients:
        """Reweighted so that this share have the event. Odds ratios are unchanged."""
        events, share = self.among(event).weight, self.share(event)
        weight = events * level / share + (self.weight - events) * (1 - level) / (1 - share)
        return replace(self, weight=weight)

    def distribution(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Cumulative shares at the points halfway between a column's values."""
        values, codes = np.unique(self.columns[name], return_inverse=True)
        shares = np.bincount(codes, self.weight).cumsum() / self.weight.sum()
        return cell_edges(values), np.r_[0, shares]

    def distributions_by(self, outcome: str, name: str) -> list[np.ndarray]:
        """A column's cumulative shares without and with an outcome, at the same points."""
        return [self.among({outcome: code}).distribution(name)[1] for code in (0, 1)]


def cell_edges(knots: np.ndarray) -> np.ndarray:
    """The limits of the cells that have these knots at their middles."""
    padded = np.r_[2 * knots[0] - knots[1], knots, 2 * knots[-1] - knots[-2]]
    return np.asarray((padded[1:] + padded[:-1]) / 2)


@dataclass(frozen=True)
class PublishedFigure:
    """A published figure."""

    label: str
    study: Study
    among: Selection = field(default_factory=dict, kw_only=True)
    converted: bool = field(default=False, kw_only=True)
    """Whether we worked the figure out from others, so that the study does not print it."""
    form: ClassVar[str] = ".2f"

    def compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        """The published figure, the cohort's, and their gap in the study's standard errors."""
        return self._compare(cohort.among(self.among))

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        raise NotImplementedError


@dataclass(frozen=True)
class Share(PublishedFigure):
    """How many of a group had an event. `level` is its overall share in another cohort."""

    event: Selection
    count: Count
    level: float | None = None
    form = ".1%"

    def compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        """As for any summary, once the cohort is at the study's own overall level."""
        return super().compare(cohort.at_level(self.event, self.level) if self.level else cohort)

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        seen, share = self.count.share, float(np.clip(cohort.share(self.event), 1e-9, 1 - 1e-9))
        # The deviance residual stays sound when a small table has an empty cell.
        divergence = xlogy(seen, seen / share) + xlogy(1 - seen, (1 - seen) / (1 - share))
        return seen, share, np.sign(share - seen) * np.sqrt(2 * self.count.total * abs(divergence))


@dataclass(frozen=True)
class Quantile(PublishedFigure):
    """A quantile in a group of `size` patients, printed to the nearest `step`."""

    column: str
    position: float
    value: float
    size: float
    step: float
    form = ".3g"

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        edges, shares = cohort.distribution(self.column)
        below, above = np.interp(self.value + np.array([-0.5, 0.5]) * self.step, edges, shares)
        # Rounding and ties leave the true position anywhere between `below` and `above`.
        variance = self.position * (1 - self.position) / self.size + (above - below) ** 2 / 12
        found = round(np.interp(self.position, shares, edges) / self.step) * self.step
        return self.value, found + 0.0, (self.position - (below + above) / 2) / np.sqrt(variance)


def quartile_summaries(
    label: str,
    study: Study,
    column: str,
    quartiles: Quartiles,
    size: float,
    step: float,
    among: Selection,
) -> list[PublishedFigure]:
    """A summary for each of three quartiles."""
    positions = {"lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75}
    return [
        Quantile(f"{label}, {name}", study, column, position, value, size, step, among=among)
        for (name, position), value in zip(positions.items(), quartiles, strict=True)
    ]


@dataclass(frozen=True)
class Mean(PublishedFigure):
    """A mean, with the standard deviation and size of its group."""

    column: str
    value: float
    deviation: float
    size: float
    form = ".1f"

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        mean = float(np.average(cohort.columns[self.column], weights=cohort.weight))
        return self.value, mean, (mean - self.value) / self.deviation * np.sqrt(self.size)


@dataclass(frozen=True)
class Correlation(PublishedFigure):
    """A correlation coefficient, compared on Fisher's scale."""

    columns: tuple[str, str]
    value: float

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        moments = np.cov([cohort.columns[name] for name in self.columns], aweights=cohort.weight)
        found = moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1])
        gap = (np.arctanh(found) - np.arctanh(self.value)) * np.sqrt(self.study.size - 3)
        return self.value, found, gap


@dataclass(frozen=True)
class RankTest(PublishedFigure):
    """A two-sided p-value between those with and without an outcome, read as Mann-Whitney's z."""

    column: str
    outcome: str
    count: Count
    p_value: float
    direction: float
    converted: bool = field(default=True, kw_only=True)

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        others, cases = cohort.distributions_by(self.outcome, self.column)
        higher = np.diff(cases) @ (others[1:] + others[:-1]) / 2
        events, total = self.count
        found = (higher - 0.5) * np.sqrt(12 * events * (total - events) / (total + 1))
        published = self.direction * ndtri(1 - self.p_value / 2)
        return published, found, found - published


@dataclass(frozen=True)
class Specificity(PublishedFigure):
    """The specificity of the cut-off on one column that has a published sensitivity."""

    column: str
    outcome: str
    sensitivity: Count
    specificity: Count
    form = ".1%"

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        others, cases = cohort.distributions_by(self.outcome, self.column)
        missed = 1 - self.sensitivity.share
        error = np.sqrt(missed * (1 - missed) / self.sensitivity.total)
        low, found, high = np.interp([missed - error, missed, missed + error], cases, others)
        variance = found * (1 - found) / self.specificity.total + ((high - low) / 2) ** 2
        return self.specificity.share, found, (found - self.specificity.share) / np.sqrt(variance)


@dataclass(frozen=True)
class AdjustedRatio(PublishedFigure):
    """The odds ratio for `units` of `column`, by logistic regression with the other columns."""

    event: Selection
    column: str
    adjusted_for: tuple[str, ...]
    ratio: Ratio
    units: float = 1
    indicators: Mapping[str, Selection] = field(default_factory=dict, kw_only=True)
    """Further columns by name, each 1 for the patients in its selection."""

    def _compare(self, cohort: WeightedPatients) -> tuple[float, float, float]:
        everyone = replace(cohort, weight=np.ones(len(cohort.weight)))
        columns = {**cohort.columns} | {
            name: everyone.among(selection).weight for name, selection in self.indicators.items()
        }
        names = dict.fromkeys((self.column, *self.adjusted_for))
        design = np.column_stack([*(columns[name] for name in names), everyone.weight])
        rows, events = cohort.weight > 0, cohort.among(self.event).weight
        slope = self.units * self._regress(design[rows], events[rows], cohort.weight[rows])[0]
        gap = (slope - np.log(self.ratio.value)) / self.ratio.log_error
        return self.ratio.value, np.exp(slope), gap

    def _regress(self, design: np.ndarray, events: np.ndarray, patients: np.ndarray) -> np.ndarray:
        return fit_logistic(design, events, patients)


@dataclass(frozen=True)
class HazardRatio(AdjustedRatio):
    """The hazard ratio over one period, which a complementary log-log regression estimates."""

    def _regress(self, design: np.ndarray, events: np.ndarray, patients: np.ndarray) -> np.ndarray:
        coefficients = fit_logistic(design, events, patients)
        for _ in range(_SCORING_STEPS):
            hazard = np.exp(design @ coefficients)
            risk = -np.expm1(-hazard)
            score = design.T @ ((events - patients * risk) * hazard / risk)
            information = design.T * (patients * hazard**2 * (1 - risk) / risk) @ design
            coefficients += np.linalg.solve(information, score)
        return coefficients
