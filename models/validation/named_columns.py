"""Validating where the user names the columns of risks and outcomes, and no condition is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prognostica.data.cells import Column
from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition, Grouping, Outcome
from prognostica.models.core.follow_up import DAYS_IN, follow_up_field, time_fields
from prognostica.models.core.model import Evidence
from prognostica.models.validation.cohort import (
    CONTRADICTORY,
    PATIENT_ID,
    Cohort,
    gather,
    id_text,
    is_simulated,
)
from prognostica.models.validation.outcome_column import listed, read_outcome_column, timed_outcome
from prognostica.models.validation.patients import case_codes
from prognostica.models.validation.provenance import FITTED_SCORE, read_tested, tested_column
from prognostica.models.validation.time_column import stated_horizon, timed_by, with_follow_up
from prognostica.models.validation.validate import Validation, validate

MAX_RESAMPLES = 100_000


@dataclass(frozen=True)
class NamedColumns:
    """The columns by the names that the user gave, and how to read them."""

    risks: Sequence[str]
    outcome: str
    patient: str | None = None
    percent: bool = False
    events: Sequence[str] = ()
    non_events: Sequence[str] = ()
    time: str | None = None
    horizon: float | None = None
    entry: str | None = None

    @property
    def fields(self) -> list[Field]:
        """A field for each, by which to find a table's header."""
        names = (*self.risks, self.outcome, self.patient, self.time, self.entry)
        return [_column(name) for name in names if name]

    def validate(
        self, table: Table, known: Sequence[Condition], threshold: float, resamples: int
    ) -> Validation:
        """The outcome may be in the words of a `known` condition. A refusal is raised."""
        if not 0 < threshold < 1:
            raise InputError("The threshold must lie between 0 and 1: for 20%, write 0.2.")
        if not 0 <= resamples <= MAX_RESAMPLES:
            raise InputError(f"The number of resamples must be from 0 to {MAX_RESAMPLES:,}.")
        if not self.risks:
            raise InputError("Name a column of risks.")
        headers = [find_header(table, field.name) for field in self.fields]
        if len(set(headers)) < len(headers):
            raise InputError(
                "Each risk, the outcome, and any ID or time must be different columns."
            )
        risks, outcome = headers[: len(self.risks)], headers[len(self.risks)]
        named_id = [find_header(table, self.patient)] if self.patient else []
        faults = np.full(len(table.cells), "", dtype=object)
        faults[list(table.faults)] = list(table.faults.values())
        # A row of totals must not decide how the patients' rows are read.
        cells = {name: Column.of(table.cells[name].mask(table.faulty, "")) for name in headers}
        table = replace(table, cells=table.cells.with_columns(cells))
        columns = {risk: read_tested(table, risk, self.percent) for risk in risks}
        blank = np.any([np.isnan(one.risk) for one, _ in columns.values()], axis=0)
        causes = np.max([problems for _, problems in columns.values()], axis=0)
        events, unusable = read_outcome_column(table, outcome, known, self.events, self.non_events)
        reasons = np.select(
            [
                faults != "",
                causes != "",
                blank & _contradictory(table, known),
                blank,
            ],
            [faults, "risk could not be read", CONTRADICTORY, "no risk given"],
            unusable,
        )
        declared, match = self._follow_up(table, outcome, known)
        read = pd.DataFrame({"event": events, "level": events, "left_out": reasons})
        read = with_follow_up(read, declared, table, match)
        reasons = read["left_out"].to_numpy()
        cohort = _cohort(table, risks, declared, named_id, read)
        tested = {
            risk: tested_column(table, risk, one, cohort.cases).take(reasons == "")
            for risk, (one, _) in columns.items()
        }
        validation = validate(cohort, tested, threshold, resamples)
        if not validation.parts:
            raise InputError(validation.cohort.refusal or _nothing_left(validation.cohort))
        used = validation.cohort
        notes = list(table.notes)
        for code, meaning in ((1, "the outcome"), (0, "no outcome")):
            if len(rows := used.values.index[used.level == code]):
                notes.append(f"Counted as {meaning}: {listed(table.cells[outcome][rows])}.")
        notes += _time_notes(table, declared, match, headers)
        if causes.any():
            notes.append(f"Among the risks, {causes[np.flatnonzero(causes)[0]]}.")
        return replace(validation, read_as=tuple(notes))

    def _follow_up(
        self, table: Table, header: str, known: Sequence[Condition]
    ) -> tuple[Outcome, dict[str, str]]:
        """The outcome with any horizon, and the headers of its columns."""
        outcome = Outcome(Field(header, header, Kind.YES_NO), header)
        if self.horizon is not None and not 0 < self.horizon < np.inf:
            raise InputError("The horizon must be a time above 0.")
        if usual := timed_outcome(table, header, known):
            outcome = replace(outcome, time=usual.time, horizon=usual.horizon, entry=usual.entry)
        elif stated := stated_horizon(header):
            outcome = replace(outcome, time=follow_up_field(stated[1]), horizon=stated[0])
        fields = [*time_fields(outcome), *filter(None, [outcome.entry])]
        match = _usual_columns(table, fields, self.time)
        time = find_header(table, self.time) if self.time else None
        if self.horizon and not time:
            time = next(
                (match[one.name] for one in time_fields(outcome) if one.name in match), None
            )
        if time:
            outcome, match = timed_by(outcome, match, time, self.horizon)
        elif self.horizon or (self.entry and not match):
            raise InputError("Name the column of follow-up time too, with --time.")
        if self.entry and outcome.time:
            entry = Field("entry", "Entry", Kind.NUMBER, outcome.time.unit, 0)
            outcome = replace(outcome, entry=entry)
            match[entry.name] = find_header(table, self.entry)
        return outcome, match | {header: header}


