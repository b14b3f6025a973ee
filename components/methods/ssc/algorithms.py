"""The topics that compare algorithms: the paper's Table 3, and the same over many splits."""

from math import isnan

import numpy as np
import pandas as pd
import streamlit as st

from prognostica.components import address
from prognostica.components.loading import shared
from prognostica.components.methods.charts import interval_chart, spread_chart
from prognostica.components.methods.ssc.common import (
    EVIDENCE,
    NETWORK,
    choose_model,
    define_metrics,
)
from prognostica.components.methods.topic import beside, choice, explain_gap, introduce, text_table
from prognostica.components.plotting import show
from prognostica.data.store import read_frame
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.wording import METRICS
from prognostica.models.papers.ssc import design, paper, results
from prognostica.models.papers.ssc.design import AUTOENCODER
from prognostica.models.training.algorithms import ALGORITHMS

_LABELS = {name: item.label for name, item in ALGORITHMS.items()} | {AUTOENCODER: "Autoencoder"}
_INPUTS = {"plain": "As measured", "encoded": "Encoded"}
_PUBLISHED_AUC = {
    name: round(row[paper.METRICS.index("auc")] / 100, 3)
    for name, row in paper.TABLE_3[1, False].items()
}


def table() -> None:
    """The paper's Table 3."""
    introduce(
        "Seven algorithms, with and without encoding",
        EVIDENCE,
        "The paper sets each network beside six other algorithms. They learn either from the two "
        "inputs as measured, or from the autoencoder's narrow layer. The paper does not say "
        f"how wide that is: ours has {min(design.AUTOENCODER_LAYERS)} units. "
        "All flag a risk of 50% or more, and the autoencoder flags a large error.",
    )
    _table()
    define_metrics()
    matrix = results.published_confusion()
    explain_gap(
        "Each figure rests on one small test set, so gaps of several points are noise, in the "
        "paper and here. Encoding cannot add information to two inputs, and may lose some: a "
        "code of one unit can leave logistic regression no better than chance.\n\n"
        "The paper's comparison is uneven. Its network's F1 matches the mean over deaths and "
        f"survivors, {100 * results.mean_f1(matrix):.1f}, while the six others' is for deaths "
        f"alone, on which the network scores {100 * matrix.metrics()['f1']:.1f}. Ours are all for "
        "deaths alone. And its sensitivities imply "
        f"{matrix.true_positive + matrix.false_negative:.0f} deaths in the network's test set but "
        f"{paper.DEATHS_IN_OTHERS_TEST} in the others', so they seem to have been tested on "
        "different patients."
    )


def splits() -> None:
    """How far the AUC moves with the luck of the split."""
    aucs = shared(read_frame, "methods-ssc-splits", "aucs.parquet")
    published, network = _PUBLISHED_AUC[NETWORK], aucs[NETWORK]
    matrix = results.published_confusion()
    introduce(
        "One split among many",
        EVIDENCE,
        f"The paper's AUC of {published} for Model 1 comes from one random test set of "
        f"{sum(matrix):.0f} patients. Here the same simulated study is split at random "
        f"{len(aucs)} times, and every algorithm is trained and tested afresh.",
    )
    _spread(aucs)
    gap = network - aucs["logistic"]
    lead = published - _PUBLISHED_AUC["logistic"]
    apart = np.subtract.outer(network.to_numpy(), aucs["logistic"].to_numpy())
    beside(
        [
            (
                "The network's AUC",
                f"{published}",
                f"{_middle(network).text('.3f')}, median and middle 95%",
            ),
            (
                f"Splits that reach {published}",
                "",
                f"{(network >= published).sum()} of {len(aucs)}",
            ),
            (
                "Deaths among the test patients",
                f"Not given; we work out {matrix.true_positive + matrix.false_negative:.0f}",
                f"{aucs['deaths'].min():.0f} to {aucs['deaths'].max():.0f}",
            ),
            (
                "Lead over logistic regression",
                f"{published} against {_PUBLISHED_AUC['logistic']}",
                f"{_middle(gap).text('.3f')}, on the same split",
            ),
        ]
    )
    explain_gap(
        "Nothing changes between these runs but who lands in the test set, and the AUC runs from "
        f"{network.min():.2f} to {network.max():.2f}. The published figure may be a fortunate "
        "split of a more ordinary model, though real patients may also hold more signal than ours."
        "\n\nTested on the same patients, the network and logistic regression are nearly alike. "
        "Tested on different ones, as the paper's seem to have been, the network leads by "
        f"{lead:.3f} or more in {np.mean(apart >= lead):.0%} of pairs of splits. Repeated "
        "cross-validation, which tests every patient, would avoid this lottery."
    )


