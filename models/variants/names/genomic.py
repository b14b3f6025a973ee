"""Genomic names, such as NC_000023.11:g.154863151C>T and X-154091426-C-T, in lower-case text."""

import re
from contextlib import suppress

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import dna
from prognostica.models.variants.names.coordinates import Alignment, Edit, alignment, reverse
from prognostica.models.variants.names.variant import Choice, Unreadable, Variant
from prognostica.models.variants.reference.locus import BUILDS

_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3}){2}|[0-9]{1,10})"
_LIMIT = rf"(?:{_NUMBER}|\((?:{_NUMBER}|\?)_(?:{_NUMBER}|\?)\))"
_BUILD = "|".join(BUILDS.values())
_ALLELE = r"(?:[acgt]+|-)"


def pattern(gene: Gene) -> str:
    """Matches a change on any chromosome, so that one on the wrong chromosome is called so."""
    records = gene.locus.records if gene.locus and gene.locus.records else "(?!)"
    sequence = (
        rf"(?P<record>{records})|nc_[0-9]{{6}}(?:\.[0-9]{{1,2}})?|(?:chr)?(?:[0-9]{{1,2}}|[xy])"
    )
    return (
        rf"(?:(?P<sequence>{sequence})(?: ?\((?:(?P<build>{_BUILD})|{gene.spellings.symbols})\))?"
        r"(?:(?: ?: ?| )g\. ?|(?: ?: ?|[-_ ])(?=[0-9,]{7}))|g\. ?)"
        rf"(?P<start>{_LIMIT})(?:_(?P<end>{_LIMIT}))?"
        rf"(?:(?P<link>[-:_ ])?(?P<old>{_ALLELE}) ?[-:_/> ] ?(?P<new>{_ALLELE})"
        r"| ?(?=del|dup|inv|ins)(?:(?P<edit>del|dup|inv)(?P<stated>[acgt]+)?)?"
        r"(?:ins(?:n\[)?(?P<added>[acgt]+|[0-9]{1,9}))?)"
    )


def build_named(text: str) -> str | None:
    """The build that a word such as "hg19" names."""
    return next((name for name, words in BUILDS.items() if re.fullmatch(words, text.lower())), None)


def read_genomic(gene: Gene, found: re.Match[str], stated: set[str], chosen: str | None) -> Variant:
    """The variant that a match names, on the build that the text states or else the one chosen."""
    if gene.locus is None:
        raise Unreadable(f"genomic positions are not known for {gene.symbol}")
    if found["record"]:
        return _read(alignment(gene, "GRCh38"), found)
    chromosome, sequence = gene.locus.chromosome, found["sequence"] or ""
    builds = {name for name, code in chromosome.accessions.items() if code.lower() == sequence}
    if sequence and not builds and sequence not in chromosome.spellings:
        known = " or ".join(f"{code} ({name})" for name, code in chromosome.accessions.items())
        raise Unreadable(
            f"{gene.symbol} is on chromosome {chromosome.name}, {known}, not on {sequence.upper()}"
        )
    builds |= stated | set(filter(None, [build_named(found["build"] or "")]))
    if len(builds) > 1:
        raise Unreadable(f"the genomic position is marked as both {' and '.join(sorted(builds))}")
    if build := next(iter(builds), chosen):
        return _read(alignment(gene, build), found)
    choices = []
    for build in BUILDS:
        with suppress(Unreadable):
            cdna = _read(alignment(gene, build), found).cdna
            name = found[0].upper() if found["link"] else found[0]
            choices.append(Choice(f"{cdna} on {build}", f"{name} ({build})"))
    raise Unreadable(
        f"the genomic position does not say its build. Choose {' or '.join(BUILDS)}", *choices
    )


def _read(aligned: Alignment, found: re.Match[str]) -> Variant:
    cdna = _to_cdna(aligned, found).lower()
    named = re.fullmatch(dna.PATTERN, cdna)
    if named is None:
        raise Unreadable(f'the genomic name "{found[0][:40]}" is not understood')
    return dna.read_dna(aligned.gene, named)


def _to_cdna(aligned: Alignment, found: re.Match[str]) -> str:
    gene = aligned.gene
    limits = "_".join(filter(None, (found["start"], found["end"]))).replace(",", "")
    positions = [int(number) for number in re.findall("[0-9]+", limits)]
    if not positions or positions != sorted(positions):
        raise Unreadable(f"the range in g.{limits} is empty or runs backwards")
    old, new = (
        (found[one] or found[other] or "").upper().strip("-")
        for one, other in (("old", "stated"), ("new", "added"))
    )
    # A gene's own record runs the way of its transcript, whatever the strand.
    origin, strand = 0, aligned.strand
    if found["record"] and gene.locus:
        origin, strand = aligned.place("1") - gene.locus.start_codon_in_records, 1
    elif found["link"] == ":" and (found["sequence"] or "").startswith("nc_"):
        # This is SPDI, which counts from 0.
        positions = [position + 1 for position in positions]
    first, last = positions[0], max(positions[-1], positions[0] + len(old) - 1)
    if not aligned.overlaps(*sorted(abs(origin + strand * at) for at in (first, last))):
        low, high = aligned.extent
        raise Unreadable(
            f"g.{limits} is outside {gene.symbol}, which on {aligned.build} is "
            f"{aligned.chromosome.name}:{low}-{high} with its promoter"
        )
    is_insertion = not (found["edit"] or old)
    if old and found["end"] and len(old) != positions[-1] - first + 1:
        raise Unreadable(f"the range in g.{limits} does not hold {len(old)} bases")
    if is_insertion and not found["old"] and last != first + 1:
        raise Unreadable(f"in g.{limits}, an insertion must lie between two adjacent bases")
    if is_insertion and not new:
        raise Unreadable(f"g.{limits} does not say what is inserted")
    if (
        "(" in limits
        or last - first >= dna.LARGE_ABOVE
        or new.isdigit()
        or (new and found["edit"] in ("dup", "inv"))
    ):
        limits = limits if found["end"] or first == last or "(" in limits else f"{first}_{last}"
        points = re.sub("[0-9]+", lambda n: aligned.point(origin + strand * int(n[0])), limits)
        added = new if strand > 0 or new.isdigit() else reverse(new)
        edit = found["edit"] or "del" * bool(old)
        return f"c.{points if strand > 0 else backwards(points)}{edit}{f'ins{added}' * bool(new)}"
    change = (
        Edit(first + 1, "", new)
        if is_insertion
        else Edit(first, old or "N" * (last - first + 1), new)
    )
    if found["record"]:
        change = aligned.oriented(change._replace(first=origin + change.first))
    if found["edit"] in ("dup", "inv"):
        return _copied_or_turned(aligned, change, found["edit"])
    return aligned.to_cdna(change)


def _copied_or_turned(aligned: Alignment, change: Edit, edit: str) -> str:
    # A duplication slides along a repeat exactly as the deletion of the same bases does.
    deletion = aligned.to_cdna(change)
    if edit == "dup":
        return deletion.replace("del", "dup")
    first, old, _ = aligned.oriented(change)
    return f"c.{aligned.point(first)}_{aligned.point(first + len(old) - 1)}inv"


def backwards(limits: str) -> str:
    """A range, with any brackets, as the other strand reads it."""
    parts = re.split(r"([_()])", limits)[::-1]
    return "".join({"(": ")", ")": "("}.get(part, part) for part in parts)
