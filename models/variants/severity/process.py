"""Gaussian process regression of the grade (Rasmussen and Williams 2006, chapters 2 and 5)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import cholesky, lapack, solve_triangular

from prognostica.models.variants.severity.link import Link, fit_link, grey_zone

MIDDLE_GRADE = 1
CONSTANT_VARIANCE = 0.1
_STEPS = 7
_LARGEST_STEP = 1.5


@dataclass(frozen=True)
class GaussianProcess:
    """A model fitted to some labelled variants. Arrays have one entry for each of them."""

    weights: np.ndarray
    """The variance of each of the kernel's terms."""
    noise_weights: np.ndarray
    """The variance of each of `noise_terms`."""
    noise: np.ndarray
    dual: np.ndarray
    """An estimate is the covariance with each training variant, times these."""
    root: np.ndarray
    """The lower Cholesky factor of the labels' covariance."""
    held_out: tuple[np.ndarray, np.ndarray]
    """The mean and variance of each training variant's estimate from all the others."""
    link: Link
    grey_zone: tuple[float, float]

    def estimate(self, between: np.ndarray, diagonal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and variance for new variants, from `Kernel.stack` and `Kernel.diagonal`."""
        cross = covariance(self.weights, between)
        explained = (whiten(self.root, cross) ** 2).sum(axis=0)
        return cross @ self.dual, covariance(self.weights, diagonal) - explained


def fit(stack: np.ndarray, labels: pd.DataFrame) -> GaussianProcess:
    """Fit everything to these labels alone: the weights, the link and the grey zone."""
    grade = (labels["grade"].to_numpy() - MIDDLE_GRADE).astype(np.float32)
    noises = noise_terms(labels)
    weights, noise_weights = _fit_weights(stack, noises, grade)
    noise = noise_weights @ noises
    root = factorise(covariance(weights, stack), noise)
    precision = _inverse(root)
    dual, own = precision @ grade, np.diag(precision).astype(float)
    held_out = grade - dual / own, 1 / own - noise
    # A new variant has one report. Those with more are easier, and would make the link too steep.
    once = labels["reports"].to_numpy() == 1
    classes = labels[["mildest", "worst"]].to_numpy()[once].T
    link = fit_link(held_out[0][once], held_out[1][once], *classes)
    zone = grey_zone(link.risk(*held_out))
    return GaussianProcess(weights, noise_weights, noise, dual, root, held_out, link, zone)


def noise_terms(labels: pd.DataFrame) -> np.ndarray:
    """Every label is noisy; more so with one report alone, and with no measured level.

    Where the reports are counted `patients`, a label is their mean, and its noise falls with them.
    """
    if "patients" in labels:
        return np.array([np.ones(len(labels)), 1 / labels["patients"]], dtype=np.float32)
    terms = [np.ones(len(labels)), labels["reports"] == 1, ~labels["measured"]]
    return np.array(terms, dtype=np.float32)


def covariance(weights: np.ndarray, stack: np.ndarray) -> np.ndarray:
    """The kernel's terms, weighted and summed."""
    return np.tensordot(weights.astype(np.float32), stack, 1) + np.float32(CONSTANT_VARIANCE)


def factorise(signal: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """The lower Cholesky factor of the labels' covariance. It overwrites `signal`."""
    signal[np.diag_indices_from(signal)] += noise
    return cholesky(signal.T, lower=True, overwrite_a=True, check_finite=False)


def whiten(root: np.ndarray, cross: np.ndarray) -> np.ndarray:
    """A column for each new variant, whose squares sum to the variance that the labels remove."""
    return solve_triangular(root, cross.T, lower=True, check_finite=False)


def _fit_weights(
    stack: np.ndarray, noises: np.ndarray, grade: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Maximise the marginal likelihood by damped average-information steps on the log weights."""
    terms = len(stack)
    weights = np.concatenate([np.full(terms, 0.06), [0.25], np.full(len(noises) - 1, 0.06)])
    for _ in range(_STEPS):
        root = factorise(covariance(weights[:terms], stack), weights[terms:] @ noises)
        precision = _inverse(root)
        dual = precision @ grade
        moved = np.vstack([stack @ dual, noises * dual])
        traces = np.append(
            stack.reshape(terms, -1) @ precision.ravel(), noises @ np.diag(precision)
        )
        gradient = weights * (moved @ dual - traces) / 2
        information = np.outer(weights, weights) * (moved @ precision @ moved.T) / 2
        step = np.linalg.solve(information + np.diag(np.abs(gradient) / 2 + 0.05), gradient)
        weights *= np.exp(step.clip(-_LARGEST_STEP, _LARGEST_STEP))
    return weights[:terms], weights[terms:]


def _inverse(root: np.ndarray) -> np.ndarray:
    lower, _ = lapack.spotri(root, lower=True)
    return np.tril(lower, -1) + lower.T
