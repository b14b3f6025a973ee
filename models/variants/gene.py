"""A gene as a value: all that naming, scoring and drawing its variants needs to know.

A `position` is always an HGVS residue number, where 1 is the start codon. Arrays that have an
entry for each residue are indexed by position - 1.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.models.core.model import Evidence
from prognostica.models.variants.clinical import Clinical
from prognostica.models.variants.reference import (
    AMINO_ACIDS,
    THREE_LETTERS,
    Reference,
    read_reference,
)
from prognostica.models.variants.reference.locus import Locus


@dataclass(frozen=True)
class Domain:
    """A stretch of the protein, from `first` to `last` position inclusive."""

    name: str
    first: int
    last: int
    in_words: str
    """As it reads in a sentence: "signal peptide"."""


@dataclass(frozen=True)
class Spellings:
    """How reports and tables name the gene, as regular expressions for lower-case text."""

    symbols: str
    protein_names: str
    identifiers: str
    """Anything else that a table's gene column may hold."""
    accessions: str
    """Every transcript and protein whose numbering is that of the reference."""
    other_genes: str
    """Genes on the same panels, whose symbols could be taken for the start of a protein name."""
    isoform_offsets: tuple[int, ...] = ()
    """By how much each shorter isoform's residue numbers are lower. ClinVar lists them all."""


@dataclass(frozen=True)
class Examples:
    """Names that hints and menus show. The first five are those of one missense variant."""

    as_cdna: str
    as_protein: str
    in_one_letter: str
    as_legacy: str
    legacy_in_one_letter: str
    unscored_names: str = ""
    teaching_rows: Mapping[str, str] = field(default_factory=dict)
    """Missense variants by title, for the calculator and for a table."""
    calculator_only: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Database:
    """The published list of the gene's reported variants."""

    acronym: str
    described_as: str
    """As it reads in a sentence, with its edition."""
    introduction: str
    with_other_sources: str
    """All that the model's labels come from, as it reads in a sentence."""
    source_file: str
    read_entries: Callable[[Path], pd.DataFrame]
    """An edition's `cdna`, `protein`, `severity`, `inhibitor`, `comments`, `year` and `pubmed`.

    A list of patients adds `cases`, which sums up those of each variant in words.
    """
    reference_files: tuple[str, ...] = ()
    """Other sources in which `read_entries` looks for references."""
    only_classes: tuple[str, ...] = ()
    """The classes of variant that it holds, if it does not hold them all."""


@dataclass(frozen=True)
class Scan:
    """A laboratory's measurements of nearly every substitution."""

    name: str
    source_file: str
    read_scores: Callable[[], np.ndarray]
    """Indexed [assay, position - 1, amino acid]. Normal is 1, none 0, and unmeasured NaN."""
    of_secretion: tuple[int, ...]
    """The assays that measure how much protein is secreted."""


@dataclass(frozen=True)
class Structure:
    """The protein's atomic structures, and how its domains are compared and drawn."""

    predicted_file: str = ""
    """AlphaFold's model, in HGVS numbering."""
    crystal_file: str = ""
    """In legacy numbering."""
    caption: str = ""
    """Of the structure that is drawn."""
    engineered: Mapping[int, str] = field(default_factory=dict)
    """A note for each position at which the crystal differs from the reference."""
    second_chain_after: str = ""
    """The domain that ends the first chain, if the protein is cut in two."""
    homologues: Mapping[str, str] = field(default_factory=dict)
    """Each folded domain, and the one on which it is superposed."""
    linkers: Mapping[str, str] = field(default_factory=dict)
    """The stretches between folded domains, each with the domain that it adjoins."""
    linkers_in_words: str = "Linkers"
    above_and_below: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """With the next two, the domains on each side as textbooks draw the protein."""
    right_and_left: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    front_and_back: tuple[str, str] = ("", "")
    binding_sites_file: str = ""
    """A heading, then legacy numbers."""
    binding_site_corrections: Mapping[int, int] = field(default_factory=dict)
    binding_sites_in_words: str = ""

    @property
    def drawn_file(self) -> str:
        """The crystal structure or, where there is none, the predicted one."""
        return self.crystal_file or self.predicted_file

    @property
    def folded(self) -> tuple[str, ...]:
        """The names of the folded domains."""
        return tuple(self.homologues)


