"""What a VCF's record says of each sample, and what two changes in one codon come to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prognostica.models.variants.files.records import FIXED_COLUMNS
from prognostica.models.variants.names.coordinates import Alignment, Edit
from prognostica.models.variants.names.variant import Zygosity

_LONGEST_SPELT = 100
_NO_ALLELE = (".", "*", "<*>", "<NON_REF>", "<X>")


class Allele(NamedTuple):
    """One of a record's alternatives."""

    name: str
    """As the reader of names takes it or, with a `fault`, as the record has it."""
    edit: Edit | None = None
    fault: str = ""


class Call(NamedTuple):
    """An allele that a sample has."""

    line: int
    allele: Allele
    copies: tuple[bool | None, ...]
    """For each of the sample's copies, whether it holds the allele; None where not called."""
    phase: str | None = None
    """The set within which the order of `copies` holds."""
    failed: str = ""
    """The filters that it failed."""

    @property
    def zygosity(self) -> str:
        """Blank where the VCF has no genotypes."""
        if len(self.copies) < 2:
            return Zygosity.HEMIZYGOUS * len(self.copies)
        if False in self.copies:
            return Zygosity.HETEROZYGOUS
        return Zygosity.OTHER_UNKNOWN if None in self.copies else Zygosity.HOMOZYGOUS


def alleles_in(gene: Alignment, cells: Sequence[str]) -> dict[int, Allele]:
    """The record's alleles that touch the gene, by their number in a genotype."""
    if cells[0] not in (*gene.chromosome.spellings, *gene.chromosome.accessions.values()):
        return {}
    alleles = (_allele(gene, cells, at, new) for at, new in enumerate(cells[4].upper().split(",")))
    return {number: allele for number, allele in enumerate(alleles, 1) if allele}


def read_calls(
    line: int, cells: Sequence[str], sample: int, alleles: dict[int, Allele]
) -> list[Call] | None:
    """A sample's alleles in a record; None if it has none of them and is not fully called."""
    failed = "" if cells[6] in ("PASS", ".", "") else cells[6]
    if len(cells) <= FIXED_COLUMNS + 1:
        return [Call(line, allele, (), None, failed) for allele in alleles.values()]
    keys, given = cells[FIXED_COLUMNS].split(":"), cells[FIXED_COLUMNS + 1 + sample].split(":")
    values = dict(zip(keys, given, strict=False))
    genotype, known = values.get("GT", "."), map(str, range(cells[4].count(",") + 2))
    numbers = {text: int(text) for text in known}
    copies = [numbers.get(text) for text in re.split("[/|]", genotype.lstrip("/|"))]
    if values.get("FT", ".") not in ("PASS", "."):
        failed = failed or values["FT"]
    phase = None if "/" in genotype else values.get("PS", ".")
    calls = [
        Call(line, allele, tuple(None if c is None else c == number for c in copies), phase, failed)
        for number, allele in alleles.items()
        if number in copies
    ]
    return calls or (None if None in copies else [])


def join_codons(gene: Alignment, calls: Sequence[Call]) -> list[Call]:
    """The calls, with substitutions that share a codon on one copy read as a single change."""
    groups: list[tuple[set[int], list[Call]]] = []
    for call in sorted(calls, key=lambda call: call.allele.edit.first if call.allele.edit else 0):
        codons = _codons(gene, call)
        if groups and groups[-1][0] & codons:
            groups[-1] = groups[-1][0] | codons, [*groups[-1][1], call]
        else:
            groups.append((codons, [call]))
    joined = (call for _, group in groups for call in _join(gene, group))
    return sorted(joined, key=lambda call: call.line)


