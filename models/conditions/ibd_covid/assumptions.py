"""The effects that the IBD model takes from the literature, and what it assumes to use them."""

import numpy as np

from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Ratio

# Every drug estimate is for severe COVID-19. That for hospitalisation may be half or twice it.
CARRY_OVER = Ratio(1, 0.5, 2)
# Before the evidence, a drug is unlikely to change the odds more than fourfold either way.
PLAUSIBLE_DRUG_EFFECT = Ratio(1, 0.25, 4)
# The paper has only 17 cases under 10. In the first snapshot, admissions did not rise after 80.
ADMISSION_LEVEL_BEYOND = (12.5, 77.5)

# No count is in hand for these. They matter only where the answer is blank.
ASSUMED_USE = {
    "anti_tnf": 0.40,
    "anti_integrin": 0.10,
    "il12_23": 0.10,
    "jak_inhibitor": 0.02,
    "methotrexate": 0.05,
}
ADVANCED_THERAPIES_TOGETHER = -0.7
STEROIDS_WITH_ACTIVITY = 0.4


def drug_estimates() -> dict[str, Ratio]:
    """Odds ratios for severe COVID-19 against non-use, each from the largest source."""
    pooled, versus_tnf = figures.META_ANALYSIS, figures.adjusted_ratios(figures.UNGARO)
    tnf = figures.adjusted_ratios(figures.BRENNER)["TNF antagonist"]
    return {
        "steroids": _as_odds_ratio(pooled["corticosteroids"]),
        "thiopurine": _as_odds_ratio(pooled["immunomodulators alone"]),
        "anti_tnf": tnf,
        "thiopurine_with_anti_tnf": _as_odds_ratio(pooled["immunomodulators with anti-TNF"]),
        "anti_integrin": _chained(versus_tnf["integrin antagonist"], tnf),
        "il12_23": _chained(versus_tnf["IL-12/23 antagonist"], tnf),
        "jak_inhibitor": _as_odds_ratio(pooled["tofacitinib"]),
    }


def drug_effects() -> dict[str, Ratio]:
    """The estimates, drawn towards 1 by their imprecision, then carried over to hospitalisation."""
    effects = {}
    for name, ratio in drug_estimates().items():
        trust = 1 / (1 + (ratio.log_error / PLAUSIBLE_DRUG_EFFECT.log_error) ** 2)
        shrunk = Ratio.from_log(trust * np.log(ratio.value), np.sqrt(trust) * ratio.log_error)
        effects[name] = _chained(shrunk, CARRY_OVER)
    return effects


def comorbidity_effect() -> tuple[Ratio, float]:
    """The pooled odds ratio per comorbidity, and the variance between the conditions' log-odds."""
    ratios = figures.adjusted_ratios(figures.PAREKH).values()
    logs = np.log([ratio.value for ratio in ratios])
    weights = np.array([ratio.log_error for ratio in ratios]) ** -2
    mean = np.average(logs, weights=weights)
    # The eleven estimates share their patients, so the pool is no surer than the best of them.
    pooled = Ratio.from_log(mean, weights.max() ** -0.5)
    return pooled, float(np.average((logs - mean) ** 2, weights=weights))


def level_variance() -> float:
    """The variance of the overall log-odds, taking two snapshots' gap as two standard errors."""
    shares = np.array([figures.hospitalised("overall", "all").share, figures.HOSPITALISED.share])
    return float(np.var(np.log(shares / (1 - shares))))


def _as_odds_ratio(risk_ratio: Ratio) -> Ratio:
    base = figures.SEVERE_COVID.share
    return Ratio(*(value * (1 - base) / (1 - value * base) for value in risk_ratio))


def _chained(first: Ratio, second: Ratio) -> Ratio:
    return Ratio.from_log(
        np.log(first.value * second.value), np.hypot(first.log_error, second.log_error)
    )
