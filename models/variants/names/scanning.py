"""Splitting a report's text into the names and words that it holds. Nothing is skipped unread."""

import re
import unicodedata
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import dna, genomic, protein, symbols
from prognostica.models.variants.names.equivalents import is_same_change
from prognostica.models.variants.names.protein import ProteinName
from prognostica.models.variants.names.structural import kind_of, of_exons
from prognostica.models.variants.names.variant import Choice, Effect, Unreadable, Variant, Zygosity
from prognostica.models.variants.reference.locus import BUILDS

MAX_LENGTH = 500

# Text is read as it looks: dashes, arrows, and the Cyrillic and Greek twins of Latin letters.
_TWINS = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2212",
    ">": "\u2192\u27f6\u203a\u02c3",
    "*": "\u2217\u204e",
    '"': "\u2018\u2019\u201c\u201d",
    "": "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff",
    **{"a": "\u0410\u0430\u0391", "c": "\u0421\u0441", "e": "\u0415\u0435\u0395"},
    **{"h": "\u041d\u0397", "i": "\u0399", "k": "\u041a\u039a", "m": "\u041c\u039c"},
    **{"n": "\u039d", "o": "\u043e", "p": "\u0420\u0440\u03a1", "t": "\u0422\u03a4"},
    **{"x": "\u0425\u0445\u03a7", "y": "\u0443\u03a5"},
}
_LOOK_ALIKES = {ord(twin): plain for plain, twins in _TWINS.items() for twin in twins}
_GAP = re.compile(r"""(?:[ ,;:/|()\[\]"']|\.(?= |$))*""")
_END = r"""(?=[ ,;:/|()\[\]"']|\.?$|\. )"""
_INTRON_NUMBER = re.compile(r"(?:c\. ?)?(?:ivs|intron) ?([0-9]{1,3}) ?([+-]) ?(?=[0-9])")

_INTRON = r"(?:intron|ivs|int)[ -]?"
_EXONS = r"ex(?:ons?)? ?[0-9]{1,2}(?: ?(?:-|_|to|and) ?(?:ex(?:on)? ?)?[0-9]{1,2})?"
_EXTENT = rf"(?:{_EXONS}|(?:large|gross|(?:whole|entire|partial)[ -]gene|multi-?exon))"
_GAIN_OR_LOSS = r"(?:del(?:etion)?|dup(?:lication)?)"
_LARGE = rf"{_EXTENT} ?{_GAIN_OR_LOSS}(?: of {_EXONS})?|{_GAIN_OR_LOSS} ?(?:of )?{_EXTENT}"
_CLASS_WORDS = {
    "missense": Effect.MISSENSE,
    "nonsense": Effect.NONSENSE,
    "frameshift": Effect.FRAMESHIFT,
    "splice site": Effect.SPLICE,
    "splice": Effect.SPLICE,
    "splicing": Effect.SPLICE,
    "synonymous": Effect.SYNONYMOUS,
    "silent": Effect.SYNONYMOUS,
}
_ASIDES = (
    r"gene|variant|mutation|numbering|protein|cdna|(?:likely )?pathogenic"
    r"|(?:acmg )?class ?(?:[345]|iii|iv|v)|vus|(?:of )?(?:uncertain|unknown) significance"
    r"|(?:in|of) the|[pr]\. ?\(?\?|r\. ?\(?="
)
_RNA = r"r\. ?[(\[]?([-*]?[1-9][-+*_0-9]*(?:[acgu]>|del|dup|inv|ins)[a-z0-9_+-]*)"
_STATE = r"(?: for(?: the| an?)?| state)?"
_ZYGOSITIES = {
    rf"hem(?:i(?:zygous|zygote|zygosity)?|iz)?{_STATE}|(?<=;\[)0(?=\])": Zygosity.HEMIZYGOUS,
    rf"het(?:ero(?:zygous|zygote|zygosity)?)?{_STATE}|carrier(?: of(?: the| an?)?)?"
    r"|(?<=;\[)=(?=\])": Zygosity.HETEROZYGOUS,
    rf"hom(?:o(?:zygous|zygote|zygosity)?)?{_STATE}": Zygosity.HOMOZYGOUS,
    rf"mosaic(?:ism)?{_STATE}": Zygosity.MOSAIC,
    r"(?<=;\[)\?(?=\])": Zygosity.OTHER_UNKNOWN,
}
_PLACE = r"[-*]?[0-9][-+*_0-9]*"
# HGVS's ways of writing a genotype, each with the words that say the same.
_GENOTYPES = {
    rf"c\.\[({_PLACE})([^][;]+)\];(?:c\.)?\[\1[acgt]*=\]": r"c.\1\2 heterozygous",
    rf"c\.\[({_PLACE})[acgt]*=\];(?:c\.)?\[\1([^][;]+)\]": r"c.\1\2 heterozygous",
    r"c\.\[=\];\[([^][;]+)\]": r"c.\1 heterozygous",
    r"([cp])\.\[([^][;]+)\];(?:\1\.)?\[\2\]": r"\1.\2 homozygous",
    r"p\.\[\(?([a-z]{3}[0-9]+)([^][;()]+)\)?\];\[\(?\1=\)?\]": r"p.\1\2 heterozygous",
    r"(?<=[0-9])([acgt]?)=//?(?:\1(?=>))?(?=[acgt]?>|del|dup)(\S+)": r"\1\2 mosaic",
}


