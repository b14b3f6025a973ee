"""What a model is to be developed from: a table's columns, as a condition with no model yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np

from prognostica.data.columns import header_score, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind, Level
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.data.values import header_legend
from prognostica.models.core.condition import Condition, Outcome
from prognostica.models.core.follow_up import DAYS_IN, follow_up_field
from prognostica.models.core.model import Evidence
from prognostica.models.core.saved.case_mix import MAX_FIELDS
from prognostica.models.core.saved.declaration import declare
from prognostica.models.core.saved.features import Features
from prognostica.models.core.scoring import read_rows
from prognostica.models.training.centres import with_centres
from prognostica.models.training.methods import available_methods
from prognostica.models.training.predictors import (
    Predictor,
    check_for_leaks,
    declare_predictors,
    field_name,
    without_rare,
)
from prognostica.models.training.regression import spline_knots
from prognostica.models.training.sample_size import SampleSize
from prognostica.models.training.update import SEED
from prognostica.models.validation.cohort import PATIENT_ID, Cohort, select_cohort
from prognostica.models.validation.named_columns import find_header
from prognostica.models.validation.outcome_column import listed, read_outcome_column

ALGORITHMS = ("xgboost", "random_forest")
UNPLANNED = Condition(
    name="develop",
    title="A new model",
    evidence=Evidence("local", "Developed from a table", "It was fitted to a user's own patients."),
    fields=(),
    outcome=Outcome(Field("outcome", "Outcome", Kind.YES_NO), "Outcome"),
)
"""What a table is for until its columns have been chosen."""


@dataclass(frozen=True)
class Plan:
    """The columns by the names that the user gave, and how to read them."""

    outcome: str
    predictors: Sequence[str]
    time: str | None = None
    horizon: float | None = None
    time_unit: str | None = None
    centre: str | None = None
    patient: str | None = None
    events: Sequence[str] = ()
    non_events: Sequence[str] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    title: str = ""

    @property
    def fields(self) -> list[Field]:
        """A field for each column, by which to find a table's header."""
        names = (self.outcome, self.time, self.centre, self.patient, *self.predictors)
        return [Field(name, name, Kind.TEXT) for name in dict.fromkeys(names) if name]


@dataclass(frozen=True)
class Study:
    """A table read by a plan, and what can be said before any model is fitted."""

    cohort: Cohort
    predictors: list[Predictor]
    notes: list[str]
    """How the table was read."""

    @classmethod
    def of(cls, table: Table, plan: Plan) -> Study:
        """Refuses a plan from which no sound model can come."""
        roles = _roles(table, plan)
        outcome, meanings = _outcome(table, plan, roles)
        match = {outcome.field.name: roles["outcome"]}
        if outcome.time:
            match[outcome.time.name] = roles["follow-up time"]
        if identity := roles.get("patient ID"):
            match[PATIENT_ID.name] = identity
        predictors = find_predictors(table, plan.predictors, plan.kinds, roles, list(match))
        table, notes = without_rare(table, predictors)
        match |= {one.field.name: one.header for one in predictors}
        title = " ".join(plan.title.split())[:100] or f"Risk of {outcome.label}"
        try:
            declared = declare(
                title=title,
                fields=[one.field for one in predictors],
                outcome=outcome,
                evidence=UNPLANNED.evidence,
            )
        except ValueError as error:
            raise InputError(f"These columns cannot make a model: {error}.") from error
        condition = replace(declared, algorithms=ALGORITHMS)
        cohort = select_cohort(condition, table, match, read_rows(condition, table, match))
        if centre := roles.get("centre"):
            cohort = with_centres(cohort, table, centre)
        available_methods(cohort)
        cohort = replace(cohort, notes=cohort.notes + check_for_leaks(cohort, condition.fields))
        notes += [f'Read "{one.header}" as {one.kind}: {one.reading}.' for one in predictors]
        return cls(cohort, predictors, [meanings, *notes])

    @cached_property
    def sample_size(self) -> SampleSize:
        """Whether there are enough patients for every term that the regression may use."""
        cases = self.cohort.take(self.cohort.first)
        features = Features.fit(cases.values, cases.condition.fields, SEED)
        parameters = len(features.source) + len(spline_knots(features)[0])
        share = None if cases.time is None else float(cases.event.mean())
        return SampleSize.of(len(cases), parameters, cases.event_rate, share)


