"""The IBD figures that the simulation is held to, and the simulation of its algorithms."""

from pathlib import Path

from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Count, Study
from prognostica.models.conditions.ibd_covid import assumptions
from prognostica.models.conditions.ibd_covid.condition import CONDITION
from prognostica.models.conditions.ibd_covid.fields import FIELDS
from prognostica.models.conditions.ibd_covid.specification import (
    COMORBIDITIES,
    DEAD,
    IN_HOSPITAL,
    SPECIFICATION,
    first_snapshot,
)
from prognostica.models.summaries.figures import AdjustedRatio, PublishedFigure, Selection, Share
from prognostica.models.summaries.simulation import write_simulation

_UNFITTED_ROWS: dict[str, tuple[str, str, Selection]] = {
    "aged 70 to 79": ("age", "70-79", {"age": (70, 80)}),
    "aged 80 or over": ("age", "80+", {"age": (80, 120)}),
    "men": ("sex", "Male", {"sex": 1}),
    "women": ("sex", "Female", {"sex": 0}),
    "Crohn's disease": ("disease_type", "CD", {"ibd_type": 0}),
    "ulcerative colitis": ("disease_type", "UC/unspecified", {"ibd_type": 1}),
    "in remission": ("disease_activity", "Remission", {"activity": 0}),
    "mild IBD": ("disease_activity", "Mild", {"activity": 1}),
    "moderate or severe IBD": ("disease_activity", "Moderate/Severe", {"activity": (2, 4)}),
    "current smokers": ("smoking", "Current smoker", {"smoker": 1}),
    "on budesonide": ("medication", "Budesonide", {"budesonide": 1}),
    "on corticosteroids (set aside for a larger study)": (
        "medication",
        "Oral/parenteral steroids",
        {"steroids": 1},
    ),
    "on a thiopurine alone": (
        *("medication", "6MP/azathioprine monotherapy"),
        {"thiopurine": 1, "anti_tnf": 0},
    ),
}
_META_ANALYSIS = Study("Alrashed, 22 studies", 0)
_DRUGS: dict[str, tuple[str, Study, Selection]] = {
    "steroids": ("Corticosteroids", _META_ANALYSIS, {}),
    "thiopurine": ("Thiopurine alone", _META_ANALYSIS, {"anti_tnf": 0}),
    "anti_tnf": ("TNF antagonist alone", figures.BRENNER, {"thiopurine": 0}),
    "anti_integrin": ("Integrin antagonist", figures.UNGARO, {}),
    "il12_23": ("IL-12/23 antagonist", figures.UNGARO, {}),
    "jak_inhibitor": ("JAK inhibitor", _META_ANALYSIS, {}),
}


def checks() -> list[PublishedFigure]:
    """The fitted figures, then others from the first snapshot, then the adjusted effects."""
    found = [*SPECIFICATION.summaries]
    found += [first_snapshot(label, *row) for label, row in _UNFITTED_ROWS.items()]
    found += [_deaths(code, level) for code, level in enumerate(COMORBIDITIES)]
    confounders = ("age", "comorbidities", "activity")
    ratios = assumptions.drug_estimates() | {"comorbidities": assumptions.comorbidity_effect()[0]}
    effects = {"comorbidities": ("Each comorbidity", figures.PAREKH, {}), **_DRUGS}
    return found + [
        AdjustedRatio(
            f"{label}, adjusted odds ratio",
            study,
            IN_HOSPITAL,
            name,
            confounders,
            ratios[name],
            among=among,
            converted=ratios[name] not in figures.adjusted_ratios(study).values(),
        )
        for name, (label, study, among) in effects.items()
    ]


def _deaths(code: int, level: str) -> PublishedFigure:
    table = figures.outcomes()
    count, overall = (
        Count(*table.loc[row, ["death", "n"]])
        for row in (("comorbidities", level), ("overall", "all"))
    )
    label, among = f"Died, comorbidities: {level}", {"comorbidities": code}
    return Share(label, figures.BRENNER, DEAD, count, overall.share, among=among)


def build(out: Path) -> None:
    """Like the paper, give the algorithms every predictor."""
    write_simulation(
        CONDITION, figures.BRENNER.size, [field.name for field in FIELDS], checks(), out
    )
