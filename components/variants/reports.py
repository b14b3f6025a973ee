"""What CHAMP reports for a variant and its residue."""

from html import escape

from prognostica.components.loading import shared
from prognostica.data.sources import has_source
from prognostica.models.conditions.f8.champ import SOURCE
from prognostica.models.conditions.f8.reported.entries import Entry, Reports, load_catalogue
from prognostica.models.variants.names import Variant

_HEADING = (
    '<h2 class="f8-title">Reported cases <small>real patients, in the CDC\'s CHAMP list of '
    "2020</small></h2>"
)
_COLUMNS = ("Variant", "Severity", "Inhibitor history")


def find_reports(variant: Variant) -> Reports | None:
    """CHAMP's entries, or None where the list has not been fetched."""
    return shared(load_catalogue).reports(variant) if has_source(SOURCE) else None


def read_ahead() -> None:
    """Read CHAMP while the user types, so that the first result does not wait for it."""
    if has_source(SOURCE):
        shared(load_catalogue)


def reports_html(variant: Variant, reports: Reports | None) -> str:
    """The variant's own entries, then those of its residue."""
    if reports is None:
        return (
            f"{_HEADING}<p>Not checked, since the list is not on this computer. It gives the "
            "severity and inhibitor history of each reported variant.</p>"
        )
    if not (variant.hgvs or reports.same):
        return f"{_HEADING}<p>Enter the cDNA name to look this variant up.</p>"
    absent = "" if reports.same else "<p>This variant is not listed under this name.</p>"
    others = f"Other changes at this {'residue' if variant.position else 'base'}"
    groups = _group("This variant", reports.same, "f8-same") + _group(others, reports.nearby, "")
    header = "".join(f'<th scope="col">{name}</th>' for name in _COLUMNS)
    table = f'<table class="f8-table"><thead><tr>{header}</tr></thead>{groups}</table>'
    return _HEADING + absent + (table if groups else "")


def reported_line(reports: Reports | None) -> str:
    """The variant's reported severity in a sentence, or "" if there is none."""
    if not (reports and reports.same):
        return ""
    return f"Severity in CHAMP: {'; '.join(dict.fromkeys(e.severity for e in reports.same))}."


def _group(title: str, entries: list[Entry], style: str) -> str:
    if not entries:
        return ""
    heading = f'<tr><th colspan="3" scope="rowgroup" class="f8-group">{title}</th></tr>'
    return f'<tbody class="{style}">{heading}{"".join(map(_row, entries))}</tbody>'


def _row(entry: Entry) -> str:
    variant = entry.variant
    cdna = variant.cdna if variant.cdna != variant.hgvs else ""
    detail = ", ".join(filter(None, (cdna, entry.year)))
    row = (
        f'<tr><th scope="row">{escape(variant.hgvs)} <small>{escape(detail)}</small></th>'
        f"<td>{escape(entry.severity.capitalize())}</td>"
        f"<td>{escape(entry.inhibitor.capitalize())}</td></tr>"
    )
    if entry.comments:
        row += f'<tr><td colspan="3" class="f8-comment">Comment: {escape(entry.comments)}</td></tr>'
    return row
