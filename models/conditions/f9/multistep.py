"""MultiSTEP's antibody scores of factor IX, displayed on cells (Popp et al. 2024)."""

import numpy as np
import pandas as pd

from prognostica.data.sources import source_path
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.variants.reference import AMINO_ACIDS

# The file's "Model prediction" was trained on clinical labels, so it is never read.
_ASSAYS = (
    "Carboxylation-sensitive FIX Gla antibody score",
    "Heavy chain antibody score",
    "Light chain antibody score",
    "Carboxylation-sensitive pan-Gla antibody score",
    "Strep II tag antibody score",
)


def read_scores() -> np.ndarray:
    """As `Scan.read_scores` describes."""
    assert F9.scan
    rows = pd.read_csv(source_path(F9.scan.source_file), usecols=["Variant", *_ASSAYS])
    parts = rows["Variant"].str.extract(rf"^[A-Z](\d+)([{AMINO_ACIDS}])$").dropna()
    scores = np.full((len(_ASSAYS), *F9.shape), np.nan)
    cells = parts[0].astype(int) - 1, parts[1].map(AMINO_ACIDS.index)
    scores[:, *cells] = rows.loc[parts.index, list(_ASSAYS)].to_numpy().T
    return scores
