"""The share of a database's variants that are severe, for the classes that get no score."""

from dataclasses import dataclass
from functools import cache

from prognostica.data.store import read_json
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Effect, Variant

_GROUPS = {
    "nonsense": "nonsense variants",
    "frameshift": "frameshift variants",
    "splice": "splice variants",
    "splice_invariant": "single-base changes in the first or last two bases of an intron",
    "splice_further": "single-base changes further into an intron",
}
_CLASSES = {Effect.NONSENSE: "nonsense", Effect.FRAMESHIFT: "frameshift", Effect.SPLICE: "splice"}


@dataclass(frozen=True)
class ClassShare:
    """Counts of distinct variants, not of patients, with the share's 95% Wilson interval."""

    group: str
    severe: int
    milder: int
    mixed: int
    unreported: int
    low: float
    high: float

    @property
    def counted(self) -> int:
        """Variants reported as either severe or not."""
        return self.severe + self.milder

    @property
    def share(self) -> float:
        """The share of those that are severe."""
        return self.severe / self.counted


def class_shares(variant: Variant) -> list[ClassShare]:
    """The variant's class, if it is counted, and then its place within a splice site."""
    names = [_CLASSES[variant.effect]] if variant.effect in _CLASSES else []
    if variant.effect is Effect.SPLICE and ">" in variant.cdna:
        names.append("splice_invariant" if variant.offset <= 2 else "splice_further")
    return [_load(variant.gene)[name] for name in names]


@cache
def _load(gene: Gene) -> dict[str, ClassShare]:
    counts = read_json(gene.target("classes"), "classes.json")
    return {name: ClassShare(label, **counts[name]) for name, label in _GROUPS.items()}
