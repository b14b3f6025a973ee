"""The declaration of the systemic sclerosis calculator."""

import pandas as pd

from prognostica.models.conditions.ssc import timing
from prognostica.models.conditions.ssc.fields import (
    ADULT,
    FIELDS,
    FOLLOW_UP,
    HIGHEST_LIMITED_SCORE,
    HORIZON,
    OUTCOME_FIELD,
    SCREENING_FIELDS,
)
from prognostica.models.core.condition import Condition, Contradiction, Criterion, Outcome
from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import Evidence
from prognostica.models.training.algorithms import paper_algorithms

_NO_ORGANS = dict.fromkeys(
    ("pulmonary_fibrosis", "pah", "cardiac_involvement", "renal_crisis"), "no"
)
_ADULTS_ONLY = "the study included no one under 18"


def _too_thick_for_limited(values: pd.DataFrame) -> pd.Series:
    return (values["subset"] == 0) & (values["mrss"] > HIGHEST_LIMITED_SCORE)


CONDITION = Condition(
    name="ssc",
    title="Early death in systemic sclerosis",
    short_title="Systemic sclerosis",
    icon="pulmonology",
    question="How likely is death within five years of onset, given these findings?",
    audience="Adults with systemic sclerosis, less than five years from its onset.",
    citation="Foocharoen et al., Scientific Reports 2022, doi:10.1038/s41598-022-22161-9",
    evidence=Evidence(
        "published",
        "Estimated from published summaries of several cohorts",
        "No study released patient data. The model is estimated from one Thai registry's counts "
        "and from the hazard ratios of larger cohorts and meta-analyses. The model was not "
        "tested on real patients.",
    ),
    fields=FIELDS,
    screening=SCREENING_FIELDS,
    eligibility=(
        Criterion("age", _ADULTS_ONLY, at_least=ADULT),
        Criterion(
            "age_at_onset",
            "the result is for adults less than five years from onset",
            at_least=ADULT - HORIZON,
        ),
        Criterion(
            "years_since_onset",
            "the outcome is death within five years of onset, and this patient is past that",
            below=HORIZON,
        ),
    ),
    contradictions=(
        *timing.CONTRADICTIONS,
        Contradiction(
            "subset",
            _too_thick_for_limited,
            f"limited disease cannot reach a skin score above {HIGHEST_LIMITED_SCORE}",
        ),
    ),
    derive=timing.imply_onset,
    stand_ins=timing.STAND_INS,
    conclude=timing.risk_period,
    listed={"risk_period": "Period covered"},
    conclusions={"risk_period": "Period covered"},
    other_estimates=Deferred(
        "prognostica.models.conditions.ssc.registry.estimates:paper_estimates"
    ),
    outcome=Outcome(
        OUTCOME_FIELD,
        "Death within five years of onset",
        opposite="Alive at five years",
        time=FOLLOW_UP,
        horizon=HORIZON,
        entry=next(field for field in FIELDS if field.name == "years_since_onset"),
    ),
    sentence=(
        "Of 100 patients with these findings, about {count} would die before five years from onset."
    ),
    caveats=(
        "The cohorts were reported between 1999 and 2022, and disagree. The interval allows for "
        "that, but not for newer treatment.",
    ),
    examples={
        "44-year-old woman with limited disease and no organ involvement": _NO_ORGANS
        | {"age": "44", "years_since_onset": "1", "mrss": "4", "who_fc": "I"}
        | {"sex": "female", "subset": "limited"},
        "52-year-old woman with diffuse disease and lung fibrosis": _NO_ORGANS
        | {"age": "52", "years_since_onset": "2", "mrss": "22", "who_fc": "II"}
        | {"sex": "female", "subset": "diffuse", "pulmonary_fibrosis": "yes"},
        "68-year-old man with soft skin and pulmonary hypertension": _NO_ORGANS
        | {"age": "68", "years_since_onset": "1", "mrss": "3", "who_fc": "III-IV"}
        | {"sex": "male", "subset": "limited", "pah": "yes"},
        "48-year-old, skin score only": {"age": "48", "mrss": "9"},
    },
    case_mix={
        "died_5y": "18%",
        "mrss": "Median 2 (quartiles 0 to 8)",
        "who_fc": "I 41%, II 44%, III or IV 15%",
        "sex": "65% female",
        "age_at_onset": "Mean 49.7 (SD 11.9)",
        "subset": "71% diffuse",
        "tendon_friction_rub": "13%",
        "pulmonary_fibrosis": "46%",
        "pah": "15%",
        "cardiac_involvement": "6 of 55 assessed (11%)",
        "renal_crisis": "2%",
        "oesophageal_involvement": "42%",
        "intestinal_involvement": "16%",
        "anaemia": "56%",
    },
    algorithms=tuple(one.name for one in paper_algorithms("ssc")),
    load_model=Deferred(
        "prognostica.models.core.grid:load_model", (Deferred(f"{__name__}:CONDITION"),)
    ),
    load_performance=Deferred("prognostica.models.conditions.ssc.performance:load_performance"),
    example_rows=Deferred("prognostica.models.conditions.ssc.cohort:simulate"),
)
