"""From text to risks: the one path behind the calculators, the cohort page and `score`."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.columns import match_columns
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import Table
from prognostica.data.values import parse_answers, parse_table
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.model import RISKS, Explanation, RiskModel

DECIMALS = 6
MAIN_DRIVERS = 3
BATCH_ROWS = 16_000


@dataclass(frozen=True)
class Rows:
    """A table as a condition understands it."""

    values: pd.DataFrame
    """Parsed and derived values of every row."""
    problems: pd.DataFrame
    """`row`, `field` and `cause` of all that bars a risk, in row order."""
    overlooked: pd.DataFrame | None = None
    """The same of unreadable cells that the model has no use for. They are taken as unknown."""

    @property
    def usable(self) -> np.ndarray:
        """Which rows can be scored."""
        usable = np.ones(len(self.values), dtype=bool)
        usable[self.problems["row"].to_numpy()] = False
        return usable

    def part(self, start: int, stop: int) -> "Rows":
        """The rows between two positions, on their own index."""
        first, last = self.problems["row"].to_numpy().searchsorted([start, stop])
        problems = self.problems.iloc[first:last]
        return Rows(self.values.iloc[start:stop], problems.assign(row=problems["row"] - start))


@dataclass(frozen=True)
class Scores:
    """The result for every row of a table."""

    rows: Rows
    results: pd.DataFrame

    def beside(self, table: Table, frame: pd.DataFrame | None = None) -> pd.DataFrame:
        """The input's columns, then the results. `frame` is what the table was made from."""
        start = self.results.index[0] if len(self.results) else 0
        cells = (table.cells if frame is None else frame).iloc[start : start + len(self.results)]
        # An earlier run's `risk` must not be mistaken for this one's.
        taken = set(self.results.columns)
        given = table.headers if frame is None else frame.columns
        headers = [f"{name}_input" if name in taken else name for name in given]
        parts = [cells.set_axis(headers, axis=1).set_axis(self.results.index), self.results]
        scored = pd.concat(parts, axis=1).set_axis(cells.index)
        scored.attrs["typed"] = table.typed
        return scored


@dataclass(frozen=True)
class Patient:
    """One form's answers and what came of them. Without a result, `prediction` is empty."""

    values: pd.DataFrame
    """One row."""
    missing: tuple[str, ...]
    """Required fields that are blank."""
    problems: Mapping[str, str]
    """Causes by field name; the name is "" where no one field is at fault."""
    prediction: Mapping[str, float]
    explanation: Explanation | None
    assumed: tuple[str, ...] = ()
    """Blank fields that the model took from others. `values` holds what it took them to be."""

    @cached_property
    def row(self) -> dict[str, Any]:
        """`values` by column name."""
        return dict(zip(self.values.columns, self.values.to_numpy(dtype=object)[0], strict=True))


def read_rows(
    condition: Condition,
    table: Table,
    match: Mapping[str, str] | None = None,
    conventions: Conventions | None = None,
    used: Container[str] | None = None,
) -> Rows:
    """Parse a table and apply the condition's eligibility. `used` is the model's inputs."""
    if match is None:
        match = match_columns(list(table.cells.columns), condition.inputs)
    parsed = parse_table(table, condition.inputs, match)
    values, barred = _interpret(condition, parsed.values, conventions or {})
    later = pd.DataFrame(barred, columns=parsed.problems.columns).astype({"row": int})
    idle = parsed.problems["field"].isin([] if used is None else idle_fields(condition, used))
    unread = parsed.problems[~idle]
    # What is derived from an unreadable value would only repeat its problem.
    later = later[(later["field"] != "") | ~later["row"].isin(unread["row"])]
    problems = pd.concat([unread, later]).sort_values("row", kind="stable")
    return Rows(values, problems.reset_index(drop=True), parsed.problems[idle])


