"""The rows of a table that can test or train a model, and what became of the others."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition
from prognostica.models.core.outcomes import UNREADABLE, are_stray, read_outcomes, table_fields
from prognostica.models.core.scoring import Rows
from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.validation.patients import case_codes, find_patients, linked, patient_ids
from prognostica.models.validation.time_column import (
    FAULT,
    overlooked_time,
    stated_horizon,
    with_follow_up,
)

PATIENT_ID = Field(
    "patient_id",
    "Patient ID",
    Kind.TEXT,
    aliases=(
        *("patient", "patient number", "patient no", "patient code", "pt id", "pat id", "pid"),
        *("subject id", "subject", "participant id", "participant", "mrn", "hospital number"),
        *("nhs number", "case id", "record id", "study id", "id"),
    ),
    help="Any text. Rows with the same ID count as one patient.",
)
CONTRADICTORY = "answers that contradict each other"
LOST = "Of those, last seen before the horizon"
_UNTIMED = (
    "No follow-up time was read, so every outcome is taken to be that at the horizon. If anyone "
    "was last seen earlier, or had the outcome later, match the column of follow-up time."
)
_AT_LAST_CONTACT = ("status", "event")
_STATUS_ALONE = (
    '"{}" is usually the state at last contact, which says nothing without the follow-up time. '
    "Match that column, or name it in a typed-in model's time_column and time_unit. If everyone "
    'was followed to the horizon, rename the column "outcome".'
)
SIMULATED_ID = "simulated-"
"""Example files begin every ID with this, so that their results are labelled wherever they go."""


def cohort_fields(condition: Condition) -> tuple[Field, ...]:
    """Every column that a centre's table may hold."""
    return (PATIENT_ID, *table_fields(condition))


