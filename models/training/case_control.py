"""Censored patients as a case-control sample, for algorithms that cannot take weights.

Early events are seldom lost, so the patients whose outcome is known hold too many events. If they
do so by the same factor for everyone, only the intercept of a model of them is wrong, by its log.
"""

import numpy as np

from prognostica.models.validation.cohort import Cohort

_ENTRY_BANDS = 5


def case_control(cohort: Cohort, seed: int) -> tuple[Cohort, float]:
    """The patients to learn from, and the shift in log-odds that undoes their selection.

    Late entrants reach the horizon more often. Some of them are dropped to keep the factor even.
    """
    weight = cohort.weight
    known, weight = cohort.take(weight > 0), weight[weight > 0]
    entry = np.zeros(len(known)) if known.entry is None else known.entry
    band = np.searchsorted(np.quantile(entry, np.arange(1, _ENTRY_BANDS) / _ENTRY_BANDS), entry)
    event, excess = known.event == 1, {}
    for number in np.unique(band[~event]):
        rows = band == number
        of_events = weight[rows & event].mean() if (rows & event).any() else 1.0
        excess[number] = weight[rows & ~event].mean() / of_events
    greatest, random = max(excess.values(), default=1.0), np.random.default_rng(seed)
    kept = np.ones(len(known), dtype=bool)
    for number, factor in excess.items():
        others = np.flatnonzero((band == number) & ~event)
        kept[random.permutation(others)[: int(len(others) * (1 - factor / greatest))]] = False
    return known.take(kept), -float(np.log(greatest))
