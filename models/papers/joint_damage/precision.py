"""How closely a study of a given size can measure an AUC."""

from statistics import NormalDist

import numpy as np

from prognostica.data.published import joint_damage as figures
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.intervals import Estimate

_SCALE = 20


def expected_interval(auc: float, size: int) -> Estimate:
    """DeLong's interval for `size` patients, damaged in the paper's share, at this true AUC.

    Scores are taken as normal, with the same spread in patients with damage and without.
    """
    events, total = (int(count) * _SCALE for count in figures.DAMAGE)
    normal = NormalDist()
    healthy, damaged = (
        np.array([normal.inv_cdf((rank + 0.5) / count) for rank in range(count)])
        for count in (total - events, events)
    )
    scores = np.append(healthy, damaged + np.sqrt(2) * normal.inv_cdf(auc))
    return auc_interval(np.arange(total) >= len(healthy), scores, size)


def patients_needed(auc: float, width: float) -> int:
    """The size of study whose interval is this wide. Width falls as the root of the size."""
    size = 10_000
    _, low, high = expected_interval(auc, size)
    return round(size * ((high - low) / width) ** 2)
