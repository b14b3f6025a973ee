"""Whether a table's row is about the gene at all."""

import re
from collections.abc import Sequence

from prognostica.models.variants.gene import Gene

_TRANSCRIPT = re.compile(
    r"[nx][mrp]_? ?[0-9]|ens[tpr][0-9]|lrg_|ccds[0-9]|uc[0-9]{3}", re.IGNORECASE
)


def other_gene(gene: Gene, name: str) -> str:
    """Why a variant of the gene so named has no result."""
    return f'"{name[:40]}" is not {gene.symbol}, the only gene that is read'


def gene_problems(gene: Gene, genes: Sequence[str], variants: Sequence[str]) -> list[str]:
    """For each row, why its gene bars a result, or "". A blank is judged by the whole column."""
    foreign = {
        name: other_gene(gene, name) for name in set(genes) if name and not is_ours(gene, name)
    }
    if not foreign:
        return [""] * len(genes)
    in_text = _as_word(f"{re.escape(gene.symbol)}|{gene.spellings.accessions}")
    blank = "blank, in a table that holds other genes"
    return [
        foreign.get(name, "") if name or in_text.search(variant) else blank
        for name, variant in zip(genes, variants, strict=True)
    ]


def transcript_problem(gene: Gene, cell: str, variant: str) -> str:
    """Why the transcript that a row names bars a result, or ""."""
    ours = _as_word(gene.spellings.accessions)
    # A name that carries the reference's accession says for itself how it is numbered.
    if ours.search(variant) or not _TRANSCRIPT.search(ours.sub("", cell)):
        return ""
    return f"{cell[:40]} is not the {gene.symbol} reference ({gene.transcript})"


def is_named_in(gene: Gene, text: str) -> bool:
    """Whether a variant's name carries the gene's symbol, protein or accession."""
    known = gene.spellings
    return bool(_as_word(f"{known.symbols}|{known.protein_names}|{known.accessions}").search(text))


def _as_word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])", re.IGNORECASE)


def is_ours(gene: Gene, cell: str) -> bool:
    """Whether a cell of a gene column names this gene, and nothing else."""
    spellings = gene.spellings
    rest, found = _as_word(f"{spellings.identifiers}|{spellings.accessions}").subn("", cell)
    return bool(found) and not re.sub(r"\bgene\b|[\s,;:/|()]", "", rest.lower())
