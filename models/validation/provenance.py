"""Where risks came from, and what that allows their figures to show."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition
from prognostica.models.metrics.summary import as_ranks
from prognostica.models.validation.risk_column import read_risks, read_score

FITTED_SCORE = "a training variant, which has no held-out score here"
_OUR_RISKS = ("risk", "p_severe", "risk_low", "risk_high")
_HELD_OUT = "held_out_risk"
_SIZE = re.compile(r"(\d[\d,]*) (?:\w+ )?patients")
_LOCAL_LABEL = re.compile(r"Local model, from ([\d,]+) (simulated )?")


@dataclass(frozen=True)
class Reservation:
    """A caution that the figures themselves cannot reveal."""

    text: str
    decisive: bool = False
    """Whether it rules out any conclusion."""


SIMULATED_ROWS = Reservation(
    "These rows are simulated, so this is a demonstration and not a validation.", decisive=True
)


@dataclass(frozen=True)
class Tested:
    """One model's risks, by row. None is the fitted score of a variant that ours trained on."""

    risk: np.ndarray
    trained: np.ndarray
    """Marks the built-in model's training variants. Their risks are held out, or else NaN."""
    reservations: tuple[Reservation, ...] = ()
    probabilities: bool = True
    """Without this it is a points score or a marker, which only ranks patients."""

    def take(self, rows: np.ndarray) -> Tested:
        """Some of the rows, by position or mask."""
        return replace(self, risk=self.risk[rows], trained=self.trained[rows])


def about_local_model(*, simulated: bool, same_size: bool) -> tuple[Reservation, ...]:
    """For a model whose own rows are unknown. `same_size` is true if it had as many as these."""
    overlap = (
        "The local model was fitted to a table of just this size, so these may be its own rows, "
        "which would flatter it."
        if same_size
        else "This tests the local model only if none of these rows was used to fit it."
    )
    invented = Reservation("The local model was fitted to simulated rows, not to real patients.")
    return (*[invented] * simulated, Reservation(overlap, decisive=same_size))


def about_developed(condition: Condition, cases: int) -> tuple[Reservation, ...]:
    """For a model that was developed on a table, which may have been this one."""
    size = _SIZE.search(condition.evidence.label)
    if not (condition.evidence.kind == "local" and size and size[1] == f"{cases:,}"):
        return ()
    text = (
        f"“{condition.title}” was developed on a table of just this size, so these may be its own "
        "rows, which would flatter it."
    )
    return (Reservation(text, decisive=True),)


def read_tested(table: Table, header: str, percent: bool = False) -> tuple[Tested, np.ndarray]:
    """A column of risks or scores as it stands, and each cell's problem if it has one."""
    untrained = np.zeros(len(table.cells), dtype=bool)
    if score := read_score(table, header, percent):
        return Tested(as_ranks(score[0]), untrained, probabilities=False), score[1]
    risk, causes = read_risks(table, header, percent)
    return Tested(risk, untrained), causes


def tested_column(table: Table, header: str, read: Tested, cases: int) -> Tested:
    """A column's risks, allowing for what `score` wrote beside them if they are its own."""
    if not read.probabilities:
        return read
    cells, risk = table.cells, read.risk
    # Scoring a scored file again puts this after the names of the earlier results.
    run = "_input" if header.endswith("_input") else ""
    trained = np.zeros(len(risk), dtype=bool)
    if not (header.removesuffix(run) in (*_OUR_RISKS, _HELD_OUT) or _is_copy(cells, risk)):
        return Tested(risk, trained)
    if f"in_training{run}" in cells:
        trained = cells[f"in_training{run}"].str.strip().str.lower().eq("yes").to_numpy()
        held_out = np.full(len(risk), np.nan)
        if _HELD_OUT + run in cells and not header.startswith(("risk_low", "risk_high")):
            held_out = read_risks(table, _HELD_OUT + run)[0]
        if header != _HELD_OUT + run:
            risk = np.where(trained & ~np.isnan(risk), held_out, risk)
    labels = cells[f"evidence{run}"].unique() if f"evidence{run}" in cells else []
    if not (local := [found for label in labels if (found := _LOCAL_LABEL.match(label))]):
        return Tested(risk, trained)
    reservations = about_local_model(
        simulated=any(found[2] for found in local),
        same_size=any(found[1] == f"{cases:,}" for found in local),
    )
    return Tested(risk, trained, reservations)


def _is_copy(cells: pd.DataFrame, risk: np.ndarray) -> bool:
    """Whether these are the risks that `score` wrote, perhaps rounded, under another header."""
    known = ~np.isnan(risk)
    return any(
        np.allclose(pd.to_numeric(cells[name], errors="coerce")[known], risk[known], atol=0.0051)
        for name in ("risk", "p_severe")
        if name in cells
    )
