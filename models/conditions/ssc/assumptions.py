"""The figures that the sclerosis model takes from each study, and what it assumes to use them."""

import numpy as np

from prognostica.data.published import ssc as registry
from prognostica.data.published import ssc_cohorts as cohorts
from prognostica.data.published.figures import Count, Ratio
from prognostica.models.metrics.logistic import expit, logit

# No study in hand says how the findings go together. Each has the one earlier finding that it is
# tied to, and their correlation.
LINKS = {
    "who_fc": ("mrss", 0.2),
    "subset": ("mrss", 0.5),
    "renal_crisis": ("mrss", 0.3),
    "pulmonary_fibrosis": ("who_fc", 0.4),
    "pah": ("who_fc", 0.4),
    "cardiac_involvement": ("who_fc", 0.3),
}
LINK_ERROR = 0.15
# The hazard is taken as constant, which is a Weibull shape of 1. It rose over five years in
# Pokeerbux's French cohort and fell in Wangkaew's Thai one.
HAZARD_SHAPE_ERROR = 0.25
TYPICAL_HETEROGENEITY = float(np.median([one.heterogeneity for one in cohorts.UNADJUSTED.values()]))


def in_another_cohort(figure: Ratio | cohorts.PooledRatio) -> Ratio:
    """A ratio with the interval in which a further cohort's own would lie.

    A pooled ratio's variance is (between + within) / cohorts, and its I squared is the share that
    is between them. A single study is taken to differ from others as much as the pooled ones do.
    """
    if isinstance(figure, Ratio):
        return Ratio.from_log(
            np.log(figure.value), figure.log_error / np.sqrt(1 - TYPICAL_HETEROGENEITY)
        )
    widening = np.sqrt(1 + figure.heterogeneity * figure.cohorts)
    return Ratio.from_log(np.log(figure.ratio.value), figure.ratio.log_error * widening)


def odds_ratio_of(survivors: Count, deaths: Count) -> Ratio:
    """A finding's odds ratio from how many in each group had it, with Woolf's interval."""
    cells = np.array([(count.events, count.total - count.events) for count in (survivors, deaths)])
    return Ratio.from_log(
        float(logit(deaths.share) - logit(survivors.share)), np.sqrt((1 / cells).sum())
    )


def odds_ratio_per_year_of_onset() -> Ratio:
    """From the registry's two means, as holds for normal groups with one standard deviation."""
    (survived, spread), (died, _) = registry.AGE_AT_ONSET
    deaths, total = registry.DIED
    error = np.sqrt(1 / deaths + 1 / (total - deaths)) / spread
    return Ratio.from_log((died - survived) / spread**2, error)


def pooled_level() -> tuple[float, float]:
    """The share dead at five years, and the variance of a further cohort's log-odds about it.

    This is DerSimonian and Laird's random-effects estimate (Control Clin Trials 1986).
    """
    studies = cohorts.DEAD_AT_FIVE_YEARS | {registry.PAPER: registry.DIED.share}
    shares, sizes = np.array(list(studies.values())), np.array([one.size for one in studies])
    log_odds, weights = logit(shares), sizes * shares * (1 - shares)
    disagreement = weights @ (log_odds - np.average(log_odds, weights=weights)) ** 2
    between = (disagreement - len(shares) + 1) / (weights.sum() - weights @ weights / weights.sum())
    weights = 1 / (1 / weights + between)
    return float(expit(np.average(log_odds, weights=weights))), float(between + 1 / weights.sum())
