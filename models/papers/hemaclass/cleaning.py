"""The paper's rules for turning an export of case reports into labelled variants."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import pandas as pd

from prognostica.data.columns import foreign_unit, match_columns, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_table
from prognostica.data.tables import Table
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.papers.hemaclass.activity import Activity, Fault, read_activity
from prognostica.models.variants.names import Effect, Reading, read_columns
from prognostica.models.variants.names.variant import Numbering

MAX_REPORTS = 50_000
_OTHER_UNITS = ("IU/mL", "U/mL", "kIU/L", "IU/L", "fraction")


def _text(name: str, label: str, *aliases: str, wrong_units: tuple[str, ...] = ()) -> Field:
    return Field(name, label, Kind.TEXT, aliases=aliases, wrong_units=wrong_units)


FIELDS = (
    _text("variant", "Variant", "cDNA", "HGVS cDNA", "cDNA change", "mutation"),
    _text("protein", "Protein change", "HGVS protein", "amino acid change"),
    _text(
        "one_stage",
        "One-stage activity",
        *("FVIII:C% (presumed 1-st)", "FVIII:C% (1-st)", "FVIII:C (one-stage)", "fviii_one_stage"),
        *("FVIII:C", "FVIII:C%", "activity", "FVIII activity", "FVIII level", "fviii_percent"),
        wrong_units=_OTHER_UNITS,
    ),
    _text(
        "chromogenic",
        "Chromogenic activity",
        *("FVIII:C% (2-st/Chr)", "FVIII:C (chromogenic)", "fviii_chromogenic", "two-stage"),
        wrong_units=_OTHER_UNITS,
    ),
    _text("severity", "Reported severity", "classification", "phenotype"),
    _text("inhibitor", "Inhibitor", "inhibitors", "history of inhibitor", "inhibitor status"),
)

UNREADABLE = "Row or variant cannot be read"
NOT_MISSENSE = "Not a missense variant"
NOT_MATURE = "Outside the mature protein"
NO_ACTIVITY = "No activity given"
NO_INHIBITOR = "No inhibitor information"
DISCREPANT = "The two assays give different classes"
MIXED_CLASS = "Reported class is ambiguous"
RULES = (
    *(UNREADABLE, NOT_MISSENSE, NOT_MATURE, NO_ACTIVITY),
    *(fault.value for fault in Fault),
    *(NO_INHIBITOR, DISCREPANT, MIXED_CLASS),
)
_CLASS_WORD = re.compile(r"\b(mild|mod|sev)")
_NON_SEVERE = re.compile(r"\bno[nt] ?sev")


class Verdict(NamedTuple):
    """What became of one report. `removed_by` is one of RULES, or "" if it was kept."""

    removed_by: str = ""
    note: str = ""
    variant: str = ""
    fviii_percent: float = float("nan")
    severity: str = ""


@dataclass(frozen=True)
class Cleaned:
    """An export with a verdict on each row."""

    table: Table
    match: dict[str, str]
    verdicts: pd.DataFrame

    @property
    def kept(self) -> pd.DataFrame:
        """The reports that passed every rule."""
        kept = self.verdicts[self.verdicts["removed_by"] == ""]
        return kept[["variant", "fviii_percent", "severity", "note"]]

    @property
    def removed(self) -> dict[str, int]:
        """How many reports each rule removed, in the order in which they are applied."""
        counts = Counter(self.verdicts["removed_by"])
        return {rule: counts[rule] for rule in RULES}

    @property
    def audit(self) -> pd.DataFrame:
        """Every row as it was written, after its line number and its verdict."""
        rule = self.verdicts["removed_by"]
        outcome = {
            "Line": self.table.lines,
            "Verdict": rule.where(rule != "", "Kept as " + self.verdicts["severity"]),
            "Note": self.verdicts["note"],
        }
        theirs = self.table.cells.frame().rename(
            columns={name: f"{name} (yours)" for name in outcome}
        )
        return pd.DataFrame(outcome).join(theirs)


def clean_reports(table: Table, numbering: Numbering = None) -> Cleaned:
    """Apply the rules in order. One that needs a column which the table lacks is skipped."""
    if len(table.cells) > MAX_REPORTS:
        raise InputError(f"The export has more than the limit of {MAX_REPORTS:,} rows. Split it.")
    match = match_columns(list(table.cells.columns), FIELDS)
    _check_columns(table, match)
    reports = parse_table(table, FIELDS, match).values
    for name in match.keys() & {"one_stage", "chromogenic"}:
        _check_scale(reports[name], reports["severity"], match[name])
    read = cache(lambda name, protein: read_columns(F8, name or protein, protein, numbering))
    read_assay = cache(read_activity)

    def judge(report: dict[str, str]) -> Verdict:
        texts = filter(None, (report["one_stage"], report["chromogenic"]))
        assays = {text: read_assay(text) for text in texts}
        reading = read(report["variant"], report["protein"])
        return _judge(report, reading, assays, "inhibitor" in match)

    verdicts = [
        Verdict(UNREADABLE, table.faults[row]) if row in table.faults else judge(report)
        for row, report in enumerate(reports.to_dict("records"))
    ]
    return Cleaned(table, match, pd.DataFrame(verdicts))


def _check_columns(table: Table, match: dict[str, str]) -> None:
    for either in (("variant", "protein"), ("one_stage", "chromogenic")):
        if match.keys().isdisjoint(either):
            found = ", ".join(f'"{name[:40]}"' for name in table.cells.columns[:12])
            raise InputError(f"No column is named {' or '.join(either)}. The columns are {found}.")
    for field in FIELDS:
        if field.name in match and (unit := foreign_unit(match[field.name], field)):
            raise InputError(
                f'The column "{match[field.name]}" is in {unit}. Give it as % of normal (IU/dL).'
            )


def _check_scale(texts: pd.Series, reported: pd.Series, header: str) -> None:
    """In IU/mL, or as a spreadsheet's percentage, 12% is 0.12, which would pass for severe."""
    numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
    unexplained = numbers.between(0, 1, inclusive="neither") & ~reported.str.match("(?i)sev")
    if unexplained.any() and numbers.max() < 2:
        raise InputError(
            f'Every number in "{header}" is below 2, so it may be in IU/mL or a fraction. Give % '
            'of normal as plain numbers. If they are percentages, write those below 1 as "<1".'
        )


