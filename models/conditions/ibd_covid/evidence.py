"""Where each part of the IBD model comes from."""

import numpy as np
import pandas as pd

from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Ratio, Study
from prognostica.models.conditions.ibd_covid.assumptions import (
    ASSUMED_USE,
    STEROIDS_WITH_ACTIVITY,
    level_variance,
)
from prognostica.models.conditions.ibd_covid.later import later_assumption
from prognostica.models.core.condition import Panel
from prognostica.models.summaries.parameters import assumptions_panel, fitted, odds_ratio

_NAME = "ibd-covid"
_HOSPITAL, _EITHER = "Hospitalisation", "Hospitalisation or death"
_SEVERE, _INTENSIVE = "Severe COVID-19", "Intensive care, ventilation or death"
_META = "Alrashed, 22 studies"
_NON_USE, _ASSUMED_NON_USE, _TNF_ALONE = "Non-use", "Taken as non-use", "TNF antagonist alone"


def _cited(study: Study) -> str:
    return f"{study.name}, {study.size:,} cases"


def effects() -> Panel:
    """Each input's source, the outcome and reference group there, and the effect that we use."""
    first, later = (figures.adjusted_ratios(s) for s in (figures.BRENNER, figures.UNGARO))
    per_condition = [ratio.value for ratio in figures.adjusted_ratios(figures.PAREKH).values()]
    youngest, oldest = (100 - figures.AGE_ROWS[start][1] for start in (10, 60))
    activity = {name: count.share for name, count in figures.HOSPITALISED_BY_ACTIVITY.items()}

    def pooled(exposure: str) -> tuple[str, ...]:
        return _META, _SEVERE, _ASSUMED_NON_USE, f"Risk ratio {figures.META_ANALYSIS[exposure]}"

    def against_tnf(exposure: str) -> tuple[str, ...]:
        return _cited(figures.UNGARO), _INTENSIVE, _TNF_ALONE, f"Odds ratio {later[exposure]}"

    def active(level: str) -> tuple[str, ...]:
        seen = f"{activity[level]:.0%} against {activity['remission or mild']:.0%}"
        if adjusted := figures.adjusted_ratios(figures.RICCIUTO).get(f"{level} activity, age <=50"):
            seen += f"; odds ratio {adjusted} up to age 50"
        return _cited(figures.RICCIUTO), _HOSPITAL, "Remission or mild", seen

    sources = {
        ("Age, per 10 years up to 50", "age"): (
            *(f"The paper, {sum(row[0] for row in figures.AGE_ROWS.values()):,} cases", _EITHER),
            *("10 years younger", f"{youngest}% at 10–19, rising to {oldest}% at 60–69"),
        ),
        ("Age over 50, a further rise per 10 years", "age_over_50"): (
            *(f"The paper, and {_cited(figures.SPERGER)}", _EITHER, "10 years younger"),
            f"{figures.HOSPITALISED.share:.0%} over all ages",
        ),
        ("Each comorbidity, up to three", "comorbidities"): (
            *(_cited(figures.PAREKH), _EITHER, "Without that condition"),
            f"Odds ratios of {min(per_condition)} to {max(per_condition)} for 11 conditions",
        ),
        ("Moderate activity", "moderate"): active("moderate"),
        ("Severe activity", "severe"): active("severe"),
        ("Systemic corticosteroids", "steroids"): pooled("corticosteroids"),
        ("Thiopurine alone", "thiopurine"): pooled("immunomodulators alone"),
        ("TNF antagonist alone", "anti_tnf"): (
            *(_cited(figures.BRENNER), _INTENSIVE, _NON_USE),
            f"Odds ratio {first['TNF antagonist']}",
        ),
        ("Thiopurine with a TNF antagonist", "thiopurine_with_anti_tnf"): pooled(
            "immunomodulators with anti-TNF"
        ),
        ("Integrin antagonist", "anti_integrin"): against_tnf("integrin antagonist"),
        ("IL-12/23 antagonist", "il12_23"): against_tnf("IL-12/23 antagonist"),
        ("JAK inhibitor", "jak_inhibitor"): pooled("tofacitinib"),
    }
    return Panel(
        "Where each effect comes from",
        "The last column is the calculator's odds ratio for hospitalisation or death, with its "
        "95% interval, the other inputs held fixed. For a drug it is against non-use. Thiopurines "
        "take the estimates for immunomodulators, and JAK inhibitors that for tofacitinib.",
        pd.DataFrame(
            [(label, *row, odds_ratio(_NAME, key)) for (label, key), row in sources.items()],
            columns=["Input", "Source", "Its outcome", "Reference group", "Published", "Used here"],
        ),
    )


