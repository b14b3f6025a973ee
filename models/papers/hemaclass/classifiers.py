"""Build step: the six classifiers, grid-searched under each protocol."""

from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, get_args

import numpy as np

from prognostica.data.store import write_json
from prognostica.models.papers.hemaclass.dataset import Variants, training_variants
from prognostica.models.papers.hemaclass.protocols import HeldOut, Protocol, hold_out
from prognostica.models.training.algorithms import Algorithm, paper_algorithms

CRITERIA = ("kappa", "auc")
# A few values from each of the paper's ranges. rpart's cp is relative to the root's impurity,
# which is about a half, so ccp_alpha is about cp / 2.
_GRIDS: dict[str, dict[str, tuple[Any, ...]]] = {
    "decision_tree": {
        "max_depth": (None,),
        "min_samples_split": (50, 10, 2),
        "min_samples_leaf": (20, 5, 1),
        "ccp_alpha": (0.02, 0.005, 0.00005),
    },
    "random_forest": {
        "n_estimators": (20, 100),
        "max_features": (2, 7),
        "min_samples_leaf": (5, 1),
    },
    "svm_radial": {"gamma": (0.01, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)},
    "svm_polynomial": {"degree": (2, 3, 5), "gamma": (0.1, 0.5), "coef0": (0.1, 2.0)},
    "naive_bayes": {},
    "xgboost": {"max_depth": (1, 6, 25), "learning_rate": (0.1, 0.5), "reg_lambda": (1, 0)},
}


def build(out: Path) -> None:
    """Write `results.json`, and the winners' unnamed (score, outcome) pairs as `pairs.npz`."""
    variants = training_variants()
    results: dict[str, Any] = {}
    pairs = {}
    for protocol in get_args(Protocol):
        held_out, trials = search(variants, six_algorithms(), protocol)
        order = np.random.default_rng(0).permutation(len(held_out.outcome))
        pairs[protocol] = held_out.outcome[order].astype(np.int8)
        winners: dict[str, dict[str, Any]] = {criterion: {} for criterion in CRITERIA}
        for criterion, chosen in winners.items():
            for name, candidates in trials.items():
                best = max(candidates, key=itemgetter(criterion))
                chosen[name] = best
                scores = held_out.scores[best["trial"]][order]
                pairs[f"{protocol} {criterion} {name}"] = scores.astype(np.float16)
        results[protocol] = {"n": len(order), "severe": held_out.outcome.sum(), **winners}
    write_json(out / "results.json", {"grids": _GRIDS, "protocols": results})
    np.savez_compressed(out / "pairs.npz", allow_pickle=False, **pairs)


def six_algorithms() -> list[Algorithm]:
    """The paper's classifiers from the catalogue, with the paper's grids."""
    return [replace(item, grid=_GRIDS[item.name]) for item in paper_algorithms("fviii")]


def search(
    variants: Variants, algorithms: list[Algorithm], protocol: Protocol
) -> tuple[HeldOut, dict[str, list[dict[str, Any]]]]:
    """Each algorithm's trials. With residues held out there is one, tuned in inner folds."""
    trials: list[tuple[str, dict[str, Any], Algorithm]] = []
    for algorithm in algorithms:
        if protocol == "residues":
            trials.append((algorithm.name, {}, algorithm))
            continue
        for number, settings in enumerate(algorithm.candidates()):
            fixed = replace(algorithm.fixed(**settings), name=f"{algorithm.name} {number}")
            trials.append((algorithm.name, settings, fixed))
    held_out = hold_out(variants, [trial for *_, trial in trials], protocol)
    found: dict[str, list[dict[str, Any]]] = {algorithm.name: [] for algorithm in algorithms}
    for name, settings, trial in trials:
        folds = held_out.by_fold(trial.name)
        means = {metric: values.mean() for metric, values in folds.items()}
        spread = {"accuracy_sd": folds["accuracy"].std(ddof=1)}
        found[name].append({"trial": trial.name, "settings": settings, **means, **spread})
    return held_out, found
