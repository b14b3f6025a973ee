"""Settling what a text means: which numbering it uses, and whether its names agree."""

import re
from contextlib import suppress
from functools import lru_cache

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import dna, rs_numbers
from prognostica.models.variants.names.agreement import agree, check_description, is_near, several
from prognostica.models.variants.names.protein import CODES, ProteinName
from prognostica.models.variants.names.scanning import Mentions, advice, scan
from prognostica.models.variants.names.structural import combined
from prognostica.models.variants.names.variant import (
    Choice,
    Effect,
    Numbering,
    Reading,
    Unreadable,
    Variant,
    Zygosity,
)

_TITLES = {"hgvs": "HGVS", "legacy": "legacy"}
_PLAIN = re.compile(
    r"(?:(nm_[0-9]+\.[0-9]{1,2}(?:\([a-z0-9]+\))?):)?c\.([1-9][0-9]{0,3})([acgt])>([acgt])"
    r"|(p\.)?\(?([a-z]{3}|[a-z])([0-9]{1,4})([a-z]{3}|[a-z*])\)?"
)


def read_variant(
    gene: Gene, text: str, numbering: Numbering = None, build: str | None = None
) -> Reading:
    """The one variant that a text names. `numbering` and `build` are for names that do not say."""
    try:
        return _read_plain(gene, text, numbering) or _settle(scan(gene, text, build), numbering)
    except Unreadable as error:
        return error.reading


def read_columns(
    gene: Gene, text: str, protein: str, numbering: Numbering = None, build: str | None = None
) -> Reading:
    """A variant with its protein name from another column, which must agree where it matters."""
    if not protein or protein == text:
        return read_variant(gene, text, numbering, build)
    together = read_variant(gene, f"{text} | {protein}", numbering, build)
    if together.variant:
        return together
    first, second = (
        read_variant(gene, text, numbering, build),
        read_variant(gene, protein, numbering, build),
    )
    if first.variant is None or first.variant.effect is Effect.MISSENSE:
        return together
    offered = (read_variant(gene, choice.text).variant for choice in second.choices)
    named = [variant for variant in (second.variant, *offered) if variant]
    # A slip in the protein name of a variant that gets no score does not hide its class.
    # A missense change, or a change somewhere else, is a second variant and no slip.
    slips = (v.effect is not Effect.MISSENSE and is_near(first.variant, v) for v in named)
    return first if not named or any(slips) else together


def _read_plain(gene: Gene, text: str, numbering: Numbering) -> Reading | None:
    """A short cut for the spellings that fill most files; it gives what the full path would."""
    found = _PLAIN.fullmatch(text.lower()) if text.isascii() else None
    if found is None:
        return None
    accession, base, old, new, prefix, residue, number, mutant = found.groups()
    if accession and not _is_reference(gene, accession):
        return None
    if base:
        return Reading(dna.substitution(gene, int(base), old.upper(), new.upper()))
    if residue not in CODES or mutant not in CODES:
        return None
    if len(mutant) == 1 and mutant != "*" and (len(residue) > 1 or residue == mutant):
        return None
    if not prefix and residue in "acgt" and mutant in "acgt":
        return None
    name = ProteinName(gene, ((CODES[residue], int(number)),), bool(prefix), CODES[mutant])
    return _choose_numbering(name, numbering)


@lru_cache(maxsize=100)
def _is_reference(gene: Gene, accession: str) -> bool:
    spellings = gene.spellings
    pattern = rf"(?:{spellings.accessions})(?:\((?:{spellings.symbols})\))?"
    return bool(re.fullmatch(pattern, accession))


