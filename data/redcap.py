"""REDCap's exports: the data dictionary, checkboxes, and a record that is spread over rows."""

import html
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prognostica.data.cells import Column
from prognostica.data.codings import Coding
from prognostica.data.columns import checkbox, match_columns, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.limits import LIMITS
from prognostica.data.mapping import Dictionary, Variable
from prognostica.data.sheets import is_filled
from prognostica.data.statistical import CATALOGUE, read_statistical, statistical_format
from prognostica.data.tables import Table, read_table

MAX_DICTIONARY_BYTES = 20_000_000
MISSING_CODES = ("NI", "INV", "UNK", "NASK", "ASKU", "NAV", "NAVU", "MSK", "NA", "NP")
RAW_EXPORT = "This looks like a raw REDCap export, whose data dictionary explains its codes."
JOINED = "not a row to score: its values were joined to the record's other rows"
OTHER_EVENT = "not a row to score: it is from another event"
DIFFERING = "the record has several different values in its other rows"

_EVENT = ("redcap_event_name", "Event Name")
_INSTRUMENT = ("redcap_repeat_instrument", "Repeat Instrument")
_LAYOUT = {words(name) for name in (*_EVENT, *_INSTRUMENT)}
_STATUS = re.compile(r".+_complete|Complete\?(?: \[\d+\])?", re.IGNORECASE)
_FILLED_IN = ("1", "2", "unverified", "complete")
_TICKED, _UNTICKED = ("1", "checked"), ("0", "unchecked")
_NOT_KNOWN = {"unknown", "not known", "not reported", "not asked", "no information", "missing"}
# The names of the downloaded dictionary, then those of the API's.
_DICTIONARY = tuple(
    Field(name, label, Kind.TEXT)
    for name, label in (
        ("field_name", "Variable / Field Name"),
        ("form_name", "Form Name"),
        ("field_type", "Field Type"),
        ("field_label", "Field Label"),
        ("select_choices_or_calculations", "Choices, Calculations, OR Slider Labels"),
    )
)


def read_dictionary(content: bytes, filename: str) -> dict[str, Variable]:
    """The entry of each column of a raw export. A checkbox has a column for each choice.

    A SAS catalogue serves too. Its entries are under the names of formats: see `by_header`.
    """
    if statistical_format(content) == CATALOGUE:
        try:
            formats = read_statistical(content, LIMITS)[1]["labels"]
        except InputError as error:
            raise InputError(f"Cannot read {filename}: it is damaged.") from error
        return {name: Variable(labels=labels) for name, labels in formats.items()}
    cells = read_table(content, filename, _DICTIONARY).cells
    match = match_columns(list(cells), _DICTIONARY)
    if lacking := [field.label for field in _DICTIONARY if field.name not in match]:
        raise InputError(f'{filename} is not a REDCap data dictionary: it has no "{lacking[0]}".')
    found = {}
    for row in cells.frame(match[field.name] for field in _DICTIONARY).itertuples(index=False):
        name, form, kind, label, choices = (cell.strip() for cell in row)
        pairs = (choice.partition(",") for choice in re.split(r"\||\n", choices))
        labels = {code.strip(): _plain(text) for code, comma, text in pairs if comma}
        if kind == "checkbox":
            for code, text in labels.items():
                column = f"{name}___{re.sub('[^a-z0-9]', '_', code.lower())}"
                found[column] = Variable(f"{_plain(label)} (choice={text})", form)
        else:
            fixed = {"yesno": {"0": "No", "1": "Yes"}, "truefalse": {"0": "False", "1": "True"}}
            coded = labels if kind in ("radio", "dropdown") else fixed.get(kind, {})
            found[name] = Variable(_plain(label), form, coded)
    return found


