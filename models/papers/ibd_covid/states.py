"""Health measures against COVID-19 by US state, as correlations between rankings."""

from pathlib import Path

import pandas as pd

from prognostica.data.sources import source_path

SOURCES = ("state_health_measures.csv", "state_covid.csv", "state_population.csv")
YEAR = 2019
PER = 100_000

# On every other measure, the healthier state has the lower value.
HIGHER_IS_HEALTHIER = (
    *("choles_check", "dent_vis", "dentists", "health_stat_fem", "immun_child", "primary_care"),
    *("all_determs", "all_outcomes"),
)


def health_measures() -> pd.DataFrame:
    """Each of the 50 states' measures in the last year before the pandemic."""
    table = pd.read_csv(source_path(SOURCES[0]), index_col="state")
    table = table[table.pop("year") == YEAR].drop(["United States", "District of Columbia"])
    return table.rename(columns=lambda name: name.removesuffix("_val")).sort_index()


def covid_rates() -> pd.DataFrame:
    """Cumulative `cases` and `deaths` per 100,000 residents on the source's last day."""
    days = pd.read_csv(source_path(SOURCES[1]), parse_dates=["date"], date_format="%m/%d/%Y")
    last = days[days["date"] == days["date"].max()].set_index("state")
    return last[["cases", "deaths"]].apply(per_head)


def per_head(counts: pd.Series) -> pd.Series:
    """Counts by state, per 100,000 residents."""
    census = pd.read_csv(source_path(SOURCES[2]), index_col="NAME")
    return (counts / census[f"POPESTIMATE{YEAR}"] * PER).dropna()


def correlate(rates: pd.Series) -> pd.DataFrame:
    """By measure, Pearson's `r` between the two rankings (Spearman's, that is) and its `p`.

    States are ranked healthiest first and lowest rate first, as in Roy et al. (2021), so a
    positive r means that healthier states had less.
    """
    from scipy.stats import spearmanr

    health, rates = health_measures().align(rates, join="inner", axis=0)
    health[list(HIGHER_IS_HEALTHIER)] *= -1
    rows = {
        name: tuple(spearmanr(values, rates, nan_policy="omit")) for name, values in health.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["r", "p"])


def build(out: Path) -> None:
    """Write the correlations with cases and with deaths. No state's own figures are kept."""
    tables = {name: correlate(rates) for name, rates in covid_rates().items()}
    table = pd.concat(tables, names=["count", "measure"]).reset_index()
    table.to_parquet(out / "correlations.parquet")
