"""What a change to the coding sequence does to the protein, named by the HGVS rules."""

from collections.abc import Iterator
from itertools import count

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.variant import Effect, Variant
from prognostica.models.variants.reference import STOP, THREE_LETTERS


def residue_change(
    gene: Gene, position: int, mutant: str, cdna: str = "", bases: tuple[int, int] | None = None
) -> Variant:
    """One residue replaced by another, by itself or by a stop."""
    protein = gene.reference.protein
    if 1 < position <= len(protein) and mutant != protein[position - 1] and mutant != STOP:
        change = THREE_LETTERS[mutant]
        return Variant(gene, Effect.MISSENSE, position, change, mutant, 0, cdna, bases)
    if mutant == gene.reference.residue(position):
        effect, change = Effect.SYNONYMOUS, "="
    elif position == 1:
        effect, change = Effect.START_CODON, "?"
    elif position > gene.length:
        effect, change = Effect.STOP_LOSS, f"{THREE_LETTERS[mutant]}extTer?"
    else:
        effect, change = Effect.NONSENSE, "Ter"
    return Variant(gene, effect, position, change, "", 0, cdna, bases)


def base_change(gene: Gene, base: int, new: str, cdna: str) -> Variant:
    """One coding base replaced by another."""
    reference = gene.reference
    position, at = (base + 2) // 3, (base - 1) % 3
    codon = reference.codon(position)
    mutant = reference.genetic_code[codon[:at] + new + codon[at + 1 :]]
    return residue_change(gene, position, mutant, cdna, (base, base))


def sequence_change(gene: Gene, before: int, removed: int, inserted: str) -> Variant:
    """The effect of replacing the `removed` bases that follow base `before`."""
    coding = gene.reference.coding
    if before == len(coding):
        return Variant(gene, Effect.DOWNSTREAM)
    first = before // 3 + 1
    edited = coding[3 * first - 3 : before] + inserted + coding[before + removed :]
    if first == 1 and not edited.startswith("ATG"):
        return Variant(gene, Effect.START_CODON, 1, "?")
    if (len(inserted) - removed) % 3:
        return _frameshift(gene, first, _translate(gene, edited))
    last = (before + removed + 2) // 3
    length = 3 * (last - first + 1) + len(inserted) - removed
    return _in_frame(gene, first, last, "".join(_translate(gene, edited[:length])))


def spell(residues: str) -> str:
    """One-letter codes as three-letter ones."""
    return "".join(THREE_LETTERS[residue] for residue in residues)


def _translate(gene: Gene, bases: str) -> Iterator[str]:
    code = gene.reference.genetic_code
    return (code[bases[at : at + 3]] for at in range(0, len(bases) - 2, 3))


def _frameshift(gene: Gene, first: int, residues: Iterator[str]) -> Variant:
    reference = gene.reference
    for position, residue in zip(count(first), residues):
        if residue == reference.residue(position) and residue != STOP:
            continue
        if residue == STOP or position > gene.length:
            return residue_change(gene, position, residue)
        # A new stop beyond the reference's own is in sequence that is not built in.
        stop = next((str(at) for at, later in enumerate(residues, 2) if later == STOP), "?")
        return Variant(gene, Effect.FRAMESHIFT, position, f"{THREE_LETTERS[residue]}fsTer{stop}")
    return Variant(gene, Effect.STOP_LOSS, gene.length + 1, "?")


def _in_frame(gene: Gene, first: int, last: int, residues: str) -> Variant:
    old = gene.reference.protein + STOP
    new = old[: first - 1] + residues + old[last:]
    new = new[: new.find(STOP) + 1] or new
    if new == old:
        return Variant(gene, Effect.SYNONYMOUS, min(first, gene.length + 1), "=")
    # Taking the longest common start first moves a change as far along as it can go.
    start = next(at for at in count(first - 1) if old[at : at + 1] != new[at : at + 1])
    if not new.endswith(STOP) or start == gene.length:
        return Variant(gene, Effect.STOP_LOSS, gene.length + 1, "?")
    if new[start] == STOP:
        return residue_change(gene, start + 1, STOP)
    if STOP in residues and (last <= gene.length or not residues.endswith(STOP)):
        return Variant(gene, Effect.NONSENSE, start + 1, f"delins{spell(new[start:])}")
    shared = min(len(old) - last, len(old) - start, len(new) - start)
    lost, gained = old[start : len(old) - shared], new[start : len(new) - shared]
    while lost and gained and lost[-1] == gained[-1]:
        lost, gained = lost[:-1], gained[:-1]
    if len(lost) == len(gained) == 1:
        return residue_change(gene, start + 1, gained)
    if lost:
        change = f"delins{spell(gained)}" if gained else "del"
        return _residue_range(gene, start + 1, start + len(lost), change)
    if old[:start].endswith(gained):
        return _residue_range(gene, start - len(gained) + 1, start, "dup")
    return _residue_range(gene, start, start + 1, f"ins{spell(gained)}")


def _residue_range(gene: Gene, first: int, last: int, change: str) -> Variant:
    return Variant(gene, Effect.IN_FRAME, first, change, last=last if last > first else 0)
