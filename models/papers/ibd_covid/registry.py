"""The one complete table of the registry's that is in hand, laid out for the sampler."""

import pandas as pd

from prognostica.data.published import ibd_covid as figures
from prognostica.models.papers.ibd_covid.sampler import OUTCOMES, SEX, SummaryTable

SIZE = 20_000
AGE, COMORBIDITIES, MEDICATION = "Age", "Comorbidities", "Medication"
TYPE, ACTIVITY, SMOKING = "IBD type", "IBD activity", "Smoking"
PRIMARY = (AGE, MEDICATION, COMORBIDITIES)
COLITIS, ASA, STEROIDS, SMOKER = "Ulcerative colitis", "5-ASA", "Systemic steroids", "Smoker"
THIOPURINE, OTHER = "Thiopurine alone", "Other or none"
# A spreadsheet would turn "10-19" into a date.
AGE_BANDS = {f"{start} to {start + 9}": f"{start}-{start + 9}" for start in range(0, 80, 10)}


def _same(*levels: str) -> dict[str, str]:
    return dict(zip(levels, levels, strict=True))


# Our name for each feature and level, with the table's. Unknown activity has no rank.
_ROWS = {
    SEX: ("sex", _same("Female", "Male")),
    AGE: ("age", AGE_BANDS | _same("80+")),
    MEDICATION: (
        "medication",
        {
            ASA: "Sulfasalazine/mesalamine",
            "Budesonide": "Budesonide",
            STEROIDS: "Oral/parenteral steroids",
            THIOPURINE: "6MP/azathioprine monotherapy",
        },
    ),
    COMORBIDITIES: ("comorbidities", _same("0", "1", "2", "3+")),
    SMOKING: ("smoking", {"Non-smoker": "Non-smoker", SMOKER: "Current smoker"}),
    TYPE: ("disease_type", {"Crohn's disease": "CD", COLITIS: "UC/unspecified"}),
    ACTIVITY: (
        "disease_activity",
        _same("Remission", "Mild") | {"Moderate or severe": "Moderate/Severe"},
    ),
}


def registry_summary() -> SummaryTable:
    """Outpatient, recovered and died. Every death is taken to have been in hospital."""
    tables = {}
    for feature, rows in _published().items():
        columns = rows["outpatient"], rows["hospitalised"] - rows["death"], rows["death"]
        tables[feature] = pd.concat(columns, axis=1, keys=OUTCOMES)
    return SummaryTable(tables)


def severe_summary() -> SummaryTable:
    """The same patients by whether they needed intensive care or ventilation, or died."""
    return SummaryTable(
        {
            feature: pd.DataFrame(
                {"Not severe": rows["n"] - rows["icu_vent_death"], "Severe": rows["icu_vent_death"]}
            )
            for feature, rows in _published().items()
        }
    )


def _published() -> dict[str, pd.DataFrame]:
    table = figures.outcomes()[["n", "outpatient", "hospitalised", "death", "icu_vent_death"]]
    tables = {
        feature: table.loc[name].loc[list(levels.values())].set_axis(list(levels))
        for feature, (name, levels) in _ROWS.items()
    }
    tables[MEDICATION] = _one_each(tables[MEDICATION], table.loc[("overall", "all")])
    return {feature: rows.astype(int) for feature, rows in tables.items()}


def _one_each(drugs: pd.DataFrame, everyone: pd.Series) -> pd.DataFrame:
    """One medication for each patient, as the paper has it: the rows in hand, and the rest."""
    left = everyone - drugs.drop(THIOPURINE).sum()
    # That row's gravest outcomes are not in hand, so it takes its share of those left over.
    share = drugs.loc[THIOPURINE, "hospitalised"] / left["hospitalised"]
    drugs = drugs.fillna((share * left).round())
    return pd.concat([(everyone - drugs.sum()).to_frame(OTHER).T, drugs])
