"""The headline figures over every repeat of the cross-validation."""

import numpy as np
import pandas as pd

from prognostica.models.core.condition import Panel
from prognostica.models.metrics.calibration import calibration_slope
from prognostica.models.metrics.discrimination import auc
from prognostica.models.variants.performance.checks import class_shares, is_correct, surest
from prognostica.models.variants.severity import design


def over_repeats(variants: pd.DataFrame, chosen_on: str) -> Panel:
    """On all labelled variants, those outside the structure included."""
    binary, single = variants.dropna(subset="severe"), variants.query("mildest == worst")
    outcome, repeats = binary["severe"], range(design.REPEATS)
    risks = [f"risk_{repeat}" for repeat in repeats]
    sure = [is_correct(surest(binary, risk, 2 / 3), risk).mean() for risk in risks]
    likeliest = [class_shares(single, at).argmax(axis=1) for at in repeats]
    by_residue = [auc(outcome, binary[f"residue_{at}"]) for at in repeats]
    measures = {
        "AUC": (".3f", [auc(outcome, binary[risk]) for risk in risks]),
        "AUC with whole residues held out": (".3f", by_residue),
        "Calibration slope": (".2f", [calibration_slope(outcome, binary[risk]) for risk in risks]),
        "Correct among the surest two thirds": (".1%", sure),
        "Correct among three classes": (".1%", [(c == single["worst"]).mean() for c in likeliest]),
    }
    table = [
        (name, format(np.mean(values), form), f"{min(values):{form}} to {max(values):{form}}")
        for name, (form, values) in measures.items()
    ]
    return Panel(
        "Over the repeats",
        f"Real variants, in {design.REPEATS} repeats of nested cross-validation. The features and "
        f"the form of the model were chosen on {chosen_on}, "
        "which are most of these, so the figures may be slightly high.",
        pd.DataFrame(table, columns=["Measure", "Mean", "Range"]),
    )
