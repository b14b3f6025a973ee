"""Our model beside Hema-Class and ESM-2, on the same variants."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from prognostica.models.core.condition import Panel
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.wording import p_value
from prognostica.models.variants.severity import design

OURS = "Prognostica"
AUC = "AUC (95% interval)"
_RIVALS = {"hemaclass": "Hema-Class, its published scores", "esm": "ESM-2 650M, with no training"}


def comparison(found: Mapping[str, Any]) -> Panel:
    """On the labelled variants that Hema-Class scored but did not train on."""
    table = _paired_table(found, _RIVALS | {"prevalence": "Always the average"})
    ours, theirs, average = (f"{score:.3f}" for score in found["brier"])
    table.insert(2, "Brier score", [ours, theirs, "–", average])
    correct = found["hemaclass_correct"]
    return Panel(
        "Against Hema-Class and ESM-2",
        f"The {found['count']:,} real CHAMP variants that Hema-Class scored and did not train on; "
        "ours are out of fold. ESM-2 is a protein language model, and gives a ranking but no "
        "probability. A lower Brier score is better. Outside its grey zone, Hema-Class is right "
        f"for {correct:.0%} of these variants.",
        table,
    )


def alanine_scans(found: Mapping[str, Any]) -> Panel:
    """On laboratory mutants, which played no part in fitting the model."""
    return Panel(
        "Alanine scans",
        f"{found['count']} real laboratory mutants of the A2 and C2 domains: does the score "
        f"pick out those with under {design.IMPAIRED_BELOW}% of normal activity? Training "
        "variants, and "
        "residues that are already alanine, are left out. The scans played no part in fitting the "
        "model. Ours learned to tell severe from milder disease, not harmful from harmless, so a "
        "low score does not mean normal activity. Data: Plantier et al. 2012 and "
        "Pellequer et al. 2011.",
        _paired_table(found, _RIVALS),
    )


def _paired_table(found: Mapping[str, Any], rivals: dict[str, str]) -> pd.DataFrame:
    table = [[OURS, Estimate(*found["auc"]["risk"]).text(".3f"), "–", "–"]]
    for name, label in rivals.items():
        area = Estimate(*found["auc"][name]).text(".3f").removesuffix(" (no interval)")
        lead = Estimate(*found["lead"][name]).text("+.3f")
        table.append([label, area, lead, p_value(found["p"][name])])
    return pd.DataFrame(table, columns=["Model", AUC, "Our lead in AUC", "p (paired DeLong)"])
