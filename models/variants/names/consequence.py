"""What a change to the coding sequence does to the protein, named by the HGVS rules."""

from collections.abc import Iterator
from itertools import count

from prognostica.models.variants.names.variant import Effect, Variant
from prognostica.models.variants.reference import LENGTH, STOP, THREE_LETTERS, load_reference


def residue_change(
    position: int, mutant: str, cdna: str = "", bases: tuple[int, int] | None = None
) -> Variant:
    """One residue replaced by another, by itself or by a stop."""
    if mutant == load_reference().residue(position):
        effect, change = Effect.SYNONYMOUS, "="
    elif position == 1:
        effect, change = Effect.START_CODON, "?"
    elif position > LENGTH:
        effect, change = Effect.STOP_LOSS, f"{THREE_LETTERS[mutant]}extTer?"
    elif mutant == STOP:
        effect, change = Effect.NONSENSE, "Ter"
    else:
        return Variant(Effect.MISSENSE, position, THREE_LETTERS[mutant], mutant, 0, cdna, bases)
    return Variant(effect, position, change, "", 0, cdna, bases)


def base_change(base: int, new: str, cdna: str) -> Variant:
    """One coding base replaced by another."""
    reference = load_reference()
    position, at = (base + 2) // 3, (base - 1) % 3
    codon = reference.codon(position)
    mutant = reference.genetic_code[codon[:at] + new + codon[at + 1 :]]
    return residue_change(position, mutant, cdna, (base, base))


def sequence_change(before: int, removed: int, inserted: str) -> Variant:
    """The effect of replacing the `removed` bases that follow base `before`."""
    coding = load_reference().coding
    if before == len(coding):
        return Variant(Effect.DOWNSTREAM)
    first = before // 3 + 1
    edited = coding[3 * first - 3 : before] + inserted + coding[before + removed :]
    if first == 1 and not edited.startswith("ATG"):
        return Variant(Effect.START_CODON, 1, "?")
    if (len(inserted) - removed) % 3:
        return _frameshift(first, _translate(edited))
    last = (before + removed + 2) // 3
    length = 3 * (last - first + 1) + len(inserted) - removed
    return _in_frame(first, last, "".join(_translate(edited[:length])))


def spell(residues: str) -> str:
    """One-letter codes as three-letter ones."""
    return "".join(THREE_LETTERS[residue] for residue in residues)


def _translate(bases: str) -> Iterator[str]:
    code = load_reference().genetic_code
    return (code[bases[at : at + 3]] for at in range(0, len(bases) - 2, 3))


def _frameshift(first: int, residues: Iterator[str]) -> Variant:
    reference = load_reference()
    for position, residue in zip(count(first), residues):
        if residue == reference.residue(position) and residue != STOP:
            continue
        if residue == STOP or position > LENGTH:
            return residue_change(position, residue)
        # A new stop beyond the reference's own is in sequence that is not built in.
        stop = next((str(at) for at, later in enumerate(residues, 2) if later == STOP), "?")
        return Variant(Effect.FRAMESHIFT, position, f"{THREE_LETTERS[residue]}fsTer{stop}")
    return Variant(Effect.STOP_LOSS, LENGTH + 1, "?")


def _in_frame(first: int, last: int, residues: str) -> Variant:
    old = load_reference().protein + STOP
    new = old[: first - 1] + residues + old[last:]
    new = new[: new.find(STOP) + 1] or new
    if new == old:
        return Variant(Effect.SYNONYMOUS, min(first, LENGTH + 1), "=")
    # Taking the longest common start first moves a change as far along as it can go.
    start = next(at for at in count(first - 1) if old[at : at + 1] != new[at : at + 1])
    if not new.endswith(STOP) or start == LENGTH:
        return Variant(Effect.STOP_LOSS, LENGTH + 1, "?")
    if new[start] == STOP:
        return residue_change(start + 1, STOP)
    if STOP in residues and (last <= LENGTH or not residues.endswith(STOP)):
        return Variant(Effect.NONSENSE, start + 1, f"delins{spell(new[start:])}")
    shared = min(len(old) - last, len(old) - start, len(new) - start)
    lost, gained = old[start : len(old) - shared], new[start : len(new) - shared]
    while lost and gained and lost[-1] == gained[-1]:
        lost, gained = lost[:-1], gained[:-1]
    if len(lost) == len(gained) == 1:
        return residue_change(start + 1, gained)
    if lost:
        change = f"delins{spell(gained)}" if gained else "del"
        return _residue_range(start + 1, start + len(lost), change)
    if old[:start].endswith(gained):
        return _residue_range(start - len(gained) + 1, start, "dup")
    return _residue_range(start, start + 1, f"ins{spell(gained)}")


def _residue_range(first: int, last: int, change: str) -> Variant:
    return Variant(Effect.IN_FRAME, first, change, last=last if last > first else 0)
