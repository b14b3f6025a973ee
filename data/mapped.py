"""A table read under a mapping: which column gives each field, and how."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from prognostica.data import dates, redcap
from prognostica.data.cells import Column
from prognostica.data.codings import Coding
from prognostica.data.columns import columns_read, match_columns, match_notes, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.mapping import Source, TableMapping
from prognostica.data.parsing import parse_column
from prognostica.data.tables import Table
from prognostica.data.values import other_units, parse_answers, unit_factor


@dataclass(frozen=True)
class Mapped:
    """The same rows twice: as the file has them, and as they are to be parsed."""

    written: Table
    table: Table
    """With each record's rows joined, and a further column for each field that dates give."""
    fields: Sequence[Field]
    mapping: TableMapping
    sources: Mapping[str, Source]
    """Where each field comes from, whether that was chosen or recognised."""
    match: dict[str, str]
    """The column of `table` that holds each field."""
    doubts: Mapping[str, str]
    """Why a field was given no column, by its name. A command stops at these."""

    @property
    def read(self) -> dict[str, list[str]]:
        """The user's own headers behind each field."""
        found = columns_read(list(self.table.cells), self.fields, self.match, self.table.codings)
        return {
            name: headers if self.sources[name].column else self.sources[name].headers
            for name, headers in found.items()
        }

    @property
    def spare(self) -> list[str]:
        """The headers from which nothing is read."""
        read = {header for headers in self.read.values() for header in headers}
        return [header for header in self.written.cells if header not in read]

    @property
    def notes(self) -> list[str]:
        """How the file and its columns were read."""
        plain = {name: h for name, h in self.match.items() if self.sources[name].column}
        matched = match_notes(list(self.written.cells), self.fields, plain, self.table.codings)
        return [*self.table.notes, *matched]

    def to_save(self) -> TableMapping:
        """A mapping that reads the next export in the same way, with no dictionary beside it."""
        read = {header for headers in self.read.values() for header in headers}
        # The rest of a checkbox's form shows whether it was filled in.
        entries = self.mapping.dictionary
        forms = {entries[h].form for h in read if h in entries and "___" in h}
        kept = {
            header: entry if header in read else replace(entry, labels={})
            for header, entry in entries.items()
            if header in read or entry.form in forms
        }
        units = {field.name: field.unit for field in self.fields}
        fields = {
            name: replace(source, into=units[name] if source.unit or source.start else "")
            for name, source in self.sources.items()
        }
        return replace(self.mapping, fields=fields, dictionary=kept)


def header_fields(fields: Sequence[Field], mapping: TableMapping) -> list[Field]:
    """The fields by which to find a file's header, under the names that the mapping gives them."""
    sources = {field.name: mapping.fields.get(field.name, Source()) for field in fields}
    return [replace(f, aliases=(*f.aliases, *sources[f.name].headers)) for f in fields]


def apply_mapping(
    written: Table,
    fields: Sequence[Field],
    mapping: TableMapping,
    predictors: Container[str] | None = None,
) -> Mapped:
    """Read a table by a mapping, and recognise what it leaves out.

    `predictors` names the fields that are known when a risk is given: by default, all.
    """
    mapping = replace(
        mapping,
        fields={name: _respelt(source, written) for name, source in mapping.fields.items()},
        dictionary=redcap.by_header(mapping.dictionary, written),
    )
    table = redcap.with_dictionary(written, mapping.dictionary)
    sources, doubts = _sources(table, fields, mapping)
    match = {name: source.column for name, source in sources.items() if source.column}
    read = {name: source.headers for name, source in sources.items()}
    read |= columns_read(list(table.cells), fields, match, table.codings)
    identity = redcap.record_column(table)
    held = [(name, h) for name in read for h in read[name] if h != identity]
    early = [header for name, header in held if predictors is None or name in predictors]
    late = [header for _, header in held if predictors is None or header not in early]
    table = redcap.settle_checkboxes(table, mapping.dictionary, [*early, *late])
    table = redcap.join_records(table, written, early, late, mapping.event)
    codings, notes = dict(table.codings), list(table.notes)
    added: dict[str, pd.Series] = {}
    dated = [header for source in sources.values() if source.start for header in source.headers]
    order = mapping.date_order or (
        dates.shown_order([table.cells[h] for h in dated]) if dated else ""
    )
    for field in fields:
        source = sources.get(field.name, Source())
        if source.column:
            coding = codings.get(source.column, Coding())
            codings[source.column] = replace(
                coding, values=source.values, unit=source.unit, decimal_mark=source.decimal_mark
            )
            if source.unit in other_units(field):
                notes.append(f'Converted "{source.column}" from {source.unit} to {field.unit}.')
        elif source.headers:
            header = match[field.name] = _free_name(field, table)
            if source.start:
                cells = {name: _known(table, name) for name in source.headers}
                added[header], refusals = dates.time_between(cells, source, field, order)
            else:
                added[header], refusals = dates.has_date(table.cells[source.has_date])
            codings[header] = Coding(refusals=refusals, computed=True)
            quoted = " and ".join(f'"{name}"' for name in source.headers)
            notes.append(f"Worked out {field.name} from {quoted}.")
    if redcap.needs_dictionary(table):
        notes.append(redcap.RAW_EXPORT)
    table = replace(
        table,
        cells=table.cells.with_columns({name: Column.of(texts) for name, texts in added.items()}),
        headers=(*table.headers, *added),
        codings=codings,
        notes=tuple(notes),
    )
    return Mapped(written, table, fields, mapping, sources, match, doubts)


