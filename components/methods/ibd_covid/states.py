"""The topic on US states: health measures against COVID-19, and against a user's own counts."""

import pandas as pd
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.frame import plain
from prognostica.components.loading import shared
from prognostica.components.methods.charts import bar_chart
from prognostica.components.methods.topic import (
    beside,
    choice,
    explain_gap,
    introduce,
    real,
    sources_ready,
)
from prognostica.components.methods.uploads import kept_upload
from prognostica.components.performance.traces import chart
from prognostica.components.plotting import show
from prognostica.data.errors import InputError
from prognostica.data.export import to_csv
from prognostica.data.sources import has_source
from prognostica.data.store import read_frame
from prognostica.models.metrics.wording import p_value
from prognostica.models.papers.ibd_covid import paper, state_file, states

_EVIDENCE = real("Real data: 50 US states, to 24 December 2020")
_COUNTS = {"cases": "COVID-19 cases", "deaths": "COVID-19 deaths"}
_OWN = "state_counts_file"
_SIGNIFICANT = 0.05
_MEASURES = {
    "air_pollution": "Air pollution",
    "all_determs": "All determinants",
    "all_outcomes": "All outcomes",
    "cancer_death": "Cancer deaths",
    "cardio_death": "Cardiovascular deaths",
    "child_pov": "Child poverty",
    "chlamydia": "Chlamydia",
    "choles_check": "Cholesterol checks",
    "dent_vis": "Dental visits",
    "dentists": "Dentists",
    "diabetes": "Diabetes",
    "drug_deaths": "Drug deaths",
    "health_stat_fem": "Women's health status",
    "immun_child": "Child immunisation",
    "income_ineq": "Income inequality",
    "infant_mort": "Infant mortality",
    "infect_dis": "Infectious disease",
    "low_birthweight": "Low birthweight",
    "obesity": "Obesity",
    "phys_inac": "Physical inactivity",
    "prem_death": "Premature death",
    "prem_death_ri": "Premature death gap",
    "primary_care": "Primary care doctors",
    "smoking": "Smoking",
    "teen_birth": "Teenage births",
    "uninsured": "Uninsured",
}


def topic() -> None:
    """Built correlations, with each state's own figures and an upload once sources are here."""
    introduce(
        "Health and COVID-19 by US state",
        _EVIDENCE,
        "States are ranked from healthiest to least healthy on each measure, and from least to "
        "most COVID-19 per head. A positive correlation means that healthier states had less. "
        "The paper found the opposite for the IBD registry's cases, and read it as "
        "under-reporting by less healthy states.",
    )
    _panel()
    explain_gap(
        "The registry's counts by state are not in hand, so the paper's main result cannot be "
        "rerun without a table of yours. Our extract of the health rankings has "
        f"{len(_MEASURES)} measures for {states.YEAR}, against nearly {paper.HEALTH_MEASURES}, "
        "and which direction is healthier is our reading of each.\n\n"
        "The measures overlap heavily, so they are not separate votes, and with this many, one "
        f"or so will reach p < {_SIGNIFICANT} by chance. A link between states says nothing "
        "certain about people, nor about why it arose."
    )
    st.caption(
        "Data: America's Health Rankings, United Health Foundation; The New York Times; "
        "US Census Bureau."
    )


@st.fragment
def _panel() -> None:
    built = shared(read_frame, "methods-ibd-states", "correlations.parquet")
    tables = {name: rows.set_index("measure") for name, rows in built.groupby("count")}
    own = _own_rates()
    options = _COUNTS
    if own is not None:
        tables["own"], options = states.correlate(own), {"own": "Your counts"} | _COUNTS
    count = choice("Compare with", options, "count")
    basis = (
        f"Your counts: {len(own)} states" if count == "own" and own is not None else _EVIDENCE.label
    )
    table = tables[count].dropna().sort_values("r", ascending=False)
    left, right = st.columns(2, gap="large")
    with left:
        _correlations(table, basis)
    with right:
        if has_source(*states.SOURCES):
            rates = own if count == "own" else shared(states.covid_rates)[count]
            _scatter(table, rates, options[count], basis)
    registry = _tally(tables["own"]) if own is not None else "Needs your table of counts"
    beside(
        [
            (
                "IBD registry cases",
                f"Negative on over {paper.NEGATIVE_SHARE_ABOVE:.0%} of measures",
                registry,
            ),
            *((label, "In a figure only", _tally(tables[name])) for name, label in _COUNTS.items()),
        ]
    )


