"""Which of several genes each row of a table is about."""

from collections.abc import Sequence

import pandas as pd

from prognostica.models.core.condition import Conventions
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.rows import read_rows
from prognostica.models.variants.names.symbols import is_named_in, is_ours
from prognostica.models.variants.names.variant import Reading


def assign_genes(
    genes: Sequence[Gene], values: pd.DataFrame, conventions: Conventions
) -> pd.DataFrame:
    """Each row's `gene`, with any `remark` on how it was found; or else the `problem`."""
    cells = values.reindex(columns=["gene", "variant", "protein"]).fillna("").astype("str")
    either = " or ".join(gene.symbol for gene in genes)
    stated = {
        cell: next((gene.symbol for gene in genes if is_ours(gene, cell)), "")
        for cell in set(cells["gene"]) - {""}
    }
    has_others, found, open_rows = not all(stated.values()), [], []
    for row, (cell, variant, protein) in enumerate(cells.to_numpy()):
        named = [] if cell else [g.symbol for g in genes if is_named_in(g, f"{variant} {protein}")]
        symbol, problem = stated.get(cell) or (named[0] if len(named) == 1 else ""), ""
        if cell and not symbol:
            problem = f'gene: "{cell[:40]}" is not {either}, the only genes that are read'
        elif not symbol and has_others:
            problem = "gene: blank, in a table that holds other genes"
        elif not symbol:
            open_rows.append(row)
        found.append((symbol, "", problem))
    unstated = values.iloc[open_rows].drop(columns="gene", errors="ignore")
    tried = {gene.symbol: read_rows(gene, unstated, conventions) for gene in genes}
    for at, row in enumerate(open_rows):
        found[row] = _by_fit({name: read[codes[at]] for name, (read, codes) in tried.items()})
    return pd.DataFrame(found, values.index, ["gene", "remark", "problem"], dtype="str")


def _by_fit(readings: dict[str, Reading]) -> tuple[str, str, str]:
    """A name that fits more than one gene is never settled by a guess."""
    fits = [symbol for symbol, one in readings.items() if one.variant or one.choices]
    if len(fits) == 1:
        return fits[0], f"No gene is stated, and the name fits only {fits[0]}", ""
    if fits:
        how = f'Add a gene column, or begin the name with it, as in "{fits[-1]} ..."'
        return "", "", f"gene: is this {' or '.join(fits)}? The name fits either. {how}"
    causes = {symbol: one.problem.partition(": ")[2] for symbol, one in readings.items()}
    if len(set(causes.values())) == 1:
        return "", "", next(iter(readings.values())).problem
    return "", "", "variant: " + "; ".join(f"in {name}, {why}" for name, why in causes.items())
