"""The resampling lesson: oversampling inflates risks, and a threshold does its job honestly."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.frame import evidence_badge
from prognostica.components.loading import shared
from prognostica.components.methods.hemaclass.validation import champ_variants
from prognostica.components.methods.topic import (
    beside,
    choice,
    explain_gap,
    introduce,
    simulated,
    text_table,
)
from prognostica.components.performance.charts import calibration_chart, roc_chart
from prognostica.components.plotting import show
from prognostica.models.metrics.calibration import brier
from prognostica.models.metrics.discrimination import auc
from prognostica.models.metrics.thresholds import threshold_metrics
from prognostica.models.papers.lessons.resampling import (
    TEST_PATIENTS,
    TRAINING_PATIENTS,
    Experiment,
    run_experiment,
)

_EVIDENCE = simulated()
_METHODS = {"smote": "SMOTE", "adasyn": "ADASYN"}


def topic() -> None:
    """The live experiment, then the same inflation in a published model."""
    introduce(
        "Resampling and calibration",
        _EVIDENCE,
        "When an outcome is rare, few patients reach a risk of 50%, so a model seems to miss "
        "them. SMOTE and ADASYN respond by inventing patients with the outcome until the classes "
        f"are even. Here logistic regression learns from {TRAINING_PATIENTS:,} simulated "
        f"patients, with and without that, and is tested on {TEST_PATIENTS:,} others.",
    )
    _experiment()
    pairs, severe, evidence = champ_variants()
    st.subheader("In a published model", anchor=False)
    evidence_badge(evidence)
    beside(
        [
            (
                "Hema-Class, trained with ADASYN",
                "Its score is presented as the probability of severe disease",
                f"The score averages {pairs['published'].mean():.0%}, and {severe.mean():.0%} of "
                "the variants are severe",
            )
        ],
        ours=("Ours, from the paper's scores",),
    )
    explain_gap(
        "Oversampling teaches a model that the outcome is as common as its absence, so its risks "
        "come out too high, and the more so the rarer the outcome. It adds no information, so "
        "the ranking of patients barely changes. To catch more cases, lower the threshold: the "
        "trade is the same, and the risk that a patient is told stays true. Hema-Class's classes "
        "were not far from even, so its inflation is modest, and differences between its cases "
        "and CHAMP's may add to it. No calculator here shows such a risk uncorrected.",
        "What to take away",
    )


@st.fragment
def _experiment() -> None:
    first, second, third = st.columns([2, 1.4, 2], gap="medium")
    prevalence = address.number(
        first.slider, "Patients with the outcome", 2, 50, 10, "prevalence", format="%d%%"
    )
    with second:
        method = choice("Oversampling", _METHODS, "method")
    run = shared(run_experiment, prevalence / 100, method)
    label = "Threshold for the plain model"
    threshold = address.number(third.slider, label, 1, 60, 50, "threshold", format="%d%%") / 100
    name = f"With {_METHODS[method]}"
    st.markdown(
        f"**{run.outcome.mean():.0%} of patients have the outcome.** The plain model predicts "
        f"{run.plain.mean():.0%} on average, and the oversampled one "
        f"{run.resampled.mean():.0%}. Move the threshold to {run.matching_threshold():.0%} "
        "and the plain model flags about as many patients as the oversampled one does at 50%."
    )
    _charts(run, name, threshold)
    columns = {
        f"Plain, flagging from {threshold:.0%}": _measure(run.outcome, run.plain, threshold),
        f"{name}, flagging from 50%": _measure(run.outcome, run.resampled, 0.5),
    }
    text_table(pd.DataFrame(columns).reset_index(names="Measure"), "The two models compared")


def _charts(run: Experiment, name: str, threshold: float) -> None:
    risks = {"Plain": run.plain, name: run.resampled}
    left, right = st.columns(2, gap="large")
    with left:
        chart = calibration_chart(run.outcome, risks, _EVIDENCE.label)
        show(chart, "resampling_calibration", "Observed share against predicted risk")
    with right:
        chart = roc_chart(run.outcome, risks, _EVIDENCE.label)
        points = zip(
            risks.values(), (threshold, 0.5), ("circle", "x"), palette.SERIES, strict=False
        )
        for risk, cut, symbol, colour in points:
            metrics = threshold_metrics(run.outcome, risk, cut)
            chart.add_trace(
                go.Scatter(
                    x=[1 - metrics["specificity"]],
                    y=[metrics["sensitivity"]],
                    mode="markers",
                    marker={"size": 13, "symbol": symbol, "color": colour},
                    name=f"Flagging from {cut:.0%}",
                    showlegend=False,
                )
            )
        show(chart, "resampling_roc", "ROC curves, with each model's threshold marked")


def _measure(outcome: np.ndarray, risk: np.ndarray, threshold: float) -> dict[str, str]:
    metrics = threshold_metrics(outcome, risk, threshold)
    return {
        "Cases caught (sensitivity)": f"{metrics['sensitivity']:.0%}",
        "Others left unflagged (specificity)": f"{metrics['specificity']:.0%}",
        "Ranking of patients (AUC)": f"{auc(outcome, risk):.3f}",
        "Average predicted risk": f"{risk.mean():.0%}",
        "Squared error of the risks (Brier score)": f"{brier(outcome, risk):.3f}",
    }
