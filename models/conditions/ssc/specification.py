"""The sclerosis model, and the published figures that it is fitted to.

No published ratio is a parameter. Each is compared with the same ratio in the model's population,
adjusted for only what its study adjusted for, so findings that go together are not counted twice.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, logit, ndtr

from prognostica.data import store
from prognostica.data.published import ssc as registry
from prognostica.data.published import ssc_cohorts as cohorts
from prognostica.data.published.figures import Count, Ratio, Study
from prognostica.models.conditions.ssc import assumptions
from prognostica.models.conditions.ssc.fields import HORIZON
from prognostica.models.summaries.draw import MODEL_FILE
from prognostica.models.summaries.figures import (
    AdjustedRatio,
    HazardRatio,
    PublishedFigure,
    Selection,
    Share,
    cell_edges,
)
from prognostica.models.summaries.fit import Parameter, Specification, write_model
from prognostica.models.summaries.population import Population, Predictor, binary, grid_values

SCORES = np.array([0.0, 5, 15, 30, 51])
AGES_AT_ONSET = np.arange(20.0, 81, 10)
# The log-odds of the time that remains change fastest as it runs out.
YEARS_SINCE_ONSET = np.array([0, 1.5, 3, 4, 4.5, 4.8, 4.95])
YES_NO = ("subset", "pulmonary_fibrosis", "pah", "cardiac_involvement", "renal_crisis")
DEAD: Selection = {"died_5y": 1}
LEVEL, LEVEL_VARIANCE = assumptions.pooled_level()

PARAMETERS = {
    "intercept": Parameter(-4),
    # Bounds keep any finding from ever protecting.
    **{name: Parameter(0.3, low=0) for name in ("mrss", "who_fc", "age_at_onset")},
    **{name: Parameter(0.5, low=0) for name in ("sex", *YES_NO)},
    **{
        f"{name}_link": Parameter.correlation(value, assumptions.LINK_ERROR)
        for name, (_, value) in assumptions.LINKS.items()
    },
    "hazard_shape": Parameter(1, assumptions.HAZARD_SHAPE_ERROR),
}

# The input that each published ratio stands for, and how many of that input's units it spans.
INPUT_OF = {
    "age at onset, per year": ("age_at_onset", 1),
    "age at Raynaud's onset, per 10 years": ("age_at_onset", 10),
    "male": ("sex", 1),
    "diffuse subset": ("subset", 1),
    "skin score, per 10 points": ("mrss", 10),
    "dyspnoea of class III or IV": ("class_iii", 1),
    **dict.fromkeys(
        ("interstitial lung disease", "vital capacity under 80%", "pulmonary involvement"),
        ("pulmonary_fibrosis", 1),
    ),
    "pulmonary hypertension, by catheter": ("pah", 1),
    "pulmonary hypertension, by echo or catheter": ("pah", 1),
    "cardiac involvement": ("cardiac_involvement", 1),
    **dict.fromkeys(("renal crisis", "proteinuria", "renal involvement"), ("renal_crisis", 1)),
}
_ALSO_ADJUSTED_FOR = {
    cohorts.TYNDALL: ("pah", "subset"),
    cohorts.IOANNIDIS: ("age_at_onset", "sex"),
}
_AT_ONSET: Selection = {"years_since_onset": (0, 1)}


def population(p: Mapping[str, float]) -> Population:
    """Log-odds of death that add up over the findings, then cut to the time that remains."""

    def link(name: str) -> tuple[str, float]:
        return assumptions.LINKS[name][0], p[f"{name}_link"]

    def share(pair: tuple[Count, Count]) -> float:
        return sum(count.events for count in pair) / sum(count.total for count in pair)

    scores, classes = _registry_shares()
    mean, deviation = registry.AGE_AT_ONSET_IN_ALL
    below = ndtr((cell_edges(AGES_AT_ONSET)[1:-1] - mean) / deviation)
    predictors = (
        Predictor("mrss", SCORES, scores, continuous=True),
        Predictor("who_fc", np.arange(3.0), classes, *link("who_fc")),
        Predictor("age_at_onset", AGES_AT_ONSET, np.diff([0, *below, 1]), continuous=True),
        binary("sex", 1 - share(registry.FEMALE)),
        *(binary(name, share(registry.FINDINGS[name]), *link(name)) for name in YES_NO),
        # The population is seen at onset, so the average risk is that of all five years.
        Predictor(
            "years_since_onset",
            YEARS_SINCE_ONSET,
            np.where(YEARS_SINCE_ONSET == 0, 1, 1e-9),
            continuous=True,
        ),
    )
    x = grid_values(predictors)
    terms = {
        "mrss": x["mrss"] / 10,
        "age_at_onset": (x["age_at_onset"] - 50) / 10,
    } | {name: x[name] for name in ("who_fc", "sex", *YES_NO)}
    survival = expit(-p["intercept"] - sum(p[name] * term for name, term in terms.items()))
    remaining = 1 - (x["years_since_onset"] / HORIZON) ** p["hazard_shape"]
    return Population(
        predictors, "died_5y", -logit(survival**remaining), unmodelled_variance=LEVEL_VARIANCE
    )


def summaries() -> list[PublishedFigure]:
    """The pooled level, other cohorts' hazard ratios, then the registry's odds ratios."""
    size = sum(study.size for study in (*cohorts.DEAD_AT_FIVE_YEARS, registry.PAPER))
    pooled = Study("Five sources, pooled", size)
    found: list[PublishedFigure] = [
        Share("Died within five years", pooled, DEAD, Count(LEVEL * size, size), converted=True)
    ]
    found += [
        _hazard_ratio(label, cohorts.POKEERBUX, figure, ())
        for label, figure in cohorts.UNADJUSTED.items()
    ]
    for study, ratios in cohorts.ADJUSTED.items():
        others = (*(INPUT_OF[label][0] for label in ratios), *_ALSO_ADJUSTED_FOR[study])
        found += [_hazard_ratio(label, study, ratio, others) for label, ratio in ratios.items()]
    return found + _registry_ratios()


def _hazard_ratio(
    label: str, study: Study, figure: Ratio | cohorts.PooledRatio, adjusted_for: tuple[str, ...]
) -> PublishedFigure:
    column, units = INPUT_OF[label]
    return HazardRatio(
        f"{label[0].upper()}{label[1:]}: {'adjusted' if adjusted_for else 'unadjusted'} "
        "hazard ratio",
        study,
        DEAD,
        column,
        adjusted_for,
        assumptions.in_another_cohort(figure),
        units,
        among=_AT_ONSET,
        indicators={"class_iii": {"who_fc": 2}},
    )


def _registry_ratios() -> list[PublishedFigure]:
    """Table 2, less the findings that survivors had years longer to gain or lose.

    Those are the skin score, fibrosis and pulmonary hypertension.
    """
    ii, iii = registry.CLASS_II_OR_MORE, registry.CLASS_III_OR_MORE
    counts = {
        ("Male", "sex"): [Count(one.total - one.events, one.total) for one in registry.FEMALE],
        ("Diffuse subset", "subset"): registry.FINDINGS["subset"],
        ("Cardiac involvement", "cardiac_involvement"): registry.FINDINGS["cardiac_involvement"],
        ("Renal crisis", "renal_crisis"): registry.FINDINGS["renal_crisis"],
        ("Class II or more", "class_ii"): ii,
        ("Class III or more", "class_iii"): iii,
    }
    ratios = {key: assumptions.odds_ratio_of(*pair) for key, pair in counts.items()}
    ratios["Age at onset, per year", "age_at_onset"] = assumptions.odds_ratio_per_year_of_onset()
    return [
        AdjustedRatio(
            f"{label}: unadjusted odds ratio",
            registry.PAPER,
            DEAD,
            column,
            (),
            assumptions.in_another_cohort(ratio),
            among=_AT_ONSET,
            indicators={"class_ii": {"who_fc": (1, 3)}, "class_iii": {"who_fc": 2}},
            converted=True,
        )
        for (label, column), ratio in ratios.items()
    ]


@cache
def _registry_shares() -> tuple[np.ndarray, np.ndarray]:
    """The registry's shares of patients around each of SCORES, and in each class."""
    grid = store.read_arrays("ssc-registry", MODEL_FILE)
    weight = grid["weight"].astype(float)
    scores, _ = np.histogram(grid["mrss"], cell_edges(SCORES), weights=weight.sum(axis=1))
    return scores, weight.sum(axis=0)


SPECIFICATION = Specification(PARAMETERS, population, summaries(), LEVEL, one_registry=False)


def build(out: Path) -> None:
    """Fit and write the model."""
    write_model(SPECIFICATION, out)