def with_dictionary(table: Table, dictionary: Dictionary) -> Table:
    """The table with its columns' titles and labels, and with REDCap's missing-data codes."""
    if not dictionary and not is_export(table):
        return table
    entries = {header: dictionary[header] for header in table.cells if header in dictionary}
    if dictionary and not entries:
        note = "The dictionary describes none of the columns: it is for a raw export."
        return replace(with_dictionary(table, {}), notes=(*table.notes, note))
    identity = record_column(table) or table.cells.columns[0]
    labels = {header: entry.labels for header, entry in entries.items() if entry.labels}
    return replace(
        table,
        labels={**table.labels, **labels},
        missing={
            header: {*table.missing.get(header, ()), *MISSING_CODES} - set(labels.get(header, ()))
            for header in table.cells
            if header != identity
        },
        codings={header: Coding(entry.title) for header, entry in entries.items()},
    )


def is_export(table: Table) -> bool:
    """Whether the headers are REDCap's."""
    headers = list(table.cells)
    return words(headers[0]) == "record id" or any(
        words(header) in (*_LAYOUT, "complete ?") or _question(header) for header in headers
    )


def record_column(table: Table) -> str:
    """The header of the record's ID, or "" if no record is spread over rows."""
    headers = list(table.cells)
    layout = [words(header) in _LAYOUT for header in headers]
    named = [header for header in headers if words(header) == "record id"]
    if named and any(layout):
        return str(named[0])
    # REDCap writes these straight after the ID. Elsewhere, the first column may be anything.
    is_id = any(layout[1:2]) or (any(layout) and "id" in words(headers[0]).split())
    return str(headers[0]) if is_id and not layout[0] else ""


def by_header(dictionary: Dictionary, table: Table) -> Dictionary:
    """The entries under the table's own spelling of each variable, as in capitals from SAS.

    A format's entry goes to every column that has the format.
    """
    if formatted := {h: dictionary[one] for h, one in table.formats.items() if one in dictionary}:
        return formatted
    spelt = {words(header): header for header in table.cells if header not in dictionary}
    return {
        name if name in table.cells else spelt.get(words(name), name): entry
        for name, entry in dictionary.items()
        if name in table.cells or not name.endswith(".")
    }


def needs_dictionary(table: Table) -> bool:
    """Whether this is a raw export, whose codes only its dictionary explains."""
    return not any(coding.title for coding in table.codings.values()) and any(
        header in (_EVENT[0], _INSTRUMENT[0]) or "___" in header or header.endswith("_complete")
        for header in map(str.lower, table.cells)
    )


def events(table: Table) -> list[str]:
    """The events of a longitudinal project."""
    return [event for event in _column(table, _EVENT).unique() if event]


def settle_checkboxes(table: Table, dictionary: Dictionary, read: Collection[str]) -> Table:
    """Blank the boxes among `read` that nobody saw: REDCap exports those as unticked too.

    An unticked box is no if another of its list is ticked, or if its form was filled in.
    """
    headers, lists = list(table.cells), dict[tuple[str, str], list[str]]()
    for at, header in enumerate(headers):
        if question := _question(header):
            status = next(filter(_STATUS.fullmatch, headers[at:]), "")
            if header in dictionary:
                own = f"{dictionary[header].form}_complete"
                status = next((h for h in headers if h.lower() == own.lower()), own)
            lists.setdefault((question, status), []).append(header)
    settled, notes = {}, []
    for (question, status), boxes in lists.items():
        if not set(boxes) & set(read):
            continue
        cells = {box: table.cells[box].str.strip().str.lower() for box in boxes}
        choices = {box: _choice(box, dictionary) for box in boxes}
        # An export may hold a ticked box's own label, and nothing for an unticked one.
        ticks = {
            box: cells[box].isin([*_TICKED, choices[box].lower()]) & ~cells[box].isin(_UNTICKED)
            for box in boxes
        }
        seen = pd.DataFrame(ticks).any(axis=1)
        if status in headers:
            seen |= table.cells[status].str.strip().str.lower().isin(_FILLED_IN)
        elif boxes[0] in dictionary:
            form = dictionary[boxes[0]].form
            others = [h for h in headers[1:] if h in dictionary and dictionary[h].form == form]
            seen |= np.any([_filled(table, h) for h in others if not _question(h)], axis=0)
        for box in boxes:
            if words(choices[box]) in _NOT_KNOWN or choices[box].upper() in MISSING_CODES:
                seen &= ~ticks[box]
        unseen = pd.Series(False, index=table.cells.index)
        for box in set(boxes) & set(read):
            unticked = cells[box].isin(_UNTICKED)
            unseen |= unticked & ~seen
            text = table.cells[box].str.strip().mask(ticks[box], "yes").mask(unticked & ~seen, "")
            settled[box] = Column.of(
                text if unticked.any() else text.mask(seen & (text == ""), "no")
            )
        if unseen.any():
            notes.append(
                f'"{question}" is unknown in {_rows(unseen.sum())} with no box ticked and no sign '
                "that the form was filled in."
            )
    return replace(table, cells=table.cells.with_columns(settled), notes=(*table.notes, *notes))


