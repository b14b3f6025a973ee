"""Every other name of a variant."""

import re
from typing import NamedTuple

from prognostica.models.variants.names.coordinates import POINT, Alignment, Edit, alignment, reverse
from prognostica.models.variants.names.dna import LARGE_ABOVE
from prognostica.models.variants.names.genomic import backwards
from prognostica.models.variants.names.rs_numbers import rs_numbers_of, single_base_names
from prognostica.models.variants.names.variant import Variant
from prognostica.models.variants.reference.locus import BUILDS

_NAME = re.compile(
    rf"c\.(?P<limits>(?:{POINT}|[_()]|(?<![-+])\?)+?)(?:(?P<old>[ACGT]+)>(?P<new>[ACGT]+)"
    r"|(?=[di])(?P<edit>del|dup|inv)?(?P<stated>[ACGT]+|[0-9]+)?(?:ins(?P<added>[ACGT]+|[0-9]+))?)"
)


class Names(NamedTuple):
    """The columns that name a variant in a file. One that its name does not settle is ""."""

    gene: str = ""
    cdna: str = ""
    grch37: str = ""
    grch38: str = ""


def names_of(variant: Variant) -> Names:
    """The gene, and the change in the cDNA and on each build."""
    return Names(variant.gene.symbol, variant.cdna, *(genomic_name(variant, b) for b in BUILDS))


def other_names(variant: Variant) -> list[tuple[str, str]]:
    """The names beyond the protein's and the cDNA's, with their labels."""
    names = [(build, genomic_name(variant, build)) for build in BUILDS]
    if not variant.cdna:
        names.append(("If one base changed", " or ".join(single_base_names(variant))))
    names.append(("dbSNP", ", ".join(rs_numbers_of(variant))))
    return [(label, name) for label, name in names if name]


def is_same_change(one: Variant, other: Variant) -> bool:
    """Whether two cDNA names differ only in spelling, or in their place within a repeat."""
    name = genomic_name(one, "GRCh38")
    return one.cdna == other.cdna or (bool(name) and name == genomic_name(other, "GRCh38"))


def genomic_name(variant: Variant, build: str) -> str:
    """As NC_000023.11:g.154863151C>T, or "" where the bases are not known."""
    found = _NAME.fullmatch(variant.cdna) if variant.gene.locus else None
    if found is None:
        return ""
    aligned = alignment(variant.gene, build)
    if variant.bases and found["old"] and len(found["old"]) == len(found["new"]) == 1:
        # A short cut for the substitutions that fill most files.
        change = f"{found['old']}>{found['new']}"
        change = change if aligned.strand > 0 else reverse(change)[::-1]
        return f"{aligned.accession}:g.{abs(aligned.place(str(variant.bases[0])))}{change}"
    junctions = variant.gene.reference.exon_ends[:-1]
    anchors = re.findall(r"([0-9]+)([-+])[0-9]", found["limits"])
    # A distance from anything but an exon's edge is a slip, and gives no sure position.
    if any(int(base) - (side == "-") not in junctions for base, side in anchors):
        return ""
    places = [aligned.place(point) for point in re.findall(POINT, found["limits"])]
    if not places or places != sorted(places) or not aligned.strand * places[0] > 0:
        return ""
    return _name(aligned, found, places[0], places[-1])


def _name(aligned: Alignment, found: re.Match[str], first: int, last: int) -> str:
    limits, edit = found["limits"], found["edit"] or ""
    old, new = found["old"] or found["stated"] or "", found["new"] or found["added"] or ""
    size = int(old) if old.isdigit() else len(old)
    if "_" not in limits and size:
        last = first + size - 1
    is_insertion, is_exact = not (edit or old), not re.search("[(?]", limits)
    if is_exact and (last != first + 1 if is_insertion else size not in (0, last - first + 1)):
        return ""
    is_small = is_exact and last - first < LARGE_ABOVE and not new.isdigit()
    if is_small and edit != "inv" and not (edit == "dup" and new):
        if is_insertion:
            return aligned.to_genome(Edit(last, "", new))
        old = old if old.isalpha() else "".join(map(aligned.base_at, range(first, last + 1)))
        if old == new:
            return ""
        name = aligned.to_genome(Edit(first, old, new))
        return name.replace("del", "dup") if edit == "dup" else name
    if is_exact:
        limits = "_".join(dict.fromkeys(str(abs(place)) for place in (first, last)))
    else:
        limits = re.sub(POINT, lambda point: str(abs(aligned.place(point[0]))), limits)
    if aligned.strand < 0:
        limits, new = backwards(limits), new if new.isdigit() else reverse(new)
    added = f"insN[{new}]" if new.isdigit() else f"ins{new}" * bool(new)
    return f"{aligned.accession}:g.{limits}{edit or 'del' * bool(old)}{added}"
