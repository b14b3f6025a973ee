"""The charts that sum up a set of risks, for the report and for Python."""

import numpy as np
import plotly.graph_objects as go

from prognostica.components.performance import charts
from prognostica.components.performance.kaplan_meier import kaplan_meier_chart
from prognostica.models.validation.assessment import Assessment

TITLES = {
    "roc": "ROC curve",
    "calibration": "Calibration",
    "decision": "Decision curve",
    "distribution": "Risks by outcome",
    "kaplan_meier": "Kaplan-Meier curves by risk group",
}


def overview_charts(assessment: Assessment, *, to_share: bool = False) -> dict[str, go.Figure]:
    """By the names in TITLES: those that the outcomes and the kind of risk allow."""
    outcome, follow_up, drawn = assessment.outcome, assessment.follow_up, {}
    sample = assessment.interval_basis, assessment.study_size, assessment.groups, follow_up
    if np.ptp(outcome):
        drawn["roc"] = charts.roc_chart(outcome, assessment.risks, *sample)
        if risks := assessment.probabilities:
            drawn["calibration"] = charts.calibration_chart(outcome, risks, *sample)
            drawn["decision"] = charts.decision_chart(outcome, risks, *sample)
    if assessment.first not in assessment.scores:
        first = assessment.risks[assessment.first]
        drawn["distribution"] = charts.distribution_chart(
            outcome, first, assessment.basis, follow_up
        )
    if follow_up:
        drawn["kaplan_meier"] = kaplan_meier_chart(assessment, follow_up, to_share=to_share)
    return drawn
