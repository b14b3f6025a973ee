"""An estimate with its 95% interval."""

from math import isnan, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prognostica.models.metrics.tally import ratio

Z = 1.959963984540054


class Estimate(NamedTuple):
    """A value and its 95% interval. NaN marks whichever cannot be estimated."""

    value: float = nan
    low: float = nan
    high: float = nan

    def text(self, form: str = ".2f") -> str:
        """As "0.81 (0.77 to 0.85)", in the given number format."""
        if isnan(self.value):
            return "Not estimable"
        value, low, high = (
            format(number, form.replace(".", "z.")).replace("-", "−") for number in self
        )
        return f"{value} (no interval)" if isnan(self.low) else f"{value} ({low} to {high})"


def proportion(count: float, total: float) -> Estimate:
    """A share with Wilson's (1927) interval, which keeps its width at 0% and 100%."""
    low, high = wilson(count, total)
    return Estimate(float(ratio(count, total)), float(low), float(high))


def wilson(count: ArrayLike, total: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The limits of Wilson's interval, element by element."""
    share, pull = ratio(count, total), ratio(Z**2, total)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)
