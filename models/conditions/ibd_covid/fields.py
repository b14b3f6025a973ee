"""The inputs of the calculator for COVID-19 in IBD."""

from dataclasses import replace

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.declare import SCREENING, age_field, sex_field, yes_no, yes_no_levels

PATIENT = "Patient"
MEDICINES = "Medicines at the time of infection"
NO_ESTIMATE = "Other details and medicines"

_NO_ESTIMATE = "No adjusted estimate is in hand, so it does not move the built-in risk."
_NOT_THIS_USE = (
    *("ever", "previous", "previously", "prior", "past", "history"),
    *("topical", "rectal", "inhaled", "for covid"),
)


def _medicine(
    name: str,
    label: str,
    help_text: str,
    aliases: tuple[str, ...],
    *drugs: tuple[str, ...],
    group: str = MEDICINES,
) -> Field:
    asked = yes_no(name, label, help_text, group, *aliases)
    return replace(asked, members=drugs, other_meanings=_NOT_THIS_USE)


FIELDS = (
    age_field("Age at the time of infection.", PATIENT),
    Field(
        "comorbidities",
        "Number of comorbidities",
        Kind.INTEGER,
        minimum=0,
        maximum=20,
        aliases=("comorbidity count", "n comorbidities", "no of comorbidities"),
        help=(
            "Conditions other than IBD, such as heart, lung, kidney or liver disease, diabetes, "
            "hypertension, cancer or stroke. Three or more count alike."
        ),
        group=PATIENT,
        other_meanings=("y/n", "yes", "any"),
        words=(
            ("none", 0),
            ("no", 0),
            ("3+", 3),
            (">=3", 3),
            ("≥3", 3),
            (">2", 3),
            ("3 or more", 3),
        ),
    ),
    Field(
        "activity",
        "IBD activity",
        Kind.CHOICE,
        levels=(
            Level("remission", "Remission", ("in remission", "inactive", "quiescent")),
            Level("mild", "Mild"),
            Level("moderate", "Moderate", ("mod",)),
            Level("severe", "Severe", ("sev",)),
        ),
        ordered=True,
        aliases=("disease activity", "ibd severity", "pga", "physician global assessment"),
        help="The physician's overall assessment. The evidence treats remission and mild alike.",
        group=PATIENT,
    ),
    _medicine(
        "steroids",
        "Systemic corticosteroids",
        "Oral or parenteral, such as prednisolone. Not budesonide.",
        (
            *("steroid", "corticosteroids", "corticosteroid", "systemic steroids"),
            *("oral/parenteral steroids", "oral steroids", "glucocorticoids"),
        ),
        *(("prednisolone",), ("prednisone",), ("methylprednisolone",)),
    ),
    _medicine(
        "thiopurine",
        "Thiopurine",
        "Azathioprine or mercaptopurine.",
        ("thiopurines", "6mp/azathioprine", "azathioprine/6mp", "aza/6mp"),
        *(("azathioprine", "aza"), ("mercaptopurine", "6-mercaptopurine", "6mp", "6-mp")),
    ),
    _medicine(
        "anti_tnf",
        "TNF antagonist",
        "Infliximab, adalimumab, golimumab or certolizumab.",
        ("tnf", "tnf inhibitor", "tnfi", "tnf antagonists", "anti tnf alpha", "anti tnf α"),
        *(("infliximab",), ("adalimumab",), ("golimumab",), ("certolizumab",)),
    ),
    _medicine(
        "anti_integrin", "Integrin antagonist", "Vedolizumab.", ("integrin",), ("vedolizumab",)
    ),
    _medicine(
        "il12_23",
        "IL-12/23 antagonist",
        "Ustekinumab.",
        ("anti il12 23", "il 12/23 inhibitor"),
        ("ustekinumab",),
    ),
    _medicine(
        "jak_inhibitor",
        "JAK inhibitor",
        "The estimate is for tofacitinib.",
        ("jak", "jaki", "jak inhibitors"),
        *(("tofacitinib",), ("upadacitinib",), ("filgotinib",)),
    ),
    sex_field(_NO_ESTIMATE, NO_ESTIMATE),
    Field(
        "ibd_type",
        "IBD type",
        Kind.CHOICE,
        levels=(
            Level("CD", "Crohn's disease", ("crohn's", "crohn", "crohn disease")),
            Level(
                "UC",
                "Ulcerative colitis or unclassified",
                (
                    *("ulcerative colitis", "ibdu", "ibd-u", "ibd unclassified", "unclassified"),
                    *("ibd unspecified", "uc/unspecified", "uc/ibd-u", "indeterminate colitis"),
                    *("uc/ibdu", "colitis ulcerosa", "ulcerative"),
                ),
            ),
        ),
        aliases=("diagnosis", "disease type", "ibd subtype", "ibd diagnosis", "subtype"),
        help=_NO_ESTIMATE,
        group=NO_ESTIMATE,
    ),
    Field(
        "smoker",
        "Current smoker",
        Kind.CHOICE,
        levels=yes_no_levels(
            (
                "non-smoker",
                "nonsmoker",
                "never smoker",
                "former",
                "former smoker",
                "ex",
                "ex-smoker",
                *("exsmoker", "past", "previous", "quit", "never smoked"),
            ),
            ("current", "current smoker", "smoker"),
        ),
        aliases=("smoking", "smoking status", "smokes"),
        other_meanings=("ever",),
        help=_NO_ESTIMATE,
        group=NO_ESTIMATE,
    ),
    _medicine(
        "asa",
        "5-ASA",
        "Mesalazine or sulfasalazine. It does not move the built-in risk: the registry's "
        "largest analysis found no association.",
        ("sulfasalazine/mesalamine", "aminosalicylate", "aminosalicylates"),
        *(("mesalazine", "mesalamine"), ("sulfasalazine", "sulphasalazine")),
        group=NO_ESTIMATE,
    ),
    _medicine("budesonide", "Budesonide", _NO_ESTIMATE, (), group=NO_ESTIMATE),
    _medicine("methotrexate", "Methotrexate", _NO_ESTIMATE, ("mtx",), group=NO_ESTIMATE),
)

