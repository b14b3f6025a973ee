"""Odds ratios in sampled patients: the paper's check of its sampler, and the case of 5-ASA."""

import numpy as np
import pandas as pd

from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Ratio
from prognostica.models.metrics.logistic import expit, fit_logistic
from prognostica.models.papers.ibd_covid import registry as names
from prognostica.models.papers.ibd_covid.registry import registry_summary, severe_summary
from prognostica.models.papers.ibd_covid.sampler import (
    OUTCOME,
    OUTCOMES,
    SEX,
    SummaryTable,
    draw,
    summarise,
)

AGE_TERM = "Age, per year"
COMORBIDITY_TERM = "Two or more comorbidities"
PUBLISHED_NAMES = {
    AGE_TERM: "age, per year",
    COMORBIDITY_TERM: "2+ comorbidities",
    names.STEROIDS: "systemic corticosteroids",
    names.ASA: "sulfasalazine/5-ASA",
}
# Each term of the registry's regression: its feature, and the levels that it counts.
TERMS = {
    "Male": (SEX, ["Male"]),
    names.COLITIS: (names.TYPE, [names.COLITIS]),
    "Active IBD": (names.ACTIVITY, ["Mild", "Moderate or severe"]),
    names.SMOKER: (names.SMOKING, [names.SMOKER]),
    COMORBIDITY_TERM: (names.COMORBIDITIES, ["2", "3+"]),
    names.STEROIDS: (names.MEDICATION, [names.STEROIDS]),
    names.ASA: (names.MEDICATION, [names.ASA]),
}
_DRUGS = (names.STEROIDS, names.ASA)


def odds_ratio(exposure: pd.Series, others: pd.DataFrame, event: np.ndarray, size: int) -> Ratio:
    """By logistic regression, with the Wald interval of a study of `size`, however many rows."""
    design = np.column_stack([exposure, np.ones(len(event)), others.astype(float)]).astype(float)
    # The slight ridge keeps a rare level with no events from running to infinity.
    ridge = np.where(np.arange(design.shape[1]) > 1, 0.01, 1e-6)
    coefficients = fit_logistic(design, event.astype(float), ridge=ridge)
    risk = expit(design @ coefficients)
    information = design.T * (risk * (1 - risk)) @ design + np.diag(ridge)
    error = np.sqrt(np.linalg.inv(information)[0, 0] * len(event) / size)
    return Ratio.from_log(coefficients[0], min(error, 100))


def adjusted_ratios(patients: pd.DataFrame) -> pd.Series:
    """Each term's odds ratio for the gravest outcome. A drug is set against its non-use."""
    terms = pd.DataFrame({name: patients[f].isin(levels) for name, (f, levels) in TERMS.items()})
    terms.insert(0, AGE_TERM, 10 * patients[names.AGE].cat.codes.astype(float))
    event = (patients[OUTCOME] == patients[OUTCOME].cat.categories[-1]).to_numpy()
    # With one drug each, adjusting for the other would change the group of reference.
    others = {name: terms.drop(columns=[name, *_DRUGS]) for name in terms}
    ratios = {name: odds_ratio(terms[name], others[name], event, len(event)) for name in terms}
    return pd.Series({name: ratio.value for name, ratio in ratios.items()})


def crude_ratios(summary: SummaryTable) -> pd.Series:
    """The same terms' odds ratios straight from the table. Age, not being yes or no, has none."""
    ratios = {}
    for name, (feature, levels) in TERMS.items():
        counts = summary.counts[feature]
        sides = counts.groupby(counts.index.isin(levels)).sum()
        odds = sides.iloc[:, -1] / sides.iloc[:, :-1].sum(axis=1)
        ratios[name] = odds[True] / odds[False]
    return pd.Series(ratios)


def compare_ratios(size: int, seed: int) -> dict[str, pd.DataFrame]:
    """For `severe` COVID-19 and `death`: `sampled`, `crude` and any `published` odds ratios."""
    tables = {
        name: pd.DataFrame(
            {"sampled": adjusted_ratios(draw(summary, size, seed)), "crude": crude_ratios(summary)},
            index=[AGE_TERM, *TERMS],
        )
        for name, summary in {"severe": severe_summary(), "death": registry_summary()}.items()
    }
    published = figures.adjusted_ratios(figures.BRENNER)
    values = pd.Series({ours: published[theirs].value for ours, theirs in PUBLISHED_NAMES.items()})
    return tables | {"severe": tables["severe"].assign(published=values)}


def kendall_tau(table: pd.DataFrame, against: str) -> tuple[float, int]:
    """How well the sampled odds ratios keep another column's order, and over how many terms."""
    pairs = table[["sampled", against]].dropna()
    return pairs["sampled"].corr(pairs[against], method="kendall"), len(pairs)


def asa_effects(size: int, seed: int) -> dict[str, tuple[Ratio, Ratio]]:
    """5-ASA's crude and adjusted odds ratios for hospitalisation or death, under each sampler.

    `paper` is its sampler on the registry's table. `ours` is the calculator's, in which the drug
    does nothing. `resampled` is the paper's sampler on a table of those same patients.
    """
    ours = _our_patients(size, seed)
    cohorts = {
        "paper": draw(registry_summary(), size, seed),
        "ours": ours,
        "resampled": draw(summarise(ours), size, seed),
    }
    return {name: _asa_effect(patients) for name, patients in cohorts.items()}


def _asa_effect(patients: pd.DataFrame) -> tuple[Ratio, Ratio]:
    asa, event = patients[names.MEDICATION] == names.ASA, patients[OUTCOME] != OUTCOMES[0]
    others = pd.get_dummies(patients.drop(columns=[names.MEDICATION, OUTCOME]), drop_first=True)
    crude, adjusted = (
        odds_ratio(asa, columns, event.to_numpy(), figures.BRENNER.size)
        for columns in (others[[]], others)
    )
    return crude, adjusted


def _our_patients(size: int, seed: int) -> pd.DataFrame:
    """The calculator's simulated patients, in the registry table's categories."""
    from prognostica.models.conditions.ibd_covid.cohort import simulate

    cohort, table = simulate(size, seed), registry_summary().counts
    # 5-ASA is the medication of rank 1.
    sources = {
        SEX: cohort["sex"],
        names.AGE: cohort["age"] // 10,
        names.MEDICATION: cohort["asa"],
        names.COMORBIDITIES: cohort["comorbidities"],
        names.SMOKING: cohort["smoker"],
        names.TYPE: cohort["ibd_type"],
        names.ACTIVITY: cohort["activity"],
        OUTCOME: cohort["outcome"],
    }
    levels = {name: counts.index for name, counts in table.items()} | {OUTCOME: OUTCOMES}
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(
                codes.clip(upper=len(levels[name]) - 1).astype(int), levels[name]
            )
            for name, codes in sources.items()
        }
    )