@dataclass
class Mentions:
    """All that a text says."""

    gene: Gene
    dna: list[Variant] = field(default_factory=list)
    proteins: list[ProteinName] = field(default_factory=list)
    described: list[Variant] = field(default_factory=list)
    """Variants given in words, with no position."""
    genomic: list[re.Match[str]] = field(default_factory=list)
    """Genomic names, which are read once the whole text has had its say on the build."""
    builds: set[str] = field(default_factory=set)
    rna: list[str] = field(default_factory=list)
    """Each r. name, respelt as cDNA."""
    rs_numbers: list[str] = field(default_factory=list)
    numberings: set[str] = field(default_factory=set)
    exons: set[int] = field(default_factory=set)
    large_edits: set[str] = field(default_factory=set)
    """Of the large changes given in words: "del" or "dup"."""
    large_extents: set[frozenset[int]] = field(default_factory=set)
    """The exons of each that names any."""
    no_product: str = ""
    """A statement such as "p.0", that no protein is made."""
    zygosities: set[Zygosity] = field(default_factory=set)
    in_cis: bool = False
    """Whether the text lists changes to one allele, as in c.[...;...]."""
    references: set[str] = field(default_factory=set)
    base_like: list[tuple[int, str, str]] = field(default_factory=list)
    """Names such as C1648T, whose letters could be bases: the number, the old and the new."""


_Record = Callable[[Mentions, re.Match[str]], object]


def scan(gene: Gene, text: str, build: str | None = None) -> Mentions:
    """Every part of the text, or an error that quotes the first that is not understood."""
    text = _INTRON_NUMBER.sub(
        partial(dna.intron_number_to_cdna, gene), _fold(_our_transcript(gene, text))
    )
    if "[" in text or "=/" in text:
        for genotype, words in _GENOTYPES.items():
            text = re.sub(genotype, words, text)
    mentions, at = Mentions(gene, in_cis=bool(re.search(r"c\.\[[^]]+;[^]]+\](?!;)", text))), 0
    while (at := _after_gap(text, at)) < len(text):
        for pattern, record in _rules(gene):
            if found := pattern.match(text, at):
                record(mentions, found)
                at = found.end()
                break
        else:
            raise Unreadable(_not_understood(gene, text[at:]), *_names_within(gene, text))
    for name in mentions.genomic:
        # Each of two positions may carry its own build.
        own = re.match(r" ?\(([^)]+)\)", text[name.end() :])
        stated = set(filter(None, [own and genomic.build_named(own[1])])) or mentions.builds
        if len(stated) > 1 and len(mentions.genomic) > 1:
            stated = set()
        variant = genomic.read_genomic(gene, name, stated, build)
        if not any(is_same_change(variant, other) for other in mentions.dna):
            mentions.dna.append(variant)
    mentions.proteins = _without_isoforms(gene, mentions.proteins)
    return mentions


def zygosity_named(text: str) -> Zygosity | None:
    """The zygosity that a table's cell states, in words or as a VCF's genotype."""
    text = text.lower().strip(". ")
    if re.fullmatch(r"0[/|]1|1[/|]0", text):
        return Zygosity.HETEROZYGOUS
    named = (z for words, z in _ZYGOSITIES.items() if text == z or re.fullmatch(words, text))
    return next(named, None)


