"""The inputs of the joint-damage calculator."""

from dataclasses import replace

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.declare import SCREENING, age_field, sex_field, yes_no, yes_no_levels

PATIENT = "Patient"
THROMBIN = "Thrombin generation, if measured: relative to reference plasma"
ASSAYS = "Baseline FVIII assays"
OTHER_THROMBIN = "Other thrombin generation values"

_MINUTES = ("min", "mins", "minute", "minutes", "s", "sec", "seconds")
_NANOMOLAR = ("nM/min", "nM min", "nM", "nmol", "nmol/L")
_RELATIVE = "on the Stago Genesia analyser with BleedScreen"


def _time_ratio(name: str, label: str, meaning: str, group: str, *aliases: str) -> Field:
    return Field(
        name,
        label,
        Kind.NUMBER,
        "ratio",
        0.5,
        3.5,
        aliases=aliases,
        help=f"{meaning}, divided by the reference plasma's, {_RELATIVE}. Not minutes.",
        group=group,
        range_hint="Give the ratio to reference plasma, not minutes",
        wrong_units=(*_MINUTES, "%"),
    )


def _percentage(name: str, label: str, meaning: str, raw: str, group: str, *aliases: str) -> Field:
    return Field(
        name,
        label,
        Kind.NUMBER,
        "% of normal",
        1,
        200,
        aliases=aliases,
        help=f"{meaning}, as a percentage of the reference plasma's, {_RELATIVE}. Not {raw}.",
        group=group,
        range_hint=f"Give the percentage of reference plasma, not {raw} or a fraction",
        wrong_units=(*_NANOMOLAR, "ratio", "IU/dL"),
    )


def _assay(name: str, label: str, help_text: str, *aliases: str) -> Field:
    others = ("chromogenic", "chrom", "chr", "csa") if name == "fviii_one_stage" else ()
    return Field(
        name,
        label,
        Kind.NUMBER,
        "IU/dL",
        0,
        250,
        aliases=aliases,
        help=f"{help_text} 1 IU/dL is 1% or 0.01 IU/mL.",
        group=ASSAYS,
        range_hint="1 IU/dL is 1% or 0.01 IU/mL",
        wrong_units=("IU/mL", "U/mL", "IU/L", "kIU/L"),
        other_meanings=(*others, "antigen", "ag", "peak", "trough", "post", "inhibitor"),
        same_units=("%", "U/dL"),
        assay_limit=1,
    )


FIELDS = (
    age_field("Age today. The study enrolled from 12; ages over 65 count as 65.", PATIENT),
    yes_no(
        "target_joint",
        "Ever had a target joint",
        "A joint with three or more spontaneous bleeds within six months.",
        PATIENT,
        *("target joints", "target joint history", "history of target joint"),
        "history of target joints",
    ),
    _time_ratio(
        "time_to_peak",
        "Time to peak",
        "The time to the thrombin peak",
        THROMBIN,
        *("ttp", "tt peak", "peak time"),
    ),
    replace(
        _percentage(
            "velocity_index",
            "Velocity index",
            "How fast thrombin rises to its peak",
            "nM/min",
            THROMBIN,
            *("vi", "vel index", "velocity"),
        ),
        study_median=23,  # Between 19.1 with damage and 26.8 without
    ),
    _assay(
        "fviii_one_stage",
        "FVIII, one-stage",
        "Baseline activity by the one-stage clotting assay.",
        *("fviii clot", "fviii osa", "fviii one stage assay", "fviii 1 stage", "one stage"),
        *("one stage fviii", "osa", "factor viii one stage", "f8 one stage"),
        # An assay that is not named is the routine one.
        *("fviii c one stage", "fviii", "fviii c", "fviii level", "fviii activity", "factor viii"),
        *("baseline fviii", "fviii baseline", "factor viii level", "factor viii activity"),
    ),
    _assay(
        "fviii_chromogenic",
        "FVIII, chromogenic",
        "Baseline activity by the chromogenic assay, which sets the severity class.",
        *("fviii chr", "fviii csa", "fviii chrom", "chromogenic", "chromogenic fviii", "csa"),
        *("factor viii chromogenic", "f8 chromogenic", "fviii c chromogenic"),
        *("fviii chromogenic assay", "chromogenic assay"),
    ),
    _time_ratio(
        "lag_time", "Lag time", "The time until thrombin appears", OTHER_THROMBIN, "lt", "lag"
    ),
    replace(
        _percentage(
            "peak",
            "Thrombin peak",
            "The highest thrombin level",
            "nM",
            OTHER_THROMBIN,
            *("peak height", "peak thrombin"),
        ),
        study_median=47,
    ),
    _percentage(
        "etp",
        "Endogenous thrombin potential",
        "All the thrombin generated (ETP)",
        "nM·min",
        OTHER_THROMBIN,
        "thrombin potential",
    ),
    _time_ratio(
        "start_tail", "Start tail", "The time until thrombin is neutralised", OTHER_THROMBIN, "st"
    ),
)