def _settle(mentions: Mentions, numbering: Numbering) -> Reading:
    parts = [variant.structural for variant in mentions.dna if variant.structural]
    if mentions.in_cis and len(parts) == len(mentions.dna) > 1:
        cdna = f"c.[{';'.join(variant.cdna[2:] for variant in mentions.dna)}]"
        mentions.dna = [Variant(mentions.gene, Effect.LARGE, cdna=cdna, structural=combined(parts))]
    if len({variant.cdna for variant in mentions.dna}) > 1:
        raise several(*(Choice(v.cdna, v.cdna) for v in dict.fromkeys(mentions.dna)))
    if mentions.dna:
        reading = _confirm(mentions.dna[0], mentions.proteins)
    elif mentions.proteins:
        reading = _from_proteins(mentions, numbering)
    elif mentions.rs_numbers:
        reading = _from_rs_number(mentions.gene, mentions.rs_numbers[0])
    elif mentions.rna:
        offered = filter(None, (_as_dna(mentions.gene, name) for name in mentions.rna))
        raise Unreadable(
            "an r. name does not say what changed in the DNA. Give the c. name",
            *(Choice(f"Look up {variant.cdna}", variant.cdna) for variant in offered),
        )
    elif mentions.described and mentions.described[0].effect is not Effect.MISSENSE:
        # Of "large deletion, del exon 14", the part that names the exons says most.
        reading = Reading(max(mentions.described, key=lambda variant: len(variant.exons)))
    else:
        raise Unreadable(f"the text does not say which change it is. {advice(mentions.gene)}")
    if reading.variant:
        check_description(reading.variant, mentions)
        _check_rna(reading.variant, mentions.rna)
        for number in mentions.rs_numbers:
            _check_rs_number(reading.variant, number)
        if zygosity := _zygosity(mentions.zygosities):
            return with_zygosity(reading, zygosity)
    return reading


def with_zygosity(reading: Reading, zygosity: Zygosity) -> Reading:
    """The reading with its zygosity, and the caution that this calls for."""
    if reading.variant is None or reading.zygosity is zygosity:
        return reading
    remark = ". ".join(filter(None, (reading.remark, zygosity.caution)))
    return reading._replace(remark=remark, zygosity=zygosity)


def _from_rs_number(gene: Gene, number: str) -> Reading:
    if gene.uniprot_file and not rs_numbers.is_fetched(gene):
        raise Unreadable("rs numbers are read from UniProt's file. Run `prognostica fetch` first")
    variants = rs_numbers.variants_of(gene, number)
    if not variants:
        raise Unreadable(f"UniProt does not list {number} as {gene.a_variant}. {advice(gene)}")
    if len(variants) > 1:
        choices = (
            Choice(variant.hgvs, variant.cdna or f"HGVS {variant.hgvs}") for variant in variants
        )
        raise Unreadable(f"{number} stands for more than one change. Choose one", *choices)
    remark = f"An rs number can stand for several alleles. UniProt lists this one for {number}"
    return Reading(variants[0], remark=remark)


def _check_rs_number(variant: Variant, number: str) -> None:
    listed = rs_numbers.variants_of(variant.gene, number)
    if listed and all(other.position != variant.position for other in listed):
        raise Unreadable(
            f"the two names disagree: {number} is {listed[0].hgvs}, "
            f"not {variant.hgvs or variant.noun}"
        )


def _as_dna(gene: Gene, name: str) -> Variant | None:
    found = re.fullmatch(dna.PATTERN, name)
    with suppress(Unreadable):
        return found and dna.read_dna(gene, found)
    return None


def _check_rna(variant: Variant, names: list[str]) -> None:
    """A missense score does not hold if the RNA shows anything but that substitution."""
    for name in names if variant.effect is Effect.MISSENSE else ():
        seen = _as_dna(variant.gene, name)
        if seen is None or seen.hgvs != variant.hgvs:
            raise Unreadable(
                f"the RNA change (r.{name[2:40]}) is not that of {variant.hgvs}, "
                "so it cannot be scored as a missense change"
            )


def _zygosity(stated: set[Zygosity]) -> Zygosity | None:
    if Zygosity.MOSAIC in stated:
        return Zygosity.MOSAIC
    known = stated - {Zygosity.OTHER_UNKNOWN} or stated
    if len(known) > 1:
        raise Unreadable(f"the text says both {' and '.join(sorted(known))}")
    return next(iter(known), None)


def _confirm(variant: Variant, names: list[ProteinName]) -> Reading:
    """A cDNA name settles the numbering of the protein names given with it."""
    for name in names:
        fits = name.fits()
        if not any(agree(variant, other) for other in fits.values()):
            gives = variant.hgvs if variant.change else f"a change of class {variant.class_name}"
            raise Unreadable(
                f"the two names disagree: {variant.cdna} gives {gives}, not {name}",
                Choice(variant.cdna, variant.cdna),
                *_choices(fits),
            )
    return Reading(variant)


