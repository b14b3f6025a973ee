"""What the performance page shows for F9."""

import pandas as pd

from prognostica.data.store import read_frame, read_json
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.conditions.f9.model_card import model_card
from prognostica.models.core.condition import Panel, Performance
from prognostica.models.variants.performance import checks
from prognostica.models.variants.performance.repeats import over_repeats
from prognostica.models.variants.performance.rivals import ESM, OURS, paired_table
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.severity import design

_METHOD = (
    f"Nested {design.FOLDS}-fold cross-validation on real variants, one row per protein change. "
    f"The charts show the first of {design.REPEATS} repeats. A variant is severe when most of its "
    "patients are, and ties are left out."
)
_OF_LATER = (
    "In the last row, a variant is dated by its first dated report. Its label counts all its "
    "patients, and the later variants did inform the choice of features."
)
_RIVALS = {"random_forest": "HemB-Class, random forest", "xg_boost": "HemB-Class, XGBoost"}
_PARTS = {
    "Signal peptide and propeptide": ("Signal", "Pro"),
    **{name: (name,) for name in ("Gla", "EGF1", "EGF2")},
    "Linker and activation peptide": ("Linker", "AP"),
    "Serine protease": ("Protease",),
}


def load_performance() -> Performance:
    """The built-in model's held-out risks, further checks and model card."""
    variants = read_frame(F9.target("validation"), "variants.parquet")
    compared = read_json(F9.target("validation"), "comparisons.json")
    binary, table = variants.dropna(subset="severe"), load_built_in(F9)
    shared, aside = compared["hembclass"], compared["set_aside"]
    return Performance(
        outcome=binary["severe"].to_numpy(int),
        risks={OURS: binary["risk_0"].to_numpy(float)},
        method=_METHOD,
        threshold=0.5,
        importance=checks.importance(table),
        reported=pd.DataFrame({"Measure": ["Training variants"], "HemB-Class": ["393"]}),
        model_card=model_card(variants, table),
        panels=(
            Panel(
                "Against HemB-Class and ESM-2",
                f"The {shared['count']} real EAHAD variants that HemB-Class scored and did not "
                "train on, with its published scores; ours are out of fold. The random forest is "
                "the best here of the four of its classifiers that we tried.",
                paired_table(shared, _RIVALS | ESM),
            ),
            Panel(
                "Residues that no choice has seen",
                "A random fifth of the residues was set aside before the features and the form of "
                f"the model were chosen. These are its {aside['count']} real variants, scored by a "
                "model trained on the other residues.",
                paired_table(aside, ESM),
            ),
            over_repeats(variants, "the variants at four fifths of the residues"),
            checks.harder_tests(binary, _OF_LATER),
            checks.by_domain(variants, _PARTS),
            checks.grey_zone_trade(binary),
            checks.three_classes(variants),
            checks.feature_families(binary),
        ),
        unit="variants",
    )