def _judge(
    report: dict[str, str],
    reading: Reading,
    activities: dict[str, Activity | Fault],
    asks_inhibitor: bool,
) -> Verdict:
    variant = reading.variant
    if variant is None:
        return Verdict(UNREADABLE, reading.problem)
    if variant.effect is not Effect.MISSENSE:
        return Verdict(NOT_MISSENSE, variant.noun)
    if not F8.legacy_offset < variant.position <= F8.length:
        return Verdict(NOT_MATURE, "in the signal peptide")
    assays: list[Activity] = []
    for text, activity in activities.items():
        if isinstance(activity, Fault):
            return Verdict(activity.value, text)
        assays.append(activity)
    if not assays:
        return Verdict(NO_ACTIVITY)
    if asks_inhibitor and not report["inhibitor"]:
        return Verdict(NO_INHIBITOR)
    first, last = assays[0], assays[-1]
    if first.severity != last.severity:
        return Verdict(DISCREPANT, f"{first.severity} by one-stage, {last.severity} by chromogenic")
    stated = words(report["severity"])
    classes = set(_CLASS_WORD.findall(stated))
    if len(classes) > 1 or _NON_SEVERE.search(stated):
        return Verdict(MIXED_CLASS, report["severity"])
    differs = classes and not first.severity.startswith(*classes)
    notes = (reading.remark, first.change, f"Reported as {stated}" if differs else "")
    return Verdict("", ". ".join(filter(None, notes)), variant.hgvs, first.percent, first.severity)
