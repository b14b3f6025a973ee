"""What reading a variant's name yields."""

from enum import StrEnum
from functools import cache
from typing import Literal, NamedTuple

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.structural import Structural

EDGE_BASES = 3
"""The bases at each end of an exon that belong to its splice site."""

Numbering = Literal["hgvs", "legacy"] | None


class Effect(StrEnum):
    """The class of a variant. Only MISSENSE is ever scored."""

    MISSENSE = "missense"
    NONSENSE = "nonsense"
    FRAMESHIFT = "frameshift"
    SPLICE = "splice site"
    DEEP_INTRONIC = "deep intronic (possible splice)"
    SYNONYMOUS = "synonymous"
    START_CODON = "start codon"
    STOP_LOSS = "stop loss"
    IN_FRAME = "in-frame deletion or insertion"
    UPSTREAM = "promoter or 5' untranslated"
    DOWNSTREAM = "3' untranslated"
    LARGE = "large structural"
    INVERSION = "inversion"


class Zygosity(StrEnum):
    """Which of a person's copies of the gene hold a variant."""

    HEMIZYGOUS = "hemizygous"
    HETEROZYGOUS = "heterozygous"
    HOMOZYGOUS = "homozygous"
    MOSAIC = "mosaic"
    OTHER_UNKNOWN = "second allele unknown"

    @property
    def caution(self) -> str:
        """Whom the result describes, where that may not be the person tested."""
        if self in (Zygosity.HEMIZYGOUS, Zygosity.HOMOZYGOUS):
            return ""
        if self is Zygosity.MOSAIC:
            return "The variant is mosaic. The result describes a male who has it in every cell"
        stated = "has a second allele" if self is Zygosity.OTHER_UNKNOWN else "is heterozygous"
        return f"The genotype {stated}. The result describes an affected male, not a carrier"


class Variant(NamedTuple):
    """One change to a gene. What its name does not tell is 0 or ""."""

    gene: Gene
    effect: Effect
    position: int = 0
    """The first residue that changes, in HGVS numbering."""
    change: str = ""
    """The end of the protein name, such as "His", "del" or "PhefsTer5"."""
    mutant: str = ""
    """The new residue of a missense variant, in one letter."""
    last: int = 0
    """The last residue, where the name spans several."""
    cdna: str = ""
    bases: tuple[int, int] | None = None
    """The first and last coding base that change."""
    intron: int = 0
    offset: int = 0
    """How many bases into the intron the change begins."""
    inversion: int = 0
    """The intron after which a recurrent inversion is named."""
    structural: Structural | None = None
    """What a change of class LARGE is."""

    @property
    def class_name(self) -> str:
        """The class in words, which tell one recurrent inversion from another."""
        return f"intron {self.inversion} inversion" if self.inversion else str(self.effect)

    @property
    def noun(self) -> str:
        """The class as a noun phrase, with no article."""
        name = self.class_name
        return name if name.endswith(("inversion", "insertion")) else f"{name} variant"

    @property
    def hgvs(self) -> str:
        """The protein name where there is one, else the cDNA name."""
        if not self.change:
            return self.cdna
        end = f"_{self.gene.residue_name(self.last)}" if self.last else ""
        return f"p.{self.gene.residue_name(self.position)}{end}{self.change}"

    @property
    def legacy(self) -> str:
        """The protein name in the numbering of the mature protein."""
        if not self.change:
            return ""
        end = f"_{self.gene.legacy_name(self.last)}" if self.last else ""
        return f"{self.gene.legacy_name(self.position)}{end}{self.change}"

    @property
    def span(self) -> range:
        """The coding bases that change or, given only a protein name, that may."""
        if self.bases:
            return range(self.bases[0], self.bases[1] + 1)
        if not self.position:
            return range(0)
        return range(3 * self.position - 2, 3 * (self.last or self.position) + 1)

    @property
    def exons(self) -> tuple[int, ...]:
        """The exons in which the change lies."""
        if self.structural:
            return self.structural.exons
        span, exon = self.span, self.gene.reference.exon
        return tuple(range(exon(span[0]), exon(span[-1]) + 1)) if span else ()

    @property
    def at_exon_edge(self) -> bool:
        """Whether a coding change touches bases that the splicing machinery reads."""
        return not _edge_bases(self.gene).isdisjoint(self.span)


class Choice(NamedTuple):
    """A reading to offer, with text that can be read in that way alone."""

    label: str
    text: str


class Reading(NamedTuple):
    """A variant, or the reason that there is none."""

    variant: Variant | None
    problem: str = ""
    choices: tuple[Choice, ...] = ()
    """What may have been meant: without a variant, instead of the text; with one, besides it."""
    remark: str = ""
    """What a reader should know about how the name was understood."""
    zygosity: Zygosity | None = None
    """As the text states it."""


class Unreadable(Exception):
    """Raised with a clause that says why a name cannot be read."""

    def __init__(self, problem: str, *choices: Choice) -> None:
        super().__init__(problem)
        self.reading = Reading(None, problem, choices)


@cache
def _edge_bases(gene: Gene) -> frozenset[int]:
    ends = gene.reference.exon_ends[:-1]
    return frozenset(end + step for end in ends for step in range(1 - EDGE_BASES, EDGE_BASES + 1))
