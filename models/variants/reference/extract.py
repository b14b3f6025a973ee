"""Build step: each position's codon, the genetic code and the exon limits in cDNA numbering."""

from itertools import accumulate
from pathlib import Path

from biotite.sequence import CodonTable
from biotite.sequence.io import genbank

from prognostica.data.sources import source_path
from prognostica.data.store import write_json
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.reference.locus import read_exons


def build(gene: Gene, out: Path) -> None:
    """Write `reference.json`."""
    record = genbank.GenBankFile.read(source_path(gene.transcript_file))
    (coding,) = genbank.get_annotation(record, include_only=["CDS"])
    start, end = coding.get_location_range()
    bases = str(genbank.get_sequence(record))[start - 1 : end]
    exons = genbank.get_annotation(record, include_only=["exon"])
    ends = sorted(exon.get_location_range()[1] - start + 1 for exon in exons)
    reference = {
        "codons": " ".join(bases[at : at + 3] for at in range(0, len(bases), 3)),
        "genetic_code": dict(sorted(CodonTable.load("Standard").codon_dict().items())),
        "exon_ends": ends or _exon_ends_in_genome(gene),
        "leader_length": start - 1,
    }
    write_json(out / "reference.json", reference)


def _exon_ends_in_genome(gene: Gene) -> list[int]:
    """For a record that marks no exons."""
    assert gene.locus
    strand, exons = read_exons(gene.symbol, "GRCh38")
    before = abs(gene.locus.start_codon["GRCh38"] - exons[0][strand < 0])
    return [end - before for end in accumulate(last - first + 1 for first, last in exons)]