@dataclass(frozen=True)
class Gene:
    """Declaring one reads no file."""

    symbol: str
    protein_name: str
    disease_name: str
    prefix: str
    """Names the gene's condition, and begins the name of each of its build targets."""
    transcript: str
    transcript_file: str
    legacy_offset: int
    """The residues before the mature protein, from which legacy numbers count."""
    domains: tuple[Domain, ...]
    """In order, and covering every residue."""
    spellings: Spellings
    example_names: Examples
    reported_in: Database
    evidence: Evidence
    """What the built-in model rests on."""
    structure: Structure = field(default_factory=Structure)
    shed_domains: tuple[str, ...] = ()
    """Those that are cut away before the protein acts, and that have no known fold."""
    unranked_domains: tuple[str, ...] = ()
    """Those whose held-out variants are ranked no better than by chance, and so get no risk."""
    inversions: tuple[int, ...] = ()
    """The introns that give their names to recurrent inversions."""
    locus: Locus | None = None
    uniprot_file: str = ""
    """The source of rs numbers."""
    read_clinical: Callable[[], Clinical] | None = None
    scan: Scan | None = None

    def __hash__(self) -> int:
        return hash(self.prefix)

    def target(self, kind: str) -> str:
        """The name of one of the gene's build targets."""
        return f"{self.prefix}-{kind}"

    @cached_property
    def reference(self) -> Reference:
        """The built transcript."""
        return read_reference(self.target("reference"))

    @cached_property
    def length(self) -> int:
        """The number of residues, without the stop."""
        return self.domains[-1].last

    @property
    def shape(self) -> tuple[int, int]:
        """That of an array with a cell for every substitution."""
        return self.length, len(AMINO_ACIDS)

    @property
    def positions(self) -> np.ndarray:
        """Every position, in order."""
        return np.arange(1, self.length + 1)

    @cached_property
    def domain_index(self) -> np.ndarray:
        """Each residue's place in `domains`."""
        return np.searchsorted(self._domain_ends, self.positions)

    @cached_property
    def domain_names(self) -> np.ndarray:
        """The name of each residue's domain."""
        return np.array([domain.name for domain in self.domains])[self.domain_index]

    @cached_property
    def shed(self) -> np.ndarray:
        """Marks the residues of `shed_domains`."""
        return np.isin(self.domain_names, self.shed_domains)

    @cached_property
    def ranked(self) -> np.ndarray:
        """Marks the residues at which a missense change gets a risk."""
        return ~np.isin(self.domain_names, self.unranked_domains)

    @property
    def a_variant(self) -> str:
        """The symbol and "variant", after the article that its first letter takes when spoken."""
        return f"{'an' if self.symbol[0] in 'AEFHILMNORSX' else 'a'} {self.symbol} variant"

    @property
    def protein_title(self) -> str:
        """The protein's name, to begin a sentence."""
        return self.protein_name[0].upper() + self.protein_name[1:]

    @property
    def file_stem(self) -> str:
        """The protein's name, to begin a download's."""
        return self.protein_name.lower().replace(" ", "-")

    def domain_of(self, position: int) -> Domain:
        """The domain that holds a position. The stop codon counts with the last one."""
        return self.domains[bisect_left(self._domain_ends, min(position, self.length))]

    def to_legacy(self, position: int) -> int:
        """The number in the mature protein. Earlier residues count back from -1; there is no 0."""
        return position - self.legacy_offset - (position <= self.legacy_offset)

    def from_legacy(self, number: int) -> int:
        """The position of a legacy number; 0 for the number 0, which names no residue."""
        return number + self.legacy_offset + (number < 0) if number else 0

    def residue_name(self, position: int) -> str:
        """A residue in HGVS numbering, as "Arg12"."""
        return self._residue_names[position - 1][0]

    def hgvs_name(self, position: int, mutant: str = "") -> str:
        """A substitution as "p.Arg12His"; with no `mutant`, the residue as "p.Arg12"."""
        return f"p.{self._residue_names[position - 1][0]}{mutant and THREE_LETTERS[mutant]}"

    def legacy_name(self, position: int, mutant: str = "") -> str:
        """The same in legacy numbering, with no "p."."""
        return self._residue_names[position - 1][1] + (mutant and THREE_LETTERS[mutant])

    @cached_property
    def _domain_ends(self) -> list[int]:
        return [domain.last for domain in self.domains]

    @cached_property
    def _residue_names(self) -> list[tuple[str, str]]:
        """In both numberings, up to and including the stop codon."""
        codes = (THREE_LETTERS[self.reference.residue(at)] for at in range(1, self.length + 2))
        return [(f"{code}{at}", f"{code}{self.to_legacy(at)}") for at, code in enumerate(codes, 1)]