@st.fragment
def _table() -> None:
    with st.container(horizontal=True, gap="large"):
        model, encoded = choose_model(), choice("Inputs", _INPUTS, "inputs") == "encoded"
    scores, published = shared(results.load_scores), paper.TABLE_3[model, encoded]
    rows, aucs = [], {}
    for name in paper.TABLE_3[1, encoded]:
        test = scores[model, encoded, name, "test"]
        threshold = (
            results.error_threshold(scores, model) if name == AUTOENCODER else results.THRESHOLD
        )
        ours = results.measure(test, threshold)
        aucs[_LABELS[name]] = ours["auc"]
        theirs = published.get(name, [np.nan] * len(paper.METRICS))
        cells = {
            METRICS[metric].label: f"{_number(value)} / **{_number(100 * ours[metric].value)}**"
            for metric, value in zip(paper.METRICS, theirs, strict=True)
        }
        rows.append({"Algorithm": _LABELS[name]} | cells)
    st.caption("Each cell is a percentage: the paper's, then ours in bold.")
    text_table(pd.DataFrame(rows), "The paper's Table 3 beside ours")
    depth = design.ENCODED_DEPTH if encoded else design.DEPTH
    st.caption(
        "A dash is a result that the paper left out, or a precision where no "
        f"one was flagged. Ensembles have {design.TREES} trees, and trees a depth of up to {depth} "
        "(XGBoost keeps its default)."
    )
    at = paper.METRICS.index("auc")
    reported = {_LABELS[name]: Estimate(row[at] / 100) for name, row in published.items()}
    series = {"Ours, with its 95% interval": aucs, "Published, real patients": reported}
    chart = interval_chart(
        series,
        "AUC",
        f"Ours: {len(test)} simulated test patients",
        range=[min(0.5, *(auc.low - 0.02 for auc in aucs.values())), 1.01],
    )
    show(chart, "ssc_aucs", "Each algorithm's AUC, ours and published")


@st.fragment
def _spread(aucs: pd.DataFrame) -> None:
    name = address.one_of(
        st.selectbox,
        "Algorithm",
        _PUBLISHED_AUC,
        "algorithm",
        format_func=_LABELS.__getitem__,
        width=280,
    )
    basis = f"{len(aucs)} splits of {EVIDENCE.label}"
    left, right = st.columns(2, gap="large")
    with left:
        chart = spread_chart(
            aucs[name], f"{_LABELS[name]}: AUC", "Splits", basis, _PUBLISHED_AUC[name]
        )
        show(chart.update_layout(height=460), "ssc_splits", "The AUC in each random split")
    with right:
        series = {
            "Ours: middle 95% of splits": {
                _LABELS[key]: _middle(aucs[key]) for key in _PUBLISHED_AUC
            },
            "Published, real patients": {
                _LABELS[key]: Estimate(auc) for key, auc in _PUBLISHED_AUC.items()
            },
        }
        chart = interval_chart(series, "AUC", f"Ours: {basis}", range=[0.5, 1.01])
        show(chart.update_layout(height=460), "ssc_ranges", "Each algorithm's range of AUCs")


def _middle(values: pd.Series) -> Estimate:
    return Estimate(*np.quantile(values, [0.5, 0.025, 0.975]))


def _number(value: float) -> str:
    return "–" if isnan(value) else f"{value:.1f}"
