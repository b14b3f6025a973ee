"""Where a gene lies in the genome. The exon limits are GENCODE's."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from prognostica.data import published

BUILDS = {
    "GRCh37": r"grch ?37(?:\.p[0-9]{1,2})?|hg19|b37|hs37d5|g1k_v37",
    "GRCh38": r"grch ?38(?:\.p[0-9]{1,2})?|hg38|b38|hs38(?:dh|d1)?|assembly38",
}
"""Each build's other names, as a regular expression for lower-case text."""


@dataclass(frozen=True)
class Chromosome:
    """A chromosome, with its accession and its length on each build."""

    name: str
    accessions: Mapping[str, str]
    lengths: Mapping[str, int]

    @property
    def spellings(self) -> tuple[str, ...]:
        """The names that a file may give it on any build."""
        number = str(int(self.accessions["GRCh38"][3:9]))
        bare = dict.fromkeys((self.name, self.name.lower(), number))
        return (*(f"{prefix}{name}" for name in bare for prefix in ("", "chr", "Chr")),)


X = Chromosome(
    "X",
    {"GRCh37": "NC_000023.10", "GRCh38": "NC_000023.11"},
    {"GRCh37": 155_270_560, "GRCh38": 156_040_895},
)


@dataclass(frozen=True)
class Locus:
    """What turns a cDNA position into a genomic one."""

    chromosome: Chromosome
    start_codon: Mapping[str, int]
    """The position of c.1 on each build."""
    records: str = ""
    """The gene's own genomic records, as a regular expression for lower-case text."""
    start_codon_in_records: int = 0


@cache
def read_exons(symbol: str, build: str) -> tuple[int, list[tuple[int, int]]]:
    """The strand, as 1 or -1, and each exon's lower and upper position in the order of reading."""
    with Path(published.__file__).with_name("exons.csv").open(encoding="utf-8") as stream:
        rows = [r for r in csv.DictReader(stream) if (r["gene"], r["build"]) == (symbol, build)]
    return int(f"{rows[0]['strand']}1"), [(int(row["first"]), int(row["last"])) for row in rows]
