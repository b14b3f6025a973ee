"""What the performance page shows for F8, computed from built (score, outcome) pairs."""

import pandas as pd

from prognostica.data.published import hemaclass as paper
from prognostica.data.store import read_frame, read_json
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.performance import rivals
from prognostica.models.conditions.f8.performance.model_card import model_card
from prognostica.models.core.condition import Performance
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.variants.performance import checks
from prognostica.models.variants.performance.repeats import over_repeats
from prognostica.models.variants.performance.rivals import OURS
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.severity import design

_PARTS = {
    **{name: (name,) for name in ("A1", "A2", "A3", "C1", "C2")},
    "Acidic regions": ("a1", "a2", "a3"),
    "B domain and signal peptide": ("B", "Signal"),
}
_OF_LATER = (
    f"In the last row, the variants that CHAMP dates from {design.LATER_FROM} on were also kept "
    "out of the choice of features and kernel, though not of how the scores are calibrated."
)
_METHOD = (
    f"Nested {design.FOLDS}-fold cross-validation on real variants, one row per protein change. "
    f"The charts show the first of {design.REPEATS} repeats, with the paper's six algorithms "
    "tuned and tested on our features in the same folds. Mixed and conflicting reports of "
    "severe disease are left out."
)


def load_performance() -> Performance:
    """The built-in model's held-out risks, further checks and model card."""
    variants = read_frame("fviii-validation", "variants.parquet")
    compared = read_json("fviii-validation", "comparisons.json")
    binary, table = variants.dropna(subset="severe"), load_built_in(F8)
    columns = {OURS: "risk_0"} | {one.label: one.name for one in paper_algorithms("fviii")}
    return Performance(
        outcome=binary["severe"].to_numpy(int),
        risks={label: binary[column].to_numpy(float) for label, column in columns.items()},
        method=_METHOD,
        threshold=0.5,
        importance=checks.importance(table),
        reported=_reported(),
        model_card=model_card(variants, table),
        panels=(
            rivals.comparison(compared["champ"]),
            rivals.forward_test(read_json("fviii-forward", "forward.json")),
            over_repeats(variants, f"the variants reported before {design.LATER_FROM}"),
            checks.harder_tests(binary, _OF_LATER),
            rivals.alanine_scans(compared["alanine"]),
            checks.by_domain(variants, _PARTS),
            checks.grey_zone_trade(binary),
            checks.three_classes(variants),
            checks.feature_families(binary),
        ),
        unit="variants",
    )


def _reported() -> pd.DataFrame:
    rows = {
        "Training variants": f"{paper.VARIANTS}",
        "Accuracy of six algorithms in 10-fold cross-validation, with and without ADASYN": (
            "{:.0%} to {:.0%}".format(*paper.ACCURACY)
        ),
        "Grey zone of the severity score": "{} to {}".format(*paper.GREY_ZONE),
        "Further variants left unclassified in the grey zone": (
            f"{paper.GREY_ZONE_UNKNOWN} of {paper.GREY_ZONE_VARIANTS}"
        ),
        "Accuracy on the others, which also set the zone": f"{paper.GREY_ZONE_ACCURACY:.0%}",
    }
    return pd.DataFrame(rows.items(), columns=["Measure", "Hema-Class"])
