"""The topic on how wide an interval from 84 patients has to be."""

import numpy as np
import streamlit as st

from prognostica.components import address
from prognostica.components.methods.charts import interval_chart, spread_chart
from prognostica.components.methods.joint_damage.common import EVIDENCE, FOREST, built
from prognostica.components.methods.topic import beside, explain_gap, introduce
from prognostica.components.plotting import show
from prognostica.data.published import joint_damage as figures
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.papers.joint_damage import paper
from prognostica.models.papers.joint_damage.precision import expected_interval, patients_needed
from prognostica.models.papers.joint_damage.protocol import REPEATS

_SIZE = figures.PAPER.size
_PUBLISHED = paper.FOREST["auc"]
_WIDTH = _PUBLISHED.high - _PUBLISHED.low
_NARROW = {
    "repeats": f"Range of the {REPEATS} repeats",
    "predictions": f"Counting {REPEATS * _SIZE:,} predictions as patients",
    "mean_of_repeats": "Resampling the repeats",
}
_AXIS = {"range": [0.45, 1.01]}


def topic() -> None:
    """The published interval beside what its sample size allows."""
    introduce(
        f"How sure can {_SIZE} patients make us?",
        EVIDENCE,
        f"The paper gives an AUC of {_PUBLISHED.text('.3g')}. That interval should cover what "
        f"might have been found in {_SIZE} other patients. Repeating cross-validation "
        f"{REPEATS} times steadies the estimate for these ones, but adds no new patient.",
    )
    result = built("results", "results")[FOREST]
    ours = {"Resampling patients (honest)": Estimate(*result["test"]["auc"])}
    ours |= {title: Estimate(*result["narrow"][name]) for name, title in _NARROW.items()}
    aucs = built("replication", "aucs")
    left, right = st.columns(2, gap="large")
    with left:
        series = {
            "Our forest, simulated patients": ours,
            "Real patients": {"Published": _PUBLISHED},
        }
        chart = interval_chart(series, "AUC", f"Ours: {EVIDENCE.label}", **_AXIS)
        show(chart, "joint_intervals", "Four intervals for our AUC, beside the published one")
    with right:
        basis = f"{len(aucs)} fresh studies, each of {EVIDENCE.label}"
        chart = spread_chart(aucs, "The forest's AUC", "Studies", basis, _PUBLISHED.value)
        show(chart.update_layout(height=400), "joint_studies", "The AUC in fresh simulated studies")
    fresh = Estimate(*np.quantile(aucs, [0.5, 0.025, 0.975]))
    beside(
        [
            ("AUC and its 95% interval", _spanned(_PUBLISHED), _spanned(next(iter(ours.values())))),
            (
                f"Interval that {_SIZE} patients allow at the paper's AUC",
                "",
                _spanned(expected_interval(_PUBLISHED.value, _SIZE)),
            ),
            ("Middle 95% of the fresh studies", "", _spanned(fresh)),
        ]
    )
    explain_gap(
        "The published interval is as narrow as one from about "
        f"{round(patients_needed(_PUBLISHED.value, _WIDTH), -2):,} patients. The paper does not "
        "say what its bootstrap resampled. Widths like that appear here only when repeats or "
        "predictions are treated as fresh evidence. Even resampling patients holds the fitted "
        "models still, so whole new studies can scatter further."
    )
    _calculator()


@st.fragment
def _calculator() -> None:
    st.subheader("Try another study", anchor=False)
    with st.container(horizontal=True, gap="large"):
        sizes = (40, _SIZE, 150, 300, 600, 1200, 2500, 5000)
        size = address.one_of(
            st.select_slider,
            "Patients",
            sizes,
            "patients",
            _SIZE,
            format_func="{:,}".format,
            width=320,
        )
        auc = address.number(
            st.slider, "True AUC", 0.6, 0.98, _PUBLISHED.value, "auc", step=0.01, width=320
        )
    expected = expected_interval(auc, size)
    st.markdown(
        f"With {size:,} patients, {figures.DAMAGE.share:.0%} of them with damage, expect "
        f"**{expected.low:.3f} to {expected.high:.3f}**. That is "
        f"{(expected.high - expected.low) / _WIDTH:.1f} times the published width."
    )


def _spanned(estimate: Estimate) -> str:
    return f"{estimate.text('.3f')}, {estimate.high - estimate.low:.3f} wide"
