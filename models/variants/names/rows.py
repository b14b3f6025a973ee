"""Reading each row of a table: its variant, with the columns that qualify it."""

import re
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from prognostica.models.core.condition import Conventions
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.equivalents import Names, names_of
from prognostica.models.variants.names.genomic import build_named
from prognostica.models.variants.names.reading import read_columns, with_zygosity
from prognostica.models.variants.names.scanning import zygosity_named
from prognostica.models.variants.names.symbols import gene_problems, transcript_problem
from prognostica.models.variants.names.variant import Numbering, Reading

_COLUMNS = ("variant", "protein", "gene", "transcript", "assembly", "zygosity")


def read_rows(
    gene: Gene, values: pd.DataFrame, conventions: Conventions
) -> tuple[list[Reading], np.ndarray]:
    """The distinct readings, and which is each row's. A problem begins with its field's name."""
    given = values[[name for name in _COLUMNS if name in values]].fillna("")
    codes = given.groupby(list(given), sort=False).ngroup().to_numpy()
    distinct = given.iloc[np.unique(codes, return_index=True)[1]]
    names, proteins, genes, *others = (
        distinct[name].tolist() if name in distinct else [""] * len(distinct) for name in _COLUMNS
    )
    rows = zip(names, proteins, gene_problems(gene, genes, names), *others, strict=True)
    return [_read_row(gene, conventions, *row) for row in rows], codes


def name_columns(readings: Sequence[Reading], codes: np.ndarray) -> dict[str, Any]:
    """`gene`, `cdna`, `grch37` and `grch38` for each row."""
    names = [names_of(one.variant) if one.variant else Names() for one in readings]
    return {
        column: pd.array([row[at] for row in names], "str").take(codes)
        for at, column in enumerate(Names._fields)
    }


def _read_row(gene: Gene, conventions: Conventions, *cells: str) -> Reading:
    text, protein, barred, transcript, assembly, zygosity = cells
    if barred:
        return Reading(None, f"gene: {barred}")
    if transcript and (problem := transcript_problem(gene, transcript, text)):
        return Reading(None, f"transcript: {problem}")
    build = conventions.get("build")
    if assembly:
        # A row on a build that is not known must not be read on the table's.
        named = {build_named(word) for word in re.split(r"[\s/()]+", assembly)} - {None}
        build = {"37": "GRCh37", "38": "GRCh38"}.get(
            assembly, named.pop() if len(named) == 1 else None
        )
    reading = read_columns(
        gene, text, protein, cast(Numbering, conventions.get("numbering")), build
    )
    if zygosity and (stated := zygosity_named(zygosity)):
        reading = with_zygosity(reading, stated)
    return reading if reading.variant else reading._replace(problem=f"variant: {reading.problem}")