def _usual_columns(table: Table, fields: list[Field], named: str | None) -> dict[str, str]:
    """With a time named, it does not matter that several other columns could be one."""
    headers = list(table.cells)
    if named:
        timed = [field for field in fields if field.name.startswith("follow_up")]
        headers = [one for one in headers if not match_columns([one], timed)]
    return match_columns(headers, fields)


def _time_notes(
    table: Table, outcome: Outcome, match: dict[str, str], used: list[str]
) -> list[str]:
    """Which columns gave the follow-up, or else that one could have."""
    if read := [f'"{match[one.name]}"' for one in time_fields(outcome) if one.name in match]:
        entry = match.get(outcome.entry.name) if outcome.entry else None
        return [
            f"Follow-up is from {' and '.join(read)}"
            + (f', starting at "{entry}".' if entry else ".")
        ]
    fields = [follow_up_field(unit) for unit in DAYS_IN]
    return [
        f'"{header}" looks like follow-up time, but was not used. '
        "If anyone was last seen before the horizon, this is biased: give --time and --horizon."
        for header in table.cells
        if header not in used and match_columns([header], fields)
    ][:1]


def _cohort(
    table: Table, risks: list[str], declared: Outcome, named_id: list[str], read: pd.DataFrame
) -> Cohort:
    outcome = declared.field.name
    others = [header for header in table.cells if header not in (*risks, outcome)]
    # With an ID named, it does not matter that several other columns could be one.
    usual = [header for header in others if match_columns([header], [PATIENT_ID])]
    identity = named_id[0] if named_id else match_columns(usual, [PATIENT_ID]).get(PATIENT_ID.name)
    # Carriers of one variant share its score, so they are one test of the model.
    by_name = not named_id and {"hgvs", "in_training"} <= set(table.cells)
    names = tuple(name for name in ("gene", "hgvs") if name in table.cells)
    grouping = Grouping("variant", names) if by_name else Grouping()
    return gather(
        _unknown_condition(declared, grouping),
        table,
        read,
        pd.DataFrame(
            {name: case_codes(id_text(table, name)) for name in grouping.columns}, table.cells.index
        ),
        outcome_header=outcome,
        id_header=identity,
        trust_id=bool(named_id),
        simulated=any(is_simulated(table, {PATIENT_ID.name: one}) for one in usual + named_id),
    )


def _unknown_condition(outcome: Outcome, grouping: Grouping) -> Condition:
    return Condition(
        name="unknown",
        title=outcome.label,
        evidence=Evidence("local", "Your own risks", "They came with the table."),
        fields=(),
        outcome=outcome,
        grouping=grouping,
    )


def _contradictory(table: Table, known: Sequence[Condition]) -> np.ndarray:
    """Marks the rows to which `score` gave no risk because their answers contradict each other."""
    if "problem" not in table.cells:
        return np.zeros(len(table.cells), dtype=bool)
    codes, problems = table.cells["problem"].factorize()
    reasons = [rule.reason for condition in known for rule in condition.contradictions]
    return np.array([any(reason in text for reason in reasons) for text in problems])[codes]


def _nothing_left(cohort: Cohort) -> str:
    why = "; ".join(f"{count:,} with {reason}" for reason, count in cohort.left_out.items())
    remedy = " Score the file again with the built-in model." * (FITTED_SCORE in cohort.left_out)
    return f"No row has both a risk and an outcome: {why}.{remedy}"


def _column(name: str) -> Field:
    return Field(name, name, Kind.TEXT)


def find_header(table: Table, name: str) -> str:
    """The column with exactly this name, or else the one that differs only in its spelling."""
    if name in table.cells and f"{name} [2]" not in table.cells:
        return name
    if match := match_columns(list(table.cells), [_column(name)]):
        return match[name]
    found = listed(pd.Series(table.cells.columns), most=30)
    raise InputError(f'No column is named "{name}". The columns are {found}.')
