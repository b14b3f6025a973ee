"""Build step: every test of the model, as (score, outcome) pairs that name no variant.

Whatever depends on labels (kernel weights, link, grey zone, the rivals' tuning) is fitted afresh
inside each training fold.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.store import read_arrays
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.conditions.f8.paper_data import read_alanine_scans, read_predictions
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.training.cross_validation import cross_validate
from prognostica.models.training.splits import make_splits
from prognostica.models.training.tuning import Recipe
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import SHAPE
from prognostica.models.variants.severity import design, process
from prognostica.models.variants.severity.features import (
    Feature,
    load_features,
    log_odds,
    read_consurf,
)
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.severity.regions import DOMAIN_NAME

_SEED = 0


class _Fits:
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


def build(out: Path) -> None:
    """Write `variants.parquet` and `alanine.parquet`."""
    labels, features = read_labels(), load_features(read_consurf())
    kernel, published = Kernel(features), read_predictions()
    fits, strata = _Fits(kernel, labels), labels["mildest"] + labels["worst"]
    rows = labels["position"].to_numpy() - 1
    results = labels[["severe", "mildest", "worst"]].assign(
        domain=DOMAIN_NAME[rows],
        in_structure=load_residues()["in_structure"].to_numpy()[rows],
        **_rivals(labels, published),
    )
    by_variant = make_splits(strata, design.FOLDS, design.REPEATS, _SEED)
    by_residue = make_splits(strata, design.FOLDS, design.REPEATS, _SEED, groups=rows)
    for repeat in range(design.REPEATS):
        results = results.join(fits.out_of_fold(by_variant[repeat]).add_suffix(f"_{repeat}"))
        results[f"residue_{repeat}"] = fits.out_of_fold(by_residue[repeat])["risk"]

    later = (labels["year"] >= design.LATER_FROM).to_numpy()
    # CHAMP's undated entries come from the older HAMSTeRS list. The paper's own have no date.
    earlier = labels["in_champ"].to_numpy() & ~later
    results["later"] = fits.predict(earlier, later)["risk"]
    results["earlier"] = earlier

    (split,) = make_splits(strata, design.FAMILY_FOLDS, 1, _SEED)
    results["every_family"] = fits.out_of_fold(split)["risk"]
    for family in design.FAMILIES:
        reduced = _Fits(Kernel(features, without=[family]), labels)
        results[f"without_{family}"] = reduced.out_of_fold(split)["risk"]

    binary = labels["severe"].notna().to_numpy()
    results = results.join(_paper_algorithms(features, labels[binary], by_variant[:1, binary]))
    _write_unnamed(results, "risk_0", out / "variants.parquet")
    _write_unnamed(_alanine_scans(kernel, labels, published), "risk", out / "alanine.parquet")


def _rivals(variants: pd.DataFrame, published: pd.DataFrame) -> dict[str, np.ndarray]:
    """Hema-Class's published score, where it has one, and ESM-2's with no training."""
    hemaclass = np.full(SHAPE[0] * SHAPE[1], np.nan)
    hemaclass[cell_of(published)] = published["score"]
    esm = -log_odds(read_arrays("fviii-esm", "esm2.npz")["masked"].astype(float)).ravel()
    return {"hemaclass": hemaclass[cell_of(variants)], "esm": esm[cell_of(variants)]}


def _paper_algorithms(
    features: list[Feature], labels: pd.DataFrame, splits: np.ndarray
) -> pd.DataFrame:
    cell = cell_of(labels)
    inputs = {item.name: np.broadcast_to(item.values, SHAPE).ravel()[cell] for item in features}
    fitted = cross_validate(
        pd.DataFrame(inputs),
        labels["severe"],
        paper_algorithms("fviii"),
        splits,
        Recipe(inner_folds=3),
        seed=_SEED,
    )
    return pd.DataFrame({name: result.risk for name, result in fitted.items()}, labels.index)


def _alanine_scans(kernel: Kernel, labels: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    training, scans = cell_of(labels), read_alanine_scans().dropna(subset="activity")
    scans = scans[(scans["residue"] != "A") & ~np.isin(cell_of(scans), training)]
    model, cell = process.fit(kernel.stack(training, training), labels), cell_of(scans)
    estimate = model.estimate(kernel.stack(cell, training), kernel.diagonal(cell))
    return scans[["domain"]].assign(
        impaired=scans["activity"] < design.IMPAIRED_BELOW,
        risk=model.link.risk(*estimate),
        **_rivals(scans, published),
    )


def _write_unnamed(results: pd.DataFrame, order: str, path: Path) -> None:
    """Sorted by score, so that a row's place does not give its variant away."""
    floats = dict.fromkeys(results.select_dtypes("floating"), np.float32)
    results = results.sort_values(order).astype(floats).round(4)
    results.to_parquet(path, index=False, compression="zstd")
