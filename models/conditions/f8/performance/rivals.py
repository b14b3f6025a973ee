"""Our model beside Hema-Class and ESM-2, on the same variants."""

import pandas as pd

from prognostica.data.published import hemaclass as paper
from prognostica.models.core.condition import Panel
from prognostica.models.metrics.calibration import brier
from prognostica.models.metrics.discrimination import auc_interval, compare_auc
from prognostica.models.metrics.wording import p_value
from prognostica.models.variants.severity import design

OURS = "Prognostica"
AUC = "AUC (95% interval)"
_RIVALS = {"hemaclass": "Hema-Class, its published scores", "esm": "ESM-2 650M, with no training"}


def comparison(binary: pd.DataFrame) -> Panel:
    """On the labelled variants that Hema-Class scored but did not train on."""
    shared = binary.dropna(subset="hemaclass")
    shared = shared.assign(prevalence=shared["severe"].mean())
    outcome = shared["severe"]
    table = _contest(shared, "severe", "risk_0", _RIVALS | {"prevalence": "Always the average"})
    scores = [brier(outcome, shared[name]) for name in ("risk_0", "hemaclass", "prevalence")]
    ours, theirs, average = (f"{score:.3f}" for score in scores)
    table.insert(2, "Brier score", [ours, theirs, "–", average])
    low, high = paper.GREY_ZONE
    called = shared[~shared["hemaclass"].between(low, high, inclusive="left")]
    correct = ((called["hemaclass"] >= high) == called["severe"]).mean()
    return Panel(
        "Against Hema-Class and ESM-2",
        f"The {len(shared):,} real CHAMP variants that Hema-Class scored and did not train on; "
        "ours are out of fold. ESM-2 is a protein language model, and gives a ranking but no "
        "probability. A lower Brier score is better. Outside its grey zone, Hema-Class is right "
        f"for {correct:.0%} of these variants.",
        table,
    )


def alanine_scans(scans: pd.DataFrame) -> Panel:
    """On laboratory mutants, which played no part in fitting the model."""
    shared = scans.dropna(subset="hemaclass")
    return Panel(
        "Alanine scans",
        f"{len(shared)} real laboratory mutants of the A2 and C2 domains: does the score pick out "
        f"those with under {design.IMPAIRED_BELOW}% of normal activity? Training variants, and "
        "residues that are already alanine, are left out. The scans played no part in fitting the "
        "model. Ours learned to tell severe from milder disease, not harmful from harmless, so a "
        "low score does not mean normal activity. Data: Plantier et al. 2012 and "
        "Pellequer et al. 2011.",
        _contest(shared, "impaired", "risk", _RIVALS),
    )


def _contest(rows: pd.DataFrame, outcome: str, ours: str, rivals: dict[str, str]) -> pd.DataFrame:
    table = [[OURS, auc_interval(rows[outcome], rows[ours]).text(".3f"), "–", "–"]]
    for column, label in rivals.items():
        test = compare_auc(rows[outcome], rows[ours], rows[column])
        area = auc_interval(rows[outcome], rows[column]).text(".3f").removesuffix(" (no interval)")
        table.append([label, area, test.difference.text("+.3f"), p_value(test.p)])
    return pd.DataFrame(table, columns=["Model", AUC, "Our lead in AUC", "p (paired DeLong)"])