def apply_by_name(written: Table, named: Sequence[Field], mapping: TableMapping) -> Mapped:
    """As `apply_mapping`, where the user names the columns and no condition declares them.

    A name is a header, which keeps its own unit, or else one of the mapping's fields, which
    becomes a column.
    """
    by_header = {source.column: source for source in mapping.fields.values()}
    fields, sources = [], {}
    for field in named:
        if field.name in written.cells:
            source = replace(by_header.get(field.name, Source(field.name)), unit="")
        elif field.name in mapping.fields:
            source = mapping.fields[field.name]
            if source.has_date:
                field = replace(field, kind=Kind.YES_NO)
            elif source.unit or source.start:
                field = replace(field, kind=Kind.NUMBER, unit=source.into or source.unit or "years")
        else:
            fields.append(field)
            continue
        fields.append(field)
        sources[field.name] = source
    mapped = apply_mapping(written, fields, replace(mapping, fields=sources))
    table = mapped.table
    for field in fields:
        if field.name in sources and field.name in mapped.match and field.name not in table.cells:
            table = _copied(table, mapped.match[field.name], field)
    doubts = {name: doubt for name, doubt in mapped.doubts.items() if name in sources}
    return replace(mapped, table=table, doubts=doubts)


def _copied(table: Table, header: str, field: Field) -> Table:
    """The table with this column again under the field's name, and in the field's unit."""
    cells, coding = table.cells.held[header], table.codings[header]
    labels, missing = table.labels.get(header, {}), table.missing.get(header, set())
    if coding.unit:
        values, causes = parse_column(table, header, field)
        numbers = pd.Series(values).round(6).astype("str").fillna("")
        cells = Column.of(numbers.mask(causes != "", causes).astype("str"))
        labels, missing = {}, set()
        coding = Coding(refusals=set(causes) - {""})
    return replace(
        table,
        cells=table.cells.with_columns({field.name: cells}),
        headers=(*table.headers, field.name),
        codings={**table.codings, field.name: coding},
        labels={**table.labels, field.name: labels},
        missing={**table.missing, field.name: missing},
    )


def _respelt(source: Source, table: Table) -> Source:
    """The source under this table's own spelling of its headers, where only one column fits."""

    def own(header: str) -> str:
        alike = [one for one in table.cells if header and words(one) == words(header)]
        return alike[0] if len(alike) == 1 else header

    return replace(
        source,
        column=own(source.column),
        start=own(source.start),
        end=tuple(map(own, source.end)),
        has_date=own(source.has_date),
    )


def _sources(
    table: Table, fields: Sequence[Field], mapping: TableMapping
) -> tuple[dict[str, Source], dict[str, str]]:
    headers, sources, doubts = list(table.cells), {}, {}
    for field in fields:
        if source := mapping.fields.get(field.name):
            if fault := _fault(source, field, headers):
                doubts[field.name] = f"The mapping of {field.name} {fault}."
                if mapping.header_row and not set(source.headers) <= set(headers):
                    doubts[field.name] += f" Is row {mapping.header_row} still the header?"
            else:
                sources[field.name] = source
    taken = {header for source in sources.values() for header in source.headers}
    free = [header for header in headers if header not in taken]
    open_fields = [field for field in fields if field.name not in mapping.fields]
    try:
        match = match_columns(free, open_fields, table.codings)
    except InputError:
        clear: list[Field] = []
        for field in open_fields:
            try:
                match_columns(free, [*clear, field], table.codings)
                clear.append(field)
            except InputError as error:
                doubts[field.name] = str(error)
        match = match_columns(free, clear, table.codings)
    for field in open_fields:
        if field.name in match:
            sources[field.name] = Source(match[field.name])
        elif field.name in doubts:
            continue
        elif field.name == "patient_id" and redcap.record_column(table) in free:
            sources[field.name] = Source(redcap.record_column(table))
        elif span := dates.usual_span(headers, field, table.codings):
            sources[field.name] = span
    return sources, doubts


def _fault(source: Source, field: Field, headers: Sequence[str]) -> str:
    """Why a field cannot be read as a mapping says, if it cannot."""
    if absent := [header for header in source.headers if header not in headers]:
        return f'reads the column "{absent[0]}", which this table does not have'
    if source.start and not dates.is_duration(field):
        return "takes two dates, but it is not a length of time"
    if source.has_date and not field.is_yes_no:
        return "takes a date for yes, but it is not a question of yes or no"
    if source.unit and field.kind is not Kind.TEXT and not unit_factor(source.unit, field):
        return f"has the unit {source.unit}, which cannot be converted to {field.unit or 'it'}"
    for meaning in source.values.values():
        if cause := parse_answers({field.name: meaning}, [field])[1].get(field.name):
            return f"has a value that cannot be read: {cause}"
    return ""


def _known(table: Table, header: str) -> pd.Series:
    return table.cells[header].mask(table.cells[header].isin(table.missing.get(header, ())), "")


def _free_name(field: Field, table: Table) -> str:
    name = field.name
    while name in table.cells:
        name += " (from dates)"
    return name
