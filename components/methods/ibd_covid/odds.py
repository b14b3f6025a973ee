"""The two topics on odds ratios: the paper's check of its sampler, and the case of 5-ASA."""

import numpy as np
import pandas as pd
import streamlit as st

from prognostica.components.methods.charts import interval_chart, marked
from prognostica.components.methods.ibd_covid.sample import EVIDENCE, registry_draw
from prognostica.components.methods.topic import (
    beside,
    explain_gap,
    introduce,
    simulated,
    text_table,
)
from prognostica.components.plotting import show
from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Ratio
from prognostica.models.papers.ibd_covid import odds, paper

_SAMPLERS = {
    "paper": "The paper's sampler",
    "ours": "Our sampler, where 5-ASA does nothing",
    "resampled": "The paper's sampler, on a table of our patients",
}
_AXIS = {"type": "log", "range": np.log10([0.4, 10]), "tickvals": [0.5, 1, 2, 4, 8]}


def kendall() -> None:
    """Whether the sampled patients' odds ratios keep the published order."""
    introduce(
        "Do the odds ratios survive sampling?",
        EVIDENCE,
        "The paper checks its sampler by fitting the registry's logistic regression to the "
        "simulated patients, and comparing the order of the odds ratios with the published one. "
        "Kendall's tau is 1 for the same order and 0 for no relation. Severe COVID-19 means "
        "intensive care, ventilation or death. This topic always uses the registry's table.",
    )
    _kendall()
    explain_gap(
        f"Only {len(odds.PUBLISHED_NAMES)} of the registry's adjusted odds ratios are in hand, "
        "and none for death, so one swapped pair moves our tau a long way. Age is per year, so "
        "it is always low in the order.\n\n"
        "The table shows what a rank test hides. For severe COVID-19 the sampled odds ratios "
        "stay close to the crude ones even after adjustment, since the sampler draws each feature "
        "without regard to the others. It cannot give back the registry's adjusted results."
    )


def asa() -> None:
    """The crude and adjusted effect of 5-ASA under each sampler."""
    introduce(
        "Does 5-ASA do harm?",
        simulated(),
        "The paper's headline links 5-ASA (mesalazine or sulfasalazine) with death. If its users "
        "are simply older, adjusting for age should remove the link. Here the crude odds ratio "
        "for hospitalisation or death is set beside one adjusted for age, sex, comorbidities, "
        "smoking, and the type and activity of IBD. This topic always uses the registry's table.",
    )
    _asa()
    explain_gap(
        "Under the paper's sampler, adjustment changes little, because a drug is drawn without "
        "regard to age. Our sampler is built so that 5-ASA does nothing and its users are older, "
        "by as much as it takes to give the registry's crude link. Its adjusted ratio near 1 is "
        "therefore an assumption recovered, not a finding.\n\n"
        "The third row is the test. Summarise our patients in a table, run the paper's sampler "
        "on it, and a harmless drug comes out harmful even after adjustment. Simulation cannot "
        "settle the question. The registry's real patients can, and there the estimate faded as "
        "cases accrued. Nothing here is a reason to change a drug."
    )


@st.fragment
def _kendall() -> None:
    tables = odds.compare_ratios(*registry_draw())

    def tau(outcome: str, against: str) -> str:
        value, terms = odds.kendall_tau(tables[outcome], against)
        return f"{value:.2f}, over {terms} features"

    published = {name: f"{value:.2f}" for name, value in paper.KENDALL_TAU.items()}
    beside(
        [
            (
                "Tau, severe COVID-19",
                published["severe"],
                tau("severe", "published"),
                tau("severe", "crude"),
            ),
            ("Tau, death", published["death"], "None in hand", tau("death", "crude")),
        ],
        ours=("Ours, against published adjusted ratios", "Ours, against the table's crude ratios"),
    )
    columns = {
        "Severe: published, adjusted": tables["severe"]["published"],
        "Severe: crude, worked out from the counts": tables["severe"]["crude"],
        "Severe: simulated, adjusted": tables["severe"]["sampled"],
        "Death: crude, worked out from the counts": tables["death"]["crude"],
        "Death: simulated, adjusted": tables["death"]["sampled"],
    }
    table = pd.DataFrame(columns).map(lambda ratio: "–" if np.isnan(ratio) else f"{ratio:.2f}")
    text_table(table.reset_index(names="Odds ratio"), "Published and simulated odds ratios")


@st.fragment
def _asa() -> None:
    effects = odds.asa_effects(*registry_draw())
    series = {
        kind: {_SAMPLERS[name]: ratios[position] for name, ratios in effects.items()}
        for position, kind in enumerate(("Crude", "Adjusted"))
    }
    basis = f"Simulated patients; 95% intervals for a study of {figures.BRENNER.size}"
    chart = interval_chart(series, "Odds ratio for hospitalisation or death", basis, **_AXIS)
    show(
        marked(chart, 1), "ibd_asa", "The crude and adjusted odds ratio of 5-ASA under each sampler"
    )
    ours = [
        (f"Simulated. {_SAMPLERS[name]}", *map(str, ratios)) for name, ratios in effects.items()
    ]
    table = pd.DataFrame([*ours, *_registry_rows()], columns=["Patients", "Crude", "Adjusted"])
    text_table(table, "The odds ratio of 5-ASA in simulated and real patients")


def _registry_rows() -> list[tuple[str, str, str]]:
    table = figures.odds_ratios()
    drug = table[
        table["exposure"].str.contains("sulfasalazine") & (table["reference"] == "non-use")
    ]
    rows = []
    for study in (figures.BRENNER, figures.UNGARO):
        ratios = {
            row.kind: str(Ratio(row.odds_ratio, row.ci95_low, row.ci95_high))
            for row in drug[drug["study_n"] == study.size].itertuples()
        }
        title = f"Real, published. {study.size:,} cases, severe COVID-19 ({study.name})"
        rows.append((title, ratios.get("crude", "Not in hand"), ratios["adjusted"]))
    largest = figures.LARGEST_ASA_ANALYSIS
    title = f"Real, published. {largest.size:,} cases ({largest.name})"
    return [*rows, (title, "Not in hand", "No association")]
