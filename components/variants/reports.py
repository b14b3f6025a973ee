"""What the gene's database reports for a variant and its residue."""

from contextlib import suppress
from html import escape

from prognostica.components.frame import link_html
from prognostica.data.errors import InputError
from prognostica.models.variants.answer import Answer, not_covered
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Variant, read_variant
from prognostica.models.variants.reported.entries import Entry, Reports, load_catalogue

_COLUMNS = ("Variant", "Severity", "Inhibitor in any patient")
_PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"


def read_ahead(gene: Gene) -> None:
    """Read the list while the user types, so that the first result does not wait for it."""
    example = read_variant(gene, gene.example_names.as_cdna).variant
    # A list that cannot be read is reported with the first result.
    with suppress(InputError):
        if example and (catalogue := load_catalogue(gene)):
            catalogue.reports(example)


def reports_html(variant: Variant, reports: Reports | None) -> str:
    """The variant's own entries, then those of its residue."""
    source = escape((reports or variant.gene.reported_in).described_as)
    heading = (
        f'<h2 class="variant-title">Reported cases <small>real patients, in {source}</small></h2>'
    )
    if reports is None:
        return (
            f"{heading}<p>Not checked, since the list is not on this computer. It gives the "
            "severity and inhibitor history of each reported variant.</p>"
        )
    if not reports.same and (reason := not_covered(variant)):
        return f"{heading}<p>{escape(reason)}.</p>"
    if not (variant.hgvs or variant.exons or reports.same):
        return f"{heading}<p>Enter the cDNA name to look this variant up.</p>"
    absent = "" if reports.same else "<p>This variant is not listed.</p>"
    others = f"Other changes at this {'residue' if variant.position else 'base'}"
    if variant.structural:
        others = "Other changes to these exons"
    groups = _group("This variant", reports.same, "variant-same") + _group(
        others, reports.nearby, ""
    )
    header = "".join(f'<th scope="col">{name}</th>' for name in _COLUMNS)
    table = f'<table class="variant-table"><thead><tr>{header}</tr></thead>{groups}</table>'
    return heading + absent + (table if groups else "")


def reported_line(variant: Variant, answer: Answer) -> str:
    """The variant's reports as a sentence with no stop, or "" if there is none."""
    if not answer.entries:
        return ""
    reported = answer.reported
    cited = reported["pubmed"] and f" (PubMed {reported['pubmed']})"
    return (
        f"Severity in {variant.gene.reported_in.acronym}: {reported['severity']}{cited}. "
        f"Inhibitor reported in any patient, which is not a risk: {reported['inhibitor']}"
    )


def _group(title: str, entries: list[Entry], style: str) -> str:
    if not entries:
        return ""
    heading = f'<tr><th colspan="3" scope="rowgroup" class="variant-group">{title}</th></tr>'
    return f'<tbody class="{style}">{heading}{"".join(map(_row, entries))}</tbody>'


def _row(entry: Entry) -> str:
    variant = entry.variant
    cdna = variant.cdna if variant.cdna != variant.hgvs else ""
    detail = ", ".join(filter(None, (cdna, entry.year)))
    cited = "".join(
        f" <small>{link_html(f'PubMed {one}', f'{_PUBMED}{one}/')}</small>"
        for one in entry.pubmed.split()
    )
    row = (
        f'<tr><th scope="row">{escape(variant.hgvs)} <small>{escape(detail)}</small>{cited}</th>'
        f"<td>{escape(entry.severity.capitalize())}</td>"
        f"<td>{escape(entry.inhibitor.capitalize())}</td></tr>"
    )
    for remark in filter(None, (entry.cases, entry.comments and f"Comment: {entry.comments}")):
        row += f'<tr><td colspan="3" class="variant-comment">{escape(remark)}</td></tr>'
    return row