SCREENING_FIELDS = (
    yes_no(
        "covid_confirmed",
        "Tested positive for COVID-19",
        "The registry holds only people with IBD who tested positive.",
        SCREENING,
        *("confirmed covid", "covid positive", "covid", "covid 19"),
    ),
)

OUTCOME_FIELD = Field(
    "outcome",
    "COVID-19 outcome",
    Kind.CHOICE,
    levels=(
        Level(
            "outpatient",
            "Outpatient",
            (
                *("op", "not hospitalised", "not hospitalized", "non-hospitalised", "ambulatory"),
                *("non-hospitalized", "not admitted", "out-patient", "outpatient only"),
                *("no", "n", "false", "0"),
            ),
        ),
        Level(
            "recovered",
            "Hospitalised and recovered",
            (
                *("hospitalised", "hospitalized", "hospitalized and recovered", "h-r", "hr"),
                *("hospitalised recovered", "hospitalized recovered", "admitted", "inpatient"),
                *("hospitalisation", "hospitalization", "hospital", "in-patient", "discharged"),
                *("icu", "itu", "intensive care", "ventilated", "ventilator"),
                *("yes", "y", "true", "1"),
            ),
        ),
        Level(
            "died",
            "Died",
            (
                *("death", "dead", "deceased", "h-d", "hd", "hospitalised and died", "2"),
                *("hospitalized and died", "hospitalized deceased", "hospitalised deceased"),
                *("hospitalised died", "hospitalized died"),
            ),
        ),
    ),
    ordered=True,
    aliases=(
        *("covid outcome", "hospitalisation status", "hospitalization status"),
        *("hospitalisation or death", "hospitalization or death"),
    ),
    help="Outpatient, recovered (after a stay in hospital) or died.",
)
