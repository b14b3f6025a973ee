"""The paper's Table 2: survivors set beside those who died, published or simulated."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from prognostica.data.published import ssc as figures
from prognostica.data.published.figures import Count, Quartiles
from prognostica.models.metrics.intervals import Estimate, Z
from prognostica.models.papers.ssc.study import OUTCOME

PUBLISHED: dict[str, Sequence[Any]] = {
    "sex": figures.FEMALE,
    "age_at_onset": figures.AGE_AT_ONSET,
    "mrss": figures.MRSS_BY_OUTCOME,
    "class_ii": figures.CLASS_II_OR_MORE,
    "class_iii": figures.CLASS_III_OR_MORE,
    **figures.FINDINGS,
}


class Row(NamedTuple):
    """One finding in (survivors, the dead): counts, quartiles, or means with their SDs."""

    groups: Sequence[Any]
    difference: Estimate
    p: float


def compare_groups(study: pd.DataFrame) -> dict[str, Row]:
    """Each row of the table, by chi-squared or Fisher's test, Student's t or Mann-Whitney."""
    findings = study.assign(
        sex=study["sex"] == 0, class_ii=study["who_fc"] >= 1, class_iii=study["who_fc"] >= 2
    )
    rows = {}
    for name, published in PUBLISHED.items():
        groups = [findings.loc[study[OUTCOME] == died, name] for died in (0, 1)]
        if isinstance(published[0], Quartiles):
            quartiles = [Quartiles(*np.quantile(group, [0.25, 0.5, 0.75])) for group in groups]
            rows[name] = Row(quartiles, Estimate(), stats.mannwhitneyu(*groups).pvalue)
        elif isinstance(published[0], Count):
            # A finding was looked for in no more patients than the paper assessed.
            seen = [
                group[: int(count.total)] for group, count in zip(groups, published, strict=True)
            ]
            rows[name] = compare_counts(*(Count(group.sum(), len(group)) for group in seen))
        else:
            test, means = stats.ttest_ind(*groups), [(g.mean(), g.std()) for g in groups]
            difference = Estimate(means[0][0] - means[1][0], *test.confidence_interval())
            rows[name] = Row(means, difference, test.pvalue)
    return rows


def compare_counts(*groups: Count) -> Row:
    """The difference in shares, with Wald's interval as in the paper."""
    difference = groups[0].share - groups[1].share
    reach = Z * np.sqrt(sum(group.share * (1 - group.share) / group.total for group in groups))
    table = np.array([[group.events, group.total - group.events] for group in groups], dtype=int)
    if stats.contingency.expected_freq(table).min() < 5:
        p = stats.fisher_exact(table).pvalue
    else:
        p = stats.chi2_contingency(table, correction=False).pvalue
    return Row(groups, Estimate(difference, difference - reach, difference + reach), p)