def idle_fields(condition: Condition, used: Container[str]) -> list[str]:
    """The inputs that neither move a model's risk nor decide who may have one."""
    if any(field.kind is Kind.TEXT and field.name in used for field in condition.fields):
        return []  # Any other input may change how a name is understood.
    gates = {name for rule in condition.eligibility for name in (rule.field, rule.unless_known)}
    return [
        field.name
        for field in condition.fields
        if not (field.name in used or field.name in gates or field.required)
        and field.kind is not Kind.TEXT
    ]


def score_table(
    condition: Condition,
    table: Table,
    model: RiskModel,
    match: Mapping[str, str] | None = None,
    conventions: Conventions | None = None,
    explain: bool = False,
) -> Scores:
    """Each row's risk and interval, or its problem. No row is dropped or moved."""
    rows = read_rows(condition, table, match, conventions, model.inputs)
    return score_rows(condition, rows, model, explain)


def score_rows(
    condition: Condition,
    rows: Rows,
    model: RiskModel,
    explain: bool = False,
    at_most: int | None = None,
) -> Scores:
    """As `score_table`, for rows that have been read. `at_most` so many are explained."""
    usable, index = rows.values[rows.usable], rows.values.index
    predicted = model.predict(usable) if len(usable) else pd.DataFrame(columns=RISKS, dtype=float)
    results = predicted[RISKS].astype(float).round(DECIMALS).reindex(index)
    results["problem"] = _problem_text(rows)
    shares = [
        name for name in reversed(list(condition.shares)) if name in predicted or not len(usable)
    ]
    if shares:
        rounded = _round_keeping_sum(predicted.reindex(columns=shares))
        results = results.join(rounded[shares[::-1]])
    found = rows.values[[*condition.findings, *condition.answers]]
    results = results.join(found.astype(dict.fromkeys(found.select_dtypes("category"), "str")))
    if condition.conclude:
        for name, column in condition.conclude(model, usable).reindex(index).items():
            results[name] = results[name].fillna(column) if name in results else column
    results["evidence"] = model.evidence.label
    if explain and len(usable):
        results = results.join(_explanation_columns(model.explain(usable.iloc[:at_most])))
    return Scores(rows, results)


def score_batches(
    condition: Condition, rows: Rows, model: RiskModel, explain: bool = False
) -> Iterator[Scores]:
    """As `score_rows`, a run of rows at a time. Every run has the same columns."""
    count = len(rows.values)
    if count <= BATCH_ROWS:
        yield score_rows(condition, rows, model, explain)
        return
    # A run in which no row has a risk would otherwise lack the explanation's columns.
    first = int(rows.usable.argmax())
    like = score_rows(condition, rows.part(first, first + 1), model, explain).results
    texts = dict.fromkeys(like.select_dtypes("str"), "str")
    for start in range(0, count, BATCH_ROWS):
        scores = score_rows(condition, rows.part(start, start + BATCH_ROWS), model, explain)
        yield Scores(scores.rows, scores.results.reindex(columns=like.columns).astype(texts))


def score_patient(
    condition: Condition,
    answers: Mapping[str, str],
    model: RiskModel,
    conventions: Conventions | None = None,
) -> Patient:
    """Score one form, given the text of its answers by field name."""
    parsed, problems = parse_answers(answers, condition.inputs)
    missing = tuple(
        field.name
        for field in condition.inputs
        if field.required
        and field.name not in problems
        and (parsed[field.name] == "" or pd.isna(parsed[field.name]))
    )
    values, barred = _interpret(condition, pd.DataFrame([parsed]), conventions or {})
    unread = bool(missing or problems)
    # The first cause found for a field is the most basic.
    problems |= {name: cause for _, name, cause in reversed(barred) if name or not unread}
    if missing or problems:
        return Patient(values, missing, problems, {}, None)
    assumed = {
        name: values[column]
        for name, column in model.stand_ins.items()
        if pd.isna(parsed[name]) and values[column].notna().all()
    }
    values = values.assign(**assumed)
    prediction = model.predict(values).iloc[0].to_dict()
    return Patient(values, (), {}, prediction, model.explain(values), tuple(assumed))