@dataclass(frozen=True)
class Cohort:
    """Rows with a risk and a settled outcome. `values` is indexed by position in the table."""

    condition: Condition
    values: pd.DataFrame
    event: np.ndarray
    """1 for the outcome by the horizon. With `time`, 0 includes those who were lost before it."""
    level: np.ndarray
    """The code of the recorded outcome, which may be finer than `event`."""
    patient: np.ndarray
    """Equal for rows of one patient."""
    case: np.ndarray
    """Equal for rows of one patient, or one variant."""
    group: np.ndarray
    """Equal for rows that must share a fold."""
    lines: np.ndarray
    """Each row's number, as a spreadsheet shows it."""
    lines_left_out: dict[str, list[int]]
    """The numbers of the table's other rows, by reason."""
    patients_left_out: dict[str, int]
    simulated: bool
    notes: list[str]
    """What was found about IDs and identical rows."""
    counted_by: str = ""
    """The header by which rows were found to be one case, if it was that alone."""
    time: np.ndarray | None = None
    """Each row's follow-up, cut at the outcome's horizon, if the table has any."""
    entry: np.ndarray | None = None
    """When each row was first seen, if any was after time 0."""
    overlooked: str = ""
    """The header of a follow-up time that the outcome needs, but whose unit is not known."""
    fault: str = ""
    """What is wrong with the table as a whole."""

    def __len__(self) -> int:
        return len(self.event)

    @property
    def follow_up(self) -> FollowUp | None:
        """What the metrics need to allow for censoring."""
        outcome = self.condition.outcome
        if self.time is None or not (outcome.time and outcome.horizon):
            return None
        return FollowUp(self.time, outcome.horizon, self.entry, outcome.time.unit)

    @property
    def lost(self) -> np.ndarray:
        """Marks the rows last seen before the horizon, without the outcome."""
        follow_up = self.follow_up
        return follow_up.lost(self.event) if follow_up else np.zeros(len(self), dtype=bool)

    @property
    def weight(self) -> np.ndarray:
        """Each row's weight at the horizon: 0 if it was lost, and 1 for all if none was."""
        follow_up = self.follow_up
        return follow_up.weights(self.event) if follow_up else np.ones(len(self))

    @property
    def event_rate(self) -> float:
        """The share of rows with the outcome: with follow-up, Kaplan-Meier's."""
        return float(np.average(self.event, weights=self.weight))

    @property
    def left_out(self) -> dict[str, int]:
        """How many of the table's rows are not here, by reason."""
        return {reason: len(lines) for reason, lines in self.lines_left_out.items()}

    @property
    def noun(self) -> str:
        """What the cases are."""
        return f"{'simulated ' * self.simulated}{self.condition.grouping.noun}s"

    @property
    def basis(self) -> str:
        """What a figure rests on, short enough for a chart."""
        whom = self.noun if self.simulated else f"real {self.noun} from your table"
        return f"{self.cases:,} {whom}"

    @property
    def flow(self) -> list[tuple[str, int]]:
        """What became of the table's rows."""
        steps = [("Rows in the table", len(self) + sum(self.left_out.values()))]
        steps += [(f"Left out: {reason}", count) for reason, count in self.left_out.items()]
        steps += [
            ("Rows analysed", len(self)),
            ("Of those, with the outcome", int(self.event.sum())),
        ]
        if self.lost.any():
            steps.append((LOST, int(self.lost.sum())))
        if self.cases < len(self):
            steps.append((f"Different {self.noun} among them", self.cases))
        return steps

    @property
    def first(self) -> np.ndarray:
        """Marks each case's first row."""
        return ~pd.Index(self.case).duplicated()

    @property
    def cases(self) -> int:
        """The number of different patients or variants."""
        return int(self.first.sum())

    @property
    def repeated(self) -> np.ndarray | None:
        """`case`, if any has several rows: intervals must then resample whole cases."""
        return self.case if self.cases < len(self) else None

    @property
    def events(self) -> int:
        """The number of cases whose first row has the outcome."""
        return int(self.event[self.first].sum())

    @property
    def others(self) -> int:
        """The number of cases whose first row is known not to have had the outcome."""
        return self.cases - self.events - int(self.lost[self.first].sum())

    @property
    def rarer(self) -> int:
        """The number of cases in the smaller class, which sets what can be learnt."""
        return min(self.events, self.others)

    @property
    def refusal(self) -> str:
        """Why nothing may be validated, trained or reported, if so."""
        if self.fault:
            return self.fault
        if not are_stray(contradictory := self.left_out.get(CONTRADICTORY, 0), len(self)):
            return (
                f"The answers contradict each other in {contradictory:,} rows, and leaving so many "
                "out would bias every figure. A column may hold something else, such as the latest "
                "age for the age at assessment: correct it or leave it out."
            )
        if self.overlooked:
            return (
                f'"{self.overlooked}" looks like follow-up time, and ignoring it would bias every '
                "figure. Match it to the follow-up field for its unit, or name it follow_up_days, "
                "follow_up_months or follow_up_years. If it is something else, remove it."
            )
        faults = {why: count for why, count in self.left_out.items() if why.startswith(FAULT)}
        if not are_stray(sum(faults.values()), len(self)):
            found = "; ".join(f"{count:,} with {why}" for why, count in faults.items())
            return (
                f"Leaving out so many rows would bias every figure: {found}. Give each patient's "
                "time to the outcome or to last contact, in the column for its unit."
            )
        if are_stray(unreadable := self.left_out.get(UNREADABLE, 0), len(self)):
            return follow_up.shortfall(self.event) if (follow_up := self.follow_up) else ""
        levels = ", ".join(level.name for level in self.condition.outcome.field.choices)
        return (
            f"The outcome could not be read in {unreadable:,} rows, and leaving so many out would "
            f"bias every figure. Write each as one of {levels}, or leave it blank if it is unknown."
        )

    def count_patients(self, rows: np.ndarray) -> int:
        """How many patients these rows are, or how many cases if those are fewer."""
        return min(len(pd.unique(codes[rows])) for codes in (self.patient, self.case))

    def without(self, reasons: np.ndarray) -> Cohort:
        """The rows whose reason is "". The others are counted as left out."""
        gone = {str(why): reasons == why for why in pd.unique(reasons[reasons != ""])}
        return replace(
            self.take(reasons == ""),
            lines_left_out=self.lines_left_out
            | {why: self.lines[rows].tolist() for why, rows in gone.items()},
            patients_left_out=self.patients_left_out
            | {why: self.count_patients(rows) for why, rows in gone.items()},
        )

    def take(self, rows: np.ndarray) -> Cohort:
        """Some of the rows, by position or mask."""
        return replace(
            self,
            values=self.values.iloc[rows],
            event=self.event[rows],
            level=self.level[rows],
            patient=self.patient[rows],
            case=self.case[rows],
            group=self.group[rows],
            lines=self.lines[rows],
            time=None if self.time is None else self.time[rows],
            entry=None if self.entry is None else self.entry[rows],
        )


