"""All that is known of a variant besides its score. Card, note, printout and file draw on it."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from math import nan
from urllib.parse import quote

import numpy as np

from prognostica.models.variants.clinical import Clinical, InhibitorRisk
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Effect, Variant, notes
from prognostica.models.variants.names.equivalents import genomic_name
from prognostica.models.variants.ranking import known_instead
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.reported.consensus import likely_benign
from prognostica.models.variants.reported.entries import Catalogue, Entry, load_catalogue
from prognostica.models.variants.reported.groups import groups, is_multi_domain_deletion
from prognostica.models.variants.reported.shares import ClassShare, class_shares
from prognostica.models.variants.score_table import load_built_in

LIKELY_BENIGN = "Likely benign"
BENIGN_NOTE = (
    "Likely benign, in the consensus of the Dutch diagnostic laboratories (VKGL), "
    "so it may not be the cause of disease"
)
NO_CONSENSUS = "Not checked against VKGL's likely benign variants, which have not been fetched"
_NOT_FETCHED, _NOT_LISTED = "list not fetched", "not listed"
_NO_FIGURE = "No figure is in hand for this class of variant"
_OFTEN_HARMLESS = (Effect.DEEP_INTRONIC, Effect.SYNONYMOUS, Effect.UPSTREAM, Effect.DOWNSTREAM)
_FRAMES = {
    True: "keeps the reading frame",
    False: "shifts the reading frame",
    None: "its effect on the reading frame cannot be told from the name",
}


@dataclass(frozen=True)
class Answer:
    """Sentences have no final stop."""

    verdict: str
    """One that does not come from a model, and stands in place of a model's; or ""."""
    lead: str
    """The reason for that verdict."""
    cautions: list[str]
    facts: list[str]
    shares: list[ClassShare]
    """The class's, then those of finer groups."""
    inhibitors: list[InhibitorRisk]
    """The one that fits best comes first."""
    entries: list[Entry] | None
    """The variant's own reports, or None where the list has not been fetched."""
    unchecked: list[str]

    @property
    def inhibitor_note(self) -> str:
        """Every figure with its population and source, or why there is none."""
        if self.verdict == LIKELY_BENIGN:
            return "None is given for a likely benign variant"
        return "; ".join(map(str, self.inhibitors)) or _NO_FIGURE

    @property
    def note(self) -> list[str]:
        """What is said of severity, with the most important first."""
        share = map(str, self.shares[-1:])
        said = [self.lead, *self.cautions, *self.facts, *self.cases, *share, *self.unchecked]
        return list(filter(None, said))

    @property
    def cases(self) -> list[str]:
        """The patients behind each of the variant's entries."""
        return [
            f"{entry.variant.cdna or entry.variant.hgvs} is reported in {entry.cases}"
            for entry in self.entries or ()
            if entry.cases
        ]

    @property
    def reported(self) -> dict[str, str]:
        """The reports' `severity`, `inhibitor` history and `pubmed` IDs, each value once."""
        if self.entries is None:
            return {"severity": _NOT_FETCHED, "inhibitor": "", "pubmed": ""}
        entries = self.entries
        return {
            "severity": "; ".join(dict.fromkeys(e.severity for e in entries)) or _NOT_LISTED,
            "inhibitor": "; ".join(dict.fromkeys(e.inhibitor for e in entries)),
            "pubmed": "; ".join(dict.fromkeys(one for e in entries for one in e.pubmed.split())),
        }

    @staticmethod
    def severities(reported: str) -> list[str]:
        """Those in a `severity` of `reported`."""
        return [] if reported in (_NOT_FETCHED, _NOT_LISTED) else reported.split("; ")

    def cells(self) -> tuple[str | float | None, ...]:
        """A scored table's values, in the order of `condition.ANSWERS`."""
        share = self.shares[-1].share if self.shares else (nan,) * 3
        inhibitor = self.inhibitors[0][:3] if self.inhibitors else (nan,) * 3
        figures = (round(float(figure), 4) for figure in (*share, *inhibitor))
        return *figures, self.inhibitor_note, *self.reported.values(), self.verdict or None


