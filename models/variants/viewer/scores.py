"""A score table summed up by residue, and written out in full."""

import numpy as np
import pandas as pd

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.ranking import offered, withheld
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.viewer.molecule import neighbours


def mean_scores(table: ScoreTable) -> np.ndarray:
    """By position - 1, the mean over the 19 substitutions; NaN where there is no score."""
    means: np.ndarray = pd.DataFrame(table.risk).mean(axis=1).to_numpy()
    return means


def worst_scores(table: ScoreTable) -> np.ndarray:
    """By position - 1, the highest of the 19 scores; NaN where there is no score."""
    highest: np.ndarray = np.fmax.reduce(table.risk, axis=1)
    return highest


def most_sensitive(table: ScoreTable, count: int, hidden: tuple[str, ...] = ()) -> dict[int, float]:
    """The highest mean scores by position, within the structure and outside `hidden` domains."""
    means = mean_scores(table)
    scored = (position for position in neighbours(table.gene) if np.isfinite(means[position - 1]))
    ranked = sorted(scored, key=lambda position: (-means[position - 1], position))
    shown = [position for position in ranked if table.gene.domain_of(position).name not in hidden]
    return {position: float(means[position - 1]) for position in shown[:count]}


def caveat(gene: Gene, position: int) -> str:
    """Why this residue's scores are missing or weaker, if they are."""
    if position == 1:
        return "No score: a change to the start codon is not a missense change."
    if reason := withheld(gene, position):
        return f"No score: {reason}."
    return "" if position in neighbours(gene) else "Weaker scores: outside the structure."


def all_scores(table: ScoreTable) -> pd.DataFrame:
    """One row for each substitution."""
    gene = table.gene
    table = offered(table)
    changes = [
        (position, mutant)
        for position, residue in enumerate(gene.reference.protein, 1)
        for mutant in AMINO_ACIDS
        if mutant != residue
    ]
    positions = np.array([position for position, _ in changes])
    cells = positions - 1, [AMINO_ACIDS.index(mutant) for _, mutant in changes]
    every = range(1, gene.length + 1)
    return pd.DataFrame(
        {
            "hgvs": [gene.hgvs_name(*change) for change in changes],
            "legacy": [gene.legacy_name(*change) for change in changes],
            "position": positions,
            "domain": np.array([gene.domain_of(position).name for position in every])[
                positions - 1
            ],
            "risk": table.risk[cells].round(4),
            "risk_low": table.low[cells].round(4),
            "risk_high": table.high[cells].round(4),
            "note": np.array([caveat(gene, position) for position in every])[positions - 1],
            "evidence": table.evidence.label,
        }
    )
