"""The topic on the paper's Table 2, live on any simulated study."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import streamlit as st

from prognostica.components import address
from prognostica.components.loading import shared
from prognostica.components.methods.ssc.common import EVIDENCE
from prognostica.components.methods.topic import beside, explain_gap, introduce
from prognostica.data.published import ssc as figures
from prognostica.data.published.figures import Count, Quartiles
from prognostica.data.store import read_json
from prognostica.models.conditions.ssc.fields import FIELDS
from prognostica.models.metrics.wording import p_value
from prognostica.models.papers.ssc import paper
from prognostica.models.papers.ssc.comparison import PUBLISHED, Row, compare_groups
from prognostica.models.papers.ssc.study import DEATHS, SIZE, draw_study

_LABELS = {field.name: field.label for field in FIELDS} | {
    "sex": "Female",
    "age_at_onset": "Age at onset, mean (SD)",
    "mrss": "Skin score, median (quartiles)",
    "subset": "Diffuse skin disease",
    "class_ii": "Functional class II or above",
    "class_iii": "Functional class III or above",
}


def topic() -> None:
    """Survivors beside those who died."""
    introduce(
        "Who died within five years",
        EVIDENCE,
        f"Of {paper.SCREENED} patients in one Thai registry, {paper.LOST} were lost after one "
        f"visit, {paper.RECENT_ONSET} were under five years from onset and {paper.INCOMPLETE} "
        f"lacked both predictors. That left {SIZE}, with about {DEATHS} deaths. Each cell gives "
        "**survivors, then those who died**. The skin score is the modified Rodnan score, 0 to 51.",
    )
    _table()
    survived, died = (f"{count.share:.0%}" for count in figures.FEMALE)
    (onset_alive, _), (onset_dead, _) = figures.AGE_AT_ONSET
    (age_alive, _), (age_dead, _) = figures.LATEST_AGE
    explain_gap(
        "The simulator is fitted to this table, so what differs is sampling noise: change the "
        "seed to see how much. We do not simulate current age.\n\n"
        f"The paper's text says that women were commoner among those who died, but its table "
        f"has {died} against {survived} of survivors, and we follow the table. Survivors were on "
        f"average {age_alive - onset_alive:.0f} years from onset, and those who died "
        f"{age_dead - onset_dead:.1f}. Skin softens with time, so if survivors were scored late, "
        "part of the gap in skin score is timing and not prognosis."
    )


@st.fragment
def _table() -> None:
    usual = shared(read_json, "methods-ssc-cohort", "seed.json")
    seed = address.number(
        st.number_input,
        "Seed",
        0,
        999_999,
        usual,
        "seed",
        width=160,
        help=f"Each seed draws another study. The other topics use {usual}, the most ordinary.",
    )
    rows = compare_groups(draw_study(seed))
    beside(
        [
            (
                _LABELS[name],
                f"{_as_printed(name)}; p {paper.P_VALUES[name]}",
                f"{_groups(rows[name].groups)}; p {p_value(rows[name].p)}",
                _difference(rows[name]),
            )
            for name in paper.P_VALUES
        ],
        ours=("Ours", "Our difference (95% interval)"),
    )


def _as_printed(name: str) -> str:
    if name in paper.PERCENTAGES:
        return ", ".join(f"{percentage}%" for percentage in paper.PERCENTAGES[name])
    return _groups(PUBLISHED[name])


def _groups(groups: Sequence[Any]) -> str:
    def text(group: Any) -> str:
        if isinstance(group, Count):
            return f"{group.share:.1%}"
        if isinstance(group, Quartiles):
            return f"{group.median:g} ({group.lower:g} to {group.upper:g})"
        return "{:.1f} ({:.1f})".format(*group)

    return ", ".join(map(text, groups))


def _difference(row: Row) -> str:
    if isnan(row.difference.value):
        return "–"
    return row.difference.text(".1%" if isinstance(row.groups[0], Count) else ".1f")
