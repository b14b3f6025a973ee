"""A 2020–21 risk moved to the level of later, vaccinated cohorts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from prognostica.data.published import ibd_covid as figures
from prognostica.data.published.figures import Z_95, Count, Ratio
from prognostica.models.core.condition import OtherEstimates
from prognostica.models.core.model import RISKS
from prognostica.models.metrics.logistic import expit, logit

_COHORTS = (figures.SPIERA, figures.QUESTIONNAIRE)
_POOLED = Count(*map(sum, zip(*_COHORTS, strict=True)))


def later_odds() -> Ratio:
    """The later cohorts' odds against the registry's. Their gap counts as two standard errors."""
    counts = (figures.HOSPITALISED, _POOLED, *_COHORTS)
    registry, pooled, *each = logit(np.array([count.share for count in counts]))
    sampling = 1 / _POOLED.events + 1 / (_POOLED.total - _POOLED.events)
    return Ratio.from_log(pooled - registry, np.sqrt(sampling + np.var(each)))


def later_assumption() -> str:
    """What is assumed, and from which counts."""
    cohorts = " and ".join(f"{count.events} of {count.total}" for count in _COHORTS)
    return (
        f"In two vaccinated cohorts, {cohorts} went to hospital ({_POOLED.share:.0%}), against "
        f"{figures.HOSPITALISED.share:.0%} in 2020–21. We assume that every patient's odds fell "
        f"alike, to {later_odds().value:.2f} of what they were. Vaccination alone does not "
        f"explain it: in the first cohort's time, only {figures.UNVACCINATED_BESIDE_SPIERA:.0%} "
        "of the unvaccinated went to hospital."
    )


def later_estimate(patient: pd.DataFrame, prediction: Mapping[str, float]) -> OtherEstimates:
    """The estimate that stands beside one patient's result."""
    ratio = later_odds()
    centre, low, high = logit(np.array([prediction[name] for name in RISKS]))
    below, above = np.hypot([centre - low, high - centre], Z_95 * ratio.log_error)
    risks = expit(centre + np.log(ratio.value) + np.array([0, -below, above]))
    label = "At the level of later, vaccinated cohorts, by our assumption"
    return OtherEstimates(
        "Later cohorts",
        {label: dict(zip(RISKS, risks.tolist(), strict=True))},
        later_assumption(),
        qualifies=True,
    )
