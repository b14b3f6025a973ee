"""Hema-Class on variants that it never saw: the grey zone, and validation on CHAMP."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.methods.hemaclass.common import (
    CLASS_COLOURS,
    DENSITY,
    SCORE_NAMES,
    box_chart,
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
from prognostica.components.navigation import tool
from prognostica.components.performance.charts import calibration_chart, roc_chart
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.models.core.model import Evidence
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.intervals import proportion
from prognostica.models.papers.hemaclass.boxes import box_summary
from prognostica.models.papers.hemaclass.grey_zone import Zone, apply_zone, landscape

_SURFACES = {
    "accuracy": "All",
    "sensitivity": "Severe",
    "specificity": "Mild or moderate",
}
_CUTS = np.linspace(0, 1, 51)


def champ_variants() -> tuple[pd.DataFrame, np.ndarray, Evidence]:
    """The scored CHAMP variants, which of them are severe, and their basis."""
    pairs = built_pairs("champ")
    severe = (pairs["grade"] == list(CLASS_COLOURS).index("Severe")).to_numpy()
    return pairs, severe, real(f"Real patients: {len(pairs):,} CHAMP variants")


def grey_zone() -> None:
    """Figure 3a and 3b: accuracy as two cut-offs move."""
    pairs, severe, evidence = champ_variants()
    low, high = paper.GREY_ZONE
    introduce(
        "The grey zone",
        evidence,
        f"Hema-Class calls a score under {low} mild or moderate, one of {high} or more severe, "
        "and anything between unknown. A wider zone answers less often, in the hope of being "
        "right more often.",
    )
    zones = [apply_zone(severe, pairs[name], low, high) for name in SCORE_NAMES]
    unknown = f"{paper.GREY_ZONE_UNKNOWN} of {paper.GREY_ZONE_VARIANTS}"
    each_class = f"About {paper.GREY_ZONE_CLASS_ACCURACY:.0%}"
    published = [unknown, f"{paper.GREY_ZONE_ACCURACY:.0%}", each_class, each_class, ""]
    ours = [_describe(zone) for zone in zones]
    beside(
        [
            ("Variants", f"{paper.GREY_ZONE_VARIANTS}", *[f"{len(pairs):,}"] * len(zones)),
            *zip(ours[0], published, *(column.values() for column in ours), strict=True),
        ],
        ours=tuple(SCORE_NAMES.values()),
    )
    _explore_zone(pairs, severe, evidence.label)
    explain_gap(
        f"The paper's {paper.GREY_ZONE_VARIANTS} variants are not in hand, so we use those in "
        "CHAMP, the CDC's list, less any that it trained on. The paper picked its cut-offs on the "
        "variants that it then reported on, which flatters the result, as would picking the peak "
        "of this landscape. Accuracy also needs a yardstick, which the table's last row gives. "
        "Overall accuracy rises with the upper cut-off largely because fewer variants are "
        "called severe: compare the two classes' own landscapes."
    )


def _describe(zone: Zone) -> dict[str, str]:
    shares = zone.classified.intervals()
    not_severe = zone.classified.true_negative + zone.classified.false_positive
    baseline = proportion(float(not_severe), float(sum(zone.classified)))
    return {
        "Called unknown": f"{zone.unknown:.0%}",
        "Right, of those classified": shares["accuracy"].text(".0%"),
        "Right, of the severe": shares["sensitivity"].text(".0%"),
        "Right, of the mild or moderate": shares["specificity"].text(".0%"),
        "Always saying “not severe” instead": baseline.text(".0%"),
    }


@st.fragment
def _explore_zone(pairs: pd.DataFrame, severe: np.ndarray, basis: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        scores = pairs[choice("Scores", SCORE_NAMES, "scores")]
        low, high = address.number(
            st.slider, "Grey zone", 0.0, 1.0, paper.GREY_ZONE, "zone", step=0.01
        )
        rows = _describe(apply_zone(severe, scores, low, high)).items()
        table = pd.DataFrame(rows, columns=["With this zone", "Share (95% interval)"])
        text_table(table, "Results with the chosen grey zone")
    with right:
        metric = choice("Landscape of accuracy among", _SURFACES, "landscape")
        surfaces = landscape(severe, scores, _CUTS)
        surface = go.Heatmap(
            x=_CUTS,
            y=_CUTS,
            z=surfaces[metric].round(3),
            customdata=surfaces["unknown"].round(2),
            colorscale=DENSITY,
            colorbar={"title": "Right", "tickformat": ".0%", "thickness": 12},
            hoverongaps=False,
            hovertemplate="%{x} to %{y}: %{z:.0%} right, %{customdata:.0%} unknown<extra></extra>",
        )
        marker = {"color": palette.EVENT, "size": 13, "symbol": "x"}
        here = go.Scatter(x=[low], y=[high], mode="markers", marker=marker, hoverinfo="skip")
        chart = figure([surface, here], x="Lower cut-off", y="Upper cut-off", basis=basis)
        chart.update_yaxes(showgrid=False)
        show(chart, "hemaclass_landscape", "Accuracy at each pair of cut-offs; a cross marks yours")


def champ() -> None:
    """Scores against reported severity in the CDC's list."""
    pairs, severe, evidence = champ_variants()
    introduce(
        "Validation on CHAMP",
        evidence,
        "CHAMP is the CDC's list of reported F8 variants. We keep its missense variants that "
        "have one clear class, lie in the crystal structure and were not used for training.",
    )
    new = pairs["new_residue"].to_numpy()
    medians = pairs.groupby("grade")[list(SCORE_NAMES)].median()
    aucs = {name: auc_interval(severe, pairs[name]) for name in SCORE_NAMES}
    beside(
        [
            ("Variants", f"About {paper.CHAMP_VARIANTS:,}", *[f"{len(pairs):,}"] * len(aucs)),
            (
                "Median score: mild, moderate, severe",
                "Higher in severe",
                *(", ".join(f"{value:.2f}" for value in medians[name]) for name in SCORE_NAMES),
            ),
            ("AUC (95% interval)", "Not given", *(auc.text() for auc in aucs.values())),
            (
                f"AUC for the {new.sum():,} at new residues",
                "Not given",
                *(auc_interval(severe[new], pairs[name][new]).text() for name in SCORE_NAMES),
            ),
        ],
        ours=tuple(SCORE_NAMES.values()),
    )
    risks = {label: pairs[name].to_numpy() for name, label in SCORE_NAMES.items()}
    left, right = st.columns(2, gap="large")
    with left:
        show(roc_chart(severe, risks, evidence.label), "hemaclass_champ_roc", "ROC curves on CHAMP")
    with right:
        chart = calibration_chart(severe, risks, evidence.label).update_xaxes(
            title="Severity score"
        )
        show(chart, "hemaclass_champ_calibration", "Share that are severe at each score")
    for column, (label, scores) in zip(st.columns(2, gap="large"), risks.items(), strict=True):
        boxes = {
            level: box_summary(scores[pairs["grade"] == grade])
            for grade, level in enumerate(CLASS_COLOURS)
        }
        with column:
            chart = box_chart(boxes, CLASS_COLOURS, label, evidence.label)
            show(chart, f"hemaclass_champ_{label}", f"{label} by reported severity")
    explain_gap(
        "As the paper says, severe variants score higher than mild ones. The margin is slight, "
        f"with an AUC of {aucs['published'].value:.2f} where 0.5 is chance. Nor is the score a "
        f"probability: it averages {pairs['published'].mean():.2f} where {severe.mean():.0%} are "
        "severe, and the calibration curve is far flatter than the ideal. Our ensemble differs "
        "from the paper's mostly in its tree, so the gap between them is the luck of one tree, "
        "not a better method. The calculator uses neither.",
        "How much it shows",
    )
    st.page_link(
        tool("performance"),
        label="See how the calculator's own model performs",
        icon=":material/arrow_forward:",
        query_params={"condition": "fviii"},
    )
