"""Build step: every test of the model, as (score, outcome) pairs that name no variant.

Whatever depends on labels (kernel weights, link, grey zone, the rivals' tuning) is fitted afresh
inside each training fold.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prognostica.models.metrics.discrimination import auc_interval, compare_auc
from prognostica.models.training.algorithms import Algorithm
from prognostica.models.training.cross_validation import cross_validate
from prognostica.models.training.splits import make_splits
from prognostica.models.training.tuning import Recipe
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.severity import design, process
from prognostica.models.variants.severity.features import (
    Feature,
    load_features,
)
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.structure import read_confidence

_SEED = 0
_STRATA = ["severe", "mildest", "worst", "domain", "in_structure"]


@dataclass(frozen=True)
class Tested:
    """The model as it was cross-validated, for comparing others with."""

    labels: pd.DataFrame
    features: list[Feature]
    kernel: Kernel
    splits: np.ndarray
    risk: pd.Series
    """Each label's out-of-fold risk in the first repeat."""


class Fits:
    """Fits to some of the labels and predictions for others, with one kernel."""

    def __init__(self, kernel: Kernel, labels: pd.DataFrame) -> None:
        cell = cell_of(labels)
        self._labels = labels
        self._stack, self._diagonal = kernel.stack(cell, cell), kernel.diagonal(cell)

    def predict(self, train: np.ndarray, test: np.ndarray) -> pd.DataFrame:
        """Both arguments are masks over the labels."""
        against = self._stack.compress(train, axis=2)
        model = process.fit(against.compress(train, axis=1), self._labels[train])
        mean, variance = model.estimate(against[:, test], self._diagonal[:, test])
        risk, (low, high) = model.link.risk(mean, variance), model.link.interval(mean, variance)
        noise = model.noise_weights @ process.noise_terms(self._labels[test])
        error = self._labels["grade"][test] - process.MIDDLE_GRADE - mean
        columns = {
            "risk": risk,
            "p_mild": model.link.mild(mean, variance),
            "width": high - low,
            "error": error / np.sqrt(variance + noise),
            "sure": (risk <= model.grey_zone[0]) | (risk >= model.grey_zone[1]),
        }
        return pd.DataFrame(columns, index=self._labels.index[test])

    def out_of_fold(self, split: np.ndarray) -> pd.DataFrame:
        """Every label's prediction from the other folds."""
        folds = [self.predict(split != fold, split == fold) for fold in np.unique(split)]
        return pd.concat(folds).sort_index()


def build(
    gene: Gene,
    read_labels: Callable[[], pd.DataFrame],
    read_consurf: Callable[[], np.ndarray | None],
    compare: Callable[[Tested, Path], pd.DataFrame],
    out: Path,
) -> None:
    """Write `variants.parquet`. `compare` gives other models' risks, and may write its own file."""
    labels, scan = read_labels(), gene.scan.read_scores() if gene.scan else None
    features = load_features(gene, read_consurf(), read_confidence(gene), scan)
    kernel = Kernel(gene, features)
    fits, strata = Fits(kernel, labels), labels["mildest"] + labels["worst"]
    rows = labels["position"].to_numpy() - 1
    results = labels[["severe", "mildest", "worst"]].assign(
        domain=gene.domain_names[rows],
        in_structure=load_residues(gene)["in_structure"].to_numpy()[rows],
    )
    by_variant = make_splits(strata, design.FOLDS, design.REPEATS, _SEED)
    by_residue = make_splits(strata, design.FOLDS, design.REPEATS, _SEED, groups=rows)
    for repeat in range(design.REPEATS):
        results = results.join(fits.out_of_fold(by_variant[repeat]).add_suffix(f"_{repeat}"))
        results[f"residue_{repeat}"] = fits.out_of_fold(by_residue[repeat])["risk"]

    later = (labels["year"] >= design.LATER_FROM).to_numpy()
    earlier = labels["datable"].to_numpy() & ~later
    results["later"] = fits.predict(earlier, later)["risk"]
    results["earlier"] = earlier

    (split,) = make_splits(strata, design.FAMILY_FOLDS, 1, _SEED)
    results["every_family"] = fits.out_of_fold(split)["risk"]
    for family in (*design.FAMILIES, *["measured"] * bool(gene.scan)):
        reduced = Fits(Kernel(gene, features, without=[family]), labels)
        results[f"without_{family}"] = reduced.out_of_fold(split)["risk"]

    others = compare(Tested(labels, features, kernel, by_variant, results["risk_0"]), out)
    stored = _unlinked(results.join(others), ["risk_0", "p_mild_0", "sure_0", *others.columns])
    stored.to_parquet(out / "variants.parquet", index=False, compression="zstd")


def other_algorithms(tested: Tested, algorithms: Sequence[Algorithm]) -> pd.DataFrame:
    """The out-of-fold risks of other classifiers, given our features and our first folds."""
    binary = tested.labels["severe"].notna().to_numpy()
    labels, features, splits = tested.labels[binary], tested.features, tested.splits[:1, binary]
    cell = cell_of(labels)
    inputs = {
        item.name: np.broadcast_to(item.values, tested.kernel.gene.shape).ravel()[cell]
        for item in features
    }
    fitted = cross_validate(
        pd.DataFrame(inputs),
        labels["severe"],
        algorithms,
        splits,
        Recipe(inner_folds=3),
        seed=_SEED,
    )
    return pd.DataFrame({name: result.risk for name, result in fitted.items()}, labels.index)


def paired(rows: pd.DataFrame, outcome: str, rivals: list[str]) -> dict[str, Any]:
    """Each AUC with its interval, and DeLong's paired test of our lead over each rival."""
    tests = {name: compare_auc(rows[outcome], rows["risk"], rows[name]) for name in rivals}
    return {
        "count": len(rows),
        "auc": {name: auc_interval(rows[outcome], rows[name]) for name in ("risk", *rivals)},
        "lead": {name: test.difference for name, test in tests.items()},
        "p": {name: test.p for name, test in tests.items()},
    }


def rounded(results: pd.DataFrame) -> pd.DataFrame:
    """At the precision with which results are stored."""
    return results.astype(dict.fromkeys(results.select_dtypes("floating"), np.float32)).round(4)


def _unlinked(results: pd.DataFrame, together: list[str]) -> pd.DataFrame:
    """Rows that cannot be matched to variants by the many scores that each would otherwise hold.

    They are sorted by score. Each column that no figure reads beside `together` is then shuffled
    among the rows of the same stratum, which leaves every figure as it was.
    """
    results = rounded(results.sort_values("risk_0")).reset_index(drop=True)
    families = ["every_family", *results.filter(like="without_")]
    groups = [families, ["later", "earlier"]]
    groups += [[f"risk_{at}", f"p_mild_{at}"] for at in range(1, design.REPEATS)]
    groups += [[name] for name in results.columns.drop([*_STRATA, *together, *chain(*groups)])]
    strata = results.groupby(_STRATA, dropna=False).indices.values()
    generator = np.random.default_rng(_SEED)
    for columns in groups:
        order = np.arange(len(results))
        for rows in strata:
            order[rows] = generator.permutation(rows)
        results[columns] = results[columns].iloc[order].reset_index(drop=True)
    return results
