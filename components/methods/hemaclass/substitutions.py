"""Figure 3c: the score of every substitution, along the protein."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import palette
from prognostica.components.methods.hemaclass.common import SCORE_NAMES, built
from prognostica.components.methods.topic import beside, explain_gap, introduce, real, text_table
from prognostica.components.navigation import tool
from prognostica.components.plotting import figure, show
from prognostica.data.published import hemaclass as paper
from prognostica.models.conditions.f8.gene import F8

_EVIDENCE = real("Predictions of a model trained on real patients")


def topic() -> None:
    """Counts, sensitive residues and domains, in the paper's scores and in ours."""
    found = built("challenges", "substitutions")
    scored = f"{built('challenges', 'ensemble')['substitutions']:,}"
    means = pd.Series(found["mean_score"], found["position"])
    introduce(
        "Every substitution",
        _EVIDENCE,
        "The ensemble scores the change of each residue in the crystal to each other amino "
        "acid. The mean at a residue shows where the protein is predicted to be least tolerant.",
    )

    def highest_domains(name: str) -> str:
        return " and ".join(sorted(pd.Series(found["domains"][name]).nlargest(2).index))

    top = len(found["published_top"])
    tops = (found["published_top"], means.nlargest(top).index)
    beside(
        [
            ("Substitutions", f"Over {paper.SUBSTITUTIONS:,}", scored, scored),
            ("Unreported", f"About {paper.UNREPORTED:,}", *[f"{found['unreported']:,}"] * 2),
            (
                f"Of those, scoring high ({found['high_from']} or more)",
                f"About {paper.HIGH_SCORING:,}",
                *(f"{found['high'][name]:,}" for name in SCORE_NAMES),
            ),
            ("Least tolerant domains", "A1 and A3", *map(highest_domains, SCORE_NAMES)),
            (
                "Its most sensitive residues",
                ", ".join(F8.hgvs_name(position)[2:] for position in paper.HOT_SPOTS),
                *(f"{len({*paper.HOT_SPOTS} & {*best})} are in the top {top}" for best in tops),
            ),
        ],
        ours=tuple(SCORE_NAMES.values()),
    )
    show(_profile(means), "hemaclass_profile", "Our ensemble's mean score at each residue")
    st.caption("Most of the gap in the middle is the B domain, which the crystal lacks.")
    text_table(_domain_table(found), "Mean score by domain")
    explain_gap(
        "The paper's own scores bear out its list of sensitive residues. Ours put most of them "
        "lower, because the tree decides the top of the ranking and ours is not the paper's: "
        "such a list is fragile. The paper does not say what it counts as a high score or as "
        "reported. We use the top of its grey zone, and CHAMP with its training set. Most of "
        "these substitutions need two or three changed bases, and will rarely be seen."
    )
    st.page_link(
        tool("structure"),
        label="See the calculator's own scores on the structure",
        icon=":material/arrow_forward:",
    )


def _profile(means: pd.Series) -> go.Figure:
    def dots(scores: pd.Series, name: str, **marker: Any) -> go.Scatter:
        return go.Scatter(
            x=scores.index,
            y=scores,
            text=[F8.hgvs_name(position) for position in scores.index],
            name=name,
            mode="markers",
            marker=marker,
            hovertemplate="%{text}: %{y:.2f}<extra></extra>",
        )

    traces = [
        dots(means, "Our ensemble", size=4, color=palette.PRIMARY, opacity=0.7),
        dots(
            means[list(paper.HOT_SPOTS)], "The paper's most sensitive", size=10, color=palette.EVENT
        ),
    ]
    chart = figure(traces, x="Residue (HGVS)", y="Mean score", basis=_EVIDENCE.label, height=380)
    for domain in F8.domains:
        if domain.name.isupper():
            middle = (domain.first + domain.last) / 2
            chart.add_annotation(x=middle, y=1.08, text=domain.name, showarrow=False)
            shade = {"fillcolor": palette.NEUTRAL, "opacity": 0.1, "line_width": 0}
            chart.add_vrect(domain.first + 4, domain.last - 4, layer="below", **shade)
    return chart.update_yaxes(range=[-0.03, 1.14], dtick=0.25)


def _domain_table(found: dict[str, Any]) -> pd.DataFrame:
    names = [domain.name for domain in F8.domains if domain.name.isupper() and domain.name != "B"]
    return pd.DataFrame(
        {"Mean score": label, **{name: f"{found['domains'][model][name]:.2f}" for name in names}}
        for model, label in SCORE_NAMES.items()
    )
