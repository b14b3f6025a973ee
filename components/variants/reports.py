"""What the gene's database reports for a variant and its residue."""

from html import escape

from prognostica.data.sources import has_source
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Variant
from prognostica.models.variants.reported.entries import Entry, Reports, load_catalogue

_COLUMNS = ("Variant", "Severity", "Inhibitor history")


def find_reports(variant: Variant) -> Reports | None:
    """The database's entries, or None where the list has not been fetched."""
    return (
        load_catalogue(variant.gene).reports(variant)
        if has_source(variant.gene.reported_in.source_file)
        else None
    )


def read_ahead(gene: Gene) -> None:
    """Read the list while the user types, so that the first result does not wait for it."""
    if has_source(gene.reported_in.source_file):
        load_catalogue(gene)


def reports_html(variant: Variant, reports: Reports | None) -> str:
    """The variant's own entries, then those of its residue."""
    source = escape(variant.gene.reported_in.described_as)
    heading = (
        f'<h2 class="variant-title">Reported cases <small>real patients, in {source}</small></h2>'
    )
    if reports is None:
        return (
            f"{heading}<p>Not checked, since the list is not on this computer. It gives the "
            "severity and inhibitor history of each reported variant.</p>"
        )
    if not (variant.hgvs or reports.same):
        return f"{heading}<p>Enter the cDNA name to look this variant up.</p>"
    absent = "" if reports.same else "<p>This variant is not listed under this name.</p>"
    others = f"Other changes at this {'residue' if variant.position else 'base'}"
    groups = _group("This variant", reports.same, "variant-same") + _group(
        others, reports.nearby, ""
    )
    header = "".join(f'<th scope="col">{name}</th>' for name in _COLUMNS)
    table = f'<table class="variant-table"><thead><tr>{header}</tr></thead>{groups}</table>'
    return heading + absent + (table if groups else "")


def reported_line(reports: Reports | None) -> str:
    """The variant's reported severity in a sentence, or "" if there is none."""
    if not (reports and reports.same):
        return ""
    severities = "; ".join(dict.fromkeys(entry.severity for entry in reports.same))
    return f"Severity in {reports.same[0].variant.gene.reported_in.acronym}: {severities}."


def _group(title: str, entries: list[Entry], style: str) -> str:
    if not entries:
        return ""
    heading = f'<tr><th colspan="3" scope="rowgroup" class="variant-group">{title}</th></tr>'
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
        comment = f"Comment: {escape(entry.comments)}"
        row += f'<tr><td colspan="3" class="variant-comment">{comment}</td></tr>'
    return row
