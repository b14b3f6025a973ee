"""One model on one data set, tested in three ways. The build step keeps the default run."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from prognostica.data.store import write_json
from prognostica.models.papers.hemaclass.dataset import Variants, training_variants
from prognostica.models.papers.hemaclass.protocols import NEIGHBOURS, Protocol, hold_out
from prognostica.models.training.algorithms import ALGORITHMS

STEPS: tuple[Protocol, ...] = ("before", "inside", "residues")
GAMMA = 0.8


def build(out: Path) -> None:
    """Write `leakage.json`, for a copy of the product that has no sources."""
    runs = {labels: run_lesson(labels) for labels in ("real", "shuffled")}
    write_json(out / "leakage.json", runs)


def run_lesson(labels: str, gamma: float = GAMMA, seed: int = 0) -> dict[str, Any]:
    """The three steps on the paper's variants, with "real" or "shuffled" labels."""
    variants = training_variants()
    if labels == "shuffled":
        shuffled = np.random.default_rng(seed).permutation(variants.severe)
        variants = replace(variants, severe=shuffled)
    return {
        "variants": len(variants.severe),
        "gamma": gamma,
        "neighbours": NEIGHBOURS,
        "steps": {step: run_step(variants, step, gamma, seed) for step in STEPS},
    }


def run_step(variants: Variants, step: Protocol, gamma: float, seed: int) -> dict[str, Any]:
    """A radial SVM's accuracy, overall and by what each test row shares with the training rows."""
    svm = ALGORITHMS["svm_radial"].fixed(gamma=gamma)
    held_out = hold_out(variants, [svm], step, seed)
    folds = held_out.by_fold(svm.name)
    correct = (held_out.scores[svm.name] >= 0.5) == held_out.outcome
    real = len(variants.severe)
    position, fold = variants.position, held_out.fold[:real]
    seen = ((position[:, None] == position) & (fold[:, None] != fold)).any(axis=1)
    kinds = {
        "synthetic": correct[real:],
        "seen_residue": correct[:real][seen],
        "new_residue": correct[:real][~seen],
    }
    return {
        "accuracy": float(correct.mean()),
        "folds": folds["accuracy"].round(4).tolist(),
        "auc": float(folds["auc"].mean()),
        "majority": float(max(held_out.outcome.mean(), 1 - held_out.outcome.mean())),
        "rows": {kind: [int(hits.sum()), len(hits)] for kind, hits in kinds.items()},
    }
