"""Logistic regression and recalibration, for one cohort or for many resamples at once."""

import numpy as np
from numpy.typing import ArrayLike

_MAX_STEPS = 500
_SAFE_STEP = 1.5
# Saved models are scored with it, so it is part of their file format and cannot change.
_SCORE_MARGIN = 0.001


def logit(risk: ArrayLike) -> np.ndarray:
    """Log odds: infinite at 0 and 1."""
    risk = np.asarray(risk, dtype=float)
    with np.errstate(divide="ignore"):
        return np.log(risk) - np.log1p(-risk)


def expit(log_odds: ArrayLike) -> np.ndarray:
    """The risk with these log odds."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(np.negative(log_odds, dtype=float)))  # type: ignore


def score_log_odds(scores: np.ndarray) -> np.ndarray:
    """The log odds of a classifier's scores, drawn in a little so that 0 and 1 stay finite."""
    return logit(_SCORE_MARGIN + (1 - 2 * _SCORE_MARGIN) * scores)


def recalibrate(
    log_odds: np.ndarray,
    events: np.ndarray,
    patients: ArrayLike = 1.0,
    *,
    slope: float = 0.0,
    fit_slope: bool = True,
    ridge: tuple[float, float] = (0.0, 0.0),
    start: ArrayLike = 0.0,
    tolerance: float = 1e-5,
) -> np.ndarray:
    """The intercept and slope of the outcome on a model's log odds, along the last axis.

    `ridge` pulls the intercept towards 0 and the slope towards `slope`. Without `fit_slope`, the
    slope is held there. The other arguments are `fit_logistic`'s.
    """
    free = 2 if fit_slope else 1
    design = np.column_stack([np.ones(len(log_odds)), log_odds][:free])
    line = np.zeros((*np.shape(events)[:-1], 2))
    line[..., :free] = fit_logistic(
        design, events, patients, slope * log_odds, start, ridge[:free], tolerance
    )
    line[..., 1] += slope
    return line


def fit_logistic(
    design: np.ndarray,
    events: np.ndarray,
    patients: ArrayLike = 1.0,
    offset: ArrayLike = 0.0,
    start: ArrayLike = 0.0,
    ridge: ArrayLike = 0.0,
    tolerance: float = 1e-5,
) -> np.ndarray:
    """Maximum-likelihood coefficients of `design`'s columns; NaN where they do not converge.

    Each row of `design` has `events` among `patients`. With a leading axis on those two, each
    set of counts is fitted. The caller adds any column of ones, and rules out separation.
    """
    counts = np.atleast_2d(events)
    patients = np.broadcast_to(patients, counts.shape)
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    penalty = np.broadcast_to(ridge, size)
    observed = counts @ design
    coefficients = np.zeros((len(counts), size)) + start
    pending = np.arange(len(counts))
    for _ in range(_MAX_STEPS):
        current = coefficients[pending]
        risk = expit(current @ design.T + offset)
        expected = patients * risk
        score = observed[pending] - expected @ design - penalty * current
        information = ((expected * (1 - risk)) @ products).reshape(-1, size, size)
        information += np.diag(penalty + 1e-10)
        step = np.linalg.solve(information, score[..., None])[..., 0]
        # Shortened so, a step always raises the likelihood (Sun and Tran-Dinh 2019).
        reach = np.abs(step @ design.T).max(axis=1)
        damping = np.where(reach > _SAFE_STEP, np.log1p(reach) / np.maximum(reach, 1), 1)
        coefficients[pending] += step * damping[:, None]
        if (moving := reach > tolerance).all():
            continue
        pending, patients = pending[moving], patients[moving]
        if not len(pending):
            break
    coefficients[pending] = np.nan
    return coefficients.reshape(*np.shape(events)[:-1], size)
