"""Figures on COVID-19 in IBD, from 2020 and 2021 but for the vaccinated cohorts.

PAPER: Roy, Sheikh and Furey, Scientific Reports 2021, doi:10.1038/s41598-021-95919-2, Table 1.
BRENNER: Brenner et al., Gastroenterology 2020, doi:10.1053/j.gastro.2020.05.032, Table 2.
SPERGER: Sperger et al., BMJ Open 2021, doi:10.1136/bmjopen-2021-049740.
RICCIUTO: Ricciuto et al., the registry's analysis of disease activity, its abstract.
META_ANALYSIS: Alrashed et al., doi:10.1136/bmjgast-2021-000774, of 22 studies.
SPIERA: Spiera et al., an abstract on the registry's vaccinated cases.
QUESTIONNAIRE: Dig Liver Dis 2023, doi:10.1016/j.dld.2022.12.012, of May 2021 to June 2022.
The table of odds ratios cites its sources row by row.
"""

from functools import cache
from pathlib import Path

import pandas as pd

from prognostica.data.published.figures import Count, Ratio, Study

PAPER = Study("The paper", 3062)
BRENNER = Study("Brenner 2020", 525)
UNGARO = Study("Ungaro 2021", 1439)
PAREKH = Study("Parekh 2022", 2035)
SPERGER = Study("Sperger 2021", 2709)
RICCIUTO = Study("Ricciuto, abstract", 6078)
LARGEST_ASA_ANALYSIS = Study("Ungaro, ECCO 2021 abstract OP06", 5174)

# A decade's first year: its cases, and the percentages outpatient, recovered and died.
# The paper's rows from 70 on are not in hand.
AGE_ROWS = {
    0: (17, 88, 12, 0),
    10: (296, 94, 6, 0),
    20: (649, 90, 10, 0),
    30: (634, 85, 15, 0),
    40: (508, 79, 21, 0),
    50: (470, 70, 28, 2),
    60: (274, 55, 38, 7),
}

# From SPERGER, a snapshot of like size.
HOSPITALISED = Count(633, 2709)
DIED = Count(69, 2709)

# Vaccinated cases who went to hospital, and the share of SPIERA's unvaccinated cases who did.
SPIERA = Count(12, 141)
QUESTIONNAIRE = Count(17, 402)
UNVACCINATED_BESIDE_SPIERA = 0.093

# From RICCIUTO.
HOSPITALISED_BY_ACTIVITY = {
    "remission or mild": Count(649, 4898),
    "moderate": Count(178, 920),
    "severe": Count(100, 260),
}
SEVERE_COVID = Count(175 + 45 + 23, 6078)

# Risk ratios for severe COVID-19. That of 5-ASA does not control for confounders.
META_ANALYSIS = {
    "corticosteroids": Ratio(1.91, 1.25, 2.91),
    "5-ASA": Ratio(1.50, 1.17, 1.93),
    "immunomodulators alone": Ratio(1.18, 0.87, 1.59),
    "immunomodulators with anti-TNF": Ratio(0.96, 0.80, 1.15),
    "tofacitinib": Ratio(0.81, 0.49, 1.33),
}


@cache
def outcomes() -> pd.DataFrame:
    """BRENNER's counts, indexed by feature and level."""
    path = Path(__file__).with_name("ibd_outcomes.csv")
    return pd.read_csv(path).set_index(["feature", "level"]).sort_index()


@cache
def odds_ratios() -> pd.DataFrame:
    """Published odds ratios, each with its outcome, reference group and citation."""
    return pd.read_csv(Path(__file__).with_name("ibd_odds_ratios.csv"))


def hospitalised(feature: str, level: str) -> Count:
    """How many of one of BRENNER's rows went to hospital."""
    row = outcomes().loc[(feature, level)]
    return Count(int(row["hospitalised"]), int(row["n"]))


def prevalence(feature: str, level: str) -> float:
    """The share of BRENNER's cases in one of its rows."""
    return hospitalised(feature, level).total / BRENNER.size


def adjusted_ratios(study: Study) -> dict[str, Ratio]:
    """A study's adjusted odds ratios by exposure; the later row where one is listed twice."""
    table = odds_ratios()
    rows = table[(table["study_n"] == study.size) & (table["kind"] == "adjusted")]
    return {
        row.exposure: Ratio(row.odds_ratio, row.ci95_low, row.ci95_high)
        for row in rows.itertuples()
    }
