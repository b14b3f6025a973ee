"""The paper's metrics, from the protocol's risks, with intervals that resample patients."""

from pathlib import Path
from typing import Any

import numpy as np

from prognostica.data import store
from prognostica.models.metrics.bootstrap import all_metrics, bootstrap, percentile_limits
from prognostica.models.metrics.discrimination import auc, auc_interval
from prognostica.models.metrics.tally import tally
from prognostica.models.metrics.thresholds import threshold_metrics, youden_cut_off

RESAMPLES = 10_000
MARGIN = 0.001
"""Risks are kept this far from 0 and 1, where one mistake would leave no calibration slope."""


def pooled(outcome: np.ndarray, risks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The outcome, risk and patient of every prediction in `risks`, whose last axis is patients."""
    known = ~np.isnan(risks)
    patient = np.broadcast_to(np.arange(len(outcome)), risks.shape)[known]
    return outcome[patient], risks[known].astype(float).clip(MARGIN, 1 - MARGIN), patient


def assess(
    outcome: np.ndarray, held_out: np.ndarray, training: np.ndarray, resamples: int = RESAMPLES
) -> dict[str, Any]:
    """One algorithm's cut-off, its `test` metrics with their intervals, and its `training` ones."""
    events, risk, patient = pooled(outcome, held_out)
    cut_off = youden_cut_off(events, risk)
    counts = tally(events, risk)
    measure = all_metrics(counts, cut_off)
    samples = bootstrap(events, risk, cut_off, resamples, groups=patient, statistics=measure)
    seen = pooled(outcome, training)[:2]
    return {
        "cut_off": cut_off,
        "test": {
            name: (value, *percentile_limits(samples[name]))
            for name, value in measure(counts).items()
        },
        "training": threshold_metrics(*seen, cut_off) | {"auc": auc(*seen)},
    }


def accuracy_with_blind_cut_off(
    outcome: np.ndarray, held_out: np.ndarray, splits: np.ndarray
) -> float:
    """Accuracy when each fold is judged at the cut-off that the other folds suggest."""
    correct = 0
    for risk, split in zip(held_out, splits, strict=True):
        for test in split == np.unique(split)[:, None]:
            cut_off = youden_cut_off(outcome[~test], risk[~test])
            correct += np.sum((risk[test] >= cut_off) == outcome[test])
    return correct / held_out.size


def narrow_intervals(outcome: np.ndarray, held_out: np.ndarray) -> dict[str, Any]:
    """The AUC with three intervals that mistake repeats for fresh evidence."""
    events, risk, _ = pooled(outcome, held_out)
    by_repeat = np.array([auc(outcome, repeat) for repeat in held_out])
    means = np.random.default_rng(0).choice(by_repeat, (RESAMPLES, len(by_repeat))).mean(axis=1)
    return {
        "mean_of_repeats": (by_repeat.mean(), *percentile_limits(means)),
        "predictions": auc_interval(events, risk),
        "repeats": (by_repeat.mean(), *percentile_limits(by_repeat)),
    }


def load_run() -> dict[str, np.ndarray]:
    """The protocol's arrays, with the patients' `outcome`."""
    outcome = store.read_json("methods-joint-damage-cohort", "study.json")["outcome"]
    run = store.read_arrays("methods-joint-damage-protocol", "risks.npz")
    return run | {"outcome": np.array(outcome)}


def build(out: Path) -> None:
    """Write each algorithm's results."""
    run, results = load_run(), {}
    outcome = run["outcome"]
    for name, held_out, training in zip(
        run["algorithms"], run["held_out"], run["training"], strict=True
    ):
        results[str(name)] = assess(outcome, held_out, training) | {
            "blind_accuracy": accuracy_with_blind_cut_off(outcome, held_out, run["splits"]),
            "narrow": narrow_intervals(outcome, held_out),
        }
    store.write_json(out / "results.json", results)