@dataclass(frozen=True)
class _Layout:
    """Codes for each row's record, its event within that, and its kind: event and instrument."""

    record: np.ndarray
    visit: np.ndarray
    event: np.ndarray
    instrument: np.ndarray
    kind: np.ndarray


def join_records(
    table: Table, written: Table, predictors: Sequence[str], others: Sequence[str], event: str
) -> Table:
    """Give the rows that are to be scored what their record holds in its other rows.

    No row is dropped: one that only lends its values gets a fault that says so. A predictor is
    never taken from a later event, unless it is among `others`, as the outcome is.
    """
    if event and event not in events(table):
        raise InputError(f'No row is from the event "{event}", which the mapping names.')
    if not record_column(table) or not predictors:
        return table
    layout, names = _layout(table), _column(table, _EVENT)
    headers = list(dict.fromkeys([*predictors, *others]))
    filled = {header: _filled(table, header) for header in headers}
    within = (names == event).to_numpy() if event else np.ones(len(names), dtype=bool)
    scored = _rows_to_score(layout, [filled[header] for header in predictors], within)
    cells, codings, taken = {}, dict(table.codings), []
    for header in headers:
        # A blank where the question was asked is that visit's own unknown.
        asked = np.isin(layout.kind, layout.kind[_filled(written, header)])
        if not (wanted := scored & ~asked).any():
            continue
        column = table.cells[header].str.strip()
        known = filled[header] & ~column.isin(table.missing.get(header, ())).to_numpy()
        # What is asked at several events changes between them, and stays with its own.
        lasting = header in others or len(np.unique(layout.event[asked])) == 1
        groups = [(layout.visit, True), *[(layout.record, header in others)] * lasting]
        lent = _lend(column, known, wanted, groups)
        cells[header] = Column.of(lent)
        codings[header] = replace(codings.get(header, Coding()), refusals={DIFFERING})
        if (lent != column).any():
            taken.append(header)
    faults = dict.fromkeys(np.flatnonzero(~scored & within).tolist(), JOINED)
    faults |= dict.fromkeys(np.flatnonzero(~within).tolist(), OTHER_EVENT)
    notes = []
    if faults:
        notes.append(
            f"This REDCap export has {_rows(scored.sum())} to score, from "
            f"{len(np.unique(layout.record[scored])):,} records, and {_rows(len(faults))} of "
            "other forms or events."
        )
    if taken:
        notes.append(f"Taken from another row of the same record: {', '.join(taken)}.")
    return replace(
        table,
        cells=table.cells.with_columns(cells),
        codings=codings,
        faults=faults | dict(table.faults),
        notes=(*table.notes, *notes),
    )


