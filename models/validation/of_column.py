"""Validating a table's column of risks against its column of outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table, read_file
from prognostica.models.metrics import wording
from prognostica.models.metrics.discrimination import auc_interval
from prognostica.models.metrics.summary import DEFAULT_RESAMPLES
from prognostica.models.validation.assessment import Assessment
from prognostica.models.validation.cohort import (
    PATIENT_ID,
    comparable_cells,
    id_text,
    is_simulated,
    read_ids,
)
from prognostica.models.validation.outcome_column import listed, read_outcome_column
from prognostica.models.validation.patients import case_codes, find_patients
from prognostica.models.validation.provenance import FITTED_SCORE, Tested, tested_column
from prognostica.models.validation.risk_column import read_risks

MAX_RESAMPLES = 100_000
_LINES_SHOWN = 5


@dataclass(frozen=True)
class Validation:
    """The metrics of the usable rows, and an account of the others."""

    assessment: Assessment
    rows: int
    left_out: dict[str, list[int]]
    """The lines left out, by reason."""
    notes: tuple[str, ...]
    """How the table was read."""

    def to_json(self) -> dict[str, Any]:
        """The metrics, the counts of rows and the sentences of the text form."""
        summary = self.assessment.summary()
        return summary.to_json() | {
            "rows": self.rows,
            "left_out": self.rows - summary.n,
            "left_out_reasons": {reason: len(lines) for reason, lines in self.left_out.items()},
            "notes": list(self.notes),
            "cautions": self.assessment.cautions,
            "conclusions": self.assessment.conclusions,
        }

    def to_text(self) -> str:
        """A report to read in a terminal."""
        summary = self.assessment.summary()
        lines = [f"Used {summary.n:,} of {self.rows:,} rows; {summary.events:,} had the outcome."]
        for reason, numbers in self.left_out.items():
            more = ", ..." * (len(numbers) > _LINES_SHOWN)
            where = f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_LINES_SHOWN]))}"
            lines.append(f"Left out {len(numbers):,}: {reason} ({where}{more}).")
        lines += self.notes
        for caution in self.assessment.cautions:
            lines += ["", fill(caution, 88)]
        flagging = f"Flagging a risk of {wording.threshold_text(summary.threshold)} or more"
        for title, metrics in (("Overall", wording.OVERALL), (flagging, wording.AT_THRESHOLD)):
            lines += ["", f"{title}, with 95% intervals"]
            lines += [
                f"  {wording.METRICS[metric].label:<29}{wording.figure_text(summary, metric)}"
                for metric in metrics
            ]
        if conclusions := self.assessment.conclusions:
            lines += ["", fill(" ".join(conclusions), 88)]
        # A plain hyphen survives any terminal's encoding.
        return "\n".join(lines).replace("−", "-")


def validate_file(
    path: Path,
    risk: str,
    outcome: str,
    *,
    threshold: float = 0.5,
    resamples: int = DEFAULT_RESAMPLES,
    percent: bool = False,
    events: Sequence[str] = (),
    non_events: Sequence[str] = (),
    patient: str | None = None,
) -> Validation:
    """`risk`, `outcome` and `patient` name columns. Rows of one patient are resampled together."""
    if not 0 < threshold < 1:
        raise InputError("The threshold must lie between 0 and 1: for 20%, write 0.2.")
    if not 0 <= resamples <= MAX_RESAMPLES:
        raise InputError(f"The number of resamples must be from 0 to {MAX_RESAMPLES:,}.")
    names = [risk, outcome, *([patient] if patient else [])]
    table = read_file(path, [_column(name) for name in names])
    risk, outcome, *named_id = headers = [_header(table, name) for name in names]
    if len(set(headers)) < len(headers):
        raise InputError("The risk, the outcome and any ID must be different columns.")
    faults = np.full(len(table.cells), "", dtype=object)
    faults[list(table.faults)] = list(table.faults.values())
    # A row of totals must not decide how the patients' rows are read.
    cells = table.cells.copy()
    cells.loc[faults != "", headers] = ""
    sound = replace(table, cells=cells)
    risks, causes = read_risks(sound, risk, percent)
    outcomes, unusable = read_outcome_column(sound, outcome, events, non_events)
    others = [header for header in cells if header not in (risk, outcome)]
    # With an ID named, it does not matter that several other columns could be one.
    usual = [header for header in others if match_columns([header], [PATIENT_ID])]
    identity = named_id[0] if named_id else match_columns(usual, [PATIENT_ID]).get(PATIENT_ID.name)
    measurable = ~np.isnan(risks) & (unusable == "")
    cases, found = _cases(table, outcome, outcomes, measurable, identity, named=bool(named_id))
    tested = tested_column(sound, risk, risks, len(pd.unique(cases[measurable])))
    reasons = np.select(
        [faults != "", causes != "", np.isnan(risks), np.isnan(tested.risk)],
        [faults, "risk could not be read", "no risk given", FITTED_SCORE],
        unusable,
    )
    used = reasons == ""
    left_out = {
        reason: table.lines[reasons == reason].tolist() for reason in pd.unique(reasons[~used])
    }
    if not used.any():
        why = "; ".join(f"{len(lines):,} with {reason}" for reason, lines in left_out.items())
        remedy = " Score the file again with the built-in model." * (FITTED_SCORE in left_out)
        raise InputError(f"No row has both a risk and an outcome: {why}.{remedy}")
    notes = list(table.notes)
    for code, meaning in ((1, "the outcome"), (0, "no outcome")):
        if (rows := used & (outcomes == code)).any():
            notes.append(f"Counted as {meaning}: {listed(cells[outcome][rows])}.")
    if causes.any():
        notes.append(f"Among the risks, {causes[np.flatnonzero(causes)[0]]}.")
    tested, cases = tested.take(used), cases[used]
    assessment = Assessment.of(
        outcomes[used],
        {risk: tested},
        path.name,
        threshold,
        groups=cases if len(pd.unique(cases)) < len(cases) else None,
        simulated=any(is_simulated(table, {PATIENT_ID.name: one}) for one in usual + named_id),
        resamples=resamples,
    )
    notes += found.notes
    if assessment.groups is not None:
        notes.append(
            f"These rows are {assessment.interval_size:,} {found.noun}. Intervals allow for that."
        )
    if tested.trained.any():
        notes.append(_apart(outcomes[used], tested))
    return Validation(assessment, len(cells), left_out, tuple(notes))


class _Counted(NamedTuple):
    noun: str
    notes: list[str]


def _cases(
    table: Table,
    outcome: str,
    outcomes: np.ndarray,
    rows: np.ndarray,
    identity: str | None,
    *,
    named: bool,
) -> tuple[np.ndarray, _Counted]:
    """A code for each row's patient or variant. An ID that the user `named` is not doubted."""
    if not named and {"hgvs", "in_training"} <= set(table.cells):
        # Carriers of one variant share its score, so they are one test of the model.
        return case_codes(id_text(table, "hgvs")), _Counted('variants, going by "hgvs"', [])
    ids, notes = (id_text(table, identity), []) if named else read_ids(table, identity, outcomes)
    cases = case_codes(ids)
    cells = comparable_cells(table, [outcome, identity])
    # Nothing is cross-validated here, so a row that merely could be a copy changes nothing.
    found = replace(find_patients(cases[rows], cells[rows], outcomes[rows]), twins=0)
    cases[rows] = found.patient
    by_id = (ids != "").any() and not found.copies
    return cases, _Counted(
        "patients" + f', going by "{identity}"' * bool(by_id), notes + found.notes
    )


def _column(name: str) -> Field:
    return Field(name, name, Kind.TEXT)


def _header(table: Table, name: str) -> str:
    """The column with exactly this name, or else the one that differs only in its spelling."""
    if name in table.cells and f"{name} [2]" not in table.cells:
        return name
    if match := match_columns(list(table.cells), [_column(name)]):
        return match[name]
    found = listed(pd.Series(table.cells.columns), most=30)
    raise InputError(f'No column is named "{name}". The columns are {found}.')


def _apart(outcome: np.ndarray, tested: Tested) -> str:
    risk, trained = tested.risk, tested.trained
    parts = [
        f"The model was trained on the variants in {trained.sum():,} of these rows, so their "
        "held-out scores were used."
    ]
    for rows, name in ((trained, "those"), (~trained, f"the {(~trained).sum():,} new to it")):
        if rows.any():
            parts.append(f"AUC on {name}: {auc_interval(outcome[rows], risk[rows]).text('.3f')}.")
    return " ".join(parts)