def without_effect() -> Panel:
    """The inputs that do not move the risk, and why."""
    crude = "No usable estimate. Only unadjusted counts from 525 cases are in hand"
    rows = {
        "5-ASA": "The registry's largest analysis found no association.",
        "Sex": f"{crude}.",
        "IBD type": f"{crude}, which cannot separate it from age or treatment.",
        "Current smoker": f"{crude}, with 23 smokers.",
        "Budesonide": f"{crude}, with 18 users.",
        "Methotrexate": "No usable estimate. None is in hand for this drug alone.",
    }
    return Panel(
        "Inputs that do not move the risk",
        "Lacking an estimate is not the same as being harmless. A model trained on a centre's "
        "patients can use them.",
        pd.DataFrame(list(rows.items()), columns=["Input", "Why"]),
    )


def asa_history() -> dict[Study, Ratio | None]:
    """The adjusted odds ratio for 5-ASA as the registry grew. The last is not in hand."""
    return {
        figures.BRENNER: figures.adjusted_ratios(figures.BRENNER)["sulfasalazine/5-ASA"],
        figures.UNGARO: figures.adjusted_ratios(figures.UNGARO)["mesalamine/sulfasalazine"],
        figures.LARGEST_ASA_ANALYSIS: None,
    }


def assumptions() -> Panel:
    """What else had to be assumed."""
    first, later = (figures.adjusted_ratios(s) for s in (figures.BRENNER, figures.UNGARO))
    use = {name: f"{share:.0%}" for name, share in ASSUMED_USE.items()}
    rows = {
        "Overall level": (
            f"{figures.HOSPITALISED.share:.0%} hospitalised and {figures.DIED.share:.1%} died, as "
            "in a snapshot of like size to the paper's. The first snapshot had "
            f"{figures.hospitalised('overall', 'all').share:.0%}, so every interval allows the "
            f"odds to be {np.exp(2 * np.sqrt(level_variance())):.1f} times higher or lower."
        ),
        "Later, vaccinated cohorts": (
            f"{later_assumption()} The counts are from an abstract by Spiera et al. and from "
            "Dig Liver Dis 2023. Nothing is in hand for Omicron alone."
        ),
        "Drugs and hospitalisation": (
            "Every drug estimate is for severe COVID-19. We carry it over to hospitalisation, and "
            "widen the interval to allow for half or twice the effect."
        ),
        "Imprecise drug estimates": (
            "Each is drawn towards no effect, the more so the wider its interval, on the "
            "assumption that a drug seldom changes the odds more than fourfold."
        ),
        "Studies that disagree": (
            "We follow the larger. That sets aside odds ratios of "
            f"{first['systemic corticosteroids'].value} for corticosteroids and "
            f"{first['2+ comorbidities'].value} for two or more comorbidities (525 cases), and of "
            f"about {later['thiopurine monotherapy'].value:.0f} for thiopurines against a TNF "
            "antagonist alone (1,439 cases). If the smaller studies are right, the risk on these "
            "drugs is understated."
        ),
        "Death": (
            "All deaths are counted as in hospital. The share of those in hospital who died "
            f"depends on age alone: odds ratio {odds_ratio(_NAME, 'fatal_age')} per 10 years."
        ),
        "The youngest and oldest": (
            "The paper's rows end at 69. Beyond that, the curve is set by the cases and outcomes "
            "left over from the totals. Hospitalisation stays level under 13 and over 77, and "
            "death over 87."
        ),
        "Severe activity over 50": (
            "An adjusted estimate is in hand only up to age 50. We fit one effect to the counts "
            "for all ages, which may overstate it in older patients."
        ),
        "What goes together": (
            f"Age goes with comorbidities (correlation {fitted(_NAME, 'age_with_comorbidities')}) "
            f"and with 5-ASA ({fitted(_NAME, 'age_with_asa')}), as fitted to the unadjusted "
            f"counts, and steroids with activity ({STEROIDS_WITH_ACTIVITY}, assumed). So no effect "
            "is counted twice."
        ),
        "A drug left unknown": (
            f"Where no count is in hand, we assume that {use['anti_tnf']} took a TNF antagonist, "
            f"{use['anti_integrin']} an integrin antagonist, {use['il12_23']} an IL-12/23 "
            f"antagonist and {use['jak_inhibitor']} a JAK inhibitor, seldom with a TNF antagonist."
        ),
    }
    return assumptions_panel(rows)