def _our_transcript(gene: Gene, text: str) -> str:
    """Of an annotator's list with one entry for each transcript, the reference's entries."""
    entries = re.split(
        r"[,;] ?(?=(?:\w{1,20}:)?(?:[NX][MRP]_|ENS[TP]))", text[: 20 * MAX_LENGTH + 1]
    )
    ours = [entry for entry in entries if re.search(gene.spellings.accessions, entry.lower())]
    others = [entry for entry in entries if entry not in ours]
    is_list = all(
        re.match(
            rf"(?:(?:{gene.spellings.symbols}):)?(?:[nx][mrp]_|ens[tp])[0-9.]+:", entry.lower()
        )
        for entry in others
    )
    return ", ".join(ours) if ours and others and is_list and len(text) <= 20 * MAX_LENGTH else text


def _without_isoforms(gene: Gene, names: list[ProteinName]) -> list[ProteinName]:
    shorter = [
        name._replace(
            residues=tuple((code, at - offset) for code, at in name.residues), prefixed=prefixed
        )
        for name in names
        for offset in gene.spellings.isoform_offsets
        for prefixed in (False, True)
    ]
    # An isoform's name is listed only beside an HGVS one.
    return [
        name._replace(prefixed=True) if set(names) & set(shorter) else name
        for name in names
        if name not in shorter
    ]


def _names_within(gene: Gene, text: str) -> list[Choice]:
    """The valid names in a text that is not wholly understood, unless it is about another gene."""
    rest = re.sub(gene.spellings.accessions, "", text)
    if re.search(rf"\b(?:(?:{gene.spellings.other_genes})\b|[nx][mpr]_|ens[tp]|lrg_)", rest):
        return []
    names = []
    for found in re.finditer(rf"(?<![a-z0-9])(?=c\.)(?:{dna.PATTERN})(?![a-z0-9_])", text):
        with suppress(Unreadable):
            names.append(dna.read_dna(gene, found).cdna)
    for found in re.finditer(
        rf"(?<![a-z0-9])(?:{protein.PATTERN})(?![a-z0-9_])", "" if names else text
    ):
        with suppress(Unreadable):
            names += [fit.hgvs for fit in protein.read_protein(gene, found).fits().values()]
    return [Choice(f"Look up {name}", name) for name in dict.fromkeys(names)][:4]


def advice(gene: Gene) -> str:
    """How to write a name that can be read."""
    return f"Write it as {gene.example_names.as_cdna} or {gene.example_names.as_protein}"


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _fold(text: str) -> str:
    text = text.strip()
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"the text is longer than the limit of {MAX_LENGTH} characters")
    if not text.isascii():
        for character in text:
            # A footnote's raised digit must not join the number beside it.
            if unicodedata.category(character) == "No":
                raise Unreadable(_strange(character))
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    text = " ".join(text.split())
    if not (text.isascii() and text.isprintable()):
        raise Unreadable(_strange(next(c for c in text if not " " <= c <= "~")))
    text = text.lower().replace("%3d", "=").replace("%3e", ">")
    return text.replace("&gt;", ">").replace("->", ">")


def _strange(character: str) -> str:
    name = unicodedata.name(character, "a control character").lower()
    return f"the text holds U+{ord(character):04X} ({name}), which no variant name has. Retype it"


def _not_understood(gene: Gene, rest: str) -> str:
    if re.match(r"n[cg]_|chr|x:|g\.", rest):
        return f'"{rest[:40]}" is not understood as a genomic position and its change'
    if other := re.match(r"(?:[nx][mpr]_|ens[tp]|lrg_)[0-9a-z.]{1,16}", rest):
        return f"{other[0].upper()} is not known as the {gene.symbol} reference ({gene.transcript})"
    quoted = rest if len(rest) <= 40 else f"{rest[:37]}..."
    return f'"{quoted}" is not understood as {gene.a_variant}. {advice(gene)}'


def _record_protein(mentions: Mentions, found: re.Match[str]) -> None:
    name = protein.read_protein(mentions.gene, found)
    mentions.proteins.append(name)
    if found["mutant"] and not name.prefixed and {found["residue"], found["mutant"]} < set("acgt"):
        mentions.base_like.append((name.residues[0][1], name.residues[0][0], name.mutant))


def _record_inversion(mentions: Mentions, found: re.Match[str]) -> None:
    intron = int(next(filter(None, found.groups())))
    mentions.described.append(Variant(mentions.gene, Effect.INVERSION, inversion=intron))