def _from_proteins(mentions: Mentions, numbering: Numbering) -> Reading:
    names = mentions.proteins
    if len({name._replace(prefixed=False) for name in names}) > 1:
        return _in_both_numberings(names, "legacy" in mentions.numberings)
    name = names[0]._replace(prefixed=any(name.prefixed for name in names))
    if len(mentions.numberings) > 1:
        raise Unreadable(f"{name} is marked as both HGVS and legacy", *_choices(name.fits()))
    if mentions.numberings:
        numbering = "legacy" if "legacy" in mentions.numberings else "hgvs"
    elif mentions.references and numbering == "legacy":
        # An accession implies HGVS and the user said legacy: only the reference can decide.
        name, numbering = name._replace(prefixed=False), None
    elif mentions.references:
        numbering = "hgvs"
    if len(names) == len(mentions.base_like):
        _rule_out_bases(name, mentions.base_like[0], numbering, bool(mentions.numberings))
    return _choose_numbering(name, numbering)


def _in_both_numberings(names: list[ProteinName], marked: bool) -> Reading:
    """Two different names can be one variant, as in "p.Arg2169His (Arg2150His)"."""
    fits = [name.fits() for name in names]
    for name, found in zip(names, fits, strict=True):
        if not found:
            raise Unreadable(name.mismatch())
    shared = set.intersection(*(set(found.values()) for found in fits))
    as_hgvs = {f.get("hgvs") for name, f in zip(names, fits, strict=True) if name.prefixed}
    if len(shared) != 1 or (len(as_hgvs - {None}) > 1 and not marked):
        raise several(*dict.fromkeys(choice for found in fits for choice in _choices(found)))
    return Reading(shared.pop())


def _rule_out_bases(
    name: ProteinName, letters: tuple[int, str, str], numbering: Numbering, marked: bool
) -> None:
    """Older reports write c.1648C>T as C1648T, which also spells Cys1648Thr."""
    fits, variant = name.fits(), None
    with suppress(Unreadable):
        variant = dna.substitution(name.gene, *letters) if letters[0] > 0 else None
    if variant is None or marked or numbering in fits:
        return
    written = f"{letters[1]}{letters[0]}{letters[2]}"
    problem = (
        f"{written} could name bases ({variant.cdna}) or amino acids ({name}). Add c. or p."
        if fits
        else f"{written} fits no protein numbering. If it names bases, write {variant.cdna}"
    )
    as_bases = Choice(f"Bases: {variant.cdna} ({variant.hgvs})", variant.cdna)
    raise Unreadable(problem, *_choices(fits), as_bases)


def _choose_numbering(name: ProteinName, chosen: Numbering) -> Reading:
    fits = name.fits()
    if not fits:
        return Reading(None, name.mismatch())
    numbering = chosen or ("hgvs" if name.prefixed else None)
    if numbering is None and len(fits) == 1:
        if "hgvs" in fits:
            return Reading(fits["hgvs"])
        return Reading(fits["legacy"], remark="Read in legacy numbering, the only one that fits")
    if numbering is None:
        problem = f"{name} is ambiguous: it fits both numberings, {_both(fits)}. Choose a numbering"
        return Reading(None, problem, _choices(fits))
    if numbering not in fits:
        ((other, variant),) = fits.items()
        problem = (
            f"{name.mismatch(f'{_TITLES[numbering]} numbering')}. Read as {_TITLES[other]}, "
            f"it would be {variant.hgvs} (legacy {variant.legacy})"
        )
        return Reading(None, problem, _choices(fits))
    if chosen is None and len(fits) == 2:
        remark = f"Read as HGVS, but the name fits both numberings: {_both(fits)}"
        return Reading(fits["hgvs"], "", _choices(fits)[1:], remark)
    return Reading(fits[numbering])


def _both(fits: dict[str, Variant]) -> str:
    hgvs, legacy = fits["hgvs"], fits["legacy"]
    return f"HGVS {hgvs.hgvs} (legacy {hgvs.legacy}) or legacy {legacy.legacy} ({legacy.hgvs})"


def _choices(fits: dict[str, Variant]) -> tuple[Choice, ...]:
    return tuple(
        Choice(f"HGVS {variant.hgvs} (legacy {variant.legacy})", f"HGVS {variant.hgvs}")
        if numbering == "hgvs"
        else Choice(f"Legacy {variant.legacy} (HGVS {variant.hgvs})", f"legacy {variant.legacy}")
        for numbering, variant in fits.items()
    )
