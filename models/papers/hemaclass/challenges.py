"""Build step: the ensemble, and its tests on alanine scans, CHAMP and every substitution."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from prognostica.data.store import read_json, write_json
from prognostica.models.conditions.f8.champ import OF_2020, read_champ
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.conditions.f8.paper_data import read_alanine_scans
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.papers.hemaclass.boxes import box_summary
from prognostica.models.papers.hemaclass.dataset import (
    FEATURES,
    Variants,
    substitution_table,
    training_variants,
)
from prognostica.models.papers.hemaclass.protocols import ADASYN
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.training.tuning import Recipe, fit_each
from prognostica.models.variants.reference import AMINO_ACIDS

MEMBERS = ["decision_tree", "naive_bayes"]
PRESERVED_ABOVE = 50
HIGH_SCORE = 0.63
_TOP_RESIDUES = 20
# A band is half a hundredth wide, so that no cut-off or rounding to hundredths divides one.
_BANDS = 200
_KEY = ["position", "mutant"]


def build(out: Path) -> None:
    """Write aggregates, and scores that name no variant."""
    variants, table = training_variants(), substitution_table()
    scores = score_substitutions(variants, table)
    models = list(scores.columns.drop(_KEY))
    scans = read_alanine_scans().merge(scores, on=_KEY).dropna(subset="activity")
    write_json(out / "alanine.json", compare_scans(scans, models))
    write_json(out / "ensemble.json", describe_ensemble(scores, table, scans))
    _write_unnamed(
        scans[MEMBERS].assign(lost=scans["activity"] <= PRESERVED_ABOVE), out / "members"
    )
    _write_unnamed(champ_pairs(scores, variants), out / "champ")
    write_json(out / "substitutions.json", describe_substitutions(scores))


def score_substitutions(variants: Variants, table: pd.DataFrame) -> pd.DataFrame:
    """Scores from the classifiers that the paper's protocol chose, their ensemble, and its own."""
    results = read_json("methods-hemaclass-classifiers", "results.json")
    winners = results["protocols"]["before"]["kappa"]
    chosen = [item.fixed(**winners[item.name]["settings"]) for item in paper_algorithms("fviii")]
    fitted = fit_each(variants.features, variants.severe, chosen, Recipe(ADASYN, calibrate=False))
    scores = table[_KEY].copy()
    for algorithm, model in zip(chosen, fitted, strict=True):
        scores[algorithm.name] = model.risk(table[FEATURES])
    return scores.assign(ensemble=scores[MEMBERS].mean(axis=1), published=table["published"])


def compare_scans(scans: pd.DataFrame, models: list[str]) -> dict[str, Any]:
    """Each model's scores against each assay, in each domain and in both."""
    tests: dict[str, Any] = {
        "mutants": scans["domain"].value_counts().to_dict(),
        "preserved_above": PRESERVED_ABOVE,
    }
    for assay in ("activity", "antigen"):
        measured = scans.dropna(subset=assay)
        tests[assay] = {
            domain: {
                model: compare_groups(rows[model].to_numpy(), rows[assay].to_numpy())
                for model in models
            }
            for domain, rows in [("both", measured), *measured.groupby("domain")]
        }
    return tests


def compare_groups(scores: np.ndarray, percent: np.ndarray) -> dict[str, Any]:
    """The unpaired, two-sided Wilcoxon test of mutants that lose function against the rest."""
    lost = percent <= PRESERVED_ABOVE
    return {
        "lost": box_summary(scores[lost]),
        "preserved": box_summary(scores[~lost]),
        "p": mannwhitneyu(scores[lost], scores[~lost]).pvalue,
        "auc": auc_interval(lost, scores),
    }


def describe_ensemble(
    scores: pd.DataFrame, published: pd.DataFrame, scans: pd.DataFrame
) -> dict[str, Any]:
    """How far the members agree, how widely each scores, and how near ours is to the paper's."""
    return {
        "member_correlation": scans[MEMBERS].corr("spearman").iloc[0, 1],
        "sd": scans[[*MEMBERS, "ensemble", "published"]].std().to_dict(),
        "with_published": {
            "ensemble": scores["ensemble"].corr(published["published"], "spearman"),
            **{name: scores[name].corr(published[name], "spearman") for name in MEMBERS},
        },
        "substitutions": len(scores),
    }


def champ_pairs(scores: pd.DataFrame, variants: Variants) -> pd.DataFrame:
    """CHAMP's missense variants of one clear class that the paper did not train on."""
    labels = read_labels(OF_2020).query("not in_paper and mildest == worst")
    pairs = labels.merge(scores, on=_KEY)
    pairs["new_residue"] = ~pairs["position"].isin(variants.position)
    # The paper's scores are kept as a histogram, and apart from ours: no row holds its value.
    bands = np.minimum(np.floor(pairs["published"] * _BANDS), _BANDS - 1)
    pairs = pairs.assign(published=(bands + 0.5) / _BANDS, grade=pairs["worst"])
    strata = pairs.groupby(["new_residue", "grade"])
    pairs["ensemble"] = strata["ensemble"].transform(np.sort)
    pairs["published"] = strata["published"].transform(np.sort)
    return pairs[["published", "ensemble", "new_residue", "grade"]]


def describe_substitutions(scores: pd.DataFrame) -> dict[str, Any]:
    """Scores by residue and by domain, and the high ones among unreported substitutions."""
    champ = read_champ(OF_2020).query("variant_class == 'missense' and mutant != '*'")
    reported = list(zip(champ["position"], champ["mutant"].map(AMINO_ACIDS.index), strict=True))
    both = scores.set_index(_KEY)[["ensemble", "published"]]
    unreported = both[~both.index.isin(reported)]
    by_residue = both.groupby("position").mean()
    return {
        "unreported": len(unreported),
        "high_from": HIGH_SCORE,
        "published_top": by_residue["published"].nlargest(_TOP_RESIDUES).index.to_numpy(),
        "high": (unreported >= HIGH_SCORE).sum().to_dict(),
        "domains": by_residue.groupby(lambda position: F8.domain_of(position).name)
        .mean()
        .to_dict(),
        "position": by_residue.index.to_numpy(),
        "mean_score": by_residue["ensemble"].round(3).to_numpy(),
    }


def _write_unnamed(frame: pd.DataFrame, stem: Path) -> None:
    # Sorting by score drops the order of the source, which would name each row.
    rows = frame.round(4).sort_values(list(frame.columns), ignore_index=True)
    rows.to_parquet(stem.with_suffix(".parquet"), compression="zstd")
