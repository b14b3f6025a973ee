"""Simulated patients with follow-up, whose risks are the truth."""

import numpy as np
import pandas as pd


def followed(size, seed=0, late=False, risk=None):
    """With `late`, each is first seen up to four years from onset, and the risk runs from then."""
    random = np.random.default_rng(seed)
    entry = random.uniform(0, 4, size).round(2) * late
    hazard = 0.08 * np.exp(0.8 * random.standard_normal(size))
    if risk is not None:
        hazard = -np.log1p(-risk) / (5 - entry)
    death, loss = entry + random.exponential(1 / hazard), entry + random.uniform(0.2, 8, size)
    return pd.DataFrame(
        {
            "risk": 1 - np.exp(-hazard * (5 - entry)),
            "died_5y": (death <= np.minimum(loss, 5)).astype(int),
            "follow_up_years": np.minimum(death, loss),
            "years_since_onset": entry,
        }
    )
