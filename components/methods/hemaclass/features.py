"""How single features relate to severity, and to where variants are reported."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.methods.hemaclass.common import (
    CLASS_COLOURS,
    FEATURE_MEANINGS,
    FEATURE_NAMES,
    box_chart,
    built,
)
from prognostica.components.methods.topic import beside, explain_gap, introduce, real, text_table
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.models.metrics.intervals import wilson
from prognostica.models.metrics.wording import p_value

_REPORTED = real("Real patients: CHAMP's and the paper's variants")


def by_severity() -> None:
    """Figure 1b: ANOVA and Tukey's test of each feature."""
    found = built("descriptives", "features")
    features = found["features"]
    evidence = real("Real patients: the paper's variants, one per residue")
    introduce(
        "Features by severity",
        evidence,
        "One-way ANOVA asks whether a feature's mean differs between mild, moderate and severe "
        "variants. Tukey's test then asks which pairs of classes differ.",
    )
    rows = [
        (
            "Mild, moderate and severe residues",
            ", ".join(map(str, paper.BY_POSITION.values())),
            ", ".join(str(found["positions"][name]) for name in paper.BY_POSITION),
        )
    ]
    for name, direction in paper.IN_SEVERE.items():
        boxes, p = features[name]["boxes"], features[name]["tukey"]["mild severe"]
        ours = f"Mean {boxes['severe']['mean']:.3g} in severe, {boxes['mild']['mean']:.3g} in mild"
        rows.append((FEATURE_NAMES[name], f"{direction} in severe", f"{ours} (p {p_value(p)})"))
    beside(rows)
    _feature_chart(features, evidence.label)
    with st.expander(f"Tests of all {len(features)} features"):
        text_table(_test_table(features), "ANOVA and Tukey p values for each feature")
    strongest = max(item["explained"] for item in features.values())
    surviving = [
        FEATURE_NAMES[name].lower()
        for name, item in features.items()
        if item["p"] < 0.05 / len(features)
    ]
    explain_gap(
        "These are the paper's own values, so the directions agree. The differences are small: "
        f"severity accounts for at most {strongest:.0%} of any feature's variance, and the boxes "
        f"overlap widely. Allowing for {len(features)} tests (Bonferroni), {len(surviving)} "
        f"features still differ: {', '.join(surviving)}. The boxes hold fewer residues than the "
        "paper's caption counts, because some lie outside the crystal and have no values.",
        "How much it shows",
    )


@st.fragment
def _feature_chart(features: dict[str, Any], basis: str) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        name = address.one_of(
            st.selectbox, "Feature", FEATURE_NAMES, "feature", format_func=FEATURE_NAMES.__getitem__
        )
        st.caption(FEATURE_MEANINGS[name])
        tests = pd.DataFrame(_tests(features[name]).items(), columns=["Test", "p"])
        text_table(tests, "This feature's p values")
    with right:
        boxes = {level.capitalize(): box for level, box in features[name]["boxes"].items()}
        chart = box_chart(boxes, CLASS_COLOURS, FEATURE_NAMES[name], basis)
        show(chart, "hemaclass_boxes", f"{FEATURE_NAMES[name]} by severity")


def _tests(feature: dict[str, Any]) -> dict[str, str]:
    pairs = {pair.replace(" ", " against ").capitalize(): p for pair, p in feature["tukey"].items()}
    return {test: p_value(p) for test, p in {"ANOVA": feature["p"], **pairs}.items()}


def _test_table(features: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {"Feature": label, **_tests(features[name])} for name, label in FEATURE_NAMES.items()
    )


def connectivity() -> None:
    """Reported variants among the most and the least connected residues."""
    networks = built("descriptives", "connectivity")
    introduce(
        "Reported variants and connected residues",
        _REPORTED,
        "If well-connected residues hold the protein together, changes to them should cause "
        "haemophilia more often, and so be reported more often.",
    )
    most, least = slice(paper.MOST_CONTACTS, None), slice(paper.FEWEST_CONTACTS + 1)
    beside(
        [
            (label, _share(*published), *(_band(counts, band) for counts in networks.values()))
            for label, published, band in (
                (
                    f"Most connected (we infer {paper.MOST_CONTACTS} or more contacts)",
                    paper.MOST_CONNECTED,
                    most,
                ),
                (
                    f"Least connected ({paper.FEWEST_CONTACTS} or fewer)",
                    paper.LEAST_CONNECTED,
                    least,
                ),
            )
        ],
        ours=("Ours, on the paper's network", "Ours, on our network"),
    )
    styles = {"paper": ("The paper's network", -0.1), "ours": ("Our network", 0.1)}
    chart = figure(
        [_by_degree(networks[name], *style) for name, style in styles.items()],
        x="Contacts",
        y="Residues with a reported variant",
        basis=_REPORTED.label,
        height=380,
        colorway=(palette.NEUTRAL, palette.PRIMARY),
    )
    chart.update_xaxes(dtick=1).update_yaxes(tickformat=".0%", range=[0, 1.03])
    show(chart, "hemaclass_degree", "Share of residues with a reported variant, by contacts")
    st.caption("Bars are 95% intervals.")
    sizes = np.array(networks["paper"]["residues"])
    explain_gap(
        "The paper counts reports in the EAHAD database, which is not in hand. We count missense "
        "variants in CHAMP, the CDC's list, and in the paper's training set. The paper calls its "
        "two groups the top and bottom 1%, but their sizes exactly match the cut-offs above, "
        "which take in "
        f"{sizes[most].sum() / sizes.sum():.1%} and {sizes[least].sum() / sizes.sum():.1%} of "
        "its residues. This is evidence about where a change causes disease at all. It says "
        "nothing of how severe that disease is."
    )


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.0%})"


def _band(counts: dict[str, list[int]], band: slice) -> str:
    return _share(sum(counts["reported"][band]), sum(counts["residues"][band]))


def _by_degree(counts: dict[str, list[int]], name: str, offset: float) -> go.Scatter:
    degrees = np.flatnonzero(counts["residues"])
    reported, residues = (np.array(counts[key])[degrees] for key in ("reported", "residues"))
    share, (low, high) = reported / residues, wilson(reported, residues)
    return go.Scatter(
        x=degrees + offset,
        y=share,
        name=name,
        mode="markers",
        marker_size=8,
        error_y={"array": high - share, "arrayminus": share - low, "width": 0, "thickness": 1.2},
        customdata=np.column_stack([reported, residues]),
        hovertemplate="%{customdata[0]} of %{customdata[1]} residues",
    )
