"""The declaration of the calculator for COVID-19 in IBD."""

from prognostica.models.conditions.ibd_covid.fields import (
    FIELDS,
    MEDICINES,
    OUTCOME_FIELD,
    SCREENING_FIELDS,
)
from prognostica.models.core.condition import Condition, Criterion, Outcome
from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import Evidence
from prognostica.models.training.algorithms import paper_algorithms

_UNTREATED = {"covid_confirmed": "yes"} | {
    field.name: "no" for field in FIELDS if field.group == MEDICINES
}

CONDITION = Condition(
    name="ibd-covid",
    title="COVID-19 in inflammatory bowel disease",
    short_title="COVID-19 in IBD",
    icon="coronavirus",
    question="How often did patients like this go to hospital or die in 2020–21?",
    audience="People of any age with Crohn's disease or ulcerative colitis, and COVID-19.",
    citation="Roy, Sheikh and Furey, Scientific Reports 2021, doi:10.1038/s41598-021-95919-2",
    evidence=Evidence(
        "published",
        "Estimated from published summaries of 2020–21 registry cases",
        "The SECURE-IBD registry's patient data were not released. The model is estimated from "
        "published counts and odds ratios, from snapshots of 525 to 6,078 cases. The model was "
        "not tested on real patients.",
    ),
    fields=FIELDS,
    screening=SCREENING_FIELDS,
    eligibility=(
        Criterion(
            "covid_confirmed",
            "the registry holds only people who tested positive for COVID-19",
            at_least=1,
            at_most=1,
        ),
    ),
    outcome=Outcome(
        OUTCOME_FIELD,
        "Hospitalisation or death",
        events=("recovered", "died"),
        non_events=("outpatient",),
    ),
    sentence=(
        "Of 100 registry cases with these findings in 2020–21, about {count} went to hospital "
        "or died."
    ),
    caveats=(
        "These are cases reported to a registry in 2020–21, not today's absolute risks.",
        "The figures are associations. Nothing here is a reason to change a drug.",
    ),
    era="in 2020–21",
    other_estimates=Deferred("prognostica.models.conditions.ibd_covid.later:later_estimate"),
    shares={
        "p_outpatient": "Outpatient",
        "p_recovered": "Hospitalised and recovered",
        "p_died": "Died",
    },
    examples={
        "28-year-old in remission on a TNF antagonist": _UNTREATED
        | {"age": "28", "comorbidities": "0", "activity": "remission", "anti_tnf": "yes"},
        "45-year-old with a severe flare, on steroids": _UNTREATED
        | {"age": "45", "comorbidities": "0", "activity": "severe", "steroids": "yes"},
        "72-year-old on 5-ASA with two comorbidities": _UNTREATED
        | {"age": "72", "comorbidities": "2", "activity": "mild", "asa": "yes", "ibd_type": "UC"},
        "55-year-old, nothing else known": {"covid_confirmed": "yes", "age": "55"},
    },
    case_mix={
        "age": "48% under 40 and 19% aged 60 or over (525 cases)",
        "comorbidities": "67% none, 21% one, 12% two or more",
        "activity": "81% remission or mild, 15% moderate, 4% severe",
        "steroids": "7%",
        "thiopurine": "10% as the only therapy",
        "sex": "53% male",
        "ibd_type": "60% Crohn's disease",
        "smoker": "4%",
        "asa": "22%",
        "budesonide": "3%",
    },
    algorithms=tuple(one.name for one in paper_algorithms("ibd-covid")),
    load_model=Deferred(
        "prognostica.models.core.grid:load_model", (Deferred(f"{__name__}:CONDITION"),)
    ),
    load_performance=Deferred(
        "prognostica.models.conditions.ibd_covid.performance:load_performance"
    ),
    example_rows=Deferred("prognostica.models.conditions.ibd_covid.cohort:simulate"),
)
