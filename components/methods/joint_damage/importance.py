"""The topic on variable importance."""

import pandas as pd
import streamlit as st

from prognostica.components.methods.charts import bar_chart
from prognostica.components.methods.joint_damage.common import EVIDENCE, LABELS, built
from prognostica.components.methods.topic import beside, explain_gap, introduce
from prognostica.components.plotting import show
from prognostica.data.published import joint_damage as figures
from prognostica.models.papers.joint_damage import paper
from prognostica.models.papers.joint_damage.study import PREDICTORS

_MEASURES = {
    "impurity": ("Share of the impurity removed", ".0%"),
    "permutation": ("Held-out AUC lost when shuffled", ".2f"),
}


def topic() -> None:
    """The forest's ranking of the predictors, two ways."""
    introduce(
        "What the forest leans on",
        EVIDENCE,
        "The paper does not say how it measured importance, so here are the two usual ways. One "
        "credits a predictor with the sorting of patients that its splits achieve in training. "
        "The other shuffles it among held-out patients and sees how much is lost.",
    )
    table = pd.DataFrame(built("importance", "importance"), PREDICTORS)
    table = table.sort_values("impurity", ascending=False)
    panels = zip(st.columns(2, gap="large"), _MEASURES.items(), strict=True)
    for column, (measure, (title, form)) in panels:
        with column:
            chart = bar_chart(table[[measure]].rename(index=LABELS), title, EVIDENCE.label, form)
            show(chart, f"joint_{measure}", f"Each predictor's importance: {title.lower()}")
    ranks = table.rank(ascending=False, method="min").astype(int).astype(str)
    beside(
        [(LABELS[name], claim, *ranks.loc[name]) for name, claim in paper.IMPORTANCE.items()],
        ours=(f"Our rank of {len(ranks)}, by impurity", "By shuffling"),
    )
    explain_gap(
        "In our patients only age, a target joint, time to peak and velocity index affect damage. "
        "The rest merely go with those, yet all earn a share by impurity: a tree can always find "
        "some split in a continuous value. No effect size is published for the assay ratio, so "
        "ours has none.\n\n"
        f"Only {figures.TARGET_JOINT.events} patients had a target joint. However strongly it "
        "predicts damage, it can sort few patients, so its second place in the paper is hard to "
        "reach by either measure."
    )
