"""Files of variants that are no plain table: a VCF, and the exports of annotators."""

from collections.abc import Sequence
from typing import BinaryIO

from prognostica.data.tables import Table
from prognostica.models.core.condition import Conventions
from prognostica.models.variants.files.exports import read_export
from prognostica.models.variants.files.stream import open_text
from prognostica.models.variants.files.vcf import read_vcf
from prognostica.models.variants.gene import Gene


def read_file(genes: Sequence[Gene], stream: BinaryIO, conventions: Conventions) -> Table | None:
    """The table of a VCF or an export; None for any other file, of which little is read."""
    text = open_text(stream)
    if text.opening.startswith((b"##fileformat=VCF", b"#CHROM\tPOS\tID\tREF\tALT")):
        return read_vcf(genes, text, conventions.get("build"))
    return read_export(text)
