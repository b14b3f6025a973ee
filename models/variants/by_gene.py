"""Several genes' conditions as one, in which each row is scored by its own gene's model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.model import Explanation, RiskModel
from prognostica.models.core.stored import Data
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Reading, table
from prognostica.models.variants.names.genes import assign_genes
from prognostica.models.variants.names.rows import read_rows
from prognostica.models.variants.score_table import ScoreTable, load_built_in


@dataclass(eq=False)
class ByGene(RiskModel):
    """In each method, `values` has a `gene` for every row."""

    tables: dict[str, ScoreTable]
    """By the gene's symbol."""
    conditions: dict[str, Condition]
    """Likewise. Each words its own gene's results."""

    def __post_init__(self) -> None:
        details = (f"{name}: {one.evidence.detail}" for name, one in self.tables.items())
        self.evidence = replace(next(iter(self.tables.values())).evidence, detail=" ".join(details))
        self.average = np.nan

    @property
    def inputs(self) -> dict[str, str]:
        return {"variant": "Variant"}

    def each(
        self, work: Callable[[ScoreTable, pd.DataFrame], pd.DataFrame], values: pd.DataFrame
    ) -> pd.DataFrame:
        """What `work` gives for each gene's rows, back in their order."""
        rows = values.reset_index(drop=True)
        parts = [work(one, rows[rows["gene"] == name]) for name, one in self.tables.items()]
        return pd.concat(parts).sort_index().set_axis(values.index)

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        return self.each(ScoreTable.predict, values)

    def explain(self, values: pd.DataFrame) -> Explanation:
        """The baseline is the mean of the genes' own, and so the gene is one more driver."""
        baseline = float(np.mean([one.baseline for one in self.tables.values()]))

        def effects(one: ScoreTable, rows: pd.DataFrame) -> pd.DataFrame:
            return one.explain(rows).contributions.assign(Gene=one.baseline - baseline)

        return Explanation(baseline, self.each(effects, values).fillna(0))

    def trained_on(self, values: pd.DataFrame) -> np.ndarray:
        return self._column(ScoreTable.trained_on, values)

    def held_out_risk(self, values: pd.DataFrame) -> np.ndarray:
        return self._column(ScoreTable.held_out_risk, values)

    def to_data(self) -> Data:
        raise InputError("Each gene has a model of its own, which is saved on its own.")

    def readings(self, values: pd.DataFrame, conventions: Conventions) -> list[Reading]:
        """Each row, as its own gene reads it."""
        genes = [one.gene for one in self.tables.values()]
        found = assign_genes(genes, values, conventions)
        readings = [Reading(None, problem) for problem in found["problem"]]
        for gene in genes:
            rows = np.flatnonzero(found["gene"] == gene.symbol)
            read, codes = read_rows(gene, values.iloc[rows].assign(gene=gene.symbol), conventions)
            for row, code in zip(rows, codes, strict=True):
                remark = ". ".join(filter(None, (found["remark"].iloc[row], read[code].remark)))
                readings[row] = read[code]._replace(remark=remark)
        return readings

    def _column(
        self, work: Callable[[ScoreTable, pd.DataFrame], np.ndarray], values: pd.DataFrame
    ) -> np.ndarray:
        found = self.each(lambda one, rows: pd.DataFrame({0: work(one, rows)}, rows.index), values)
        return found[0].to_numpy()


def load_model(genes: Sequence[Gene], conditions: Sequence[Condition]) -> ByGene:
    """The models that ship with the product."""
    return ByGene(
        {gene.symbol: load_built_in(gene) for gene in genes},
        {gene.symbol: one for gene, one in zip(genes, conditions, strict=True)},
    )


def derive(genes: Sequence[Gene], values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """Each gene's derived columns for its rows. A row with no gene has only its `problem`."""
    rows = values.reset_index(drop=True)
    found = assign_genes(genes, rows, conventions)
    parts = [
        table.derive(gene, rows[found["gene"] == gene.symbol].assign(gene=gene.symbol), conventions)
        for gene in genes
    ]
    derived = pd.concat(parts).reindex(rows.index)
    note, remark = derived["variant_note"].fillna(""), found["remark"]
    derived = derived.assign(
        gene=found["gene"],
        position=derived["position"].fillna(0).astype(int),
        mutant=derived["mutant"].fillna(-1).astype(int),
        problem=derived["problem"].fillna(found["problem"]),
        variant_note=(remark + ". ").where((remark != "") & (note != ""), remark) + note,
    )
    return derived.set_axis(values.index)


def conclude(model: ByGene, values: pd.DataFrame) -> pd.DataFrame:
    """Each row's verdict, from its own gene's model."""
    return model.each(table.conclude, values)