def _allele(gene: Alignment, cells: Sequence[str], at: int, new: str) -> Allele | None:
    position, old = int(cells[1]), cells[3].upper()
    if new in _NO_ALLELE or new == old:
        return None
    if re.fullmatch("[ACGTN]+", old) and re.fullmatch("[ACGTN]+", new):
        edit = Edit(position, old, new)
        first, lost, gained = edit.trimmed()
        if not gene.overlaps(first, first + max(len(lost) - 1, 0)):
            return None
        if "N" not in old + new and max(len(old), len(new)) <= _LONGEST_SPELT:
            return Allele(_name(gene, edit), edit)
        if len(lost) > _LONGEST_SPELT or len(gained) > _LONGEST_SPELT:
            place = f"{first}_{first + len(lost) - 1}del" if lost else f"{first - 1}_{first}"
            return Allele(f"{gene.accession}:g.{place}" + f"ins{len(gained)}" * bool(gained))
        if "N" not in lost + gained:
            # The base before an indel keeps it from being empty.
            start = max(first - 1 - position, 0)
            edit = Edit(
                position + start, *(old[start : first - position] + part for part in (lost, gained))
            )
            return Allele(_name(gene, edit), edit)
    info = dict(item.partition("=")[::2] for item in cells[7].split(";"))
    sizes = re.findall("[0-9]{1,9}", info.get("SVLEN", ""))
    size = int(sizes[min(at, len(sizes) - 1)]) if sizes else 0
    kind = re.split("[:>]", new)[0] if new.startswith("<") else ""
    stated = int(info["END"]) if re.fullmatch("[0-9]{1,10}", info.get("END", "")) else 0
    end = position + size if size and (len(sizes) > 1 or not stated) else stated
    if kind == "<INS" or not kind:
        end = position
    if not gene.overlaps(position + (end > position), end or position):
        return None
    if kind in ("<DEL", "<DUP", "<INV") and end > position:
        return Allele(f"{gene.accession}:g.{position + 1}_{end}{kind[1:].lower()}")
    if kind == "<INS" and size:
        return Allele(f"{gene.accession}:g.{position}_{position + 1}ins{size}")
    name = f"{gene.chromosome.name}:{position} {old[:20]}>{new[:40]}"
    return Allele(name, fault="does not give both the kind and the extent of its change")


def _name(gene: Alignment, edit: Edit) -> str:
    return f"{gene.chromosome.name}-{edit.first}-{edit.old or '-'}-{edit.new or '-'} ({gene.build})"


def _changes(call: Call) -> Iterator[tuple[int, str, str]]:
    """The position, old base and new base of each base that a substitution changes."""
    edit = call.allele.edit
    if edit and len(edit.old) == len(edit.new):
        pairs = enumerate(zip(edit.old, edit.new, strict=True), edit.first)
        yield from ((position, old, new) for position, (old, new) in pairs if old != new)


def _codons(gene: Alignment, call: Call) -> set[int]:
    bases = (gene.coding_base(gene.strand * position) for position, _, _ in _changes(call))
    return set() if call.failed else {(base + 2) // 3 for base in bases if base}


def _join(gene: Alignment, group: list[Call]) -> list[Call]:
    places = {position for call in group for position, _, _ in _changes(call)}
    # Alternatives at one base are on different copies.
    if len(group) == 1 or len(places) == 1:
        return group
    partial = [call for call in group if not all(call.copies)]
    phases, (count, *others) = (
        {call.phase for call in partial},
        {len(call.copies) for call in group},
    )
    is_phased = len(partial) < 2 or (len(phases) == 1 and None not in phases)
    is_called = count and not others and all(None not in call.copies for call in group)
    merged = [
        _merge(gene, [call for call in group if call.copies[copy]])
        for copy in range(count)
        if is_called
    ]
    if (
        not (is_phased and is_called)
        or max(places) - min(places) > _LONGEST_SPELT
        or any(one and one.fault for one in merged)
    ):
        fault = "shares its codon with another change, and the two cannot be read together"
        fault += ", as their phase is unknown" * (not (is_phased and is_called))
        return [call._replace(allele=call.allele._replace(fault=fault)) for call in group]
    return [
        Call(group[0].line, allele, tuple(one == allele for one in merged))
        for allele in dict.fromkeys(merged)
        if allele
    ]


def _merge(gene: Alignment, calls: list[Call]) -> Allele | None:
    if len(calls) < 2:
        return calls[0].allele if calls else None
    changes = {change for call in calls for change in _changes(call)}
    stated = {position: (old, new) for position, old, new in changes}
    span = range(min(stated), max(stated) + 1)
    if len(stated) < len(changes) or len(span) > _LONGEST_SPELT:
        return Allele("", fault="cannot be joined")
    between = (gene.oriented(Edit(0, gene.base_at(gene.strand * at), "")).old for at in span)
    pairs = [stated.get(at, (base, base)) for at, base in zip(span, between, strict=True)]
    edit = Edit(span[0], "".join(old for old, _ in pairs), "".join(new for _, new in pairs))
    return Allele(_name(gene, edit), edit)
