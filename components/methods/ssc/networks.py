"""The topics on the paper's two networks: the classifier and the autoencoder."""

import numpy as np
import pandas as pd
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.loading import shared
from prognostica.components.methods.charts import marked
from prognostica.components.methods.ssc.common import (
    EVIDENCE,
    NETWORK,
    choose_model,
    define_metrics,
    written,
)
from prognostica.components.methods.topic import beside, explain_gap, introduce
from prognostica.components.performance.charts import confusion_chart
from prognostica.components.performance.traces import chart, line
from prognostica.components.plotting import show
from prognostica.data.store import read_frame
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.thresholds import Confusion, confusion
from prognostica.models.metrics.wording import METRICS
from prognostica.models.papers.ssc import design, paper, results
from prognostica.models.papers.ssc.design import AUTOENCODER

_ERRORS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, *paper.ERROR_THRESHOLDS_TRIED)


def classifier() -> None:
    """The small network: its learning curves, Table 4 and its confusion matrix."""
    introduce(
        "The small neural network",
        EVIDENCE,
        f"Two inputs feed {design.HIDDEN_UNITS} hidden units and one risk. It learns in batches "
        f"of {design.BATCH} for {design.EPOCHS} epochs, an epoch being one pass through the "
        f"training patients. A random {design.TEST_SHARE:.0%} of the study is kept for the test, "
        f"and {design.TEST_SHARE:.0%} of the rest for validation while it learns.",
    )
    _classifier()
    define_metrics()
    matrix = results.published_confusion()
    died, found = matrix.true_positive + matrix.false_negative, matrix.true_positive
    explain_gap(
        f"A test of {sum(matrix):.0f} patients holds few deaths, so every figure depends on who "
        "falls into it: ours is the split of middling difficulty from “One split among many”. "
        "The paper gives no learning rate, so we choose it, and the starting weights, on the "
        "validation patients.\n\n"
        f"High accuracy hides a weakness. The paper's network found {found:.0f} of {died:.0f} "
        f"deaths, and calling everyone a survivor would have been {1 - died / sum(matrix):.0%} "
        "accurate. Lower the threshold to see the trade between deaths found and false alarms."
    )


def autoencoder() -> None:
    """The autoencoder: its learning curves and its threshold."""
    introduce(
        "The autoencoder",
        EVIDENCE,
        "An autoencoder squeezes its inputs through a narrow layer and tries to rebuild them. "
        "Ours learns from survivors only, so a patient whom it rebuilds badly is unlike them, "
        f"and is flagged. A random {design.ENCODED_TEST_SHARE:.0%} of the study is kept for "
        "the test.",
    )
    _autoencoder()
    define_metrics()
    low, high = paper.ERROR_THRESHOLDS_TRIED
    explain_gap(
        "The paper does not give its layers, its measure of error or whom it trained on, so its "
        f"threshold of {paper.ERROR_THRESHOLD} is on a scale that we cannot match. Our layers have "
        f"{', '.join(map(str, design.AUTOENCODER_LAYERS))} units, and the error is the mean "
        "squared difference on inputs scaled from 0 to 1. Of "
        f"{design.STARTS} starts we keep the one that rebuilds the training survivors best.\n\n"
        f"The paper tried thresholds from {low} to {high} and kept one that did well on its test "
        "patients, which flatters the result. The slider lets you do the same. It starts at the "
        "threshold with the best sensitivity plus specificity among the training patients."
    )


