"""Where the model is known not to rank variants, so that no model's risk is given there.

A saved table still holds every cell. Rows are barred by `withheld`, and views draw `offered`.
"""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from prognostica.data.store import read_frame
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.score_table import ScoreTable


def withheld(gene: Gene, position: int) -> str:
    """Why a missense change here gets no risk, as a clause, or "" if it gets one."""
    if gene.ranked[position - 1]:
        return ""
    return f"the model cannot rank missense changes in the {gene.domain_of(position).in_words}"


def known_instead(gene: Gene, position: int) -> list[str]:
    """What has been reported in the domain of a position whose risk is withheld."""
    domain, (counts, total) = gene.domain_of(position), _reported(gene)
    listed = counts[domain.name]
    share = (domain.last - domain.first + 1) / len(gene.ranked)
    return [
        f"The {domain.in_words} is cut away before {gene.protein_name} acts. It is {share:.0%} "
        f"of the protein, and holds {listed} of the {total:,} missense changes with a severity in "
        f"{gene.reported_in.with_other_sources}",
        "A report does not show that the change caused the disease",
    ]


def offered(table: ScoreTable) -> ScoreTable:
    """The table as it may be shown: blank wherever the risk is withheld."""

    def blanked(array: np.ndarray) -> np.ndarray:
        return np.where(table.gene.ranked[:, None], array, np.nan)

    return replace(
        table,
        risk=blanked(table.risk),
        low=blanked(table.low),
        high=blanked(table.high),
        p_mild=blanked(table.p_mild),
        contributions={name: blanked(effect) for name, effect in table.contributions.items()},
    )


@cache
def _reported(gene: Gene) -> tuple[dict[str, int], int]:
    """The changes listed in each domain, and in all."""
    domains = read_frame(gene.target("validation"), "variants.parquet")["domain"].tolist()
    return Counter(domains), len(domains)
