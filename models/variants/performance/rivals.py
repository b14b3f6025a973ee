"""Our model beside others, on the same variants."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.wording import p_value

OURS = "Prognostica"
AUC = "AUC (95% interval)"
ESM = {"esm": "ESM-2 650M, with no training"}


def paired_table(found: Mapping[str, Any], rivals: dict[str, str]) -> pd.DataFrame:
    """What `validation.paired` found, with a row for each of these rivals."""
    table = [[OURS, Estimate(*found["auc"]["risk"]).text(".3f"), "–", "–"]]
    for name, label in rivals.items():
        area = Estimate(*found["auc"][name]).text(".3f").removesuffix(" (no interval)")
        lead = Estimate(*found["lead"][name]).text("+.3f")
        table.append([label, area, lead, p_value(found["p"][name])])
    return pd.DataFrame(table, columns=["Model", AUC, "Our lead in AUC", "p (paired DeLong)"])