def find_predictors(
    table: Table,
    names: Sequence[str],
    kinds: Mapping[str, str],
    roles: Mapping[str, str],
    taken: Sequence[str],
) -> list[Predictor]:
    """The named columns as fields. None may be a column that has one of the other `roles`."""
    headers = [find_header(table, name) for name in names]
    if not 0 < len(headers) <= MAX_FIELDS:
        raise InputError(f"Choose from 1 to {MAX_FIELDS} predictors.")
    for role, header in roles.items():
        if header in headers:
            raise InputError(f'"{header}" is the {role}, so it cannot be a predictor too.')
    chosen = {find_header(table, name): kind for name, kind in kinds.items()}
    return declare_predictors(table, headers, chosen, taken)


def unit_named_in(header: str) -> str | None:
    """The unit of time that a header names, if any."""
    return next((unit for unit in DAYS_IN if unit in words(header).split()), None)


def _roles(table: Table, plan: Plan) -> dict[str, str]:
    named = {
        "outcome": plan.outcome,
        "follow-up time": plan.time,
        "centre": plan.centre,
        "patient ID": plan.patient,
    }
    roles = {role: find_header(table, name) for role, name in named.items() if name}
    if len(set(roles.values())) < len(roles):
        raise InputError("The outcome, the time, the centre and any ID must be different columns.")
    spare = [header for header in table.cells if header not in roles.values()]
    ids = [header for header in spare if header_score([header], [PATIENT_ID])]
    if len(ids) > 1 and not plan.patient:
        raise InputError(f'"{ids[0]}" and "{ids[1]}" could both be the patient ID. Name the one.')
    return ({"patient ID": ids[0]} if ids else {}) | roles


def _outcome(table: Table, plan: Plan, roles: Mapping[str, str]) -> tuple[Outcome, str]:
    """The outcome in the table's own words, and a note of what each was taken to mean."""
    header = roles["outcome"]
    event, _ = read_outcome_column(table, header, [], plan.events, plan.non_events)
    label = " ".join(header.split())[:60]
    declared = Field(field_name(header), label, Kind.YES_NO, aliases=(" ".join(header.split()),))
    no, yes = (table.cells[header][event == code].str.strip() for code in (0, 1))
    if not np.array_equal(parse_column(table, header, declared)[0], event, equal_nan=True):
        legend = header_legend(header)
        levels = tuple(
            Level(name, name.capitalize(), tuple(legend.get(t, t).strip() for t in cells.unique()))
            for name, cells in (("no", no), ("yes", yes))
        )
        declared = replace(declared, kind=Kind.CHOICE, levels=levels)
    note = f"Counted as the outcome: {listed(yes)}. Counted as no outcome: {listed(no)}."
    timing = _timing(plan, roles.get("follow-up time"), declared.name)
    if timing:
        unit = timing["time"].unit
        label += f" within {plan.horizon:g} {unit}" if unit else f" by time {plan.horizon:g}"
    return Outcome(declared, label, opposite="Without this outcome", **timing), note


def _timing(plan: Plan, header: str | None, outcome: str) -> dict[str, Any]:
    if header is None and plan.horizon is None:
        return {}
    if header is None or plan.horizon is None:
        raise InputError("A column of follow-up time and a horizon go together: give both.")
    if not (isfinite(plan.horizon) and plan.horizon > 0):
        raise InputError("The horizon must be a time above 0, in the unit of the time column.")
    time = Field(field_name(header, [outcome]), "Follow-up", Kind.NUMBER, minimum=0)
    if unit := plan.time_unit or unit_named_in(header):
        if unit not in DAYS_IN:
            raise InputError(f"The unit of time must be one of {', '.join(DAYS_IN)}.")
        time = follow_up_field(unit)
    # A bare "time" in a later table says nothing of its unit.
    named = (" ".join(header.split()), *(alias for alias in time.aliases if time.unit in alias))
    return {"time": replace(time, aliases=named), "horizon": float(plan.horizon)}
