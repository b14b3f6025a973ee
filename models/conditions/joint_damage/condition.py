"""The declaration of the joint-damage calculator."""

from prognostica.models.conditions.joint_damage.assays import (
    MILD_UP_TO,
    SEVERE_BELOW,
    contradicts_severity,
    interpret_assays,
)
from prognostica.models.conditions.joint_damage.fields import (
    FIELDS,
    OUTCOME_FIELD,
    SCREENING_FIELDS,
)
from prognostica.models.core.condition import Condition, Contradiction, Criterion, Outcome
from prognostica.models.core.declare import excludes
from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import Evidence
from prognostica.models.training.algorithms import paper_algorithms

_SEVERE = "FVIII below 1 IU/dL (0.01 IU/mL) is severe haemophilia, which the study did not include"
_ABOVE = "the study included no one with FVIII above 40 IU/dL"
_ELIGIBLE = {"sex": "male", "severity": "mild"} | {
    field.name: "no" for field in SCREENING_FIELDS if not field.levels
}

CONDITION = Condition(
    name="joint-damage",
    title="Joint damage in non-severe haemophilia A",
    short_title="Joint damage",
    icon="rheumatology",
    question="How likely is an ultrasound scan to show joint damage now?",
    audience=(
        "Males of 12 or over with FVIII 1 to 40 IU/dL who never had prophylaxis or an inhibitor, "
        "and have none of the study's other exclusions."
    ),
    citation=(
        "“Joint damage prediction in non-severe hemophilia A with artificial intelligence”, whose "
        "authors, year and link are not in hand. Its cohort appears to be that of Marco-Rico et "
        "al., Journal of Blood Medicine 2025, doi:10.2147/JBM.S517596"
    ),
    evidence=Evidence(
        "published",
        "Estimated from published summaries of 84 patients",
        "The study released no patient data. The model is estimated from its counts and "
        "quartiles, with the effect of age taken from another cohort. The model was not tested "
        "on real patients.",
    ),
    fields=FIELDS,
    screening=SCREENING_FIELDS,
    eligibility=(
        Criterion("age", "the study included no one under 12", at_least=12),
        Criterion("sex", "the study included only males", at_least=1, at_most=1),
        Criterion("severity", "the study excluded severe haemophilia", below=2),
        Criterion("fviii_chromogenic", _SEVERE, at_least=SEVERE_BELOW),
        Criterion("fviii_chromogenic", _ABOVE, at_most=MILD_UP_TO),
        Criterion("fviii_one_stage", _SEVERE, at_least=SEVERE_BELOW),
        Criterion(
            "fviii_one_stage",
            f"{_ABOVE}, unless the chromogenic assay was lower",
            at_most=MILD_UP_TO,
            unless_known="fviii_chromogenic",
        ),
        excludes("prophylaxis", "the study excluded anyone who had ever had prophylaxis"),
        excludes("inhibitor", "the study excluded anyone who had ever had an inhibitor"),
        excludes("other_bleeding_disorder", "the study excluded other haemostatic disorders"),
        excludes("other_joint_disease", "the study excluded joint disease of other causes"),
        excludes("anticoagulant", "the study excluded anyone who had taken an anticoagulant"),
        excludes("antiplatelet", "the study excluded anyone who had taken an antiplatelet drug"),
        excludes("experimental_study", "the study excluded anyone in an experimental study"),
    ),
    contradictions=(
        Contradiction(
            "severity",
            contradicts_severity,
            "it does not agree with the FVIII level: moderate is 1 to 5 IU/dL, and mild above 5",
        ),
    ),
    outcome=Outcome(OUTCOME_FIELD, "Joint damage on ultrasound", opposite="No damage"),
    sentence=(
        "Of 100 patients with these findings, about {count} would show joint damage on "
        "ultrasound now (a HEAD-US score above 0)."
    ),
    caveats=(
        "This is damage present now, often without symptoms. It is not a forecast.",
        "The effect of age comes from another cohort, and that of a target joint is an "
        "assumption: only four patients had one. The interval allows for both.",
    ),
    derive=interpret_assays,
    findings={"severity_class": "Severity class", "assay_discrepancy": "Assay discrepancy"},
    examples={
        "16-year-old, no thrombin generation test": _ELIGIBLE | {"age": "16", "target_joint": "no"},
        "45-year-old with slow thrombin generation": _ELIGIBLE
        | {"age": "45", "target_joint": "no", "time_to_peak": "1.8", "velocity_index": "14"},
        "30-year-old with a target joint": _ELIGIBLE | {"age": "30", "target_joint": "yes"},
        "38-year-old whose two FVIII assays disagree": _ELIGIBLE
        | {"age": "38", "target_joint": "no", "time_to_peak": "1.5", "velocity_index": "27"}
        | {"severity": "moderate", "fviii_one_stage": "14", "fviii_chromogenic": "4.5"},
    },
    case_mix={
        "age": "Median 38.4 (quartiles 18.3 to 48.5)",
        "target_joint": "4 of 84 (5%)",
        "time_to_peak": "Median 1.7 with damage, 1.5 without",
        "velocity_index": "Median 19.1 with damage, 26.8 without",
        "fviii_chromogenic": "10 moderate, 74 mild",
        "peak": "Median 46.9 without a target joint",
        "start_tail": "Median 1.4 without a target joint",
    },
    algorithms=tuple(one.name for one in paper_algorithms("joint-damage")),
    load_model=Deferred(
        "prognostica.models.core.grid:load_model", (Deferred(f"{__name__}:CONDITION"),)
    ),
    load_performance=Deferred(
        "prognostica.models.conditions.joint_damage.performance:load_performance"
    ),
    example_rows=Deferred("prognostica.models.conditions.joint_damage.cohort:simulate"),
)
