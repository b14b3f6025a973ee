"""The topic on group comparisons and correlations, live on any simulated study."""

from collections.abc import Iterator, Sequence

import pandas as pd
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.methods.joint_damage.common import EVIDENCE, LABELS, built
from prognostica.components.methods.topic import beside, choice, explain_gap, introduce
from prognostica.components.performance.traces import chart
from prognostica.components.plotting import show
from prognostica.data.published import joint_damage as figures
from prognostica.data.published.figures import Quartiles
from prognostica.models.metrics.wording import p_value
from prognostica.models.papers.joint_damage import descriptives, paper
from prognostica.models.papers.joint_damage.study import ASSAYS, THROMBIN, draw_study

_VIEWS = {
    "damage": "By joint damage",
    "target_joint": "By target joint",
    "severity": "By severity",
    "correlations": "Correlations",
}
_GROUPS = {
    "damage": ("No damage", "Damage"),
    "target_joint": ("No target joint", "Target joint"),
    "severity": ("Mild", "Moderate"),
}
_PUBLISHED = {
    "damage": (figures.BY_DAMAGE, figures.P_BY_DAMAGE),
    "target_joint": (figures.BY_TARGET_JOINT, paper.P_BY_TARGET_JOINT),
    "severity": ({}, {}),
}
_NOT_SIGNIFICANT = {
    "damage": ASSAYS[:2],
    "target_joint": ASSAYS[:2],
    "severity": (*THROMBIN, "head_us"),
}


def topic() -> None:
    """The paper's tests on one simulated study."""
    introduce(
        "Group comparisons and correlations",
        EVIDENCE,
        "Before any learning, the paper compares groups of patients and correlates their "
        "laboratory values. Thrombin generation is measured against reference plasma, and "
        "HEAD-US is the ultrasound score of damage. We use the Mann-Whitney test and Spearman's "
        "correlation, since the paper does not name its tests.",
    )
    _tests()
    explain_gap(
        "The simulator is fitted to these same figures, so agreement proves nothing. What the "
        "seed shows is how far they move from one study of this size to the next: a p value "
        "under 0.05 comes and goes, above all for a group of "
        f"{figures.TARGET_JOINT.events} patients. The paper's Table 1 is not in hand, so only "
        "the comparisons in its text are here."
    )


@st.fragment
def _tests() -> None:
    with st.container(horizontal=True, gap="large"):
        view = choice("Analysis", _VIEWS, "analysis")
        usual = built("cohort", "seed")
        seed = address.number(
            st.number_input,
            "Seed",
            0,
            999_999,
            usual,
            "seed",
            width=160,
            help=f"Each seed draws another study. The other topics use {usual}.",
        )
    study = draw_study(seed)
    left, right = st.columns([3, 2], gap="large")
    if view == "correlations":
        with left:
            beside(_correlation_rows(study))
        with right:
            _scatter(study)
        return
    member = descriptives.groupings(study)[view]
    if not member.any():
        st.info("No one in this simulated study is in the second group. Try another seed.")
        return
    names = [*_PUBLISHED[view][0], *_NOT_SIGNIFICANT[view]]
    with left:
        beside(_group_rows(study, member, view, names))
        st.caption(f"Median (quartiles): {' against '.join(_GROUPS[view]).lower()}.")
    with right:
        _boxes(study, member, view, names)


def _group_rows(
    study: pd.DataFrame, member: pd.Series, view: str, names: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    def text(groups: Sequence[Quartiles], p: float) -> str:
        spans = (f"{median:.1f} ({low:.1f} to {high:.1f})" for low, median, high in groups)
        return f"{' against '.join(spans)}; {_p(p)}"

    quartiles, p_values = _PUBLISHED[view]
    for name in names:
        published = (
            text(quartiles[name], p_values[name])
            if name in quartiles
            else "No significant difference"
        )
        yield LABELS[name], published, text(*descriptives.compare(study[name], member))


def _correlation_rows(study: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    for pair, (r, p) in descriptives.correlate(study, figures.CORRELATIONS).items():
        published = f"r = {figures.CORRELATIONS[pair]:.2f}; {_p(paper.P_OF_CORRELATION[pair])}"
        yield _pair(pair), published, f"r = {r:.2f}; {_p(p)}"


def _boxes(study: pd.DataFrame, member: pd.Series, view: str, names: Sequence[str]) -> None:
    name = address.one_of(st.selectbox, "Show", names, "variable", format_func=LABELS.__getitem__)
    sides = zip((~member, member), _GROUPS[view], (palette.LOWERS, palette.EVENT), strict=True)
    traces = [
        {
            "type": "box",
            "y": study[name][rows],
            "name": f"{title} ({rows.sum()})",
            "marker": {"color": colour, "size": 5},
            "boxpoints": "all",
            "pointpos": 0,
        }
        for rows, title, colour in sides
    ]
    figure = chart(traces, EVIDENCE.label, y=LABELS[name], showlegend=False)
    show(figure, "joint_boxes", f"{LABELS[name]} in each group")


def _scatter(study: pd.DataFrame) -> None:
    x, y = address.one_of(st.selectbox, "Show", figures.CORRELATIONS, "pair", format_func=_pair)
    points = {"x": study[x], "y": study[y], "mode": "markers", "marker": {"color": palette.PRIMARY}}
    figure = chart([points], EVIDENCE.label, LABELS[x], LABELS[y], showlegend=False)
    show(figure, "joint_scatter", f"{LABELS[y]} against {LABELS[x]}")


def _pair(names: tuple[str, str]) -> str:
    return f"{LABELS[names[0]]} with {LABELS[names[1]].lower()}"


def _p(p: float) -> str:
    return f"p = {p_value(p)}".replace("= <", "< ").replace(" ", "\N{NO-BREAK SPACE}")