def select_cohort(
    condition: Condition, table: Table, match: Mapping[str, str], rows: Rows | None
) -> Cohort:
    """Keep the usable rows whose outcome is known. Without `rows`, no predictor is read."""
    outcome = condition.outcome.field
    if outcome.name not in match:
        raise InputError(f"No column is named {outcome.name}, which holds the outcome.")
    outcomes = with_follow_up(
        read_outcomes(condition, table, match), condition.outcome, table, match
    )
    reasons = outcomes["left_out"].to_numpy(dtype=object, copy=True)
    if rows:
        criteria = {criterion.reason for criterion in condition.eligibility}
        ineligible = rows.problems["row"][rows.problems["cause"].isin(criteria)]
        reasons[~rows.usable] = condition.grouping.unscorable
        contradictions = {rule.reason for rule in condition.contradictions}
        contradictory = rows.problems["row"][rows.problems["cause"].isin(contradictions)]
        reasons[contradictory.to_numpy()] = CONTRADICTORY
        reasons[ineligible.to_numpy()] = "outside the group that the model is for"
    reasons[list(table.faults)] = "not one patient's row"
    cohort = gather(
        condition,
        table,
        outcomes.assign(left_out=reasons),
        rows.values if rows else table.cells.frame([]),
        outcome_header=match[outcome.name],
        id_header=match.get(PATIENT_ID.name),
        simulated=is_simulated(table, match),
    )
    untimed = condition.outcome.horizon and cohort.time is None
    if untimed and condition.declared and match[outcome.name].lower() in _AT_LAST_CONTACT:
        return replace(cohort, fault=_STATUS_ALONE.format(match[outcome.name]))
    overlooked = overlooked_time(condition.outcome, table, match)
    if untimed and not (cohort.simulated or stated_horizon(match[outcome.name])):
        return replace(cohort, notes=[*cohort.notes, _UNTIMED], overlooked=overlooked)
    if overlooked:
        return replace(cohort, notes=[*cohort.notes, _UNTIMED])
    return cohort


def gather(
    condition: Condition,
    table: Table,
    outcomes: pd.DataFrame,
    values: pd.DataFrame,
    *,
    outcome_header: str,
    id_header: str | None,
    simulated: bool,
    trust_id: bool = False,
) -> Cohort:
    """The rows that `outcomes` does not leave out, and which of them are one case.

    `outcomes` is as `read_outcomes` gives it. `values` has no columns where no predictor was read.
    """
    reasons, event = outcomes["left_out"].to_numpy(dtype=object), outcomes["event"].to_numpy()
    kept = reasons == ""
    values, ids = values[kept], id_text(table, id_header)
    ids, notes = (ids, []) if trust_id else patient_ids(ids, id_header or "", event)
    everyone, keys = case_codes(ids), list(condition.grouping.columns)
    patient = everyone[kept]
    if keys and set(keys) <= set(values):
        case = values.groupby(keys).ngroup().to_numpy()
        group, counted_by = linked(case, patient), " and ".join(keys)
    else:
        predictors = values.filter([field.name for field in condition.fields])
        if predictors.columns.empty:
            predictors = comparable_cells(table, [outcome_header, id_header])[kept]
        found = find_patients(patient, predictors, event[kept])
        case = patient = found.patient
        group, notes = found.group, notes + found.notes
        counted_by = id_header if id_header and (ids != "").any() and not found.copies else ""
    gone = {reason: reasons == reason for reason, _ in Counter(reasons[~kept]).most_common()}
    return Cohort(
        condition,
        values,
        event[kept].astype(int),
        outcomes["level"].to_numpy()[kept].astype(int),
        patient,
        case,
        group,
        table.lines[kept],
        {reason: table.lines[rows].tolist() for reason, rows in gone.items()},
        {reason: len(pd.unique(everyone[rows])) for reason, rows in gone.items()},
        simulated,
        notes,
        counted_by,
        outcomes["time"].to_numpy()[kept] if "time" in outcomes else None,
        outcomes["entry"].to_numpy()[kept] if np.any(outcomes.get("entry", 0)) else None,
    )


def is_simulated(table: Table, match: Mapping[str, str]) -> bool:
    """Whether any row came from an example file."""
    header = match.get(PATIENT_ID.name)
    return bool(header and table.cells[header].str.match(rf"\s*{SIMULATED_ID}", case=False).any())


def id_text(table: Table, header: str | None) -> pd.Series:
    """Each row's text in this column in lower case, or "" if it has none."""
    ids = pd.Series("", index=table.cells.index, dtype="str")
    if header is not None:
        ids[:] = parse_column(table, header, PATIENT_ID)[0]
    return ids.str.lower()


def comparable_cells(table: Table, apart_from: list[str | None]) -> pd.DataFrame:
    """The cells in which a copied row would match its original: not a row number, for one."""
    cells = table.cells.frame(header for header in table.cells if header not in apart_from)
    numbers = [name for name, text in cells.items() if text.is_unique and _is_label(text)]
    return cells.drop(columns=numbers)


def _is_label(text: pd.Series) -> bool:
    """A measurement that differs in every row shows that none is a copy. A label does not."""
    return not text.str.fullmatch(r"\s*-?\d*[.,]\d+\s*%?").any()
