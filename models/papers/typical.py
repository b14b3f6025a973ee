"""Choosing one simulated study to stand for a paper's, so that no result is a seed's luck."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

CANDIDATES = 200


def typical_seed(draw: Callable[[int], pd.DataFrame], outcome: str, names: Sequence[str]) -> int:
    """The seed whose predictors go with the outcome most nearly as they do on average.

    It looks at no model and at no published result.
    """
    studies = map(draw, range(CANDIDATES))
    links = np.array([study[list(names)].rank().corrwith(study[outcome]) for study in studies])
    return int(np.linalg.norm(links - links.mean(axis=0), axis=1).argmin())