@st.fragment
def _classifier() -> None:
    with st.container(horizontal=True, gap="large"):
        model = choose_model()
        percent = address.number(
            st.slider, "Flag a risk of at least", 5, 95, 50, "threshold", format="%d%%", width=300
        )
    threshold = percent / 100
    test = shared(results.load_scores)[model, False, NETWORK, "test"]
    ours = results.measure(test, threshold)
    forms = {name: ".3f" if name == "auc" else ".1%" for name in paper.TABLE_4[model]}
    beside(
        (METRICS[name].label, written(paper.TABLE_4[model][name], form), written(ours[name], form))
        for name, form in forms.items()
    )
    left, right = st.columns(2, gap="large")
    with left:
        basis = "Real patients: worked out from the paper's Table 4"
        _matrix(results.published_confusion(), basis, "ssc_published_matrix")
        _curves(model, NETWORK, "loss", "Loss (cross-entropy)")
    with right:
        basis = f"{len(test)} simulated test patients, flagged from {threshold:.0%}"
        _matrix(confusion(test["died"], test["score"], threshold), basis, "ssc_matrix")
        _curves(model, NETWORK, "accuracy", "Accuracy at 50%", tickformat=".0%")
    st.caption(f"The paper's curves settled after about {paper.SETTLED_BY_EPOCH} epochs.")


@st.fragment
def _autoencoder() -> None:
    scores = shared(results.load_scores)
    with st.container(horizontal=True, gap="large"):
        model = choose_model()
        learnt = results.error_threshold(scores, model)
        options = sorted({*_ERRORS, paper.ERROR_THRESHOLD, learnt})
        threshold = address.one_of(
            st.select_slider,
            "Flag an error of at least",
            options,
            "error",
            learnt,
            format_func="{:.3g}".format,
            width=300,
        )
    test = scores[model, True, AUTOENCODER, "test"]
    left, right = st.columns(2, gap="large")
    with left:
        _errors(test, threshold)
        _curves(model, AUTOENCODER, "loss", "Survivors' mean error", type="log", dtick=1)
    with right:
        ours = results.measure(test, threshold)
        matrix = confusion(test["died"], test["score"], threshold)
        ours["f1"] = Estimate(results.mean_f1(matrix))
        published = zip(paper.METRICS, paper.TABLE_3[model, True][AUTOENCODER], strict=True)
        labels = {name: metric.label for name, metric in METRICS.items()} | {
            "f1": "F1, mean of both outcomes"
        }
        beside((labels[name], f"{value}%", written(ours[name])) for name, value in published)
        _matrix(matrix, f"{len(test)} simulated test patients", "ssc_error_matrix")


def _errors(test: pd.DataFrame, threshold: float) -> None:
    groups = {"Survived": palette.LOWERS, "Died": palette.EVENT}
    traces = [
        {
            "type": "box",
            "x": test["score"][test["died"] == died].clip(lower=1e-6),
            "name": name,
            "marker": {"color": colour, "size": 5},
            "boxpoints": "all",
            "pointpos": 0,
            "jitter": 0.8,
        }
        for died, (name, colour) in enumerate(groups.items())
    ]
    axis = {"type": "log", "dtick": 1, "range": np.log10([5e-7, 3]), "exponentformat": "power"}
    basis = f"{len(test)} simulated test patients; the line is the threshold"
    figure = chart(traces, basis, "Reconstruction error", xaxis=axis, showlegend=False, height=290)
    show(marked(figure, threshold), "ssc_errors", "Each test patient's error, by outcome")


def _curves(model: int, algorithm: str, measure: str, title: str, **yaxis: object) -> None:
    curves = shared(read_frame, "methods-ssc-models", "curves.parquet")
    own = curves[(curves["model"] == model) & (curves["algorithm"] == algorithm)]
    traces = [
        line(rows["epoch"], rows[measure], str(part).capitalize(), index)
        for index, (part, rows) in enumerate(own.groupby("part", sort=False))
    ]
    figure = chart(
        traces, "Learning curves: simulated patients", "Epoch", title, yaxis=yaxis, height=300
    )
    show(figure, f"ssc_{algorithm}_{measure}", f"{title} after each epoch")


def _matrix(matrix: Confusion, basis: str, key: str) -> None:
    figure = confusion_chart(matrix, basis).update_traces(y=["Died", "Survived"])
    show(figure, key, "Patients flagged and not flagged, by outcome")
