"""The goals that were set before the model was built, and whether it meets them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prognostica.models.conditions.f8.performance.checks import class_shares, is_correct, surest
from prognostica.models.core.condition import Panel
from prognostica.models.metrics.calibration import calibration_slope
from prognostica.models.metrics.discrimination import auc
from prognostica.models.variants.severity import design


@dataclass(frozen=True)
class Goal:
    """A measure, its value in each repeat, and the range that its mean should fall in."""

    name: str
    values: list[float]
    form: str
    least: float
    most: float = np.inf

    @property
    def mean(self) -> float:
        """The figure that is judged."""
        return float(np.mean(self.values))

    @property
    def met(self) -> bool:
        """Judged before rounding."""
        return self.least <= self.mean <= self.most


def measure_goals(variants: pd.DataFrame, alanine_auc: float) -> list[Goal]:
    """Every goal, on all labelled variants, those outside the structure included."""
    binary, single = variants.dropna(subset="severe"), variants.query("mildest == worst")
    outcome, repeats = binary["severe"], range(design.REPEATS)
    risks = [f"risk_{repeat}" for repeat in repeats]
    by_residue = [auc(outcome, binary[f"residue_{repeat}"]) for repeat in repeats]
    slopes = [calibration_slope(outcome, binary[risk]) for risk in risks]
    sure = [is_correct(surest(binary, risk, 2 / 3), risk).mean() for risk in risks]
    classes = [
        (class_shares(single, at).argmax(axis=1) == single["worst"]).mean() for at in repeats
    ]
    return [
        Goal("AUC", [auc(outcome, binary[risk]) for risk in risks], ".3f", 0.80),
        Goal("AUC with whole residues held out", by_residue, ".3f", 0.77),
        Goal("Calibration slope", slopes, ".2f", 0.9, 1.1),
        Goal("Correct among the surest two thirds", sure, ".1%", 0.82),
        Goal("Correct among three classes", classes, ".1%", 0.63),
        Goal("AUC on the alanine scans", [alanine_auc], ".3f", 0.78),
    ]


def goals_panel(variants: pd.DataFrame, alanine_auc: float) -> Panel:
    """The goals as a table."""

    def span(low: float, high: float, form: str) -> str:
        return f"At least {low:{form}}" if high == np.inf else f"{low:{form}} to {high:{form}}"

    table = [
        {
            "Measure": goal.name,
            "Goal": span(goal.least, goal.most, goal.form),
            "Measured": format(goal.mean, goal.form),
            "Range over repeats": (
                span(min(goal.values), max(goal.values), goal.form) if goal.values[1:] else "–"
            ),
            "Met": "Yes" if goal.met else "No",
        }
        for goal in measure_goals(variants, alanine_auc)
    ]
    return Panel(
        "Goals",
        f"Real variants. The goals were set before the model was built, and each is judged on the "
        f"mean of {design.REPEATS} repeats of nested cross-validation. The features and the form "
        f"of the model were chosen on the variants reported before {design.LATER_FROM}, which are "
        "most of these, so the cross-validated figures may be slightly high.",
        pd.DataFrame(table),
    )
