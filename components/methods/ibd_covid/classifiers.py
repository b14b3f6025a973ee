"""The classifiers topic, from built results."""

import pandas as pd
import streamlit as st

from prognostica.components.loading import shared
from prognostica.components.methods.charts import bar_chart
from prognostica.components.methods.ibd_covid.sample import EVIDENCE, REGISTRY_CREDIT
from prognostica.components.methods.topic import beside, choice, explain_gap, introduce
from prognostica.components.plotting import show
from prognostica.data.published import ibd_covid as figures
from prognostica.data.store import read_frame
from prognostica.models.papers.ibd_covid import paper
from prognostica.models.papers.ibd_covid.registry import SIZE
from prognostica.models.training.algorithms import ALGORITHMS

_BASELINE = "always_outpatient"
_MEASURES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "f_score": "F-score",
}
_SETS = {"primary": "Age, medication and comorbidities", "all": "All seven features"}


def topic() -> None:
    """Six classifiers beside the rule that everyone is an outpatient."""
    introduce(
        "Six classifiers",
        EVIDENCE,
        f"Each learns to name the outcome of {SIZE:,} patients drawn from the registry's table, "
        "in five-fold cross-validation. SMOTE evens out the three outcomes by adding synthetic "
        "patients, here to the training folds only.",
    )
    scores = shared(read_frame, "methods-ibd-classifiers", "scores.parquet")
    st.caption(REGISTRY_CREDIT)
    _chart(scores)
    table = scores.set_index(["algorithm", "features"])
    baseline, models = table.loc[(_BASELINE, "all")], table.drop(_BASELINE, level="algorithm")
    primary, everything = (models.xs(name, level="features") for name in _SETS)
    better = (primary["accuracy"] > everything["accuracy"]).sum()
    beside(
        [
            (
                "Accuracy on three features",
                f"About {paper.ACCURACY:.0%}",
                _range(primary["accuracy"]),
            ),
            ("Accuracy on all seven", "", _range(everything["accuracy"])),
            ("Classifiers that do better on three", "Most", f"{better} of {len(primary)}"),
            ("Accuracy of always saying “outpatient”", "", f"{baseline['accuracy']:.0%}"),
            ("Deaths found, on three features", "", _range(primary["deaths_found"])),
            ("Predicted deaths that were right", "", _range(primary["deaths_right"])),
        ]
    )
    explain_gap(
        f"Always saying “outpatient” is right for {baseline['accuracy']:.0%} of these patients, "
        f"and for {1 - figures.HOSPITALISED.share:.0%} in a snapshot like the paper's. An "
        f"accuracy of {paper.ACCURACY:.0%} on such patients shows no skill. SMOTE trades "
        "accuracy for finding the rare outcomes, at the price of many false alarms. The sampler "
        "makes each feature a separate clue, so here more features should help.\n\n"
        "The paper may have applied SMOTE before splitting, and so tested on even classes. Our "
        f"balanced accuracy is the like measure: {_range(models['balanced_accuracy'])}, where "
        f"guessing gives {baseline['balanced_accuracy']:.0%}. Its classifiers' settings are not "
        "in hand. Either way, the score says how well the sampler's own rules can be learnt, "
        "and nothing about real patients."
    )


@st.fragment
def _chart(scores: pd.DataFrame) -> None:
    measure = choice("Measure", _MEASURES, "measure")
    labels = {name: item.label for name, item in ALGORITHMS.items()}
    table = scores.pivot_table(measure, "algorithm", "features", sort=False)
    table = table.rename(index=labels | {_BASELINE: "Always “outpatient”"}, columns=_SETS)
    chart = bar_chart(table, _MEASURES[measure], f"{SIZE:,} simulated patients", ".1%")
    chart.update_traces(texttemplate="%{x:.0%}", textposition="outside").update_xaxes(range=[0, 1])
    show(chart, "ibd_classifiers", "Each classifier's score on three features and on all")
    st.caption(
        "Balanced accuracy is the share of each outcome found. Precision is the share of its "
        "predictions that were right, and the F-score blends the two. Each is averaged over the "
        "three outcomes."
    )


def _range(values: pd.Series) -> str:
    return f"{values.min():.0%} to {values.max():.0%}"
