"""From text to risks: the one path behind the calculators, the cohort page and `score`."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.ahead import map_ahead
from prognostica.data.cells import ALL_ROWS, TEXT
from prognostica.data.columns import match_columns
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import Parser, list_problems, repeated
from prognostica.data.tables import Table
from prognostica.data.values import parse_answers
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.model import RISKS, Explanation, RiskModel

DECIMALS = 6
MAIN_DRIVERS = 3
BATCH_ROWS = 16_000
_THREADS = 2


@dataclass(frozen=True)
class Rows:
    """A table, or a run of its rows, as a condition understands it."""

    values: pd.DataFrame
    """Parsed and derived values, indexed by position in the table."""
    problems: pd.DataFrame
    """`row` (its position among these), `field` and `cause` of all that bars a risk, by row."""
    overlooked: pd.DataFrame | None = None
    """The same of unreadable cells that the model has no use for. They are taken as unknown."""

    @property
    def start(self) -> int:
        """The position in the table of the first of these rows."""
        return int(self.values.index[0]) if len(self.values) else 0

    @property
    def usable(self) -> np.ndarray:
        """Which rows can be scored."""
        usable = np.ones(len(self.values), dtype=bool)
        usable[self.problems["row"].to_numpy()] = False
        return usable


@dataclass(frozen=True)
class Scores:
    """The result for every row of a table."""

    rows: Rows
    compact: pd.DataFrame
    """The results, in which text that repeats may be categories."""

    @cached_property
    def results(self) -> pd.DataFrame:
        """Numbers and plain text."""
        return self.compact.astype(dict.fromkeys(self.compact.select_dtypes("category"), "str"))

    def beside(
        self, table: Table, frame: pd.DataFrame | None = None, *, compact: bool = False
    ) -> pd.DataFrame:
        """The input's columns, then the results. `frame` is what the table was made from.

        `compact` leaves categories as they are, which a file is quicker to write from.
        """
        results = self.compact if compact else self.results
        rows = slice(self.rows.start, self.rows.start + len(results))
        cells = table.cells.frame(rows=rows, compact=compact) if frame is None else frame.iloc[rows]
        # An earlier run's `risk` must not be mistaken for this one's.
        taken = set(results.columns)
        given = table.headers if frame is None else frame.columns
        headers = [f"{name}_input" if name in taken else name for name in given]
        parts = [cells.set_axis(headers, axis=1), results.set_axis(cells.index)]
        scored = pd.concat(parts, axis=1)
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


class RowReader:
    """A table whose columns have been judged, from which any run of rows can be read."""

    def __init__(
        self,
        condition: Condition,
        table: Table,
        match: Mapping[str, str] | None = None,
        conventions: Conventions | None = None,
        used: Container[str] | None = None,
    ) -> None:
        """`used` is the model's inputs."""
        if match is None:
            match = match_columns(list(table.cells), condition.inputs)
        self.condition, self._conventions = condition, conventions or {}
        self._count, self._parser = len(table.cells), Parser(table, condition.inputs, match)
        self._idle = [] if used is None else idle_fields(condition, used)
        self._named: tuple[pd.DataFrame, np.ndarray] | None = None
        # A name is slow to read, and may be judged by the table's other names.
        if any(field.kind is Kind.TEXT for field in condition.inputs):
            first, codes = self._parser.distinct_rows()
            derived = condition.derive(self._parser.values(first), self._conventions)
            texts = dict.fromkeys(derived.select_dtypes("str"), "category")
            self._named = derived.astype(texts), codes

    def read(self, rows: slice = ALL_ROWS) -> Rows:
        """Parse these rows and apply the condition's eligibility."""
        parsed = self._parser.parse(rows)
        if self._named:
            distinct, codes = self._named
            derived = distinct.take(codes[rows]).set_axis(parsed.values.index)
        else:
            derived = self.condition.derive(parsed.values, self._conventions)
        values, barred = _interpret(self.condition, parsed.values, derived)
        if not barred and parsed.problems.empty:
            return Rows(values, parsed.problems, parsed.problems)
        later = list_problems(barred)
        idle = parsed.problems["field"].isin(self._idle)
        unread = parsed.problems[~idle]
        # What is derived from an unreadable value would only repeat its problem.
        later = later[(later["field"] != "") | ~later["row"].isin(unread["row"])]
        problems = pd.concat([unread, later]).sort_values("row", kind="stable")
        return Rows(values, problems.reset_index(drop=True), parsed.problems[idle])

    def runs(self) -> list[slice]:
        """Every row, a batch at a time. A table with no rows has one empty run."""
        return [slice(at, at + BATCH_ROWS) for at in range(0, max(self._count, 1), BATCH_ROWS)]