def _record_large(mentions: Mentions, found: re.Match[str]) -> None:
    gene, edit = mentions.gene, "del" if "del" in found[0] else "dup"
    mentions.large_edits.add(edit)
    is_whole = re.search("whole|entire", found[0])
    exons: Collection[int] = range(1, len(gene.reference.exon_ends) + 1) if is_whole else ()
    for extent in re.findall(_EXONS, found[0]):
        numbers = [_exon(mentions.gene, number) for number in re.findall("[0-9]+", extent)]
        if numbers != sorted(numbers):
            raise Unreadable(f"the range in {extent} runs backwards")
        exons = numbers if "and" in extent else range(numbers[0], numbers[-1] + 1)
        mentions.large_extents.add(frozenset(exons))
    structural = of_exons(gene, kind_of(edit), set(exons))
    mentions.described.append(Variant(gene, Effect.LARGE, structural=structural))


def _record_zygosity(zygosity: Zygosity, mentions: Mentions, found: re.Match[str]) -> None:
    mentions.zygosities.add(zygosity)


def _exon(gene: Gene, number: str) -> int:
    count = len(gene.reference.exon_ends)
    if not 1 <= int(number) <= count:
        raise Unreadable(f"{gene.symbol} has no exon {int(number)}: its exons are 1 to {count}")
    return int(number)


def _refuse_gene(mentions: Mentions, found: re.Match[str]) -> None:
    raise Unreadable(symbols.other_gene(mentions.gene, found[0].upper()))


def _record_annovar(mentions: Mentions, found: re.Match[str]) -> None:
    mentions.dna.append(
        dna.substitution(mentions.gene, int(found[2]), found[1].upper(), found[3].upper())
    )


def _inversion_pattern(gene: Gene) -> str:
    # An empty lookahead that must fail matches nothing, as befits a gene with no such inversion.
    number = f"({'|'.join(map(str, gene.inversions)) or '(?!)'})"
    return (
        rf"(?:{_INTRON}{number}h?(?:-related)?[ -]?inv(?:ersion)?"
        rf"|inv(?:ersion)?[ -]?(?:of |in )?(?:{_INTRON})?{number}|i{number}i)"
        r"(?:[ ,(-]{1,2}(?:(?:type )?(?:[123]|i{1,3})|distal|proximal|positive))*"
    )


@cache
def _rules(gene: Gene) -> list[tuple[re.Pattern[str], _Record]]:
    rules: dict[str, _Record] = {
        # First, or a symbol that stands before "c." could be read as a protein name.
        gene.spellings.symbols: lambda seen, _: None,
        gene.spellings.other_genes: _refuse_gene,
        genomic.pattern(gene): lambda seen, found: seen.genomic.append(found),
        "|".join(BUILDS.values()): lambda seen, found: seen.builds.add(
            str(genomic.build_named(found[0]))
        ),
        r"rs[0-9]{1,12}": lambda seen, found: seen.rs_numbers.append(found[0]),
        _RNA: lambda seen, found: seen.rna.append("c." + re.sub("u(?!p)", "t", found[1])),
        dna.PATTERN: lambda seen, found: seen.dna.append(dna.read_dna(gene, found)),
        _inversion_pattern(gene): _record_inversion,
        protein.PATTERN: _record_protein,
        gene.spellings.accessions: lambda seen, found: seen.references.add(found[0]),
        dna.ANNOVAR_PATTERN: _record_annovar,
        _LARGE: _record_large,
        r"p\. ?\(?=": lambda seen, _: seen.described.append(Variant(gene, Effect.SYNONYMOUS)),
        "|".join(_CLASS_WORDS): lambda seen, found: seen.described.append(
            Variant(gene, _CLASS_WORDS[found[0]])
        ),
        r"legacy|mature": lambda seen, _: seen.numberings.add("legacy"),
        r"hgvs": lambda seen, _: seen.numberings.add("hgvs"),
        r"(?:in )?ex(?:on)? ?([0-9]{1,2})": lambda seen, found: seen.exons.add(
            _exon(gene, found[1])
        ),
        r"r\. ?\(?spl\??": lambda seen, _: seen.described.append(Variant(gene, Effect.SPLICE)),
        r"([pr])\. ?\(?0\??": lambda seen, found: setattr(seen, "no_product", f"{found[1]}.0"),
        **{words: partial(_record_zygosity, zygosity) for words, zygosity in _ZYGOSITIES.items()},
        f"{gene.spellings.protein_names}|{_ASIDES}": lambda seen, _: None,
    }
    return [(re.compile(f"(?:{pattern}){_END}"), record) for pattern, record in rules.items()]
