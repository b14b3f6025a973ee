"""The summary that a box plot draws, which stands in for the values themselves."""

import numpy as np


def box_summary(values: np.ndarray) -> dict[str, float]:
    """Quartiles, and whiskers to the last value within 1.5 interquartile ranges."""
    q1, median, q3 = np.percentile(values, [25, 50, 75])
    inside = values[(values >= q1 - 1.5 * (q3 - q1)) & (values <= q3 + 1.5 * (q3 - q1))]
    summary = {"low": inside.min(), "q1": q1, "median": median, "q3": q3, "high": inside.max()}
    summary["mean"] = values.mean()
    return {"n": len(values), **{name: float(f"{value:.4g}") for name, value in summary.items()}}
