"""How often the built-in model's verdicts were right on variants held out from training."""

from functools import cache

import numpy as np

from prognostica.data.store import read_frame
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.score_table import ScoreTable

_NEAR_POINTS = 5
_FEWEST_NEAR = 20
_LOCAL = "For how often a local model is right, see its validation report"


def track_record(model: ScoreTable, verdict: str, risk: float) -> str:
    """A sentence on this verdict, and on scores like this one, which may be at its very edge."""
    if model.evidence != model.gene.evidence:
        return _LOCAL
    return _record(model.gene, model.grey_zone, verdict, round(100 * risk))


@cache
def _record(gene: Gene, grey_zone: tuple[float, float], verdict: str, percent: int) -> str:
    risk, severe = _held_out(gene)
    if verdict == "Uncertain":
        given = (risk > grey_zone[0]) & (risk < grey_zone[1])
        return f"Of held-out variants with this verdict, {_count(severe[given])} were severe"
    given = risk >= grey_zone[1] if verdict == "Severe" else risk <= grey_zone[0]
    right = severe == (verdict == "Severe")
    said = f"On held-out variants this verdict was right for {_count(right[given])}"
    near = given & (np.abs(100 * risk - percent) <= _NEAR_POINTS)
    if near.sum() < _FEWEST_NEAR:
        return said
    return f"{said}; within {_NEAR_POINTS} points of this score, for {_count(right[near])}"


def _count(marks: np.ndarray) -> str:
    return f"{marks.sum()} of {len(marks)} ({marks.mean():.0%})"


@cache
def _held_out(gene: Gene) -> tuple[np.ndarray, np.ndarray]:
    rows = read_frame(gene.target("validation"), "variants.parquet").dropna(subset="severe")
    rows = rows[~rows["domain"].isin(gene.unranked_domains)]
    return rows["risk_0"].to_numpy(float), rows["severe"].to_numpy() == 1
