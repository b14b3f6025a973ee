"""The topic that opens up one training fold: winsorising, imputation, scaling and SMOTE."""

import numpy as np
import pandas as pd
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.loading import shared
from prognostica.components.methods.joint_damage.common import EVIDENCE, LABELS, built
from prognostica.components.methods.topic import beside, explain_gap, introduce, text_table
from prognostica.components.performance.traces import chart
from prognostica.components.plotting import show
from prognostica.models.papers.joint_damage import protocol
from prognostica.models.papers.joint_damage.imputation import DONORS, impute
from prognostica.models.papers.joint_damage.study import ASSAYS, PREDICTORS, THROMBIN, draw_study
from prognostica.models.training.splits import make_splits


def topic() -> None:
    """The paper's preparation of the data, live on one fold."""
    introduce(
        "Inside one fold",
        EVIDENCE,
        "Four steps prepare the data. **Winsorising** pulls extreme values in. **Predictive mean "
        f"matching** fills a blank with the value of one of the {DONORS} patients most like it. "
        "**Scaling** puts all predictors in the same units. **SMOTE** invents patients with "
        "damage, each between two known ones, until the groups are even.",
    )
    _fold()
    explain_gap(
        "Every limit, donor, mean and synthetic patient comes from the training patients. Change "
        "the fold and they all change. Had SMOTE come before the split, a held-out patient's "
        "near copy could be among those learnt from, and the test would flatter the model.\n\n"
        "The imputations disagree, which is their purpose: a model is trained on each and the "
        "risks are averaged. The paper does not give its own fold-by-fold values.",
        "What to notice",
    )


@st.fragment
def _fold() -> None:
    features, outcome = shared(protocol.study_arrays)
    with st.container(horizontal=True, gap="large"):
        folds = range(1, protocol.FOLDS + 1)
        fold = (
            address.one_of(st.segmented_control, "Held-out fold", folds, "fold", required=True) - 1
        )
        name = address.one_of(
            st.selectbox,
            "Predictor",
            (*THROMBIN, *ASSAYS),
            "predictor",
            format_func=LABELS.__getitem__,
            width=280,
        )
    test, column = make_splits(outcome, protocol.FOLDS)[0] == fold, PREDICTORS.index(name)
    low, high = protocol.limits(features[~test])
    clipped = np.clip(features, low, high)
    completed = np.repeat(clipped[None], protocol.IMPUTATIONS, axis=0)
    for draw, copy in enumerate(completed):
        imputation = impute(clipped[~test], fold * protocol.IMPUTATIONS + draw)
        copy[~test], copy[test] = imputation.completed, imputation(clipped[test])
    ready = protocol.prepare(features[~test], outcome[~test], fold * protocol.IMPUTATIONS)
    blank, learnt = np.isnan(features[:, column]), completed[0, ~test, column]
    moved = np.sum(~blank & (clipped[:, column] != features[:, column]))
    left, right = st.columns([3, 2], gap="large")
    with left:
        beside(
            [
                (
                    "Winsorising",
                    "At the 1st and 99th percentiles",
                    f"To {low[column]:.2f} and {high[column]:.2f}; values moved: {moved}",
                ),
                (
                    "Imputation",
                    f"{protocol.IMPUTATIONS} replicates",
                    f"{blank.sum()} blanks, filled as below",
                ),
                (
                    "Scaling",
                    "Z-scores in each fold",
                    f"Less {learnt.mean():.2f}, divided by {learnt.std():.2f}",
                ),
                (
                    "SMOTE",
                    "In each training fold",
                    f"{len(ready.outcome) - len(learnt)} added to {len(learnt)} training patients",
                ),
            ],
            ours=("Ours, in this fold",),
        )
        truth = shared(draw_study, built("cohort", "seed"))[name]
        rows = [
            (
                f"{row + 1} ({'held out' if test[row] else 'training'})",
                ", ".join(f"{value:.3g}" for value in completed[:, row, column]),
                f"{truth[row]:.3g}",
            )
            for row in np.flatnonzero(blank)
        ]
        table = pd.DataFrame(
            rows, columns=["Simulated patient", "Imputed values", "Value that we hid"]
        )
        text_table(table, "Each blank's imputed values beside the true one")
    with right:
        _smote(ready.features[:, [0, column]], ready.outcome, len(learnt), LABELS[name])


def _smote(points: np.ndarray, outcome: np.ndarray, known: int, label: str) -> None:
    added = np.arange(len(outcome)) >= known
    groups = (
        ("No damage", outcome == 0, palette.LOWERS, "circle"),
        ("Damage", (outcome == 1) & ~added, palette.EVENT, "diamond"),
        ("Added by SMOTE", added, palette.SERIES[5], "diamond-open"),
    )
    traces = [
        {
            "x": points[rows, 0],
            "y": points[rows, 1],
            "name": name,
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": 8},
        }
        for name, rows, colour, symbol in groups
    ]
    basis = "Simulated patients: the training fold"
    figure = chart(traces, basis, "Age (z-score)", f"{label} (z-score)", height=400)
    show(figure, "joint_smote", "The training patients and those that SMOTE adds")