def _own_rates() -> pd.Series | None:
    if not sources_ready(
        states.SOURCES, "see each state, and to add your own counts", "ibd_states"
    ):
        return None
    with st.expander("Add your own counts by state"):
        st.markdown(
            "Give the columns **state** (its name or postal code) and **cases**. A state that is "
            "blank or absent is left out, so write 0 where there were none."
        )
        st.download_button(
            "Download a blank table",
            lambda: to_csv(state_file.template()),
            "cases_by_state.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
        upload = kept_upload("Cases by state (CSV or Excel)", _OWN, max_upload_size=1)
        if not upload:
            return None
        try:
            counts = state_file.read_counts(upload.content, upload.name)
        except InputError as error:
            st.error(plain(str(error)))
            return None
        aside = (
            f" Set aside, as not states: {', '.join(counts.set_aside)}." if counts.set_aside else ""
        )
        st.caption(plain(f"Read counts for {len(counts.cases)} states.{aside}"))
    return states.per_head(counts.cases)


def _correlations(table: pd.DataFrame, basis: str) -> None:
    figure = bar_chart(table[["r"]].rename(index=_MEASURES), "Correlation of ranks", basis, ".1f")
    figure.update_traces(
        marker_color=[
            palette.translucent(
                palette.PRIMARY if r > 0 else palette.EVENT, 1 if p < _SIGNIFICANT else 0.4
            )
            for r, p in zip(table["r"], table["p"], strict=True)
        ],
        customdata=table["p"],
        hovertemplate="%{y}: r = %{x:.2f}, p = %{customdata:.3f}<extra></extra>",
    )
    show(figure.update_layout(height=600), "ibd_states_chart", "Each health measure's correlation")
    st.caption(f"Solid bars have p < {_SIGNIFICANT}.")


def _scatter(table: pd.DataFrame, rates: pd.Series, label: str, basis: str) -> None:
    measure = address.one_of(
        st.selectbox,
        "Measure, strongest link first",
        table.sort_values("p").index,
        "measure",
        format_func=_MEASURES.__getitem__,
    )
    values = shared(states.health_measures)[measure].loc[
        lambda all_states: all_states.index.isin(rates.index)
    ]
    points = {
        "x": values,
        "y": rates[values.index],
        "mode": "markers",
        "marker": {"color": palette.PRIMARY, "size": 8},
        "hovertext": values.index,
        "hoverinfo": "text+x+y",
    }
    healthier = "higher" if measure in states.HIGHER_IS_HEALTHIER else "lower"
    titles = f"{_MEASURES[measure]} ({healthier} is healthier)", f"{label} per {states.PER:,}"
    figure = chart([points], basis, *titles, height=480, showlegend=False)
    show(figure, "ibd_states_scatter", "Each state's health measure against its rate")
    st.caption(
        f"Correlation of ranks {table.loc[measure, 'r']:.2f}, "
        f"p {p_value(table.loc[measure, 'p'])}. Point at a state for its name."
    )


def _tally(table: pd.DataFrame) -> str:
    negative, clear = table["r"] < 0, table["p"] < _SIGNIFICANT
    return (
        f"Negative on {negative.sum()} of {len(table)} measures. With p < {_SIGNIFICANT}: "
        f"{(clear & ~negative).sum()} positive, {(clear & negative).sum()} negative"
    )
