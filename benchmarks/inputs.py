"""Seeded input files."""

from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.values import format_values
from prognostica.models.conditions import get_condition
from prognostica.models.core.outcomes import table_fields


def patients(folder: Path, name: str, count: int, blanks: float = 0.15) -> Path:
    """Simulated patients with outcomes, and with this share of the optional cells blank."""
    condition = get_condition(name)
    cells = format_values(condition.example_rows(count, 2027), table_fields(condition))
    random = np.random.default_rng(2027)
    for field in condition.inputs:
        if field.name in cells and not field.required:
            cells[field.name] = cells[field.name].mask(random.random(count) < blanks, "")
    cells.insert(0, "id", [f"{number:07d}" for number in range(count)])
    path = folder / f"{name}-{count}.csv"
    cells.to_csv(path, index=False)
    return path


def risks(folder: Path, count: int) -> Path:
    """Distinct risks, and outcomes drawn from them."""
    random = np.random.default_rng(2027)
    risk = random.beta(1.5, 3, count)
    path = folder / f"risks-{count}.csv"
    frame = pd.DataFrame({"risk": risk, "outcome": random.binomial(1, risk)})
    frame.to_csv(path, index=False)
    return path