def _layout(table: Table) -> _Layout:
    ids = table.cells[record_column(table)].str.strip()
    record = np.where(ids == "", len(ids) + np.arange(len(ids)), ids.factorize()[0])
    event = _column(table, _EVENT).factorize()[0]
    repeating = _column(table, _INSTRUMENT)
    instrument = np.where(repeating == "", 0, repeating.factorize()[0] + 1)
    visit, kind = record * (event.max() + 1) + event, event * (instrument.max() + 1) + instrument
    return _Layout(record, visit, event, instrument, kind)


def _rows_to_score(layout: _Layout, filled: list[np.ndarray], within: np.ndarray) -> np.ndarray:
    """The rows at which the predictors were assessed, and one at least of each record."""

    def fullest(groups: np.ndarray, rows: np.ndarray) -> int:
        held = np.concatenate([np.unique(groups[rows & column]) for column in filled])
        return int(np.bincount(held, minlength=1).argmax())

    # Of the repeating instruments, the one with most predictors. With none, the plain rows.
    own = layout.instrument == fullest(layout.instrument, within & (layout.instrument > 0))
    recurring = [column for column in filled if len(np.unique(layout.event[own & column])) > 1]
    if recurring:
        scored = within & own & np.any(recurring, axis=0)
    else:
        scored = within & own & (layout.event == fullest(layout.event, within & own))
    # An event without that instrument is still a visit if it holds what other events hold too.
    plain = layout.instrument == 0
    again = [column for column in filled if (own & column).any()]
    if again and not plain[own].any():
        scored |= (
            within & plain & np.any(again, axis=0) & ~np.isin(layout.visit, layout.visit[scored])
        )
    left = np.flatnonzero(within & ~np.isin(layout.record, layout.record[scored]))
    left = left[np.argsort(-np.sum(filled, axis=0)[left], kind="stable")]
    scored[left[np.unique(layout.record[left], return_index=True)[1]]] = True
    return np.asarray(scored)


def _lend(
    column: pd.Series,
    known: np.ndarray,
    wanted: np.ndarray,
    groups: Sequence[tuple[np.ndarray, bool]],
) -> pd.Series:
    """Fill the wanted cells from the first group that can, each with whether later rows count."""
    codes, distinct = column.factorize()
    texts = pd.array([*distinct, DIFFERING], dtype="str")
    found, rows, wanted = codes.copy(), np.arange(len(codes)), wanted.copy()
    for group, any_row in groups:
        lenders = pd.DataFrame({"group": group, "code": codes, "row": rows})[known]
        # A group's first value holds from its row on, and a second one spoils it from there on.
        values = lenders.drop_duplicates(["group", "code"])
        turn = values.groupby("group").cumcount()
        first, second = (values[turn == n].set_index("group").reindex(group) for n in (0, 1))
        reach = len(rows) if any_row else rows
        lent = wanted & (first["row"].to_numpy() < reach)
        spoilt = second["row"].to_numpy() < reach
        found[lent] = np.where(spoilt, len(distinct), first["code"].to_numpy())[lent]
        wanted &= ~lent
    return pd.Series(texts.take(found), index=column.index)


def _filled(table: Table, header: str) -> np.ndarray:
    column = table.cells.held[header]
    return column.by_row(is_filled(column.texts))


def _column(table: Table, names: Sequence[str]) -> pd.Series:
    found = [table.cells[h].str.strip() for h in table.cells if words(h) in map(words, names)]
    return found[0] if found else pd.Series("", index=table.cells.index, dtype="str")


def _question(header: str) -> str:
    """What the boxes of one list share, or "" if the column is no checkbox."""
    box = checkbox(header)
    return (box[0] or "Checkbox") if box else header.partition("___")[0] * ("___" in header)


def _choice(header: str, dictionary: Mapping[str, Variable]) -> str:
    box = checkbox(dictionary[header].title if header in dictionary else header)
    return box[1] if box else header.partition("___")[2]


def _plain(label: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[A-Za-z][^>]*>", " ", label)).split())


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (int(count) != 1)}"