SCREENING_FIELDS = (
    sex_field("The study enrolled only males.", SCREENING),
    Field(
        "severity",
        "Haemophilia A severity",
        Kind.CHOICE,
        levels=(
            Level("mild", "Mild", ("mih",), "FVIII above 5 and up to 40 IU/dL"),
            Level("moderate", "Moderate", ("moh", "mod"), "FVIII 1 to 5 IU/dL"),
            Level("severe", "Severe", ("sev",), "FVIII below 1 IU/dL"),
        ),
        ordered=True,
        aliases=("haemophilia severity", "hemophilia severity"),
        help="The study enrolled mild and moderate haemophilia A: FVIII 1 to 40 IU/dL.",
        group=SCREENING,
    ),
    yes_no(
        "prophylaxis",
        "Ever on prophylaxis",
        "Any regular preventive treatment, now or in the past.",
        SCREENING,
        *("on prophylaxis", "ever prophylaxis", "prophylaxis ever", "prophylaxis history"),
        "history of prophylaxis",
    ),
    yes_no(
        "inhibitor",
        "Ever had an inhibitor",
        "An antibody against FVIII, now or in the past.",
        SCREENING,
        *("inhibitors", "inhibitor history", "history of inhibitor", "history of inhibitors"),
        *("ever inhibitor", "inhibitor ever"),
    ),
    yes_no(
        "other_bleeding_disorder",
        "Another haemostatic disorder",
        "Von Willebrand disease or a platelet disorder, for example.",
        SCREENING,
        *("other haemostatic disorder", "other hemostatic disorder"),
    ),
    yes_no(
        "other_joint_disease",
        "Joint disease of another cause",
        "Any condition that affects the joints and is unrelated to haemophilia.",
        SCREENING,
        *("other joint condition", "other arthropathy"),
    ),
    yes_no(
        "anticoagulant",
        "Ever on an anticoagulant",
        "Now or in the past.",
        SCREENING,
        "anticoagulants",
        "anticoagulation",
        "antithrombotic",
        "anticoagulant or antiplatelet",
    ),
    yes_no(
        "antiplatelet", "Ever on an antiplatelet", "Now or in the past.", SCREENING, "antiplatelets"
    ),
    yes_no(
        "experimental_study",
        "In an experimental study",
        "Taking part in one now.",
        SCREENING,
        *("clinical trial", "in trial"),
    ),
)

OUTCOME_FIELD = Field(
    "joint_damage",
    "Joint damage",
    Kind.CHOICE,
    levels=yes_no_levels(("no damage", "normal"), ("damage", "damaged")),
    aliases=("jd", "arthropathy", "head us > 0", "head us positive", "damage", "outcome"),
    help="A HEAD-US ultrasound score above 0 in any elbow, knee or ankle.",
)
