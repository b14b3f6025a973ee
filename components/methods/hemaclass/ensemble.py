"""The tree and naive Bayes ensemble, and the laboratory test that chose its members."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.methods.hemaclass.common import (
    SCORE_NAMES,
    box_chart,
    built,
    built_pairs,
)
from prognostica.components.methods.topic import (
    beside,
    choice,
    explain_gap,
    introduce,
    real,
    text_table,
)
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.wording import p_value
from prognostica.models.training.algorithms import ALGORITHMS

_LABORATORY = real("Real laboratory mutants, not patients")
_MODELS = {**SCORE_NAMES, **{name: algorithm.label for name, algorithm in ALGORITHMS.items()}}
_ASSAYS = {"activity": "Clotting activity", "antigen": "Secretion"}
_DOMAINS = {"both": "Both", "A2": "A2", "C2": "C2"}
_GROUP_COLOURS = {"Preserved": palette.LOWERS, "Lost": palette.EVENT}
_CREDIT = "Scans by Plantier et al. (2012; A2) and Pellequer et al. (2011; C2)."


def members() -> None:
    """Why the paper averages two classifiers."""
    found, scans = built("challenges", "ensemble"), built("challenges", "alanine")
    tests = scans["activity"]["both"]
    introduce(
        "The ensemble",
        _LABORATORY,
        "Hema-Class is the mean of two scores: a decision tree's and naive Bayes'. The paper "
        "pairs them because they did best on the alanine scans, and disagree with each other. We "
        "trained both on its variants, in its way.",
    )
    beside(
        [
            (
                "Rank correlation of the two members",
                "None seen",
                f"{found['member_correlation']:.2f}",
            ),
            (
                "Spread of scores (standard deviation)",
                "Least in the ensemble",
                _each(found["sd"]),
            ),
            (
                f"Rank correlation with the paper's {found['substitutions']:,} scores",
                "",
                _each(found["with_published"]),
            ),
        ]
    )
    show(_member_chart(built_pairs("members")), "hemaclass_members", "Each mutant's two scores")
    st.caption(f"Points are spread a little up and down, since many share a tree score. {_CREDIT}")
    auc = {name: tests[name]["auc"][0] for name in ("decision_tree", "naive_bayes", "ensemble")}
    explain_gap(
        "The paper does not give its tree's settings. Under its protocol, our search picks a "
        "barely pruned tree whose scores are nearly all 0 or 1, and such trees change a great "
        "deal with the synthetic rows drawn. So our naive Bayes follows the paper's closely and "
        "our tree does not. The next topics show both ensembles.\n\n"
        "Averaging two unrelated scores tends to narrow their spread, which is not the same as "
        "being right more often. For lost activity in these mutants, the AUC is "
        f"{auc['decision_tree']:.2f} for our tree, {auc['naive_bayes']:.2f} for naive Bayes and "
        f"{auc['ensemble']:.2f} for their mean."
    )


def _each(figures: dict[str, float]) -> str:
    names = {"decision_tree": "Tree", "naive_bayes": "naive Bayes", "ensemble": "ensemble"}
    return ", ".join(f"{label} {figures[name]:.2f}" for name, label in names.items())


def _member_chart(pairs: pd.DataFrame) -> go.Figure:
    jitter = np.random.default_rng(0).uniform(-0.04, 0.04, len(pairs))
    pairs = pairs.assign(height=pairs["decision_tree"] + jitter)
    traces = [
        go.Scatter(
            x=rows["naive_bayes"],
            y=rows["height"],
            name=f"Activity {group.lower()}",
            mode="markers",
            marker={"color": colour, "opacity": 0.7, "symbol": "x" if lost else "circle"},
            hoverinfo="skip",
        )
        for lost, (group, colour) in enumerate(_GROUP_COLOURS.items())
        for rows in [pairs[pairs["lost"] == lost]]
    ]
    return figure(traces, x="Naive Bayes score", y="Decision tree score", basis=_LABORATORY.label)


def alanine_scans() -> None:
    """Figure 2c: scores of mutants that kept or lost their function."""
    scans = built("challenges", "alanine")
    introduce(
        "The alanine scans",
        _LABORATORY,
        "Two laboratories changed residues of the A2 and C2 domains to alanine, one at a time, "
        "and measured how much protein was secreted and how well it worked. A useful score "
        f"should be higher for mutants left with {scans['preserved_above']}% of normal or less.",
    )

    def p_values(assay: str, model: str) -> str:
        return ", ".join(
            f"{domain} p {p_value(scans[assay][domain][model]['p'])}" for domain in scans["mutants"]
        )

    def counts(mutants: dict[str, int]) -> str:
        return ", ".join(f"{count} in {domain}" for domain, count in mutants.items())

    beside(
        [
            ("Mutants", counts(paper.ALANINE_MUTANTS), *[counts(scans["mutants"])] * 2),
            *(
                (
                    f"Higher scores where {label.lower()} is lost",
                    "Significant in most cases",
                    *(p_values(assay, model) for model in SCORE_NAMES),
                )
                for assay, label in _ASSAYS.items()
            ),
        ],
        ours=tuple(SCORE_NAMES.values()),
    )
    _explore_scans(scans)
    tests = scans["activity"]["both"]
    best = max(tests, key=lambda name: tests[name]["auc"][0])
    explain_gap(
        "We leave out residues that were alanine already or have no measured activity, which "
        "gives slightly fewer mutants than the paper counts. Its finding holds, but a small p "
        "value only says that the groups differ. The AUC says how well they separate: "
        f"{tests['published']['auc'][0]:.2f} for the paper's scores. The best here is "
        f"{_MODELS[best]} ({tests[best]['auc'][0]:.2f}), while the radial SVM, the most accurate "
        f"under the paper's cross-validation, reaches {tests['svm_radial']['auc'][0]:.2f}. The "
        "paper chose its two members on these scans, so they are not an independent test of "
        "the ensemble.",
        "How much it shows",
    )


@st.fragment
def _explore_scans(scans: dict[str, Any]) -> None:
    with st.container(horizontal=True, gap="medium"):
        assay = choice("Assay", _ASSAYS, "assay")
        domain = choice("Domain", _DOMAINS, "domain")
        tests = scans[assay][domain]
        names = [name for name in _MODELS if name in tests]
        model = address.one_of(
            st.selectbox,
            "Score to plot",
            names,
            "model",
            format_func=_MODELS.__getitem__,
            width=240,
        )
    left, right = st.columns(2, gap="large")
    with left:
        boxes = {group: tests[model][group.lower()] for group in _GROUP_COLOURS}
        chart = box_chart(boxes, _GROUP_COLOURS, "Severity score", _LABORATORY.label)
        show(chart, "hemaclass_scan", f"{_MODELS[model]} by {_ASSAYS[assay].lower()}")
    with right:
        rows = [
            (_MODELS[name], Estimate(*tests[name]["auc"]).text(), p_value(tests[name]["p"]))
            for name in names
        ]
        table = pd.DataFrame(rows, columns=["Score", "AUC (95% interval)", "Wilcoxon p"])
        text_table(table, "How well each score separates the two groups")
    st.caption(f"The test is two-sided: an AUC under 0.5 points the wrong way. {_CREDIT}")
