"""The share of a database's variants that are severe, by class and within it."""

from dataclasses import dataclass
from functools import cache, cached_property

from prognostica.data.store import read_json
from prognostica.models.metrics.intervals import Estimate, proportion
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names import Variant
from prognostica.models.variants.reported.groups import groups

FEWEST_TO_REFINE = 10


@dataclass(frozen=True)
class ClassShare:
    """Counts of distinct variants, not of patients."""

    database: str
    group: str
    severe: int = 0
    milder: int = 0
    mixed: int = 0
    unreported: int = 0

    @property
    def counted(self) -> int:
        """Variants reported as either severe or not."""
        return self.severe + self.milder

    @cached_property
    def share(self) -> Estimate:
        """The share of those that are severe, with Wilson's interval."""
        return proportion(self.severe, self.counted)

    def __str__(self) -> str:
        value, low, high = map(_percent, self.share)
        return (
            f"Of {self.database}'s distinct {self.group}, {self.severe} of {self.counted} "
            f"({value}, 95% interval {low} to {high}) are reported as severe"
        )


def class_shares(variant: Variant) -> list[ClassShare]:
    """The variant's class, if any of it is graded, then each finer group that has enough."""
    whole, *finer = (_share(variant.gene, *group) for group in groups(variant).items())
    enough = [share for share in finer if share.counted >= FEWEST_TO_REFINE]
    return [whole, *enough] if whole.counted else []


def _percent(share: float) -> str:
    whole = round(100 * share)
    return "<1%" if whole < 1 else ">99%" if whole > 99 else f"{whole}%"


@cache
def _share(gene: Gene, name: str, members: str) -> ClassShare:
    return ClassShare(gene.reported_in.acronym, members, **_counts(gene).get(name, {}))


@cache
def _counts(gene: Gene) -> dict[str, dict[str, int]]:
    return read_json(gene.target("classes"), "classes.json")
