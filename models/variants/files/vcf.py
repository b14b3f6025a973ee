"""A VCF as a table, with one row for each sample's variant in a gene."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.tables import Table
from prognostica.models.variants.files.calls import (
    Allele,
    Call,
    alleles_in,
    join_codons,
    read_calls,
)
from prognostica.models.variants.files.records import Header, Records, read_header
from prognostica.models.variants.files.stream import Text
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.names.coordinates import Alignment, alignment
from prognostica.models.variants.reference.locus import BUILDS

MAX_CALLS = 200_000
UNSEEN = "A VCF does not show inversions, and may miss large deletions and duplications"

_COLUMNS = ["sample", "gene", "variant", "zygosity"]
_LISTED = 5
_Row = tuple[int, str, str, str]
"""The line of the file, the variant, its zygosity, and any reason that it gets no result."""


def read_vcf(genes: Sequence[Gene], text: Text, chosen: str | None) -> Table:
    """Every sample has a row. A call that cannot be trusted has a fault in place of a result."""
    header, pieces = read_header(text.pieces)
    build, source = _build(genes[0], header, chosen)
    aligned = [alignment(gene, build) for gene in genes]
    samples = header.samples or ("",)
    calls: dict[tuple[int, Alignment], list[Call]] = {}
    uncalled: dict[tuple[int, Alignment], list[Call]] = {}
    records, inside, kept = Records(header, pieces, aligned), set(), 0
    for line, cells in records:
        if cells[0].startswith("NC_") and cells[0] not in {gene.accession for gene in aligned}:
            raise InputError(f"Line {line:,} of the VCF is on {cells[0]}, which is not {build}.")
        for gene in aligned:
            if not (alleles := alleles_in(gene, cells)):
                continue
            inside.add(line)
            for sample in range(len(samples)):
                found = read_calls(line, cells, sample, alleles)
                store = uncalled if found is None else calls
                found = [Call(line, next(iter(alleles.values())), ())] if found is None else found
                store.setdefault((sample, gene), []).extend(found)
                kept += len(found)
        if max(kept, len(inside), len(samples)) > MAX_CALLS:
            raise InputError(
                f"The VCF has over {MAX_CALLS:,} calls in the gene. Split it by sample."
            )
    listed = [
        (line, name, gene.gene.symbol, *row)
        for at, name in enumerate(samples)
        for gene in aligned
        for line, *row in _rows(
            gene, calls.get((at, gene), []), uncalled.get((at, gene), []), header
        )
    ]
    frame = pd.DataFrame(listed, columns=["line", *_COLUMNS, "fault"])
    symbols = " or ".join(gene.symbol for gene in genes)
    notes = [
        f"Read as {build}, {source}. Records with a variant in {symbols}: {len(inside):,}. "
        f"Other records, which are left out: {records.count - len(inside):,}.",
        f"{UNSEEN}.",
    ]
    if records.ends_in_a_line:
        notes.append("The last line has no line break, so the file may be cut short.")
    return replace(
        Table.from_rows(frame[[name for name in _COLUMNS if name != "gene" or len(genes) > 1]]),
        lines=np.array(frame["line"]),
        faults={row: fault for row, fault in enumerate(frame["fault"]) if fault},
        notes=tuple(notes),
    )


def _build(gene: Gene, header: Header, chosen: str | None) -> tuple[str, str]:
    if gene.locus is None:
        raise InputError(f"Genomic positions are not known for {gene.symbol}.")
    declared = header.build(gene.locus.chromosome)
    if declared and chosen not in (None, declared):
        raise InputError(f"The VCF's header says {declared}, but {chosen} was chosen.")
    if declared:
        return declared, "as the header says"
    if chosen:
        return chosen, "as chosen"
    raise InputError(
        f"The VCF's header does not say its build. Choose {' or '.join(BUILDS)} (--build)."
    )


def _rows(
    gene: Alignment, calls: list[Call], uncalled: list[Call], header: Header
) -> Iterator[_Row]:
    for call in join_codons(gene, calls):
        fault = f"failed the filter {call.failed[:80]}" if call.failed else call.allele.fault
        if fault:
            # The name stays out of the variant's cell, so that no other column gives it a result.
            reason = f"{_short_name(gene, call.allele)} {fault}, so it gets no result"
            yield call.line, "not scored", call.zygosity, reason
        else:
            yield call.line, call.allele.name, call.zygosity, ""
    if uncalled:
        names = ", ".join(_short_name(gene, call.allele) for call in uncalled[:_LISTED])
        more = f" and {len(uncalled) - _LISTED:,} more" * (len(uncalled) > _LISTED)
        reason = f"the sample has no call for {names}{more}, which cannot be ruled out"
        yield uncalled[0].line, "not called", "", reason if calls else f"{reason}. {UNSEEN}"
    elif not calls:
        reason = f"no {gene.gene.symbol} variant was found. {UNSEEN}"
        yield header.text.count("\n"), "none found", "", reason


def _short_name(gene: Alignment, allele: Allele) -> str:
    variant = read_variant(gene.gene, allele.name).variant
    return variant.cdna if variant else allele.name
