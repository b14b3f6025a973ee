"""The IBD model, and the published figures that it is fitted to."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.special import expit

from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Count
from prognostica.models.conditions.ibd_covid import assumptions
from prognostica.models.summaries.figures import PublishedFigure, Selection, Share
from prognostica.models.summaries.fit import Parameter, Specification, write_model
from prognostica.models.summaries.population import Population, Predictor, binary, grid_values

AGES = np.arange(2.5, 90, 5)
COMORBIDITIES = ("0", "1", "2", "3+")
IN_HOSPITAL: Selection = {"outcome": (1, 3)}
DEAD: Selection = {"outcome": 2}

_PER_COMORBIDITY, _BETWEEN_COMORBIDITIES = assumptions.comorbidity_effect()
PARAMETERS = {
    "intercept": Parameter(-1.7),
    # Bounds keep old age from ever protecting.
    "age": Parameter(0.3, low=0),
    "age_over_50": Parameter(0.1, low=0),
    "comorbidities": Parameter.of_ratio(_PER_COMORBIDITY),
    "moderate": Parameter(0.4),
    "severe": Parameter(1.4),
    **{name: Parameter.of_ratio(ratio) for name, ratio in assumptions.drug_effects().items()},
    "fatal_intercept": Parameter(-3),
    "fatal_age": Parameter(0.9, low=0),
    "age_with_comorbidities": Parameter.correlation(0, 0.4),
    "age_with_asa": Parameter.correlation(0, 0.4),
}


def _age_shares() -> np.ndarray:
    """The paper's decades; its remaining cases are split as the first snapshot's over-70s."""
    decades = [row[0] for row in figures.AGE_ROWS.values()]
    oldest = np.array([figures.prevalence("age", level) for level in ("70-79", "80+")])
    return np.repeat([*decades, *((figures.PAPER.size - sum(decades)) * oldest / oldest.sum())], 2)


_AGE = Predictor("age", AGES, _age_shares(), continuous=True)
_COMORBIDITY_SHARES = np.array(
    [figures.prevalence("comorbidities", level) for level in COMORBIDITIES]
)
_ASA_USE = figures.prevalence("medication", "Sulfasalazine/mesalamine")
_TNF_USE = assumptions.ASSUMED_USE["anti_tnf"]
# Activity starts at mild, which stands for remission too.
_DISEASE_AND_DRUGS = (
    Predictor(
        "activity",
        np.arange(1.0, 4),
        np.array([count.total for count in figures.HOSPITALISED_BY_ACTIVITY.values()]),
    ),
    binary(
        "steroids",
        figures.prevalence("medication", "Oral/parenteral steroids"),
        "activity",
        assumptions.STEROIDS_WITH_ACTIVITY,
    ),
    binary(
        "thiopurine",
        figures.prevalence("medication", "6MP/azathioprine monotherapy") / (1 - _TNF_USE),
    ),
    binary("anti_tnf", _TNF_USE),
    *(
        binary(
            name, assumptions.ASSUMED_USE[name], "anti_tnf", assumptions.ADVANCED_THERAPIES_TOGETHER
        )
        for name in ("anti_integrin", "il12_23", "jak_inhibitor")
    ),
)
_LEVEL_VARIANCE = assumptions.level_variance()


def population(p: Mapping[str, float]) -> Population:
    """The log-odds of hospitalisation, and by age the share in hospital who die."""
    predictors = (
        _AGE,
        Predictor(
            "comorbidities", np.arange(4.0), _COMORBIDITY_SHARES, "age", p["age_with_comorbidities"]
        ),
        *_DISEASE_AND_DRUGS,
        binary("asa", _ASA_USE, "age", p["age_with_asa"], moves_risk=False),
    )
    x = grid_values(predictors)
    decades = (x["age"].clip(*assumptions.ADMISSION_LEVEL_BEYOND) - 50) / 10
    both = x["thiopurine"] * x["anti_tnf"]
    terms = {
        "age": decades,
        "age_over_50": decades.clip(0),
        "comorbidities": x["comorbidities"],
        "moderate": x["activity"] == 2,
        "severe": x["activity"] == 3,
        "thiopurine": x["thiopurine"] - both,
        "anti_tnf": x["anti_tnf"] - both,
        "thiopurine_with_anti_tnf": both,
    } | {name: x[name] for name in ("steroids", "anti_integrin", "il12_23", "jak_inhibitor")}
    return Population(
        predictors,
        "outcome",
        np.asarray(p["intercept"] + sum(p[name] * term for name, term in terms.items())),
        expit(p["fatal_intercept"] + p["fatal_age"] * (x["age"] - 50) / 10),
        _LEVEL_VARIANCE + _BETWEEN_COMORBIDITIES * x["comorbidities"],
    )


def first_snapshot(label: str, feature: str, level: str, among: Selection) -> PublishedFigure:
    """One row of the 525-case snapshot, compared at that snapshot's own overall level."""
    count, overall = figures.hospitalised(feature, level), figures.hospitalised("overall", "all")
    label = f"Hospitalised, {label}"
    return Share(label, figures.BRENNER, IN_HOSPITAL, count, overall.share, among=among)


def summaries() -> list[PublishedFigure]:
    """The level and age curve of the paper's snapshot, and other snapshots' relative effects."""
    found: list[PublishedFigure] = [
        Share("Hospitalised", figures.SPERGER, IN_HOSPITAL, figures.HOSPITALISED),
        Share("Died", figures.SPERGER, DEAD, figures.DIED),
    ]
    for start, (cases, _, recovered, died) in figures.AGE_ROWS.items():
        among, ages = {"age": (start, start + 10)}, f"aged {start} to {start + 9}"
        shares = (("Hospitalised", IN_HOSPITAL, recovered + died), ("Died", DEAD, died))
        found += [
            Share(
                f"{word}, {ages}",
                figures.PAPER,
                event,
                Count(cases * percent / 100, cases),
                among=among,
            )
            for word, event, percent in shares
        ]
    by_activity = figures.HOSPITALISED_BY_ACTIVITY
    level = sum(count.events for count in by_activity.values()) / figures.RICCIUTO.size
    for (name, count), codes in zip(by_activity.items(), ((0, 2), (2, 3), (3, 4)), strict=True):
        label = f"Hospitalised, {name} IBD"
        found.append(
            Share(label, figures.RICCIUTO, IN_HOSPITAL, count, level, among={"activity": codes})
        )
    found += [
        first_snapshot(f"comorbidities: {level}", "comorbidities", level, {"comorbidities": code})
        for code, level in enumerate(COMORBIDITIES)
    ]
    return [
        *found,
        first_snapshot("on 5-ASA", "medication", "Sulfasalazine/mesalamine", {"asa": 1}),
    ]


SPECIFICATION = Specification(PARAMETERS, population, summaries(), figures.HOSPITALISED.share)


def build(out: Path) -> None:
    """Fit and write the model."""
    write_model(SPECIFICATION, out)