def not_counted(condition: Condition, model: RiskModel, given: Container[str]) -> list[Field]:
    """The findings among those `given` that do not move this model's risk."""
    return [
        field
        for field in condition.fields
        if field.name in given and field.name not in model.inputs and field.kind is not Kind.TEXT
    ]


def _interpret(
    condition: Condition, values: pd.DataFrame, conventions: Conventions
) -> tuple[pd.DataFrame, list[tuple[int, str, str]]]:
    """Values with the derived ones added, and the (row, field, cause) of each barred row."""
    derived = condition.derive(values, conventions)
    barred: list[tuple[int, str, str]] = []
    if "problem" in derived:
        causes = derived.pop("problem").to_numpy(dtype=object, na_value="")
        barred += [(row, "", causes[row]) for row in np.flatnonzero(causes).tolist()]
    values = pd.concat([values.drop(columns=derived.columns, errors="ignore"), derived], axis=1)
    for criterion in condition.eligibility:
        answers = values[criterion.field].to_numpy(dtype=float)
        outside = ~np.isnan(answers) & ~criterion.accepts(answers)
        if criterion.unless_known:
            outside &= values[criterion.unless_known].isna().to_numpy()
        barred += [
            (row, criterion.field, criterion.reason) for row in np.flatnonzero(outside).tolist()
        ]
    for rule in condition.contradictions:
        at_fault = np.flatnonzero(rule.holds(values)).tolist()
        barred += [(row, rule.field, rule.reason) for row in at_fault]
    return values, barred


def _problem_text(rows: Rows) -> pd.api.extensions.ExtensionArray:
    names, causes = (rows.problems[column].astype("str") for column in ("field", "cause"))
    phrases = pa.table({"text": (names + ": ").where(names != "", "") + causes})["text"]
    ends = rows.problems["row"].to_numpy().searchsorted(np.arange(len(rows.values) + 1))
    by_row = pa.LargeListArray.from_arrays(ends, phrases.combine_chunks())
    return pd.array(pc.binary_join(by_row, pa.scalar("; ", phrases.type)), dtype="str")


def _round_keeping_sum(parts: pd.DataFrame) -> pd.DataFrame:
    running = parts.to_numpy(dtype=float).cumsum(axis=1).round(DECIMALS)
    rounded = np.diff(running, axis=1, prepend=0).round(DECIMALS) + 0.0
    return pd.DataFrame(rounded, index=parts.index, columns=parts.columns)


def _explanation_columns(explanation: Explanation) -> pd.DataFrame:
    effects = explanation.contributions
    parts = effects.add_prefix("effect: ")
    parts.insert(0, "baseline", explanation.baseline)
    columns = _round_keeping_sum(parts)
    columns.insert(0, "main_drivers", _main_drivers(effects))
    return columns


def _main_drivers(effects: pd.DataFrame) -> pd.Series:
    """The largest effects in percentage points, as "Age +12; Sex -3"."""
    points = np.rint(effects.to_numpy(dtype=float) * 100).astype(int).clip(-100, 100)
    order = np.argsort(-np.abs(effects.to_numpy()), axis=1, kind="stable")[:, :MAIN_DRIVERS]
    phrases = pa.array(
        [f"; {name} {size:+d}" if size else "" for name in effects for size in range(-100, 101)],
        pa.large_string(),
    )
    codes = order * 201 + np.take_along_axis(points, order, axis=1) + 100
    # The first is the largest, so where it is too small to name, so are the rest.
    first, *rest = codes.T
    texts = [pc.utf8_slice_codeunits(phrases, 2).take(first), *map(phrases.take, rest)]
    joined = pc.binary_join_element_wise(*texts, pa.scalar("", phrases.type))
    return pd.Series(pd.array(joined, dtype="str"), index=effects.index)
