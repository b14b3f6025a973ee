"""Figure 2a and 2b: the six classifiers under each way of testing them."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import palette
from prognostica.components.loading import shared
from prognostica.components.methods.hemaclass.common import built
from prognostica.components.methods.topic import (
    beside,
    choice,
    explain_gap,
    introduce,
    real,
    text_table,
)
from prognostica.components.navigation import tool
from prognostica.components.performance.charts import roc_chart
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.data.store import read_arrays
from prognostica.models.training.algorithms import ALGORITHMS

_PROTOCOLS = {
    "plain": "No ADASYN",
    "before": "ADASYN before the split",
    "inside": "ADASYN inside the folds",
    "residues": "Whole residues held out",
}
_NOTES = {
    "plain": "The paper's comparison without synthetic variants.",
    "before": "The paper's order of steps. Synthetic variants are in the test folds too.",
    "inside": "Synthetic variants are made from each training fold alone.",
    "residues": "ADASYN inside the folds, no residue on both sides of a split, and settings chosen "
    "on AUC in inner folds. This is the test that a variant at a new residue faces.",
}
_CRITERIA = {"kappa": "Kappa", "auc": "AUC"}
_SETTINGS = {
    "min_samples_split": "smallest split",
    "min_samples_leaf": "smallest leaf",
    "ccp_alpha": "pruning",
    "n_estimators": "trees",
    "max_features": "features a split",
    "coef0": "constant",
    "max_depth": "depth",
    "learning_rate": "learning rate",
    "reg_lambda": "L2 penalty",
}


def topic() -> None:
    """The paper's range of accuracy beside ours, then each protocol in detail."""
    results = built("classifiers", "results")
    protocols = results["protocols"]
    real_rows, augmented = protocols["plain"], protocols["before"]
    introduce(
        "Six classifiers",
        real(f"Real patients: the paper's {real_rows['n']} variants"),
        "Each classifier learns severe against mild or moderate from the paper's features. Its "
        "settings are chosen by a grid search in ten folds. ADASYN evens the classes by "
        "inventing severe variants between real ones.",
    )

    def span(*names: str, metric: str = "accuracy") -> str:
        values = [best[metric] for name in names for best in protocols[name]["kappa"].values()]
        form = ".0%" if metric == "accuracy" else ".2f"
        return f"{min(values):{form}} to {max(values):{form}}"

    majority = 1 - real_rows["severe"] / real_rows["n"]
    beside(
        [
            (
                "Accuracy, tested as in the paper",
                "{:.0%} to {:.0%}".format(*paper.ACCURACY),
                span("plain", "before"),
            ),
            ("Accuracy with ADASYN inside the folds", "", span("inside")),
            ("Accuracy with whole residues held out", "", span("residues")),
            ("Accuracy of always saying “not severe”", "", f"{majority:.0%}"),
            ("Severe after ADASYN", f"{paper.SEVERE_AFTER_ADASYN}", f"{augmented['severe']}"),
        ]
    )
    _explore(results)
    explain_gap(
        "Tested as in the paper, our range is close to the published one. It falls once test "
        "variants are really new. ADASYN before the split lets near-copies of a test variant "
        "into training, and variants at one residue share every feature but one, and their "
        "class. With both leaks closed, accuracy is near that of always saying “not severe”, "
        f"although the classifiers still rank variants better than chance (AUC "
        f"{span('residues', metric='auc')}). The first three tests also report the best of a "
        "grid on the folds that chose it, which flatters a little.\n\n"
        "We use scikit-learn and XGBoost where the paper used R, and search a few values from "
        "each of its ranges.\n\n"
        f"ADASYN aims at {real_rows['n'] - real_rows['severe']} severe variants, to equal the "
        "rest, but rounds each real variant's share of the new ones to a whole number. So both "
        f"counts overshoot, the paper's {paper.SEVERE_AFTER_ADASYN} and our {augmented['severe']}. "
        "By how much depends on which variants count as neighbours. The paper gives neither "
        "their number nor the way that it normalised its features."
    )
    st.page_link(
        tool("methods"),
        label="Step through the leaks",
        icon=":material/arrow_forward:",
        query_params={"paper": "Two lessons"},
    )


@st.fragment
def _explore(results: dict[str, Any]) -> None:
    with st.container(horizontal=True, gap="medium"):
        protocol = choice("Test", _PROTOCOLS, "test", default="before")
        nested = protocol == "residues"
        criterion = "auc" if nested else choice("Tuned on", _CRITERIA, "tuning")
    st.caption(_NOTES[protocol])
    found = results["protocols"][protocol]
    winners, synthetic = found[criterion], found["n"] - results["protocols"]["plain"]["n"]
    basis = f"Real patients, with {synthetic} synthetic rows" if synthetic else "Real patients"
    left, right = st.columns(2, gap="large")
    with left:
        majority = max(found["severe"], found["n"] - found["severe"]) / found["n"]
        chart = _accuracy_chart(winners, majority, basis)
        show(chart, "hemaclass_accuracy", "Mean accuracy of each classifier over ten folds")
    with right:
        pairs = shared(read_arrays, "methods-hemaclass-classifiers", "pairs.npz")
        scores = {
            ALGORITHMS[name].label: pairs[f"{protocol} {criterion} {name}"].astype(float)
            for name in winners
        }
        chart = roc_chart(pairs[protocol], scores, basis)
        # The band would belong to the first classifier alone, and ignore that rows are related.
        chart.data = [trace for trace in chart.data if trace.fill is None]
        show(chart, "hemaclass_roc", "ROC curve of each classifier")
    rows = [_row(name, best, results["grids"][name]) for name, best in winners.items()]
    text_table(pd.DataFrame(rows), "Each classifier's results and settings")
    st.caption(
        "Figures are means over the ten folds. Kappa is agreement beyond chance, from 0 to 1. AUC "
        "is how often a severe variant outscores a non-severe one; 0.5 is chance. SVM is "
        "support vector machine."
    )


def _accuracy_chart(winners: dict[str, Any], majority: float, basis: str) -> go.Figure:
    labels = [ALGORITHMS[name].label for name in winners]
    spreads = [best["accuracy_sd"] for best in winners.values()]
    bars = go.Bar(
        y=labels,
        x=[best["accuracy"] for best in winners.values()],
        error_x={"array": spreads, "color": palette.NEUTRAL},
        orientation="h",
        marker_color=palette.translucent(palette.PRIMARY, 0.6),
        hovertemplate="%{y}: %{x:.0%}<extra></extra>",
    )
    chart = figure([bars], x="Accuracy, ± standard deviation", basis=basis, height=396)
    chart.add_vline(
        majority,
        line={"dash": "dot", "color": palette.EVENT},
        name="Always the commoner class",
        showlegend=True,
    )
    chart.update_traces(showlegend=False).update_yaxes(autorange="reversed")
    return chart.update_xaxes(range=[0, 1], tickformat=".0%").update_layout(showlegend=True)


def _row(name: str, best: dict[str, Any], grid: dict[str, list[Any]]) -> dict[str, str]:
    chosen = ", ".join(
        f"{_SETTINGS.get(setting, setting)} {value:.5f}".rstrip("0").rstrip(".")
        for setting, value in best["settings"].items()
        if value is not None
    )
    return {
        "Classifier": ALGORITHMS[name].label,
        "Accuracy": f"{best['accuracy']:.0%}",
        "Kappa": f"{best['kappa']:.2f}",
        "AUC": f"{best['auc']:.2f}",
        "Settings": chosen or ("chosen afresh in each fold" if grid else "none to choose"),
    }
