"""Whether a table's row is about F8 at all."""

import re
from collections.abc import Sequence

SYMBOL = "F8"
NAMES = (
    r"f ?8c?|f ?viii|(?:coagulation )?factor (?:viii|8)|hema"
    r"|ensg00000185010(?:\.[0-9]+)?|hgnc:3546|2157"
)
REFERENCES = (
    r"(?:(?:n[gc]_[0-9]{6}\.[0-9]{1,2}\()?nm_? ?000132|np_? ?000123|enst00000360256"
    r"|ensp00000353393|p00451)(?:\.[0-9]{1,2})?"
)
OTHER_GENES = r"f(?:[2579]|1[0-2]|13(?:a1?|b))|fix|factor ix|vwf"
"""Clotting genes. Several of their symbols could begin a protein name, as F9 does Phe9."""
_NAME = re.compile(rf"(?<![a-z0-9])(?:{NAMES}|{REFERENCES})(?![a-z0-9])", re.IGNORECASE)
_IN_TEXT = re.compile(rf"(?<![a-z0-9])(?:f8|{REFERENCES})(?![a-z0-9])", re.IGNORECASE)


def other_gene(name: str) -> str:
    """Why a variant of the gene so named has no result."""
    return f'"{name[:40]}" is not {SYMBOL}, the only gene that is read'


def gene_problems(genes: Sequence[str], variants: Sequence[str]) -> list[str]:
    """For each row, why its gene bars a result, or "". A blank is judged by the whole column."""
    foreign = {name: other_gene(name) for name in set(genes) if name and not _is_ours(name)}
    if not foreign:
        return [""] * len(genes)
    blank = "blank, in a table that holds other genes"
    return [
        foreign.get(gene, "") if gene or _IN_TEXT.search(variant) else blank
        for gene, variant in zip(genes, variants, strict=True)
    ]


def _is_ours(cell: str) -> bool:
    rest, found = _NAME.subn("", cell)
    return bool(found) and not re.sub(r"\bgene\b|[\s,;:/|()]", "", rest.lower())
