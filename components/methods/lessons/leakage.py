"""The leakage lesson: the same model loses its accuracy as the test gets fairer."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.loading import shared
from prognostica.components.methods.topic import (
    beside,
    choice,
    explain_gap,
    introduce,
    real,
    sources_ready,
    text_table,
)
from prognostica.components.performance.traces import wrapped
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.data.store import read_json
from prognostica.models.conditions.f8.paper_data import TRAINING
from prognostica.models.papers.lessons.leakage import GAMMA, run_lesson

_STEPS = {
    "before": "Step 1: ADASYN before the split",
    "inside": "Step 2: ADASYN inside the folds",
    "residues": "Step 3: whole residues held out",
}
_STORIES = {
    "before": "ADASYN invents severe variants on the lines between real ones. Split afterwards, "
    "and a test row's parents or offspring are usually in the training rows. The model only has "
    "to recognise them.",
    "inside": "Now ADASYN sees the training folds alone, and only real variants are tested. One "
    "leak remains: variants at the same residue share every feature but one, and in this data "
    "set their class too.",
    "residues": "Now all of a residue's variants stay on one side of the split. This is the "
    "question that a clinician asks: how severe is a change at a residue never seen before?",
}
_KINDS = {
    "synthetic": "Invented by ADASYN",
    "seen_residue": "Real, with its residue in training",
    "new_residue": "Real, at another residue",
}
_GAMMAS = (0.01, 0.05, 0.1, 0.2, 0.4, GAMMA, 1.5)


def topic() -> None:
    """Step through the three tests, then see them beside the paper's figure."""
    runs = shared(read_json, "methods-leakage", "leakage.json")
    default = runs["real"]
    introduce(
        "Leakage",
        real(f"Real patients: Hema-Class's {default['variants']} variants"),
        "A test leaks when the model has already seen something that gives the answer away. Here "
        "one radial support vector machine (SVM) is tested three times, in ten folds each. Only "
        "the order of the steps changes.",
    )
    _step_through(runs)
    st.subheader("All three, beside the paper", anchor=False)
    published = {"before": f"Up to {paper.ACCURACY[1]:.0%}"}
    beside(
        [
            (
                label,
                published.get(step, "Not tested"),
                *(f"{run['steps'][step]['accuracy']:.0%}" for run in runs.values()),
                f"{default['steps'][step]['majority']:.0%}",
            )
            for step, label in _STEPS.items()
        ],
        ours=("Ours", "Ours, labels shuffled", "Always the commoner class"),
    )
    st.caption(
        f"Accuracy with standardised features, gamma {default['gamma']} and ADASYN with "
        f"{default['neighbours']} neighbours. {paper.CITATION}"
    )
    tuned = shared(read_json, "methods-hemaclass-classifiers", "results.json")["protocols"][
        "residues"
    ]["auc"]
    explain_gap(
        "The paper describes oversampling first, and in that order we get a figure like its own. "
        "Shuffled labels hold nothing to learn, yet the same order scores "
        f"{runs['shuffled']['steps']['before']['accuracy']:.0%} on them. Shuffling is a cheap "
        "check for any pipeline, though it cannot expose the second leak, which lies in the "
        "true labels.\n\n"
        "A leak also picks the wrong model. It rewards a large gamma, which memorises. At new "
        f"residues this SVM has an AUC of {default['steps']['residues']['auc']:.2f}; with gamma "
        f"tuned on held-out residues it reaches {tuned['svm_radial']['auc']:.2f}. The features do "
        "carry a signal, but less than the first step suggests.",
        "What to take away",
    )


@st.fragment
def _step_through(runs: dict[str, Any]) -> None:
    step = choice("Test", _STEPS, "step")
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(_STORIES[step])
        shuffled = address.toggle(
            "Shuffle the labels, so that there is nothing to learn", "shuffle"
        )
        breakdown = st.container()
        run = _chosen_run(runs, "shuffled" if shuffled else "real")
    result = run["steps"][step]
    with breakdown:
        st.markdown(
            f"**Accuracy {result['accuracy']:.0%}**, where always naming the commoner class "
            f"scores {result['majority']:.0%}. The AUC is {result['auc']:.2f}; chance is 0.5."
        )
        rows = [
            (_KINDS[kind], f"{count}", f"{right_answers / count:.0%}")
            for kind, (right_answers, count) in result["rows"].items()
            if count
        ]
        text_table(pd.DataFrame(rows, columns=["Test row", "Rows", "Right"]), "Accuracy by row")
    with right:
        basis = "Real variants, shuffled labels" if shuffled else "Real patients"
        chart = _chart(run["steps"], step, f"{basis}; step 1 adds synthetic rows")
        show(chart, "leakage_steps", "Accuracy at each step so far")


def _chosen_run(runs: dict[str, Any], labels: str) -> dict[str, Any]:
    if not sources_ready([TRAINING], "run the lesson live, with your own settings", "leakage"):
        return dict(runs[labels])
    left, right = st.columns(2)
    gamma = address.one_of(
        left.select_slider,
        "Gamma",
        _GAMMAS,
        "gamma",
        GAMMA,
        help="The larger it is, the more the SVM relies on near-copies.",
    )
    seed = address.number(
        right.slider, "Random seed", 0, 20, 0, "seed", help="Draws other folds, rows and shuffles."
    )
    with st.spinner("Training"):
        return shared(run_lesson, labels, gamma, seed)


def _chart(steps: dict[str, Any], current: str, basis: str) -> go.Figure:
    reached = [steps[step] for step in list(_STEPS)[: list(_STEPS).index(current) + 1]]
    places = np.arange(len(reached))
    bars = go.Bar(
        x=places,
        y=[step["accuracy"] for step in reached],
        width=0.6,
        marker_color=palette.translucent(palette.PRIMARY, 0.45),
        hoverinfo="skip",
        showlegend=False,
    )
    folds = np.array([step["folds"] for step in reached])
    dots = go.Scatter(
        x=(places[:, None] + np.linspace(-0.2, 0.2, folds.shape[1])).ravel(),
        y=folds.ravel(),
        mode="markers",
        marker_color=palette.PRIMARY,
        name="One fold",
        hovertemplate="%{y:.0%}<extra></extra>",
    )
    yardstick = go.Scatter(
        x=(places[:, None] + [-0.38, 0.38, np.nan]).ravel(),
        y=np.repeat([step["majority"] for step in reached], 3),
        mode="lines",
        line={"color": palette.EVENT, "dash": "dot"},
        name="Always the commoner class",
        hoverinfo="skip",
    )
    chart = figure([bars, dots, yardstick], y="Accuracy", basis=basis, height=400)
    for place, step in enumerate(reached):
        # Unlike a bar's own text, an annotation takes the theme's colour.
        label = f"<b>{step['accuracy']:.0%}</b>"
        chart.add_annotation(x=place, y=0.08, text=label, showarrow=False, font_size=16)
    ticks = [wrapped(label, 15) for label in _STEPS.values()]
    chart.update_xaxes(range=[-0.5, 2.5], tickvals=[0, 1, 2], ticktext=ticks, zeroline=False)
    return chart.update_yaxes(range=[0, 1.02], tickformat=".0%")
