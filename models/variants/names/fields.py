"""The columns and choices that qualify a variant's name, and those that echo it."""

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.variants.reference.locus import BUILDS

BUILD = Field(
    "build",
    "Build of genomic positions",
    Kind.CHOICE,
    levels=tuple(Level(name, name) for name in BUILDS),
    help="For positions whose accession or file does not say. It is never guessed.",
)
QUALIFIERS = (
    Field(
        "transcript",
        "Transcript",
        Kind.TEXT,
        aliases=("transcript ID", "Feature", "Feature_ID", "RefSeq", "RefSeq transcript"),
        help="Optional. A row on another transcript gets no result.",
    ),
    Field(
        "assembly",
        "Genome build",
        Kind.TEXT,
        aliases=("build", "NCBI_Build", "reference genome"),
        help="Optional. GRCh37 or GRCh38, for a genomic position.",
    ),
    Field(
        "zygosity",
        "Zygosity",
        Kind.TEXT,
        aliases=("ZYG",),
        help="Optional. A carrier's row says that the result describes an affected male.",
    ),
)
NAMES = {"gene": "Gene", "cdna": "cDNA name", "grch37": "GRCh37", "grch38": "GRCh38"}
