"""The inputs of the systemic sclerosis calculator."""

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.declare import SCREENING, age_field, sex_field, yes_no, yes_no_levels

HORIZON = 5
ADULT = 18
HIGHEST_SCORE = 51
# Limited disease spares the trunk, upper arms and thighs, which leaves 11 sites.
HIGHEST_LIMITED_SCORE = 33

FINDINGS = "Findings"
HISTORY = "History"
ORGANS = "Organ involvement"
OTHER = "Other findings"

SKIN_SITES = (
    *("Face", "Anterior chest", "Abdomen"),
    *(
        f"{side} {site}"
        for site in ("upper arm", "forearm", "hand", "fingers", "thigh", "lower leg", "foot")
        for side in ("Right", "Left")
    ),
)


def _class_names(*numbers: str) -> tuple[str, ...]:
    prefixes = ("", "class ", "fc ", "fc", "who ", "who fc ", "who class ", "nyha ")
    return tuple(prefix + number for prefix in prefixes for number in numbers)


FUNCTIONAL_CLASSES = (
    Level(
        "I",
        "I",
        _class_names("1", "I"),
        "No limit: ordinary activity brings no undue breathlessness, fatigue, chest pain or "
        "faintness.",
    ),
    Level(
        "II",
        "II",
        _class_names("2", "II"),
        "Slight limit: comfortable at rest, with symptoms on ordinary activity.",
    ),
    Level(
        "III-IV",
        "III or IV (pooled)",
        _class_names("3", "4", "III", "IV", "3-4", "3/4", "III-IV", "III or IV"),
        "III, marked limit: symptoms on less than ordinary activity. IV: symptoms on any "
        "activity, or at rest. The study reports the two together.",
    ),
)

FIELDS = (
    Field(
        "mrss",
        "Skin score (mRSS)",
        Kind.INTEGER,
        "points",
        0,
        HIGHEST_SCORE,
        aliases=(
            *("modified rodnan skin score", "rodnan skin score", "rodnan score", "rodnan"),
            *("skin score", "mrss score", "mrss total", "total mrss"),
        ),
        help=(
            "The modified Rodnan skin score: 17 sites, each 0 (normal), 1 (mild thickening), "
            "2 (moderate) or 3 (severe)."
        ),
        required=True,
        group=FINDINGS,
        parts=SKIN_SITES,
    ),
    Field(
        "who_fc",
        "WHO functional class",
        Kind.CHOICE,
        levels=FUNCTIONAL_CLASSES,
        ordered=True,
        aliases=("functional class", "who class", "nyha", "nyha class", "nyha fc", "fc", "who"),
        other_meanings=("performance", "ps", "group"),
        help="How far symptoms limit physical activity.",
        group=FINDINGS,
    ),
    sex_field("As recorded at the clinic.", HISTORY),
    Field(
        "age_at_onset",
        "Age at onset",
        Kind.NUMBER,
        "years",
        0,
        110,
        aliases=("onset age", "age onset", "age of onset", "age at disease onset"),
        help="Age at the first symptom other than Raynaud's phenomenon.",
        group=HISTORY,
    ),
    Field(
        "years_since_onset",
        "Time since onset",
        Kind.NUMBER,
        "years",
        0,
        90,
        aliases=("disease duration", "years from onset", "since onset"),
        help=(
            "From the first symptom other than Raynaud's phenomenon to the day of the skin "
            "score. It must be under five years. The risk covers the time that remains to five."
            " Left blank, it covers all five."
        ),
        group=HISTORY,
    ),
    Field(
        "subset",
        "Skin subset",
        Kind.CHOICE,
        levels=(
            Level("limited", "Limited", ("lcssc", "lc", "limited cutaneous")),
            Level("diffuse", "Diffuse", ("dcssc", "dc", "diffuse cutaneous")),
        ),
        aliases=("ssc subset", "cutaneous subset", "subtype", "ssc subtype", "ssc type"),
        help="Diffuse disease involves the trunk or the limbs above the elbows and knees.",
        group=HISTORY,
    ),
    yes_no(
        "pulmonary_fibrosis",
        "Pulmonary fibrosis",
        "Signs or symptoms, with interstitial fibrosis on high-resolution CT.",
        ORGANS,
        *("pf", "lung fibrosis", "ild", "interstitial lung disease"),
    ),
    yes_no(
        "pah",
        "Pulmonary arterial hypertension",
        "Confirmed by right heart catheterisation.",
        ORGANS,
    ),
    yes_no(
        "cardiac_involvement",
        "Cardiac involvement",
        "Heart failure, an ejection fraction below 50% or a pericardial effusion.",
        ORGANS,
        *("cardiac", "heart involvement"),
    ),
    yes_no(
        "renal_crisis",
        "Renal crisis",
        "Rapidly rising creatinine, abrupt hypertension or microangiopathic haemolysis.",
        ORGANS,
        *("scleroderma renal crisis", "src"),
    ),
    yes_no(
        "tendon_friction_rub",
        "Tendon friction rub",
        "Found on examination.",
        OTHER,
        *("tfr", "tendon friction rubs", "friction rub"),
    ),
    yes_no(
        "oesophageal_involvement",
        "Oesophageal involvement",
        "Dysphagia, heartburn or reflux.",
        OTHER,
        *("esophageal involvement", "oesophageal", "esophageal"),
    ),
    yes_no(
        "intestinal_involvement",
        "Intestinal involvement",
        "Diarrhoea, bloating, malabsorption, constipation, ileus or pseudo-obstruction.",
        OTHER,
        "intestinal",
    ),
    yes_no(
        "anaemia",
        "Anaemia",
        "Haemoglobin below 12 g/dL in women or 13 g/dL in men.",
        OTHER,
        "anemia",
    ),
)

# Age only stands in for a blank age at onset: a registry's latest age gives away who survived.
SCREENING_FIELDS = (
    age_field(
        "On the day of the skin score. It gives the age at onset where that is blank.",
        SCREENING,
        required=False,
    ),
)

OUTCOME_FIELD = Field(
    "died_5y",
    "Died within five years of onset",
    Kind.CHOICE,
    levels=yes_no_levels(
        ("alive", "living", "survived", "survivor"), ("died", "dead", "death", "deceased")
    ),
    aliases=(
        *("dead5y", "death 5y", "died 5 years", "died within 5 years", "death within 5 years"),
        *("early death", "early mortality", "5 year mortality", "outcome"),
    ),
    help="Someone who died later than five years after onset counts as no.",
)

FOLLOW_UP = Field(
    "follow_up_years",
    "Follow-up from onset",
    Kind.NUMBER,
    "years",
    0,
    90,
    aliases=(
        *("follow up", "years of follow up", "years followed", "follow up time", "fu years"),
        *("follow up duration", "length of follow up", "years follow up", "fu", "fu time"),
    ),
    help="From onset to death or last contact. A patient counts for as long as they were seen.",
)
