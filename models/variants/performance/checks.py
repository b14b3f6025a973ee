"""Where the model does well and badly, and why. Each panel shows the first repeat."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from prognostica.models.core.condition import Panel
from prognostica.models.metrics.calibration import brier, calibration_slope
from prognostica.models.metrics.discrimination import auc, auc_interval, compare_auc
from prognostica.models.metrics.intervals import Z, proportion
from prognostica.models.metrics.wording import p_value
from prognostica.models.variants.performance.rivals import AUC
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.severity import design

_FAMILIES = {
    "neighbours": "Severity reported at the same, nearby and similar residues",
    "language_model": "ESM-2 language model",
    "alignment": "Conservation in an alignment (ConSurf)",
    "structure": "Burial, packing and bonds",
    "network": "Centrality in the residue network",
    "chemistry": "Size and chemistry of the change",
    "exon_edge": "Last base of an exon",
    "measured": "Secretion and carboxylation, measured in cells",
}
_CLASSES = ("Mild", "Moderate", "Severe")


def harder_tests(binary: pd.DataFrame, of_later: str) -> Panel:
    """With whole residues held out, and forwards in time, which `of_later` describes."""
    later = binary.dropna(subset="later")
    tests = {
        "Variants held out": (binary, "risk_0"),
        "Variants held out, inside the crystal structure": (binary.query("in_structure"), "risk_0"),
        "Whole residues held out": (binary, "residue_0"),
        f"Trained before {design.LATER_FROM}, tested from then on": (later, "later"),
    }
    if binary["in_structure"].all():
        del tests["Variants held out, inside the crystal structure"]
    table = [
        {
            "Test": name,
            "Variants": f"{len(rows):,}",
            AUC: auc_interval(rows["severe"], rows[column]).text(".3f"),
            "Brier score": f"{brier(rows['severe'], rows[column]):.3f}",
            "Calibration slope": f"{calibration_slope(rows['severe'], rows[column]):.2f}",
        }
        for name, (rows, column) in tests.items()
    ]
    return Panel(
        "New residues and later reports",
        "Real variants. Holding out whole residues shows what to expect where nothing has been "
        f"reported at that residue. {of_later} "
        "A calibration slope under 1 means that the scores were too extreme.",
        pd.DataFrame(table),
    )


def by_domain(variants: pd.DataFrame, parts: Mapping[str, tuple[str, ...]]) -> Panel:
    """Discrimination, calibration and the honesty of the intervals in each part."""
    table = []
    for name, domains in parts.items():
        part = variants[variants["domain"].isin(domains)]
        binary = part.dropna(subset="severe")
        table.append(
            {
                "Domain": name,
                "Variants": len(binary),
                "Severe": f"{binary['severe'].mean():.0%}",
                "Mean score": f"{binary['risk_0'].mean():.0%}",
                AUC: auc_interval(binary["severe"], binary["risk_0"]).text(),
                "Median interval width": f"{100 * part['width_0'].median():.0f} points",
                "Reports in the 95% range": f"{(part['error_0'].abs() <= Z).mean():.0%}",
            }
        )
    return Panel(
        "By domain",
        "Real variants, out of fold. An AUC near or under 0.5 means that the score cannot rank "
        "variants there. The last column checks the model's own uncertainty: about 95% of "
        "reported grades should fall in the range that it predicted for them.",
        pd.DataFrame(table),
    )


def grey_zone_trade(binary: pd.DataFrame) -> Panel:
    """Accuracy as the least certain variants are left without a verdict."""
    x, y = "Variants given a verdict (%)", "Verdicts correct (%)"
    table = []
    for share in (1, 0.9, 0.8, 2 / 3, 0.5, 0.4, 0.3, 0.2):
        sure = surest(binary, "risk_0", share)
        correct = proportion(is_correct(sure, "risk_0").sum(), len(sure))
        reach = (sure["risk_0"] - 0.5).abs().min()
        table.append(
            {
                x: round(100 * share),
                y: round(100 * correct.value, 1),
                "95% interval": f"{100 * correct.low:.0f} to {100 * correct.high:.0f}",
                "Grey zone": f"{0.5 - reach:.0%} to {0.5 + reach:.0%}" if share < 1 else "None",
            }
        )
    called = binary[binary["sure_0"]]
    return Panel(
        "The grey zone",
        "Real variants, out of fold. A wider grey zone gives fewer verdicts, and better ones. With "
        f"the zone chosen inside each training fold, {len(called) / len(binary):.0%} of variants "
        f"got a verdict and {is_correct(called, 'risk_0').mean():.1%} of those were right.",
        pd.DataFrame(table),
        x=x,
        lines=(y,),
    )


def three_classes(variants: pd.DataFrame) -> Panel:
    """The likeliest class against the reported one."""
    single = variants.query("mildest == worst")
    shares = class_shares(single, 0)
    likeliest, table = shares.argmax(axis=1), []
    for grade, name in enumerate(_CLASSES):
        own = (single["worst"] == grade).to_numpy()
        counts = np.bincount(likeliest[own], minlength=len(_CLASSES))
        table.append(
            {
                "Reported": name,
                **{f"Likeliest: {to.lower()}": n for to, n in zip(_CLASSES, counts, strict=True)},
                "Share of variants": f"{own.mean():.0%}",
                "Mean probability": f"{shares[:, grade].mean():.0%}",
            }
        )
    correct = proportion((likeliest == single["worst"]).sum(), len(single))
    return Panel(
        "Mild, moderate or severe",
        f"The {len(single):,} real variants with one reported class, out of fold. The likeliest "
        f"class is right for {correct.text('.1%')}. Moderate is a narrow band between the others, "
        "so read its probability and do not wait for it to be the likeliest.",
        pd.DataFrame(table),
    )


def feature_families(binary: pd.DataFrame) -> Panel:
    """What is lost without each family of features."""
    outcome, full, table = binary["severe"], binary["every_family"], []
    for family in (name for name in _FAMILIES if f"without_{name}" in binary):
        reduced = binary[f"without_{family}"]
        test = compare_auc(outcome, full, reduced)
        table.append(
            {
                "Family": _FAMILIES[family],
                "AUC without it": f"{auc(outcome, reduced):.3f}",
                "AUC that it adds": test.difference.text("+.3f"),
                "p (paired DeLong)": p_value(test.p),
            }
        )
    return Panel(
        "What each family of features adds",
        f"Real variants, in {design.FAMILY_FOLDS}-fold nested cross-validation, where the whole "
        f"model has an AUC of {auc(outcome, full):.3f}. It is refitted without each family in "
        "turn. Families overlap, so one can matter and still add little to the rest.",
        pd.DataFrame(table),
    )


def importance(table: ScoreTable) -> dict[str, float]:
    """Each driver's mean absolute effect on the training variants."""
    return {
        driver: float(np.abs(effects[table.in_training]).mean())
        for driver, effects in table.contributions.items()
    }


def surest(binary: pd.DataFrame, risk: str, share: float) -> pd.DataFrame:
    """The share of variants whose risk is furthest from 50%."""
    return binary.loc[(binary[risk] - 0.5).abs().nlargest(round(share * len(binary))).index]


def is_correct(binary: pd.DataFrame, risk: str) -> pd.Series:
    """Whether each variant falls on the right side of 50%."""
    return (binary[risk] >= 0.5) == binary["severe"]


def class_shares(variants: pd.DataFrame, repeat: int) -> np.ndarray:
    """The probabilities of mild, moderate and severe, as columns."""
    mild, severe = variants[f"p_mild_{repeat}"], variants[f"risk_{repeat}"]
    return np.column_stack([mild, 1 - mild - severe, severe])
