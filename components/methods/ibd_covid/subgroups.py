"""The principal components topic: the map of patients, its two groups and their tests."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.methods.charts import bar_chart, grid_chart
from prognostica.components.methods.ibd_covid.sample import EVIDENCE, Sample, varied_sample
from prognostica.components.methods.topic import explain_gap, introduce, text_table
from prognostica.components.performance.traces import Trace, chart
from prognostica.components.plotting import show
from prognostica.models.metrics.wording import p_value
from prognostica.models.papers.ibd_covid import paper, subgroups
from prognostica.models.papers.ibd_covid import registry as names
from prognostica.models.papers.ibd_covid.sampler import OUTCOME, OUTCOMES

_POINTS = 2000
_MARKS = ((palette.LOWERS, "circle"), (palette.SERIES[3], "diamond"), (palette.SERIES[5], "x"))

Groups = Mapping[str, np.ndarray]


def topic() -> None:
    """The analysis, live."""
    introduce(
        "Principal components and their subgroups",
        EVIDENCE,
        "Principal component analysis maps the patients on the two directions in which their "
        "features vary most. The paper calls the first direction's features primary and the "
        "second's secondary, and compares the patients above and below a line across the second.",
    )
    _analysis()
    explain_gap(
        "The sampler links features only through the outcome, so the first component is the "
        "outcome's shadow. The other components are almost tied, and chance decides which comes "
        "second: change the seed and it turns. When the upper group is the smokers, as in the "
        "paper, that is because a rare yes-or-no feature lies far from the rest once "
        "standardised, not because smokers are a hidden class at risk.\n\n"
        "A p value on simulated patients shrinks as more are drawn, and so is no evidence. The "
        "last two rows of the tests are for the number of real cases behind the table.",
        "How to read this",
    )


@st.fragment
def _analysis() -> None:
    if not (sample := varied_sample()):
        return
    projection = subgroups.project(sample.patients)
    line = address.number(
        st.slider,
        "Divide the second component at",
        -2.0,
        4.0,
        paper.DIVIDE_AT,
        "line",
        step=0.1,
        format="%.1f",
        width=320,
    )
    upper = projection.scores[:, 1] > line
    groups = {"Upper group": upper, "Lower group": ~upper}
    titles = [
        f"{word} component ({share:.0%} of variance)"
        for word, share in zip(("First", "Second"), projection.explained, strict=True)
    ]
    left, right = st.columns(2, gap="large")
    with left:
        show(
            _map(sample, projection, line, titles),
            "ibd_pca",
            "Patients on two components, by outcome",
        )
    with right:
        loadings = projection.loadings.set_axis(["First component", "Second component"], axis=1)
        figure = bar_chart(loadings, "Weight of each feature", sample.basis, ".1f")
        show(figure, "ibd_loadings", "Each feature's weight in the two components")
    if upper.all() or not upper.any():
        st.info("Every patient is on one side of the line. Move it to compare two groups.")
        return
    sample.compare(_published_rows(sample, projection, groups))
    _tests(sample, groups)
    st.subheader("Mean distance between patients on the map", anchor=False)
    for column, (name, rows) in zip(st.columns(2, gap="large"), groups.items(), strict=True):
        distances = subgroups.mean_distances(
            projection.scores[rows], sample.patients[OUTCOME][rows]
        )
        with column:
            figure = grid_chart(distances, f"{name} of {sample.basis}")
            show(figure, f"ibd_{name}", f"{name}: mean distances between patients, by outcome")


def _map(
    sample: Sample, projection: subgroups.Projection, line: float, titles: list[str]
) -> go.Figure:
    # The patients are in random order, so the first of them keep each outcome's true share, and
    # in one trace no outcome is drawn over another.
    scores = projection.scores[:_POINTS].round(2)
    colours, symbols = np.array(_MARKS)[sample.patients[OUTCOME].cat.codes[:_POINTS]].T.tolist()
    marker = {"color": colours, "symbol": symbols, "size": 6, "opacity": 0.8, "line": {"width": 0}}
    points: Trace = {"x": scores[:, 0], "y": scores[:, 1], "marker": marker, "showlegend": False}
    legend: list[Trace] = [
        {"x": [None], "y": [None], "name": name, "marker": {"color": colour, "symbol": symbol}}
        for name, (colour, symbol) in zip(OUTCOMES, _MARKS, strict=True)
    ]
    traces = [{"mode": "markers", **trace} for trace in (points, *legend)]
    basis = f"{sample.basis}; {len(scores):,} shown"
    figure = chart(traces, basis, *titles, height=420, hovermode=False)
    figure.update_layout(legend={"itemclick": False, "itemdoubleclick": False})
    return figure.add_hline(line, line={"color": palette.NEUTRAL, "dash": "dash"})


def _published_rows(
    sample: Sample, projection: subgroups.Projection, groups: Groups
) -> Iterator[tuple[str, str, str]]:
    upper, lower = (subgroups.composition(sample.patients[rows]) for rows in groups.values())
    died = subgroups.composition(sample.patients).loc[names.TYPE, "died"]
    above = sample.patients[groups["Upper group"]]
    smokers = sample.patients[names.SMOKING] == names.SMOKER
    asa = [table.loc[(names.MEDICATION, names.ASA), "deaths"] for table in (upper, lower)]
    yield "Variance explained", _pair(*paper.EXPLAINED), _pair(*projection.explained)
    yield (
        "Patients in the upper group",
        f"About {paper.UPPER_SHARE:.1%}",
        _share(len(above) / len(smokers)),
    )
    yield "Smokers who are in the upper group", "All", _share(groups["Upper group"][smokers].mean())
    yield (
        "Upper group who died",
        f"About {paper.UPPER_DIED:.0%}",
        _share((above[OUTCOME] == OUTCOMES[-1]).mean()),
    )
    yield (
        "Deaths that were on 5-ASA, in the two groups (the paper does not say which is which)",
        _pair(*paper.ASA_SHARE_OF_DEATHS),
        _pair(*asa),
    )
    yield (
        "Died, with ulcerative colitis and with Crohn's disease",
        _pair(paper.DIED_WITH_COLITIS, paper.DIED_WITH_CROHNS, ".1%"),
        _pair(died[names.COLITIS], died.drop(names.COLITIS).iloc[0], ".1%"),
    )


def _tests(sample: Sample, groups: Groups) -> None:
    st.subheader("Deaths in each group", anchor=False)
    levels = {
        f"{name}: {level}": (name, level)
        for name, rows in sample.summary.counts.items()
        for level in rows.index
    }
    first = next(iter(levels)) if sample.own else f"{names.TYPE}: {names.COLITIS}"
    feature, level = levels[sample.choose("Patients with", list(levels), "level", first, width=320)]
    real = sample.summary.size
    columns = {}
    for name, rows in {"Everyone": np.ones(len(sample.patients), bool), **groups}.items():
        patients = sample.patients[rows]
        shares = subgroups.composition(patients[[feature, OUTCOME]]).loc[(feature, level)]
        drawn = subgroups.compare_level(patients, feature, level)
        scaled = subgroups.compare_level(patients, feature, level, real / len(sample.patients))
        columns[name] = {
            "Their share of patients": _share(shares["patients"]),
            "Their share of deaths": _share(shares["deaths"]),
            "Died, they and the rest": _pair(drawn.died_with, drawn.died_without, ".1%"),
            "t test of death rates: p": _p(drawn.t_test),
            "z test of the two shares: p": _p(drawn.z_test),
            f"t test at {real:,} cases: p": _p(scaled.t_test),
            f"z test at {real:,} cases: p": _p(scaled.z_test),
        }
    text_table(pd.DataFrame(columns).reset_index(names="Simulated patients"), "Deaths by group")


def _share(value: float, form: str = ".1%") -> str:
    return "None" if np.isnan(value) else format(value, form)


def _pair(first: float, second: float, form: str = ".0%") -> str:
    return f"{_share(first, form)} and {_share(second, form).lower()}"


def _p(p: float) -> str:
    return "Too few" if np.isnan(p) else p_value(p)