class Answers:
    """A gene's facts, with those of its sources that are on this computer now."""

    def __init__(self, gene: Gene) -> None:
        self.gene, self.clinical = gene, clinical_facts(gene)
        self.catalogue: Catalogue | None = load_catalogue(gene)
        file = self.clinical.consensus_file
        self._benign = likely_benign(file) if file else frozenset()
        self._named = {*self.clinical.by_variant, *self.clinical.discrepant}
        self._places: dict[tuple, tuple[str, ...]] = {}

    def key(self, variant: Variant) -> Hashable:
        """Equal for variants with one answer, as most substitutions in a domain are."""
        change = variant.position, variant.mutant
        if (
            not variant.mutant
            or change in (self._benign or ())
            or (self.catalogue and change in self.catalogue.substitutions)
            or variant.hgvs in self._named
        ):
            return variant[1:]
        if (place := (variant.position, variant.bases)) not in self._places:
            domain = self.gene.domain_of(variant.position).name
            self._places[place] = domain, *notes.cautions(variant)
        return self._places[place], _is_likely_severe(variant)

    def answer(self, variant: Variant) -> Answer:
        """Everything that is known of one variant."""
        entries = self.catalogue.same(variant) if self.catalogue else None
        cautions = notes.cautions(variant) + self._discrepancy(variant, entries or [])
        cautions += filter(None, [self.clinical.class_cautions.get(variant.class_name)])
        if (variant.position, variant.mutant) in (self._benign or ()):
            return Answer(LIKELY_BENIGN, BENIGN_NOTE, cautions, [], [], [], entries, [])
        lead = self.clinical.known_severe.get(variant.class_name, "")
        shares = [] if lead or not_covered(variant) else class_shares(variant)
        facts = _facts(variant)
        if not (lead or shares):
            ungraded = f"{self.gene.reported_in.acronym} grades no variant of this class"
            facts.append(f"{not_covered(variant) or ungraded}, so no share is given")
        unchecked = [NO_CONSENSUS] if variant.mutant and self._benign is None else []
        verdict, inhibitors = "Severe" if lead else "", self._inhibitors(variant)
        return Answer(verdict, lead, cautions, facts, shares, inhibitors, entries, unchecked)

    def _inhibitors(self, variant: Variant) -> list[InhibitorRisk]:
        clinical, names = self.clinical, list(groups(variant))
        names += ["multi-domain deletion"] * is_multi_domain_deletion(variant)
        severe, milder = (
            [risk for name in names for risk in table.get(name, ())]
            for table in (clinical.if_severe, clinical.if_not_severe)
        )
        is_milder = variant.mutant and not _is_likely_severe(variant)
        # A lost stop codon is published without the extension that follows it.
        own = clinical.by_variant.get(variant.hgvs.partition("ext")[0], ())
        return [*own, *(milder + severe if is_milder or own else severe + milder)]

    def _discrepancy(self, variant: Variant, entries: list[Entry]) -> list[str]:
        sources = [self.clinical.discrepant.get(variant.hgvs, "")]
        if any("discrepan" in entry.comments.lower() for entry in entries):
            sources.append(self.gene.reported_in.acronym)
        if not any(sources):
            return []
        return [
            f"Assay discrepancy has been reported ({'; '.join(filter(None, sources))}), "
            "so one kind of assay alone may misjudge the severity"
        ]


@cache
def clinical_facts(gene: Gene) -> Clinical:
    """What the gene declares."""
    return gene.read_clinical() if gene.read_clinical else Clinical()


def not_covered(variant: Variant) -> str:
    """Why the list says nothing of the variant's class, as a clause, or "" if it covers it."""
    database = variant.gene.reported_in
    if not database.only_classes or variant.class_name in database.only_classes:
        return ""
    held = " and ".join(database.only_classes)
    return f"The {database.acronym} cases in hand are of {held} variants only"


def links(variant: Variant) -> dict[str, str]:
    """Where to look the variant up, by the database's name."""
    symbol, name = variant.gene.symbol, variant.cdna or variant.hgvs
    term = f'{symbol}[gene] AND "{name}"' if name and not variant.structural else f"{symbol}[gene]"
    page = f"gene/{symbol}"
    point = re.fullmatch(r".*:g\.(\d+)([ACGT])>([ACGT])", genomic_name(variant, "GRCh38"))
    if point and variant.gene.locus:
        page = f"variant/{'-'.join((variant.gene.locus.chromosome.name, *point.groups()))}"
    return {
        "ClinVar": f"https://www.ncbi.nlm.nih.gov/clinvar/?term={quote(term)}",
        "gnomAD": f"https://gnomad.broadinstitute.org/{page}?dataset=gnomad_r4",
        **clinical_facts(variant.gene).links,
    }


def _facts(variant: Variant) -> list[str]:
    if notes.withheld(variant):
        return known_instead(variant.gene, variant.position)
    if change := variant.structural:
        said = change.in_words[0].upper() + change.in_words[1:]
        frame = _FRAMES[change.in_frame]
        if change.kind == "duplication" and change.in_frame is not None:
            frame += " if it is in tandem"
        return [f"{said}; {frame}" if change.exons else said]
    if variant.effect in _OFTEN_HARMLESS:
        return ["Such a change may be harmless. Any share counts only those reported in patients"]
    return []


def _is_likely_severe(variant: Variant) -> bool:
    """Of a missense change, by the built-in model. Where that gives no risk, most are milder."""
    at = variant.position - 1, AMINO_ACIDS.index(variant.mutant)
    return bool(_likely_severe(variant.gene)[at])


@cache
def _likely_severe(gene: Gene) -> np.ndarray:
    return (load_built_in(gene).risk >= 0.5) & gene.ranked[:, None]
