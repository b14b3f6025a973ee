"""A printable report for each sample, drawn from the same accounts as the calculator's printout."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import cast

import numpy as np

from prognostica.components.result import notes_html
from prognostica.components.summary import printable_page
from prognostica.components.variants.account import look_up
from prognostica.components.variants.entry import Entered, numbering_title
from prognostica.data.columns import match_columns
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_table
from prognostica.data.tables import Table
from prognostica.models.core.condition import Condition, Conventions
from prognostica.models.core.model import RiskModel
from prognostica.models.variants.by_gene import ByGene
from prognostica.models.variants.names import Effect, Reading
from prognostica.models.variants.names.rows import read_rows
from prognostica.models.variants.ranking import offered
from prognostica.models.variants.score_table import ScoreTable

MAX_SAMPLES = 2000
_SAMPLE = Field("sample", "Sample", Kind.TEXT, aliases=("sample ID", "patient ID", "patient", "ID"))
_DEVICES = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9]", re.IGNORECASE)


@dataclass(frozen=True)
class Sample:
    """One person's rows of a table."""

    name: str
    file_name: str
    entries: tuple[Entered, ...]
    notes: tuple[str, ...]
    """How the file was read."""

    def report_html(self, condition: Condition, model: RiskModel) -> str:
        """One self-contained page. A row with no result is listed with its reason."""
        tables = model.tables.values() if isinstance(model, ByGene) else [cast(ScoreTable, model)]
        by_gene = {table.gene: offered(table) for table in tables}
        sections, evidence, refused, deep = [], [], [], []
        for entered in self.entries:
            reading = entered.reading
            if (variant := reading.variant) is None:
                refused.append(f"{entered.text}: {reading.problem}.".removeprefix(": "))
                continue
            own = model.conditions[variant.gene.symbol] if isinstance(model, ByGene) else condition
            case = look_up(own, entered, variant, by_gene[variant.gene])
            # A genome has dozens of these in the gene, which would bury the finding.
            if variant.effect is Effect.DEEP_INTRONIC and case.reports and not case.reports.same:
                deep.append(variant.cdna)
                continue
            more = [("Zygosity", str(reading.zygosity))] if reading.zygosity else []
            title = f"{variant.gene.symbol} {case.subject}"
            sections.append(f"<h2>{escape(title)}</h2>{case.section_html(more)}")
            evidence.append(case.evidence)
        if deep:
            sections.append(
                f"<h2>Deep in an intron, and unreported</h2><p>{escape(', '.join(deep))}</p>"
            )
        if refused:
            sections.insert(0, f"<h2>No result</h2>{notes_html(refused)}")
        body = f"<h2>Sample: {escape(self.name)}</h2>{''.join(sections)}"
        return printable_page(condition, body, list(dict.fromkeys(evidence)), self.notes)


def samples_of(
    condition: Condition,
    model: RiskModel,
    table: Table,
    match: Mapping[str, str],
    conventions: Conventions,
) -> list[Sample]:
    """The rows by their sample or patient. A row that names neither stands alone."""
    values = parse_table(table, condition.inputs, match).values
    if isinstance(model, ByGene):
        readings, codes = model.readings(values, conventions), np.arange(len(values))
    else:
        readings, codes = read_rows(cast(ScoreTable, model).gene, values, conventions)
    column = match_columns(list(table.cells), [_SAMPLE]).get(_SAMPLE.name)
    numbering, grouped = numbering_title(conventions), dict[str, list[Entered]]()
    for row, (text, code) in enumerate(zip(values["variant"].fillna(""), codes, strict=True)):
        reading = readings[code]
        if fault := table.faults.get(row):
            reading = Reading(None, fault)
        name = (column and table.cells[column].iloc[row].strip()) or f"row {table.lines[row]}"
        entered = Entered(text, numbering, reading, conventions.get("build"))
        grouped.setdefault(name, []).append(entered)
    if len(grouped) > MAX_SAMPLES:
        raise InputError(f"Reports are made for up to {MAX_SAMPLES:,} samples at a time.")
    named = zip(grouped.items(), file_names(list(grouped)), strict=True)
    return [Sample(name, file, tuple(entries), table.notes) for (name, entries), file in named]


def file_names(samples: Sequence[str]) -> list[str]:
    """A name for each report that is safe, and distinct, on any file system."""
    names: dict[str, str] = {}
    for sample in samples:
        stem = re.sub(r"[^\w-]+", "-", sample, flags=re.ASCII).strip("-")[:80] or "sample"
        name = stem = f"sample-{stem}" if _DEVICES.fullmatch(stem) else stem
        count = 1
        while name.lower() in names:
            name = f"{stem}-{(count := count + 1)}"
        names[name.lower()] = f"{name}.html"
    return list(names.values())


def zipped(samples: Sequence[Sample], condition: Condition, model: RiskModel) -> bytes:
    """Every sample's report in one archive."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for sample in samples:
            archive.writestr(sample.file_name, sample.report_html(condition, model))
    return content.getvalue()
