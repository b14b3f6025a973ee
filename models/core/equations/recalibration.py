"""Recalibrating an equation on its own scale, so that it stays a model of its kind."""

from dataclasses import replace

import numpy as np

from prognostica.models.core.equations.equation import Equation, write_equation
from prognostica.models.core.equations.model import EquationModel
from prognostica.models.core.saved.calibration import PRIOR_PRECISION, Calibration, log_odds
from prognostica.models.metrics.intervals import Z
from prognostica.models.metrics.logistic import expit

_LOG_HAZARDS = (-20.0, 3.0)
"""Beyond these a survival is too near 1 or 0 to be written down, or to weigh in a fit."""


def fit_calibration(
    model: EquationModel, risk: np.ndarray, event: np.ndarray, weight: np.ndarray, *, slope: bool
) -> Calibration:
    """Of the log cumulative hazard for a Cox model, and else of the log-odds.

    `risk` is the model's own. `weight` allows for censoring.
    """
    if model.kind != "cox":
        return Calibration.fit(log_odds(risk), event, slope, weight)
    old = np.log(np.logaddexp(0, log_odds(risk)))
    fitted = _fit_log_hazard(old, event, weight, 1.0, 2 if slope else 1)
    return fitted if fitted.slope >= 0 else _fit_log_hazard(old, event, weight, 0.0, 1)


def calibrated(model: EquationModel, calibration: Calibration, average: float) -> EquationModel:
    """The same terms with new coefficients. It has an interval only if the original has."""
    if model.bands is not None:
        return replace(model, bands=_calibrated_bands(model.bands, calibration), average=average)
    equation, slope, survival = model.equation, calibration.slope, model.baseline_survival
    level = equation.constant + (np.log(-np.log(survival)) if survival else 0)
    constant = float(calibration.apply(np.array(level)))
    if survival:
        baseline = np.clip(constant - slope * equation.constant, *_LOG_HAZARDS)
        survival = float(f"{np.exp(-np.exp(baseline)):.10g}")
        # The constant takes up what rounding the survival lost, if that could show in a risk.
        constant = round(constant - float(np.log(-np.log(survival))), 8)
    covariance = model.covariance
    if covariance is not None:
        old = np.array([level, *(term.coefficient for term in equation.terms)])
        gradient = np.column_stack([np.arange(len(old)) == 0, old])
        covariance = slope**2 * covariance + gradient @ calibration.covariance @ gradient.T
    terms = ((slope * term.coefficient, term.feature.text) for term in equation.terms)
    return replace(
        model,
        equation=Equation.of(write_equation(constant, terms), list(equation.fields.values())),
        baseline_survival=survival,
        covariance=covariance,
        average=average,
    )


def _calibrated_bands(bands: np.ndarray, calibration: Calibration) -> np.ndarray:
    old = log_odds(bands[:, 2:3])
    new = calibration.apply(old)
    reach = calibration.slope * (log_odds(bands[:, 3:]) - old)
    reach = np.hypot(reach, Z * np.sqrt(calibration.variance(old))) * [-1, 1][: reach.shape[1]]
    return np.hstack([bands[:, :2], expit(new).round(8), expit(new + reach).round(8)])


def _fit_log_hazard(
    old: np.ndarray, event: np.ndarray, weight: np.ndarray, slope: float, free: int
) -> Calibration:
    """Binomial regression with the complementary log-log link, by Fisher scoring."""
    design, prior = np.column_stack([np.ones(len(old)), old]), np.array([0, slope])
    used, precision, fitted = design[:, :free], np.diag(PRIOR_PRECISION[:free]), prior.copy()
    for _ in range(200):
        hazard = np.exp(np.clip(design @ fitted, *_LOG_HAZARDS))
        risk = -np.expm1(-hazard)
        score = hazard * (event - risk) / risk
        information = (used.T * (weight * hazard**2 * np.exp(-hazard) / risk)) @ used
        bread = np.linalg.inv(information + precision)
        step = bread @ (used.T @ (weight * score) - precision @ (fitted - prior)[:free])
        fitted[:free] += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    excess = (used.T * (weight * (weight - 1) * score**2)) @ used
    covariance = np.zeros((2, 2))
    covariance[:free, :free] = bread + bread @ excess @ bread
    return Calibration(float(fitted[0]), float(fitted[1]), covariance)
