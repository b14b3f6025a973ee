"""Simulated rows for templates and lessons. None is a reported case."""

import numpy as np
import pandas as pd

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.consequence import base_change
from prognostica.models.variants.names.table import derive
from prognostica.models.variants.names.variant import Effect
from prognostica.models.variants.score_table import load_built_in


def simulate(gene: Gene, count: int, seed: int) -> pd.DataFrame:
    """Random single-base missense changes, each with a `severity` drawn from the model.

    Severity is coded 0 for mild, 1 for moderate and 2 for severe. Variants that get no risk, and
    those that the model was trained on, are left out.
    """
    table = load_built_in(gene)
    reference, generator = gene.reference, np.random.default_rng(seed)
    changes = (
        base_change(gene, base, new, f"c.{base}{reference.coding[base - 1]}>{new}")
        for position in range(2, gene.length + 1)
        if gene.ranked[position - 1]
        for base, new, _ in reference.single_base_changes(position)
    )
    pool = pd.DataFrame({"variant": [v.cdna for v in changes if v.effect is Effect.MISSENSE]})
    pool = pool.join(derive(gene, pool, {}))
    pool = pool[~table.in_training[pool["position"] - 1, pool["mutant"]]]
    rows = pool.iloc[generator.integers(len(pool), size=count)].reset_index(drop=True)
    limits = table.predict(rows)[["p_mild", "p_moderate"]].to_numpy().cumsum(axis=1)
    severity = (generator.random((count, 1)) > limits).sum(axis=1).astype(float)
    return pd.DataFrame({"variant": rows["variant"], "protein": rows["hgvs"], "severity": severity})