def read_rows(
    condition: Condition,
    table: Table,
    match: Mapping[str, str] | None = None,
    conventions: Conventions | None = None,
    used: Container[str] | None = None,
) -> Rows:
    """Every row of a table at once. `used` is the model's inputs."""
    return RowReader(condition, table, match, conventions, used).read()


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
    marked, index = rows.usable, rows.values.index
    usable = rows.values if marked.all() else rows.values[marked]
    predicted = model.predict(usable) if len(usable) else pd.DataFrame(columns=RISKS, dtype=float)
    results = dict(predicted[RISKS].astype(float).round(DECIMALS).reindex(index).items())
    results["problem"] = _problem_text(rows)
    shares = [
        name for name in reversed(list(condition.shares)) if name in predicted or not len(usable)
    ]
    if shares:
        rounded = _round_keeping_sum(predicted.reindex(columns=shares)).reindex(index)
        results |= {name: rounded[name] for name in reversed(shares)}
    results |= {name: rows.values[name] for name in (*condition.findings, *condition.answers)}
    if condition.conclude:
        for name, column in condition.conclude(model, usable).reindex(index).items():
            if name in results:
                column = results[name].astype(column.dtype).fillna(column)
            results[name] = column
    results["evidence"] = pd.Categorical.from_codes(
        np.zeros(len(index), np.int8), [model.evidence.label]
    )
    if explain and len(usable):
        explained = _explanation_columns(model.explain(usable.iloc[:at_most]))
        results |= explained.reindex(index).items()
    return Scores(rows, pd.DataFrame(results, index, copy=False))


def score_batches(reader: RowReader, model: RiskModel, explain: bool = False) -> Iterator[Scores]:
    """As `score_rows`, a run of rows at a time. Every run has the same columns."""
    runs = reader.runs()
    # A run in which no row has a risk would otherwise lack the explanation's columns.
    for first in runs:
        if (rows := reader.read(first)).usable.any():
            break
    like = score_rows(reader.condition, rows, model, explain)

    def score(run: slice) -> Scores:
        if run == first:
            return like
        scores = score_rows(reader.condition, reader.read(run), model, explain)
        if scores.rows.usable.any():
            return scores
        columns = like.compact.iloc[:0].reindex(scores.compact.index)
        return Scores(scores.rows, columns.assign(**scores.compact))

    yield from map_ahead(score, runs, _THREADS)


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
    values = pd.DataFrame([parsed])
    values, barred = _interpret(condition, values, condition.derive(values, conventions or {}))
    unread = bool(missing or problems)
    # The first cause found for a field is the most basic.
    problems |= {
        name: cause if isinstance(cause, str) else cause[0]
        for _, name, cause in reversed(barred)
        if name or not unread
    }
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
    condition: Condition, values: pd.DataFrame, derived: pd.DataFrame
) -> tuple[pd.DataFrame, list[tuple[np.ndarray, str, Any]]]:
    """Values with the derived ones added, and the barred rows as `list_problems` takes them."""
    barred: list[tuple[np.ndarray, str, Any]] = []
    if "problem" in derived:
        causes = derived.pop("problem")
        rows = np.flatnonzero(causes.notna() & (causes != ""))
        barred.append((rows, "", causes.iloc[rows].astype("str").array))
    values = pd.concat([values.drop(columns=derived.columns, errors="ignore"), derived], axis=1)
    for criterion in condition.eligibility:
        answers = values[criterion.field].to_numpy(dtype=float)
        outside = ~np.isnan(answers) & ~criterion.accepts(answers)
        if criterion.unless_known:
            outside &= values[criterion.unless_known].isna().to_numpy()
        barred.append((np.flatnonzero(outside), criterion.field, criterion.reason))
    for rule in condition.contradictions:
        barred.append((np.flatnonzero(rule.holds(values)), rule.field, rule.reason))
    return values, [found for found in barred if len(found[0])]


def _problem_text(rows: Rows) -> pd.api.extensions.ExtensionArray:
    if rows.problems.empty:
        return repeated("", len(rows.values))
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
    shares = effects.to_numpy(dtype=float)
    order = np.argsort(-np.abs(shares), axis=1, kind="stable")[:, :MAIN_DRIVERS]
    points = np.rint(np.take_along_axis(shares, order, axis=1) * 100).astype(int).clip(-100, 100)
    phrases, codes = _driver_phrases(tuple(effects)), order * 201 + points + 100
    # The first is the largest, so where it is too small to name, so are the rest.
    first, *rest = codes.T
    texts = [pc.utf8_slice_codeunits(phrases, 2).take(first), *map(phrases.take, rest)]
    joined = pc.binary_join_element_wise(*texts, pa.scalar("", phrases.type))
    return pd.Series(pd.array(joined, dtype="str"), index=effects.index)


@lru_cache(maxsize=16)
def _driver_phrases(names: tuple[str, ...]) -> pa.Array:
    sizes = range(-100, 101)
    return pa.array(
        [f"; {name} {size:+d}" if size else "" for name in names for size in sizes], TEXT
    )
