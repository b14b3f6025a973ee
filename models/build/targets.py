"""Every build target: a folder of `data/built`, and the function that writes it.

Each comes after those whose files it reads.
"""

from prognostica.models.core.deferred import Deferred


def _gene_targets(
    prefix: str, gene: str, labels: str, consurf: str, compare: str
) -> dict[str, Deferred]:
    """A gene's targets, given where its declaration and the readers of its own sources are."""
    steps = {
        "reference": ("reference.extract", gene),
        "classes": ("reported.counting", gene),
        "esm": ("language_model", gene),
        "structure": ("structure", gene),
        "schematic": ("viewer.schematic", gene),
        "surroundings": ("severity.surroundings", gene),
        "scores": ("severity.scores", gene, labels, consurf),
        "validation": ("severity.validation", gene, labels, consurf, compare),
    }
    return {
        f"{prefix}-{kind}": Deferred(
            f"prognostica.models.variants.{module}:build",
            tuple(Deferred(f"prognostica.models.conditions.{path}") for path in leading),
        )
        for kind, (module, *leading) in steps.items()
    }


_F8 = _gene_targets(
    "fviii",
    gene="f8.gene:F8",
    labels="f8.labels:read_labels",
    consurf="f8.paper_data:read_consurf",
    compare="f8.comparisons:compare",
) | {"fviii-forward": Deferred("prognostica.models.conditions.f8.forward:build")}
_F9 = _gene_targets(
    "f9",
    gene="f9.gene:F9",
    labels="f9.eahad:read_labels",
    consurf="f9.paper_data:read_consurf",
    compare="f9.comparisons:compare",
) | {"f9-inhibitors": Deferred("prognostica.models.conditions.f9.inhibitors:build")}
_MODULES = {
    "joint-damage": "conditions.joint_damage.specification",
    "joint-damage-simulation": "conditions.joint_damage.simulation",
    "ssc-registry": "conditions.ssc.registry.specification",
    "ssc-paper-models": "conditions.ssc.registry.paper_models",
    "ssc": "conditions.ssc.specification",
    "ssc-simulation": "conditions.ssc.simulation",
    "ibd-covid": "conditions.ibd_covid.specification",
    "ibd-covid-simulation": "conditions.ibd_covid.simulation",
    "methods-hemaclass-descriptives": "papers.hemaclass.descriptives",
    "methods-hemaclass-classifiers": "papers.hemaclass.classifiers",
    "methods-hemaclass-challenges": "papers.hemaclass.challenges",
    "methods-leakage": "papers.lessons.leakage",
    "methods-joint-damage-cohort": "papers.joint_damage.study",
    "methods-joint-damage-protocol": "papers.joint_damage.protocol",
    "methods-joint-damage-results": "papers.joint_damage.results",
    "methods-joint-damage-importance": "papers.joint_damage.importance",
    "methods-joint-damage-replication": "papers.joint_damage.replication",
    "methods-ssc-cohort": "papers.ssc.study",
    "methods-ssc-splits": "papers.ssc.splits",
    "methods-ssc-models": "papers.ssc.tables",
    "methods-ibd-states": "papers.ibd_covid.states",
    "methods-ibd-classifiers": "papers.ibd_covid.classifiers",
}
TARGETS = (
    _F8
    | _F9
    | {name: Deferred(f"prognostica.models.{module}:build") for name, module in _MODULES.items()}
)
